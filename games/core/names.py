"""People's names: how they are matched, checked and written in lines of play."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from games.core.errors import Unreadable

LONGEST_NAME = 60
_RESERVED = ("box", "hold", "share")
# These patterns are compiled when first used, which most commands never do.
_NUMBER = r"[-+−$€£¥]*[\d.,]*\d[\d.,]*"
# Control codes and the marks that reverse the direction of text could redraw a screen.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
# Characters that draw nothing, which chats and spreadsheets slip into what is copied from them.
_STRAY = (
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u2800"
    "\u3164\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a]"
)
# Joiners, variation selectors and tags draw nothing either, but shape emoji and some scripts.
_SHAPING = "[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff]"


def name_key(name: str) -> str:
    """What two spellings share when they differ only in case, spacing, Unicode form or
    invisible characters."""
    return exact_key(name if name.isascii() else re.sub(_SHAPING, "", re.sub(_STRAY, "", name)))


def exact_key(name: str) -> str:
    """Like `name_key`, but invisible characters count. An old book may have two people whose
    names differ only in those."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(folded.split()).replace("\u200b", "").replace("\ufeff", "")


def find_name(typed: str, names: Sequence[str]) -> int | None:
    """The place of a name in a list. Of names that look the same, the closest is taken."""
    for key in (exact_key, name_key):
        wanted = key(typed)
        for place, name in enumerate(names):
            if key(name) == wanted:
                return place
    return None


def visible(name: str) -> str:
    """A name without the characters that make no difference to how it looks."""
    return unicodedata.normalize("NFC", " ".join(re.sub(_STRAY, "", name).split()))


def printable(text: str) -> str:
    """Text with anything that a terminal would obey replaced."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def clean_name(typed: str) -> str:
    """A name with its spacing tidied, or a refusal if it cannot be one."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    key = name_key(name)
    if not key:
        raise Unreadable("A name cannot be blank.")
    if len(name) > LONGEST_NAME:
        raise Unreadable(f"A name can have at most {LONGEST_NAME} characters. Use a shorter one.")
    if printable(name) != name:
        raise Unreadable(f"The name {name!r} has a control character in it. Type it again.")
    if key in _RESERVED or re.fullmatch(_NUMBER, key):
        raise Unreadable(
            f"{name!r} cannot be a name: numbers, box, hold and share mean other things. "
            "Add a letter or two."
        )
    return name


def nearest(typed: str, names: Iterable[str]) -> str | None:
    """The name that a slip of the fingers most likely meant."""
    from difflib import get_close_matches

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
