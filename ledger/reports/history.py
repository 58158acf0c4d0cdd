"""One player's chips, in and out."""

from collections.abc import Sequence
from datetime import date, datetime, time
from functools import partial
from typing import Any

from msgspec import Struct
from sqlmodel import col, func, select

from ledger.bank.club import Club
from ledger.reasons import Reason, correction_of, read_why
from ledger.reports.hands import LEEWAY
from ledger.reports.models import ChipRow, NightRow
from ledger.reports.projection import consult
from ledger.reports.scope import during, ids_of, kinds_of
from ledger.reports.session import ReportSession
from ledger.store.store import Store


class HistoryRow(Struct, omit_defaults=True):
    """`stack` is what that night's stack then was. A ruling or a share leaves it as it is.
    An imported night had no chips: its figures are so many times `unit`, which is money.
    A tournament moves `money`, and none of the night's chips."""

    event: int
    time: str
    night: int
    hand: int | None
    entry: int | None
    what: str
    chips: int
    stack: int
    unit: int | None = None
    money: int | None = None

    def in_money(self, figure: int) -> int:
        """One of an imported night's figures, as money."""
        return figure * (self.unit or 0)


def history(
    store: Store,
    name: str,
    *,
    night: int | None = None,
    game: str | None = None,
    since: date | None = None,
    until: date | None = None,
    last: int | None = None,
    at: time | Sequence[time] | None = None,
) -> list[HistoryRow]:
    """Every chip in and out for one player, or the `last` few, with the running stack. With `at`,
    those at about that time of day on their last night; of several times, the best fit."""
    if at:
        rows = partial(history, store, name, game=game, since=since, until=until)
        latest = rows(night=night, last=1)
        return around(rows(night=latest[0].night), at) if latest else []

    def question(session: ReportSession) -> list[HistoryRow]:
        club = store.get(Club)
        ids = ids_of(club, name)
        # Chips that went between two names of one person went nowhere.
        where: list[Any] = [col(ChipRow.other).not_in(ids)]
        where += during(ChipRow.night, store, night, since, until)
        where += [col(ChipRow.game).in_(kinds_of(club, game))] if game else []
        found: list[ChipRow] = []
        for player in ids:
            mine = select(ChipRow).where(ChipRow.player == player, *where)
            found += session.read(mine.order_by(col(ChipRow.event).desc()).limit(last))
        found = sorted(found, key=lambda move: move.event)[-(last or 0) :]
        joint = _joint_stacks(session, ids) if len(ids) > 1 else {}
        span = [move.night for move in found] or [0]
        within = NightRow.imported, col(NightRow.night).between(min(span), max(span))
        units = {row.night: row.value for row in session.read(select(NightRow).where(*within))}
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
                units.get(move.night) or None,
                move.money or None,
            )
            for move in found
        ]

    return consult(store, question)


def around(rows: Sequence[HistoryRow], at: time | Sequence[time]) -> list[HistoryRow]:
    """The rows at about one of these times of day, or else the nearest on either side of it."""

    def minutes_after(row: HistoryRow, clock: time) -> int:
        made = datetime.fromisoformat(row.time)
        minutes = (made.hour - clock.hour) * 60 + made.minute - clock.minute
        return (minutes + 12 * 60) % (24 * 60) - 12 * 60

    clocks = [at] if isinstance(at, time) else at
    clock = min(clocks, key=lambda each: min(abs(minutes_after(row, each)) for row in rows))
    apart = [minutes_after(row, clock) for row in rows]
    before = max((minutes for minutes in apart if minutes <= 0), default=0)
    after = min((minutes for minutes in apart if minutes > 0), default=0)
    least, most = (-LEEWAY, LEEWAY) if min(map(abs, apart)) <= LEEWAY else (before, after)
    return [row for row, minutes in zip(rows, apart, strict=True) if least <= minutes <= most]


def _joint_stacks(session: ReportSession, ids: list[int]) -> dict[int, int]:
    """The stack after each event of the nights that one person spent under several names."""
    mine = col(ChipRow.player).in_(ids)
    several = func.count(col(ChipRow.player).distinct()) > 1
    nights = select(ChipRow.night).where(mine).group_by(col(ChipRow.night)).having(several)
    moves = select(ChipRow).where(mine, col(ChipRow.night).in_(nights))
    stacks: dict[int, dict[int, int]] = {}
    joint = {}
    for move in session.read(moves.order_by(col(ChipRow.event))):
        stacks.setdefault(move.night, {})[move.player] = move.stack
        joint[move.event] = sum(stacks[move.night].values())
    return joint


def _what(club: Club, move: ChipRow) -> str:
    (reason, corrects, why), gained = read_why(move.why), move.chips > 0
    if move.other and reason is Reason.GIVE:
        why = f"given {'by' if gained else 'to'} {club.name(move.other)}"
    elif reason in (Reason.LENT, Reason.BORROWED):
        why += f" {'to' if reason is Reason.LENT else 'from'} {club.name(move.other)}"
    elif move.other:
        why += f", {'from' if gained else 'to'} {club.name(move.other)}"
    elif move.place and not (gained or move.entry):
        why += f", to the {move.place}"
    elif move.imported:
        why = "imported result"
    elif reason is Reason.UNRECORDED_PLAY and not corrects:
        why += ", needed to pay" if move.hand else ", found by a count"
    return f"{correction_of(corrects) if corrects else ''}{why}{move.note and f' ({move.note})'}"
