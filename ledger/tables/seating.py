"""Opening a table, and taking or leaving a seat at it."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.game import Game
from games.core.house import PAY_IN, choose_rules
from games.core.lookup import find_game
from games.core.names import clean_name, find_name, listed
from games.core.shuffle import draw_for_deal
from ledger.bank import pots
from ledger.bank.club import ChipsHabit, Club, TableHabit
from ledger.bank.lookup import clean_note, night_to_enter, people_of
from ledger.bank.night_state import Night, TableSet
from ledger.bank.seats import (
    DealerDrawn,
    Handover,
    PayInOwed,
    Seated,
    SeedKept,
    TableEnded,
    TableOpened,
    TableState,
    at_tournaments,
    game_kind,
    stand_up,
    table_to_leave,
    tables_of,
)
from ledger.store.store import Store
from ledger.tables import tournament_seats
from ledger.tournaments.booking import running_tonight


def draw_secret(seed: str | None, purpose: object) -> str:
    """Fresh randomness; or, at a demonstration table, what its seed gives."""
    if seed is None:
        return secrets.token_hex(32)
    return sha256(f"{seed}:{purpose}".encode()).hexdigest()


def open_table(
    store: Store,
    game_name: str,
    names: Sequence[str],
    real: bool | None,
    dealer: str | None,
    bots: Sequence[str],
    typed_rules: Mapping[str, str],
    seed: str | None,
    chips: str | None = None,
    called: str | None = None,
    for_tournament: bool = False,
) -> int:
    club, night, game = store.get(Club), night_to_enter(store), find_game(game_name)
    called = spelt_as_before(club, game, called)
    kind = game_kind(game.name, called)
    rules = choose_rules(game.house_rules, game.version, typed_rules, club.house_rules.get(kind))
    computers = club.find_all(bots)
    players, tournament, drawn_table = club.find_all(names), 0, 0
    if for_tournament:
        tournament_seats.check_game(game, typed_rules)
        if chips == "real":
            raise Refusal("The book keeps a tournament table's stacks. Leave out --chips real.")
        tournament, drawn_table, players = tournament_seats.choose_table(
            store, game, rules, players, computers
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
    if not (players or tournament):
        raise Refusal("Nobody has chips yet. `buy-in --all` sells everyone some.")
    game.check_seating(len(players), rules)
    first = club.find(dealer) if dealer else players[-1]
    if first not in players:
        seated = listed(map(club.name, players), "or")
        raise Refusal(f"{club.name(first)} is not at this table. The dealer can be {seated}.")
    for player in players:
        end_other_table(store, player)

    table, drawn = store.new(TableState), None
    seed = seed and clean_note(seed)
    if game.has_cards and not (dealer or real):
        secret = draw_secret(seed, "dealer")
        pack = game.pack(len(players))
        seat, draws = draw_for_deal(pack, len(players), bytes.fromhex(secret), game.draw_worth)
        first, drawn = players[seat], DealerDrawn(secret, draws)
    stakes = {} if tournament else pots.take_over(store, night, table.number, kind)
    handover = Handover(first, game.first_antes(rules, night.pot(table.number)), {}, stakes)
    opened = TableOpened(
        night.number,
        game.name,
        rules,
        tuple(players),
        handover,
        real,
        tuple(computers),
        seed is not None,
        called=called,
        tournament=tournament,
        drawn=drawn_table,
    )
    wanted = "book" if computers or tournament else chips or club.chips
    if wanted and (wanted == "real") != real:
        opened = replace(opened, chips="book" if real else "real")
    store.record(table, opened.versioned())
    if seed is not None:
        store.record(table, SeedKept(seed), hidden=True)
    if drawn:
        store.record(table, drawn)
    store.record(night, TableSet(table.number))
    keep_habits(store, opened)
    if tournament:
        tournament_seats.follow(store, tournament)
    elif chips and chips != club.chips:
        store.record(club, ChipsHabit("real" if chips == "real" else "book"))
    return table.number


def spelt_as_before(club: Club, game: Game[Any], called: str | None) -> str:
    """What a game is called, so that `guts` and `Guts` are one game in the standings."""
    if called is None:
        return ""
    if game.has_cards:
        raise Refusal(f"{game.title} has its own name. --called is for a table with no cards.")
    name = clean_name(called)
    if name == "unrecorded":
        raise Refusal("In the standings, `unrecorded` means something else. Choose another name.")
    known = [kind.partition(":")[2] for kind in club.house_rules if ":" in kind]
    return name if (place := find_name(name, known)) is None else known[place]


def keep_habits(store: Store, opened: TableOpened) -> None:
    club = store.get(Club)
    if (opened.rules, opened.real) != (club.house_rules.get(opened.kind), club.real_cards):
        store.record(club, TableHabit(opened.kind, opened.rules, opened.real).versioned())


def end_other_table(store: Store, player: int) -> None:
    """Someone who sits down at a new table ends the one that they were at."""
    if other := table_to_leave(store, player):
        store.record(other, TableEnded())


def _check_free_seating(table: TableState) -> None:
    if table.opened.tournament:
        raise Refusal(
            "The tournament seats this table. `tournament enter NAME` brings someone in, and "
            "`tournament out NAME` takes them out."
        )


def join(store: Store, table: TableState, name: str, bot: bool) -> str:
    _check_free_seating(table)
    club, game = store.get(Club), find_game(table.opened.game)
    player, seats, handover = club.find(name), table.seats, table.handover
    name, allowed = club.name(player), game.seatings(table.rules(game.house_rules))
    if table.live:
        raise Refusal(f"{name} can join when this deal has ended.")
    if player in seats:
        raise Refusal(f"{name} is at this table already.")
    if bot and table.opened.real:
        raise Refusal("The computer cannot play real cards.")
    if bot and table.opened.real_chips:
        raise Refusal("The computer cannot play real chips.")
    if len(seats) >= allowed[-1]:
        raise Refusal(f"{game.title} takes at most {allowed[-1]} players. Someone must `leave`.")
    under_way = game.antes_once and handover.antes == "none" and len(seats) in allowed
    if under_way and player not in handover.scores:
        raise Refusal(f"A game of {game.title} is under way. {name} can join when it is won.")
    end_other_table(store, player)
    store.record(table, Seated(player, bot))
    news = [f"{name} joins the table."]
    if pot := store.get(Night, table.opened.night).pot(table.number):
        due = ask_to_pay_in(store, table, player, len(table.seats) - 1)
        terms = f"pays in {due:,} to play for it" if due else "plays for it too"
        news.append(f"A pot of {pot:,} is riding, and {name} {terms}.")
    return " ".join([*news, *waiting_pots(store, table)])


def ask_to_pay_in(store: Store, table: TableState, player: int, others: int) -> int:
    """Where the house rule is on, a newcomer with no chips in the riding pot owes as much as it
    holds for each of the others, rounded up. Says how much that is."""
    pot = store.get(Night, table.opened.night).pot(table.number)
    if not (pot and table.house.get(PAY_IN.name)) or player in table.handover.stakes:
        return 0
    due = -(-pot // max(others, 1))
    store.record(table, PayInOwed(player, due))
    return due


def waiting_pots(store: Store, table: TableState) -> list[str]:
    night, waiting = store.get(Night, table.opened.night), Counter[str]()
    for other in () if table.opened.tournament else tables_of(store, night):
        if other.ended and (chips := night.pot(other.number)):
            waiting[other.opened.called or find_game(other.opened.game).title] += chips
    return [f"A pot of {chips:,} waits for {title}." for title, chips in waiting.items()]


def seated_player(store: Store, table: TableState, name: str) -> int:
    club = store.get(Club)
    player = club.find(name)
    if player not in table.seats:
        raise Refusal(f"{club.name(player)} is not at this table.")
    return player


def farewell(name: str) -> str:
    return f"{name} leaves the table and keeps their chips. `join` brings them back."


def leave(store: Store, table: TableState, name: str) -> str:
    _check_free_seating(table)
    club, player = store.get(Club), seated_player(store, table, name)
    if table.live:
        raise Refusal(f"{club.name(player)} can leave when this deal has ended, or on `misdeal`.")
    stand_up(store, player)
    return farewell(club.name(player))
