"""Making an entry, and confirming it with its number, its effect and the new totals."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from cli.commands.base import NUMBER
from cli.host import Host
from cli.wording import gains, owing, worth_aside
from games.core.errors import Refusal
from games.core.names import counted, listed
from ledger import Currency, Effect, Status

late = click.option("--night", type=NUMBER, metavar="N", help="Add what closed night N forgot.")
why = click.option("--why", metavar="TEXT", help="The reason, which is kept in the book.")


def reason(host: Host, given: str | None) -> str:
    if not (given and given.strip()) and not host.can_ask:
        raise click.UsageError("Say why, with --why, so that the book explains itself later.")
    return given or host.ask("Why?")


def record(
    host: Host,
    make: Callable[[], Effect],
    effects: bool | None = None,
    leaving: str | None = None,
    newcomers: Sequence[str] = (),
    unchanged: str = "",
) -> Effect:
    """Make entries in one transaction, and confirm them.

    `effects` is whether to list the figures that changed. By default that is done on a closed
    night. Someone `leaving` is told their balance. `newcomers` are added first, unless the entry
    is refused. `unchanged` is what to say if there was nothing to enter.
    """
    book = host.book()
    with book.transaction(host.once):
        position = book.position
        book.add_players(newcomers)
        effect = make()
        night = book.status(effect.night) if effect.night else None
        balances, box = {player.name: player.balance for player in book.players()}, book.box
    host.emit(entries=effect.entries, told=effect.told, players=night.players if night else {})
    if newcomers:
        host.say(f"New to the book: {listed(newcomers)}.")
    say_entries(host, effect)
    currency = book.currency
    if effects is None:
        effects = bool(night and not night.open)
    if effect.entries and effects:
        host.say(*changes(effect, currency, night))
    if effect.tournament and not host.json:
        _tell_tournament(host, effect.tournament, position)
    totals = [] if effect.tournament else _totals(effect, currency, night, balances)
    if leaving and night and night.open and (night.chip or balances[leaving]):
        totals = [*totals[:1], f"In all, {owing(leaving, balances[leaving], currency)}."]
    if effect.box:
        short = " It has paid out more than it took in." if box < 0 else ""
        totals.append(f"The box holds {currency.show(box)}.{short}")
    host.say(*totals, style="dim")
    if unchanged and not effect.entries:
        host.say(unchanged)
    return effect


def _tell_tournament(host: Host, number: int, position: int) -> None:
    """Say how a tournament has changed since an event."""
    from cli.terminal.screens.tournaments import after_entry

    book, was = host.book(), None
    with suppress(Refusal):
        was = book.at(position).tournament(number)
    host.draw(*after_entry(book.tournament(number), was))


def say_entries(host: Host, effect: Effect) -> None:
    for number, told in zip(effect.entries, effect.told, strict=True):
        host.say(f"Entry {number}: {with_full_stop(told)}")


def with_full_stop(text: str) -> str:
    return text + ("" if text.endswith((".", "!", "?")) else ".")


def changes(effect: Effect, currency: Currency, night: Status | None) -> list[str]:
    gap = effect.difference
    worth = worth_aside(night, gap, signed=True) if night else ""
    lines = {
        "Stacks": gains(effect.stacks),
        # An import spans nights whose chips differ in worth, so their sum would mean nothing.
        "Results": gains(effect.results) if night else "",
        "Standings change for": "" if night else listed(effect.results),
        "Difference": f"{gap:+,}{worth}" if gap else "",
        "Balances": ", ".join(f"{n} {currency.show(m, True)}" for n, m in effect.balances.items()),
        "Cash box": currency.show(effect.box, signed=True) if effect.box else "",
    }
    return [f"  {what}: {text}" for what, text in lines.items() if text] or ["  No figure changes."]


def _totals(
    effect: Effect, currency: Currency, night: Status | None, balances: dict[str, int]
) -> list[str]:
    lines = []
    touched = [name for name in night.players if name in effect.players] if night else []
    # Where results move and no stack does, as by a ruling, the stacks would say nothing of it.
    ruled = bool(effect.results and not effect.stacks and night and night.open)
    if night and night.open and len(touched) > 2 and effect.stacks:
        stacks = ", ".join(f"{name} {night.players[name].stack:,}" for name in touched)
        lines.append(f"Stacks now: {stacks}.")
    elif night and touched and (ruled or len(touched) > 2):
        won = {name: night.players[name].result for name in touched}
        results = ", ".join(f"{name} {n:+,}" if n else f"{name} even" for name, n in won.items())
        lines.append(f"Results now: {results}.")
    elif night and touched:
        lines.append("Now " + "; ".join(_holding(name, night) for name in touched) + ".")
    if effect.balances and not (effect.stacks and night and night.open):
        owed = (owing(name, balances[name], currency) for name in effect.balances)
        aside = "Chips in play aside" if night and night.open else "In all"
        lines.append(f"{aside}, {listed(owed)}.")
    return lines


def _holding(name: str, night: Status) -> str:
    line = night.players[name]
    if line.stack:
        worth = worth_aside(night, line.stack)
        cashed = f", {line.cashed:,} cashed" if line.cashed else ""
        return f"{name} has {counted(line.stack, 'chip')}{worth}, in for {line.bought:,}{cashed}"
    worth = worth_aside(night, abs(line.result))
    way = "up" if line.result > 0 else "down"
    return f"{name} is {way} {abs(line.result):,}{worth}" if line.result else f"{name} is even"
