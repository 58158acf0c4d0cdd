"""Who sits where, and who moves to keep the tables even."""

from collections.abc import Collection
from itertools import count
from math import ceil
from typing import NamedTuple

from ledger.bank.entries.tournaments import Joined, KnockedOut
from ledger.bank.posting import Entry
from ledger.store.store import Store
from ledger.tournaments.booking import outcome_of
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.state import Tournament


class Seat(NamedTuple):
    table: int
    seat: int


def _fields(store: Store, outcome: Outcome) -> list[tuple[int, list[int]]]:
    """Each entry that changed who is in, and who was in after it, as the host was told at the time.
    People sat where they were sent, so a correction is one more change, unless it takes back the
    last one."""
    entries = [store.get(Entry, n) for n in store.get(Tournament, outcome.number).entries]
    fields = [(entries[0].number, list(outcome.opened.draw))]
    # The opening is followed by an entry for each player in its draw.
    made = {entry.number: entry.made for entry in entries[1 + len(outcome.opened.draw) :]}
    for number in sorted([*made, *(c.by for entry in entries for c in entry.corrections)]):
        match made.get(number):
            case Joined(player=player, before=0):
                field = list(dict.fromkeys([*fields[-1][1], player]))
            case KnockedOut(players=losers, before=0):
                field = [player for player in fields[-1][1] if player not in losers]
            case Joined() | KnockedOut() | None:
                field = outcome_of(store, outcome.number, number).left
                if fields[1:] and set(field) == set(fields[-2][1]):
                    fields.pop()
            case _:
                continue
        if set(field) != set(fields[-1][1]):
            fields.append((number, field))
    return fields


class Seating:
    """`seats` are by player. `moves` has, for each arrival or knockout by its entry, the new seat
    of whoever had to move."""

    def __init__(self, store: Store, outcome: Outcome) -> None:
        self._size = outcome.terms.per_table
        (opening, drawn), *later = _fields(store, outcome)
        tables = max(1, ceil(len(drawn) / self._size))
        self.seats = {p: Seat(n % tables + 1, n // tables + 1) for n, p in enumerate(drawn)}
        self.moves: dict[int, dict[int, Seat]] = {opening: {}}
        # Someone who rebuys goes back to their own seat, if that keeps the tables even.
        self._last: dict[int, Seat] = {}
        for entry, field in later:
            was = dict(self.seats)
            self._follow(field)
            self.moves[entry] = {
                p: seat for p, seat in self.seats.items() if was.get(p, seat) != seat
            }

    def _follow(self, field: Collection[int]) -> None:
        self._last |= self.seats
        self.seats = {player: seat for player, seat in self.seats.items() if player in field}
        needed = ceil(len(field) / self._size)
        fullest = sorted({s.table for s in self.seats.values()}, key=lambda t: (-self._at(t), t))
        unused = (table for table in count(1) if table not in fullest)
        tables = fullest[:needed] + [next(unused) for _ in range(needed - len(fullest))]
        for player in field:
            if player not in self.seats or self.seats[player].table not in tables:
                self._seat(player, tables)
        while tables and self._at(full := max(tables, key=self._at)) > 1 + min(
            map(self._at, tables)
        ):
            self._seat(max((s, p) for p, s in self.seats.items() if s.table == full)[1], tables)

    def _at(self, table: int) -> int:
        return sum(seat.table == table for seat in self.seats.values())

    def _seat(self, player: int, tables: list[int]) -> None:
        own = self._last.get(player, Seat(0, 0))
        table = min(tables, key=lambda table: (self._at(table), table != own.table))
        seats = (Seat(table, seat) for seat in count(1))
        free = own.table == table and own not in self.seats.values()
        self.seats[player] = own if free else next(s for s in seats if s not in self.seats.values())
