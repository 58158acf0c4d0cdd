"""How a night stands. It has a module to itself so that it starts quickly."""

import click

from cli.commands import arguments
from cli.commands.base import NUMBER, command
from cli.host import Host


@command("status", "status", "status --night 1", "status --at 12", "status --summary")
@click.option("--night", "number", type=NUMBER, metavar="N", help="Another night.")
@click.option("--at", metavar="EVENT|TIME", help="As it was known then.")
@click.option("--summary", "plain", is_flag=True, help="As plain text, to paste into a chat.")
def status(host: Host, number: int | None, at: str | None, plain: bool) -> None:
    """Tonight's stacks, pots and results, or the last night's."""
    if at and plain:
        raise click.UsageError("--summary carries today's receipt, so leave out --at.")
    book, past = arguments.book_at(host, at)
    found = book.status(number)
    if host.json:
        host.emit(found, past)
    elif plain:
        from cli.terminal.screens.summary import summary

        host.say_unwrapped(*summary(book.night_statement(number), book.receipt()))
    else:
        from cli.terminal.screens.status import status

        host.draw(*status(found))
        for held in book.tournaments(found.night):
            from cli.terminal.screens.tournaments import brief

            host.say("", brief(held))
