"""What happened, and who has what: `Book`, and the types and errors that it gives.

Every name here is promised for good. To export one, add its line below. It is imported when first
asked for, so that short commands start quickly.
"""

import re
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from games.core.errors import Refusal as Refusal
    from ledger.amounts import parse_chips as parse_chips
    from ledger.audit.findings import Audit as Audit
    from ledger.audit.findings import CheckedReceipt as CheckedReceipt
    from ledger.audit.findings import LaterChange as LaterChange
    from ledger.audit.findings import Problem as Problem
    from ledger.bank.club import UnknownName as UnknownName
    from ledger.bank.corrections import EntryLine as EntryLine
    from ledger.bank.discrepancy import Cause as Cause
    from ledger.bank.discrepancy import Discrepancy as Discrepancy
    from ledger.bank.discrepancy import Gap as Gap
    from ledger.bank.effects import Effect as Effect
    from ledger.bank.entries.tournaments import Blinds as Blinds
    from ledger.bank.entries.tournaments import Terms as Terms
    from ledger.bank.entry_state import EntryState as EntryState
    from ledger.bank.night_commands import CannotClose as CannotClose
    from ledger.bank.night_commands import OpenedNight as OpenedNight
    from ledger.bank.pay_to import PayTo as PayTo
    from ledger.bank.people import AddedPlayer as AddedPlayer
    from ledger.bank.people import Player as Player
    from ledger.bank.pots import PotFate as PotFate
    from ledger.bank.settlement import PaymentDue as PaymentDue
    from ledger.bank.settlement import Settlement as Settlement
    from ledger.bank.status import PlayerStatus as PlayerStatus
    from ledger.bank.status import Status as Status
    from ledger.bank.status import TableStatus as TableStatus
    from ledger.book import Book as Book
    from ledger.exchange.importing import ImportedNight as ImportedNight
    from ledger.exchange.importing import ImportedPlayer as ImportedPlayer
    from ledger.exchange.importing import ImportResult as ImportResult
    from ledger.exchange.importing import Replaced as Replaced
    from ledger.exchange.sheets.import_files import ImportFiles as ImportFiles
    from ledger.exchange.sheets.options import ImportOptions as ImportOptions
    from ledger.exchange.sheets.options import NearMatch as NearMatch
    from ledger.exchange.sheets.options import Unclear as Unclear
    from ledger.log import Logged as Logged
    from ledger.money import Ambiguous as Ambiguous
    from ledger.money import Currency as Currency
    from ledger.reports.changes import Change as Change
    from ledger.reports.hands import HandLine as HandLine
    from ledger.reports.hands import HandPot as HandPot
    from ledger.reports.history import HistoryRow as HistoryRow
    from ledger.reports.night_statement import Item as Item
    from ledger.reports.night_statement import NightStatement as NightStatement
    from ledger.reports.night_statement import PlayerStatement as PlayerStatement
    from ledger.reports.progress import Moment as Moment
    from ledger.reports.standings import GameResult as GameResult
    from ledger.reports.standings import League as League
    from ledger.reports.standings import NightResult as NightResult
    from ledger.reports.standings import Standing as Standing
    from ledger.reports.statement import StatementRow as StatementRow
    from ledger.store.errors import Damaged as Damaged
    from ledger.store.errors import Newer as Newer
    from ledger.store.errors import NoBook as NoBook
    from ledger.store.errors import Repeated as Repeated
    from ledger.store.files import open_to_read as open_to_read
    from ledger.store.files import saving as saving
    from ledger.store.places import without_passwords as without_passwords
    from ledger.tables.dealing import CannotAnte as CannotAnte
    from ledger.tables.outcomes import HandResult as HandResult
    from ledger.tables.recalling import Recalling as Recalling
    from ledger.tables.replays import Flag as Flag
    from ledger.tables.replays import Recollection as Recollection
    from ledger.tables.replays import Replay as Replay
    from ledger.tables.table import Look as Look
    from ledger.tables.table import Table as Table
    from ledger.tournaments.clock import Level as Level
    from ledger.tournaments.terms import TournamentOptions as TournamentOptions
    from ledger.tournaments.views import ChopPreview as ChopPreview
    from ledger.tournaments.views import ClockView as ClockView
    from ledger.tournaments.views import TournamentPlayer as TournamentPlayer
    from ledger.tournaments.views import TournamentStatus as TournamentStatus
else:
    # The lines above are the one list, for type checkers and for the running program alike.
    _SOURCE = __loader__.get_data(__file__).decode()
    _HOMES = {name: home for home, name in re.findall(r"from (\S+) import \W*(\w+) as ", _SOURCE)}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"ledger exports no {name}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return __all__
