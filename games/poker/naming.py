"""Hands in words: what each is called, and why one beats another."""

from collections.abc import Mapping

from games.core.cards import RANKS, Cards
from games.core.names import counted, listed
from games.poker.ranking import (
    ACE,
    BADUGI,
    FIVE,
    FLUSH,
    FULL_HOUSE,
    NOTHING,
    PAIR,
    QUADS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPS,
    TWO_PAIR,
    High,
    Ranking,
    Worth,
)
from games.poker.state import Evaluator

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = dict(enumerate(("ace", *_NUMBERS, "jack", "queen", "king", "ace"), 1))
# {0} is the first rank, and {1} and {2} are the first two in the plural.
_NAMES = {
    NOTHING: "{0} high",
    PAIR: "a pair of {1}",
    TWO_PAIR: "two pair, {1} and {2}",
    TRIPS: "three of a kind, {1}",
    STRAIGHT: "a straight, {0} high",
    FLUSH: "a flush, {0} high",
    FULL_HOUSE: "a full house, {1} full of {2}",
    QUADS: "four of a kind, {1}",
    STRAIGHT_FLUSH: "a straight flush, {0} high",
    FIVE: "five of a kind, {1}",
}


def _parts(ranking: Ranking, worth: Worth) -> tuple[int, list[int]]:
    kind, *ranks = map(abs, worth)
    return ranking.kinds[kind] if isinstance(ranking, High) else kind, ranks


def _plural(height: int) -> str:
    return "sixes" if height == 6 else _WORDS[height] + "s"


def name_of(ranking: Ranking, worth: Worth) -> str:
    """`two pair, aces and nines`, `8-6-4-2-A low`."""
    if not worth:
        return "no low"
    kind, ranks = _parts(ranking, worth)
    spelt = "-".join(RANKS[height - 2] for height in ranks)
    if ranking is BADUGI:
        return f"{spelt}, only {counted(len(ranks), 'card')}" if kind else f"{spelt} badugi"
    if ranking.low and kind == NOTHING:
        return f"{spelt} low"
    if (kind, ranks) == (STRAIGHT_FLUSH, [ACE]):
        return "a royal flush"
    return _NAMES[kind].format(_WORDS[ranks[0]], *map(_plural, ranks))


def _why_better(ranking: Ranking, winner: str, best: Worth, loser: str, worse: Worth) -> str:
    """Why one player's hand beats another's, to follow a colon."""
    name, other = name_of(ranking, best), name_of(ranking, worse)
    if not worse:
        return f"{winner} has {name}, and {loser} has none"
    if name != other:
        return f"{winner} has {name}; {loser} has {other}"
    return f"both have {name}; {winner}'s {_kicker(best, loser, worse)}"


def _kicker(best: Worth, loser: str, worse: Worth) -> str:
    mine, theirs = next((a, b) for a, b in zip(best, worse, strict=True) if a != b)
    return f"{_WORDS[abs(mine)]} plays against {loser}'s {_WORDS[abs(theirs)]}"


def holding(evaluator: Evaluator, own: Cards, board: Cards = ()) -> str:
    """What a player has: in a high-low game, the high hand and any low."""
    worths = ((ranking, evaluator.worth(ranking, own, board)) for ranking in evaluator.rankings)
    return ", and ".join(name_of(ranking, worth) for ranking, worth in worths if worth)


def explain(ranking: Ranking, hands: Mapping[str, Worth]) -> str:
    """Why the best of these players' hands wins, or that it ties."""
    first, *others = sorted(hands, key=hands.__getitem__, reverse=True)
    name = name_of(ranking, hands[first])
    if tied := [other for other in others if hands[other] == hands[first]]:
        tie = f"{listed([first, *tied])} {'all' if tied[1:] else 'both'} have {name}"
        # Someone whose hand has the same name will ask why they have no share.
        for other in others[len(tied) :][:1]:
            if name_of(ranking, hands[other]) == name:
                tie += f"; their {_kicker(hands[first], other, hands[other])}"
        return tie
    if not others:
        return f"{first} has {name}"
    return _why_better(ranking, first, hands[first], others[0], hands[others[0]])
