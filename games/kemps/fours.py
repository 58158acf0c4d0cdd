"""What the cards that are known say about who holds four of a kind."""

from games.core.cards import RANKS, UNKNOWN, Cards, rank
from games.core.deal import Deal, hand_of
from games.kemps.events import State


def ranks_in(cards: Cards) -> set[str]:
    return {rank(card) for card in cards if card != UNKNOWN}


def is_four(hand: Cards) -> bool:
    return UNKNOWN not in hand and len(ranks_in(hand)) == 1


def picked_up(view: Deal[State], seat: int) -> Cards:
    """The cards that everyone saw a seat take, and has not seen it give up."""
    return tuple(card for card, times in view.state.swaps[seat].kept.items() for _ in range(times))


def may_hold_four(view: Deal[State], seat: int) -> bool:
    """Whether some rank has no card known to lie outside this hand, and no other is in it."""
    held = ranks_in(view.hand(seat) + picked_up(view, seat))
    elsewhere = [cards for zone, cards in view.zones.items() if zone != hand_of(seat)]
    elsewhere += [picked_up(view, other) for other in view.seats if other != seat]
    return len(held) < 2 and bool((held or set(RANKS)).difference(*map(ranks_in, elsewhere)))
