"""What each seat at a pot table may do, and for how much."""

from games.betting.controls import call_control, ranking_blanks
from games.betting.events import Folded, HandsRanked
from games.betting.wagers import able, must_add, still_in
from games.core.controls import CHIPS, Amount, Control
from games.core.deal import NOBODY, Deal
from games.core.events import Move
from games.core.names import quoted
from games.pot.events import BetMade, Called, Matched, Rode, State, Taken, WentAllIn

LAST_POT = "last-pot"
_ANTE = Control(f"ante {CHIPS}", f"All ante {CHIPS}", amount=Amount())


def last_pot(deal: Deal[State]) -> int:
    return deal.opening.carried.table.get(LAST_POT, 0)


def to_call(deal: Deal[State], seat: int) -> int:
    return max(deal.state.wagers.put) - deal.state.wagers.put[seat]


def may_stake(deal: Deal[State], seat: int) -> bool:
    """With real chips, someone whose last chip the book has seen go may turn out to have more."""
    state = deal.state
    doubted = deal.opening.real_chips and seat not in state.said_all_in
    return seat not in state.wagers.folded and (doubted or seat not in state.wagers.all_in)


def offers(view: Deal[State], seat: int) -> list[Move]:
    """The legal moves, with the least amount for each and one ranking for each winner."""
    moves: list[Move] = []
    seats, calm = still_in(view), not view.state.wagers.all_in
    if may_stake(view, seat):
        moves += [Folded(seat)] * (len(seats) > 1)
        moves += [Called(seat)] * bool(to_call(view, seat))
        moves += [BetMade(seat, 1)] * view.afford(seat, 1)
        moves += [WentAllIn(seat)] * bool(view.stack(seat))
        moves += [Matched(seat)] * bool(last_pot(view))
        moves += [Taken(seat, 1)] * bool(calm and view.pot)
    for first in () if must_add(view) else seats:
        rest = ((other,) for other in seats if other != first and not calm)
        moves.append(HandsRanked(NOBODY, ((first,), *rest)))
    return moves + [Rode(NOBODY)] * calm


def controls(view: Deal[State], seat: int) -> list[Control]:
    """A `winner` button names only the best hand. If a side pot is left open, the face asks."""
    found = [_control(view, seat, move) for move in offers(view, seat)]
    if may_stake(view, seat) and (view.opening.real_chips or view.stack(seat) is None):
        label = f"All in with {CHIPS}"
        found.append(Control(f"all-in {CHIPS}", label, amount=Amount(), tone="rare"))
    if seat == view.dealer and able(view):
        found.append(_ANTE)
    return found


def announcements(view: Deal[State]) -> list[Control]:
    winner = Control("winner", "Winner", blanks=ranking_blanks(view, still_in(view)), tone="main")
    return [
        *[winner] * (not must_add(view)),
        *[Control("ride", "Let it ride")] * (not view.state.wagers.all_in),
        *[_ANTE] * bool(able(view)),
    ]


def _control(view: Deal[State], seat: int, move: Move) -> Control:
    match move:
        case Called():
            return call_control(view, move, to_call(view, seat))
        case BetMade():
            most = None if view.opening.real_chips else view.stack(seat)
            named = (("Half pot", view.pot // 2), ("Pot", view.pot), ("All in", most))
            marks = tuple((name, view.afford(seat, chips)) for name, chips in named if chips)
            amount = Amount(1, most, marks)
            return Control(f"bet {CHIPS}", f"Bet {CHIPS}", amount=amount, form="bet CHIPS")
        case WentAllIn():
            return move.control_with(view, label=f"All in for {view.stack(seat):,}", tone="rare")
        case Matched():
            label = f"Match {view.afford(seat, last_pot(view)):,}"
            return move.control_with(view, label=label, note="the last pot", tone="rare")
        case Taken():
            amount = Amount(1, view.pot, (("Pot", view.pot),))
            return Control(f"take {CHIPS}", f"Take {CHIPS}", amount=amount, tone="rare")
        case HandsRanked(ranking=((first,), *_)):
            name = view.names[first]
            form = move.form if view.state.wagers.all_in else "winner NAME"
            return Control(f"winner {quoted(name)}", f"{name} wins", form=form)
    return move.control(view)
