"""Everything that has changed the figures after the fact."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec.structs import asdict

from ledger.bank.club import Club, NightTurned
from ledger.bank.corrections import saved_in
from ledger.bank.effects import tell_entry
from ledger.bank.entries import ChipsRuled, Corrected, HandRuled, Imported, Merged, Recalled
from ledger.bank.entry_state import EntryState, entry_state
from ledger.bank.night_state import Night, NightClosed
from ledger.bank.posting import Entry, root_of
from ledger.store.codec import decode
from ledger.store.store import Store

ChangeKind = Literal["fix", "void", "ruling", "late entry", "merge", "import"]


class Change(EntryState):
    """An entry that changed the figures. For a fix, `was` is what it put right. `hand` is the one
    that it concerns, if any."""

    night: int | None
    kind: ChangeKind
    hand: int | None


def changes(store: Store) -> list[Change]:
    """Fixes, voids, rulings, late entries, merges and imports, over all nights."""
    return list(changes_among(store, range(1, store.count(Entry) + 1)))


def changes_among(store: Store, numbers: Iterable[int], night: int = 0) -> Iterator[Change]:
    """The changes among these entries. With a `night`, an import tells of that night alone."""
    closings: dict[int, int] = {}
    for number in numbers:
        entry = store.get(Entry, number)
        if not (kind := _kind(store, entry, closings)):
            continue
        made, root, state = entry.made, root_of(store, entry), entry_state(store, number)
        if kind == "fix" and (before := root.before(number)):
            state.was = tell_entry(store, before)
        if isinstance(made, Imported):
            state.what += _replaced(store, number, made, night)
        of, hand = night or _night_of(store, root), getattr(root.made, "hand", None)
        yield Change(**asdict(state), night=of, kind=kind, hand=hand)


def _kind(store: Store, entry: Entry, closings: dict[int, int]) -> ChangeKind | None:
    match made := entry.made:
        # While a night is open, an undo only takes back a slip of the finger.
        case Corrected(is_undo=True) if made.night and not _is_late(store, entry, closings):
            return None
        case Corrected(amount=amount):
            return "void" if amount is None else "fix"
        case Merged():
            return "merge"
        case Imported():
            return "import"
        case Recalled():
            return None
        case HandRuled() | ChipsRuled():
            return "ruling"
    return "late entry" if made.night and _is_late(store, entry, closings) else None


def _is_late(store: Store, entry: Entry, closings: dict[int, int]) -> bool:
    """Whether an entry came after the command that closed its night. `closings` is a cache."""
    if (night := entry.made.night) not in closings:
        found = "originator_id = ? AND topic = ?", Night(night).stream, NightClosed.topic
        closings[night] = next((row.transaction for row in store.database.select(*found)), 0)
    return 0 < closings[night] < saved_in(store, entry.number)


def _night_of(store: Store, entry: Entry) -> int | None:
    """The one night that an entry is for, or else the last that had opened when it was made."""
    if nights := list(entry.made.nights):
        return None if nights[1:] else nights[0]
    last = "originator_id = ? AND topic = ? AND position + 0 < ? ORDER BY originator_version DESC"
    position = store.stamp(entry).position
    for row in store.database.select(
        f"{last} LIMIT 1", Club(1).stream, NightTurned.topic, position
    ):
        if isinstance(turned := decode(row.topic, row.body), NightTurned):
            return turned.night or None
    return None


def _replaced(store: Store, number: int, new: Imported, only: int) -> str:
    """Whose results an import changed, if its command voided another to make way for it."""
    club, told = store.get(Club), []

    def nets(imported: Imported, night: int) -> Counter[str]:
        found: Counter[str] = Counter()
        for player, bought, cashed in imported.results[night]:
            found[club.name(player)] += (cashed - bought) * imported.origins[night].value
        return found

    def show(amount: int) -> str:
        return club.currency.show(amount, signed=True)

    for old in _voided_with(store, number):
        for night in [only] if only else new.results:
            if was := _same_night(store, old, new, night):
                before, after = nets(old, was), nets(new, night)
                moved = [n for n in {**after, **before} if before[n] != after[n]]
                each = ", ".join(f"{n} from {show(before[n])} to {show(after[n])}" for n in moved)
                told += [f". It replaces night {was}: {each}"] if moved else []
    return "".join(told)


def _voided_with(store: Store, number: int) -> Iterator[Imported]:
    together = saved_in(store, number)
    while (number := number - 1) and saved_in(store, number) == together:
        entry = store.get(Entry, number)
        root = root_of(store, entry).made
        if isinstance(entry.made, Corrected) and isinstance(root, Imported):
            yield root


def _same_night(store: Store, old: Imported, new: Imported, night: int) -> int | None:
    """The night of an old import that this one replaces. It keeps its number if it can, and
    otherwise the old one is left struck out."""
    if night in old.results:
        return night
    date, sittings = store.get(Night, night).opened.date, set(new.origins[night].sittings)
    for number, origin in old.origins.items():
        was = store.get(Night, number)
        if was.struck and (was.opened.date == date or sittings & set(origin.sittings)):
            return number
    return None
