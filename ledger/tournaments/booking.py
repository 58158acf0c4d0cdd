"""Booking a tournament's money: its outcome before and after an entry, and the difference."""

from games.core.errors import Refusal
from ledger.bank.club import Club
from ledger.bank.entries import Corrected
from ledger.bank.entries.tournaments import TournamentEntry
from ledger.bank.posting import Entry, enter, net_transfers, post_money
from ledger.reasons import correction_of
from ledger.store.store import Store
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.state import (
    Tournament,
    TournamentEntryBooked,
    of_night,
    opening_of,
    standing,
    timeline,
)


def outcome_of(store: Store, number: int, as_of: int = 0) -> Outcome:
    return Outcome(opening_of(store, number), standing(store, timeline(store, number), as_of))


def book(store: Store, made: TournamentEntry) -> int:
    """Make an entry, move the money that follows from it, and give its number."""
    entry = enter(store, made)
    tournament = store.get(Tournament, made.tournament)
    store.record(tournament, TournamentEntryBooked(entry))
    if tournament.version > 1:
        _post(store, made, entry)
    return entry


def follow_correction(store: Store, entry: int) -> None:
    """Move the money that a correction of a tournament's entry calls for."""
    correction = store.get(Entry, entry).made
    assert isinstance(correction, Corrected)
    root = store.get(Entry, correction.root).made
    assert isinstance(root, TournamentEntry)
    _post(store, root, entry, correction_of(correction.root))


def _post(store: Store, made: TournamentEntry, entry: int, prefix: str = "") -> None:
    before, after = (outcome_of(store, made.tournament, n).transfers() for n in (entry - 1, entry))
    post_money(store, net_transfers(before, after, prefix), made.night, entry)


def running_tonight(store: Store) -> list[Outcome]:
    club = store.get(Club)
    outcomes = (outcome_of(store, n) for n in (of_night(store, club.night) if club.open else ()))
    return [outcome for outcome in outcomes if outcome.stage == "running"]


def check_none_running(store: Store, before: str) -> None:
    for outcome in running_tonight(store):
        raise Refusal(
            f"Tournament {outcome.number} is still running, with {len(outcome.left)} left in. "
            f"Before {before}, end it with `tournament out`, `tournament chop` or "
            "`tournament cancel`."
        )
