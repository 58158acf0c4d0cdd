"""A tournament's hands: the chips and blinds that they open with, and whom they put out."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from games.core.deal import Opening
from games.core.errors import Refusal
from games.core.house import level_rules
from games.core.lookup import find_game
from games.core.names import listed
from ledger import accounts
from ledger.bank.club import Club
from ledger.bank.corrections import take_back
from ledger.bank.entries import tournaments as e
from ledger.bank.night_state import HandDealt, Night
from ledger.bank.posting import Entry
from ledger.bank.seats import TableState
from ledger.store.store import Store
from ledger.tables.hands import HandState, find_hand
from ledger.tables.pots import paid_pots
from ledger.tables.tournament_seats import follow
from ledger.tournaments.booking import book, follow_correction, outcome_of
from ledger.tournaments.clock import Clock, milliseconds
from ledger.tournaments.lookup import running
from ledger.tournaments.seats import Seating
from ledger.tournaments.stacks import Stacks
from ledger.tournaments.state import ChipsPlayed, Tournament


def with_stakes(store: Store, table: TableState, opening: Opening, at: int) -> Opening:
    """An opening with the tournament's chips, and its blinds at a moment. A break keeps those of
    the level before it."""
    outcome = outcome_of(store, table.opened.tournament)
    stacks, clock = Stacks(store, outcome), Clock(outcome, at)
    level = next(level for level in clock.levels if level.number == clock.level.number)
    forced = level_rules(find_game(opening.game).house_rules, level.small, level.big, level.ante)
    return replace(
        opening,
        rules=opening.rules | forced,
        stacks=tuple(stacks.players[player] for player in table.seats),
        pot=stacks.pots[table.number],
        chips="tournament",
    )


def prepare(store: Store, table: TableState) -> None:
    """Seat whoever is due, and refuse a deal that a correction has made unsound."""
    outcome = running(store, table.opened.tournament)
    follow(store, outcome.number)
    stacks = Stacks(store, outcome)
    least = 0 if any(stacks.pots.values()) else 1
    for player in table.seats:
        if stacks.players[player] < least:
            raise Refusal(
                f"{store.get(Club).name(player)} is in the tournament with no chips. "
                "`tournament out` records the knockout, and `undo` here takes back the last line."
            )


def finish(store: Store, state: HandState) -> None:
    """Book a hand that has ended. Of those it puts out, whoever began with more places higher."""
    number, players, club = state.opened.tournament, state.opened.players, store.get(Club)
    _book_chips(store, state, 1)
    outcome = outcome_of(store, number)
    entered = {club.main(player): player for player in outcome.left}
    began, stacks = state.deal.opening.stacks or (), Stacks(store, outcome).players
    broke = sorted((s for s in state.deal.seats if not stacks[players[s]]), key=began.__getitem__)
    if state.deal.pot and not state.deal.game.has_bets:
        # It takes no chips to play on for a pot that rides.
        broke = []
    elif len(broke) == len(players):
        broke.pop()
    for _, tie in groupby(broke, began.__getitem__):
        seats = list(tie)
        losers = tuple(p for p in outcome.left if club.main(p) in [players[s] for s in seats])
        taker = _taker(state, seats[0], broke)
        where = outcome.opened.night, number, milliseconds(store.clock())
        by = 0 if taker is None else entered[players[taker]]
        book(store, e.Busted(*where, losers, by, hand=state.number))
    follow(store, number)


def _taker(state: HandState, loser: int, broke: list[int]) -> int | None:
    """Who won most of the last pot that a seat played for, or else most in the hand."""
    deal = state.deal
    pots = [pot for pot in paid_pots(state.hand.events, len(deal.net)) if loser in pot.eligible]
    won = pots[-1].shares if pots else dict(enumerate(deal.net))
    takers = [seat for seat in deal.seats if won.get(seat, 0) > 0 and seat not in broke]
    return max(takers, key=won.__getitem__, default=None)


def _book_chips(store: Store, state: HandState, sign: int) -> None:
    opened, net = state.opened, state.deal.net
    changes = dict(zip(map(accounts.stack, opened.players), net, strict=True))
    changes[accounts.pot(opened.table)] = -sum(net)
    played = ChipsPlayed({a: sign * chips for a, chips in changes.items() if chips}, state.number)
    store.record(store.get(Tournament, opened.tournament), played)


def knockouts(store: Store, state: HandState) -> list[int]:
    """The standing entries that a hand made."""
    steps = outcome_of(store, state.opened.tournament).steps if state.opened.tournament else ()
    return [n for n, made in steps if isinstance(made, e.Busted) and made.hand == state.number]


def news(store: Store, state: HandState) -> Iterator[str]:
    """Whom a hand put out, who must change seats for that, and who won if it was the last."""
    if not (own := knockouts(store, state)):
        return
    club, outcome = store.get(Club), outcome_of(store, state.opened.tournament)
    for made in (made for number, made in outcome.steps if number in own):
        assert isinstance(made, e.Busted)
        who, verb = listed(map(club.name, made.players)), "are" if made.players[1:] else "is"
        yield f"{club.name(made.by)} knocks out {who}." if made.by else f"{who} {verb} out."
    moves = Seating(store, outcome).moves
    moved = {player: seat for entry in own for player, seat in moves.get(entry, {}).items()}
    for player, (table, seat) in moved.items():
        if player in outcome.left and outcome.stage == "running":
            yield f"{club.name(player)} moves to table {table}, seat {seat}."
    if outcome.stage == "finished" and len(outcome.left) == 1:
        prize = club.currency.show(outcome.prizes[0])
        yield f"{club.name(outcome.left[0])} wins tournament {outcome.number}, and {prize}."


def reopen(store: Store, state: HandState, position: int) -> None:
    """Unbook a hand whose last line, at this position, is to be taken back."""
    number, own = state.opened.tournament, knockouts(store, state)
    players = set(state.opened.players)
    for entry, made in outcome_of(store, number).steps:
        named = {getattr(made, "player", 0), getattr(made, "by", 0), *getattr(made, "players", ())}
        later = entry not in own and store.stamp(Entry(entry)).position > position
        if later and named & players and not isinstance(made, e.AddedOn):
            raise Refusal(f"Entry {entry} came after that move. `void {entry}` first.")
    for entry in reversed(own):
        take_back(store, entry)
        follow_correction(store, store.get(Entry, entry).corrections[-1].by)
    running(store, number)
    follow(store, number)
    _book_chips(store, state, -1)


def broke_up(store: Store, table: TableState) -> bool:
    """Whether the last hand at a table sent its players elsewhere, and can still be taken back:
    it left no pot, and since then no table has opened and none of them has been dealt in."""
    night = store.get(Night, table.opened.night)
    if table.seats or not (table.opened.tournament and table.last and night.open):
        return False
    state = find_hand(store, table.last)
    ended = store.stamp(table, table.version)
    dealt = store.search(HandDealt, Night, night.number)
    later = (hand.players for _, hand in dealt if hand.hand > state.number)
    return (
        store.stamp(state, state.version).transaction == ended.transaction
        and not state.deal.pot
        and store.stamp(TableState(night.tables[-1])).position < ended.position
        and all(set(players).isdisjoint(state.opened.players) for players in later)
    )
