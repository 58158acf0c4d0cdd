"""The entries of an ordinary night."""

from collections.abc import Callable
from typing import Any

import click

from cli.commands import arguments
from cli.commands.base import command, once, stacked
from cli.commands.confirmations import late, record
from cli.commands.names import with_newcomers_joined
from cli.host import Host
from games.core.names import name_key
from ledger import Effect

cash = click.option("--cash", is_flag=True, help="Through the cash box, not on credit.")
note = click.option("--note", default="", metavar="TEXT", help="What it was for.")


@command("buy-in", "buy-in --all", "buy-in Ann Ben 200 --cash", "buy-in Cy '$20'")
@click.argument("names", nargs=-1, metavar="(NAME... | --all) [CHIPS]")
@click.option("--all", "everyone", is_flag=True, help="Everyone who is at the night.")
@cash
@click.option("--forgotten", is_flag=True, help="They had these chips before their last count.")
@late
@once
def buy_in(host: Host, names: tuple[str, ...], everyone: bool, **options: Any) -> None:
    """Sell chips, on credit or for cash.

    With no CHIPS, each gets the night's usual buy-in. At a terminal, it offers to add a newcomer.
    """
    book, night = host.book(), options["night"]
    # A name such as Nok2 could be read as money.
    people = {name_key(player.name) for player in book.players()}
    amounts = [w for w in names if arguments.is_amount(host, w) and name_key(w) not in people]
    if len(amounts) > 1:
        raise click.UsageError("One buy-in has one amount. For another, run it again.")
    chips = arguments.chips(host, amounts[0], book.status(night).chip) if amounts else None
    names = tuple(word for word in names if word not in amounts)
    if bool(names) == everyone:
        raise click.UsageError("Name who buys in, or say --all, but not both.")
    new: list[str] = []
    players = [host.player(name, new) for name in with_newcomers_joined(host, names)] or None
    record(host, lambda: book.buy_in(players, chips, **options), newcomers=new)


@command("cash-out", "cash-out Ann", "cash-out Ben 135 --cash", "cash-out Cy 50 --stay")
@click.argument("name")
@click.argument("chips", nargs=-1, metavar="[CHIPS]")
@click.option("--cash", is_flag=True, help="Also pay what tonight leaves them owed, from the box.")
@click.option("--stay", is_flag=True, help="Take only CHIPS off the table, and play on.")
@late
@once
def cash_out(
    host: Host, name: str, chips: tuple[str, ...], cash: bool, stay: bool, night: int | None
) -> None:
    """Someone leaves, or takes some chips off and plays on.

    With no CHIPS, they leave with their stack. CHIPS may be given by colour, as for `count`.
    """
    if stay and not chips:
        raise click.UsageError("Say how many chips come off the table: `cash-out Cy 50 --stay`.")
    player, tonight = host.player(name), host.book().status(night)
    counted = arguments.counted_chips(host, chips, tonight) if chips else None
    effect = record(
        host,
        lambda: host.book().cash_out(player, counted, cash=cash, night=night, stay=stay),
        leaving=None if stay else player,
    )
    if cash and effect.entries and not effect.box:
        why = f"the night leaves {player} owed nothing" if host.book().box > 0 else "it is empty"
        host.say(f"Nothing was paid from the box: {why}.")


@command("count", "count Ann 135", "count Ben 3 red 12 white")
@click.argument("name")
@click.argument("chips", nargs=-1, required=True)
@late
@once
def count(host: Host, name: str, chips: tuple[str, ...], night: int | None) -> None:
    """Record a count of real chips while play goes on.

    What it differs from the book's stack by is booked as unrecorded play. Counting by colour needs
    `night colours` first.
    """
    player, tonight = host.player(name), host.book().status(night)
    counted = arguments.counted_chips(host, chips, tonight)
    record(host, lambda: host.book().count(player, counted, night=night))


_handing_over = stacked(
    click.argument("giver", metavar="FROM"),
    click.argument("taker", metavar="TO"),
    click.argument("chips"),
    note,
    late,
    once,
)


def _hand_over(
    host: Host, enter: Callable[..., Effect], giver: str, taker: str, chips: str, **options: Any
) -> None:
    new: list[str] = []
    giver, taker = host.player(giver), host.player(taker, new)
    amount = arguments.chips(host, chips, host.book().status(options["night"]).chip)
    record(host, lambda: enter(giver, taker, amount, **options), newcomers=new)


@command("give", "give Ann Ben 10", "give Cy Ann 25 --note 'side bet'")
@_handing_over
def give(host: Host, **given: Any) -> None:
    """Move chips that were won: a side bet, or any other game's pot."""
    _hand_over(host, host.book().give, **given)


@command("lend", "lend Ann Ben 50", "lend Cy Ann '$2'")
@_handing_over
def lend(host: Host, **given: Any) -> None:
    """Lend chips. It moves the debt for them, and never results.

    It is as if FROM had cashed them and TO had bought them, so `settle` asks for them back. To
    repay in chips, lend them the other way.
    """
    _hand_over(host, host.book().lend, **given)


@command("expense", "expense Ann 25 --note pizza", "expense Ben 12,50 --for Ann --for Cy")
@click.argument("name")
@click.argument("amount")
@click.option("--for", "among", multiple=True, metavar="NAME", help="Who shares it; repeat it.")
@note
@late
@once
def expense(
    host: Host, name: str, amount: str, among: tuple[str, ...], note: str, night: int | None
) -> None:
    """Share what someone paid for. It moves debts, never results.

    All of the night's players share it unless some are named.
    """
    player, sharers = host.player(name), [host.player(sharer) for sharer in among]
    spent = arguments.money(host, amount)
    record(host, lambda: host.book().expense(player, spent, among=sharers, note=note, night=night))
