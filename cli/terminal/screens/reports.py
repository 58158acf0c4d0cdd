"""How histories, hands and standings look."""

from collections.abc import Iterator, Mapping, Sequence

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from cli.host import safe
from cli.terminal.screens.charts import bar, sparkline
from cli.terminal.screens.lists import Cell, Phrases, listing, listing_of, signed, signed_money
from cli.wording import chips_compare, league, room_time
from games.core.lookup import game_title
from ledger import Currency, GameResult, HandLine, HistoryRow, NightResult, Standing


def _times(times: Sequence[str]) -> Iterator[str]:
    """A date is shown only where it changes, to leave room for what happened."""
    day = ""
    for shown in map(room_time, times):
        yield shown[11:] if shown[:10] == day else shown
        day = shown[:10]


def history(rows: Sequence[HistoryRow], currency: Currency) -> Table:
    def figures(row: HistoryRow) -> tuple[Cell, Cell]:
        if row.money:
            return signed_money(row.money, currency), None
        if not row.unit:
            return signed(row.chips), row.stack
        return signed_money(row.in_money(row.chips), currency), currency.show(
            row.in_money(row.stack)
        )

    return listing(
        (">Time", ">Night", ">Hand", ">Entry", "What", ">Chips", ">Stack"),
        (
            (time, row.night, row.hand, row.entry, row.what, *figures(row))
            for row, time in zip(rows, _times([row.time for row in rows]), strict=True)
        ),
    )


def result(name: str, night: NightResult, game: str | None, currency: Currency) -> str:
    at = f" at {game}" if game else ""
    worth = f" ({currency.show(night.net, signed=True)})" if night.chip else ""
    won = f"{signed(night.chips)} in chips{worth}"
    won = currency.show(night.net, signed=True) if night.imported and night.chip else won
    if night.entered:
        won = currency.show(night.net, signed=True) + ", tournaments included" * (not game)
    return f"{name}'s result{at} on night {night.night}: {won}."


def hands(lines: Sequence[HandLine]) -> Table:
    def nets(chips: Mapping[str, int]) -> list[Text]:
        found = [Text.assemble(safe(name), " ", signed(net)) for name, net in chips.items() if net]
        return [each + "," for each in found[:-1]] + found[-1:] or [Text("no change", "dim")]

    def row(hand: HandLine, time: str) -> tuple[Cell, ...]:
        result = hand.result
        notes = result.marks + [f"{hand.pot:,} left"] * bool(hand.pot and hand.ended)
        noted = [Text(f"({', '.join(notes)})", "yellow")] if notes else []
        chips = Phrases(nets(result.played) + noted)
        if result.now != result.played:
            was = [Text(str(each), "dim") for each in ("As played:", *nets(result.played))]
            chips = Phrases([Text("Now:"), *nets(result.now)], was + noted)
        game = hand.called or game_title(hand.game)
        return hand.hand, hand.night, time, game, hand.played_for or None, chips

    times = _times([hand.time for hand in lines])
    table = listing((">Hand", ">Night", ">Time", "Game", ">Pot", "Chips"), map(row, lines, times))
    table.columns[3].no_wrap = True
    return table


def standings(
    players: Mapping[str, Standing], currency: Currency, console: Console
) -> Iterator[RenderableType]:
    everyone = players.values()
    for_money = any(night.for_money for standing in everyone for night in standing.results)
    season = len({night.night for standing in everyone for night in standing.results}) > 1
    in_chips, plain = chips_compare(players), console.options.ascii_only

    def size(of: Standing | NightResult | GameResult) -> int:
        return of.net if for_money else of.chips

    def figure(of: Standing | NightResult | GameResult) -> Text:
        return signed_money(of.net, currency) if for_money else signed(of.chips)

    most = max(abs(size(standing)) for standing in everyone)

    def cells(name: str, standing: Standing) -> dict[str, Cell]:
        row: dict[str, Cell] = {
            "Player": name,
            ">Net": figure(standing) if for_money else None,
            ">Chips": signed(standing.chips) if in_chips else None,
            ">Nights": standing.nights,
        }
        if not season:
            return row | {"": bar(size(standing), most, 10, plain)}
        running = standing.running_totals((night.night for night in standing.results), for_money)
        row |= {">Best night": figure(standing.best), ">Worst night": figure(standing.worst)}
        return row | {"So far": sparkline(running, 12, plain)}

    yield listing_of([cells(*player) for player in players.items()])
    if table := league(players):
        headings = ">Played", ">Wins", ">Cashes", ">Average place", ">Knockouts"
        lines = [
            (name, own.played, own.wins, own.cashes, f"{own.average_place:.1f}", own.knockouts)
            for name, own in table
        ]
        yield from ("", listing(("Tournaments", *headings), lines))
    unrecorded = Standing.UNRECORDED
    played = {game for standing in everyone for game in standing.games}
    games = sorted(played - {unrecorded}, key=game_title)
    if not games:
        return
    games += [unrecorded] * (unrecorded in played)
    # Eight columns of money do not fit in 80 letters.
    column = max(12, *(len(game_title(game)) + 2 for game in games))
    across = max(1, (console.width - min(20, max(map(len, players)))) // column)
    for part in (games[start : start + across] for start in range(0, len(games), across)):
        yield ""
        yield listing(
            ("By game", *(f">{game_title(game)}" for game in part)),
            (
                (name, *(figure(s.games[game]) if game in s.games else None for game in part))
                for name, s in players.items()
            ),
        )
    if unrecorded in games:
        yield Text("Unrecorded is not from a recorded game: counts, gifts and imports.", "dim")
