"""Auditing what is left of a file that is too damaged to open, most often one cut short."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from games.core.errors import Refusal
from ledger.audit.findings import Audit
from ledger.audit.reading import Reader
from ledger.audit.run import Progress, check_events
from ledger.store.database import connect
from ledger.store.errors import Damaged
from ledger.store.files import BookFile


def salvage(
    place: str,
    damage: Damaged,
    chips_only: bool = False,
    receipts: Sequence[str] = (),
    progress: Progress | None = None,
) -> Audit:
    """The file itself is left as it is."""
    found = Audit(chips_only=chips_only)
    found.report(None, f"The book cannot be opened: {damage.cause}.")
    with suppress(Refusal, OSError), TemporaryDirectory(prefix="casekeeper-") as folder:
        copy = _padded_copy(Path(os.path.expanduser(place)), Path(folder, "salvaged.db"))
        with closing(connect(str(copy))) as database:
            check_events(Reader(database), found, receipts, progress)
    if not found.events:
        found.notes = ["No event can be read. `restore` makes a new book from a backup."]
    return found


def _padded_copy(path: Path, copy: Path) -> Path:
    """SQLite refuses a file that is shorter than its header says, but not one with blank pages."""
    original = BookFile.hold(path.resolve())
    try:
        original.copy(copy)
    finally:
        original.release()
    size = copy.stat().st_size
    with copy.open("r+b") as file:
        header = file.read(32)
        page, pages = int.from_bytes(header[16:18]), int.from_bytes(header[28:32])
        # The header may be damaged too, so it is believed only so far.
        if size < page * pages < size + 2**32:
            file.truncate(page * pages)
    return copy
