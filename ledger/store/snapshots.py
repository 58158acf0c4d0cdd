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
EDITION = 1
_TABLE = "CREATE TABLE IF NOT EXISTS snapshots (stream TEXT PRIMARY KEY, state TEXT, seal TEXT)"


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
    stream = stream_name(kind.kind, number)
    for state, seal in database.query("SELECT state, seal FROM snapshots WHERE stream = ?", stream):
        try:
            aggregate: A = _decoder(kind).decode(state)
        except (msgspec.MsgspecError, TypeError, ValueError):
            break
        if aggregate.number == number and seal == _seal(database, aggregate, state):
            return aggregate
    return None


def save(database: Database, aggregate: Aggregate) -> None:
    state = msgspec.json.encode(aggregate).decode()
    database.query(_TABLE)
    database.query(
        "INSERT INTO snapshots VALUES (?, ?, ?) ON CONFLICT (stream)"
        " DO UPDATE SET state = excluded.state, seal = excluded.seal",
        aggregate.stream,
        state,
        _seal(database, aggregate, state),
    )


def discard(database: Database) -> None:
    database.query("DROP TABLE IF EXISTS snapshots")
