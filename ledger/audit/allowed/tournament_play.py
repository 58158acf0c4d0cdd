"""The chips and the knockouts that a tournament's hands book."""

from ledger import accounts
from ledger.accounts import Kind
from ledger.audit.allowed.rule import Unmet, rule
from ledger.audit.allowed.tournaments import knocked_out
from ledger.audit.state.book import AuditState
from ledger.audit.state.stacks import tournament_chips
from ledger.bank.entries.tournaments import Busted
from ledger.bank.seats import HandBegun
from ledger.tournaments.state import ChipsPlayed


@rule(ChipsPlayed)
def chips_played(state: AuditState, number: int, event: ChipsPlayed) -> Unmet:
    changes = event.changes
    if sum(changes.values()) or {*map(accounts.kind_of, changes)} - {Kind.STACK, Kind.POT}:
        yield "changes to stacks and pots that add up to nothing"
    if state.audit.chips_only or event.hand in state.withheld_hands:
        return
    if not event.hand:
        pots = accounts.of_kind(changes, Kind.POT)
        old, new = (state.table(table) for table in sorted(pots, key=pots.__getitem__))
        whole = tournament_chips(state, number)[accounts.pot(old.number)] == pots[new.number]
        ours = old.opened.tournament == new.opened.tournament == number and len(changes) == 2
        if not (ours and whole and old.ended) or new.ended or new.live:
            yield "the whole pot of a table that has ended to go to one that is between hands"
    elif event.hand in state.hands_booked:
        from ledger.audit.checks.tournament_hands import reversal_due

        if (number, event) != (state.hands_booked[event.hand], reversal_due(state, event.hand)):
            yield f"the reverse of what hand {event.hand} booked"
        state.expect_kind("the hand to be reopened", HandBegun, hand=event.hand)
    else:
        state.arrived(number, event)


@rule(Busted)
def busted(state: AuditState, number: int, entry: Busted) -> Unmet:
    main = state.club.main
    found = entry.hand, set(map(main, entry.players)), entry.by and main(entry.by)
    due = state.knockouts_due.pop(0) if state.knockouts_due else None
    yield from knocked_out(state, number, entry)
    judged = not state.audit.chips_only and entry.hand not in state.withheld_hands
    if entry.before or (found != due and judged and state.is_sure(entry.night)):
        yield "the next knockout of a hand that has just ended, by whoever won the chips"
