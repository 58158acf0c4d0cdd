"""The chain itself: positions, hashes, transaction numbers and each stream's versions."""

import re
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from hashlib import sha256
from itertools import count, groupby
from operator import attrgetter

from ledger.audit.checks.pages import SoundPage, is_time
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import TYPES, EventRow, Reader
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
        self, pages: Callable[[int], SoundPage | None], progress: Callable[[int], None]
    ) -> Iterator[tuple[list[EventRow], int]]:
        """Each transaction's rows and its harm: 0 if whole, 1 if one row was altered, and more
        if any are lost. A break hides where a transaction ends, so both sides come as one."""
        rows, last = yield from self._while_sound(pages, progress)
        previous, number, stamps = last.hash, last.transaction, {(last.time, last.command)}
        harm, unsure = 0, False
        for page in self.reader.pages(self.last or -(2**62)):
            for row in page:
                position, transaction, command, stream, version, topic, time, body, stored = row
                due, broken = self._due(row, previous), 0
                if due != stored or position != self.last + 1 or tuple(map(type, row)) != TYPES:
                    broken = self._break(row, due)
                if broken or unsure:
                    harm += broken
                elif transaction != number:
                    if transaction != number + 1:
                        self._report(
                            position, f"Expected transaction {number + 1}, found {transaction}."
                        )
                    if not is_time(time):
                        self.audit.report(position, f"Expected a time, found {brief(time)!r}.")
                    if rows:
                        yield rows, harm
                    rows, harm, stamps = [], 0, set()
                elif (time, command) not in stamps and self.sound_until is None:
                    message = "Expected the time and command id of the event before, found others."
                    self.audit.report(position, f"{message} They share a transaction.")
                stamps.add((time, command))
                self.last = position if position > 0 else 0
                number, unsure = transaction, broken > 0
                previous = stored if type(stored) is bytes else due
                if broken and tuple(map(type, row)) != TYPES:
                    continue
                if fault := self._misplaced(stream, version, position):
                    harm += 2
                    # After a break in the chain, this would only be the same break told again.
                    if self.sound_until is None:
                        self.audit.report(position, fault)
                self.versions[stream] = version
                rows.append(EventRow(position, transaction, stream, version, topic, body))
            self.audit.events += len(page)
            progress(self.last)
        harm += self._finish()
        yield rows, harm

    def _while_sound(
        self, pages: Callable[[int], SoundPage | None], progress: Callable[[int], None]
    ) -> Generator[tuple[list[EventRow], int], None, tuple[list[EventRow], Row]]:
        """The transactions up to the first page that is in doubt. The last may go on, so it is
        returned instead, with the last row."""
        rows: list[EventRow] = []
        last = Row(0, 0, "", "", 0, "", "", b"", bytes(32))
        for page in map(pages, count(1)):
            streams = self.streams.copy()
            if not page or any(self._misplaced(*first) for first in page.firsts):
                self.streams = streams
                break
            self.versions |= page.versions
            for number, more in groupby(map(EventRow, *page.columns), attrgetter("transaction")):
                if rows and rows[-1].transaction != number:
                    yield rows, 0
                    rows = []
                rows += more
            last = page.last
            self.last = self.audit.events = last.position
            progress(self.last)
        return rows, last

    def _due(self, row: Row, previous: bytes) -> bytes:
        digest = self.reader.withheld.get(row.position)
        if digest is None:
            digest = sha256(row.body).hexdigest() if type(row.body) is bytes else ""
        # Written out again, so that a slip in the writer's cannot hide itself.
        return sha256("\n".join((previous.hex(), *map(str, row[:7]), digest)).encode()).digest()

    def _report(self, position: int, message: str) -> None:
        if self.sound_until is None:
            self.sound_until = min(position - 1, self.last)
        self.audit.report(position, message)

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

    def _misplaced(self, stream: str, version: int, position: int) -> str | None:
        """Why a row cannot be the next of its stream. A new stream is counted."""
        last = self.versions.get(stream)
        if last is not None and version == last + 1:
            return None
        if not (named := _STREAM.fullmatch(stream)):
            return f"Expected a known stream, found {brief(stream)!r}."
        kind, number = named[1], int(named[2])
        if len(self.versions) > REMEMBERED:
            self.versions.clear()
        if last is None and number > self.streams[kind]:
            last, due = 0, 1 if kind == "book" else self.streams[kind] + 1
            self.streams[kind] = number
            if number != due:
                return f"Expected {kind} {due} next, found {kind} {number}."
        if last is None:
            last = version - 1 if self._has_row(stream, version - 1, position) else 0
        if version == last + 1:
            return None
        return f"Expected version {last + 1} of {kind} {number}, found version {version}."

    def _has_row(self, stream: str, version: int, before: int) -> bool:
        earlier = "originator_id = ? AND originator_version = ? AND position < ?"
        try:
            return bool(self.reader.select(earlier, stream, version, before))
        except Damaged:
            return True
