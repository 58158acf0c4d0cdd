"""Stepping away from a full screen to run something that prints, and may ask."""

import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, TextIO

from rich.text import Text

# Something that prints, and so is done away from a full screen. It gives an exit code.
Subcommand = Callable[[], int | None]
BRIEF = 4


class _Copying:
    """The terminal, keeping a copy of what is written to it. All goes through its own stream,
    which on Windows is the only one that can write every letter."""

    def __init__(self, stream: TextIO, copy: list[str]) -> None:
        self._stream, self._copy = stream, copy

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        written = self._stream.write(text)
        self._copy.append(text)
        return written

    def flush(self) -> None:
        self._stream.flush()


def run_subcommand(subcommand: Subcommand, screen: str = "table") -> tuple[list[Text], str]:
    """Run it, and give its answer if that is brief enough to show on the screen. After a long
    answer it waits for Enter, and gives whatever was typed instead."""
    copy: list[str] = []
    with redirect_stdout(_Copying(sys.stdout, copy)), redirect_stderr(_Copying(sys.stderr, copy)):
        subcommand()
    lines = [line for line in Text.from_ansi("".join(copy)).split() if line.plain.strip()]
    if len(lines) <= BRIEF:
        return lines, ""
    return [], input(f"Enter goes back to the {screen}, or type what comes next: ")
