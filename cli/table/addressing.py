"""Practice speaks to its one person. The games tell of everyone by name, so this rewords them."""

import re

from msgspec.structs import replace

from cli.screens.cards import condensed
from cli.screens.table import Picture
from games.core.scene import Spot

PLAYER = "Player"
_IRREGULAR = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_DOING = re.compile(rf"({PLAYER}(?:, (?:as|dealt) [^,]+,)?) ([a-z]+s)\b([^.:;]*)")
_ALSO = re.compile(r"(?<=\band )([a-z]+s)\b")


def addressed(words: str) -> str:
    """`Player leads` as `You lead`. What stands between backticks is to be typed, and stays."""

    def doing(found: re.Match[str]) -> str:
        return f"{found[1]} {_plain(found[2])}{_ALSO.sub(lambda also: _plain(also[1]), found[3])}"

    def you(found: re.Match[str]) -> str:
        if found.string.count("`", 0, found.start()) % 2:
            return found[0]
        word = "your" if found[1] else "you"
        opens = re.search(r"(^|[.!?✗▸] )$", found.string[: found.start()])
        return word.capitalize() if opens else word

    words = re.sub(rf"(^|▸ ){PLAYER} to ", r"\1Your turn to ", words)
    return re.sub(rf"{PLAYER}('s)?", you, _DOING.sub(doing, words))


def _plain(verb: str) -> str:
    return _IRREGULAR.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|s$", "", verb)


def address(picture: Picture) -> None:
    def spot(old: Spot | None) -> Spot | None:
        notes = tuple(map(addressed, old.notes)) if old else ()
        return old and replace(old, label=addressed(old.label), notes=notes)

    areas = (
        replace(
            area, title=addressed(area.title), rows=tuple(tuple(map(spot, r)) for r in area.rows)
        )
        for area in picture.scene.areas
    )
    picture.scene = replace(picture.scene, areas=tuple(areas))
    picture.seats = [
        s._replace(name=addressed(s.name), note=addressed(s.note)) for s in picture.seats
    ]
    picture.story = list(map(addressed, condensed(picture.story)))
