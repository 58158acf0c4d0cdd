"""Snapshots against the events that they sum up. The audit itself never uses one."""

from games.core.errors import Refusal
from games.core.names import listed
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.bank.seats import TableState
from ledger.store import snapshots
from ledger.store.aggregate import Aggregate, stream_number
from ledger.store.codec import decode
from ledger.store.store import Store

_KINDS: dict[str, type[Aggregate]] = {kind.kind: kind for kind in (Club, Night, TableState)}


def wrong_snapshots(reader: Reader) -> list[str] | None:
    """The streams whose snapshots would mislead, or None if they cannot be read."""
    try:
        with reader.reading():
            kept = reader.database.has_table("snapshots")
        streams = reader.query("SELECT stream FROM snapshots") if kept else ()
        return [stream for (stream,) in streams if _misleads(reader, stream)]
    except Refusal:
        return None


def check_snapshots(store: Store, wrong: list[str] | None, audit: Audit) -> None:
    """Discard the wrong ones. They are no fault in the history, so a note and not a problem."""
    if wrong is None:
        audit.notes.append("The snapshots could not be read, so they were not checked.")
    if not wrong:
        return
    try:
        with store.writing():
            for stream in wrong:
                store.database.query("DELETE FROM snapshots WHERE stream = ?", stream)
        fate = "Discarded; the events are used instead."
    except Refusal:
        fate = "The book cannot be written here, so audit a writable copy to discard them."
    store.forget()
    names = brief(listed(map(str, wrong)))
    audit.notes.append(f"Snapshots that do not match their events: {names}. {fate}")


def _misleads(reader: Reader, stream: str) -> bool:
    """One that does not load, such as an earlier release's, is never used, so it does no harm."""
    try:
        kind, number = _KINDS[stream.partition("-")[0]], stream_number(stream)
    except (LookupError, ValueError, TypeError, AttributeError):
        return False
    with reader.reading():
        snapshot = snapshots.load(reader.database, kind, number)
        if not snapshot:
            return False
        replay = kind(number)
        for row in Reader(reader.database, held=True).stream(kind.kind, number):
            if replay.version == snapshot.version:
                break
            replay.apply(decode(row.topic, row.body))
            replay.version += 1
    return replay != snapshot
