"""A night on its way into the book: its figures as whole chips, and its names as people."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import msgspec

from games.core.errors import Refusal
from games.core.names import name_key
from games.core.shares import MOST_CHIPS
from ledger.bank.club import Club, PlayerNamed
from ledger.exchange.sheets.messages import Message
from ledger.exchange.sheets.options import ImportOptions, Unclear
from ledger.exchange.sheets.sheet import Sheet, SheetNight
from ledger.money import DEAREST_CHIP, Currency
from ledger.store.store import Store


class ChipResult(NamedTuple):
    name: str
    bought: int
    cashed: int
    ids: tuple[str, ...]


@dataclass(eq=False)
class Arrival:
    """`people` maps the file's names to the book's, once they have been matched."""

    sheet: Sheet
    source: SheetNight
    value: int
    rows: list[ChipResult]
    people: dict[str, str]

    @property
    def date(self) -> datetime.date:
        return self.source.date

    @cached_property
    def digest(self) -> str:
        """Of the results as the file names them, so that no later rename can hide a repeat."""
        return digest(((row.name, row.cashed - row.bought) for row in self.rows), self.value)

    def nets(self) -> list[tuple[str, int]]:
        return [(self.people[row.name], row.cashed - row.bought) for row in self.rows]


def digest(nets: Iterable[tuple[str, int]], value: int) -> str:
    """The same for the same results, in whatever order, spelling or size of chip."""
    worth: Counter[str] = Counter()
    for name, chips in nets:
        worth[name_key(name)] += chips * (value or 1)
    results = sorted(item for item in worth.items() if item[1])
    return sha256(msgspec.json.encode([bool(value), results])).hexdigest()[:32]


def arrive(sheet: Sheet, source: SheetNight, unit: Decimal | None, currency: Currency) -> Arrival:
    """A chip is the smallest coin, unless the file itself counts in whole chips."""
    results = source.results.values()
    worth = ((unit or Decimal(1)) if source.chip is None else source.chip).scaleb(currency.places)
    figures = [figure for result in results for figure in (result.bought, result.cashed)]
    in_chips = bool(source.sittings) or source.chip is not None
    in_chips &= worth <= DEAREST_CHIP and all(n == int(n) for n in (worth, *figures))
    scale = Decimal(1) if in_chips else worth
    if any(abs(n * scale - round(n * scale)) > Decimal("0.04") for n in figures):
        sheet.warn(f"some amounts are rounded to the nearest {currency.show(1)}.")
    rows = []
    for name, *amounts, ids in results:
        bought, cashed = (int((n * scale).to_integral_value(ROUND_HALF_UP)) for n in amounts)
        # Nobody buys or cashes fewer than no chips, so any shortfall goes on the other side.
        lift = max(0, -bought, -cashed)
        if max(bought, cashed) + lift > MOST_CHIPS:
            raise Refusal(
                f"{sheet.title}: {name}'s figures on {source.date} come to over {MOST_CHIPS:,} "
                "chips. Check them, and --unit."
            )
        rows.append(ChipResult(name, bought + lift, cashed + lift, ids))
    return Arrival(sheet, source, int(worth) if in_chips else 1, rows, {})


class NearMatch(Unclear):
    """A name in a file may be a slip for one in the book."""

    def __init__(self, name: str, near: str) -> None:
        super().__init__(
            f"The book has nobody called {name}. Is it {near}?",
            f'If so use --same "{name}={near}", and if not --new "{name}".',
            "same",
        )
        self.name = name
        self.near = near


def match_people(
    store: Store, arrivals: Sequence[Arrival], ids: dict[str, int], options: ImportOptions
) -> tuple[list[Message], list[NearMatch]]:
    """Fill in who each name is, with warnings and questions. `ids` are the book's PokerNow ids."""
    club, notes = store.get(Club), []
    book = {key: club.name(player) for key, player in club.by_name_key().items()}
    same = {name_key(name): meant for name, meant in options.same.items()}
    new = set(map(name_key, options.new))
    by_id = {id_: [club.name(player)] for id_, player in ids.items()}
    spelling: dict[str, str] = {}
    company: dict[str, set[Arrival]] = {}
    for arrival in arrivals:
        for row in arrival.rows:
            key = name_key(row.name)
            company.setdefault(key, set()).add(arrival)
            spelling[key] = max(spelling.get(key, row.name), row.name, key=_capitalised)
    for meant in same.values():
        if name_key(meant) not in spelling:
            club.find(meant)
    taken: dict[str, str] = {}

    def nights_of(name: str) -> set[Arrival]:
        return company.get(name_key(name), set())

    # The latest game goes first, so that its nickname is the one that a new id keeps.
    for arrival in sorted(arrivals, key=lambda each: each.source.progress, reverse=True):
        for row in arrival.rows:
            key = name_key(same.get(name_key(row.name), row.name))
            own = company[name_key(row.name)]
            # People borrow each other's devices, so two who shared a night stay two.
            owners = (owner for id_ in row.ids for owner in by_id.get(id_, ())[:10])
            fitting = (o for o in owners if taken.get(key) == o or not own & nights_of(o))
            known = None if key in new else next(fitting, None)
            name = arrival.people[row.name] = book.get(key) or known or spelling[key]
            for id_ in row.ids:
                if name not in by_id.setdefault(id_, []):
                    by_id[id_].append(name)
            if name == known and key not in book and name_key(name) != key:
                taken[key] = name
                company[name_key(name)] = nights_of(name) | own
                told = f"{row.name} is taken as {name}, who has the same PokerNow id."
                told += f' If not: --new "{row.name}".'
                notes.append(Message("id", f"{row.name} as {name}", told))
    chosen = {name for arrival in arrivals for name in arrival.people.values()}
    settled = {*book, *new}
    newcomers = sorted(name for name in chosen if name_key(name) not in settled)
    former = _former_names(store) if newcomers else {}
    likes, questions = _Likes(book.values()), []
    for name in newcomers:
        nights = company.get(name_key(name), set())
        renamed = [former[name_key(name)]] if name_key(name) in former else []
        for near in (*renamed, *likes.of(name)):
            # Two who played on one night are two people.
            if not nights & company.get(name_key(near), set()):
                if name_key(near) in book:
                    questions.append(NearMatch(name, near))
                    break
                told = f'{name} and {near} are taken as two. If not: --same "{name}={near}".'
                notes.append(Message("alike", f"{name} and {near}", told))
        likes.add(name)
    return notes, questions


def _capitalised(name: str) -> bool:
    return not (name.islower() or name.isupper())


def _former_names(store: Store) -> dict[str, str]:
    rows = store.database.query(
        "SELECT state FROM stored_events WHERE originator_id = ? AND topic = ?",
        Club(1).stream,
        PlayerNamed.topic,
    )
    named = (msgspec.json.decode(body, type=PlayerNamed) for (body,) in rows)
    return {name_key(event.name): store.get(Club).name(event.player) for event in named}


class _Likes:
    """Names filed under each way of dropping a letter, to find slips without trying every pair."""

    def __init__(self, names: Iterable[str]) -> None:
        self.filed: dict[str, list[str]] = {}
        for name in dict.fromkeys(names):
            self.add(name)

    def add(self, name: str) -> None:
        for stub in _stubs(name):
            self.filed.setdefault(stub, []).append(name)

    def of(self, name: str) -> list[str]:
        # A host is helped by the first few likenesses, and there may be thousands.
        met = {other for stub in _stubs(name) for other in self.filed.get(stub, [])[:10]}
        return sorted(other for other in met if _is_slip(name, other))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name_key(name))) or name


def _stubs(name: str) -> set[str]:
    bare = _bare(name)
    return {bare, *(bare[:n] + bare[n + 1 :] for n in range(len(bare)) if bare[n].isalpha())}


def _is_slip(one: str, other: str) -> bool:
    """Zoe for Zoë, Jon for John or Bne for Ben; but not Gary, Mark or Mary B for a Mary."""
    short, long = sorted((_bare(one), _bare(other)), key=len)
    if short == long:
        return True
    at = next((n for n, letter in enumerate(short) if letter != long[n]), len(short))
    initial = any(re.search(r"\s\w\.?$", name) for name in (one, other)) and at == len(long) - 1
    if not at or initial:
        return False
    if len(short) < len(long):
        return len(long) >= (6 if at == len(short) else 4)
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return swapped or (len(long) >= 6 and short[at + 1 :] == long[at + 1 :])
