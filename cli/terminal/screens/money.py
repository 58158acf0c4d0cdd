"""Balances and payments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType

from cli.terminal.screens.lists import Cell, listing, signed, signed_money
from cli.wording import owing
from ledger import Currency, Settlement

if TYPE_CHECKING:
    from ledger import Book, StatementRow


def balances(plan: Settlement) -> Iterator[RenderableType]:
    show = Currency(plan.currency).show
    owed = sorted(plan.balances.items(), key=lambda pair: -pair[1])
    rows = [
        (name, signed(n, show(n)) if n > 0 else "", signed(n, show(-n)) if n < 0 else "")
        for name, n in owed
        if n
    ]
    if rows:
        yield listing(["Player", ">Is owed", ">Owes"], rows)
        yield ""
    kept = {"In the box": plan.box, "Nobody's yet": plan.held, "In play": plan.in_play}
    if any(kept.values()):
        yield " · ".join(f"{what} {show(amount)}" for what, amount in kept.items() if amount)
        yield ""


def payments(plan: Settlement, book: Book | None = None) -> list[str]:
    """A line for each payment, for each person whom nobody can pay yet, and for remainders. With
    the `book`, a payment also says how its payee likes to be paid."""
    show = Currency(plan.currency).show
    lines = [
        f"{due.payer or 'The box'} pays {due.payee or 'the box'} {show(due.amount)}"
        + (f" · {how.text}" if book and (how := book.how_to_pay(due.payee, due.amount)) else "")
        for due in plan.payments
    ]
    lines += [
        f"{name} waits for {show(amount)}: more chips were cashed than were bought"
        for name, amount in plan.waiting.items()
    ]
    left = (owing(name, n, Currency(plan.currency)) for name, n in plan.remainders.items())
    return lines + [f"Left for later: {', '.join(left)}"] * bool(plan.remainders)


def statement(rows: Sequence[StatementRow], currency: Currency) -> RenderableType:
    def cells(row: StatementRow) -> tuple[Cell, ...]:
        amount = signed_money(row.amount, currency)
        return row.night, str(row.date or ""), row.what, amount, currency.show(row.balance)

    return listing([">Night", ">Date", "What", ">Amount", ">Balance"], map(cells, rows))
