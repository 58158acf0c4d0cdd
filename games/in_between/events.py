"""The state of a deal of In-Between, and what can happen in one."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec import Struct

from games.core.cards import ACE_HIGH, Card, Cards, rank, show
from games.core.deal import POT, STOCK, Deal, Payment, Shift, shown_of
from games.core.events import CardsMove, Event, Move, NumberMove
from games.core.names import counted, listed
from games.core.words import Words


class State(Struct, frozen=True):
    # What each finished turn won or lost, from the dealer's left. A turn with no bet is 0.
    results: tuple[int, ...] = ()
    # The bet that waits for its third card.
    bet: int = 0


def player(deal: Deal[State]) -> int:
    """The seat whose turn it is."""
    return deal.seats[len(deal.state.results)]


def shown(deal: Deal[State], seat: int) -> Cards:
    return deal.cards(shown_of(seat))


def height(card: Card) -> int:
    return ACE_HIGH[rank(card)]


def between(cards: Cards) -> range:
    """The heights that win against the first two of these cards."""
    low, high = sorted(map(height, cards[:2]))
    return range(low + 1, high)


def _turn_over(deal: Deal[State], result: int) -> Deal[State]:
    return deal.but(results=(*deal.state.results, result), bet=0)


class CardsTurned(CardsMove, frozen=True):
    """A player's two cards, or the third."""

    topic = "in-between.cards-turned/1"
    verb, usage, by_table = "turn", "turn 4H JS", True

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.cards_or_ranks())

    def arguments(self, names: Sequence[str]) -> str:
        return " ".join(card.removesuffix("?") for card in self.cards)

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return [Shift(STOCK, shown_of(player(deal)), self.cards)]

    def tell(self, deal: Deal[Any]) -> str:
        if deal.state.bet:
            return f"The third card is the {show(self.cards[0])}."
        return f"{deal.names[player(deal)]} is shown {listed(map(show, self.cards))}."


class TurnSkipped(Event, frozen=True):
    topic = "in-between.turn-skipped/1"
    told = "No card lies between those, so {name}'s turn passes."
    seat: int

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return _turn_over(deal, 0)


class Passed(Move, frozen=True):
    topic = "in-between.passed/1"
    verb, usage = "pass", "pass"
    told = "{name} passes."

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return _turn_over(deal, 0)


class BetMade(NumberMove, frozen=True):
    topic = "in-between.bet-made/1"
    verb, usage = "bet", "bet 3"
    least = 1
    chips: int

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return deal.but(bet=self.chips)

    def tell(self, deal: Deal[Any]) -> str:
        # No chip moves until the third card, so nothing else would say that the bet is too big.
        stack = deal.stack(self.seat)
        over = stack is not None and self.chips > stack
        notice = f", though the book has only {stack} for them. The bet stands" * over
        return f"{deal.names[self.seat]} bets {self.chips}{notice}."


class BetWon(Event, frozen=True):
    """The third card falls between. The chips follow as a `PotWon`, which a ruling can award."""

    topic = "in-between.bet-won/1"
    told = "It falls between, so {name} wins the bet."
    seat: int

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return _turn_over(deal, deal.state.bet)


class BetLost(Event, frozen=True):
    topic = "in-between.bet-lost/1"
    seat: int
    chips: int
    # Whether the card hit a post, and the house rule doubles the cost.
    doubled: bool = False
    # What the stack could not cover.
    short: int = 0

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, "bet lost")]

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return _turn_over(deal, -self.chips)

    def tell(self, deal: Deal[Any]) -> str:
        pays = f"{deal.names[self.seat]} pays {counted(self.chips, 'chip')} into the pot"
        if not self.doubled:
            return f"It does not fall between, so {pays}."
        short = ", and has no more" if self.short else ""
        return f"It hits a post, which costs double: {pays}{short}."
