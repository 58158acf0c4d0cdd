"""Explaining a refused line, without giving away cards that the screen may not show."""

import re
from collections.abc import Iterable

from cli.terminal.table.choices import choices, known_choices
from cli.terminal.table.local import LocalTable
from games.core.cards import show
from games.core.events import Move
from games.core.forms import ruled_out
from games.core.names import nearest
from games.core.words import split_outside_quotes


def explained(local: LocalTable, why: str, move: Move | None, line: str, screen: bool) -> str:
    """The reason with the choices, unless a screen has them in view already."""
    if local.concealed and move and move.seat in set(local.session.people) - {local.viewer}:
        return _discreet(local, why, move, line, screen)
    legal = known_choices(local)
    if not legal or (screen and legal == choices(local)):
        return why
    return f"{why}{'.' * (why[-1] not in '.?')} Choices: {', '.join(legal)}."


def unknown_line(line: str, names: Iterable[str], words: Iterable[str]) -> str:
    # A name with no colon after it is passed over, to reach the verb.
    for name in names:
        if said := re.fullmatch(rf"{re.escape(name)}\s+([^:]+)", line, re.IGNORECASE):
            line = said[1]
    word = "".join(split_outside_quotes(line, ":")[-1].split()[:1])
    near = nearest(word, words)
    if not word or (near and near.lower() == word.lower()):
        return "A name goes only before a move, and `help` lists the moves."
    way_out = f"Did you mean `{near}`?" if near else "`help` lists the moves."
    return f"There is no move {word!r}. {way_out}"


def _discreet(local: LocalTable, why: str, move: Move, line: str, screen: bool) -> str:
    """A refusal for a seat whose hand is not in view. The reason could give its cards away."""
    look, name = local.look, local.session.names[move.seat]
    elsewhere = local.public or move.seat not in local.present
    way_out = "Their own screen" if elsewhere else f"`show {name}`"
    way_out += " gives the hand and the choices."
    if plain := ruled_out(look.view(), move):
        return f"{plain} {way_out}" if move.seat in local.session.actors else plain
    if screen and look.game.has_turns:
        return f"The rules do not allow {name} that. {way_out}"
    for card in set(look.view(move.seat).hand(move.seat)):
        if card not in line.upper() and show(card) not in line.upper():
            why = re.sub(rf"(?<!\w)({show(card)}|{card})(?!\w)", "??", why)
    return f"{why} {way_out}"
