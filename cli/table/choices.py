"""What may be typed now, worked out from no more than the screen may show."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from cli.screens.table import has_bank
from cli.table.sitting import Sitting
from games.core.cards import UNKNOWN, as_card, show
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.events import Move
from games.core.moves import SpoilNamed, WinnerNamed
from games.core.names import quoted
from games.core.referee import begin, decide, read

# Lines that read badly by example, since both their chips and their ranks are numbers.
FORMS = {
    "bet": ("bet CHIPS on|against RANK", "bet CHIPS on high"),
    "lift": ("lift RANK",),
    "move": ("move RANK to RANK",),
    "soda": ("soda RANK",),
    "turn": ("turn LOSER WINNER",),
}


def offers(sitting: Sitting) -> list[Move]:
    """The legal moves of whoever is at the keyboard. With no hand to hide, that is anyone."""
    seats = [s for s in sitting.waited_for if s == sitting.viewer or not sitting.concealed]
    view = sitting.view
    return [] if view.dispute else [m for s in seats for m in sitting.game.offers(view, s)]


def needs_name(sitting: Sitting, deal: Deal[Any], move: Move) -> bool:
    return sitting.viewer == NOBODY and len(deal.game.speakers(deal, move)) > 1


def playable(sitting: Sitting) -> set[str]:
    lines = (move.line(sitting.names, named=False) for move in offers(sitting))
    return {word.partition("=")[0] for line in lines for word in line.split()}


def choices(sitting: Sitting) -> list[str]:
    look = sitting.look
    if look.ended:
        return []
    if look.live and sitting.view.dispute:
        return ["stand: the deal stands", "misdeal: void it", "winner NAME: award it", "undo"]
    if look.real:
        return _real_choices(sitting)
    if not look.live:
        return ["deal", "join NAME", "leave NAME", "buy-in NAME", "help", "quit"]
    return _listed(sitting, offers(sitting))


def known_choices(sitting: Sitting) -> list[str]:
    """As `choices`, but with the very cards where a real hand was given with `holds`."""
    found, actors = choices(sitting), sitting.actors
    if sitting.look.real and not sitting.public and len(actors) == 1:
        view = sitting.look.view(actors[0])
        if UNKNOWN not in view.hand(actors[0]) and not view.dispute:
            plays = [move for move in view.game.offers(view, actors[0]) if move.verb == "play"]
            return [*_listed(sitting, plays), *(c for c in found if not c.startswith("play "))]
    return found


def _listed(sitting: Sitting, moves: list[Move]) -> list[str]:
    found: list[str] = []
    for verb in dict.fromkeys(move.verb for move in moves):
        group = [move for move in moves if move.verb == verb]
        name = "NAME: " * (not group[0].by_table and needs_name(sitting, sitting.view, group[0]))
        lines = list(dict.fromkeys(move.line(sitting.names, named=False) for move in group))
        if verb == "play":
            found += [" ".join(map(show, line.split()[1:])) for line in lines]
        elif verb in FORMS and not group[0].by_table:
            # A call of the turn is the one bet that is shown as it stands.
            calls = [
                re.sub(r"\d+", "CHIPS", line, count=1) for line in lines if line.count(" ") > 4
            ]
            found += [name + line for line in (*calls[:1], *FORMS[verb])]
        else:
            found += [f"{name}{lines[0]} …"] if len(lines) > 4 else [name + line for line in lines]
    return found


def _real_choices(sitting: Sitting) -> list[str]:
    """With unknown cards the legal lines cannot be listed, so this gives one of each kind."""
    look = sitting.look
    try:
        assert look.next
        deal = look.view() if look.live else begin(look.next).deal
    except Refusal:
        return ["join NAME", "leave NAME", "help", "quit"]
    found = ["winner NAME"] * any(
        not ruled_out(deal, WinnerNamed(NOBODY, seat)) for seat in deal.seats
    )
    found += ["spoiled"] * (not ruled_out(deal, SpoilNamed(NOBODY)))
    actors = deal.game.actors(deal)
    for kind in deal.game.moves:
        usage = kind.usage.removeprefix("Ben: ")
        for move in _examples(deal, usage):
            seats = [NOBODY] if kind.by_table else actors or deal.seats
            legal = any(not ruled_out(deal, replace(move, seat=seat)) for seat in seats)
            if legal or (kind.verb == "play" and actors):
                # A knock that is all the record of a deal may be anyone's.
                named = needs_name(sitting, deal, move) or (kind.verb == "knock" and not look.live)
                forms = FORMS.get(kind.verb) if has_bank(deal.game) else None
                name = "NAME: " * (named and not kind.by_table)
                found += [name + form for form in forms or [_form(usage)]]
                break
    return [*found, *["misdeal"] * look.live, *["undo"] * bool(look.hand), "help"]


def _form(usage: str) -> str:
    """A usage line without its cards, any of which may have been seen already."""
    words = ("CARD" if as_card(word.partition("=")[0]) else word for word in usage.split())
    return re.sub("CARD( CARD)+", "CARDS", " ".join(words)).replace("Ben", "NAME")


def _examples(deal: Deal[Any], usage: str) -> Iterator[Move]:
    """A usage line as it stands, with cards that nobody has seen, and ending in one in view."""
    unseen, size = list(deal.unseen()), sum(bool(as_card(word)) for word in usage.split())
    rows = (row for area in deal.game.scene(deal).areas for row in area.rows)
    in_view = [card for row in rows for spot in row if spot for card in spot.cards]
    spares = [unseen[start : start + size] for start in range(0, len(unseen), 10)]
    for spare in ([], *spares, in_view[:1] + unseen[:1]):
        words = (spare.pop() if spare and as_card(word) else word for word in usage.split())
        line = " ".join(words).replace("Ben", quoted(deal.names[0]))
        try:
            yield read(deal.game, deal.names, line)
        except Refusal:
            continue


def ruled_out(view: Deal[Any], move: Move) -> str:
    """Why the cards in view forbid a move, if they do."""
    try:
        decide(view, move)
    except Refusal as refusal:
        return str(refusal)
    return ""
