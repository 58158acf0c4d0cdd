"""Going over a hand again."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.commands.base import NUMBER, command
from cli.commands.judge import read_play
from cli.host import Host

if TYPE_CHECKING:
    from ledger import Replay


@command("replay", "replay 1", "replay 1 --as Ann", "replay 1 --file", "replay first.hand")
@click.argument("hand", type=click.Path(readable=False), metavar="(HAND | FILE)")
@click.option("--as", "name", metavar="NAME", help="Show only what this player knew.")
@click.option("--all-cards", is_flag=True, help="Show folded cards too, once the night has closed.")
@click.option("--file", "as_file", is_flag=True, help="Print the hand as a hand file.")
@click.option("--phh", is_flag=True, help="Print a hand of poker as PHH, for other programs.")
@click.option("--hand", "number", type=NUMBER, metavar="N", help="Which hand of a .phhs file.")
def replay(
    host: Host,
    hand: str,
    name: str | None,
    all_cards: bool,
    as_file: bool,
    phh: bool,
    number: int | None,
) -> None:
    """Step through a hand, with the reason for everything.

    A FILE is a hand file or PHH, and needs no book.
    At a terminal the arrow keys go forward and back. Through a pipe it prints the whole account.
    """
    from cli.terminal.screens.replay import account, afterword, heading, known_hands

    if as_file and phh:
        raise click.UsageError("Choose --file or --phh.")
    if name and all_cards:
        raise click.UsageError("Choose --as NAME or --all-cards.")
    if hand.removeprefix("-").isdecimal():
        if number:
            raise click.UsageError("--hand picks from a file. Give a book's hand by number alone.")
        hand_number, player = NUMBER(hand) or 0, host.player(name) if name else None
        found = host.book().replay(hand_number, player, all_cards=all_cards)
    elif as_file or phh:
        raise click.UsageError("--file and --phh write a hand from the book. Give its number.")
    else:
        found = _from_file(hand, number or 1, name)
    if phh:
        from games.handfile.files import as_phh

        # It is made from the hand file, and so holds only the cards that the file may.
        found = replace(found, file=as_phh(found.file))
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
        chips = found.result.played
        facts = vars(found) | {"steps": steps}
        host.emit(facts, game=last.game.name, players=last.names, chips=chips, pot=last.pot)
    elif as_file or phh:
        # A hand file is UTF-8 whatever the screen takes, or its names would change.
        if sys.stdout.isatty():
            host.say_unwrapped(found.file.rstrip("\n"))
        else:
            click.echo(found.file.encode(), nl=False)
    elif host.has_screen:
        from cli.terminal.replay import step_through

        step_through(found)
        host.draw(*heading(found), *afterword(found))
    else:
        for line in (*heading(found), "", *account(found), "", *afterword(found)):
            host.console.print(line, soft_wrap=True)


def _from_file(file: str, number: int, name: str | None) -> "Replay":
    from ledger import Book

    if file != "-" and not Path(file).exists():
        raise click.BadParameter(f"{file!r} is neither a hand's number nor a file.")
    return Book.replay_file(read_play(file), file, number, name)
