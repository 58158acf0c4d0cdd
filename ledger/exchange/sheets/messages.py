"""Many warnings or refusals as a few lines, with those of one kind together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from games.core.errors import Refusal
from games.core.names import listed
from ledger.exchange.sheets.options import Unclear


class Message(NamedTuple):
    """`about` stands for the whole `text` where there are many of its `kind`."""

    kind: str
    about: str
    text: str


def some(things: Iterable[str], most: int = 10) -> str:
    """The first few, and how many more there are."""
    each = list(dict.fromkeys(things))
    return listed(each if len(each) <= most else [*each[:most], f"{len(each) - most:,} more"])


def grouped(messages: Iterable[Message]) -> list[str]:
    kinds: dict[str, list[Message]] = {}
    for message in dict.fromkeys(messages):
        kinds.setdefault(message.kind, []).append(message)
    lines = []
    for first, *rest in kinds.values():
        if len(rest) < 2:
            lines += [message.text for message in (first, *rest)]
        else:
            lines.append(f"{first.text} Likewise: {some(message.about for message in rest)}.")
    return lines


def together(refusals: Sequence[Refusal]) -> Refusal:
    """One refusal that says all that these do. If all are questions, it is the first of them."""
    lines = list(dict.fromkeys(map(str, refusals)))
    if len(lines) > 1:
        more = [f"…and {len(lines) - 30:,} more."] if len(lines) > 30 else []
        lines = ["Nothing was imported. These need settling first:", *lines[:30], *more]
    text = "\n- ".join(lines)
    if not all(isinstance(refusal, Unclear) for refusal in refusals):
        return Refusal(text)
    refusals[0].args = (text,)
    return refusals[0]
