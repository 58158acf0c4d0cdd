"""Judging a long book's hands on every core.

The workers are plain subprocesses. Forking is unsafe among threads, and multiprocessing's spawn
would run the caller's own script again. A full pipe makes a worker wait, so memory stays flat.
"""

import gc
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from itertools import count

from ledger.audit.checks.hands import CheckedHand, check_hand
from ledger.audit.reading import Reader
from ledger.store.database import connect

# A worker takes as long to start as this many events take to judge.
LONG = 30_000
# More than this outrun the one process that follows the chain.
MOST_WORKERS = 6


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class HandWorkers:
    """Gives verdicts in the order of the hands. What no worker delivers is judged here."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.workers: list[subprocess.Popen[bytes]] = []
        self.next = 1
        if reader.end_known and reader.end >= LONG and not reader.held and cores() > 1:
            try:
                self._start(min(cores(), MOST_WORKERS))
            except OSError:
                self.close()

    def _start(self, many: int) -> None:
        reader = self.reader
        for first in range(1, many + 1):
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
            self.workers.append(worker)
            assert worker.stdin
            # The place may hold a password, so it stays off the command line.
            with worker.stdin as orders:
                pickle.dump(
                    (reader.database.place, reader.withheld, reader.end, first, many), orders
                )

    def result(self, number: int) -> CheckedHand:
        # Damage can skip some hands, or name one that is nowhere near.
        while self.workers and self.next <= number < self.next + 1000:
            pipe = self.workers[(self.next - 1) % len(self.workers)].stdout
            assert pipe
            try:
                checked: CheckedHand = pickle.load(pipe)
            except (EOFError, OSError, pickle.UnpicklingError):
                self.close()
                break
            self.next += 1
            if self.next > number:
                return checked
        return check_hand(self.reader, number)

    def close(self) -> None:
        while self.workers:
            with suppress(OSError), self.workers.pop() as worker:
                worker.kill()


def _work() -> None:
    place, withheld, end, first, many = pickle.load(sys.stdin.buffer)
    reader = Reader(connect(place), withheld)
    reader.end = end
    # Judging makes no cycles to speak of, and a great many small objects.
    gc.set_threshold(100_000)
    for number in count(first, many):
        sys.stdout.buffer.write(pickle.dumps(check_hand(reader, number)))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
