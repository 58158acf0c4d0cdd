"""Pots that pass from table to table, and from night to night."""

from ledger import accounts
from ledger.accounts import Kind, kind_of, parts
from ledger.audit.allowed.pots import divisions
from ledger.audit.state.book import AuditState, show
from ledger.audit.state.night import NightAccounts
from ledger.bank.club import MoneyMoved, PotHeld
from ledger.bank.entries import Released
from ledger.bank.night_state import ChipsMoved
from ledger.bank.seats import TableOpened


class PotCheck:
    def __init__(self, state: AuditState) -> None:
        self.state = state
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
        state = self.state
        self._end_change()
        before = state.club.pots.get(held.table)
        self.change, self.position = held, state.position
        self.worth = held.worth - (before.worth if before else 0)
        if before and not held.worth:
            self.odd = divisions(state, before.worth % (before.value or 1), before.stakes)

    def chips_moved(self, night: NightAccounts, moved: ChipsMoved) -> None:
        """Check a move of a pot, before it is made."""
        state, held, ends = self.state, self.change, (moved.source, moved.target)
        worth, whole = moved.chips * (night.value or 1), night.chips.get(moved.source)
        new = accounts.pot(state.last_table + 1)
        own = accounts.pot(held.table) if held and held.night == night.number else None
        if held and ends == (own, accounts.CARRIED_OUT) and held.value == night.value:
            self.worth -= worth
        elif held and ends == (accounts.CARRIED_IN, new):
            self.worth += worth
            self._taken(held.table, moved.chips)
            return
        elif held and ends == (accounts.CARRIED_OUT, own) and not held.worth:
            self.worth += worth
            state.expect_kind("the pot to be given out", Released, account=own)
            return
        elif kind_of(moved.source) is Kind.POT and moved.target == new:
            self._taken(parts(moved.source)[1], moved.chips)
        else:
            state.fault(f"Expected a cause for {show(moved)}, found none.")
            return
        if moved.chips != whole:
            state.fault_in_night(
                night.number, f"Expected the whole pot of {whole} to move, found {moved.chips}."
            )

    def _taken(self, table: int, chips: int) -> None:
        self.state.pots_taken.append((table, chips))
        self.state.expect_kind("a table to take the pot", TableOpened)

    def money_moved(self, moved: MoneyMoved) -> None:
        held, state = self.change, self.state
        takers = {accounts.balance(player): player for player in held.stakes} if held else {}
        if held and held.night == moved.night and (player := takers.get(moved.target)):
            self.worth += moved.amount
            self.given[player] = self.given.get(player, 0) + moved.amount
            odd = state.totals[held.night].odd
            odd[player] = odd.get(player, 0) + moved.amount
        else:
            state.fault(f"Expected a cause for {show(moved)}, found none.")

    def _end_change(self) -> None:
        state, held, given = self.state, self.change, self.given
        ways = ({player: n for player, n in way.items() if n} for way in self.odd)
        if held and not state.faulty and (self.worth or (given and given not in ways)):
            fault = f"off by {abs(self.worth)}" if self.worth else "shared in another way"
            message = f"Expected transfers to match {show(held)}, found them {fault}."
            state.fault_unless_lost(message, self.position)
        self.change, self.worth, self.odd, self.given = None, 0, [], {}

    def end(self) -> None:
        state = self.state
        self._end_change()
        for number, position in self.closings.items():
            chips = state.night(number).chips
            left = sum(accounts.of_kind(chips, Kind.POT).values())
            if left and state.is_sure(number):
                message = f"Expected every pot to be carried or given out, found {left:,} left."
                state.fault(message, position)
        self.closings.clear()
