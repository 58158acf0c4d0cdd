"""Playing a hand move by move, outside any book."""

from msgspec.structs import replace

from games.core.hand import Hand
from games.core.referee import begin


def real_hand(opening, **changes):
    """A hand with real cards, before its first line."""
    opening = replace(opening, cards="real", **changes)
    return Hand.of(opening, begin(opening).events)


def make(hand, move):
    for event in hand.decide(move):
        hand.add(event)


def say(hand, *lines):
    """Play lines, of which several may be given in one, with `; ` between."""
    for line in (line for several in lines for line in several.split("; ")):
        make(hand, hand.read(line))
    return hand
