"""Money as people write it. It is kept as a whole number of the currency's smallest unit."""

import re
from decimal import Decimal
from typing import NamedTuple

from games.core.errors import Refusal, Unreadable
from games.core.shares import MOST_CHIPS
from ledger.amounts import SIGNS, is_known_mark, money_mark, parse_amount, parse_chips

MOST_MONEY = 10**12
DEAREST_CHIP = 10**6

_SYMBOLS = dict.fromkeys(("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "$")
_SYMBOLS |= {"EUR": "€", "GBP": "£", "JPY": "¥", "CNY": "¥", "INR": "₹", "KRW": "₩", "VND": "₫"}
_WHOLE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF"
_THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND"


class Ambiguous(Unreadable):
    """What was typed could mean either of two things. `readings` are ways to type each."""

    def __init__(self, typed: str, *readings: str) -> None:
        super().__init__(f"Does {typed} mean {' or '.join(readings)}? Type it as one of those.")
        self.readings = readings


class Currency(NamedTuple):
    code: str

    @classmethod
    def named(cls, typed: str) -> "Currency":
        if not re.fullmatch("[A-Za-z]{3}", typed.strip()):
            raise Unreadable(f"A currency is three letters, such as USD or EUR, not {typed!r}.")
        return cls(typed.strip().upper())

    @classmethod
    def of_amount(cls, typed: str) -> "Currency | None":
        """The currency that an amount names, by its code or by a sign such as €."""
        mark = written.mark if (written := parse_amount(typed)) else ""
        if re.fullmatch("[A-Z]{3}", mark):
            return cls(mark)
        # No crown is likelier than the others.
        return cls(SIGNS[mark][:3]) if mark in SIGNS and not mark.startswith("KR") else None

    @property
    def places(self) -> int:
        return 0 if self.code in _WHOLE else 3 if self.code in _THOUSANDTHS else 2

    def plain(self, amount: int) -> str:
        """`-1204.10`, for other programs."""
        return f"{Decimal(amount).scaleb(-self.places):f}"

    def show(self, amount: int, signed: bool = False) -> str:
        """`-$1,204.10`, or `12.50 SEK`."""
        number = f"{Decimal(abs(amount)).scaleb(-self.places):,f}"
        sign = "-" if amount < 0 else "+" if signed and amount else ""
        symbol = _SYMBOLS.get(self.code)
        return f"{sign}{symbol}{number}" if symbol else f"{sign}{number} {self.code}"

    def owns(self, mark: str) -> bool:
        """Whether a sign or code, in capitals, can mean this currency. No mark at all can."""
        return mark in ("", self.code) or self.code in SIGNS.get(mark, "").split()

    def read(self, typed: str) -> int:
        """The amount that someone typed, such as `12,50` or `-$1,204.10`."""
        written = parse_amount(typed)
        if not written or written.exponent:
            raise Unreadable(f"{typed!r} is not an amount of money. Write it like 12.50 or 12,50.")
        if not self.owns(written.mark):
            raise Unreadable(
                f"This book is kept in {self.code}, so it cannot take {typed!r}. "
                f"Give the amount in {self.code}."
            )
        if self.places and written.doubtful:
            raise Ambiguous(typed, *written.readings)
        top, bottom = written.value.as_integer_ratio()
        amount, left = divmod(top * int(10**self.places), bottom)
        if left:
            raise Unreadable(f"{typed!r} is not a whole number of {self.show(1)}. Round it.")
        if abs(amount) > MOST_MONEY:
            raise Unreadable(f"An amount can be at most {self.show(MOST_MONEY)}.")
        return amount

    def read_chips(self, typed: str, value: int) -> int:
        """A number of chips, or `$20` for that much in chips worth `value` each."""
        text = typed.strip()
        if (chips := parse_chips(text)) is not None:
            return chips
        if not self.is_money(text):
            raise Unreadable(
                f"{typed!r} is not a whole number of chips. For money, write it like "
                f"{self.show(20 * 10**self.places).replace(' ', '')}."
            )
        amount = self.read(text)
        if not value:
            raise Refusal(f"This night's chips are worth nothing, so give chips, not {typed}.")
        if amount % value:
            raise Refusal(f"{typed} is not a whole number of chips at {self.show(value)} each.")
        return amount // value

    def checked(self, amount: int, what: str, least: int = 1, most: int = MOST_MONEY) -> int:
        """Money from a program or a person, checked before it can be stored."""
        if type(amount) is int and not least <= amount <= most:
            bound = f"least {self.show(least)}" if amount < least else f"most {self.show(most)}"
            raise Refusal(f"{what} must be at {bound}, not {self.show(amount)}.")
        return whole(amount, what, least, most)

    def checked_chip(self, worth: int) -> int:
        """A chip's worth, checked before it can be stored."""
        return self.checked(worth, "A chip's worth", 0, DEAREST_CHIP)

    def checked_buy_in(self, chips: int) -> int:
        """A night's usual buy-in, checked before it can be stored."""
        return whole(chips, "A buy-in")

    def is_money(self, typed: str) -> bool:
        """Whether this is a figure with a currency's sign or code, the book's or another."""
        mark = money_mark(typed)
        # Three letters that are no known code may be the start of a name.
        return bool(mark) and (mark == self.code or is_known_mark(mark) or not mark.isalpha())


def whole(amount: int, what: str, least: int = 1, most: int = MOST_CHIPS) -> int:
    """An amount from a program or a person, checked before it can be stored."""
    if type(amount) is not int or not least <= amount <= most:
        raise Refusal(f"{what} must be a whole number from {least} to {most:,}, not {amount!r}.")
    return amount
