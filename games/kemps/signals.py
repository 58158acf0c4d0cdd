"""Kemps against the computer at a human pace, with secret signals. None of it is recorded."""

from collections import Counter
from collections.abc import Collection, Mapping
from random import Random

from games.core.controls import Gesture
from games.core.deal import Deal
from games.core.events import Move
from games.kemps import computer
from games.kemps.events import CutCalled, KempsCalled, State, team
from games.kemps.fours import is_four, may_hold_four

GESTURES = (
    "tugs an ear",
    "taps the table",
    "yawns",
    "rubs an eye",
    "stretches",
    "sips a drink",
    "leans back",
    "straightens a sleeve",
    "looks at the ceiling",
    "scratches an elbow",
    "drums two fingers",
    "shrugs",
)
# The least and most seconds that a computer player takes over each thing.
MOVE, FIDGET, SIGNAL, ANSWER, POUNCE = (2.5, 5.0), (10.0, 30.0), (4.0, 7.0), (1.0, 2.5), (0.8, 2.5)
# The chance that each computer opponent acts on a gesture that stands out.
NOTICE = 0.2


class GestureSignals:
    """The computer players of one deal. Each knows its own view, its own team's signal, and the
    gestures that have been made."""

    def __init__(self, players: int, bots: Collection[int], luck: Random) -> None:
        self._bots, self._luck = sorted(bots), luck
        self._secrets = luck.sample(GESTURES, players // 2) * 2
        self._now = 0.0
        self._move_at = {seat: self._after(MOVE) for seat in self._bots}
        self._fidget_at = {seat: self._after(FIDGET) * luck.random() for seat in self._bots}
        self._signal_at = dict.fromkeys(self._bots, 0.0)
        self._grids = 1
        self._made: Counter[Gesture] = Counter()
        self._fresh: list[Gesture] = []
        # The call that a seat has made up its mind to, and when it will come out.
        self._calls: dict[int, tuple[float, Move]] = {}

    def secret(self, seat: int) -> str:
        """The gesture by which this seat's team means four of a kind. Show it to them alone."""
        return self._secrets[seat]

    def signal(self, seat: int, bluff: bool = False) -> Gesture:
        """A person gives their team's signal or, as a bluff, another of the GESTURES."""
        secret = self.secret(seat)
        act = self._luck.choice([act for act in GESTURES if act != secret]) if bluff else secret
        self._fresh.append(gesture := Gesture(seat, act))
        return gesture

    def tick(
        self, seconds: float, views: Mapping[int, Deal[State]]
    ) -> tuple[list[Gesture], Move | None]:
        """Let time pass, given each computer seat's view. Returns the gestures to show and at
        most one move, since a move makes the views stale."""
        self._now += seconds
        if any(view.ended or not view.game.actors(view) for view in views.values()):
            return [], None
        gestures = [made for seat in self._bots if (made := self._gesture(views[seat], seat))]
        for gesture in (*self._fresh, *gestures):
            self._made[gesture] += 1
            for seat in self._bots:
                self._watch(views[seat], seat, gesture)
        self._fresh.clear()
        return gestures, self._move(views)

    def _after(self, span: tuple[float, float]) -> float:
        return self._now + self._luck.uniform(*span)

    def _gesture(self, view: Deal[State], seat: int) -> Gesture | None:
        if is_four(view.hand(seat)) and self._now >= self._signal_at[seat]:
            self._signal_at[seat] = self._after(SIGNAL)
            return Gesture(seat, self.secret(seat))
        if self._now < self._fidget_at[seat]:
            return None
        self._fidget_at[seat] = self._after(FIDGET)
        # Repeating itself would look like a signal.
        idle = [Gesture(seat, act) for act in GESTURES if act != self.secret(seat)]
        return min(self._luck.sample(idle, len(idle)), key=self._made.__getitem__)

    def _watch(self, view: Deal[State], seat: int, gesture: Gesture) -> None:
        if gesture.seat == seat or seat in self._calls:
            return
        if gesture.seat in team(view, seat):
            if gesture.act == self.secret(seat):
                self._calls[seat] = self._after(ANSWER), KempsCalled(seat)
            return
        # People do not fidget here, and computer players are given away by repeating.
        stands_out = gesture.seat not in self._bots or self._made[gesture] > 1
        if stands_out and may_hold_four(view, gesture.seat) and self._luck.random() < NOTICE:
            self._calls[seat] = self._after(POUNCE), CutCalled(seat, gesture.seat)

    def _move(self, views: Mapping[int, Deal[State]]) -> Move | None:
        due = [(when, seat) for seat, (when, _) in self._calls.items() if when <= self._now]
        if due:
            return self._calls.pop(min(due)[1])[1]
        for seat in sorted(self._bots, key=self._move_at.__getitem__):
            view = views[seat]
            if view.state.grids != self._grids:
                # Everyone needs a moment to take in a new grid.
                self._grids = view.state.grids
                self._move_at = {each: self._after(MOVE) for each in self._bots}
            # One who is about to call must not let the grid be swept meanwhile.
            if self._now >= self._move_at[seat] and seat not in self._calls:
                self._move_at[seat] = self._after(MOVE)
                # With signals to go by it does not guess, but calls on four seen picked up.
                if move := computer.call(view, seat, guess=False) or computer.collect(view, seat):
                    return move
        return None
