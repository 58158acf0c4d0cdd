"""The register of rules, and the conditions that many of them share."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from games.core.facts import Fact
from ledger.audit.state.book import AuditState, show

# A rule yields what it expected and did not find. Only the first is asked for, so the rest of the
# rule can rely on what came before.
Unmet = Iterator[str]
Rule = Callable[[AuditState, int, Any], Unmet]
R = TypeVar("R", bound=Rule)

RULES: dict[type[Fact], Rule] = {}
CHECKED_IN: dict[type[Fact], str] = {}
LONGEST_NOTE = 500


def rule(*kinds: type[Fact]) -> Callable[[R], R]:
    """Register a function of the book so far, the number of the event's stream, and the event."""

    def register(function: R) -> R:
        RULES.update(dict.fromkeys(kinds, function))
        return function

    return register


def checked_in(place: str, *kinds: type[Fact]) -> None:
    """Register events that have no rule here, because a file of `checks` works them out whole."""
    CHECKED_IN.update(dict.fromkeys(kinds, place))


def check_allowed(state: AuditState, number: int, event: Fact) -> None:
    if (found := RULES.get(type(event))) and (unmet := next(found(state, number, event), None)):
        state.fault_unless_lost(f"Expected {unmet}, found {show(event)}.")


def within(what: str, amount: int, least: int, most: int) -> Unmet:
    if not least <= amount <= most:
        yield f"{what} from {least} to {most:,}"


def known(state: AuditState, players: Collection[int]) -> Unmet:
    """Different people, each in the book."""
    if not all(player in state.club.people for player in players):
        yield "people who are in the book"
    if len(set(players)) < len(players):
        yield "nobody to be named twice"


def current(state: AuditState, players: Collection[int]) -> Unmet:
    """As `known`, and none of them merged into someone else."""
    yield from known(state, players)
    if any(state.club.people[player].into for player in players):
        yield "no name that has been merged into another"


def unseated(state: AuditState, players: Collection[int], cash: bool = False) -> Unmet:
    """At no table; or at no `cash` table."""
    for table in state.open_tables.values():
        if cash and table.opened.tournament:
            continue
        for player in set(table.seats).intersection(players):
            yield f"{state.club.name(player)} to have left table {table.number} first"


def has_controls(text: str) -> bool:
    """Whether a terminal would obey any of this."""
    return any(
        letter < " "
        or "\x7f" <= letter <= "\x9f"
        or "\u202a" <= letter <= "\u202e"
        or "\u2066" <= letter <= "\u2069"
        for letter in text
    )


def note(text: str, needed: bool = False) -> Unmet:
    if len(text) > LONGEST_NOTE or has_controls(text):
        yield f"a note of at most {LONGEST_NOTE} printable characters"
    if needed and not text.strip():
        yield "a reason"
