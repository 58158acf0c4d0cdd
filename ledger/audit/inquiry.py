"""What the checks share: the book as read so far, and when to keep quiet about it.

One fault makes much that follows look wrong. So a night with a fault in it is blind: what depends
on its running totals goes unreported, while all that can be checked by itself still is.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from games.core.facts import Fact
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader, fact_of
from ledger.audit.reckoning import Line, TopUp
from ledger.bank.club import Club
from ledger.bank.entries import CorrectionNoted, Entered
from ledger.bank.night import (
    ChipsMoved,
    EntryBooked,
    NightClosed,
    NightOpened,
    StackCorrectionBooked,
    TableSet,
)
from ledger.store.errors import Damaged

REMEMBERED = 2000


class Evening:
    """One night, as the audit keeps it."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.opened: NightOpened | None = None
        self.open = False
        self.chips: defaultdict[str, int] = defaultdict(int)
        # The part of those chips that entries and the closing moved.
        self.booked: defaultdict[str, int] = defaultdict(int)
        self.tables: list[int] = []
        # Entries by number, what the play between them did to the accounts, and None for closing.
        self.timeline: list[int | defaultdict[str, int] | TopUp | None] = []
        self.drops_needless_top_ups = False
        # The last entry that had been booked when it closed.
        self.last_entry = 0

    @property
    def value(self) -> int:
        return self.opened.value if self.opened else 0

    def move(self, moved: ChipsMoved) -> None:
        source, target, chips = moved.source, moved.target, moved.chips
        if moved.hand and "unrecorded" in (source, target):
            stack, gain = (target, chips) if source == "unrecorded" else (source, -chips)
            self.timeline.append(TopUp(moved.hand, stack, gain, self.chips[stack]))
        self.chips[source] -= chips
        self.chips[target] += chips
        if moved.hand:
            part = self.timeline[-1] if self.timeline else None
            if not isinstance(part, defaultdict):
                self.timeline.append(part := defaultdict(int))
        elif is_pot_move(moved):
            return
        else:
            part = self.booked
        part[source] -= chips
        part[target] += chips

    def apply(self, event: Fact) -> None:
        self.drops_needless_top_ups |= isinstance(event, StackCorrectionBooked)
        match event:
            case ChipsMoved():
                self.move(event)
            case NightOpened():
                self.opened, self.open = event, True
            case NightClosed():
                self.open = False
                self.last_entry = max([0, *(m for m in self.timeline if isinstance(m, int))])
                self.timeline.append(None)
            case TableSet(table):
                self.tables.append(table)
            case EntryBooked(entry, "first"):
                self.timeline.insert(0, entry)
            case EntryBooked(entry, "before-closing") if None in self.timeline:
                self.timeline.insert(self.timeline.index(None), entry)
            case EntryBooked(entry):
                self.timeline.append(entry)


def is_pot_move(moved: ChipsMoved) -> bool:
    """Whether this takes a pot between tables or nights, which no entry or hand does."""
    return not (moved.entry or moved.hand) and "pot:" in (moved.source[:4], moved.target[:4])


def show(fact: Fact) -> str:
    return f"{fact.topic} {brief(msgspec.json.encode(fact).decode())}"


class Inquiry:
    def __init__(self, reader: Reader, audit: Audit) -> None:
        self.reader = reader
        self.audit = audit
        self.position = 0
        # Only its id, currency, people and open night are kept up.
        self.club = Club(1)
        self.tables = 0
        self.nights: dict[int, Evening] = {}
        self.lines: dict[int, Line] = {}
        # Whether events were lost, which would explain a mention of something unknown.
        self.lossy = False
        # For each blind night, the event from which it is.
        self.blind: dict[int, int] = {}
        # These last for one transaction.
        self.allowance = float("inf")
        self.faulty = False
        self.touched: set[int] = set()
        self.awaited: list[tuple[int, Fact, int]] = []

    def lose(self, harm: int = 2) -> None:
        """One altered row is worth one word on what it should have said. Lost rows are not."""
        self.allowance, self.faulty = int(harm == 1), True
        self.lossy |= harm > 1
        if self.club.open:
            self.touched.add(self.club.night)

    def end(self, harm: int) -> None:
        for _, fact, cause in self.awaited:
            self.fault(f"Expected {show(fact)} with this event, found none.", cause)
        self.awaited.clear()
        self.lossy |= bool(harm)
        for number in self.touched:
            if self.faulty:
                self.blind.setdefault(number, self.position)
            if number in self.nights and not self.nights[number].open:
                del self.nights[number]
        self.touched.clear()
        self.allowance, self.faulty = float("inf"), False
        if len(self.lines) > REMEMBERED:
            self.lines.clear()

    def fault(self, message: str, position: int = 0) -> None:
        self.faulty = True
        if self.allowance > 0:
            self.allowance -= 1
            self.audit.report(position or self.position, message)

    def doubt(self, night: int, message: str, position: int = 0) -> None:
        """A fault that an earlier one in the same night would explain."""
        if night not in self.blind:
            self.fault(message, position)

    def puzzle(self, message: str, position: int = 0) -> None:
        """A fault that any lost event would explain."""
        self.faulty = True
        if not self.lossy:
            self.fault(message, position)

    def await_fact(self, number: int, fact: Fact) -> None:
        """The present event calls for this one too, in the stream with that number."""
        self.awaited.append((number, fact, self.position))

    def arrived(self, number: int, fact: Fact) -> None:
        for place, (stream, due, _) in enumerate(self.awaited):
            if stream == number and due == fact:
                del self.awaited[place]
                return
        alike = next((a for a in self.awaited if type(a[1]) is type(fact)), None)
        if alike:
            self.awaited.remove(alike)
            self.fault(f"Expected {show(alike[1])}, found {show(fact)}.")
        else:
            self.puzzle(f"Expected a cause in the same transaction for {show(fact)}, found none.")

    def night(self, number: int) -> Evening:
        """A night as it stands before the present event. A closed one is read in again."""
        self.touched.add(number)
        if number not in self.nights:
            night = self.nights[number] = Evening(number)
            for _, fact in self._recall("night", number):
                if fact:
                    night.apply(fact)
                else:
                    self.blind.setdefault(number, self.position)
            if night.timeline and not night.opened:
                self.blind.setdefault(number, self.position)
        return self.nights[number]

    def line(self, number: int) -> Line:
        if number not in self.lines:
            (position, made), *rest = self._recall("entry", number)
            assert isinstance(made, Entered)
            noted = [fact for _, fact in rest if isinstance(fact, CorrectionNoted)]
            self.lines[number] = Line(number, position, made, noted)
        return self.lines[number]

    def _recall(self, kind: str, number: int) -> Iterator[tuple[int, Fact | None]]:
        """A stream's events so far, with None wherever some are lost."""
        with suppress(Damaged):
            for version, row in enumerate(self.reader.stream(kind, number, self.position), 1):
                if row.version != version:
                    yield row.position, None
                yield row.position, fact_of(row)
            return
        yield self.position, None

    def name(self, account: str) -> str:
        """An account as it is stored, and whose it is."""
        kind, _, number = account.partition(":")
        people = self.club.people
        if kind not in ("pot", "night") and number.isdecimal() and int(number[:9]) in people:
            return f"{brief(account)} ({people[int(number[:9])].name})"
        return brief(account)
