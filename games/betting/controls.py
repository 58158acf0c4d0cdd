"""The controls that betting games share: calling, and saying who won each pot."""

from collections.abc import Sequence
from typing import Any

from games.betting.events import spelt
from games.betting.pots import pot_name, winnable
from games.core.controls import Blank, Control
from games.core.deal import Deal
from games.core.events import Move


def call_control(view: Deal[Any], call: Move, owed: int) -> Control:
    chips = view.afford(call.seat, owed)
    note = "all in" * (chips == view.stack(call.seat))
    return call.control_with(view, label=f"Call {chips:,}", tone="main", note=note)


def ranking_blanks(
    view: Deal[Any], seats: Sequence[int], question: str = "Who wins {}?", none: str = ""
) -> tuple[Blank, ...]:
    """A question for the main pot, and for each side pot that several of these seats may win."""
    pots, blanks = winnable(view), []
    for place, pot in enumerate(pots):
        names = tuple(spelt(view.names[seat]) for seat in pot.seats if seat in seats)
        if len(names) > 1 or not place:
            which = f"{pot_name(place, len(pots))} ({pot.chips:,})"
            blanks.append(Blank(question.format(which), "seats", names, none * bool(place)))
    return tuple(blanks)
