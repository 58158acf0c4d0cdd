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


def check_snapshots(store: Store, audit: Audit) -> None:
    """A wrong snapshot is no fault in the history, so it is a note and not a problem."""
    try:
        with store.reading():
            kept = store.database.has_table("snapshots")
            streams = store.database.query("SELECT stream FROM snapshots") if kept else ()
        wrong = [stream for (stream,) in streams if _misleads(store, stream)]
    except Refusal:
        audit.notes.append("The snapshots could not be read, so they were not checked.")
        return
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


def _misleads(store: Store, stream: str) -> bool:
    """One that does not load, such as an earlier release's, is never used, so it does no harm."""
    try:
        kind, number = _KINDS[stream.partition("-")[0]], stream_number(stream)
    except (LookupError, ValueError, TypeError, AttributeError):
        return False
    with store.reading():
        snapshot = snapshots.load(store.database, kind, number)
        if not snapshot:
            return False
        replay = kind(number)
        for row in Reader(store.database, held=True).stream(kind.kind, number):
            if replay.version == snapshot.version:
                break
            replay.apply(decode(row.topic, row.body))
            replay.version += 1
    return replay != snapshot
