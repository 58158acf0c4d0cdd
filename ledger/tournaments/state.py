"""One tournament's stream: its entries in order, and what its hands did to the chips."""

from bisect import bisect_left

from games.core.facts import Fact
from ledger.accounts import Balances
from ledger.bank.entries.tournaments import Placed, TournamentEntry, TournamentOpened
from ledger.bank.posting import Entry
from ledger.store.aggregate import Aggregate
from ledger.store.store import Store

NumberedEntry = tuple[int, TournamentEntry]


class TournamentEntryBooked(Fact, frozen=True):
    topic = "tournament.entry-booked/1"
    entry: int


class ChipsPlayed(Fact, frozen=True):
    """What a hand did to the tournament's stacks and pots, or the reverse when it is reopened.
    With no hand, a pot rides on from a table that has ended."""

    topic = "tournament.chips-played/1"
    changes: Balances
    hand: int = 0


class Tournament(Aggregate):
    """Its entries by number, as they were made. The first is its opening."""

    kind = "tournament"

    entries: list[int] = []
    # What play did to the chips, by the entry that it came after.
    played: dict[int, Balances] = {}

    def apply(self, event: Fact) -> None:
        if isinstance(event, ChipsPlayed):
            since = self.played.setdefault(self.entries[-1], {})
            for account, change in event.changes.items():
                since[account] = since.get(account, 0) + change
            return
        assert isinstance(event, TournamentEntryBooked)
        self.entries.append(event.entry)


def opening_of(store: Store, number: int) -> TournamentOpened:
    tournament = store.find(Tournament, number, "`tournament list` shows them.")
    opened = store.get(Entry, tournament.entries[0]).made
    assert isinstance(opened, TournamentOpened)
    return opened


def of_night(store: Store, night: int) -> list[int]:
    """The numbers of a night's tournaments, void ones included."""
    numbers = range(1, store.count(Tournament) + 1)
    start, stop = (
        bisect_left(numbers, n, key=lambda number: opening_of(store, number).night)
        for n in (night, night + 1)
    )
    return list(numbers[start:stop])


def timeline(store: Store, number: int) -> list[int]:
    """A tournament's entries in the order in which things happened, void ones included."""
    order: list[int] = []
    for entry in store.get(Tournament, number).entries:
        made = store.get(Entry, entry).made
        forgotten = made.before if isinstance(made, Placed) else 0
        order.insert(order.index(forgotten) if forgotten else len(order), entry)
    return order


def standing(store: Store, order: list[int], as_of: int = 0) -> list[NumberedEntry]:
    """Those of these entries that stand; or that stood once the entry `as_of` was made."""
    entries = (store.get(Entry, number) for number in order)
    found = ((e.number, e.before(as_of + 1) if as_of else e.standing()) for e in entries)
    return [(number, made) for number, made in found if isinstance(made, TournamentEntry)]
