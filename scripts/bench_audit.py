"""The audit of one night with many corrections, beside that of a night with a tenth as many."""

import sys
import time
from collections.abc import Callable, Iterator
from statistics import median

from ledger import Book

NAMES = ["Ann", "Ben", "Cy", "Dee"]
MANY = 500


def each_fixed(book: Book, corrections: int) -> None:
    """Many buy-ins, and then a fix of each."""
    entries = [book.buy_in(NAMES[n % 4], 10).entries[0] for n in range(corrections)]
    for entry in entries:
        book.fix(entry, 20, "a slip")


def one_fixed(book: Book, corrections: int) -> None:
    """One buy-in, fixed again and again after its buyer has been short in twenty hands."""
    (entry,) = book.buy_in("Ann", 1).entries
    book.buy_in("Ben", 100)
    table = book.open_table("femkort", ["Ann", "Ben"], real=True, rules={"ante": 5})
    for _ in range(20):
        table.play("winner Ben")
    for number in range(corrections):
        book.fix(entry, 2 + number % 90, "a slip")


def night(fill: Callable[[Book, int], None], corrections: int) -> Book:
    book = Book(":memory:", create=True)
    book.open_night(NAMES)
    fill(book, corrections)
    return book


def seconds(book: Book) -> float:
    start = time.process_time()
    if not book.audit().ok:
        sys.exit("The audit of an honest book failed.")
    return time.process_time() - start


def rows() -> Iterator[tuple[str, float, float, float]]:
    """The work, its processor time, that of a tenth of it, and the time allowed."""
    for work, fill in ("entries fixed", each_fixed), ("fixes of one", one_fixed):
        with night(fill, MANY // 10) as few, night(fill, MANY) as many:
            rounds = [(seconds(many), seconds(few)) for _ in range(5)]
        ours, peer = map(median, zip(*rounds, strict=True))
        yield f"audit, {MANY} {work} / {MANY // 10}", ours, peer, 12 * peer


if __name__ == "__main__":
    for work, ours, peer, _ in rows():
        print(f"{work:36}{ours:7.3f} s {peer:7.3f} s {ours / peer:6.1f}x")
