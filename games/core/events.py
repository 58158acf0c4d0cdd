"""What an event is, and the events that every game shares."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from msgspec.structs import astuple, replace

from games.core.cards import UNKNOWN, Card, Cards, show_all
from games.core.controls import Control
from games.core.deal import (
    NOBODY,
    POT,
    STOCK,
    Antes,
    Deal,
    Payment,
    Shift,
    bumped,
    hand_of,
    shown_of,
)
from games.core.facts import Fact
from games.core.names import counted, listed, quoted
from games.core.words import Words


class Event(Fact, frozen=True):
    """Something that happened in a deal. It never judges, so old hands replay under new rules.

    Cards move only by `shifts` and chips only by `payments`, which is how the engine keeps count
    and keeps secrets. An event that can move a card out of someone's sight keeps that card in a
    field called `cards`, and nowhere else.
    """

    # Whether it names no card, and so has nothing to mask even if it moves some out of sight.
    public: ClassVar[bool] = False
    # What `tell` says, where that is always the same but for the `{name}` of the event's seat.
    told: ClassVar[str] = ""

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return ()

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return ()

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        """The rest of what changes, once the cards and chips have moved."""
        return deal

    def tell(self, deal: Deal[Any]) -> str:
        """What happened and why, in a sentence. The deal is as it stood just before."""
        return self.told.format(name=deal.names[getattr(self, "seat", NOBODY)])

    def hidden(self, deal: Deal[Any], viewer: int = NOBODY) -> bool:
        return not self.public and any(
            not deal.can_see(viewer, source) and not deal.can_see(viewer, target)
            for source, target, _ in self.shifts(deal)
        )

    def masked(self) -> "Event":
        """This event as it looks to someone from whom it is hidden."""
        return replace(self, cards=(UNKNOWN,) * len(self.cards))  # type: ignore[attr-defined]

    def stand_in(self) -> "Move | None":
        """The line that says this, if one is needed, in a hand file without the hidden cards."""
        return None


class Move(Event, frozen=True):
    """An event that a line asks for. The game accepts or refuses it, and adds what follows."""

    seat: int

    verb: ClassVar[str]
    # An example, and its pattern where that cannot be made from the example: `soda RANK`.
    usage: ClassVar[str]
    form: ClassVar[str] = ""
    # The words on its button, if not the line itself.
    label: ClassVar[str] = ""
    # Whether this is one of the table's lines, which have no name and no seat.
    by_table: ClassVar[bool] = False
    # Whether a hand file needs this line.
    filed: ClassVar[bool] = True
    # How many `cards` this takes from the stock. When the program deals, it fills them in.
    draws: ClassVar[int] = 0
    # Whether it names all that it depends on, and so still means the same after cards have moved.
    races: ClassVar[bool] = False

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        """The move that the words after the verb ask for."""
        return cls(seat)

    def arguments(self, names: Sequence[str]) -> str:
        return ""

    def line(self, names: Sequence[str], named: bool = True) -> str:
        said = f"{self.verb} {self.arguments(names)}".strip()
        return f"{quoted(names[self.seat])}: {said}" if named and self.seat != NOBODY else said

    def control(self, view: Deal[Any]) -> Control:
        """How a player makes this move: by a button, unless the move says otherwise."""
        line = self.line(view.names, named=False)
        return Control(line, self.label or line[0].upper() + line[1:])

    def control_with(self, view: Deal[Any], **how: Any) -> Control:
        """The usual control, but with these fields."""
        return replace(Move.control(self, view), **how)


class NumberMove(Move, frozen=True):
    """A line that gives one whole number. A subclass declares the field for it first."""

    least: ClassVar[int] = 0

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.number(cls.least))  # type: ignore[call-arg]

    def arguments(self, names: Sequence[str]) -> str:
        return str(astuple(self)[1])


class CardMove(Move, frozen=True):
    """A line that names one card, which everyone sees."""

    card: Card

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.card())

    def arguments(self, names: Sequence[str]) -> str:
        return self.card


class CardsMove(Move, frozen=True):
    """A line that names one card or more."""

    cards: Cards

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.cards())

    def arguments(self, names: Sequence[str]) -> str:
        return " ".join(self.cards)


class CardsShown(Event, frozen=True):
    """Cards from a seat's hand are laid face up in front of it."""

    seat: int
    cards: Cards

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), shown_of(self.seat), self.cards)]


def evolve(deal: Deal[Any], event: Event, checked: bool = False) -> Deal[Any]:
    """The deal after an event. `checked` refuses cards that are not where the event says."""
    after = deal
    for shift in event.shifts(deal):
        if checked:
            after.require(shift.source, shift.cards)
        after = after.shifted(shift)
    for payment in event.payments(deal):
        after = after.paid(payment)
    return event.apply(after)


class CardsDealt(Event, frozen=True):
    topic = "deal.cards-dealt/1"
    seat: int
    cards: Cards

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        places = deal.game.places(self.seat, self.cards)
        return [Shift(STOCK, zone, cards) for zone, cards in places.items()]

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        known = deal.known.copy()
        for zone, cards in deal.game.places(self.seat, self.cards).items():
            known[zone] = tuple(c for c in cards if c != UNKNOWN) if UNKNOWN in cards else cards
        return replace(deal, known=known)

    def tell(self, deal: Deal[Any]) -> str:
        if set(self.cards) == {UNKNOWN}:
            return ""
        return f"{deal.names[self.seat]} is dealt {show_all(self.cards)}."


class StacksChanged(Event, frozen=True):
    """The bank changed someone's stack in the middle of the deal."""

    topic = "deal.stacks-changed/1"
    stacks: tuple[int, ...]

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        pairs = zip(self.stacks, deal.net, strict=True)
        return replace(deal, brought=tuple(stack - net for stack, net in pairs))

    def tell(self, deal: Deal[Any]) -> str:
        changed = (seat for seat, stack in enumerate(self.stacks) if stack != deal.stack(seat))
        stacks = listed(f"{deal.names[seat]} at {self.stacks[seat]}" for seat in changed)
        return stacks and f"The bank now has {stacks}."


class AntePaid(Event, frozen=True):
    topic = "deal.ante-paid/1"
    seat: int
    chips: int

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, "ante")]

    def tell(self, deal: Deal[Any], *before: "AntePaid") -> str:
        """Equal antes just `before` this one are told with it."""
        names = listed(deal.names[ante.seat] for ante in (*before, self))
        return f"{names} ante {self.chips} each." if before else f"{names} antes {self.chips}."


class PaidIn(Event, frozen=True):
    """Someone who joined while the pot rode pays their share. `short` could not be paid."""

    topic = "deal.paid-in/1"
    seat: int
    chips: int
    short: int = 0

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, "share of a riding pot")] * bool(self.chips)

    def tell(self, deal: Deal[Any]) -> str:
        return f"{deal.names[self.seat]} pays in {self.chips} to play for the riding pot."


class PotWon(Event, frozen=True):
    topic = "deal.pot-won/1"
    seat: int
    chips: int

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(POT, self.seat, self.chips, "pot won")]

    def tell(self, deal: Deal[Any]) -> str:
        return f"{deal.names[self.seat]} takes {counted(self.chips, 'chip')} from the pot."


class PotCarried(Event, frozen=True):
    topic = "deal.pot-carried/1"
    chips: int

    def tell(self, deal: Deal[Any]) -> str:
        return f"The pot of {self.chips} stays for the next deal."


class PenaltyPaid(Event, frozen=True):
    """A loser pays a winner beside the pot. `short` is what their stack could not cover."""

    topic = "deal.penalty-paid/1"
    seat: int
    to: int
    chips: int
    why: str
    short: int = 0

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, self.to, self.chips, self.why)] if self.chips else []

    def tell(self, deal: Deal[Any]) -> str:
        short = f", all that they have of the {self.chips + self.short} due" if self.short else ""
        names = deal.names
        return f"{names[self.seat]} pays {names[self.to]} {self.chips} ({self.why}){short}."


class ChipsReturned(Event, frozen=True):
    """A misdeal gives a seat back what it lost or, if negative, takes back what it won."""

    topic = "deal.chips-returned/1"
    seat: int
    chips: int

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        payer, payee = (POT, self.seat) if self.chips > 0 else (self.seat, POT)
        return [Payment(payer, payee, abs(self.chips), "misdeal")]

    def tell(self, deal: Deal[Any]) -> str:
        way = "gets" if self.chips > 0 else "gives"
        return f"{deal.names[self.seat]} {way} back {abs(self.chips)}."


class Scored(Event, frozen=True):
    topic = "deal.scored/1"
    seat: int
    points: int

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, scores=bumped(deal.scores, self.seat, self.points))


class GameWon(Event, frozen=True):
    topic = "deal.game-won/1"
    seats: tuple[int, ...]

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, winners=self.seats)

    def tell(self, deal: Deal[Any]) -> str:
        winners = listed(deal.names[seat] for seat in self.seats)
        return f"{winners} {'win' if len(self.seats) > 1 else 'wins'} the game."


class DealEnded(Event, frozen=True):
    """The deal ends as won, spoiled, redeal, misdeal or played, and says how the next begins."""

    topic = "deal.ended/1"
    outcome: str
    dealer: int
    antes: Antes

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, ended=self, dispute=None)
