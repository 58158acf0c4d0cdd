"""Each event of a transaction goes to the checks that it concerns."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from games.core.errors import Refusal
from games.core.facts import Fact
from ledger.accounts import Kind, kind_of
from ledger.audit.allowed import check_allowed
from ledger.audit.checks.pots import PotCheck
from ledger.audit.checks.transfers import TransferCheck, is_odd_money
from ledger.audit.findings import brief
from ledger.audit.reading import EventRow, fact_of, unreadable
from ledger.audit.state.book import AuditState, show
from ledger.audit.state.night import is_pot_move
from ledger.bank import club, night_state
from ledger.bank.entries import Corrected, CorrectionNoted, Entered
from ledger.bank.seats import SeedKept, TableOpened
from ledger.store.aggregate import stream_number
from ledger.store.chain import FORMAT
from ledger.tournaments.state import TournamentEntryBooked

if TYPE_CHECKING:
    from ledger.audit.checks.tables import TableCheck

_IN_PLAY = {Kind.STACK, Kind.POT, Kind.UNRECORDED}
_OPENINGS = club.BookOpened, night_state.NightOpened, TableOpened, Entered
_CHIPS_MOVED = night_state.ChipsMoved.topic


@lru_cache(maxsize=64)
def _night_number(stream: str) -> int:
    return stream_number(stream) if stream.startswith("night-") else 0


class Dispatcher:
    """With no `tables`, only the accounts are checked."""

    def __init__(self, state: AuditState, tables: TableCheck | None) -> None:
        self.state = state
        self.tables = tables
        self.transfers = TransferCheck(state)
        self.pots = PotCheck(state)

    def transaction(self, rows: list[EventRow], harm: int) -> None:
        state, tables = self.state, self.tables
        if harm:
            state.lose(harm)
        banked = False
        for row in rows:
            state.position = row.position
            try:
                if row.stream.startswith("hand-"):
                    if tables:
                        tables.hand_event(row)
                elif row.topic != _CHIPS_MOVED or not self._played(row):
                    banked = True
                    self._row(row)
            except Exception as error:
                # A forged event can hold anything, and the rest must still be checked.
                cause = f" {brief(error)}" if isinstance(error, Refusal) else ""
                state.fault_unless_lost(
                    f"Expected an event that fits the book so far, found a {brief(row.topic)} "
                    f"that does not.{cause}"
                )
                state.lossy = True
        if tables:
            tables.end()
        # Most transactions are one line of play, and leave nothing to add up.
        if (
            banked
            or state.faulty
            or state.expected
            or self.transfers.drawn_on
            or self.transfers.chips
        ):
            self.pots.end()
            self.transfers.end()
            state.end(harm)

    def _played(self, row: EventRow) -> bool:
        """Take a row if it is a transfer in play, as most are, and say whether it was."""
        moved, number = fact_of(row), _night_number(row.stream)
        if not (number and isinstance(moved, night_state.ChipsMoved) and moved.hand):
            return False
        night = self.state.night(number)
        if self.tables:
            self.tables.chips_moved(night.number, moved)
        elif kind_of(moved.source) not in _IN_PLAY or kind_of(moved.target) not in _IN_PLAY:
            self.state.fault(f"Expected play to move stacks and pots, found {show(moved)}.")
        self.transfers.chips_moved(night, moved)
        return True

    def _row(self, row: EventRow) -> None:
        state, event = self.state, fact_of(row)
        if event is None:
            if not (row.topic == SeedKept.topic and row.position in state.reader.withheld):
                state.fault(unreadable(row))
                state.lose()
            elif state.reader.has_closed(state.table(stream_number(row.stream)).opened.night):
                state.fault("Expected a closed night's seed to be published, found it withheld.")
            state.expected_kinds = [
                need for need in state.expected_kinds if need.kinds is not SeedKept
            ]
            return
        kind, _, digits = row.stream.partition("-")
        number = int(digits)
        opens = isinstance(event, _OPENINGS)
        opens |= row.version == 1 and isinstance(event, TournamentEntryBooked)
        if not row.topic.startswith(f"{kind}.") or opens != (row.version == 1):
            state.fault_unless_lost(
                f"Expected an event that can be version {row.version} of a {brief(kind)}, "
                f"found {row.topic}."
            )
            state.lose()
            return
        if state.expected_kinds:
            state.expected_kinds = [need for need in state.expected_kinds if not need.met_by(event)]
        check_allowed(state, number, event)
        if kind == "night":
            self._night_event(number, event)
            return
        if kind == "book":
            self._book_event(event)
        elif isinstance(event, Entered):
            self.transfers.entered(number, event)
            if isinstance(event, Corrected):
                self.pots.closings.clear()
        elif isinstance(event, CorrectionNoted | TournamentEntryBooked):
            state.arrived(number, event)
        elif self.tables and kind == "table":
            self.tables.table_event(number, event)
        state.apply(number, event)

    def _night_event(self, number: int, event: Fact) -> None:
        state = self.state
        night = state.night(number)
        match event:
            case night_state.ChipsMoved():
                if is_pot_move(event):
                    self.pots.chips_moved(night, event)
                self.transfers.chips_moved(night, event)
                return
            case night_state.EntryBooked():
                night.apply(event)
                self.transfers.booked(night, event)
                return
            case night_state.NightOpened():
                state.audit.nights += 1
                if not event.imported:
                    state.expect(1, club.NightTurned(number, True))
            case night_state.NightClosed():
                self.transfers.closed(night, isinstance(event, night_state.NightCancelled))
                self.pots.closings[number] = state.position
            case night_state.NightStruck():
                state.arrived(number, event)
            case night_state.TableSet() | night_state.HandDealt() if self.tables:
                state.arrived(number, event)
        state.apply(number, event)

    def _book_event(self, event: Fact) -> None:
        state = self.state
        match event:
            case club.MoneyMoved():
                if is_odd_money(event):
                    self.pots.money_moved(event)
                self.transfers.money_moved(event)
            case club.PotHeld():
                self.pots.pot_held(event)
            case club.BookOpened() if not 1 <= event.format <= FORMAT:
                state.fault(f"Expected format 1 to {FORMAT}, found format {event.format}.")
            case club.NightTurned() | club.PlayerAliased():
                state.arrived(1, event)
