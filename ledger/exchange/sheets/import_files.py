"""Opening the files of one import, and reading them within the limits."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from games.core.errors import Refusal
from ledger.exchange.sheets.idle_options import idle_refusals
from ledger.exchange.sheets.layouts import read_sheets
from ledger.exchange.sheets.limits import LARGEST, Allowance, check, too_large
from ledger.exchange.sheets.messages import together
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.results import SheetReading
from ledger.exchange.sheets.sheet import Sheet
from ledger.exchange.sheets.text_files import read_text
from ledger.exchange.sheets.workbook_process import WorkbookReader
from ledger.store.files import open_to_read


class ImportFiles:
    """Files that are read only once for a preview and the import that follows it."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = tuple(map(Path, paths))
        self._read_for: object = None
        self._readings: list[SheetReading] = []

    def _read(self, options: ImportOptions, players: frozenset[str]) -> list[SheetReading]:
        """Read every file, or refuse with all that is wrong. `players` are known names' keys."""
        if self._read_for != (options, players):
            self._read_for, self._readings = None, []
            self._readings = _read_files(self._paths, options, players)
            self._read_for = options, players
        return [replace(each, sheet=each.sheet.copy()) for each in self._readings]


def _read_files(
    paths: Sequence[Path], options: ImportOptions, players: frozenset[str]
) -> list[SheetReading]:
    allowance, readings = Allowance(), []
    refusals: list[Refusal] = []
    with closing(WorkbookReader()) as workbooks:
        for path in paths:
            opened = _open(path, options.encoding, allowance, workbooks)
            sheets = [
                replace(each, options=options, players=players) for each in opened if each.rows
            ]
            failed = []
            try:
                readings += read_sheets(path, sheets)
            except Refusal as refusal:
                failed.append(refusal)
            refusals += [refusal for sheet in sheets for refusal in sheet.refusals] + failed
    if len(readings) >= len(paths) and not any(each.sheet.has_unread_amounts for each in readings):
        refusals += idle_refusals(readings, options)
    if refusals:
        raise together(refusals)
    dates: Counter[datetime.date] = Counter()
    names: set[str] = set()
    for reading in readings:
        title = reading.sheet.title
        allowance.spend(title, "nights", len(reading.nights))
        for night in reading.nights:
            dates[night.date] += 1
            names.update(night.results)
            allowance.spend(title, "results", len(night.results))
            check(title, "nights on one date", dates[night.date])
            check(title, "names", len(names))
    return readings


def _open(
    path: Path, encoding: str | None, allowance: Allowance, workbooks: WorkbookReader
) -> list[Sheet]:
    """A file's sheets. Its first bytes say whether it is a workbook, whatever it is called."""
    if not path.is_file():
        raise Refusal(f"There is no file {path}. Name a saved sheet or ledger.")
    if path.stat().st_size > LARGEST:
        raise too_large(path.name, "is")
    with open_to_read(path) as opened:
        data = opened.read()
    file = path.name.encode(errors="replace").decode()
    allowance.spend(file, "bytes", len(data))
    if not data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return [allowance.admit(read_text(file, data, encoding, allowance))]
    sheets = workbooks.read(file, data)
    allowance.spend(file, "characters", sum(sheet.characters for sheet in sheets))
    return list(map(allowance.admit, sheets))
