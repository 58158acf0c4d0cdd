"""Trash's state, and what happens in a deal of it."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from games.core.cards import UNKNOWN, Card, Cards, show, show_all
from games.core.controls import Control
from games.core.deal import NOBODY, STOCK, Deal, Shift, without
from games.core.events import CardMove, CardsMove, Event, Move, NumberMove
from games.core.names import counted
from games.core.words import Words
from games.trash.slots import DISCARDS, IN_PLAY, face_down, showing, slot_count, under, why_homeless


class State(Struct, frozen=True):
    turn: int
    # The slot whose uncovered card nobody has named yet, or 0.
    unnamed: int = 0
    # Who last drew or took, and the known cards that they uncovered, which `flip` may repeat.
    mover: int = NOBODY
    uncovered: Cards = ()


class CardDrawn(CardsMove, frozen=True):
    topic = "trash.card-drawn/1"
    verb = "draw"
    usage = "draw 5H"
    draws = 1
    cards: Cards = ()

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, (words.card(),) if words.left else ())

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(STOCK, IN_PLAY, self.cards)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(mover=self.seat, uncovered=())

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} draws the {show_all(self.cards)}."

    def control(self, view: Deal[State]) -> Control:
        return self.control_with(view, spots=(self.verb,))


class DiscardTaken(Move, frozen=True):
    topic = "trash.discard-taken/1"
    verb = usage = "take"

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(DISCARDS, IN_PLAY, deal.cards(DISCARDS)[-1:])]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(mover=self.seat, uncovered=())

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[self.seat]} takes the discarded {show(deal.cards(DISCARDS)[-1])}."

    def control(self, view: Deal[State]) -> Control:
        return self.control_with(view, spots=(self.verb,))


class SlotChosen(NumberMove, frozen=True):
    topic = "trash.slot-chosen/1"
    verb = "place"
    usage = "place 7"
    slot: int

    def tell(self, deal: Deal[State]) -> str:
        if len(face_down(deal, self.seat)) == 1:
            return f"A jack goes anywhere, and only slot {self.slot} is left."
        return f"A jack goes anywhere, and {deal.names[self.seat]} picks slot {self.slot}."

    def control(self, view: Deal[State]) -> Control:
        return self.control_with(view, spots=(str(self.slot),), area=self.seat)


class CardPlaced(Event, frozen=True):
    """A card goes in a slot. `freed` lay there: a jack, a face-down card, or an unnamed `??`."""

    topic = "trash.card-placed/1"
    seat: int
    slot: int
    card: Card
    freed: Card

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        place = showing(self.seat, self.slot)
        placed = Shift(IN_PLAY, place, (self.card,))
        if self.freed == UNKNOWN:
            return [placed]
        source = place if deal.cards(place) else under(self.seat, self.slot)
        return [placed, Shift(source, IN_PLAY, (self.freed,))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        if self.freed == UNKNOWN:
            return deal.but(unnamed=self.slot)
        return deal.but(uncovered=(*deal.state.uncovered, self.freed))

    def tell(self, deal: Deal[State]) -> str:
        card, freed = show(self.card), show(self.freed)
        if deal.cards(showing(self.seat, self.slot)):
            return f"The {card} takes slot {self.slot} from the {freed}, which is played again."
        uncovers = "" if self.freed == UNKNOWN else f" and uncovers the {freed}"
        return f"The {card} goes in slot {self.slot}{uncovers}."


class CardFlipped(CardMove, frozen=True):
    topic = "trash.card-flipped/1"
    verb = "flip"
    usage = "flip 7H"

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        if self.card in deal.state.uncovered:
            return ()
        return [Shift(under(self.seat, deal.state.unnamed), IN_PLAY, (self.card,))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        if self.card in deal.state.uncovered:
            return deal.but(uncovered=without(deal.state.uncovered, (self.card,)))
        return deal.but(unnamed=0)

    def tell(self, deal: Deal[State]) -> str:
        if self.card in deal.state.uncovered:
            return f"The {show(self.card)} was known already."
        return f"That uncovers the {show(self.card)}."


class CardDiscarded(Event, frozen=True):
    topic = "trash.card-discarded/1"
    seat: int
    card: Card

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(IN_PLAY, DISCARDS, (self.card,))]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(turn=deal.left_of(self.seat))

    def tell(self, deal: Deal[State]) -> str:
        why = why_homeless(deal, self.seat, self.card)
        return f"{deal.names[self.seat]} discards the {show(self.card)}: {why}."


class DiscardsGathered(Event, frozen=True):
    topic = "trash.discards-gathered/1"
    told = "The stock has run out, so all but the top discard are shuffled into a new one."

    def shifts(self, deal: Deal[State]) -> Sequence[Shift]:
        return [Shift(DISCARDS, STOCK, deal.cards(DISCARDS)[:-1])]


class DealWon(Event, frozen=True):
    topic = "trash.deal-won/1"
    seat: int

    def tell(self, deal: Deal[State]) -> str:
        name, slots = deal.names[self.seat], slot_count(deal.opening, self.seat) - 1
        if not slots:
            return f"{name} has won with a single slot."
        return f"{name} wins the deal, and goes down to {counted(slots, 'slot')}."
