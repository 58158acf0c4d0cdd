"""Chips that unrecorded play puts into a stack for a stake, and takes back if the stake goes."""

from collections.abc import Sequence

from ledger import accounts
from ledger.accounts import UNRECORDED, Transfer
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry, post_chips, rewriting, run_through
from ledger.reasons import Reason
from ledger.store.store import Store
from ledger.tables.all_ins import counts_during
from ledger.tables.hands import HandState, ShortfallCovered


def top_up(store: Store, state: HandState, step: int, player: int, chips: int) -> None:
    """Put chips into a stack for the event at a step, or take them out if they are negative."""
    store.record(state, ShortfallCovered(step, player, chips))
    transfer = Transfer(UNRECORDED, accounts.stack(player), chips, Reason.UNRECORDED_PLAY)
    night = store.get(Night, state.opened.night)
    post_chips(store, night, [transfer.forwards()], hand=state.number)


def take_back(store: Store, state: HandState, first_step: int = 0, position: int = 0) -> None:
    """Return the top-ups that were made from a step and a position in the book on, newest first.
    One stays if its stack has been counted since, as the count has taken its place."""
    night = store.get(Night, state.opened.night)
    # A correction may have taken some of it back already, which must not be lost twice.
    with rewriting(store, [night.number] if state.top_ups else [], entry=0):
        for (step, player), (chips, version) in reversed(list(state.top_ups.items())):
            if step >= first_step and (back := min(chips, night.stack(player))) > 0:
                counts = (store.stamp(Entry(n)) for n in counts_during(store, state, player))
                since = max([position, *(count.position for count in counts)])
                if store.stamp(state, version).position > since:
                    top_up(store, state, step, player, -back)


def still_needed(store: Store, state: HandState) -> Sequence[tuple[int, int, int]]:
    """What undoing a misdeal must put back, as step, player and chips: the top-ups that the
    misdeal returned, less any part that corrections have made needless."""
    if not state.returned:
        return []
    needless = run_through(store, store.get(Night, state.opened.night))[0].needless_returns
    needed = []
    for returned in reversed(state.returned):
        parts = needless.get((state.number, returned.player))
        if (chips := -returned.chips - (parts.pop() if parts else 0)) > 0:
            needed.append((returned.step, returned.player, chips))
    return needed
