"""Finding the header of a sheet with a row per player, and which column holds what."""

from dataclasses import dataclass

from games.core.errors import Refusal
from games.core.names import listed
from ledger.exchange.sheets.amount_cells import is_amount
from ledger.exchange.sheets.date_cells import is_date
from ledger.exchange.sheets.headings import LOOSE, key, likely_role
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.sheet import Sheet, letters, named_column

_AMOUNTS = ("buy-in", "cash-out", "net", "winnings")
# Beside other figures these are payments. Alone, they are all that went in and came out.
_PAYMENTS = (("paidin", "paidout"), ("deposit", "withdrawal"), ("deposited", "withdrawn"))
# The rank of a column that the host has named, which beats any heading.
_CHOSEN = -1
NAME_THE_COLUMNS = (
    "Name the columns with --name-column, --date-column, and --buy-in-column with "
    "--cash-out-column or --net-column; --header gives the row of the headings."
)


@dataclass
class Columns:
    """`found` has each role's candidates, best first, as rank and column."""

    sheet: Sheet
    header: int
    found: dict[str, list[tuple[int, int]]]

    @property
    def headings(self) -> list[str]:
        return self.sheet.rows[self.header]

    def all(self, *roles: str) -> list[int]:
        return [column for role in roles for _, column in self.found.get(role, [])]

    def rank(self, role: str) -> int | None:
        return self.found[role][0][0] if role in self.found else None

    def is_chosen(self, *roles: str) -> bool:
        """Whether the host has named the column for any of these roles."""
        return _CHOSEN in map(self.rank, roles)

    def one(self, role: str) -> int | None:
        """The best column for a role. Two that are equally good are refused."""
        best = [column for rank, column in self.found.get(role, [])[:2] if rank == self.rank(role)]
        if len(best) > 1:
            flag = role if role in ("name", "date", "night", "buy-in", "cash-out") else "net"
            raise Refusal(
                f"{self.sheet.title}: both {listed(map(self.label, best))} could be "
                f"the {role}. Choose with --{flag}-column, or leave one out with --ignore."
            )
        return best[0] if best else None

    def label(self, column: int) -> str:
        return f'"{self.headings[column]}" ({letters(column)})'

    def describe(self, roles: dict[str, int | None]) -> list[str]:
        return [f"{role} {self.label(c)}" for role, c in roles.items() if c is not None]

    def cells(self, column: int) -> list[str]:
        rows = range(self.header + 1, len(self.sheet.rows))
        return [cell for row in rows if (cell := self.sheet.cell(row, column))]

    def holds_dates(self, column: int) -> bool:
        cells = self.cells(column)[:50]
        return 2 * sum(map(is_date, cells)) > len(cells)

    def holds_amounts(self, column: int) -> bool:
        return any(map(is_amount, self.cells(column)))


def find_columns(sheet: Sheet) -> Columns | None:
    """The header is the first row to head both names and figures, unless a dated table follows
    it: then it was a leaderboard."""
    headers = []
    for row in sheet.header_rows():
        cells = sheet.rows[row]
        found = _roles(cells, sheet.options)
        if "name" not in found or not any(role in found for role in _AMOUNTS):
            continue
        used = [cells[places[0][1]] for places in found.values()]
        if any(is_amount(cell) or is_date(cell) for cell in used):
            continue
        if sheet.options.columns or not any(map(is_date, cells[found["name"][0][1] :])):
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
        if (column := named_column(cells, typed)) is None or not any(cells[1:]):
            return {}
        found[role] = [(_CHOSEN, column)]
    taken = {named_column(cells, typed) for typed in (*options.columns.values(), *options.ignore)}
    for column, cell in enumerate(cells):
        if cell and column not in taken and (known := likely_role(cell)):
            found.setdefault(known[0], []).append((known[1], column))
    if not any(role in found for role in _AMOUNTS):
        keys = [key(cell) * (column not in taken) for column, cell in enumerate(cells)]
        for pair in _PAYMENTS:
            if set(pair) <= set(keys):
                found["buy-in"], found["cash-out"] = ([(LOOSE, keys.index(k))] for k in pair)
    return {role: sorted(places) for role, places in found.items()}


def _drop_side_block(columns: Columns) -> None:
    """Leave out a second list of names beyond an empty column, unless it has dates as well."""
    sheet, names = columns.sheet, sorted(columns.all("name"))
    if len(names) < 2 or len(columns.all("date")) > 1 or columns.is_chosen("name"):
        return
    gaps = [c for c in range(names[0], names[1]) if not columns.headings[c]]
    kept = {r: [p for p in ps if gaps and p[1] < gaps[-1]] for r, ps in columns.found.items()}
    if any(kept.get(role) for role in _AMOUNTS):
        columns.found = {role: places for role, places in kept.items() if places}
        sheet.warn(f"the columns after {letters(gaps[-1])} are another table, and are left out.")


def _find_dates(columns: Columns) -> None:
    """Find the dates by their cells, since `Session` may head dates and `Day` may not."""
    rank = columns.rank("date")
    if rank is not None and rank <= 0:
        return
    width, names = len(columns.headings), set(columns.all("name"))
    for column in (*columns.all("date", "night"), *range(width)):
        if column not in names and columns.holds_dates(column):
            columns.found["date"] = [(0, column)]
            return
    if doubtful := columns.found.pop("date", None):
        columns.found.setdefault("night", doubtful)
