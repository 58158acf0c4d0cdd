"""What each seat has put in during a hand, and who is still in it."""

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
