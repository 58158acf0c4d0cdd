"""Refereeing hand files."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.commands.base import command
from cli.host import Host
from games.core.errors import Refusal
from games.core.names import listed

if TYPE_CHECKING:
    from games.handfile.judging import Verdict

STYLES = {"legal": "green", "unverifiable": "yellow", "illegal": "red", "unreadable": "red"}


@command("judge", "judge disputed.hand", "judge first.hand second.hand --json")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(readable=False), metavar="FILE..."
)
def judge(host: Host, files: tuple[str, ...]) -> None:
    """Referee hand files. It needs no book.

    A verdict is legal, illegal, unverifiable or unreadable. A FILE of - is standard input.
    """
    wrong = False
    for file in files:
        verdict = _verdict(file)
        wrong |= verdict.verdict in ("illegal", "unreadable")
        host.emit({"file": file}, verdict)
        place = f" at line {verdict.line}" if verdict.line else ""
        host.say(f"{file}: {verdict.verdict}{place}", style=f"bold {STYLES[verdict.verdict]}")
        host.say(*(f"  {line}" for line in _details(verdict)))
    if wrong:
        click.get_current_context().exit(1)


def _verdict(file: str) -> Verdict:
    from games.handfile import judging
    from games.handfile.reading import LARGEST_FILE
    from ledger import open_to_read

    try:
        if file == "-":
            return judging.judge(sys.stdin.read(LARGEST_FILE + 1))
        with open_to_read(Path(file)) as opened:
            return judging.judge(opened.read(LARGEST_FILE + 1))
    except OSError as error:
        return judging.Verdict("unreadable", reason=f"Cannot read the file: {error.strerror}.")
    except Refusal as refusal:
        return judging.Verdict("unreadable", reason=str(refusal))


def _details(verdict: Verdict) -> list[str]:
    lines = [verdict.reason] if verdict.reason else []
    if verdict.chips:
        chips = ", ".join(f"{name} {net:+,}" for name, net in verdict.chips.items())
        scores = ", ".join(f"{name} {score}" for name, score in verdict.scores.items())
        lines += [f"Chips: {chips}; {verdict.pot:,} in the pot.", f"Scores: {scores}."]
    return lines + [f"The game is won by {listed(verdict.winners)}."] * bool(verdict.winners)
