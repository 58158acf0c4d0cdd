"""The nights, games and people that a question is about."""

from datetime import date
from typing import Any

from sqlmodel import col, select

from games.core.errors import Unreadable
from games.core.lookup import game_name
from games.core.names import name_key
from ledger.bank.club import Club
from ledger.bank.lookup import find_night
from ledger.reports.models import NightRow
from ledger.store.store import Store

# In place of a game.
TOURNAMENTS = "tournaments"


def nights(store: Store, night: int | None, since: date | None, until: date | None) -> list[Any]:
    """Conditions on a night. Dates are those that nights opened under, both ends included."""
    conditions: list[Any] = [~col(NightRow.struck)]
    if night is not None:
        conditions.append(NightRow.night == find_night(store, night).number)
    if since:
        conditions.append(NightRow.date >= since)
    if until:
        conditions.append(NightRow.date <= until)
    return conditions


def during(
    column: int, store: Store, night: int | None, since: date | None, until: date | None
) -> list[Any]:
    """Conditions on a column that holds the number of a night."""
    chosen = select(NightRow.night).where(*nights(store, night, since, until))
    # The sum keeps the database from going through every night to find the last few rows.
    return [(col(column) + 0).in_(chosen), *([] if night is None else [column == night])]


def ids_of(club: Club, name: str) -> list[int]:
    """Someone, and everyone who was merged into them."""
    main = club.find(name)
    return [player for player in club.people if club.main(player) == main]


def kinds_of(club: Club, typed: str) -> list[str]:
    """The kinds of game that a name means: those that the players call so, or all of one game."""
    if name_key(typed) in (TOURNAMENTS, "tournament"):
        return [TOURNAMENTS]
    kinds = {kind: kind.partition(":") for kind in club.house_rules}
    called = [kind for kind, (_, _, name) in kinds.items() if name_key(name) == name_key(typed)]
    try:
        game = game_name(typed)
    except Unreadable:
        if called:
            return called
        raise
    return [game, *called, *(kind for kind, (base, _, _) in kinds.items() if base == game)]
