"""Keeping a tournament's tables in step with who is in it, and where they were drawn to sit."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.core.errors import Refusal
from games.core.game import Game
from games.core.house import Rules
from games.core.lookup import find_game
from games.core.names import listed
from ledger import accounts
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.bank.seats import Seated, TableState, stand_up, table_of, tables_of
from ledger.store.store import Store
from ledger.tables.hands import find_hand
from ledger.tournaments.booking import outcome_of, running_tonight
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.seats import Seating
from ledger.tournaments.stacks import Stacks
from ledger.tournaments.state import ChipsPlayed, Tournament


def check_game(game: Game[Any], typed: Mapping[str, str]) -> None:
    """Refuse a game, or house rules, that cannot follow the clock."""
    set_by_level = [rule.name for rule in game.house_rules if rule.follows]
    if not set_by_level:
        raise Refusal(f"{game.title} has no pot, so it cannot be played as a tournament.")
    for name in {key.strip().lower().replace("_", "-") for key in typed} & {*set_by_level}:
        raise Refusal(
            f"In a tournament the clock sets {name}. `tournament clock next` goes up a level, and "
            "`tournament change --blinds` gives other levels."
        )


def _draw(store: Store, outcome: Outcome) -> dict[int, int]:
    """The table that each player was drawn or moved to, in seating order."""
    seats = sorted(Seating(store, outcome).seats.items(), key=lambda pair: pair[1])
    return {store.get(Club).main(p): seat.table for p, seat in seats if p in outcome.left}


def _tables(store: Store, outcome: Outcome) -> list[TableState]:
    tables = tables_of(store, store.get(Night, outcome.opened.night))
    return [table for table in tables if table.opened.tournament == outcome.number]


def _numbers(tables: Sequence[TableState], draw: Mapping[int, int]) -> dict[int, int]:
    """Each open table's number in the draw. One that the draw has broken up takes the place of
    any that is not open, so that play never stops for want of a table."""
    own = {table.number: table.opened.drawn for table in tables if not table.ended}
    unopened = iter(sorted({*draw.values()} - {*own.values()}))
    return {n: drawn if drawn in draw.values() else next(unopened, 0) for n, drawn in own.items()}


def choose_table(
    store: Store, game: Game[Any], rules: Rules, named: Sequence[int], bots: Sequence[int]
) -> tuple[int, int, list[int]]:
    """Tonight's tournament, one of its tables and all who sit there, those named first. With no
    names, it is the first table that is not being played yet."""
    if not (running := running_tonight(store)):
        raise Refusal("No tournament is running tonight. `tournament open` starts one.")
    club, outcome = store.get(Club), running[-1]
    draw, chosen = _draw(store, outcome), [*named, *bots]
    if out := [club.name(player) for player in chosen if player not in draw]:
        raise Refusal(
            f"Not in tournament {outcome.number}: {listed(out)}. `tournament enter` adds them."
        )
    if len({draw[player] for player in chosen}) > 1:
        raise Refusal("Those players are at different tables. `tournament status` shows the seats.")
    begun = set(_numbers(_tables(store, outcome), draw).values())
    waiting = min({*draw.values()} - begun or draw.values(), default=1)
    drawn = draw[chosen[0]] if chosen else waiting
    first = chosen if named else []
    players = list(dict.fromkeys([*first, *(p for p, at in draw.items() if at == drawn)]))
    if len(players) > (most := game.seatings(rules)[-1]):
        raise Refusal(
            f"{game.title} takes at most {most} players, and this table has {len(players)}. "
            f"`tournament change --per-table {most}` makes more tables."
        )
    return outcome.number, drawn, players


def follow(store: Store, number: int) -> None:
    """At each table that is between hands, unseat whoever is out or has been moved, and seat
    whoever is due there and free to come. A pot that a table leaves behind rides on at another."""
    outcome = outcome_of(store, number)
    tables = _tables(store, outcome)
    draw, running = _draw(store, outcome), outcome.stage == "running"
    resting = [table for table in tables if not (table.ended or table.live)]
    numbers = _numbers(tables, draw)
    for table in resting:
        for player in table.seats:
            if player not in draw or (running and draw[player] != numbers[table.number]):
                stand_up(store, player)
    resting = [table for table in resting if running and not table.ended]
    bots = {player for table in tables for player in table.bots}
    for table in resting:
        for player in (p for p, at in draw.items() if at == numbers[table.number]):
            there = table_of(store, player)
            if _has_room(table, player) and not (there and (there.live or there is table)):
                stand_up(store, player)
                store.record(table, Seated(player, player in bots and not table.opened.real))
    left_behind = [table.number for table in tables if table.ended and resting]
    for old, chips in Stacks(store, outcome).pots.items() if left_behind else ():
        if chips and old in left_behind:
            changes = {accounts.pot(old): -chips, accounts.pot(resting[0].number): chips}
            store.record(store.get(Tournament, number), ChipsPlayed(changes))


def _has_room(table: TableState, player: int) -> bool:
    game, handover = find_game(table.opened.game), table.handover
    allowed, taken = game.seatings(table.rules(game.house_rules)), len(table.seats)
    under_way = game.antes_once and handover.antes == "none" and taken in allowed
    return taken < allowed[-1] and (player in handover.scores or not under_way)


def follow_entry(store: Store, number: int) -> None:
    """Refuse an entry that takes players or chips from a hand in play, and then reseat the
    tables."""
    club, outcome = store.get(Club), outcome_of(store, number)
    for table in _tables(store, outcome):
        if table.live:
            opened, stacks = find_hand(store, table.live).opened, Stacks(store, outcome).players
            left = set(map(club.main, outcome.left)) if outcome.stage == "running" else set()
            dealt_in = zip(opened.players, opened.opening.stacks or (), strict=True)
            if any(player not in left or stacks[player] < chips for player, chips in dealt_in):
                raise Refusal(table.unfinished())
    follow(store, number)
