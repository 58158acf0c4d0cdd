"""The people in the book."""

from collections.abc import Sequence

import click

from cli.commands import arguments
from cli.commands.base import Group, once, show_all
from cli.commands.confirmations import record
from cli.host import Host
from games.core.names import listed
from ledger import AddedPlayer


def welcome(host: Host, welcomes: Sequence[AddedPlayer]) -> None:
    """Say who is new, since a slip would otherwise make a second person unnoticed."""
    if new := [person.name for person in welcomes if person.how == "new"]:
        host.say(f"New to the book: {listed(new)}.")
    if back := [person.name for person in welcomes if person.how == "back"]:
        host.say(f"Back from retirement: {listed(back)}.")
    for person in welcomes:
        if person.near:
            host.note(
                f"{person.name} is close to {person.near}. If they are one person, "
                f'`player merge "{person.name}" "{person.near}"` joins them.'
            )


@click.group("player", cls=Group, examples=("player add Dee", "player list"))
def player() -> None:
    """Add, rename, merge, retire and list people."""


@player.subcommand("add", "player add Dee 'Mary Ann'")
@click.argument("newcomers", nargs=-1, required=True, metavar="NAME...")
def add(host: Host, newcomers: tuple[str, ...]) -> None:
    """Add people, or bring back someone who retired."""
    names = arguments.newcomers(newcomers)
    book = host.book(create=True)
    welcomes = book.add_players(names)
    host.emit(added=[person.name for person in welcomes if person.how == "new"])
    welcome(host, welcomes)
    if known := [person.name for person in welcomes if person.how == "known"]:
        host.say(f"In the book already: {listed(known)}.")
    if book.nights(1) and book.status().open:
        host.say("`buy-in NAME` brings them into tonight's game.", style="dim")


@player.subcommand("rename", "player rename Cy Cyrus")
@click.argument("name")
@click.argument("new_name")
def rename(host: Host, name: str, new_name: str) -> None:
    """Give someone another name, in all their history."""
    book, old = host.book(), host.player(name)
    book.rename(old, new_name)
    host.emit(name=book.player(new_name), was=old)
    host.say(f"{old} is now {book.player(new_name)}.")


@player.subcommand("merge", "player merge Bne Ben")
@click.argument("name")
@click.argument("into")
@once
def merge(host: Host, name: str, into: str) -> None:
    """Make two names one person, called INTO. `void` parts them."""
    name, into = host.player(name), host.player(into)
    record(host, lambda: host.book().merge(name, into))
    for entry in host.book().shared_twice(into):
        host.note(
            f"The expense in entry {entry} counted both names, so {into} pays two shares. "
            f"To share it afresh, `void {entry}` and enter it again."
        )


@player.subcommand("retire", "player retire Bne")
@click.argument("name")
def retire(host: Host, name: str) -> None:
    """Leave someone out of future nights. History and debts stay."""
    name = host.player(name)
    host.book().retire(name)
    host.emit(retired=name)
    host.say(f"{name} has retired. `player add` brings them back.")


@player.subcommand(
    "pay-to",
    "player pay-to Ann 'https://pay.example/ann/{amount}'",
    "player pay-to Ben 'cash, or a transfer to 12-3456'",
    "player pay-to Ben --remove",
)
@click.argument("name")
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--remove", is_flag=True, help="Erase it for good.")
def pay_to(host: Host, name: str, words: tuple[str, ...], remove: bool) -> None:
    """Say how someone likes to be paid: words, or an https link.

    `settle` and the phones show it beside each payment to them, with {amount} filled in. It is no
    part of the book's history, so it can be erased. With no TEXT, this shows it.
    """
    if remove and words:
        raise click.UsageError("Give either the new TEXT or --remove.")
    book, name = host.book(), host.player(name)
    had = book.ways_to_pay().get(name)
    for file in book.set_pay_to(name, " ".join(words)) if words or remove else ():
        host.note(f"The backup {file} could not be changed to match.")
    text = book.ways_to_pay().get(name)
    host.emit(name=name, pay_to=text)
    if text:
        host.say(f"To pay {name}: {text}")
    elif had:
        host.say(f"How to pay {name} is erased. Copies that you made with `backup` still have it.")
    else:
        host.say(f"The book does not say how to pay {name}.")


@player.subcommand("list", "player list")
@show_all
def list_players(host: Host, show_all: bool) -> None:
    """List everyone, with what they are owed."""
    from cli.terminal.screens.lists import listing, signed_money

    book = host.book()
    people, currency = book.players(), book.currency
    host.emit(players=people)
    rows = [
        (
            person.name,
            signed_money(person.balance, currency),
            ", ".join(["retired"] * person.retired + [f"also {name}" for name in person.also]),
        )
        for person in host.page(people, show_all)
    ]
    host.draw(listing(["Player", ">Balance", ""], rows) if rows else "Nobody yet: `player add`.")
