"""Finding a grid of nets: players one way, and dated nights or one night's hands the other."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from ledger.exchange.sheets.amount_cells import ZERO, AmountCells, adds_up, is_amount
from ledger.exchange.sheets.date_cells import is_date, is_day
from ledger.exchange.sheets.headings import is_group, is_remark, is_summary, role_name, role_of
from ledger.exchange.sheets.sheet import Sheet, named_column

T = TypeVar("T")
# The columns that are looked at to tell whether a row heads a grid.
_SAMPLE = 60


@dataclass
class Grid:
    """`side` is the column that labels the rows: with players, or with dates if `nights_down`.
    A score pad has hands for nights, and may lack their labels: then `side` or `header` is -1."""

    sheet: Sheet
    header: int
    side: int
    nights_down: bool
    pad: bool = False

    def turned(self, night: T, person: T) -> tuple[T, T]:
        """The row and column for a night and a person, or the other way about."""
        return (night, person) if self.nights_down else (person, night)

    def person_label(self, person: int) -> tuple[int, int]:
        return self.turned(self.header if self.nights_down else self.side, person)

    def night_label(self, night: int) -> tuple[int, int]:
        return self.turned(night, self.side if self.nights_down else self.header)

    def night_line(self, night: int) -> str:
        return self.sheet.line(night, across=not self.nights_down)


def find_grid(sheet: Sheet) -> Grid | None:
    """Of the rows that could head a grid, the one that gives it the most cells."""
    grids: list[tuple[int, Grid]] = []
    for row in sheet.header_rows():
        cells = sheet.rows[row]
        below = [r for r in range(row + 1, min(row + 60, len(sheet.rows))) if any(sheet.rows[r])]
        dated = [column for column, cell in enumerate(cells) if is_date(cell)]
        if cells and role_name(cells[0]) == "name":
            dated = [column for column, cell in enumerate(cells) if is_day(cell)]
        if not below or (len(dated) < 2 and any(map(is_amount, cells))):
            continue
        if dated:
            left = range(min(dated[0], _SAMPLE))
            sides = [c for c in left if any(_is_word(sheet.cell(r, c)) for r in below)]
            right = range(dated[-1], len(cells))[:_SAMPLE]
            headed = [c for c in sides or right if role_name(cells[c]) == "name"]
            typed = sheet.options.columns.get("name")
            sides.sort(key=lambda c: is_group(cells[c]))
            side = named_column(cells, typed) if typed else next(iter(headed + sides), None)
            if side is not None:
                size = sum(is_amount(sheet.cell(r, c)) for r in below for c in dated[:_SAMPLE])
                grids.append((size, Grid(sheet, row, side, False)))
            continue
        days = [(r, c) for r in below[:3] for c, x in enumerate(sheet.rows[r]) if is_date(x)]
        headed = [c for c, cell in enumerate(cells) if role_of(cell) == ("date", 0)]
        if typed := sheet.options.columns.get("date"):
            days, headed = [], [c for c in [named_column(cells, typed)] if c is not None]
        days = [(r, c) for r in below[:3] for c in headed if is_day(sheet.cell(r, c))] + days
        if days:
            heads = [c for c, cell in enumerate(cells) if cell and c != days[0][1]]
            rows = [r for r in below if is_day(sheet.cell(r, days[0][1]))]
            size = sum(is_amount(sheet.cell(r, c)) for r in rows for c in heads[:_SAMPLE])
            # A row of units or captions under the names heads as many cells, but not as a date.
            size *= 2 if days[0][1] in headed else 1
            grids.append((size, Grid(sheet, row, days[0][1], True)))
    size, grid = max(reversed(grids), key=lambda pair: pair[0], default=(0, None))
    return grid if size else None


def _is_word(cell: str) -> bool:
    return bool(cell) and not is_amount(cell) and not is_date(cell)


def find_pad(sheet: Sheet) -> Grid | None:
    """Find a score pad, by its names and by hands that mostly add up to nothing."""
    peek = AmountCells(sheet).peek
    for row in sheet.header_rows()[:10]:
        cells = sheet.rows[row][:_SAMPLE]
        if ("date", 0) in map(role_of, cells) and sum(map(bool, cells)) > 2:
            return None
        below = range(row + 1, min(row + 30, len(sheet.rows)))
        people = [c for c, cell in enumerate(cells) if _is_person(sheet, cell)]
        people = [c for c in people if any(is_amount(sheet.cell(r, c)) for r in below)]
        hands = [[peek(r, c) or ZERO for c in people] for r in below]
        if not any(map(is_amount, cells)) and _mostly_add_up(hands):
            side = next((c for c in range(people[0]) if any(sheet.cell(r, c) for r in below)), -1)
            return Grid(sheet, row, side, nights_down=True, pad=True)
    top = range(sheet.options.header or 0, min(len(sheet.rows), _SAMPLE))
    for side in range(3):
        people = [r for r in top if _is_person(sheet, sheet.cell(r, side))]
        people = [r for r in people if any(map(is_amount, sheet.rows[r][side:_SAMPLE]))]
        hands = [[peek(r, c) or ZERO for r in people] for c in range(side + 1, _SAMPLE)]
        if _mostly_add_up(hands):
            above = people[0] - 1
            headed = above >= 0 and any(sheet.rows[above][side + 1 :])
            return Grid(sheet, above if headed else -1, side, nights_down=False, pad=True)
    return None


def _is_person(sheet: Sheet, label: str) -> bool:
    other = is_summary(label) or is_remark(label) or role_name(label) == "name"
    return sheet.is_player(label) or (_is_word(label) and not other)


def _mostly_add_up(hands: list[list[Decimal]]) -> bool:
    played = [adds_up(hand) for hand in hands if any(hand)]
    return 2 * sum(played) >= len(played) > 0
