"""Laying out lines of text by hand, so that a drawing's height is known before it is shown."""

import io
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

Block = list[Text]

_MEASURE = Console(file=io.StringIO())
_PLAIN_RULES = str.maketrans("╭╮╰╯┬┴─│┏┓┗┛━┃░", "..''.'-|####=#/")


def width_of(block: Block) -> int:
    return max((line.cell_len for line in block), default=0)


def fitted(line: Text, width: int) -> Text:
    """The line cut or padded to exactly this width."""
    cut = Text.assemble(line)
    if cut.cell_len > width:
        # Losing only padding calls for no ellipsis.
        cut.rstrip()
    cut.truncate(width, overflow="ellipsis", pad=True)
    return cut


def beside(blocks: Sequence[Block], gap: int) -> Block:
    widths = [width_of(block) for block in blocks]
    rows = zip_longest(*blocks, fillvalue=Text())
    return [Text(" " * gap).join(map(fitted, row, widths)) for row in rows]


def flowed(blocks: Iterable[Block], width: int, gap: int) -> Block:
    """Blocks side by side, going on below when a row is full."""
    rows: list[list[Block]] = []
    used = 0
    for block in filter(None, blocks):
        used += gap + width_of(block)
        if not rows or used > width:
            rows.append([])
            used = width_of(block)
        rows[-1].append(block)
    return [line for row in rows for line in beside(row, gap)]


def wrapped(text: Text, width: int) -> Block:
    return list(text.wrap(_MEASURE, max(width, 4), overflow="fold")) if text else []


def cropped(block: Block, height: int, more: str = "…") -> Block:
    """At most this many lines, the last of which says so if some are left out."""
    if len(block) <= height:
        return block
    return [*block[: height - 1], Text(more, "dim")] if height > 0 else []


def encodable(text: str) -> str:
    """Text in the signs that this terminal has."""
    encoding = sys.stdout.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_PLAIN_RULES)
    return text.encode(encoding, sys.stdout.errors or "replace").decode(encoding)


def painted(block: Block) -> str:
    """The lines with their escape codes, for a program that has the whole screen."""
    out, plain = io.StringIO(), bool(os.environ.get("NO_COLOR"))
    console = Console(file=out, force_terminal=True, color_system="standard", no_color=plain)
    console.print(Text("\n").join(block), soft_wrap=True, end="")
    return encodable(out.getvalue())
