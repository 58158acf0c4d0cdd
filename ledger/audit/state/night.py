"""One night, as the audit keeps it."""

import datetime
from collections import defaultdict
from typing import NamedTuple

from games.core.facts import Fact
from ledger import accounts
from ledger.accounts import UNRECORDED, Kind, kind_of, parts
from ledger.bank.night_state import (
    ChipsMoved,
    EntryBooked,
    HandDealt,
    NightCancelled,
    NightClosed,
    NightOpened,
    NightStruck,
    StackCorrectionBooked,
    TableSet,
)

UNOPENED = NightOpened(datetime.date.min, 0, 0)


class TopUpMark(NamedTuple):
    """Unrecorded play put chips into a stack that `had` too few; or took them back, if negative."""

    hand: int
    stack: str
    chips: int
    had: int


# An entry by its number, what a stretch of play did to the accounts, a top-up, or the closing.
Mark = int | defaultdict[str, int] | TopUpMark | None


class NightAccounts:
    def __init__(self, number: int) -> None:
        self.number = number
        self.opened = UNOPENED
        self.open = self.struck = False
        self.chips: defaultdict[str, int] = defaultdict(int)
        # The part of those chips that entries and the closing moved.
        self.booked: defaultdict[str, int] = defaultdict(int)
        # Everyone who was named, dealt in or moved a chip, in the order that they came.
        self.players: dict[int, None] = {}
        self.tables: list[int] = []
        self.hands: set[int] = set()
        self.timeline: list[Mark] = []
        # The marks that no rerun has taken yet, as they were booked, and whether each went first.
        self.unread: list[tuple[Mark, bool]] = []
        self.drops_needless_top_ups = False
        # The last entry that had been booked when it closed, and the closing's place from the end.
        self.last_entry = 0
        self._closing = 0

    @property
    def value(self) -> int:
        return self.opened.value

    @property
    def cancelled(self) -> bool:
        return self.struck and not self.opened.imported

    def stack(self, player: int) -> int:
        return self.chips.get(accounts.stack(player), 0)

    def _mark(self, mark: Mark, place: str = "last") -> None:
        self.unread.append((mark, place == "first"))
        if place == "first":
            self.timeline.insert(0, mark)
        elif place == "before-closing" and self._closing:
            self.timeline.insert(self._closing, mark)
        else:
            self.timeline.append(mark)
            self._closing -= bool(self._closing)

    def _play(self) -> defaultdict[str, int]:
        part = self.timeline[-1] if self.timeline else None
        if not isinstance(part, defaultdict):
            self._mark(part := defaultdict(int))
        return part

    def move(self, moved: ChipsMoved) -> None:
        source, target, chips, held = moved.source, moved.target, moved.chips, self.chips
        if moved.hand:
            if source == UNRECORDED:
                self._mark(TopUpMark(moved.hand, target, chips, held[target]))
            elif target == UNRECORDED:
                self._mark(TopUpMark(moved.hand, source, -chips, held[source]))
        held[source] -= chips
        held[target] += chips
        if moved.hand:
            part = self._play()
        elif is_pot_move(moved):
            return
        else:
            part = self.booked
            self.players |= {p: None for p in map(player_of, (source, target)) if p}
        part[source] -= chips
        part[target] += chips

    def apply(self, event: Fact) -> None:
        match event:
            case ChipsMoved():
                self.move(event)
            case HandDealt(hand, players, real):
                self.hands.add(hand)
                self.players |= dict.fromkeys(players)
                # Whoever holds real cards has played, though the book may see no chip move.
                for player in players if real else ():
                    self._play()[accounts.stack(player)] += 0
            case EntryBooked(entry, place):
                self.drops_needless_top_ups |= isinstance(event, StackCorrectionBooked)
                self._mark(entry, place)
            case NightOpened():
                self.opened, self.open, self.players = event, True, dict.fromkeys(event.players)
            case NightClosed():
                self.last_entry = max([0, *(m for m in self.timeline if isinstance(m, int))])
                self._mark(None)
                self.open, self._closing = False, -1
                self.struck = isinstance(event, NightCancelled)
            case TableSet(table):
                self.tables.append(table)
            case NightStruck(struck):
                self.struck = struck


def player_of(account: str) -> int:
    """Whose chip account this is, or 0."""
    kind, number = parts(account)
    return number if kind in accounts.PLAYERS_CHIPS else 0


def is_pot_move(moved: ChipsMoved) -> bool:
    """Whether this takes a pot between tables or nights, which no entry or hand does."""
    return not (moved.entry or moved.hand) and Kind.POT in map(
        kind_of, (moved.source, moved.target)
    )
