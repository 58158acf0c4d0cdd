"""Settling up."""

import click

from cli.commands import arguments
from cli.commands.base import command, once, show_all
from cli.commands.confirmations import owing, record
from cli.host import Host
from games.core.names import counted, name_key


def _party(host: Host, name: str) -> str:
    return "box" if name_key(name) == "box" else host.player(name)


@command("settle", "settle", "settle --via Ann", "settle Ben", "settle --at 12")
@click.argument("name", required=False)
@click.option("--via", metavar="NAME", help="Route every payment through this banker, or `box`.")
@click.option("--at", metavar="EVENT|TIME", help="As it was known then.")
@show_all
def settle(host: Host, name: str | None, via: str | None, at: str | None, show_all: bool) -> None:
    """Who pays whom, over all nights, in the fewest payments.

    With a NAME: how that person's figure arises, and how to settle them alone.
    """
    from cli.terminal.screens.money import balances, payments, statement

    book = host.book()
    if name and at:
        raise click.UsageError("--at shows everyone's balances, so leave out the name.")
    name, via = name and host.player(name), via and _party(host, via)
    plan = (book.at(arguments.moment(at)) if at else book).settle(via, name)
    if name:
        rows = book.statement(name)
        host.emit(plan, statement=rows)
        if rows:
            host.draw(statement(host.page(rows, show_all), book.currency), "")
        host.say(owing(name, plan.balances.get(name, 0), book.currency) + ".", style="bold")
        host.say(*payments(plan))
        if plan.in_play and any(not due.payer and due.amount > plan.box for due in plan.payments):
            host.say(
                f"The box holds only {book.currency.show(max(plan.box, 0))}, so someone must pay "
                "in first. `--via NAME` lets a player pay instead."
            )
        line = book.status().players.get(name) if plan.in_play else None
        if line and line.stack:
            chips = counted(line.stack, "chip")
            host.say(f"This leaves out {chips} still in play. To leave, `cash-out` first.")
        return
    host.emit(plan)
    if not host.json:
        host.draw(*balances(plan))
    host.say(*payments(plan) or ["Nobody owes anything."], style="bold")
    if plan.payments and not (plan.fewest or via):
        host.say("This settles everyone, but may not be the fewest payments.", style="dim")
    if plan.waiting and plan.held < 0:
        host.say(
            "`night list` shows which night is over. Correct it, or use `night resolve`.",
            style="dim",
        )
    if plan.in_play:
        host.say("The night is still open, so these figures will change.", style="dim")
    elif plan.payments:
        host.say("`pay FROM TO AMOUNT` records a payment.", style="dim")


@command("pay", "pay Ben Ann 12.50", "pay Cy box 10")
@click.argument("payer", metavar="FROM")
@click.argument("payee", metavar="TO")
@click.argument("amount")
@once()
def pay(host: Host, payer: str, payee: str, amount: str) -> None:
    """Record a payment, whole or in part. `box` is the cash box."""
    payer, payee, paid = _party(host, payer), _party(host, payee), arguments.money(host, amount)
    record(host, lambda: host.book().pay(payer, payee, paid))
