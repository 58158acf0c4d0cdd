"""What entries do to the accounts. It is worked out here a second time, as changes to balances
rather than as transfers, so that a slip in the bank's own arithmetic shows."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import inf
from typing import NamedTuple

from msgspec import Struct, field

from ledger.bank import entries as e


class Line(Struct):
    """An entry as it was made at a position, and its corrections so far."""

    number: int
    position: int
    made: e.Entered
    corrections: list[e.CorrectionNoted] = []

    def standing(self, up_to: float = inf) -> e.Entered | None:
        """As it stands, or as it stood when the entry `up_to` was the last."""
        void = {n for n in (self.number, *(c.by for c in self.corrections)) if n > up_to}
        amount = None
        for correction in reversed(self.corrections):
            if correction.by in void:
                continue
            if correction.amount is None:
                void.add(correction.entry)
            elif amount is None:
                amount = correction.amount
        if self.number in void:
            return None
        return self.made if amount is None else self.made.fixed(amount)


class Posting(Struct):
    """What the event at `cause` should do to the accounts, and what its transfers did."""

    cause: int = 0
    due: Counter[str] = field(default_factory=Counter)
    # Whether what is due follows from the cause alone, whatever the stacks are.
    by_itself: bool = False
    found: Counter[str] = field(default_factory=Counter)
    transfers: list[tuple[int, str, str]] = []

    def take(self, source: str, target: str, amount: int, position: int) -> None:
        self.found[source] -= amount
        self.found[target] += amount
        self.transfers.append((position, source, target))

    def culprit(self, odd: Collection[str]) -> int:
        """The transfer that best explains why these accounts are wrong, or else the cause."""
        ends = ((-(s in odd) - (t in odd), position) for position, s, t in self.transfers)
        return min([(0, self.cause), *ends])[1]


class TopUp(NamedTuple):
    """Unrecorded play put chips into a stack that `had` too few; or took them back, if negative."""

    hand: int
    stack: str
    chips: int
    had: int


class Reckoning:
    """The changes to one night's chip accounts, starting from some stacks."""

    def __init__(self, night: int, chips: Mapping[str, int]) -> None:
        self.night = night
        self.stacks = Counter({a: n for a, n in chips.items() if a.startswith("stack:")})
        self.changes: Counter[str] = Counter()
        self.closed = False
        self.rulings: dict[int, dict[int, int]] = {}
        # By hand and stack, running totals of the chips topped up and of those found needless.
        self.topped: dict[tuple[int, str], list[tuple[int, int]]] = {}

    def _move(self, source: str, target: str, chips: int) -> None:
        for account, change in ((source, -chips), (target, chips)):
            self.changes[account] += change
            if account.startswith("stack:"):
                self.stacks[account] += change

    def _set(self, stack: str, chips: int) -> None:
        self._move("unrecorded", stack, chips - self.stacks[stack])

    def _cash(self, stack: str, counted: int | None = None) -> None:
        chips = max(0, self.stacks[stack]) if counted is None else counted
        self._set(stack, chips)
        self._move(stack, stack.replace("stack", "cashed"), chips)

    def lose(self, player: int, chips: int) -> None:
        self._move(f"stack:{player}", "unrecorded", chips)

    def top_up(self, hand: int, stack: str, chips: int, had: int) -> None:
        """Take back what the stack now turns out not to need. Returns cancel the newest first."""
        totals = self.topped.setdefault((hand, stack), [(0, 0)])
        total, needless = totals[-1]
        left = max(0, total + chips)
        if chips > 0:
            now = needless + sorted((0, self.stacks[stack] - had, chips))[1]
        else:
            above = totals[-1]
            while totals and totals[-1][0] >= left:
                above = totals.pop()
            now = max(totals[-1][1] if totals else 0, above[1] - (above[0] - left))
        totals.append((left, now))
        self._move(stack, "unrecorded", now - needless)

    def close(self) -> None:
        self.closed = True
        for stack in list(self.stacks):
            self._cash(stack)

    def enter(self, entry: e.Entered) -> None:
        for other in entry.others if isinstance(entry, e.CountedAsOne | e.CashedOutAsOne) else ():
            self._set(f"stack:{other}", 0)
        match entry:
            case e.BoughtIn():
                self._move(f"bank:{entry.player}", f"stack:{entry.player}", entry.chips)
            case e.CashedOut():
                self._cash(f"stack:{entry.player}", entry.chips if entry.counted else None)
            case e.Counted():
                self._set(f"stack:{entry.player}", entry.chips)
            case e.Gave():
                kind = "cashed" if self.closed else "stack"
                self._move(f"{kind}:{entry.giver}", f"{kind}:{entry.taker}", entry.chips)
            case e.Released():
                for player, chips in entry.shares.items():
                    self._move(entry.account, f"cashed:{player}", chips)
            case e.HandRuled():
                self.changes.update({f"ruled:{p}": n for p, n in entry.changes.items()})
                replaced = self.rulings.get(entry.hand, {})
                self.changes.subtract({f"ruled:{p}": n for p, n in replaced.items()})
                self.rulings[entry.hand] = entry.changes
            case e.ChipsRuled():
                self._move(f"ruled:{entry.giver}", f"ruled:{entry.taker}", entry.chips)
            case e.Merged():
                stack = f"stack:{entry.player}"
                self._move(stack, f"stack:{entry.into}", self.stacks[stack])
            case e.Imported():
                for player, bought, left_with in entry.results[self.night]:
                    self._move(f"bank:{player}", f"stack:{player}", bought)
                    self._cash(f"stack:{player}", left_with)
            case e.Corrected():
                for stack, chips in list(self.stacks.items()):
                    self._set(stack, max(0, chips))


def cash(entry: e.Entered | None, values: Mapping[int, int]) -> Counter[str]:
    """The changes to the money accounts that an entry makes besides the worth of its chips.
    `values` are what a chip is worth in each of its nights."""
    owed: Counter[int] = Counter()

    def hand_over(payer: int, payee: int, amount: int) -> None:
        owed[payer] += amount
        owed[payee] -= amount

    match entry:
        case e.BoughtIn(cash=True):
            hand_over(entry.player, 0, entry.chips * values[entry.night])
        case e.CashedOut():
            hand_over(0, entry.player, entry.paid)
        case e.Paid():
            hand_over(entry.payer, entry.payee, entry.amount)
        case e.Spent():
            each, odd = divmod(entry.amount, len(entry.among))
            for place, sharer in enumerate(entry.among):
                hand_over(entry.player, sharer, each + (place < odd))
        case e.ImportedThroughBox(paid=True):
            for night, rows in entry.results.items():
                for player, bought, left_with in rows:
                    hand_over(0, player, (left_with - bought) * values[night])
    return Counter({f"balance:{who}" if who else "box": n for who, n in owed.items()})


def money_account(chip_account: str, night: int) -> str:
    kind, _, player = chip_account.partition(":")
    if kind in ("bank", "cashed", "ruled"):
        return f"balance:{player}"
    return "carried" if kind.startswith("carried") else f"night:{night}"
