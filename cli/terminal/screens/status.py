"""How a night stands."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from cli.host import safe
from cli.terminal.screens.lists import Cell, listing, signed
from games.core.lookup import game_title
from games.core.names import counted, listed
from ledger import Currency, Status, TableStatus


def night_title(night: Status) -> str:
    return f"Night {night.night}, {night.date:%a} {night.date.day} {night.date:%b %Y}"


def chips_worth(chips: int, night: Status) -> str:
    worth = Currency(night.currency).show(chips * night.chip)
    if night.imported and night.chip:
        return worth
    return counted(chips, "chip") + (f" ({worth})" if night.chip else "")


def chip_value(chip: int, currency: str) -> str:
    return f"a chip is {Currency(currency).show(chip)}" if chip else "chips are worth nothing"


def difference(night: Status) -> str:
    gap, way = chips_worth(abs(night.difference), night), night.difference > 0
    what = "Unrecorded play so far" if night.open else "Not yet put on anyone"
    return f"{what}: {gap} {'missing' if way else 'over'}."


def status(night: Status) -> Iterator[RenderableType]:
    state = "open" if night.open else "imported" if night.imported else "closed"
    state = "cancelled" if night.cancelled else state
    # An imported night had no chips: its figures are money, in the sheet's smallest unit.
    money = night.imported and night.chip
    about = f" · {state}" + ("" if money else f" · {chip_value(night.chip, night.currency)}")
    yield Text.assemble((night_title(night), "bold"), (about, "dim"))
    show, lines = Currency(night.currency).show, night.players
    order = list(lines) if night.open else sorted(lines, key=lambda name: -lines[name].result)
    columns: dict[str, list[Cell]] = {
        "Player": list(order),
        ">Bought": [lines[name].bought for name in order],
        ">Cashed": [lines[name].cashed or None for name in order],
        ">Stack": [
            Text(f"{lines[name].stack:,}", "bold") if night.open else None for name in order
        ],
        ">Ruled": [signed(lines[name].ruled) if lines[name].ruled else None for name in order],
        ">Result": [signed(lines[name].result) for name in order],
        ">Worth": [
            signed(worth, show(worth, signed=True)) if night.chip else None
            for worth in (lines[name].result * night.chip for name in order)
        ],
    }
    if money:
        columns[">Bought"] = [show(lines[name].bought * money) for name in order]
        columns[">Cashed"] = [show(lines[name].cashed * money) for name in order]
        columns[">Result"] = columns.pop(">Worth")
    columns = {h: cells for h, cells in columns.items() if any(c is not None for c in cells)}
    yield ""
    yield listing(columns, zip(*columns.values(), strict=True)) if lines else "Nobody is here yet."
    notes = [_table(night, table) for table in night.tables]
    if carried := night.pots - sum(table.pot for table in night.tables):
        notes.append(f"A pot of {chips_worth(carried, night)} was carried over.")
    if night.difference:
        notes.append(difference(night))
    if notes:
        yield safe("\n" + "\n".join(notes))


def _table(night: Status, table: TableStatus) -> str:
    game = table.called or game_title(table.game)
    if not table.open:
        return f"A pot of {chips_worth(table.pot, night)} is riding, and waits for {game}."
    playing = f", hand {table.hand} in progress" if table.hand else ""
    pot = f", pot {table.pot:,}" if table.pot else ""
    game += f" in tournament {table.tournament}," if table.tournament else ""
    return f"Table {table.table}: {game} with {listed(table.players)}{pot}{playing}."


def nights(found: Sequence[Status]) -> RenderableType:
    return listing([">Night", ">Date", ">Chip", ">Players", "Best", ""], map(_row, found))


def _row(night: Status) -> list[Cell]:
    best = max(night.players.items(), key=lambda pair: pair[1].result, default=None)
    way = "missing" if night.difference > 0 else "over"
    gap = abs(night.difference)
    notes = {
        "open": night.open,
        "imported": night.imported,
        f"pot {night.pots:,}": night.pots,
        f"{chips_worth(gap, night) if night.imported else format(gap, ',')} {way}": gap,
    }
    show, money = Currency(night.currency).show, night.imported and night.chip
    won = best[1].result if best else 0
    gain = show(won * money, signed=True) if money else f"{won:+,}"
    return [
        str(night.night),
        str(night.date),
        show(night.chip) if night.chip and not money else "",
        len(night.players),
        f"{best[0]} {gain}" if best and won > 0 else "",
        ", ".join(note for note, true in notes.items() if true),
    ]
