"""A book in one SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteDatastore

from games.core.errors import Refusal
from ledger.store.chain import COLUMNS, Row
from ledger.store.database import APPLICATION_ID, PATIENCE, Database
from ledger.store.errors import Damaged
from ledger.store.places import MEMORY

SCHEMA = (
    """CREATE TABLE IF NOT EXISTS stored_events (
        position INTEGER PRIMARY KEY, txn INTEGER NOT NULL, command TEXT NOT NULL,
        originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL, topic TEXT NOT NULL,
        time TEXT NOT NULL, state BLOB NOT NULL, hash BLOB NOT NULL,
        UNIQUE (originator_id, originator_version))""",
    "CREATE INDEX IF NOT EXISTS commands ON stored_events (command) WHERE command <> ''",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_WRITABLE = "mode=rw"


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
        with self.plain_errors():
            # The -wal lies beside the real file, not beside a link to it.
            self._path = Path(os.path.realpath(path))
            if not self._memory:
                self._find(create)
            self._connect(self._access())
            try:
                self._prepare(create)
            except BaseException:
                self.close()
                raise
        self.recorder = _Recorder(self)

    def _find(self, create: bool) -> None:
        path = self._path
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        if not path.is_file():
            raise self._foreign() if path.exists() else self.missing()
        if not os.access(path, os.R_OK):
            raise Refusal(f"You may not read {self.name}. Ask its owner for a backup.")
        self._file = path.stat()
        if self._has("-wal") and not self._has("-journal"):
            # Closing a connection that may write would fold a stranger's -wal into their file.
            self._connect(self._access(read_only=True))
            try:
                self._has_tables()
            finally:
                self.connection.close()

    def _has(self, suffix: str) -> bool:
        return not self._memory and os.path.exists(f"{self._path}{suffix}")

    def _access(self, read_only: bool = False) -> str:
        """How to open the file as things stand, in the words of SQLite's URIs."""
        if self._memory:
            return _WRITABLE
        if os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK):
            if read_only:
                return "mode=ro"
            if not self._read_only:
                return _WRITABLE
        # A plain reader would need to make a -wal and a -shm, and would leave them behind.
        if self._has("-wal"):
            return "mode=ro" if self._has("-shm") else "mode=ro&vfs=unix-none"
        # SQLite ignores the time. It makes a file that has changed be opened afresh.
        return f"immutable=1&changed={self._path.stat().st_mtime_ns}"

    def _connect(self, access: str) -> None:
        uri = MEMORY if self._memory else f"{self._path.as_uri()}?{access}"
        self.connection = sqlite3.connect(
            uri, timeout=PATIENCE, isolation_level=None, check_same_thread=False, uri=True
        )
        self._opened = access
        try:
            if "unix-none" in access:
                self.query("PRAGMA locking_mode = EXCLUSIVE")
            self.query("PRAGMA synchronous = FULL")
            self.query("PRAGMA fullfsync = ON")
        except BaseException:
            self.connection.close()
            raise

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
        if not self._memory and self._path.stat().st_size % page and not self._wal_size():
            raise Damaged("its file has been cut short") if tables else self._foreign()
        return bool(tables)

    def _wal_size(self) -> int:
        with suppress(FileNotFoundError):
            return os.path.getsize(f"{self._path}-wal")
        return 0

    def _prepare(self, create: bool) -> None:
        if self._has_tables():
            return
        if not create:
            raise self.missing()
        if not self._memory and self._opened == _WRITABLE:
            # The empty file may be someone else's making. Some disks know no permissions.
            with suppress(OSError):
                self._path.chmod(0o600)
            self._use_wal()
        with self.transaction(write=True):
            for statement in SCHEMA:
                self.query(statement)

    def _use_wal(self) -> None:
        # Changing the journal does not wait for a lock, and others may be creating the book too.
        for _ in range(PATIENCE * 20):
            try:
                self.query("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.05)
            else:
                return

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

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            match code := _code(error):
                case sqlite3.SQLITE_NOTADB:
                    raise self._foreign() from None
                case (
                    sqlite3.SQLITE_BUSY
                    | sqlite3.SQLITE_READONLY
                    | sqlite3.SQLITE_CANTOPEN
                    | sqlite3.SQLITE_FULL
                    | sqlite3.SQLITE_IOERR
                ):
                    raise self._unsaved(code) from None
            raise Damaged(str(error)) from None
        except (OSError, UnicodeDecodeError) as error:
            # Inside a command these are about some other file, such as an export's.
            if self.busy:
                raise
            if isinstance(error, UnicodeDecodeError):
                raise Damaged("its list of tables cannot be read") from None
            raise Refusal(f"Cannot use {self.name}: {error.strerror}. Name another.") from None

    def _keep_up_with_the_file(self) -> None:
        """A console stays open all night, and the file may be moved or unlocked meanwhile."""
        try:
            same = os.path.samestat(self._file, self._path.stat())
        except OSError:
            same = False
        if not same:
            raise Refusal(
                f"{self.name} has been moved, replaced or deleted since it was opened. Nothing "
                "was changed. Put it back, or start casekeeper again."
            )
        if self._opened != _WRITABLE and (access := self._access()) != self._opened:
            self.connection.close()
            self._connect(access)

    @contextmanager
    def transaction(self, write: bool) -> Iterator[None]:
        if self._closed:
            raise self.closed()
        with self.lock, self.plain_errors():
            if not self._memory:
                self._keep_up_with_the_file()
            if write and self._opened != _WRITABLE:
                raise self._unsaved(sqlite3.SQLITE_READONLY)
            try:
                self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    def query(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]]:
        return self.connection.execute(sql, parameters).fetchall()

    def attempt(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]] | None:
        unfit = 0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH
        try:
            return self.query(sql, *parameters)
        except sqlite3.Error as error:
            if _code(error) in unfit and self.connection.in_transaction:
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
            self.connection.close()


def _code(error: sqlite3.Error) -> int:
    """SQLite's primary result code, or 0 for an error of Python's driver."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


class _Datastore(SQLiteDatastore):
    """Lends the recorder the book's connection, so that it works inside the write lock."""

    def __init__(self, database: SQLite) -> None:
        super().__init__(MEMORY, originator_id_type="text")
        self.database = database

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        cursor = self.database.connection.cursor()
        cursor.row_factory = sqlite3.Row
        yield SQLiteCursor(cursor)


class _Recorder(SQLiteApplicationRecorder):
    """Extends the chain in the transaction that saves the events."""

    def __init__(self, database: SQLite) -> None:
        super().__init__(_Datastore(database))
        self.database = database

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **stamp: Any
    ) -> None:
        self.database.append(stored_events, stamp["command"], stamp["time"])
