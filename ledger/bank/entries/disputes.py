"""Entries about a disputed hand."""

from collections.abc import Iterator

from games.core.names import listed
from ledger.accounts import Transfer, ruled
from ledger.bank.entries.entered import Entered, Wording, noted
from ledger.bank.tally import Tally
from ledger.reasons import ruling_on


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
                    yield Transfer(ruled(loser), ruled(winner), chips, ruling_on(self.hand))

    def tell(self, say: Wording) -> str:
        fate = f"awarded to {listed(map(say.name, self.winners))}" if self.winners else "void"
        return f"Ruling: hand {self.hand} is {fate}{noted(self.why)}"


class PotsRuled(HandRuled, frozen=True):
    """A hand with side pots is awarded pot by pot. `pots` are numbered from 1, the main pot, and
    those that are left out stay as played."""

    topic = "entry.pots-ruled/1"
    pots: dict[int, tuple[int, ...]]

    def tell(self, say: Wording) -> str:
        fates = (f"pot {n} to {listed(map(say.name, those))}" for n, those in self.pots.items())
        return f"Ruling: hand {self.hand} is awarded, {', '.join(fates)}{noted(self.why)}"


class ChipsRuled(Entered, frozen=True):
    topic = "entry.chips-ruled/1"
    unit = "chips"
    hand: int
    giver: int
    taker: int
    chips: int
    why: str

    def chip_transfers(self, tally: Tally) -> Iterator[Transfer]:
        why = ruling_on(self.hand)
        yield Transfer(ruled(self.giver), ruled(self.taker), self.chips, why)

    def tell(self, say: Wording) -> str:
        moved = f"{say.chips(self.chips)} from {say.name(self.giver)} to {say.name(self.taker)}"
        return f"Ruling: hand {self.hand} moves {moved}{noted(self.why)}"


class Recalled(Entered, frozen=True):
    """Someone's memory of a hand, as a hand file. It moves nothing."""

    topic = "entry.recalled/1"
    hand: int
    text: str
    note: str = ""

    def tell(self, say: Wording) -> str:
        return f"A recollection of hand {self.hand}{noted(self.note)}"
