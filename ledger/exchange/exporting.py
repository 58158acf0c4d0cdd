"""Writing the book out for other programs."""

import csv
import json
from itertools import groupby
from typing import TextIO

import msgspec

from games.core.errors import Refusal
from games.core.names import listed
from ledger.bank.club import Club
from ledger.exchange.formula_guard import guarded
from ledger.exchange.hledger import write_journal
from ledger.log import log
from ledger.store.store import Store
from ledger.tournaments.state import Tournament

HEADINGS = "Night,Date,Player,Buy-in,Cash-out,Net,Chip value,Chips bought,Chips cashed,Currency"


def export(store: Store, form: str, out: TextIO) -> None:
    """Write the book out as csv, jsonl or hledger."""
    writers = {"csv": _write_results, "jsonl": _write_events, "hledger": write_journal}
    if form not in writers:
        raise Refusal(f"There is no format {form!r}. Choose {listed(writers, 'or')}.")
    writers[form](store, out)


def _write_results(store: Store, out: TextIO) -> None:
    from ledger.reports.standings import night_results

    with store.reading():
        currency, tournaments = store.get(Club).currency, store.count(Tournament)
    sheet = csv.writer(out)
    sheet.writerow(HEADINGS.split(",") + ["Of which tournaments"] * bool(tournaments))
    for _, group in groupby(night_results(store), lambda row: row[1].night):
        rows = list(group)
        held = any(night.entered for _, night in rows)
        for name, night in rows:
            paid = night.bought * night.chip + night.entered
            money = map(currency.plain, (paid, paid + night.net, night.net, night.chip))
            chips = night.bought, night.bought + night.chips
            row = night.night, night.date, guarded(name), *money, *chips, currency.code
            part = currency.plain(night.tournaments) if held else ""
            sheet.writerow((*row, part) if tournaments else row)


def _write_events(store: Store, out: TextIO) -> None:
    """In ASCII, which comes whole through PowerShell's `>` and any other change of encoding."""
    encode = msgspec.json.Encoder().encode
    for event in log(store):
        line = encode(event).decode()
        if not line.isascii():
            line = json.dumps(json.loads(line), separators=(",", ":"))
        out.write(line + "\n")
