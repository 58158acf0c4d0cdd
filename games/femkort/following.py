"""Which cards may be played to a Femkort trick, and which wins it."""

from collections.abc import Sequence

from games.core.cards import ACE_HIGH, PACK, Card, rank
from games.core.tricks import Trick

HEIGHT = {card: ACE_HIGH[rank(card)] for card in PACK}


def best_play(trick: Trick) -> tuple[int, Card]:
    led = trick[0][1][-1]
    return max((play for play in trick if play[1][-1] == led), key=lambda play: HEIGHT[play[1]])


def obliged(hand: Sequence[Card], best: Card) -> list[Card]:
    """The cards of which one must be played against the best so far. With none, any may be."""
    following = [card for card in hand if card[-1] == best[-1]]
    return [card for card in following if HEIGHT[card] > HEIGHT[best]] or following
