"""What fits eventsourcing to a book: our codec as its mapper, and our connection to SQLite."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteDatastore

from ledger.store.codec import StreamEvent, decode, encode
from ledger.store.database import Database
from ledger.store.places import MEMORY


class Codec(Mapper[str]):
    def __init__(self) -> None:
        super().__init__(JSONTranscoder())

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        stream, version, event, hidden = domain_event
        return StoredEvent(stream, version, event.topic, encode(event, hidden))

    def to_domain_event(self, stored_event: StoredEvent) -> StreamEvent:
        event = decode(stored_event.topic, stored_event.state)
        return StreamEvent(str(stored_event.originator_id), stored_event.originator_version, event)


class _Datastore(SQLiteDatastore):
    """Lends the recorder the book's connection, so that it works inside the write lock."""

    def __init__(self, database: Database) -> None:
        super().__init__(MEMORY, originator_id_type="text")
        self.database = database

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        cursor = self.database.connection.cursor()
        cursor.row_factory = sqlite3.Row
        yield SQLiteCursor(cursor)


class SQLiteRecorder(SQLiteApplicationRecorder):
    """Extends the chain in the transaction that saves the events."""

    def __init__(self, database: Database) -> None:
        super().__init__(_Datastore(database))
        self.database = database

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **stamp: Any
    ) -> None:
        self.database.append(stored_events, stamp["command"], stamp["time"])
