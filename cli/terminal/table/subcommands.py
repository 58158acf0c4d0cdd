"""Stepping away from the table's screen to run something that prints, and may ask."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import TextIO

from rich.text import Text

# Something that prints, and so is done away from the table's screen. It gives an exit code.
Subcommand = Callable[[], int | None]
BRIEF = 4


class _Copying(io.TextIOWrapper):
    """The terminal, keeping a copy of what is written to it."""

    def __init__(self, stream: TextIO, copy: list[str]) -> None:
        raw = io.FileIO(stream.fileno(), "w", closefd=False)
        super().__init__(raw, stream.encoding, stream.errors, write_through=True)
        self._copy = copy

    def write(self, text: str) -> int:
        written = super().write(text)
        self._copy.append(text)
        return written


def run_subcommand(subcommand: Subcommand) -> list[Text]:
    """Run it. A brief answer is given back to be shown at the table, and a long one waits."""
    copy: list[str] = []
    with redirect_stdout(_Copying(sys.stdout, copy)), redirect_stderr(_Copying(sys.stderr, copy)):
        subcommand()
    lines = [line for line in Text.from_ansi("".join(copy)).split() if line.plain.strip()]
    if len(lines) <= BRIEF:
        return lines
    input("Enter goes back to the table. ")
    return []
