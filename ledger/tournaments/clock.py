"""The clock. It is worked out from the times of entries, so nothing has to keep running."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from ledger.bank.entries.tournaments import Blinds, ClockMoved, Terms, TermsChanged
from ledger.tournaments.outcome import Outcome

BREAK_SECONDS = 600


class Level(Struct):
    """A level, or a break, which has the `number` of the level before it and no blinds."""

    number: int
    small: int
    big: int
    ante: int
    seconds: int
    is_break: bool


def levels_of(terms: Terms) -> list[Level]:
    levels, number = [], 0
    for blinds in terms.blinds:
        number += bool(blinds.big)
        seconds = length(blinds, terms.level_seconds)
        levels.append(Level(number, blinds.small, blinds.big, blinds.ante, seconds, not blinds.big))
    return levels


def length(blinds: Blinds, level_seconds: int) -> int:
    return level_seconds if blinds.big else min(BREAK_SECONDS, level_seconds)


def milliseconds(time: datetime) -> int:
    return int(time.timestamp() * 1000)


class Clock:
    """Where a tournament's clock is at a moment. The last level lasts until the end."""

    def __init__(self, outcome: Outcome, now: int) -> None:
        self.levels: Sequence[Level] = levels_of(outcome.opened.terms)
        self.index = 0
        self.started = self.running = False
        # Milliseconds: how far into the level, and the moment that this is so.
        self.elapsed, self._moment = 0, outcome.opened.at
        for _, entry in outcome.steps:
            if isinstance(entry, ClockMoved):
                self._run_to(entry.at)
                self._move(entry)
            elif isinstance(entry, TermsChanged):
                self._run_to(entry.at)
                self._change(levels_of(entry.terms))
        if outcome.stage == "running":
            self._run_to(now)
        else:
            self._run_to(max((entry.at for _, entry in outcome.steps), default=0))
            self.running = False

    def _run_to(self, moment: int) -> None:
        # If the computer's time has been set back, no time has passed.
        self.elapsed += max(0, moment - self._moment) * self.running
        self._moment = moment
        while self.left is not None and self.left <= 0:
            self.elapsed -= self.level.seconds * 1000
            self.index += 1

    def _move(self, moved: ClockMoved) -> None:
        if moved.action in ("start", "pause"):
            self.running = moved.action == "start"
            self.started |= self.running
        else:
            step = 1 if moved.action == "next" else -1
            self.index, self.elapsed = min(max(self.index + step, 0), len(self.levels) - 1), 0

    def _change(self, levels: Sequence[Level]) -> None:
        """The clock keeps its level, and the time played in it as far as that still fits."""
        now = self.level.number, self.level.is_break
        later = (i for i, level in enumerate(levels) if (level.number, level.is_break) >= now)
        self.levels, self.index = levels, next(later, len(levels) - 1)
        self.elapsed = min(self.elapsed, self.level.seconds * 1000)

    @property
    def level(self) -> Level:
        return self.levels[self.index]

    @property
    def following(self) -> Level | None:
        return self.levels[self.index + 1] if self.index + 1 < len(self.levels) else None

    @property
    def left(self) -> int | None:
        return self.level.seconds * 1000 - self.elapsed if self.following else None
