"""The verdict on each hand of a PHH file."""

import re
from collections.abc import Iterator

from msgspec import UNSET, UnsetType

from games.core.errors import Unreadable
from games.handfile.judging import Verdict
from games.handfile.phh.playing import PlayedRecord
from games.handfile.phh.splitting import NotToml, WrittenHand, hands_in


class PhhVerdict(Verdict):
    # The hand's heading in a file of several, and what one chip is if not the file's own unit.
    hand: str | UnsetType = UNSET
    unit: float | UnsetType = UNSET


def judge_all(text: str) -> Iterator[Verdict]:
    try:
        hands = hands_in(text)
    except Unreadable as refusal:
        hands = [WrittenHand("", refusal)]
    lines = LineFinder(text)
    for hand in hands:
        yield judge_one(hand, lines)[0]


def judge_one(hand: WrittenHand, lines: "LineFinder") -> tuple[Verdict, PlayedRecord | None]:
    heading, record = hand
    verdict = PhhVerdict(hand=heading or UNSET)
    try:
        if isinstance(record, Unreadable):
            raise record
        played = PlayedRecord(record)
    except Unreadable as refusal:
        verdict.verdict, verdict.reason = "unreadable", str(refusal)
        verdict.line = lines.of(heading, []) if heading else None
        if isinstance(refusal, NotToml) and refusal.line:
            verdict.line = refusal.line
        return verdict, None
    deal = played.deal
    verdict.chips = dict(zip(deal.names, deal.net, strict=True))
    verdict.scores = dict(zip(deal.names, deal.scores, strict=True))
    verdict.pot = deal.pot
    verdict.unit = 1 / record.scale if record.scale > 1 else UNSET
    if played.fault:
        said = record.texts[: played.place + 1]
        verdict.verdict, verdict.line = "illegal", lines.of(heading, said)
        verdict.reason = f"Action {len(said)}, `{said[-1].strip()}`: {played.fault}"
        verdict.reason += " Amounts are in hundredths." * (record.scale > 1)
    return verdict, played


class LineFinder:
    """Finds the line of an action, which TOML does not keep. It reads the text once, forwards."""

    _HEADING = re.compile(r"""^[ \t]*+\[[ \t"']*+([^\]"'\n]*+)""", re.MULTILINE)
    _ACTIONS = re.compile(r"^[ \t]*+actions[ \t]*=", re.MULTILINE)

    def __init__(self, text: str) -> None:
        self.text = text
        self.place, self.line = 0, 1

    def of(self, heading: str, actions: list[str]) -> int | None:
        """The line of the last of a hand's first few actions or, given none, of its heading."""
        text, place = self.text, self.place
        if heading:
            found = (h for h in self._HEADING.finditer(text, place) if h[1].strip() == heading)
            place = next((each.start() for each in found), len(text))
        if actions:
            place = start.end() if (start := self._ACTIONS.search(text, place)) else len(text)
        for action in actions:
            if (at := text.find(action, place, place + 10_000)) < 0:
                break
            place = at + len(action)
        self.line += text.count("\n", self.place, place)
        self.place = place
        return self.line if place < len(text) else None
