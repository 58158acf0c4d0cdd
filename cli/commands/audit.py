"""Checking a book, and the receipts that let players check it too."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import click

from cli.commands.base import command
from cli.host import PAGE, Host
from cli.wording import room_time
from games.core.names import counted, listed
from ledger import Book

if TYPE_CHECKING:
    from ledger import Audit

# A shorter book is done before a bar could be read.
LONG = 20_000


@command("receipt", "receipt")
def receipt(host: Host) -> None:
    """Print one line for the players to keep.

    Post it where they can find it later. `audit --receipt` then shows whether the book still
    holds the same history up to now.
    """
    line = host.book().receipt()
    host.say_unwrapped(line)
    host.emit(receipt=line)


@command("audit", "audit", "audit --chips")
@click.option("--chips", is_flag=True, help="Check only the hash chain and the accounts.")
@click.option(
    "--receipt", "receipts", metavar="R", multiple=True, help="A receipt to check. Repeatable."
)
@click.option("--all", "show_all", is_flag=True, help=f"Show every problem, not the first {PAGE}.")
def audit(host: Host, chips: bool, receipts: tuple[str, ...], show_all: bool) -> None:
    """Check every event, chip, shuffle and move in the book.

    --book may also name a backup or a JSON Lines export. It exits with 1 if anything is wrong.
    """
    # A console has its book open already, and one in memory has no other way in.
    book = host.books.get(host.book_place)
    run = book.audit if book else partial(Book.audit_at, host.book_place)
    with _progress(host) as progress:
        found = run(chips_only=chips, receipts=receipts, progress=progress)
    host.emit(found)
    _tell(host, found, show_all)
    if not found.ok:
        click.get_current_context().exit(1)


@contextmanager
def _progress(host: Host) -> Iterator[Callable[[int, int], None]]:
    if host.json or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task("Checking events")

    def advance(done: int, total: int) -> None:
        if total >= LONG:
            bar.update(task, completed=done, total=total)
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def _tell(host: Host, found: Audit, show_all: bool) -> None:
    for problem in found.problems[: None if show_all else PAGE]:
        place = "" if problem.event is None else f"Event {problem.event}: "
        host.say(f"✗ {place}{problem.message}", style="red")
    if len(found.problems) > PAGE and not show_all:
        host.say(f"And {len(found.problems) - PAGE:,} more. --all shows every one.", style="dim")
    entries = "1 entry" if found.entries == 1 else f"{found.entries:,} entries"
    things = [counted(found.nights, "night"), entries, counted(found.transfers, "transfer")]
    things += [] if found.chips_only else [counted(found.hands, "hand")]
    scope = f"{counted(found.events, 'event')}: {listed(things)}"
    if found.ok:
        host.say(f"✓ No problems in {scope}.", style="bold green")
        host.say(
            "The chain is whole and the accounts add up. Hands were not judged."
            if found.chips_only
            else "The chain is whole, the accounts add up, and the hands follow the rules."
        )
    else:
        host.say(f"{counted(len(found.problems), 'problem')} in {scope}.", style="bold red")
    if found.abandoned or found.seeded:
        host.say(
            f"Deals abandoned after dealing: {found.abandoned:,}. "
            f"Dealt from a seed: {found.seeded:,}."
        )
    host.say(*found.notes, style="yellow")
    _tell_receipts(host, found)


def _tell_receipts(host: Host, found: Audit) -> None:
    for checked in found.receipts:
        if checked.holds:
            host.say(
                f"✓ The receipt for event {checked.position} holds: that history is unchanged.",
                style="green",
            )
        elif checked.position is not None:
            host.say(f"✗ The receipt for event {checked.position} does not hold.", style="red")
    if any(checked.holds for checked in found.receipts):
        later = counted(found.uncovered, "later event")
        host.say(f"No receipt covers {later}." if found.uncovered else "Every event is covered.")
    elif found.ok:
        host.say(
            "Only a receipt shows a cut-off end or a rewritten book: `audit --receipt R`.",
            style="dim",
        )
    if found.changes:
        host.say("Changed since, in the open:", style="bold")
    for change in found.changes:
        host.say(f"  Event {change.event}, {room_time(change.time)}, {change.kind}: {change.what}")
