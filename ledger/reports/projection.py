"""Keeping the read models up with the events, and starting them again when they are wrong."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from games.core.errors import Refusal
from games.core.facts import Fact
from ledger import accounts
from ledger.bank.night_state import Night
from ledger.reports.models import EDITION, MODELS, Bookmark, Model, Total
from ledger.reports.shelf import Shelf, Values, Wrong
from ledger.store.aggregate import stream_name
from ledger.store.codec import decode
from ledger.store.errors import Damaged
from ledger.store.store import Store

if TYPE_CHECKING:
    from ledger.reports.folding import First

T = TypeVar("T")
Rows = dict[type[Model], list[Values]]

# Events to a batch. A batch is worked out first, and takes the write lock only to be saved.
BATCH = 4000
_COUNTED = {model.__name__: model for model in MODELS if model is not Bookmark}

_in_book: WeakKeyDictionary[Store, Shelf] = WeakKeyDictionary()
_in_memory: WeakKeyDictionary[Store, Shelf] = WeakKeyDictionary()


class _CannotSave(Exception):
    pass


def consult(store: Store, question: Callable[[Shelf], T]) -> T:
    """Ask something of models that have every event so far. `question` runs in a steady view of
    the book. If it raises Wrong, it is asked again of new models."""
    try:
        return _Projection(store, in_book=store.until is None).answer(question)
    except _CannotSave:
        return _Projection(store, in_book=False).answer(question)


def rebuild(store: Store) -> None:
    """Throw the read models away, and make them again from the events."""
    try:
        _Projection(store, in_book=store.until is None).start_again()
    except _CannotSave:
        _in_memory.pop(store, None)
    consult(store, lambda _: None)


def is_current(store: Store, shelf: Shelf) -> bool:
    """Whether the models can be compared with the aggregates. Someone may have just written."""
    return shelf.rows(Bookmark)[0].position >= store.position


class _Projection(NamedTuple):
    store: Store
    in_book: bool

    def answer(self, question: Callable[[Shelf], T]) -> T:
        try:
            return self._answer(question)
        except Wrong:
            self.start_again()
        try:
            return self._answer(question)
        except Wrong:
            raise Damaged("its events do not add up to its accounts") from None

    def _shelf(self) -> Shelf:
        store: Any = self.store
        if not self.in_book:
            if store not in _in_memory:
                spare = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                _in_memory[store] = Shelf(spare)
            return _in_memory[store]
        if store not in _in_book or _in_book[store].connection is not store.database.connection:
            _in_book[store] = Shelf(store.database.connection)
        return _in_book[store]

    def _write(self, change: Callable[[Shelf], None]) -> None:
        store = self.store
        lock: AbstractContextManager[None] = store.writing() if self.in_book else store.reading()
        try:
            with lock, (shelf := self._shelf()).savepoint():
                change(shelf)
        except Refusal:
            if self.in_book:
                raise _CannotSave from None
            raise

    def start_again(self) -> None:
        self._write(_clear)

    def _bookmark(self, shelf: Shelf) -> Values | None:
        """How far the models are, or None if there are none of this edition and this history."""
        try:
            with shelf.savepoint():
                marks = shelf.values(Bookmark)
        except Wrong:
            return None
        if len(marks) != 1 or marks[0]["edition"] != EDITION:
            return None
        return marks[0] if marks[0]["hash"] == self._hash(marks[0]["position"]) else None

    def _hash(self, position: int) -> str:
        return "".join(
            row.hash.hex() for row in self.store.database.select("position = ?", position)
        )

    def _answer(self, question: Callable[[Shelf], T]) -> T:
        store, first, goal, checked = self.store, _first_events(self.store), 0, False
        while True:
            with store.reading():
                # Events that others add from now on need not be waited for.
                shelf, goal = self._shelf(), goal or store.position
                mark = self._bookmark(shelf)
                with shelf.savepoint(keep=False):
                    if mark and not checked:
                        _check_sizes(shelf, mark)
                    checked = True
                    if mark and mark["position"] >= goal and mark["whole"]:
                        self._add_pending(shelf, mark, first)
                        self._check_last_night(shelf)
                        return question(shelf)
                    rows = self._next_batch(shelf, mark, first) if mark else {}
            self._save_batch(mark, rows)

    def _next_batch(self, shelf: Shelf, mark: Values, first: "First") -> Rows:
        from ledger.reports.folding import TOPICS

        start, end = mark["position"], min(self.store.position, mark["position"] + BATCH)
        found = self.store.database.query(
            "SELECT position, time, originator_id, topic, state FROM stored_events"
            f" WHERE position > ? AND position <= ? AND topic IN ({', '.join('?' * len(TOPICS))})"
            " ORDER BY position",
            start,
            end,
            *TOPICS,
        )
        rows = _fold(shelf, first, ((*row[:3], decode(*row[3:])) for row in found))
        whole = end == self.store.position
        rows[Bookmark] = [mark | {"position": end, "hash": self._hash(end), "whole": whole}]
        return rows

    def _save_batch(self, mark: Values | None, rows: Rows) -> None:
        def save(shelf: Shelf) -> None:
            # Another program may have done this very batch in the meantime.
            if self._bookmark(shelf) == mark:
                _put(shelf, rows) if mark else _clear(shelf)

        self._write(save)

    def _add_pending(self, shelf: Shelf, mark: Values, first: "First") -> None:
        """Inside a transaction, what it has recorded so far counts, for this one question."""
        store = self.store
        if not store.pending:
            return
        firsts = {stream: event for stream, version, event, _ in store.pending if version == 1}
        time = store.clock().isoformat("T", "milliseconds")
        numbered = enumerate(store.pending, store.position + 1)
        rows = _fold(
            shelf,
            lambda kind, number: firsts.get(stream_name(kind, number)) or first(kind, number),
            ((position, time, stream, event) for position, (stream, _, event, _) in numbered),
        )
        _put(shelf, rows | {Bookmark: [mark]})

    def _check_last_night(self, shelf: Shelf) -> None:
        night = self.store.count(Night)
        if not night or not is_current(self.store, shelf):
            return
        found: dict[str, int] = {}
        for total in shelf.rows(Total, Total.night == night):
            found[accounts.bank(total.player)] = -total.bought
            found[accounts.stack(total.player)] = total.stack
            found[accounts.cashed(total.player)] = total.cashed
            found[accounts.ruled(total.player)] = total.ruled
        booked = self.store.get(Night, night).chips
        if any(booked.get(account, 0) != chips for account, chips in found.items()):
            raise Wrong


def _first_events(store: Store) -> "First":
    @lru_cache(maxsize=256)
    def first(kind: str, number: int) -> Fact:
        row = store.database.row(stream_name(kind, number))
        if not row:
            raise Damaged(f"{kind} {number} is missing")
        return decode(row.topic, row.body)

    return first


def _fold(shelf: Shelf, first: "First", events: Iterable[tuple[Any, ...]]) -> Rows:
    from ledger.reports.folding import Fold

    fold = Fold(shelf, first)
    for event in events:
        try:
            fold.take(*event)
        except (LookupError, ValueError, TypeError, AttributeError):
            raise Damaged(f"event {event[0]} makes no sense") from None
    return fold.rows


def _put(shelf: Shelf, rows: Rows) -> None:
    (mark,) = rows[Bookmark]
    sizes = {
        name: mark["sizes"][name] + shelf.put(model, rows.get(model, ()))
        for name, model in _COUNTED.items()
    }
    shelf.put(Bookmark, [mark | {"sizes": sizes}])


def _clear(shelf: Shelf) -> None:
    shelf.clear()
    start = {"edition": EDITION, "position": 0, "hash": "", "whole": False}
    shelf.put(Bookmark, [start | {"sizes": dict.fromkeys(_COUNTED, 0)}])


def _check_sizes(shelf: Shelf, mark: Values) -> None:
    if mark["sizes"] != {name: shelf.size(model) for name, model in _COUNTED.items()}:
        raise Wrong
