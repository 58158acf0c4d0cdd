"""What some cards are worth, under each way of ranking hands.

A worth is a tuple, and the greater tuple wins: the kind of hand, then the ranks that break ties.
In the low rankings every number is negative. The empty tuple is a hand that does not qualify.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import TypeAlias

from games.core.cards import ACE_HIGH, ACE_LOW, PACK, SUITS, Card, Cards, rank, suit

Worth: TypeAlias = tuple[int, ...]

NOTHING, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE = range(10)
ACE = 14
# The kinds that are made of equal ranks, best first, and the size of each group.
GROUPS = {
    FIVE: (5,),
    QUADS: (4, 1),
    FULL_HOUSE: (3, 2),
    TRIPS: (3, 1, 1),
    TWO_PAIR: (2, 2, 1),
    PAIR: (2, 1, 1, 1),
    NOTHING: (1, 1, 1, 1, 1),
}
_HIGH = {card: ACE_HIGH[rank(card)] for card in PACK}
_LOW = {card: ACE_LOW[rank(card)] for card in PACK}
# Adding these up counts each suit in four bits and, above those, each rank in three. Adding
# 0x3333 then sets one of the bits 0x8888 just when a suit has five cards.
_TALLY = {card: (1 << 4 * SUITS.index(suit(card))) + (1 << 10 + 3 * _HIGH[card]) for card in PACK}


def _grouped(ranks: Iterable[int], wilds: int = 0) -> Worth:
    """The best that equal ranks make of these. With fewer than five, kickers are left out."""
    counts = Counter(ranks)
    order = sorted({*counts, ACE} if wilds else counts, reverse=True)
    most = max(counts.values(), default=0) + wilds
    for kind, sizes in GROUPS.items():
        if sizes[0] > most:
            continue
        spare, chosen = wilds, list[int]()
        for size in sizes:
            found = next((r for r in order if r not in chosen and counts[r] + spare >= size), 0)
            if found:
                chosen.append(found)
                spare -= max(0, size - counts[found])
            elif size > 1:
                break
        else:
            return kind, *chosen
    return (NOTHING,)


def _lowest_missing(ranks: Iterable[int], count: int) -> list[int]:
    return sorted(set(range(1, ACE)) - set(ranks))[:count]


def _negated(worth: Iterable[int]) -> Worth:
    return tuple(-number for number in worth)


class Ranking:
    """One way of ranking hands of `size` cards."""

    size = 5
    low = False
    # What each card counts as, when cards are put in order.
    heights = _HIGH

    def __init__(self) -> None:
        self._joined: dict[int, Worth] = {}

    def worth(self, cards: Sequence[Card], wilds: int = 0) -> Worth:
        """The best hand among these natural cards and this many wild ones."""
        raise NotImplementedError

    def best_joined(self, firsts: Iterable[Cards], seconds: Iterable[Cards]) -> Worth:
        """The best hand made of one part from each list, as in Omaha. Sixty such hands are quick
        to try, because suits matter only in a flush and the rest is remembered by its ranks."""
        best: Worth = ()
        tallied = [(sum(map(_TALLY.__getitem__, second)), second) for second in seconds]
        for first in firsts:
            start = sum(map(_TALLY.__getitem__, first))
            for rest, second in tallied:
                tally = start + rest
                key = -tally if (tally + 0x3333) & 0x8888 else tally >> 16
                if (worth := self._joined.get(key)) is None:
                    worth = self._joined[key] = self.worth(first + second)
                if worth > best:
                    best = worth
        return best


class High(Ranking):
    """The usual ranking. `kinds` runs from worst to best, and an ace also counts just below
    `lowest` in a straight."""

    def __init__(self, lowest: int = 2, kinds: Sequence[int] = range(10)) -> None:
        super().__init__()
        self.lowest, self.kinds = lowest, tuple(kinds)
        self._plain: dict[int, Worth] = {}

    def worth(self, cards: Sequence[Card], wilds: int = 0) -> Worth:
        tally = sum(map(_TALLY.__getitem__, cards))
        if wilds or (tally + 0x3333) & 0x8888:
            suited = ([_HIGH[card] for card in cards if card[-1] == each] for each in SUITS)
            flushes = [self._flush(ranks, wilds) for ranks in suited if len(ranks) + wilds >= 5]
            return max(
                [self._unsuited(tuple(sorted(map(_HIGH.__getitem__, cards))), wilds), *flushes]
            )
        try:
            return self._plain[tally >> 16]
        except KeyError:
            worth = self._plain[tally >> 16] = self._unsuited(tuple(_HIGH[c] for c in cards), 0)
            return worth

    def _placed(self, kind: int, *ranks: int) -> Worth:
        return self.kinds.index(kind), *ranks

    def _straight(self, ranks: Iterable[int], wilds: int) -> int:
        """The top of the best straight, or 0."""
        held = set(ranks)
        if len(held) + wilds < 5:
            return 0
        held |= {self.lowest - 1} if ACE in held else set()
        tops = range(ACE, self.lowest + 2, -1)
        return next((t for t in tops if len(held.intersection(range(t - 4, t + 1))) + wilds > 4), 0)

    def _unsuited(self, ranks: tuple[int, ...], wilds: int) -> Worth:
        best, top = self._placed(*_grouped(ranks, wilds)), self._straight(ranks, wilds)
        return max(best, self._placed(STRAIGHT, top)) if top else best

    def _flush(self, ranks: list[int], wilds: int) -> Worth:
        if top := self._straight(ranks, wilds):
            return self._placed(STRAIGHT_FLUSH, top)
        missing = [height for height in range(ACE, 1, -1) if height not in ranks]
        return self._placed(FLUSH, *sorted(ranks + missing[:wilds], reverse=True)[:5])


class AceToFive(Ranking):
    """The lowest hand wins. Aces are low, and straights and flushes do not count. To qualify, a
    hand may need five different ranks of `highest` or lower."""

    low = True
    heights = _LOW

    def __init__(self, highest: int | None = None) -> None:
        super().__init__()
        self.highest = highest

    def worth(self, cards: Sequence[Card], wilds: int = 0) -> Worth:
        ranks = sorted(map(_LOW.__getitem__, cards))
        different = sorted({*ranks, *_lowest_missing(ranks, wilds)} if wilds else set(ranks))
        if len(different) >= 5 and different[4] <= (self.highest or ACE):
            return NOTHING, *_negated(different[4::-1])
        return () if self.highest else _paired((*ranks, *_lowest_missing(ranks, wilds)))


@cache
def _paired(ranks: tuple[int, ...]) -> Worth:
    return max(_negated(_grouped(five)) for five in combinations(ranks, min(5, len(ranks))))


class DeuceToSeven(Ranking):
    """The worst high hand wins. Aces are only high, so A-5-4-3-2 is no straight."""

    low = True

    def worth(self, cards: Sequence[Card], wilds: int = 0) -> Worth:
        if wilds:
            # Two suits in turn, so that wild cards never make a flush.
            other = "S" if cards and suit(cards[0]) != "S" else "H"
            tries = combinations("23456789", wilds)
            return max(
                self.worth([*cards, *(r + s for r, s in zip(ranks, other + "DDDD", strict=False))])
                for ranks in tries
            )
        kind, *ranks = HIGH.worth(cards)
        if kind in (STRAIGHT, STRAIGHT_FLUSH) and ranks == [5]:
            kind, ranks = NOTHING if kind == STRAIGHT else FLUSH, [ACE, 5, 4, 3, 2]
        return _negated((kind, *ranks))


class BadugiLow(Ranking):
    """Only cards of different ranks and suits count. More of them win, and then the lowest."""

    size = 4
    low = True
    heights = _LOW

    def worth(self, cards: Sequence[Card], wilds: int = 0) -> Worth:
        for size in range(len(cards), -1, -1):
            found = [
                sorted([*ranks, *(_lowest_missing(ranks, wilds) if wilds else ())], reverse=True)
                for some in combinations(cards, size)
                if len({card[-1] for card in some}) == size
                and len(ranks := {_LOW[card] for card in some}) == size
            ]
            if found:
                return size + wilds - 4, *_negated(min(found))
        return ()


HIGH: Ranking = High()
# With 36 cards a flush is rarer than a full house, and beats it.
SHORT: Ranking = High(6, (*range(FLUSH), FULL_HOUSE, FLUSH, QUADS, STRAIGHT_FLUSH, FIVE))
EIGHT_OR_BETTER: Ranking = AceToFive(8)
ACE_TO_FIVE: Ranking = AceToFive()
DEUCE_TO_SEVEN: Ranking = DeuceToSeven()
BADUGI: Ranking = BadugiLow()
