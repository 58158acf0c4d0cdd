"""The computer at Kemps: it collects one rank, and calls on what everyone has seen picked up."""

from collections import Counter

from games.core.cards import UNKNOWN, Card, rank
from games.core.deal import Deal
from games.core.events import Move
from games.kemps.events import SWEPT, CardSwapped, CutCalled, DoneSaid, KempsCalled, State, partner
from games.kemps.fours import is_four, may_hold_four, picked_up, ranks_in


def call(view: Deal[State], seat: int, guess: bool = True) -> Move | None:
    """A call on someone whose swaps show four of a kind or, as a guess, suggest it."""
    mate = partner(view, seat)
    for other in (mate, *view.after(seat)[:-1]):
        seen = len(picked_up(view, other))
        likely = guess and seen == 3 and _had_one(view, other, trusted=other == mate)
        if (seen == 4 or likely) and may_hold_four(view, other):
            return KempsCalled(seat) if other == mate else CutCalled(seat, other)
    return None


def _had_one(view: Deal[State], seat: int, trusted: bool) -> bool:
    """Whether a seat seems to have been dealt a card of the rank that it is collecting. A careful
    player starts on a lone card only to match one in hand; an opponent may not be careful, unless
    they have never wasted a swap and have let a grid go by."""
    swaps = view.state.swaps[seat]
    return swaps.lone[swaps.last_rank] and (trusted or (swaps.count == 3 and view.state.grids > 1))


def collect(view: Deal[State], seat: int) -> Move | None:
    """A swap towards four of a kind; else `done`; else nothing."""
    hand, state = view.hand(seat), view.state
    # It never takes back a card that it gave up, so swapping comes to an end.
    gave = state.swaps[seat].given
    grid = [card for card in state.grid if card not in gave and card != UNKNOWN]
    if grid and UNKNOWN not in hand and not is_four(hand):
        held, lying = Counter(map(rank, hand)), Counter(map(rank, grid))
        mates = Counter(map(rank, picked_up(view, partner(view, seat))))
        others = ranks_in(tuple(c for s in view.after(seat)[:-1] for c in picked_up(view, s)))
        gone = ranks_in(view.cards(SWEPT))

        def worth(card: Card) -> int:
            of = rank(card)
            if of in gone:
                return 0
            # The partner is further on with this rank, and should have it.
            if mates[of] >= max(held[of], 1):
                return -1
            return 4 * held[of] + 3 * lying[of] - 2 * (of in others)

        given, taken = min(hand, key=worth), max(grid, key=worth)
        matches = held[rank(taken)] + lying[rank(taken)] > 1
        if worth(taken) > worth(given) and (matches or worth(given) < 0):
            return CardSwapped(seat, given, taken)
    return None if seat in state.done else DoneSaid(seat)
