"""The lines of a round of betting. The referee fills in what each costs before it is recorded."""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import replace

from games.betting import events as shared
from games.betting.rounds import Round, able_after, bet_of
from games.core.deal import POT, Payment, Shift
from games.core.events import Event, Move
from games.core.words import Words
from games.poker.state import MUCK, PokerDeal, zones_of


class Throwing(Move, frozen=True):
    """A seat throws its cards away, face down."""

    public = True

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        zones = deal.zones
        return [Shift(zone, MUCK, zones[zone]) for zone in zones_of(self.seat) if zones.get(zone)]


class Folded(Throwing, shared.Folded, frozen=True):
    topic = "poker.folded/1"
    usage = "fold"

    def apply(self, deal: PokerDeal) -> PokerDeal:
        state = deal.state
        return deal.but(wagers=state.wagers.folding(self.seat), round=state.round.passed(self.seat))


class Checked(Move, frozen=True):
    topic = "poker.checked/1"
    verb = usage = "check"
    told = "{name} checks."

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return deal.but(round=deal.state.round.passed(self.seat))


class Staking(Move, frozen=True, kw_only=True):
    """A seat adds `chips` to its bet."""

    chips: int = 0
    all_in: bool = False

    def payments(self, deal: PokerDeal) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, "bet")]

    def apply(self, deal: PokerDeal) -> PokerDeal:
        wagers = deal.state.wagers.staked(self.seat, self.chips, self.all_in)
        return deal.but(wagers=wagers, round=self.round_after(deal))

    def round_after(self, deal: PokerDeal) -> Round:
        now, total = deal.state.round, bet_of(deal, self.seat) + self.chips
        if total > now.highest:
            return now.raised(self.seat, total, able_after(deal, self.seat)[:-1])
        return now.passed(self.seat)

    def tell(self, deal: PokerDeal) -> str:
        return f"{deal.names[self.seat]} {self.action(deal)}{', and is all in' * self.all_in}."

    def action(self, deal: PokerDeal) -> str:
        now, total = deal.state.round, bet_of(deal, self.seat) + self.chips
        if total <= now.highest:
            return f"calls {self.chips}"
        way = "completes to" if now.partial else "raises to" if now.highest else "bets"
        return f"{way} {total}"


class Called(Staking, frozen=True):
    topic = "poker.called/1"
    verb = usage = "call"


class Raised(Staking, frozen=True):
    """A raise `to` a total for the round. With a fixed limit a line may leave that out."""

    topic = "poker.raised/1"
    verb = "raise"
    usage = "raise 60"
    form = "raise TOTAL"
    to: int = 0

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        if words.left and words.left[0].lower() == "to":
            words.keyword("to")
        return cls(seat, words.number(1) if words.left else 0)

    def arguments(self, names: Sequence[str]) -> str:
        return str(self.to or "")


class BetMade(Raised, frozen=True):
    topic = "poker.bet/1"
    verb = "bet"
    usage = "bet 20"
    form = "bet CHIPS"


class WentAllIn(Staking, frozen=True):
    topic = "poker.went-all-in/1"
    verb = usage = "all-in"
    label = "All in"

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, chips=words.number(1) if words.left else 0)

    def arguments(self, names: Sequence[str]) -> str:
        return str(self.chips or "")


class BroughtIn(Staking, frozen=True):
    """Stud's forced first bet. It has an amount only when that is all that the player has."""

    topic = "poker.brought-in/1"
    verb = usage = "bring-in"

    def line(self, names: Sequence[str], named: bool = True) -> str:
        said = WentAllIn(self.seat, chips=self.chips) if self.all_in else self
        return Move.line(said, names, named)

    def round_after(self, deal: PokerDeal) -> Round:
        terms, now = deal.state.terms, deal.state.round
        highest = self.chips if terms.as_written else terms.bring_in
        return replace(now, highest=highest, partial=highest < now.step).passed(self.seat)

    def action(self, deal: PokerDeal) -> str:
        return f"brings it in for {self.chips}"


class DeadAntePaid(Event, frozen=True):
    """An ante paid for the whole table. It joins the main pot, and is no part of a seat's stake."""

    topic = "poker.dead-ante-paid/1"
    seat: int
    chips: int
    all_in: bool = False

    def payments(self, deal: PokerDeal) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, "ante")]

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return shared.with_stake(deal, self.seat, 0, self.all_in)

    def tell(self, deal: PokerDeal) -> str:
        return f"{deal.names[self.seat]} antes {self.chips}{', and is all in' * self.all_in}."


class BlindsPosted(Event, frozen=True):
    """The betting starts left of the `last` blind, with `highest` to call."""

    topic = "poker.blinds-posted/1"
    last: int
    highest: int
    step: int

    def apply(self, deal: PokerDeal) -> PokerDeal:
        before = deal.state.round.before
        return deal.but(round=Round(before, able_after(deal, self.last), self.step, self.highest))
