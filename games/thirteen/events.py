"""Thirteen's state, and what happens in a deal of it."""

from collections.abc import Sequence

from msgspec import Struct

from games.core.cards import Cards, show_all
from games.core.controls import Control
from games.core.deal import NOBODY, STOCK, Deal, Shift, Zone, hand_of
from games.core.events import CardsMove, CardsShown, Event, Move, NumberMove
from games.core.names import counted
from games.thirteen.plays import in_order, shape_of, why_beats

PILE = Zone("pile")
CLEARED = Zone("cleared")


class State(Struct, frozen=True):
    # NOBODY until it is known who starts.
    turn: int = NOBODY
    begun: bool = False
    # The plays since the pile was last cleared, and whose passes still count.
    pile: tuple[tuple[int, Cards], ...] = ()
    passed: tuple[int, ...] = ()
    instant: tuple[int, ...] = ()
    # Who went out, and the cards that others have said they had left.
    out: int = NOBODY
    left: dict[int, int] = {}

    @property
    def to_beat(self) -> Cards:
        return self.pile[-1][1] if self.pile else ()


def feat(cards: Cards) -> str:
    """What the cards of an instant win are called."""
    return "four 2s" if len(cards) == 4 else "every rank from 3 to ace"


def _next_turn(deal: Deal[State], seat: int, passed: tuple[int, ...]) -> int:
    return next(other for other in deal.after(seat) if other not in passed)


class StarterFound(Event, frozen=True):
    topic = "thirteen.starter-found/1"
    seat: int

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(turn=self.seat)

    def tell(self, deal: Deal[State]) -> str:
        card = "lowest card dealt" if deal.cards(STOCK) else "3♠"
        return f"{deal.names[self.seat]} holds the {card}, and starts."


class WonAtOnce(CardsShown, frozen=True):
    topic = "thirteen.won-at-once/1"

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(instant=(*deal.state.instant, self.seat))

    def tell(self, deal: Deal[State]) -> str:
        name = deal.names[self.seat]
        return f"{name} shows {show_all(self.cards)}, and wins at once with {feat(self.cards)}."


class CardsPlayed(CardsMove, frozen=True):
    topic = "thirteen.cards-played/1"
    verb = "play"
    usage = "play 7S 7H"

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), PILE, self.cards)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        passed = deal.state.passed if deal.rules["lock-out"] else ()
        pile = (*deal.state.pile, (self.seat, self.cards))
        turn = _next_turn(deal, self.seat, passed)
        return deal.but(turn=turn, begun=True, pile=pile, passed=passed)

    def tell(self, deal: Deal[State]) -> str:
        name, cards = deal.names[self.seat], show_all(in_order(self.cards))
        if not deal.state.pile:
            return f"{name} leads {cards}, {shape_of(self.cards)}."
        return f"{name} plays {cards}: {why_beats(self.cards, deal.state.to_beat)}."

    def control(self, view: Deal[State]) -> Control:
        label = f"Play {show_all(self.cards)}"
        return self.control_with(view, label=label, cards=self.cards, tone="main")


class Passed(Move, frozen=True):
    topic = "thirteen.passed/1"
    verb = usage = "pass"
    told = "{name} passes."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        passed = (*deal.state.passed, self.seat)
        return deal.but(turn=_next_turn(deal, self.seat, passed), passed=passed)


class PileCleared(Event, frozen=True):
    topic = "thirteen.pile-cleared/1"
    leader: int

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(PILE, CLEARED, deal.cards(PILE))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(turn=self.leader, pile=(), passed=())

    def tell(self, deal: Deal[State]) -> str:
        return f"Everyone else has passed: the pile is cleared for {deal.names[self.leader]}."


class WentOut(Event, frozen=True):
    topic = "thirteen.went-out/1"
    told = "{name} is the first with no cards."
    seat: int

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(out=self.seat)


class CardsLeft(NumberMove, frozen=True):
    topic = "thirteen.cards-left/1"
    verb = "left"
    usage = "Ben: left 5"
    count: int

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(left=deal.state.left | {self.seat: self.count})

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} has {counted(self.count, 'card')} left."
