"""What was done in the open, after a receipt, to the history that it covers."""

from collections.abc import Iterator

from games.core.errors import Refusal
from ledger.audit.findings import LaterChange
from ledger.audit.reading import Reader, fact_of
from ledger.audit.state.book import AuditState
from ledger.bank import entries as e
from ledger.bank.club import Club, PlayerNamed
from ledger.bank.night_state import NightClosed
from ledger.store.aggregate import stream_name, stream_number
from ledger.store.chain import Row

NEVER = 2**62
_UNDO = "deal.taken-back/1"


def later_changes(state: AuditState, covered: list[int]) -> Iterator[LaterChange]:
    """`covered` are the positions of the receipts that hold."""
    reader, names = state.reader, _first_names(state.reader)
    state.position = reader.end + 1
    for page in reader.pages(min(covered)):
        for row in page:
            if row.topic not in (_UNDO, PlayerNamed.topic) and str(row.topic)[:6] != "entry.":
                continue
            try:
                change = _change(state, row, names)
            except (Refusal, LookupError, ValueError, TypeError, AssertionError):
                # Damage, which has been reported.
                continue
            if change and any(change[0] <= receipt < row.position for receipt in covered):
                yield LaterChange(row.position, change[0], str(row.time), *change[1:])
        state.entries.clear()


def _change(state: AuditState, row: Row, names: dict[int, int]) -> tuple[int, str, str] | None:
    """The first event that a row changes, what kind of change it is, and what it says."""
    reader, event = state.reader, fact_of(row)
    if row.topic == _UNDO:
        hand = stream_number(row.stream)
        return _undone(reader, row), "undo", f"A line of hand {hand} is taken back"
    if isinstance(event, PlayerNamed):
        return names[event.player], "new name", f"Player {event.player} is now {event.name}"
    if not isinstance(event, e.Entered) or isinstance(event, e.Recalled):
        return None
    made = state.entry(event.root).made if isinstance(event, e.Corrected) else event
    since = min((_closing(reader, night) for night in made.nights), default=NEVER)
    kind = "release" if isinstance(made, e.Released) else "forgotten entry"
    match made:
        case e.HandRuled() | e.ChipsRuled():
            since, kind = next(state.events_of("hand", made.hand), (NEVER,))[0], "ruling"
        case e.Merged():
            since, kind = min(names[made.player], names[made.into]), "merge"
    say = e.Wording(state.club, 0)
    told = event.tell(say)
    if isinstance(event, e.Corrected):
        since = min(since, state.entry(event.root).position)
        kind = "void" if event.amount is None else "fix"
        told += f". It read: {state.entry(event.entry).made.tell(say)}"
        if event.amount is not None:
            told += f". It now reads: {made.fixed(event.amount).tell(say)}"
    return since, kind, told


def _rows(reader: Reader, stream: str, topic: str) -> list[Row]:
    return reader.select("originator_id = ? AND topic = ? ORDER BY position", stream, topic)


def _closing(reader: Reader, night: int) -> int:
    rows = _rows(reader, stream_name("night", night), NightClosed.topic)
    return rows[0].position if rows else NEVER


def _first_names(reader: Reader) -> dict[int, int]:
    """Where each player entered the book."""
    try:
        rows = _rows(reader, Club(1).stream, PlayerNamed.topic)
    except Refusal:
        return {}
    named = ((fact_of(row), row.position) for row in reversed(rows))
    return {fact.player: position for fact, position in named if isinstance(fact, PlayerNamed)}


def _undone(reader: Reader, undo: Row) -> int:
    """The position of the first event that an undo took back."""
    standing: list[int] = []
    first = NEVER
    for row in reader.stream("hand", stream_number(undo.stream), undo.position + 1):
        if row.topic == _UNDO:
            keep = getattr(fact_of(row), "keep", 0)
            first, standing = standing[keep], standing[:keep]
        elif not row.topic.startswith("hand."):
            standing.append(row.position)
    return first
