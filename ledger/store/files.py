"""The one way to read or write a file that a user has named, which keeps it off books.

On POSIX systems, closing any descriptor of a file drops every lock that the process has on it. So
a book that is open here, and the files that SQLite keeps beside it, are never opened a second time.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import BinaryIO, TextIO

from games.core.errors import Refusal

# The files beside a book that can hold some of it, and all that SQLite may put there.
JOURNALS = ("-wal", "-journal")
SIDE_FILES = (*JOURNALS, "-shm")
# How a database, a write-ahead log and a rollback journal begin.
_SQLITE = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83", b"\xd9\xd5\x05\xf9")

_lock = RLock()
_open: list["BookFile"] = []


class BookFile:
    """A book's file, for as long as any connection of this process has it open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("rb", buffering=0)
        self._identity = _identity(path, os.fstat(self._file.fileno()))
        self._users = 0

    @classmethod
    def hold(cls, path: Path) -> "BookFile":
        """Each call needs a `release`. Under a second name, a book keeps its first one, because
        SQLite finds the side files by name."""
        with _lock:
            found = _identity(path)
            held = next((book for book in _open if book.is_at(path)), None)
            if held and not held.is_at(held.path):
                held.path = path
            if not held:
                if any(book.owns(found) for book in _open):
                    raise _part_of_a_book(path)
                _open.append(held := cls(path))
            held._users += 1
            return held

    def release(self) -> None:
        with _lock:
            self._users -= 1
            if not self._users:
                _open.remove(self)
                self._file.close()

    def is_at(self, path: Path) -> bool:
        return _is_same(self._identity, path)

    def owns(self, file: object) -> bool:
        beside = (f"{self.path}{suffix}" for suffix in SIDE_FILES)
        return file == self._identity or any(_is_same(file, s) for s in beside)

    def header(self) -> bytes:
        with _lock:
            self._file.seek(0)
            return self._file.read(100)

    def copy(self, to: Path) -> None:
        """Copy it byte for byte with its journals, on which SQLite takes no locks."""
        import shutil

        with _lock, to.open("wb") as out:
            self._file.seek(0)
            shutil.copyfileobj(self._file, out)
        for suffix in JOURNALS:
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{self.path}{suffix}", f"{to}{suffix}")


def _identity(path: str | Path, found: os.stat_result | None = None) -> object:
    """What tells a file from others. Some network and cloud drives number all their files 0."""
    found = found or os.stat(path)
    return (found.st_dev, found.st_ino or os.path.normcase(os.path.realpath(path)))


def _is_same(file: object, path: str | Path) -> bool:
    try:
        return file == _identity(path)
    except OSError:
        return False


def _part_of_a_book(file: Path) -> Refusal:
    return Refusal(f"{file} is a book or part of one, and was left alone. Name another file.")


def open_to_read(file: Path) -> BinaryIO:
    """Open a file, unless under any name it is a book or part of one."""
    if _is_sqlites(file):
        raise _part_of_a_book(file)
    return file.open("rb")


def _is_sqlites(file: Path) -> bool:
    if not file.is_file():
        return False
    with _lock:
        found = _identity(file)
        if any(book.owns(found) for book in _open):
            return True
        with file.open("rb") as opened:
            return opened.read(16).startswith(_SQLITE)


def refuse_side_file(file: Path) -> None:
    """Refuse the name of one of a book's side files, which SQLite would delete or take in."""
    real = os.path.realpath(file)
    # Many disks take no notice of case.
    for suffix in SIDE_FILES:
        if real.lower().endswith(suffix) and _is_sqlites(Path(real[: -len(suffix)])):
            raise _part_of_a_book(file)


@contextmanager
def saving(file: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write a file whole or not at all, and never over a book."""
    import shutil
    import tempfile

    try:
        if file.exists() and not file.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with file.open("w", encoding=encoding, newline="") as out:
                yield out
            return
        refuse_side_file(file)
        if _is_sqlites(file):
            raise _part_of_a_book(file)
        target = Path(os.path.realpath(file))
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
        # Windows lets nothing replace a file that is open, as in Excel.
        in_use = os.name == "nt" and isinstance(error, PermissionError) and os.path.exists(file)
        way_out = "Close it wherever it is open, or name" if in_use else "Name"
        raise Refusal(f"Cannot write {file}: {error.strerror}. {way_out} another place.") from None
