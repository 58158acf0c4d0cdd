"""One player's chips, in and out."""

from collections import Counter
from datetime import date
from typing import Any

from msgspec import Struct
from sqlmodel import col

from games.core.lookup import game_name
from ledger.bank.club import Club
from ledger.reports.models import Movement, Total
from ledger.reports.projection import consult
from ledger.reports.scope import during, ids_of
from ledger.reports.shelf import Shelf
from ledger.store.store import Store


class HistoryRow(Struct):
    """`stack` is what that night's stack then was. A ruling or a share leaves it as it is."""

    event: int
    time: str
    night: int
    hand: int | None
    entry: int | None
    what: str
    chips: int
    stack: int


def history(
    store: Store,
    name: str,
    night: int | None = None,
    game: str | None = None,
    since: date | None = None,
    until: date | None = None,
    last: int | None = None,
) -> list[HistoryRow]:
    def question(shelf: Shelf) -> list[HistoryRow]:
        club = store.get(Club)
        ids = ids_of(club, name)
        # Chips that went between two names of one person went nowhere.
        where: list[Any] = [col(Movement.other).not_in(ids)]
        where += during(Movement.night, store, night, since, until)
        where += [Movement.game == game_name(game)] if game else []
        found: list[Movement] = []
        for player in ids:
            mine = Movement.player == player
            found += shelf.rows(Movement, mine, *where, by=Movement.event, last=last)
        found = sorted(found, key=lambda move: move.event)[-(last or 0) :]
        joint = _joint_stacks(shelf, ids) if len(ids) > 1 else {}
        return [
            HistoryRow(
                move.event,
                move.time,
                move.night,
                move.hand or None,
                move.entry or None,
                _what(club, move),
                move.chips,
                joint.get(move.event, move.stack),
            )
            for move in found
        ]

    return consult(store, question)


def _joint_stacks(shelf: Shelf, ids: list[int]) -> dict[int, int]:
    """The stack after each event of the nights that one person spent under several names."""
    names = Counter(total.night for total in shelf.rows(Total, col(Total.player).in_(ids)))
    joint = {}
    for night in (night for night, count in names.items() if count > 1):
        stacks = {}
        where = col(Movement.player).in_(ids), Movement.night == night
        for move in shelf.rows(Movement, *where, by=Movement.event):
            stacks[move.player] = move.stack
            joint[move.event] = sum(stacks.values())
    return joint


def _what(club: Club, move: Movement) -> str:
    corrected, mark, why = move.why.rpartition(" corrected: ")
    gained, side = move.chips > 0, move.side
    if move.other and why == "give":
        why = f"given {'by' if gained else 'to'} {club.name(move.other)}"
    elif move.other:
        why += f", {'from' if gained else 'to'} {club.name(move.other)}"
    elif side == "pot" and "pot" not in why:
        why += f", {'from' if gained else 'to'} the {'layout' if move.game == 'faro' else 'pot'}"
    elif side == "import":
        why = "imported result"
    elif why == "unrecorded play" and not mark:
        why += ", needed to pay" if move.hand else ", found by a count"
    return f"{corrected}{mark}{why}{move.note and f' ({move.note})'}"
