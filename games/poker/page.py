"""A variant's how-to-play page, put together from the parts in `pages`."""

from collections.abc import Sequence
from importlib.resources import files

from games.poker.state import Street


def _topics(streets: Sequence[Street], split: bool) -> tuple[str, ...]:
    family = "stud" if streets[0].up else "draw" if streets[-1].draw else "board"
    return family, *["low"] * split, "betting"


def touch(streets: Sequence[Street], split: bool) -> str:
    *others, betting = _topics(streets, split)
    return "\n\n".join(_part(f"{name}-touch") for name in (betting, *others)) + "\n"


def page(aim: str, streets: Sequence[Street], split: bool) -> str:
    parts = [_part(name).partition("\n\n|") for name in _topics(streets, split)]
    prose = [text for text, _, _ in parts]
    lines = [f"|{rows}" for _, _, rows in (parts[-1], *parts[:-1])]
    return "\n\n".join([aim, *prose, "\n".join(lines)]) + "\n"


def _part(name: str) -> str:
    """The text of one part. A part of the rules ends with its rows for the table of lines."""
    return (files("games.poker") / "pages" / f"{name}.md").read_text("utf-8").strip()
