"""The computer at Thirteen: it makes the play that leaves the hand easiest to be rid of."""

from functools import lru_cache

from games.core.cards import UNKNOWN, Cards
from games.core.deal import Deal, without
from games.core.events import Move
from games.thirteen.events import CardsPlayed, Passed, State
from games.thirteen.plays import HEIGHT, LEVEL, TWO, answers, by_level, shape_of

# How much heavier a hand may be made for the sake of beating the pile.
SLACK = 0.35
# With this few cards in another hand, holding back is a luxury.
DANGER = 3


def choose(view: Deal[State], seat: int) -> Move | None:
    offers = view.game.offers(view, seat)
    plays = [move.cards for move in offers if isinstance(move, CardsPlayed)]
    if not plays:
        return Passed(seat) if Passed(seat) in offers else None
    hand = view.hand(seat)
    fewest = min(len(view.hand(other)) for other in view.seats if other != seat)
    unseen = view.unseen()

    def cost(cards: Cards) -> tuple[float, int]:
        rest = without(hand, cards)
        if not rest:
            return -100, 0
        if _one_play(rest) and not any(answers(unseen, cards, bool(view.rules["bomb-ladder"]))):
            return -50, 0
        # Someone with as many cards as this play could go out on it, so it had better be high.
        risk = (TWO - LEVEL[cards[-1]]) / 3 if len(cards) == fewest < DANGER else 0
        return _weight(rest) + risk, HEIGHT[cards[-1]]

    best = min(plays, key=cost)
    if view.state.pile and fewest > DANGER and cost(best)[0] > _weight(hand) + SLACK:
        return Passed(seat)
    return CardsPlayed(seat, best)


def _one_play(cards: Cards) -> bool:
    shape = shape_of(cards) if UNKNOWN not in cards else None
    return shape is not None and shape.kind != "pairs"


def _weight(hand: Cards) -> float:
    return _lightest(tuple(map(len, by_level(hand))))


@lru_cache(maxsize=50_000)
def _lightest(counts: tuple[int, ...]) -> float:
    """The least burden of any way to split these numbers of each rank into sets and runs."""
    low = next((level for level, count in enumerate(counts) if count), None)
    if low is None:
        return 0
    ways = []
    for size in range(1, counts[low] + 1):
        rest = (*counts[:low], counts[low] - size, *counts[low + 1 :])
        ways.append(_burden(size, low) + _lightest(rest))
    run = list(counts)
    for high in range(low, TWO):
        if not run[high]:
            break
        run[high] -= 1
        if high - low >= 2:
            ways.append(_burden(high - low + 1, high) + _lightest(tuple(run)))
    return min(ways)


def _burden(size: int, level: int) -> float:
    """A low play needs a lead before it can go. A high one wins a lead, and counts against that."""
    if level == TWO:
        return -0.5 * size
    return (1.1 if size == 1 else 1.0) - (level / TWO) ** 2
