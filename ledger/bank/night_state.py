"""One night: its chip accounts, its tables, and the order in which things happened."""

import datetime
from typing import Literal

from msgspec import Struct

from games.core.facts import Fact
from ledger import accounts
from ledger.accounts import Account, Balances, Kind
from ledger.store.aggregate import Aggregate

Place = Literal["first", "before-closing", "last"]


class NightOpened(Fact, frozen=True):
    """`value` is a chip's worth. `regulars` are last time's players, when nobody was named.
    `imported` is the entry that brought the night in."""

    topic = "night.opened/1"
    date: datetime.date
    value: int
    buy_in: int
    players: tuple[int, ...] = ()
    regulars: tuple[int, ...] = ()
    imported: int = 0


class ColoursSet(Fact, frozen=True):
    topic = "night.colours-set/1"
    colours: dict[str, int]


class ChipsMoved(Fact, frozen=True):
    topic = "night.chips-moved/1"
    source: Account
    target: Account
    chips: int
    why: str
    hand: int = 0
    entry: int = 0


class EntryBooked(Fact, frozen=True):
    """An entry takes its place in the night. One that was forgotten may belong earlier."""

    topic = "night.entry-booked/1"
    entry: int
    place: Place = "last"


class StackCorrectionBooked(EntryBooked, frozen=True):
    """From this booking on, the night gives up any top-up that its corrections make needless.
    Until a night has one it keeps them, which is how older books were added up."""

    topic = "night.entry-booked/2"


class TableSet(Fact, frozen=True):
    topic = "night.table-set/1"
    table: int


class HandDealt(Fact, frozen=True):
    topic = "night.hand-dealt/1"
    hand: int
    players: tuple[int, ...]
    real: bool = False


class NightClosed(Fact, frozen=True):
    topic = "night.closed/1"


class NightCancelled(NightClosed, frozen=True):
    """A night in which nothing stands is closed and struck out, for good."""

    topic = "night.cancelled/1"


class NightStruck(Fact, frozen=True):
    """The import that brought this night in was voided, or stands again."""

    topic = "night.struck/1"
    struck: bool


class TopUp(Struct):
    """What unrecorded play put in for a stake; or had back, if `chips` is negative. `stack` is what
    the book then had for the player, leaving out this stretch of play."""

    hand: int
    player: int
    chips: int
    stack: int


class Play(Struct):
    """All the play between two entries: what it did to each stack, and who held real cards."""

    top_ups: list[TopUp]
    net: dict[int, int] = {}
    real: list[int] = []


class Night(Aggregate):
    kind = "night"
    snapshots = True

    opened: NightOpened = NightOpened(datetime.date.min, 0, 0)
    colours: dict[str, int] = {}
    open: bool = False
    struck: bool = False
    chips: Balances = {}
    # Everyone who was named, dealt in or moved a chip, in the order that they came.
    players: list[int] = []
    tables: list[int] = []
    # Entries by number, the play between them, and None where the night closed.
    timeline: list[int | Play | None] = []
    # Entries with this number or more were made after the closing.
    closed_before: int = 0
    drops_needless_top_ups: bool = False

    def apply(self, event: Fact) -> None:
        self.drops_needless_top_ups |= isinstance(event, StackCorrectionBooked)
        match event:
            case ChipsMoved(source, target, chips):
                accounts.move(self.chips, source, target, chips)
                for account, change in ((source, -chips), (target, chips)):
                    kind, player = accounts.parts(account)
                    if player not in self.players and kind in accounts.PLAYERS_CHIPS:
                        self.players.append(player)
                    if event.hand and kind is Kind.STACK:
                        play = self._play()
                        play.net[player] = play.net.get(player, 0) + change
                        if accounts.UNRECORDED in (source, target):
                            stack = self.stack(player) - play.net[player]
                            play.top_ups.append(TopUp(event.hand, player, change, stack))
            case HandDealt(_, players, real):
                self._welcome(*players)
                if real:
                    self._play().real = sorted({*self._play().real, *players})
            case EntryBooked(entry, "last"):
                self.timeline.append(entry)
            case EntryBooked(entry, place):
                self.timeline.insert(0 if place == "first" else self.timeline.index(None), entry)
            case NightOpened():
                self.opened, self.open, self.players = event, True, list(event.players)
            case ColoursSet(colours):
                self.colours = colours
            case TableSet(table):
                self.tables.append(table)
            case NightClosed():
                self.open, self.struck = False, isinstance(event, NightCancelled)
                self.closed_before = 1 + max(
                    (m for m in self.timeline if isinstance(m, int)), default=0
                )
                self.timeline.append(None)
            case NightStruck(struck):
                self.struck = struck

    def _welcome(self, *players: int) -> None:
        self.players += [player for player in players if player not in self.players]

    def _play(self) -> Play:
        last = self.timeline[-1] if self.timeline else None
        if not isinstance(last, Play):
            self.timeline.append(last := Play([]))
        return last

    @property
    def value(self) -> int:
        return self.opened.value

    @property
    def cancelled(self) -> bool:
        return self.struck and not self.opened.imported

    def stack(self, player: int) -> int:
        return self.chips.get(accounts.stack(player), 0)

    def bought(self, player: int) -> int:
        return -self.chips.get(accounts.bank(player), 0)

    def pot(self, table: int) -> int:
        return self.chips.get(accounts.pot(table), 0)

    @property
    def difference(self) -> int:
        return self.chips.get(accounts.UNRECORDED, 0)
