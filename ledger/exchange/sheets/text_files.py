"""Reading delimited text, in whatever encoding and with whatever separator."""

import codecs
import csv
import io
import re
from contextlib import suppress
from itertools import islice

from games.core.errors import Refusal
from ledger.exchange.sheets.amount_cells import is_amount
from ledger.exchange.sheets.date_cells import is_date
from ledger.exchange.sheets.headings import role_of
from ledger.exchange.sheets.limits import Allowance, check
from ledger.exchange.sheets.sheet import Sheet

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_LINE_END = re.compile("[\r\n]")
_UNSEEN = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\x1a]")


def read_text(file: str, data: bytes, encoding: str | None, allowance: Allowance) -> Sheet:
    sheet = Sheet(file, [])
    text = _without_blank_end(_decode(sheet, data, encoding))
    allowance.spend(file, "characters", len(text))
    text = _UNSEEN.sub("", text)
    if "\0" in text or text.startswith(("%PDF", "<")):
        raise Refusal(f"{file} is not a sheet. Save it as CSV, xlsx, xls or ods.")
    sheet.separator = max(",;\t|", key=lambda separator: _sense(text[:20_000], separator))
    lines = io.StringIO(text, newline="")
    try:
        for row in csv.reader(lines, delimiter=sheet.separator, skipinitialspace=True, strict=True):
            sheet.rows.append([cell.strip() for cell in row])
            check(file, "rows", len(sheet.rows))
    except csv.Error as error:
        raise Refusal(
            f"{file}, row {len(sheet.rows) + 1} cannot be read ({error}). Check its quotes."
        ) from None
    return sheet


def _without_blank_end(text: str) -> str:
    """A spreadsheet may save a million empty rows after the last that it has filled."""
    end = _LINE_END.search(text, len(text.rstrip(" \t\r\n,;|\x1a\ufeff")))
    return text[: end.start()] if end else text


def _decode(sheet: Sheet, data: bytes, encoding: str | None) -> str:
    if not data.startswith(tuple(_MARKS)):
        sheet.heed("encoding")
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), encoding)
    if not encoding and 10 * data[:200].count(0) > len(data[:200]):
        encoding = "utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"
    try:
        if encoding:
            return data.decode(encoding)
        with suppress(UnicodeError):
            return data.decode()
        text = data.decode("cp1252")
    except (UnicodeError, LookupError):
        raise Refusal(
            f"{sheet.file} is not text in {encoding or 'UTF-8 or Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding."
        ) from None
    if re.search("Ã[\x80-\xbf]", text):
        raise Refusal(f"{sheet.file} mixes UTF-8 with another encoding. Save it again as UTF-8.")
    sheet.warn("read as Windows-1252. If the names look wrong, use --encoding.")
    return text


def _sense(text: str, separator: str) -> int:
    """How many of the first cells mean something when the text is split this way."""
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    cells = (cell.strip() for row in islice(rows, 60) if len(row) > 1 for cell in row)
    first = islice(filter(None, cells), 300)
    return sum(5 if role_of(cell) else is_amount(cell) or is_date(cell) for cell in first)
