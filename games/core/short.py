"""Short forms of a line, as typed at a table: `w Cy`, `Eve 5 on 3`, `7`, `c c r 60 f`.

A short form is tried every way that it could be meant, and taken only if one way is left. Words
that make a line in full always keep that meaning. Hand files have no short forms.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from games.core.cards import RANKS, UNKNOWN, Card, Cards, as_card, rank, read_rank, show
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal, Unreadable
from games.core.events import Move
from games.core.names import find_name, listed, unquoted, visible
from games.core.referee import decide, read, seated, verbs
from games.core.words import PLAY, QUOTED, Words

# The verbs that may be left out, in any game that has them.
UNSAID = (PLAY, "bet", "raise", "turn", "soda", "board")
# One stray letter must not do these.
IN_FULL = ("misdeal", "stop", "leave")
# Enough for a `net` of twenty players, and for a long name.
LONGEST_MOVE, LONGEST_NAME = 80, 5
# The comma of 1,500 does not part two moves.
_WORD = re.compile(rf"{QUOTED}|[,:]|(?:[^\s,:]|(?<=\d),(?=\d+\b))+")


class AmbiguousLine(Unreadable):
    """The words could be meant in more than one way."""

    def __init__(self, typed: str, meanings: Sequence[str]) -> None:
        super().__init__(f"`{typed}` could be {listed(meanings, 'or')}. Say which.")


class NoShortForm(Unreadable):
    """The words are not even close to a move."""


class Reading(NamedTuple):
    move: Move
    # The seat that the words named, if any.
    named: int = NOBODY


@dataclass(frozen=True)
class Shorthand:
    """Reads short forms in one deal, knowing no more than whoever typed them may know."""

    deal: Deal[Any]
    speaker: int
    # A seat's cards, if the typist may see them.
    hand: Callable[[int], Cards]
    # Names that are never short for another: Dan, who is sitting out, is not Danny.
    others: Collection[str]

    def first_move(self, line: str, follows: bool = False) -> tuple[Move, str]:
        """The move that the line begins with, and the rest. `follows` says that other moves came
        before it. The longest run of words that reads as a move is taken, legal or not, so a wrong
        amount is refused and never made into two moves."""
        fresh = not follows or line.lstrip().startswith(",")
        line, hint = line.strip(", "), None
        for last in reversed(list(_WORD.finditer(line))[:LONGEST_MOVE]):
            typed, rest = line[: last.end()], line[last.end() :]
            words = _WORD.findall(typed)
            faults: list[Refusal] = []
            found = self._readings(typed, words, fresh, faults)
            if "," in words:
                # Only a move that is written with commas, such as a tie, runs on past one.
                found, faults = [each for each in found if "," in self._line(each)], []
            if not (follows or rest) and (winner := self._winner(typed)):
                if found:
                    raise AmbiguousLine(typed, self._lines([winner, *found]))
                return winner.move, ""
            if found and self._is_name(typed) and not self._is_taken(typed):
                raise AmbiguousLine(typed, ["the player", *self._lines(found)])
            if found:
                return self._choose(typed, found), rest
            hint = hint or next(iter(faults), None)
        raise hint or NoShortForm(f"{line!r} is not a move.")

    # Names

    def seats_meant(self, typed: str) -> list[int]:
        """The seat with this name, or else all whose names begin so."""
        names, start = self.deal.names, visible(unquoted(typed)).casefold()
        if (seat := find_name(start, names)) is not None:
            return [seat]
        if not start or find_name(start, list(self.others)) is not None:
            return []
        return [s for s, name in enumerate(names) if visible(name).casefold().startswith(start)]

    def _is_name(self, typed: str) -> bool:
        return find_name(unquoted(typed), self.deal.names) is not None

    def _is_taken(self, word: str) -> bool:
        """Whether a word is a verb or a card, so that as a name it needs its colon."""
        game = self.deal.game
        return game.spell_out(word).lower() in verbs(game) or bool(game.has_cards and as_card(word))

    def _speakers(self, words: list[str]) -> Iterator[tuple[int, list[str]]]:
        """Who may be named at the start, each with the words that then remain."""
        yield NOBODY, words
        for cut in range(1, min(len(words), LONGEST_NAME + 1)):
            name, colon = " ".join(words[:cut]), words[cut] == ":"
            # Where play goes round, `c c` is two calls, and never Cy's call.
            may_be = self._is_name(name) or not self.deal.game.has_turns
            if colon or (may_be and not self._is_taken(name)):
                for seat in self.seats_meant(name):
                    yield seat, words[cut + colon :]

    # Readings

    def _winner(self, typed: str) -> Reading | None:
        """Whole names, alone on a line, say who won."""
        if not (self.deal.dealt or self._is_taken(typed)):
            with suppress(Unreadable):
                return Reading(read(self.deal.game, self.deal.names, f"winner {typed}"))
        return None

    def _readings(
        self, typed: str, words: list[str], fresh: bool, faults: list[Refusal]
    ) -> list[Reading]:
        """Each move that just these words could be. Near misses go in `faults`, best first."""
        if words[-1] in (",", ":"):
            return []
        try:
            found = [Reading(read(self.deal.game, self.deal.names, typed))]
        except Unreadable:
            found = list(self._short_readings(words, fresh, faults))
        readings = []
        for move, named in found:
            try:
                readings.append(Reading(seated(self.deal, move, self.speaker), named))
            except Refusal as fault:
                faults.insert(0, fault)
        return readings

    def _short_readings(
        self, words: list[str], fresh: bool, faults: list[Refusal]
    ) -> Iterator[Reading]:
        for seat, said in self._speakers(words):
            for kind, arguments in self._kinds(said, seat, fresh):
                reader = _ShortWords(self, seat, arguments, kind.usage)
                try:
                    move = kind.read(seat, reader)
                    reader.end()
                except AmbiguousLine:
                    raise
                except Unreadable as fault:
                    # A verb that was only supposed is a near miss if the words begin as its would.
                    if arguments != said or said[0].isdecimal() or said[0].upper() in RANKS:
                        faults.append(fault)
                else:
                    yield Reading(move, seat)

    def _kinds(
        self, said: list[str], seat: int, fresh: bool
    ) -> Iterator[tuple[type[Move], list[str]]]:
        """The kinds of move that the words may be, each with its arguments."""
        game = self.deal.game
        known = verbs(game)
        if (joined := "-".join(said[:2])).lower() in known:
            said = [joined, *said[2:]]
        first = game.spell_out(said[0]).lower()
        for verb, kind in known.items():
            if (kind.by_table and seat != NOBODY) or (first in known and first != verb):
                continue
            if verb == first or (verb.startswith(first) and verb not in IN_FULL):
                yield kind, said[1:]
            # In `c 20` the number is not the next player's raise.
            if verb != first and verb in UNSAID and (fresh or seat != NOBODY or verb == PLAY):
                yield kind, said

    # Choosing

    def _choose(self, typed: str, found: list[Reading]) -> Move:
        """The rules may settle what is done, but never who does it."""
        if len(found) > 1 and len({each.named for each in found}) == 1:
            by_outcome: dict[str, Reading] = {}
            for each in found:
                if outcome := self._outcome(each.move):
                    by_outcome.setdefault(outcome, each)
            if not by_outcome:
                lines = listed(self._lines(found), "or")
                raise Unreadable(f"`{typed}` is {lines}, and the rules allow none of those now.")
            found = list(by_outcome.values())
        if len(meanings := self._lines(found)) > 1:
            raise AmbiguousLine(typed, meanings)
        return found[0].move

    def _outcome(self, move: Move) -> str:
        """What tells a move from its rivals, or nothing if no such move can be made now."""
        deal = self.deal
        if not deal.dealt:
            with suppress(Refusal):
                after = decide(deal, move).deal
                return repr((after.state, after.net, after.zones, after.ended))
        # A bet of too much is still a bet.
        seats = deal.game.actors(deal) if move.by_table else (move.seat,)
        offered = (each for seat in seats for each in deal.game.controls(deal, seat))
        fits = any(each.verb == move.verb and (deal.dealt or each.amount) for each in offered)
        return move.verb * fits

    def _line(self, reading: Reading) -> str:
        return reading.move.line(self.deal.names)

    def _lines(self, readings: list[Reading]) -> list[str]:
        return list(dict.fromkeys(f"`{self._line(each)}`" for each in readings))


class _ShortWords(Words):
    """Takes the start of a name or a keyword, and a rank for the only such card in the hand."""

    def __init__(self, shorthand: Shorthand, seat: int, words: list[str], usage: str) -> None:
        deal = shorthand.deal
        super().__init__(" ".join(words).replace(" ,", ",").split(), deal.names, usage)
        self.shorthand = shorthand
        seats = [s for s in (seat, shorthand.speaker, *deal.game.actors(deal)) if s != NOBODY]
        self.held = list(shorthand.hand(seats[0])) if seats else []

    def says(self, word: str, keyword: str) -> bool:
        return keyword.startswith(word.lower())

    def find(self, name: str) -> int:
        seats = self.shorthand.seats_meant(name)
        if len(seats) > 1:
            raise AmbiguousLine(name.strip(), [self.names[seat] for seat in seats])
        return seats[0] if seats else super().find(name)

    def card(self) -> Card:
        if not (self.left and self.left[0].upper() in (*RANKS, "T")):
            return super().card()
        word = self.word("a card")
        wanted = read_rank(word)
        if not self.held or UNKNOWN in self.held:
            raise Unreadable(f"Give the suit too, as in {wanted}H.")
        if not (alike := [card for card in self.held if rank(card) == wanted]):
            raise Unreadable(f"The hand has no {wanted} for that.")
        # `7 7` is both sevens, where there are just two.
        if len(set(alike)) > 1 and len(alike) != 1 + self.left.count(word):
            cards = listed(map(show, alike), "or")
            raise Unreadable(f"`{word}` could be the {cards}. Give the suit too.")
        self.held.remove(alike[0])
        return alike[0]
