"""Amounts as sheets spell them. What one cell leaves open, the others may settle."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from games.core.errors import Refusal
from ledger.amounts import Written, is_known_mark, parse_amount, unmarked
from ledger.exchange.sheets.sheet import NumericCell, Sheet

ZERO = Decimal(0)
# Smaller than any coin, and larger than any float's noise.
NOISE = Decimal("0.0004")
_LARGEST = Decimal(10**15)
_NOTHING = re.compile(r"[-\s]*|n/?a|x|dnp|absent|away", re.IGNORECASE)
_EVEN = re.compile(r"((break|broke)[- ]?)?evens?|b/e", re.IGNORECASE)


# Room for every cell of the largest import, since each is looked at several times.
@lru_cache(maxsize=2**18)
def _written(cell: str) -> Written | None:
    written = parse_amount(cell)
    if not written or (written.mark and not is_known_mark(written.mark)):
        return None
    # A sheet that is formatted in dollars or pounds has no decimal comma.
    if written.doubtful == "," and written.mark in ("$", "£"):
        return written._replace(point=".", doubtful="")
    return written


def is_amount(cell: str) -> bool:
    return _written(cell) is not None


def is_loss(cell: str) -> bool:
    return (written := _written(cell)) is not None and written.value < 0


def is_even(cell: str) -> bool:
    """Whether this says in words that someone neither won nor lost."""
    return bool(_EVEN.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """Empty, or one of the ways to write that there is nothing here."""
    return not cell or (not is_amount(cell) and bool(_NOTHING.fullmatch(unmarked(cell))))


def _implied_point(seen: list[Written]) -> set[str]:
    """The decimal mark, if the sizes of the amounts imply it. 1,200 beside 50 is in thousands,
    since three decimals would be written on both or on neither."""
    plain = [abs(written.value) for written in seen if written.value and not written.doubtful]
    marks = {written.doubtful for written in seen if written.doubtful and not written.value % 10}
    return {".", ","} - marks if plain and max(plain) < 1000 and len(marks) == 1 else set()


def adds_up(nets: Iterable[Decimal]) -> bool:
    return abs(sum(nets, ZERO)) < NOISE


def check_net(sheet: Sheet, row: int, stated: Decimal | None, net: Decimal) -> None:
    """Warn if a row states a net that its buy-in and cash-out do not come to."""
    if stated is not None and abs(net - stated) > NOISE:
        told = f"the stated net is {stated:f}, but the columns make it {net:f}, which is used."
        sheet.warn(told, row, "net")


def stated_currency(sheet: Sheet, column: int | None, rows: Iterable[int]) -> str | None:
    codes = sorted({sheet.cell(row, column).upper() for row in rows} - {""})
    if len(codes) > 1:
        raise Refusal(f"{sheet.title} mixes {' and '.join(codes[:2])}. A book keeps one.")
    return codes[0] if codes and len(codes[0]) == 3 and codes[0].isalpha() else None


class AmountCells:
    """Reads the amounts of one sheet, of which `cells` are all that will be asked for."""

    def __init__(self, sheet: Sheet, cells: Iterable[str] = ()) -> None:
        self.sheet = sheet
        typed = {cell for cell in cells if not isinstance(cell, NumericCell)}
        seen = list(filter(None, map(_written, typed)))
        self.signs = {written.mark for written in seen if written.mark}
        self.points = {written.point for written in seen if written.point} or _implied_point(seen)
        if sheet.options.decimal:
            self.points = {"," if sheet.options.decimal == "comma" else "."}
        if any(written.doubtful for written in seen):
            sheet.heed("decimal")

    def peek(self, row: int, column: int | None) -> Decimal | None:
        """The amount, if there plainly is one, in a cell that need not hold any."""
        cell = self.sheet.cell(row, column)
        written = _written(cell)
        return self._value(cell, written) if written and abs(written.value) <= _LARGEST else None

    def _value(self, cell: str, written: Written) -> Decimal:
        if isinstance(cell, NumericCell):
            return Decimal(cell)
        in_decimals = written.doubtful and {written.doubtful} == self.points
        return written.value / 1000 if in_decimals else written.value

    def read(self, row: int, column: int | None, net: bool = False) -> Decimal | None:
        """The amount in a cell that must hold one, or None if it is blank. Only a `net` can be
        `even`, which as a cash-out would not mean 0."""
        cell = self.sheet.cell(row, column)
        if column is None or not cell:
            return None
        if not (written := _written(cell)):
            if net and is_even(cell):
                return ZERO
            # A dash is a nought. A word such as n/a may hide a figure that nobody knew.
            if is_blank(cell) and not any(map(str.isalpha, unmarked(cell))):
                return None
            self.sheet.stop(self.sheet.bad(row, column, "is not an amount. Put a number there."))
            return ZERO
        if abs(written.value) > _LARGEST:
            raise self.sheet.bad(row, column, "is too large to be an amount. Correct it.")
        if written.doubtful and len(self.points) != 1 and not isinstance(cell, NumericCell):
            self.sheet.ask(
                f'{self.sheet.place(row, column)}: is "{cell}" {written.value:.0f} or '
                f"{written.value / 1000:.3f}? Decimals may follow a point or a comma.",
                "Say which with --decimal point or --decimal comma.",
                "decimal",
            )
        return self._value(cell, written)
