"""Deciding which of the book's people each name in a file is, and which names are new."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from games.core.names import name_key
from ledger.bank.club import Club, PlayerNamed
from ledger.exchange.incoming_night import IncomingNight
from ledger.exchange.sheets.messages import Message
from ledger.exchange.sheets.options import ImportOptions, NearMatch
from ledger.store.store import Store


def match_people(
    store: Store, nights: Sequence[IncomingNight], ids: dict[str, int], options: ImportOptions
) -> tuple[list[Message], list[NearMatch]]:
    """Fill in who each name is, with warnings and questions. `ids` are the book's PokerNow ids."""
    club, notes = store.get(Club), []
    book = {key: club.name(player) for key, player in club.by_name_key().items()}
    same = {name_key(name): meant for name, meant in options.same.items()}
    new = set(map(name_key, options.new))
    by_id = {id_: [club.name(player)] for id_, player in ids.items()}
    spelling: dict[str, str] = {}
    played: dict[str, set[IncomingNight]] = defaultdict(set)
    for night in nights:
        for row in night.rows:
            key = name_key(row.name)
            played[key].add(night)
            spelling[key] = max(spelling.get(key, row.name), row.name, key=_capitalised)
    for meant in same.values():
        if name_key(meant) not in spelling:
            club.find(meant)
    # The names that have been taken for someone with the same PokerNow id.
    taken: dict[str, str] = {}
    # The latest game goes first, so that its nickname is the one that a new id keeps.
    for night in sorted(nights, key=lambda each: each.source.progress, reverse=True):
        for row in night.rows:
            key = name_key(same.get(name_key(row.name), row.name))
            own = played[name_key(row.name)]
            # People borrow each other's devices, so two who shared a night stay two.
            owners = (owner for id_ in row.ids for owner in by_id.get(id_, ())[:10])
            fitting = (o for o in owners if taken.get(key) == o or not own & played[name_key(o)])
            known = None if key in new else next(fitting, None)
            name = night.people[row.name] = book.get(key) or known or spelling[key]
            for id_ in row.ids:
                if name not in by_id.setdefault(id_, []):
                    by_id[id_].append(name)
            if name == known and key not in book and name_key(name) != key:
                taken[key] = name
                played[name_key(name)] = played[name_key(name)] | own
                told = f"{row.name} is taken as {name}, who has the same PokerNow id."
                told += f' If not: --new "{row.name}".'
                notes.append(Message("id", f"{row.name} as {name}", told))
    chosen = {name for night in nights for name in night.people.values()}
    settled = {*book, *new}
    newcomers = sorted(name for name in chosen if name_key(name) not in settled)
    former = _former_names(store) if newcomers else {}
    similar, questions = _SimilarNames(book.values()), []
    for name in newcomers:
        renamed = [former[name_key(name)]] if name_key(name) in former else []
        for near in (*renamed, *similar.of(name)):
            # Two who played on one night are two people.
            if not played[name_key(name)] & played[name_key(near)]:
                if name_key(near) in book:
                    questions.append(NearMatch(name, near))
                    break
                told = f'{name} and {near} are taken as two. If not: --same "{name}={near}".'
                notes.append(Message("alike", f"{name} and {near}", told))
        similar.add(name)
    return notes, questions


def _capitalised(name: str) -> bool:
    return not (name.islower() or name.isupper())


def _former_names(store: Store) -> dict[str, str]:
    """For the key of every name that someone has had, what they are called now."""
    rows = store.database.query(
        "SELECT state FROM stored_events WHERE originator_id = ? AND topic = ?",
        Club(1).stream,
        PlayerNamed.topic,
    )
    named = (msgspec.json.decode(body, type=PlayerNamed) for (body,) in rows)
    return {name_key(event.name): store.get(Club).name(event.player) for event in named}


class _SimilarNames:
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
