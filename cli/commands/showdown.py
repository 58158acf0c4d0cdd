"""Settling who wins, with no book."""

import re

import click
from rich.text import Text

from cli.commands.base import command
from cli.commands.play import rule_option
from cli.host import Host
from cli.terminal.screens.cards import inline, sentence
from cli.terminal.screens.lists import listing
from games.core.cards import Cards, read_card
from games.core.errors import Unreadable
from games.core.house import choose_rules
from games.core.lookup import find_game
from games.core.names import clean_name, name_key, unquoted

# Cards may run together, as in AhKd.
_CARD = re.compile(r"(?:10|[^\s,\ufe0e\ufe0f])[^\s,]?")


@command(
    "showdown",
    'showdown holdem --board "AS 9H 9C 4D 2S" "Ann=AH KD" "Ben=AC QD"',
    "showdown holdem Ann=AhKh Ben=QsQd --board Qh7h2c",
)
@click.argument("game")
@click.argument("hands", nargs=-1, required=True, metavar="NAME=CARDS...")
@click.option("--board", default="", metavar="CARDS", help="The shared cards so far.")
@rule_option
def showdown(
    host: Host, game: str, hands: tuple[str, ...], board: str, rules: dict[str, str]
) -> None:
    """Say who wins and why. It needs no book.

    With cards still to come, or ?? for one that is not known, it gives each hand's chances.
    """
    found = find_game(game)
    chosen = choose_rules(found.house_rules, found.version, rules)
    answer = found.compare(_hands(hands), _cards(board), chosen)
    host.emit(answer)
    rows = []
    for name, held in answer.hands.items():
        low = Text.assemble("\n", inline(held.low), (" low", "dim")) if held.low else ""
        rows.append((name, held.name, inline(held.cards) + low, f"{held.share:.1%}"))
    host.draw(sentence(answer.why, "bold"), listing(("Player", "Hand", "Cards", "Share"), rows))


def _cards(text: str) -> Cards:
    return tuple(map(read_card, _CARD.findall(text)))


def _hands(words: tuple[str, ...]) -> dict[str, Cards]:
    """Each name's cards. A word with no name goes on from the one before: `Ann=AH KD`."""
    hands: dict[str, Cards] = {}
    name = ""
    for word in words:
        typed, named, cards = word.rpartition("=")
        if named:
            name = clean_name(unquoted(typed))
            if name_key(name) in map(name_key, hands):
                raise Unreadable(f"{name} is given twice. Tell them apart.")
        elif not name:
            raise Unreadable(
                f"Whose is {word!r}? Write NAME=CARDS, and put a board with spaces in quotes."
            )
        hands[name] = hands.get(name, ()) + _cards(cards)
    return hands
