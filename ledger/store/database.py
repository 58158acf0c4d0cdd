"""What the store needs from a database, and the queries that every kind shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import repeat
from threading import RLock
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from games.core.errors import Refusal
from ledger.store.chain import COLUMNS, Head, Row, extend, follows
from ledger.store.errors import Damaged, NoBook
from ledger.store.places import is_address

if TYPE_CHECKING:
    from eventsourcing.persistence import ApplicationRecorder, StoredEvent

APPLICATION_ID = int.from_bytes(b"case")
# How many seconds a writer waits for the lock.
PATIENCE = 60
# For how many seconds a long read keeps one transaction.
TURN = 0.02

T = TypeVar("T")


class Database(ABC):
    """One connection to one book. SQL is written with `?` for its parameters."""

    # The place, as `connect` takes it; and as it may be shown, with no password.
    place: str
    name: str
    # The driver's own. It is replaced after being lost, so do not keep it between transactions.
    connection: Any
    # What to select for a Row.
    fields = COLUMNS

    def __init__(self) -> None:
        # Threads, and the views of a book's past, take turns at the one connection.
        self.lock = RLock()
        self.busy = False

    @abstractmethod
    def recorder(self) -> ApplicationRecorder:
        """eventsourcing's recorder, on this connection."""

    @abstractmethod
    def transaction(self, write: bool) -> AbstractContextManager[None]:
        """A steady view of the book. To write, it first takes the book's one write lock, and the
        commit is durable. The database's own errors leave it as refusals."""

    @abstractmethod
    def query(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]]: ...

    @abstractmethod
    def attempt(self, sql: str, *parameters: Any) -> Sequence[Sequence[Any]] | None:
        """Like `query`, but None if the tables do not fit it, and the transaction goes on."""

    @abstractmethod
    def plain_errors(self) -> AbstractContextManager[None]:
        """Turns the database's own errors into refusals."""

    @abstractmethod
    def has_table(self, table: str) -> bool: ...

    @abstractmethod
    def insert(self, rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def missing(self) -> Refusal:
        return NoBook(f"There is no book at {self.name}. `night open` starts one.")

    def closed(self) -> Refusal:
        return Refusal(f"The book at {self.name} has been closed. Open it again.")

    def append(self, events: Iterable[StoredEvent], command: str, time: str) -> None:
        self.insert(extend(self.head(), events, command, time))

    def head(self) -> Head:
        last = "SELECT position, txn, hash FROM stored_events ORDER BY position DESC LIMIT 1"
        return next((Head(*row) for row in self.query(last)), Head())

    def holds(self, head: Head) -> bool:
        """Whether the history that once ended there is still this book's."""
        found = self.query("SELECT hash FROM stored_events WHERE position = ?", head.position)
        return any(kept == head.hash for (kept,) in found)

    def check_end(self) -> None:
        """Refuse a book whose last event breaks the chain, since adding to it would hide the
        damage."""
        if rows := self.select("true ORDER BY position DESC LIMIT 2"):
            last, *before = rows
            if not follows(Head.at(before[0]) if before else Head(), last):
                raise Damaged(f"its last event, {last.position}, does not fit the hash chain")

    def select(self, condition: str, *parameters: Any) -> list[Row]:
        sql = f"SELECT {self.fields} FROM stored_events WHERE {condition}"
        # As `Row._make`, in a third of the time.
        return list(map(tuple.__new__, repeat(Row), self.query(sql, *parameters)))

    def row(self, stream: str, version: int = 1) -> Row | None:
        found = self.select("originator_id = ? AND originator_version = ?", stream, version)
        return found[0] if found else None

    def rows(self, after: int = 0, until: int = 2**62) -> Iterator[Row]:
        """The rows in the order of the chain, a page at a time so that memory stays flat."""
        span = "position > ? AND position <= ? ORDER BY position LIMIT 2000"
        while page := self.select(span, after, until):
            yield from page
            after = page[-1].position


def in_turns(
    items: Iterator[T], reading: Callable[[], AbstractContextManager[None]]
) -> Iterator[T]:
    """Draw on a long read in short transactions, and hand its items on outside them. In SQLite a
    reader keeps every writer waiting."""
    while True:
        with reading():
            some, end = [], monotonic() + TURN
            for item in items:
                some.append(item)
                if monotonic() >= end:
                    break
        if not some:
            return
        yield from some


def connect(place: str, create: bool = False) -> Database:
    """The database at a path or a postgresql:// URL. `:memory:` is a book that is never saved."""
    if not is_address(place):
        from ledger.store.sqlite import SQLite

        return SQLite(place, create)
    try:
        from ledger.store.postgres import Postgres
    except ImportError:
        raise Refusal(
            "A book on a server needs PostgreSQL's driver, psycopg. Install casekeeper again with "
            "its `postgres` extra: `pipx install --force '.[postgres]'` in a clone of it."
        ) from None
    return Postgres(place, create)
