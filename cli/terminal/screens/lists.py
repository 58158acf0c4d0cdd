"""The one look that every list has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich import box
from rich.console import Console, ConsoleOptions, JustifyMethod
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from cli.host import safe
from cli.wording import signed_chips
from ledger import Currency


class Phrases:
    """Paragraphs of short phrases. A line breaks between phrases, so a name keeps its figure."""

    def __init__(self, *paragraphs: list[Text]) -> None:
        self.paragraphs = paragraphs

    def __rich_measure__(self, _: Console, options: ConsoleOptions) -> Measurement:
        longest = max(phrase.cell_len for each in self.paragraphs for phrase in each)
        return Measurement(longest, max(Text(" ").join(each).cell_len for each in self.paragraphs))

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[Text]:
        for line, *rest in self.paragraphs:
            for phrase in rest:
                if line.cell_len + phrase.cell_len < options.max_width:
                    line = Text(" ").join([line, phrase])
                else:
                    yield line
                    line = phrase
            yield line


Cell = str | int | Text | Phrases | None


def listing(headings: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Table:
    """A heading that begins with `>` has its column set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        right = heading.startswith(">")
        justify: JustifyMethod = "right" if right else "left"
        table.add_column(heading.lstrip(">"), justify=justify, no_wrap=right, overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def listing_of(rows: Sequence[Mapping[str, Cell]]) -> Table:
    """A listing of rows that name their columns. A column with nothing in it is left out."""
    headings = [each for each in rows[0] if any(row[each] is not None for row in rows)]
    return listing(headings, ([row[each] for each in headings] for row in rows))


def _text(cell: Cell) -> Text | Phrases:
    if isinstance(cell, Text | Phrases):
        return cell
    return Text("" if cell is None else f"{cell:,}" if isinstance(cell, int) else safe(cell))


def signed(amount: int, text: str | None = None) -> Text:
    """A gain in green or a loss in red; by default, in chips."""
    style = "green" if amount > 0 else "red" if amount else "dim"
    return Text(text or signed_chips(amount), style)


def signed_money(amount: int, currency: Currency) -> Text:
    return signed(amount, currency.show(amount, signed=True))
