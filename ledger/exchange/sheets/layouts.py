"""Choosing which of a file's sheets hold results, and in which layout to read each."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from games.core.errors import Refusal
from games.core.names import listed, name_key
from ledger.exchange.sheets.date_cells import is_date, whole_date
from ledger.exchange.sheets.grid_finder import find_grid, find_pad
from ledger.exchange.sheets.grid_reader import GridReader
from ledger.exchange.sheets.options import Unclear
from ledger.exchange.sheets.player_row_columns import NAME_THE_COLUMNS, find_columns
from ledger.exchange.sheets.player_rows import PlayerRowsReader
from ledger.exchange.sheets.pokernow import find_ledger, read_ledger
from ledger.exchange.sheets.results import SheetReading
from ledger.exchange.sheets.sheet import UNSAVED, Sheet


class _Layout(NamedTuple):
    sheet: Sheet
    read: Callable[[], SheetReading]
    dated: bool = True


def read_sheets(path: Path, sheets: list[Sheet]) -> list[SheetReading]:
    if not sheets:
        raise Refusal(f"{path.name} is empty.")
    tabs = listed(sheet.tab for sheet in sheets)
    typed = sheets[0].options.sheets if sheets[0].tab else ()
    wanted = set(map(name_key, typed))
    if missing := wanted - {"all", *(name_key(sheet.tab) for sheet in sheets)}:
        raise Refusal(f"{path.name} has no sheet {min(missing)!r}. --sheet can name {tabs}.")
    chosen = [sheet for sheet in sheets if name_key(sheet.tab) in wanted]
    layouts = []
    for sheet in chosen or sheets:
        if layout := _layout(sheet):
            layouts.append(layout)
        elif chosen:
            raise _unknown(sheet)
    if not layouts:
        raise _unknown(sheets[0])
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
    for tab in typed:
        layouts[0].sheet.heed("sheets", tab)
    read = {layout.sheet.tab for layout in layouts}
    if not chosen and (rest := [sheet.tab for sheet in sheets if sheet.tab not in read]):
        layouts[0].sheet.warn(f"no dated results were found on {listed(rest)}. See --sheet.")
    return [layout.read() for layout in layouts]


def _layout(sheet: Sheet) -> _Layout | None:
    if (header := find_ledger(sheet)) is not None:
        return _Layout(sheet, lambda: read_ledger(sheet, header))
    columns = find_columns(sheet)
    if columns and ("date" in columns.found or whole_date(sheet.tab)):
        return _Layout(sheet, lambda: PlayerRowsReader(columns).read())
    grid = None if set(sheet.options.columns) - {"name", "date"} else find_grid(sheet)
    # One date above a banker's headings is part of a title.
    titled = grid and not grid.nights_down and sum(map(is_date, sheet.rows[grid.header])) == 1
    if grid and not (columns and (sheet.options.date or titled)):
        return _Layout(sheet, GridReader(grid).read)
    if columns:
        return _Layout(sheet, lambda: PlayerRowsReader(columns).read(), dated=False)
    pad = None if set(sheet.options.columns) - {"name"} else find_pad(sheet)
    return _Layout(sheet, GridReader(pad).read, bool(whole_date(sheet.tab))) if pad else None


def _unknown(sheet: Sheet) -> Refusal:
    for row, cells in enumerate(sheet.rows):
        if UNSAVED in cells:
            return sheet.bad(row, cells.index(UNSAVED), "")
    top = max(sheet.rows[:10], key=lambda row: sum(map(bool, row)))
    seen = ", ".join(cell[:30] for cell in top[:15] if cell)
    sought = listed(f'"{typed}"' for typed in sheet.options.columns.values()) or "names and results"
    return Refusal(
        f"{sheet.title}: no row has headings for {sought} (it has: {seen}). {NAME_THE_COLUMNS}"
    )
