"""The computer's seats in a game without turns: moves in real time, and gestures."""

from threading import Lock
from time import monotonic

from games.core.controls import Gesture, Signals
from games.core.events import Move
from ledger import Look

# Seconds that a gesture stays in sight.
GLIMPSE = 4.0


class RealTime:
    """One hand's signals, kept to the clock. Threads may share it."""

    def __init__(self, hand: int | None, signals: Signals, bots: list[int]) -> None:
        self.hand, self.signals, self._bots = hand, signals, bots
        self._ticked, self._lock = monotonic(), Lock()
        self._shown: dict[int, tuple[float, str]] = {}

    @property
    def gestures(self) -> dict[int, str]:
        """What each seat can be seen doing."""
        return {seat: act for seat, (_, act) in self._shown.items()}

    def tick(self, look: Look) -> Move | None:
        """Let the time since the last tick pass, and give the move that has fallen due."""
        views, now = {seat: look.view(seat) for seat in self._bots}, monotonic()
        with self._lock:
            gestures, move = self.signals.tick(now - self._ticked, views)
            self._ticked = now
            self._shown = {seat: seen for seat, seen in self._shown.items() if seen[0] > now}
            for gesture in gestures:
                self._show(gesture)
        return move

    def signal(self, seat: int, bluff: bool) -> None:
        with self._lock:
            self._show(self.signals.signal(seat, bluff))

    def _show(self, gesture: Gesture) -> None:
        self._shown = self._shown | {gesture.seat: (monotonic() + GLIMPSE, gesture.act)}
