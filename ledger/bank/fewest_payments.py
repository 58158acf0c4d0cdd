"""The fewest payments that settle a set of balances.

A group whose balances sum to zero needs one payment fewer than it has members, so the task is to
split everyone into as many such groups as can be. A set of subsets is held as one large integer,
with a bit for each subset, which makes a search of two million subsets a few hundred operations.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from typing import TypeAlias

Debt: TypeAlias = tuple[int, int, int]

# Twenty people and the cash box.
MOST_EXACT = 21
# In a larger crowd, how many partners are tried for each person. It keeps the work linear.
_PARTNERS = 50


def fewest(balances: Mapping[int, int]) -> tuple[list[Debt], bool]:
    """Payments as payer, payee and amount; and whether they are sure to be the fewest."""
    left = {who: amount for who, amount in sorted(balances.items()) if amount}
    groups = list(_opposites(left))
    exact = len(left) <= MOST_EXACT
    for search in (_threes, _fours):
        found = search(left)
        while len(left) > MOST_EXACT and (few := next(found, None)):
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
    waiting: dict[int, deque[int]] = {}
    for who, amount in list(left.items()):
        if waiting.get(-amount):
            other = waiting[-amount].popleft()
            yield {other: left.pop(other), who: left.pop(who)}
        else:
            waiting.setdefault(amount, deque()).append(who)


def _pairs(left: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Each person with the next few round a circle. Whoever has been taken out is skipped."""
    people = list(left)
    circle, partners = people * 2, min(_PARTNERS, len(people) // 2)
    for place, who in enumerate(people, 1):
        for other in circle[place : place + partners]:
            if who in left and other in left:
                yield who, other


def _threes(left: dict[int, int]) -> Iterator[tuple[int, ...]]:
    """Three people whose balances cancel. The caller takes each three out of `left`."""
    with_amount: dict[int, list[int]] = {}
    for who, amount in left.items():
        with_amount.setdefault(amount, []).append(who)
    for pair in _pairs(left):
        thirds = with_amount.get(-left[pair[0]] - left[pair[1]])
        while thirds and thirds[-1] not in left:
            thirds.pop()
        if thirds and thirds[-1] not in pair:
            yield *pair, thirds[-1]


def _fours(left: dict[int, int]) -> Iterator[tuple[int, ...]]:
    """Two pairs whose balances cancel. The caller takes each four out of `left`."""
    with_sum: dict[int, tuple[int, int]] = {}
    for pair in _pairs(left):
        total = left[pair[0]] + left[pair[1]]
        others = with_sum.get(-total)
        if others and all(who in left and who not in pair for who in others):
            yield *pair, *others
        else:
            with_sum[total] = pair


def _within(group: dict[int, int]) -> Iterator[Debt]:
    """The deepest in debt pays whoever is owed most, until nobody is."""
    # Two heaps, with the largest amount on top. A sorted list is a heap already.
    payers = sorted((amount, who) for who, amount in group.items() if amount < 0)
    payees = sorted((-amount, who) for who, amount in group.items() if amount > 0)
    while payers:
        (debt, payer), (claim, payee) = heappop(payers), heappop(payees)
        yield payer, payee, -max(debt, claim)
        if debt < claim:
            heappush(payers, (debt - claim, payer))
        elif claim < debt:
            heappush(payees, (claim - debt, payee))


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
