"""The bank's `undo`, where the last entry is a knockout at a table that is no longer there."""

from ledger.bank.corrections import last_entry
from ledger.bank.effects import Effect, effect
from ledger.bank.entries.tournaments import Busted
from ledger.bank.posting import Entry
from ledger.bank.seats import TableState
from ledger.store.store import Store


def undo_at_broken_table(store: Store) -> Effect | None:
    """If the last entry's hand broke up its table, take back that hand's last line, which brings
    the table back. Nobody could ask for this at the table itself."""
    last = last_entry(store)
    if not (last and isinstance(made := store.get(Entry, last.entry).made, Busted)):
        return None
    # Late, so that a bank command loads no game.
    from ledger.tables.hands import find_hand
    from ledger.tables.table import Table
    from ledger.tables.tournament_hands import broke_up

    table, since = (
        store.get(TableState, find_hand(store, made.hand).opened.table),
        len(store.pending),
    )
    if table.last != made.hand or not broke_up(store, table):
        return None
    Table(store, table.number).undo()
    return effect(store, since)
