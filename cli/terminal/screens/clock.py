"""A tournament's clock, drawn to be read from across the room."""

from rich.text import Text

from cli.terminal.screens.blocks import Block, encodable, wrapped
from cli.wording import blinds, minutes, ordinal
from ledger import ClockView, Currency

# Each sign is five rows of dots.
_SIGNS = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# ### ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# ..# ..#",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    ":": ". # . # .",
    ",": ". . . . #",
    "/": "..# ..# .#. #.. #..",
}
_LAST_MINUTE = 60


def _large(text: str, size: int, style: str) -> Block:
    """Signs of dots that are `size` half lines tall, and as wide."""
    dots = [".".join(_SIGNS[sign].split()[row] for sign in text) for row in range(5)]
    halves = [row for row in dots for _ in range(size)] + ["." * len(dots[0])]
    inks = dict(zip(("##", "#.", ".#", ".."), "█▀▄ " if _has_blocks() else "### ", strict=True))
    return [
        Text("".join(inks[top + bottom] * size for top, bottom in zip(*pair, strict=True)), style)
        for pair in zip(halves[::2], halves[1::2], strict=False)
    ]


def _has_blocks() -> bool:
    return encodable("█▀▄") == "█▀▄"


def _fitting(text: str, style: str, width: int, height: int) -> Block:
    """As large as there is room for."""
    for size in range(min(8, height * 2 // 5), 0, -1):
        block = _large(text, size, style)
        if block[0].cell_len <= width and (size % 2 == 0 or _has_blocks()):
            return block
    return [Text(text, style)]


def _heading(clock: ClockView) -> Text:
    level = clock.level
    parts = ["BREAK" if level.is_break else f"LEVEL {level.number}"]
    parts += [f"ante {level.ante:,}"] * bool(level.ante)
    heading = Text(" · ".join(parts), "bold")
    if clock.paused:
        state = "OVER" if not clock.open else "PAUSED" if clock.started else "NOT STARTED"
        heading.append("  ").append(f" {state} ", "reverse yellow")
    return heading


def _facts(clock: ClockView) -> list[Text]:
    show, last = Currency(clock.currency).show, clock.rebuys_until
    ahead = [f"Next: {blinds(clock.next)}" if clock.next else "This is the last level"]
    if clock.seconds_to_break and not (clock.next and clock.next.is_break):
        ahead.append(f"break in {minutes(clock.seconds_to_break)}")
    if last and clock.level.number <= last:
        ahead.append(f"rebuys through level {last}")
    field = f"{clock.players_left} of {clock.players} left · average {clock.average_stack:,}"
    prizes = (f"{ordinal(place)} {show(prize)}" for place, prize in enumerate(clock.prizes, 1))
    return [Text(" · ".join(ahead), "bold"), Text(field), Text(" · ".join(prizes), "green")]


def draw_clock(clock: ClockView, width: int, height: int) -> Block:
    """Exactly this many lines."""
    facts = [line for fact in _facts(clock) for line in wrapped(fact, width)]
    room, level, left = height - len(facts) - 4, clock.level, clock.seconds_left
    stakes = f"{level.small:,}/{level.big:,}"
    below = [] if level.is_break else _fitting(stakes, "bold cyan", width - 2, room * 2 // 5)
    colour = "yellow" if clock.paused else "red" if (left or 0) <= _LAST_MINUTE else ""
    time = _fitting(minutes(left), f"bold {colour}", width - 2, room - len(below)) if left else []
    lines = [*wrapped(_heading(clock), width), Text(), *time, Text(), *below, Text(), *facts]
    lines = [line for line in lines if line or len(lines) <= height]
    centred = [Text(" " * max(0, (width - line.cell_len) // 2)) + line for line in lines]
    above = [Text()] * ((height - len(lines)) // 2)
    return [*above, *centred, *[Text()] * height][:height]
