"""Seeing entries and putting them right."""

import click

from cli.commands import arguments, confirmations
from cli.commands.base import NUMBER, command, once, show_all
from cli.commands.confirmations import record
from cli.host import Host, safe
from cli.wording import room_time
from games.core.errors import Refusal
from games.core.names import listed
from ledger import Effect


@command("entries", "entries", "entries --night 1 --all")
@click.option("--night", type=NUMBER, metavar="N", help="Only those that affect this night.")
@show_all
def entries(host: Host, night: int | None, show_all: bool) -> None:
    """List what was entered at the bank, mistakes and all."""
    from rich.text import Text

    from cli.terminal.screens.lists import listing

    lines = host.book().entries(night, host.limit(show_all))
    host.emit(entries=lines)
    rows = []
    for line in host.page(lines, show_all):
        what = Text(safe(line.what), "dim" if line.voided_by else "")
        if line.voided_by:
            what.append(f" (voided by {line.voided_by})", "not dim yellow")
        elif line.fixed_by:
            what.append(f" (fixed by {listed(map(str, line.fixed_by))})", "yellow")
        rows.append(
            (str(line.entry), line.night, Text(room_time(line.time).replace(" ", "\u00a0")), what)
        )
    host.draw(
        listing([">Entry", ">Night", ">Entered", "What"], rows) if rows else "No entries yet."
    )


@command("fix", "fix 1 50 --why typo")
@click.argument("entry", type=NUMBER)
@click.argument("amount")
@confirmations.why
@once
def fix(host: Host, entry: int, amount: str, why: str | None) -> None:
    """Give an entry of any age its right amount.

    AMOUNT is in the entry's own unit: chips, or money for an expense or a payment.
    """
    book = host.book()
    line = book.entry(entry)
    if line.unit == "chips":
        right = arguments.chips(host, amount, book.status(line.night).chip)
    else:
        right = arguments.money(host, amount) if line.unit else 0
    reason = confirmations.reason(host, why)
    same = f"Entry {entry} has that amount already, so nothing changed."
    record(host, lambda: book.fix(entry, right, reason), effects=True, unchanged=same)


@command("void", "void 2 --why 'entered twice'")
@click.argument("entry", type=NUMBER)
@confirmations.why
@once
def void(host: Host, entry: int, why: str | None) -> None:
    """Cancel an entry of any age. Voiding the void brings it back."""
    book = host.book()
    # An unknown entry is refused before the host is asked why.
    book.entry(entry)
    reason = confirmations.reason(host, why)
    same = f"Entry {entry} is void already, so nothing changed."
    record(host, lambda: book.void(entry, reason), effects=True, unchanged=same)


@command("undo", "undo")
@once
def undo(host: Host) -> None:
    """Void what the last command entered."""
    book = host.book()
    lines = book.last_command()
    if lines and host.can_ask:
        last = lines[-1]
        tonight = last.night is None or book.status(last.night).open
        latest = all(table.last_line() < last.event for table in book.tables())
        told = " ".join(confirmations.with_full_stop(line.what) for line in lines)
        question = f"The last entry is {last.entry}: {told} Void it?"
        if len(lines) > 1:
            question = f"The last entries are {lines[0].entry} to {last.entry}: {told} Void them?"
        if not (tonight and latest) and not host.confirm(question, default=False):
            raise Refusal("Nothing changed. At a table, `undo` takes back the last move.")

    def take_back() -> Effect:
        if book.last_command() != lines:
            raise Refusal("Someone has just made another entry, so nothing changed. See `entries`.")
        return book.undo()

    record(host, take_back, effects=True)
