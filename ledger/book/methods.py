"""What turns a function of the store into a method of `Book`, with its arguments and docstring."""

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial, wraps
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
    return cast("Method[P, R]", _Unmade(function, Store.reading))


def command(function: Callable[Concatenate[Store, P], R]) -> Method[P, R]:
    """A method that writes, all or nothing."""
    return cast("Method[P, R]", _Unmade(function, Store.writing))


def entering(function: Callable[Concatenate[Store, P], None]) -> Method[P, Effect]:
    """A method that makes entries, and returns their effect."""
    return cast("Method[P, Effect]", _Unmade(function, Store.writing, makes_entries=True))


def direct(function: Callable[Concatenate[Store, P], R]) -> Method[P, R]:
    """A method whose function opens its own transactions."""
    return cast("Method[P, R]", _Unmade(function, nullcontext))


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


@dataclass
class _Unmade:
    """Holds a method's place in its class, and makes the method when it is first used."""

    function: Any
    transaction: Callable[[Store], AbstractContextManager[object]]
    makes_entries: bool = False
    name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, book: object, owner: type) -> Any:
        setattr(owner, self.name, method := self._make())
        return method.__get__(book, owner)

    def _make(self) -> Any:
        function = self.function._load() if isinstance(self.function, Late) else self.function
        call = partial(with_effect, function) if self.makes_entries else function

        @wraps(function)
        def method(book: Any, /, *args: Any, **kwargs: Any) -> Any:
            with self.transaction(book._store):
                return call(book._store, *args, **kwargs)

        # So that `help` shows the method, and not the function behind it.
        shown = inspect.signature(function)
        _, *rest = shown.parameters.values()
        first = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        returns = Effect if self.makes_entries else shown.return_annotation
        vars(method)["__signature__"] = inspect.Signature([first, *rest], return_annotation=returns)
        method.__name__ = self.name
        return method


def with_effect(
    function: Callable[..., None], store: Store, /, *args: Any, **kwargs: Any
) -> Effect:
    """Call a function that makes entries, do what must follow them, and give their effect."""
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
