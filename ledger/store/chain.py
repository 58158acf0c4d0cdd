"""The stored row, and the hash chain that runs through every row. See docs/format.md."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from eventsourcing.persistence import StoredEvent

# The format of new books. Every earlier one is read too.
FORMAT = 1
BEFORE_THE_FIRST = bytes(32)
COLUMNS = "position, txn, command, originator_id, originator_version, topic, time, state, hash"


class Row(NamedTuple):
    position: int
    transaction: int
    command: str
    stream: str
    version: int
    topic: str
    time: str
    body: bytes
    hash: bytes

    @property
    def digest(self) -> str:
        return sha256(self.body).hexdigest()

    @property
    def salted(self) -> bool:
        """Whether the body holds something that stays hidden while its hand or table is live."""
        return self.body.startswith(b'{"salt":')


class Head(NamedTuple):
    position: int = 0
    transaction: int = 0
    hash: bytes = BEFORE_THE_FIRST

    @classmethod
    def at(cls, row: Row) -> "Head":
        return cls(row.position, row.transaction, row.hash)


def is_newer_format(number: int) -> bool:
    return number > FORMAT


def link(previous: bytes, row: Row, digest: str) -> bytes:
    """The hash that a row must have. It needs only the body's digest, so a body can be withheld."""
    envelope = (
        f"{previous.hex()}\n{row.position}\n{row.transaction}\n{row.command}\n"
        f"{row.stream}\n{row.version}\n{row.topic}\n{row.time}\n{digest}"
    )
    return sha256(envelope.encode()).digest()


def follows(head: Head, row: Row) -> bool:
    """Whether a row is the very next link. A damaged one may hold values of any type."""
    return (
        row.position == head.position + 1
        and isinstance(row.body, bytes)
        and isinstance(head.hash, bytes)
        and row.hash == link(head.hash, row, row.digest)
    )


def extend(head: Head, events: "Iterable[StoredEvent]", command: str, time: str) -> Iterator[Row]:
    """One transaction's rows."""
    previous = head.hash
    for position, event in enumerate(events, head.position + 1):
        place = (str(event.originator_id), event.originator_version)
        row = Row(
            position, head.transaction + 1, command, *place, event.topic, time, event.state, b""
        )
        previous = link(previous, row, row.digest)
        yield row._replace(hash=previous)
