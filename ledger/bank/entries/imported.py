"""The entry that brings in past nights."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from games.core.errors import Refusal
from games.core.names import counted
from ledger.accounts import BOX, Transfer, balance, bank, stack
from ledger.bank.entries.entered import Entered, Wording
from ledger.bank.tally import Tally
from ledger.reasons import Reason


class Imported(Entered, frozen=True):
    """Past nights from the files of one command, which `file` names: for each night, rows of
    player, chips bought and chips cashed. Nights that were `paid` leave no money behind."""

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

    topic = "entry.imported/2"
    file: str
    paid: bool
    results: dict[int, tuple[tuple[int, int, int], ...]]
    origins: dict[int, Origin]

    @property
    def nights(self) -> Iterable[int]:
        return self.results

    @property
    def settled(self) -> bool:
        """Whether these nights were settled outside the book, whatever their chips come to."""
        return self.paid

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        if tally.counted:
            raise Refusal(f"Night {tally.night} has been imported again since. Void that first.")
        for player, bought, left_with in self.results[tally.night]:
            yield Transfer(bank(player), stack(player), bought, Reason.BUY_IN)
            yield from tally.observe(player, left_with)
            yield from tally.leave(player, Reason.CASH_OUT)

    def tell(self, say: Wording) -> str:
        return f"Import of {counted(len(self.results), 'night')} from {self.file}"


class ImportedThroughBox(Imported, frozen=True):
    """An import as the first release made it: winnings were paid from the box, and losses to it."""

    topic = "entry.imported/1"

    @property
    def settled(self) -> bool:
        return False

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        for night, rows in self.results.items() if self.paid else ():
            for player, bought, left_with in rows:
                won = (left_with - bought) * self.origins[night].value
                yield Transfer(balance(player), BOX, won, Reason.ALREADY_PAID)
