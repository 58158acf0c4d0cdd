"""The events themselves, as far as they may be shown."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from games.core.errors import Refusal
from ledger.store.chain import Row
from ledger.store.store import Store
from ledger.tables.privacy import sealed_streams


class Logged(Struct):
    """One event with all that its hash covers. The `body` is the stored JSON, as text so that it
    keeps its bytes, or None while it holds cards or secrets that are withheld."""

    position: int
    transaction: int
    command: str
    stream: str
    version: int
    topic: str
    time: str
    digest: str
    hash: str
    body: str | None

    def fields(self) -> Any:
        try:
            return self.body and msgspec.json.decode(self.body)
        except msgspec.DecodeError:
            return self.body


def logged(row: Row, sealed: set[str]) -> Logged:
    body = None if row.salted and row.stream in sealed else row.body.decode(errors="replace")
    return Logged(*row[:7], row.digest, row.hash.hex(), body)


def log(store: Store, after: int = 0) -> Iterator[Logged]:
    """The events after a position, up to where the book stood when the first was asked for.
    Hidden cards and secrets are given only as digests."""
    with store.reading():
        sealed, end = sealed_streams(store), store.position
    for start in range(after, end, 2000):
        with store.reading():
            rows = list(store.database.rows(start, min(end, start + 2000)))
        yield from (logged(row, sealed) for row in rows)


def local(moment: datetime) -> datetime:
    """A time in this computer's zone, which is the zone of a time that names none."""
    try:
        return moment.astimezone()
    except (OverflowError, OSError, ValueError):
        # The system has no zone for the ends of the calendar, where hours make no difference.
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def position_at(store: Store, moment: int | datetime) -> int:
    """The end of the command that saved an event, or of the last one made by a time."""
    database = store.database
    if isinstance(moment, datetime):
        # Clocks get set back, so the times are not sure to be in order.
        when, position = local(moment), 0
        for first in range(store.position, 0, -2000):
            sql = "SELECT position, time FROM stored_events WHERE position <= ? AND position > ?"
            rows = database.query(sql, first, first - 2000)
            if position := max(
                (p for p, t in rows if datetime.fromisoformat(t) <= when), default=0
            ):
                return position
        raise Refusal(f"The book had not been started by {when.date()} {when:%H:%M}.")
    if not 0 < moment <= store.position:
        raise Refusal(f"There is no event {moment}. The book has {store.position:,}; see `log`.")
    rows_on = database.rows(moment - 1)
    last = next(rows_on)
    for row in rows_on:
        if row.transaction != last.transaction:
            break
        last = row
    return last.position
