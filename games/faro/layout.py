"""The bets on a Faro layout, the case, and what a turn of the cards does to each bet."""

from itertools import combinations, permutations

from msgspec import Struct

from games.core import scene
from games.core.cards import ACE_LOW, RANKS
from games.core.deal import NOBODY, Deal, Opening

HIGH = "high"
TURNS = 25


class LayoutBet(scene.Bet, frozen=True):
    """A bet that stands on the layout. `spot` is a rank, `high`, or a call such as `K 4 9`."""

    @property
    def side(self) -> str:
        return "against" if self.against else "on"

    @property
    def title(self) -> str:
        return f"bet {self.side} {self.spot}"

    @property
    def is_call(self) -> bool:
        return " " in self.spot

    @property
    def odds(self) -> int:
        if not self.is_call:
            return 1
        return 4 if len(set(self.spot.split())) == 3 else 2

    def gain(self, loser: str, winner: str, high_pushes: bool = False) -> int | None:
        """What its owner wins, or if negative loses, by a turn of these ranks. None if it stays."""
        if self.is_call:
            right = self.spot.split()[:2] == [loser, winner]
            return self.chips * self.odds if right else -self.chips
        if self.spot not in (HIGH, loser, winner):
            return None
        if loser == winner:
            return 0 if self.spot == HIGH and high_pushes else -(self.chips // 2)
        if self.spot == HIGH:
            return self.chips if ACE_LOW[winner] > ACE_LOW[loser] else -self.chips
        return self.chips if self.spot == (loser if self.against else winner) else -self.chips


class State(Struct, frozen=True):
    # The ranks shown so far, the soda first.
    gone: tuple[str, ...] = ()
    bets: tuple[LayoutBet, ...] = ()
    # Who has bet since the last turn, so that a computer player knows when it has had its go.
    bettors: frozenset[int] = frozenset()
    # Who has left the table during this pack.
    away: frozenset[int] = frozenset()

    @property
    def turns(self) -> int:
        return len(self.gone) // 2

    def left(self, rank: str) -> int:
        return 4 - self.gone.count(rank)

    def is_dead(self, spot: str) -> bool:
        return not self.left(spot)

    def to_come(self) -> list[str]:
        return [rank for rank in RANKS for _ in range(self.left(rank))]

    def calls(self) -> list[str]:
        """The orders that may be called now."""
        if self.turns != TURNS - 1:
            return []
        orders = dict.fromkeys(map(" ".join, permutations(self.to_come())))
        return list(orders) if len(orders) > 1 else []

    def bet(self, seat: int, spot: str) -> LayoutBet | None:
        return next((bet for bet in self.bets if bet.seat == seat and bet.spot == spot), None)

    def lifted(self, seat: int, spot: str) -> "State":
        bets = [bet for bet in self.bets if bet.seat != seat or bet.spot != spot]
        return State(self.gone, tuple(bets), self.bettors, self.away)

    def placed(self, bet: LayoutBet) -> "State":
        """With this bet added to any that its owner has on the same spot."""
        if old := self.bet(bet.seat, bet.spot):
            bet = LayoutBet(bet.seat, bet.spot, old.chips + bet.chips, bet.against)
        others = self.lifted(bet.seat, bet.spot).bets if old else self.bets
        return State(self.gone, (*others, bet), self.bettors | {bet.seat}, self.away)


def high_pushes(opening: Opening) -> bool:
    return bool(opening.rules["high-pushes"])


class Shortfall(Struct, frozen=True):
    """A turn that would cost the bank more than it has."""

    cost: int
    loser: str
    winner: str

    def pays(self, bet: LayoutBet) -> bool:
        return (bet.gain(self.loser, self.winner) or 0) > 0


def shortfall(deal: Deal[State], state: State) -> Shortfall | None:
    """The worst next turn, if the bank could not pay it. Only the case is consulted, so that a
    refusal gives away nothing about the order of the pack."""
    bank = deal.stack(deal.dealer)
    if bank is None:
        return None
    piles = _piles(state.bets)
    if sum(pile.chips * pile.odds for pile in piles) <= bank:
        return None
    cost, loser, winner = max(_costs(state, piles, high_pushes(deal.opening)))
    return Shortfall(cost, loser, winner) if cost > bank else None


def _piles(bets: tuple[LayoutBet, ...]) -> list[LayoutBet]:
    """The bets on each side of each spot, added up as one."""
    chips: dict[tuple[str, bool], int] = {}
    for bet in bets:
        side = bet.spot, bet.against
        chips[side] = chips.get(side, 0) + bet.chips
    return [LayoutBet(NOBODY, spot, total, against) for (spot, against), total in chips.items()]


def _costs(state: State, piles: list[LayoutBet], pushes: bool) -> list[tuple[int, str, str]]:
    """What the bank would pay, less what it would take, for each loser and winner to come."""

    def last_turn(loser: str, winner: str) -> tuple[int, str, str]:
        # A split rounds each bet by itself.
        bets = state.bets if loser == winner else piles
        return sum(bet.gain(loser, winner, pushes) or 0 for bet in bets), loser, winner

    if state.turns == TURNS - 1:
        return [last_turn(*turn) for turn in set(permutations(state.to_come(), 2))]
    # Until calls are made a split costs nothing.
    net = dict.fromkeys((*RANKS, HIGH), 0)
    for pile in piles:
        net[pile.spot] += -pile.chips if pile.against else pile.chips
    live = [rank for rank in ("A", *RANKS[:-1]) if state.left(rank)]
    costs = [(0, "", "")]
    for low, high in combinations(live, 2):
        cost = net[high] - net[low] + net[HIGH]
        costs.append((cost, low, high) if cost > 0 else (-cost, high, low))
    return costs
