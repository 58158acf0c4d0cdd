"""Counting the hands when play has stopped, and paying for the game."""

from games.carousel.endings import HandCounted, LowestFound, PointsTold
from games.carousel.events import State
from games.carousel.melds import KNOCK, points
from games.core.cards import UNKNOWN
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.events import Scored
from games.core.game import Run

GOING_OUT, UNDERCUT = 25, 10


def check_points(deal: Deal[State], told: PointsTold) -> None:
    """Refuse a count that the hand cannot have."""
    state, name = deal.state, deal.names[told.seat]
    if told.seat == state.knocker and told.points > KNOCK:
        raise Refusal(f"{name} knocked, which takes {KNOCK} points or fewer, not {told.points}.")
    if told.seat != state.knocker and not told.points:
        raise Refusal(f"An empty hand knocks by itself, so {name} must have some points left.")
    hand = deal.hand(told.seat)
    if (already := state.left[told.seat]) is not None:
        least = most = already
    elif state.skipped:
        least, most = 0, points(deal.game.pack(len(deal.names)))
    else:
        unseen, blanks = sorted(points([card]) for card in deal.unseen()), hand.count(UNKNOWN)
        least = points(hand) + sum(unseen[:blanks])
        most = points(hand) + sum(unseen[::-1][:blanks])
    if not least <= told.points <= most:
        span = least if least == most else f"from {least} to {most}"
        raise Refusal(f"{name}'s points are known to be {span}, not {told.points}.")


def count_hands(run: Run[State]) -> None:
    """Show the hands that are known and, once every count is in, score the deal."""
    deal = run.deal
    for seat in () if deal.state.skipped else deal.seats:
        if deal.state.left[seat] is None and UNKNOWN not in deal.hand(seat):
            run.record(HandCounted(seat, deal.game.sorted_hand(deal, seat)))
    left = [count for count in run.state.left if count is not None]
    if len(left) < len(deal.names):
        return
    low, knocker = min(left), deal.state.knocker
    seats = tuple(seat for seat in deal.seats if left[seat] == low)
    if knocker in seats:
        seats, bonus = (knocker,), 0 if low else GOING_OUT
    else:
        bonus = 0 if knocker == NOBODY else UNDERCUT
    margin = sum(left) - low * len(left)
    run.record(LowestFound(seats, margin, bonus))
    for seat, score in run.shares(margin + bonus, seats).items():
        if score:
            run.record(Scored(seat, score))
    if max(run.deal.scores) >= deal.rules["target"]:
        _win_game(run)
    run.finish("won")


def _win_game(run: Run[State]) -> None:
    deal, best = run.deal, max(run.deal.scores)
    winners = [seat for seat in deal.seats if deal.scores[seat] == best]
    run.pay_pot(*winners)
    # The winners share all that is paid, so odd chips and short stacks fall on them evenly.
    paid = 0
    for loser in deal.seats:
        due = (best - deal.scores[loser]) * deal.rules["per-point"]
        able = deal.afford(loser, due)
        before, after = run.shares(paid, winners), run.shares(paid + able, winners)
        for winner in winners:
            short = due - able if winner == winners[-1] else 0
            run.charge(loser, winner, after[winner] - before[winner] + short, "points behind")
        paid += able
    run.win_game(*winners)
