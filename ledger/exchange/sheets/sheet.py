"""A sheet of cells, and the nights that are read from it."""

import datetime
import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from games.core.errors import Refusal, Unreadable
from games.core.names import clean_name, name_key, visible
from ledger.exchange.formula_guard import unguarded
from ledger.exchange.sheets.messages import Message
from ledger.exchange.sheets.options import ImportOptions, Unclear

# What stands in a workbook's cell for a formula that was saved without its value.
UNSAVED = "#FORMULA!"
_ERROR = re.compile(r"#[A-Z][A-Z/0]+[!?]|#N/A|Err:\d+")


def is_error(cell: str) -> bool:
    """Whether a spreadsheet failed to work this cell out."""
    return bool(_ERROR.fullmatch(cell))


class NumericCell(str):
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
    warnings: list[Message] = field(default_factory=list)
    # What stops the import. Reading goes on past these, so that one refusal can name them all.
    questions: list[Refusal] = field(default_factory=list)
    # The options that had an effect, with its value after each that can be repeated.
    heeded: set[str] = field(default_factory=set)
    # The keys of names that the book or the host vouches for.
    players: frozenset[str] = frozenset()
    # Whether results were left out on purpose, so that the sheet's totals no longer apply.
    partial: bool = False
    # The labels of rows that were taken for totals and the like, in order.
    skipped: dict[str, None] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"{self.file} [{self.tab}]" if self.tab else self.file

    @property
    def characters(self) -> int:
        return sum(sum(map(len, row)) for row in self.rows)

    @property
    def unclear(self) -> list[Unclear]:
        return [question for question in self.questions if isinstance(question, Unclear)]

    @property
    def faulty(self) -> bool:
        """Whether some figures could not be read, which would fail any check on the rest."""
        return any(not isinstance(q, Unclear) or q.option == "decimal" for q in self.questions)

    def copy(self) -> "Sheet":
        """The same cells, with remarks that can be added to without changing this sheet's."""
        warnings, questions = list(self.warnings), list(self.questions)
        return replace(self, warnings=warnings, questions=questions, heeded=set(self.heeded))

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row] if row >= 0 else ()
        return cells[column] if column is not None and 0 <= column < len(cells) else ""

    def line(self, number: int, across: bool = False) -> str:
        return f"column {letters(number)}" if across else f"row {number + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{self.title}, row {row + 1}, column {letters(column)}"

    def bad(self, row: int, column: int, fault: str) -> Refusal:
        text = self.cell(row, column)
        quoted = f'"{text[:60]}"' if text else "the empty cell"
        if text == UNSAVED:
            quoted = "this formula"
            fault = "has no saved value. Open the file in a spreadsheet program and save it."
        return Refusal(f"{self.place(row, column)}: {quoted} {fault}")

    def warn(self, text: str, row: int | None = None, kind: str = "") -> None:
        where = self.title if row is None else f"{self.title}, {self.line(row)}"
        self.warnings.append(Message(kind or text, where, f"{where}: {text}"))

    def ask(self, question: str, way_out: str, option: str, yes: str = "") -> None:
        if yes or all(asked.option != option for asked in self.unclear):
            self.stop(Unclear(question, way_out, option, yes))

    def stop(self, refusal: Refusal) -> None:
        if len(self.questions) < 10 or (isinstance(refusal, Unclear) and not refusal.yes):
            self.questions.append(refusal)

    def doubt(self, check: str, fault: str, options: ImportOptions) -> None:
        """A check has failed, which only the host can overrule."""
        if check in options.accept:
            self.heeded.add(f"accept {check}")
            self.warn(fault, kind=check)
        else:
            question = f"{self.title}: {fault} Import it as it stands?"
            self.ask(question, f"If so, add --accept {check}.", "accept", check)

    def ask_if_player(self, label: str) -> None:
        way_out = f'If so use --new "{label}", and if not --ignore "{label}".'
        self.ask(f'{self.title}: is "{label}" a player?', way_out, "new", label)

    def is_player(self, label: str) -> bool:
        return name_key(label) in self.players

    def left_out(self, headings: list[str]) -> str:
        parts = {"Columns": headings, "Rows": list(self.skipped)[:20]}
        return "".join(f". {what} not used: {', '.join(of)}" for what, of in parts.items() if of)

    def name(self, row: int, column: int, guarded: bool = False) -> str:
        """An apostrophe may have been put first to keep a name from being taken for a formula."""
        text = self.cell(row, column)
        if is_error(text):
            raise self.bad(row, column, "is an error, not a name. Correct it.")
        if guarded or text[:2] != "''":
            text = unguarded(text)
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


class SheetResult(NamedTuple):
    """What someone put in and took out, in the file's own unit. `ids` are PokerNow's."""

    name: str
    bought: Decimal
    cashed: Decimal
    ids: tuple[str, ...] = ()

    @classmethod
    def of_net(cls, name: str, net: Decimal) -> "SheetResult":
        return cls(name, Decimal(0), net)


@dataclass
class SheetNight:
    """One night. `chip` is set where the figures are chips of a stated worth. For a PokerNow
    game, `sittings` tell it from any other and `progress` orders its exports."""

    date: datetime.date
    results: dict[str, SheetResult] = field(default_factory=dict)
    chip: Decimal | None = None
    sittings: tuple[str, ...] = ()
    progress: tuple[int, ...] = ()
    # Its place in the sheet, and whether a gap or a remark sets it alone apart, as totals are.
    where: str = ""
    set_apart: bool = False
    key: Hashable = None

    @property
    def nets(self) -> dict[str, Decimal]:
        return {key: result.cashed - result.bought for key, result in self.results.items()}

    @property
    def gap(self) -> Decimal:
        return sum(self.nets.values(), Decimal(0))

    def add(self, result: SheetResult) -> bool:
        """Whether this is the person's first row of the night."""
        key = name_key(result.name)
        if old := self.results.get(key):
            bought, cashed = old.bought + result.bought, old.cashed + result.cashed
            result = SheetResult(old.name, bought, cashed, old.ids + result.ids)
        self.results[key] = result
        return not old


@dataclass
class SheetReading:
    """`how` tells the host what was taken for what. `signs` are the currency marks met, and
    `currency` is the code that the file states."""

    sheet: Sheet
    how: str
    nights: list[SheetNight]
    signs: set[str]
    currency: str | None = None
