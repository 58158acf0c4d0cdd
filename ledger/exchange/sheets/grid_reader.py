"""Reading a grid of nets. A line is a row or a column, and holds a player, a night or neither.
Labels suggest which, but the figures have the last word."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, combinations

from games.core.errors import Refusal
from ledger.exchange.sheets import cross_checks, headings
from ledger.exchange.sheets.amount_cells import (
    NOISE,
    ZERO,
    AmountCells,
    adds_up,
    is_amount,
    is_blank,
    is_even,
    stated_currency,
)
from ledger.exchange.sheets.cross_checks import StatedTotals
from ledger.exchange.sheets.date_cells import is_date, is_day, only_date, read_dates
from ledger.exchange.sheets.grid_finder import Grid
from ledger.exchange.sheets.groups import PlacedResult, gather
from ledger.exchange.sheets.player_row_columns import NAME_THE_COLUMNS
from ledger.exchange.sheets.results import SheetNight, SheetReading, SheetResult
from ledger.exchange.sheets.sheet import is_error, letters


class GridReader:
    """`days` and `people` are the lines of the nights and of the players. `nets` has, for each
    night's line, the net on each player's line."""

    def __init__(self, grid: Grid) -> None:
        self.grid, self.sheet = grid, grid.sheet
        self.heads = self.sheet.padded(grid.header)
        self.nets: dict[int, dict[int, Decimal]] = {}

    def read(self) -> SheetReading:
        grid, sheet, heads = self.grid, self.sheet, self.heads
        ignored = sheet.ignored_columns(grid.header)
        sheet.partial |= bool(ignored) and not grid.nights_down
        sheet.heed("columns", "date" if grid.nights_down else "name")
        body = [r for r in range(grid.header + 1, len(sheet.rows)) if not sheet.is_ignored(r)]
        columns = self._columns(body, ignored)
        rows = self._rows(body, columns)
        spare = sorted(set(range(len(heads))) - {grid.side, *columns, *ignored})
        # Two hands of a score pad may well be alike.
        if not (grid.pad and grid.nights_down):
            rows = cross_checks.without_repeats(sheet, {r: tuple(sheet.rows[r]) for r in rows})
        if grid.nights_down or not grid.pad:
            lines = {c: tuple(sheet.cell(r, c) for r in (grid.header, *rows)) for c in columns}
            columns = cross_checks.without_repeats(sheet, lines, across=True)
        self.days, self.people = grid.turned(rows, columns)
        not_days, not_people = grid.turned(sorted(set(body) - set(rows)), spare)
        if len(self.people) < 2:
            raise self._no_names()
        if grid.pad:
            dates = dict.fromkeys(self.days, only_date(sheet))
        else:
            spelt = read_dates(sheet, map(grid.night_label, self.days))
            dates = {day: spelt[sheet.cell(*grid.night_label(day))] for day in self.days}
        self.amounts = AmountCells(sheet, (sheet.cell(r, c) for r in rows for c in columns))
        self._read_nets()
        if not sheet.has_unread_amounts:
            self._drop_sums()
            self._check_for_missed_players(not_people[:50])
            if not any(net < 0 for night in self.nets.values() for net in night.values()):
                raise Refusal(
                    f"{sheet.title}: nobody ever loses, so these are not nets. {NAME_THE_COLUMNS}"
                )
        names = {person: sheet.name(*grid.person_label(person)) for person in self.people}
        results = []
        for day, nets in self.nets.items():
            for who, net in nets.items():
                row, result = grid.turned(day, who)[0], SheetResult(names[who], ZERO, net)
                results.append(PlacedResult(row, day, dates[day], result))
        nights = gather(sheet, grid.header, spare, results)
        if grid.nights_down:
            cross_checks.check_payments(sheet, self.nets, spare)
            if nights and grid.side >= 0 and not sheet.cell(rows[-1], grid.side):
                nights[-1].set_apart = bool(sheet.cell(rows[0], grid.side))
        else:
            for night in nights:
                assert isinstance(night.key, int)
                night.where, night.set_apart = grid.night_line(night.key), False
        if not (grid.pad or sheet.has_unread_amounts):
            self._check_for_missed_nights(not_days[:50])
        nights = cross_checks.checked(sheet, nights, list(self._totals(not_days, names)), bare=True)
        cross_checks.check_dates(sheet, (night.date for night in nights))
        how = f"a score pad of {len(nights)} hands" if grid.pad else "a grid of nets"
        how += ", players across" if grid.nights_down else ", players down"
        how += sheet.left_out([heads[c] for c in sorted({*spare, *ignored}) if heads[c]])
        codes = next((c for c in spare if headings.key(heads[c]) == "currency"), None)
        signs, currency = self.amounts.signs, stated_currency(sheet, codes, rows)
        return SheetReading(sheet, how, _as_one(nights) if grid.pad else nights, signs, currency)

    def _columns(self, body: list[int], ignored: set[int]) -> list[int]:
        """The columns that hold results."""
        grid, sheet = self.grid, self.sheet
        roles = set(map(headings.role_name, self.heads))
        dated_rows = grid.nights_down and not grid.pad
        if grid.nights_down and {"buy-in", "cash-out"} <= roles:
            raise self._no_names()
        if dated_rows:
            body = [row for row in body if is_day(x := sheet.cell(row, grid.side)) or is_error(x)]
        columns = []
        for column, head in enumerate(self.heads):
            cells = [
                cell for row in body if (cell := sheet.cell(row, column)) and not is_blank(cell)
            ]
            if column == grid.side or column in ignored or not cells or self._is_aside(head):
                continue
            figures, where = sum(map(_is_figure, cells)), f"column {letters(column)}"
            if not head and grid.header >= 0:
                if figures:
                    sheet.warn(f"{where} has no heading, and is left out.", kind="unheaded")
            elif grid.nights_down or grid.pad:
                if 2 * figures >= len(cells) and (grid.nights_down or column > grid.side):
                    columns.append(column)
            elif is_date(head) or is_error(head) or any(map(str.isdigit, head)):
                columns.append(column)
            elif figures and not headings.may_be_net_total(head):
                sheet.warn(f'"{head}" is not a date, so {where} is left out.', kind="undated")
        if dated_rows and "name" in roles:
            # Beside a column of names, rows are players' unless they add up by themselves.
            peek = AmountCells(sheet).peek
            rows = [[peek(row, column) or ZERO for column in columns] for row in body[:50]]
            if 2 * sum(any(row) and adds_up(row) for row in rows) <= len(rows):
                seen = ", ".join(filter(None, self.heads[:15]))
                raise Refusal(
                    f"{sheet.title} has names, but no heading that is known for a buy-in, a "
                    f"cash-out or a net (it has: {seen}). {NAME_THE_COLUMNS}"
                )
        return columns

    def _rows(self, body: list[int], columns: list[int]) -> list[int]:
        """The rows that hold results."""
        grid, sheet = self.grid, self.sheet
        heads = sheet.rows[grid.header] if grid.header >= 0 else []
        rows: list[int] = []
        figured = (r for r in reversed(body) if any(is_amount(sheet.cell(r, c)) for c in columns))
        body_end, summed = next(figured, 0), False
        words = sorted(set(range(min(len(heads), 20))) - {*columns, grid.side})
        words = [c for c in words if grid.nights_down or c < grid.side]
        for row in body:
            label = sheet.cell(row, grid.side)
            cells = [cell for c in columns if (cell := sheet.cell(row, c))]
            if sheet.rows[row] == heads or all(map(is_blank, cells)):
                continue
            figures = any(map(_is_figure, cells))
            if not rows and not figures and sum(map(bool, map(headings.role_of, cells))) > 1:
                raise Refusal(
                    f"{sheet.place(row)}: a grid must have one net for each player and "
                    "night, not columns for in and out. Save it so, or with a row for each player."
                )
            total = next(filter(headings.is_total, (sheet.cell(row, c) for c in words)), "")
            if total or self._is_aside(label) or (not figures and headings.is_remark(label)):
                summed |= bool(rows) and headings.is_total(label)
                sheet.skipped[total or label] = None
            elif not label and not (grid.pad and grid.nights_down):
                if row < body_end and not summed and any(set(x) & set("123456789") for x in cells):
                    sheet.warn("figures without a name or a date are left out.", row)
            elif summed and not grid.nights_down:
                sheet.warn(f'"{label}" is below the totals, and is left out.', row, "below")
            else:
                if heads:
                    sheet.check_width(row, grid.header)
                rows.append(row)
        return rows

    def _is_aside(self, label: str) -> bool:
        """Whether this labels a summary or a remark, and nobody is known by it."""
        aside = headings.is_summary(label) or headings.is_remark(label) or headings.is_group(label)
        return aside and not self.sheet.is_player(label)

    def _no_names(self) -> Refusal:
        return Refusal(
            f"{self.sheet.title} has no column of names. One person's diary cannot be imported, "
            f"for a night needs everyone's result. {NAME_THE_COLUMNS}"
        )

    def _read_nets(self) -> None:
        grid, sheet = self.grid, self.sheet
        for day in self.days:
            places = ((person, grid.turned(day, person)) for person in self.people)
            filled = ((who, at) for who, at in places if (x := sheet.cell(*at)) and not is_blank(x))
            night = {
                p: n for p, at in filled if (n := self.amounts.read(*at, net=True)) is not None
            }
            # A night that is still to come may show a formula's zeros.
            if any(night.values()):
                self.nets[day] = night
            elif night and not grid.pad:
                where = grid.night_line(day)
                sheet.warn(f"{where} has only noughts, and is left out.", kind="noughts")

    def _gaps(self) -> dict[int, Decimal]:
        return {day: sum(night.values(), ZERO) for day, night in self.nets.items()}

    def _drop_sums(self) -> None:
        """Leave out a player's line that is always the sum of the others, or without which they
        add up to nothing, as they do beside the money on the table."""
        nets, gaps = self.nets, self._gaps()
        days_of: dict[int, list[int]] = {person: [] for person in self.people}
        for day, night in nets.items():
            for person in night:
                days_of[person].append(day)
        regulars = [p for p in reversed(self.people) if len(days_of[p]) > max(1, len(nets) // 2)]
        winners = [p for p in regulars if all(nets[day][p] >= 0 for day in days_of[p])]
        dropped: set[int] = set()
        # Several such lines, a pot and the hours played, say, hide one another.
        uneven = 2 * sum(abs(gap) > NOISE for gap in gaps.values()) > len(gaps)
        sizes = range(2, 5) if uneven and len(winners) < 7 else ()
        several = (lines for size in sizes for lines in combinations(winners, size))
        for lines in (*([person] for person in regulars), *several):
            days = {day for line in lines for day in days_of[line]}
            if dropped.intersection(lines) or any(len(nets[d]) < len(lines) + 2 for d in days):
                continue
            own = {day: sum((nets[day].get(line, ZERO) for line in lines), ZERO) for day in days}
            spare = sum(abs(gaps[day] - net) < NOISE < abs(net) for day, net in own.items())
            sums = len(days) == len(nets) and all(abs(gaps[d] - 2 * own[d]) < NOISE for d in days)
            if 2 * spare > len(days) or sums:
                dropped.update(lines)
                for day in days:
                    gaps[day] -= own[day]
                    nets[day] = {who: net for who, net in nets[day].items() if who not in dropped}
        for line in sorted(dropped):
            label = self.sheet.cell(*self.grid.person_label(line))
            self.sheet.warn(f'"{label}" holds a sum or a check, not results, and is left out.')
        self.people = [person for person in self.people if person not in dropped]

    def _check_for_missed_players(self, lines: list[int]) -> None:
        """Stop at a line that was taken for words or a summary, if the nights seem to lack it."""
        grid, sheet, gaps = self.grid, self.sheet, self._gaps()
        for line in lines:
            label = sheet.cell(*grid.person_label(line))
            places = {
                d: at for d in gaps if not is_blank(sheet.cell(*(at := grid.turned(d, line))))
            }
            found = [(gaps[day], self.amounts.peek(*at)) for day, at in places.items()]
            if not label or headings.may_be_nickname(label):
                if 2 * sum(bool(n and abs(gap + n) < NOISE) for gap, n in found) <= len(found):
                    continue
                if label:
                    sheet.ask_if_player(label)
                else:
                    fault = "needs the name of whoever has those figures."
                    sheet.stop(sheet.bad(*grid.person_label(line), fault))
            elif not self._is_aside(label) and all(abs(gap) > NOISE for gap, _ in found):
                fault = f'is not an amount. Put a number there, or use --ignore "{label}".'
                words = (at for at in places.values() if not is_amount(sheet.cell(*at)))
                if word := next(words, None):
                    sheet.stop(sheet.bad(*word, fault))

    def _check_for_missed_nights(self, lines: list[int]) -> None:
        """Stop at an undated line among the nights that adds up to nothing and is no subtotal."""
        grid, sheet, nets = self.grid, self.sheet, self.nets
        first, last = min(nets, default=0), max(nets, default=0)
        for line in lines:
            label = sheet.cell(*grid.night_label(line))
            labels = sheet.rows[line][:20] if grid.nights_down else [label]
            words = (label for label in labels if not is_amount(label))
            if not first < line < last or any(map(headings.hints_at_total, words)):
                continue
            own = {p: n for p in self.people if (n := self.amounts.peek(*grid.turned(line, p)))}
            if not own or not adds_up(own.values()) or (label and headings.may_be_net_total(label)):
                continue
            runs = [d for d in reversed(nets) if d < line], [d for d in nets if d > line]
            who, net = next(iter(own.items()))
            sums = (n for run in runs for n in accumulate(nets[d].get(who, ZERO) for d in run))
            if all(abs(sum_ - net) > NOISE for sum_ in sums):
                fault = "needs the date of that night. If those figures are no night, delete them."
                sheet.stop(sheet.bad(*grid.night_label(line), fault))

    def _totals(self, lines: list[int], names: dict[int, str]) -> Iterator[StatedTotals]:
        """Those of these lines, and of the rows above the headings, that may be totals."""
        grid, sheet = self.grid, self.sheet
        above = list(range(grid.header))[-5:] if grid.nights_down else []
        filled = [line for line in lines if any(sheet.rows[line])] if grid.nights_down else []
        for line in above + lines[:20] + lines[20:][-20:]:
            labels = [sheet.cell(*grid.night_label(line))]
            labels += sheet.rows[line][: min(names)] if grid.nights_down else []
            sure = any(map(headings.is_net_total, labels))
            if sure or headings.may_be_net_total(labels[0]):
                stated: dict[str, Decimal] = {}
                for person, name in names.items():
                    if (total := self.amounts.peek(*grid.turned(line, person))) is not None:
                        stated[name] = stated.get(name, ZERO) + total
                if line in above:
                    sure &= len(stated) == len(names)
                elif filled == [line] and not any(labels):
                    # A lone last row that adds up is the totals, or a night without a date.
                    sure = any(stated.values()) and adds_up(stated.values())
                sure = sure and not self.days[0] < line < self.days[-1]
                yield StatedTotals(grid.night_line(line), sure, stated)


def _is_figure(cell: str) -> bool:
    return is_amount(cell) or is_even(cell) or is_error(cell)


def _as_one(hands: list[SheetNight]) -> list[SheetNight]:
    """A score pad's hands, added up as one night."""
    for hand in hands[1:]:
        for result in hand.results.values():
            hands[0].add(result)
    return hands[:1]
