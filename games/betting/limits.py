"""How much a seat may bet or raise to, with no limit, a pot limit or a fixed limit."""

from typing import Any, NamedTuple

from games.betting.rounds import Round, able_after, bet_of
from games.core.deal import Deal
from games.core.errors import Refusal

LIMITS = ("none", "pot", "fixed")
# With a fixed limit, the most bets and raises in one round. Blinds and bring-ins do not count.
CAP = 4
# Stands for any number of chips, where stacks are not known or not binding.
ENDLESS = 10**18


class Bounds(NamedTuple):
    """The least and the most that a seat's bet for the round may come to."""

    least: int
    most: int

    def __str__(self) -> str:
        if self.most >= ENDLESS:
            return f"{self.least} or more"
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"


def reach(deal: Deal[Any], seat: int) -> int:
    """What a seat's bet for the round would be if it were all in."""
    return bet_of(deal, seat) + deal.afford(seat, ENDLESS)


def rivals_reach(deal: Deal[Any], seat: int) -> int:
    """The highest bet that any other seat could still call."""
    return max([reach(deal, other) for other in able_after(deal, seat)[:-1]], default=0)


def pot_raise(deal: Deal[Any], seat: int, share: int = 100) -> int:
    """The total for a call and then a raise of this many per cent of the pot."""
    highest: int = deal.state.round.highest
    return highest + (deal.pot + highest - bet_of(deal, seat)) * share // 100


def bounds(deal: Deal[Any], seat: int, limit: str) -> Bounds:
    """What a seat may bet or raise to, or a refusal that says why it may not."""
    now: Round = deal.state.round
    name, mine, theirs = deal.names[seat], reach(deal, seat), rivals_reach(deal, seat)
    if mine <= now.highest:
        raise Refusal(f"{name} has too few chips to raise.")
    if theirs <= now.highest:
        raise Refusal("Nobody else has chips to call a raise.")
    if limit == "fixed" and now.raises >= CAP:
        raise Refusal(f"The betting is capped at {CAP} bets and raises a round.")
    if seat in now.faced and now.highest - now.faced[seat] < now.step:
        raise Refusal(f"{name} has acted, and a short all-in does not reopen the betting.")
    full = now.full_raise
    most = mine if limit == "none" else full if limit == "fixed" else pot_raise(deal, seat)
    return Bounds(min(full, mine, theirs), min(max(most, full), mine))


def may_raise(deal: Deal[Any], seat: int, limit: str) -> Bounds | None:
    """What a seat may bet or raise to, or None if it may not."""
    try:
        return bounds(deal, seat, limit)
    except Refusal:
        return None
