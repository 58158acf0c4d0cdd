"""Finding the tournament that a command means."""

from games.core.errors import Refusal
from ledger.bank.club import Club
from ledger.bank.entries import tournaments as e
from ledger.bank.posting import Entry
from ledger.store.store import Store
from ledger.tournaments.booking import outcome_of, running_tonight
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.state import Tournament, standing, timeline


def current(store: Store) -> Outcome | None:
    """The tournament that is meant when none is named: tonight's, else one that a correction has
    reopened, else the last."""
    if tonight := running_tonight(store):
        return tonight[-1]
    if reopened := store.get(Club).prize_pools:
        return outcome_of(store, max(reopened))
    return last_held(store)


def last_held(store: Store) -> Outcome | None:
    """The last tournament that is not void."""
    outcomes = (outcome_of(store, number) for number in range(store.count(Tournament), 0, -1))
    return next((outcome for outcome in outcomes if outcome.stage != "void"), None)


def find(store: Store, number: int | None) -> Outcome:
    if found := current(store) if number is None else outcome_of(store, number):
        return found
    raise Refusal("The book has no tournament. `tournament open` starts one.")


def running(store: Store, number: int | None, before: int = 0) -> Outcome:
    """The tournament to record in, as it stands or as it stood just before an entry."""
    if before:
        return as_it_stood(store, number, before)
    outcome = find(store, number)
    if outcome.stage != "running":
        raise Refusal(
            f"Tournament {outcome.number} is {outcome.stage}. `undo` or `void` puts a wrong entry "
            "right, and `tournament open` starts another."
        )
    return outcome


def running_or_named(store: Store, number: int | None, anyway: str) -> Outcome:
    """The running tournament, or a finished one that is named. `anyway` says what naming it would
    do."""
    outcome = find(store, number)
    if outcome.stage != "finished":
        return running(store, number)
    if number is None:
        raise Refusal(
            f"Tournament {outcome.number} is finished, and `tournament open` starts another. "
            f"To {anyway}, add --tournament {outcome.number}."
        )
    return outcome


def as_it_stood(store: Store, number: int | None, before: int) -> Outcome:
    """A tournament just before one of its entries, under the terms that it has now."""
    made = store.find(Entry, before, "`entries` lists them.").made
    if not isinstance(made, e.TournamentEntry) or number not in (None, made.tournament):
        raise Refusal(f"Entry {before} is not one of this tournament's. `entries` lists them.")
    if isinstance(made, e.TournamentOpened):
        raise Refusal(f"Entry {before} opened the tournament, so nothing comes before it.")
    if (now := outcome_of(store, made.tournament)).stage in ("cancelled", "void"):
        raise Refusal(f"Tournament {now.number} is {now.stage}, so nothing can be added to it.")
    order = timeline(store, now.number)
    earlier = Outcome(now.opened, standing(store, order[: order.index(before)]))
    earlier.terms = now.terms
    return earlier
