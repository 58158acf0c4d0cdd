"""Auditing a JSON Lines export, by way of a book that is thrown away afterwards."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from games.core.errors import Refusal
from ledger.audit.auditing import Progress, examine
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader
from ledger.log import Logged
from ledger.store.chain import Row
from ledger.store.database import Database, connect
from ledger.store.files import open_to_read

_LINE = msgspec.json.Decoder(Logged)
_MARK = b"\xef\xbb\xbf"


def is_export(place: str) -> bool:
    try:
        path = Path(os.path.expanduser(place))
        if not path.is_file():
            return False
        with open_to_read(path) as file:
            return file.read(4).removeprefix(_MARK)[:1] == b"{"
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
        TemporaryDirectory(prefix="casekeeper-") as folder,
        closing(connect(str(Path(folder, "export.db")), create=True)) as database,
    ):
        with database.transaction(write=True):
            withheld = _load(Path(os.path.expanduser(place)), database, found)
        examine(Reader(database, withheld), found, receipts, progress)
    return found


def _load(path: Path, database: Database, found: Audit) -> dict[int, str]:
    """Copy the lines in, and give the digests of the bodies that are left out."""
    withheld, last = {}, 0
    with open_to_read(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                event = _LINE.decode(line.removeprefix(_MARK))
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
