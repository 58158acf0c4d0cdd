"""Times each kind of work beside its peer, as medians of interleaved runs. Exits 1 on a miss."""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, starmap
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import bench_audit
import bench_hands
import bench_poker

from ledger import Book
from ledger.store.backup import KEPT

CASEKEEPER = str(Path(sys.executable).with_name("casekeeper"))
PARTS = "commands", "closings", "moves", "crowds", "files", "poker", "corrections", "audits"
BARE_START = [sys.executable, "-c", "import click, rich.console, eventsourcing.sqlite"]
BARE_REPORT = [sys.executable, "-c", "import sqlmodel"]
BARE_READ = """
import hashlib, msgspec, sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute("SELECT * FROM stored_events ORDER BY position"):
    msgspec.json.decode(row[7])
    hashlib.sha256(row[7]).digest()
"""


class Run(NamedTuple):
    seconds: float
    # The largest of its processes, in MiB.
    memory: float


class Result(NamedTuple):
    work: str
    ours: float
    peer: float
    allowed: float
    note: str = ""


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"Failed: {' '.join(command)}")
    kibibytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Run(time.perf_counter() - start, kibibytes / 1024)


def interleaved(runs: int, *commands: list[str]) -> list[Run]:
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    return [
        Run(median(r.seconds for r in each), max(r.memory for r in each))
        for each in zip(*rounds, strict=True)
    ]


def on(book: Path, line: str) -> list[str]:
    return [CASEKEEPER, "--book", str(book), *line.split()]


def kept(path: Path, make: Callable[[Path], object]) -> Path:
    """A book takes minutes to make, so one from an earlier run is used again."""
    if not path.exists():
        print(f"Making {path.name} ...", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            make(Path(folder, "book.db"))
            Path(folder, "book.db").rename(path)
    return path


def demo_book(path: Path, nights: int) -> None:
    """Nights of every game, and one more left open."""
    run(on(path, f"demo --nights {nights} --seed 1"))
    with Book(path) as book:
        book.open_night()
        book.buy_in(None)


def faro_book(path: Path, transfers: int) -> None:
    names = ["Ann", "Ben", "Cy", "Dee", "Eli"]
    with Book(path, create=True) as book:
        while transfers > 0:
            start = book.position
            with book.transaction():
                book.open_night(names, chip=10, buy_in=5000)
                book.buy_in(None)
                table = book.open_table("faro", bots=names, seed=str(start))
                for _ in range(10):
                    table.deal()
                    while table.play_computer(quick=True):
                        pass
                book.close_night()
            transfers -= sum(event.topic == "night.chips-moved/1" for event in book.log(start))


def commands(small: Path, big: Path, runs: int) -> Iterator[Result]:
    with Book(small) as book:
        name = book.players()[0].name
    for line in ("status", f"buy-in {name} 1", "settle", "replay 1"):
        bare, ours, large = interleaved(runs, BARE_START, on(small, line), on(big, line))
        verb = line.split()[0]
        if verb != "replay":
            allowed = (1.5 if verb == "status" else 1.7) * bare.seconds
            yield Result(f"{verb} / bare imports", ours.seconds, bare.seconds, allowed)
        yield Result(f"{verb}, long book / short", large.seconds, ours.seconds, 1.2 * ours.seconds)
    run(on(big, "standings"))
    for line in (f"history {name}", "hands", "standings"):
        bare, ours = interleaved(runs, BARE_REPORT, on(big, line))
        work = f"{line.split()[0]}, long book / sqlmodel"
        yield Result(work, ours.seconds, bare.seconds, 1.5 * bare.seconds)


def closings(small: Path, big: Path, folder: Path, runs: int) -> Iterator[Result]:
    """`night close` with its backup, on copies. The first closings fill the folder of backups."""
    books = [Path(shutil.copy(book, folder / f"closing-{book.name}")) for book in (big, small)]

    def close(path: Path) -> float:
        seconds = run(on(path, "night close --as-booked")).seconds
        with Book(path) as book:
            if not any(Path(f"{path}.backups").glob(f"*-event-{book.position}-*")):
                sys.exit(f"Closing a night of {path} made no backup.")
            book.open_night()
            book.buy_in(None)
        return seconds

    rounds = [[close(path) for path in books] for _ in range(KEPT + runs)]
    ours, peer = map(median, zip(*rounds[KEPT:], strict=True))
    note = f"{rounds[0][0]:.1f} s with no backup yet, {rounds[1][0]:.1f} s with one"
    yield Result("night close, long book / short", ours, peer, 1.2 * peer, note)


def moves(folder: Path, game: str, blocks: int) -> Iterator[Result]:
    """Real moves, each beside a bare commit: at a new table, and at one that has run and run."""
    with (
        Book(folder / f"{game}.db", create=True) as book,
        closing(sqlite3.connect(folder / f"{game}-bare.db", isolation_level=None)) as bare,
    ):
        for pragma in ("journal_mode = DELETE", "synchronous = EXTRA", "fullfsync = ON"):
            bare.execute(f"PRAGMA {pragma}")
        bare.execute("CREATE TABLE rows (body BLOB)")
        book.open_night(["Ann", "Ben", "Cy", "Dee"], buy_in=100_000)
        book.buy_in(None)
        table = book.open_table(game)
        for block in range(blocks):
            ours, peer = [], []
            for _ in range(50):
                table.deal()
                while (look := table.look()).live:
                    seat = look.game.actors(look.view())[0]
                    offers = look.game.offers(look.view(seat), seat)
                    # Nobody folds, so poker goes through every street to a showdown.
                    line = next(m for m in offers if m.verb != "fold").line(look.view().names)
                    start = time.perf_counter()
                    table.play(line)
                    middle = time.perf_counter()
                    bare.execute("INSERT INTO rows VALUES (?)", [bytes(200)])
                    ours.append(middle - start)
                    peer.append(time.perf_counter() - middle)
            if block in (0, blocks - 1):
                work = f"{game} move, hands {50 * block + 1}-{50 * block + 50} / commit"
                yield Result(work, median(ours), median(peer), 3 * median(peer) + 0.002)


def crowd(people: int, most: int) -> Book:
    """A book in which everyone owes, or is owed, up to `most` cents."""
    book, luck = Book(":memory:", create=True), Random(1)
    with book.transaction():
        for number in range(people):
            book.add_players([name := f"P{number}"])
            book.pay(*luck.choice([(name, "box"), ("box", name)]), luck.randint(1, most))
    return book


def crowds(runs: int) -> Iterator[Result]:
    """Small debts cancel in threes and fours. Large ones never do, which is the longest search."""

    def seconds(book: Book) -> float:
        start = time.process_time()
        book.settle()
        return time.process_time() - start

    for debts, most in (("small", 10**4), ("large", 10**12)):
        with crowd(100, most) as few, crowd(1000, most) as many:
            rounds = [(seconds(many), seconds(few)) for _ in range(runs)]
        ours, peer = map(median, zip(*rounds, strict=True))
        yield Result(f"settle, 1,000 {debts} debts / 100", ours, peer, 12 * peer)


def audits(faro: Path, tenth: Path, big: Path, folder: Path) -> Iterator[Result]:
    if shutil.which("hledger"):
        journal = folder / "faro.journal"
        run(on(faro, f"export --format hledger -o {journal}"))
        peer, ours = interleaved(
            5, ["hledger", "-f", str(journal), "balance"], on(faro, "audit --chips")
        )
        note = f"{ours.memory:.0f} MiB; hledger {peer.memory:.0f} MiB"
        allowed = peer.seconds / 6 if ours.memory < 150 else 0
        yield Result("audit --chips / hledger", ours.seconds, peer.seconds, allowed, note)
    else:
        print("hledger is not installed, so audit --chips is not measured.")
    peer, ours = interleaved(3, [sys.executable, "-c", BARE_READ, str(big)], on(big, "audit"))
    note = f"{ours.memory:.0f} MiB; {run(on(tenth, 'audit')).memory:.0f} MiB at a tenth the size"
    yield Result("audit, long book / bare read", ours.seconds, peer.seconds, 5 * peer.seconds, note)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=1_000_000, help="size of the long book")
    parser.add_argument("--runs", type=int, default=15, help="runs of each short command")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the books")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, events = options.keep or Path(scratch), options.events
        folder.mkdir(parents=True, exist_ok=True)
        small = kept(folder / "night.db", lambda path: demo_book(path, 1))
        with Book(kept(folder / "ten.db", lambda path: demo_book(path, 10))) as ten:
            nights = events * 105 // (10 * ten.position) + 1
        big = kept(folder / f"long-{events}.db", lambda path: demo_book(path, nights))
        tenth = kept(folder / f"tenth-{events}.db", lambda path: demo_book(path, nights // 10 + 1))
        faro = kept(folder / f"faro-{events}.db", lambda path: faro_book(path, events // 10))
        with Book(big) as book:
            print(f"The long book has {book.position:,} events. {os.cpu_count()} cores.")
        good = True
        parts = {
            "commands": commands(small, big, options.runs),
            "closings": closings(small, big, Path(scratch), options.runs),
            "moves": chain(moves(Path(scratch), "femkort", 20), moves(Path(scratch), "holdem", 1)),
            "crowds": crowds(options.runs),
            "files": starmap(Result, bench_hands.rows()),
            "poker": starmap(Result, bench_poker.rows()),
            "corrections": starmap(Result, bench_audit.rows()),
            "audits": audits(faro, tenth, big, Path(scratch)),
        }
        for part in options.only:
            for work, ours, peer, allowed, note in parts[part]:
                good &= ours <= allowed
                figures = f"{ours * 1000:9.2f} ms {peer * 1000:9.2f} ms {ours / peer:6.2f}x"
                print(
                    f"{work:38}{figures}  {'ok' if ours <= allowed else 'MISS'}  {note}", flush=True
                )
    return good


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
