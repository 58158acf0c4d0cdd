"""How someone's balance arises, in few enough lines to read out."""

import datetime
from collections.abc import Iterable

from msgspec import Struct
from sqlmodel import col, select

from games.core.names import counted
from ledger.bank.club import Club
from ledger.reasons import Reason, read_why
from ledger.reports.models import MoneyRow, NightRow
from ledger.reports.projection import consult, is_current
from ledger.reports.scope import ids_of
from ledger.reports.session import ReportSession, WrongRows
from ledger.store.store import Store

# What a night adds up to one line each, whatever the number of entries.
_SUMMED = {
    Reason.BUY_IN: "bought",
    Reason.CASH_OUT: "cashed out",
    Reason.CASH_PAID_IN: "cash paid into the box",
    Reason.CASH_PAID_OUT: "cash taken from the box",
    Reason.TOURNAMENT_ENTRY: "tournament entries",
    Reason.ADD_ON: "add-ons",
    Reason.PRIZE: "prizes",
    Reason.BOUNTIES: "bounties won or kept",
}


class StatementRow(Struct):
    """Money. An `amount` adds to what is owed to this person, and `balance` is the sum so far."""

    night: int | None
    date: datetime.date | None
    entry: int | None
    what: str
    amount: int
    balance: int


def statement(store: Store, name: str, night: int | None = None) -> list[StatementRow]:
    """How someone's balance arises, over all nights or in one. Each night's lines come together,
    followed by the payments made before the next."""

    def question(session: ReportSession) -> list[StatementRow]:
        club = store.get(Club)
        ids = ids_of(club, name)
        nights = {each.night: each for each in session.skim(NightRow, select(NightRow))}
        where = col(MoneyRow.player).in_(ids), col(MoneyRow.other).not_in(ids)
        blocks: dict[tuple[int, int], list[MoneyRow]] = {}
        own = select(MoneyRow).where(*where).order_by(col(MoneyRow.event))
        for move in session.skim(MoneyRow, own):
            blocks.setdefault((move.night, 0 if move.night else move.root), []).append(move)
        rows: list[StatementRow] = []
        for (number, _), moves in blocks.items():
            imported = read_why(moves[0].why).reason is Reason.ALREADY_PAID
            voided = nights[number].struck if number else imported
            if sum(move.amount for move in moves) or not voided:
                rows += _lines(club, nights.get(number), moves)
        rows, balance = [row for row in rows if night in (None, row.night)], 0
        for row in rows:
            row.balance = balance = balance + row.amount
        booked = club.by_player(club.money)[club.find(name)]
        if not night and is_current(store, session) and balance != booked:
            raise WrongRows
        return rows

    return consult(store, question)


def _lines(club: Club, night: NightRow | None, moves: list[MoneyRow]) -> Iterable[StatementRow]:
    lines: dict[Reason | int, list[MoneyRow]] = {reason: [] for reason in _SUMMED}
    for move in moves:
        reason, corrects, _ = read_why(move.why)
        reason = Reason.CASH_OUT if reason is Reason.CLOSING else reason
        summed = reason in _SUMMED and not corrects
        lines.setdefault(reason if summed else move.entry, []).append(move)
    for key, parts in lines.items():
        if not parts or not (amount := sum(part.amount for part in parts)):
            continue
        first = parts[0]
        what = _SUMMED[key] if isinstance(key, Reason) else _what(club, first, amount)
        if night and night.imported:
            what += " in" * (key is Reason.BUY_IN)
        elif night and key in (Reason.BUY_IN, Reason.CASH_OUT):
            what += f" {counted(abs(amount) // night.value, 'chip')}"
        entry = first.entry if all(part.entry == first.entry for part in parts) else 0
        date = night.date if night else datetime.date.fromisoformat(first.time[:10])
        yield StatementRow(first.night or None, date, entry or None, what, amount, 0)


def _what(club: Club, move: MoneyRow, amount: int) -> str:
    other = club.name(move.other) if move.other else "the box"
    gained, lost = {
        Reason.PAYMENT: (f"paid {other}", f"was paid by {other}"),
        Reason.EXPENSE: ("spent for the others", f"share of what {other} spent"),
        Reason.GIVE: ("chips given by another player", "chips given to another player"),
        Reason.LENT: (f"chips lent to {other}",) * 2,
        Reason.BORROWED: (f"chips borrowed from {other}",) * 2,
        Reason.ALREADY_PAID: ("imported losses, already paid", "imported winnings, already paid"),
    }.get(read_why(move.why).reason, (move.why, move.why))
    what = gained if amount > 0 else lost
    what = what if move.entry == move.root else f"entry {move.root} corrected"
    return f"{what}{move.note and f' ({move.note})'}"
