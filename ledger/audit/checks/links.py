"""Whether each row has the hash that it must, a page at a time and on a spare core if any."""

from collections.abc import Iterator, Mapping
from hashlib import sha256

from ledger.audit.processes import LONG, Worker, cores
from ledger.audit.reading import Reader
from ledger.store.chain import Row


def hashes_due(rows: list[Row], previous: bytes, withheld: Mapping[int, str]) -> Iterator[bytes]:
    """The hash that each row must have, if they follow one with the hash `previous`."""
    digests: dict[bytes, str] = {}
    for position, transaction, command, stream, version, topic, time, body, _ in rows:
        if withheld and position in withheld:
            digest = withheld[position]
        elif not (digest := digests.get(body, "")) and type(body) is bytes:
            digest = digests[body] = sha256(body).hexdigest()
        # Written out again, so that a slip in the writer's cannot hide itself.
        previous = sha256(
            f"{previous.hex()}\n{position}\n{transaction}\n{command}\n{stream}\n{version}\n"
            f"{topic}\n{time}\n{digest}".encode()
        ).digest()
        yield previous


def _are_linked(page: list[Row], previous: bytes, withheld: Mapping[int, str]) -> bool:
    return list(hashes_due(page, previous, withheld)) == [row.hash for row in page]


class LinkCheck:
    """A worker hashes a long book from event LONG on. What it does not vouch for is hashed here."""

    def __init__(self, reader: Reader, busy_cores: int) -> None:
        self.withheld = reader.withheld
        self.worker: Worker[int] | None = None
        # The worker found the rows after `start` to be linked, up to and including `end`.
        self.start = self.end = LONG
        if reader.is_shared and reader.end >= 2 * LONG and cores() > busy_cores:
            self.worker = Worker(reader, _linked_until, self.start)

    def holds(self, page: list[Row], last: int, previous: bytes) -> bool:
        """Whether every row has its due hash, after the row at `last` with the hash `previous`."""
        end = last + len(page)
        if self.worker and last >= self.start and page[-1].position == end:
            while self.end < end and (reached := self.worker.take()):
                self.end = reached
            if end <= self.end:
                return True
        return _are_linked(page, previous, self.withheld)

    def close(self) -> None:
        if self.worker:
            self.worker.close()


def _linked_until(reader: Reader, last: int) -> Iterator[int]:
    """The end of each page after a position, for as long as no row is missing or wrong."""
    (row,) = reader.select("position = ?", last)
    for page in reader.pages(last):
        whole = page[-1].position == row.position + len(page)
        if not (whole and _are_linked(page, row.hash, reader.withheld)):
            return
        row = page[-1]
        yield row.position
