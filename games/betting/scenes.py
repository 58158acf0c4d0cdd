"""The pots and each seat's bets, as a scene shows them."""

from collections.abc import Sequence
from typing import Any

from games.betting.pots import cut
from games.betting.wagers import able, wagers_of
from games.core.deal import Deal
from games.core.scene import Pot, Wager


def pots_shown(view: Deal[Any]) -> tuple[Pot, ...]:
    """Each pot with the seats that may win it or, once the hand has ended, with those that did."""
    return tuple(pot for pot in (wagers_of(view).paid if view.ended else cut(view)) if pot.chips)


def wagers_shown(view: Deal[Any], bets: Sequence[int] | None = None) -> tuple[Wager, ...]:
    """Each seat's chips in this hand or, given `bets`, in this round of betting."""
    if view.ended:
        return ()
    wagers, free = wagers_of(view), able(view)
    bets = wagers.put if bets is None else bets
    return tuple(
        Wager(
            chips,
            view.afford(seat, max(bets) - chips) if seat in free else 0,
            "out" if seat in wagers.folded else "all in" if seat in wagers.all_in else "",
        )
        for seat, chips in enumerate(bets)
    )
