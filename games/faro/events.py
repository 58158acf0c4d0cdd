"""The lines of Faro. A bet's chips lie in the pot while it stands."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec.structs import replace

from games.core.cards import Cards, rank, show
from games.core.deal import POT, STOCK, Deal, Payment, Shift, Zone
from games.core.events import Event, Move
from games.core.names import quoted
from games.core.words import Words
from games.faro.layout import HIGH, LayoutBet, State

SHOWN = Zone("shown")


def _read_spot(words: Words) -> str:
    words.drop_commas()
    if words.left and words.says(words.left[0], HIGH):
        return words.keyword(HIGH)
    if len(words.left) == 2:
        raise words.puzzled("A bet is on one rank, on high, or on the last three cards in order.")
    return " ".join(words.rank() for _ in range(3 if len(words.left) > 2 else 1))


def _standing(deal: Deal[State], seat: int, spot: str) -> LayoutBet:
    bet = deal.state.bet(seat, spot)
    assert bet
    return bet


class PackBegun(Event, frozen=True):
    topic = "faro.pack-begun/1"

    def tell(self, deal: Deal[State]) -> str:
        return f"{deal.names[deal.dealer]} banks a fresh pack."


class _Showing(Move, frozen=True):
    by_table = True
    cards: Cards = ()

    def arguments(self, names: Sequence[str]) -> str:
        return " ".join(card if card == "??" else card.removesuffix("?") for card in self.cards)

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return [Shift(STOCK, SHOWN, self.cards)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return deal.but(gone=(*deal.state.gone, *map(rank, self.cards)), bettors=frozenset())


class SodaShown(_Showing, frozen=True):
    topic = "faro.soda-shown/1"
    verb = "soda"
    usage = "soda 5H"
    form = "soda RANK"

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.cards_or_ranks(1))

    def tell(self, deal: Deal[State]) -> str:
        return f"The soda is the {show(self.cards[0])}. Betting is open."


class CardsTurned(_Showing, frozen=True):
    topic = "faro.cards-turned/1"
    verb = "turn"
    usage = "turn 4C 9D"
    form = "turn LOSER WINNER"
    draws = 2

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.cards_or_ranks(2) if words.left else ())

    def tell(self, deal: Deal[State]) -> str:
        loser, winner = self.cards
        turn = f"Turn {deal.state.turns + 1}: the {show(loser)}"
        if rank(loser) == rank(winner):
            return f"{turn} and the {show(winner)} make a split."
        return f"{turn} loses and the {show(winner)} wins."


class PackStopped(Move, frozen=True):
    topic = "faro.pack-stopped/1"
    verb = usage = "stop"
    by_table = True
    told = "The table ends the pack here. Settled bets stand."


class BetPlaced(Move, frozen=True):
    topic = "faro.bet-placed/1"
    verb = "bet"
    usage = "bet 10 on 7"
    form = "bet CHIPS on|against RANK|high"
    spot: str
    chips: int
    against: bool = False

    @property
    def bet(self) -> LayoutBet:
        return LayoutBet(self.seat, self.spot, self.chips, self.against)

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        chips, against = words.number(least=1), words.keyword("on", "against") == "against"
        return cls(seat, _read_spot(words), chips, against)

    def arguments(self, names: Sequence[str]) -> str:
        return f"{self.chips} {self.bet.side} {self.spot}"

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, self.bet.title)]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return replace(deal, state=deal.state.placed(self.bet))

    def tell(self, deal: Deal[State]) -> str:
        old = deal.state.bet(self.seat, self.spot)
        total = f", making {old.chips + self.chips}" if old else ""
        return f"{deal.names[self.seat]} bets {self.arguments(deal.names)}{total}."


class BetLifted(Move, frozen=True):
    topic = "faro.bet-lifted/1"
    verb = "lift"
    usage = "lift 7"
    spot: str

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, _read_spot(words))

    def arguments(self, names: Sequence[str]) -> str:
        return self.spot

    def payments(self, deal: Deal[State]) -> Sequence[Payment]:
        bet = _standing(deal, self.seat, self.spot)
        return [Payment(POT, self.seat, bet.chips, f"{bet.title} lifted")]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return replace(deal, state=deal.state.lifted(self.seat, self.spot))

    def tell(self, deal: Deal[State]) -> str:
        bet = _standing(deal, self.seat, self.spot)
        return f"{deal.names[self.seat]} lifts the {bet.title} and takes back {bet.chips}."


class BetMoved(Move, frozen=True):
    topic = "faro.bet-moved/1"
    verb = "move"
    usage = "move 7 to 9"
    spot: str
    to: str

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        spot = words.rank()
        words.keyword("to")
        return cls(seat, spot, words.rank())

    def arguments(self, names: Sequence[str]) -> str:
        return f"{self.spot} to {self.to}"

    def apply(self, deal: Deal[State]) -> Deal[State]:
        bet = replace(_standing(deal, self.seat, self.spot), spot=self.to)
        return replace(deal, state=deal.state.lifted(self.seat, self.spot).placed(bet))

    def tell(self, deal: Deal[State]) -> str:
        bet = _standing(deal, self.seat, self.spot)
        return f"{deal.names[self.seat]} moves the {bet.title} to {self.to}."


class DeadBetClaimed(Move, frozen=True):
    topic = "faro.dead-bet-claimed/1"
    verb = "dead"
    usage = "dead Ben 7"
    owner: int
    spot: str

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        return cls(seat, words.seat(leaving=1), words.rank())

    def arguments(self, names: Sequence[str]) -> str:
        return f"{quoted(names[self.owner])} {self.spot}"

    def payments(self, deal: Deal[State]) -> Sequence[Payment]:
        bet = _standing(deal, self.owner, self.spot)
        return [Payment(POT, self.seat, bet.chips, f"dead {bet.title} claimed")]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return replace(deal, state=deal.state.lifted(self.owner, self.spot))

    def tell(self, deal: Deal[State]) -> str:
        bet, names = _standing(deal, self.owner, self.spot), deal.names
        return (
            f"{names[self.owner]}'s {bet.title} is dead, since all four have gone: "
            f"{names[self.seat]} says so first and takes the {bet.chips}."
        )
