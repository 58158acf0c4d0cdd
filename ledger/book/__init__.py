"""The one door to a book, for the command line, the phones and other programs.

Most methods are functions of the store, which `methods.py` wraps in a transaction. Games, reports
and the audit are imported when first used, so that bank commands start quickly.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING, Self

from games.core.errors import Refusal
from ledger.bank import (
    corrections,
    discrepancy,
    night_commands,
    pay_to,
    people,
    settlement,
    status,
    teller,
)
from ledger.bank.club import BookOpened, Club
from ledger.bank.effects import Effect
from ledger.bank.pots import PotFate
from ledger.book.methods import Late, command, direct, entering, query, with_effect
from ledger.log import log, position_at
from ledger.money import Currency
from ledger.store.chain import FORMAT
from ledger.store.codec import check_format
from ledger.store.database import connect
from ledger.store.errors import Damaged
from ledger.store.store import Store, TimeSource, local_time
from ledger.tables import going_home, undoing

if TYPE_CHECKING:
    from pathlib import Path

    import ledger.audit.receipts
    import ledger.exchange.exporting
    import ledger.reports.changes
    import ledger.reports.hands
    import ledger.reports.history
    import ledger.reports.night_statement
    import ledger.reports.progress
    import ledger.reports.projection
    import ledger.reports.standings
    import ledger.reports.statement
    import ledger.store.backup
    import ledger.tables.cancelling
    import ledger.tables.opening
    import ledger.tables.recalling
    import ledger.tables.replays
    import ledger.tables.rulings
    import ledger.tournaments.commands
    import ledger.tournaments.views
    from ledger.audit.findings import Audit
    from ledger.exchange.importing import ImportFiles, ImportOptions, ImportResult
    from ledger.tables.replays import Replay
    from ledger.tournaments.views import TournamentStatus
else:
    ledger = Late("ledger")


class Book:
    """One group's whole history. A method that returns has been saved for good; one that raises
    `Refusal` has changed nothing. Threads may share a book, and programs may share its place."""

    def __init__(
        self, place: str | os.PathLike[str], *, create: bool = False, clock: TimeSource = local_time
    ) -> None:
        """Open the book at a path or a postgresql:// URL. `:memory:` makes one that is not kept."""
        self._store = Store(connect(os.fspath(place), create), clock)
        self.created = False
        try:
            self._begin(create)
        except BaseException:
            self.close()
            raise

    def _begin(self, create: bool) -> None:
        store = self._store
        with store.reading():
            empty, first = not store.position, store.database.row(Club(1).stream)
        if empty and not create:
            raise store.database.missing()
        if empty:
            with store.writing():
                if not store.position:
                    store.record(store.get(Club), BookOpened(os.urandom(8).hex(), FORMAT))
                    self.created = True
        elif first:
            check_format(first)

    def close(self) -> None:
        """Let go of the book. All that was done is saved already."""
        # A view of the past only borrows the connection.
        if self._store.until is None:
            self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        """Where the book is, with no password."""
        return self._store.database.name

    @property
    def position(self) -> int:
        """The number of the last event. It is cheap, and changes whenever anything does."""
        with self._store.reading():
            return self._store.position

    def transaction(self, command: str = "") -> AbstractContextManager[None]:
        """Save all that is done inside together. With a `command` id that the book has seen,
        this refuses at once, so a command that may or may not have been saved can be resent."""
        if not re.fullmatch(r"[\w.:-]{0,80}", command, re.ASCII):
            raise Refusal("A command id is up to 80 letters, digits, dots, colons and dashes.")
        return self._store.writing(command)

    def rehearsal(self) -> AbstractContextManager[None]:
        """Do things inside to see their effect. None of it is saved."""
        return self._store.rehearsing()

    def at(self, moment: int | datetime) -> Book:
        """The book as it was known at an event or a time, for `status` and `settle`."""
        past = Book.__new__(Book)
        with self._store.reading():
            past._store = Store(self._store.database, until=position_at(self._store, moment))
        return past

    @property
    def currency(self) -> Currency:
        with self._store.reading():
            return self._store.get(Club).currency

    @property
    def box(self) -> int:
        """The cash in the box."""
        with self._store.reading():
            return self._store.get(Club).box

    # People

    add_players = command(people.add_players)
    rename = command(people.rename)
    retire = command(people.retire)
    merge = entering(people.merge)
    players = query(people.players)
    shared_twice = query(people.shared_twice)
    player = query(people.true_name)

    # Nights

    open_night = command(night_commands.open_night)
    set_colours = command(night_commands.set_colours)
    cancel_night = command(ledger.tables.cancelling.cancel_night)
    resolve_night = entering(night_commands.resolve_night)
    discrepancy = query(discrepancy.discrepancy)
    nights = query(status.nights)
    status = query(status.status)

    def close_night(
        self, *, pot: PotFate | None = None, difference: str | None = None, as_booked: bool = False
    ) -> Effect:
        """Cash out those who are left. `difference` is hold, share or someone's name. A night
        cannot close over a running tournament."""
        from ledger.tournaments.booking import check_none_running

        with self._store.writing():
            check_none_running(self._store, "the night closes")
            return with_effect(
                night_commands.close_night,
                self._store,
                pot=pot,
                difference=difference,
                as_booked=as_booked,
            )

    # The bank

    buy_in = entering(teller.buy_in)
    cash_out = entering(going_home.cash_out)
    count = entering(teller.count)
    give = entering(teller.give)
    lend = entering(teller.lend)
    expense = entering(teller.expense)
    fix = entering(corrections.fix)
    void = entering(corrections.void)
    entry = query(corrections.entry_line)
    entries = query(corrections.entries)
    last_entry = query(corrections.last_entry)
    last_command = query(corrections.last_command)

    def undo(self) -> Effect:
        """Void all the entries of the last command that has one standing."""
        with self._store.writing():
            at_table = undoing.undo_at_broken_table(self._store)
            return at_table or with_effect(corrections.undo, self._store)

    # Settling up

    settle = query(settlement.settle)
    pay = entering(settlement.pay)
    pay_all = entering(settlement.pay_all)
    paid = query(settlement.paid)
    ways_to_pay = query(pay_to.ways_to_pay)
    how_to_pay = query(pay_to.how_to_pay)
    set_pay_to = command(pay_to.set_pay_to)

    # Tables and disputes

    open_table = command(ledger.tables.opening.open_table)
    table = query(ledger.tables.opening.find_table)
    tables = query(ledger.tables.opening.tables)
    replay = query(ledger.tables.replays.replay)
    recalling = query(ledger.tables.recalling.recalling)
    recall = entering(ledger.tables.rulings.recall)
    award_hand = entering(ledger.tables.rulings.award)
    void_hand = entering(ledger.tables.rulings.void)
    rule_chips = entering(ledger.tables.rulings.move)

    # Tournaments

    open_tournament = entering(ledger.tournaments.commands.open_tournament)
    change_tournament = entering(ledger.tournaments.commands.change_tournament)
    enter_tournament = entering(ledger.tournaments.commands.enter_tournament)
    add_on = entering(ledger.tournaments.commands.add_on)
    knock_out = entering(ledger.tournaments.commands.knock_out)
    chop = entering(ledger.tournaments.commands.chop)
    move_clock = entering(ledger.tournaments.commands.move_clock)
    cancel_tournament = entering(ledger.tournaments.commands.cancel_tournament)
    preview_chop = query(ledger.tournaments.views.preview_chop)
    tournament = query(ledger.tournaments.views.status)
    tournament_clock = query(ledger.tournaments.views.clock)

    def tournaments(self, night: int | None = None) -> list[TournamentStatus]:
        """The tournaments of one night, or of all."""
        from ledger.tournaments.state import of_night

        with self._store.reading():
            # Every `status` asks, and most nights have none to load the rest for.
            if night is not None and not of_night(self._store, night):
                return []
            from ledger.tournaments.views import tournaments

            return tournaments(self._store, night)

    # Looking back

    history = direct(ledger.reports.history.history)
    hands = direct(ledger.reports.hands.hands)
    standings = direct(ledger.reports.standings.standings)
    statement = direct(ledger.reports.statement.statement)
    progress = direct(ledger.reports.progress.progress)
    night_statement = query(ledger.reports.night_statement.night_statement)
    changes = query(ledger.reports.changes.changes)
    rebuild_reports = direct(ledger.reports.projection.rebuild)
    log = direct(log)

    # Checking and copying the record

    receipt = direct(ledger.audit.receipts.receipt)
    keep_backup = direct(ledger.store.backup.keep_automatic)
    backup = direct(ledger.store.backup.backup)
    export = direct(ledger.exchange.exporting.export)

    def audit(
        self,
        *,
        chips_only: bool = False,
        receipts: Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Audit:
        """Check the raw events. `progress` hears how many are done, and how many there are."""
        from ledger.audit.run import audit

        return audit(self._store, chips_only, receipts, progress)

    def import_files(
        self, files: Sequence[Path] | ImportFiles, options: ImportOptions
    ) -> ImportResult:
        """Bring in past nights, all or none. Inside `rehearsal`, this is a preview.
        Given as `ImportFiles`, the files are not read again for the import itself."""
        from ledger.exchange.importing import import_files

        return import_files(self._store, files, options)

    def check_import(self, files: Sequence[Path] | ImportFiles, options: ImportOptions) -> None:
        """Raise any question that these files leave open, without the work of a rehearsal."""
        from ledger.exchange.importing import import_files

        import_files(self._store, files, options, record=False)

    @staticmethod
    def restore(file: Path, place: str | os.PathLike[str]) -> Book:
        """Make a book from a backup, at a place that holds none."""
        from ledger.store.backup import restore

        restore(file, os.fspath(place))
        return Book(place)

    @staticmethod
    def audit_at(
        place: str | os.PathLike[str],
        *,
        chips_only: bool = False,
        receipts: Sequence[str] = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Audit:
        """Audit what is at a place: a book, a JSON Lines export, or a book too damaged to open."""
        from ledger.audit.exports import audit_export, is_export
        from ledger.audit.salvage import salvage

        if is_export(place := os.fspath(place)):
            return audit_export(place, chips_only, receipts, progress)
        try:
            book = Book(place)
        except Damaged as damage:
            return salvage(place, damage, chips_only, receipts, progress)
        with book:
            return book.audit(chips_only=chips_only, receipts=receipts, progress=progress)

    @staticmethod
    def replay_file(data: bytes, file: str, number: int = 1, name: str | None = None) -> Replay:
        """Replay a hand file or PHH, as far as it is legal. `number` picks one of several hands."""
        from ledger.tables.file_replays import replay_file

        return replay_file(data, file, number, name)
