"""Finding the night, the people and the notes that a command means."""

from collections.abc import Sequence

from games.core.errors import Refusal
from games.core.names import printable
from ledger import accounts
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.store.store import Store

LONGEST_NOTE = 500


def find_night(store: Store, number: int | None) -> Night:
    """The night with that number; or else tonight, or the last."""
    if number is None:
        number = store.get(Club).night or _last_imported(store)
        if not number:
            raise Refusal("The book has no night yet. `night open` starts one.")
    return store.find(Night, number, "`night list` shows them.")


def _last_imported(store: Store) -> int:
    numbers = range(store.count(Night) if store.until is None else 0, 0, -1)
    return next((n for n in numbers if store.get(Night, n).opened.imported), 0)


def check_not_cancelled(store: Store, number: int) -> None:
    if number and store.get(Night, number).cancelled:
        raise Refusal(f"Night {number} was cancelled, so nothing in it can change.")


def night_to_enter(store: Store, number: int | None = None) -> Night:
    """The night that an entry is for: the one named, or the one that is open."""
    club = store.get(Club)
    if number is None and not club.open:
        late = (
            f". A bank entry that the last one forgot takes --night {club.night}"
            if club.night
            else ""
        )
        raise Refusal(f"No night is open. `night open` starts one{late}.")
    night = find_night(store, number)
    check_not_cancelled(store, night.number)
    if night.struck:
        raise Refusal(f"Night {night.number} came from an import that has been voided.")
    return night


def people_of(club: Club, players: list[int] | tuple[int, ...]) -> list[int]:
    """These players in order, once each after merges."""
    return list(dict.fromkeys(map(club.main, players)))


def buyers(club: Club, night: Night) -> list[int]:
    return people_of(club, [player for player in night.players if night.bought(player)])


def company(club: Club, night: Night, others: Sequence[int] = ()) -> list[int]:
    """The night's players: all who were named or have anything to do with its chips, and `others`
    who are known to have come. With nobody at all, they are the regulars."""
    there = {player for kind, player in map(accounts.parts, night.chips) if kind != "pot"}
    there |= set(night.opened.players)
    came = [*(player for player in night.players if player in there), *others]
    return people_of(club, came or night.opened.regulars)


def clean_note(note: str, needed: bool = False) -> str:
    note = printable(" ".join(note.split()))
    if len(note) > LONGEST_NOTE:
        raise Refusal(f"A note can have at most {LONGEST_NOTE} characters. Shorten it.")
    if needed and not note:
        raise Refusal("Say why, with --why, so that the book explains itself later.")
    return note
