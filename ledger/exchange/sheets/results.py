"""What is read from a sheet: nights, and each person's result on each."""

import datetime
from collections.abc import Hashable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from games.core.names import name_key
from ledger.exchange.sheets.sheet import Sheet


class SheetResult(NamedTuple):
    """What someone put in and took out, in the file's own unit. A bare net is given as `cashed`.
    `ids` are PokerNow's."""

    name: str
    bought: Decimal
    cashed: Decimal
    ids: tuple[str, ...] = ()


@dataclass
class SheetNight:
    """One night. `chip` is set where the figures are chips of a stated worth. For a PokerNow
    game, `sittings` tell it from any other and `progress` orders its exports."""

    date: datetime.date
    results: dict[str, SheetResult] = field(default_factory=dict)
    chip: Decimal | None = None
    sittings: tuple[str, ...] = ()
    progress: tuple[int, ...] = ()
    # Its place in the sheet, and whether a gap or a remark sets it alone apart, as totals are.
    where: str = ""
    set_apart: bool = False
    key: Hashable = None

    @property
    def nets(self) -> dict[str, Decimal]:
        return {key: result.cashed - result.bought for key, result in self.results.items()}

    @property
    def gap(self) -> Decimal:
        return sum(self.nets.values(), Decimal(0))

    def add(self, result: SheetResult) -> bool:
        """Add a result, and say whether it is the person's first of the night."""
        key = name_key(result.name)
        if old := self.results.get(key):
            bought, cashed = old.bought + result.bought, old.cashed + result.cashed
            result = SheetResult(old.name, bought, cashed, old.ids + result.ids)
        self.results[key] = result
        return not old


@dataclass
class SheetReading:
    """`how` tells the host what was taken for what. `signs` are the currency marks met, and
    `currency` is the code that the file states."""

    sheet: Sheet
    how: str
    nights: list[SheetNight]
    signs: set[str]
    currency: str | None = None
