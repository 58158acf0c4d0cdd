"""A sheet's cells, and the warnings and questions that come up while they are read."""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate

from games.core.errors import Refusal, Unreadable
from games.core.names import clean_name, name_key, visible
from ledger.exchange.formula_guard import unguarded
from ledger.exchange.sheets.headings import key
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


def named_column(cells: list[str], typed: str) -> int | None:
    """The column with this heading, or else with this letter."""
    for spelt in (list(map(name_key, cells)), [letters(c).lower() for c in range(len(cells))]):
        if name_key(typed) in spelt:
            return spelt.index(name_key(typed))
    return None


@dataclass
class Sheet:
    """Rows and columns count from 0 here, and as a spreadsheet shows them in messages."""

    file: str
    rows: list[list[str]]
    tab: str = ""
    separator: str = ""
    options: ImportOptions = field(default_factory=ImportOptions)
    # The keys of names that the book or the host vouches for.
    players: frozenset[str] = frozenset()
    warnings: list[Message] = field(default_factory=list)
    # What stops the import. Reading goes on past these, so that one refusal can name them all.
    refusals: list[Refusal] = field(default_factory=list)
    # The options that have had an effect, each with its value if it can be given more than once.
    heeded: set[tuple[str, str]] = field(default_factory=set)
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
    def questions(self) -> list[Unclear]:
        return [refusal for refusal in self.refusals if isinstance(refusal, Unclear)]

    @property
    def has_unread_amounts(self) -> bool:
        """Whether some figures could not be read, which would fail any check on the rest."""
        return self.asks("decimal") or len(self.questions) < len(self.refusals)

    def asks(self, *options: str) -> bool:
        return any(question.option in options for question in self.questions)

    def copy(self) -> "Sheet":
        """The same cells, with remarks that can be added to without changing this sheet's."""
        warnings, refusals = list(self.warnings), list(self.refusals)
        return replace(self, warnings=warnings, refusals=refusals, heeded=set(self.heeded))

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row] if row >= 0 else ()
        return cells[column] if column is not None and 0 <= column < len(cells) else ""

    def padded(self, row: int) -> list[str]:
        """A row's cells, as many as the longest row has."""
        return [self.cell(row, column) for column in range(max(map(len, self.rows)))]

    def column(self, row: int, heading: str) -> int | None:
        """The first column whose cell in this row has this key."""
        return next((c for c, cell in enumerate(self.rows[row]) if key(cell) == heading), None)

    def line(self, number: int, across: bool = False) -> str:
        return f"column {letters(number)}" if across else f"row {number + 1}"

    def place(self, row: int, column: int | None = None) -> str:
        where = f"{self.title}, row {row + 1}"
        return where if column is None else f"{where}, column {letters(column)}"

    def bad(self, row: int, column: int, fault: str) -> Refusal:
        """A refusal that quotes a cell and says what is wrong with it."""
        text = self.cell(row, column)
        quoted = f'"{text[:60]}"' if text else "the empty cell"
        if text == UNSAVED:
            quoted = "this formula"
            fault = "has no saved value. Open the file in a spreadsheet program and save it."
        return Refusal(f"{self.place(row, column)}: {quoted} {fault}")

    def warn(self, text: str, row: int | None = None, kind: str = "") -> None:
        """Note a warning. Those of one `kind`, or else of one text, are shown together."""
        where = self.title if row is None else self.place(row)
        self.warnings.append(Message(kind or text, where, f"{where}: {text}"))

    def ask(self, question: str, way_out: str, option: str, yes: str = "") -> None:
        """Note a question, unless its option has been asked for already."""
        if yes or not self.asks(option):
            self.stop(Unclear(question, way_out, option, yes))

    def stop(self, refusal: Refusal) -> None:
        if len(self.refusals) < 10 or (isinstance(refusal, Unclear) and not refusal.yes):
            self.refusals.append(refusal)

    def heed(self, option: str, value: str = "") -> None:
        """Note that an option has an effect on this sheet."""
        self.heeded.add((option, value))

    def fail(self, check: str, fault: str) -> None:
        """Note that a check has failed, which only the host can overrule."""
        if check in self.options.accept:
            self.heed("accept", check)
            self.warn(fault, kind=check)
        else:
            question = f"{self.title}: {fault} Import it as it stands?"
            self.ask(question, f"If so, add --accept {check}.", "accept", check)

    def ask_if_player(self, label: str) -> None:
        way_out = f'If so use --new "{label}", and if not --ignore "{label}".'
        self.ask(f'{self.title}: is "{label}" a player?', way_out, "new", label)

    def is_player(self, label: str) -> bool:
        return name_key(label) in self.players

    def is_ignored(self, row: int) -> bool:
        """Whether --ignore names any label in this row."""
        if not self.options.ignore:
            return False
        labels = {name_key(cell) for cell in self.rows[row] if cell}
        found = [typed for typed in self.options.ignore if name_key(typed) in labels]
        for typed in found:
            self.heed("ignore", typed)
            self.skipped[typed], self.partial = None, True
        return bool(found)

    def ignored_columns(self, header: int) -> set[int]:
        """The columns that --ignore names, by letter or by heading."""
        cells = self.rows[header] if header >= 0 else self.padded(header)
        found = {x: c for x in self.options.ignore if (c := named_column(cells, x)) is not None}
        for typed in found:
            self.heed("ignore", typed)
        keys = {name_key(cells[column]) for column in found.values()} & set(map(name_key, found))
        return {*found.values(), *(c for c, cell in enumerate(cells) if name_key(cell) in keys)}

    def header_rows(self) -> range:
        """The rows that may hold the headings. At most titles and a summary lie above them."""
        if header := self.options.header:
            return range(header - 1, min(header, len(self.rows)))
        above = accumulate((len(row) - row.count("") for row in self.rows[:100]), initial=0)
        return range(min(sum(cells < 2_000 for cells in above), len(self.rows), 100))

    def left_out(self, headings: list[str]) -> str:
        parts = {"Columns": headings, "Rows": list(self.skipped)[:20]}
        return "".join(f". {what} not used: {', '.join(of)}" for what, of in parts.items() if of)

    def name(self, row: int, *columns: int | None, guarded: bool = False) -> str:
        """The name in these cells, less any apostrophe that kept it from passing for a formula."""
        parts = {c: self.cell(row, c) for c in columns if c is not None}
        for column, part in parts.items():
            if is_error(part):
                raise self.bad(row, column, "is an error, not a name. Correct it.")
        text = " ".join(parts.values())
        try:
            return visible(clean_name(unguarded(text) if guarded or text[:2] != "''" else text))
        except Unreadable as error:
            raise self.bad(row, next(iter(parts)), f"will not do as a name. {error}") from None

    def check_width(self, row: int, header: int) -> None:
        """Refuse a row that is longer than the headings: an unquoted separator has split a cell."""
        width = len(self.rows[header])
        if self.separator and any(self.rows[row][width:]):
            fault = f"lies beyond the headings. Is a {self.separator!r} in that row unquoted?"
            raise self.bad(row, max(c for c, text in enumerate(self.rows[row]) if text), fault)
