"""The order of Thirteen's cards, the plays that they make, and which play beats which."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Literal, NamedTuple

from games.core.cards import RANKS, SUIT_NAMES, UNKNOWN, Card, Cards, rank, show, suit

ORDER: Cards = tuple(rank + suit for rank in (*RANKS[1:], "2") for suit in "SCDH")
HEIGHT = {card: height for height, card in enumerate(ORDER)}
# A card's level is its rank's place, from 0 for a 3 up to TWO.
LEVEL = {card: height // 4 for card, height in HEIGHT.items()}
TWO = 12


class Shape(NamedTuple):
    """`length` is the cards in a set, or the ranks in a run or a run of pairs."""

    kind: Literal["set", "run", "pairs"]
    length: int

    def __str__(self) -> str:
        if self.kind == "set":
            return ("a single", "a pair", "three of a kind", "four of a kind")[self.length - 1]
        return f"a run of {self.length}{' pairs' if self.kind == 'pairs' else ''}"


# The bombs in the order of the ladder, each with the number of 2s that it beats.
BOMBS = {Shape("pairs", 3): 1, Shape("set", 4): 1, Shape("pairs", 4): 2, Shape("pairs", 5): 3}
_RUNG = {bomb: rung for rung, bomb in enumerate(BOMBS)}


def in_order(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=HEIGHT.__getitem__))


def top(cards: Cards) -> Card:
    return max(cards, key=HEIGHT.__getitem__)


def shape_of(cards: Cards) -> Shape | None:
    levels = sorted([LEVEL[card] for card in cards])
    if levels[0] == levels[-1]:
        return Shape("set", len(levels))
    span = list(range(levels[0], levels[-1] + 1))
    if levels[-1] == TWO or len(span) < 3:
        return None
    if levels == span:
        return Shape("run", len(span))
    return Shape("pairs", len(span)) if levels[::2] == span == levels[1::2] else None


def bombs(shape: Shape | None, pile: Cards, ladder: bool) -> bool:
    """Whether a play of this shape beats a pile of another shape."""
    if shape not in BOMBS:
        return False
    if LEVEL[pile[0]] == TWO and len(pile) < 4:
        return len(pile) <= BOMBS[shape] if ladder else len(pile) == BOMBS[shape]
    under = shape_of(pile)
    return ladder and under in BOMBS and _RUNG[under] < _RUNG[shape]


def beats(cards: Cards, pile: Cards, ladder: bool) -> bool:
    shape = shape_of(cards)
    if shape == shape_of(pile):
        return HEIGHT[top(cards)] > HEIGHT[top(pile)]
    return bombs(shape, pile, ladder)


def why_beats(cards: Cards, pile: Cards) -> str:
    shape, under, high, low = shape_of(cards), shape_of(pile), top(cards), top(pile)
    if shape != under and under in BOMBS:
        return f"{shape} is above {under} on the ladder of bombs"
    if shape != under:
        twos = ("a single 2", "a pair of 2s", "three 2s")[len(pile) - 1]
        return f"{shape} is a bomb, and beats {twos}"
    why = f"the {show(high)} beats the {show(low)}"
    if rank(high) == rank(low):
        return f"{why}, as {SUIT_NAMES[suit(high)]} are above {SUIT_NAMES[suit(low)]}"
    return f"{why}, as 2s are highest" if LEVEL[high] == TWO else why


def by_level(hand: Iterable[Card]) -> list[list[Card]]:
    """The known cards of each rank, lowest first."""
    levels: list[list[Card]] = [[] for _ in range(TWO + 1)]
    for card in in_order(card for card in hand if card != UNKNOWN):
        levels[LEVEL[card]].append(card)
    return levels


def leads(hand: Cards, pair_runs: bool) -> Iterator[Cards]:
    """Every set, and every run with each top card. Below its top a run has the lowest suits."""
    levels = by_level(hand)
    for size in range(1, 5):
        yield from _plays(levels, Shape("set", size))
    for width in (1, 2) if pair_runs else (1,):
        for start in range(TWO):
            below: Cards = ()
            for cards in levels[start:TWO]:
                if len(cards) < width:
                    break
                if len(below) >= 2 * width:
                    yield from (below + last for last in combinations(cards, width))
                below += tuple(cards[:width])


def every_lead(hand: Cards, pair_runs: bool) -> Iterator[Cards]:
    """As `leads`, but with every choice of suits."""
    levels = by_level(hand)
    for shape in dict.fromkeys(map(shape_of, leads(hand, pair_runs))):
        assert shape
        yield from _plays(levels, shape)


def answers(hand: Cards, pile: Cards, ladder: bool) -> Iterator[Cards]:
    """Every play that beats the pile."""
    levels, shape, height = by_level(hand), shape_of(pile), HEIGHT[top(pile)]
    assert shape
    yield from (cards for cards in _plays(levels, shape) if HEIGHT[cards[-1]] > height)
    for bomb in BOMBS:
        if bombs(bomb, pile, ladder):
            yield from _plays(levels, bomb)


def _plays(levels: list[list[Card]], shape: Shape) -> Iterator[Cards]:
    if shape.kind == "set":
        for cards in levels:
            yield from combinations(cards, shape.length)
        return
    width = 2 if shape.kind == "pairs" else 1
    for start in range(TWO - shape.length + 1):
        span = levels[start : start + shape.length]
        for parts in product(*(combinations(cards, width) for cards in span)):
            yield sum(parts, ())


def instant_win(hand: Cards) -> Cards:
    """The cards by which a hand wins on the deal, if it does."""
    *lower, twos = by_level(hand)
    if len(twos) == 4:
        return tuple(twos)
    return tuple(cards[0] for cards in lower) if all(lower) else ()
