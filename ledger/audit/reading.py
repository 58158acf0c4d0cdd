"""Raw rows, from a book that may be damaged in any way."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from itertools import starmap
from typing import Any

from msgspec import Struct

from games.core.facts import TOPICS, Fact
from ledger.audit.findings import brief
from ledger.bank.night_state import NightCancelled, NightClosed
from ledger.store.aggregate import stream_name
from ledger.store.chain import Row
from ledger.store.codec import decode
from ledger.store.database import Database
from ledger.store.errors import Damaged, Newer

PAGE = 1000
# With the book's end unreadable, this many failures in a row are taken to be the end.
PATIENCE = 20_000
TYPES = (int, int, str, str, int, str, str, bytes, bytes)
# Short bodies, such as a card played, come again and again. A transfer is longer, and does not.
SHORT = 70
_decode_again = lru_cache(maxsize=8192)(decode)


class EventRow(Struct, gc=False):
    """A row without the fields that only the chain needs, and quicker to make and to read."""

    position: int
    transaction: int
    stream: str
    version: int
    topic: str
    body: bytes


class Reader:
    """The book up to where it ended when this was made. Each query is its own transaction,
    unless the caller holds one, so that one failure spoils no other."""

    def __init__(
        self, database: Database, withheld: dict[int, str] | None = None, held: bool = False
    ) -> None:
        self.database = database
        # The digests of the bodies that an export leaves out, by position.
        self.withheld = withheld or {}
        self.held = held
        fields = dict(zip(Row._fields, database.fields.split(", "), strict=True))
        self.event_fields = ", ".join(fields[name] for name in EventRow.__struct_fields__)
        # Why the first row that could not be fetched could not be.
        self.trouble = ""
        try:
            ((last,),) = self.query("SELECT max(position) FROM stored_events")
        except Damaged:
            last = None
        self.end_known = isinstance(last, int)
        self.end: int = last if self.end_known else 2**62

    @property
    def is_shared(self) -> bool:
        """Whether another process can read the same rows."""
        return self.end_known and not self.held

    def reading(self) -> AbstractContextManager[None]:
        return nullcontext() if self.held else self.database.transaction(write=False)

    def query(self, sql: str, *parameters: Any) -> Any:
        with self.reading():
            return self.database.query(sql, *parameters)

    def select(self, condition: str, *parameters: Any) -> list[Row]:
        with self.reading():
            return self.database.select(condition, *parameters)

    def pages(self, after: int = -(2**62)) -> Iterator[list[Row]]:
        """Every row that can be fetched, in order, stepping over those that cannot."""
        size, failures = PAGE, 0
        while after < self.end and (self.end_known or failures < PATIENCE):
            span = f"position >= ? AND position <= ? ORDER BY position LIMIT {size}"
            try:
                page = self.select(span, after + 1, self.end)
            except Damaged as damage:
                self.trouble = self.trouble or damage.cause
                if size == 1:
                    after, failures = max(after, 0) + 1, failures + 1
                    # One wild position must not be walked to.
                    self.end_known &= failures < 100 * PATIENCE
                size = max(1, size // 4)
                continue
            if not page:
                return
            yield page
            after, size, failures = int(page[-1].position), min(PAGE, size * 2), 0

    def stream(self, kind: str, number: int, before: int = 2**62) -> Iterator[EventRow]:
        """One stream's rows before a position. It raises Damaged if they cannot be fetched."""
        # The + 0 keeps the query on the index of streams.
        sql = (
            f"SELECT {self.event_fields} FROM stored_events "
            "WHERE originator_id = ? AND originator_version > ? AND position + 0 < ? "
            f"ORDER BY originator_version LIMIT {PAGE}"
        )
        name, before, version = stream_name(kind, number), min(before, self.end + 1), 0
        while True:
            yield from (page := list(starmap(EventRow, self.query(sql, name, version, before))))
            if len(page) < PAGE:
                return
            version = page[-1].version

    def has_closed(self, night: int) -> bool:
        """Whether a night is known to have closed, which publishes all its secrets."""
        found = "originator_id = ? AND topic IN (?, ?) AND position <= ?"
        endings = NightClosed.topic, NightCancelled.topic
        try:
            return bool(self.select(found, stream_name("night", night), *endings, self.end))
        except Damaged:
            return False


def fact_of(row: Row | EventRow) -> Fact | None:
    """A row's event, if it can be read."""
    try:
        return (_decode_again if len(row.body) < SHORT else decode)(row.topic, row.body)
    except (Damaged, Newer, AttributeError, TypeError, RecursionError):
        return None


def unreadable(row: Row | EventRow) -> str:
    """Why a row has no event, without a word of its body, which may be secret."""
    topic = brief(row.topic)
    if row.topic not in TOPICS:
        return f"Expected a known topic, found {topic!r}. A newer casekeeper may have written it."
    try:
        with suppress(Damaged, RecursionError):
            decode(row.topic, row.body)
    except Newer:
        return (
            f"Expected a body with the fields of {topic}, found one with another field. "
            "A newer casekeeper may have written it."
        )
    return f"Expected a body with the fields of {topic}, found one that cannot be read."
