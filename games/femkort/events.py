"""Femkort's state, and the lines of its vote on a redeal."""

from games.core.deal import Deal
from games.core.events import Event, Move
from games.core.tricks import Tricks


class State(Tricks, frozen=True):
    asked: bool = False
    voters: tuple[int, ...] = ()


class RedealAsked(Move, frozen=True):
    topic = "femkort.redeal-asked/1"
    verb = usage = "redeal"
    label = "Ask for a redeal"
    told = "{name} asks for a redeal."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(asked=True, voters=deal.after(self.seat)[:-1])


class RedealAgreed(Move, frozen=True):
    topic = "femkort.redeal-agreed/1"
    verb = usage = "agree"

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(voters=tuple(seat for seat in deal.state.voters if seat != self.seat))

    def tell(self, deal: Deal[State]) -> str:
        last = " All agree, so the cards are dealt afresh." if len(deal.state.voters) == 1 else ""
        return f"{deal.names[self.seat]} agrees.{last}"


class RedealRefused(Move, frozen=True):
    topic = "femkort.redeal-refused/1"
    verb = usage = "refuse"
    told = "{name} refuses, so play goes on."

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(voters=())


class WonUnopposed(Event, frozen=True):
    topic = "femkort.won-unopposed/1"
    told = "{name} wins at once: nobody else took a trick."
    seat: int
