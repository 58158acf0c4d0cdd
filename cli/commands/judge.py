"""Refereeing hand files."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.commands.base import command
from cli.commands.patterns import expanded
from cli.host import Host
from cli.wording import gains
from games.core.errors import Refusal
from games.core.names import counted, listed
from ledger import open_to_read

if TYPE_CHECKING:
    from games.handfile.judging import Verdict

STYLES = {"legal": "green", "unverifiable": "yellow", "illegal": "red", "unreadable": "red"}


@command("judge", "judge disputed.hand", "judge first.hand second.hand --json")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE..."
)
def judge(host: Host, files: tuple[str, ...]) -> None:
    """Referee hand files, and poker hands in PHH. It needs no book.

    A verdict is legal, illegal, unverifiable or unreadable. A FILE of - is standard input.
    """
    wrong = False
    for file in expanded(files):
        tally: Counter[str] = Counter()
        for verdict in _verdicts(file):
            host.emit({"file": file}, verdict)
            tally[verdict.verdict] += 1
            # Of many hands, only those with something wrong are listed.
            hand = getattr(verdict, "hand", "") or ""
            if not hand or verdict.reason:
                _say(host, f"{file} [{hand}]" if hand else file, verdict)
        if hand:
            kinds = listed(f"{count:,} {kind}" for kind, count in tally.items())
            host.say(f"{file}: {counted(tally.total(), 'hand')}, {kinds}", style="bold")
        wrong |= bool(tally["illegal"] or tally["unreadable"])
    if wrong:
        click.get_current_context().exit(1)


def read_play(file: str) -> bytes:
    """A file of play, or standard input, cut off just past the longest that is allowed."""
    from games.handfile.files import LARGEST_PHH

    if file == "-":
        return sys.stdin.read(LARGEST_PHH + 1).encode(errors="replace")
    try:
        with open_to_read(Path(file)) as opened:
            return opened.read(LARGEST_PHH + 1)
    except OSError as error:
        raise Refusal(f"Cannot read the file: {error.strerror}.") from None


def _verdicts(file: str) -> Iterable[Verdict]:
    from games.handfile import files, judging

    try:
        return files.verdicts(read_play(file), file)
    except Refusal as refusal:
        return [judging.Verdict("unreadable", reason=str(refusal))]


def _say(host: Host, title: str, verdict: Verdict) -> None:
    place = f" at line {verdict.line}" if verdict.line else ""
    host.say(f"{title}: {verdict.verdict}{place}", style=f"bold {STYLES[verdict.verdict]}")
    host.say(*(f"  {line}" for line in _details(verdict)))


def _details(verdict: Verdict) -> list[str]:
    lines = [verdict.reason] if verdict.reason else []
    if verdict.chips:
        chips = gains(verdict.chips)
        scores = ", ".join(f"{name} {score}" for name, score in verdict.scores.items())
        unit = ", in hundredths" if getattr(verdict, "unit", 0) else ""
        lines += [f"Chips{unit}: {chips}; {verdict.pot:,} in the pot.", f"Scores: {scores}."]
    return lines + [f"The game is won by {listed(verdict.winners)}."] * bool(verdict.winners)
