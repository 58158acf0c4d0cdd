"""A night on its way into the book, with its figures as whole chips."""

import datetime
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import msgspec

from games.core.errors import Refusal
from games.core.names import name_key
from games.core.shares import MOST_CHIPS
from ledger.exchange.sheets.results import SheetNight
from ledger.exchange.sheets.sheet import Sheet
from ledger.money import DEAREST_CHIP, Currency


class ChipResult(NamedTuple):
    name: str
    bought: int
    cashed: int
    ids: tuple[str, ...]


@dataclass(eq=False)
class IncomingNight:
    """`value` is a chip's. `people` maps the file's names to the book's, once they are matched."""

    sheet: Sheet
    source: SheetNight
    value: int
    rows: list[ChipResult]
    people: dict[str, str] = field(default_factory=dict)

    @property
    def date(self) -> datetime.date:
        return self.source.date

    @cached_property
    def digest(self) -> str:
        """The digest under the file's own names, so that no later rename can hide a repeat."""
        return digest(((row.name, row.cashed - row.bought) for row in self.rows), self.value)

    def matched_digest(self) -> str:
        """The digest under the book's names."""
        return digest(((self.people[r.name], r.cashed - r.bought) for r in self.rows), self.value)


def digest(nets: Iterable[tuple[str, int]], value: int) -> str:
    """A hash of a night's results, whatever their order, spelling or size of chip."""
    worth: Counter[str] = Counter()
    for name, chips in nets:
        worth[name_key(name)] += chips * (value or 1)
    results = sorted(item for item in worth.items() if item[1])
    return sha256(msgspec.json.encode([bool(value), results])).hexdigest()[:32]


def in_chips(sheet: Sheet, source: SheetNight, currency: Currency) -> IncomingNight:
    """A night in chips. A chip is the smallest coin, unless the file itself counts whole chips."""
    results, unit = source.results.values(), sheet.options.unit
    worth = ((unit or Decimal(1)) if source.chip is None else source.chip).scaleb(currency.places)
    figures = [figure for result in results for figure in (result.bought, result.cashed)]
    counts_chips = bool(source.sittings) or source.chip is not None
    counts_chips &= worth <= DEAREST_CHIP and all(n == int(n) for n in (worth, *figures))
    scale = Decimal(1) if counts_chips else worth
    if any(abs(n * scale - round(n * scale)) > Decimal("0.04") for n in figures):
        sheet.warn(f"some amounts are rounded to the nearest {currency.show(1)}.")
    rows = []
    for name, *amounts, ids in results:
        bought, cashed = (int((n * scale).to_integral_value(ROUND_HALF_UP)) for n in amounts)
        # Nobody buys or cashes fewer than no chips, so any shortfall goes on the other side.
        lift = max(0, -bought, -cashed)
        if max(bought, cashed) + lift > MOST_CHIPS:
            raise Refusal(
                f"{sheet.title}: {name}'s figures on {source.date} come to over {MOST_CHIPS:,} "
                "chips. Check them, and --unit."
            )
        rows.append(ChipResult(name, bought + lift, cashed + lift, ids))
    return IncomingNight(sheet, source, int(worth) if counts_chips else 1, rows)
