"""Auditing a JSON Lines export, by way of a book that is thrown away afterwards."""

import codecs
import io
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import msgspec

from games.core.errors import Refusal
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader
from ledger.audit.run import Progress, check_events
from ledger.log import Logged
from ledger.store.chain import Row
from ledger.store.database import Database, connect
from ledger.store.files import open_to_read

_LINE = msgspec.json.Decoder(Logged)
_AGAIN = "Export the book again, or audit the book itself."

LONGEST_LINE = 10_000_000
# The audit holds thousands of events at a time, so the long ones are limited together.
LONG_LINE, MOST_IN_LONG_LINES = 20_000, 100_000_000
MOST_FAULTS = 10_000
MOST_BLANKS = 1_000


def _opened(path: Path) -> IO[str]:
    """PowerShell's `>` saves as UTF-16. A byte that is not UTF-8 spoils only its own line."""
    file = open_to_read(path)
    wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file.seek(0)
    return io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", "replace", newline="\n")


def is_export(place: str) -> bool:
    try:
        path = Path(os.path.expanduser(place))
        if not path.is_file():
            return False
        with _opened(path) as file:
            return file.read(1) == "{"
    except (OSError, ValueError, Refusal):
        return False


def audit_export(
    place: str,
    chips_only: bool = False,
    receipts: Sequence[str] = (),
    progress: Progress | None = None,
) -> Audit:
    found = Audit(chips_only=chips_only)
    with (
        # On Windows, a worker that is still ending keeps its file from being deleted.
        TemporaryDirectory(prefix="casekeeper-", ignore_cleanup_errors=True) as folder,
        closing(connect(str(Path(folder, "export.db")), create=True)) as database,
    ):
        with database.transaction(write=True):
            withheld = _load(Path(os.path.expanduser(place)), database, found)
        check_events(Reader(database, withheld), found, receipts, progress)
    return found


def _lines(name: str, file: IO[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    blanks = bulk = 0
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        blanks = blanks + 1 if line.isspace() else 0
        bulk += len(line) if len(line) > LONG_LINE else 0
        if len(line) > LONGEST_LINE:
            fault = f"is over {LONGEST_LINE // 10**6} MB, which is too large for one event"
        elif bulk > MOST_IN_LONG_LINES:
            fault = (
                f"takes its long lines over {MOST_IN_LONG_LINES // 10**6} MB, which is too large"
            )
        elif blanks > MOST_BLANKS:
            fault = f"follows {MOST_BLANKS:,} blank lines, which no export has"
        else:
            if not blanks:
                yield number, line
            continue
        raise Refusal(f"{name}, line {number:,} {fault}. {_AGAIN}")


def _load(path: Path, database: Database, found: Audit) -> dict[int, str]:
    """Copy the lines in, and give the digests of the bodies that are left out."""
    withheld, last = {}, 0
    with _opened(path) as file:
        for number, line in _lines(path.name, file):
            if len(found.problems) >= MOST_FAULTS:
                raise Refusal(
                    f"{path.name} is no export, or is badly damaged: {MOST_FAULTS:,} of its lines "
                    f"up to line {number - 1:,} are wrong. {_AGAIN}"
                )
            try:
                event = _LINE.decode(line.removeprefix("\ufeff"))
                body = (event.body or "").encode()
                envelope = msgspec.structs.astuple(event)[:7]
                database.insert([Row._make((*envelope, body, bytes.fromhex(event.hash)))])
            except sqlite3.IntegrityError:
                found.report(
                    event.position, f"Line {number}: expected a new event, found a repeat."
                )
                continue
            except (msgspec.MsgspecError, ValueError, OverflowError, RecursionError):
                found.report(last + 1, f"Line {number}: expected an event, found none readable.")
                continue
            position, digest = event.position, sha256(body).hexdigest()
            if position < last:
                found.report(
                    position,
                    f"Line {number} is out of order: expected an event after {last}, "
                    f"found event {position}.",
                )
            if event.body is None:
                withheld[position] = event.digest
            elif digest != event.digest:
                found.report(
                    position,
                    f"Line {number} was changed: expected its body to have the digest "
                    f"{brief(event.digest[:16])}…, found {digest[:16]}….",
                )
            last = position
    return withheld
