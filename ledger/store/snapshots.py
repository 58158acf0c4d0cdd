"""Snapshots save replaying long streams. They are outside the chain, and may be thrown away."""

from functools import cache
from hashlib import sha256
from typing import TypeVar

import msgspec

from ledger.store.aggregate import Aggregate, stream_name
from ledger.store.database import Database

A = TypeVar("A", bound=Aggregate)

EVERY = 50
# Raise this when an aggregate's fields or their meaning change: older snapshots are then ignored.
EDITION = 4
_CREATE = "CREATE TABLE snapshots (stream TEXT PRIMARY KEY, state TEXT, seal TEXT)"
_SELECT = "SELECT state, seal FROM snapshots WHERE stream = ?"
_PUT = (
    "INSERT INTO snapshots (stream, state, seal) VALUES (?, ?, ?)"
    " ON CONFLICT (stream) DO UPDATE SET state = excluded.state, seal = excluded.seal"
)


@cache
def _decoder(kind: type[A]) -> "msgspec.json.Decoder[A]":
    return msgspec.json.Decoder(kind)


def _seal(database: Database, aggregate: Aggregate, state: str) -> str:
    """Ties a snapshot to its own text and to the history that it sums up."""
    last = database.row(aggregate.stream, aggregate.version)
    return sha256(f"{EDITION} {last and last.hash!r} {state}".encode()).hexdigest()


def load(database: Database, kind: type[A], number: int) -> A | None:
    if not database.has_table("snapshots"):
        return None
    for state, seal in database.attempt(_SELECT, stream_name(kind.kind, number)) or ():
        try:
            aggregate: A = _decoder(kind).decode(state)
        except (msgspec.MsgspecError, TypeError, ValueError):
            break
        plausible = aggregate.number == number and 0 < aggregate.version < 2**62
        if plausible and seal == _seal(database, aggregate, state):
            return aggregate
    return None


def save(database: Database, aggregate: Aggregate) -> None:
    """Store a snapshot, making the table anew if it will not take one. If even that fails, the
    command goes on without."""
    state = msgspec.json.encode(aggregate).decode()
    values = aggregate.stream, state, _seal(database, aggregate, state)
    if database.attempt(_PUT, *values) is None:
        discard(database)
        database.attempt(_CREATE)
        database.attempt(_PUT, *values)


def discard(database: Database) -> None:
    database.attempt("DROP TABLE IF EXISTS snapshots")
