"""Taking a line of play apart."""

import re
from collections.abc import Sequence
from functools import lru_cache

from games.core.cards import Card, Cards, as_card, read_card, read_rank
from games.core.errors import Unreadable
from games.core.names import find_name, listed, nearest, unquoted
from games.core.shares import MOST_CHIPS

# The verb that may be left out before cards.
PLAY = "play"
LONGEST_LINE = 2_000
QUOTED = '"(?:[^"]|"")*"|“[^”]*”'
# A whole number, as in 1500 or 1,500.
NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+"
_NUMBER = re.compile(NUMBER)


def as_number(word: str) -> int | None:
    return int(word.replace(",", "")) if len(word) < 20 and _NUMBER.fullmatch(word) else None


def split_outside_quotes(text: str, mark: str) -> list[str]:
    if mark not in text:
        return [text]
    parts, start = [], 0
    for found in re.finditer(f"{QUOTED}|({re.escape(mark)})", text):
        if found[1]:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def uncommented(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise Unreadable(f"A line can have at most {LONGEST_LINE:,} characters.")
    return split_outside_quotes(line.replace("\ufeff", ""), "#")[0].strip()


# A long hand file names the same few people on every line.
_find_name = lru_cache(maxsize=256)(find_name)


def find_seat(typed: str, names: Sequence[str]) -> int:
    for spelling in (unquoted(typed), typed):
        if (seat := _find_name(spelling, tuple(names))) is not None:
            return seat
    near = nearest(unquoted(typed), names)
    way_out = f"Did you mean {near}?" if near else f"The players are {listed(names)}."
    raise Unreadable(f"Nobody called {unquoted(typed)!r} is playing. {way_out}")


class Words:
    """The words after a verb, taken from the front one by one."""

    def __init__(self, words: Sequence[str], names: Sequence[str], usage: str) -> None:
        self.left = list(words)
        self.names = names
        self.usage = usage

    def puzzled(self, cause: str) -> Unreadable:
        """The error for words that do not fit the move, with an example that does."""
        return Unreadable(f"{cause} Write it like this: {self.usage}")

    def word(self, what: str) -> str:
        if not self.left:
            raise self.puzzled(f"That move lacks {what}.")
        return self.left.pop(0)

    def rest(self) -> list[str]:
        rest, self.left = self.left, []
        return rest

    def drop_commas(self) -> None:
        self.left = " ".join(self.left).replace(",", " ").split()

    def keyword(self, *choices: str) -> str:
        wanted = listed((repr(choice) for choice in choices), "or")
        word = self.word(wanted)
        found = [choice for choice in choices if self.says(word, choice)]
        if len(found) != 1:
            raise self.puzzled(f"Expected {wanted}, not {word!r}.")
        return found[0]

    def says(self, word: str, keyword: str) -> bool:
        return word.lower() == keyword

    def find(self, name: str) -> int:
        return find_seat(name, self.names)

    def card(self) -> Card:
        return read_card(self.word("a card"))

    def cards(self) -> Cards:
        """All the words that are left, and at least one, as cards."""
        self.drop_commas()
        return tuple(self.card() for _ in range(len(self.left) or 1))

    def cards_or_ranks(self, count: int = 0) -> Cards:
        """This many cards, or else all that are left. A bare rank such as `7` is read as `7?`."""
        self.drop_commas()
        return tuple(self._card_or_rank() for _ in range(count or len(self.left) or 1))

    def _card_or_rank(self) -> Card:
        word = self.word("a card")
        try:
            return as_card(word) or read_rank(word.removesuffix("?")) + "?"
        except Unreadable:
            raise self.puzzled(f"{word!r} is not a card or a rank.") from None

    def rank(self) -> str:
        return read_rank(self.word("a rank"))

    def number(self, least: int = 0) -> int:
        word = self.word("a number")
        number = as_number(word)
        if number is None or not least <= number <= MOST_CHIPS:
            raise self.puzzled(f"{word!r} is not a whole number from {least} to {MOST_CHIPS:,}.")
        return number

    def seat(self, leaving: int = 0) -> int:
        """A name, which may have spaces: all the words but the last `leaving`."""
        cut = len(self.left) - leaving
        if cut < 1:
            raise self.puzzled("That move lacks a name.")
        name, self.left = " ".join(self.left[:cut]), self.left[cut:]
        return self.find(name)

    def end(self) -> None:
        if self.left:
            raise self.puzzled(f"{' '.join(self.left)!r} is too much for this move.")
