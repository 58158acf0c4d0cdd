"""Pots that pass from table to table, and from night to night."""

from ledger.audit.allowed.pots import divisions
from ledger.audit.context import Inquiry, show
from ledger.audit.evening import Evening
from ledger.bank.club import MoneyMoved, PotHeld
from ledger.bank.entries import Released
from ledger.bank.night_state import ChipsMoved
from ledger.bank.seats import TableOpened


class Pots:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry
        # The last change to what is held, where it was, and the worth that has yet to move for it.
        self.change: PotHeld | None = None
        self.position = 0
        self.worth = 0
        # The ways in which the odd money of a pot may be given out, and what has been so far.
        self.odd: list[dict[int, int]] = []
        self.given: dict[int, int] = {}
        # The nights that this transaction closes, and where, unless it corrects something too.
        self.closings: dict[int, int] = {}

    def pot_held(self, held: PotHeld) -> None:
        inquiry = self.inquiry
        self._end_change()
        before = inquiry.club.pots.get(held.table)
        self.change, self.position = held, inquiry.position
        self.worth = held.worth - (before.worth if before else 0)
        if before and not held.worth:
            self.odd = divisions(inquiry, before.worth % (before.value or 1), before.stakes)

    def chips_moved(self, night: Evening, moved: ChipsMoved) -> None:
        """Check a move of a pot, before it is made."""
        inquiry, held, ends = self.inquiry, self.change, (moved.source, moved.target)
        worth, whole = moved.chips * (night.value or 1), night.chips.get(moved.source)
        new = f"pot:{inquiry.last_table + 1}"
        own = f"pot:{held.table}" if held and held.night == night.number else None
        if held and ends == (own, "carried-out") and held.value == night.value:
            self.worth -= worth
        elif held and ends == ("carried-in", new):
            self.worth += worth
            self._taken(held.table, moved.chips)
            return
        elif held and ends == ("carried-out", own) and not held.worth:
            self.worth += worth
            inquiry.await_kind("the pot to be given out", Released, account=own)
            return
        elif moved.source.startswith("pot:") and moved.target == new:
            self._taken(int(moved.source[4:]), moved.chips)
        else:
            inquiry.fault(f"Expected a cause for {show(moved)}, found none.")
            return
        if moved.chips != whole:
            inquiry.doubt(
                night.number, f"Expected the whole pot of {whole} to move, found {moved.chips}."
            )

    def _taken(self, table: int, chips: int) -> None:
        self.inquiry.pots_taken.append((table, chips))
        self.inquiry.await_kind("a table to take the pot", TableOpened)

    def money_moved(self, moved: MoneyMoved) -> None:
        held, inquiry = self.change, self.inquiry
        takers = {f"balance:{player}": player for player in held.stakes} if held else {}
        if held and held.night == moved.night and (player := takers.get(moved.target)):
            self.worth += moved.amount
            self.given[player] = self.given.get(player, 0) + moved.amount
            odd = inquiry.figures[held.night].odd
            odd[player] = odd.get(player, 0) + moved.amount
        else:
            inquiry.fault(f"Expected a cause for {show(moved)}, found none.")

    def _end_change(self) -> None:
        inquiry, held, given = self.inquiry, self.change, self.given
        ways = ({player: n for player, n in way.items() if n} for way in self.odd)
        if held and not inquiry.faulty and (self.worth or (given and given not in ways)):
            fault = f"off by {abs(self.worth)}" if self.worth else "shared in another way"
            message = f"Expected transfers to match {show(held)}, found them {fault}."
            inquiry.puzzle(message, self.position)
        self.change, self.worth, self.odd, self.given = None, 0, [], {}

    def end(self) -> None:
        inquiry = self.inquiry
        self._end_change()
        for number, position in self.closings.items():
            chips = inquiry.night(number).chips
            left = sum(n for account, n in chips.items() if account.startswith("pot:"))
            if left and inquiry.is_sure(number):
                message = f"Expected every pot to be carried or given out, found {left:,} left."
                inquiry.fault(message, position)
        self.closings.clear()
