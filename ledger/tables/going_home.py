"""Cashing out in the middle of a deal, in a game that lets people get up."""

from ledger.bank import teller
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.bank.seats import tables_of
from ledger.store.store import Store


def cash_out(
    store: Store,
    name: str,
    chips: int | None = None,
    *,
    cash: bool = False,
    night: int | None = None,
    stay: bool = False,
) -> None:
    """Someone leaves with the chips counted, or else with their stack. With `stay` they cash only
    those chips, and play on. `cash` also pays what the night leaves them owed, as far as the box
    can."""
    club = store.get(Club)
    if club.open and not stay and night in (None, club.night):
        for table in tables_of(store, store.get(Night, club.night)):
            if table.live and not table.opened.tournament and club.find(name) in table.seats:
                # Late, so that a bank command loads no game unless a hand is in play.
                from ledger.tables.dealing import leave_in_play

                leave_in_play(store, table, club.find(name))
    teller.cash_out(store, name, chips, cash=cash, night=night, stay=stay)
