"""The state that one stream of events adds up to."""

from typing import ClassVar

from msgspec import Struct

from games.core.facts import Fact
from ledger.store.errors import Damaged


class Aggregate(Struct):
    number: int
    version: int = 0

    kind: ClassVar[str]
    # Whether its stream can grow long enough to be worth a snapshot.
    snapshots: ClassVar[bool] = False
    # How many of this kind a store keeps in memory.
    remembered: ClassVar[int] = 500

    @property
    def stream(self) -> str:
        return stream_name(self.kind, self.number)

    def apply(self, event: Fact) -> None:
        raise NotImplementedError


def stream_name(kind: str, number: int) -> str:
    """A stream's name. It is padded, so that the index of streams finds the highest number at
    once."""
    return f"{kind}-{number:09}"


def stream_number(stream: str) -> int:
    try:
        return int(stream.rpartition("-")[2])
    except ValueError:
        raise Damaged(f"{stream!r} is not the name of a stream") from None
