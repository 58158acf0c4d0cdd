"""What an audit finds."""

from msgspec import Struct


class Problem(Struct, frozen=True):
    """`event` is a position in the book, or None where no one event is at fault."""

    event: int | None
    message: str


class LaterChange(Struct, frozen=True):
    """A later event that changed something a receipt covers, which began at event `changes`."""

    event: int
    changes: int
    time: str
    kind: str
    what: str


class CheckedReceipt(Struct, frozen=True):
    """What became of one receipt. It `holds` only if the book still has all that it covers."""

    receipt: str
    position: int | None
    holds: bool


class Audit(Struct):
    """`events` is how many could be read. `notes` say what was left unchecked, or put right."""

    ok: bool = True
    events: int = 0
    problems: list[Problem] = []
    chips_only: bool = False
    nights: int = 0
    entries: int = 0
    transfers: int = 0
    hands: int = 0
    # Hands that the program dealt and that ended in a misdeal, and hands dealt from a seed.
    abandoned: int = 0
    seeded: int = 0
    receipts: list[CheckedReceipt] = []
    # How many events come after the last receipt that holds.
    uncovered: int = 0
    changes: list[LaterChange] = []
    notes: list[str] = []

    def report(self, event: int | None, message: str) -> None:
        self.ok = False
        self.problems.append(Problem(event, message))


def brief(value: object) -> str:
    """Something found in a book, cut short because damage can be of any size."""
    text = str(value)
    return text if len(text) <= 300 else text[:300] + "…"
