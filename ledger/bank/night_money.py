"""What has become of the book's money since one night opened."""

from typing import NamedTuple

from msgspec.structs import replace

from games.core.facts import Fact
from ledger import accounts
from ledger.accounts import Balances
from ledger.bank.club import Club, MoneyMoved, NightTurned, PlayerAliased
from ledger.bank.entries import ImportedThroughBox
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry
from ledger.store.codec import decode
from ledger.store.store import Store

_READ = MoneyMoved, NightTurned, PlayerAliased


class NightMoney(NamedTuple):
    """`moves` are the night's own, with their corrections. Payments belong to no night, but those
    at a position in `span` came before the next night opened. `later` is everything since."""

    moves: list[MoneyMoved]
    span: range
    later: list[tuple[int, Fact]]

    def balances(self) -> Balances:
        found: Balances = {}
        for moved in self.moves:
            accounts.move(found, moved.source, moved.target, moved.amount)
        return found


def money_of_night(store: Store, night: Night) -> NightMoney:
    start, stream = store.stamp(night).position, store.get(Club).stream
    rows = store.database.query(
        "SELECT position, topic, state FROM stored_events WHERE originator_id = ?"
        " AND position + 0 BETWEEN ? AND ? AND topic IN (?, ?, ?) ORDER BY originator_version",
        *(stream, start, store.position, *(kind.topic for kind in _READ)),
    )
    later = [(position, decode(topic, state)) for position, topic, state in rows]
    pending = enumerate((placed.event for placed in store.pending), store.position + 1)
    later += [(at, event) for at, event in pending if at > start and isinstance(event, _READ)]
    moves = [e for _, e in later if isinstance(e, MoneyMoved) and e.night == night.number]
    if night.opened.imported:
        return NightMoney(moves + _paid_through_box(store, night), range(start, start), later)
    opened = ((at, e.night) for at, e in later if isinstance(e, NightTurned) and e.open)
    turns = (at for at, n in opened if n != night.number and not store.get(Night, n).cancelled)
    end = next(turns, store.position + len(store.pending) + 1)
    return NightMoney(moves, range(start, end), later)


def _paid_through_box(store: Store, night: Night) -> list[MoneyMoved]:
    """What a first-release import paid out for this night. It booked that money to no night."""
    paid = []
    for mark in night.timeline:
        made = store.get(Entry, mark).standing() if isinstance(mark, int) else None
        if isinstance(made, ImportedThroughBox):
            own = replace(made, results={night.number: made.results[night.number]})
            paid += [MoneyMoved(*transfer, night.number) for transfer in own.cash_transfers(0)]
    return paid
