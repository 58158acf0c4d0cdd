"""People's names: how they are matched, checked and written in lines of play."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from games.core.errors import Unreadable

LONGEST_NAME = 60
_RESERVED = ("box", "hold", "share")
_NUMBER = re.compile(r"[-+−$€£¥]*[\d.,]*\d[\d.,]*")
# Control codes and the marks that reverse the direction of text could redraw a screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def name_key(name: str) -> str:
    """What two spellings share when they differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(folded.split()).replace("\u200b", "").replace("\ufeff", "")


def printable(text: str) -> str:
    """Text with anything that a terminal would obey replaced."""
    return _UNPRINTABLE.sub("\ufffd", text)


def clean_name(typed: str) -> str:
    """A new name as it will be kept, or a refusal if it cannot be one."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    key = name_key(name)
    if not key:
        raise Unreadable("A name cannot be blank.")
    if len(name) > LONGEST_NAME:
        raise Unreadable(f"A name can have at most {LONGEST_NAME} characters. Use a shorter one.")
    if printable(name) != name:
        raise Unreadable(f"The name {name!r} has a control character in it. Type it again.")
    if key in _RESERVED or _NUMBER.fullmatch(key):
        raise Unreadable(
            f"{name!r} cannot be a name: numbers, box, hold and share mean other things. "
            "Add a letter or two."
        )
    return name


def nearest(typed: str, names: Iterable[str]) -> str | None:
    """The name that a slip of the fingers most likely meant."""
    keys = {name_key(name): name for name in names}
    key = name_key(typed)
    near = get_close_matches(key, keys, n=1, cutoff=0.6)
    near = near or [other for other in keys if key and other.startswith(key)]
    return keys[near[0]] if near else None


def quoted(name: str) -> str:
    """A name as a line of play must write it."""
    return '"' + name.replace('"', '""') + '"' if re.search('[,:=#"“”]', name) else name


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] + text[-1] in ('""', "“”"):
        return text[1:-1].replace('""', '"')
    return text


def listed(things: Iterable[str], joint: str = "and") -> str:
    """`Ann, Ben and Cy`."""
    *most, last = list(things) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def counted(number: int, thing: str) -> str:
    """`1 chip`, `2 chips`."""
    return f"{number:,} {thing}{'' if abs(number) == 1 else 's'}"
