"""How one night's results came about, for a chart."""

from collections import Counter

from msgspec import Struct
from sqlmodel import col

from ledger.bank.club import Club
from ledger.reports.models import Movement, Total
from ledger.reports.projection import consult
from ledger.reports.shelf import Shelf
from ledger.store.store import Store


class Moment(Struct):
    """Everyone's result so far, in chips."""

    time: str
    results: dict[str, int]


def progress(store: Store, night: int) -> list[Moment]:
    """The results after each hand, and after each entry that changed one."""

    def question(shelf: Shelf) -> list[Moment]:
        club, players = store.get(Club), [t.player for t in shelf.rows(Total, Total.night == night)]
        where = col(Movement.player).in_(players), Movement.night == night
        causes: dict[tuple[int, int], list[Movement]] = {}
        for move in shelf.rows(Movement, *where, by=Movement.event):
            # Buying chips and cashing them win nothing.
            if move.other or move.side not in ("bank", "cashed"):
                causes.setdefault((move.hand, move.entry), []).append(move)
        results: Counter[str] = Counter()
        moments = []
        for moves in sorted(causes.values(), key=lambda moves: moves[-1].event):
            for move in moves:
                results[club.name(move.player)] += move.chips
            moments.append(Moment(moves[-1].time, dict(results)))
        return moments

    return consult(store, question)
