"""Reading a grid of nets. The figures have the last word on which of its lines are players."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, combinations

from games.core.errors import Refusal
from ledger.exchange.sheets.amount_cells import (
    NOISE,
    ZERO,
    Amounts,
    is_amount,
    is_blank,
    stated_currency,
)
from ledger.exchange.sheets.cross_checks import StatedTotals, check_dates, checked, without_repeats
from ledger.exchange.sheets.date_cells import is_date, is_day, only_date, read_dates
from ledger.exchange.sheets.grid_finder import Grid
from ledger.exchange.sheets.groups import PlacedResult, check_payments, gather, is_ignored
from ledger.exchange.sheets.headings import (
    hints_at_total,
    is_group,
    is_net_total,
    is_remark,
    is_summary,
    is_total,
    key,
    may_be_net_total,
    may_be_nickname,
    role_of,
)
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.player_row_columns import FLAGS, ignored_columns
from ledger.exchange.sheets.sheet import (
    Sheet,
    SheetNight,
    SheetReading,
    SheetResult,
    is_error,
    letters,
)

# For each night's line, the net on each player's line.
Nets = dict[int, dict[int, Decimal]]


def read_wide(grid: Grid, options: ImportOptions) -> SheetReading:
    sheet, heads = grid.sheet, _heads(grid)
    ignored = ignored_columns(sheet, grid.header, options)
    sheet.partial |= bool(ignored) and not grid.nights_down
    sheet.heeded.add("columns date" if grid.nights_down else "columns name")
    body = [r for r in range(grid.header + 1, len(sheet.rows)) if not is_ignored(sheet, r, options)]
    columns = _columns(grid, body, ignored)
    rows = _rows(grid, body, columns)
    spare = sorted(set(range(len(heads))) - {grid.side, *columns, *ignored})
    if not (grid.pad and grid.nights_down):
        rows = without_repeats(sheet, {row: tuple(sheet.rows[row]) for row in rows}, options)
    if grid.nights_down or not grid.pad:
        lines = {c: tuple(sheet.cell(r, c) for r in (grid.header, *rows)) for c in columns}
        columns = without_repeats(sheet, lines, options, across=True)
    days, people = (rows, columns) if grid.nights_down else (columns, rows)
    if len(people) < 2:
        raise _no_names(sheet)
    if grid.pad:
        dates = dict.fromkeys(days, only_date(sheet, options))
    else:
        spelt = read_dates(sheet, map(grid.night_label, days), options)
        dates = {day: spelt[sheet.cell(*grid.night_label(day))] for day in days}
    amounts = Amounts(sheet, (sheet.cell(r, c) for r in rows for c in columns), options.decimal)
    nets = _nets(grid, amounts, days, people)
    if not sheet.faulty:
        people = _without_sums(grid, nets, people)
        others = spare if grid.nights_down else sorted(set(body) - set(rows))
        _check_left_out(grid, amounts, nets, others[:50])
        if not any(net < 0 for night in nets.values() for net in night.values()):
            raise Refusal(f"{sheet.title}: nobody ever loses, so these are not nets. {FLAGS}")
    names = {person: sheet.name(*grid.person_label(person)) for person in people}
    results = [
        PlacedResult(grid.place(day, who)[0], day, dates[day], SheetResult.of_net(names[who], net))
        for day, night in nets.items()
        for who, net in night.items()
    ]
    nights = list(gather(sheet, grid.header, spare, results, options).values())
    if grid.nights_down:
        check_payments(sheet, nets, spare, options)
        if nights and grid.side >= 0 and not sheet.cell(rows[-1], grid.side):
            nights[-1].set_apart = bool(sheet.cell(rows[0], grid.side))
    else:
        for night in nights:
            assert isinstance(night.key, int)
            night.where, night.set_apart = sheet.line(night.key, across=True), False
    others = sorted(set(body) - set(rows)) if grid.nights_down else spare
    if not (grid.pad or sheet.faulty):
        _check_undated(grid, amounts, nets, others[:50], people)
    nights = checked(sheet, nights, list(_totals(grid, amounts, others, days, names)), options)
    check_dates(sheet, (night.date for night in nights), options)
    way = "players across" if grid.nights_down else "players down"
    how = f"a score pad of {len(nights)} hands, {way}" if grid.pad else f"a grid of nets, {way}"
    how += sheet.left_out([heads[c] for c in sorted({*spare, *ignored}) if heads[c]])
    currency = stated_currency(
        sheet, next((c for c in spare if key(heads[c]) == "currency"), None), rows
    )
    return SheetReading(
        sheet, how, _as_one(nights) if grid.pad else nights, amounts.signs, currency
    )


def _heads(grid: Grid) -> list[str]:
    width = max(map(len, grid.sheet.rows))
    return [grid.sheet.cell(grid.header, column) for column in range(width)]


def _as_one(hands: list[SheetNight]) -> list[SheetNight]:
    for hand in hands[1:]:
        for result in hand.results.values():
            hands[0].add(result)
    return hands[:1]


def _nets(grid: Grid, amounts: Amounts, days: list[int], people: list[int]) -> Nets:
    sheet, nets = grid.sheet, {}
    for day in days:
        places = ((person, grid.place(day, person)) for person in people)
        filled = ((who, at) for who, at in places if (x := sheet.cell(*at)) and not is_blank(x))
        night = {who: net for who, at in filled if (net := amounts.read(*at)) is not None}
        # A night that is still to come may show a formula's zeros.
        if any(night.values()):
            nets[day] = night
        elif night and not grid.pad:
            where = sheet.line(day, across=not grid.nights_down)
            sheet.warn(f"{where} has only noughts, and is left out.", kind="noughts")
    return nets


def _without_sums(grid: Grid, nets: Nets, people: list[int]) -> list[int]:
    """Whatever its heading, a line is nobody if it is always the sum of the others, or if they
    add up to nothing without it, as they do beside the money on the table."""
    gaps = {day: sum(night.values(), ZERO) for day, night in nets.items()}
    days_of: dict[int, list[int]] = {person: [] for person in people}
    for day, night in nets.items():
        for person in night:
            days_of[person].append(day)
    regulars = [p for p in reversed(people) if len(days_of[p]) > max(1, len(nets) // 2)]
    winners = [p for p in regulars if all(nets[day][p] >= 0 for day in days_of[p])]
    dropped: set[int] = set()
    # Several such lines, a pot and the hours played, say, hide one another.
    uneven = 2 * sum(abs(gap) > NOISE for gap in gaps.values()) > len(gaps)
    sizes = range(2, 5) if uneven and len(winners) < 7 else ()
    several = (lines for size in sizes for lines in combinations(winners, size))
    for lines in (*([person] for person in regulars), *several):
        if dropped.intersection(lines):
            continue
        days = {day for line in lines for day in days_of[line]}
        own = {day: sum((nets[day].get(line, ZERO) for line in lines), ZERO) for day in days}
        if not days or any(len(nets[day]) < len(lines) + 2 for day in days):
            continue
        spare = sum(abs(gaps[day] - net) < NOISE < abs(net) for day, net in own.items())
        sums = len(days) == len(nets) and all(abs(gaps[d] - 2 * own[d]) < NOISE for d in days)
        if 2 * spare > len(days) or sums:
            dropped.update(lines)
            for day in days:
                gaps[day] -= own[day]
                nets[day] = {who: net for who, net in nets[day].items() if who not in dropped}
    for line in sorted(dropped):
        label = grid.sheet.cell(*grid.person_label(line))
        grid.sheet.warn(f'"{label}" holds a sum or a check, not results, and is left out.')
    return [person for person in people if person not in dropped]


def _check_left_out(grid: Grid, amounts: Amounts, nets: Nets, lines: list[int]) -> None:
    """A line that was taken for words or a summary may be a player whom the nights lack."""
    sheet, gaps = grid.sheet, {day: sum(night.values(), ZERO) for day, night in nets.items()}
    for line in lines:
        label = sheet.cell(*grid.person_label(line))
        places = {d: at for d in nets if not is_blank(sheet.cell(*(at := grid.place(d, line))))}
        found = [(gaps[day], amounts.peek(*at)) for day, at in places.items()]
        if not label or may_be_nickname(label):
            if 2 * sum(bool(n and abs(gap + n) < NOISE) for gap, n in found) <= len(found):
                continue
            if label:
                sheet.ask_if_player(label)
            else:
                fault = "needs the name of whoever has those figures."
                sheet.stop(sheet.bad(*grid.person_label(line), fault))
        elif found and not _is_aside(sheet, label) and all(abs(gap) > NOISE for gap, _ in found):
            fault = f'is not an amount. Put a number there, or use --ignore "{label}".'
            words = (at for at in places.values() if not is_amount(sheet.cell(*at)))
            if word := next(words, None):
                sheet.stop(sheet.bad(*word, fault))


def _check_undated(
    grid: Grid, amounts: Amounts, nets: Nets, lines: list[int], people: list[int]
) -> None:
    """A line among the nights that adds up to nothing, and is no subtotal, is a night too."""
    sheet, first, last = grid.sheet, min(nets, default=0), max(nets, default=0)
    for line in lines:
        label = sheet.cell(*grid.night_label(line))
        labels = sheet.rows[line][:20] if grid.nights_down else [label]
        if not first < line < last or any(hints_at_total(x) for x in labels if not is_amount(x)):
            continue
        own = {who: n for who in people if (n := amounts.peek(*grid.place(line, who)))}
        if not own or abs(sum(own.values(), ZERO)) > NOISE or (label and may_be_net_total(label)):
            continue
        runs = [d for d in reversed(nets) if d < line], [d for d in nets if d > line]
        who, net = next(iter(own.items()))
        sums = (sum_ for run in runs for sum_ in accumulate(nets[d].get(who, ZERO) for d in run))
        if all(abs(sum_ - net) > NOISE for sum_ in sums):
            fault = "needs the date of that night. If those figures are no night, delete them."
            sheet.stop(sheet.bad(*grid.night_label(line), fault))


def _totals(
    grid: Grid, amounts: Amounts, lines: list[int], days: list[int], names: dict[int, str]
) -> Iterator[StatedTotals]:
    sheet = grid.sheet
    above = list(range(grid.header))[-5:] if grid.nights_down else []
    filled = [line for line in lines if any(sheet.rows[line])] if grid.nights_down else []
    for line in above + lines[:20] + lines[20:][-20:]:
        labels = [sheet.cell(*grid.night_label(line))]
        labels += sheet.rows[line][: min(names)] if grid.nights_down else []
        sure = any(map(is_net_total, labels))
        if sure or may_be_net_total(labels[0]):
            stated: dict[str, Decimal] = {}
            for person, name in names.items():
                if (total := amounts.peek(*grid.place(line, person))) is not None:
                    stated[name] = stated.get(name, ZERO) + total
            where = sheet.line(line, across=not grid.nights_down)
            if line in above:
                sure &= len(stated) == len(names)
            elif filled == [line] and not any(labels):
                # A lone last row that adds up to nothing is the totals, or a night without a date.
                sure = any(stated.values()) and abs(sum(stated.values(), ZERO)) < NOISE
            yield StatedTotals(where, sure and not days[0] < line < days[-1], stated)


def _no_names(sheet: Sheet) -> Refusal:
    return Refusal(
        f"{sheet.title} has no column of names. One person's diary cannot be imported, for a "
        f"night needs everyone's result. {FLAGS}"
    )


def _is_aside(sheet: Sheet, label: str) -> bool:
    """Whether this labels a summary or a remark, and nobody is known by it."""
    return (is_summary(label) or is_remark(label) or is_group(label)) and not sheet.is_player(label)


def _columns(grid: Grid, body: list[int], ignored: set[int]) -> list[int]:
    sheet, heads = grid.sheet, _heads(grid)
    roles = {known[0] for head in heads if (known := role_of(head))}
    if grid.nights_down and {"buy-in", "cash-out"} <= roles:
        raise _no_names(sheet)
    if grid.nights_down and not grid.pad:
        body = [row for row in body if is_day(x := sheet.cell(row, grid.side)) or is_error(x)]
    columns = []
    for column, head in enumerate(heads):
        cells = [cell for row in body if (cell := sheet.cell(row, column)) and not is_blank(cell)]
        if column == grid.side or column in ignored or not cells or _is_aside(sheet, head):
            continue
        figures = sum(is_amount(cell) or is_error(cell) for cell in cells)
        if not head and grid.header >= 0:
            if figures:
                sheet.warn(
                    f"column {letters(column)} has no heading, and is left out.", kind="unheaded"
                )
        elif grid.nights_down or grid.pad:
            if 2 * figures >= len(cells) and (grid.nights_down or column > grid.side):
                columns.append(column)
        elif is_date(head) or is_error(head) or any(map(str.isdigit, head)):
            columns.append(column)
        elif figures and not may_be_net_total(head):
            sheet.warn(
                f'"{head}" is not a date, so column {letters(column)} is left out.', kind="undated"
            )
    if grid.nights_down and "name" in roles and not grid.pad and _names_beside(grid, body, columns):
        raise Refusal(
            f"{sheet.title} has names, but no heading that is known for a buy-in, a "
            f"cash-out or a net (it has: {', '.join(filter(None, heads[:15]))}). {FLAGS}"
        )
    return columns


def _names_beside(grid: Grid, body: list[int], columns: list[int]) -> bool:
    """Beside a column of names, rows are players' unless they add up by themselves."""
    peek = Amounts(grid.sheet, (), None).peek
    rows = [[peek(row, column) or ZERO for column in columns] for row in body[:50]]
    return 2 * sum(any(row) and abs(sum(row, ZERO)) < NOISE for row in rows) <= len(rows)


def _rows(grid: Grid, body: list[int], columns: list[int]) -> list[int]:
    sheet, heads = grid.sheet, grid.sheet.rows[grid.header] if grid.header >= 0 else None
    rows: list[int] = []
    figured = (r for r in reversed(body) if any(is_amount(sheet.cell(r, c)) for c in columns))
    body_end, summed = next(figured, 0), False
    words = sorted(set(range(min(len(heads or ()), 20))) - {*columns, grid.side})
    words = [c for c in words if grid.nights_down or c < grid.side]
    for row in body:
        label = sheet.cell(row, grid.side)
        cells = [cell for c in columns if (cell := sheet.cell(row, c))]
        if sheet.rows[row] == heads or all(map(is_blank, cells)):
            continue
        figures = any(is_amount(cell) or is_error(cell) for cell in cells)
        if not rows and not figures and sum(map(bool, map(role_of, cells))) > 1:
            raise Refusal(
                f"{sheet.title}, row {row + 1}: a grid must have one net for each player and "
                "night, not columns for in and out. Save it so, or with a row for each player."
            )
        total = next(filter(is_total, (sheet.cell(row, c) for c in words)), "")
        if total or _is_aside(sheet, label) or (not figures and is_remark(label)):
            summed |= bool(rows) and is_total(label)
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
