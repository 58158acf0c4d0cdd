"""Bringing past nights into the book. All the files of one command make one entry."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.names import listed, name_key, printable
from ledger.bank.club import Club, CurrencyChosen, PlayerNamed
from ledger.bank.corrections import cancel
from ledger.bank.entries import Corrected, Imported
from ledger.bank.night_state import Night, NightClosed, NightOpened, NightStruck
from ledger.bank.posting import Entry, enter, standing_entries, was_paid
from ledger.exchange.incoming_night import IncomingNight, in_chips
from ledger.exchange.known_nights import ImportPlan, KnownNight, KnownNights, origin_of
from ledger.exchange.name_matching import match_people
from ledger.exchange.sheets.idle_options import idle_warnings
from ledger.exchange.sheets.import_files import ImportFiles
from ledger.exchange.sheets.messages import Message, grouped, together
from ledger.exchange.sheets.options import ImportOptions, check_options
from ledger.exchange.sheets.results import SheetReading
from ledger.money import Currency
from ledger.store.store import Store

__all__ = ["ImportFiles", "ImportOptions", "ImportResult", "import_files"]

# For each player, their number, the chips that they bought and the chips that they cashed.
Rows = tuple[tuple[int, int, int], ...]


class ImportedNight(Struct):
    """`difference` is the money that is held: positive when less went out than came in."""

    night: int
    date: datetime.date
    file: str
    players: int
    difference: int
    replaces: int | None

    def gap(self, currency: Currency) -> str:
        return f"{currency.show(abs(self.difference))} {'short' if self.difference > 0 else 'over'}"


class ImportedPlayer(Struct):
    net: int = 0
    nights: int = 0
    new: bool = False


class Replaced(Struct):
    """An earlier import, the entry that voided it, and the one that holds its other nights."""

    entry: int
    voided_by: int
    rest: int | None


class ImportResult(Struct):
    """`entries` has the import's entry, or none if there was nothing new. `files` says how each
    was read, and `repeats` counts the nights that the book had already."""

    currency: str
    files: list[tuple[str, str]]
    owed: bool
    entries: list[int] = []
    nights: list[ImportedNight] = []
    players: dict[str, ImportedPlayer] = {}
    repeats: int = 0
    replaced: list[Replaced] = []
    warnings: list[str] = []


def import_files(
    store: Store, files: Sequence[Path] | ImportFiles, options: ImportOptions, record: bool = True
) -> ImportResult:
    """Read the files, and enter the nights that the book lacks. Unless told to `record` them,
    only raise what stands in the way."""
    check_options(options)
    with store.reading():
        club = store.get(Club)
        players = [*club.by_name_key(), *options.new, *options.same]
        if club.money_has_moved or club.open:
            # No file can change the currency now, so a wrong one is the first thing to say.
            _currency(store, (), options)
    files = files if isinstance(files, ImportFiles) else ImportFiles(files)
    readings = files._read(options, frozenset(map(name_key, players)))
    with store.writing():
        currency = _currency(store, readings, options)
        known, unseen, repeats = KnownNights(store), [], 0
        for reading in readings:
            nights = [in_chips(reading.sheet, night, currency) for night in reading.nights]
            taken: set[KnownNight] = set()
            # Repeats go first, so that nobody is asked about their names again.
            unseen.append((known.unseen(nights, taken), taken))
            repeats += len(taken)
        fresh = [incoming for nights, _ in unseen for incoming in nights]
        notes, questions = match_people(store, fresh, known.ids(fresh), options)
        plan = known.plan(unseen)
        if asked := [*questions, *(q for reading in readings for q in reading.sheet.refusals)]:
            raise together(asked)
        unit = f". 1 is worth {options.unit:f} {currency.code}" if options.unit else ""
        told = [(reading.sheet.title, reading.how + unit) for reading in readings]
        result = ImportResult(currency.code, told, options.owed, repeats=repeats + plan.repeats)
        notes = [line for reading in readings for line in reading.sheet.warnings] + notes
        notes += idle_warnings(readings, options)
        if plan.adding and record:
            if currency != store.get(Club).currency:
                store.record(store.get(Club), CurrencyChosen(currency.code))
            _record(store, plan, result)
        for night in result.nights:
            if night.difference:
                which, gap = f"night {night.night} ({night.date})", night.gap(currency)
                text = f"{which} does not add up: it is {gap}. The difference is not put on anyone."
                notes.append(Message("difference", f"{which} is {gap}", text))
        result.warnings = grouped(notes)
        return result


def _currency(store: Store, readings: Sequence[SheetReading], options: ImportOptions) -> Currency:
    """The book's currency or, while it has no money, the one that the host or a file names."""
    club = store.get(Club)
    stated = options.currency or next((each.currency for each in readings if each.currency), None)
    currency = Currency.named(stated) if stated else club.currency
    if currency != club.currency and (club.money_has_moved or club.open):
        raise Refusal(
            f"This book is kept in {club.code}. For {currency.code}, start another with --book."
        )
    if foreign := [mark for mark in options.marks if not currency.owns(mark)]:
        raise Refusal(
            f"This book is kept in {currency.code}, so it cannot take an amount in {foreign[0]}. "
            "--currency sets a new book's currency."
        )
    for reading in readings:
        if reading.currency not in (None, currency.code):
            raise Refusal(f"{reading.sheet.title} is in {reading.currency}, not {currency.code}.")
        if foreign := sorted(sign for sign in reading.signs if not currency.owns(sign)):
            reading.sheet.warn(
                f"amounts are marked {listed(foreign)}, but the book is in {currency.code} and "
                "nothing is converted. --currency sets a new book's currency."
            )
    return currency


def _record(store: Store, plan: ImportPlan, result: ImportResult) -> None:
    nights = sorted(plan.adding, key=lambda incoming: incoming.date)
    numbers = _add_people(store, nights, result)
    result.replaced = _void_replaced(store, [old for old in plan.adding.values() if old])
    entry = store.count(Entry) + 1
    results, origins = {}, {}
    for incoming in nights:
        old, rows = plan.adding[incoming], _rows(incoming, numbers)
        night = store.get(Night, old.night) if old else None
        # A night is paid or owed for good, since each of its entries moves money accordingly.
        if not (night and _fits(night, incoming, rows) and was_paid(store, night) != result.owed):
            night, players = store.new(Night), tuple(player for player, _, _ in rows)
            store.record(night, NightOpened(incoming.date, incoming.value, 0, players, (), entry))
        ids = {id_: numbers[incoming.people[row.name]] for row in incoming.rows for id_ in row.ids}
        results[night.number], origins[night.number] = rows, origin_of(incoming, ids)
        held = sum(bought - cashed for _, bought, cashed in rows) * incoming.value
        line = (incoming.date, incoming.sheet.title, len(rows), held, old.night if old else None)
        result.nights.append(ImportedNight(night.number, *line))
        for player, bought, cashed in rows:
            total = result.players[store.get(Club).name(player)]
            total.net += (cashed - bought) * incoming.value
            total.nights += 1
    made = Imported(0, _files(origins.values()), not result.owed, results, origins)
    result.entries = [_enter(store, made)]
    result.players = dict(sorted(result.players.items(), key=lambda item: -item[1].net))


def _add_people(
    store: Store, nights: Sequence[IncomingNight], result: ImportResult
) -> dict[str, int]:
    """Add those who are new, and give everyone's number. Nobody comes back from retirement."""
    club = store.get(Club)
    known = club.by_name_key()
    numbers = {}
    for name in dict.fromkeys(name for each in nights for name in each.people.values()):
        new = name_key(name) not in known
        numbers[name] = known.setdefault(name_key(name), len(club.people) + 1)
        if new:
            store.record(club, PlayerNamed(numbers[name], name))
        result.players[club.name(numbers[name])] = ImportedPlayer(new=new)
    return numbers


def _rows(incoming: IncomingNight, numbers: dict[str, int]) -> Rows:
    bought: Counter[int] = Counter()
    cashed: Counter[int] = Counter()
    for row in incoming.rows:
        bought[numbers[incoming.people[row.name]]] += row.bought
        cashed[numbers[incoming.people[row.name]]] += row.cashed
    return tuple((player, bought[player], cashed[player]) for player in bought)


def _fits(night: Night, incoming: IncomingNight, rows: Rows) -> bool:
    """Whether a replaced night can keep its number: all that its opening says is still true."""
    opened = night.opened
    shown = {*opened.players, *(player for player, bought, cashed in rows if bought or cashed)}
    same_company = shown == {player for player, _, _ in rows}
    return same_company and (opened.date, opened.value) == (incoming.date, incoming.value)


def _void_replaced(store: Store, nights: Sequence[KnownNight]) -> list[Replaced]:
    """Void the imports that brought these nights, and enter their other nights again."""
    for old in nights:
        for number, made in standing_entries(store, store.get(Night, old.night)):
            if not isinstance(made, Imported | Corrected):
                raise Refusal(
                    f"Entry {number} has changed night {old.night} since it was imported. "
                    f"`void {number}` first, and the night can be replaced."
                )
    replaced, gone = [], {old.night for old in nights}
    for entry in sorted({old.entry for old in nights}):
        made = store.get(Entry, entry).made
        assert isinstance(made, Imported)
        cancel(store, entry, "replaced by a later import")
        replaced.append(Replaced(entry, store.count(Entry), None))
        if origins := {n: origin for n, origin in made.origins.items() if n not in gone}:
            results = {night: made.results[night] for night in origins}
            rest = replace(made, file=_files(origins.values()), results=results, origins=origins)
            replaced[-1].rest = _enter(store, rest)
    return replaced


def _enter(store: Store, made: Imported) -> int:
    """Book an import on nights that are newly opened, or were struck, and leave them closed."""
    nights = [store.get(Night, number) for number in made.nights]
    entry = enter(store, made, None if all(night.open for night in nights) else "first")
    for night in nights:
        store.record(night, NightClosed() if night.open else NightStruck(False))
    return entry


def _files(origins: Iterable[Imported.Origin]) -> str:
    names = list(dict.fromkeys(printable(origin.file) for origin in origins))
    return listed(names if len(names) < 5 else [*names[:3], f"{len(names) - 3} more"])
