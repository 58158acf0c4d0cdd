"""Asking who won each pot, for a phone to fill in."""

from collections.abc import Sequence
from typing import Any

from games.betting.events import spelt
from games.betting.pots import cut, pot_name
from games.core.controls import Blank
from games.core.deal import Deal


def ranking_blanks(
    view: Deal[Any], seats: Sequence[int], question: str = "Who wins {}?", none: str = ""
) -> tuple[Blank, ...]:
    """A question for the main pot, and for each side pot that several of these seats may win."""
    pots, blanks = [pot for pot in cut(view) if pot.seats], []
    for place, pot in enumerate(pots):
        names = tuple(spelt(view.names[seat]) for seat in pot.seats if seat in seats)
        if len(names) > 1 or not place:
            which = f"{pot_name(place, len(pots))} ({pot.chips:,})"
            blanks.append(Blank(question.format(which), "seats", names, none * bool(place)))
    return tuple(blanks)
