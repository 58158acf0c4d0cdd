"""Telling the host of options that had no effect. Whatever acts on one calls `Sheet.heed`."""

from collections.abc import Iterator, Sequence

from games.core.errors import Refusal
from games.core.names import name_key
from ledger.exchange.sheets.messages import Message
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.results import SheetReading

# Left idle, these would import something other than the host meant.
_REFUSED = {
    "ignore": "no heading or label is written so",
    "stake": "no column counts buy-ins",
    "date": "the nights have dates of their own",
    "unit": "an export states what its chips are worth",
    "sheets": "only a workbook has sheets",
    "groups": "there is no such group",
    "columns": "this layout has no such column",
    "figures": "there are buy-ins and cash-outs, not nets",
}
_WARNED = {
    "date_order": "no date could be read in two ways",
    "year": "every date has its year",
    "decimal": "no amount could be read in two ways",
    "encoding": "the files state their own",
    "rebuys": "no column of rebuys is used",
    "repeats": "no row is repeated",
    "accept": "that check did not fail",
    "changed": "no night called for it",
    "same": "nobody in the files has that name",
    "new": "nobody in the files has that name",
}


def idle_refusals(readings: Sequence[SheetReading], options: ImportOptions) -> list[Refusal]:
    idle = _idle(readings, options, _REFUSED)
    return [
        Refusal(f"{flag} would do nothing: {why}. Correct it or leave it out.")
        for flag, why in idle
    ]


def idle_warnings(readings: Sequence[SheetReading], options: ImportOptions) -> list[Message]:
    idle = _idle(readings, options, _WARNED)
    return [Message(why, flag, f"{flag} did nothing: {why}.") for flag, why in idle]


def _idle(
    readings: Sequence[SheetReading], options: ImportOptions, reasons: dict[str, str]
) -> Iterator[tuple[str, str]]:
    heeded = {option for reading in readings for option in reading.sheet.heeded}
    nights = [night for reading in readings for night in reading.nights]
    names = {key for night in nights for key in night.results}
    if not nights or any(night.chip is None for night in nights):
        heeded.add(("unit", ""))
    if all(night.date == options.date for night in nights):
        heeded.add(("date", ""))
    for option, why in reasons.items():
        given = getattr(options, option)
        flag = "--" + {"sheets": "sheet", "groups": "group"}.get(option, option).replace("_", "-")
        if isinstance(given, tuple | dict):
            for value in given:
                found = option in ("same", "new") and name_key(value) in names
                if not found and (option, value) not in heeded:
                    yield f"--{value}-column" if option == "columns" else f'{flag} "{value}"', why
        elif given and (option, "") not in heeded:
            yield flag, why
