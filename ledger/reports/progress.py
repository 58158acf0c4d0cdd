"""How one night's results came about, for a chart."""

from collections import Counter

from msgspec import Struct
from sqlmodel import col, select

from ledger.accounts import Kind
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.reports.models import ChipRow
from ledger.reports.projection import consult
from ledger.reports.session import ReportSession
from ledger.store.store import Store


class Moment(Struct):
    """Everyone's result so far, in chips."""

    time: str
    results: dict[str, int]


def progress(store: Store, night: int) -> list[Moment]:
    """The results after each hand, and after each entry that changed one."""

    def question(session: ReportSession) -> list[Moment]:
        club, players = store.get(Club), store.get(Night, night).players
        where = col(ChipRow.player).in_(players), ChipRow.night == night
        causes: dict[tuple[int, int], list[ChipRow]] = {}
        for move in session.read(select(ChipRow).where(*where).order_by(col(ChipRow.event))):
            # Buying chips and cashing them win nothing.
            if move.other or move.side not in (Kind.BANK, Kind.CASHED):
                causes.setdefault((move.hand, move.entry), []).append(move)
        results: Counter[str] = Counter()
        moments = []
        for moves in sorted(causes.values(), key=lambda moves: moves[-1].event):
            for move in moves:
                results[club.name(move.player)] += move.chips
            moments.append(Moment(moves[-1].time, dict(results)))
        return moments

    return consult(store, question)
