"""The answer to "who wins?", from a game that compares hands."""

from msgspec import Struct

from games.core.cards import Cards


class Holding(Struct, frozen=True, omit_defaults=True):
    """A hand's name, the cards that play, and its share of the pot from 0 to 1. In a high-low
    game, `low` has the cards that play for low."""

    name: str
    cards: Cards
    share: float
    low: Cards = ()


class Showdown(Struct, frozen=True):
    """While cards are to come there are no `winners`, and each share is an average."""

    winners: list[str]
    hands: dict[str, Holding]
    why: str
