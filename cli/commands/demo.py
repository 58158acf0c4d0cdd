"""A book to try things on."""

import datetime
import os
import re
import secrets
import shlex
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from cli.commands.base import command
from cli.host import Host
from cli.running import run_command
from games.catalogue import DEMO
from games.core.errors import Refusal
from games.core.names import counted
from ledger import Book

TO_TRY = ("hands", "replay 1", "history Ann", "standings", "entries", "settle", "audit")
SHOWN_HAND = 1


@command("demo", "demo", "demo --nights 3 --seed 7")
@click.option("--nights", type=click.IntRange(1, 20_000), default=1, metavar="N", help="How many.")
@click.option("--seed", metavar="S", help="The same seed plays the same cards.")
def demo(host: Host, nights: int, seed: str | None) -> None:
    """Have the computer play nights into a new book.

    The book is a scratch one, unless --book names a new one. Your own is never touched.
    """
    from rich.console import Console
    from rich.progress import track

    from cli.commands.demo_night import play_demo_night

    # At the console the place is the host's own book, which they did not name for this.
    named = None if host.nested and host.place in host.books else host.place
    place = named or str(Path(tempfile.mkdtemp(prefix="casekeeper-demo-"), "demo.db"))
    ago = datetime.timedelta(weeks=nights - 1)

    def clock() -> datetime.datetime:
        return (datetime.datetime.now() - ago).astimezone()

    with Book(place, create=True, clock=clock) as book:
        if book.created:
            host.note(f"Started a new book at {book.name}.")
        if book.nights():
            raise Refusal(f"{book.name} has nights in it already. Name a new book, or none.")
        seed = secrets.token_hex(4) if seed is None else seed
        plays = f"The computer plays {counted(nights, 'night')}"
        host.say(f"{plays} of {len(DEMO)} games, poker among them (seed {seed}).")
        errors = Console(stderr=True)
        quiet = nights == 1 or not errors.is_terminal
        for night in track(range(nights), "Playing", console=errors, transient=True, disable=quiet):
            ago = datetime.timedelta(weeks=nights - 1 - night)
            play_demo_night(book, clock().date(), f"{seed} {night}")
        _show(Host(place, host.json, books={place: book}, root=host.root))
        audit = book.audit()
        host.say("", "The audit", style="bold")
        host.say(*(problem.message for problem in audit.problems), style="red")
        if audit.ok:
            host.say(f"✓ Clean: all {audit.events:,} events check out.", style="green")
        host.say("", "Try these on that book", style="bold")
        program = "casekeeper" if host.nested else _program()
        host.say_unwrapped(*(f"  {program} --book {_quoted(book.name)} {line}" for line in TO_TRY))
        host.emit(book=book.name, nights=nights, seed=seed, ok=audit.ok, events=audit.events)
    if not audit.ok:
        click.get_current_context().exit(1)


def _program() -> str:
    """What to type in this folder to run this casekeeper."""
    started = os.environ.get("CASEKEEPER_COMMAND") or sys.argv[0]
    if Path(started).name == "__main__.py":
        return f"{_runnable(sys.executable)} -m cli"
    on_path = shutil.which("casekeeper")
    if on_path and Path(started).resolve().parent in (
        Path(on_path).parent,
        Path(on_path).resolve().parent,
    ):
        return "casekeeper"
    return _runnable(started)


def _runnable(program: str) -> str:
    """The shorter way to a program. PowerShell would take a quoted one for mere text."""
    with suppress(ValueError):
        near = os.path.relpath(program)
        if len(near) <= len(program):
            program = near if os.sep in near and os.name != "nt" else os.path.join(".", near)
    return _quoted(program)


def _quoted(word: str) -> str:
    """cmd.exe keeps single quotes, and both it and PowerShell take double ones."""
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:~/\\-]+", word) else f'"{word}"'
    return shlex.quote(word)


def _show(scratch: Host) -> None:
    from cli.terminal.screens.cards import sentence
    from cli.terminal.screens.replay import heading

    if scratch.json:
        return
    replay = scratch.book().replay(SHOWN_HAND)
    scratch.draw("", *heading(replay))
    story = (words for step in replay.steps for words in step.told)
    scratch.draw(*(sentence(f"  {words}") for words in story))
    for title, name in (("The results", "status"), ("Settling up", "settle")):
        scratch.say("", title, style="bold")
        run_command([name], scratch.within())
