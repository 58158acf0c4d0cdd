"""Sitting down to a game: for chips in the book, or for practice."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from cli.commands.base import NUMBER, command
from cli.host import Host
from games.catalogue import GAMES
from games.core.errors import Refusal, Unreadable
from games.core.house import Rules, choose_rules
from games.core.lookup import find_game
from games.core.names import listed

if TYPE_CHECKING:
    from cli.terminal.table.local import LocalTable
    from games.core.game import Game
    from ledger import Table

OPPONENTS = "Ada Bo Cleo Dov Esme Finn Gus Hal Ida Jo Kit Lou Max Nell Oz Pia Quin Rex Sue"
PLAYER = "Player"
PRACTICE_CHIPS = 100


def _read_rules(context: click.Context, option: Any, typed: tuple[str, ...]) -> dict[str, str]:
    if bad := [rule for rule in typed if "=" not in rule]:
        raise click.BadParameter(f"Write KEY=VALUE, such as ante=2, not {bad[0]!r}.")
    return dict(rule.split("=", 1) for rule in typed)


rule_option = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_read_rules,
    help="A house rule.",
)
deals_option = click.option("--deals", type=NUMBER, metavar="N", help="Stop after N deals.")
seed_option = click.option("--seed", metavar="S", help="Deal from a seed, as a demonstration.")
pace_option = click.option(
    "--pace",
    type=click.FloatRange(0, 10),
    default=0.8,
    metavar="SECONDS",
    help="How long each move stays in view at a terminal.",
)


@command(
    "play",
    "play femkort",
    "play spoil-five Ann Ben Cy --real --rule ante=2",
    "play thirteen Ann --bot Ben --bot Cy --bot Dee",
    "play pot --called Guts --chips book",
    "play holdem --tournament",
    "play",
)
@click.argument("game", required=False)
@click.argument("names", nargs=-1)
@click.option("--real/--dealt", default=None, help="Real cards, or dealt by the program.")
@click.option(
    "--chips",
    type=click.Choice(["real", "book"]),
    help="Real chips, or the book's, of which nobody stakes more than they have.",
)
@click.option("--called", metavar="NAME", help="What a game with no cards of its own is called.")
@click.option("--tournament", is_flag=True, help="Play the tournament, with its stacks and blinds.")
@click.option("--dealer", metavar="NAME", help="Who deals first.")
@click.option("--bot", "bots", multiple=True, metavar="NAME", help="The computer plays this seat.")
@rule_option
@deals_option
@seed_option
@click.option("--table", "number", type=NUMBER, metavar="N", help="Which open table to resume.")
@click.option("--public", is_flag=True, help="Show only what lies face up, never a hand.")
@pace_option
def play(
    host: Host,
    game: str | None,
    names: tuple[str, ...],
    tournament: bool,
    deals: int | None,
    number: int | None,
    public: bool,
    pace: float,
    **terms: Any,
) -> None:
    """Run a table, or resume the one that is open.

    With no names, everyone who has chips sits down. The cards, chips and house rules are as last
    time. Moves come from the terminal or a pipe, and `help` at the table lists them.
    """
    from cli.terminal.table.local import LocalTable

    if game is None:
        if any(term not in (None, (), {}) for term in terms.values()):
            raise click.UsageError("A table keeps what it opened with. Name a game for a new one.")
        table, notes = _resumed(host, number, tournament)
    elif number:
        raise click.UsageError("--table resumes a table, so leave out the game.")
    else:
        game, players = _game(game, terms["rules"])[0].name, [host.player(name) for name in names]
        terms["dealer"] = host.player(terms["dealer"]) if terms["dealer"] else None
        terms["bots"] = [host.player(name) for name in terms["bots"]]
        table, notes = host.book().open_table(game, players, tournament=tournament, **terms), []
    _run(LocalTable(host, table, deals, public, new=game is not None), notes, pace)


def _game(name: str, rules: dict[str, str]) -> tuple[Game[Any], Rules]:
    """The game and the house rules that the arguments name."""
    try:
        game = find_game(name)
        return game, choose_rules(game.house_rules, game.version, rules)
    except Unreadable as error:
        raise click.UsageError(str(error)) from None


def _resumed(host: Host, number: int | None, tournament: bool) -> tuple[Table, list[str]]:
    tables = {table.number: table for table in host.book().tables()}
    if tournament:
        tables = {n: table for n, table in tables.items() if table.look().tournament}
        if not tables:
            raise Refusal("No tournament table is open. `play GAME --tournament` opens one.")
    if not tables:
        raise Refusal(f"No table is open. `play GAME` opens one: {listed(GAMES, 'or')}.")
    if number and number not in tables:
        raise Refusal(f"Table {number} is not open. Choose {listed(map(str, tables), 'or')}.")
    table = tables.pop(number or max(tables))
    others = [f"`play --table {n}` for {other.look().game.title}" for n, other in tables.items()]
    return table, [f"Also open: {listed(others)}."] if others else []


@command("practice", "practice femkort", "practice femkort --players 6 --rule target=5")
@click.argument("game")
@click.option("--players", type=int, metavar="N", help="How many play, with you. Usually 4.")
@rule_option
@deals_option
@seed_option
@pace_option
def practice(
    host: Host,
    game: str,
    players: int | None,
    rules: dict[str, str],
    deals: int | None,
    seed: str | None,
    pace: float,
) -> None:
    """Play the computer for play chips, outside the book.

    `hint` at the table suggests a move. Nothing is kept.
    """
    from cli.terminal.table.local import LocalTable
    from ledger import Book

    found, chosen = _game(game, rules)
    if players is None:
        players = min(found.seatings(chosen), key=lambda count: abs(count - 4))
    found.check_seating(players, chosen)
    names = [PLAYER, *OPPONENTS.split()[: players - 1]]
    banker = names[-1] if found.stakes.banked else None
    with Book(":memory:", create=True) as book:
        book.open_night(names, buy_in=PRACTICE_CHIPS * max(1, min(chosen.get("ante", 1), 1000)))
        book.buy_in(None)
        if banker:
            book.buy_in(banker, PRACTICE_CHIPS * 10)
        table = book.open_table(
            found.name, names, real=False, dealer=banker, bots=names[1:], rules=rules, seed=seed
        )
        apart = Host(
            ":memory:", host.json, nested=host.nested, books={":memory:": book}, root=host.root
        )
        notes = [f"You are {PLAYER}. `hint` suggests a move, and `help` lists the moves."]
        _run(LocalTable(apart, table, deals, practice=True, new=True), notes, pace)


def _run(local: LocalTable, notes: list[str], pace: float) -> None:
    from cli.terminal.table import run_table
    from cli.terminal.table.dealers_choice import introduction

    host, lines = local.host, introduction(local, resumed=not local.new)
    host.say(*lines, *notes)
    if host.has_screen:
        # The first line is in the heading of the screen.
        local.preface, local.notes = lines[1:], notes
    run_table(local, pace)
    refused = {"error": "\n".join(local.errors)} if local.errors else {}
    host.emit(refused, table=local.table.number, hands=local.hands)
    if refused:
        click.get_current_context().exit(1)
