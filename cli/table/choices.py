"""What may be typed now, worked out from no more than the screen may show."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from cli.table.sitting import Sitting
from games.core.cards import as_card, show
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.events import Move
from games.core.moves import SpoilNamed, WinnerNamed
from games.core.names import quoted
from games.core.referee import begin, decide, read


def offers(sitting: Sitting) -> list[Move]:
    """The legal moves of whoever is at the keyboard."""
    seat, waiting = sitting.viewer, sitting.waited_for
    if seat == NOBODY and waiting and not sitting.concealed:
        seat = waiting[0]
    if seat not in waiting or sitting.view.dispute:
        return []
    return list(sitting.game.offers(sitting.view, seat))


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
    found: list[str] = []
    for verb, group in groupby(offers(sitting), lambda move: move.verb):
        moves = list(group)
        name = "NAME: " * (not moves[0].by_table and needs_name(sitting, sitting.view, moves[0]))
        lines = [move.line(sitting.names, named=False) for move in moves]
        if verb == "play":
            found += [" ".join(map(show, line.split()[1:])) for line in lines]
        elif len(lines) > 4:
            # One example of each wording, such as a bet on and a bet against.
            wordings = {re.sub("[^a-z]", "", line): line for line in reversed(lines)}
            found += [f"{name}{line} …" for line in lines if line in wordings.values()]
        else:
            found += [name + line for line in lines]
    return found


def _real_choices(sitting: Sitting) -> list[str]:
    """With unknown cards the legal lines cannot be listed, so this gives one of each kind."""
    look = sitting.look
    try:
        assert look.next
        deal = look.view() if look.live else begin(look.next).deal
    except Refusal:
        return ["join NAME", "leave NAME", "help", "quit"]
    found = ["winner NAME"] * any(_legal(deal, WinnerNamed(NOBODY, seat)) for seat in deal.seats)
    found += ["spoiled"] * _legal(deal, SpoilNamed(NOBODY))
    actors = deal.game.actors(deal)
    for kind in deal.game.moves:
        usage = kind.usage.removeprefix("Ben: ")
        for move in _examples(deal, usage):
            seats = [NOBODY] if kind.by_table else actors or deal.seats
            legal = any(_legal(deal, replace(move, seat=seat)) for seat in seats)
            if legal or (kind.verb == "play" and actors):
                # A knock that is all the record of a deal may be anyone's.
                named = needs_name(sitting, deal, move) or (kind.verb == "knock" and not look.live)
                found.append(
                    "NAME: " * (named and not kind.by_table) + usage.replace("Ben", "NAME")
                )
                break
    return [*found, *["misdeal"] * look.live, *["undo"] * bool(look.hand), "help"]


def _examples(deal: Deal[Any], usage: str) -> Iterator[Move]:
    """A usage line as it stands, and then with cards that nobody has seen yet."""
    for spare in ([], list(deal.unseen())):
        words = (spare.pop() if spare and as_card(word) else word for word in usage.split())
        line = " ".join(words).replace("Ben", quoted(deal.names[0]))
        try:
            yield read(deal.game, deal.names, line)
        except Refusal:
            continue


def _legal(deal: Deal[Any], move: Move) -> bool:
    try:
        decide(deal, move)
    except Refusal:
        return False
    return True
