"""The pots of a hand that has been played: what each held, who could win it, and who did."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from games.betting.events import PotAwarded
from games.core.events import Event, PotWon


class PaidPot(NamedTuple):
    """By seat."""

    eligible: tuple[int, ...]
    shares: dict[int, int]

    @property
    def chips(self) -> int:
        return sum(self.shares.values())


def paid_pots(events: Iterable[Event], seats: int) -> list[PaidPot]:
    """The main pot first. A game without bets has one pot, which anyone could win."""
    pots, won = [], Counter[int]()
    for event in events:
        if isinstance(event, PotAwarded) and event.chips:
            pots.append(PaidPot(event.eligible, event.shares))
        elif isinstance(event, PotWon):
            won[event.seat] += event.chips
    return pots or [PaidPot(tuple(range(seats)), dict(won))] * bool(won)
