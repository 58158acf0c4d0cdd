"""What happened, and who has what: `Book`, and the types and errors that it gives.

Each name is imported when it is first asked for, so that short commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from games.core.errors import Refusal as Refusal
    from ledger.bank.club import UnknownName as UnknownName
    from ledger.bank.corrections import EntryLine as EntryLine
    from ledger.book import Book as Book
    from ledger.reports.hands import HandLine as HandLine
    from ledger.store.errors import Repeated as Repeated
    from ledger.tables.dealing import CannotAnte as CannotAnte
    from ledger.tables.replays import Replay as Replay
    from ledger.tables.running import Look as Look
    from ledger.tables.running import Table as Table

_MODULES = {
    "games.core.errors": ("Refusal",),
    "ledger.bank.club": ("UnknownName",),
    "ledger.bank.corrections": ("EntryLine",),
    "ledger.book": ("Book",),
    "ledger.reports.hands": ("HandLine",),
    "ledger.store.errors": ("Repeated",),
    "ledger.tables.dealing": ("CannotAnte",),
    "ledger.tables.replays": ("Replay",),
    "ledger.tables.running": ("Look", "Table"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"ledger exports no {name}")
    return getattr(import_module(_HOMES[name]), name)
