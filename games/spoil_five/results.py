"""The ways in which a deal of Spoil Five can still end, for judging `winner` and `spoiled`."""

from collections.abc import Sequence

from games.core.cards import UNKNOWN
from games.core.deal import NOBODY, Deal, bumped
from games.spoil_five.events import State


def must_declare(deal: Deal[State]) -> bool:
    """Whether the leader has the first three tricks, and has yet to stop or jink."""
    state = deal.state
    swept = len(state.past) == state.won[state.leader] == 3
    return bool(deal.rules["jinking"]) and swept and state.jinker == NOBODY


def could_win(deal: Deal[State], seat: int) -> bool:
    state = deal.state
    if state.jinker != NOBODY:
        return seat == state.jinker and seat in _takers(deal)
    return state.won[seat] + (seat in _takers(deal)) + 4 - len(state.past) >= 3


def could_spoil(deal: Deal[State]) -> bool:
    state = deal.state
    if must_declare(deal):
        return True
    if state.jinker != NOBODY:
        return len(state.past) < 4 or set(_takers(deal)) != {state.jinker}
    for taker in _takers(deal):
        won = bumped(state.won, taker)
        # Two players cannot share five tricks without one having three, but a jink may fail.
        if (max(won) < 3 and len(won) > 2) or (deal.rules["jinking"] and max(won) == sum(won)):
            return True
    return False


def _takers(deal: Deal[State]) -> Sequence[int]:
    """The seats that might take the trick now being played."""
    state = deal.state
    if not state.trick:
        return deal.seats
    leading, best = state.ranking.best_play(state.trick)
    takers = [leading]
    for seat in set(deal.seats) - dict(state.trick).keys():
        hand = deal.hand(seat)
        possible = hand + deal.unseen() if UNKNOWN in hand else hand
        if any(state.ranking.beats(card, best) for card in possible):
            takers.append(seat)
    return takers
