"""The computer at a pot table. With no cards to judge, it only acts out a likely hand."""

from random import Random

from games.betting.events import Folded, HandsRanked
from games.betting.wagers import able, still_in
from games.core.deal import NOBODY, Deal
from games.core.events import Move
from games.pot.controls import to_call
from games.pot.events import BetMade, Called, Rode, State


def choose(view: Deal[State], seat: int, luck: Random) -> Move | None:
    """Bet once, answer a bet, and when all have answered draw lots for the winner."""
    seats, free = still_in(view), able(view)
    if seat in free and len(seats) > 1:
        if to_call(view, seat):
            return Called(seat) if luck.random() < 0.7 else Folded(seat)
        if not view.state.betting and (chips := view.afford(seat, luck.randint(2, 12))):
            return BetMade(seat, chips)
    if any(to_call(view, other) for other in free) and len(seats) > 1:
        return None
    if not seats:
        return Rode(NOBODY)
    ranked = luck.sample(seats, len(seats) if view.state.wagers.all_in else 1)
    return HandsRanked(NOBODY, tuple((each,) for each in ranked))
