"""Finding a game by its name. Each is imported only when it is asked for."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from games import catalogue
from games.core.errors import Unreadable

if TYPE_CHECKING:
    from games.core.game import Game


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def game_title(name: str) -> str:
    """A game's title, without loading it. A game that only a newer casekeeper has goes by name."""
    return catalogue.TITLES.get(name, name)


def game_name(typed: str) -> str:
    """The game that someone means by its name or title, however they spaced or capitalised it."""
    letters = _letters(typed)
    for name in catalogue.GAMES:
        if letters in (_letters(name), _letters(game_title(name))):
            return name
    from difflib import get_close_matches

    near = get_close_matches(letters, catalogue.GAMES, n=1)
    way_out = f"Did you mean {near[0]}?" if near else f"The games are {', '.join(catalogue.GAMES)}."
    raise Unreadable(f"There is no game called {typed!r}. {way_out}")


@cache
def find_game(typed: str) -> Game[Any]:
    name = game_name(typed)
    game: Game[Any] = (
        import_module("games.poker.variants").Poker.variants[name]
        if name in catalogue.POKER
        else import_module(f"games.{name.replace('-', '_')}.rules").GAME
    )
    return game


def load_topics(area: str) -> None:
    """Import the events whose topics begin with this word, if any game has such."""
    if area in catalogue.SHARED_TOPICS:
        import_module(catalogue.SHARED_TOPICS[area])
    elif area in catalogue.GAMES:
        find_game(area)
