"""The one parser of amounts, for what a host types and for what a sheet holds."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

# The currencies that each sign can stand for, the likeliest first.
SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD MXN ARS BBD BMD BRL BSD BZD CLP COP DOP FJD JMD NAD TTD TWD UYU",
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "MX$": "MXN",
    "NT$": "TWD",
    "R$": "BRL",
    "€": "EUR",
    "£": "GBP EGP GIP",
    "¥": "JPY CNY",
    "₹": "INR",
    "₩": "KRW",
    "₫": "VND",
    "₽": "RUB",
    "₺": "TRY",
    "₪": "ILS",
    "₱": "PHP",
    "₴": "UAH",
    "₦": "NGN",
    "฿": "THB",
    "KR": "SEK NOK DKK ISK",
    "ZŁ": "PLN",
    "KČ": "CZK",
    "FR.": "CHF",
    "RS": "INR PKR LKR NPR",
}
SIGNS |= {"KR.": SIGNS["KR"], "RS.": SIGNS["RS"]}
# Codes that are known on sight. Any other three letters may as well be a month or a name.
CODES = "usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|isk|pln|czk|huf|jpy|cny|inr|brl|mxn|zar|sgd|hkd"
DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))

_SIGN = "|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))
KNOWN_MARK = re.compile(f"{CODES}|{_SIGN}", re.IGNORECASE)
_MARK = re.compile(f"[A-Z]{{3}}|{_SIGN}|[¢-¥֏؋৳៛\u20a0-\u20cf]")
_FIGURE = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[., '’])(?:\d{2,3}(?P=group))*\d{3}|\d*)"
    r"(?:(?P<point>[.,])(?P<part>\d*))?(?P<power>E[-+]?\d{1,2})?"
)


class Written(NamedTuple):
    """An amount, and how it was written. `mark` is its currency sign or code, in capitals.
    `point` is the decimal mark that it shows its writer to use. If instead it has a `doubtful`
    mark, as 1,200 does, `value` takes that for thousands."""

    value: Decimal
    mark: str
    point: str = ""
    doubtful: str = ""
    exponent: bool = False


def split_mark(text: str) -> tuple[str, str]:
    """The first currency sign or code in some text, and the text without it."""
    text = unicodedata.normalize("NFKC", text).translate(DASHES).upper().strip().lstrip("'")
    if not (found := _MARK.search(text)):
        return "", text
    before, after = text[: found.start()], text[found.end() :]
    # Left in, so that 12€50 is never read as 1250.
    inside = any(map(str.isdecimal, before)) and any(map(str.isdecimal, after))
    return found[0], text if inside else (before + after).strip()


@lru_cache(maxsize=4096)
def parse_amount(text: str) -> Written | None:
    """Read an amount such as `12,50`, `-$1,204.10`, `(5)` or `5,- kr`. None if it is not one."""
    if len(text) > 50:
        return None
    mark, text = split_mark(text)
    text = re.sub(r"(?<=\d)[.,]-$", "", text)
    loss = re.fullmatch(r"\((.*)\)|-(.*)|(.*)-", text)
    text = ("".join(loss.groups("")) if loss else text.removeprefix("+")).strip()
    figure = _FIGURE.fullmatch(text)
    if not figure or not (figure["whole"] or figure["part"]):
        return None
    group, point, power = figure["group"], figure["point"], figure["power"] or ""
    if group and (group == point or (group != "," and re.search(r"\D\d\d\D", figure["whole"]))):
        return None
    digits = re.sub(r"\D", "", figure["whole"])
    value = Decimal(f"{'-' if loss else ''}0{digits}.{figure['part'] or ''}{power}")
    written = Written(value, mark, point or "", exponent=bool(power))
    if point or group not in (".", ","):
        return written
    if text.count(group) == 1:
        return written._replace(doubtful=group)
    return written._replace(point="." if group == "," else ",")
