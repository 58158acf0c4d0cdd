"""What the host can do from a phone, and what a player can ask for.

An `Action` is one such thing. An `Offer` puts it on a phone, which draws any offer in the same way.
To add one, subclass `Action`, list it in `Known`, and yield it from `cli.web.offers`.
"""

from contextlib import suppress
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from cli.wording import worth_aside
from games.core.errors import Refusal
from games.core.names import counted, listed
from ledger import Book, CannotClose, Effect, PlayerStatus

Number = Annotated[int, Meta(ge=0, lt=10**13)]


class Action(Struct, frozen=True, kw_only=True, tag=True, tag_field="kind"):
    """Something to enter in the book, about the player `name`.

    `basis` is what `figures` gave when it was offered. If they have changed since, someone else
    has done it or it now means something else, so it is refused.
    """

    name: str = ""
    basis: str = ""
    # Why it no longer stands.
    stale: ClassVar[str] = "the book has changed since"

    def figures(self, book: Book) -> object:
        """The part of the book that it rests on."""
        raise NotImplementedError

    def do(self, book: Book) -> Effect:
        raise NotImplementedError

    def tell(self, book: Book) -> str:
        """What a player is asking, if it is something that players ask."""
        raise NotImplementedError

    def afterwards(self, book: Book) -> None:
        """Whatever must wait until it is saved."""

    @property
    def subject(self) -> str:
        """A player's later request on the same subject replaces the earlier."""
        return type(self).__name__

    def blank(self) -> Self:
        """The same, without any number that a keypad gives."""
        return self

    def offered(self, book: Book) -> Self:
        return replace(self, basis=repr(self.figures(book)))

    def check(self, book: Book) -> None:
        if self.offered(book) != self:
            raise Refusal(f"Too late: {self.stale.format(name=self.name)}.")


class _Tonight(Action, frozen=True):
    night: Number

    def check(self, book: Book) -> None:
        if not book.status(self.night).open:
            raise Refusal(f"Too late: night {self.night} has closed.")
        super().check(book)


class Chips(_Tonight, frozen=True):
    """An action with a number of chips, which is the one suggested unless it was `typed`."""

    chips: Number = 0
    typed: bool = False
    stale = "{name}'s stack has changed since"

    def blank(self) -> Self:
        return replace(self, chips=0, typed=False)

    def _line(self, book: Book) -> PlayerStatus:
        return book.status(self.night).players.get(book.player(self.name), PlayerStatus())

    def figures(self, book: Book) -> object:
        line = self._line(book)
        return line.bought, line.cashed, line.stack

    def _amount(self, book: Book) -> str:
        return counted(self.chips, "chip") + worth_aside(book.status(self.night), self.chips)


class BuyIn(Chips, frozen=True):
    cash: bool = False
    stale = "{name} has bought in or cashed out since"

    def figures(self, book: Book) -> object:
        line = self._line(book)
        return line.bought, line.cashed

    def do(self, book: Book) -> Effect:
        return book.buy_in(self.name, self.chips, cash=self.cash)

    def tell(self, book: Book) -> str:
        how = "for cash" if self.cash else "on credit"
        return f"{self.name} asks for {self._amount(book)} {how}"


class Count(Chips, frozen=True):
    def do(self, book: Book) -> Effect:
        return book.count(self.name, self.chips)

    def tell(self, book: Book) -> str:
        return f"{self.name} counts {self._amount(book)}"


class CashOut(Chips, frozen=True):
    cash: bool = False

    def do(self, book: Book) -> Effect:
        return book.cash_out(self.name, self.chips if self.typed else None, cash=self.cash)


class Pay(Action, frozen=True):
    to: str
    amount: Number
    stale = "a payment has been booked since, or that debt is gone"

    @property
    def subject(self) -> str:
        return f"Pay {self.to}"

    def blank(self) -> Self:
        return replace(self, amount=0)

    def figures(self, book: Book) -> object:
        owes = any(each.name == self.name and each.balance < 0 for each in book.players())
        return book.paid(self.name, self.to), owes

    def do(self, book: Book) -> Effect:
        return book.pay(self.name, self.to, self.amount)

    def tell(self, book: Book) -> str:
        payee = "the box" if self.to == "box" else self.to
        return f"{self.name} says they have paid {payee} {book.currency.show(self.amount)}"


class Undo(Action, frozen=True):
    stale = "there has been another entry since"

    def figures(self, book: Book) -> object:
        return [line.entry for line in book.last_command()]

    def do(self, book: Book) -> Effect:
        return book.undo()


class Close(_Tonight, frozen=True):
    difference: Literal["hold", "share"] | None = None
    stale = "the count has changed since"

    def figures(self, book: Book) -> object:
        night = book.status(self.night)
        return night.difference, night.pots

    def do(self, book: Book) -> Effect:
        night = book.status(self.night)
        if any(table.hand for table in night.tables):
            raise Refusal("A hand is in play. Finish it first.")
        try:
            return book.close_night(pot="carry" if night.pots else None, difference=self.difference)
        except CannotClose as refusal:
            if names := listed(refusal.uncounted):
                raise Refusal(f"Not yet counted: {names}. Tap a name to enter a count.") from None
            raise

    def afterwards(self, book: Book) -> None:
        # The night is closed either way, and a phone can do nothing about a full disk.
        with suppress(Refusal):
            book.keep_backup()


class MoveClock(Action, frozen=True):
    tournament: Number
    move: Literal["start", "pause", "next", "back"]
    stale = "the clock has changed since"

    def figures(self, book: Book) -> object:
        clock = book.tournament(self.tournament).clock
        return clock.step if self.move in ("next", "back") else clock.paused

    def do(self, book: Book) -> Effect:
        return book.move_clock(self.move, tournament=self.tournament)


class _Entrant(Action, frozen=True):
    tournament: Number
    stale = "{name} has gone out or come back since"

    def figures(self, book: Book) -> object:
        player = book.tournament(self.tournament).players.get(self.name)
        return player and (player.entries, bool(player.place))


class KnockOut(_Entrant, frozen=True):
    by: str | None = None

    def do(self, book: Book) -> Effect:
        return book.knock_out(self.name, by=self.by, tournament=self.tournament)


class Rebuy(_Entrant, frozen=True):
    cash: bool = False

    def do(self, book: Book) -> Effect:
        return book.enter_tournament(self.name, cash=self.cash, tournament=self.tournament)


Known = BuyIn | Count | CashOut | Pay | Undo | Close | MoveClock | KnockOut | Rebuy


class Keypad(Struct):
    """Asks for a number, starting at `suggested`, and sends it as the action's `field`. It has up
    to `places` decimals, and is sent in the smallest of them."""

    field: Literal["chips", "amount"]
    suggested: int
    unit: str = "chips"
    places: int = 0


class Offer(Struct):
    """A button that leads to a `question`, with a button for each of its `answers`."""

    label: str
    question: str
    answers: list[tuple[str, Action]]
    keypad: Keypad | None = None
    note: str = ""
