"""How a game is played: its own page, and its house rules."""

import re
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cli.terminal.screens.cards import sentence
from cli.terminal.screens.lists import listing
from games.core.game import Game
from games.core.names import listed


def seating_of(game: Game[Any]) -> str:
    counts = game.players
    return f"{counts[0]} to {counts[-1]}" if len(counts) > 3 else listed(map(str, counts), "or")


def lines_of(game: Game[Any]) -> RenderableType:
    """The table of lines to type."""
    return next(_part(part) for part in _paragraphs(game) if part.startswith("| Line"))


def draw_rules(game: Game[Any]) -> RenderableType:
    rows = (
        (
            r.name,
            r.write(r.default),
            "" if r.traditional is None else r.write(r.traditional),
            r.effect,
        )
        for r in game.house_rules
    )
    headings = ("House rule", "Standard", "Traditional", "Effect")
    how = f"Choose one with `play {game.name} --rule KEY=VALUE`"
    if any(rule.traditional is not None for rule in game.house_rules):
        house, how = listing(headings, rows), f"{how}, or `--rule preset=traditional`."
    else:
        house = listing(("House rule", "Standard", "Effect"), ((n, s, e) for n, s, _, e in rows))
        how += "."
    parts = [*map(_part, _paragraphs(game)), house, sentence(how)]
    title = Text(f"{game.title}, for {seating_of(game)} players", "bold")
    return Group(title, *(each for part in parts for each in (Text(), part)))


def _paragraphs(game: Game[Any]) -> list[str]:
    return game.page("rules").strip().split("\n\n")


def _part(markdown: str) -> Text | Table:
    if not markdown.startswith("|"):
        return sentence(re.sub(r"\n(?!- )", " ", markdown))
    head, _, *rows = (re.split(r"(?<!\\)\|", row)[1:-1] for row in markdown.strip().splitlines())
    cells = ([sentence(cell.strip().replace("\\|", "|")) for cell in row] for row in rows)
    return listing(("Type" if cell.strip() == "Line" else cell.strip() for cell in head), cells)
