"""What is said at a pot table, and the state that it adds up to."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from msgspec import Struct

from games.betting.events import with_stake
from games.betting.wagers import Wagers
from games.core.deal import POT, Deal, Payment
from games.core.events import Event, Move, NumberMove
from games.core.names import counted, listed, quoted
from games.core.shares import MOST_CHIPS
from games.core.words import QUOTED, Words, split_outside_quotes

# The comma of 1,500 does not part two players.
_THOUSANDS = re.compile(rf"({QUOTED})|(?<=\d),(?=\d{{3}}\b)")


class State(Struct, frozen=True):
    wagers: Wagers
    # Whether the hand has had its antes, and whether anyone has bet since.
    begun: bool = False
    betting: bool = False
    # The seats that said `all-in`. With real chips, the book only supposes that of others.
    said_all_in: frozenset[int] = frozenset()
    # What was won in this hand's pots.
    won: int = 0


class PlayBegun(Event, frozen=True):
    topic = "pot.play-begun/1"

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(begun=True)


class PotsSettled(Event, frozen=True):
    """The hand's pots have been paid. `chips` is their total, which a `match` now costs."""

    topic = "pot.settled/1"
    chips: int

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(won=self.chips)


class Staking(Move, frozen=True):
    """A line that puts chips in. The rules fill in how many, and whether they are the last."""

    chips: int = 0
    all_in: bool = False

    does: ClassVar[str]

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, self.verb)] if self.chips else []

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return with_stake(deal, self.seat, self.chips, self.all_in).but(betting=True)

    def tell(self, deal: Deal[State]) -> str:
        before = deal.state.wagers.put[self.seat]
        total = f" ({before + self.chips:,} in all)" if before and self.chips else ""
        does = self.does.format(f"{self.chips:,}") if self.chips else "has nothing to add"
        end = ", and is all in" * (self.all_in and not isinstance(self, WentAllIn))
        return f"{deal.names[self.seat]} {does}{total}{end}."


class BetMade(Staking, NumberMove, frozen=True):
    topic = "pot.bet-made/1"
    verb = "bet"
    races = True
    usage = "Ann: bet 20"
    does = "bets {}"
    least = 1


class Called(Staking, frozen=True):
    topic = "pot.called/1"
    verb = "call"
    usage = "Ann: call"
    does = "calls {}"


class Matched(Staking, frozen=True):
    topic = "pot.matched/1"
    verb = "match"
    usage = "Ann: match"
    does = "matches the last pot with {}"


class WentAllIn(Staking, frozen=True):
    """A seat puts in all that it has. `said` is how much that really was, if the line gave it."""

    topic = "pot.went-all-in/1"
    verb = "all-in"
    usage = "Ann: all-in"
    does = "goes all in with {}"
    said: int = 0

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, said=words.number(1) if words.left else 0)

    def arguments(self, names: Sequence[str]) -> str:
        return str(self.said or "")

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return Staking.apply(self, deal).but(said_all_in=deal.state.said_all_in | {self.seat})

    def tell(self, deal: Deal[State]) -> str:
        over = (deal.stack(self.seat) or 0) - self.chips
        stale = f" The book had {over:,} more for them, which is unrecorded play." * (over > 0)
        return Staking.tell(self, deal) + stale


class AnteCalled(NumberMove, frozen=True):
    topic = "pot.ante-called/1"
    verb = "ante"
    usage = "ante 5"
    form = "ante CHIPS"
    by_table = True
    least = 1
    chips: int


class Taken(NumberMove, frozen=True):
    topic = "pot.taken/1"
    verb = "take"
    races = True
    usage = "Ann: take 10"
    least = 1
    chips: int

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(POT, self.seat, self.chips, "taken from the pot")]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(wagers=deal.state.wagers.drawn_down(deal.pot))

    def tell(self, deal: Deal[Any]) -> str:
        return f"{deal.names[self.seat]} takes {counted(self.chips, 'chip')} from the pot."


class Rode(Move, frozen=True):
    topic = "pot.rode/1"
    verb = usage = "ride"
    label = "Let it ride"
    by_table = True
    told = "Nobody wins this hand."


class NetsGiven(Move, frozen=True):
    """A whole hand, as what each seat won or lost. It leaves out a banker's part."""

    topic = "pot.nets-given/1"
    verb = "net"
    usage = "net Ann +10, Ben -10"
    form = "net NAME +CHIPS, NAME -CHIPS"
    by_table = True
    nets: tuple[tuple[int, int], ...]

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        nets, text = [], _THOUSANDS.sub(r"\1", " ".join(words.rest()))
        for part in split_outside_quotes(text.strip(" ,"), ","):
            found = re.fullmatch(r"(.*?\S)(?: ?([-+−–]) ?| )([0-9]{1,10})", part.strip())
            if not found or int(found[3]) > MOST_CHIPS:
                raise words.puzzled(f"{part.strip()!r} is not a name and a whole number of chips.")
            sign = 1 if found[2] in ("+", None) else -1
            nets.append((words.find(found[1]), sign * int(found[3])))
        return cls(seat, tuple(nets))

    def arguments(self, names: Sequence[str]) -> str:
        return ", ".join(f"{quoted(names[seat])} {chips:+}" for seat, chips in self.nets)

    def by_seat(self, deal: Deal[Any]) -> dict[int, int]:
        """The nets, with the dealer taking whatever they leave over."""
        nets = dict(self.nets)
        if over := sum(nets.values()):
            nets[deal.dealer] = nets.get(deal.dealer, 0) - over
        return nets

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        left = self.by_seat(deal)
        if deal.rules["banker"]:
            # Losers pay first, so that the bank can pay the winners.
            others = sorted((net, seat) for seat, net in left.items() if seat != deal.dealer)
            ends = (
                ((seat, deal.dealer) if n < 0 else (deal.dealer, seat), n) for n, seat in others
            )
            return [Payment(*pair, abs(net), "net result") for pair, net in ends if net]
        paid = []
        for loser in left:
            for winner in left:
                if (chips := min(-left[loser], left[winner])) > 0:
                    paid.append(Payment(loser, winner, chips, "net result"))
                    left[loser] += chips
                    left[winner] -= chips
        return paid

    def tell(self, deal: Deal[Any]) -> str:
        def result(net: int) -> str:
            return f"{'wins' if net > 0 else 'loses'} {abs(net):,}" if net else "breaks even"

        return f"{listed(f'{deal.names[s]} {result(n)}' for s, n in self.by_seat(deal).items())}."
