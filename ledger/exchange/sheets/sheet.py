"""A sheet of cells, and the nights that are read from it."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from games.core.errors import Refusal, Unreadable
from games.core.names import clean_name, name_key, visible


class Number(str):
    """A cell that a workbook holds as a number, so its dot is certainly a decimal point."""

    __slots__ = ()


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@dataclass
class Sheet:
    """Rows and columns count from 0 here, and as a spreadsheet shows them in messages."""

    file: str
    rows: list[list[str]]
    tab: str = ""
    separator: str = ""
    warnings: list[str] = field(default_factory=list)
    # The labels of rows that were taken for totals and the like, in order.
    skipped: dict[str, None] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"{self.file} [{self.tab}]" if self.tab else self.file

    @property
    def characters(self) -> int:
        return sum(sum(map(len, row)) for row in self.rows)

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def place(self, row: int, column: int) -> str:
        return f"{self.title}, row {row + 1}, column {letters(column)}"

    def bad(self, row: int, column: int, fault: str) -> Refusal:
        text = self.cell(row, column)
        quoted = f'"{text[:60]}"' if text else "the empty cell"
        return Refusal(f"{self.place(row, column)}: {quoted} {fault} Nothing was imported.")

    def warn(self, text: str, row: int | None = None) -> None:
        self.warnings.append(f"{self.title}{'' if row is None else f', row {row + 1}'}: {text}")

    def left_out(self, headings: list[str]) -> str:
        parts = {"Columns": headings, "Rows": list(self.skipped)[:20]}
        return "".join(f". {what} not used: {', '.join(of)}" for what, of in parts.items() if of)

    def name(self, row: int, column: int, guarded: bool = False) -> str:
        """An apostrophe may have been put first to keep a name from being taken for a formula."""
        text = self.cell(row, column)
        if text[:1] == "'" and (guarded or text[1:2] in tuple("=+-@")):
            text = text[1:]
        try:
            return visible(clean_name(text))
        except Unreadable as error:
            raise self.bad(row, column, f"will not do as a name. {error}") from None

    def check_width(self, row: int, header: int) -> None:
        """A separator left unquoted in a name or an amount pushes the rest of its row along."""
        width = len(self.rows[header])
        if self.separator and any(self.rows[row][width:]):
            fault = f"lies beyond the headings. Is a {self.separator!r} in that row unquoted?"
            raise self.bad(row, max(c for c, text in enumerate(self.rows[row]) if text), fault)


class Result(NamedTuple):
    """What someone put in and took out, in the file's own unit. `ids` are PokerNow's."""

    name: str
    bought: Decimal
    cashed: Decimal
    ids: tuple[str, ...] = ()

    @classmethod
    def of_net(cls, name: str, net: Decimal) -> "Result":
        return cls(name, Decimal(0), net)


@dataclass
class Played:
    """One night. `chip` is set where the figures are chips of a stated worth. For a PokerNow
    game, `sittings` tell it from any other and `progress` orders its exports."""

    date: datetime.date
    results: dict[str, Result] = field(default_factory=dict)
    chip: Decimal | None = None
    sittings: tuple[str, ...] = ()
    progress: tuple[int, ...] = ()

    def add(self, result: Result) -> bool:
        """Whether this is the person's first row of the night."""
        key = name_key(result.name)
        if old := self.results.get(key):
            bought, cashed = old.bought + result.bought, old.cashed + result.cashed
            result = Result(old.name, bought, cashed, old.ids + result.ids)
        self.results[key] = result
        return not old


@dataclass
class Reading:
    """`how` tells the host what was taken for what. `signs` are the currency marks met, and
    `currency` is the code that the file states."""

    sheet: Sheet
    how: str
    nights: list[Played]
    signs: set[str]
    currency: str | None = None
