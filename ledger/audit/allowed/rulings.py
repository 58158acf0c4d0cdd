"""Rulings and recollections. What a ruling changes is worked out again from its hand."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from games.core.errors import Refusal
from games.core.names import exact_key, listed
from games.core.shares import apportion, share
from ledger.audit.allowed.entries import amount
from ledger.audit.allowed.rule import Unmet, current, known, note, rule
from ledger.audit.state.book import AuditState
from ledger.bank.entries import ChipsRuled, HandRuled, PotsRuled, Recalled

if TYPE_CHECKING:
    from ledger.tables.hands import HandState


def _finished(state: AuditState, entry: HandRuled | ChipsRuled | Recalled) -> Unmet:
    night = state.night(entry.night)
    if entry.hand not in night.hands or night.cancelled:
        yield f"a hand of night {entry.night}"
    if any(table.live == entry.hand for table in state.open_tables.values()):
        yield "a hand that has ended"
    if entry.hand in state.hands_booked and not isinstance(entry, Recalled):
        yield "a hand that was not a tournament's"


def _played(state: AuditState, entry: HandRuled | ChipsRuled | Recalled) -> HandState | None:
    """The hand as it stands, unless hands are not judged or this one cannot be read whole."""
    if state.audit.chips_only or not state.is_sure(entry.night):
        return None
    return state.hand(entry.hand)


@rule(ChipsRuled)
def chips_ruled(state: AuditState, number: int, entry: ChipsRuled) -> Unmet:
    yield from _finished(state, entry)
    yield from amount(entry)
    yield from current(state, [entry.giver, entry.taker])
    yield from note(entry.why, needed=True)
    state.rulings[entry.hand].append(number)
    if (played := _played(state, entry)) and played.taken_back:
        state.stale_rulings[number] = entry.hand


@rule(HandRuled, PotsRuled)
def hand_ruled(state: AuditState, number: int, entry: HandRuled) -> Unmet:
    yield from _finished(state, entry)
    yield from known(state, entry.winners)
    yield from note(entry.why, needed=True)
    state.rulings[entry.hand].append(number)
    if not (played := _played(state, entry)):
        return
    from games.betting.events import PotAwarded
    from games.core.events import PotWon

    deal, players = played.deal, played.opened.players
    pots = [e for e in played.hand.events if isinstance(e, PotAwarded) and any(e.shares.values())]
    if isinstance(entry, PotsRuled):
        if len(pots) < 2 or not entry.pots or not entry.pots.keys() <= set(range(1, len(pots) + 1)):
            yield "pots of that hand, and one with side pots"
        if set(entry.winners) != {player for takers in entry.pots.values() for player in takers}:
            yield "the winners to be those who are given a pot"
        due = Counter[int]()
        for place, takers in entry.pots.items():
            pot = pots[place - 1]
            may = [players[seat] for seat in deal.seats if seat in pot.eligible]
            if not takers or takers != tuple(player for player in may if player in takers):
                yield f"pot {place} to go to players who could win it, from the dealer's left"
            due.update(share(sum(pot.shares.values()), takers))
            due.subtract({players[seat]: chips for seat, chips in pot.shares.items()})
    elif entry.winners:
        if len(pots) > 1:
            yield "a hand with side pots to be awarded pot by pot"
        winners = [players[seat] for seat in deal.seats if players[seat] in entry.winners]
        won = [event for event in played.hand.events if isinstance(event, PotWon)]
        won += [PotWon(seat, chips) for pot in pots for seat, chips in pot.shares.items()]
        if not won or tuple(winners) != entry.winners:
            yield "a pot that was won to go to players of that hand, from the dealer's left"
        due = Counter(share(sum(event.chips for event in won), winners))
        for event in won:
            due[players[event.seat]] -= event.chips
    else:
        due = Counter({player: -net for player, net in zip(players, deal.net, strict=True)})
        if deal.pot:
            each, odd = divmod(abs(sum(deal.net)), len(players))
            for place, seat in enumerate(deal.seats):
                due[players[seat]] += (each + (place < odd)) * (1 if sum(deal.net) > 0 else -1)
        else:
            due.update(apportion(deal.opening.pot, played.opened.handover.stakes))
        if not any(deal.net) or (deal.pot and not any(due.values())):
            yield "a hand that left someone better or worse off than the rest"
    changes = {player: chips for player, chips in due.items() if chips}
    if changes != entry.changes:
        told = listed(f"{state.club.name(player)} {n:+}" for player, n in changes.items())
        yield f"this ruling to come to {told or 'nothing'}"


@rule(Recalled)
def recalled(state: AuditState, _: int, entry: Recalled) -> Unmet:
    yield from _finished(state, entry)
    yield from note(entry.note)
    if not (played := _played(state, entry)):
        return
    from games.handfile.reading import BadLine, read_file

    club, real = state.club, played.hand.opening
    try:
        opening, _lines = read_file(entry.text, real.version)
    except (BadLine, Refusal):
        yield "a hand file that can be read"
        return
    named = (state.names.get(exact_key(name)) or club.known_as(name) for name in opening.names)
    players = sorted(club.main(player or 0) for player in named)
    if opening.game != real.game or players != sorted(map(club.main, played.opened.players)):
        yield f"a hand of {real.game} with {listed(real.names)}"
