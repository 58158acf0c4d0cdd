"""What the store needs from a database, and the queries that every kind shares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from eventsourcing.persistence import ApplicationRecorder

from ledger.store.chain import COLUMNS, Head, Row


class Database(ABC):
    """One connection to one book. SQL is written with `?` for its parameters."""

    # The place, as `connect` takes it; and as it may be shown, with no password.
    place: str
    name: str
    recorder: ApplicationRecorder

    @abstractmethod
    def transaction(self, write: bool) -> AbstractContextManager[None]:
        """A steady view of the book. To write, it first takes the book's one write lock, and the
        commit is durable. The database's own errors leave it as refusals."""

    @abstractmethod
    def query(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]]: ...

    @abstractmethod
    def has_table(self, table: str) -> bool: ...

    @abstractmethod
    def insert(self, rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def head(self) -> Head:
        last = "SELECT position, txn, hash FROM stored_events ORDER BY position DESC LIMIT 1"
        return next((Head(*row) for row in self.query(last)), Head())

    def select(self, condition: str, *parameters: Any) -> list[Row]:
        sql = f"SELECT {COLUMNS} FROM stored_events WHERE {condition}"
        return list(map(Row._make, self.query(sql, *parameters)))

    def row(self, stream: str, version: int = 1) -> Row | None:
        found = self.select("originator_id = ? AND originator_version = ?", stream, version)
        return found[0] if found else None

    def rows(self, after: int = 0, until: int = 2**62) -> Iterator[Row]:
        """The rows in the order of the chain, a page at a time so that memory stays flat."""
        span = "position > ? AND position <= ? ORDER BY position LIMIT 2000"
        while page := self.select(span, after, until):
            yield from page
            after = page[-1].position


def connect(place: str, create: bool = False) -> Database:
    """The database at a path or a postgresql:// URL. `:memory:` is a book that is never saved."""
    from ledger.store.sqlite import SQLite

    return SQLite(place, create)
