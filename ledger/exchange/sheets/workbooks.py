"""Workbooks. The reader lays a whole range out in memory, so each is measured first."""

import datetime
import io
import re
import struct
import zipfile
from typing import Any
from xml.parsers import expat

from games.core.errors import Refusal
from ledger.exchange.sheets.limits import LARGEST, Allowance, check, too_large
from ledger.exchange.sheets.sheet import Number, Sheet


def read_workbook(file: str, data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        data = _checked_zip(file, data) if data.startswith(b"PK") else _checked_xls(file, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        allowance, sheets = Allowance(), []
        for tab in workbook.sheets_metadata:
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
                sheet = Sheet(file, _rows(workbook.get_sheet_by_name(tab.name)), tab.name)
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


def _text(value: object) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Number(f"{value:.9f}".rstrip("0").rstrip("."))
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
        for name in dict.fromkeys(old.namelist()):
            with old.open(name) as member:
                part = member.read(LARGEST)
            if name == "content.xml" or re.search(rb"<(\w+:)?sheetData", part):
                cells += _Extent(part).cells
                check(file, "cells", cells)
                # The reader gives #REF! and its like as blanks, which would pass for absences.
                part = part.replace(b' t="e"', b' t="str"')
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
            case "table":
                self.earlier, self.height, self.width, self.row = self.cells, 0, 0, 0
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            case "table-row":
                self.row += int(attributes.get("table:number-rows-repeated", 1))
                self.column = 0
            case "c":
                self.column += 1
                if place := re.fullmatch(r"([A-Z]+)(\d+)", attributes.get("r", "").upper()):
                    self.row, self.column = int(place[2]), 0
                    for letter in place[1]:
                        self.column = self.column * 26 + ord(letter) - ord("@")
            case "table-cell" | "covered-table-cell":
                self.column += int(attributes.get("table:number-columns-repeated", 1))
                if any(name.startswith("office:") for name in attributes):
                    self._reach()
            case "v" | "is" | "f":
                self._reach()

    def _reach(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
