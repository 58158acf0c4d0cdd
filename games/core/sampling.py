"""Guessing the hidden hands, for computer players that try each card and play on."""

from collections.abc import Iterator, Mapping, Set
from random import Random
from typing import Any

from games.core.cards import Card, Cards
from games.core.deal import Deal

Lacks = Mapping[int, Set[Card]]
# Cards played out in all guesses together, which is what sets the time that a move takes.
EFFORT = 30_000


def guess_hands(
    view: Deal[Any], seat: int, luck: Random, unseen: Cards, lacks: Lacks, choices: int
) -> Iterator[list[list[Card]]]:
    """Ways that the hands might lie, keeping from each seat the cards it has shown it lacks. There
    are as many as can be played out in time, once for each of so many `choices`."""
    left = sum(len(view.hand(other)) for other in view.seats)
    # The most constrained draw first, so that the cards they could hold are still there.
    others = sorted(set(view.seats) - {seat}, key=lambda other: -len(lacks.get(other, ())))
    for _ in range(min(300, EFFORT // (left * choices))):
        stock = luck.sample(unseen, len(unseen))
        hands = [list(view.hand(seat)) if each == seat else [] for each in range(len(view.names))]
        for other in others:
            if barred := lacks.get(other):
                stock.sort(key=barred.__contains__)
            size = len(view.hand(other))
            hands[other], stock = stock[:size], stock[size:]
            if barred:
                luck.shuffle(stock)
        yield hands
