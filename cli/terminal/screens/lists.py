"""The one look that every list has."""

from collections.abc import Iterable

from rich import box
from rich.table import Table
from rich.text import Text

from cli.host import safe
from cli.wording import signed_chips

Cell = str | int | Text | None


def listing(headings: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Table:
    """A heading that begins with `>` has its column set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        right = heading.startswith(">")
        justify = "right" if right else "left"
        table.add_column(heading.lstrip(">"), justify=justify, no_wrap=right, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(cell: Cell) -> Text:
    if isinstance(cell, Text):
        return cell
    return Text("" if cell is None else f"{cell:,}" if isinstance(cell, int) else safe(cell))


def signed(amount: int, text: str | None = None) -> Text:
    """A gain in green or a loss in red; by default, in chips."""
    style = "green" if amount > 0 else "red" if amount else "dim"
    return Text(text or signed_chips(amount), style)
