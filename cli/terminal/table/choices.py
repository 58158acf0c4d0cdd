"""A table's controls as lines to type, worked out from no more than the screen may show."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from cli.terminal.table.local import LocalTable
from games.core.cards import UNKNOWN, show_all
from games.core.controls import CHIPS, Control
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.forms import possible_lines
from games.core.referee import begin, read
from games.core.words import PLAY

# More lines of one verb than this are listed by the first.
MOST_ALIKE = 4


def controls(local: LocalTable) -> list[Control]:
    """What whoever is at the keyboard may do."""
    return [control for seat in local.typists for control in local.session.controls(seat)]


def choices(local: LocalTable) -> list[str]:
    look = local.look
    if not look.next:
        return []
    if look.live and look.view().dispute:
        return ["stand: the deal stands", "misdeal: void it", "winner NAME: award it", "undo"]
    if look.tournament_over:
        return ["undo", "tournament status", "quit"]
    seating = ["tournament enter NAME"] if look.tournament else ["join NAME", "leave NAME"]
    if not (look.live or look.real):
        return ["deal", *seating, *["buy-in NAME"] * (not look.tournament), "help", "quit"]
    if not look.real:
        return _listed(local, look.view(), controls(local))
    try:
        deal = look.view() if look.live else begin(look.next).deal
    except Refusal:
        return [*seating, "help", "quit"]
    lines = _listed(local, deal, possible_lines(deal))
    return [*lines, *["misdeal"] * look.live, *["undo"] * bool(look.hand), "help"]


def known_choices(local: LocalTable) -> list[str]:
    """As `choices`, but with the very cards where a real hand was given with `holds`."""
    found, actors = choices(local), local.session.actors
    if local.look.real and not local.public and len(actors) == 1:
        view = local.look.view(actors[0])
        if UNKNOWN not in view.hand(actors[0]) and not view.dispute:
            plays = [each for each in view.game.controls(view, actors[0]) if each.verb == PLAY]
            others = [each for each in possible_lines(local.look.view()) if each.verb != PLAY]
            return [*_listed(local, view, [*plays, *others]), "misdeal", "undo", "help"]
    return found


def _listed(local: LocalTable, deal: Deal[Any], offered: Sequence[Control]) -> list[str]:
    verbs = list(dict.fromkeys(control.verb for control in offered))
    found: list[str] = []
    in_order = sorted(offered, key=lambda control: verbs.index(control.verb))
    for verb, alike in groupby(in_order, key=lambda control: control.verb):
        group = list(alike)
        move = read(deal.game, deal.names, group[0].example)
        unclear = local.viewer == NOBODY and len(deal.game.speakers(deal, move)) > 1
        name = "NAME: " * (unclear and not move.by_table)
        forms = [name + form.removeprefix(name) for form in dict.fromkeys(map(_form, group))]
        found += forms if verb == PLAY or len(forms) <= MOST_ALIKE else [f"{forms[0]} …"]
    return found


def _form(control: Control) -> str:
    if control.form:
        return control.form
    if amount := control.amount:
        span = "CHIPS" if amount.most is None else f"{amount.least}–{amount.most}"
        return control.line.replace(
            CHIPS, str(amount.least) if amount.least == amount.most else span
        )
    return show_all(control.cards) if control.verb == PLAY else control.line
