"""Copying a book, and making one from a copy."""

from pathlib import Path

import click

from cli.commands.base import command
from cli.host import Host
from games.core.names import counted
from ledger import Book

# The store judges the file, so that a missing or unreadable one is a refusal.
file_argument = click.argument("file", type=click.Path(path_type=Path, readable=False))


@command("backup", "backup friday.db")
@file_argument
def backup(host: Host, file: Path) -> None:
    """Copy the whole book to a new file, even during play.

    Whoever holds a backup can read a live deal from it, so share one only between deals.
    """
    events = host.book().backup(file)
    host.say(f"Copied {counted(events, 'event')} to {file}. `restore` makes a book from it.")
    host.emit(file=str(file), events=events)


@command("restore", "restore friday.db --book restored.db")
@file_argument
def restore(host: Host, file: Path) -> None:
    """Make a new book from a backup. It never overwrites one.

    The book is made where --book says: in a file, or in an empty PostgreSQL database.
    """
    with Book.restore(file, host.book_place) as book:
        name, events = book.name, book.position
    host.note(f"Started a new book at {name}, with {counted(events, 'event')} from {file}.")
    host.emit(book=name, events=events)
