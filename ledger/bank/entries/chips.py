"""Entries that move real chips."""

from collections import Counter
from collections.abc import Iterator
from typing import Self

from msgspec.structs import replace

from games.core.names import listed
from ledger.accounts import BOX, UNRECORDED, Account, Transfer, balance, bank, cashed, stack
from ledger.bank.entries.entered import Entered, Wording, noted
from ledger.bank.tally import Tally
from ledger.reasons import Reason


class BoughtIn(Entered, frozen=True):
    topic = "entry.bought-in/1"
    unit = "chips"
    player: int
    chips: int
    cash: bool = False

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        tally.arrive(self.player)
        yield Transfer(bank(self.player), stack(self.player), self.chips, Reason.BUY_IN)

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        if self.cash:
            yield Transfer(BOX, balance(self.player), self.chips * value, Reason.CASH_PAID_IN)

    def tell(self, say: Wording) -> str:
        terms = (" in cash" if self.cash else " on credit") if say.value else ""
        return f"{say.name(self.player)} buys {say.chips(self.chips)}{terms}"


def _paid_from_the_box(self: "CashedOut | TookOff", value: int) -> Iterator[Transfer]:
    yield Transfer(balance(self.player), BOX, self.paid, Reason.CASH_PAID_OUT)


class CashedOut(Entered, frozen=True):
    """Unless `counted`, the player takes whatever the stack comes to, even after a correction.
    `paid` is the cash that the box handed over."""

    topic = "entry.cashed-out/1"
    unit = "chips"
    least = 0
    player: int
    chips: int
    counted: bool
    paid: int = 0

    def fixed(self, amount: int) -> Self:
        return replace(self, chips=amount, counted=True)

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        if self.counted:
            yield from tally.observe(self.player, self.chips)
        yield from tally.leave(self.player, Reason.CASH_OUT)
        tally.away[self.player] = tally.entry

    cash_transfers = _paid_from_the_box

    def tell(self, say: Wording) -> str:
        paid = f" and is paid {say.money(self.paid)} from the box" if self.paid else ""
        return f"{say.name(self.player)} cashes out {say.chips(self.chips)}{paid}"


class Counted(Entered, frozen=True):
    topic = "entry.counted/1"
    unit = "chips"
    least = 0
    player: int
    chips: int

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        return tally.observe(self.player, self.chips)

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.player)} is counted at {say.chips(self.chips)}"


class CountedAsOne(Counted, frozen=True, kw_only=True):
    """A count of someone who had stacks under `others` too, names that have been merged since."""

    topic = "entry.counted/2"
    others: tuple[int, ...]

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        for other in self.others:
            yield from tally.observe(other, 0)
        yield from super().chip_transfers(tally)


class CashedOutAsOne(CashedOut, frozen=True, kw_only=True):
    """A cash-out by someone who had stacks under `others` too, names that have been merged
    since."""

    topic = "entry.cashed-out/2"
    others: tuple[int, ...]

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        for other in self.others:
            yield from tally.observe(other, 0)
        yield from super().chip_transfers(tally)


class Gave(Entered, frozen=True):
    topic = "entry.gave/1"
    unit = "chips"
    giver: int
    taker: int
    chips: int
    note: str = ""

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        account = cashed if tally.closed else stack
        tally.arrive(self.taker)
        yield Transfer(account(self.giver), account(self.taker), self.chips, Reason.GIVE)

    def tell(self, say: Wording) -> str:
        giver, taker = say.name(self.giver), say.name(self.taker)
        return f"{giver} gives {taker} {say.chips(self.chips)}{noted(self.note)}"


class TookOff(Entered, frozen=True):
    """Some chips are cashed, and the player plays on. `paid` is the cash from the box."""

    topic = "entry.took-off/1"
    unit = "chips"
    player: int
    chips: int
    paid: int = 0

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        held = _holding(tally, self.player)
        yield Transfer(held, cashed(self.player), self.chips, Reason.CASH_OUT)

    cash_transfers = _paid_from_the_box

    def tell(self, say: Wording) -> str:
        paid = f", is paid {say.money(self.paid)} from the box" if self.paid else ""
        return f"{say.name(self.player)} cashes out {say.chips(self.chips)}{paid} and plays on"


class Lent(Entered, frozen=True):
    """As if the giver had cashed these chips and the taker had bought them on credit."""

    topic = "entry.lent/1"
    unit = "chips"
    giver: int
    taker: int
    chips: int
    note: str = ""

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        tally.arrive(self.taker)
        yield Transfer(bank(self.taker), _holding(tally, self.taker), self.chips, Reason.BORROWED)
        yield Transfer(_holding(tally, self.giver), cashed(self.giver), self.chips, Reason.LENT)

    def tell(self, say: Wording) -> str:
        giver, taker = say.name(self.giver), say.name(self.taker)
        return f"{giver} lends {taker} {say.chips(self.chips)}{noted(self.note)}"


def _holding(tally: Tally, player: int) -> Account:
    """The account that holds someone's chips. After the closing it is unrecorded play, because what
    they left with stands."""
    return UNRECORDED if tally.closed else stack(player)


class Released(Entered, frozen=True):
    """A pot or a difference that a night left is given out; negative shares are charged."""

    topic = "entry.released/1"
    account: Account
    shares: dict[int, int]

    @property
    def what(self) -> str:
        return "difference" if self.account == UNRECORDED else "pot"

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        why = Reason.DIFFERENCE_SHARE if self.account == UNRECORDED else Reason.POT_SHARE
        for player, chips in self.shares.items():
            yield Transfer(self.account, cashed(player), chips, why)

    def tell(self, say: Wording) -> str:
        # Two shares are one person's if their names have been merged since.
        by_name = Counter[str]()
        for player, chips in self.shares.items():
            by_name[say.name(player)] += chips
        shares = listed(f"{name} {chips:+}" for name, chips in by_name.items() if chips)
        return f"The {self.what} of {say.chips(sum(self.shares.values()))} goes to {shares}"
