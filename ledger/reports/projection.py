"""Keeping the read models up with the events, and starting them again when they are wrong."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine
from sqlmodel import select

from games.core.errors import Refusal
from ledger import accounts
from ledger.bank.night_state import Night
from ledger.reports.models import EDITION, MODELS, Bookmark, NightRow
from ledger.reports.session import (
    ReportSession,
    RowsByModel,
    Values,
    WrongRows,
    engine_on,
    open_session,
)
from ledger.store.errors import Damaged
from ledger.store.store import Store

T = TypeVar("T")

# Events to a batch. A batch is worked out first, and takes the write lock only to be saved.
BATCH = 4000
_COUNTED = {model.__name__: model for model in MODELS if model is not Bookmark}

# For each store, an engine on its connection, and one in memory for when it cannot be written.
_in_book: WeakKeyDictionary[Store, tuple[Any, Engine]] = WeakKeyDictionary()
_in_memory: WeakKeyDictionary[Store, Engine] = WeakKeyDictionary()


class _CannotSave(Exception):
    pass


def consult(store: Store, question: Callable[[ReportSession], T]) -> T:
    """Ask something of models that have every event so far. `question` runs in a steady view of
    the book. If it raises WrongRows, it is asked again of new models."""
    try:
        return _Projection(store, in_book=store.until is None).answer(question)
    except _CannotSave:
        return _Projection(store, in_book=False).answer(question)


def rebuild(store: Store) -> None:
    """Throw the read models away, and make them again from the events."""
    try:
        _Projection(store, in_book=store.until is None).write(_start_again)
    except _CannotSave:
        _in_memory.pop(store, None)
    consult(store, lambda _: None)


def is_current(store: Store, session: ReportSession) -> bool:
    """Whether the models have every event, and so can be compared with the aggregates."""
    return session.read(select(Bookmark))[0].position >= store.position


class _Projection(NamedTuple):
    store: Store
    in_book: bool

    def answer(self, question: Callable[[ReportSession], T]) -> T:
        try:
            return self._answer(question)
        except WrongRows:
            self.write(_start_again)
        try:
            return self._answer(question)
        except WrongRows:
            raise Damaged("its events do not add up to its accounts") from None

    def _session(self, keep: bool = False) -> AbstractContextManager[ReportSession]:
        store, connection = self.store, self.store.database.connection
        if self.in_book:
            if store not in _in_book or _in_book[store][0] is not connection:
                _in_book[store] = connection, engine_on(connection)
            return open_session(_in_book[store][1], keep)
        if store not in _in_memory:
            spare = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            _in_memory[store] = engine_on(spare)
        return open_session(_in_memory[store], keep)

    def write(self, change: Callable[[ReportSession], None], at: object = ...) -> None:
        """Make a change; with `at`, only if the bookmark is still that. Another program may have
        done the very same batch in the meantime."""
        try:
            with self.store.writing() if self.in_book else self.store.reading():
                if at in (..., self._bookmark()):
                    with self._session(keep=True) as session:
                        change(session)
        except Refusal:
            if self.in_book:
                raise _CannotSave from None
            raise

    def _bookmark(self) -> Values | None:
        """How far the models are, or None if there are none of this edition and this history."""
        # Keeping the savepoint keeps its lock, so that nobody drops the tables meanwhile.
        with suppress(WrongRows), self._session(keep=True) as session:
            match session.read(select(Bookmark)):
                case [mark] if (mark.edition, mark.hash) == (EDITION, self._hash(mark.position)):
                    return mark.model_dump()
        return None

    def _hash(self, position: int) -> str:
        rows = self.store.database.select("position = ?", position)
        return "".join(row.hash.hex() for row in rows)

    def _answer(self, question: Callable[[ReportSession], T]) -> T:
        store, goal, checked = self.store, 0, False
        while True:
            with store.reading():
                # Events that others add from now on need not be waited for.
                mark, goal = self._bookmark(), goal or store.position
                with self._session() as session:
                    if mark and not checked:
                        _check_sizes(session, mark)
                    checked = True
                    if mark and mark["position"] >= goal and mark["whole"]:
                        _add_pending(store, session, mark)
                        _check_last_night(store, session)
                        return question(session)
                    change = self._next_batch(session, mark) if mark else _start_again
            self.write(change, at=mark)

    def _next_batch(self, session: ReportSession, mark: Values) -> Callable[[ReportSession], None]:
        """Work out the next batch, and give what will save it."""
        from ledger.reports.folding import Fold

        end = min(self.store.position, mark["position"] + BATCH)
        rows = Fold(self.store, session).saved(mark["position"], end)
        moved = {"position": end, "hash": self._hash(end), "whole": end == self.store.position}
        return lambda writer: _save(writer, rows, mark | moved)


def _add_pending(store: Store, session: ReportSession, mark: Values) -> None:
    """Add the rows for what this transaction has recorded so far. They last for one question."""
    if store.pending:
        from ledger.reports.folding import Fold

        _save(session, Fold(store, session).pending(), mark)


def _save(session: ReportSession, rows: RowsByModel, mark: Values) -> None:
    sizes = {
        name: mark["sizes"][name] + session.save(model, rows.get(model, ()))
        for name, model in _COUNTED.items()
    }
    session.save(Bookmark, [mark | {"sizes": sizes}])


def _start_again(session: ReportSession) -> None:
    session.make_tables()
    start = {"edition": EDITION, "position": 0, "hash": "", "whole": False}
    session.save(Bookmark, [start | {"sizes": dict.fromkeys(_COUNTED, 0)}])


def _check_sizes(session: ReportSession, mark: Values) -> None:
    if mark["sizes"] != {name: session.size(model) for name, model in _COUNTED.items()}:
        raise WrongRows


def _check_last_night(store: Store, session: ReportSession) -> None:
    night = store.count(Night)
    if not night or not is_current(store, session):
        return
    booked = store.get(Night, night).chips
    kinds = accounts.bank, accounts.stack, accounts.cashed, accounts.ruled
    for row in session.read(select(NightRow).where(NightRow.night == night)):
        for player, total in row.totals.items():
            found = -total.bought, total.stack, total.cashed, total.ruled
            if found != tuple(booked.get(account(player), 0) for account in kinds):
                raise WrongRows
