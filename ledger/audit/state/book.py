"""What the checks share: the book as read so far, and when to keep quiet about it.

One fault makes much that follows look wrong. So a night with a fault in it is blind: what depends
on its running totals goes unreported, while all that can be checked by itself still is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from games.core.facts import Fact
from games.core.names import exact_key, listed
from ledger.accounts import Kind, parts
from ledger.audit.findings import Audit, brief
from ledger.audit.reading import Reader, fact_of
from ledger.audit.state.entry import EntryHistory
from ledger.audit.state.night import UNOPENED, NightAccounts
from ledger.audit.state.recount import Recount
from ledger.audit.state.totals import NightTotals
from ledger.bank.club import Club, PlayerNamed
from ledger.bank.entries import CorrectionNoted, Entered
from ledger.bank.night_state import HandDealt, NightOpened
from ledger.bank.seats import TableOpened, TableReopened, TableState
from ledger.store.errors import Damaged
from ledger.tournaments.state import ChipsPlayed

if TYPE_CHECKING:
    from ledger.tables.hands import HandState

# How many entries, tables and closed nights are kept in memory. The rest are read in again.
REMEMBERED = 2000
NIGHTS_REMEMBERED = 8
_NOBODYS = Kind.POT, Kind.NIGHT, Kind.PRIZE_POOL


class ExpectedKind(NamedTuple):
    """The event at `cause` makes sense only if its transaction goes on to one like this."""

    what: str
    kinds: type[Fact] | tuple[type[Fact], ...]
    fields: dict[str, Any]
    cause: int

    def met_by(self, event: Fact) -> bool:
        fields = self.fields.items()
        return isinstance(event, self.kinds) and all(getattr(event, k) == v for k, v in fields)


def show(fact: Fact) -> str:
    return f"{fact.topic} {brief(msgspec.json.encode(fact).decode())}"


class AuditState:
    def __init__(self, reader: Reader, audit: Audit) -> None:
        self.reader = reader
        self.audit = audit
        self.position = 0
        self.club = Club(1)
        # Players by the `exact_key` of their names.
        self.names: dict[str, int] = {}
        # Each set of players that has been dealt a hand, and the first such hand.
        self.dealt_together: dict[frozenset[int], int] = {}
        # The rulings on each hand, and those whose hand has had a line taken back since.
        self.rulings: defaultdict[int, list[int]] = defaultdict(list)
        self.stale_rulings: dict[int, int] = {}
        self.last_night = self.last_entry = self.last_table = 0
        self.open_tables: dict[int, TableState] = {}
        self.ended_tables: dict[int, TableState] = {}
        # Each tournament's entries, in the order in which things happened.
        self.tournaments: dict[int, list[int]] = {}
        # What play did to a tournament's chips after each entry, and the tournament of each hand.
        self.played: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self.hands_booked: dict[int, int] = {}
        # The hands whose secrets an export rightly leaves out, so that they cannot be replayed.
        self.withheld_hands: set[int] = set()
        self.recounts: dict[int, Recount] = {}
        self.totals: defaultdict[int, NightTotals] = defaultdict(NightTotals)
        self.nights: dict[int, NightAccounts] = {}
        self.entries: dict[int, EntryHistory] = {}
        # Whether events were lost, which would explain a mention of something unknown.
        self.lossy = False
        # For each blind night, the event from which it is.
        self.blind: dict[int, int] = {}
        # These last for one transaction.
        self.allowance = float("inf")
        self.faulty = False
        self.touched: set[int] = set()
        self.expected: list[tuple[int, Fact, int]] = []
        self.expected_kinds: list[ExpectedKind] = []
        # The knockouts that a hand still calls for: the hand, who goes out, and by whom.
        self.knockouts_due: list[tuple[int, set[int], int]] = []
        self.entry_made: Entered | None = None
        self.table_made: TableOpened | None = None
        # The tables whose pots the next table takes, and how many chips of each.
        self.pots_taken: list[tuple[int, int]] = []

    def apply(self, number: int, event: Fact) -> None:
        """Keep up with an event of the book, a night, an entry or a table, once it is checked."""
        match event:
            case PlayerNamed(player, name):
                old = self.club.people.get(player)
                if old and self.names.get(exact_key(old.name)) == player:
                    del self.names[exact_key(old.name)]
                self.names[exact_key(name)] = player
            case Entered():
                self.last_entry, self.entry_made = number, event
            case HandDealt(hand, players):
                self.dealt_together.setdefault(frozenset(players), hand)
            case ChipsPlayed(changes, hand):
                self.played[max(self.tournaments[number])].update(changes)
                if hand and not self.hands_booked.pop(hand, 0):
                    self.hands_booked[hand] = number
            case NightOpened():
                self.last_night = number
            case TableOpened():
                self.last_table, self.table_made, self.pots_taken = number, event, []
                self.open_tables[number] = TableState(number)
            case TableReopened():
                self.open_tables[number] = self.table(number)
        match event.topic.partition(".")[0]:
            case "book":
                self.club.apply(event)
            case "night":
                self.night(number).apply(event)
            case "table":
                (table := self.open_tables[number]).apply(event)
                if table.ended:
                    self.ended_tables[number] = self.open_tables.pop(number)

    def lose(self, harm: int = 2) -> None:
        """One altered row is worth one word on what it should have said. Lost rows are not."""
        self.allowance, self.faulty = int(harm == 1), True
        self.lossy |= harm > 1
        if self.club.open:
            self.touched.add(self.club.night)

    def end(self, harm: int) -> None:
        for _, fact, cause in self.expected:
            self.fault(f"Expected {show(fact)} with this event, found none.", cause)
        for kind in () if self.faulty else self.expected_kinds:
            self.fault_unless_lost(
                f"Expected {kind.what} after this event, found none.", kind.cause
            )
        for hand, players, _ in () if self.faulty else self.knockouts_due:
            names = listed(map(self.club.name, sorted(players)))
            self.fault_unless_lost(f"Expected hand {hand} to put {names} out, found no knockout.")
        self.expected, self.expected_kinds, self.pots_taken = [], [], []
        self.knockouts_due = []
        self.entry_made = self.table_made = None
        self.lossy |= bool(harm)
        for number in self.touched:
            if self.faulty:
                self.blind.setdefault(number, self.position)
        if len(self.nights) > NIGHTS_REMEMBERED:
            closed = [n for n, night in self.nights.items() if not night.open]
            for number in sorted(closed, key=self.touched.__contains__)[: -NIGHTS_REMEMBERED // 2]:
                self._sum_up(self.nights.pop(number))
                self.recounts.pop(number, None)
        self.touched.clear()
        self.allowance, self.faulty = float("inf"), False
        if len(self.entries) > REMEMBERED:
            self.entries.clear()
        if len(self.ended_tables) > REMEMBERED:
            self.ended_tables.clear()

    def _sum_up(self, night: NightAccounts) -> None:
        if night.opened is not UNOPENED:
            self.totals[night.number].sum_up(night)

    def final_totals(self) -> dict[int, NightTotals]:
        for night in self.nights.values():
            self._sum_up(night)
        return dict(sorted(self.totals.items()))

    def is_sure(self, night: int) -> bool:
        """Whether no fault so far can have put this night's running totals out."""
        return night not in self.blind and not self.faulty

    def fault(self, message: str, position: int = 0) -> None:
        self.faulty = True
        if self.allowance > 0:
            self.allowance -= 1
            self.audit.report(position or self.position, message)

    def fault_in_night(self, night: int, message: str, position: int = 0) -> None:
        """A fault that an earlier one in the same night would explain."""
        if night not in self.blind:
            self.fault(message, position)

    def fault_unless_lost(self, message: str, position: int = 0) -> None:
        """A fault that any lost event would explain."""
        self.faulty = True
        if not self.lossy:
            self.fault(message, position)

    def expect(self, number: int, fact: Fact) -> None:
        """The present event calls for this one too, in the stream with that number."""
        self.expected.append((number, fact, self.position))

    def expect_kind(
        self, what: str, kinds: type[Fact] | tuple[type[Fact], ...], **fields: Any
    ) -> None:
        """The present event calls for a later one of these kinds, with these fields."""
        self.expected_kinds.append(ExpectedKind(what, kinds, fields, self.position))

    def arrived(self, number: int, fact: Fact) -> None:
        for place, (stream, due, _) in enumerate(self.expected):
            if stream == number and due == fact:
                del self.expected[place]
                return
        alike = next((a for a in self.expected if type(a[1]) is type(fact)), None)
        if alike:
            self.expected.remove(alike)
            self.fault(f"Expected {show(alike[1])}, found {show(fact)}.")
        else:
            self.fault_unless_lost(
                f"Expected a cause in the same transaction for {show(fact)}, found none."
            )

    def night(self, number: int) -> NightAccounts:
        """A night as it stands before the present event. A closed one is read in again."""
        self.touched.add(number)
        if number not in self.nights:
            night = self.nights[number] = NightAccounts(number)
            is_new = number > self.last_night and self.audit.ok
            for _, fact in () if is_new else self.events_of("night", number):
                if fact:
                    night.apply(fact)
                else:
                    self.blind.setdefault(number, self.position)
            if night.timeline and night.opened is UNOPENED:
                self.blind.setdefault(number, self.position)
        return self.nights[number]

    def recount(self, night: NightAccounts) -> Recount:
        if night.number not in self.recounts:
            self.recounts[night.number] = Recount(night, self.entry)
        return self.recounts[night.number]

    def table(self, number: int) -> TableState:
        """A table as it stands before the present event. An old one is read in again."""
        if not (table := self.open_tables.get(number) or self.ended_tables.get(number)):
            table = TableState(number)
            for _, fact in self.events_of("table", number):
                if fact:
                    table.apply(fact)
        return table

    def last_played(self, opened: TableOpened) -> TableState | None:
        """The table at which the same company last played this game, by dealer's choice."""
        number = opened.follows
        while number > 0:
            table = self.table(number)
            if table.opened.kind == opened.kind:
                return table
            number = table.opened.follows if table.opened.follows < number else 0
        return None

    def entry(self, number: int) -> EntryHistory:
        if number not in self.entries:
            (position, made), *rest = self.events_of("entry", number)
            assert isinstance(made, Entered)
            history = self.entries[number] = EntryHistory(number, position, made)
            for _, fact in rest:
                if isinstance(fact, CorrectionNoted):
                    history.correct(fact)
        return self.entries[number]

    def hand(self, number: int) -> "HandState | None":
        """A hand as it stands before the present event, unless it cannot be read whole."""
        # This loads the games, which the accounts alone do not need.
        from ledger.tables.hands import HandState

        played = HandState(number)
        for _, fact in self.events_of("hand", number):
            if fact is None:
                return None
            played.apply(fact)
        return played

    def events_of(self, kind: str, number: int) -> Iterator[tuple[int, Fact | None]]:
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
        kind, number = parts(account)
        if kind not in _NOBODYS and (person := self.club.people.get(number)):
            return f"{brief(account)} ({person.name})"
        return brief(account)
