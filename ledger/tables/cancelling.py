"""Dropping a night that was opened by mistake."""

from games.core.errors import Refusal
from games.core.names import listed
from ledger.bank.club import Club, NightTurned
from ledger.bank.entries import Corrected, Merged
from ledger.bank.night_state import HandDealt, Night, NightCancelled
from ledger.bank.posting import standing_entries
from ledger.bank.seats import end_tables, tables_of
from ledger.store.store import Store
from ledger.tables.hands import find_hand


def cancel_night(store: Store) -> int:
    """Drop the open night, if no entry or hand stands in it, and give its number."""
    club = store.get(Club)
    if not club.open:
        raise Refusal("No night is open, so there is none to cancel.")
    night = store.get(Night, club.night)
    if obstacle := _what_stands(store, night):
        raise Refusal(f"Night {night.number} cannot be cancelled. {obstacle}")
    end_tables(store)
    store.record(night, NightCancelled())
    earlier = (store.get(Night, number) for number in range(night.number - 1, 0, -1))
    last = next((n.number for n in earlier if not (n.struck or n.opened.imported)), 0)
    store.record(club, NightTurned(last, False))
    return night.number


def _what_stands(store: Store, night: Night) -> str:
    for table in tables_of(store, night):
        if table.live:
            return table.unfinished()
    hands = (dealt.hand for _, dealt in store.search(HandDealt, Night, night.number))
    if played := [hand for hand in hands if _stands(store, hand)]:
        return f"Hand {played[0]} was played in it, so end it with `night close`."
    # A merge is about people, and outlasts the night that it was made in.
    standing = standing_entries(store, night)
    if numbers := [str(n) for n, made in standing if not isinstance(made, Corrected | Merged)]:
        those = f"Entries {listed(numbers)} stand" if numbers[1:] else f"Entry {numbers[0]} stands"
        return f"{those} in it. First `undo` or `void` what never happened, or use `night close`."
    if night.chips:
        return "It holds a carried pot or unrecorded chips, so end it with `night close`."
    return ""


def _stands(store: Store, hand: int) -> bool:
    """Whether a hand stands, being neither misdealt nor taken back."""
    state = find_hand(store, hand)
    return not (state.taken_back or (state.deal.ended and state.deal.ended.outcome == "misdeal"))
