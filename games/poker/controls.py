"""What a seat may do: the legal moves, and the buttons and slider that make them."""

from itertools import combinations

from games.betting.controls import call_control
from games.betting.events import HandsRanked
from games.betting.limits import ENDLESS, Bounds, may_raise, pot_raise
from games.betting.rounds import bet_of, to_call
from games.core.cards import UNKNOWN, show_all
from games.core.controls import CHIPS, Amount, Control
from games.core.deal import NOBODY
from games.core.events import Move
from games.core.names import listed
from games.poker.bets import BetMade, BroughtIn, Called, Checked, Folded, Raised
from games.poker.events import Discarded, Mucked, StoodPat
from games.poker.state import PokerDeal, brings_in, contenders


def offers(view: PokerDeal, seat: int) -> list[Move]:
    """Of the bets and raises, only the least, the most and those that the slider marks."""
    state = view.state
    if state.showdown:
        return [*(HandsRanked(NOBODY, ((each,),)) for each in contenders(view)), Mucked(seat)]
    if state.drawing:
        hand = view.game.sorted_hand(view, seat)
        some = (cards for size in range(len(hand)) for cards in combinations(hand, size + 1))
        return [StoodPat(seat), *(Discarded(seat, cards) for cards in dict.fromkeys(some))]
    moves: list[Move] = [Folded(seat), Called(seat)] if to_call(view, seat) else [Checked(seat)]
    if brings_in(view):
        moves = [BroughtIn(seat)]
    if may := may_raise(view, seat, state.terms.limit):
        sizes = {may.least, *(to for _, to in _marks(view, seat, may))}
        moves += [(Raised if state.round.highest else BetMade)(seat, to) for to in sorted(sizes)]
    return moves


def _marks(view: PokerDeal, seat: int, may: Bounds) -> tuple[tuple[str, int], ...]:
    """A share of the pot that is out of bounds is brought within them, and so keeps its place."""
    shares = {"Half pot": pot_raise(view, seat, 50), "Pot": pot_raise(view, seat)}
    marks = tuple((name, min(max(to, may.least), may.most)) for name, to in shares.items())
    whole = bet_of(view, seat) + (view.stack(seat) or 0)
    return marks + (("All in", whole),) * (may.least <= whole <= may.most)


def controls(view: PokerDeal, seat: int) -> list[Control]:
    moves = offers(view, seat)
    found = [_control(view, move) for move in moves if not isinstance(move, Raised)]
    if raises := [move for move in moves if isinstance(move, Raised)]:
        found.append(_raise(view, raises[0]))
    if view.opening.real_chips and not (view.state.showdown or view.state.drawing):
        amount = Amount(marks=(("As in the book", stack),) if (stack := view.stack(seat)) else ())
        found.append(Control(f"all-in {CHIPS}", f"All in for {CHIPS}", amount=amount, tone="rare"))
    return found


def _control(view: PokerDeal, move: Move) -> Control:
    seat = move.seat
    match move:
        case Called():
            return call_control(view, move, to_call(view, seat))
        case BroughtIn():
            chips = view.afford(seat, view.state.terms.bring_in)
            return move.control_with(view, label=f"Bring in {chips:,}", tone="main")
        case Checked():
            return move.control_with(view, tone="main")
        case Discarded() if UNKNOWN not in move.cards:
            label, form = f"Discard {show_all(move.cards)}", "discard CARDS"
            return move.control_with(view, label=label, cards=move.cards, form=form, tone="main")
        case HandsRanked():
            return move.control_with(view, label=f"{view.names[move.ranking[0][0]]} wins")
    return move.control(view)


def _raise(view: PokerDeal, least: Raised) -> Control:
    now, may = view.state.round, may_raise(view, least.seat, view.state.terms.limit)
    assert may
    completes = now.partial or brings_in(view)
    label = "Complete to" if completes else "Raise to" if now.highest else "Bet"
    if may.least == may.most:
        note = "all in" * (may.least - bet_of(view, least.seat) == view.stack(least.seat))
        return least.control_with(view, label=f"{label} {may.least:,}", note=note)
    most = may.most if may.most < ENDLESS else None
    amount = Amount(may.least, most, _marks(view, least.seat, may), view.rules["blinds"][0] or 1)
    return Control(f"{least.verb} {CHIPS}", f"{label} {CHIPS}", amount=amount, form=least.form)


def task(view: PokerDeal, seat: int) -> str:
    if view.state.showdown:
        return "show your hand, or muck"
    if view.state.drawing:
        return "discard or stand pat"
    return listed(dict.fromkeys(move.verb for move in offers(view, seat)), "or")
