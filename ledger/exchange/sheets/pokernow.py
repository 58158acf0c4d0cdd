"""PokerNow's ledger: one game, with a row for each time that someone sat down."""

import datetime
from collections import defaultdict
from functools import cache
from hashlib import sha256
from itertools import product

from games.core.errors import Refusal
from games.core.names import clean_name, name_key
from ledger.exchange.sheets.amount_cells import ZERO, AmountCells, check_net
from ledger.exchange.sheets.cross_checks import without_repeats
from ledger.exchange.sheets.date_cells import check_year, read_dates, time_in
from ledger.exchange.sheets.headings import is_total, key
from ledger.exchange.sheets.results import SheetNight, SheetReading, SheetResult
from ledger.exchange.sheets.sheet import Sheet

# In place of what a sitting ended with, while it has not.
_SEATED = -1
# In place of times that are not given: later than any that is.
_NO_START, _NO_END = 2**40, 2**41
_FIGURES = ("buyin", "buyout", "stack", "nitescrow", "net")
_NEEDED = ("player_nickname", "player_id", "session_start_at", "session_end_at", *_FIGURES[:3])


def find_ledger(sheet: Sheet) -> int | None:
    """The row of PokerNow's headings."""
    for row in sheet.header_rows():
        keys = set(map(key, sheet.rows[row]))
        if {"entry", "at", "order"} <= keys:
            raise Refusal(
                f"{sheet.title} is PokerNow's log of hands. Download the game's ledger instead."
            )
        if {"playerid", "buyout"} <= keys and ("sessionstartat" in keys or "date" not in keys):
            return row
    return None


def read_ledger(sheet: Sheet, header: int) -> SheetReading:
    at = {key(heading): column for column, heading in enumerate(sheet.rows[header])}
    if missing := [heading for heading in _NEEDED if key(heading) not in at]:
        raise Refusal(f"{sheet.title} lacks PokerNow's column {missing[0]}. Download it again.")
    if sheet.options.unit is None:
        sheet.ask(
            f"{sheet.title} is a PokerNow ledger, which states no unit. What is 1 in it worth?",
            "Say so with --unit: 0.01 if 2500 means 25.00, or 1 if it means 2,500.",
            "unit",
        )
    nickname, id_, start, end = (at[key(heading)] for heading in _NEEDED[:4])
    rows = _sittings(sheet, header, nickname, id_, at["buyin"])
    wanted = {row: tuple(sheet.rows[row]) for row in rows if not sheet.is_ignored(row)}
    rows = without_repeats(sheet, wanted)
    if not rows:
        raise Refusal(f"{sheet.title} has headings but no results under them.")
    cells = (sheet.cell(row, at.get(heading)) for row in rows for heading in _FIGURES)
    amounts = AmountCells(sheet, cells)
    times = _times(sheet, [(r, c) for r in rows for c in (start, end) if sheet.cell(r, c)])
    # Without a start, a sitting is placed by its end; with neither, it is still going on.
    began = {r: times.get((r, start)) or times.get((r, end)) or _NO_START for r in rows}
    spans = {row: (began[row], times.get((row, end), _NO_END)) for row in rows}
    named = _naming_rows(sheet, spans, nickname, id_)
    night = SheetNight(sheet.options.date or _day(sheet, times))
    sheet.heed("date")
    timed = any((row, start) in times for row in rows)
    sittings: dict[str, tuple[int, int]] = {}
    for row in sorted(rows, key=lambda row: -began[row]):
        bought, *outs, net = (amounts.read(row, at.get(heading)) for heading in _FIGURES)
        bought, cashed, who = bought or ZERO, sum(filter(None, outs), ZERO), sheet.cell(row, id_)
        check_net(sheet, row, net, cashed - bought)
        name = _name(sheet, named[row], nickname)
        night.add(SheetResult(name, bought, cashed, (who,) if who else ()))
        if (row, start) in times or not timed:
            mark = f"{who} {times[row, start]}" if timed else f"{night.date} {who}"
            mark = sha256(mark.encode()).hexdigest()[:12]
            put_in, left = sittings.get(mark, (0, 0))
            ended = (row, end) in times and left != _SEATED
            sittings[mark] = put_in + int(bought), left + int(cashed) if ended else _SEATED
    night.sittings = tuple(sorted(sittings))
    total = int(sum(result.bought for result in night.results.values()))
    each = (figure for mark in night.sittings for figure in sittings[mark])
    night.progress = (max(times.values(), default=0), len(rows), len(times), total, *each)
    seated = sum((row, end) not in times for row in rows)
    how = f"a PokerNow ledger of {len(rows)} sittings, {seated} of them still seated"
    return SheetReading(sheet, how, [night], amounts.signs)


def can_grow(
    old: tuple[tuple[str, ...], tuple[int, ...]], new: tuple[tuple[str, ...], tuple[int, ...]]
) -> bool:
    """Whether one export of a game, as sittings and progress, can have led to another: buy-ins
    never fall, and a sitting that had ended stays as it was."""
    before, after = (
        dict(zip(marks, zip(figures[4::2], figures[5::2], strict=True), strict=False))
        for marks, figures in (old, new)
    )
    if any(a > b for a, b in zip(old[1][:4], new[1][:4], strict=True)) or {*old[0]} - {*new[0]}:
        return False
    # The first release kept no figures for each sitting.
    return all(
        after[mark][0] >= bought if left == _SEATED else after[mark] == (bought, left)
        for mark, (bought, left) in before.items()
        if mark in after
    )


def _naming_rows(
    sheet: Sheet, spans: dict[int, tuple[int, int]], nickname: int, id_: int
) -> dict[int, int]:
    """The row whose nickname each sitting goes by: the latest at its id, unless those two
    nicknames sat at the table together, when one has borrowed the other's device."""
    latest = {sheet.cell(r, id_): r for r in sorted(spans, key=lambda r: (spans[r][0], -r))}
    rows_of = defaultdict(list)
    for row in spans:
        rows_of[name_key(sheet.cell(row, nickname))].append(row)

    @cache
    def met(one: str, other: str) -> set[bool]:
        """For each time that two nicknames sat together, whether they were on one id."""
        ways = set()
        for a, b in product(rows_of[one][:20], rows_of[other][:20]) if one != other else ():
            since, until = max(spans[a][0], spans[b][0]), min(spans[a][1], spans[b][1])
            one_id = sheet.cell(a, id_) == sheet.cell(b, id_)
            # A sitting without times may follow any other at its own id.
            if since < until and not (one_id and since == _NO_START):
                ways.add(one_id)
        return ways

    named = {}
    for row in spans:
        last = latest[sheet.cell(row, id_)] if sheet.cell(row, id_) else row
        own, later = sheet.cell(row, nickname), sheet.cell(last, nickname)
        ways = met(name_key(own), name_key(later))
        named[row] = row if ways else last
        if ways == {True}:
            told = f"{own} and {later} sat at once on one PokerNow id, and are taken as two."
            sheet.warn(f'{told} If not: --same "{own}={later}".')
    return named


def _sittings(sheet: Sheet, header: int, nickname: int, id_: int, buy_in: int) -> list[int]:
    rows = []
    for row in range(header + 1, len(sheet.rows)):
        name = sheet.cell(row, nickname)
        person = sheet.cell(row, id_) or (name and sheet.cell(row, buy_in) and not is_total(name))
        if person and sheet.rows[row] != sheet.rows[header]:
            sheet.check_width(row, header)
            if len(sheet.rows[row]) < len(_NEEDED):
                raise Refusal(f"{sheet.place(row)} is cut short. Download it again.")
            rows.append(row)
    return rows


def _name(sheet: Sheet, row: int, column: int) -> str:
    """A nickname as a name. PokerNow allows some that a book does not, such as 420."""
    nickname = sheet.cell(row, column)
    try:
        return sheet.name(row, column)
    except Refusal:
        if not nickname or not nickname.isprintable() or len(nickname) > 40:
            raise
        return clean_name(f"{nickname} (PokerNow)")


def _times(sheet: Sheet, places: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Whole minutes since 1970, which is as much as a spreadsheet is sure to keep."""
    times, respelt = {}, []
    for place in places:
        try:
            moment = datetime.datetime.fromisoformat(sheet.cell(*place))
        except ValueError:
            respelt.append(place)
        else:
            check_year(sheet, place, moment.year)
            times[place] = moment.replace(tzinfo=moment.tzinfo or datetime.UTC)
    dates = read_dates(sheet, respelt)
    for place in respelt:
        cell = sheet.cell(*place)
        times[place] = datetime.datetime.combine(dates[cell], time_in(cell), datetime.UTC)
    return {place: int(moment.timestamp()) // 60 for place, moment in times.items()}


def _day(sheet: Sheet, times: dict[tuple[int, int], int]) -> datetime.date:
    """The day on which the game began, by this computer's clock."""
    if not times:
        sheet.ask(f"{sheet.title} has no times. When was the game?", "Give --date.", "date")
    return datetime.date.fromtimestamp(max(0, min(times.values(), default=0)) * 60)
