"""Cutting the chips in the middle into a main pot and side pots."""

from itertools import pairwise
from typing import Any

from games.betting.wagers import able, still_in, wagers_of
from games.core.deal import Deal
from games.core.scene import Pot


def cut(deal: Deal[Any]) -> list[Pot]:
    """The pots as they stand, the main pot first. There is a cut at each all-in total, and a
    riding pot joins the main pot.

    A last pot that nobody still in may win has no seats: see `unwinnable`.
    """
    wagers, seats, free = wagers_of(deal), still_in(deal), able(deal)
    put, taken = wagers.put, wagers.taken
    levels = sorted({put[seat] for seat in wagers.all_in})
    riding = deal.pot - sum(put) + sum(taken)
    pots: list[Pot] = []
    for place, (low, high) in enumerate(pairwise([0, *levels, max(put)])):
        chips = _between(low, high, put) - _between(low, high, taken) + (0 if place else riding)
        reach = tuple(seat for seat in seats if seat in free or put[seat] >= high)
        if chips:
            pots.append(Pot(chips, reach if place < len(levels) else free))
    return pots or [Pot(0, seats)]


def _between(low: int, high: int, totals: tuple[int, ...]) -> int:
    return sum([min(total, high) - low for total in totals if total > low])


def winnable(deal: Deal[Any]) -> list[Pot]:
    """The pots that someone still in may win."""
    return [pot for pot in cut(deal) if pot.seats]


def unwinnable(deal: Deal[Any]) -> dict[int, int]:
    """What each seat has put in above every all-in, when everyone still in is all in."""
    wagers = wagers_of(deal)
    if able(deal):
        return {}
    top, taken = wagers.top_all_in, wagers.taken or (0,) * len(wagers.put)
    over = {seat: wagers.put[seat] - max(top, taken[seat]) for seat in deal.seats}
    return {seat: chips for seat, chips in over.items() if chips > 0}


def pot_name(place: int, pots: int) -> str:
    """`the pot`, `the main pot`, `pot 2`. A ruling numbers them in the same way."""
    return "the pot" if pots == 1 else f"pot {place + 1}" if place else "the main pot"
