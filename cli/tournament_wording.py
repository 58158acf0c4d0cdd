"""How every face writes a tournament's blinds, times and places."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledger import League, Level, Standing


def blinds(level: Level) -> str:
    if level.is_break:
        return "break"
    return f"{level.small:,}/{level.big:,}" + (f" ante {level.ante:,}" if level.ante else "")


def league(players: Mapping[str, Standing]) -> list[tuple[str, League]]:
    """Those who have finished a tournament, the most wins first."""
    found = [(name, player.league) for name, player in players.items() if player.league]
    return sorted(found, key=lambda row: (-row[1].wins, -row[1].cashes, row[1].average_place))


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def ordinal(place: int) -> str:
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
