"""The one door to a book, for the command line, the phones and other programs.

Games, reports and the audit are imported when first used, so that bank commands start quickly.
"""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date, datetime
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TextIO, TypeVar

from games.core.errors import Refusal
from ledger.bank import corrections, night_commands, people, settlement, status, teller
from ledger.bank.club import BookOpened, Club
from ledger.bank.effects import Effect, effect
from ledger.bank.seats import TableState
from ledger.log import Logged, log, position_at
from ledger.money import Currency
from ledger.store.chain import FORMAT
from ledger.store.codec import check_format
from ledger.store.database import connect
from ledger.store.errors import NoBook
from ledger.store.store import Clock, Store, local_time

if TYPE_CHECKING:
    from pathlib import Path

    from ledger.audit.findings import Audit
    from ledger.exchange.importing import ImportOptions, ImportResult
    from ledger.reports.hands import HandLine
    from ledger.reports.history import HistoryRow
    from ledger.reports.progress import Moment
    from ledger.reports.standings import Standing
    from ledger.reports.statement import StatementRow
    from ledger.tables.replays import Replay
    from ledger.tables.table import Table

P = ParamSpec("P")
R = TypeVar("R")


def _query(function: Callable[Concatenate[Store, P], R]) -> Callable[Concatenate[Book, P], R]:
    @wraps(function)
    def method(book: Book, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with book._store.reading():
            return function(book._store, *args, **kwargs)

    return method


def _command(function: Callable[Concatenate[Store, P], R]) -> Callable[Concatenate[Book, P], R]:
    @wraps(function)
    def method(book: Book, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with book._store.writing():
            return function(book._store, *args, **kwargs)

    return method


def _entry(
    function: Callable[Concatenate[Store, P], None],
) -> Callable[Concatenate[Book, P], Effect]:
    @wraps(function)
    def with_effect(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> Effect:
        since = len(store.pending)
        function(store, *args, **kwargs)
        return effect(store, since)

    return _command(with_effect)


class Book:
    """One group's whole history. A method that returns has been saved for good; one that raises
    `Refusal` has changed nothing. Threads may share a book, and programs may share its place."""

    def __init__(
        self, place: str | os.PathLike[str], *, create: bool = False, clock: Clock = local_time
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
            raise NoBook(f"There is no book at {self.name}. `night open` starts one.")
        if empty:
            with store.writing():
                if not store.position:
                    store.record(store.get(Club), BookOpened(secrets.token_hex(8), FORMAT))
                    self.created = True
        elif first:
            check_format(first)

    def close(self) -> None:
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

    @property
    def currency(self) -> Currency:
        with self._store.reading():
            return self._store.get(Club).currency

    @property
    def box(self) -> int:
        """The cash in the box."""
        with self._store.reading():
            return self._store.get(Club).box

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

    # People

    add_players = _command(people.add_players)
    rename = _command(people.rename)
    retire = _command(people.retire)
    merge = _entry(people.merge)
    players = _query(people.players)
    shared_twice = _query(people.shared_twice)

    def player(self, name: str) -> str:
        """Someone's name as the book has it."""
        with self._store.reading():
            club = self._store.get(Club)
            return club.name(club.find(name))

    # Nights

    open_night = _command(night_commands.open_night)
    set_colours = _command(night_commands.set_colours)
    close_night = _entry(night_commands.close_night)
    resolve_night = _entry(night_commands.resolve_night)
    nights = _query(status.nights)
    status = _query(status.status)

    # The bank

    buy_in = _entry(teller.buy_in)
    cash_out = _entry(teller.cash_out)
    count = _entry(teller.count)
    give = _entry(teller.give)
    expense = _entry(teller.expense)
    pay = _entry(settlement.pay)
    settle = _query(settlement.settle)
    fix = _entry(corrections.fix)
    void = _entry(corrections.void)
    undo = _entry(corrections.undo)
    entry = _query(corrections.entry_line)
    entries = _query(corrections.entries)
    last_entry = _query(corrections.last_entry)
    last_command = _query(corrections.last_command)

    # Tables and hands

    def open_table(
        self,
        game: str,
        names: Sequence[str] = (),
        *,
        real: bool | None = None,
        dealer: str | None = None,
        bots: Sequence[str] = (),
        rules: Mapping[str, str] | None = None,
        seed: str | None = None,
    ) -> Table:
        """Seat those named, or everyone with chips. `real` and the house rules are as last time
        unless given; rules are written as in a hand file, such as `{"ante": "2"}`."""
        from ledger.tables.seating import open_table

        typed = {rule: str(value) for rule, value in (rules or {}).items()}
        with self._store.writing():
            return self.table(open_table(self._store, game, names, real, dealer, bots, typed, seed))

    def table(self, number: int) -> Table:
        from ledger.tables.table import Table

        with self._store.reading():
            self._store.find(TableState, number, "`status` shows tonight's.")
        return Table(self._store, number)

    def tables(self) -> list[Table]:
        """The tables that are open."""
        from ledger.tables.seating import open_tables

        with self._store.reading():
            return [self.table(table.number) for table in open_tables(self._store)]

    def replay(self, hand: int, name: str | None = None) -> Replay:
        """A hand step by step: all of it, or what one player knew."""
        from ledger.tables.replays import replay

        with self._store.reading():
            return replay(self._store, hand, name)

    def award_hand(self, hand: int, names: Sequence[str], why: str) -> Effect:
        """Rule that a hand's pot belongs to these players, in equal shares."""
        from ledger.tables import rulings

        return _entry(rulings.award)(self, hand, names, why)

    def void_hand(self, hand: int, why: str) -> Effect:
        """Rule that a hand does not count."""
        from ledger.tables import rulings

        return _entry(rulings.void)(self, hand, why)

    def rule_chips(self, hand: int, giver: str, taker: str, chips: int, why: str) -> Effect:
        """Rule that a hand leaves one player owing another some chips."""
        from ledger.tables import rulings

        return _entry(rulings.move)(self, hand, giver, taker, chips, why)

    def recall(self, hand: int, file: bytes, note: str = "") -> Effect:
        """Attach a hand file to a hand, as someone's recollection of it."""
        from ledger.tables import rulings

        return _entry(rulings.recall)(self, hand, file, note)

    # The record

    def log(self, after: int = 0) -> Iterator[Logged]:
        """The events after a position. A live hand's secrets are given only as digests."""
        return log(self._store, after)

    def receipt(self) -> str:
        """One line by which the players can later prove the book's history up to now."""
        from ledger.audit.receipts import receipt

        return receipt(self._store)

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

    def backup(self, file: Path) -> int:
        """Copy the whole book to a new file, even while others write. Gives the events copied."""
        from ledger.store.backup import backup

        return backup(self._store, file)

    def keep_backup(self) -> Path | None:
        """Add to the few backups that are kept beside the book, as closing a night should."""
        from ledger.store.backup import keep_automatic

        return keep_automatic(self._store)

    @staticmethod
    def restore(file: Path, place: str | os.PathLike[str]) -> Book:
        """Make a book from a backup, at a place that holds none."""
        from ledger.store.backup import restore

        restore(file, os.fspath(place))
        return Book(place)

    # Reports

    def history(
        self,
        name: str,
        *,
        night: int | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
        last: int | None = None,
    ) -> list[HistoryRow]:
        """Every chip in and out for one player, or the `last` few, with the running stack."""
        from ledger.reports.history import history

        return history(self._store, name, night, game, since, until, last)

    def hands(
        self,
        *,
        night: int | None = None,
        player: str | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
        last: int | None = None,
    ) -> list[HandLine]:
        from ledger.reports.hands import hands

        return hands(self._store, night, player, game, since, until, last)

    def standings(
        self,
        *,
        night: int | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> dict[str, Standing]:
        from ledger.reports.standings import standings

        return standings(self._store, night, game, since, until)

    def statement(self, name: str) -> list[StatementRow]:
        """How someone's balance arises."""
        from ledger.reports.statement import statement

        return statement(self._store, name)

    def progress(self, night: int) -> list[Moment]:
        """Everyone's result after each of a night's hands, counts and rulings."""
        from ledger.reports.progress import progress

        return progress(self._store, night)

    def rebuild_reports(self) -> None:
        """Work the read models out afresh from the events."""
        from ledger.reports.projection import rebuild

        rebuild(self._store)

    # In and out

    def import_files(self, files: Sequence[Path], options: ImportOptions) -> ImportResult:
        """Bring in past nights, all or none. Inside `rehearsal`, this is a preview."""
        from ledger.exchange.importing import import_files

        return import_files(self._store, files, options)

    def export(self, form: str, out: TextIO) -> None:
        """Write the book out as csv, jsonl or hledger."""
        from ledger.exchange.exporting import export

        export(self._store, form, out)
