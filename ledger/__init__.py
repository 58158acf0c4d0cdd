"""What happened, and who has what: `Book`, and the types and errors that it gives.

Each name is imported when it is first asked for, so that short commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from games.core.errors import Refusal as Refusal
    from ledger.amounts import Written as Written
    from ledger.amounts import parse_amount as parse_amount
    from ledger.audit.exports import audit_export as audit_export
    from ledger.audit.exports import is_export as is_export
    from ledger.audit.findings import Audit as Audit
    from ledger.audit.salvage import audit_remains as audit_remains
    from ledger.bank.club import UnknownName as UnknownName
    from ledger.bank.corrections import EntryLine as EntryLine
    from ledger.bank.effects import Effect as Effect
    from ledger.bank.night_commands import Undecided as Undecided
    from ledger.bank.people import Welcome as Welcome
    from ledger.bank.pots import PotFate as PotFate
    from ledger.bank.settlement import Settlement as Settlement
    from ledger.bank.status import Status as Status
    from ledger.bank.status import TableLine as TableLine
    from ledger.book import Book as Book
    from ledger.demo import play_night as play_night
    from ledger.exchange.importing import ImportOptions as ImportOptions
    from ledger.exchange.importing import ImportResult as ImportResult
    from ledger.exchange.importing import NearMatch as NearMatch
    from ledger.exchange.importing import Unclear as Unclear
    from ledger.money import DEAREST_CHIP as DEAREST_CHIP
    from ledger.money import Ambiguous as Ambiguous
    from ledger.money import Currency as Currency
    from ledger.money import currency_in as currency_in
    from ledger.money import whole as whole
    from ledger.reports.hands import HandLine as HandLine
    from ledger.reports.hands import around as around
    from ledger.reports.history import HistoryRow as HistoryRow
    from ledger.reports.standings import UNRECORDED as UNRECORDED
    from ledger.reports.standings import GameResult as GameResult
    from ledger.reports.standings import NightResult as NightResult
    from ledger.reports.standings import Standing as Standing
    from ledger.reports.statement import StatementRow as StatementRow
    from ledger.store.errors import Damaged as Damaged
    from ledger.store.errors import NoBook as NoBook
    from ledger.store.errors import Repeated as Repeated
    from ledger.store.files import open_to_read as open_to_read
    from ledger.store.files import saving as saving
    from ledger.store.places import without_passwords as without_passwords
    from ledger.tables.dealing import CannotAnte as CannotAnte
    from ledger.tables.replays import Replay as Replay
    from ledger.tables.table import Look as Look
    from ledger.tables.table import Table as Table

_MODULES = {
    "games.core.errors": ("Refusal",),
    "ledger.amounts": ("Written", "parse_amount"),
    "ledger.audit.exports": ("audit_export", "is_export"),
    "ledger.audit.findings": ("Audit",),
    "ledger.audit.salvage": ("audit_remains",),
    "ledger.bank.club": ("UnknownName",),
    "ledger.bank.corrections": ("EntryLine",),
    "ledger.bank.effects": ("Effect",),
    "ledger.bank.night_commands": ("Undecided",),
    "ledger.bank.people": ("Welcome",),
    "ledger.bank.pots": ("PotFate",),
    "ledger.bank.settlement": ("Settlement",),
    "ledger.bank.status": ("Status", "TableLine"),
    "ledger.book": ("Book",),
    "ledger.demo": ("play_night",),
    "ledger.exchange.importing": ("ImportOptions", "ImportResult", "NearMatch", "Unclear"),
    "ledger.money": ("Ambiguous", "Currency", "DEAREST_CHIP", "currency_in", "whole"),
    "ledger.reports.hands": ("HandLine", "around"),
    "ledger.reports.history": ("HistoryRow",),
    "ledger.reports.standings": ("GameResult", "NightResult", "Standing", "UNRECORDED"),
    "ledger.reports.statement": ("StatementRow",),
    "ledger.store.errors": ("Damaged", "NoBook", "Repeated"),
    "ledger.store.files": ("open_to_read", "saving"),
    "ledger.store.places": ("without_passwords",),
    "ledger.tables.dealing": ("CannotAnte",),
    "ledger.tables.replays": ("Replay",),
    "ledger.tables.table": ("Look", "Table"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"ledger exports no {name}")
    return getattr(import_module(_HOMES[name]), name)
