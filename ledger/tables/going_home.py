"""Cashing out, which in some games can get someone up in the middle of a deal."""

from ledger.bank import teller
from ledger.bank.club import Club
from ledger.bank.lookup import night_to_enter
from ledger.bank.seats import table_of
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
    tonight = night_to_enter(store, night)
    if stay:
        teller.take_off(store, tonight, name, chips, cash)
        return
    table = table_of(store, player := store.get(Club).find(name))
    if tonight.open and table and table.live and not table.opened.tournament:
        # Late, so that a bank command loads no game unless a hand is in play.
        from ledger.tables.dealing import leave_in_play

        leave_in_play(store, table, player)
    teller.leave(store, tonight, name, chips, cash)
