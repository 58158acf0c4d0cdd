"""Entries: what people enter at the bank, and the chips and money that each one moves."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.facts import Fact
from games.core.names import counted, listed
from games.core.shares import share
from ledger.bank.accounts import BOX, UNRECORDED, Transfer, balance, bank, cashed, ruled, stack
from ledger.bank.club import Club
from ledger.bank.tally import Tally


class Wording(NamedTuple):
    """Names and amounts as one night would say them."""

    club: Club
    value: int

    def name(self, player: int) -> str:
        return self.club.name(player)

    def money(self, amount: int) -> str:
        return self.club.currency.show(amount)

    def chips(self, chips: int) -> str:
        worth = f" ({self.money(chips * self.value)})" if self.value else ""
        return counted(chips, "chip") + worth


class Entered(Fact, frozen=True):
    """An entry. `night` is the one that it affects, or 0; the stored time is when it was made."""

    night: int

    # The field that `fix` corrects, and the least that it may be.
    unit: ClassVar[Literal["chips", "amount"] | None] = None
    least: ClassVar[int] = 1

    @property
    def nights(self) -> Iterable[int]:
        return (self.night,) if self.night else ()

    def fixed(self, amount: int) -> Self:
        assert self.unit
        return replace(self, **{self.unit: amount})

    def chip_transfers(self, tally: Tally) -> Iterable[Transfer]:
        return ()

    def cash_transfers(self, value: int) -> Iterable[Transfer]:
        """Money that moves besides the worth of the chips."""
        return ()

    def tell(self, say: Wording) -> str:
        raise NotImplementedError


def _noted(note: str) -> str:
    return f": {note}" if note else ""


class BoughtIn(Entered, frozen=True):
    topic = "entry.bought-in/1"
    unit = "chips"
    player: int
    chips: int
    cash: bool = False

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        tally.arrive(self.player)
        yield Transfer(bank(self.player), stack(self.player), self.chips, "buy-in")

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        if self.cash:
            yield Transfer(BOX, balance(self.player), self.chips * value, "cash paid in")

    def tell(self, say: Wording) -> str:
        terms = (" in cash" if self.cash else " on credit") if say.value else ""
        return f"{say.name(self.player)} buys {say.chips(self.chips)}{terms}"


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
        yield from tally.leave(self.player, "cash-out")
        tally.away[self.player] = tally.entry

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        yield Transfer(balance(self.player), BOX, self.paid, "cash paid out")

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
        yield Transfer(account(self.giver), account(self.taker), self.chips, "give")

    def tell(self, say: Wording) -> str:
        giver, taker = say.name(self.giver), say.name(self.taker)
        return f"{giver} gives {taker} {say.chips(self.chips)}{_noted(self.note)}"


class Spent(Entered, frozen=True):
    topic = "entry.spent/1"
    unit = "amount"
    player: int
    amount: int
    among: tuple[int, ...]
    note: str = ""

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        for sharer, part in share(self.amount, self.among).items():
            yield Transfer(balance(sharer), balance(self.player), part, "expense")

    def tell(self, say: Wording) -> str:
        among = listed(map(say.name, self.among))
        return f"{say.name(self.player)} spends {say.money(self.amount)} for {among}" + _noted(
            self.note
        )


class Paid(Entered, frozen=True):
    topic = "entry.paid/1"
    unit = "amount"
    payer: int
    payee: int
    amount: int

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        yield Transfer(balance(self.payee), balance(self.payer), self.amount, "payment")

    def tell(self, say: Wording) -> str:
        payer, payee = (say.name(p) if p else "the box" for p in (self.payer, self.payee))
        return f"{payer} pays {payee} {say.money(self.amount)}"


class Released(Entered, frozen=True):
    """A pot or a difference that a night left is given out; negative shares are charged."""

    topic = "entry.released/1"
    account: str
    shares: dict[int, int]

    @property
    def what(self) -> str:
        return "difference" if self.account == UNRECORDED else "pot"

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        for player, chips in self.shares.items():
            yield Transfer(self.account, cashed(player), chips, f"share of the {self.what}")

    def tell(self, say: Wording) -> str:
        shares = listed(f"{say.name(p)} {chips:+}" for p, chips in self.shares.items() if chips)
        return f"The {self.what} of {say.chips(sum(self.shares.values()))} goes to {shares}"


class HandRuled(Entered, frozen=True):
    """A hand is awarded to `winners`, or voided if there are none. `changes` are to the results
    as played, so a later ruling of this kind on the same hand takes this one's place."""

    topic = "entry.hand-ruled/1"
    hand: int
    winners: tuple[int, ...]
    changes: dict[int, int]
    why: str

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        before = tally.rulings.get(self.hand, {})
        tally.rulings[self.hand] = self.changes
        due = {p: self.changes.get(p, 0) - before.get(p, 0) for p in self.changes | before}
        for loser in due:
            for winner in due:
                if (chips := min(-due[loser], due[winner])) > 0:
                    due[loser] += chips
                    due[winner] -= chips
                    yield Transfer(
                        ruled(loser), ruled(winner), chips, f"ruling on hand {self.hand}"
                    )

    def tell(self, say: Wording) -> str:
        fate = f"awarded to {listed(map(say.name, self.winners))}" if self.winners else "void"
        return f"Ruling: hand {self.hand} is {fate}{_noted(self.why)}"


class ChipsRuled(Entered, frozen=True):
    topic = "entry.chips-ruled/1"
    unit = "chips"
    hand: int
    giver: int
    taker: int
    chips: int
    why: str

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        why = f"ruling on hand {self.hand}"
        yield Transfer(ruled(self.giver), ruled(self.taker), self.chips, why)

    def tell(self, say: Wording) -> str:
        moved = f"{say.chips(self.chips)} from {say.name(self.giver)} to {say.name(self.taker)}"
        return f"Ruling: hand {self.hand} moves {moved}{_noted(self.why)}"


class Recalled(Entered, frozen=True):
    """Someone's memory of a hand, as a hand file. It moves nothing."""

    topic = "entry.recalled/1"
    hand: int
    text: str
    note: str = ""

    def tell(self, say: Wording) -> str:
        return f"A recollection of hand {self.hand}{_noted(self.note)}"


class Merged(Entered, frozen=True):
    """Two names were one person. In an open night, the stacks become one."""

    topic = "entry.merged/1"
    player: int
    into: int

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        if chips := tally.stack(self.player):
            tally.arrive(self.into)
        yield Transfer(stack(self.player), stack(self.into), chips, "merge")

    def tell(self, say: Wording) -> str:
        people = say.club.people
        return f"{people[self.player].name} is merged into {people[self.into].name}"


class Imported(Entered, frozen=True):
    """Past nights from the files of one command, which `file` names: for each night, rows of
    player, chips bought and chips cashed."""

    class Origin(Struct, frozen=True, omit_defaults=True):
        """`value` is the night's chip value, and `digest` tells the very same results. For a
        PokerNow game, `sittings` tell another export of it, `progress` which is the later, and
        `ids` who its players are."""

        file: str
        value: int
        digest: str
        sittings: tuple[str, ...] = ()
        progress: tuple[int, ...] = ()
        ids: dict[str, int] = {}

    topic = "entry.imported/1"
    file: str
    paid: bool
    results: dict[int, tuple[tuple[int, int, int], ...]]
    origins: dict[int, Origin]

    @property
    def nights(self) -> Iterable[int]:
        return self.results

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        if tally.counted:
            raise Refusal(f"Night {tally.night} has been imported again since. Void that first.")
        for player, bought, left_with in self.results[tally.night]:
            yield Transfer(bank(player), stack(player), bought, "buy-in")
            yield from tally.observe(player, left_with)
            yield from tally.leave(player, "cash-out")

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        for night, rows in self.results.items() if self.paid else ():
            for player, bought, left_with in rows:
                won = (left_with - bought) * self.origins[night].value
                yield Transfer(balance(player), BOX, won, "already paid")

    def tell(self, say: Wording) -> str:
        return f"Import of {counted(len(self.results), 'night')} from {self.file}"


class Corrected(Entered, frozen=True):
    """An entry is given its right amount, or is voided if that is None. `root` is the first entry
    of the line, where `entry` is itself a correction."""

    topic = "entry.corrected/1"
    entry: int
    root: int
    amount: int | None
    why: str

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        return tally.cover(tally.stacks())

    def tell(self, say: Wording) -> str:
        return f"{'Voids' if self.amount is None else 'Fixes'} entry {self.entry} ({self.why})"


class CorrectionNoted(Fact, frozen=True):
    """Kept with the root entry, so that one stream says how it now stands."""

    topic = "entry.correction-noted/1"
    by: int
    entry: int
    amount: int | None
