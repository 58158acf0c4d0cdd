"""An entry as it now stands, for every screen that tells of one."""

from msgspec import Struct

from games.core.names import listed
from ledger.bank.corrections import entry_line
from ledger.bank.effects import tell_entry
from ledger.bank.entries import HandRuled
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry, standing_entries
from ledger.store.store import Store


class EntryState(Struct):
    """`what` has the amount that now counts, and `was` is how it first read if that was fixed.
    `fate` says in words what became of it, such as `voided by entry 9`, or is empty."""

    entry: int
    time: str
    what: str
    was: str | None
    stands: bool
    fate: str


def entry_state(store: Store, number: int) -> EntryState:
    line = entry_line(store, number)
    # The void of a correction is noted with the entry that it corrected.
    now = None if line.voided_by else store.get(Entry, number).standing()
    state = EntryState(number, line.time, line.what, None, stands=bool(now), fate="")
    if not now:
        state.fate = f"voided by entry {line.voided_by}"
    elif isinstance(now, HandRuled) and (last := _last_award(store, now)) != number:
        state.stands, state.fate = False, f"replaced by entry {last}"
    elif line.fixed_by:
        state.what, state.was = tell_entry(store, now), line.what
        state.fate = f"fixed by entry {listed(map(str, line.fixed_by))}"
    return state


def _last_award(store: Store, ruling: HandRuled) -> int:
    standing = standing_entries(store, store.get(Night, ruling.night))
    return max(n for n, e in standing if isinstance(e, HandRuled) and e.hand == ruling.hand)
