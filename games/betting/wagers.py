"""What each seat has put in during a hand, and who is still in it."""

from bisect import bisect_left
from itertools import zip_longest
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from games.core.deal import Deal, Opening, bumped
from games.core.scene import Pot


class Wagers(Struct, frozen=True):
    """A betting game keeps this in its state, in a field called `wagers`."""

    put: tuple[int, ...]
    folded: frozenset[int] = frozenset()
    all_in: frozenset[int] = frozenset()
    # The pots that have been paid, each with the seats that shared it.
    paid: tuple[Pot, ...] = ()
    # How much of each seat's `put` has since been taken out of the pot, once any has.
    taken: tuple[int, ...] = ()

    @classmethod
    def at_start(cls, opening: Opening) -> Self:
        """Whoever has none of the book's chips sits the hand out."""
        stacks = () if opening.real_chips else opening.stacks or ()
        broke = frozenset(seat for seat, stack in enumerate(stacks) if not stack)
        return cls((0,) * len(opening.names), broke)

    @property
    def top_all_in(self) -> int:
        """The highest total for which anyone is all in."""
        return max((self.put[seat] for seat in self.all_in), default=0)

    def drawn_down(self, pot: int) -> Self:
        """The wagers once a take has left only `pot`. It comes from any riding pot, and then from
        each seat's lowest chips, so it never costs anyone what they put in afterwards."""
        piles = list(zip_longest(self.put, self.taken, fillvalue=0))

        def down_to(level: int) -> tuple[int, ...]:
            return tuple(max(taken, min(put, level)) for put, taken in piles)

        levels, gone = range(max(self.put) + 1), sum(self.put) - pot
        return replace(
            self, taken=down_to(bisect_left(levels, gone, key=lambda n: sum(down_to(n))))
        )

    def folding(self, seat: int) -> Self:
        return replace(self, folded=self.folded | {seat}, all_in=self.all_in - {seat})

    def staked(self, seat: int, chips: int, all_in: bool) -> Self:
        now = self.all_in | {seat} if all_in else self.all_in - {seat}
        return replace(self, put=bumped(self.put, seat, chips), all_in=now)


def wagers_of(deal: Deal[Any]) -> Wagers:
    wagers: Wagers = deal.state.wagers
    return wagers


def still_in(deal: Deal[Any]) -> tuple[int, ...]:
    """The seats that have not folded, clockwise from the dealer's left."""
    folded = wagers_of(deal).folded
    return tuple([seat for seat in deal.seats if seat not in folded]) if folded else deal.seats


def able(deal: Deal[Any]) -> tuple[int, ...]:
    """The seats that are still in and not all in."""
    seats, all_in = still_in(deal), wagers_of(deal).all_in
    return tuple([seat for seat in seats if seat not in all_in]) if all_in else seats


def must_add(deal: Deal[Any]) -> dict[int, int]:
    """Who has chips but has put in less than someone who is all in, and how many they must add."""
    wagers = wagers_of(deal)
    short = {seat: deal.afford(seat, wagers.top_all_in - wagers.put[seat]) for seat in able(deal)}
    return {seat: chips for seat, chips in short.items() if chips > 0}
