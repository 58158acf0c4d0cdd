"""A book in one SQLite file."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteDatastore

from games.core.errors import Refusal
from ledger.store.chain import COLUMNS, Row, extend
from ledger.store.database import Database
from ledger.store.errors import Damaged, NoBook

MEMORY = ":memory:"
APPLICATION_ID = int.from_bytes(b"case")
PATIENCE = 60
SCHEMA = (
    """CREATE TABLE IF NOT EXISTS stored_events (
        position INTEGER PRIMARY KEY, txn INTEGER NOT NULL, command TEXT NOT NULL,
        originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL, topic TEXT NOT NULL,
        time TEXT NOT NULL, state BLOB NOT NULL, hash BLOB NOT NULL,
        UNIQUE (originator_id, originator_version))""",
    "CREATE INDEX IF NOT EXISTS commands ON stored_events (command) WHERE command <> ''",
    f"PRAGMA application_id = {APPLICATION_ID}",
)


class SQLite(Database):
    def __init__(self, place: str, create: bool) -> None:
        path = Path(place).expanduser().absolute()
        self.place = self.name = place if place == MEMORY else str(path)
        with self._plain_errors():
            if create and place != MEMORY and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            if place != MEMORY and not path.is_file():
                raise self._missing() if not path.exists() else self._foreign()
            self.connection = sqlite3.connect(
                self.place, timeout=PATIENCE, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(create)
            except BaseException:
                self.close()
                raise
        self.recorder = _Recorder(self)

    def _prepare(self, create: bool) -> None:
        ((ours, tables),) = self.query(
            "SELECT application_id = ?, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id",
            APPLICATION_ID,
        )
        if tables and not ours and not self.query("PRAGMA table_info(stored_events)")[8:]:
            raise self._foreign()
        if not tables and not create:
            raise self._missing()
        self.query("PRAGMA synchronous = FULL")
        self.query("PRAGMA fullfsync = ON")
        if not tables:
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
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.05)
            else:
                return

    def _missing(self) -> Refusal:
        return NoBook(f"There is no book at {self.name}. `night open` starts one.")

    def _foreign(self) -> Refusal:
        return Refusal(
            f"{self.name} is not a casekeeper book, and was left alone. Name another with --book."
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Refusal(f"Cannot use {self.name}: {error.strerror}.") from None
        except sqlite3.Error as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_NOTADB:
                    raise self._foreign() from None
                case sqlite3.SQLITE_BUSY:
                    cause = "another program has kept it locked. Close that one and try again"
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                    cause = "it or its folder is read-only. Allow writing, or use a copy"
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    cause = "the disk is full or failing. Free some space and try again"
                case _:
                    raise Damaged(str(error)) from None
            raise Refusal(f"Nothing was saved in {self.name}: {cause}.") from None

    @contextmanager
    def transaction(self, write: bool) -> Iterator[None]:
        with self._plain_errors():
            self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    def query(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]]:
        return self.connection.execute(sql, parameters).fetchall()

    def has_table(self, table: str) -> bool:
        return bool(self.query("SELECT 1 FROM sqlite_master WHERE name = ?", table))

    def insert(self, rows: Iterable[Row]) -> None:
        sql = f"INSERT INTO stored_events ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.connection.executemany(sql, rows)

    def close(self) -> None:
        self.connection.close()


class _Datastore(SQLiteDatastore):
    """Lends the recorder the book's connection, so that it works inside the write lock."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(MEMORY, originator_id_type="text")
        self.connection = connection

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        cursor = self.connection.cursor()
        cursor.row_factory = sqlite3.Row
        yield SQLiteCursor(cursor)


class _Recorder(SQLiteApplicationRecorder):
    """Extends the chain in the transaction that saves the events."""

    def __init__(self, database: SQLite) -> None:
        super().__init__(_Datastore(database.connection))
        self.database = database

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **stamp: Any
    ) -> None:
        head = self.database.head()
        self.database.insert(extend(head, stored_events, stamp["command"], stamp["time"]))
