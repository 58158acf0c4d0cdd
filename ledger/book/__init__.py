"""The one door to a book, for the command line, the phones and other programs.

This file opens, closes and saves a book. Each other topic has its methods in a file of its own.
Games, reports and the audit are imported when first used, so that bank commands start quickly.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING, Self

from games.core.errors import Refusal
from ledger.bank.club import BookOpened, Club
from ledger.book.bank import BankMethods
from ledger.book.paying import PayingMethods
from ledger.book.record import RecordMethods
from ledger.book.reports import ReportMethods
from ledger.book.tables import TableMethods
from ledger.book.tournaments import TournamentMethods
from ledger.log import position_at
from ledger.store.chain import FORMAT
from ledger.store.codec import check_format
from ledger.store.database import connect
from ledger.store.errors import Damaged, NoBook
from ledger.store.store import Clock, Store, local_time

if TYPE_CHECKING:
    from pathlib import Path

    from ledger.audit.findings import Audit


class Book(
    BankMethods, PayingMethods, TableMethods, TournamentMethods, RecordMethods, ReportMethods
):
    """One group's whole history. A method that returns has been saved for good; one that raises
    `Refusal` has changed nothing. Threads may share a book, and programs may share its place."""

    def __init__(
        self, place: str | os.PathLike[str], *, create: bool = False, clock: Clock = local_time
    ) -> None:
        """Open the book at a path or a postgresql:// URL. `:memory:` makes one that is not kept."""
        self._store = Store(connect(os.fspath(place), create), clock)
        self.created = False
        try:
            self._begin(create)
        except BaseException:
            self.close()
            raise

    def _begin(self, create: bool) -> None:
        store = self._store
        with store.reading():
            empty, first = not store.position, store.database.row(Club(1).stream)
        if empty and not create:
            raise NoBook(f"There is no book at {self.name}. `night open` starts one.")
        if empty:
            with store.writing():
                if not store.position:
                    store.record(store.get(Club), BookOpened(os.urandom(8).hex(), FORMAT))
                    self.created = True
        elif first:
            check_format(first)

    def close(self) -> None:
        # A view of the past only borrows the connection.
        if self._store.until is None:
            self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        """Where the book is, with no password."""
        return self._store.database.name

    @property
    def position(self) -> int:
        """The number of the last event. It is cheap, and changes whenever anything does."""
        with self._store.reading():
            return self._store.position

    def transaction(self, command: str = "") -> AbstractContextManager[None]:
        """Save all that is done inside together. With a `command` id that the book has seen,
        this refuses at once, so a command that may or may not have been saved can be resent."""
        if not re.fullmatch(r"[\w.:-]{0,80}", command, re.ASCII):
            raise Refusal("A command id is up to 80 letters, digits, dots, colons and dashes.")
        return self._store.writing(command)

    def rehearsal(self) -> AbstractContextManager[None]:
        """Do things inside to see their effect. None of it is saved."""
        return self._store.rehearsing()

    def at(self, moment: int | datetime) -> Book:
        """The book as it was known at an event or a time, for `status` and `settle`."""
        past = Book.__new__(Book)
        with self._store.reading():
            past._store = Store(self._store.database, until=position_at(self._store, moment))
        return past

    @staticmethod
    def restore(file: Path, place: str | os.PathLike[str]) -> Book:
        """Make a book from a backup, at a place that holds none."""
        from ledger.store.backup import restore

        restore(file, os.fspath(place))
        return Book(place)

    @staticmethod
    def audit_at(
        place: str | os.PathLike[str],
        *,
        chips_only: bool = False,
        receipts: Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Audit:
        """Audit what is at a place: a book, a JSON Lines export, or a book too damaged to open."""
        from ledger.audit.exports import audit_export, is_export
        from ledger.audit.salvage import audit_remains

        if is_export(place := os.fspath(place)):
            return audit_export(place, chips_only, receipts, progress)
        try:
            book = Book(place)
        except Damaged as damage:
            return audit_remains(place, damage, chips_only, receipts, progress)
        with book:
            return book.audit(chips_only=chips_only, receipts=receipts, progress=progress)
