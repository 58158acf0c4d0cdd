"""Which kinds of line may come next with real cards, for a prompt to list.

The legal moves cannot be listed when the hands are unknown. So an example of each kind of line is
made up, and put to the referee.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from games.core.cards import as_card
from games.core.controls import Control
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.events import Move
from games.core.moves import SpoilNamed, WinnerNamed
from games.core.names import quoted
from games.core.referee import decide, read, verbs
from games.core.words import PLAY

# The names that a move's `usage` may have in it.
_SAMPLE_NAME = re.compile(r"\b(Ann|Ben)\b")


def ruled_out(view: Deal[Any], move: Move) -> str:
    """Why the cards in view forbid a move, if they do."""
    try:
        decide(view, move)
    except Refusal as refusal:
        return str(refusal)
    return ""


def form_of(kind: type[Move], usage: str = "") -> str:
    """A kind of line with capitals for what is filled in: `swap CARD for CARD`."""
    usage = usage or _usage(kind)
    words = ("CARD" if as_card(word.partition("=")[0]) else word for word in usage.split())
    return kind.form or _SAMPLE_NAME.sub("NAME", re.sub("CARD( CARD)+", "CARDS", " ".join(words)))


def possible_lines(deal: Deal[Any]) -> list[Control]:
    """For each kind of line that may come next, its form and an example."""
    game, actors = deal.game, deal.game.actors(deal)
    offered = [each for seat in actors for each in game.controls(deal, seat)]
    found = []
    kinds: tuple[type[Move], ...] = (WinnerNamed, SpoilNamed, *game.moves)
    for kind in (kind for kind in kinds if verbs(game)[kind.verb] is kind):
        seats = [NOBODY] if kind.by_table else actors or deal.seats
        if declared := [c for c in offered if c.verb == kind.verb and (c.form or c.amount)]:
            found += declared
            continue
        examples = ((usage, *each) for usage in _usages(kind) for each in _examples(deal, usage))
        for usage, line, move in examples:
            legal = any(not ruled_out(deal, replace(move, seat=seat)) for seat in seats)
            if legal or (kind.verb == PLAY and actors):
                found.append(Control(line, "", form=form_of(kind, usage)))
                break
    return found


def _usage(kind: type[Move]) -> str:
    return kind.usage.rpartition(": ")[2]


def _usages(kind: type[Move]) -> Iterator[str]:
    """A move's usage and, if that ends in several cards, the same with fewer."""
    words = _usage(kind).split()
    yield " ".join(words)
    while len(words) > 2 and all(map(as_card, words[-2:])):
        words.pop()
        yield " ".join(words)


def _examples(deal: Deal[Any], usage: str) -> Iterator[tuple[str, Move]]:
    """A usage line as it stands, with cards that nobody has seen, and ending in one in view."""
    unseen, size = list(deal.unseen()), sum(bool(as_card(word)) for word in usage.split())
    rows = (row for area in deal.game.scene(deal).areas for row in area.rows)
    in_view = [card for row in rows for spot in row if spot for card in spot.cards]
    spares = [unseen[start : start + size] for start in range(0, len(unseen), 10)]
    for spare in ([], *spares, in_view[:1] + unseen[:1]) if size else ([],):
        words = [spare.pop() if spare and as_card(word) else word for word in usage.split()]
        for seat in range(-1, len(deal.names) - 1) if _SAMPLE_NAME.search(usage) else (0,):
            names = (quoted(deal.names[each]) for each in deal.after(seat))
            line = " ".join(next(names) if _SAMPLE_NAME.match(word) else word for word in words)
            try:
                yield line, read(deal.game, deal.names, line)
            except Refusal:
                continue
