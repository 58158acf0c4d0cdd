"""Who wins with these cards and, if more are to come, how often."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random

from games.core.cards import UNKNOWN, Card, Cards, show
from games.core.deal import without
from games.core.errors import Refusal
from games.core.names import counted, listed
from games.core.showdown import Holding, Showdown
from games.poker.naming import explain, holding
from games.poker.ranking import Worth
from games.poker.state import Evaluator, HandTerms

# Every way that the cards can come is tried, up to this many. Beyond that, some at random.
MOST_TRIES = 20_000


def compare(terms: HandTerms, pack: Cards, hands: Mapping[str, Cards], board: Cards) -> Showdown:
    evaluator, names = terms.evaluator, list(hands)
    size, places = _check(terms, pack, hands, board)
    known = [without(cards, (UNKNOWN,) * size) for cards in (*hands.values(), board)]
    lacking = [size - len(cards) for cards in known[:-1]] + [places - len(known[-1])]
    stock = without(pack, (card for cards in known for card in cards))
    if sum(lacking) > len(stock):
        raise Refusal(f"The pack has too few cards for {len(hands)} hands. Leave some out.")
    outcomes: Counter[tuple[tuple[int, ...], ...]] = Counter()
    ways = _ways(len(stock), lacking)
    # An Omaha hand is sixty hands in one, so fewer are tried.
    tries = MOST_TRIES // (4 if evaluator.uses else 1)
    deals = _deals(stock, lacking) if ways <= MOST_TRIES else _sample(stock, lacking, tries)
    for *drawn, shared in deals:
        whole = [cards + more for cards, more in zip(known, drawn, strict=False)]
        outcomes[_winners(evaluator, whole, known[-1] + shared)] += 1
    shares = [Fraction(0)] * len(names)
    for halves, times in outcomes.items():
        for winners in halves:
            for place in winners:
                shares[place] += Fraction(times, outcomes.total() * len(halves) * len(winners))
    holdings = {
        name: _holding(evaluator, cards, known[-1], float(share))
        for name, cards, share in zip(names, known, shares, strict=False)
    }
    if any(lacking):
        how = f"all {ways:,}" if ways <= MOST_TRIES else f"{tries:,} random"
        return Showdown(
            [], holdings, f"Average shares of the pot, over {how} ways to deal the rest."
        )
    winners_ = [name for name, share in zip(names, shares, strict=True) if share]
    return Showdown(winners_, holdings, _why(evaluator, hands, board, next(iter(outcomes))))


def _check(
    terms: HandTerms, pack: Cards, hands: Mapping[str, Cards], board: Cards
) -> tuple[int, int]:
    """How many cards a hand has in the end, and how many the board."""
    places = sum(street.board for street in terms.streets)
    size = sum(street.down + street.up for street in terms.streets)
    if terms.stud and len(board) == 1:
        size, places = size - 1, 1
    if len(board) > places:
        room = f"a board of {places} cards, not {len(board)}" if places else "no board"
        raise Refusal(f"This game has {room}.")
    for name, cards in hands.items():
        if len(cards) > size or (len(cards) < size and not terms.stud):
            raise Refusal(
                f"A hand has {size} cards, but {name} has {counted(len(cards), 'card')}. "
                "Write ?? for one that is not known."
            )
    seen = Counter(card for cards in (*hands.values(), board) for card in cards if card != UNKNOWN)
    for card, times in seen.items():
        if card not in pack:
            raise Refusal(f"This game's pack has no {show(card)}.")
        if times > 1:
            raise Refusal(f"The {show(card)} is given twice, and the pack has only one.")
    return size, places


def _ways(stock: int, lacking: Sequence[int]) -> int:
    return comb(stock, lacking[0]) * _ways(stock - lacking[0], lacking[1:]) if lacking else 1


def _deals(stock: Cards, lacking: Sequence[int]) -> Iterator[tuple[Cards, ...]]:
    for cards in combinations(stock, lacking[0]):
        for rest in _deals(without(stock, cards), lacking[1:]) if lacking[1:] else [()]:
            yield cards, *rest


def _sample(stock: Cards, lacking: Sequence[int], tries: int) -> Iterator[tuple[Cards, ...]]:
    # A fixed seed gives the same question the same answer.
    luck = Random(0)
    for _ in range(tries):
        drawn: list[Card] = luck.sample(stock, sum(lacking))
        yield tuple(tuple(drawn.pop() for _ in range(count)) for count in lacking)


def _winners(
    evaluator: Evaluator, hands: Sequence[Cards], board: Cards
) -> tuple[tuple[int, ...], ...]:
    """For each half of the pot that someone wins, the places of the hands that do."""
    halves = []
    for ranking in evaluator.rankings:
        worths = [evaluator.worth(ranking, cards, board) for cards in hands]
        if top := max(worths):
            halves.append(tuple(place for place, worth in enumerate(worths) if worth == top))
    return tuple(halves)


def _holding(evaluator: Evaluator, cards: Cards, board: Cards, share: float) -> Holding:
    if len(cards) < max(evaluator.uses, 1):
        return Holding("not known", cards, share)
    best, *low = (evaluator.best(ranking, cards, board) for ranking in evaluator.rankings)
    return Holding(holding(evaluator, cards, board), best, share, *low)


def _why(
    evaluator: Evaluator, hands: Mapping[str, Cards], board: Cards, halves: Sequence[Sequence[int]]
) -> str:
    told, names = [], list(hands)
    parts = [" the high half", " the low half"] if halves[1:] else [""]
    for ranking, places, part in zip(evaluator.rankings, halves, parts, strict=False):
        worths: dict[str, Worth] = {n: evaluator.worth(ranking, c, board) for n, c in hands.items()}
        verb = f"split{part or ' the pot'}" if places[1:] else f"wins{part}"
        who = listed(names[place] for place in places)
        why = explain(ranking, worths)
        told.append(f"{who} {verb}: {why.removeprefix(f'{who} ') if places[1:] else why}.")
    return " ".join(told + ["Nobody has a low."] * (len(halves) < len(evaluator.rankings)))
