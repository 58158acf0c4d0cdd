"""Deciding a dispute. A ruling moves results and balances, never stacks, so no count erases it."""

from collections import Counter
from collections.abc import Sequence

from games.core.errors import Refusal
from games.core.names import listed
from games.core.shares import apportion, share
from games.handfile.reading import BadLine, decode, read_file
from ledger.bank.club import Club
from ledger.bank.entries import ChipsRuled, HandRuled, PotsRuled, Recalled
from ledger.bank.lookup import clean_note
from ledger.bank.night_state import Night
from ledger.bank.posting import enter, standing_entries
from ledger.money import whole
from ledger.store.store import Store
from ledger.tables.hands import HandState, find_hand
from ledger.tables.pots import PaidPot, paid_pots
from ledger.tables.replays import seat_of


def finished(store: Store, hand: int) -> HandState:
    state = find_hand(store, hand)
    if state.live:
        raise Refusal(f"Hand {hand} is still in play. Finish it, or void it with `misdeal`.")
    if state.taken_back:
        raise Refusal(f"Every move of hand {hand} was taken back. `hands` lists those that stand.")
    return state


def _to_rule_on(store: Store, hand: int) -> HandState:
    state = finished(store, hand)
    if state.opened.tournament:
        raise Refusal(
            f"Hand {hand} was played for tournament chips, and a ruling moves money. `undo` at its "
            "table takes back the last line, and `void` puts a wrong knockout right."
        )
    return state


def _no_pot(hand: int) -> Refusal:
    return Refusal(f"Nobody took a pot in hand {hand}, so rule with --move FROM TO CHIPS.")


def award(store: Store, hand: int, names: Sequence[str], why: str, pot: int | None = None) -> None:
    """Rule that a hand's pot belongs to these players, in equal shares. With side pots they get
    those that they could win, or only the one numbered `pot`, where 1 is the main pot."""
    state, club = _to_rule_on(store, hand), store.get(Club)
    players, paid = state.opened.players, paid_pots(state.hand.events, len(state.deal.names))
    seats = {seat_of(club, state, name) for name in names}
    if not (paid and seats):
        raise _no_pot(hand) if seats else Refusal("Name who is awarded the hand.")
    if pot is not None and not 1 <= pot <= len(paid):
        has = f"pots 1 to {len(paid)}, of which 1 is the main pot" if paid[1:] else "only pot 1"
        raise Refusal(f"Hand {hand} has {has}.")
    in_order = [seat for seat in state.deal.seats if seat in seats]
    awards = {1: tuple(players[seat] for seat in in_order)}
    if paid[1:]:
        awards = _pots_within_reach(state, paid, in_order, pot)
        if pot:
            awards = dict(sorted((_pots_ruled(store, state) | awards).items()))
    changes = Counter[int]()
    for number, takers in awards.items():
        changes.update(share(paid[number - 1].chips, takers))
        changes.subtract({players[seat]: n for seat, n in paid[number - 1].shares.items()})
    winners = dict.fromkeys(player for takers in awards.values() for player in takers)
    _rule(store, state, list(winners), changes, why, awards if paid[1:] else None)


def _pots_within_reach(
    state: HandState, paid: list[PaidPot], seats: list[int], only: int | None
) -> dict[int, tuple[int, ...]]:
    """Each pot goes to those of the seats who could win it, and every seat must get something."""
    pots = {number: pot for number, pot in enumerate(paid, 1) if only in (None, number)}
    for seat in seats:
        if not any(seat in pot.eligible for pot in pots.values()):
            names = state.deal.names
            those = listed((names[s] for s in next(iter(pots.values())).eligible), "or")
            raise Refusal(
                f"{names[seat]} could not win {f'pot {only}' if only else 'any pot'} of hand "
                f"{state.number}. Award it to {those}, or rule with --move FROM TO CHIPS."
            )
    players = state.opened.players
    takers = {n: tuple(players[s] for s in seats if s in pot.eligible) for n, pot in pots.items()}
    return {number: those for number, those in takers.items() if those}


def _pots_ruled(store: Store, state: HandState) -> dict[int, tuple[int, ...]]:
    """The pots of the ruling that stands, which a ruling on another pot takes over."""
    entries = (entry for _, entry in standing_entries(store, store.get(Night, state.opened.night)))
    rulings = [
        each for each in entries if isinstance(each, HandRuled) and each.hand == state.number
    ]
    return rulings[-1].pots if rulings and isinstance(rulings[-1], PotsRuled) else {}


def void(store: Store, hand: int, why: str) -> None:
    """Rule that a hand does not count, so that everyone gets back what it cost them.

    A carried pot that it emptied goes back as it was paid in. A pot that rides on keeps its chips,
    so all bear equally what it gained or lost.
    """
    state = _to_rule_on(store, hand)
    deal, players = state.deal, state.opened.players
    if deal.pot:
        growth = deal.pot - deal.opening.pot
        parts = share(abs(growth), [players[seat] for seat in deal.seats])
        changes = Counter({player: -n if growth > 0 else n for player, n in parts.items()})
    else:
        changes = Counter(apportion(deal.opening.pot, state.opened.handover.stakes))
    changes.subtract(dict(zip(players, deal.net, strict=True)))
    if not any(deal.net) or (deal.pot and not any(changes.values())):
        raise Refusal(
            f"Voiding hand {hand} would move no chips, so rule with --move FROM TO CHIPS."
        )
    _rule(store, state, [], changes, why)


def _rule(
    store: Store,
    state: HandState,
    winners: list[int],
    changes: Counter[int],
    why: str,
    pots: dict[int, tuple[int, ...]] | None = None,
) -> None:
    moved = {player: chips for player, chips in changes.items() if chips}
    why = clean_note(why, needed=True)
    ruling = state.opened.night, state.number, tuple(winners), moved, why
    enter(store, PotsRuled(*ruling, pots) if pots else HandRuled(*ruling), "last")


def move(store: Store, hand: int, giver: str, taker: str, chips: int, why: str) -> None:
    """Rule that a hand leaves one player owing another some chips."""
    night = _to_rule_on(store, hand).opened.night
    source, target = store.get(Club).find_all([giver, taker])
    why = clean_note(why, needed=True)
    enter(store, ChipsRuled(night, hand, source, target, whole(chips, "A ruling's chips"), why))


def recall(store: Store, hand: int, file: bytes, note: str = "") -> None:
    """Attach a hand file to a hand, as someone's recollection of it. It moves no chips."""
    state, club, text = finished(store, hand), store.get(Club), decode(file)
    real = state.hand.opening
    try:
        opening, _ = read_file(text, real.version)
    except BadLine as bad:
        raise Refusal(
            f"Line {bad.number}: {bad.refusal}" if bad.number else str(bad.refusal)
        ) from None
    players = [club.main(club.known_as(name) or 0) for name in opening.names]
    if opening.game != real.game or sorted(players) != sorted(map(club.main, state.opened.players)):
        raise Refusal(
            f"Hand {hand} was {real.game} with {listed(real.names)}, and this file is not. "
            f"`replay {hand} --file` prints one to start from."
        )
    if opening.version != real.version:
        raise Refusal(
            f"Hand {hand} was played by version {real.version} of the rules, and this file says "
            f"{opening.version}. Take out its `version` line."
        )
    enter(store, Recalled(state.opened.night, hand, text, clean_note(note)))
