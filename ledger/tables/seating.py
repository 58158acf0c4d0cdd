"""Taking or leaving a seat, and what opening a table shares with changing its game."""

import secrets
from collections import Counter
from hashlib import sha256
from typing import Any

from games.core.errors import Refusal
from games.core.game import Game
from games.core.house import PAY_IN
from games.core.lookup import find_game
from games.core.names import clean_name, find_name
from ledger.bank.club import Club, TableHabit
from ledger.bank.night_state import Night
from ledger.bank.seats import (
    PayInOwed,
    Seated,
    TableEnded,
    TableOpened,
    TableState,
    table_to_leave,
    tables_of,
)
from ledger.store.store import Store


def draw_secret(seed: str | None, purpose: object) -> str:
    """Fresh randomness; or, at a demonstration table, what its seed gives."""
    if seed is None:
        return secrets.token_hex(32)
    return sha256(f"{seed}:{purpose}".encode()).hexdigest()


def spelt_as_before(club: Club, game: Game[Any], called: str | None) -> str:
    """A game's name as it was first spelt, so that `guts` and `Guts` are one in the standings."""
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


def check_free_seating(table: TableState) -> None:
    if table.opened.tournament:
        raise Refusal(
            "The tournament seats this table. `tournament enter NAME` brings someone in, and "
            "`tournament out NAME` takes them out."
        )


def join(store: Store, table: TableState, name: str, bot: bool) -> str:
    check_free_seating(table)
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
