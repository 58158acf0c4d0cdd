"""What turns a function of the store into a method of `Book`."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from ledger.bank.effects import Effect, effect, tournament_of
from ledger.bank.entries import Corrected
from ledger.bank.seats import at_tournaments
from ledger.store.aggregate import stream_number
from ledger.store.store import Store
from ledger.tables.fixed_stakes import check_none_taken_off

P = ParamSpec("P")
R = TypeVar("R")


class BookPart:
    """Some of the methods of `Book`."""

    _store: Store


def query(function: Callable[Concatenate[Store, P], R]) -> Callable[Concatenate[BookPart, P], R]:
    """A method that reads."""

    @wraps(function)
    def method(book: BookPart, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with book._store.reading():
            return function(book._store, *args, **kwargs)

    return method


def command(function: Callable[Concatenate[Store, P], R]) -> Callable[Concatenate[BookPart, P], R]:
    """A method that writes, all or nothing."""

    @wraps(function)
    def method(book: BookPart, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with book._store.writing():
            return function(book._store, *args, **kwargs)

    return method


def entering(
    function: Callable[Concatenate[Store, P], None],
) -> Callable[Concatenate[BookPart, P], Effect]:
    """A method that makes entries, and returns their effect."""

    @wraps(function)
    def with_effect(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> Effect:
        since = len(store.pending)
        function(store, *args, **kwargs)
        _follow_corrections(store, since)
        check_none_taken_off(store, [placed.event for placed in store.pending[since:]])
        done = effect(store, since)
        _follow_at_tables(store, done.tournament)
        return done

    return command(with_effect)


def _follow_corrections(store: Store, since: int) -> None:
    """The bank voids a tournament's entry like any other, and the tournament's money follows."""
    for stream, _, event, _ in store.pending[since:]:
        if isinstance(event, Corrected) and tournament_of(store, event):
            from ledger.tournaments.booking import follow_correction

            follow_correction(store, stream_number(stream))


def _follow_at_tables(store: Store, tournament: int | None) -> None:
    if tournament and at_tournaments(store):
        from ledger.tables.tournament_seats import follow_entry

        follow_entry(store, tournament)
