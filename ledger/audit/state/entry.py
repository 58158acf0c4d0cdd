"""An entry and its corrections."""

from bisect import bisect, insort
from collections import Counter
from math import inf

from ledger.bank.entries import CorrectionNoted, Entered


class EntryHistory:
    """An entry as it was made at a position, and how each correction so far has left it."""

    __slots__ = ("_corrections", "_fixes", "_stood", "_voids", "made", "number", "position")

    def __init__(self, number: int, position: int, made: Entered) -> None:
        self.number = number
        self.position = position
        self.made = made
        self._corrections: dict[int, CorrectionNoted] = {}
        # The fixes that stand with their amounts, and how many voids stand against each entry.
        self._fixes: list[tuple[int, int]] = []
        self._voids: Counter[int] = Counter()
        self._stood: list[tuple[int, Entered | None]] = [(number, made)]

    @property
    def is_corrected(self) -> bool:
        return bool(self._corrections)

    def has(self, entry: int) -> bool:
        return entry == self.number or entry in self._corrections

    def is_void(self, entry: int) -> bool:
        return self._voids[entry] > 0

    def correct(self, noted: CorrectionNoted) -> None:
        self._corrections[noted.by] = noted
        self._turn(noted.by)
        made = self.made.fixed(self._fixes[-1][1]) if self._fixes else self.made
        self._stood.append((noted.by, None if self.is_void(self.number) else made))

    def _turn(self, number: int) -> None:
        """A correction comes to stand, so what it voids falls, and what that voided stands."""
        stands = True
        while (noted := self._corrections.get(number)) and noted.entry < number:
            if noted.amount is not None:
                fix = number, noted.amount
                if stands:
                    insort(self._fixes, fix)
                else:
                    del self._fixes[bisect(self._fixes, fix) - 1]
                return
            self._voids[noted.entry] += 1 if stands else -1
            if self._voids[noted.entry] != stands:
                return
            number, stands = noted.entry, not stands

    def standing(self, up_to: float = inf) -> Entered | None:
        """As it stands, or as it stood when the entry `up_to` was the last."""
        place = bisect(self._stood, up_to, key=lambda stood: stood[0])
        return self._stood[place - 1][1] if place else None
