"""The computer at Faro. No play beats the bank, so it makes small bets where the edge is least."""

from functools import cache
from random import Random

from games.core.cards import RANKS
from games.core.deal import NOBODY, Deal
from games.core.events import Move
from games.faro.betting import accepts, every_bet
from games.faro.events import BetLifted, BetPlaced, CardsTurned, DeadBetClaimed
from games.faro.layout import HIGH, LayoutBet, State, high_pushes, shortfall

MOST_BETS = 2
TOP_STAKE = 5


def choose(view: Deal[State], seat: int, luck: Random) -> Move | None:
    state = view.state
    for bet in state.bets:
        if state.is_dead(bet.spot):
            return DeadBetClaimed(seat, bet.seat, bet.spot)
    mine = [bet for bet in state.bets if bet.seat == seat]
    if short := shortfall(view, state):
        return next((BetLifted(seat, bet.spot) for bet in mine if short.pays(bet)), None)
    if seat == view.dealer:
        return CardsTurned(NOBODY)
    if seat in state.bettors or len(mine) >= MOST_BETS:
        return None
    return _bet(view, seat, luck)


def _bet(view: Deal[State], seat: int, luck: Random) -> Move | None:
    state, stack = view.state, view.stack(seat)
    if stack == 0:
        return None
    stake = min(TOP_STAKE, view.rules["limit"] or TOP_STAKE, (stack or 100) // 20 or 1)
    for chips in dict.fromkeys((stake, 1)):
        bets = [
            bet
            for bet in every_bet(state, seat, chips)
            if not state.is_dead(bet.spot) and not state.bet(seat, bet.spot)
        ]
        luck.shuffle(bets)
        for bet in sorted(bets, key=lambda bet: _edge(view, bet)):
            # A call at 4 to 1 is never worth making.
            if bet.odds < 4 and accepts(view, bet):
                return BetPlaced(seat, bet.spot, bet.chips, bet.against)
    return None


def _edge(view: Deal[State], bet: LayoutBet) -> float:
    """The share of an even stake that the bank can expect to keep."""
    state = view.state
    cards = 52 - len(state.gone)
    if bet.is_call:
        return 1 / 6 if bet.odds == 4 else 0
    if bet.spot != HIGH:
        return _split_chance(state.left(bet.spot), cards) / 2
    pairs = sum(left * (left - 1) for left in map(state.left, RANKS))
    return 0 if high_pushes(view.opening) else pairs / (cards * (cards - 1)) / 2


@cache
def _split_chance(alike: int, cards: int) -> float:
    """The chance that a rank, with this many left among the cards, next shows in a split."""
    if cards < max(2, alike):
        return 0
    others, turns = cards - alike, cards * (cards - 1)
    later = others * (others - 1) * _split_chance(alike, cards - 2)
    return (alike * (alike - 1) + later) / turns
