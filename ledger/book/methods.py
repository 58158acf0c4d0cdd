"""What turns a function of the store into a method of `Book`, with its arguments and docstring."""

import operator
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, wraps
from importlib import import_module
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from ledger.bank.effects import Effect, effect, tournament_of
from ledger.bank.entries import Corrected
from ledger.bank.seats import at_tournaments
from ledger.store.aggregate import stream_number
from ledger.store.store import Store
from ledger.tables.at_stake import check_none_taken_off

P = ParamSpec("P")
R = TypeVar("R")
Method = Callable[Concatenate[Any, P], R]


def query(function: Callable[Concatenate[Store, P], R]) -> Method[P, R]:
    """A method that reads."""
    return _method(function, Store.reading)


def command(function: Callable[Concatenate[Store, P], R]) -> Method[P, R]:
    """A method that writes, all or nothing."""
    return _method(function, Store.writing)


def entering(function: Callable[Concatenate[Store, P], None]) -> Method[P, Effect]:
    """A method that makes entries, and returns their effect."""
    return _method(function, Store.writing, _with_effect)


def direct(function: Callable[Concatenate[Store, P], R]) -> Method[P, R]:
    """A method whose function opens its own transactions."""
    return _method(function, nullcontext)


class Late:
    """Stands in for a package, so that a function in it can be named without being imported. A
    method that is made from such a name imports it when the method is first used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, part: str) -> "Late":
        return Late(f"{self._name}.{part}")

    def _load(self) -> Any:
        module, _, function = self._name.rpartition(".")
        return getattr(import_module(module), function)


class _LateMethod:
    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = cache(make)

    def __get__(self, book: object, owner: type) -> Any:
        return self._make().__get__(book, owner)


def _method(
    function: Any,
    transaction: Callable[[Store], AbstractContextManager[object]],
    call: Callable[..., Any] = operator.call,
) -> Callable[..., Any]:
    if isinstance(function, Late):
        late = _LateMethod(lambda: _method(function._load(), transaction, call))
        return cast(Callable[..., Any], late)

    @wraps(function)
    def method(book: Any, /, *args: Any, **kwargs: Any) -> Any:
        with transaction(book._store):
            return call(function, book._store, *args, **kwargs)

    return method


def _with_effect(
    function: Callable[..., None], store: Store, /, *args: Any, **kwargs: Any
) -> Effect:
    since = len(store.pending)
    function(store, *args, **kwargs)
    _follow_corrections(store, since)
    check_none_taken_off(store, [placed.event for placed in store.pending[since:]])
    done = effect(store, since)
    if done.tournament and at_tournaments(store):
        from ledger.tables.tournament_seats import follow_entry

        follow_entry(store, done.tournament)
    return done


def _follow_corrections(store: Store, since: int) -> None:
    """Move a tournament's money for each of its entries that the bank has just corrected."""
    for stream, _, event, _ in store.pending[since:]:
        if isinstance(event, Corrected) and tournament_of(store, event):
            from ledger.tournaments.booking import follow_correction

            follow_correction(store, stream_number(stream))
