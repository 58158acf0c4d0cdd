"""Grids of nets: players down and nights across, or nights down and players across."""

from dataclasses import dataclass

from games.core.errors import Refusal
from games.core.names import name_key
from ledger.exchange.sheets.amounts import Amounts, is_amount, is_blank
from ledger.exchange.sheets.columns import FLAGS, header_rows, named
from ledger.exchange.sheets.dates import is_date, is_day, read_dates
from ledger.exchange.sheets.figures import NOISE
from ledger.exchange.sheets.headings import is_remark, is_summary, is_total, role_of
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.sheet import Played, Reading, Result, Sheet, letters

# The columns that are looked at to tell whether a row heads a grid.
_SAMPLE = 60


@dataclass
class Grid:
    """`side` is the column that labels the rows: with players, or with dates if `nights_down`."""

    sheet: Sheet
    header: int
    side: int
    nights_down: bool


def find_grid(sheet: Sheet, options: ImportOptions) -> Grid | None:
    """Of the rows that could head a grid, the one that gives it the most cells."""
    grids: list[tuple[int, Grid]] = []
    for row in header_rows(sheet, options):
        cells = sheet.rows[row]
        below = [r for r in range(row + 1, min(row + 60, len(sheet.rows))) if any(sheet.rows[r])]
        dated = [column for column, cell in enumerate(cells) if is_date(cell)]
        if not below or (any(map(is_amount, cells)) and len(dated) < 2):
            continue
        if dated:
            left = range(min(dated[0], _SAMPLE))
            sides = [c for c in left if any(_is_word(sheet.cell(r, c)) for r in below)]
            headed = [c for c in sides if (role_of(cells[c]) or "-")[0] == "name"]
            typed = options.columns.get("name")
            side = named(cells, typed) if typed else next(iter(headed + sides), None)
            if side is not None:
                size = sum(is_amount(sheet.cell(r, c)) for r in below for c in dated[:_SAMPLE])
                grids.append((size, Grid(sheet, row, side, False)))
            continue
        days = [(r, c) for r in below[:3] for c, x in enumerate(sheet.rows[r]) if is_date(x)]
        headed = [c for c, cell in enumerate(cells) if role_of(cell) == ("date", 0)]
        days += [(r, c) for r in below[:3] for c in headed if is_day(sheet.cell(r, c))]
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


def read_wide(grid: Grid, options: ImportOptions) -> Reading:
    sheet = grid.sheet
    ignored = set(map(name_key, options.ignore))
    columns, rows = _columns(grid, options), _rows(grid, ignored)
    across = [(grid.header, column) for column in columns]
    down = [(row, grid.side) for row in rows]
    days, people = (down, across) if grid.nights_down else (across, down)
    if len(people) < 2:
        raise _no_names(sheet)
    dates = read_dates(sheet, days, options)
    amounts = Amounts(sheet, (sheet.cell(r, c) for r in rows for c in columns), options.decimal)
    names = {place: sheet.name(*place) for place in people}
    if len(set(map(name_key, names.values()))) < len(names):
        sheet.warn("someone is listed twice. Their figures are added together.")
    nights = []
    for day in days:
        night = Played(dates[sheet.cell(*day)])
        for person, name in names.items():
            cell = (day[0], person[1]) if grid.nights_down else (person[0], day[1])
            text = sheet.cell(*cell)
            if text and not is_blank(text) and (net := amounts.read(*cell)) is not None:
                night.add(Result.of_net(name, net))
        # A night that is still to come may show a formula's zeros.
        if any(result.cashed for result in night.results.values()):
            nights.append(night)
    _drop_sums(sheet, nights)
    if not any(result.cashed < 0 for night in nights for result in night.results.values()):
        raise Refusal(f"{sheet.title}: nobody ever loses, so these are not nets. {FLAGS}")
    how = "nights down, players across" if grid.nights_down else "players down, nights across"
    used = {grid.side, *columns}
    unused = [cell for c, cell in enumerate(sheet.rows[grid.header]) if cell and c not in used]
    how = f"a grid of nets, {how}" + sheet.left_out(unused)
    return Reading(sheet, how, nights, amounts.signs)


def _drop_sums(sheet: Sheet, nights: list[Played]) -> None:
    """Whatever its heading, a line is nobody if it is always the sum of the others, or if they
    add up to nothing without it, as they do beside the money on the table."""
    lines = list(nights[0].results.items()) if len(nights) > 1 else []
    totals = [sum(result.cashed for result in night.results.values()) for night in nights]
    for key, line in reversed(lines):
        if not all(key in night.results and len(night.results) > 2 for night in nights):
            continue
        own = [night.results[key].cashed for night in nights]
        pairs = [(net, total - net) for net, total in zip(own, totals, strict=True)]
        spare = sum(abs(rest) < NOISE < abs(net) for net, rest in pairs)
        if 2 * spare > len(nights) or all(abs(net - rest) < NOISE for net, rest in pairs):
            sheet.warn(f'"{line.name}" holds a sum or a check, not results, and is left out.')
            for night in nights:
                del night.results[key]
            totals = [rest for _, rest in pairs]


def _no_names(sheet: Sheet) -> Refusal:
    return Refusal(
        f"{sheet.title} has no column of names. One person's diary cannot be imported, for a "
        f"night needs everyone's result. {FLAGS}"
    )


def _columns(grid: Grid, options: ImportOptions) -> list[int]:
    sheet, heads = grid.sheet, grid.sheet.rows[grid.header]
    roles = {known[0] for head in heads if (known := role_of(head))}
    if grid.nights_down and {"buy-in", "cash-out"} <= roles:
        raise _no_names(sheet)
    left_out = {grid.side, *(named(heads, typed) for typed in options.ignore)}
    below = range(grid.header + 1, len(sheet.rows))
    body = [row for row in below if not grid.nights_down or is_day(sheet.cell(row, grid.side))]
    columns = []
    for column, head in enumerate(heads):
        cells = [cell for row in body if (cell := sheet.cell(row, column)) and not is_blank(cell)]
        if column in left_out or not cells or is_summary(head) or is_remark(head):
            continue
        if not head:
            if any(map(is_amount, cells)):
                sheet.warn(f"column {letters(column)} has no heading, and is left out.")
        elif grid.nights_down and not any(map(is_amount, cells)):
            if (role_of(head) or "-")[0] == "name":
                raise Refusal(
                    f"{sheet.title} has names, but no heading that is known for a buy-in, a "
                    f"cash-out or a net (it has: {', '.join(filter(None, heads[:15]))}). {FLAGS}"
                )
            fault = f"heads words, not a player's nets. Leave it out with --ignore. {FLAGS}"
            raise sheet.bad(grid.header, column, fault)
        elif grid.nights_down or is_date(head) or any(map(str.isdigit, head)):
            columns.append(column)
        elif any(map(is_amount, cells)):
            sheet.warn(f'"{head}" is not a date, so column {letters(column)} is left out.')
    return columns


def _rows(grid: Grid, ignored: set[str]) -> list[int]:
    sheet, heads = grid.sheet, grid.sheet.rows[grid.header]
    rows: list[int] = []
    columns = [c for c, head in enumerate(heads) if c != grid.side and head]
    if not grid.nights_down:
        columns = [column for column in columns if is_date(heads[column])]
    body = range(grid.header + 1, len(sheet.rows))
    body_end = max(
        (r for r in body if any(is_amount(sheet.cell(r, c)) for c in columns)), default=0
    )
    summed = False
    for row in body:
        label = sheet.cell(row, grid.side)
        cells = [cell for c in columns if (cell := sheet.cell(row, c))]
        if sheet.rows[row] == heads or all(map(is_blank, cells)) or name_key(label) in ignored:
            continue
        if not rows and not any(map(is_amount, cells)) and sum(map(bool, map(role_of, cells))) > 1:
            raise Refusal(
                f"{sheet.title}, row {row + 1}: a grid must have one net for each player and "
                "night, not columns for in and out. Save it so, or with a row for each player."
            )
        if (
            is_summary(label)
            or is_remark(label)
            or any(map(is_total, sheet.rows[row][: grid.side]))
        ):
            summed |= bool(rows) and is_total(label)
            sheet.skipped[label or f"row {row + 1}"] = None
        elif not label:
            if (
                row < body_end
                and not summed
                and any(set(cell) & set("123456789") for cell in cells)
            ):
                sheet.warn("figures without a name or a date are left out.", row)
        elif summed and not grid.nights_down:
            sheet.warn(f'"{label}" is below the totals, and is left out.', row)
        else:
            sheet.check_width(row, grid.header)
            rows.append(row)
    return rows
