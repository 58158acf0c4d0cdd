"""Each event of a transaction goes to the checks that it concerns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from games.core.errors import Refusal
from games.core.facts import Fact
from ledger.audit.allowed import check_allowed
from ledger.audit.banking import Bank, is_odd_money
from ledger.audit.carrying import Pots
from ledger.audit.context import Inquiry, show
from ledger.audit.evening import is_pot_move
from ledger.audit.findings import brief
from ledger.audit.reading import fact_of, unreadable
from ledger.bank import club, night_state
from ledger.bank.entries import Corrected, CorrectionNoted, Entered
from ledger.bank.seats import SeedKept, TableOpened
from ledger.store.chain import FORMAT, Row

if TYPE_CHECKING:
    from ledger.audit.tables import Tables

_IN_PLAY = ("stack:", "pot:", "unrecorded")


class Walk:
    """With no `tables`, only the accounts are checked."""

    def __init__(self, inquiry: Inquiry, tables: Tables | None) -> None:
        self.inquiry = inquiry
        self.tables = tables
        self.bank = Bank(inquiry)
        self.pots = Pots(inquiry)

    def transaction(self, rows: list[Row], harm: int) -> None:
        inquiry, tables = self.inquiry, self.tables
        if harm:
            inquiry.lose(harm)
        banked = False
        for row in rows:
            inquiry.position = row.position
            try:
                if row.stream.startswith("hand-"):
                    if tables:
                        tables.hand_event(row)
                elif not self._played(row):
                    banked = True
                    self._row(row)
            except Exception as error:
                # A forged event can hold anything, and the rest must still be checked.
                cause = f" {brief(error)}" if isinstance(error, Refusal) else ""
                inquiry.puzzle(
                    f"Expected an event that fits the book so far, found a {brief(row.topic)} "
                    f"that does not.{cause}"
                )
                inquiry.lossy = True
        if tables:
            tables.end()
        # Most transactions are one line of play, and leave nothing to add up.
        if banked or inquiry.faulty or inquiry.awaited or self.bank.drawn_on or self.bank.chips:
            self.pots.end()
            self.bank.end()
            inquiry.end(harm)

    def _played(self, row: Row) -> bool:
        """Take a row if it is a transfer in play, as most are, and say whether it was."""
        if row.topic != night_state.ChipsMoved.topic or not row.stream.startswith("night-"):
            return False
        moved = fact_of(row)
        if not (isinstance(moved, night_state.ChipsMoved) and moved.hand):
            return False
        evening = self.inquiry.night(int(row.stream[6:]))
        if self.tables:
            self.tables.chips_moved(evening.number, moved)
        elif not (moved.source.startswith(_IN_PLAY) and moved.target.startswith(_IN_PLAY)):
            self.inquiry.fault(f"Expected play to move stacks and pots, found {show(moved)}.")
        self.bank.chips_moved(evening, moved)
        return True

    def _row(self, row: Row) -> None:
        inquiry, event = self.inquiry, fact_of(row)
        if event is None:
            if not (row.topic == SeedKept.topic and row.position in inquiry.reader.withheld):
                inquiry.fault(unreadable(row))
                inquiry.lose()
            inquiry.needed = [need for need in inquiry.needed if need.kinds is not SeedKept]
            return
        kind, _, digits = row.stream.partition("-")
        number = int(digits)
        opens = isinstance(event, club.BookOpened | night_state.NightOpened | TableOpened | Entered)
        if not row.topic.startswith(f"{kind}.") or opens != (row.version == 1):
            inquiry.puzzle(
                f"Expected an event that can be version {row.version} of a {brief(kind)}, "
                f"found {row.topic}."
            )
            inquiry.lose()
            return
        if inquiry.needed:
            inquiry.needed = [need for need in inquiry.needed if not need.met_by(event)]
        check_allowed(inquiry, number, event)
        if kind == "night":
            self._night_event(number, event)
            return
        if kind == "book":
            self._book_event(event)
        elif isinstance(event, Entered):
            self.bank.entered(number, event)
            if isinstance(event, Corrected):
                self.pots.closings.clear()
        elif isinstance(event, CorrectionNoted):
            inquiry.arrived(number, event)
        elif self.tables:
            self.tables.table_event(number, event)
        inquiry.take(number, event)

    def _night_event(self, number: int, event: Fact) -> None:
        inquiry = self.inquiry
        evening = inquiry.night(number)
        match event:
            case night_state.ChipsMoved():
                if is_pot_move(event):
                    self.pots.chips_moved(evening, event)
                self.bank.chips_moved(evening, event)
                return
            case night_state.EntryBooked():
                evening.apply(event)
                self.bank.booked(evening, event)
                return
            case night_state.NightOpened():
                inquiry.audit.nights += 1
                if not event.imported:
                    inquiry.await_fact(1, club.NightTurned(number, True))
            case night_state.NightClosed():
                self.bank.closed(evening)
                self.pots.closings[number] = inquiry.position
            case night_state.NightStruck():
                inquiry.arrived(number, event)
            case night_state.TableSet() | night_state.HandDealt() if self.tables:
                inquiry.arrived(number, event)
        inquiry.take(number, event)

    def _book_event(self, event: Fact) -> None:
        inquiry = self.inquiry
        match event:
            case club.MoneyMoved():
                if is_odd_money(event):
                    self.pots.money_moved(event)
                self.bank.money_moved(event)
            case club.PotHeld():
                self.pots.pot_held(event)
            case club.BookOpened() if event.format != FORMAT:
                inquiry.fault(f"Expected format {FORMAT}, found format {event.format}.")
            case club.NightTurned() | club.PlayerAliased():
                inquiry.arrived(1, event)
