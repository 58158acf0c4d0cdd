"""Which rows of a sheet are wanted: not those that the host ignores, nor another group's."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from games.core.names import name_key
from ledger.exchange.sheets.amount_cells import NOISE, is_amount
from ledger.exchange.sheets.headings import hints_at_total, is_group, is_payment
from ledger.exchange.sheets.messages import some
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.sheet import Sheet, SheetNight, SheetResult


class PlacedResult(NamedTuple):
    """A result, its row, and the night that it belongs to. `night` tells those of one date."""

    row: int
    night: Hashable
    date: datetime.date
    result: SheetResult


def is_ignored(sheet: Sheet, row: int, options: ImportOptions) -> bool:
    """Whether --ignore names any label in this row."""
    if not options.ignore:
        return False
    labels = {name_key(cell) for cell in sheet.rows[row] if cell}
    found = [typed for typed in options.ignore if name_key(typed) in labels]
    for typed in found:
        sheet.heeded.add(f"ignore {typed}")
        sheet.skipped[typed], sheet.partial = None, True
    return bool(found)


def gather(
    sheet: Sheet,
    header: int,
    spare: Sequence[int],
    results: Sequence[PlacedResult],
    options: ImportOptions,
) -> dict[Hashable, SheetNight]:
    """Put results together as nights. `spare` are the columns that hold no part of a result."""
    spare = spare[:20]
    column = next((c for c in spare if _splits(sheet, header, c, results)), None)
    wanted = _wanted(sheet, header, column, results, options)
    nights: dict[Hashable, SheetNight] = {}
    for row, key, date, result in results:
        group = name_key(sheet.cell(row, column))
        if wanted is not None and group not in wanted:
            sheet.partial = True
            continue
        if (key, group) not in nights:
            apart = row > header + 2 and not any(sheet.rows[row - 1])
            apart |= any(hints_at_total(sheet.cell(row, c)) for c in spare)
            nights[key, group] = SheetNight(date, where=sheet.line(row), set_apart=apart, key=key)
        if not nights[key, group].add(result):
            told = f"{result.name} is listed twice on {date}. The figures are added together."
            sheet.warn(told, row, "twice")
    if sum(night.set_apart for night in nights.values()) > 1:
        for night in nights.values():
            night.set_apart = False
    return nights


def check_payments(
    sheet: Sheet, rows: Iterable[int], spare: Sequence[int], options: ImportOptions
) -> None:
    """Settle-up apps list the paying of debts among the games, where it would undo them."""
    labels = {
        cell: row for row in rows for c in spare[:20] if is_payment(cell := sheet.cell(row, c))
    }
    for label, row in labels.items():
        fault = f'{sheet.line(row)} is marked "{label}", so it may be a payment and not a game.'
        sheet.doubt("payments", f'{fault} --ignore "{label}" leaves such rows out.', options)


def _splits(sheet: Sheet, header: int, column: int, results: Sequence[PlacedResult]) -> bool:
    """Whether a column names groups: its heading says so, or its words part the players into
    companies that keep to themselves and add up by themselves."""
    if is_group(sheet.cell(header, column)):
        return True
    labels: dict[str, set[str]] = defaultdict(set)
    sums: dict[Hashable, Decimal] = defaultdict(Decimal)
    for row, night, _, result in results:
        if not (label := sheet.cell(row, column)) or is_amount(label):
            return False
        labels[name_key(result.name)].add(label)
        sums[night, label] += result.cashed - result.bought
    groups = set[str]().union(*labels.values())
    return (
        1 < len(groups) <= len(labels) // 2
        and 4 * sum(len(each) > 1 for each in labels.values()) <= len(labels)
        and 2 * sum(abs(gap) < NOISE for gap in sums.values()) > len(sums)
    )


def _wanted(
    sheet: Sheet,
    header: int,
    column: int | None,
    results: Sequence[PlacedResult],
    options: ImportOptions,
) -> set[str] | None:
    """The keys of the groups to import, or None for all."""
    if column is None:
        return None
    groups = {name_key(label): label for each in results if (label := sheet.cell(each.row, column))}
    chosen = set(map(name_key, options.groups))
    sheet.heeded |= {f"groups {g}" for g in options.groups if name_key(g) in (*groups, "all")}
    if not chosen and len(groups) > 1:
        sheet.ask(
            f'{sheet.title} holds several groups under "{sheet.cell(header, column)}": '
            f"{some(groups.values())}. Which is wanted, or all?",
            "Say so with --group NAME or --group all.",
            "groups",
        )
    if not chosen or "all" in chosen:
        return None
    if blank := [sheet.line(each.row) for each in results if not sheet.cell(each.row, column)]:
        sheet.warn(f"results with no group are left out: {some(blank)}.")
    return chosen
