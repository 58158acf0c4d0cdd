"""Carousel's state, and the lines of a turn."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from games.carousel.melds import (
    Meld,
    Table,
    cards_of,
    ordered,
    read_face,
    show_meld,
    split_faces,
    spoken,
    swapped,
    with_meld,
)
from games.core.cards import JOKER, UNKNOWN, Cards, show, show_all
from games.core.controls import Control
from games.core.deal import NOBODY, STOCK, Deal, Shift, Zone, hand_of, without
from games.core.errors import Refusal
from games.core.events import CardMove, Move
from games.core.names import listed
from games.core.words import Words

MELDS = Zone("melds")


class State(Struct, frozen=True):
    turn: int
    # The points in each hand, once they have been shown or told.
    left: tuple[int | None, ...]
    table: Table = ()
    draws: int = 0
    laid: bool = False
    # The turns in a row in which nothing was drawn or laid.
    idle: int = 0
    counting: bool = False
    knocker: int = NOBODY
    # Whether play went unrecorded before the knock, so that the known cards say nothing.
    skipped: bool = False


def distinct(deal: Deal[State]) -> bool:
    return bool(deal.rules["distinct-suits"])


def may_lay(deal: Deal[State]) -> bool:
    """Whether the player in turn has drawn, or need not."""
    return bool(deal.state.draws or not deal.cards(STOCK))


def check_may_lay(view: Deal[State], seat: int) -> None:
    if view.ended or view.state.counting:
        raise Refusal("Play is over in this deal.")
    view.game.check_turn(view, seat)
    if not may_lay(view):
        raise Refusal("A turn starts with `draw`.")


def _next_turn(deal: Deal[State]) -> Deal[State]:
    state = deal.state
    idle = 0 if state.draws or state.laid else state.idle + 1
    return deal.but(turn=deal.left_of(state.turn), draws=0, laid=False, idle=idle)


def _read_meld(text: str, words: Words) -> Meld:
    if not (faces := split_faces(text)):
        raise words.puzzled("A meld lacks its cards.")
    return tuple(map(read_face, faces))


class CardDrawn(Move, frozen=True):
    topic = "carousel.card-drawn/1"
    verb = "draw"
    usage = "draw 5H"
    label = "Draw a card"
    draws = 1
    cards: Cards = (UNKNOWN,)

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, (words.card(),)) if words.left else cls(seat)

    def arguments(self, names: Sequence[str]) -> str:
        return "" if UNKNOWN in self.cards else self.cards[0]

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(STOCK, hand_of(self.seat), self.cards)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        draws = deal.state.draws + 1
        return _next_turn(deal) if draws == 3 else deal.but(draws=draws)

    def tell(self, deal: Deal[State]) -> str:
        card = "a card" if UNKNOWN in self.cards else f"the {show(self.cards[0])}"
        third = ", the third, which ends the turn" if deal.state.draws == 2 else ""
        return f"{deal.names[self.seat]} draws {card}{third}."


class Lay(Move, frozen=True):
    """A line that puts cards from the hand on the table."""

    def table(self, deal: Deal[State]) -> Table:
        """The melds as this leaves them."""
        raise NotImplementedError

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(table=self.table(deal), laid=True)


class TableLaid(Lay, frozen=True):
    topic = "carousel.table-laid/1"
    verb = "table"
    usage = "table 5H 6H 7H | 9C 9D JK=9"
    melds: Table

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        parts = " ".join(words.rest()).split("|")
        return cls(seat, tuple(_read_meld(part, words) for part in parts))

    def arguments(self, names: Sequence[str]) -> str:
        return " | ".join(map(" ".join, self.melds))

    def added(self, deal: Deal[State]) -> Cards:
        return without(cards_of(*self.melds), deal.cards(MELDS))

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), MELDS, self.added(deal))]

    def table(self, deal: Deal[State]) -> Table:
        return tuple(map(ordered, self.melds))

    def tell(self, deal: Deal[State]) -> str:
        made = (show_meld(meld) for meld in self.table(deal) if meld not in deal.state.table)
        return f"{deal.names[self.seat]} lays {show_all(self.added(deal))}, making {listed(made)}."


class MeldLaid(Lay, frozen=True):
    topic = "carousel.meld-laid/1"
    verb = "meld"
    usage = "meld 5H 6H 7H"
    faces: Meld

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, _read_meld(" ".join(words.rest()), words))

    def arguments(self, names: Sequence[str]) -> str:
        return " ".join(self.faces)

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), MELDS, cards_of(self.faces))]

    def table(self, deal: Deal[State]) -> Table:
        return (*deal.state.table, ordered(self.faces))

    def tell(self, deal: Deal[State]) -> str:
        number = len(deal.state.table) + 1
        return f"{deal.names[self.seat]} lays {show_meld(ordered(self.faces))} as meld {number}."

    def control(self, view: Deal[State]) -> Control:
        label = f"Meld {spoken(self.faces)}"
        return self.control_with(view, label=label, cards=cards_of(self.faces), tone="main")


class CardsAdded(Lay, frozen=True):
    topic = "carousel.cards-added/1"
    verb = "add"
    usage = "add 8H to 1"
    faces: Meld
    number: int

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        said = []
        while (word := words.word("`to` and a meld's number")).lower() != "to":
            said.append(word)
        return cls(seat, _read_meld(" ".join(said), words), words.number())

    def arguments(self, names: Sequence[str]) -> str:
        return f"{' '.join(self.faces)} to {self.number}"

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), MELDS, cards_of(self.faces))]

    def table(self, deal: Deal[State]) -> Table:
        table, place = deal.state.table, self.number - 1
        return with_meld(table, place, table[place] + self.faces)

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} adds {show_meld(self.faces)} to meld {self.number}."

    def control(self, view: Deal[State]) -> Control:
        label = f"Add {spoken(self.faces)} to {self.number}"
        return self.control_with(view, label=label, cards=cards_of(self.faces), tone="main")


class JokerSwapped(Lay, CardMove, frozen=True):
    topic = "carousel.joker-swapped/1"
    verb = "swap"
    usage = "swap 7H"

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        hand = hand_of(self.seat)
        return [Shift(hand, MELDS, (self.card,)), Shift(MELDS, hand, (JOKER,))]

    def table(self, deal: Deal[State]) -> Table:
        return swapped(deal.state.table, self.card, distinct(deal)) or deal.state.table

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} lays the {show(self.card)} and takes the joker for it."

    def control(self, view: Deal[State]) -> Control:
        label = f"Swap {show(self.card)} for joker"
        return self.control_with(view, label=label, cards=(self.card,), tone="main")


class TurnEnded(Move, frozen=True):
    topic = "carousel.turn-ended/1"
    verb = usage = "end"
    label = "End my turn"
    told = "{name} ends the turn."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return _next_turn(deal)
