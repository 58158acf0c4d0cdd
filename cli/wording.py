"""Words that every face uses alike."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from games.core.house import changed_rules
from ledger import Currency

if TYPE_CHECKING:
    from ledger import League, Level, Replay, Standing, Status


def house_rules(replay: Replay) -> str:
    """The rules that were changed for a hand; or, if it is disputed, all of them."""
    deal = replay.steps[0].deal
    house = deal.game.house_rules
    changed = changed_rules(house, deal.opening.version, deal.rules)
    told = [f"{rule}={value}" for rule, value in changed.items()]
    standard = replay.rules.keys() - changed.keys()
    rest = [f"{r.name}={r.write(deal.rules[r.name])}" for r in house if r.name in standard]
    if replay.disputed and rest:
        return "; ".join(filter(None, [", ".join(told), f"standard: {', '.join(rest)}"]))
    return ", ".join(told) or "standard"


def signed_chips(chips: int) -> str:
    """A gain or a loss, such as +1,200 or -40. Zero has no sign."""
    return f"{chips:+,}" if chips else "0"


def gains(chips: Mapping[str, int]) -> str:
    """`Ann +1,200, Ben -40`."""
    return ", ".join(f"{name} {change:+,}" for name, change in chips.items())


def worth_aside(night: Status, chips: int, signed: bool = False) -> str:
    """` ($2.50)`, to follow a number of chips; or nothing if the night's chips are for fun."""
    return f" ({Currency(night.currency).show(night.worth(chips), signed)})" if night.chip else ""


def owing(name: str, balance: int, currency: Currency) -> str:
    if not balance:
        return f"{name} is square"
    return f"{name} {'is owed' if balance > 0 else 'owes'} {currency.show(abs(balance))}"


def room_time(time: str) -> str:
    """A stored time as the clock in that room showed it, wherever it is read."""
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M}"


def payments_wait(reopened: list[int]) -> str:
    """Why there is no plan of payments yet."""
    if reopened:
        return f"Payments are worked out when tournament {reopened[-1]} ends again."
    return "Payments are worked out when the open night closes."


def blinds(level: Level) -> str:
    if level.is_break:
        return "break"
    return f"{level.small:,}/{level.big:,}" + (f" ante {level.ante:,}" if level.ante else "")


def chips_compare(players: Mapping[str, Standing]) -> bool:
    """Whether standings can be shown in chips: all had one worth, and no tournament counts."""
    worths = {player.chip for player in players.values()}
    entered = any(night.entered for player in players.values() for night in player.results)
    return len(worths) == 1 and None not in worths and not entered


def league(players: Mapping[str, Standing]) -> list[tuple[str, League]]:
    """Those who have finished a tournament, the most wins first."""
    found = [(name, player.league) for name, player in players.items() if player.league]
    return sorted(found, key=lambda row: (-row[1].wins, -row[1].cashes, row[1].average_place))


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def ordinal(place: int) -> str:
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
