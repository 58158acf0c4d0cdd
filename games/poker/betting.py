"""Refereeing a round of betting: who may act, and what each line comes to."""

from games.betting.limits import bounds, may_raise, rivals_reach
from games.betting.rounds import bet_of, to_call
from games.betting.stakes import everything, up_to
from games.betting.wagers import still_in
from games.core.cards import UNKNOWN, Card, suit
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.events import Move
from games.core.names import listed
from games.poker.bets import BetMade, BroughtIn, Called, Checked, Folded, Raised, WentAllIn
from games.poker.state import PokerDeal, brings_in, up_of


def to_bet(deal: PokerDeal) -> tuple[int, ...]:
    """Whose turn it is. In stud it may be anyone's, if the cards that decide were not named."""
    state = deal.state
    waiting = state.round.waiting
    if state.round.leader != NOBODY or not state.terms.stud:
        return waiting[:1]
    showing = {seat: deal.cards(up_of(seat)) for seat in still_in(deal)}
    if any(UNKNOWN in cards for cards in showing.values()):
        return waiting
    evaluator = state.terms.evaluator
    ranking = evaluator.rankings[0]

    def door(card: Card) -> tuple[bool, int, int]:
        way = -1 if ranking.low else 1
        return card in evaluator.wild, way * ranking.heights[card], way * "CDHS".index(suit(card))

    if state.street:
        first = max(showing, key=lambda seat: evaluator.worth(ranking, showing[seat]))
    else:
        first = min(showing, key=lambda seat: door(showing[seat][0]))
    return tuple(seat for seat in (first, *deal.after(first)) if seat in waiting)[:1]


def choices(deal: PokerDeal, seat: int) -> str:
    """What a seat may do, in words: `Ann may fold, call 2 or raise to 4 to 200.`"""
    owed, may = to_call(deal, seat), may_raise(deal, seat, deal.state.terms.limit)
    ways = ["fold", f"call {deal.afford(seat, owed)}"] if owed else ["check"]
    if brings_in(deal):
        ways = [f"bring it in for {deal.afford(seat, deal.state.terms.bring_in)}"]
    if may:
        ways.append(f"raise to a total of {may}" if deal.state.round.highest else f"bet {may}")
    return f"{deal.names[seat]} may {listed(ways, 'or')}."


def priced(deal: PokerDeal, move: Move) -> Move:
    """The move as it is recorded, or a refusal that says what was allowed."""
    if isinstance(move, Folded) and not deal.state.terms.bring_in:
        return move
    try:
        if isinstance(move, Raised):
            return _raise(deal, move)
        if isinstance(move, WentAllIn) or (isinstance(move, BroughtIn) and move.all_in):
            return _all_in(deal, move.seat, move.chips)
        if (due := brings_in(deal)) != isinstance(move, BroughtIn):
            raise Refusal("The bring-in comes first." if due else "No bring-in is due.")
        if due:
            return _bring_in(deal, move.seat)
        if isinstance(move, Folded):
            return move
        call = _call(deal, move.seat)
        if isinstance(move, Checked) and isinstance(call, Called):
            raise Refusal("Nobody can check when there is a bet to call.")
        return call
    except Refusal as refusal:
        raise Refusal(f"{refusal} {choices(deal, move.seat)}") from None


def _bring_in(deal: PokerDeal, seat: int) -> Move:
    chips, all_in = up_to(deal, seat, deal.state.terms.bring_in)
    return BroughtIn(seat, chips=chips, all_in=all_in)


def _call(deal: PokerDeal, seat: int) -> Move:
    if owed := to_call(deal, seat):
        chips, all_in = up_to(deal, seat, owed)
        return Called(seat, chips=chips, all_in=all_in)
    return Checked(seat)


def _raise(deal: PokerDeal, move: Raised) -> Move:
    seat, terms, now = move.seat, deal.state.terms, deal.state.round
    if brings_in(deal) and not terms.as_written and move.to == deal.afford(seat, terms.bring_in):
        return _bring_in(deal, seat)
    if isinstance(move, BetMade) and now.highest and not now.partial:
        raise Refusal("There is a bet already, so say `raise` and the total.")
    may = bounds(deal, seat, terms.limit)
    if not move.to and terms.limit != "fixed":
        raise Refusal(f"Say how much, as in `{move.verb} {may.least}`.")
    to = move.to or may.most
    if not may.least <= to <= may.most:
        raise Refusal(f"{to} is too {'little' if to < may.least else 'much'}.")
    chips, all_in = up_to(deal, seat, to - bet_of(deal, seat))
    return (Raised if now.highest else BetMade)(seat, to, chips=chips, all_in=all_in)


def _all_in(deal: PokerDeal, seat: int, said: int) -> Move:
    state, chips = deal.state, everything(deal, seat, said).chips
    if brings_in(deal) and chips <= state.terms.bring_in:
        return BroughtIn(seat, chips=chips, all_in=True)
    if chips > to_call(deal, seat):
        # With nobody left to call more, it comes to a call.
        if rivals_reach(deal, seat) <= state.round.highest:
            return _call(deal, seat)
        if (to := bet_of(deal, seat) + chips) > bounds(deal, seat, state.terms.limit).most:
            raise Refusal(f"{to} is over the limit.")
    return WentAllIn(seat, chips=chips, all_in=True)
