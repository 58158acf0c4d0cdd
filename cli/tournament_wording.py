"""How every face writes a tournament's blinds, times and places."""

from ledger import Level


def blinds(level: Level) -> str:
    if level.is_break:
        return "break"
    return f"{level.small:,}/{level.big:,}" + (f" ante {level.ante:,}" if level.ante else "")


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def ordinal(place: int) -> str:
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
