"""Taking the book out."""

import codecs
import io
import sys
from pathlib import Path
from typing import TextIO, cast

import click

from cli.commands.base import command
from cli.host import Host
from ledger import saving

_SUFFIXES = {".csv": "csv", ".jsonl": "jsonl", ".journal": "hledger", ".hledger": "hledger"}
_HOLDS = {
    "csv": "each player's result for each night",
    "jsonl": "every event with its hash",
    "hledger": "every chip and money transfer",
}


@command(
    "export",
    "export --format csv -o results.csv",
    "export --format jsonl",
    "export --format hledger -o cards.journal",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_HOLDS), case_sensitive=False),
    help="Results, events or transfers. Without it, FILE's ending decides.",
)
@click.option("-o", "--output", metavar="FILE", help="Write here, not to standard output.")
def export(host: Host, form: str | None, output: str | None) -> None:
    """Write the book out as CSV, JSON Lines or an hledger journal."""
    file = None if output in (None, "-") else Path(str(output)).expanduser()
    form = form or _SUFFIXES.get(file.suffix.lower() if file else "")
    if not form:
        raise click.UsageError("Say which format, with --format csv, jsonl or hledger.")
    book = host.book()
    if host.json and not file:
        book.export(form, text := io.StringIO())
        host.emit(format=form, text=text.getvalue())
        return
    if not file:
        # Always UTF-8: a terminal's stand-ins for letters would change names and break hashes.
        sys.stdout.flush()
        raw = getattr(sys.stdout, "buffer", None)
        book.export(form, cast(TextIO, codecs.getwriter("utf-8")(raw)) if raw else sys.stdout)
        sys.stdout.flush()
        return
    # Without the byte order mark, Excel garbles every name that is not ASCII.
    with saving(file, "utf-8-sig" if form == "csv" else "utf-8") as out:
        book.export(form, out)
    host.emit(file=str(file), format=form)
    host.say(f"Wrote {_HOLDS[form]} to {file}.")
