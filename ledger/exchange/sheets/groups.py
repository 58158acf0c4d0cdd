"""Gathering results into nights, and keeping apart the groups that one sheet may hold."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import NamedTuple

from games.core.names import name_key
from ledger.exchange.sheets.amount_cells import NOISE, is_amount
from ledger.exchange.sheets.headings import hints_at_total, is_group
from ledger.exchange.sheets.messages import some
from ledger.exchange.sheets.results import SheetNight, SheetResult
from ledger.exchange.sheets.sheet import Sheet


class PlacedResult(NamedTuple):
    """A result, its row, and the night that it belongs to. `night` tells those of one date."""

    row: int
    night: Hashable
    date: datetime.date
    result: SheetResult


def gather(
    sheet: Sheet, header: int, spare: Sequence[int], results: Sequence[PlacedResult]
) -> list[SheetNight]:
    """Put results together as nights. `spare` are the columns that hold no part of a result."""
    spare = spare[:20]
    column = next((c for c in spare if _splits(sheet, header, c, results)), None)
    wanted = _wanted(sheet, header, column, results)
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
    return list(nights.values())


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
    sheet: Sheet, header: int, column: int | None, results: Sequence[PlacedResult]
) -> set[str] | None:
    """The keys of the groups to import, or None for all."""
    if column is None:
        return None
    groups = {name_key(label): label for each in results if (label := sheet.cell(each.row, column))}
    chosen = set(map(name_key, sheet.options.groups))
    for typed in sheet.options.groups:
        if name_key(typed) in (*groups, "all"):
            sheet.heed("groups", typed)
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
