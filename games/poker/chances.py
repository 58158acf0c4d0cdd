"""A seat's chances, found by dealing out the rest of the hand many times from its own view."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import chain, count
from random import Random

from games.core.cards import UNKNOWN, Cards
from games.poker.drawing import kept
from games.poker.ranking import Ranking, Worth
from games.poker.state import BOARD, PokerDeal, cards_of

# The most draws that it takes to imagine a hand that would have thrown so few cards.
_MOST_REDRAWS = 8


class Trials:
    """Showdowns against `rivals`. Each seat there has a number, and holds the best of that many
    random hands. Rivals' cards may clash with each other's, which is quicker and matters little."""

    def __init__(self, view: PokerDeal, seat: int, rivals: Mapping[int, int], luck: Random) -> None:
        state, streets = view.state, view.state.terms.streets
        self.evaluator = state.terms.evaluator
        self.own, self.board = cards_of(view, seat), view.cards(BOARD)
        seen = {card for cards in view.zones.values() for card in cards}
        unseen = [card for card in view.game.pack(len(view.names)) if card not in seen]
        self.stream = chain.from_iterable(luck.choices(unseen, k=200) for _ in count())
        to_come = streets[state.street + 1 :]
        self.size = len(self.own) + sum(street.down + street.up for street in to_come)
        self.places = len(self.board) + sum(street.board for street in to_come)
        self.draws = sum(street.draw for street in to_come)
        first = self.evaluator.rankings[0]
        self.worths = [self._valuer(ranking) for ranking in self.evaluator.rankings]
        self.promise: Callable[[Cards], Worth] = self._low_promise
        if not (self.draws and first.low):
            self.promise = lambda hand: self.worths[0](hand, self.board)
        self.rivals = [
            (tuple(c for c in cards_of(view, each) if c != UNKNOWN), best_of, state.drew.get(each))
            for each, best_of in rivals.items()
        ]

    @property
    def cost(self) -> int:
        """Roughly the work of one trial, where valuing a hand of hold'em is 1."""
        hands = 1 + sum(best_of + (best_of > 1) for _, best_of, _ in self.rivals)
        drawn = self.draws or any(drew is not None for *_, drew in self.rivals)
        return (
            hands * (5 if self.evaluator.uses or drawn else 1) * (6 if self.evaluator.wild else 1)
        )

    def share(self) -> float:
        """The seat's share of the pot in one showdown."""
        board = self._filled(self.board, self.places)
        hands = [self._played(self.own, board)]
        for showing, best_of, drew in self.rivals:
            hand = self._guess(showing, drew, board)
            if best_of > 1:
                more = [self._guess(showing, drew, board) for _ in range(best_of - 1)]
                hand = max(hand, *more, key=self.promise)
            hands.append(self._played(hand, board))
        halves = []
        for worth in self.worths:
            worths = [worth(hand, board) for hand in hands]
            if top := max(worths):
                halves.append((worths[0] == top) / worths.count(top))
        return sum(halves) / len(halves)

    def _valuer(self, ranking: Ranking) -> Callable[[Cards, Cards], Worth]:
        if self.evaluator.uses or self.evaluator.wild:
            return partial(self.evaluator.worth, ranking)
        return lambda own, board: ranking.worth(own + board)

    def _filled(self, cards: Cards, size: int, taken: Cards = ()) -> Cards:
        while len(cards) < size:
            if (card := next(self.stream)) not in cards and card not in taken:
                cards += (card,)
        return cards

    def _guess(self, showing: Cards, drew: int | None, board: Cards) -> Cards:
        """A hand that fits what a rival shows, and how many cards it last drew."""
        size = len(self.own)
        hand = self._filled(showing, size, board)
        if drew is None:
            return hand
        for _ in range(_MOST_REDRAWS):
            keep = kept(self.evaluator, hand, not self.draws)
            hand = self._filled(keep, size, hand)
            if size - len(keep) <= drew:
                break
        return hand

    def _low_promise(self, hand: Cards) -> Worth:
        """A low with a draw to come is as good as the number of cards that it keeps."""
        return len(kept(self.evaluator, hand, self.draws == 1)), *self.worths[0](hand, ())

    def _played(self, hand: Cards, board: Cards) -> Cards:
        for left in range(self.draws, 0, -1):
            hand = self._filled(kept(self.evaluator, hand, left == 1), self.size, hand)
        return self._filled(hand, self.size, board)
