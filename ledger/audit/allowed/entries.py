"""The bank's entries, their corrections, and the plan that a payment leaves."""

from collections import Counter

from games.core.shares import MOST_CHIPS
from ledger import accounts
from ledger.audit.allowed.rule import (
    Unmet,
    current,
    has_controls,
    known,
    note,
    rule,
    unseated,
    within,
)
from ledger.audit.state.book import AuditState
from ledger.audit.state.night import NightAccounts
from ledger.bank import entries as e
from ledger.bank.club import PlanKept
from ledger.bank.night_state import NightClosed
from ledger.money import MOST_MONEY


def amount(entry: e.Entered) -> Unmet:
    if entry.unit:
        most = MOST_CHIPS if entry.unit == "chips" else MOST_MONEY
        yield from within("an amount", getattr(entry, entry.unit), entry.least, most)


def _of_a_night(state: AuditState, entry: e.Entered) -> Unmet:
    if not 0 < entry.night <= state.last_night or state.night(entry.night).struck:
        yield "a night that is in the book"
    yield from amount(entry)


def _of_a_stack(
    state: AuditState, entry: e.BoughtIn | e.CashedOut | e.Counted | e.TookOff
) -> Unmet:
    """A closed night keeps its stacks under the names that it had, though merged since."""
    yield from _of_a_night(state, entry)
    yield from (current if state.night(entry.night).open else known)(state, [entry.player])
    if isinstance(entry, e.CountedAsOne | e.CashedOutAsOne):
        names = [entry.player, *entry.others]
        yield from known(state, names)
        if len(set(map(state.club.main, names))) > 1 or state.night(entry.night).open:
            yield "the stacks of one person, on a night that closed before their names were merged"


def _still_there(state: AuditState, night: NightAccounts, player: int) -> Unmet:
    """Someone has left if the last that the night saw of them is a cash-out."""
    people = state.club.people
    merged = people[player].into or any(person.into == player for person in people.values())
    if merged or night.stack(player) or not state.is_sure(night.number):
        return
    for mark in reversed(night.timeline):
        if isinstance(mark, dict) and accounts.stack(player) in mark:
            return
        entry = state.entry(mark).standing() if isinstance(mark, int) else None
        if any(getattr(entry, role, 0) == player for role in ("player", "giver", "taker", "into")):
            if isinstance(entry, e.CashedOut):
                yield f"someone who has not left already (entry {mark})"
            if not isinstance(entry, e.Spent):
                return


@rule(e.BoughtIn)
def bought_in(state: AuditState, _: int, entry: e.BoughtIn) -> Unmet:
    yield from _of_a_stack(state, entry)
    if state.night(entry.night).open and state.club.people[entry.player].retired:
        yield "someone who has not retired"


@rule(e.Counted, e.CountedAsOne)
def counted(state: AuditState, _: int, entry: e.Counted) -> Unmet:
    yield from _of_a_stack(state, entry)
    yield from _still_there(state, state.night(entry.night), entry.player)


@rule(e.CashedOut, e.CashedOutAsOne)
def cashed_out(state: AuditState, _: int, entry: e.CashedOut) -> Unmet:
    # A whole stack can be more than anyone may type.
    yield from _of_a_stack(state, entry if entry.counted else entry.fixed(0))
    night, player = state.night(entry.night), entry.player
    if night.open:
        yield from unseated(state, [player], cash=True)
        yield from _still_there(state, night, player)
    if not entry.counted and state.is_sure(night.number):
        there = player in map(state.club.main, night.players)
        if not (night.open and there and entry.chips == night.stack(player)):
            yield "a count, or else the stack of someone at an open night"
    yield from _paid_out(state, night, entry)


@rule(e.TookOff)
def took_off(state: AuditState, _: int, entry: e.TookOff) -> Unmet:
    yield from _of_a_stack(state, entry)
    yield from _within_stack(state, entry, entry.player, "player")
    yield from _paid_out(state, state.night(entry.night), entry)


def _within_stack(
    state: AuditState, entry: e.Gave | e.Lent | e.TookOff, player: int, role: str
) -> Unmet:
    night = state.night(entry.night)
    if night.open and state.is_sure(night.number) and entry.chips > night.stack(player):
        yield f"no more than the {role}'s stack of {night.stack(player):,}"


def _paid_out(state: AuditState, night: NightAccounts, entry: e.CashedOut | e.TookOff) -> Unmet:
    if entry.paid and state.audit.ok:
        most = max(0, min(_owed(state, night, entry), state.club.box))
        yield from within("a payment from the box", entry.paid, 0, most)


def _owed(state: AuditState, night: NightAccounts, entry: e.CashedOut | e.TookOff) -> int:
    """The most that a night can leave someone owed as they cash out."""
    club, worth = state.club, entry.chips * night.value
    if not night.open:
        return worth
    now, before, tonight = (
        club.by_player(money)[entry.player]
        for money in (club.money, club.money_before, club.money_tonight)
    )
    return worth + sorted((now, now - before, tonight))[1]


@rule(e.Gave)
def gave(state: AuditState, _: int, entry: e.Gave) -> Unmet:
    yield from _of_a_night(state, entry)
    yield from current(state, [entry.giver, entry.taker])
    yield from note(entry.note)
    yield from _within_stack(state, entry, entry.giver, "giver")


@rule(e.Lent)
def lent(state: AuditState, _: int, entry: e.Lent) -> Unmet:
    yield from _of_a_night(state, entry)
    is_open = state.night(entry.night).open
    yield from (current if is_open else known)(state, [entry.giver, entry.taker])
    yield from note(entry.note)
    yield from _within_stack(state, entry, entry.giver, "lender")
    if is_open and state.club.people[entry.taker].retired:
        yield "someone who has not retired"


@rule(e.Spent)
def spent(state: AuditState, _: int, entry: e.Spent) -> Unmet:
    yield from _of_a_night(state, entry)
    yield from current(state, [entry.player])
    yield from current(state, entry.among)
    yield from note(entry.note)
    if not entry.among:
        yield "someone to share it"


@rule(e.Paid)
def paid(state: AuditState, _: int, entry: e.Paid) -> Unmet:
    yield from amount(entry)
    if entry.night or entry.payer == entry.payee:
        yield "a payment between two sides, on no night"
    yield from current(state, [side for side in (entry.payer, entry.payee) if side])


@rule(PlanKept)
def plan_kept(state: AuditState, _: int, plan: PlanKept) -> Unmet:
    if not isinstance(state.entry_made, e.Paid):
        yield "a payment before it in the same transaction"
    payers, payees = Counter[int](), Counter[int]()
    for payer, payee, due in plan.payments:
        if due <= 0:
            yield "payments of more than nothing"
        payers[payer] += due
        payees[payee] += due
    if payers.keys() & payees.keys():
        yield "nobody both to pay and to be paid"
    yield from current(state, [side for side in payers | payees if side])
    if state.audit.ok:
        owed = state.club.by_player(state.club.money)
        if any(payees[player] - payers[player] != balance for player, balance in owed.items()):
            yield "payments that settle every balance"


@rule(e.Imported, e.ImportedThroughBox)
def imported(state: AuditState, number: int, entry: e.Imported) -> Unmet:
    if entry.night or not entry.results or entry.results.keys() != entry.origins.keys():
        yield "some nights, each with its origin"
    if has_controls(entry.file):
        yield "a file's name that can be printed"
    for night, rows in ((state.night(n), rows) for n, rows in entry.results.items()):
        players = tuple(player for player, _, _ in rows)
        fresh = night.open and (night.opened.imported, night.opened.players) == (number, players)
        if not (fresh or night.struck) or entry.origins[night.number].value != night.value:
            yield f"night {night.number} to be one that was opened for it, or whose import is void"
        yield from known(state, players)
        for _, *figures in rows:
            if min(figures) < 0:
                yield "no fewer than no chips"
        if fresh:
            state.expect(night.number, NightClosed())


@rule(e.Corrected, e.VoidedByHand)
def corrected(state: AuditState, _: int, entry: e.Corrected) -> Unmet:
    if not 0 < entry.root <= entry.entry <= state.last_entry:
        yield "a correction of an earlier entry"
    root = state.entry(entry.root)
    made, standing = root.made, root.standing()
    if isinstance(made, e.Corrected) or entry.night != made.night or not root.has(entry.entry):
        yield "a correction to name the first entry of its line, and that entry's night"
    yield from note(entry.why, needed=True)
    if made.night and state.night(made.night).cancelled and not isinstance(made, e.Merged):
        yield "a night that was not cancelled"
    if entry.amount is None:
        if root.is_void(entry.entry):
            yield "an entry that is not void already"
    elif not (standing and made.unit and entry.entry == entry.root):
        yield "a fix of an entry that stands and has an amount"
    else:
        yield from amount(standing.fixed(entry.amount))
        if standing.fixed(entry.amount) == standing:
            yield "a fix that changes something"
