"""From the figures in a player's row to what they put in and took out."""

from collections import defaultdict
from collections.abc import Hashable
from decimal import Decimal

from games.core.errors import Refusal
from ledger.exchange.sheets.amount_cells import NOISE, ZERO, Amounts, is_amount
from ledger.exchange.sheets.headings import LOOSE, is_stack, key
from ledger.exchange.sheets.options import ImportOptions
from ledger.exchange.sheets.player_row_columns import FLAGS, Columns
from ledger.exchange.sheets.sheet import UNSAVED

Column = dict[int, Decimal]
_REBUYS = {
    "money": "money on top of the buy-in",
    "count": "a count, each at the price of the buy-in",
    "included": "already in the buy-in",
}


class AmountColumns:
    """Chooses the columns of figures, and reads them."""

    def __init__(self, columns: Columns, options: ImportOptions) -> None:
        self.columns, self.sheet, self.options = columns, columns.sheet, options
        self.buy, self.out, self.net = map(columns.one, ("buy-in", "cash-out", "net"))
        if columns.rank("net") == -1 and -1 not in map(columns.rank, ("buy-in", "cash-out")):
            self.buy = self.out = None
        if self.net is not None and None not in (self.buy, self.out):
            self.net = None if set(columns.cells(self.net)) == {UNSAVED} else self.net
        extras = columns.all("rebuy") + columns.all("rebuy count") + columns.all("buy-in count")
        if columns.rank("buy-in") == 1:
            extras += [column for rank, column in columns.found["buy-in"] if rank == 2]
        total = self.buy is None or columns.rank("buy-in") == 0
        self.extras = [] if total else [c for c in extras if columns.holds_amounts(c)]
        self.stack: int | None = None
        every = (column for role in columns.found for column in columns.all(role))
        words = {c for role in ("name", "date", "night") for c in columns.all(role)}
        cells = (cell for column in every if column not in words for cell in columns.cells(column))
        self.amounts = Amounts(self.sheet, cells, options.decimal)
        self.notes: list[str] = []
        self.loose = LOOSE in map(columns.rank, ("buy-in", "cash-out"))
        self._place_winnings()
        if self.buy is None and self.net is None:
            self.buy = columns.one("buy-in count")

    def _place_winnings(self) -> None:
        columns = self.columns
        sure = None not in (self.buy, self.out) and not self.loose
        if self.net is not None or sure:
            return
        won = next(filter(columns.holds_amounts, columns.all("winnings")), None)
        if won is None:
            return
        losses = any(
            cell[0] in "-−–(" or "-" in cell[:3] for cell in columns.cells(won) if cell[1:]
        )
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

    def told(self) -> list[str]:
        roles = {"buy-in": self.buy, "cash-out": self.out, "net": self.net}
        told = [f"{role} {self.columns.told(c)}" for role, c in roles.items() if c is not None]
        return told + self.notes

    def read(self, nights: dict[int, Hashable]) -> dict[int, tuple[Decimal, Decimal]]:
        """Bought and cashed for each of these rows, given the night that each belongs to."""
        buys, outs, nets = (self._column(c, nights) for c in (self.buy, self.out, self.net))
        buys = self._positive(buys)
        outs = self._counted(buys, outs, nets, nights)
        if self.sheet.faulty:
            return dict.fromkeys(nights, (ZERO, ZERO))
        buys = self._with_rebuys(self._priced(buys, outs, nets, nights), outs, nets, nights)
        if any(question.option in ("stake", "rebuys") for question in self.sheet.unclear):
            return dict.fromkeys(nights, (ZERO, ZERO))
        if self.loose and 2 * _contradicted(buys, outs, nets) > len(nets):
            # Then a heading such as `Ending balance` meant something else.
            self.buy = self.out = None
            buys, outs = {}, {}
        if not (buys and outs):
            self._check_nets(nets)
        elif -1 not in map(self.columns.rank, ("buy-in", "cash-out")):
            self._check_alike(buys, outs, nets)
        return {row: self._row(row, buys.get(row), outs.get(row), nets.get(row)) for row in nights}

    def _column(self, column: int | None, rows: dict[int, Hashable]) -> Column:
        read = ((row, self.amounts.read(row, column)) for row in rows)
        return {row: amount for row, amount in read if amount is not None}

    def _positive(self, buys: Column) -> Column:
        """Some hosts write every buy-in as a loss."""
        below = next((row for row, amount in buys.items() if amount < 0), None)
        if below is not None and self.buy is not None and max(buys.values()) > 0:
            raise self.sheet.bad(below, self.buy, "is negative, unlike the other buy-ins.")
        return {row: abs(amount) for row, amount in buys.items()}

    def _counted(
        self, buys: Column, outs: Column, nets: Column, nights: dict[int, Hashable]
    ) -> Column:
        """A banker's `Payout` may be less credit and tips. Then it is the stacks that add up.
        And a stack may be what is left after cashing out. Then it is the two together."""
        if not buys or self.extras or self.columns.rank("cash-out") == -1:
            return outs
        for column in self.columns.all("cash-out")[1:]:
            cells = filter(None, (self.sheet.cell(row, column) for row in nights))
            if is_stack(self.sheet.cell(self.columns.header, column)) and all(
                map(is_amount, cells)
            ):
                stacks = self._column(column, nights)
                both = {r: outs.get(r, ZERO) + stacks.get(r, ZERO) for r in {*outs, *stacks}}
                gaps = [_gap(buys, way, nets, nights) for way in (outs, stacks, both)]
                if 3 * gaps[2] < min(gaps[:2]):
                    self.stack, outs = column, both
                    self.notes.append(f"{self.columns.told(column)} added to the cash-out")
                elif 3 * gaps[1] < gaps[0] and stacks != buys:
                    self.out, outs = column, stacks
        return outs

    def _check_nets(self, nets: Column) -> None:
        if not nets or self.net is None:
            raise Refusal(
                f"{self.sheet.title} needs both buy-ins and cash-outs, or else a net. {FLAGS}"
            )
        if min(nets.values()) >= 0 < max(nets.values()) and self.columns.rank("net") != -1:
            raise Refusal(
                f"{self.sheet.title}: nobody ever loses in {self.columns.told(self.net)}, so it "
                "may not hold results. Say what it is with --net-column or --cash-out-column."
            )

    def _check_alike(self, buys: Column, outs: Column, nets: Column) -> None:
        """Buy-ins in money beside stacks in chips, say, would make nonsense of every night."""
        gap = sum(outs.values(), ZERO) - sum(buys.values(), ZERO)
        off = _contradicted(buys, outs, nets)
        disowned = 2 * off > max(len(nets), 3) and abs(gap) > 3 * abs(sum(nets.values(), ZERO))
        if disowned or gap > 4 * sum(buys.values()):
            raise Refusal(
                f"{self.sheet.title}: {', '.join(self.told())} do not fit together, as if in "
                "different units. Say which to trust with --net-column, or with --buy-in-column "
                "and --cash-out-column."
            )

    def _with_rebuys(
        self, buys: Column, outs: Column, nets: Column, nights: dict[int, Hashable]
    ) -> Column:
        """Rebuys may be money, a count or included already. The way that adds up is the one."""
        read = {c: self._column(c, nights) for c in self.extras}
        extras = {c: column for c, column in read.items() if any(column.values())}
        if not extras:
            return buys
        ways = {way: dict(buys) for way in _REBUYS}
        rebuys, rebuy_counts = (set(self.columns.all(role)) for role in ("rebuy", "rebuy count"))
        for c, column in extras.items():
            heading = key(self.sheet.cell(self.columns.header, c))
            first_too = c not in rebuys and c not in rebuy_counts
            counts = _are_counts(column, self.options)
            for row, n in column.items():
                price = self.options.stake or buys.get(row, ZERO)
                more = (n - first_too) * price if counts else abs(n)
                if first_too and not counts and heading.endswith("s"):
                    more -= buys.get(row, ZERO)
                ways["count"][row] = ways["count"].get(row, ZERO) + more
                money = c in rebuys or not counts
                added = abs(n) if money and not first_too else more
                ways["money"][row] = ways["money"].get(row, ZERO) + added
        if ways["count"] == ways["money"]:
            small = all(abs(n) < 30 for column in extras.values() for n in column.values())
            ways["count" if small else "money"] = ways.pop("money" if small else "count")
        headings = ", ".join(map(self.columns.told, extras))
        way = self.options.rebuys or _best_way(ways, outs, nets, nights)
        self.sheet.heeded.add("rebuys")
        if not way:
            self.sheet.ask(
                f"{self.sheet.title}: is {headings} money, a count of rebuys at the buy-in's "
                "price, or included in the buy-in already? The figures do not tell.",
                "Say so with --rebuys money, count or included.",
                "rebuys",
            )
        way = way if way and way in ways else next(iter(ways))
        if way == "count":
            self.sheet.heeded.add("stake")
        self.notes.append(f"{headings} as {_REBUYS[way]}")
        return ways[way]

    def _priced(
        self, buys: Column, outs: Column, nets: Column, nights: dict[int, Hashable]
    ) -> Column:
        """`Buy-ins` of 1, 2 and 3 beside far larger cash-outs are a count."""
        if self.buy is None or not buys or not _are_counts(buys, self.options):
            return buys
        told, stake = self.columns.told(self.buy), self.options.stake
        if stake:
            priced = {row: count * stake for row, count in buys.items()}
            if outs and _gap(priced, outs, nets, nights) > 2 * _gap(buys, outs, nets, nights):
                return buys
            self.sheet.heeded.add("stake")
            self.notes.append(f"{told} as a count, at {stake} each")
            return priced
        if min(filter(None, buys.values()), default=2) > 1:
            return buys
        extras = (n for column in self.extras for n in self._column(column, nights).values())
        if sum(outs.values()) <= Decimal("1.9") * (sum(buys.values()) + sum(map(abs, extras))):
            return buys
        if nets:
            self.buy, self.out, self.extras = None, None, []
            outs.clear()
            return {}
        self.sheet.ask(
            f"{self.sheet.title}: {told} looks like a count of buy-ins. What does one cost?",
            "Give that with --stake, or --stake 1 if the column is money.",
            "stake",
        )
        return buys

    def _row(
        self, row: int, buy: Decimal | None, out: Decimal | None, net: Decimal | None
    ) -> tuple[Decimal, Decimal]:
        if net is not None and (buy is None or out is None):
            buy = buy if buy is not None else ZERO if out is None else max(out - net, ZERO)
            return buy, buy + net
        if buy is None or out is None:
            self.sheet.warn(f"the blank {'buy-in' if buy is None else 'cash-out'} is 0.", row)
        buy, out = buy or ZERO, out or ZERO
        if net is None and out < -NOISE:
            self.sheet.warn(f"the cash-out of {out} is negative.", row, "negative")
        if net is not None and abs(out - buy - net) > NOISE:
            self.sheet.warn(contradiction(net, out - buy), row, "net")
        return buy, out


def _are_counts(column: Column, options: ImportOptions) -> bool:
    """Whether these could count buy-ins, of which there may be halves."""
    return all(abs(n) < 30 and (options.stake or 2 * n == int(2 * n)) for n in column.values())


def contradiction(stated: Decimal, worked_out: Decimal) -> str:
    return f"the stated net is {stated:f}, but the columns make it {worked_out:f}, which is used."


def _contradicted(buys: Column, outs: Column, nets: Column) -> int:
    return sum(abs(outs.get(r, ZERO) - buys.get(r, ZERO) - net) > NOISE for r, net in nets.items())


def _gap(buys: Column, outs: Column, nets: Column, nights: dict[int, Hashable]) -> Decimal:
    """How much these figures leave unexplained: by row if nets are stated, else by night."""
    sums: dict[Hashable, Decimal] = defaultdict(Decimal)
    for row, night in nights.items():
        gap = outs.get(row, ZERO) - buys.get(row, ZERO)
        sums[row if row in nets else night] += gap - nets.get(row, ZERO)
    return sum(map(abs, sums.values()), ZERO)


def _best_way(
    ways: dict[str, Column], outs: Column, nets: Column, nights: dict[int, Hashable]
) -> str | None:
    """The way that leaves by far the least unexplained."""
    if not outs:
        return next(iter(ways))
    gaps = {way: _gap(buys, outs, nets, nights) for way, buys in ways.items()}
    best, second = sorted(gaps, key=gaps.__getitem__)[:2]
    return best if 3 * gaps[best] < gaps[second] else None
