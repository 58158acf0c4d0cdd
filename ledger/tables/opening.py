"""Opening a table, and finding those that are open."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.house import choose_rules
from games.core.lookup import find_game
from games.core.names import listed
from games.core.shuffle import draw_for_deal
from ledger.bank import pots
from ledger.bank.club import ChipsHabit, Club
from ledger.bank.lookup import clean_note, night_to_enter, people_of
from ledger.bank.night_state import TableSet
from ledger.bank.seats import (
    DealerDrawn,
    Handover,
    SeedKept,
    TableOpened,
    TableState,
    at_tournaments,
    game_kind,
    open_tables,
)
from ledger.store.store import Store
from ledger.tables import tournament_seats
from ledger.tables.seating import draw_secret, end_other_table, keep_habits, spelt_as_before
from ledger.tables.table import Table
from ledger.tournaments.booking import running_tonight


def open_table(
    store: Store,
    game: str,
    names: Sequence[str] = (),
    *,
    real: bool | None = None,
    dealer: str | None = None,
    bots: Sequence[str] = (),
    rules: Mapping[str, str] | None = None,
    seed: str | None = None,
    chips: str | None = None,
    called: str | None = None,
    tournament: bool = False,
) -> Table:
    """Seat those named, or everyone with chips. `real`, `chips` (`real` or `book`) and the
    house rules are as last time unless given. Rules are written as in a hand file, such as
    `{"ante": "2"}`. `called` names a game that has no cards of its own. With `tournament` it
    is one of the running tournament's tables, with its players, stacks and blinds."""
    club, night, chosen = store.get(Club), night_to_enter(store), find_game(game)
    typed = {rule: str(value) for rule, value in (rules or {}).items()}
    called = spelt_as_before(club, chosen, called)
    kind = game_kind(chosen.name, called)
    house = choose_rules(chosen.house_rules, chosen.version, typed, club.house_rules.get(kind))
    computers = club.find_all(bots)
    players, tournament_number, drawn_table = club.find_all(names), 0, 0
    if tournament:
        tournament_seats.check_game(chosen, typed)
        if chips == "real":
            raise Refusal("The book keeps a tournament table's stacks. Leave out --chips real.")
        tournament_number, drawn_table, players = tournament_seats.choose_table(
            store, chosen, house, players, computers
        )
    elif not players:
        busy = at_tournaments(store) if running_tonight(store) else ()
        players = [p for p in night.players if night.stack(p) and p not in busy]
    players = people_of(club, players + computers)
    if real is None:
        real = club.real_cards and not computers and seed is None
    if real and (computers or seed is not None):
        raise Refusal("--bot and --seed need the program to deal. Leave out --real.")
    if chips not in (None, "real", "book"):
        raise Refusal(f"The chips are real or book, not {chips!r}.")
    if chips == "real" and computers:
        raise Refusal("The computer cannot play real chips. Leave out --chips real.")
    if not (players or tournament_number):
        raise Refusal("Nobody has chips yet. `buy-in --all` sells everyone some.")
    chosen.check_seating(len(players), house)
    first = club.find(dealer) if dealer else players[-1]
    if first not in players:
        seated = listed(map(club.name, players), "or")
        raise Refusal(f"{club.name(first)} is not at this table. The dealer can be {seated}.")
    for player in players:
        end_other_table(store, player)

    table, drawn = store.new(TableState), None
    seed = seed and clean_note(seed)
    if chosen.has_cards and not (dealer or real):
        secret = draw_secret(seed, "dealer")
        pack = chosen.pack(len(players))
        seat, draws = draw_for_deal(pack, len(players), bytes.fromhex(secret), chosen.draw_worth)
        first, drawn = players[seat], DealerDrawn(secret, draws)
    stakes = {} if tournament_number else pots.take_over(store, night, table.number, kind)
    handover = Handover(first, chosen.first_antes(house, night.pot(table.number)), {}, stakes)
    opened = TableOpened(
        night.number,
        chosen.name,
        house,
        tuple(players),
        handover,
        real,
        tuple(computers),
        seed is not None,
        called=called,
        tournament=tournament_number,
        drawn=drawn_table,
    )
    wanted = "book" if computers or tournament_number else chips or club.chips
    if wanted and (wanted == "real") != real:
        opened = replace(opened, chips="book" if real else "real")
    store.record(table, opened.versioned())
    if seed is not None:
        store.record(table, SeedKept(seed), hidden=True)
    if drawn:
        store.record(table, drawn)
    store.record(night, TableSet(table.number))
    keep_habits(store, opened)
    if tournament_number:
        tournament_seats.follow(store, tournament_number)
    elif chips and chips != club.chips:
        store.record(club, ChipsHabit("real" if chips == "real" else "book"))
    return Table(store, table.number)


def find_table(store: Store, number: int) -> Table:
    """The table with that number, whether it is open or has ended."""
    return Table(store, store.find(TableState, number, "`status` shows tonight's.").number)


def tables(store: Store) -> list[Table]:
    """The tables that are open."""
    return [Table(store, table.number) for table in open_tables(store)]
