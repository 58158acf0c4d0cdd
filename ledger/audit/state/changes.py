"""What entries do to the accounts. It is worked out here a second time, as changes to balances
rather than as transfers, so that a slip in the bank's own arithmetic shows."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from msgspec import Struct, field

from ledger import accounts
from ledger.accounts import Kind, kind_of, parts
from ledger.audit.state.curves import CASHED, SAME, Curve, counted_at, gaining
from ledger.bank import entries as e


class TransferMatch(Struct):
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


class AccountChanges(Struct):
    """What something does to each stack, and to the other chip accounts whatever the stacks are.
    Any chips that this makes or loses are unrecorded play."""

    fixed: Counter[str] = field(default_factory=Counter)
    curves: dict[str, Curve] = {}

    def then(self, player: int, curve: Curve) -> None:
        stack = accounts.stack(player)
        self.curves[stack] = self.curves.get(stack, SAME).then(curve)

    def move(self, source: str, target: str, chips: int) -> None:
        self.fixed[source] -= chips
        self.fixed[target] += chips

    def buy(self, player: int, chips: int) -> None:
        self.fixed[accounts.bank(player)] -= chips
        self.then(player, gaining(chips))

    def changes(self, chips: Mapping[str, int]) -> Counter[str]:
        """The changes to a night's accounts, if they start like this."""
        changes = Counter(self.fixed)
        for stack, curve in self.curves.items():
            before = chips.get(stack, 0)
            changes[stack] += curve.stack_from(before) - before
            changes[accounts.cashed(parts(stack)[1])] += curve.cashed_from(before)
        changes[accounts.UNRECORDED] -= changes.total()
        return changes


def closing(chips: Mapping[str, int]) -> Counter[str]:
    return AccountChanges(curves={a: CASHED for a in chips if kind_of(a) is Kind.STACK}).changes(
        chips
    )


def changes_of(
    entry: e.Entered | None, night: int, closed: bool, stack: Callable[[str], int]
) -> AccountChanges:
    """`closed` says that the entry's place is after the closing, and `stack` gives one there."""
    change = AccountChanges()
    for other in entry.others if isinstance(entry, e.CountedAsOne | e.CashedOutAsOne) else ():
        change.then(other, counted_at(0))
    match entry:
        case e.BoughtIn():
            change.buy(entry.player, entry.chips)
        case e.CashedOut():
            change.then(entry.player, counted_at(entry.chips) if entry.counted else SAME)
            change.then(entry.player, CASHED)
        case e.Counted():
            change.then(entry.player, counted_at(entry.chips))
        case e.Gave() if closed:
            change.move(accounts.cashed(entry.giver), accounts.cashed(entry.taker), entry.chips)
        case e.Gave():
            change.then(entry.giver, gaining(-entry.chips))
            change.then(entry.taker, gaining(entry.chips))
        case e.TookOff():
            change.fixed[accounts.cashed(entry.player)] += entry.chips
            if not closed:
                change.then(entry.player, gaining(-entry.chips))
        case e.Lent():
            change.move(accounts.bank(entry.taker), accounts.cashed(entry.giver), entry.chips)
            if not closed:
                change.then(entry.giver, gaining(-entry.chips))
                change.then(entry.taker, gaining(entry.chips))
        case e.Released():
            for player, chips in entry.shares.items():
                change.move(entry.account, accounts.cashed(player), chips)
        case e.HandRuled():
            change.fixed.update({accounts.ruled(p): n for p, n in entry.changes.items()})
        case e.ChipsRuled():
            change.move(accounts.ruled(entry.giver), accounts.ruled(entry.taker), entry.chips)
        case e.Merged():
            chips = stack(accounts.stack(entry.player))
            change.then(entry.player, gaining(-chips))
            change.then(entry.into, gaining(chips))
        case e.Imported():
            for player, bought, left_with in entry.results[night]:
                change.buy(player, bought)
                change.then(player, counted_at(left_with).then(CASHED))
    return change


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
        case e.CashedOut() | e.TookOff():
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
    return Counter({accounts.balance(who): n for who, n in owed.items()})
