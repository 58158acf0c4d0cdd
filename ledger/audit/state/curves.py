"""What a stretch of a night does to one stack, in a form that is quick to change in the middle."""

from math import inf
from typing import NamedTuple

# Levels of the tree, which has room for 2**24 places on either side of 0.
_HEIGHT = 24


class Curve(NamedTuple):
    """A stack of x chips becomes max(floor, x + gain), and max(cashed, x + taken) are cashed.
    Minus infinity marks a part that does not apply; every other value is whole."""

    floor: float = -inf
    gain: float = 0
    cashed: float = 0
    taken: float = -inf

    def stack_from(self, chips: int) -> int:
        return int(max(self.floor, chips + self.gain))

    def cashed_from(self, chips: int) -> int:
        return int(max(self.cashed, chips + self.taken))

    def then(self, later: "Curve") -> "Curve":
        # Cashing empties a stack, so what is cashed depends on x at most once.
        more = max(later.cashed, self.floor + later.taken)
        return Curve(
            max(later.floor, self.floor + later.gain),
            self.gain + later.gain,
            self.cashed + more,
            max(self.taken + more, self.cashed + self.gain + later.taken),
        )


SAME = Curve()
NO_DEBT = Curve(floor=0)
CASHED = Curve(floor=0, gain=-inf, taken=0)


def gaining(chips: int) -> Curve:
    return Curve(gain=chips)


def counted_at(chips: int) -> Curve:
    return Curve(floor=chips, gain=-inf)


class CurveTree:
    """One stack's curves by their place in the night, as a sparse segment tree."""

    def __init__(self) -> None:
        self._levels: list[dict[int, Curve]] = [{} for _ in range(_HEIGHT + 1)]

    def put(self, place: int, curve: Curve) -> None:
        if self._levels[0].get(place, SAME) == curve:
            return
        for level in self._levels:
            level[place] = curve
            if other := level.get(place ^ 1):
                curve = other.then(curve) if place & 1 else curve.then(other)
            place >>= 1

    def whole(self) -> Curve:
        top = self._levels[_HEIGHT]
        return top.get(-1, SAME).then(top.get(0, SAME))

    def before(self, place: int) -> int:
        """The stack just before a place that is not negative."""
        chips = self._levels[_HEIGHT].get(-1, SAME).stack_from(0)
        for height in reversed(range(place.bit_length())):
            if place >> height & 1:
                chips = self._levels[height].get(place >> height ^ 1, SAME).stack_from(chips)
        return chips
