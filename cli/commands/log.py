"""The events themselves."""

import json
from itertools import islice

import click
import msgspec

from cli.commands.base import command, show_all
from cli.host import PAGE, Host, safe
from cli.wording import room_time


@command("log", "log", "log --from 10 --all")
@click.option("--from", "first", type=click.IntRange(1, 2**53), metavar="EVENT", help="Start here.")
@show_all
def log(host: Host, first: int | None, show_all: bool) -> None:
    """List the stored events.

    Hidden cards and secrets are given only as digests while a hand is in play, and in poker until
    the night closes. The audit can still check them.
    """
    book = host.book()
    if first and first > book.position:
        host.say(f"The book ends at event {book.position:,}.")
    everything = show_all or host.json
    after = first - 1 if first else 0 if everything else max(0, book.position - PAGE)
    events = islice(book.log(after), None if everything else PAGE)
    if host.json:
        # A book can hold millions of events, so they are printed as they are read.
        print('{"events": [', end="")
        for count, event in enumerate(events):
            fields = msgspec.to_builtins(event) | {"body": event.fields()}
            print(", " * bool(count) + json.dumps(fields), end="")
        print("]}")
        return
    if not everything and book.position - (first or 1) >= PAGE:
        which = f"{PAGE} events from {first}" if first else f"The latest {PAGE} events"
        host.say(f"{which}. --all shows every one.", style="dim")
    for event in events:
        kind, _, number = event.stream.rpartition("-")
        place = f"{event.position:>6}  {room_time(event.time)}  {kind + ' ' + number.lstrip('0'):9}"
        body = f"hidden for now; digest {event.digest}" if event.body is None else event.body
        print(safe(f"{place} {event.topic} {body}"))
