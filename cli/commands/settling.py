"""Settling up."""

import click

from cli.commands import arguments
from cli.commands.base import NUMBER, command, once, show_all
from cli.commands.confirmations import record
from cli.host import Host
from cli.wording import owing
from games.core.names import counted, name_key
from ledger import Settlement


def _party(host: Host, name: str) -> str:
    return "box" if name_key(name) == "box" else host.player(name)


_via = click.option(
    "--via", metavar="NAME", help="Route every payment through this banker, or `box`."
)
_round = click.option(
    "--round", "multiple", metavar="AMOUNT", help="In whole multiples. The remainders stay owed."
)


@command(
    "settle",
    "settle",
    "settle --via Ann",
    "settle Ben",
    "settle --night 1",
    "settle --round 5",
    "settle --at 12",
)
@click.argument("name", required=False)
@_via
@click.option("--night", type=NUMBER, metavar="N", help="That night's debts alone.")
@_round
@click.option("--at", metavar="EVENT|TIME", help="As it was known then.")
@show_all
def settle(
    host: Host,
    name: str | None,
    via: str | None,
    night: int | None,
    multiple: str | None,
    at: str | None,
    show_all: bool,
) -> None:
    """Who pays whom, over all nights, in the fewest payments.

    With a NAME: how that person's figure arises, and how to settle them alone.
    """
    from cli.terminal.screens.money import balances, payments

    if name and at:
        raise click.UsageError("--at shows everyone's balances, so leave out the name.")
    book, past = arguments.book_at(host, at)
    name, via = name and host.player(name), via and _party(host, via)
    unit = 1 if multiple is None else arguments.money(host, multiple)
    plan = book.settle(via, name, night=night, round_to=unit)
    if night:
        host.say(f"Night {night} alone, before any payment. `settle` has what is still owed.", "")
    if name:
        _settle_one(host, name, plan, night, show_all)
        return
    host.emit(plan, past)
    if not host.json:
        host.draw(*balances(plan))
    host.say(*payments(plan, host.book()) or ["Nobody owes anything."], style="bold")
    if plan.payments and not (plan.fewest or via):
        host.say("This settles everyone, but may not be the fewest payments.", style="dim")
    if plan.waiting and plan.held < 0:
        host.say(
            "`night list` shows which night is over. Correct it, or use `night resolve`.",
            style="dim",
        )
    if plan.in_play:
        what = "The night is still open" if book.status().open else "A tournament is still running"
        host.say(f"{what}, so these figures will change.", style="dim")
    elif plan.payments and not (night or at):
        every = "`pay --all` with the same options" if via or multiple else "`pay --all`"
        host.say(f"`pay FROM TO AMOUNT` records a payment, and {every} all of them.", style="dim")


def _settle_one(host: Host, name: str, plan: Settlement, night: int | None, show_all: bool) -> None:
    from cli.terminal.screens.money import payments, statement

    book = host.book()
    rows = book.statement(name, night)
    host.emit(plan, statement=rows)
    if rows:
        host.draw(statement(host.page(rows, show_all), book.currency), "")
    host.say(owing(name, plan.balances.get(name, 0), book.currency) + ".", style="bold")
    host.say(*payments(plan, book))
    if plan.in_play and any(not due.payer and due.amount > plan.box for due in plan.payments):
        host.say(
            f"The box holds only {book.currency.show(max(plan.box, 0))}, so someone must pay "
            "in first. `--via NAME` lets a player pay instead."
        )
    line = book.status().players.get(name) if plan.in_play else None
    if line and line.stack:
        chips = counted(line.stack, "chip")
        host.say(f"This leaves out {chips} still in play. To leave, `cash-out` first.")


@command("pay", "pay Ben Ann 12.50", "pay Cy box 10", "pay --all")
@click.argument("payer", metavar="FROM", required=False)
@click.argument("payee", metavar="TO", required=False)
@click.argument("amount", required=False)
@click.option("--all", "everyone", is_flag=True, help="Record every payment that `settle` lists.")
@_via
@_round
@once
def pay(
    host: Host,
    payer: str | None,
    payee: str | None,
    amount: str | None,
    everyone: bool,
    via: str | None,
    multiple: str | None,
) -> None:
    """Record a payment, whole or in part. `box` is the cash box.

    One `undo` takes back the whole of `pay --all`.
    """
    book = host.book()
    if everyone and payer is None:
        via, unit = (
            via and _party(host, via),
            1 if multiple is None else arguments.money(host, multiple),
        )
        nothing = "There is no payment to record."
        record(host, lambda: book.pay_all(via, round_to=unit), unchanged=nothing)
    elif payer is None or payee is None or amount is None or everyone or via or multiple:
        raise click.UsageError(
            "Say who paid whom how much, as in `pay Ben Ann 12.50`, or use `pay --all`. "
            "--via and --round go with --all."
        )
    else:
        ends, paid = (_party(host, payer), _party(host, payee)), arguments.money(host, amount)
        record(host, lambda: book.pay(*ends, paid))
