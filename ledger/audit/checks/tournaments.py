"""What each entry of a tournament, and each correction of one, should do to the money."""

from collections import Counter
from math import inf

from ledger.audit.state.book import AuditState
from ledger.audit.state.tournaments import TournamentRecount
from ledger.bank.entries.tournaments import TournamentEntry, TournamentOpened
from ledger.tournaments.clock import Clock
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.state import NumberedEntry, TournamentEntryBooked


def steps(
    state: AuditState, tournament: int, up_to: float = inf, before: int = 0
) -> list[NumberedEntry]:
    """The entries that stood once the entry `up_to` was made; or only those `before` one."""
    order = state.tournaments.get(tournament, [])
    order = order[: order.index(before)] if before else order
    found = ((number, state.entry(number).standing(up_to)) for number in order)
    return [(number, entry) for number, entry in found if isinstance(entry, TournamentEntry)]


def recount(
    state: AuditState, tournament: int, up_to: float = inf, before: int = 0
) -> TournamentRecount:
    return TournamentRecount([entry for _, entry in steps(state, tournament, up_to, before)])


def opening_of(state: AuditState, tournament: int) -> TournamentOpened:
    opened = state.entry(state.tournaments[tournament][0]).made
    assert isinstance(opened, TournamentOpened)
    return opened


def clock_at(state: AuditState, tournament: int, at: int) -> Clock:
    return Clock(Outcome(opening_of(state, tournament), steps(state, tournament)), at)


def money_due(state: AuditState, number: int, made: TournamentEntry) -> Counter[str]:
    """The entry with this number is `made`, or is a correction of it."""
    tournament = made.tournament
    if state.entry(number).made is made:
        order, before = state.tournaments.setdefault(tournament, []), getattr(made, "before", 0)
        order.insert(order.index(before) if before in order else len(order), number)
        state.expect(tournament, TournamentEntryBooked(number))
    state.totals[made.night].tournaments[tournament] = now = recount(state, tournament, number)
    due = now.money(tournament)
    due.subtract(recount(state, tournament, number - 1).money(tournament))
    return due
