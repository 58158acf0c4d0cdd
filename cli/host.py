"""Whoever is running a command: their book, their screen, and whether they can be asked."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec

from games.core.errors import Refusal
from games.core.names import clean_name, printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from ledger import Book

T = TypeVar("T")
PAGE = 50
YES, NO = ("y", "yes"), ("n", "no")


@dataclass
class Host:
    # What --book and --json said, and the id that --once gave the command.
    place: str | None = None
    json: bool = False
    once: str = ""
    # Whether this is a line typed at the console or at a table, not a whole process.
    nested: bool = False
    # Books stay open from one line of the console to the next.
    books: dict[str, Book] = field(default_factory=dict)
    # The commands that a prompt can run. It is given here, since commands open the prompts.
    root: click.Group = field(default_factory=click.Group)
    # Lines that were typed at a question and did not answer it. The next prompt offers them.
    set_aside: list[str] = field(default_factory=list)

    def within(self) -> Host:
        """The host of one line typed at a prompt."""
        return Host(
            self.place, nested=True, books=self.books, root=self.root, set_aside=self.set_aside
        )

    @property
    def commands(self) -> list[str]:
        return self.root.list_commands(click.Context(self.root))

    @property
    def book_place(self) -> str:
        if named := self.place or os.environ.get("CASEKEEPER_BOOK"):
            return named
        from platformdirs import user_data_dir

        return str(Path(user_data_dir("casekeeper", appauthor=False), "book.db"))

    def book(self, create: bool = False) -> Book:
        from ledger import Book

        place = self.book_place
        if place not in self.books:
            self.books[place] = book = Book(place, create=create)
            if book.created:
                self.note(f"Started a new book at {book.name}.")
        return self.books[place]

    def close(self) -> None:
        while self.books:
            self.books.popitem()[1].close()

    @cached_property
    def console(self) -> Console:
        """Never reads text as markup, so that people's names and notes stay as they typed them."""
        from rich.console import Console

        return Console(
            markup=False,
            emoji=False,
            highlight=False,
            quiet=self.json,
            width=None if sys.stdout.isatty() else 160,
        )

    def say(self, *lines: str, style: str = "") -> None:
        """Print sentences, unless the output is JSON."""
        for line in () if self.json else lines:
            self.console.print(safe(line), style=style, soft_wrap=not sys.stdout.isatty())

    def say_unwrapped(self, *lines: str) -> None:
        """Like `say`, but for a link or a receipt, which must be whole when it is pasted."""
        if not self.json:
            print(safe("\n".join(lines)), flush=True)

    def draw(self, *drawings: RenderableType) -> None:
        for drawing in () if self.json else drawings:
            self.console.print(drawing)

    def note(self, line: str) -> None:
        """Say something that must be said even when standard output is kept for JSON."""
        if self.json:
            print(safe(line), file=sys.stderr)
        self.say(line)

    def emit(self, *parts: Any, **keys: Any) -> None:
        """Print one JSON object, made of structs, dicts and keys, if JSON was asked for."""
        if self.json:
            merged = {k: v for part in (*parts, keys) for k, v in msgspec.to_builtins(part).items()}
            # Escaped, JSON means the same in every encoding and holds nothing a terminal obeys.
            print(json.dumps(merged), flush=True)

    def limit(self, show_all: bool) -> int | None:
        """How many rows to fetch for a list: one more than a page, to know that there are more."""
        return None if show_all or self.json else PAGE + 1

    def page(self, rows: Sequence[Any], show_all: bool) -> Sequence[Any]:
        """The rows that a list shows, having said so if they are not all."""
        if show_all or len(rows) <= PAGE:
            return rows
        self.say(f"The latest {PAGE} rows. --all shows every one.", style="dim")
        return rows[-PAGE:]

    @property
    def can_ask(self) -> bool:
        return not self.json and sys.stdin is not None and sys.stdin.isatty()

    @property
    def has_screen(self) -> bool:
        """Whether a table, a replay or a clock can fill the terminal."""
        return self.can_ask and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"

    def ask(self, question: str, default: str = "") -> str:
        hint = f" [{default}]" if default else ""
        try:
            return input(f"{safe(question)}{hint} ").strip() or default
        except EOFError:
            raise Refusal("No answer was given, so nothing changed.") from None

    def ask_for(self, question: str, read: Callable[[str], T], default: str = "") -> T:
        """Ask until `read` takes the answer, so that a slip loses none of the earlier answers."""
        while True:
            answer = self.ask(question, default)
            try:
                return read(answer)
            except Refusal as refusal:
                self.say(str(refusal), style="red")

    def confirm(self, question: str, default: bool | None = True) -> bool:
        """Ask for a yes or a no. With no `default`, Enter is neither."""
        hint = {True: "Y/n", False: "y/N", None: "y/n"}[default]
        while (answer := self.ask(f"{question} [{hint}]")).lower() not in (*YES, *NO):
            if answer:
                self._keep(answer, "yes or no")
            elif default is not None:
                return default
        return answer.lower() in YES

    def _keep(self, typed: str, wanted: str) -> None:
        self.set_aside.append(typed)
        kept = f" `{typed}` will be waiting at the prompt." * self.nested
        self.say(f"Answer {wanted} first.{kept}")

    def player(self, typed: str, newcomers: list[str] | None = None) -> str:
        """Someone's name as the book has it. At a terminal, an unknown name is asked about.

        If the command can add people, it passes `newcomers`, and a name that the host agrees to
        add is appended. Enter never turns one person's name into another's.
        """
        from ledger import UnknownName

        try:
            return self.book().player(typed)
        except UnknownName as unknown:
            if typed.endswith(","):
                return self.player(typed[:-1], newcomers)
            near = unknown.near
            if self.can_ask and newcomers is not None:
                return self._newcomer(clean_name(typed), near, newcomers)
            question = f"Nobody is called {typed}. Is it {near}?"
            if near and self.can_ask and self.confirm(question, default=False):
                return near
            raise

    def _newcomer(self, name: str, near: str | None, newcomers: list[str]) -> str:
        other = f"If you meant {near} or someone else" if near else "If you meant someone else"
        self.say(f"Nobody is called {name}. {other}, type that name.")
        while (answer := self.ask(f"Add {name} as a new player? [Y/n]") or "y").lower() not in YES:
            if answer.lower() in NO:
                raise Refusal("Nothing changed. `player list` shows who is in the book.")
            with suppress(Refusal):
                return self.book().player(answer)
            self._keep(answer, "yes, no or a name that is in the book")
        newcomers.append(name)
        return name


def safe(text: str) -> str:
    """Text that a terminal will show rather than obey."""
    return "\n".join(map(printable, text.split("\n")))
