"""Parts of a long book's audit, done ahead of need on other cores.

A worker is a plain subprocess. Forking is unsafe among threads, and multiprocessing's spawn
would run the caller's own script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from select import select
from typing import Generic, TypeVar

from ledger.audit.reading import Reader
from ledger.store.database import connect

T = TypeVar("T")

# A worker takes as long to start as this many events take to check.
LONG = 30_000
# More workers than this would outrun the one process that keeps the accounts.
MOST = 5


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """An audit makes a great many small objects, and no cycles to speak of."""
    before = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


class Workers(Generic[T]):
    """Gives `job(reader, number)` for numbers that are asked in order, from 1 to `last`.

    Each core but the `busy` ones gets a worker, which is kept a few numbers `ahead`. Rather than
    wait for one, this process does a later number itself. It does them all for a short book, or
    once a worker has failed.
    """

    def __init__(
        self,
        reader: Reader,
        job: Callable[[Reader, int], T],
        ahead: int,
        busy: int = 1,
        last: int = 2**62,
    ) -> None:
        self.reader, self.job, self.ahead, self.last = reader, job, ahead, last
        self.workers: list[_Worker[T]] = []
        self.done: dict[int, T] = {}
        self.next = 1
        self.running = ExitStack()
        many = min(cores() - busy, MOST, last) if reader.is_shared and reader.end >= LONG else 0
        try:
            self.workers = [_Worker(self.running, reader, job) for _ in range(many)]
            self._share_out()
        except OSError:
            self.close()

    def result(self, number: int) -> T:
        try:
            self._wait_for(number)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
        return self.done.pop(number) if number in self.done else self.job(self.reader, number)

    def _wait_for(self, number: int) -> None:
        # Damage can skip some numbers, or name one that is nowhere near.
        if number >= self.next:
            self.close()
        for worker in self.workers:
            while worker.asked and worker.asked[0] <= number:
                if worker.is_ready() or len(self.done) > 3 * self.ahead or self.next > self.last:
                    self.done.update([worker.take()])
                else:
                    self.done[self.next] = self.job(self.reader, self.next)
                    self.next += 1
        self._share_out()

    def _share_out(self) -> None:
        for worker in self.workers:
            while len(worker.asked) < self.ahead and self.next <= self.last:
                worker.ask(self.next)
                self.next += 1

    def close(self) -> None:
        self.workers = []
        with suppress(OSError):
            self.running.close()


class _Worker(Generic[T]):
    def __init__(self, running: ExitStack, reader: Reader, job: Callable[[Reader, int], T]) -> None:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            pipesize=2**20,
        )
        running.enter_context(process)
        running.callback(process.kill)
        assert process.stdin and process.stdout
        self.orders, self.results, self.asked = process.stdin, process.stdout, deque[int]()
        # The place may hold a password, so it stays off the command line.
        pickle.dump((reader.database.place, reader.withheld, reader.end, job), self.orders)

    def ask(self, number: int) -> None:
        self.asked.append(number)
        self.orders.write(b"%d\n" % number)
        self.orders.flush()

    def is_ready(self) -> bool:
        """Windows cannot tell without waiting."""
        return sys.platform == "win32" or bool(select([self.results], [], [], 0)[0])

    def take(self) -> tuple[int, T]:
        return self.asked.popleft(), pickle.load(self.results)


@seldom_collecting()
def _work() -> None:
    place, withheld, end, job = pickle.load(sys.stdin.buffer)
    # Any error ends the worker, so its queries need no guard, and each is its own transaction.
    reader = Reader(connect(place), withheld, held=True)
    reader.end = end
    for number in map(int, sys.stdin.buffer):
        sys.stdout.buffer.write(pickle.dumps(job(reader, number)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
