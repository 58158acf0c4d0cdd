"""From the text of a PHH file to its hands. One that is damaged does not cost the others."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise
from typing import Any, NamedTuple

from games.core.errors import Unreadable
from games.handfile.phh.reading import LARGEST_AMOUNT, Quantity, Record, read_record

MOST_HANDS = 20_000
# The time that TOML takes to read a key grows as the square of its parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")
_HEADING = re.compile(r"""^\[[ "']*+(?!_)([\w -]++)["' ]*+\]?[ \t]*+(?:#.*)?$""", re.MULTILINE)

Fields = dict[str, Any] | Unreadable


class NotToml(Unreadable):
    """`line` is where the text stops being TOML. tomllib gives that only within its message."""

    def __init__(self, cause: str, lines_before: int) -> None:
        self.line = None
        if found := re.search(r"(?<=\(at line )\d+", cause):
            self.line = int(found[0]) + lines_before
            cause = f"{cause[: found.start()]}{self.line}{cause[found.end() :]}"
        super().__init__(f"PHH is TOML, and this is not. {cause}.")


class WrittenHand(NamedTuple):
    """A hand's record, or why it has none. The one hand of a .phh file has an empty heading."""

    heading: str
    record: Record | Unreadable


def hands_in(text: str) -> list[WrittenHand]:
    """If any hand has decimals then all are read in hundredths, so that they can be added up."""
    # Text that is pasted from a web page has spaces that TOML does not take.
    text = re.sub("\r\n?", "\n", text.lstrip("\ufeff").replace("\xa0", " "))
    if _DEEP_KEY.search(text):
        raise Unreadable("This is not PHH: it has a key of more than 32 parts.")
    try:
        tables = _tables(text)
    except Unreadable:
        if not _HEADING.search(text):
            raise
        tables = list(islice(_one_by_one(text), MOST_HANDS + 1))
    tables = tables or [("", {})]
    if len(tables) > MOST_HANDS:
        raise Unreadable(f"A PHH file can have at most {MOST_HANDS:,} hands. Split it.")
    hands = [WrittenHand(heading, _record(fields)) for heading, fields in tables]
    if {record.scale for _, record in hands if isinstance(record, Record)} == {1, 100}:
        return [WrittenHand(heading, _record(fields, True)) for heading, fields in tables]
    return hands


def _record(fields: Fields, in_hundredths: bool = False) -> Record | Unreadable:
    try:
        return fields if isinstance(fields, Unreadable) else read_record(fields, in_hundredths)
    except Unreadable as refusal:
        return refusal


def _tables(text: str, lines_before: int = 0) -> list[tuple[str, Fields]]:
    """Each hand's fields. Keys that are no part of a hand, such as an author, are passed over."""
    try:
        found = tomllib.loads(text, parse_float=_decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        cause = "Its values nest too deeply" if isinstance(error, RecursionError) else str(error)
        raise NotToml(cause[:200], lines_before) from None
    tables = {key: each for key, each in found.items() if isinstance(each, dict) and key[:1] != "_"}
    if "variant" in found or "actions" in found:
        return [("", found), *((key, each) for key, each in tables.items() if "variant" in each)]
    return list(tables.items())


def _one_by_one(text: str) -> Iterator[tuple[str, Fields]]:
    """The hands of a file that is not TOML as a whole: cut short, say, or two files joined."""
    starts = [(0, ""), *((each.start(), each[1].strip()) for each in _HEADING.finditer(text))]
    lines = 0
    for (start, heading), (end, _) in pairwise([*starts, (len(text), "")]):
        try:
            yield from _tables(text[start:end], lines)
        except Unreadable as refusal:
            yield heading, refusal
        lines += text.count("\n", start, end)


def _decimal(text: str) -> Quantity:
    """A stack that nobody knew is written as `inf`."""
    return LARGEST_AMOUNT if text in ("inf", "+inf") else Decimal(text)
