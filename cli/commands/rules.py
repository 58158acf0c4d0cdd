"""How the games are played."""

from typing import Any

import click

from cli.commands.base import command
from cli.host import Host
from cli.terminal.screens.lists import listing
from games.catalogue import GAMES
from games.core.house import HouseRule
from games.core.lookup import find_game
from games.core.shares import MOST_CHIPS


@command("rules", "rules", "rules spoil-five")
@click.argument("game", nargs=-1, metavar="[GAME]")
def rules(host: Host, game: tuple[str, ...]) -> None:
    """How to play a game, the lines to type and its house rules."""
    from cli.terminal.screens.rules import draw_rules, seating_of

    if game:
        found = find_game(" ".join(game))
        host.console.width = min(host.console.width, 100)
        host.draw(draw_rules(found))
        host.emit(
            game=found.name,
            players=list(found.players),
            rules=found.page("rules"),
            house_rules=list(map(_described, found.house_rules)),
        )
        return
    games = list(map(find_game, GAMES))
    aims = {each.name: each.page("rules").partition(".")[0] + "." for each in games}
    rows = ((each.name, seating_of(each), aims[each.name]) for each in games)
    host.draw(listing(("Game", "Players", "Aim"), rows))
    host.say("`rules GAME` says how to play one, and `practice GAME` deals you in.")
    host.emit(
        games=[{"game": g.name, "players": list(g.players), "aim": aims[g.name]} for g in games]
    )


def _described(rule: HouseRule[Any]) -> dict[str, Any]:
    """A house rule as JSON, with the same keys whatever its kind."""
    keys = {key: getattr(rule, key) for key in ("name", "default", "effect", "traditional")}
    return keys | {"least": getattr(rule, "least", 0), "most": getattr(rule, "most", MOST_CHIPS)}
