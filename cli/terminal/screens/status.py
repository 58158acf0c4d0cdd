"""How a night stands."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from cli.host import safe
from cli.terminal.screens.lists import Cell, listing, listing_of, signed, signed_money
from cli.wording import worth_aside
from games.core.names import counted, listed
from ledger import Currency, Status, TableStatus


def night_title(night: Status) -> str:
    return f"Night {night.night}, {night.date:%a} {night.date.day} {night.date:%b %Y}"


def _in_money(night: Status) -> bool:
    """An imported night had no chips: its figures are money, in the sheet's smallest unit."""
    return night.imported and bool(night.chip)


def chips_worth(chips: int, night: Status) -> str:
    if _in_money(night):
        return Currency(night.currency).show(night.worth(chips))
    return counted(chips, "chip") + worth_aside(night, chips)


def chip_value(chip: int, currency: str) -> str:
    return f"a chip is {Currency(currency).show(chip)}" if chip else "chips are worth nothing"


def difference(night: Status) -> str:
    gap, way = chips_worth(abs(night.difference), night), night.difference > 0
    what = "Unrecorded play so far" if night.open else "Not yet put on anyone"
    return f"{what}: {gap} {'missing' if way else 'over'}."


def status(night: Status) -> Iterator[RenderableType]:
    state = "open" if night.open else "imported" if night.imported else "closed"
    state = "cancelled" if night.cancelled else state
    chip = "" if _in_money(night) else f" · {chip_value(night.chip, night.currency)}"
    yield Text.assemble((night_title(night), "bold"), (f" · {state}{chip}", "dim"))
    lines = night.players
    order = list(lines) if night.open else sorted(lines, key=lambda name: -lines[name].result)
    yield ""
    yield listing_of([_player(night, name) for name in order]) if lines else "Nobody is here yet."
    notes = [_table(night, table) for table in night.tables]
    if night.carried:
        notes.append(f"A pot of {chips_worth(night.carried, night)} was carried over.")
    if night.difference:
        notes.append(difference(night))
    if notes:
        yield safe("\n" + "\n".join(notes))


def _player(night: Status, name: str) -> dict[str, Cell]:
    line, money = night.players[name], _in_money(night)
    worth = signed_money(night.worth(line.result), Currency(night.currency))
    return {
        "Player": name,
        ">Bought": chips_worth(line.bought, night) if money else line.bought,
        ">Cashed": chips_worth(line.cashed, night) if money else line.cashed or None,
        ">Stack": Text(f"{line.stack:,}", "bold") if night.open else None,
        ">Ruled": signed(line.ruled) if line.ruled else None,
        ">Result": worth if money else signed(line.result),
        ">Worth": worth if night.chip and not money else None,
    }


def _table(night: Status, table: TableStatus) -> str:
    game = table.title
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
    show, money = Currency(night.currency).show, _in_money(night)
    won = best[1].result if best else 0
    gain = show(night.worth(won), signed=True) if money else f"{won:+,}"
    return [
        str(night.night),
        str(night.date),
        show(night.chip) if night.chip and not money else "",
        len(night.players),
        f"{best[0]} {gain}" if best and won > 0 else "",
        ", ".join(note for note, true in notes.items() if true),
    ]
