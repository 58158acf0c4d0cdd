"""Judging a long book's hands on every core."""

from collections.abc import Iterator
from itertools import count

from ledger.audit.checks.hands import CheckedHand, check_hand
from ledger.audit.processes import LONG, Worker, cores
from ledger.audit.reading import Reader

# More than this outrun the one process that follows the chain.
MOST_WORKERS = 6


class HandWorkers:
    """Gives verdicts in the order of the hands. What no worker delivers is judged here."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.workers: list[Worker[CheckedHand]] = []
        self.next = 1
        if reader.is_shared and reader.end >= LONG and cores() > 1:
            many = min(cores(), MOST_WORKERS)
            self.workers = [Worker(reader, _verdicts, 1 + each, many) for each in range(many)]

    def result(self, number: int) -> CheckedHand:
        # Damage can skip some hands, or name one that is nowhere near.
        while self.workers and self.next <= number < self.next + 1000:
            checked = self.workers[(self.next - 1) % len(self.workers)].take()
            if checked is None:
                self.close()
                break
            self.next += 1
            if self.next > number:
                return checked
        return check_hand(self.reader, number)

    def close(self) -> None:
        while self.workers:
            self.workers.pop().close()


def _verdicts(reader: Reader, first: int, step: int) -> Iterator[CheckedHand]:
    return (check_hand(reader, number) for number in count(first, step))
