"""Working out what each player put in and took out, from the amounts in their row."""

from collections import defaultdict
from collections.abc import Hashable
from decimal import Decimal

from games.core.errors import Refusal
from ledger.exchange.sheets.amount_cells import (
    NOISE,
    ZERO,
    AmountCells,
    check_net,
    is_amount,
    is_loss,
)
from ledger.exchange.sheets.headings import LOOSE, is_stack, key
from ledger.exchange.sheets.player_row_columns import NAME_THE_COLUMNS, Columns
from ledger.exchange.sheets.sheet import UNSAVED

# The amount on each row that has one.
ByRow = dict[int, Decimal]
_REBUYS = {
    "money": "money on top of the buy-in",
    "count": "a count, each at the price of the buy-in",
    "included": "already in the buy-in",
}


class AmountColumns:
    """Chooses the columns of amounts, and reads them. `buy`, `out`, `stack`, `net` and the
    `extras`, which hold rebuys, are the columns. `buys`, `outs` and `nets` are what they say."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.sheet = columns, columns.sheet
        self.buy, self.out, self.net = map(columns.one, ("buy-in", "cash-out", "net"))
        if columns.is_chosen("net") and not columns.is_chosen("buy-in", "cash-out"):
            self.buy = self.out = None
        if self.net is not None and None not in (self.buy, self.out):
            self.net = None if set(columns.cells(self.net)) == {UNSAVED} else self.net
        extras = columns.all("rebuy", "rebuy count", "buy-in count")
        # Beside `Buy-in`, `Buy-ins` counts them or sums them. `Total buy-in` has them all already.
        if columns.rank("buy-in") == 1:
            extras += [column for rank, column in columns.found["buy-in"] if rank == 2]
        total = self.buy is None or columns.rank("buy-in") == 0
        self.extras = [] if total else [c for c in extras if columns.holds_amounts(c)]
        self.stack: int | None = None
        numbers = set(columns.all(*columns.found)) - set(columns.all("name", "date", "night"))
        self.cells = AmountCells(self.sheet, (x for c in numbers for x in columns.cells(c)))
        self.notes: list[str] = []
        self.loose = LOOSE in map(columns.rank, ("buy-in", "cash-out"))
        if self.net is None and (self.loose or None in (self.buy, self.out)):
            self._place_winnings()
        if self.buy is None and self.net is None:
            self.buy = columns.one("buy-in count")

    def _place_winnings(self) -> None:
        """Take a column such as `Winnings` for the net or for the cash-out, by what it holds."""
        columns = self.columns
        won = next(filter(columns.holds_amounts, columns.all("winnings")), None)
        if won is None:
            return
        losses = any(map(is_loss, columns.cells(won)))
        if losses or columns.rank("cash-out") not in (None, LOOSE):
            self.net = won
        elif (lost := columns.one("lost")) is not None:
            self.buy, self.out, self.extras = lost, won, []
        elif self.buy is not None and columns.rank("winnings") == 1:
            self.out = won
        else:
            self.net = won

    @property
    def used(self) -> list[int]:
        every = (self.buy, *self.extras, self.out, self.stack, self.net)
        return [column for column in every if column is not None]

    def describe(self) -> list[str]:
        roles = {"buy-in": self.buy, "cash-out": self.out, "net": self.net}
        return self.columns.describe(roles) + self.notes

    def read(self, nights: dict[int, Hashable]) -> dict[int, tuple[Decimal, Decimal]]:
        """Bought and cashed for each of these rows, given the night that each belongs to."""
        self.nights = nights
        self.buys, self.outs, self.nets = map(self._column, (self.buy, self.out, self.net))
        self._make_buys_positive()
        self._weigh_stacks()
        if self.sheet.has_unread_amounts:
            return dict.fromkeys(nights, (ZERO, ZERO))
        self._price_buys()
        self._add_rebuys()
        if self.sheet.asks("stake", "rebuys"):
            return dict.fromkeys(nights, (ZERO, ZERO))
        if self.loose and 2 * self._contradictions() > len(self.nets):
            # Then a heading such as `Ending balance` meant something else.
            self._use_nets_alone()
        if not (self.buys and self.outs):
            self._check_nets()
        elif not self.columns.is_chosen("buy-in", "cash-out"):
            self._check_units()
        return {row: self._row(row) for row in nights}

    def _column(self, column: int | None) -> ByRow:
        read = ((row, self.cells.read(row, column, column == self.net)) for row in self.nights)
        return {row: amount for row, amount in read if amount is not None}

    def _use_nets_alone(self) -> None:
        self.buy, self.out, self.buys, self.outs = None, None, {}, {}

    def _make_buys_positive(self) -> None:
        """Some hosts write every buy-in as a loss."""
        below = next((row for row, amount in self.buys.items() if amount < 0), None)
        if below is not None and self.buy is not None and max(self.buys.values()) > 0:
            raise self.sheet.bad(below, self.buy, "is negative, unlike the other buy-ins.")
        self.buys = {row: abs(amount) for row, amount in self.buys.items()}

    def _weigh_stacks(self) -> None:
        """Use a column of stacks if the nights add up far better with it. A banker's `Payout` may
        be less credit and tips, and a stack may be what was left after cashing some out."""
        if not self.buys or self.extras or self.columns.is_chosen("cash-out"):
            return
        for column in self.columns.all("cash-out")[1:]:
            cells = filter(None, (self.sheet.cell(row, column) for row in self.nights))
            if is_stack(self.columns.headings[column]) and all(map(is_amount, cells)):
                outs, stacks = self.outs, self._column(column)
                both = {r: outs.get(r, ZERO) + stacks.get(r, ZERO) for r in {*outs, *stacks}}
                gaps = [self._gap(self.buys, way) for way in (outs, stacks, both)]
                if 3 * gaps[2] < min(gaps[:2]):
                    self.stack, self.outs = column, both
                    self.notes.append(f"{self.columns.label(column)} added to the cash-out")
                elif 3 * gaps[1] < gaps[0] and stacks != self.buys:
                    self.out, self.outs = column, stacks

    def _price_buys(self) -> None:
        """Turn a count of buy-ins into money. 1, 2 and 3 beside far larger cash-outs are one."""
        buys, outs = self.buys, self.outs
        if self.buy is None or not buys or not self._are_counts(buys):
            return
        label = self.columns.label(self.buy)
        if stake := self.sheet.options.stake:
            priced = {row: count * stake for row, count in buys.items()}
            if not outs or self._gap(priced, outs) <= 2 * self._gap(buys, outs):
                self.buys = priced
                self.sheet.heed("stake")
                self.notes.append(f"{label} as a count, at {stake} each")
            return
        if min(filter(None, buys.values()), default=2) > 1:
            return
        extras = (n for column in self.extras for n in self._column(column).values())
        if sum(outs.values()) <= Decimal("1.9") * (sum(buys.values()) + sum(map(abs, extras))):
            return
        if self.nets:
            self._use_nets_alone()
            self.extras = []
        else:
            self.sheet.ask(
                f"{self.sheet.title}: {label} looks like a count of buy-ins. What does one cost?",
                "Give that with --stake, or --stake 1 if the column is money.",
                "stake",
            )

    def _add_rebuys(self) -> None:
        """Add rebuys as money, as a count or not at all, whichever makes the nights add up."""
        extras = {c: read for c in self.extras if any((read := self._column(c)).values())}
        if not extras:
            return
        ways, labels = self._ways_to_add(extras), ", ".join(map(self.columns.label, extras))
        way = self.sheet.options.rebuys or self._best_way(ways)
        self.sheet.heed("rebuys")
        if not way:
            self.sheet.ask(
                f"{self.sheet.title}: is {labels} money, a count of rebuys at the buy-in's "
                "price, or included in the buy-in already? The figures do not tell.",
                "Say so with --rebuys money, count or included.",
                "rebuys",
            )
        way = way if way in ways else next(iter(ways))
        if way == "count":
            self.sheet.heed("stake")
        self.notes.append(f"{labels} as {_REBUYS[way]}")
        self.buys = ways[way]

    def _ways_to_add(self, extras: dict[int, ByRow]) -> dict[str, ByRow]:
        """What everyone bought in all, by each way of reading the columns of rebuys."""
        ways = {way: dict(self.buys) for way in _REBUYS}
        rebuys, rebuy_counts = (set(self.columns.all(role)) for role in ("rebuy", "rebuy count"))
        for column, amounts in extras.items():
            first_too = column not in rebuys and column not in rebuy_counts
            counts = self._are_counts(amounts)
            for row, n in amounts.items():
                first = self.buys.get(row, ZERO)
                more = (n - first_too) * (self.sheet.options.stake or first) if counts else abs(n)
                if first_too and not counts and key(self.columns.headings[column]).endswith("s"):
                    more -= first
                ways["count"][row] = ways["count"].get(row, ZERO) + more
                money = abs(n) if column in rebuys else more
                ways["money"][row] = ways["money"].get(row, ZERO) + money
        if ways["count"] == ways["money"]:
            small = all(abs(n) < 30 for amounts in extras.values() for n in amounts.values())
            del ways["money" if small else "count"]
        return ways

    def _best_way(self, ways: dict[str, ByRow]) -> str:
        """The way that leaves by far the least unexplained, if there is one."""
        if not self.outs:
            return next(iter(ways))
        gaps = {way: self._gap(buys, self.outs) for way, buys in ways.items()}
        best, second = sorted(gaps, key=gaps.__getitem__)[:2]
        return best if 3 * gaps[best] < gaps[second] else ""

    def _are_counts(self, amounts: ByRow) -> bool:
        """Whether these could count buy-ins, of which there may be halves."""
        stake = self.sheet.options.stake
        return all(abs(n) < 30 and (stake or 2 * n == int(2 * n)) for n in amounts.values())

    def _gap(self, buys: ByRow, outs: ByRow) -> Decimal:
        """How much these amounts leave unexplained: by row if nets are stated, else by night."""
        sums: dict[Hashable, Decimal] = defaultdict(Decimal)
        for row, night in self.nights.items():
            gap = outs.get(row, ZERO) - buys.get(row, ZERO)
            sums[row if row in self.nets else night] += gap - self.nets.get(row, ZERO)
        return sum(map(abs, sums.values()), ZERO)

    def _contradictions(self) -> int:
        """How many stated nets are not the cash-out less the buy-in."""
        gaps = (self.outs.get(r, ZERO) - self.buys.get(r, ZERO) - n for r, n in self.nets.items())
        return sum(abs(gap) > NOISE for gap in gaps)

    def _check_nets(self) -> None:
        title, nets = self.sheet.title, self.nets.values()
        if not nets or self.net is None:
            raise Refusal(
                f"{title} needs both buy-ins and cash-outs, or else a net. {NAME_THE_COLUMNS}"
            )
        if min(nets) >= 0 < max(nets) and not self.columns.is_chosen("net"):
            raise Refusal(
                f"{title}: nobody ever loses in {self.columns.label(self.net)}, so it "
                "may not hold results. Say what it is with --net-column or --cash-out-column."
            )

    def _check_units(self) -> None:
        """Refuse buy-ins in money beside stacks in chips, which make nonsense of every night."""
        bought, cashed, net = (sum(x.values(), ZERO) for x in (self.buys, self.outs, self.nets))
        contradicted = 2 * self._contradictions() > max(len(self.nets), 3)
        if (contradicted and abs(cashed - bought) > 3 * abs(net)) or cashed > 5 * bought:
            raise Refusal(
                f"{self.sheet.title}: {', '.join(self.describe())} do not fit together, as if in "
                "different units. Say which to trust with --net-column, or with --buy-in-column "
                "and --cash-out-column."
            )

    def _row(self, row: int) -> tuple[Decimal, Decimal]:
        buy, out, net = self.buys.get(row), self.outs.get(row), self.nets.get(row)
        if net is not None and (buy is None or out is None):
            buy = buy if buy is not None else ZERO if out is None else max(out - net, ZERO)
            return buy, buy + net
        if buy is None or out is None:
            self.sheet.warn(f"the blank {'buy-in' if buy is None else 'cash-out'} is 0.", row)
        buy, out = buy or ZERO, out or ZERO
        if net is None and out < -NOISE:
            self.sheet.warn(f"the cash-out of {out} is negative.", row, "negative")
        check_net(self.sheet, row, net, out - buy)
        return buy, out
