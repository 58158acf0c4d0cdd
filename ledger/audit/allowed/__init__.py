"""What its command would have allowed each event to say, given the book just before it.

To add a topic of the book, a night, an entry or a table:

1. Write its rule in the file for its subject. A new file must be imported below.

       @rule(ColoursSet)
       def colours_set(state: AuditState, night: int, event: ColoursSet) -> Unmet:
           if not state.night(night).open:
               yield f"night {night} to be open"

   If another event must follow in the same transaction, call `state.expect_kind`.
2. If it is an entry that moves chips or money, say how in `state/changes.py`.
3. Add a forgery of it to `tests/ledger/test_audit_forged.py`.

The events of a hand need no rule: `checks/hands.py` plays the hand again by its game.

A rule must pass all that any release has written. So it does not call a command's own checks,
which may since have become stricter.
"""

from ledger.audit.allowed import (  # noqa: F401 - each registers its rules
    entries,
    nights,
    people,
    pots,
    rulings,
    seats,
    tournament_play,
    tournaments,
)
from ledger.audit.allowed.rule import CHECKED_IN, RULES, check_allowed, checked_in
from ledger.bank.club import MoneyMoved, NightTurned
from ledger.bank.entries import CorrectionNoted
from ledger.bank.night_state import ChipsMoved, HandDealt, TableSet
from ledger.bank.seats import HandBegun, HandEnded, HandEnded2
from ledger.tournaments.state import TournamentEntryBooked

# Each of these follows from another event, and must be just what that event calls for.
checked_in("transfers", ChipsMoved, MoneyMoved, NightTurned, CorrectionNoted)
checked_in("tables", TableSet, HandDealt, HandBegun, HandEnded, HandEnded2)
checked_in("tournaments", TournamentEntryBooked)

__all__ = ["CHECKED_IN", "RULES", "check_allowed"]
