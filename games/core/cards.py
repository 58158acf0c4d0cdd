"""Cards. A card is its own name: `5H`, `10D`, `JK`, `??`, or `7?` when only the rank was seen."""

from collections.abc import Iterable
from typing import TypeAlias

from games.core.errors import Unreadable

Card: TypeAlias = str
Cards: TypeAlias = tuple[Card, ...]

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = ("S", "H", "D", "C")
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
PIPS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
JOKER: Card = "JK"
UNKNOWN: Card = "??"
# The shuffle numbers cards in this order, so it is part of the stored format.
PACK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS)
ACE_HIGH = {rank: place for place, rank in enumerate(RANKS, 2)}
ACE_LOW = ACE_HIGH | {"A": 1}

# Phones add an invisible selector that turns a suit into an emoji.
_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")


def rank(card: Card) -> str:
    return card if card == JOKER else card[:-1]


def suit(card: Card) -> str:
    return "" if card == JOKER else card[-1]


def show(card: Card) -> str:
    """A card as it is read out: `5♥`."""
    return card if card in (JOKER, UNKNOWN) else rank(card) + PIPS.get(suit(card), "")


def show_all(cards: Iterable[Card]) -> str:
    return " ".join(map(show, cards))


def read_rank(word: str) -> str:
    found = "10" if word.upper() == "T" else word.upper()
    if found not in RANKS:
        raise Unreadable(f"{word!r} is not a rank. The ranks are 2 to 10, J, Q, K and A.")
    return found


def as_card(word: str) -> Card | None:
    text = word.upper().translate(_LETTERS)
    card = "10" + text[1:] if text[:1] == "T" else text
    return card if card in PACK or card in (JOKER, UNKNOWN) else None


def read_card(word: str) -> Card:
    card = as_card(word)
    if card is None:
        raise Unreadable(f"{word!r} is not a card. Write a rank and a suit, such as 5H, 10S or QD.")
    return card
