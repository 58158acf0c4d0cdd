"""Context managers that clean up wherever Ctrl-C falls.

With `contextlib.contextmanager`, Ctrl-C inside `__enter__` or `__exit__` leaves the generator
suspended for as long as the traceback is kept. A transaction would stay open, and later commands
would join it and never be saved.
"""

import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial, wraps
from typing import Any, ParamSpec

P = ParamSpec("P")


def interrupt_safe(
    function: Callable[P, Iterator[None]],
) -> Callable[P, AbstractContextManager[None]]:
    """Like `contextmanager`, but the generator never outlasts its `with` statement."""
    plain = contextmanager(function)

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> Any:
        return _Guarded(plain(*args, **kwargs))

    return guarded


class _Exit:
    """Gives each `with` statement an exit of its own. The statement alone holds it, and lets go
    of it however it ends, which is the signal to close a generator that is still suspended."""

    def __get__(self, guarded: "_Guarded | None", owner: type) -> Callable[..., Any]:
        if guarded is None:
            return _Guarded.leave
        leave = partial(_Guarded.leave, guarded)
        guarded.watch = weakref.ref(leave, lambda _: guarded.manager.gen.close())
        return leave


class _Guarded:
    def __init__(self, manager: Any) -> None:
        self.manager = manager
        self.watch: object = None

    def __enter__(self) -> None:
        self.manager.__enter__()

    def leave(self, *raised: Any) -> Any:
        try:
            return self.manager.__exit__(*raised)
        finally:
            # Python would swallow a Ctrl-C that fell in the callback, so it runs only if needed.
            if not self.manager.gen.gi_suspended:
                self.watch = None

    __exit__ = _Exit()
