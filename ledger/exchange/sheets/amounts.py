"""Amounts as sheets spell them. What one cell leaves open, the others may settle."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ledger.exchange.sheets.options import Unclear
from ledger.exchange.sheets.sheet import Number, Sheet

CODES = "usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|isk|pln|czk|huf|jpy|cny|inr|brl|mxn|zar|sgd|hkd"
_SIGN = re.compile(rf"(?:us|ca|au|nz|[acr])?\$|[€£¥₹₩₫₽₺₪₱]|{CODES}|kr\.?|zł|kč|fr\.|rs\.?")
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_NOTHING = re.compile(r"[-\s]*|n/?a|x|dnp|absent|away", re.IGNORECASE)
_FIGURE = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[., '’])(?:\d{2,3}(?P=group))*\d{3}|\d*)"
    r"(?:(?P<point>[.,])(?P<part>\d*))?(?P<power>e[-+]?\d{1,2})?"
)


class _Spelt(NamedTuple):
    """`point` is the decimal mark that the cell shows the file to use. If instead it has a
    `doubtful` mark, as 1,200 does, `value` takes that for thousands."""

    value: Decimal
    sign: str
    point: str = ""
    doubtful: str = ""


@lru_cache(maxsize=4096)
def _spelt(cell: str) -> _Spelt | None:
    if len(cell) > 50:
        return None
    text = unicodedata.normalize("NFKC", cell).translate(_DASHES).lower().lstrip("'")
    sign = found[0] if (found := _SIGN.search(text)) else ""
    text = re.sub(r"(?<=\d)[.,]-$", "", text.replace(sign, "", 1).strip())
    loss = re.fullmatch(r"\((.*)\)|-(.*)|(.*)-", text)
    text = ("".join(loss.groups("")) if loss else text.removeprefix("+")).strip()
    figure = _FIGURE.fullmatch(text)
    if not figure or not (figure["whole"] or figure["part"]):
        return None
    group, point = figure["group"], figure["point"]
    if group and (group == point or (group != "," and re.search(r"\D\d\d\D", figure["whole"]))):
        return None
    digits = re.sub(r"\D", "", figure["whole"])
    value = Decimal(f"{'-' if loss else ''}0{digits}.{figure['part'] or ''}{figure['power'] or ''}")
    if point or group not in (".", ","):
        return _Spelt(value, sign, point or "")
    if text.count(group) == 1 and not (group == "," and sign in ("$", "£")):
        return _Spelt(value, sign, doubtful=group)
    return _Spelt(value, sign, "." if group == "," else ",")


def is_amount(cell: str) -> bool:
    return _spelt(cell) is not None


def is_blank(cell: str) -> bool:
    """Empty, or one of the ways to write that there is nothing here."""
    return bool(_NOTHING.fullmatch(_SIGN.sub("", cell).translate(_DASHES)))


def _implied_point(seen: list[_Spelt]) -> set[str]:
    """1,200 beside 50 is in thousands: three decimals would be written on both, or on neither."""
    plain = [abs(spelt.value) for spelt in seen if spelt.value and not spelt.doubtful]
    marks = {spelt.doubtful for spelt in seen if spelt.doubtful and not spelt.value % 10}
    return {".", ","} - marks if plain and max(plain) < 1000 and len(marks) == 1 else set()


class Amounts:
    """Reads the amounts of one sheet, of which `cells` are all that will be asked for."""

    def __init__(self, sheet: Sheet, cells: Iterable[str], decimal: str | None) -> None:
        self.sheet = sheet
        seen = [spelt for cell in cells if not isinstance(cell, Number) and (spelt := _spelt(cell))]
        self.signs = {spelt.sign.upper() for spelt in seen if spelt.sign}
        self.points = {spelt.point for spelt in seen if spelt.point} or _implied_point(seen)
        if decimal:
            self.points = {"," if decimal == "comma" else "."}

    def read(self, row: int, column: int | None) -> Decimal | None:
        cell = self.sheet.cell(row, column)
        if column is None or not cell:
            return None
        if not (spelt := _spelt(cell)):
            # A dash is a nought. A word such as n/a may hide a figure that nobody knew.
            if is_blank(cell) and not any(map(str.isalpha, _SIGN.sub("", cell))):
                return None
            raise self.sheet.bad(row, column, "is not an amount. Put a number there.")
        if abs(spelt.value) > 10**15:
            raise self.sheet.bad(row, column, "is too large to be an amount. Correct it.")
        if isinstance(cell, Number):
            return Decimal(cell)
        if spelt.doubtful and len(self.points) != 1:
            raise Unclear(
                f'{self.sheet.place(row, column)}: is "{cell}" {spelt.value:.0f} or '
                f"{spelt.value / 1000:.3f}? Decimals may follow a point or a comma.",
                "Say which with --decimal point or --decimal comma.",
                "decimal",
            )
        return spelt.value / 1000 if spelt.doubtful in self.points else spelt.value
