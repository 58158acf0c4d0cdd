"""A file of play, whichever kind it is: a hand file, or PHH."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from games.core.errors import Refusal, Unreadable
from games.core.hand import Hand
from games.handfile.judging import Verdict, judge
from games.handfile.reading import text_of

LARGEST_PHH = 20_000_000
_VARIANT = re.compile(r"^\ufeff?variant *=", re.MULTILINE)


class Played(NamedTuple):
    """The deals that are shown of a file, the verdict on them, and how many hands it holds."""

    deals: list[Hand]
    verdict: Verdict
    hands: int = 1


def _phh_text(data: bytes, name: str) -> str | None:
    """The text, if the file's name or its settings say that it is PHH."""
    text = text_of(data)
    if not (name.lower().endswith((".phh", ".phhs")) or _VARIANT.search(text, 0, 10_000)):
        return None
    if len(data) > LARGEST_PHH:
        raise Unreadable(f"A PHH file can have at most {LARGEST_PHH:,} bytes. Split it.")
    return text


def verdicts(data: bytes, name: str = "") -> Iterable[Verdict]:
    """The verdict on a hand file, or one for each hand of a PHH file."""
    try:
        text = _phh_text(data, name)
    except Unreadable as refusal:
        return [Verdict("unreadable", reason=str(refusal))]
    if text is None:
        return [judge(data)]
    from games.handfile.phh.judging import judge_all

    return judge_all(text)


def played(data: bytes, name: str = "", number: int = 1) -> Played:
    """Every deal of a hand file, or one hand of a PHH file, as far as the play was legal."""
    deals: list[Hand] = []
    if (text := _phh_text(data, name)) is None:
        found = Played(deals, judge(data, keep=deals))
    else:
        from games.handfile.phh.judging import LineFinder, judge_one
        from games.handfile.phh.splitting import hands_in

        hands = hands_in(text)
        verdict, playing = judge_one(hands[min(number, len(hands)) - 1], LineFinder(text))
        deals += [Hand.of(playing.opening, playing.events)] if playing else []
        found = Played(deals, verdict, len(hands))
    if number > found.hands:
        raise Refusal(f"`--hand` picks from a .phhs file, and this file's last is {found.hands}.")
    if not deals:
        place = f"Line {found.verdict.line}: " if found.verdict.line else ""
        raise Unreadable(place + (found.verdict.reason or "The file has no play in it."))
    return found


def as_phh(file: str) -> str:
    """A hand file of one deal of poker, as PHH."""
    from games.handfile.phh.writing import write_phh

    deals = played(file.encode()).deals
    if deals[1:]:
        raise Refusal("A .phh file holds one hand, and this file has several.")
    return write_phh(deals[0])
