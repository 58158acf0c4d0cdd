"""The computer player. It counts the cards that have been shown, and bets only with the odds."""

from collections import Counter

from games.core.cards import ACE_HIGH
from games.core.deal import Deal
from games.in_between.events import State, between, height, shown


def stake(view: Deal[State], seat: int, most: int) -> int:
    """What to bet, from 0 to `most`: the share of its stack that Kelly's rule gives."""
    left = Counter(dict.fromkeys(ACE_HIGH.values(), 4))
    left.subtract(height(card) for each in view.seats for card in shown(view, each))
    cards = shown(view, seat)
    wins = sum(left[each] for each in between(cards))
    doubles = sum(left[height(card)] for card in cards) if view.rules["posts-double"] else 0
    # Over all the cards that may come: the sum of what one chip wins, and of its squares.
    edge = wins - (left.total() - wins) - doubles
    squares = left.total() + 3 * doubles
    if edge <= 0:
        return 0
    return min(most, max(1, (view.stack(seat) or most) * edge // squares))
