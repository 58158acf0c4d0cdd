"""The methods of `Book` that help people to pay each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger.bank import pay_to, settlement
from ledger.book.base import BookPart, query

if TYPE_CHECKING:
    from pathlib import Path


class PayingMethods(BookPart):
    def set_pay_to(self, name: str, text: str) -> list[Path]:
        """Say how someone likes to be paid, or with no text erase it. The automatic backups are
        changed to match, and this gives any that could not be."""
        from ledger.store.backup import update_automatic

        with self._store.writing():
            pay_to.set_pay_to(self._store, name, text)
        return update_automatic(self._store)

    ways_to_pay = query(pay_to.ways_to_pay)
    how_to_pay = query(pay_to.how_to_pay)
    paid = query(settlement.paid)
