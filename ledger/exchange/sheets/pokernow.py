"""PokerNow's ledger: one game, with a row for each time that someone sat down."""

import datetime
from hashlib import sha256

from games.core.errors import Refusal
from games.core.names import clean_name
from ledger.exchange.sheets.amounts import Amounts
from ledger.exchange.sheets.columns import header_rows
from ledger.exchange.sheets.dates import check_year, read_dates, time_in
from ledger.exchange.sheets.figures import NOISE, ZERO, contradiction
from ledger.exchange.sheets.headings import is_total, key
from ledger.exchange.sheets.options import ImportOptions, Unclear
from ledger.exchange.sheets.sheet import Played, Reading, Result, Sheet

_FIGURES = ("buyin", "buyout", "stack", "net")
_NEEDED = ("player_nickname", "player_id", "session_start_at", "session_end_at", *_FIGURES[:3])


def find_ledger(sheet: Sheet, options: ImportOptions) -> int | None:
    """The row of PokerNow's headings."""
    rows = header_rows(sheet, options)
    return next((r for r in rows if {"playerid", "buyout"} <= set(map(key, sheet.rows[r]))), None)


def read_ledger(sheet: Sheet, header: int, options: ImportOptions) -> Reading:
    at = {key(heading): column for column, heading in enumerate(sheet.rows[header])}
    if missing := [heading for heading in _NEEDED if key(heading) not in at]:
        raise Refusal(f"{sheet.title} lacks PokerNow's column {missing[0]}. Download it again.")
    if options.unit is None:
        raise Unclear(
            f"{sheet.title} is a PokerNow ledger, which states no unit. What is 1 in it worth?",
            "Say so with --unit: 0.01 if 2500 means 25.00, or 1 if it means 2,500.",
            "unit",
        )
    nickname, id_, start, end = (at[key(heading)] for heading in _NEEDED[:4])
    rows = _sittings(sheet, header, nickname, id_, at["buyin"])
    cells = (sheet.cell(row, at.get(heading)) for row in rows for heading in _FIGURES)
    amounts = Amounts(sheet, cells, options.decimal)
    times = _times(sheet, [(r, c) for r in rows for c in (start, end) if sheet.cell(r, c)], options)
    # Without a start, a sitting is placed by its end; with neither, it is still going on.
    began = {r: times.get((r, start)) or times.get((r, end)) or 2**40 for r in rows}
    latest = {sheet.cell(r, id_): r for r in sorted(rows, key=lambda r: (began[r], -r))}
    night = Played(options.date or _day(sheet, times))
    for row in sorted(rows, key=lambda row: -began[row]):
        bought, out, stack, net = (amounts.read(row, at.get(heading)) for heading in _FIGURES)
        bought, cashed, who = bought or ZERO, (out or ZERO) + (stack or ZERO), sheet.cell(row, id_)
        if net is not None and abs(cashed - bought - net) > NOISE:
            sheet.warn(contradiction(net, cashed - bought), row)
        name = _name(sheet, latest[who], nickname) if who else _name(sheet, row, nickname)
        night.add(Result(name, bought, cashed, (who,) if who else ()))
    marks = {f"{sheet.cell(r, id_)} {times[r, start]}" for r in rows if (r, start) in times}
    marks = marks or {f"{night.date} {who}" for who in latest}
    night.sittings = tuple(sorted(sha256(mark.encode()).hexdigest()[:12] for mark in marks))
    total = int(sum(result.bought for result in night.results.values()))
    night.progress = (max(times.values(), default=0), len(rows), len(times), total)
    seated = sum((row, end) not in times for row in rows)
    how = f"a PokerNow ledger of {len(rows)} sittings, {seated} of them still seated"
    return Reading(sheet, how, [night], amounts.signs)


def _sittings(sheet: Sheet, header: int, nickname: int, id_: int, buy_in: int) -> list[int]:
    rows = []
    for row in range(header + 1, len(sheet.rows)):
        name = sheet.cell(row, nickname)
        person = sheet.cell(row, id_) or (name and sheet.cell(row, buy_in) and not is_total(name))
        if person and sheet.rows[row] != sheet.rows[header]:
            sheet.check_width(row, header)
            if len(sheet.rows[row]) < len(_NEEDED):
                raise Refusal(f"{sheet.title}, row {row + 1} is cut short. Download it again.")
            rows.append(row)
    if not rows:
        raise Refusal(f"{sheet.title} has headings but no results under them.")
    return rows


def _name(sheet: Sheet, row: int, column: int) -> str:
    """PokerNow allows nicknames that a book does not, such as 420."""
    nickname = sheet.cell(row, column)
    try:
        return sheet.name(row, column)
    except Refusal:
        if not nickname or not nickname.isprintable() or len(nickname) > 40:
            raise
        return clean_name(f"{nickname} (PokerNow)")


def _times(
    sheet: Sheet, places: list[tuple[int, int]], options: ImportOptions
) -> dict[tuple[int, int], int]:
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
    dates = read_dates(sheet, respelt, options)
    for place in respelt:
        cell = sheet.cell(*place)
        times[place] = datetime.datetime.combine(dates[cell], time_in(cell), datetime.UTC)
    return {place: int(moment.timestamp()) // 60 for place, moment in times.items()}


def _day(sheet: Sheet, times: dict[tuple[int, int], int]) -> datetime.date:
    """The day on which the game began, by this computer's clock."""
    if not times:
        raise Unclear(f"{sheet.title} has no times. When was the game?", "Give --date.", "date")
    return datetime.date.fromtimestamp(max(0, min(times.values())) * 60)
