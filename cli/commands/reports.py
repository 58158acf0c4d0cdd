"""Looking back: one player's chips, the hands, and the standings."""

from datetime import datetime
from typing import Any

import click

from cli.commands import arguments
from cli.commands.base import NUMBER, Decorator, command, show_all, stacked
from cli.host import Host
from cli.wording import ordinal

_HAND_KEYS = "hand", "night", "game", "players", "chips", "pot", "pots"


def _filters(when: str) -> Decorator:
    return stacked(
        click.option("--night", type=NUMBER, metavar="N", help="Only this night."),
        click.option("--game", metavar="GAME", help="Only this game."),
        click.option("--since", metavar=when, help="From then on."),
        click.option("--until", metavar=when, help="Up to and including then."),
        click.option(
            "--rebuild",
            is_flag=True,
            help="First work out the reports' own tables again from the events.",
        ),
    )


def _only(row: object, *keys: str) -> dict[str, Any]:
    """Some of a row's fields. Those that differ between like books, such as times, are kept apart
    under `details`."""
    return {key: getattr(row, key) for key in keys}


def _scope(host: Host, given: dict[str, Any], times: bool = False) -> dict[str, Any]:
    """The filters as the book takes them."""
    ends = {end: given[end] and _when(given[end], times, end) for end in ("since", "until")}
    since, until = ends.values()
    if since and until and since.isoformat()[:10] > until.isoformat()[:10]:
        raise click.UsageError("--since is after --until, so nothing lies between. Swap them.")
    if given["rebuild"]:
        host.book().rebuild_reports()
    return {"night": given["night"], "game": given["game"], **ends}


def _when(text: str, times: bool, end: str) -> Any:
    if not (times and ":" in text):
        return arguments.day(text)
    moment = arguments.event_or_time(text)
    assert isinstance(moment, datetime)
    # A time with no seconds means the whole of that minute.
    return moment.replace(second=59 if end == "until" else 0)


@command("history", "history Ann", "history Ann --at 10pm", "history Ann --game faro --all")
@click.argument("name")
@click.option("--at", metavar="TIME", help="At about this time, on their latest night.")
@_filters("DATE")
@show_all
def history(host: Host, name: str, at: str | None, show_all: bool, **given: Any) -> None:
    """One player's chips in and out, with the cause and the stack.

    Rulings and shares of a pot or a difference change the result and leave the stack as it is.
    """
    from cli.terminal.screens import reports

    book, name, scope = host.book(), host.player(name), _scope(host, given)
    clocks = None if at is None else arguments.times_of_day(at)
    rows = book.history(name, **scope, last=host.limit(show_all), at=clocks)
    if host.json:
        host.emit(player=name, rows=rows)
    elif not rows:
        host.say(f"No chips have moved for {name}{' in that span' * any(scope.values())}.")
    else:
        if at:
            heading = f"Looking back: {name}'s chips around {at}, on night {rows[0].night}."
            host.say(heading, style="bold yellow")
        host.draw(reports.history(host.page(rows, show_all), book.currency), "")
        # One night is quick to total, however long the book is.
        night = scope["night"] or max(row.night for row in rows)
        if standing := book.standings(night=night, game=scope["game"]).get(name):
            host.say(
                reports.result(name, standing.best, scope["game"], book.currency), style="bold"
            )
        for held in book.tournaments(night):
            if (own := held.players.get(name)) and own.place:
                place = f"{ordinal(own.place)} of {len(held.players)}"
                host.say(f"{name} was {place} in tournament {held.tournament}.")


@command("hands", "hands", "hands --player Ann --game faro", "hands --night 1 --at 21:30")
@click.option("--player", metavar="NAME", help="Only hands that this player was in.")
@click.option("--at", metavar="TIME", help="In play at about this time, on the latest night.")
@_filters("DATE|TIME")
@show_all
def hands(host: Host, player: str | None, at: str | None, show_all: bool, **given: Any) -> None:
    """Find a hand by player, game, night or time.

    Times are as the clock in the room showed them. If no hand was within ten minutes of --at,
    the nearest is shown. A hand that was ruled on shows its chips now, and as played.
    """
    from cli.terminal.screens import reports

    book, clocks = host.book(), None if at is None else arguments.times_of_day(at)
    scope = _scope(host, given, times=True)
    scope["player"] = player and host.player(player)
    found = book.hands(**scope, last=host.limit(show_all), at=clocks)
    if host.json:
        played = [_only(hand, *_HAND_KEYS) for hand in found]
        host.emit(hands=played, details={hand.hand: hand for hand in found})
    elif not found:
        host.say("No hand fits that." if any(scope.values()) else "No hand has been played yet.")
    else:
        host.draw(reports.hands(host.page(found, show_all)), "")
        host.say(f"`replay {found[-1].hand}` steps through a hand.", style="dim")


@command("standings", "standings", "standings --since 2025-01-01", "standings --game faro")
@_filters("DATE")
def standings(host: Host, **given: Any) -> None:
    """Who is up and who is down, over all nights.

    Rulings count. Expenses and payments do not: `settle` has those.
    """
    from cli.terminal.screens import reports

    book, scope = host.book(), _scope(host, given)
    players = book.standings(**scope)
    if host.json:
        totals = {name: _only(each, "net", "chips", "nights") for name, each in players.items()}
        host.emit(currency=book.currency.code, players=totals, details=players)
    elif not players:
        host.say("No night fits that." if any(scope.values()) else "Nobody has played yet.")
    else:
        host.draw(*reports.standings(players, book.currency, host.console))
