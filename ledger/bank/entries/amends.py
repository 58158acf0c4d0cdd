"""Entries that put the book right."""

from collections.abc import Iterator

from games.core.facts import Fact
from ledger.accounts import Transfer
from ledger.bank.entries.entered import Entered, Wording
from ledger.bank.tally import Tally


class Merged(Entered, frozen=True):
    """Two names were one person. In an open night, the stacks become one."""

    topic = "entry.merged/1"
    player: int
    into: int

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        return tally.merge(self.player, self.into)

    def tell(self, say: Wording) -> str:
        people = say.club.people
        return f"{people[self.player].name} is merged into {people[self.into].name}"


class Corrected(Entered, frozen=True):
    """An entry is given its right amount, or is voided if that is None. `root` is the first entry
    of the line, where `entry` is itself a correction."""

    topic = "entry.corrected/1"
    # In this version of the topic, the reason is all that marks an undo.
    UNDO = "undo"
    entry: int
    root: int
    amount: int | None
    why: str

    @property
    def is_undo(self) -> bool:
        """Whether `undo` made this, so that the next `undo` goes further back."""
        return self.amount is None and self.why == self.UNDO

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        return tally.cover(tally.overdrawn())

    def tell(self, say: Wording) -> str:
        return f"{'Voids' if self.amount is None else 'Fixes'} entry {self.entry} ({self.why})"


class VoidedByHand(Corrected, frozen=True):
    """A void that is no undo, whatever its reason says."""

    topic = "entry.corrected/2"

    @property
    def is_undo(self) -> bool:
        return False


class CorrectionNoted(Fact, frozen=True):
    """Kept with the root entry, so that one stream says how it now stands."""

    topic = "entry.correction-noted/1"
    by: int
    entry: int
    amount: int | None
