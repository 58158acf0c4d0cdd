"""The computer's seats, played at a pace that people can follow."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from random import SystemRandom
from threading import Lock

from cli.phones.moves import RACES, moment
from games.core.errors import Refusal
from games.kemps.signals import GESTURES, Gesture, Signals
from ledger import Book
from ledger.tables.running import Look

# Seconds that the computer leaves after any move, and that a gesture stays in sight.
PAUSE, GLIMPSE = 1.1, 4.0


@dataclass
class _Hand:
    """What is remembered of one hand. Only Kemps has signals."""

    signals: Signals | None
    length: int = -1
    due: float | None = None
    ticked: float = field(default_factory=time.monotonic)
    gestures: dict[int, tuple[float, str]] = field(default_factory=dict)

    def show(self, gesture: Gesture) -> None:
        self.gestures = self.gestures | {gesture.seat: (time.monotonic() + GLIMPSE, gesture.act)}


class Computers:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._hands: dict[int | None, _Hand] = {}
        self._signalling = Lock()

    def follow(self, looks: Iterable[Look]) -> None:
        self._hands = {
            look.hand: self._hands.get(look.hand) or _Hand(_signals(look))
            for look in looks
            if look.live and _seats(look)
        }

    def tick(self, look: Look) -> bool:
        """Do what is due at a table, and say whether there is something new to see."""
        hand, now = self._hands.get(look.hand), time.monotonic()
        if not hand:
            return False
        if hand.signals:
            return self._kemps(look, hand, hand.signals, now)
        if hand.length != look.length:
            hand.length, hand.due = look.length, now + PAUSE
        if hand.due is None or now < hand.due:
            return False
        hand.due = now + PAUSE
        if not (move := self._book.table(look.table).play_computer()):
            hand.due = None
        return bool(move)

    def _kemps(self, look: Look, hand: _Hand, signals: Signals, now: float) -> bool:
        views = {seat: look.view(seat) for seat in _seats(look)}
        with self._signalling:
            gestures, move = signals.tick(now - hand.ticked, views)
            hand.ticked, before = now, hand.gestures
            hand.gestures = {seat: shown for seat, shown in before.items() if shown[0] > now}
            for gesture in gestures:
                hand.show(gesture)
        if move:
            # The computer can lose a race like anyone else.
            with suppress(Refusal), self._book.transaction():
                table = self._book.table(look.table)
                present = table.look()
                unmoved = isinstance(move, RACES) or moment(present) == moment(look)
                if present.hand == look.hand and unmoved:
                    table.play(move)
        return bool(move) or hand.gestures != before

    def gestures(self, look: Look) -> dict[int, str]:
        hand = self._hands.get(look.hand)
        return {seat: act for seat, (_, act) in hand.gestures.items()} if hand else {}

    def secret(self, look: Look, seat: int) -> str:
        hand = self._hands.get(look.hand)
        return hand.signals.secret(seat) if hand and hand.signals else ""

    def signal(self, look: Look, seat: int, bluff: bool) -> None:
        hand = self._hands.get(look.hand)
        if not (hand and hand.signals):
            raise Refusal("Signals go by phone only in Kemps, when the computer has a seat.")
        others = [act for act in GESTURES if act != hand.signals.secret(seat)]
        with self._signalling:
            hand.show(hand.signals.signal(seat, SystemRandom().choice(others) if bluff else None))


def _seats(look: Look) -> list[int]:
    return [seat for seat, name in enumerate(look.view().names) if name in look.bots]


def _signals(look: Look) -> Signals | None:
    if look.game.name != "kemps":
        return None
    return Signals(len(look.view().names), _seats(look), SystemRandom())
