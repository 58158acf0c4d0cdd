"""The pots and each seat's bets, as a scene shows them."""

from collections.abc import Sequence
from typing import Any

from games.betting.pots import cut, pot_name
from games.betting.wagers import able, wagers_of
from games.core.deal import Deal
from games.core.names import listed
from games.core.scene import Area, Pot, Spot, Wager


def pots_shown(view: Deal[Any]) -> tuple[Pot, ...]:
    return tuple(pot for pot in cut(view) if pot.chips) if not view.ended else ()


def wagers_shown(view: Deal[Any], bets: Sequence[int] | None = None) -> tuple[Wager, ...]:
    """Each seat's chips in this hand or, given `bets`, in this round of betting."""
    if view.ended:
        return ()
    wagers, free = wagers_of(view), able(view)
    bets = wagers.put if bets is None else bets
    return tuple(
        Wager(
            chips,
            view.afford(seat, max(bets) - chips) if seat in free else 0,
            "out" if seat in wagers.folded else "all in" if seat in wagers.all_in else "",
        )
        for seat, chips in enumerate(bets)
    )


def pots_area(view: Deal[Any], pots: Sequence[Pot]) -> Area:
    """Where there are side pots, each with who may win it. One pot is in every heading already."""

    def spot(place: int, pot: Pot) -> Spot:
        name = pot_name(place, len(pots)).removeprefix("the ").capitalize()
        those = listed(view.names[seat] for seat in pot.seats) or "goes back"
        return Spot(label=f"{name}: {pot.chips:,}", notes=(those,))

    spots = [spot(place, pot) for place, pot in enumerate(pots) if len(pots) > 1]
    return Area("Pots", (tuple(spots),))


def seat_notes(wagers: Sequence[Wager]) -> tuple[str, ...]:
    """`in for 20, 15 to call`."""

    def note(wager: Wager) -> str:
        if wager.status:
            return f"all in for {wager.chips:,}" if wager.status == "all in" else wager.status
        parts = {
            f"in for {wager.chips:,}": wager.chips,
            f"{wager.to_call:,} to call": wager.to_call,
        }
        return ", ".join(words for words, chips in parts.items() if chips)

    return tuple(map(note, wagers))
