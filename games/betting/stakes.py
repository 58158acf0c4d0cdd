"""What a seat may put in, with the book's chips or with real ones."""

from typing import Any, NamedTuple

from games.betting.events import AntePosted, StakeForced
from games.betting.wagers import able
from games.core.deal import Deal
from games.core.errors import Refusal
from games.core.game import Run


class Stake(NamedTuple):
    chips: int
    all_in: bool


def up_to(deal: Deal[Any], seat: int, chips: int) -> Stake:
    """As much of this as the seat can pay. Its last chip puts it all in."""
    paid = deal.afford(seat, chips)
    return Stake(paid, paid == deal.stack(seat))


def exactly(deal: Deal[Any], seat: int, chips: int) -> Stake:
    """This many chips, or a refusal that says how many the seat has."""
    stake = up_to(deal, seat, chips)
    if stake.chips < chips:
        allowed = "only 1" if stake.chips == 1 else f"1 to {stake.chips}"
        raise Refusal(f"{deal.names[seat]} can put in {allowed}, not {chips}.{_bought(deal, seat)}")
    return stake


def everything(deal: Deal[Any], seat: int, said: int = 0) -> Stake:
    """An all-in. `said` is what the player really had, where the book may not know."""
    name, stack = deal.names[seat], deal.stack(seat)
    if not (said or stack):
        raise Refusal(f"The book has no chips for {name}, so say how many, as in `all-in 35`.")
    if said and stack is not None and said != stack and not deal.opening.real_chips:
        raise Refusal(f"{name} is all in for {stack}, not {said}.{_bought(deal, seat)}")
    return Stake(said or stack or 0, True)


def _bought(deal: Deal[Any], seat: int) -> str:
    now, first = deal.brought, deal.opening.stacks
    more = now and first and now[seat] > first[seat]
    return " Chips bought during a hand play from the next." if more else ""


def force(run: Run[Any], seat: int, chips: int, kind: str) -> int:
    """Take a forced bet, such as the `big blind`, and say how much was paid. Short is all in."""
    paid, all_in = up_to(run.deal, seat, chips)
    if kind == "ante" and not all_in:
        run.record(AntePosted(seat, paid))
    else:
        run.record(StakeForced(seat, paid, kind, all_in))
    return paid


def take_antes(run: Run[Any], chips: int) -> None:
    """Take an ante from everyone who can still bet."""
    for seat in able(run.deal) if chips else ():
        force(run, seat, chips, "ante")
