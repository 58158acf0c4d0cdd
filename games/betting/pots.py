"""Cutting the chips in the middle into a main pot and side pots."""

from itertools import pairwise
from typing import Any

from games.betting.wagers import able, still_in, wagers_of
from games.core.deal import Deal
from games.core.scene import Pot
from games.core.shares import apportion


def cut(deal: Deal[Any]) -> list[Pot]:
    """The pots as they stand, the main pot first. There is a cut at each all-in total.

    A last pot that nobody still in may win has no seats: see `unwinnable`.
    """
    wagers, seats, free = wagers_of(deal), still_in(deal), able(deal)
    put = wagers.put
    levels = sorted({put[seat] for seat in wagers.all_in})
    # A riding pot joins the main pot, and what has been taken out comes from the lowest pots.
    extra = deal.pot - sum(put)
    pots: list[Pot] = []
    for place, (low, high) in enumerate(pairwise([0, *levels, max(put)])):
        chips = extra + sum(min(total, high) - min(total, low) for total in put)
        extra = min(chips, 0)
        reach = tuple(seat for seat in seats if seat in free or put[seat] >= high)
        if chips > 0:
            pots.append(Pot(chips, reach if place < len(levels) else free))
    return pots or [Pot(0, seats)]


def winnable(deal: Deal[Any]) -> list[Pot]:
    """The pots that someone still in may win."""
    return [pot for pot in cut(deal) if pot.seats]


def unwinnable(deal: Deal[Any]) -> dict[int, int]:
    """What each seat has put in above every all-in, when everyone still in is all in."""
    wagers = wagers_of(deal)
    if able(deal):
        return {}
    top = wagers.top_all_in
    over = {seat: wagers.put[seat] - top for seat in deal.seats if wagers.put[seat] > top}
    return apportion(min(deal.pot, sum(over.values())), over)


def pot_name(place: int, pots: int) -> str:
    """`the pot`, `the main pot`, `pot 2`. A ruling numbers them in the same way."""
    return "the pot" if pots == 1 else f"pot {place + 1}" if place else "the main pot"
