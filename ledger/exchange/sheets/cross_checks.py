"""The checks that a sheet offers on its own nights, whatever its layout. One that fails becomes a
question for the host."""

import datetime
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from games.core.names import name_key
from ledger.exchange.sheets.amount_cells import NOISE, ZERO
from ledger.exchange.sheets.headings import is_payment, says_cents, says_running
from ledger.exchange.sheets.messages import some
from ledger.exchange.sheets.results import SheetNight, SheetResult
from ledger.exchange.sheets.sheet import Sheet

# How much likelier figures must be as running totals than as nets for the host to be asked, and to
# be warned. Most short grids of nets could be totals at a stretch, which is no cause for a warning.
_ODDS, _WARNING_ODDS = 12, 1 / 2
_CENT = Decimal("0.011")


class StatedTotals(NamedTuple):
    """A line of totals, by player or column. It is `sure` if it must be the sum of all nights."""

    where: str
    sure: bool
    amounts: dict[str, Decimal]


def without_repeats(sheet: Sheet, lines: Mapping[int, Hashable], across: bool = False) -> list[int]:
    """These rows, or columns if `across`, less any exact repeats that the host wants dropped."""
    firsts: dict[Hashable, int] = {}
    repeats = [line for line, cells in lines.items() if firsts.setdefault(cells, line) != line]
    if not repeats:
        return list(lines)
    sheet.heed("repeats")
    if sheet.options.repeats == "keep":
        return list(lines)
    which = some((sheet.line(line, across) for line in repeats), 5)
    first = sheet.line(firsts[lines[repeats[0]]], across)
    if sheet.options.repeats:
        sheet.warn(f"repeats are left out: {which}.")
    else:
        sheet.ask(
            f"{sheet.title} has exact repeats, as if pasted twice: {which} (the first is the same "
            f"as {first}). Drop the repeats, or keep them?",
            "Say which with --repeats drop or --repeats keep.",
            "repeats",
        )
    sheet.partial = True
    return list(firsts.values())


def checked(
    sheet: Sheet, nights: list[SheetNight], totals: list[StatedTotals], bare: bool = False
) -> list[SheetNight]:
    """The nights, less any that is only the total of the others, and with running totals undone.
    Figures are `bare` if no heading says what they are, as in a grid."""
    if sheet.has_unread_amounts:
        return nights
    kept = _without_totals(sheet, nights)
    if "totals" not in sheet.options.accept and (in_money := _totals_in_money(kept)):
        sheet.warn(f"{in_money.where} gives everyone's total in money, and is left out.")
        totals = [*totals, StatedTotals(in_money.where, True, in_money.nets)]
        kept = [night for night in kept if night is not in_money]
    sums = _sums(kept)
    summed = len(kept) < len(nights) or any(q.yes == "totals" for q in sheet.questions)
    proven = summed or any(_agree(each.amounts, sums) for each in totals)
    if not any(result.bought for night in kept for result in night.results.values()):
        sheet.heed("figures")
        if sheet.options.figures == "running":
            kept = _steps(kept)
            sheet.warn("the figures are running totals, so each result is the change in one.")
        elif not (sheet.options.figures or proven):
            odds = _odds_of_running(sheet, kept, totals)
            if odds > _ODDS:
                sheet.ask(
                    f"{sheet.title}: the figures look like running totals. "
                    "Are they, or is each a net?",
                    "Say which with --figures running or --figures nets.",
                    "figures",
                )
                return kept
            if bare and odds > _WARNING_ODDS:
                told = "the figures are taken as nets, but they could be running totals."
                sheet.warn(f"{told} If they are, use --figures running.")
    titles = (cell for row in sheet.rows[:3] for cell in row[:20])
    if sheet.options.unit is None and any(map(says_cents, titles)):
        question = f"{sheet.title} speaks of cents. What is 1 in it worth?"
        sheet.ask(question, "Say so with --unit 0.01 or --unit 1.", "unit")
    check_totals(sheet, totals, [_sums(kept)])
    far_off = [n for n in kept if 4 * abs(n.gap) > sum(map(abs, n.nets.values())) + NOISE]
    if len(kept) > 2 and 2 * len(far_off) > len(kept) and not sheet.refusals:
        fault = f"{len(far_off):,} of its {len(kept):,} nights are far from adding up to zero."
        sheet.fail("sums", f"{fault} A player may be missing, or a column misread.")
    return kept


def _sums(nights: Iterable[SheetNight]) -> dict[str, Decimal]:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for night in nights:
        for key, net in night.nets.items():
            sums[key] += net
    return sums


def _differing(stated: Mapping[str, Decimal], sums: Mapping[str, Decimal]) -> list[str]:
    """Totals may be shown without their cents."""
    slack = Decimal("0.5") if all(n == int(n) for n in stated.values()) else _CENT
    return [key for key, n in stated.items() if abs(n - sums.get(name_key(key), ZERO)) > slack]


def _agree(stated: Mapping[str, Decimal], sums: Mapping[str, Decimal]) -> bool:
    return any(stated.values()) and not _differing(stated, sums)


def _ratio(stated: Mapping[str, Decimal], sums: Mapping[str, Decimal]) -> Decimal | None:
    """What the sums must all be multiplied by to give these totals."""
    key = max(stated, key=lambda key: abs(stated[key]))
    if sum(map(bool, stated.values())) < 2 or not sums.get(name_key(key)):
        return None
    exact = stated[key] / sums[name_key(key)]
    ratio = Decimal(f"{exact:.2g}").normalize()
    apart = ratio > 0 and not Decimal("0.5") < ratio < 2
    return ratio if apart and _agree(stated, {k: n * ratio for k, n in sums.items()}) else None


def check_totals(
    sheet: Sheet, totals: Sequence[StatedTotals], sums: Sequence[Mapping[str, Decimal]]
) -> None:
    """Hold the sheet's own totals against each way in which they may have been summed."""
    totals = [each for each in totals if each.amounts]
    failed = [each for each in totals if all(_differing(each.amounts, way) for way in sums)]
    for each in failed:
        ratio = _ratio(each.amounts, sums[0])
        # With some results left out, two totals are easily a multiple of what remains.
        if ratio and sheet.partial and len(each.amounts) < 3 and ratio.log10() % 1:
            continue
        # Twice the sum is a total that takes in other totals.
        if ratio and not (ratio == 2 and len(totals) > 1):
            told = f"the totals in {each.where} are {ratio:f} times what the figures add up to."
            if sheet.options.unit is None:
                way_out = f"Say so with --unit {ratio:f}, or --unit 1 if the figures are money."
                sheet.ask(f"{sheet.title}: {told} What is 1 in it worth?", way_out, "unit")
            elif sheet.options.unit != ratio:
                sheet.warn(told)
            return
    sure = [each for each in totals if each.sure]
    agreed = sure and all(each.amounts == sure[0].amounts for each in sure)
    if agreed and sure[0] in failed and not sheet.partial:
        where, _, stated = sure[0]
        wrong = (
            f"{key} has {stated[key]:f}, not {sums[0].get(name_key(key), ZERO):f}"
            for key in _differing(stated, sums[0])
        )
        fault = f"the totals in {where} are not what the figures add up to: {some(wrong, 3)}."
        sheet.fail("totals", fault)


def _without_totals(sheet: Sheet, nights: list[SheetNight]) -> list[SheetNight]:
    """Leave out, as totals, a night that gives everyone the sum of those before it or after."""
    totals = set()
    for order in (nights, nights[::-1]):
        for night, covered in _summing([each for each in order if id(each) not in totals]):
            # A score pad's small figures often repeat two hands' sum, and nobody subtotals two.
            hand = covered == 2 and nights[0].date == nights[-1].date and night is not order[-1]
            if hand and not night.set_apart:
                continue
            # Among two players, over two nights or in mid-season, it can happen by chance.
            several = sum(map(bool, night.nets.values())) > 2
            signs = several + 2 * night.set_apart + (covered > 2 and night is order[-1])
            told = f"{night.where} gives everyone the sum of {covered:,} other results."
            if signs > 1 and "totals" not in sheet.options.accept:
                way_out = "It is left out as totals. If it is not, use --accept totals."
                sheet.warn(f"{told} {way_out}", kind="totals")
                totals.add(id(night))
            elif signs:
                sheet.fail("totals", f"{told} If it holds totals, delete it.")
    return [night for night in nights if id(night) not in totals]


def _totals_in_money(nights: list[SheetNight]) -> SheetNight | None:
    """A first or last night that is a hundredth of all the others: totals beside nets in cents."""
    for night in (nights[-1], nights[0]) if nights[2:] else ():
        if night.set_apart or sum(map(bool, night.nets.values())) > 2:
            rest = _sums(each for each in nights if each is not night)
            if night.nets and {key: 100 * net for key, net in night.nets.items()} == rest:
                return night
    return None


def _summing(nights: list[SheetNight]) -> Iterator[tuple[SheetNight, int]]:
    """Each night that is the sum of all before it, or of all since the last such, and how many."""
    runs: list[Counter[str]] = [Counter(), Counter()]
    counts = [0, 0]
    for night in nights:
        nets = {key: round(net * 1000) for key, net in night.nets.items()}
        for run, count in zip(runs, counts, strict=True):
            enough = count > 1 or (len(nights) == 2 and night.set_apart and len(nets) > 2)
            if count and enough and all(run[key] == nets.get(key, 0) for key in chain(nets, run)):
                yield night, count
                runs[1], counts[1] = Counter(), 0
                break
        else:
            for n, run in enumerate(runs):
                run.update(nets)
                counts[n] += 1


def _in_order(nights: list[SheetNight]) -> list[SheetNight]:
    backwards = nights and nights[0].date > nights[-1].date
    return sorted(nights[::-1] if backwards else nights, key=lambda night: night.date)


def _steps(nights: list[SheetNight]) -> list[SheetNight]:
    """What each night added to running totals. Someone whose total stood still was absent."""
    last: dict[str, Decimal] = {}
    steps = []
    for night in _in_order(nights):
        step = SheetNight(night.date, where=night.where)
        for key, result in night.results.items():
            if change := result.cashed - last.get(key, ZERO):
                step.add(SheetResult(result.name, ZERO, change))
            last[key] = result.cashed
        steps += [step] if step.results else []
    return steps


def _odds_of_running(sheet: Sheet, nights: list[SheetNight], totals: list[StatedTotals]) -> float:
    """How much likelier the figures are as running totals than as nets."""
    if len(nights) < 2:
        return 0
    steps = _steps(nights)
    titles = (row[0] for row in sheet.rows[:3] if row and not any(row[1:]))
    if any(map(says_running, (sheet.tab, *titles))):
        return math.inf
    if any(_agree(each.amounts, _sums(steps)) for each in totals):
        return math.inf
    uneven, uneven_steps = (sum(abs(n.gap) > NOISE for n in each) for each in (nights, steps))
    if uneven > 1 + 2 * uneven_steps or (uneven and not uneven_steps):
        return math.inf
    # Nets jump about from night to night, but totals drift, and nobody's ever goes missing.
    nets = [night.nets for night in _in_order(nights)]
    if any(before.keys() - after.keys() for before, after in pairwise(nets)):
        return 0
    size, moved = (sum(n * n for x in each for n in x.nets.values()) for each in (nights, steps))
    free = sum(len(night) - 1 for night in nets)
    # Sums of random steps against random nets. Two nights can drift by chance, and settle nothing.
    odds = math.exp(min(free / 2 * math.log(size / moved), 100)) if moved else 0
    return odds if len(nets) > 2 else min(odds, _ODDS)


def check_payments(sheet: Sheet, rows: Iterable[int], spare: Sequence[int]) -> None:
    """Ask about rows that are marked as payments. Settle-up apps list those among the games,
    where they would undo them."""
    labels = {
        cell: row for row in rows for c in spare[:20] if is_payment(cell := sheet.cell(row, c))
    }
    for label, row in labels.items():
        fault = f'{sheet.line(row)} is marked "{label}", so it may be a payment and not a game.'
        sheet.fail("payments", f'{fault} --ignore "{label}" leaves such rows out.')


def check_dates(sheet: Sheet, written: Iterable[datetime.date]) -> None:
    """Ask about dates that look mistyped. They are given in the order of the sheet."""
    dates = [date for date, _ in groupby(written)]
    tomorrow = datetime.date.today() + datetime.timedelta(1)
    faults = [f"{date} is still to come" for date in dates if date > tomorrow]
    ordered = sorted(set(dates))
    gaps = [(b - a).days for a, b in pairwise(ordered)]
    for date, gap in ((ordered[0], gaps[0]), (ordered[-1], gaps[-1])) if gaps else ():
        if gap > max(3 * (sum(gaps) - gap), 300 if gaps[2:] else 1000) and date <= tomorrow:
            faults.append(f"{date} is {gap:,} days from any other night")
    if 2 * sum(b < a for a, b in pairwise(dates)) > len(gaps):
        dates.reverse()
    breaks = [n for n in range(1, len(dates)) if dates[n] < dates[n - 1]]
    # A sheet that is sorted by something else has no order to break.
    if len(dates) == len(ordered) > 3 and len(breaks) <= 1 + len(dates) // 10:
        for n in breaks:
            told = f"{dates[n - 1]} and {dates[n]} are out of order"
            if (dates[n - 1] - dates[n]).days > 240 or any(_swapped(dates, m) for m in (n - 1, n)):
                faults.append(told)
            else:
                sheet.warn(f"{told}.", kind="order")
    if faults and not sheet.asks("year", "date_order"):
        sheet.fail("dates", f"{some(faults, 3)}. Is a year, month or day mistyped?")


def _swapped(dates: list[datetime.date], n: int) -> bool:
    """Whether this date would be in order with its day and month changed about."""
    with suppress(ValueError):
        other = dates[n].replace(month=dates[n].day, day=dates[n].month)
        around = [*dates[max(n - 1, 0) : n], other, *dates[n + 1 : n + 2]]
        return around == sorted(around) and (around[-1] - around[0]).days < 100
    return False
