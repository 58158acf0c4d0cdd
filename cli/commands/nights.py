"""Opening, closing and listing nights."""

from typing import Any, get_args

import click

from cli.commands import arguments, confirmations
from cli.commands.base import NUMBER, Group, once, show_all, stacked
from cli.commands.players import welcome
from cli.host import Host
from cli.wording import worth_aside
from games.core.errors import Refusal
from games.core.names import listed, name_key
from ledger import CannotClose, Currency, NoBook, PotFate

COLOURS = "white=1,red=5,blue=10"
_OPENED_KEYS = "night", "date", "chip", "currency", "buy_in", "players"


@click.group("night", cls=Group, examples=("night open Ann Ben Cy --chip 0.10", "night close"))
def night() -> None:
    """Open, close, cancel, resolve and list nights."""


@night.subcommand("open", "night open Ann Ben Cy --chip 0.10 --buy-in 200", "night open")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--chip", metavar="MONEY", help="What a chip is worth; at first, nothing.")
@click.option("--currency", metavar="CODE", help="The book's currency; at first, USD.")
@click.option("--buy-in", metavar="CHIPS", help="The usual buy-in; at first, 100.")
@click.option("--date", metavar="DATE", help="The night's date, if it is not today.")
@click.option("--colours", "--colors", metavar="LIST", help=f"For counting: {COLOURS}.")
def open_night(
    host: Host,
    names: tuple[str, ...],
    chip: str | None,
    currency: str | None,
    buy_in: str | None,
    date: str | None,
    colours: str | None,
) -> None:
    """Open a night. What is left out is as last time.

    It buys nobody in: `buy-in --all` does that.
    """
    from cli.terminal.screens.status import chip_value

    # Everything is read first, so that a slip does not leave an empty book behind.
    money, value = _last_time(host, Currency.of_amount(chip or ""))
    money = Currency.named(currency) if currency else money
    worth = None if chip is None else arguments.money(host, chip, money)
    value = value if worth is None else money.checked_chip(worth)
    usual = money.checked_buy_in(arguments.chips(host, buy_in, value, money)) if buy_in else None
    settings: dict[str, Any] = {
        "buy_in": usual,
        "date": arguments.day(date) if date else None,
        "colours": dict(arguments.pairs(colours or "", COLOURS)),
    }
    people = arguments.newcomers(names)
    opened = host.book(create=True).open_night(people, chip=worth, currency=money.code, **settings)
    host.emit({key: getattr(opened, key) for key in _OPENED_KEYS})
    welcome(host, opened.welcomes)
    cost = worth_aside(host.book().status(opened.night), opened.buy_in)
    host.say(
        f"Night {opened.night} is open, {opened.date}: {chip_value(opened.chip, opened.currency)}"
        f" ({opened.currency}), and the buy-in is {opened.buy_in:,}{cost}.",
        style="bold",
    )
    _say_colours(host, opened.colours)
    if opened.players:
        host.say(f"Playing{'' if names else ', as last time'}: {listed(opened.players)}.")
    next_step = "`buy-in --all`" if opened.players else "`player add NAME`, then `buy-in NAME`"
    host.say(f"Next: {next_step}.", style="dim")


def _last_time(host: Host, hinted: Currency | None) -> tuple[Currency, int]:
    """The book's currency and what a chip was worth. A first night takes the `hinted` currency."""
    try:
        book = host.book()
    except NoBook:
        return hinted or Currency("USD"), 0
    return (book.currency, book.status().chip) if book.nights(1) else (hinted or book.currency, 0)


def _say_colours(host: Host, colours: dict[str, int]) -> None:
    if colours:
        host.say(f"Colours: {', '.join(f'{colour} {n}' for colour, n in colours.items())}.")


@night.subcommand("colours", "night colours white=1 red=5 blue=10")
@click.argument("colours", nargs=-1, required=True, metavar="COLOUR=CHIPS...")
def set_colours(host: Host, colours: tuple[str, ...]) -> None:
    """Say what each colour stands for, to count stacks by colour."""
    chosen = dict(arguments.pairs(" ".join(colours), COLOURS))
    host.book().set_colours(chosen)
    host.emit(colours=chosen)
    _say_colours(host, chosen)


_leftovers = stacked(
    click.option(
        "--pot",
        type=click.Choice(get_args(PotFate), case_sensitive=False),
        help="What to do with a pot that is still riding.",
    ),
    click.option(
        "--difference",
        metavar="hold|share|NAME",
        help="Chips missing or over: decide later (hold), share them, or put them on someone.",
    ),
)


def _bearer(host: Host, difference: str | None) -> str | None:
    if difference is None or name_key(difference) in ("hold", "share"):
        return difference
    return host.player(difference)


@night.subcommand("close", "night close --as-booked", "night close --pot carry --difference hold")
@_leftovers
@click.option("--as-booked", is_flag=True, help="Take uncounted stacks as they stand.")
def close_night(host: Host, pot: PotFate | None, difference: str | None, as_booked: bool) -> None:
    """Cash out those left; print results, payments and the receipt."""
    from cli.commands import closing
    from cli.terminal.screens.summary import summary

    book, difference = host.book(), _bearer(host, difference)
    while True:
        try:
            effect = book.close_night(pot=pot, difference=difference, as_booked=as_booked)
            break
        except CannotClose as undecided:
            if not host.can_ask:
                if undecided.difference and not undecided.uncounted:
                    closing.show_discrepancy(host)
                raise
            if undecided.uncounted:
                as_booked = closing.ask_counts(host, undecided.uncounted)
            elif undecided.pot:
                pot = closing.ask_pot(host, undecided.pot)
            else:
                difference = closing.ask_difference(host)
    closed, receipt = book.night_statement(), book.receipt()
    host.emit(closed.night, entries=effect.entries, payments=closed.plan.payments, receipt=receipt)
    confirmations.say_entries(host, effect)
    host.say_unwrapped("", *summary(closed, receipt), "")
    # Last, because on a long book it takes seconds, and people are waiting for their figures.
    try:
        if copy := book.keep_backup():
            host.say(f"The night is closed, and a backup is in {copy}.", style="dim")
    except Refusal as failure:
        host.note(f"The night is closed, but no backup was made. {failure}")


@night.subcommand("cancel", "night cancel")
def cancel_night(host: Host) -> None:
    """Drop an open night in which no entry or hand stands."""
    number = host.book().cancel_night()
    host.emit(night=number)
    host.say(f"Night {number} is cancelled, and counts for nothing. `night open` starts another.")


@night.subcommand("resolve", "night resolve 1 --difference share")
@click.argument("number", type=NUMBER, metavar="N")
@_leftovers
@once
def resolve_night(host: Host, number: int, pot: PotFate | None, difference: str | None) -> None:
    """Give out the pot or the difference that a closed night left."""
    book, bearer = host.book(), _bearer(host, difference)
    none = f"No chips were given out. `status --night {number}` shows what it holds."
    confirmations.record(
        host, lambda: book.resolve_night(number, pot=pot, difference=bearer), unchanged=none
    )


@night.subcommand("list", "night list", "night list --all")
@show_all
def list_nights(host: Host, show_all: bool) -> None:
    """List the nights."""
    from cli.terminal.screens.status import nights

    found = host.book().nights(host.limit(show_all))
    host.emit(nights=found)
    host.draw(nights(host.page(found, show_all)) if found else "No nights yet: `night open`.")
