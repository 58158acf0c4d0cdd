"""The fewest payments that settle a set of balances.

A group whose balances sum to zero needs one payment fewer than it has members, so the task is to
split everyone into as many such groups as can be. A set of subsets is held as one large integer,
with a bit for each subset, which makes a search of two million subsets a few hundred operations.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeAlias

Payment: TypeAlias = tuple[int, int, int]

# Twenty people and the cash box.
MOST_EXACT = 21


def fewest(balances: Mapping[int, int]) -> tuple[list[Payment], bool]:
    """Payments as payer, payee and amount; and whether they are sure to be the fewest."""
    left = {who: amount for who, amount in sorted(balances.items()) if amount}
    groups = list(_opposites(left))
    exact = len(left) <= MOST_EXACT
    while len(left) > MOST_EXACT and (few := _few_that_cancel(left)):
        groups.append({who: left.pop(who) for who in few})
    if len(left) <= MOST_EXACT:
        people = list(left)
        for members in _zero_groups(list(left.values())):
            groups.append({people[member]: left[people[member]] for member in members})
    else:
        groups.append(left)
    payments = [payment for group in groups for payment in _within(group)]
    return sorted(payments, key=lambda payment: -payment[2]), exact


def _opposites(left: dict[int, int]) -> Iterator[dict[int, int]]:
    """Take out pairs that cancel, which never makes a plan longer."""
    waiting: dict[int, list[int]] = {}
    for who, amount in list(left.items()):
        if waiting.get(-amount):
            other = waiting[-amount].pop(0)
            yield {other: left.pop(other), who: left.pop(who)}
        else:
            waiting.setdefault(amount, []).append(who)


def _few_that_cancel(left: dict[int, int]) -> tuple[int, ...]:
    """Three people whose balances cancel, or else four: a good guess when there are too many."""
    pairs = list(combinations(left, 2))
    by_sum: dict[int, tuple[int, ...]] = {left[a] + left[b]: (a, b) for a, b in pairs}
    for some in (*combinations(left, 1), *pairs):
        others = by_sum.get(-sum(left[who] for who in some), some)
        if set(others).isdisjoint(some):
            return *some, *others
    return ()


def _within(group: dict[int, int]) -> Iterator[Payment]:
    """The deepest in debt pays whoever is owed most, until nobody is."""
    while any(group.values()):
        payer, payee = min(group, key=group.__getitem__), max(group, key=group.__getitem__)
        amount = min(-group[payer], group[payee])
        group[payer] += amount
        group[payee] -= amount
        yield payer, payee, amount


def _zero_groups(amounts: Sequence[int]) -> Iterator[list[int]]:
    size = len(amounts)
    zero = _zero_subsets(amounts)
    holding = [_subsets_holding(member, size) for member in range(size)]
    # levels[k] has the subsets that split into k or more groups.
    levels = [1]
    while levels[-1]:
        larger = 0
        for member, mask in enumerate(holding):
            larger |= ((levels[-1] | larger) << (1 << member)) & mask
        levels.append(larger & zero)
    rest = (1 << size) - 1
    for level in reversed(levels[:-2]):
        for member, mask in enumerate(holding):
            if not rest >> member & 1:
                level &= ~mask
        smaller = (level & -level).bit_length() - 1
        yield [member for member in range(size) if (rest ^ smaller) >> member & 1]
        rest = smaller


def _sums(amounts: Sequence[int]) -> list[int]:
    sums = [0]
    for amount in amounts:
        sums += [total + amount for total in sums]
    return sums


def _zero_subsets(amounts: Sequence[int]) -> int:
    low, high = _sums(amounts[:11]), _sums(amounts[11:])
    with_sum: dict[int, int] = {}
    for subset, total in enumerate(low):
        with_sum[total] = with_sum.get(total, 0) | 1 << subset
    width = (len(low) + 7) // 8
    blocks = (with_sum.get(-total, 0).to_bytes(width, "little") for total in high)
    return int.from_bytes(b"".join(blocks), "little")


def _subsets_holding(member: int, size: int) -> int:
    run = 1 << member
    mask = ((1 << run) - 1) << run
    for above in range(member + 1, size):
        mask |= mask << (1 << above)
    return mask
