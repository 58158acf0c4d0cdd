"""Cutting a pool into prizes, and the prizes that are left into a chop."""

from collections.abc import Mapping, Sequence

from games.core.shares import apportion, share
from ledger.bank.entries.tournaments import Split, Terms
from ledger.tournaments.icm import icm, is_feasible

WHOLE_POOL = 10_000
# Per cent for each place, from this many entries up. Old prizes are worked out by it, so it is
# part of the stored format and must never change.
USUAL_PAY = {
    0: (100,),
    5: (65, 35),
    8: (50, 30, 20),
    16: (45, 27, 18, 10),
    25: (40, 25, 16, 11, 8),
    36: (36, 23, 15, 11, 8, 7),
}


def prize_list(terms: Terms, pool: int, entries: int, players: int) -> list[int]:
    """Best first. With more shares than players, those that can be won fill the pool."""
    shares = terms.pay or USUAL_PAY[max(least for least in USUAL_PAY if least <= entries)]
    shares = shares[: players or None]
    if terms.round_to == 1:
        return list(apportion(pool, dict(enumerate(shares))).values())
    unit = terms.round_to
    lower = [pool * part // sum(shares) // unit * unit for part in shares[1:]]
    return [pool - sum(lower), *lower]


def split_prizes(
    split: Split, numbers: Mapping[int, int], prizes: Sequence[int]
) -> dict[int, int] | None:
    """What each takes of the prizes that are left, or None if they cannot be split that way."""
    prizes = prizes[: len(numbers)]
    money = sum(prizes)
    match split:
        case "money":
            return dict(numbers) if sum(numbers.values()) == money else None
        case "equal":
            return share(money, list(numbers))
        case "chips":
            least = min(prizes) if len(prizes) == len(numbers) else 0
            rest = apportion(money - least * len(numbers), numbers)
            return {player: least + part for player, part in rest.items()}
    if not is_feasible(len(numbers), len(prizes)):
        return None
    return dict(zip(numbers, icm(tuple(numbers.values()), tuple(prizes)), strict=True))
