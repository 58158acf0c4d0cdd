"""Writing a file whole or not at all, and never over a book."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from games.core.errors import Refusal


@contextmanager
def saving(file: Path, book: str, encoding: str = "utf-8") -> Iterator[TextIO]:
    """What was there stays until the new text is complete. `book` is where the open book is."""
    try:
        if file.exists() and not file.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with file.open("w", encoding=encoding, newline="") as out:
                yield out
            return
        target = Path(os.path.realpath(file))
        if _is_a_book(target, book):
            raise Refusal(
                f"{file} is a book or part of one, and was left alone. Name another file."
            )
        handle, draft = tempfile.mkstemp(".part", ".casekeeper-", target.parent)
        try:
            with open(handle, "w", encoding=encoding, newline="") as out:
                yield out
                out.flush()
                os.fsync(handle)
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot write {file}: {error.strerror}. Name another place.") from None


def _is_a_book(target: Path, book: str) -> bool:
    own = [Path(os.path.realpath(book) + end) for end in ("", "-wal", "-shm", "-journal")]
    if target in own or not target.exists():
        return target in own
    # Opening and closing the open book's own files would drop its locks, so they are told first.
    if any(os.path.exists(part) and target.samefile(part) for part in own):
        return True
    with target.open("rb") as other:
        return other.read(16) == b"SQLite format 3\0"
