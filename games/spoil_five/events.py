"""Spoil Five's state, and its lines besides `play`."""

from collections.abc import Sequence
from typing import Any, Self

from games.core.cards import SUIT_NAMES, UNKNOWN, Card, rank, show, suit
from games.core.controls import Control
from games.core.deal import NOBODY, STOCK, Deal, Shift, Zone, hand_of
from games.core.events import CardMove, CardsMove, Event, Move
from games.core.tricks import Tricks
from games.core.words import Words
from games.spoil_five.ranking import RANKINGS, CardOrder

TURNED = Zone("turned")
DISCARD = Zone("discard")


class State(Tricks, frozen=True):
    turned: Card = ""
    # Who has said `rob` or `decline`, and which.
    claimant: int = NOBODY
    robbed: bool = False
    jinker: int = NOBODY

    @property
    def ranking(self) -> CardOrder:
        return RANKINGS[suit(self.turned)]

    @property
    def ace_turned(self) -> bool:
        return rank(self.turned) == "A"


def _ace_shown(deal: Deal[State], seat: int) -> list[Shift]:
    """Claiming the turned card tells the table who was dealt the ace of trumps."""
    if not deal.state.turned or deal.state.ace_turned:
        return []
    return [Shift(hand_of(seat), hand_of(seat), (deal.state.ranking.ace,))]


def _claimant(deal: Deal[State], seat: int) -> str:
    right = "as dealer" if deal.state.ace_turned else f"dealt the {show(deal.state.ranking.ace)}"
    return f"{deal.names[seat]}, {right},"


class TrumpsTurned(CardMove, frozen=True):
    topic = "spoil-five.trumps-turned/1"
    verb = "turn"
    usage = "turn 9H"
    by_table = True

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return [Shift(STOCK, TURNED, (self.card,))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(turned=self.card)

    def tell(self, deal: Deal[State]) -> str:
        return f"The {show(self.card)} is turned, so {SUIT_NAMES[suit(self.card)]} are trumps."


class Robbed(CardsMove, frozen=True):
    """A seat takes the turned card, and gives up the one in `cards`."""

    topic = "spoil-five.robbed/1"
    verb = "rob"
    usage = "rob 3C"

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, (words.card(),))

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        hand, turned = hand_of(self.seat), deal.cards(TURNED)
        # An unseen discard may be the ace itself, so then the ace is not known to be in the hand.
        shown = [] if UNKNOWN in self.cards else _ace_shown(deal, self.seat)
        return [*shown, Shift(hand, DISCARD, self.cards), Shift(TURNED, hand, turned)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(claimant=self.seat, robbed=True)

    def tell(self, deal: Deal[State]) -> str:
        given = "a card, face down" if UNKNOWN in self.cards else f"the {show(self.cards[0])}"
        taken = show(deal.state.turned)
        return f"{_claimant(deal, self.seat)} robs the {taken} and gives up {given}."

    def control(self, view: Deal[Any]) -> Control:
        label = f"Rob, giving up {show(self.cards[0])}"
        return self.control_with(view, label=label, cards=self.cards, tone="main")


class RobDeclined(Move, frozen=True):
    topic = "spoil-five.rob-declined/1"
    verb = usage = "decline"
    public = True

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return _ace_shown(deal, self.seat)

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(claimant=self.seat)

    def tell(self, deal: Deal[State]) -> str:
        return f"{_claimant(deal, self.seat)} declines to rob the {show(deal.state.turned)}."


class Stopped(Move, frozen=True):
    topic = "spoil-five.stopped/1"
    verb = usage = "stop"
    told = "{name} stops at three tricks."


class Jinked(Move, frozen=True):
    topic = "spoil-five.jinked/1"
    verb = usage = "jink"
    told = "{name} jinks: all five tricks, or nothing."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(jinker=self.seat)


class Spoiled(Event, frozen=True):
    topic = "spoil-five.spoiled/1"

    def tell(self, deal: Deal[State]) -> str:
        if deal.state.jinker != NOBODY:
            return f"{deal.names[deal.state.jinker]} jinked and lost a trick: the deal is spoiled."
        return "Nobody took three tricks: the deal is spoiled."
