"""The lines that every game takes, for play that the program did not deal or cannot finish."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec.structs import replace

from games.core.cards import UNKNOWN, show_all
from games.core.deal import Deal, Shift, without
from games.core.events import CardsMove, Event, Move
from games.core.names import quoted
from games.core.words import Words


class HandShown(CardsMove, frozen=True):
    topic = "deal.hand-shown/1"
    verb = "holds"
    usage = "Ann: holds 5H JH 2C 3C KD"

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        shifts = []
        for zone, cards in deal.game.places(self.seat, self.cards).items():
            fresh = without((c for c in cards if c != UNKNOWN), deal.known.get(zone, ()))
            # Once a card has left unseen, nobody can say which of these are still there.
            room = deal.cards(zone).count(UNKNOWN)
            shifts.append(Shift(zone, zone, fresh if len(fresh) <= room else ()))
        return shifts

    def tell(self, deal: Deal[Any]) -> str:
        if set(self.cards) == {UNKNOWN}:
            return f"{deal.names[self.seat]}'s hand is noted."
        return f"{deal.names[self.seat]} was dealt {show_all(self.cards)}."


class WinnerNamed(Move, frozen=True):
    topic = "deal.winner-named/1"
    verb = "winner"
    usage = "winner Ann"
    by_table = True
    winner: int

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.seat())

    def arguments(self, names: Sequence[str]) -> str:
        return quoted(names[self.winner])

    def tell(self, deal: Deal[Any]) -> str:
        if deal.dispute:
            return f"The table awards the deal to {deal.names[self.winner]}."
        return f"{deal.names[self.winner]} won, as the players agreed; no more play was recorded."


class SpoilNamed(Move, frozen=True):
    topic = "deal.spoil-named/1"
    verb = usage = "spoiled"
    by_table = True
    told = "Nobody won, as the players agreed; no more play was recorded."


class MisdealCalled(Move, frozen=True):
    topic = "deal.misdeal-called/1"
    verb = usage = "misdeal"
    by_table = True

    def tell(self, deal: Deal[Any]) -> str:
        return f"Misdeal: chips and scores go back, and {deal.names[deal.dealer]} deals again."


class SeatLeft(Move, frozen=True):
    """Someone gets up while the deal goes on. A game that allows it lists this among its moves,
    and keeps those seats in its state's `away`."""

    topic = "deal.seat-left/1"
    verb = "leave"
    usage = "Ann: leave"
    told = "{name} leaves the table."

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return deal.but(away=deal.state.away | {self.seat})


class RevokeProved(Event, frozen=True):
    """A line showed that earlier ones broke a rule. It waits until the table has decided.

    `steps` are those earlier lines, as places among the hand's standing events.
    """

    topic = "deal.revoke-proved/1"
    seat: int
    said: str
    steps: tuple[int, ...]
    reason: str

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, dispute=self)

    def tell(self, deal: Deal[Any]) -> str:
        return self.reason


class RevokeExcused(Move, frozen=True):
    topic = "deal.revoke-excused/1"
    verb = usage = "stand"
    by_table = True
    filed = False
    told = "The table lets the deal stand."

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return replace(deal, dispute=None)


SHARED_MOVES: tuple[type[Move], ...] = (
    HandShown,
    WinnerNamed,
    SpoilNamed,
    MisdealCalled,
    RevokeExcused,
)
