"""Charts that fit in a column of a list."""

from collections.abc import Sequence

from rich.text import Text

_BLOCKS = "▁▂▃▄▅▆▇█"
_ASCII = "_.-~^"


def sparkline(amounts: Sequence[int], width: int, ascii_only: bool) -> Text:
    """A running total, green while it is above zero and red below. A long one is thinned."""
    count = min(width, len(amounts))
    shown = [amounts[(place + 1) * len(amounts) // count - 1] for place in range(count)]
    low, high = min(0, *shown), max(0, *shown)
    marks = _ASCII if ascii_only else _BLOCKS
    line = Text(no_wrap=True)
    for amount in shown:
        level = (amount - low) * (len(marks) - 1) // (high - low or 1)
        line.append(marks[level], "green" if amount > 0 else "red" if amount else "dim")
    return line


def bar(amount: int, most: int, reach: int, ascii_only: bool) -> Text:
    """A loss to the left of a line and a gain to the right, `reach` long for the `most`."""
    block, axis = "#|" if ascii_only else "█│"
    length = block * -(-abs(amount) * reach // (most or 1))
    loss, gain = (length, "") if amount < 0 else ("", length)
    return Text.assemble((loss.rjust(reach), "red"), (axis, "dim"), (gain, "green"), no_wrap=True)
