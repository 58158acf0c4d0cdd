"""Pots that outlast their table: riding within a night, and carried between nights."""

from collections import Counter
from typing import Literal

from msgspec.structs import replace

from games.core.shares import apportion
from ledger import accounts
from ledger.accounts import CARRIED, CARRIED_IN, CARRIED_OUT, Account, Transfer, pot
from ledger.bank.club import Club, PotHeld
from ledger.bank.entries import Released
from ledger.bank.night_state import Night
from ledger.bank.posting import enter, post_chips, post_money
from ledger.bank.seats import TableState, tables_of
from ledger.reasons import Reason
from ledger.store.store import Store

PotFate = Literal["carry", "refund", "split"]


def take_over(store: Store, night: Night, table: int, kind: str) -> dict[int, int]:
    """Move the pots waiting for a game onto a new table, and say who paid them in."""
    club = store.get(Club)
    stakes: Counter[int] = Counter()
    for old in tables_of(store, night):
        if old.ended and old.opened.kind == kind and (chips := night.pot(old.number)):
            _move(store, night, pot(old.number), pot(table), chips, Reason.POT_RIDES)
            stakes.update(apportion(chips, old.handover.stakes))
    for held in list(club.pots.values()):
        unit = night.value or 1
        alike = store.get(TableState, held.table).opened.kind == kind
        if alike and bool(held.value) == bool(night.value) and held.worth >= unit:
            chips, left = divmod(held.worth, unit)
            store.record(club, replace(held, worth=left))
            _move(store, night, CARRIED_IN, pot(table), chips, Reason.POT_CARRIED_IN)
            stakes.update(apportion(chips, held.stakes))
    return dict(+stakes)


def left_by(store: Store, night: Night) -> list[TableState]:
    """The night's tables whose pots, or parts of them, nobody has had yet."""
    held = store.get(Club).pots
    return [t for t in tables_of(store, night) if night.pot(t.number) or t.number in held]


def settle_pots(store: Store, night: Night, fate: PotFate) -> None:
    for table in left_by(store, night):
        if fate == "carry":
            _carry(store, night, table)
        elif fate == "refund":
            _release(store, night, table, table.handover.stakes)
        else:
            # Someone who paid in under two names, since merged, has one share.
            payers = {store.get(Club).main(player): player for player in table.handover.stakes}
            _release(store, night, table, dict.fromkeys(payers.values(), 1))


def _carry(store: Store, night: Night, table: TableState) -> None:
    club, number = store.get(Club), table.number
    if chips := night.pot(number):
        worth = chips * (night.value or 1) + (club.pots[number].worth if number in club.pots else 0)
        game, stakes = table.opened.game, table.handover.stakes
        store.record(club, PotHeld(number, night.number, game, night.value, worth, stakes))
        _move(store, night, pot(number), CARRIED_OUT, chips, Reason.POT_CARRIED_OUT)


def _release(store: Store, night: Night, table: TableState, weights: dict[int, int]) -> None:
    club, account = store.get(Club), pot(table.number)
    if held := club.pots.get(table.number):
        store.record(club, replace(held, worth=0))
        chips, odd = divmod(held.worth, night.value or 1)
        if chips:
            _move(store, night, CARRIED_OUT, account, chips, Reason.POT_RECALLED)
        # A later night took its whole chips, and left less than one of this night's.
        for player, part in apportion(odd, weights).items():
            odd_money = Transfer(CARRIED, accounts.balance(player), part, Reason.POT_SHARE)
            post_money(store, [odd_money], night.number)
    if chips := night.pot(table.number):
        enter(store, Released(night.number, account, apportion(chips, weights)))


def _move(
    store: Store, night: Night, source: Account, target: Account, chips: int, why: Reason
) -> None:
    post_chips(store, night, [Transfer(source, target, chips, why)])
