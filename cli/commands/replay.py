"""Going over a hand again."""

import sys

import click

from cli.commands.base import NUMBER, command
from cli.host import Host


@command("replay", "replay 1", "replay 1 --as Ann", "replay 1 --file")
@click.argument("hand", type=NUMBER)
@click.option("--as", "name", metavar="NAME", help="Show only what this player knew.")
@click.option("--file", "as_file", is_flag=True, help="Print the hand as a hand file.")
def replay(host: Host, hand: int, name: str | None, as_file: bool) -> None:
    """Step through a hand, with the reason for everything.

    At a terminal the arrow keys go forward and back. Through a pipe it prints the whole account.
    """
    from cli.terminal.screens.replay import account, afterword, heading, known_hands
    from cli.terminal.table import has_screen

    found = host.book().replay(hand, host.player(name) if name else None)
    if host.json:
        steps = [
            {
                "line": move and move.line(deal.names),
                "told": told,
                "cards": known_hands(deal),
                "pot": deal.pot,
                "stacks": {each: deal.stack(seat) for seat, each in enumerate(deal.names)},
                "scores": dict(zip(deal.names, deal.scores, strict=True)),
            }
            for move, told, deal in found.steps
        ]
        last = found.steps[-1].deal
        chips = dict(zip(last.names, last.net, strict=True))
        facts = vars(found) | {"steps": steps}
        host.emit(facts, game=last.game.name, players=last.names, chips=chips, pot=last.pot)
    elif as_file:
        # A hand file is UTF-8 whatever the screen takes, or its names would change.
        if sys.stdout.isatty():
            host.say(found.file.rstrip("\n"))
        else:
            click.echo(found.file.encode(), nl=False)
    elif has_screen(host):
        from cli.terminal.table.replay import step_through

        step_through(found)
        host.draw(*heading(found), *afterword(found))
    else:
        for line in (*heading(found), "", *account(found), "", *afterword(found)):
            host.console.print(line, soft_wrap=True)
