"""Kemps' state, its lines, and the events that settle a call."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from games.core.cards import UNKNOWN, Card, Cards, rank, show, show_all
from games.core.controls import Control
from games.core.deal import NOBODY, STOCK, Deal, Shift, Zone, hand_of
from games.core.events import CardsMove, CardsShown, Event, Move
from games.core.names import listed, quoted
from games.core.words import Words

GRID = Zone("grid")
SWEPT = Zone("swept")


class Swaps(Struct, frozen=True):
    """What everyone has seen of one seat's swaps, summed up so that it does not grow with them."""

    count: int = 0
    given: frozenset[Card] = frozenset()
    # How often each card was seen taken, less how often it was then seen given up.
    kept: dict[Card, int] = {}
    last_rank: str = ""
    # For each rank, whether the first card taken of it was the only one in the grid.
    lone: dict[str, bool] = {}

    def after(self, given: Card, taken: Card, lone: bool) -> "Swaps":
        kept = self.kept | {given: max(self.kept.get(given, 0) - 1, 0)}
        kept[taken] = kept.get(taken, 0) + 1
        firsts = {rank(taken): lone} | self.lone
        return Swaps(self.count + 1, self.given | {given}, kept, rank(taken), firsts)


class State(Struct, frozen=True):
    swaps: tuple[Swaps, ...]
    # Who last took each card.
    takers: dict[Card, int] = {}
    # The face-up cards in their places, which the zone does not keep.
    grid: Cards = ()
    grids: int = 0
    done: tuple[int, ...] = ()
    caller: int = NOBODY
    # The seats of which one must hold four of a kind for the call to be right.
    called: tuple[int, ...] = ()


def partner(deal: Deal[State], seat: int) -> int:
    return (seat + len(deal.names) // 2) % len(deal.names)


def team(deal: Deal[State], seat: int) -> tuple[int, int]:
    return seat, partner(deal, seat)


def _spoken(card: Card) -> str:
    return "a card that nobody noted" if card == UNKNOWN else f"the {show(card)}"


class GridLaid(CardsMove, frozen=True):
    topic = "kemps.grid-laid/1"
    verb = "grid"
    usage = "grid 2C 9H 9S KD"
    by_table = True

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(STOCK, GRID, self.cards)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(grid=self.cards, grids=deal.state.grids + 1)

    def tell(self, deal: Deal[State]) -> str:
        last = ", the last," if len(deal.cards(STOCK)) == len(self.cards) else ""
        return f"Grid {deal.state.grids + 1}{last} is {show_all(self.cards)}."


class GridSwept(Move, frozen=True):
    topic = "kemps.grid-swept/1"
    verb = usage = "sweep"
    by_table = True

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(GRID, SWEPT, deal.cards(GRID))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(grid=(), done=())

    def tell(self, deal: Deal[State]) -> str:
        over = "" if deal.cards(STOCK) else " The stock is empty, so nobody scores."
        return f"The grid is swept away.{over}"


class CardSwapped(Move, frozen=True):
    topic = "kemps.card-swapped/1"
    verb = "swap"
    usage = "swap 5H for 9H"
    races = True
    given: Card
    taken: Card

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        given = words.card()
        words.keyword("for")
        return cls(seat, given, words.card())

    def arguments(self, names: Sequence[str]) -> str:
        return f"{self.given} for {self.taken}"

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        hand = hand_of(self.seat)
        return [Shift(hand, GRID, (self.given,)), Shift(GRID, hand, (self.taken,))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        grid = list(deal.state.grid)
        lone = [rank(card) for card in grid].count(rank(self.taken)) == 1
        grid[grid.index(self.taken if self.taken in grid else UNKNOWN)] = self.given
        swaps, takers = list(deal.state.swaps), deal.state.takers | {self.taken: self.seat}
        swaps[self.seat] = swaps[self.seat].after(self.given, self.taken, lone)
        return deal.but(grid=tuple(grid), swaps=tuple(swaps), takers=takers, done=())

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} gives {_spoken(self.given)} for {_spoken(self.taken)}."

    def control(self, view: Deal[State]) -> Control:
        return self.control_with(view, cards=(self.given,), spots=(self.taken,))


class DoneSaid(Move, frozen=True):
    topic = "kemps.done-said/1"
    verb = usage = "done"
    filed = False
    told = "{name} is done with this grid."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(done=(*deal.state.done, self.seat))


class KempsCalled(Move, frozen=True):
    topic = "kemps.kemps-called/1"
    verb = usage = "kemps"
    races = True
    told = "{name} calls kemps."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(caller=self.seat, called=(partner(deal, self.seat),))

    def control(self, view: Deal[State]) -> Control:
        return self.control_with(view, label="Kemps!", tone="call")


class CutCalled(Move, frozen=True):
    """A call that an opposing team has four of a kind. With two teams it may name NOBODY."""

    topic = "kemps.cut-called/1"
    verb = "cut"
    usage = "cut Ben"
    races = True
    against: int = NOBODY

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.seat()) if words.left else cls(seat)

    def arguments(self, names: Sequence[str]) -> str:
        return "" if self.against == NOBODY else quoted(names[self.against])

    def called(self, deal: Deal[State]) -> tuple[int, int]:
        return team(deal, deal.left_of(self.seat) if self.against == NOBODY else self.against)

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(caller=self.seat, called=self.called(deal))

    def tell(self, deal: Deal[State]) -> str:
        others = listed(deal.names[seat] for seat in self.called(deal))
        return f"{deal.names[self.seat]} cuts {others}."

    def control(self, view: Deal[State]) -> Control:
        whom = "" if self.against == NOBODY else view.names[self.against]
        return self.control_with(view, label="Cut!", tone="call", note=whom)


class RightSaid(Move, frozen=True):
    topic = "kemps.right-said/1"
    verb = usage = "right"
    by_table = True


class WrongSaid(Move, frozen=True):
    topic = "kemps.wrong-said/1"
    verb = usage = "wrong"
    by_table = True


class CalledHandShown(CardsShown, frozen=True):
    topic = "kemps.hand-opened/1"

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} shows {show_all(self.cards)}."


class CallSettled(Event, frozen=True):
    topic = "kemps.call-settled/1"
    right: bool

    def tell(self, deal: Deal[State]) -> str:
        called = [deal.names[seat] for seat in deal.state.called]
        callers = listed(deal.names[seat] for seat in team(deal, deal.state.caller))
        if self.right:
            return f"Right: {listed(called, 'or')} has four of a kind. {callers} gain a point."
        lack = f"neither {listed(called, 'nor')} has" if called[1:] else f"{called[0]} lacks"
        return f"Wrong: {lack} four of a kind. {callers} lose a point."
