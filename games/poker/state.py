"""What a variant declares, where its cards lie, and what is public in a hand of it."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from games.betting.events import Tiers
from games.betting.rounds import Round
from games.betting.wagers import Wagers
from games.core.cards import Card, Cards
from games.core.deal import Deal, Zone, hand_of, shown_of
from games.poker.ranking import Ranking, Worth

BOARD, MUCK = Zone("board"), Zone("muck")
UP, DOWN = "u", "d"


def up_of(seat: int) -> Zone:
    return Zone("up", seat)


def discards_of(seat: int) -> Zone:
    """Cards thrown in a draw. They reach the muck only once they have been replaced."""
    return Zone("discards", seat)


class Street(NamedTuple):
    """What is dealt before a round of betting: to each player `down` or `up`, or to the board."""

    name: str
    down: int = 0
    up: int = 0
    board: int = 0
    draw: bool = False


class Evaluator(Struct, frozen=True):
    """How a variant values hands. With two `rankings`, the pot is split high and low."""

    rankings: tuple[Ranking, ...]
    # How many of a player's own cards must play, if that is fixed.
    uses: int = 0
    wild: frozenset[Card] = frozenset()

    def worth(self, ranking: Ranking, own: Sequence[Card], board: Sequence[Card] = ()) -> Worth:
        if self.uses:
            shared = combinations(board, min(len(board), ranking.size - self.uses))
            return ranking.best_joined(combinations(own, self.uses), shared)
        return self._worth(ranking, (*own, *board))

    def best(self, ranking: Ranking, own: Sequence[Card], board: Sequence[Card] = ()) -> Cards:
        """The cards that play, those that matter most first."""
        cards = max(self._fives(ranking, own, board), key=lambda five: self._worth(ranking, five))
        worth = self._worth(ranking, cards)
        if not worth:
            return ()
        order = [abs(number) for number in worth[1:]]
        # In a badugi, a card that adds nothing does not play.
        some = combinations(cards, min(len(cards), len(order)) if ranking.size == 4 else len(cards))
        cards = max(some, key=lambda few: self._worth(ranking, few))

        def place(card: Card) -> tuple[bool, int, int]:
            height = ranking.heights[card]
            first = order.index(height) if height in order else len(order)
            return card not in self.wild, first, (order[0] - height) % 13

        return tuple(sorted(cards, key=place))

    def _worth(self, ranking: Ranking, cards: Sequence[Card]) -> Worth:
        if not self.wild:
            return ranking.worth(cards)
        natural = [card for card in cards if card not in self.wild]
        return ranking.worth(natural, min(len(cards) - len(natural), ranking.size))

    def _fives(self, ranking: Ranking, own: Sequence[Card], board: Sequence[Card]) -> list[Cards]:
        if not self.uses:
            return list(combinations((*own, *board), min(ranking.size, len(own) + len(board))))
        shared = list(combinations(board, min(len(board), ranking.size - self.uses)))
        return [mine + rest for mine in combinations(own, self.uses) for rest in shared]


class HandTerms(Struct, frozen=True):
    """What a hand is played by, from its variant and house rules."""

    streets: tuple[Street, ...]
    evaluator: Evaluator
    limit: str
    # The smallest bet in the early rounds, and in the late ones.
    small_bet: int
    big_bet: int
    bring_in: int = 0
    # A PHH record is taken as written: a hand counts only once it is shown, and a short blind
    # is called at what was posted.
    as_written: bool = False

    @property
    def stud(self) -> bool:
        return bool(self.streets[0].up)

    def smallest(self, street: int) -> int:
        return self.small_bet if street < len(self.streets) // 2 else self.big_bet


class State(Struct, frozen=True):
    terms: HandTerms
    wagers: Wagers
    round: Round
    street: int = 0
    # For each seat, the faces of the cards that it is due, or has had but nobody has named.
    due: tuple[str, ...] = ()
    # The seats that have still to discard, and how many cards each took in the last draw.
    drawing: tuple[int, ...] = ()
    drew: dict[int, int] = {}
    # Whether the stock has run short, so that mucked cards may come back.
    reshuffled: bool = False
    showdown: bool = False
    # The seats that gave up at the showdown, in order, and the low hands by the table's word.
    mucked: tuple[int, ...] = ()
    lows: Tiers = ()


PokerDeal: TypeAlias = Deal[State]


@cache
def zones_of(seat: int) -> tuple[Zone, Zone, Zone]:
    return hand_of(seat), shown_of(seat), up_of(seat)


def cards_of(deal: PokerDeal, seat: int) -> Cards:
    """All of a seat's own cards: hidden, shown and dealt face up."""
    hand, shown, up = zones_of(seat)
    return deal.cards(hand) + deal.cards(shown) + deal.cards(up)


def contenders(deal: PokerDeal) -> list[int]:
    """The seats that have neither folded nor mucked, clockwise from the dealer's left."""
    state = deal.state
    return [s for s in deal.seats if s not in state.wagers.folded and s not in state.mucked]


def brings_in(deal: PokerDeal) -> bool:
    """Whether the hand waits for the bring-in."""
    state = deal.state
    return bool(state.terms.bring_in and not state.street and not state.round.faced)
