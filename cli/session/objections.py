"""The moment after a table with real cards is told what they were, or who won."""

from time import monotonic

from msgspec import Struct

from games.core.cards import UNKNOWN
from games.core.errors import Refusal
from games.core.events import CardsMove, Move
from games.core.moves import WinnerNamed
from ledger import Look, Table

# Seconds in which anyone at the table may object.
MOMENT = 10.0


class Announced(Struct, frozen=True):
    """A line that can still be objected to. `mark` tells it from any other."""

    mark: str
    told: str
    seconds: float


def announcements(look: Look) -> list[tuple[int, Move]]:
    """The hand's lines that say something which the program could not see, with their places."""

    def announces(move: Move) -> bool:
        names_cards = isinstance(move, CardsMove) and UNKNOWN not in move.cards
        return type(move) in (*look.game.moves, WinnerNamed) and (move.by_table or names_cards)

    return [(step, move) for step, move in look.lines() if announces(move)]


class Objections:
    """An announcement is booked at once. An objection takes it back, with any lines since."""

    def __init__(self) -> None:
        # What the table is told of the objection that it has still to settle.
        self.notice = ""
        self._open: tuple[int, Move] | None = None
        self._mark, self._until = "", 0.0
        # Who has objected to which line since the last one stood.
        self._heard: set[tuple[str, str]] = set()

    def follow(self, before: Look, look: Look, position: int) -> None:
        if not (look.real and look.game.has_bets):
            return
        latest = next(reversed(announcements(look)), None)
        since = before.length if look.hand == before.hand else 0
        forwards = (look.hand or 0) >= (before.hand or 0)
        if latest and forwards and latest[0] >= since:
            self._heard = self._heard if self.notice else set()
            self._open, self.notice = latest, ""
            self._mark, self._until = str(position), monotonic() + MOMENT
        elif latest != self._open or look.hand != before.hand:
            self._open = None
        if before.live and not look.live and look.hand == before.hand:
            self.notice = ""

    def announced(self, look: Look) -> Announced | None:
        if not self._open or (left := self._until - monotonic()) <= 0:
            return None
        # Some lines, such as an ante, are told only by the events that they lead to.
        told = next(iter(look.story(since=self._open[0])), "")
        return Announced(self._mark, told, round(left, 1))

    def hear(self, table: Table, look: Look, name: str, mark: str) -> None:
        """Take back what a player objects to. Call it inside a transaction."""
        announced = self.announced(look)
        if not (self._open and announced and announced.mark == mark):
            raise Refusal(self.notice or "Too late to object. Ask the host to put it right.")
        step, move = self._open
        if (heard := (name, move.line(look.view().names))) in self._heard:
            raise Refusal("You have objected to that once, so it stands. Ask the host to rule.")
        undone = sum(place >= step for place, _ in look.lines())
        for _ in range(undone):
            table.undo()
        self._heard.add(heard)
        later = ", with all that came after" * (undone > 1)
        self._open = None
        self.notice = f"{name} objects, so this is taken back{later}: {announced.told}"
