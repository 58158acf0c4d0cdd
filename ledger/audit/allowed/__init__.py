"""What its command would have allowed each event to say, given the book just before it.

A topic has one rule, registered with `@rule` in the file for its subject. A rule must pass all that
any release has written, so it does not call a command's own checks, which may since be stricter.
"""

from ledger.audit.allowed import entries, nights, people, pots, rulings, seats
from ledger.audit.allowed.rule import RULES, check_allowed

__all__ = ["RULES", "check_allowed", "entries", "nights", "people", "pots", "rulings", "seats"]
