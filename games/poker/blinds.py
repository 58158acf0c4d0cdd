"""The forced bets, and moving the button so that nobody pays the big blind twice or escapes it.

The big blind goes round the seats in order, and each time round is an orbit. The table carries
which orbit this is, and each player the last one that they have paid for. So the big blind moves
on to whoever is next, and the small blind and the button fall in behind it.
"""

from games.betting.stakes import force, take_antes, up_to
from games.betting.wagers import Wagers, able
from games.core.deal import Carried, Opening
from games.core.game import Run
from games.poker.bets import BlindsPosted, DeadAntePaid
from games.poker.dealing import begin_street
from games.poker.state import State

ORBIT, PAID = "orbit", "paid-orbit"
# Whoever is to deal next is marked with the count of hands. If the deal has gone to someone else,
# other games came in between, and the blinds start afresh from that dealer.
HANDS, NEXT = "hands-played", "deals-after"


def dealt_in(opening: Opening) -> list[int]:
    """The seats with chips, clockwise from the dealer's left."""
    out, count = Wagers.at_start(opening).folded, len(opening.names)
    seats = ((opening.dealer + step) % count for step in range(1, count + 1))
    return [seat for seat in seats if seat not in out]


def _last_to_pay(opening: Opening) -> int:
    """The last seat that has paid in this orbit, or -1."""
    orbit = opening.carried.table[ORBIT]
    return max((s for s, paid in enumerate(opening.carried_by(PAID)) if paid == orbit), default=-1)


def _next_to_pay(opening: Opening) -> int:
    seats, last = sorted(dealt_in(opening)), _last_to_pay(opening)
    return next((seat for seat in seats if seat > last), seats[0])


def button(opening: Opening) -> int:
    seats, hands = dealt_in(opening), opening.carried.table.get(HANDS)
    named = [seat for seat, mark in enumerate(opening.carried_by(NEXT)) if mark == hands]
    if (
        not hands
        or ORBIT not in opening.carried.table
        or len(seats) < 2
        or named not in ([], [opening.dealer])
    ):
        return opening.dealer
    return seats[seats.index(_next_to_pay(opening)) - min(2, len(seats) - 1)]


def blind_seats(seats: list[int]) -> tuple[int, int]:
    """The small blind and the big. Heads-up, the button has the small one."""
    return (seats[1], seats[0]) if len(seats) == 2 else (seats[0], seats[1])


def _paid_up(opening: Opening) -> tuple[int, dict[int, int]]:
    """This hand's orbit, and the orbit that each seat in it will then have paid for."""
    seats = dealt_in(opening)
    _, big = blind_seats(seats)
    # Orbits start at 2, so that only a newcomer has 0.
    orbit = opening.carried.table.get(ORBIT, 0)
    orbit = orbit + (big <= _last_to_pay(opening)) if orbit else 2
    return orbit, {seat: orbit - (seat > big) for seat in seats}


def carried(opening: Opening, dealer: int) -> Carried:
    orbit, paid = _paid_up(opening)
    seats = tuple(paid.get(seat, was) for seat, was in enumerate(opening.carried_by(PAID)))
    hands = opening.carried.table.get(HANDS, 0) + 1
    marks = tuple(hands * (seat == dealer) for seat in range(len(seats)))
    return Carried({ORBIT: orbit, HANDS: hands}, {PAID: seats, NEXT: marks})


def _missed(opening: Opening) -> list[int]:
    """The seats that owe a big blind, because it passed them while they were away. Whoever is to
    pay it in this hand or the next is let off."""
    seats, was = dealt_in(opening), opening.carried_by(PAID)
    _, big = blind_seats(seats)
    if ORBIT not in opening.carried.table or big != _next_to_pay(opening):
        return []
    spared = (big, seats[(seats.index(big) + 1) % len(seats)])
    return [s for s, due in _paid_up(opening)[1].items() if 0 < was[s] < due and s not in spared]


def post(run: Run[State]) -> None:
    """Take the antes and blinds that the house rules call for, and open the first round."""
    opening = run.deal.opening
    rules, seats = opening.rules, dealt_in(opening)
    small, big = rules["blinds"]
    table_ante = rules.get("big-blind-ante", False)
    take_antes(run, 0 if table_ante is True else rules["ante"])
    begin_street(run, 0)
    if run.state.terms.stud:
        return
    first, second = blind_seats(seats)
    due = {first: (small, "small blind"), second: (big, "big blind")}
    due |= dict.fromkeys(_missed(opening), (big, "missed blind"))
    last, highest = second, big
    if rules["straddle"] and len(seats) > 2:
        straddle = max(2 * big, rules["straddle"])
        # Someone who cannot afford a straddle does not post one.
        if run.deal.afford(seats[2], straddle) == straddle:
            last, highest = seats[2], straddle
            due[last] = straddle, "straddle"
    for seat, (chips, kind) in due.items():
        if chips and seat in able(run.deal):
            force(run, seat, chips, kind)
    # A short stack pays its blind first.
    if table_ante and second in able(run.deal):
        ante = (rules["ante"] or big) if table_ante is True else table_ante
        run.record(DeadAntePaid(second, *up_to(run.deal, second, ante)))
    run.record(BlindsPosted(last, highest, big if run.state.terms.limit == "fixed" else highest))
