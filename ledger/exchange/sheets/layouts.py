"""From a file to its nights: which sheets hold results, and in which layout."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from games.core.errors import Refusal
from games.core.names import listed, name_key
from ledger.exchange.sheets.date_cells import is_date, whole_date
from ledger.exchange.sheets.grid_finder import find_grid, find_pad
from ledger.exchange.sheets.grid_reader import read_wide
from ledger.exchange.sheets.idle_options import idle_refusals
from ledger.exchange.sheets.limits import Allowance, check
from ledger.exchange.sheets.messages import together
from ledger.exchange.sheets.options import ImportOptions, Unclear
from ledger.exchange.sheets.player_row_columns import FLAGS, find_columns
from ledger.exchange.sheets.player_rows import read_long
from ledger.exchange.sheets.pokernow import find_ledger, read_ledger
from ledger.exchange.sheets.sheet import UNSAVED, Sheet, SheetReading
from ledger.exchange.sheets.text_files import open_sheets
from ledger.exchange.sheets.workbook_process import WorkbookReader


class _Layout(NamedTuple):
    sheet: Sheet
    read: Callable[[ImportOptions], SheetReading]
    dated: bool = True


class ImportFiles:
    """Files that are read only once for a preview and the import that follows it."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = tuple(paths)
        self._read_for: object = None
        self._readings: list[SheetReading] = []

    def _read(self, options: ImportOptions, players: frozenset[str]) -> list[SheetReading]:
        if self._read_for != (options, players):
            self._read_for, self._readings = None, []
            self._readings = _read_files(self._paths, options, players)
            self._read_for = options, players
        return [replace(each, sheet=each.sheet.copy()) for each in self._readings]


def read_files(
    files: Sequence[Path] | ImportFiles, options: ImportOptions, players: frozenset[str]
) -> list[SheetReading]:
    """Read every file, or refuse with all that is wrong in any. `players` are known names' keys."""
    return (files if isinstance(files, ImportFiles) else ImportFiles(files))._read(options, players)


def _read_files(
    paths: Sequence[Path], options: ImportOptions, players: frozenset[str]
) -> list[SheetReading]:
    allowance, readings = Allowance(), []
    refusals: list[Refusal] = []
    with closing(WorkbookReader()) as workbooks:
        for path in map(Path, paths):
            sheets = open_sheets(path, options.encoding, allowance, workbooks)
            for sheet in sheets:
                sheet.players = players
            failed = []
            try:
                readings += _read_file(path, [sheet for sheet in sheets if sheet.rows], options)
            except Refusal as refusal:
                failed.append(refusal)
            refusals += [question for sheet in sheets for question in sheet.questions] + failed
    if len(readings) >= len(paths) and not any(each.sheet.faulty for each in readings):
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


def _read_file(path: Path, sheets: list[Sheet], options: ImportOptions) -> list[SheetReading]:
    if not sheets:
        raise Refusal(f"{path.name} is empty.")
    tabs = listed(sheet.tab for sheet in sheets)
    wanted = set(map(name_key, options.sheets)) if sheets[0].tab else set()
    if missing := wanted - {"all", *(name_key(sheet.tab) for sheet in sheets)}:
        raise Refusal(f"{path.name} has no sheet {min(missing)!r}. --sheet can name {tabs}.")
    chosen = [sheet for sheet in sheets if name_key(sheet.tab) in wanted]
    layouts = []
    for sheet in chosen or sheets:
        if layout := _layout(sheet, options):
            layouts.append(layout)
        elif chosen:
            raise _unknown(sheet, options)
    if not layouts:
        raise _unknown(sheets[0], options)
    if not chosen:
        # Beside dated results, a list of names and nets is their summary.
        layouts = [layout for layout in layouts if layout.dated] or layouts
    if len(layouts) > 1 and not wanted:
        raise Unclear(
            f"{path.name} has results on {listed(each.sheet.tab for each in layouts)}. "
            "Which sheet is wanted, or all?",
            "Say so with --sheet NAME or --sheet all.",
            "sheets",
        )
    layouts[0].sheet.heeded |= {f"sheets {typed}" for typed in options.sheets if wanted}
    read = {layout.sheet.tab for layout in layouts}
    if not chosen and (rest := [sheet.tab for sheet in sheets if sheet.tab not in read]):
        layouts[0].sheet.warn(f"no dated results were found on {listed(rest)}. See --sheet.")
    return [layout.read(options) for layout in layouts]


def _layout(sheet: Sheet, options: ImportOptions) -> _Layout | None:
    if (header := find_ledger(sheet, options)) is not None:
        return _Layout(sheet, partial(read_ledger, sheet, header))
    columns = find_columns(sheet, options)
    if columns and ("date" in columns.found or whole_date(sheet.tab)):
        return _Layout(sheet, partial(read_long, columns))
    grid = None if set(options.columns) - {"name", "date"} else find_grid(sheet, options)
    # One date above a banker's headings is part of a title.
    titled = grid and not grid.nights_down and sum(map(is_date, sheet.rows[grid.header])) == 1
    if grid and not (columns and (options.date or titled)):
        return _Layout(sheet, partial(read_wide, grid))
    if columns:
        return _Layout(sheet, partial(read_long, columns), dated=False)
    pad = None if set(options.columns) - {"name"} else find_pad(sheet, options)
    return _Layout(sheet, partial(read_wide, pad), bool(whole_date(sheet.tab))) if pad else None


def _unknown(sheet: Sheet, options: ImportOptions) -> Refusal:
    for row, cells in enumerate(sheet.rows):
        if UNSAVED in cells:
            return sheet.bad(row, cells.index(UNSAVED), "")
    top = max(sheet.rows[:10], key=lambda row: sum(map(bool, row)))
    seen = ", ".join(cell[:30] for cell in top[:15] if cell)
    sought = listed(f'"{typed}"' for typed in options.columns.values()) or "names and results"
    return Refusal(f"{sheet.title}: no row has headings for {sought} (it has: {seen}). {FLAGS}")
