"""What a hand came to, as it was played and as it now stands."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from ledger import accounts
from ledger.accounts import Kind
from ledger.bank.club import Club
from ledger.bank.entry_state import EntryState, entry_state
from ledger.bank.posting import Entry
from ledger.bank.tally import Tally
from ledger.store.store import Store

LIVE = "live"
TAKEN_BACK = "taken back"
_MARKS = {"misdeal": "misdealt", "spoiled": "spoiled", "redeal": "redealt"}
_MARKS |= {LIVE: "live", TAKEN_BACK: "taken back"}


class HandResult(Struct):
    """Each player's net chips as `played`, and `now`, after the rulings that stand. `marks` are
    labels to show, such as `misdealt` and `ruled`. `rulings` has those that fell too."""

    played: dict[str, int]
    now: dict[str, int]
    marks: list[str]
    rulings: list[EntryState]


def hand_result(
    store: Store,
    played: Mapping[str, int],
    outcome: str,
    rulings: Sequence[int],
    tournament: int = 0,
) -> HandResult:
    """`rulings` are the numbers of all the entries that ever ruled on the hand, in order."""
    tally, now = Tally(0), dict(played)
    for number in rulings:
        if ruling := store.get(Entry, number).standing():
            tally.make(ruling.chip_transfers(tally))
    for player, chips in accounts.of_kind(tally.chips, Kind.RULED).items():
        name = store.get(Club).name(player)
        now[name] = now.get(name, 0) + chips
    states = [entry_state(store, number) for number in rulings]
    marks = [_MARKS[outcome]] if outcome in _MARKS else []
    marks += ["ruled"] * any(state.stands for state in states)
    marks += ["tournament chips"] * bool(tournament)
    return HandResult(dict(played), now, marks, states)
