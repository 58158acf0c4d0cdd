"""Part of an audit, done in another process.

A worker is a plain subprocess. Forking is unsafe among threads, and multiprocessing's spawn
would run the caller's own script again. A full pipe makes a worker wait, so memory stays flat.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Generic, TypeVar

from ledger.audit.reading import Reader
from ledger.store.database import connect

T = TypeVar("T")

# A worker takes as long to start as this many events take to check.
LONG = 30_000


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class Worker(Generic[T]):
    """Runs `job(reader, *arguments)` on a connection of its own. It may fail at any point, even
    to start, so the caller must be ready to do the rest of the job itself."""

    def __init__(self, reader: Reader, job: Callable[..., Iterator[T]], *arguments: int) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
            assert self.process.stdin
            # The place may hold a password, so it stays off the command line.
            with self.process.stdin as orders:
                book = reader.database.place, reader.withheld, reader.end
                pickle.dump((*book, job, arguments), orders)
        except OSError:
            self.close()

    def take(self) -> T | None:
        """The job's next result, or None if no more will come."""
        if self.process and self.process.stdout:
            try:
                result: T = pickle.load(self.process.stdout)
                return result
            except (EOFError, OSError, pickle.UnpicklingError):
                self.close()
        return None

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _work() -> None:
    # Checking makes no cycles to speak of, and a great many small objects.
    gc.set_threshold(100_000)
    place, withheld, end, job, arguments = pickle.load(sys.stdin.buffer)
    reader = Reader(connect(place), withheld)
    reader.end = end
    for result in job(reader, *arguments):
        sys.stdout.buffer.write(pickle.dumps(result))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
