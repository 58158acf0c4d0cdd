"""How long a buy-in takes while another program reads a copy of a long SQLite book."""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ledger import Book

READS = ("audit", "backup copy.db", "standings", "report page.html", "export --format hledger")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="such as one that `scripts/bench --keep` left")
    parser.add_argument("reads", nargs="*", default=READS, help="command lines to run beside")
    given = parser.parse_args()
    with TemporaryDirectory() as folder, Book(shutil.copy(given.book, folder)) as book:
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
