"""Putting entries right. The mistake stays in the book, and the correction is a new entry."""

from itertools import takewhile

from msgspec import Struct

from games.core.errors import Refusal
from games.core.names import listed
from ledger.accounts import Transfer
from ledger.bank.club import Club, PlayerAliased
from ledger.bank.effects import tell_entry
from ledger.bank.entries import (
    BoughtIn,
    CashedOut,
    ChipsRuled,
    Corrected,
    CorrectionNoted,
    Counted,
    Entered,
    Gave,
    HandRuled,
    Imported,
    Lent,
    Merged,
    TookOff,
    VoidedByHand,
)
from ledger.bank.entries.tournaments import Busted
from ledger.bank.lookup import check_not_cancelled, clean_note, find_night
from ledger.bank.night_state import EntryBooked, Night, NightStruck, StackCorrectionBooked
from ledger.bank.people import check_distinct
from ledger.bank.posting import (
    Entry,
    chip_value,
    net_transfers,
    post_money,
    rewriting,
    root_of,
    standing_entries,
)
from ledger.bank.seats import stand_up
from ledger.money import whole
from ledger.reasons import correction_of
from ledger.store.aggregate import stream_name
from ledger.store.store import Store


class EntryLine(Struct):
    """An entry as it was made. `unit` is what `fix` takes for it: chips, money or nothing."""

    entry: int
    event: int
    time: str
    night: int | None
    what: str
    unit: str | None
    voided_by: int | None
    fixed_by: list[int]
    # The hand, if this is a ruling on one.
    ruling: int | None


def find_entry(store: Store, number: int) -> Entry:
    return store.find(Entry, number, "`entries` lists them.")


def entry_line(store: Store, number: int) -> EntryLine:
    """One entry as it was made, and which others have corrected it."""
    entry = find_entry(store, number)
    root, (event, _, time) = root_of(store, entry), store.stamp(entry)
    void = root.voided()
    fixes = [c.by for c in entry.corrections if c.amount is not None and c.by not in void]
    unit = {"chips": "chips", "amount": "money", None: None}[root.made.unit]
    told, night = tell_entry(store, entry.made), entry.made.night or None
    hand = entry.made.hand if isinstance(entry.made, HandRuled | ChipsRuled) else None
    return EntryLine(number, event, time, night, told, unit, void.get(number), fixes, hand)


def entries(store: Store, night: int | None = None, last: int | None = None) -> list[EntryLine]:
    """The entries of one night or of the whole book, mistakes and corrections included."""
    numbers = list(range(1, store.count(Entry) + 1))
    if night is not None:
        numbers = sorted(m for m in find_night(store, night).timeline if isinstance(m, int))
    return [entry_line(store, number) for number in numbers[-(last or 0) :]]


def last_entry(store: Store) -> EntryLine | None:
    """The entry that `undo` would start from: the last that stands, other than an earlier undo."""
    number = _last_standing(store)
    return entry_line(store, number) if number else None


def last_command(store: Store) -> list[EntryLine]:
    """All the entries that `undo` would void."""
    return [entry_line(store, n) for n in _made_with(store, _last_standing(store))]


def undo(store: Store) -> None:
    """Void all the entries of the last command that has one standing. A command is whatever was
    saved in one transaction."""
    numbers = _made_with(store, _last_standing(store))
    if not numbers:
        raise Refusal("There is no entry to undo. At a table, `undo` takes back the last move.")
    for number in reversed(numbers):
        if isinstance(made := store.get(Entry, number).made, Busted):
            raise Refusal(
                f"Entry {number} is a knockout that hand {made.hand} made. `undo` at the table "
                f"takes it back with the chips. If only the bounty is wrong, `void {number}`."
            )
        take_back(store, number)


def take_back(store: Store, entry: int) -> None:
    """Void a standing entry as an undo, which later undos pass over."""
    root = root_of(store, store.get(Entry, entry))
    if entry not in root.voided():
        _correct(store, root, entry, None, Corrected.UNDO, undoing=True)


def _is_undo(entry: Entry) -> bool:
    return isinstance(entry.made, Corrected) and entry.made.is_undo


def _last_standing(store: Store) -> int:
    for number in range(store.count(Entry), 0, -1):
        entry = store.get(Entry, number)
        root = root_of(store, entry)
        made = root.made
        gone = (
            made.night and store.get(Night, made.night).cancelled and not isinstance(made, Merged)
        )
        if not (gone or _is_undo(entry) or number in root.voided()):
            return number
    return 0


def saved_in(store: Store, entry: int) -> int:
    """The transaction that saved an entry, which is the same for all that one command did."""
    return store.stamp(Entry(entry)).transaction


def _made_with(store: Store, last: int) -> list[int]:
    """This entry and those that its command made before it, undos aside."""
    ours = last and saved_in(store, last)
    together = takewhile(lambda number: saved_in(store, number) == ours, range(last, 0, -1))
    return sorted(number for number in together if not _is_undo(store.get(Entry, number)))


def fix(store: Store, entry: int, amount: int, why: str) -> None:
    """Give an entry of any age its right amount, in that entry's own unit."""
    root = root_of(store, find_entry(store, entry))
    standing = root.standing()
    if not root.made.unit:
        raise Refusal(f"Entry {root.number} has no amount to fix. `void` it and enter it again.")
    if standing is None:
        voider = root.voided()[root.number]
        raise Refusal(f"Entry {root.number} is void. `void {voider}` makes it stand again.")
    if amount == 0 < standing.least:
        raise Refusal(f"If entry {root.number} never happened, `void {root.number}` cancels it.")
    check = whole if standing.unit == "chips" else store.get(Club).currency.checked
    check(amount, "The right amount", standing.least)
    if standing.fixed(amount) != standing:
        _correct(store, root, root.number, amount, why)


def void(store: Store, entry: int, why: str) -> None:
    """Cancel an entry of any age. One that is void already is left as it is."""
    cancel(store, entry, why)
    _check_none_stranded(store, root_of(store, find_entry(store, entry)))


def cancel(store: Store, entry: int, why: str) -> None:
    """Void an entry as one step of several, which may leave a night without its import for now."""
    root = root_of(store, find_entry(store, entry))
    if entry not in root.voided():
        _correct(store, root, entry, None, why)


def _check_none_stranded(store: Store, root: Entry) -> None:
    """Refuse to leave an entry standing in a night whose import is void."""
    imported = isinstance(root.made, Imported)
    nights = (store.get(Night, number) for number in root.made.nights)
    stranded = {
        number: night.number
        for night in nights
        if night.struck
        for number, made in standing_entries(store, night)
        if not isinstance(made, Imported | Corrected | Merged)
    }
    if stranded and imported:
        voids = listed(f"`void {number}`" for number in sorted(stranded, reverse=True))
        raise Refusal(f"Entries have been added to this import's nights since. First {voids}.")
    if root.number in stranded:
        raise Refusal(
            f"Entry {root.number} cannot stand again: the import of night "
            f"{stranded[root.number]} is void. Void that void first, to bring the night back."
        )


def _correct(
    store: Store, root: Entry, target: int, amount: int | None, why: str, undoing: bool = False
) -> None:
    made, before = root.made, root.standing()
    if not isinstance(made, Merged):
        check_not_cancelled(store, made.night)
    correction = store.new(Entry)
    why = clean_note(why, needed=True)
    corrected = Corrected(made.night, target, root.number, amount, why)
    if corrected.is_undo and not undoing:
        corrected = VoidedByHand(made.night, target, root.number, amount, why)
    store.record(correction, corrected)
    prefix = correction_of(root.number)
    # Other corrections leave an older night's arithmetic, and so its figures, as they are.
    moves_stacks = isinstance(made, BoughtIn | CashedOut | Counted | Gave | Lent | Merged | TookOff)
    booking = StackCorrectionBooked if moves_stacks else EntryBooked
    with rewriting(store, made.nights, correction.number, prefix):
        store.record(root, CorrectionNoted(correction.number, target, amount))
        for night in made.nights:
            store.record(store.get(Night, night), booking(correction.number))
    after = root.standing()
    cash = net_transfers(_cash(store, before), _cash(store, after), prefix)
    post_money(store, cash, made.night, correction.number)
    if (before is None) != (after is None):
        _apply_side_effects(store, root, stands=after is not None)


def _cash(store: Store, entered: Entered | None) -> list[Transfer]:
    return list(entered.cash_transfers(chip_value(store, entered))) if entered else []


def _apply_side_effects(store: Store, root: Entry, stands: bool) -> None:
    """Apply or reverse what an entry does besides moving chips and money."""
    made = root.made
    if isinstance(made, Merged):
        if stands:
            _merge_again(store, root, made)
        store.record(store.get(Club), PlayerAliased(made.player, made.into if stands else 0))
    elif isinstance(made, Imported):
        if stands:
            _check_not_imported_again(store, made)
        for night in made.nights:
            store.record(store.get(Night, night), NightStruck(not stands))
    elif stands and isinstance(made, HandRuled | ChipsRuled):
        _check_hand_unchanged(store, root, made.hand)


def _check_hand_unchanged(store: Store, ruling: Entry, hand: int) -> None:
    """Refuse to restore a ruling if a line of its hand has been taken back since it was made."""
    stream, ruled = stream_name("hand", hand), store.stamp(ruling).position
    unsaved = store.pending[max(0, ruled - store.position) :]
    later = "SELECT 1 FROM stored_events WHERE originator_id = ? AND position > ? LIMIT 1"
    if store.database.query(later, stream, ruled) or any(
        p.originator_id == stream for p in unsaved
    ):
        raise Refusal(
            f"Entry {ruling.number} cannot stand again: a move of hand {hand} has been taken back "
            f"since. `replay {hand}` shows what is left, and `ruling` decides it anew."
        )


def _merge_again(store: Store, root: Entry, made: Merged) -> None:
    club = store.get(Club)
    if club.people[made.player].into or club.main(made.into) == made.player:
        raise Refusal("Those names have been merged differently since. Void that merge first.")
    check_distinct(store, made.player, club.main(made.into))
    if club.open and made.player in (night := store.get(Night, club.night)).players:
        # The stacks become one where the merge stands, so it would strand any that came while
        # it was void.
        voided, restored = (correction.by for correction in root.corrections[-2:])
        if night.timeline[-2:] != [voided, restored] or not root.before(voided):
            raise Refusal("The night has gone on since that merge. `player merge` makes it anew.")
        stand_up(store, made.player)


def _check_not_imported_again(store: Store, made: Imported) -> None:
    def nights(imported: Imported) -> set[object]:
        origins = imported.origins.items()
        dated = {(store.get(Night, n).opened.date, origin.digest) for n, origin in origins}
        return {*dated, *(origin.sittings[0] for _, origin in origins if origin.sittings)}

    for number in range(1, store.count(Entry) + 1):
        other = store.get(Entry, number).standing()
        if isinstance(other, Imported) and other is not made and nights(other) & nights(made):
            raise Refusal(f"Entry {number} has imported those nights again. Void that one first.")
