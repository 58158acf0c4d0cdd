"""From the bytes of a hand file to its settings and its moves."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple, get_args

from msgspec.structs import replace

from games.core.deal import Antes, Opening
from games.core.errors import Refusal, Unreadable
from games.core.events import Move
from games.core.house import PAY_IN_DUE, Choice, Number, choose_rules
from games.core.lookup import find_game
from games.core.names import clean_name, exact_key, unquoted
from games.core.referee import read
from games.core.words import find_seat, split_outside_quotes, uncommented

LARGEST_FILE = 1_000_000
# Short lines and short deals cost far more to judge than their bytes suggest.
MOST_LINES = 100_000
MOST_DEALS = 5_000
# Word processors turn three hyphens into a dash.
NEXT_DEAL = re.compile("-{3,}|[—–][-—–]*")
_VERSION = Number("version", 1, "The version of the game's rules.", least=1)
_POT = Number("pot", 0, "The chips carried in.")
_ANTES = Choice("antes", "all", "Who antes in the first deal.", choices=get_args(Antes))
_CHIPS = Choice(
    "chips", "book", "Whether `stacks` are limits.", choices=("book", "real", "tournament")
)
# The settings that say how the table stands, as against its house rules.
_STANDING = ("dealer", "pot", "scores", "stacks", "antes", "chips", "called", PAY_IN_DUE)


class BadLine(Exception):
    def __init__(self, number: int | None, refusal: Refusal) -> None:
        self.number = number
        self.refusal = refusal


class Line(NamedTuple):
    """A numbered move, or None for `---`."""

    number: int
    move: Move | None


@contextmanager
def at_line(number: int | None) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise BadLine(number, refusal) from None


def decode(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise _too_long(LARGEST_FILE, "bytes")
    return text_of(data)


def text_of(data: bytes) -> str:
    """A file's text, in whichever encoding an editor saved it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        # Old DOS editors end a file with Ctrl-Z.
        return data.decode().rstrip("\x1a")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def read_file(text: str, version: int | None = None) -> tuple[Opening, list[Line]]:
    """The file's opening and lines. If it states no version it gets `version`, or the latest."""
    settings: dict[str, tuple[int, str]] = {}
    play: list[tuple[int, str]] = []
    for number, raw in enumerate(re.split("\r\n|\r|\n", text), 1):
        with at_line(number):
            line = uncommented(raw)
            key, *value = split_outside_quotes(line, "=")
            key = key.strip().lower()
            if not (value and re.fullmatch("[a-z_-]+", key)):
                play += [(number, line)] if line else []
            elif play:
                raise Unreadable(
                    f"Settings go before the play, and line {play[0][0]} is read as play. "
                    f"Move `{key}` up, or begin that line with # if it is a comment."
                )
            elif key in settings:
                raise Unreadable(f"`{key}` is set twice: also on line {settings[key][0]}.")
            else:
                settings[key] = number, "=".join(value).strip()
    if len(play) > MOST_LINES:
        raise BadLine(play[MOST_LINES][0], _too_long(MOST_LINES, "lines of play"))
    opening = _opening(settings, version)
    game = find_game(opening.game)
    # A long file says the same few lines over and over.
    moves: dict[str, Move | None] = {}
    for number, line in play:
        if line not in moves:
            with at_line(number):
                moves[line] = None if NEXT_DEAL.fullmatch(line) else read(game, opening.names, line)
    lines = [Line(number, moves[line]) for number, line in play]
    firsts = [
        line for above, line in pairwise([Line(0, None), *lines]) if line.move and not above.move
    ]
    if len(firsts) > MOST_DEALS:
        raise BadLine(firsts[MOST_DEALS].number, _too_long(MOST_DEALS, "deals"))
    return opening, lines


def _too_long(most: int, things: str) -> Unreadable:
    return Unreadable(f"A hand file can have at most {most:,} {things}. Split it at a ---.")


def _opening(settings: dict[str, tuple[int, str]], version: int | None) -> Opening:
    for key, example in (("game", "femkort"), ("players", "Ann, Ben")):
        if key not in settings:
            raise BadLine(None, Unreadable(f"The file needs a line such as `{key} = {example}`."))
    number, text = settings.pop("game")
    with at_line(number):
        game = find_game(text)
    unstated = min(version or game.version, game.version)
    number, text = settings.pop("version", (number, str(unstated)))
    with at_line(number):
        version = _VERSION.read(text)
        game.check_version(version)
    seating, text = settings.pop("players")
    with at_line(seating):
        parts = split_outside_quotes(text.rstrip(", "), ",")
        names = tuple(clean_name(unquoted(part)) for part in parts)
        if len(set(map(exact_key, names))) < len(names):
            raise Unreadable("Two players have the same name. Tell them apart.")
    keys = (*_STANDING, *game.table_carries, *game.seats_carry)
    standing = {key: settings.pop(key) for key in keys if key in settings}
    for key, (number, text) in settings.items():
        with at_line(number):
            choose_rules(game.house_rules, version, {key: text})
    rules = choose_rules(
        game.house_rules, version, {key: text for key, (_, text) in settings.items()}
    )
    with at_line(seating):
        game.check_seating(len(names), rules)
    opening = Opening(
        game.name, names, rules, len(names) - 1, "file", (0,) * len(names), version=version
    )
    for key, (number, text) in standing.items():
        with at_line(number):
            opening = _with(opening, key, text)
    return opening


def _with(opening: Opening, key: str, text: str) -> Opening:
    if key == "dealer":
        return replace(opening, dealer=find_seat(text, opening.names))
    if key == "pot":
        pot = _POT.read(text)
        return replace(
            opening, pot=pot, antes=find_game(opening.game).first_antes(opening.rules, pot)
        )
    if key == "antes":
        return replace(opening, antes=_ANTES.read(text))
    if key == "chips":
        chips = _CHIPS.read(text)
        return replace(opening, chips="" if chips == "book" else chips)
    if key == "called":
        return replace(opening, called=clean_name(unquoted(text)))
    game, carried = find_game(opening.game), opening.carried
    if key in game.table_carries:
        table = carried.table | {key: Number(key, 0, "", most=10**15).read(text)}
        return replace(opening, carried=replace(carried, table=table))
    numbers = text.replace(",", " ").split()
    pattern = r"-?\d{1,15}" if key == "scores" else r"\d{1,15}"
    if len(numbers) != len(opening.names) or not all(re.fullmatch(pattern, n) for n in numbers):
        raise Unreadable(f"{key} is one whole number for each player, in their order.")
    if key in (*game.seats_carry, PAY_IN_DUE):
        seats = carried.seats | {key: tuple(map(int, numbers))}
        return replace(opening, carried=replace(carried, seats=seats))
    return replace(opening, **{key: tuple(map(int, numbers))})
