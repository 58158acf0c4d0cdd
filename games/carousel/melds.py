"""Melds: how they are written, which are valid, and what fits them.

A card in a meld is a face: its own name or, for a joker, `JK=7` in a set and `JK=7H` in a run.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from typing import TypeAlias

from games.core.cards import (
    ACE_HIGH,
    ACE_LOW,
    JOKER,
    PACK,
    RANKS,
    SUITS,
    UNKNOWN,
    Card,
    Cards,
    as_card,
    rank,
    read_card,
    read_rank,
    show,
    suit,
)
from games.core.errors import Unreadable

Meld: TypeAlias = tuple[str, ...]
Table: TypeAlias = tuple[Meld, ...]

KNOCK = 5
_POINTS = {card: min(ACE_LOW[rank(card)], 10) for card in PACK} | {JOKER: 25, UNKNOWN: 0}
_LADDER = ("A", *RANKS)
# The rank and suit that each face stands for. A joker in a set has no suit.
_MEANS = (
    {card: (rank(card), suit(card)) for card in PACK}
    | {f"JK={card}": (rank(card), suit(card)) for card in PACK}
    | {f"JK={each}": (each, "") for each in RANKS}
    | {JOKER: ("", "")}
)


def points(cards: Iterable[Card]) -> int:
    """What the known cards count against their holder."""
    return sum(map(_POINTS.__getitem__, cards))


def card_of(face: str) -> Card:
    return face.partition("=")[0]


def cards_of(*melds: Meld) -> Cards:
    return tuple(JOKER if "=" in face else face for meld in melds for face in meld)


def split_faces(text: str) -> list[str]:
    return re.sub(r"\s*=\s*", "=", text).replace(",", " ").split()


def read_face(word: str) -> str:
    name, equals, meaning = word.partition("=")
    card = read_card(name)
    if card == UNKNOWN:
        raise Unreadable("Melds lie face up, so say which card it was.")
    if not equals:
        return card
    if card != JOKER:
        raise Unreadable(f"Only a joker stands for another card, so write {card} alone.")
    meant = as_card(meaning)
    return f"JK={meant if meant in PACK else read_rank(meaning)}"


def show_meld(meld: Iterable[str]) -> str:
    return " ".join(face if face[-1] not in SUITS else show(face) for face in meld)


def spoken(meld: Iterable[str]) -> str:
    """Faces as they are read out: `7♥ joker as 8♥`."""
    return " ".join(
        f"joker as {meaning if meaning in RANKS else show(meaning)}" if meaning else show(card)
        for card, _, meaning in (face.partition("=") for face in meld)
    )


def is_set(meld: Meld) -> bool:
    return len({_MEANS[face][0] for face in meld if face != JOKER}) == 1


@lru_cache(maxsize=1 << 14)
def ordered(meld: Meld) -> Meld:
    """A meld as it lies: a run from low to high, with its ace beside the king if that fits."""
    ranks = {_MEANS[face][0] for face in meld}
    height = ACE_HIGH if "2" not in ranks and ranks & {"Q", "K"} else ACE_LOW
    return tuple(sorted(meld, key=lambda face: (height.get(_MEANS[face][0], 15), "=" in face)))


@lru_cache(maxsize=1 << 14)
def fault(meld: Meld, distinct: bool) -> str:
    """Why this is no meld, or nothing if it is one. `distinct` is the rule distinct-suits."""
    if len(meld) < 3:
        return "a meld needs at least three cards"
    if JOKER in meld:
        return "a joker must say what it stands for, such as JK=7 in a set or JK=7H in a run"
    ranks, suits = zip(*map(_MEANS.__getitem__, ordered(meld)), strict=True)
    named = [each for each in suits if each]
    if is_set(meld):
        if any("=" in face and _MEANS[face][1] for face in meld):
            return f"a joker in a set stands for the rank alone, JK={ranks[0]}"
        if distinct and (len(meld) > 4 or len(set(named)) < len(named)):
            return "under distinct-suits a set has at most four cards, and no suit twice"
        return ""
    if len(set(named)) != 1:
        return "its cards are neither of one rank nor of one suit"
    if len(named) < len(meld):
        return "a joker in a run stands for one card, such as JK=7H"
    if len(set(ranks)) < len(ranks):
        return "a run cannot have a rank twice"
    start = _LADDER.index(ranks[0])
    if ranks == _LADDER[start : start + len(ranks)]:
        return ""
    if {"K", "A", "2"} <= set(ranks):
        return "an ace is low or high, but never between the king and the 2"
    return "the run has a gap"


def _faces_near(meld: Meld) -> list[str]:
    """Every face that shares the rank or the suit of the meld's first named card."""
    first, of = next((_MEANS[face] for face in meld if face != JOKER), ("", ""))
    return [face for face, (r, s) in _MEANS.items() if r and (r == first or (s and s == of))]


@lru_cache(maxsize=1 << 12)
def fits(meld: Meld, distinct: bool) -> tuple[str, ...]:
    """The faces that could be added, each alone, to a valid meld."""
    if is_set(meld):
        of = _MEANS[meld[0]][0]
        faces = [f"JK={of}", *(of + each for each in SUITS)]
    else:
        low, of = _MEANS[ordered(meld)[0]]
        start = _LADDER.index(low)
        ends = [_LADDER[at] + of for at in (start + len(meld), start - 1) if 0 <= at < len(_LADDER)]
        faces = [face for card in dict.fromkeys(ends) for face in (card, f"JK={card}")]
    return tuple(face for face in faces if not fault((*meld, face), distinct))


@lru_cache(maxsize=128)
def partners(card: Card, distinct: bool) -> tuple[tuple[Card, Card], ...]:
    """The pairs of cards with which this one, which is no joker, makes a meld."""
    near = [face for face in _faces_near((card,)) if "=" not in face]
    pairs = combinations_with_replacement(near, 2)
    return tuple(pair for pair in pairs if not fault((card, *pair), distinct))


def readings(meld: Meld, distinct: bool) -> list[Meld]:
    """The valid melds that this one becomes when its bare jokers are given meanings."""
    rest = tuple(face for face in meld if face != JOKER)
    jokers = [face for face in _faces_near(meld) if "=" in face]
    tries = combinations_with_replacement(jokers, len(meld) - len(rest))
    return [ordered(rest + named) for named in tries if not fault(rest + named, distinct)]


def threes(hand: Sequence[Card], distinct: bool) -> Iterator[Meld]:
    """The melds of three in a hand, with at most one joker each."""
    cards = sorted(card for card in hand if card in PACK)
    for pair in dict.fromkeys(combinations(cards, 2)):
        if rank(pair[0]) == rank(pair[1]) or suit(pair[0]) == suit(pair[1]):
            for first, second in partners(pair[0], distinct):
                third = {first: second, second: first}.get(pair[1])
                if third and third >= pair[1] and cards.count(third) > pair.count(third):
                    yield ordered((*pair, third))
            if JOKER in hand:
                yield from readings((*pair, JOKER), distinct)


def with_meld(table: Table, place: int, meld: Meld) -> Table:
    return (*table[:place], ordered(meld), *table[place + 1 :])


def swapped(table: Table, card: Card, distinct: bool) -> Table | None:
    """The table with this card in the place of the first joker that it can replace."""
    wanted = (f"JK={card}", f"JK={rank(card)}")
    for place, meld in enumerate(table):
        for at, face in enumerate(meld):
            if face in wanted and not fault(new := (*meld[:at], card, *meld[at + 1 :]), distinct):
                return with_meld(table, place, new)
    return None
