"""What every entry has, and the words that it is told in."""

from collections.abc import Iterable
from typing import ClassVar, Literal, NamedTuple, Self

from msgspec.structs import replace

from games.core.facts import Fact
from games.core.names import counted
from ledger.accounts import Transfer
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


def noted(note: str) -> str:
    return f": {note}" if note else ""
