"""HTML in which text stays text unless it was made here."""

import re
from collections.abc import Iterable
from html import escape

from cli.wording import signed_chips
from games.core.names import printable

# Words in the scripts that run from right to left, such as Arabic and Hebrew.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}+(?:[ '\u200c\u200d-]+{_LETTER}+)*")
_TEXT_ONLY = "title", "text", "bdi"


class Html(str):
    """Markup that is safe as it stands."""


def tag(name: str, *children: str | Iterable[str], **attributes: object) -> Html:
    """An element, named as in CSS: `p.note`. In an attribute's name, `_` is a dash."""
    name, *classes = name.split(".")
    given = {"class": " ".join(classes) or None} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in given.items()
        if value is not None
    )
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    inside = "".join(p if isinstance(p, Html) else _text(p, name) for p in parts)
    return Html(f"<{name}{written}>{inside}</{name}>")


def _text(text: str, element: str) -> str:
    """Right-to-left words are isolated, or they would change places with the numbers after them."""
    safe = escape(printable(text), False)
    return safe if element in _TEXT_ONLY else _RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", safe)


def signed(amount: int, text: str | None = None) -> Html:
    """A gain or a loss; by default, in chips."""
    kind = "up" if amount > 0 else "down" if amount else "even"
    return tag(f"span.{kind}", (text or signed_chips(amount)).replace("-", "−"))


def note(*children: str) -> Html:
    return tag("p.note", *children)


def section(title: str, anchor: str, *children: str | Iterable[str]) -> Html:
    return tag("section", tag("h2", title), *children, id=anchor)


def person(name: str) -> Html:
    """A name that cannot turn the text around it, whichever way it is written."""
    return tag("bdi", name)
