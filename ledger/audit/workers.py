"""Parts of a long book's audit, done ahead of need on other cores.

A worker is a plain subprocess. Forking is unsafe among threads, and multiprocessing's spawn
would run the caller's own script again. A full pipe makes a worker wait, so memory stays flat.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress, cycle
from typing import IO, Generic, TypeVar

from ledger.audit.reading import Reader
from ledger.store.database import connect

T = TypeVar("T")

# A worker takes as long to start as this many events take to check.
LONG = 30_000
# In place of a worker's number: this process.
HERE = 0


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
    """Gives `job(reader, number)` for the numbers from 1, asked in order. `turns` goes round, and
    says which worker has each. It is all done here for a short book, or if a worker fails."""

    def __init__(
        self,
        reader: Reader,
        job: Callable[[Reader, int], T],
        turns: Sequence[int],
        last: int = 2**62,
    ) -> None:
        self.reader, self.job, self.turns, self.last = reader, job, turns, last
        self.pipes: dict[int, IO[bytes]] = {}
        self.next = 1
        self.running = ExitStack()
        if reader.is_shared and reader.end >= LONG and cores() > 1:
            try:
                self.pipes = {worker: self._start(worker) for worker in set(turns) - {HERE}}
            except OSError:
                self.close()

    def _start(self, worker: int) -> IO[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            pipesize=2**20,
        )
        self.running.enter_context(process)
        self.running.callback(process.kill)
        assert process.stdin and process.stdout
        # The place may hold a password, so it stays off the command line.
        with process.stdin as orders:
            book = self.reader.database.place, self.reader.withheld, self.reader.end
            pickle.dump(
                (*book, self.job, self.last, [turn == worker for turn in self.turns]), orders
            )
        return process.stdout

    def result(self, number: int) -> T:
        # Damage can skip some numbers, or name one that is nowhere near.
        while self.pipes and self.next <= number < self.next + 1000:
            pipe = self.pipes.get(self.turns[(self.next - 1) % len(self.turns)])
            self.next += 1
            try:
                if pipe:
                    found: T = pickle.load(pipe)
                    if self.next > number:
                        return found
            except (EOFError, OSError, pickle.UnpicklingError):
                self.close()
        return self.job(self.reader, number)

    def close(self) -> None:
        self.pipes = {}
        with suppress(OSError):
            self.running.close()


@seldom_collecting()
def _work() -> None:
    place, withheld, end, job, last, turns = pickle.load(sys.stdin.buffer)
    # Any error ends the worker, so its queries need no guard, and each is its own transaction.
    reader = Reader(connect(place), withheld, held=True)
    reader.end = end
    for number in compress(range(1, last + 1), cycle(turns)):
        sys.stdout.buffer.write(pickle.dumps(job(reader, number)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
