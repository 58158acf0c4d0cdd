"""Words that every face uses alike."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledger import HandLine

_MARKS = {"live": "live", "misdeal": "misdealt", "spoiled": "spoiled", "redeal": "redealt"}


def marks(hand: HandLine) -> list[str]:
    return [*filter(None, [_MARKS.get(hand.outcome)]), *["ruled"] * bool(hand.rulings)]


def clock(time: str) -> str:
    """A stored time as the clock in that room showed it, wherever it is read."""
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M}"
