"""What stacks are worth in prizes, by the independent chip model (Malmuth-Harville)."""

from collections import defaultdict
from functools import lru_cache
from math import comb, prod

# The work grows with the number of groups of players who could fill the better places.
_MOST_GROUPS = 70_000
# Up to here the arithmetic is exact, which covers ten players with any prizes.
_EXACT_GROUPS = 1024
_PRECISION = 10**30


def _groups(players: int, prizes: int) -> int:
    return sum(comb(players, size) for size in range(prizes))


def is_feasible(players: int, prizes: int) -> bool:
    return _groups(players, min(players, prizes)) <= _MOST_GROUPS


@lru_cache(maxsize=16)
def equities(stacks: tuple[int, ...], prizes: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """Each stack's worth as a numerator, and their one denominator. A stack takes the best place
    left with a chance of its share of the chips left."""
    prizes, total = prizes[: len(stacks)], sum(stacks)
    exact = _groups(len(stacks), len(prizes)) <= _EXACT_GROUPS
    scale = _common_denominator(stacks, len(prizes)) if exact else _PRECISION**3
    worth = [0] * len(stacks)
    # For each group, as bits, the chance that it has taken the places so far.
    chances, chips_left = {0: scale}, {0: total}
    for prize in prizes:
        following: defaultdict[int, int] = defaultdict(int)
        for group, chance in chances.items():
            per_chip = chance // chips_left[group]
            for player, stack in enumerate(stacks):
                if (larger := group | 1 << player) != group:
                    following[larger] += per_chip * stack
                    worth[player] += per_chip * stack * prize
                    chips_left[larger] = chips_left[group] - stack
        chances = following
    if exact:
        return tuple(worth), scale
    spare = _PRECISION**2
    return tuple((each + spare // 2) // spare for each in worth), _PRECISION


def _common_denominator(stacks: tuple[int, ...], places: int) -> int:
    """A number that every chance divides into: the product of all the totals of chips that can be
    left. Those fall with each place, so no chance divides by the same one twice."""
    groups = [(0, sum(stacks))]
    for stack in stacks:
        groups += [(size + 1, left - stack) for size, left in groups if size + 1 < places]
    return prod({left for _, left in groups})


def icm(stacks: tuple[int, ...], prizes: tuple[int, ...]) -> list[int]:
    """Whole amounts that add up to the prizes. The odd units go by largest remainder."""
    worth, scale = equities(stacks, prizes)
    amounts = [each // scale for each in worth]
    by_remainder = sorted(range(len(stacks)), key=lambda player: -(worth[player] % scale))
    for player in by_remainder[: sum(prizes[: len(stacks)]) - sum(amounts)]:
        amounts[player] += 1
    return amounts
