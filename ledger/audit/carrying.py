"""Pots that pass from table to table, and from night to night."""

from ledger.audit.inquiry import Evening, Inquiry, show
from ledger.bank.club import MoneyMoved, PotHeld
from ledger.bank.night import ChipsMoved


class Pots:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        self.held: dict[int, PotHeld] = {}
        # The last change to what is held, where it was, and the worth that has yet to move for it.
        self.change: PotHeld | None = None
        self.position = 0
        self.worth = 0

    def pot_held(self, held: PotHeld) -> None:
        self.end()
        before = self.held.pop(held.table, None)
        if held.worth:
            self.held[held.table] = held
        self.change, self.position = held, self.inquiry.position
        self.worth = held.worth - (before.worth if before else 0)
        if held.worth < 0:
            self.inquiry.fault(f"Expected a pot worth 0 or more, found {show(held)}.")

    def chips_moved(self, night: Evening, moved: ChipsMoved) -> None:
        """Check a move of a pot, before it is made."""
        inquiry, held, ends = self.inquiry, self.change, (moved.source, moved.target)
        worth, whole = moved.chips * (night.value or 1), night.chips.get(moved.source)
        new = f"pot:{inquiry.tables + 1}"
        own = f"pot:{held.table}" if held and held.night == night.number else None
        if held and ends == (own, "carried-out") and held.value == night.value:
            self.worth -= worth
        elif held and ends in (("carried-in", new), ("carried-out", own)):
            self.worth += worth
            return
        elif not (moved.source.startswith("pot:") and moved.target == new):
            inquiry.fault(f"Expected a cause for {show(moved)}, found none.")
            return
        if moved.chips != whole:
            inquiry.doubt(
                night.number, f"Expected the whole pot of {whole} to move, found {moved.chips}."
            )

    def money_moved(self, moved: MoneyMoved) -> None:
        if self.change and moved.target in [f"balance:{p}" for p in self.change.stakes]:
            self.worth += moved.amount
        else:
            self.inquiry.fault(f"Expected a cause for {show(moved)}, found none.")

    def end(self) -> None:
        if self.change and self.worth and not self.inquiry.faulty:
            self.inquiry.puzzle(
                f"Expected transfers to match {show(self.change)}, found them off by "
                f"{abs(self.worth)}.",
                self.position,
            )
        self.change, self.worth = None, 0
