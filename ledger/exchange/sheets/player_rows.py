"""Reading a sheet with a row per player: many nights, a banker's one night, or our own export."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterable
from decimal import Decimal
from itertools import pairwise

from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.names import name_key
from ledger.exchange.sheets import cross_checks
from ledger.exchange.sheets.amount_cells import NOISE, ZERO, is_amount, is_blank, stated_currency
from ledger.exchange.sheets.cross_checks import StatedTotals
from ledger.exchange.sheets.date_cells import game_in, is_date, only_date, read_dates
from ledger.exchange.sheets.groups import PlacedResult, gather
from ledger.exchange.sheets.headings import (
    is_net_total,
    is_summary,
    is_total,
    key,
    may_be_nickname,
    role_name,
)
from ledger.exchange.sheets.player_row_amounts import AmountColumns
from ledger.exchange.sheets.player_row_columns import Columns
from ledger.exchange.sheets.results import SheetReading, SheetResult

# The headings that only casekeeper's own export has.
_CHIP_HEADINGS = ("chipvalue", "chipsbought", "chipscashed")


class PlayerRowsReader:
    """`name` and `date` are those columns. `ours` says that the sheet is casekeeper's export,
    which has no totals or remarks, so that every row of it is a result."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.sheet = columns, columns.sheet
        self.date, name = columns.one("date"), columns.one("name")
        assert name is not None
        self.name = name
        self.keys = list(map(key, columns.headings))
        self.ours = set(_CHIP_HEADINGS) <= set(self.keys)
        if self.ours and self.sheet.separator == "," and not self.sheet.options.decimal:
            self.sheet.options = replace(self.sheet.options, decimal="point")
        self.amounts = AmountColumns(columns)

    def read(self) -> SheetReading:
        sheet, columns, date = self.sheet, self.columns, self.date
        rows = self._result_rows()
        if date is None:
            days = dict.fromkeys(rows, only_date(sheet))
        else:
            dates = read_dates(sheet, ((row, date) for row in rows.values()))
            days = {row: dates[sheet.cell(dated, date)] for row, dated in rows.items()}
        keys = self._night_keys(days)
        keys = {row: (keys[row], game_in(sheet.cell(dated, date))) for row, dated in rows.items()}
        keys = {row: keys[row] for row in self._without_repeats(keys)}
        surname, results = columns.one("surname"), []
        tournaments = sheet.column(columns.header, "ofwhichtournaments")
        chips: dict[Hashable, Decimal] = {}
        for row, amounts in self.amounts.read(keys).items():
            who = sheet.name(row, self.name, surname, guarded=self.ours)
            # A night with a tournament had money that no chips stood for, so it is read in money.
            if self.ours and not (sheet.refusals or sheet.cell(row, tournaments)):
                chips[keys[row]], amounts = self._in_chips(row, chips.get(keys[row]), amounts)
            results.append(PlacedResult(row, keys[row], days[row], SheetResult(who, *amounts)))
        for role in sheet.options.columns:
            sheet.heed("columns", role)
        used = {self.name, date, surname, *self.amounts.used}
        spare = sorted(set(range(len(self.keys))) - used - sheet.ignored_columns(columns.header))
        nights = gather(sheet, columns.header, [] if self.ours else spare, results)
        for night in nights:
            night.chip = chips.get(night.key)
        how = "casekeeper's own export"
        if not self.ours:
            self._check_column_totals(keys)
            nights = cross_checks.checked(sheet, nights, self._players_totals(max(rows)))
            cross_checks.check_dates(sheet, (days[row] for row in keys))
            used.update(columns.all("night"))
            unused = [head for c, head in enumerate(columns.headings) if head and c not in used]
            roles = columns.describe({"name": self.name, "date": date}) + self.amounts.describe()
            how = ", ".join(roles) + sheet.left_out(unused)
        currency = stated_currency(sheet, columns.one("currency"), keys)
        return SheetReading(sheet, how, nights, self.amounts.cells.signs, currency)

    def _result_rows(self) -> dict[int, int]:
        """The rows that are results, each with the row that bears its date."""
        sheet, name, date, header = self.sheet, self.name, self.date, self.columns.header
        body = range(header + 1, len(sheet.rows))
        dated_rows = [row for row in body if is_date(sheet.cell(row, date))]
        last_dated = max(dated_rows, default=body.stop)
        # Where no date is repeated on the next row, each is written once for the rows under it.
        days = (sheet.cell(row, date) for row in body)
        once = not any(day and day == following for day, following in pairwise(days))
        once &= len(self.columns.cells(name)) >= 2 * len(dated_rows)
        rows: dict[int, int] = {}
        used, sums = self.amounts.used, _RunningSums(self.amounts)
        # The last dated row, whether a break has come since, and whether a line of totals has.
        dated, gap, summed = None, False, False
        for row in body:
            cells, who, day = sheet.rows[row], sheet.cell(row, name), sheet.cell(row, date)
            filled = sum(not is_blank(cell) for c in used if (cell := sheet.cell(row, c)))
            lone = filled == 1 < len(used)
            below = (summed or (gap and lone)) if date is None else gap and row > last_dated
            if cells == self.columns.headings:
                continue
            if self._is_header(row):
                if row < last_dated < body.stop or sheet.column(row, "date") is not None:
                    raise Refusal(
                        f"{sheet.place(row)}: the headings change. Give each table its own file."
                    )
                sheet.warn("another table starts here, and is left out.", row)
                break
            if not filled:
                lone_date = sum(map(bool, cells)) == 1 and any(map(is_date, cells))
                if lone_date and rows and date is None:
                    raise Refusal(f"{sheet.place(row)}: give the dates a column of their own.")
                if is_date(day):
                    dated, gap = row, False
                gap |= not who
            elif sheet.is_ignored(row):
                dated = row if is_date(day) else dated
            elif self._is_summary(who, day):
                if may_be_nickname(who) and not (gap or summed or lone or sums.is_total(row, row)):
                    sheet.ask_if_player(who)
                gap, summed = True, summed or (bool(rows) and is_total(who))
                sheet.skipped[who or day] = None
            elif not who:
                # Among the nights a total is one night's; only after them can it be the season's.
                if not sums.is_total(row, reach=500 if row < last_dated else len(rows)):
                    if day and not any(map(is_total, cells)):
                        raise sheet.bad(row, name, "needs the name of whoever has those figures.")
                    told = "figures without a name are left out, though they are not the total."
                    sheet.warn(told, row)
                gap = True
            elif below and rows and not day:
                sheet.warn(f'"{who}" is below the results, and is left out.', row, "below")
            else:
                if day or date is None:
                    dated, gap = row, False
                elif dated is None or not once:
                    raise sheet.bad(row, date, "needs the date of that night.")
                sheet.check_width(row, header)
                rows[row] = dated
                sums.rows.append(row)
        if not rows:
            raise Refusal(f"{sheet.title} has headings but no results under them.")
        return rows

    def _is_header(self, row: int) -> bool:
        cells = self.sheet.rows[row]
        if not any(cells[1:]) or any(is_amount(self.sheet.cell(row, c)) for c in self.amounts.used):
            return False
        return "name" in map(role_name, filter(None, cells)) and not any(map(is_date, cells))

    def _is_summary(self, who: str, day: str) -> bool:
        """Whether a row is a total or a statistic. Beside a date, Bank or Tips is more likely to
        be someone."""
        label = is_total(who) or (not day and (is_summary(who) or who.endswith(":")))
        label &= not self.sheet.is_player(who)
        return not self.ours and (label or is_total(day) or (not who and is_summary(day)))

    def _night_keys(self, days: dict[int, datetime.date]) -> dict[int, Hashable]:
        """Which night each row belongs to: its date, unless a column numbers several on one."""
        columns, label = self.columns, ""
        column = next((c for c in columns.all("night") if c != self.date), None)
        keys: dict[int, Hashable] = {}
        for row, day in days.items():
            label = self.sheet.cell(row, column) or label
            keys[row] = day, label
        if not self.ours and not columns.is_chosen("night"):
            kinds_of_game = columns.rank("night") == 1 and not any(map(str.isdigit, label))
            if kinds_of_game or len(set(keys.values())) == len(keys):
                return dict(days)
        return keys

    def _without_repeats(self, nights: dict[int, Hashable]) -> list[int]:
        """Leave out rows that were pasted twice, even if they have been numbered afresh."""
        cell, used = self.sheet.cell, set(self.amounts.used)
        undated = (c for c in range(len(self.keys)) if c != self.date)
        compared = [c for c in undated if c in used or not _counts_up(cell(r, c) for r in nights)]
        rows = {row: (night, *(cell(row, c) for c in compared)) for row, night in nights.items()}
        return cross_checks.without_repeats(self.sheet, rows)

    def _in_chips(
        self, row: int, chip: Decimal | None, money: tuple[Decimal, Decimal]
    ) -> tuple[Decimal, tuple[Decimal, Decimal]]:
        """A chip's value, and the chips bought and cashed. Our export says everything twice, in
        chips and in money, and the two must agree."""
        places = list(map(self.keys.index, _CHIP_HEADINGS))
        value, bought, cashed = (self.amounts.cells.read(row, place) or ZERO for place in places)
        if value < 0 or chip not in (None, value):
            raise self.sheet.bad(row, places[0], "is not the chip value of that night.")
        for place, chips, worth in zip(places[1:], (bought, cashed), money, strict=True):
            if chips != int(chips) or abs(chips * value - worth) > NOISE:
                fault = f"chips at {value} do not come to {worth}. Correct one or the other."
                raise self.sheet.bad(row, place, fault)
        return value, (bought, cashed)

    def _check_column_totals(self, nights: dict[int, Hashable]) -> None:
        """Check the last row of totals. It may cover the whole sheet, the rows above it, one
        night, or the rows since the totals before it."""
        sheet, amounts, peek = self.sheet, self.amounts, self.amounts.cells.peek
        body = (row for row in range(self.columns.header + 1, len(sheet.rows)) if row not in nights)
        labels = (self.name, self.date, 0)
        rows = [row for row in body if any(is_net_total(sheet.cell(row, c)) for c in labels)]
        if not rows or sheet.has_unread_amounts:
            return
        # With rebuys, a total under the buy-ins may include them.
        summed = (None if amounts.extras else amounts.buy, amounts.out, amounts.net)
        used = {self.columns.label(c): c for c in summed if c is not None}
        above = [row for row in nights if row < rows[-1]]
        last = [row for row in above if nights[row] == nights[above[-1]]]
        since = [row for row in above if rows[1:] and row > rows[-2]]
        sums = [
            {name_key(x): sum((peek(row, c) or ZERO for row in way), ZERO) for x, c in used.items()}
            for way in (nights, above, last, since)
            if way
        ]
        stated = {x: n for x, c in used.items() if (n := peek(rows[-1], c)) is not None}
        # A lone figure beside a label may be the total of any column.
        sure = len(stated) > 1 or len(used) == 1
        cross_checks.check_totals(sheet, [StatedTotals(sheet.line(rows[-1]), sure, stated)], sums)

    def _players_totals(self, last: int) -> list[StatedTotals]:
        """Each player's total, from a table under the `last` result or beside the results."""
        sheet, beside = self.sheet, max(self.name, *self.amounts.used) + 1
        below = range(last + 1, min(last + 20, len(sheet.rows)))
        for header in (*below, *range(min(self.columns.header + 3, len(sheet.rows)))[-5:]):
            start = 0 if header in below else beside
            cells = list(enumerate(sheet.rows[header][start : start + 20], start))
            name = next((c for c, cell in cells if role_name(cell) == "name"), None)
            total = next((c for c, cell in cells if is_net_total(cell)), None)
            if name is not None and total is not None:
                rows = range(header + 1, len(sheet.rows))
                found = ((sheet.cell(r, name), self.amounts.cells.peek(r, total)) for r in rows)
                stated = {
                    who: n for who, n in found if who and n is not None and not is_summary(who)
                }
                # Any two players' results are a multiple of any other two's.
                if not start or len(stated) > 2:
                    return [StatedTotals(f"the table at {sheet.line(header)}", not start, stated)]
        return []


def _counts_up(cells: Iterable[str]) -> bool:
    starts = (cell[:20] for cell in cells)
    return all(a.isdecimal() and b.isdecimal() and int(a) < int(b) for a, b in pairwise(starts))


class _RunningSums:
    """Tells whether a row's figures are the sums of the last few `rows`, without adding those
    up again for each row that might be."""

    def __init__(self, amounts: AmountColumns) -> None:
        self.peek, self.columns = amounts.cells.peek, amounts.used
        self.rows: list[int] = []
        # For each column, its sum before each row, and the places at which it had each sum.
        self.sums: dict[int, list[Decimal]] = defaultdict(lambda: [ZERO])
        self.places: dict[tuple[int, Decimal], list[int]] = defaultdict(list)

    def is_total(self, row: int, reach: int) -> bool:
        """A template's zeros count too. `reach` is the most rows that a total may cover."""
        end = len(self.rows)
        stated = {column: n for column in self.columns if (n := self.peek(row, column))}
        if not stated:
            return True
        for column in stated:
            sums = self.sums[column]
            for place in range(len(sums) - 1, end):
                self.places[column, round(sums[-1], 3)].append(place)
                sums.append(sums[-1] + (self.peek(self.rows[place], column) or ZERO))
        before = {column: self.sums[column][-1] - amount for column, amount in stated.items()}
        starts = min((self.places[c, round(sum_, 3)] for c, sum_ in before.items()), key=len)
        return any(
            all(abs(self.sums[column][start] - sum_) < NOISE for column, sum_ in before.items())
            for start in starts[:1] + starts[-10:]
            if 2 <= end - start <= reach
        )
