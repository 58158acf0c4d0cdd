"""A book in one SQLite file.

It has a rollback journal, so that a commit is in the file itself. A reader then keeps writers
waiting, so long reads take turns: see `database.in_turns`. Version 1.0 left books in WAL mode,
and they leave it at their first write. docs/architecture.md has the reasons.
"""

from __future__ import annotations

import os
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from games.core.errors import Refusal
from ledger.store.chain import COLUMNS, Row
from ledger.store.database import APPLICATION_ID, PATIENCE, Database
from ledger.store.errors import Damaged
from ledger.store.files import JOURNALS, BookFile, refuse_side_file
from ledger.store.interrupts import interrupt_safe
from ledger.store.places import MEMORY

if TYPE_CHECKING:
    from eventsourcing.persistence import ApplicationRecorder

SCHEMA = (
    """CREATE TABLE IF NOT EXISTS stored_events (
        position INTEGER PRIMARY KEY, txn INTEGER NOT NULL, command TEXT NOT NULL,
        originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL, topic TEXT NOT NULL,
        time TEXT NOT NULL, state BLOB NOT NULL, hash BLOB NOT NULL,
        UNIQUE (originator_id, originator_version))""",
    "CREATE INDEX IF NOT EXISTS commands ON stored_events (command) WHERE command <> ''",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR
_NOT_ALLOWED = sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN

# What a query gives when the file, or a table in it, is not as it was written.
_UNFIT = 0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH
_DAMAGE = *_UNFIT, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_TOOBIG
# With FULL, a power cut could bring a deleted journal back and undo a commit.
SYNCHRONOUS = "EXTRA"


class SQLite(Database):
    connection: sqlite3.Connection
    # Any column can hold any type, and an edit by hand leaves text where there were bytes.
    fields = COLUMNS.replace("state", "CAST(state AS BLOB)").replace("topic", "CAST(topic AS TEXT)")

    def __init__(
        self, place: str, create: bool = False, read_only: bool = False, name: str = ""
    ) -> None:
        super().__init__()
        if "\0" in place:
            raise Refusal("A file's name cannot hold a null character. Name another.")
        path = Path(os.path.expanduser(place)).absolute()
        self.place = place if place == MEMORY else str(path)
        self.name = name or self.place
        self._memory, self._read_only, self._closed = place == MEMORY, read_only, False
        # Why it cannot be written, as one of SQLite's codes, and how the files stood then.
        self._hindrance = 0
        self._seen: object = None
        self._connected, self._reached = ExitStack(), False
        with self.plain_errors(), ExitStack() as undo:
            # Side files lie beside the real file, not beside a link to it.
            self._path = Path(os.path.realpath(path))
            if not self._memory:
                self._find(create)
                self._file = BookFile.hold(self._path)
                self._path = self._file.path
                self._release = weakref.finalize(self, self._file.release)
                undo.callback(self._release)
            undo.callback(self._connected.close)
            if not self._memory:
                self._check_wal()
            self._open()
            self._prepare(create)
            undo.pop_all()

    def recorder(self) -> ApplicationRecorder:
        # The audit's workers only read, and start sooner without the library.
        from ledger.store.adapters import SQLiteRecorder

        return SQLiteRecorder(self)

    def _find(self, create: bool) -> None:
        path = self._path
        refuse_side_file(path)
        # In this order, because another program may be creating the book at this moment.
        if (left := [suffix for suffix in JOURNALS if self._size(suffix)]) and not path.exists():
            raise self._orphaned(left[0])
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        if not path.is_file():
            raise self._foreign() if path.exists() else self.missing()
        if not os.access(path, os.R_OK):
            raise Refusal(f"You may not read {self.name}. Ask its owner for a backup.")

    def _check_wal(self) -> None:
        """Refuse a -wal that is not this book's, which SQLite would delete or fold into the
        file."""
        if not self._size("-wal"):
            return
        # Looked at twice, because another program may just have taken the book out of WAL mode.
        if not self._in_wal_mode() and self._size("-wal"):
            raise self._orphaned("-wal")
        # Closing a connection that may write would fold a stranger's -wal into their file.
        if self._file.header()[68:72] != APPLICATION_ID.to_bytes(4):
            self._open(read_only=True)
            self._has_tables()

    def _orphaned(self, suffix: str) -> Refusal:
        return Refusal(
            f"{self._path}{suffix} may hold the latest entries of a book that was moved or "
            f"replaced. Nothing was changed. Put that book back as {self._path.name}, or if it "
            f"is gone for good, move the {suffix} file away."
        )

    def _size(self, suffix: str = "") -> int:
        with suppress(OSError):
            return os.path.getsize(f"{self._path}{suffix}")
        return 0

    def _in_wal_mode(self) -> bool:
        return not self._memory and self._file.header()[18:20] == b"\2\2"

    def _may_write(self) -> bool:
        paths = self._path, self._path.parent
        return not self._read_only and all(os.access(path, os.W_OK) for path in paths)

    def _state(self) -> object:
        """What changes when the book does, or when it comes to be writable."""
        return self._path.stat().st_mtime_ns, self._size("-wal"), self._may_write()

    def _open(self, read_only: bool = False) -> None:
        """Connect for writing if that can be done, and otherwise for reading."""
        if self._memory:
            self._connect(MEMORY)
            return
        state, self._seen, self._hindrance = self._state(), None, sqlite3.SQLITE_READONLY
        if not read_only and self._may_write():
            self._hindrance = self._try("mode=rw")
        if self._hindrance:
            self._open_to_read()
        self._seen = state

    def _open_to_read(self) -> None:
        if self._in_wal_mode() and not os.path.exists(f"{self._path}-wal"):
            # Any other reader would make a -wal and a -shm, and leave them behind.
            self._connect(_uri(self._path, "immutable=1"))
        elif self._try("mode=ro&readonly_shm=1"):
            # Its journal can be made sense of only by writing.
            from tempfile import TemporaryDirectory

            with ExitStack() as stack:
                copy = Path(stack.enter_context(TemporaryDirectory(prefix="casekeeper-")), "copy")
                self._file.copy(copy)
                self._connect(_uri(copy, "mode=rw"), stack.pop_all())

    def _try(self, access: str) -> int:
        """Connect and give 0, or give SQLite's code for a disk that is too full or protected."""
        try:
            self._connect(_uri(self._path, access))
        except sqlite3.Error as error:
            if _code(error) not in _NO_ROOM + _NOT_ALLOWED:
                raise
            return _code(error)
        return 0

    def _connect(self, uri: str, *needs: ExitStack) -> None:
        """Replace the connection. What it `needs` is closed after it."""
        self._connected.close()
        for need in needs:
            self._connected.push(need)
        self._reached = False
        self.connection = sqlite3.connect(
            uri, timeout=PATIENCE, isolation_level=None, check_same_thread=False, uri=True
        )
        self._reached = True
        self._connected.callback(self.connection.close)
        self.query(f"PRAGMA synchronous = {SYNCHRONOUS}")
        self.query("PRAGMA fullfsync = ON")
        self.query("PRAGMA schema_version")

    def _has_tables(self) -> bool:
        """Whether a book's tables are there. A file with anything else in it is refused."""
        ((mark, tables, page),) = self.query(
            "SELECT application_id, (SELECT count(*) FROM sqlite_master), page_size"
            " FROM pragma_application_id, pragma_page_size"
        )
        if mark not in (0, APPLICATION_ID):
            raise self._foreign()
        # A book that was dumped as SQL and loaded again has lost its mark.
        if tables and not mark:
            columns = self.query("SELECT name FROM pragma_table_info('stored_events')")
            if ", ".join(name for (name,) in columns) != COLUMNS:
                raise self._foreign()
        # SQLite reads the missing end of a page as zeros, and a file of one byte as empty.
        if not self._memory and self._size() % page and not self._size("-wal"):
            raise Damaged("its file has been cut short") if tables else self._foreign()
        return bool(tables)

    def _prepare(self, create: bool) -> None:
        # In a transaction, so that no writer is seen half way through growing the file.
        with self.transaction(write=False):
            if self._has_tables():
                return
        if not create:
            raise self.missing()
        if not (self._memory or self._hindrance):
            # The empty file may be someone else's making. Some disks know no permissions.
            with suppress(OSError):
                self._path.chmod(0o600)
        with self.transaction(write=True):
            for statement in SCHEMA:
                self.query(statement)

    def _leave_wal_mode(self) -> None:
        """Bring a commit into the book's own file. It is durable already, so nothing is raised."""
        # This waits for the write lock, and so cannot race with a writer who resets the -wal.
        with suppress(sqlite3.Error):
            self.query("PRAGMA wal_checkpoint(TRUNCATE)")
            # This fails at once while any other connection has the book open.
            self.query("PRAGMA journal_mode = DELETE")

    def _foreign(self) -> Refusal:
        return Refusal(f"{self.name} is not a casekeeper book, and was left alone. Name another.")

    def _unsaved(self, code: int) -> Refusal:
        match code:
            case sqlite3.SQLITE_BUSY:
                cause = "another program has kept it locked. Close that one and try again"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                cause = "it or its folder is read-only. Allow writing, or use a copy"
            case _:
                cause = "the disk is full or failing. Free some space and try again"
        return Refusal(f"Nothing was saved in {self.name}: {cause}.")

    @interrupt_safe
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if (code := _code(error)) == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from None
            if code in (sqlite3.SQLITE_BUSY, *_NO_ROOM, *_NOT_ALLOWED):
                raise self._unsaved(code) from None
            # A file is not read until there is a connection, so it cannot be to blame.
            if self._reached and code in _DAMAGE and type(error) is not sqlite3.ProgrammingError:
                raise Damaged(str(error)) from None
            raise Refusal(
                f"SQLite cannot use {self.name} here ({error}), which is no sign of damage. "
                "Nothing was changed. Try again, or use a copy on this computer's own disk."
            ) from None
        except (OSError, UnicodeDecodeError) as error:
            # Inside a command these are about some other file, such as an export's.
            if self.busy:
                raise
            if isinstance(error, UnicodeDecodeError):
                raise Damaged("its list of tables cannot be read") from None
            raise Refusal(f"Cannot use {self.name}: {error.strerror}. Name another.") from None

    def _keep_up_with_the_file(self, write: bool) -> None:
        """Notice if the file has been moved or unlocked, as it may be while a console stays
        open."""
        if not self._file.is_at(self._path):
            raise Refusal(
                f"{self.name} has been moved, replaced or deleted since it was opened. Nothing "
                "was changed. Put it back, or start casekeeper again and name the book with --book."
            )
        if self._hindrance and (write or self._state() != self._seen):
            self._open()

    @interrupt_safe
    def transaction(self, write: bool) -> Iterator[None]:
        if self._closed:
            raise self.closed()
        with self.lock, self.plain_errors():
            if not self._memory:
                self._keep_up_with_the_file(write)
            if write and self._hindrance:
                raise self._unsaved(self._hindrance)
            try:
                self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()
            if write and self._in_wal_mode():
                self._leave_wal_mode()

    def query(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]]:
        return self.connection.execute(sql, parameters).fetchall()

    def attempt(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]] | None:
        try:
            return self.query(sql, *parameters)
        except sqlite3.Error as error:
            if _code(error) in _UNFIT and self.connection.in_transaction:
                return None
            raise

    def has_table(self, table: str) -> bool:
        return bool(self.query("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def insert(self, rows: Iterable[Row]) -> None:
        sql = f"INSERT INTO stored_events ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.connection.executemany(sql, rows)

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self._connected.close()
            if not self._memory:
                self._release()


def _uri(path: Path, access: str) -> str:
    """A file's URI. SQLite takes no host in one, so that of a UNC path goes in the path."""
    where = path.as_uri().removeprefix("file://")
    return f"file://{where if where.startswith('/') else f'//{where}'}?{access}"


def _code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, or 0 for an error of Python's driver."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
