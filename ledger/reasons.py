"""Why chips or money moved, as a closed set of codes.

A stored transfer has only its `why`, in words. The bank writes those words from a `Reason`, and
`read_why` is the one place that reads them back. Released books hold them, so never reword one.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Reason(StrEnum):
    BUY_IN = "buy-in"
    CASH_OUT = "cash-out"
    CLOSING = "cashed out at closing"
    GIVE = "give"
    LENT = "lent"
    BORROWED = "borrowed"
    MERGE = "merge"
    UNRECORDED_PLAY = "unrecorded play"
    RULING = "ruling on hand"
    POT_RIDES = "riding pot"
    POT_CARRIED_IN = "carried pot"
    POT_CARRIED_OUT = "pot carried"
    POT_RECALLED = "pot recalled"
    POT_SHARE = "share of the pot"
    DIFFERENCE_SHARE = "share of the difference"
    CASH_PAID_IN = "cash paid in"
    CASH_PAID_OUT = "cash paid out"
    EXPENSE = "expense"
    PAYMENT = "payment"
    ALREADY_PAID = "already paid"
    TOURNAMENT_ENTRY = "tournament entry"
    ADD_ON = "add-on"
    PRIZE = "prize"
    BOUNTIES = "bounties"
    TOURNAMENT_REFUND = "tournament refund"
    ANTE = "ante"
    ANTE_TAKEN_BACK = "ante taken back"
    # Any other payment in a hand, which the game puts in its own words.
    PLAY = "play"

    @classmethod
    def _missing_(cls, value: object) -> "Reason":
        return cls.PLAY


class Why(NamedTuple):
    """`corrects` is the entry whose correction made the transfer, or else 0. `words` are the rest
    of what is stored, to show and never to branch on."""

    reason: Reason
    corrects: int
    words: str


def ruling_on(hand: int) -> str:
    return f"{Reason.RULING} {hand}"


def correction_of(entry: int) -> str:
    """What goes before the `why` of each transfer that a correction makes."""
    return f"entry {entry} corrected: "


@lru_cache(maxsize=4096)
def read_why(why: str) -> Why:
    corrected = re.match(r"entry ([0-9]{1,18}) corrected: ", why)
    words = why[corrected.end() :] if corrected else why
    reason = Reason.RULING if words.startswith(Reason.RULING) else Reason(words)
    return Why(reason, int(corrected[1]) if corrected else 0, words)
