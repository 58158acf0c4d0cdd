"""A tournament's entries."""

from games.core.shares import MOST_CHIPS
from ledger.audit.allowed.rule import Unmet, current, known, rule, within
from ledger.audit.checks.tournaments import clock_at, opening_of, recount
from ledger.audit.state.book import AuditState
from ledger.bank.entries import tournaments as e
from ledger.money import MOST_MONEY


def none_running(state: AuditState, night: int) -> Unmet:
    for tournament in reversed(state.tournaments):
        if opening_of(state, tournament).night != night:
            return
        if recount(state, tournament).running:
            yield f"tournament {tournament} to end first"


def entrants(state: AuditState, night: int) -> list[int]:
    """All who entered a night's tournaments."""
    held = (number for number in state.tournaments if opening_of(state, number).night == night)
    entries = (state.entry(n).standing() for number in held for n in state.tournaments[number])
    return [entry.player for entry in entries if isinstance(entry, e.Joined)]


def _terms(terms: e.Terms) -> Unmet:
    for price in terms.entry, terms.bounty, terms.add_on:
        yield from within("a price", price, 0, MOST_MONEY)
    yield from within("an amount to round to", terms.round_to, 1, MOST_MONEY)
    yield from within("a stack", terms.stack, 1, MOST_CHIPS)
    yield from within("an add-on's chips", terms.add_on_chips, min(terms.add_on, 1), MOST_CHIPS)
    yield from within("a level's seconds", terms.level_seconds, 1, 24 * 3600)
    yield from within("the seats at a table", terms.per_table, 2, MOST_CHIPS)
    if terms.pay and (sum(terms.pay) != 10_000 or min(terms.pay) <= 0):
        yield "shares that make 100 per cent"
    sound = all(0 <= level.small <= level.big and level.ante >= 0 for level in terms.blinds)
    if not (sound and terms.blinds and terms.blinds[0].big):
        yield "levels, each with a small blind that is no more than its big blind"


def _of_a_tournament(state: AuditState, entry: e.TournamentEntry) -> Unmet:
    order = state.tournaments.get(entry.tournament)
    if not order or opening_of(state, entry.tournament).night != entry.night:
        yield "a tournament that is in the book, and its night"
        return
    now, before = recount(state, entry.tournament), getattr(entry, "before", 0)
    if before and before not in order[1:]:
        yield "it to go before one of that tournament's entries, after the opening"
    if not (
        now.running or (now.finished and (before or isinstance(entry, e.TermsChanged | e.Joined)))
    ):
        yield "a tournament that is running"


@rule(e.TournamentOpened)
def opened(state: AuditState, _: int, entry: e.TournamentOpened) -> Unmet:
    if not state.club.open or entry.night != state.club.night:
        yield "the night that is open"
    if entry.tournament != len(state.tournaments) + 1:
        yield f"tournament {len(state.tournaments) + 1}"
    yield from none_running(state, entry.night)
    yield from _terms(entry.terms)
    yield from current(state, entry.draw)
    for player in entry.draw:
        state.expect_kind("the entry of each who drew a seat", e.Joined, player=player)


@rule(e.TermsChanged)
def terms_changed(state: AuditState, _: int, entry: e.TermsChanged) -> Unmet:
    yield from _of_a_tournament(state, entry)
    yield from _terms(entry.terms)


@rule(e.Joined)
def joined(state: AuditState, _: int, entry: e.Joined) -> Unmet:
    yield from _of_a_tournament(state, entry)
    yield from known(state, [entry.player])
    then = recount(state, entry.tournament, before=entry.before)
    if entry.player in then.left or entry.rebuy != (entry.player in then.joined):
        yield "a first entry, or the rebuy of someone who is out"
    last = then.terms.rebuys_until if entry.rebuy and not entry.before else None
    if last is not None and clock_at(state, entry.tournament, entry.at).level.number > last:
        yield f"no rebuy after level {last}"


@rule(e.AddedOn)
def added_on(state: AuditState, _: int, entry: e.AddedOn) -> Unmet:
    yield from _of_a_tournament(state, entry)
    if not recount(state, entry.tournament).terms.add_on_chips:
        yield "a tournament that has an add-on"
    if entry.player not in recount(state, entry.tournament, before=entry.before).left:
        yield "someone who is still in"


@rule(e.KnockedOut)
def knocked_out(state: AuditState, _: int, entry: e.KnockedOut) -> Unmet:
    yield from _of_a_tournament(state, entry)
    named = [*entry.players, entry.by] if entry.by else entry.players
    yield from known(state, named)
    left = recount(state, entry.tournament, before=entry.before).left
    if not (left.issuperset(named) and 0 < len(entry.players) < len(left)):
        yield "some of those who are still in, but not all"


@rule(e.Chopped)
def chopped(state: AuditState, _: int, entry: e.Chopped) -> Unmet:
    yield from _of_a_tournament(state, entry)
    now = recount(state, entry.tournament)
    if set(entry.numbers) != now.left or len(now.left) < 2:
        yield "a deal among all who are left"
    if min(entry.numbers.values()) < (entry.split != "money") or not now.chopped(entry):
        yield "chips, or amounts that make the prizes that are left"


@rule(e.ClockMoved)
def clock_moved(state: AuditState, _: int, entry: e.ClockMoved) -> Unmet:
    yield from _of_a_tournament(state, entry)
    if entry.action == (
        "start" if clock_at(state, entry.tournament, entry.at).running else "pause"
    ):
        yield "something that changes the clock"


@rule(e.TournamentCancelled)
def cancelled(state: AuditState, _: int, entry: e.TournamentCancelled) -> Unmet:
    yield from _of_a_tournament(state, entry)
