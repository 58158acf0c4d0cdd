"""What SQLite's rollback journal costs: a commit beside one in WAL mode, and how long a buy-in
waits while another program reads a copy of a long book."""

import argparse
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ledger import Book

READS = ("audit", "backup copy.db", "standings", "export --format hledger")


def commits(folder: str) -> None:
    """Durable commits of one small row, in each mode by turns."""
    with (
        closing(sqlite3.connect(Path(folder, "delete.db"), isolation_level=None)) as ours,
        closing(sqlite3.connect(Path(folder, "wal.db"), isolation_level=None)) as wal,
    ):
        times: dict[sqlite3.Connection, list[float]] = {ours: [], wal: []}
        for database, mode, sync in ((ours, "DELETE", "EXTRA"), (wal, "WAL", "FULL")):
            database.executescript(
                f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = {sync};"
                "PRAGMA fullfsync = ON; CREATE TABLE rows (body BLOB)"
            )
        for _ in range(500):
            for database, taken in times.items():
                start = time.perf_counter()
                database.execute("INSERT INTO rows VALUES (?)", [bytes(200)])
                taken.append(1000 * (time.perf_counter() - start))
    print(f"A commit: {median(times[ours]):.2f} ms; in WAL mode {median(times[wal]):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="such as one that `scripts/bench --keep` left")
    parser.add_argument("reads", nargs="*", default=READS, help="command lines to run beside")
    given = parser.parse_args()
    with TemporaryDirectory() as folder, Book(shutil.copy(given.book, folder)) as book:
        commits(folder)
        name = book.players()[0].name
        if not book.status().open:
            book.open_night([name])
        book.buy_in(name, 1)
        print(f"{book.position:,} events")
        for line in given.reads:
            command = [sys.executable, "-m", "cli", *line.split(), "--book", book.name]
            waits = []
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as reader:
                while reader.poll() is None:
                    start = time.perf_counter()
                    book.buy_in(name, 1)
                    waits.append(1000 * (time.perf_counter() - start))
                    time.sleep(0.1)
            if reader.returncode:
                sys.exit(f"`{line}` failed.")
            typical, worst = median(waits), max(waits)
            print(f"{line}: {len(waits)} buy-ins, median {typical:.0f} ms, worst {worst:.0f} ms")


if __name__ == "__main__":
    main()
