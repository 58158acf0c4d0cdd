"""Dividing whole chips, so that none is made or lost."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")

MOST_CHIPS = 10**9


def share(amount: int, among: Sequence[T]) -> dict[T, int]:
    """Equal shares. What does not divide goes one each to the first."""
    return apportion(amount, dict.fromkeys(among, 1))


def apportion(amount: int, weights: Mapping[T, int]) -> dict[T, int]:
    """Shares in proportion to the weights. The largest remainders get what does not divide."""
    total, size = sum(weights.values()), abs(amount)
    shares = {who: size * weight // total for who, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda who: -(size * weights[who] % total))
    for who in by_remainder[: size - sum(shares.values())]:
        shares[who] += 1
    return {who: -part if amount < 0 else part for who, part in shares.items()}
