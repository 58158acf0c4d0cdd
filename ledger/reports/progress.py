"""How one night's results came about, for a chart."""

from collections import Counter

from msgspec import Struct
from sqlmodel import col, select

from ledger import accounts
from ledger.accounts import PLAYERS_CHIPS
from ledger.bank.club import Club
from ledger.bank.corrections import entry_line
from ledger.bank.lookup import find_night
from ledger.bank.posting import walk
from ledger.bank.tally import Tally
from ledger.reports.models import ChipRow
from ledger.reports.projection import consult
from ledger.reports.session import ReportSession
from ledger.store.store import Store


class Moment(Struct):
    """Everyone's result so far, in chips."""

    time: str
    results: dict[str, int]


def progress(store: Store, night: int) -> list[Moment]:
    """Everyone's result after each of a night's hands, counts and rulings. Entries count as they
    now stand, so a mistake that was put right leaves no trace."""

    def question(session: ReportSession) -> list[Moment]:
        club, found = store.get(Club), find_night(store, night)
        # By the event at which it happened: its time, and what it did to each result.
        steps: dict[int, tuple[str, Counter[str]]] = {}
        where = col(ChipRow.player).in_(found.players), ChipRow.night == night, ChipRow.entry == 0
        played = select(ChipRow).where(*where, ChipRow.hand > 0).order_by(col(ChipRow.event))
        moves = session.read(played)
        ends = {move.hand: move for move in moves}
        for move in moves:
            step = steps.setdefault(ends[move.hand].event, (ends[move.hand].time, Counter()))
            step[1][club.name(move.player)] += move.chips
        gains: Counter[str] = Counter()
        for mark, transfers in walk(store, found, Tally(night)):
            if isinstance(mark, int):
                line, gains = entry_line(store, mark), Counter()
                steps[line.event] = line.time, gains
            for source, target, chips, _ in transfers:
                for account, change in ((source, -chips), (target, chips)):
                    kind, player = accounts.parts(account)
                    if kind in PLAYERS_CHIPS:
                        gains[club.name(player)] += change
        results: Counter[str] = Counter()
        moments = []
        for _, (time, gains) in sorted(steps.items()):
            if any(gains.values()):
                results.update(gains)
                moments.append(Moment(time, dict(results)))
        return moments

    return consult(store, question)
