"""One round of betting: whose turn it is, and what they must put in to stay."""

from operator import sub
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from games.betting.wagers import able
from games.core.deal import NOBODY, Deal


class Round(Struct, frozen=True):
    """A game with rounds keeps this in its state, in a field called `round`."""

    # What each seat had put in before this round.
    before: tuple[int, ...]
    # The seats that have still to act, in turn.
    waiting: tuple[int, ...]
    # The last full bet or raise, or until then the smallest bet.
    step: int
    highest: int = 0
    # The highest bet when each seat last acted, for those who have since the last full raise.
    faced: dict[int, int] = {}
    raises: int = 0
    # Whoever raised last, or else acted first.
    leader: int = NOBODY
    # Whether `highest` is only a bring-in, which the next raise makes up to a full bet.
    partial: bool = False

    @property
    def full_raise(self) -> int:
        """The total that a full bet or raise comes to."""
        return self.step if self.partial else self.highest + self.step

    def passed(self, seat: int) -> Self:
        """The round after a seat has folded, checked or called."""
        place = self.waiting.index(seat)
        return replace(
            self,
            waiting=self.waiting[place + 1 :] + self.waiting[:place],
            faced=self.faced | {seat: self.highest},
            leader=seat if self.leader == NOBODY else self.leader,
        )

    def raised(self, seat: int, to: int, others: tuple[int, ...]) -> Self:
        """The round after a bet or raise, which the `others` must answer in that order."""
        full = to >= self.full_raise
        return replace(
            self,
            waiting=others,
            step=max(self.step, to - self.highest),
            highest=to,
            faced=({} if full else self.faced) | {seat: to},
            raises=self.raises + 1,
            leader=seat,
            partial=False,
        )


def able_after(deal: Deal[Any], seat: int) -> tuple[int, ...]:
    """The seats that can still bet, clockwise from the left of this one, which comes last."""
    wagers = deal.state.wagers
    out = wagers.folded | wagers.all_in
    return tuple([other for other in deal.after(seat) if other not in out])


def bet_of(deal: Deal[Any], seat: int) -> int:
    """What a seat has put in during this round."""
    chips: int = deal.state.wagers.put[seat] - deal.state.round.before[seat]
    return chips


def bets(deal: Deal[Any]) -> list[int]:
    return list(map(sub, deal.state.wagers.put, deal.state.round.before))


def to_call(deal: Deal[Any], seat: int) -> int:
    """What a seat must add to stay. A short blind is called in full, unless nobody is left who
    could put in the rest."""
    highest: int = deal.state.round.highest
    if deal.state.wagers.all_in and len(able(deal)) == 1:
        highest = max(bets(deal))
    return highest - bet_of(deal, seat)


def is_over(deal: Deal[Any]) -> bool:
    """Whether everyone has acted, or the last has nothing to call and nobody to bet against."""
    waiting = deal.state.round.waiting
    if len(waiting) == 1 and deal.state.wagers.all_in:
        return len(able(deal)) == 1 and not to_call(deal, waiting[0])
    return not waiting


def uncalled(deal: Deal[Any]) -> tuple[int, int]:
    """The seat with the highest bet of the round, and how much of it nobody matched."""
    made = bets(deal)
    *_, second, first = sorted(made)
    return made.index(first), first - second
