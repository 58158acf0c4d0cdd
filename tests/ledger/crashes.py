"""Kill a writer at random moments, and check after each kill that nothing acknowledged was lost,
that no move was half saved, and that the command in doubt can safely be sent again."""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing, suppress
from itertools import count

from ledger import Book
from ledger.store.chain import Head, follows
from ledger.store.database import connect
from ledger.store.errors import Repeated

NAMES = ["Ann", "Ben", "Cy"]


def step(book, number):
    """Two entries at the bank and a move at the table, as one command."""
    with book.transaction(f"step-{number}"):
        book.buy_in("Ann", 3)
        book.buy_in("Ben", 3)
        (table,) = book.tables()
        if not table.play_computer(True):
            table.deal()


def write(place, first, pipe):
    with Book(place) as book:
        for number in count(first):
            step(book, number)
            os.write(pipe, b".")


def kill_a_writer(place, first, chance):
    """Gives the number of steps that it acknowledged."""
    heard, told = os.pipe()
    if not (writer := os.fork()):
        try:
            write(place, first, told)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(told)
    with open(heard, "rb", buffering=0) as pipe:
        # Most kills come in full flow, and the rest while the book is being opened.
        early = pipe.read(1) if chance.random() < 0.8 else b""
        time.sleep(chance.uniform(0, 0.03))
        os.kill(writer, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(writer, 0)[1]), "the writer failed by itself"
        return len(early + pipe.readall())


def check(place, head, first, acknowledged):
    """Gives the book's new head, and whether the step in doubt had been saved."""
    doubtful, saved = first + acknowledged, True
    with Book(place) as book:
        with suppress(Repeated):
            step(book, doubtful)
            saved = False
        status = book.status()
    bought = [status.players[name].bought for name in NAMES]
    assert bought == [10_000 + 3 * doubtful] * 2 + [10_000], "a step was lost or half saved"
    assert sum(line.stack for line in status.players.values()) + status.pots == sum(bought)
    with closing(connect(place)) as database, database.transaction(write=False):
        commands = {}
        for row in database.rows(head.position):
            assert follows(head, row), f"the chain breaks at {row.position}"
            head, commands[row.transaction] = Head.at(row), row.command
    steps = [f"step-{number}" for number in range(first, doubtful + 1)]
    assert list(filter(None, commands.values())) == steps, "a step was lost or saved twice"
    return head, saved


def crash(place, kills, seed=1, seconds=float("inf")):
    chance, head, first, tally = random.Random(seed), Head(), 1, Counter()
    with Book(place, create=True) as book:
        if not book.created:
            sys.exit("This writes nonsense, so it needs a place with no book.")
        book.open_night(NAMES, chip=10, buy_in=10_000)
        book.buy_in(None)
        book.open_table("femkort", NAMES, bots=NAMES, seed=str(seed))
    end = time.monotonic() + seconds
    while tally["kills"] < kills and time.monotonic() < end:
        acknowledged = kill_a_writer(place, first, chance)
        head, saved = check(place, head, first, acknowledged)
        first += acknowledged + 1
        tally.update(kills=1, acknowledged=acknowledged, unheard=int(saved))
    return tally


def main():
    parser = argparse.ArgumentParser("scripts/crashes", description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--book", help="a new file or an empty postgresql:// database")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--no-audit", action="store_true", help="skip the full audit at the end")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        place = given.book or os.path.join(scratch, "book.db")
        tally = crash(place, given.kills, given.seed, given.seconds)
        print(
            f"{tally['kills']} kills, {tally['acknowledged']} commands acknowledged, none lost or "
            f"half saved. {tally['unheard']} were saved unheard, and not saved again when resent."
        )
        if not given.no_audit:
            with Book(place) as book:
                audit = book.audit()
            assert not audit.problems, audit.problems
            print(f"The audit of its {audit.events} events found nothing wrong.")


if __name__ == "__main__":
    main()
