"""Giving each pot to the best hand among those who may win it."""

from collections.abc import Callable, Sequence
from typing import Any

from games.betting.events import HandsRanked, PotAwarded, StakeReturned, Tiers
from games.betting.pots import cut, pot_name, unwinnable, winnable
from games.betting.wagers import wagers_of
from games.core.deal import NOBODY, Deal
from games.core.errors import Incomplete, Refusal
from games.core.events import Scored
from games.core.game import Run
from games.core.names import listed, quoted
from games.core.scene import Pot

# Given a pot that several may win, each winner's share of it, and why.
Divide = Callable[[Pot], tuple[dict[int, int], str]]


def award(run: Run[Any], divide: Divide) -> list[PotAwarded]:
    """Give back what nobody may win, then pay and score each pot. Returns the pots that scored,
    which leaves out a side pot that holds only its winner's own chips."""
    for seat, chips in unwinnable(run.deal).items():
        run.record(StakeReturned(seat, chips))
    pots, put, scored = cut(run.deal), wagers_of(run.deal).put, []
    for place, pot in enumerate(pots):
        alone = len(pot.seats) == 1
        shares, why = ({pot.seats[0]: pot.chips}, "") if alone else divide(pot)
        run.record(won := PotAwarded(place, len(pots), pot.seats, shares, why))
        uncalled = alone and place and pot.chips <= put[pot.seats[0]] - sorted(put)[-2]
        if not uncalled:
            scored.append(won)
            for seat in shares:
                run.record(Scored(seat, 1))
    return scored


def best(ranking: Tiers, seats: Sequence[int]) -> tuple[int, ...]:
    """The highest ranked of these seats, or none if the ranking leaves them all out."""
    tiers = (tuple(seat for seat in tier if seat in seats) for tier in ranking)
    return next(filter(None, tiers), ())


def check_names(deal: Deal[Any], ranking: Tiers) -> None:
    """Refuse a ranking that names someone twice, or someone who is not in the hand."""
    named = [seat for tier in ranking for seat in tier]
    for seat in named:
        if named.count(seat) > 1:
            raise Refusal(f"{deal.names[seat]} is named twice.")
        if seat in wagers_of(deal).folded:
            raise Refusal(f"{deal.names[seat]} is out of this hand, and so cannot win.")


def undecided(deal: Deal[Any], pot: Pot, seats: Sequence[int], ranking: Tiers) -> Incomplete:
    """The question to ask when a ranking names none of the seats that may win a pot."""
    pots, names = winnable(deal), [deal.names[seat] for seat in seats]
    which = pot_name(pots.index(pot), len(pots))
    return Incomplete(
        f"Who wins the {pot.chips} in {which}: {listed(names, 'or')}?",
        f"{HandsRanked(NOBODY, ranking).line(deal.names)} then",
        tuple(map(quoted, names)),
    )
