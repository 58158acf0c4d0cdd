"""How much one import may hold. Bytes alone do not bound the work: a blank row is one byte."""

from collections import Counter

from games.core.errors import Refusal
from ledger.exchange.sheets.sheet import Sheet

LARGEST = 50_000_000
# For all the files of one command together.
MOST = {
    "bytes": LARGEST,
    "characters": 5_000_000,
    "files or sheets": 1_000,
    "rows": 100_000,
    "columns": 25_000,
    "cells": 1_000_000,
    "filled cells": 150_000,
    "results": 20_000,
    "nights": 2_500,
    "nights on one date": 200,
    "names": 2_000,
}
_STRAYS = "Delete any stray cells far from the results, or import it in parts."


def too_large(file: str, verb: str) -> Refusal:
    return Refusal(f"{file} {verb} over 50 MB, which is too large. Split it into smaller files.")


def check(file: str, what: str, amount: int) -> None:
    if amount > MOST[what]:
        way_out = _STRAYS if what in ("rows", "columns", "cells") else "Import it in parts."
        raise Refusal(
            f"{file} takes this import over {MOST[what]:,} {what}, which is too large for one "
            f"command. {way_out}"
        )


class Allowance:
    """What the files of one command have used of the limits so far."""

    def __init__(self) -> None:
        self.used: Counter[str] = Counter()

    def spend(self, file: str, what: str, amount: int) -> None:
        self.used[what] += amount
        check(file, what, self.used[what])

    def admit(self, sheet: Sheet) -> Sheet:
        """Cut the empty margins below and to the right of a sheet, and count what is left."""
        rows, width = sheet.rows, 0
        while rows and not any(rows[-1]):
            rows.pop()
        self.spend(sheet.title, "files or sheets", 1)
        self.spend(sheet.title, "rows", len(rows))
        self.spend(sheet.title, "filled cells", sum(len(row) - row.count("") for row in rows))
        for row in rows:
            if any(row[width:]):
                width = next(n for n in range(len(row), 0, -1) if row[n - 1])
        self.spend(sheet.title, "columns", width)
        self.spend(sheet.title, "cells", len(rows) * width)
        for row in rows:
            del row[width:]
        return sheet
