"""Finding the header of a sheet with a row per player, and which column holds what."""

from dataclasses import dataclass
from itertools import accumulate

from games.core.errors import Refusal
from games.core.names import name_key
from ledger.exchange.sheets.amount_cells import is_amount
from ledger.exchange.sheets.date_cells import is_date
from ledger.exchange.sheets.headings import LOOSE, key, likely_role
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.sheet import Sheet, letters

FIGURES = ("buy-in", "cash-out", "net", "winnings")
# Beside other figures these are payments. Alone, they are all that went in and came out.
_PAYMENTS = (("paidin", "paidout"), ("deposit", "withdrawal"), ("deposited", "withdrawn"))
FLAGS = (
    "Name the columns with --name-column, --date-column, and --buy-in-column with "
    "--cash-out-column or --net-column; --header gives the row of the headings."
)


@dataclass
class Columns:
    """Each role's candidates, best first, as rank and column. One that the host named ranks -1."""

    sheet: Sheet
    header: int
    found: dict[str, list[tuple[int, int]]]

    def all(self, role: str) -> list[int]:
        return [column for _, column in self.found.get(role, [])]

    def rank(self, role: str) -> int | None:
        return self.found[role][0][0] if role in self.found else None

    def one(self, role: str) -> int | None:
        best = [column for rank, column in self.found.get(role, [])[:2] if rank == self.rank(role)]
        if len(best) > 1:
            flag = role if role in ("name", "date", "night", "buy-in", "cash-out") else "net"
            raise Refusal(
                f"{self.sheet.title}: both {self.told(best[0])} and {self.told(best[1])} could be "
                f"the {role}. Choose with --{flag}-column, or leave one out with --ignore."
            )
        return best[0] if best else None

    def told(self, column: int) -> str:
        return f'"{self.sheet.cell(self.header, column)}" ({letters(column)})'

    def cells(self, column: int) -> list[str]:
        rows = range(self.header + 1, len(self.sheet.rows))
        return [cell for row in rows if (cell := self.sheet.cell(row, column))]

    def holds_dates(self, column: int) -> bool:
        cells = self.cells(column)[:50]
        return 2 * sum(map(is_date, cells)) > len(cells)

    def holds_amounts(self, column: int) -> bool:
        return any(map(is_amount, self.cells(column)))


def header_rows(sheet: Sheet, options: ImportOptions) -> range:
    """The rows that may hold the headings, which have at most titles and a summary above them."""
    if options.header:
        return range(options.header - 1, min(options.header, len(sheet.rows)))
    above = accumulate((len(row) - row.count("") for row in sheet.rows[:100]), initial=0)
    return range(min(sum(cells < 2_000 for cells in above), len(sheet.rows), 100))


def named(cells: list[str], typed: str) -> int | None:
    """The column with this heading, or else with this letter."""
    for spelt in (list(map(name_key, cells)), [letters(c).lower() for c in range(len(cells))]):
        if name_key(typed) in spelt:
            return spelt.index(name_key(typed))
    return None


def ignored_columns(sheet: Sheet, header: int, options: ImportOptions) -> set[int]:
    """The columns that --ignore names."""
    cells = sheet.rows[header] if header >= 0 else [""] * max(map(len, sheet.rows))
    found = {typed: c for typed in options.ignore if (c := named(cells, typed)) is not None}
    sheet.heeded |= {f"ignore {typed}" for typed in found}
    keys = {name_key(cells[column]) for column in found.values()} & set(map(name_key, found))
    return {*found.values(), *(c for c, cell in enumerate(cells) if name_key(cell) in keys)}


def find_columns(sheet: Sheet, options: ImportOptions) -> Columns | None:
    """The header is the first row to head both names and figures, unless a dated table follows
    it: then it was a leaderboard."""
    headers = []
    for row in header_rows(sheet, options):
        cells = sheet.rows[row]
        found = _roles(cells, options)
        if "name" not in found or not any(role in found for role in FIGURES):
            continue
        used = [cells[places[0][1]] for places in found.values()]
        if any(is_amount(cell) or is_date(cell) for cell in used):
            continue
        if options.columns or not any(map(is_date, cells[found["name"][0][1] :])):
            headers.append(Columns(sheet, row, found))
    if not headers:
        return None
    columns = next((header for header in headers if "date" in header.found), headers[0])
    _drop_side_block(columns)
    _find_dates(columns)
    return columns


def _roles(cells: list[str], options: ImportOptions) -> dict[str, list[tuple[int, int]]]:
    found: dict[str, list[tuple[int, int]]] = {}
    for role, typed in options.columns.items():
        if (column := named(cells, typed)) is None or not any(cells[1:]):
            return {}
        found[role] = [(-1, column)]
    taken = {named(cells, typed) for typed in (*options.columns.values(), *options.ignore)}
    for column, cell in enumerate(cells):
        if cell and column not in taken and (known := likely_role(cell)):
            found.setdefault(known[0], []).append((known[1], column))
    if not any(role in found for role in FIGURES):
        keys = [key(cell) * (column not in taken) for column, cell in enumerate(cells)]
        for pair in _PAYMENTS:
            if set(pair) <= set(keys):
                found["buy-in"], found["cash-out"] = ([(LOOSE, keys.index(k))] for k in pair)
    return {role: sorted(places) for role, places in found.items()}


def _drop_side_block(columns: Columns) -> None:
    """A second list of names beyond an empty column is a summary, unless it repeats the table."""
    sheet, names = columns.sheet, sorted(columns.all("name"))
    if len(names) < 2 or len(columns.all("date")) > 1 or columns.rank("name") == -1:
        return
    gaps = [c for c in range(names[0], names[1]) if not sheet.cell(columns.header, c)]
    kept = {r: [p for p in ps if gaps and p[1] < gaps[-1]] for r, ps in columns.found.items()}
    if any(kept.get(role) for role in FIGURES):
        columns.found = {role: places for role, places in kept.items() if places}
        sheet.warn(f"the columns after {letters(gaps[-1])} are another table, and are left out.")


def _find_dates(columns: Columns) -> None:
    """`Session` may head dates and `Day` may not, so the cells have the last word."""
    rank = columns.rank("date")
    if rank is not None and rank <= 0:
        return
    width, names = len(columns.sheet.rows[columns.header]), set(columns.all("name"))
    for column in (*columns.all("date"), *columns.all("night"), *range(width)):
        if column not in names and columns.holds_dates(column):
            columns.found["date"] = [(0, column)]
            return
    if doubtful := columns.found.pop("date", None):
        columns.found.setdefault("night", doubtful)
