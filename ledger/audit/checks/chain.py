"""The chain itself: positions, hashes, transaction numbers and each stream's versions."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from ledger.audit.checks.links import LinkCheck, hashes_due
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import TYPES, Reader
from ledger.store.chain import Row
from ledger.store.errors import Damaged

_STREAM = re.compile(r"(book|night|entry|table|hand|tournament)-([0-9]{9})")
REMEMBERED = 2000


class ChainCheck:
    def __init__(self, reader: Reader, audit: Audit) -> None:
        self.reader = reader
        self.audit = audit
        # The last event up to which nothing is wrong with the chain, or None while nothing is.
        self.sound_until: int | None = None
        self.last = 0
        self.versions: dict[str, int] = {}
        self.streams: Counter[str] = Counter()
        # What the row after a broken one may rightly follow from.
        self.loose_ends: deque[bytes] = deque(maxlen=16)

    def transactions(
        self, links: LinkCheck, progress: Callable[[int], None]
    ) -> Iterator[tuple[list[Row], int]]:
        """Each transaction's rows and its harm: 0 if whole, 1 if one row was altered, and more
        if any are lost. A break hides where a transaction ends, so both sides come as one."""
        rows: list[Row] = []
        previous, number, harm, unsure = bytes(32), 0, 0, False
        versions = self.versions
        for page in self.reader.pages():
            linked = links.holds(page, self.last, previous)
            for row in page:
                position, transaction, command, stream, version, _, time, _, stored = row
                due, broken = stored if linked else self._due(row, previous), 0
                if due != stored or position != self.last + 1 or type(transaction) is not int:
                    broken = self._break(row, due)
                if broken or unsure:
                    harm += broken
                elif transaction != number:
                    if transaction != number + 1:
                        self._report(
                            position, f"Expected transaction {number + 1}, found {transaction}."
                        )
                    self._check_time(row)
                    if rows:
                        yield rows, harm
                    rows, harm = [], 0
                elif rows and (time != rows[-1].time or command != rows[-1].command):
                    self._check_stamp(row, rows[0])
                self.last = position if position > 0 else 0
                number, unsure = transaction, broken > 0
                previous = stored if type(stored) is bytes else due
                if broken and tuple(map(type, row)) != TYPES:
                    continue
                if versions.get(stream, -1) + 1 != version or not version:
                    harm += self._place(row)
                versions[stream] = version
                rows.append(row)
            self.audit.events += len(page)
            progress(self.last)
        harm += self._finish()
        yield rows, harm

    def _due(self, row: Row, previous: bytes) -> bytes:
        return next(hashes_due([row], previous, self.reader.withheld))

    def _report(self, position: int, message: str) -> None:
        if self.sound_until is None:
            self.sound_until = min(position - 1, self.last)
        self.audit.report(position, message)

    def _check_time(self, row: Row) -> None:
        try:
            datetime.fromisoformat(row.time).astimezone(UTC)
        except (ValueError, TypeError, OverflowError):
            self.audit.report(row.position, f"Expected a time, found {brief(row.time)!r}.")

    def _check_stamp(self, row: Row, first: Row) -> None:
        if self.sound_until is None and (row.time, row.command) != (first.time, first.command):
            message = f"Expected the time and command id of event {first.position}, found others."
            self.audit.report(row.position, f"{message} They share a transaction.")

    def _break(self, row: Row, due: bytes) -> int:
        """Say what is wrong with a row that does not follow the last, and how much harm it is."""
        position, harm = row.position, 0
        if position < 1:
            self._report(position, f"Expected events to be numbered from 1, found {position}.")
            return 2
        if position != self.last + 1:
            self._missing(position - 1, f"event {position:,}")
            harm = 2
        if tuple(map(type, row)) != TYPES:
            name, kind, found = next(
                (name, kind, type(value))
                for name, kind, value in zip(Row._fields, TYPES, row, strict=True)
                if type(value) is not kind
            )
            self._report(
                position,
                f"This event was changed: expected its {name} to be stored as {kind.__name__}, "
                f"found {found.__name__}.",
            )
            harm = 2
        elif not harm:
            if any(self._due(row, end) == row.hash for end in self.loose_ends):
                return 0
            self._report(
                position,
                f"This event ({brief(row.topic)}) was changed or moved: expected the hash "
                f"{due.hex()[:16]}…, found {row.hash.hex()[:16]}….",
            )
            harm = 1
        self.loose_ends += [due, row.hash] if type(row.hash) is bytes else [due]
        return harm

    def _missing(self, until: int, found: str) -> None:
        first, trouble = self.last + 1, self.reader.trouble
        span = f"Events {first:,} to {until:,} are" if until > first else f"Event {first:,} is"
        fate = f"unreadable ({brief(trouble)})" if trouble else "missing"
        self._report(first, f"{span} {fate}: expected event {first:,} next, found {found}.")
        self.reader.trouble = ""

    def _finish(self) -> int:
        reader = self.reader
        lost = bool(reader.trouble) or not self.last
        if lost and reader.end_known:
            self._missing(reader.end, "no more")
        elif lost:
            cause = brief(reader.trouble or "the book is empty")
            self._report(self.last + 1, f"Nothing from here on can be read: {cause}.")
        reader.end = self.last
        return 2 * lost

    def _place(self, row: Row) -> int:
        """Check a row that does not simply follow the last one remembered of its stream."""
        named = _STREAM.fullmatch(row.stream)
        if not named or type(row.version) is not int:
            return self._misplaced(row, f"Expected a known stream, found {brief(row.stream)!r}.")
        kind, number = named[1], int(named[2])
        last = self.versions.get(row.stream)
        if len(self.versions) > REMEMBERED:
            self.versions.clear()
        if last is None and number > self.streams[kind]:
            last, due = 0, 1 if kind == "book" else self.streams[kind] + 1
            self.streams[kind] = number
            if number != due:
                return self._misplaced(row, f"Expected {kind} {due} next, found {kind} {number}.")
        if last is None:
            last = self._last_version(row)
        if row.version == last + 1:
            return 0
        return self._misplaced(
            row, f"Expected version {last + 1} of {kind} {number}, found version {row.version}."
        )

    def _last_version(self, row: Row) -> int:
        before = "originator_id = ? AND originator_version = ? AND position < ?"
        try:
            found = self.reader.select(before, row.stream, row.version - 1, row.position)
        except Damaged:
            return row.version - 1
        return row.version - 1 if found else 0

    def _misplaced(self, row: Row, message: str) -> int:
        # After a break in the chain, this would only be the same break told again.
        if self.sound_until is None:
            self.audit.report(row.position, message)
        return 2
