"""The one parser of amounts, for what a host types and for what a sheet holds. It says only what
is written. What a doubtful mark or a foreign sign should lead to is for its callers to decide."""

import re
import unicodedata
from decimal import Decimal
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
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_FRACTIONS = {"¼": "25", "½": "5", "¾": "75"}

_SIGN = "|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))
# Slow to compile, so that is left until it is used.
_KNOWN_MARK = f"(?i){CODES}|{_SIGN}"
_MARK = re.compile(f"[A-Z]{{3}}|{_SIGN}|[¢-¥֏؋৳៛\u20a0-\u20cf]")
# Most amounts, which need none of the general work.
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:(\.)[0-9]{1,2})?")
_FIGURE = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[., '’])(?:\d{2,3}(?P=group))*\d{3}(?!E)|\d*)"
    r"(?:(?P<point>[.,])(?P<part>\d*)| ?(?P<fraction>[¼½¾]))?(?P<power>E[-+]?\d{1,2})?"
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

    @property
    def readings(self) -> tuple[str, str]:
        """Both meanings of a doubtful amount, each in a form that leaves no doubt."""
        small = f"{self.value / 1000:.3f}"
        return f"{self.value:f}", small[:-1] if small[-1] == "0" else small + "0"


def parse_amount(text: str) -> Written | None:
    """Read an amount such as `12,50`, `-$1,204.10`, `(5)`, `1½` or `5,- kr`. None if it is none."""
    if plain := _PLAIN.fullmatch(text):
        return Written(Decimal(text), "", plain[1] or "")
    if len(text) > 50:
        return None
    mark, text = _split_mark(text)
    text = re.sub(r"(?<=\d)[.,]-$", "", text)
    loss = re.fullmatch(r"\((.*)\)|-(.*)|(.*)-", text)
    text = ("".join(loss.groups("")) if loss else text.removeprefix("+")).strip()
    figure = _FIGURE.fullmatch(text)
    if not figure or not (figure["whole"] or figure["part"] or figure["fraction"]):
        return None
    group, point, power = figure["group"], figure["point"], figure["power"] or ""
    if group and (group == point or (group != "," and re.search(r"\D\d\d\D", figure["whole"]))):
        return None
    digits = re.sub(r"\D", "", figure["whole"])
    part = _FRACTIONS.get(figure["fraction"], figure["part"] or "")
    value = Decimal(f"{'-' if loss else ''}0{digits}.{part}{power}")
    written = Written(value, mark, point or "", exponent=bool(power))
    if point or part or group not in (".", ","):
        return written
    if text.count(group) == 1:
        return written._replace(doubtful=group)
    return written._replace(point="." if group == "," else ",")


def is_known_mark(mark: str) -> bool:
    return bool(re.fullmatch(_KNOWN_MARK, mark))


def unmarked(text: str) -> str:
    """Some text without any known currency sign or code, and with plain dashes."""
    return re.sub(_KNOWN_MARK, "", text).translate(_DASHES)


def money_mark(text: str) -> str:
    """The sign or code on what is meant as an amount, even a mistyped one such as `$1.2.3`."""
    mark, rest = _split_mark(text)
    figure = re.fullmatch(r"[-+\d¼½¾.,'’() ]+", rest.replace(mark, ""))
    return mark if figure and any(map(str.isdecimal, rest)) else ""


def parse_chips(text: str, thousands: bool = False) -> int | None:
    """Read a number of chips, such as `12500` or `12,500`, and with `thousands` also `12.5k`.
    None if it is not one."""
    if thousands and re.fullmatch(r"\d{1,9}(\.\d{1,3})?[kK]", text):
        return int(Decimal(text[:-1]) * 1000)
    whole = re.fullmatch(r"\d{1,15}|[1-9]\d{0,2}(,\d{3}){1,4}", text)
    return int(text.replace(",", "")) if whole else None


def _split_mark(text: str) -> tuple[str, str]:
    """The first currency sign or code in some text, and the text without it."""
    # Wide digits become plain ones, but a fraction or a footnote's ¹ must not join the number.
    plain = (
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text
    )
    text = (
        unicodedata.normalize("NFC", "".join(plain)).translate(_DASHES).upper().strip().lstrip("'")
    )
    if not (found := _MARK.search(text)):
        return "", text
    before, after = text[: found.start()], text[found.end() :]
    # Left in, so that 12€50 is never read as 1250.
    inside = any(map(str.isdecimal, before)) and any(map(str.isdecimal, after))
    return found[0], text if inside else (before + after).strip()
