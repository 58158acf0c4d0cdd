"""Guessing the hidden hands, for computer players that try each card and play on."""

from collections.abc import Mapping, Set
from random import Random
from typing import Any

from games.core.cards import Card
from games.core.deal import Deal


def guess_hands(
    view: Deal[Any], seat: int, luck: Random, unseen: list[Card], lacks: Mapping[int, Set[Card]]
) -> list[list[Card]]:
    """One way that the hands might lie, keeping from each seat the cards it has shown it lacks."""
    stock = luck.sample(unseen, len(unseen))
    hands = [list(view.hand(seat)) if other == seat else [] for other in range(len(view.names))]
    # The most constrained draw first, so that the cards they could hold are still there.
    for other in sorted(set(view.seats) - {seat}, key=lambda other: -len(lacks.get(other, ()))):
        if barred := lacks.get(other):
            stock.sort(key=barred.__contains__)
        size = len(view.hand(other))
        hands[other], stock = stock[:size], stock[size:]
        if barred:
            luck.shuffle(stock)
    return hands
