"""Reading xlsx, xls and ods with calamine. It lays a whole range out in memory, so each
workbook is measured first."""

import datetime
import io
import re
import struct
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from games.core.errors import Refusal
from ledger.exchange.sheets.limits import LARGEST, Allowance, check, too_large
from ledger.exchange.sheets.messages import some
from ledger.exchange.sheets.sheet import UNSAVED, NumericCell, Sheet, letters

# The reader gives errors and formulas without values as blanks, which would pass for absences.
_XLSX_FORMULA = re.compile(
    rb"<((?:\w+:)?)c\b([^<>]*)>\s*<\1f\b[^<>]*(?:/>|>[^<]*</\1f>)\s*"
    rb"(?:<\1v\s*/>|<\1v>([^<]*)</\1v>)?\s*</\1c>"
)
_PLACE = re.compile(r"([A-Z]+)(\d+)")
_ODS_CELL = re.compile(
    rb"<table:table-cell\b([^<>]*?(?:table:formula=|value-type=.error)[^<]*?)"
    rb"(?:/>|>(.*?)</table:table-cell>)",
    re.DOTALL,
)
# The byte of a BOOLERR or FORMULA record that marks its value as an error.
_XLS_ERROR = re.compile(
    rb"(?<=\x05\x02\x08\0...\0..)[\0\x07\x0f\x17\x1d\x24\x2a]\x01"
    rb"|(?<=\x06\0.....\0..)\x02\0(?=....\xff\xff)",
    re.DOTALL,
)
# The same for a FORMULA record whose value is an empty text, then its length and its tokens.
_XLS_EMPTY = re.compile(
    rb"(?<=\x06\0.....\0..)\x03\0(?=....\xff\xff......(..)(.{0,2000}))", re.DOTALL
)


def read_workbook(file: str, data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        data = _checked_zip(file, data) if data.startswith(b"PK") else _checked_xls(file, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        twins = {
            fault: CalamineWorkbook.from_filelike(io.BytesIO(shown))
            for fault, shown in _xls_faults_shown(data)
        }
        allowance, sheets = Allowance(), []
        for tab in workbook.sheets_metadata:
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
                sheet = Sheet(file, _rows(workbook.get_sheet_by_name(tab.name)), tab.name)
                for fault, twin in twins.items():
                    _mark(fault, sheet, _rows(twin.get_sheet_by_name(tab.name)))
                sheets.append(allowance.admit(sheet))
                allowance.spend(file, "characters", sheet.characters)
        return sheets
    except (Refusal, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in the reader is not an Exception.
        raise Refusal(
            f"{file} cannot be opened as a workbook ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from None


def _rows(tab: Any) -> list[list[str]]:
    return [list(map(_text, row)) for row in tab.to_python(skip_empty_area=False)]


def _xls_faults_shown(data: bytes) -> Iterator[tuple[str, bytes]]:
    """For each kind of fault, a copy with truth values in its cells, which shows where they are."""
    if data.startswith(b"PK"):
        return
    if _XLS_ERROR.search(data):
        yield "#ERROR!", _XLS_ERROR.sub(b"\1\0", data)
    # A formula that was never worked out is saved as an empty text. That can be a real value only
    # if some such formula has "" in it, or shares its tokens (the first is 1) and so is not seen.
    if tokens := [x[2][: int.from_bytes(x[1], "little")] for x in _XLS_EMPTY.finditer(data)]:
        may_be_real = any(re.search(rb"^\x01|\x17\0[\0\1]", each) for each in tokens)
        yield "" if may_be_real else UNSAVED, _XLS_EMPTY.sub(b"\1\0", data)


def _mark(fault: str, sheet: Sheet, shown: list[list[str]]) -> None:
    """Put a fault in the blank cells that are filled in `shown`. An empty fault is a formula that
    may or may not have been worked out, which can only be warned of."""
    places = []
    for number, (row, twin) in enumerate(zip(sheet.rows, shown, strict=False), 1):
        for column, (cell, other) in enumerate(zip(row, twin, strict=False)):
            if other and not cell:
                row[column] = fault
                places.append(f"{letters(column)}{number}")
    if places and not fault:
        sheet.warn(
            f"the formulas in {some(places, 5)} show nothing, and are read as blank. If they "
            "should give figures, open the file in a spreadsheet program and save it."
        )


def _xlsx_faults_shown(xml: bytes, recalculates: bool) -> bytes:
    """The same XML with errors and unsaved formulas as text. Some programs save 0 for every
    formula, and ask for them all to be worked out on opening."""
    noughts = recalculates and all(found[3] == b"0" for found in _XLSX_FORMULA.finditer(xml))

    def shown(found: re.Match[bytes]) -> bytes:
        space, attributes, value = found.groups()
        if not noughts and (value or (b't="str"' in attributes and b"v" in found[0][-14:])):
            return found[0]
        attributes = re.sub(rb'\st="\w+"', b"", attributes)
        text = b"<%sv>%s</%sv>" % (space, UNSAVED.encode(), space)
        return b'<%sc%s t="str">%s</%sc>' % (space, attributes, text, space)

    if re.search(rb"<f\b", xml) or re.search(rb":f\b", xml):
        xml = _XLSX_FORMULA.sub(shown, xml)
    return xml.replace(b' t="e"', b' t="str"')


def _ods_fault_shown(found: re.Match[bytes]) -> bytes:
    attributes, inside = found[1], found[2] or b""
    error = re.search(rb">(#[A-Z/0]+[!?]?|Err:\d+)<", inside)
    if error or b'value-type="error"' in attributes:
        text = error[1] if error else b"#ERROR!"
    elif b"<text:p" in inside or re.search(rb"office:([a-z]+-)?value=", attributes):
        return found[0]
    else:
        text = UNSAVED.encode()
    repeated = b"".join(re.findall(rb'\stable:number-columns-repeated="\d+"', attributes))
    value = b' office:value-type="string" office:string-value="%s"' % text
    return b"<table:table-cell%s%s></table:table-cell>" % (repeated, value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return NumericCell(f"{value:.9f}".rstrip("0").rstrip("."))
    return str(value).strip()


def _checked_xls(file: str, data: bytes) -> bytes:
    # Each sheet's DIMENSIONS record: its first and last row, and its first and last column.
    spans = re.findall(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", data, re.DOTALL)
    check(file, "cells", sum(r * c for _, r, _, c in (struct.unpack("<IIHH", s) for s in spans)))
    return data


def _checked_zip(file: str, data: bytes) -> bytes:
    """The workbook packed afresh, so that the reader meets only what was measured."""
    packed, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        if sum(member.file_size for member in old.infolist()) > LARGEST:
            raise too_large(file, "unpacks to")
        if "xl/workbook.bin" in old.namelist():
            raise Refusal(f"{file} is a binary workbook (xlsb). Save it as xlsx or CSV.")
        book = old.read("xl/workbook.xml") if "xl/workbook.xml" in old.namelist() else b""
        for name in dict.fromkeys(old.namelist()):
            with old.open(name) as member:
                part = member.read(LARGEST)
            if name == "content.xml" or re.search(rb"<(\w+:)?sheetData", part):
                if name == "content.xml":
                    part = _ODS_CELL.sub(_ods_fault_shown, part)
                else:
                    part = _xlsx_faults_shown(part, b'fullCalcOnLoad="1"' in book)
                cells += _Extent(part).cells
                check(file, "cells", cells)
            new.writestr(name, part)
    return packed.getvalue()


class _Extent:
    """How many cells the sheets in some xlsx or ods XML span, from A1 to the last value."""

    def __init__(self, xml: bytes) -> None:
        self.earlier = self.height = self.width = self.row = self.column = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._meet
        parser.Parse(xml, True)

    @property
    def cells(self) -> int:
        return self.earlier + self.height * self.width

    def _meet(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "v" | "is" | "f":
                self._reach()
            case "table":
                self.earlier, self.height, self.width, self.row = self.cells, 0, 0, 0
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "table-row":
                self.row += int(attributes.get("table:number-rows-repeated", 1))
                self.column = 0
            case "c":
                self.column += 1
                if "r" in attributes and (place := _PLACE.fullmatch(attributes["r"].upper())):
                    self.row, self.column = int(place[2]), 0
                    for letter in place[1]:
                        self.column = self.column * 26 + ord(letter) - ord("@")
            case "table-cell" | "covered-table-cell":
                self.column += int(attributes.get("table:number-columns-repeated", 1))
                if any(name.startswith("office:") for name in attributes):
                    self._reach()

    def _reach(self) -> None:
        if self.row > self.height:
            self.height = self.row
        if self.column > self.width:
            self.width = self.column
