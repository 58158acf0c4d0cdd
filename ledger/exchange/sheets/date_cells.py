"""Dates as sheets spell them. One date can settle the order of day and month for the rest."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ledger.exchange.sheets.headings import hints_at_total, is_payment, likely_role
from ledger.exchange.sheets.sheet import Sheet

_MONTHS = (
    "january januar januari janvier enero gennaio janeiro",
    "february februar februari fevrier febrero febbraio fevereiro",
    "march marz mrz maart mrt mars marts marzo marco",
    "april avril abril aprile",
    "may mai mei maj mayo maggio maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august augustus augusti aout agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
# A leap year, which stands in for one that has yet to be asked for.
_ANY_YEAR = 2000
_FILLERS = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|st|nd|rd|th|of|the|at|de|er"
    r"|mo|di|mi|do|fr|sa|so|\w+(tag|dag)|mittwoch|(lun|mar|mercre|jeu|vendre|same)di|dimanche"
)
_TIME = re.compile(
    r"(?<=\d{4}-\d\d-\d\d)[t_ ][0-2]\d[.h]?[0-5]\d$|"
    r"(?:t|\s+)\d{1,2}(?::\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\.?)?|\s*[ap]m)"
    r"\s*(?:z|utc|gmt|[a-z]{1,2}[sd]?t)?\s*(?:[-+]\d\d:?\d\d|[-+]\d\d)?$"
)
# What marks a second game on one day: `-1`, `(2)`, `#2`, `game 2`, `b`, `II`, `late`.
_GAME = re.compile(
    r"(?:[\s,_.#(–-]+(?:(?:game|g|session|table|part|no)[\s.#]*)?\d|(?<=\d)[a-d]"
    r"|[\s(–-]+(?:[a-d]|i{1,3}|early|late|[ap]m|(?:1st|2nd|3rd)(?: game)?))\)?$"
)
_COMPACT = re.compile(
    r"(20[0-3]\d)(0[1-9]|1[0-2])([0-2]\d|3[01])(?:[ t_-]?[0-2]\d:?[0-5]\d(?::?[0-5]\d)?z?)?"
)


class _Spelt(NamedTuple):
    """Month and day, unless `either` says that they are merely the first number and the second.
    `short` is three small numbers with dashes, where the year too could be at either end."""

    year: int | None
    first: int
    second: int
    either: bool = False
    short: bool = False
    game: str = ""


def _month(word: str) -> int | None:
    months = [n for n, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}"]
    return months[0] if len(word) > 2 and len(months) == 1 else None


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


@lru_cache(maxsize=4096)
def _spelt(cell: str) -> _Spelt | None:
    if len(cell) > 60:
        return None
    text = unicodedata.normalize("NFKD", cell.lower())
    if (spelt := _day(text)) or not (game := _GAME.search(text)):
        return spelt
    spelt = _day(text[: game.start()])
    return spelt and spelt._replace(game=game[0])


def _day(text: str) -> _Spelt | None:
    if found := _COMPACT.fullmatch(text):
        return _Spelt(int(found[1]), int(found[2]), int(found[3]))
    text = re.sub(r"^(game|night|week|session) ?#?\d{1,3}[\s:(–-]+", "", text)
    text = re.sub("[年月日]", "/", re.sub("[\u0300-\u036f]", "", _TIME.sub("", text)))
    if not re.fullmatch(r"[\w'(][\w\s.,/'()-]*", text) or re.fullmatch(r"\(?\d+[.,]\d+[)-]?", text):
        return None
    words = [word for word in re.findall(r"[^\W\d]+", text) if not _FILLERS.fullmatch(word)]
    numbers = re.findall(r"\d+", text)
    shape = "".join("Y" if len(n) == 4 else "n" if len(n) < 3 else "?" for n in numbers)
    if words:
        month = _month(words[0]) if len(words) == 1 else None
        if not month or shape not in ("n", "nY", "Yn", "nn"):
            return None
        day, *year = numbers[::-1] if shape == "Yn" else numbers
        if year and len(year[0]) == 1:
            return None
        return _Spelt(_year(year[0]) if year else None, month, int(day))
    if shape == "Ynn":
        return _Spelt(int(numbers[0]), int(numbers[1]), int(numbers[2]))
    if shape not in ("nnY", "nnn", "nn"):
        return None
    # A short year has two digits, and follows the same mark as the number before it.
    marks = {mark.strip() for mark in re.findall(r"(?<=\d)\D+(?=\d)", text)}
    if shape == "nnn" and (len(numbers[2]) == 1 or len(marks) > 1):
        return None
    stated = _year(numbers[2]) if numbers[2:] else None
    return _Spelt(stated, int(numbers[0]), int(numbers[1]), True, shape == "nnn" and "-" in text)


def _under_heading(cell: str) -> _Spelt | None:
    """In a column of dates a bare number is one too: 20250124, 250124, a day count or a Unix
    time. And a date may have a remark after it."""
    if not cell[:5].isdecimal():
        return _spelt(cell) or _with_remark(cell)
    if found := re.fullmatch(r"([0-3]?\d)([0-3]\d)((?:19|20)\d\d)", cell):
        return _Spelt(int(found[3]), int(found[1]), int(found[2]), either=True)
    if found := re.fullmatch(r"(\d\d)([0-3]\d)(\d\d)", cell):
        return _Spelt(_year(found[3]), int(found[1]), int(found[2]), either=True, short=True)
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", cell):
        return _Spelt(int(found[1]), int(found[2]), int(found[3]))
    if found := re.fullmatch(r"([345]\d{4})([.,]\d+)?", cell):
        day = datetime.date(1899, 12, 30) + datetime.timedelta(int(found[1]))
        return _Spelt(day.year, day.month, day.day)
    if found := re.fullmatch(r"(1\d{9})(\d{3})?", cell):
        day = datetime.date.fromtimestamp(int(found[1]))
        return _Spelt(day.year, day.month, day.day)
    return _spelt(cell) or _with_remark(cell)


@lru_cache(maxsize=4096)
def _with_remark(cell: str) -> _Spelt | None:
    """`Jan 21 (Bob's)` is a night, but `Jan 21 buy-in` and `Jan 21 total` are not."""
    for gap in reversed(list(re.finditer(r"[\s,:(–-]+(?=[^\W\d]\D*$)", cell[:100]))):
        if spelt := _spelt(cell[: gap.start()]):
            remark = cell[gap.end() :].rstrip(")").lower()
            other = likely_role(remark) or hints_at_total(remark) or is_payment(remark)
            return None if other or re.search(r"\d", remark) else spelt._replace(game=remark)
    return None


def is_date(cell: str) -> bool:
    return _spelt(cell) is not None


def is_day(cell: str) -> bool:
    """Whether this would do in a column that is known to hold dates."""
    return _under_heading(cell) is not None


def game_in(cell: str) -> str:
    """The mark after a date that tells one of that day's games from another."""
    return spelt.game if (spelt := _under_heading(cell)) else ""


def whole_date(text: str) -> datetime.date | None:
    """The date, if the text gives all of it beyond doubt."""
    spelt = _spelt(text)
    if not spelt or not spelt.year or spelt.short:
        return None
    month, day = sorted(spelt[1:3]) if spelt.either else spelt[1:3]
    try:
        doubt = spelt.either and month < day <= 12
        return None if doubt else datetime.date(spelt.year, month, day)
    except ValueError:
        return None


def read_dates(sheet: Sheet, places: Iterable[tuple[int, int]]) -> dict[str, datetime.date]:
    """What each spelling in these cells means."""
    found: dict[str, tuple[_Spelt, tuple[int, int]]] = {}
    for place in places:
        if (cell := sheet.cell(*place)) not in found:
            if not (spelt := _under_heading(cell)):
                raise sheet.bad(*place, "is not a date. Write it like 2025-01-24.")
            found[cell] = spelt, place
    order = sheet.options.date_order or _order(sheet, found)
    dates, yearless = {}, {}
    for cell, ((year, month, day, either, *_), place) in found.items():
        if either:
            sheet.heed("date_order")
        if either and order == "ymd" and year:
            year, month, day = _year(str(month)), day, year % 100
        elif either and order == "dmy":
            month, day = day, month
        if year is None:
            yearless[cell] = place
            sheet.heed("year")
            if not sheet.options.year:
                question = f'{sheet.place(*place)}: "{cell}" has no year. Which year is it?'
                sheet.ask(question, "Give it with --year.", "year")
        try:
            dates[cell] = datetime.date(year or sheet.options.year or _ANY_YEAR, month, day)
        except ValueError:
            raise sheet.bad(*place, "is no day of the calendar. Correct it.") from None
        check_year(sheet, place, dates[cell].year)
    _turn_years(sheet, dates, yearless)
    return dates


def check_year(sheet: Sheet, place: tuple[int, int], year: int) -> None:
    if not 1900 < year < 2200:
        raise sheet.bad(*place, "has an unlikely year. Correct it.")


def _order(sheet: Sheet, found: dict[str, tuple[_Spelt, tuple[int, int]]]) -> str:
    """The order of day and month, which is asked for if no date shows it."""
    open_ = {cell: spelt for cell, (spelt, _) in found.items() if spelt.either}
    day_first = next((cell for cell, s in open_.items() if s.second <= 12 < s.first), None)
    month_first = next((cell for cell, s in open_.items() if s.first <= 12 < s.second), None)
    if day_first and month_first:
        fault = f'has the month first, but "{day_first}" has the day first. Write them alike.'
        raise sheet.bad(*found[month_first][1], fault)
    if month_first:
        return "mdy"
    short = next((cell for cell, s in open_.items() if s.short), None)
    doubt = next((cell for cell, s in open_.items() if 12 >= s.first != s.second), None)
    if cell := short or (None if day_first else doubt):
        sheet.ask(
            f'{sheet.place(*found[cell][1])}: in "{cell}", which is the day and which the month?',
            "Say so with --date-order dmy (day first), mdy (month first) or ymd.",
            "date_order",
        )
        return "ymd" if any(spelt.first > 31 for spelt in open_.values()) else "dmy"
    return "dmy"


def _turn_years(
    sheet: Sheet, dates: dict[str, datetime.date], places: dict[str, tuple[int, int]]
) -> None:
    """Move on the year where a season without years runs through New Year. --year is that of its
    earliest night."""
    yearless = list(places)
    steps = [(dates[b] - dates[a]).days for a, b in pairwise(yearless)]
    if sum(-1 if (step < 0) != (abs(step) > 240) else 1 for step in steps) < 0:
        yearless, steps = yearless[::-1], [-step for step in steps[::-1]]
    turns = 0
    for cell, step in zip(yearless[1:], steps, strict=True):
        turns += step < -240
        if turns:
            day = dates[cell]
            check_year(sheet, places[cell], day.year + turns)
            dates[cell] = day.replace(year=day.year + turns, day=1) + (day - day.replace(day=1))
            if step < -240:
                sheet.warn(f'the year turns at "{cell}", which is taken as {dates[cell]}.')


def only_date(sheet: Sheet) -> datetime.date:
    """The date of a sheet that is one night."""
    sheet.heed("date")
    if date := sheet.options.date or whole_date(sheet.tab):
        return date
    question = f"{sheet.title} has no dates. When was the night?"
    sheet.ask(question, "Give --date, or name a column of dates with --date-column.", "date")
    return datetime.date(_ANY_YEAR, 1, 1)


def time_in(cell: str) -> datetime.time:
    """The time of day after a date, or midnight."""
    found = re.search(r"([01]?\d|2[0-3]):([0-5]\d)[\d:.]*\s*([ap]m)?", cell.lower())
    if not found:
        return datetime.time()
    hour = int(found[1]) % 12 + 12 * (found[3] == "pm") if found[3] else int(found[1])
    return datetime.time(hour, int(found[2]))
