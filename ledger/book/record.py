"""The methods of `Book` that check, copy, import and export the record."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TextIO

from ledger.book.base import BookPart
from ledger.log import Logged, log

if TYPE_CHECKING:
    from pathlib import Path

    from ledger.audit.findings import Audit
    from ledger.exchange.importing import ImportFiles, ImportOptions, ImportResult


class RecordMethods(BookPart):
    def log(self, after: int = 0) -> Iterator[Logged]:
        """The events after a position. Hidden cards and secrets are given only as digests."""
        return log(self._store, after)

    def receipt(self) -> str:
        """One line by which the players can later prove the book's history up to now."""
        from ledger.audit.receipts import receipt

        return receipt(self._store)

    def audit(
        self,
        *,
        chips_only: bool = False,
        receipts: Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Audit:
        """Check the raw events. `progress` hears how many are done, and how many there are."""
        from ledger.audit.run import audit

        return audit(self._store, chips_only, receipts, progress)

    def backup(self, file: Path) -> int:
        """Copy the whole book to a new file, even while others write. Gives the events copied."""
        from ledger.store.backup import backup

        return backup(self._store, file)

    def keep_backup(self) -> Path | None:
        """Add to the few backups that are kept beside the book, as closing a night should."""
        from ledger.store.backup import keep_automatic

        return keep_automatic(self._store)

    def import_files(
        self, files: Sequence[Path] | ImportFiles, options: ImportOptions
    ) -> ImportResult:
        """Bring in past nights, all or none. Inside `rehearsal`, this is a preview.
        Given as `ImportFiles`, the files are not read again for the import itself."""
        from ledger.exchange.importing import import_files

        return import_files(self._store, files, options)

    def check_import(self, files: Sequence[Path] | ImportFiles, options: ImportOptions) -> None:
        """Raise any question that these files leave open, without the work of a rehearsal."""
        from ledger.exchange.importing import import_files

        import_files(self._store, files, options, record=False)

    def export(self, form: str, out: TextIO) -> None:
        """Write the book out as csv, jsonl or hledger."""
        from ledger.exchange.exporting import export

        export(self._store, form, out)
