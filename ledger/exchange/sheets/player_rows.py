"""Sheets with a row per player: many nights, a banker's one night, or our own export."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterable
from decimal import Decimal
from itertools import pairwise

from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.names import name_key
from ledger.exchange.sheets.amount_cells import NOISE, ZERO, is_amount, is_blank, stated_currency
from ledger.exchange.sheets.cross_checks import (
    StatedTotals,
    check_dates,
    check_totals,
    checked,
    without_repeats,
)
from ledger.exchange.sheets.date_cells import game_in, is_date, only_date, read_dates
from ledger.exchange.sheets.groups import PlacedResult, gather, is_ignored
from ledger.exchange.sheets.headings import (
    is_net_total,
    is_summary,
    is_total,
    key,
    may_be_nickname,
    role_of,
)
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.player_row_amounts import AmountColumns
from ledger.exchange.sheets.player_row_columns import Columns, ignored_columns
from ledger.exchange.sheets.sheet import Sheet, SheetReading, SheetResult


def read_long(columns: Columns, options: ImportOptions) -> SheetReading:
    sheet, name, date = columns.sheet, columns.all("name")[0], columns.one("date")
    columns.one("name")
    headings = list(map(key, sheet.rows[columns.header]))
    ours = {"chipvalue", "chipsbought", "chipscashed"} <= set(headings)
    if ours and sheet.separator == "," and not options.decimal:
        options = replace(options, decimal="point")
    figures = AmountColumns(columns, options)
    rows = _player_rows(columns, figures, options, ours)
    if date is None:
        days = dict.fromkeys(rows, only_date(sheet, options))
    else:
        dates = read_dates(sheet, ((row, date) for row in rows.values()), options)
        days = {row: dates[sheet.cell(dated, date)] for row, dated in rows.items()}
    keys = _night_keys(columns, days, ours)
    keys = {row: (keys[row], game_in(sheet.cell(dated, date))) for row, dated in rows.items()}
    # Rows that were pasted twice may have been numbered afresh.
    undated = (c for c in range(len(headings)) if c != date)
    compared = [c for c in undated if c in figures.used or not _counts_up(sheet, c, rows)]
    cells = {row: (keys[row], *(sheet.cell(row, c) for c in compared)) for row in rows}
    keys = {row: keys[row] for row in without_repeats(sheet, cells, options)}
    surname, results = columns.one("surname"), []
    tournaments = next((c for c, name in enumerate(headings) if name == "ofwhichtournaments"), None)
    chips: dict[Hashable, Decimal] = {}
    for row, amounts in figures.read(keys).items():
        who = f"{sheet.name(row, name, ours)} {sheet.cell(row, surname)}".strip()
        # A night with a tournament had money that no chips stood for, so it is read in money.
        if ours and not (sheet.questions or sheet.cell(row, tournaments)):
            chips[keys[row]], amounts = _chips(
                figures, headings, row, chips.get(keys[row]), amounts
            )
        results.append(PlacedResult(row, keys[row], days[row], SheetResult(who, *amounts)))
    sheet.heeded |= {f"columns {role}" for role in options.columns}
    taken = {name, date, surname, *figures.used, *ignored_columns(sheet, columns.header, options)}
    spare = [column for column in range(len(headings)) if column not in taken and not ours]
    nights = list(gather(sheet, columns.header, spare, results, options).values())
    for night in nights:
        night.chip = chips.get(night.key)
    if not ours:
        _check_column_totals(columns, figures, keys, options)
        nights = checked(sheet, nights, _players_totals(columns, figures, max(rows)), options)
        check_dates(sheet, (days[row] for row in keys), options)
    told = [f"name {columns.told(name)}"] + ([] if date is None else [f"date {columns.told(date)}"])
    how = "casekeeper's own export" if ours else ", ".join(told + figures.told())
    used = {name, date, surname, *columns.all("night"), *figures.used}
    unused = [h for c, h in enumerate(sheet.rows[columns.header]) if h and c not in used]
    how += "" if ours else sheet.left_out(unused)
    currency = stated_currency(sheet, columns.one("currency"), keys)
    return SheetReading(sheet, how, nights, figures.amounts.signs, currency)


def _player_rows(
    columns: Columns, figures: AmountColumns, options: ImportOptions, ours: bool
) -> dict[int, int]:
    """The rows that are results, each with the row that bears its date."""
    sheet, name, date = columns.sheet, columns.all("name")[0], columns.one("date")
    body = range(columns.header + 1, len(sheet.rows))
    days = [sheet.cell(row, date) for row in body]
    last_dated = max((row for row in body if is_date(sheet.cell(row, date))), default=body.stop)
    # Where no date is repeated on the next row, each is written once for the rows under it.
    once = not any(day and day == following for day, following in pairwise(days))
    once &= (
        sum(bool(sheet.cell(row, name)) - 2 * is_date(sheet.cell(row, date)) for row in body) >= 0
    )
    rows: dict[int, int] = {}
    used, sums = figures.used, _RunningSums(figures)
    dated, gap, summed = None, False, False
    for row in body:
        cells, who, day = sheet.rows[row], sheet.cell(row, name), sheet.cell(row, date)
        filled = sum(not is_blank(cell) for c in used if (cell := sheet.cell(row, c)))
        lone = filled == 1 < len(used)
        if _is_header(columns, row, figures):
            if cells != sheet.rows[columns.header]:
                _check_second_table(columns, row, last_dated)
                break
        elif not filled:
            if date is None and rows and sum(map(bool, cells)) == 1 and any(map(is_date, cells)):
                raise Refusal(
                    f"{sheet.title}, row {row + 1}: give the dates a column of their own."
                )
            if is_date(day):
                dated, gap = row, False
            gap |= not who
        elif is_ignored(sheet, row, options):
            dated = row if is_date(day) else dated
        elif not ours and (
            is_total(day) or _is_label(sheet, who, day) or (not who and is_summary(day))
        ):
            if may_be_nickname(who) and not (gap or summed or lone or sums.is_total(row, row)):
                sheet.ask_if_player(who)
            gap, summed = True, summed or (bool(rows) and is_total(who))
            sheet.skipped[who or day] = None
        elif not who:
            # Among the nights a total is one night's; only after them can it be the season's.
            if not sums.is_total(row, reach=500 if row < last_dated else len(rows)):
                _leave_out_nameless(sheet, row, name, bool(day))
            gap = True
        elif (
            not day
            and rows
            and (summed or (gap and lone) if date is None else gap and row > last_dated)
        ):
            sheet.warn(f'"{who}" is below the results, and is left out.', row, "below")
        else:
            if day or date is None:
                dated, gap = row, False
            elif date is not None and (dated is None or not once):
                raise sheet.bad(row, date, "needs the date of that night.")
            sheet.check_width(row, columns.header)
            rows[row] = dated or row
            sums.rows.append(row)
    if not rows:
        raise Refusal(f"{sheet.title} has headings but no results under them.")
    return rows


def _counts_up(sheet: Sheet, column: int, rows: Iterable[int]) -> bool:
    cells = (sheet.cell(row, column)[:20] for row in rows)
    return all(a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(cells))


def _is_label(sheet: Sheet, who: str, day: str) -> bool:
    """Beside a date, Bank or Tips is more likely to be someone."""
    label = is_total(who) or (not day and (is_summary(who) or who.endswith(":")))
    return label and not sheet.is_player(who)


def _check_column_totals(
    columns: Columns, figures: AmountColumns, nights: dict[int, Hashable], options: ImportOptions
) -> None:
    """A row of totals is that of the whole sheet, of the rows above it, or of one night."""
    sheet, peek = columns.sheet, figures.amounts.peek
    body = (row for row in range(columns.header + 1, len(sheet.rows)) if row not in nights)
    labels = (columns.all("name")[0], columns.one("date"), 0)
    rows = [row for row in body if any(is_net_total(sheet.cell(row, c)) for c in labels)]
    # With rebuys, a total under the buy-ins may include them.
    used = [
        c
        for c in (None if figures.extras else figures.buy, figures.out, figures.net)
        if c is not None
    ]
    if not rows or sheet.faulty:
        return
    above = [row for row in nights if row < rows[-1]]
    last = [row for row in above if nights[row] == nights[above[-1]]]
    since = [row for row in above if rows[1:] and row > rows[-2]]
    sums = [
        {name_key(columns.told(c)): sum((peek(r, c) or ZERO for r in way), ZERO) for c in used}
        for way in (nights, above, last, since)
        if way
    ]
    stated = {columns.told(c): n for c in used if (n := peek(rows[-1], c)) is not None}
    # A lone figure beside a label may be the total of any column.
    sure = len(stated) > 1 or len(used) == 1
    check_totals(sheet, [StatedTotals(sheet.line(rows[-1]), sure, stated)], sums, options)


def _players_totals(columns: Columns, figures: AmountColumns, last: int) -> list[StatedTotals]:
    """Each player's total, from a table under the results or beside them."""
    sheet, beside = columns.sheet, max(columns.all("name")[0], *figures.used) + 1
    below = range(last + 1, min(last + 20, len(sheet.rows)))
    for header in (*below, *range(min(columns.header + 3, len(sheet.rows)))[-5:]):
        start = 0 if header in below else beside
        cells = [""] * start + sheet.rows[header][start : start + 20]
        name = next((c for c, x in enumerate(cells) if (role_of(x) or "-")[0] == "name"), None)
        total = next((c for c, cell in enumerate(cells) if is_net_total(cell)), None)
        if name is not None and total is not None:
            rows = range(header + 1, len(sheet.rows))
            found = ((sheet.cell(row, name), figures.amounts.peek(row, total)) for row in rows)
            stated = {who: n for who, n in found if who and n is not None and not is_summary(who)}
            # Any two players' results are a multiple of any other two's.
            if not start or len(stated) > 2:
                return [StatedTotals(f"the table at {sheet.line(header)}", not start, stated)]
    return []


def _is_header(columns: Columns, row: int, figures: AmountColumns) -> bool:
    cells = columns.sheet.rows[row]
    if not any(cells) or any(is_amount(columns.sheet.cell(row, c)) for c in figures.used):
        return False
    roles = {(role_of(cell) or "-")[0] for cell in cells if cell}
    headings = "name" in roles and any(cells[1:]) and not any(map(is_date, cells))
    return headings or cells == columns.sheet.rows[columns.header]


def _check_second_table(columns: Columns, row: int, last_dated: int) -> None:
    sheet = columns.sheet
    if row < last_dated < len(sheet.rows) or any(key(cell) == "date" for cell in sheet.rows[row]):
        raise Refusal(
            f"{sheet.title}, row {row + 1}: the headings change. Give each table its own file."
        )
    sheet.warn("another table starts here, and is left out.", row)


class _RunningSums:
    """Tells whether a row's figures are the sums of the last few `rows`, without adding those
    up again for each row that might be."""

    def __init__(self, figures: AmountColumns) -> None:
        self.figures = figures
        self.rows: list[int] = []
        # For each column, its sum before each row, and the places at which it had each sum.
        self.sums: dict[int, list[Decimal]] = defaultdict(lambda: [ZERO])
        self.places: dict[tuple[int, Decimal], list[int]] = defaultdict(list)

    def is_total(self, row: int, reach: int) -> bool:
        """A template's zeros count too. `reach` is the most rows that a total may cover."""
        read, cell, end = self.figures.amounts.peek, self.figures.sheet.cell, len(self.rows)
        stated = {
            c: n for c in self.figures.used if is_amount(cell(row, c)) and (n := read(row, c))
        }
        if not stated:
            return True
        for column in stated:
            sums = self.sums[column]
            for place in range(len(sums) - 1, end):
                self.places[column, round(sums[-1], 3)].append(place)
                sums.append(sums[-1] + (read(self.rows[place], column) or ZERO))
        before = {column: self.sums[column][-1] - amount for column, amount in stated.items()}
        starts = min((self.places[c, round(sum_, 3)] for c, sum_ in before.items()), key=len)
        return any(
            all(abs(self.sums[column][start] - sum_) < NOISE for column, sum_ in before.items())
            for start in starts[:1] + starts[-10:]
            if 2 <= end - start <= reach
        )


def _leave_out_nameless(sheet: Sheet, row: int, name: int, dated: bool) -> None:
    if dated and not any(map(is_total, sheet.rows[row])):
        raise sheet.bad(row, name, "needs the name of whoever has those figures.")
    sheet.warn("figures without a name are left out, though they are not the total.", row)


def _night_keys(
    columns: Columns, days: dict[int, datetime.date], ours: bool
) -> dict[int, Hashable]:
    """A night is a date, unless a column numbers several on one."""
    sheet, label = columns.sheet, ""
    column = next((c for c in columns.all("night") if c != columns.one("date")), None)
    keys: dict[int, Hashable] = {}
    for row, day in days.items():
        label = sheet.cell(row, column) or label
        keys[row] = day, label
    if not ours and columns.rank("night") != -1:
        kinds_of_game = columns.rank("night") == 1 and not any(map(str.isdigit, label))
        if kinds_of_game or len(set(keys.values())) == len(keys):
            return dict(days)
    return keys


def _chips(
    figures: AmountColumns,
    headings: list[str],
    row: int,
    chip: Decimal | None,
    money: tuple[Decimal, Decimal],
) -> tuple[Decimal, tuple[Decimal, Decimal]]:
    """Our export says everything twice, in chips and in money, and the two must agree."""
    places = [headings.index(heading) for heading in ("chipvalue", "chipsbought", "chipscashed")]
    value, bought, cashed = (figures.amounts.read(row, place) or ZERO for place in places)
    if value < 0 or chip not in (None, value):
        raise figures.sheet.bad(row, places[0], "is not the chip value of that night.")
    for place, chips, worth in zip(places[1:], (bought, cashed), money, strict=True):
        if chips != int(chips) or abs(chips * value - worth) > NOISE:
            fault = f"chips at {value} do not come to {worth}. Correct one or the other."
            raise figures.sheet.bad(row, place, fault)
    return value, (bought, cashed)
