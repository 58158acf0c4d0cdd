"""Running a tournament."""

from collections.abc import Sequence
from typing import Any, Literal

import click

from cli.commands import arguments
from cli.commands.base import NUMBER, Group, once, show_all, stacked
from cli.commands.confirmations import record
from cli.commands.names import with_names_joined
from cli.commands.players import welcome
from cli.commands.tournament_terms import read_chips, read_terms, terms_options
from cli.host import Host
from cli.terminal.screens import tournaments as screens
from games.core.errors import Refusal
from ledger import AddedPlayer, ChopPreview, Effect

cash = click.option("--cash", is_flag=True, help="Paid into the cash box, not on credit.")
which = click.option(
    "--tournament", type=NUMBER, metavar="N", help="Which one, if not the one running."
)
before = click.option(
    "--before", type=NUMBER, metavar="ENTRY", help="It happened earlier, just before this entry."
)
names = click.argument("names", nargs=-1, required=True, metavar="NAME...")
# For what happens to players during a tournament, which can be entered late.
in_its_place = stacked(before, which, once)


class InOrder(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "tournament",
    cls=InOrder,
    examples=(
        "tournament open Ann Ben Cy --entry 20 --stack 5000 --bounty 5",
        "tournament clock start",
        "tournament out Cy --by Ann",
        "tournament enter Cy --cash",
        "tournament chop Ann=9000 Ben=6500 Cy=4500 --preview",
        "tournament chop Ann=9000 Ben=6500 Cy=4500",
    ),
)
def group() -> None:
    """Run a tournament: entries, the clock, places and prizes.

    It runs inside an open night (`night open`), beside any cash game. Type a line for each thing
    that happens. A rebuy is `out`, then `enter`. When one player is left, or the rest `chop`, the
    prizes are booked. Then `night close` and `settle` say who pays whom.

    `undo` takes back the last line, and `void` an older one.
    """


def _people(host: Host, typed: Sequence[str], newcomers: list[str] | None = None) -> list[str]:
    return [host.player(name, newcomers) for name in typed if name != ","]


@group.subcommand(
    "open",
    "tournament open Ann Ben Cy --entry 20 --stack 5000",
    "tournament open Ann Ben Cy --bounty 5 --rebuys-until 4 --hours 2",
)
@click.argument("names", nargs=-1, metavar="[NAME...]")
@terms_options
@cash
@once
def open_tournament(host: Host, /, names: tuple[str, ...], cash: bool, **typed: str | None) -> None:
    """Open one, enter those named, and draw their seats.

    What is left out is as last time, except --cash. It shows the blinds and the prizes, and
    `tournament change` replaces them.
    """
    book, options, people = host.book(), read_terms(host, typed), arguments.newcomers(names)
    added: list[AddedPlayer] = []

    def make() -> Effect:
        added.extend(book.add_players(people))
        return book.open_tournament(people, options, cash=cash)

    if number := record(host, make).tournament:
        welcome(host, added)
        host.draw(*screens.opened(book.tournament(number)))


@group.subcommand("enter", "tournament enter Dee", "tournament enter Cy --cash")
@names
@cash
@in_its_place
def enter(host: Host, names: tuple[str, ...], before: int | None, **options: Any) -> None:
    """A late entry, or a rebuy for someone who is out."""
    book, new = host.book(), list[str]()
    people = _people(host, names, new)
    record(
        host, lambda: book.enter_tournament(people, before=before or 0, **options), newcomers=new
    )


@group.subcommand("add-on", "tournament add-on Ann Ben --cash")
@names
@cash
@in_its_place
def add_on(host: Host, names: tuple[str, ...], before: int | None, **options: Any) -> None:
    """Sell the add-on to players who are still in."""
    book, people = host.book(), _people(host, names)
    record(host, lambda: book.add_on(people, before=before or 0, **options))


@group.subcommand("out", "tournament out Cy --by Ann", "tournament out Ben Dee")
@names
@click.option("--by", "taker", metavar="NAME", help="Who takes the bounty. Else they keep it.")
@in_its_place
def out(
    host: Host,
    names: tuple[str, ...],
    taker: str | None,
    before: int | None,
    tournament: int | None,
) -> None:
    """Knock someone out; --by NAME takes their bounty.

    Several names tie, and share those places' prizes. When one player is left, it ends.
    """
    book, people = host.book(), _people(host, names)
    by = None if taker is None else host.player(taker)
    record(host, lambda: book.knock_out(people, by=by, tournament=tournament, before=before or 0))


@group.subcommand(
    "chop",
    "tournament chop Ann=9000 Ben=6500 Cy=4500 --preview",
    "tournament chop Ann=25 Ben=20 Cy=15 --split money",
)
@click.argument("stacks", nargs=-1, required=True, metavar="NAME=CHIPS...")
@click.option(
    "--split",
    type=click.Choice(["icm", "chips", "equal", "money"]),
    default="icm",
    help="How to share it; icm unless told. With money, the numbers are agreed amounts.",
)
@click.option("--preview", is_flag=True, help="Show the splits side by side, and record nothing.")
@which
@once
def chop(
    host: Host,
    stacks: tuple[str, ...],
    split: Literal["icm", "chips", "equal", "money"],
    preview: bool,
    tournament: int | None,
) -> None:
    """End it with a deal among all who are left.

    icm values each stack by its chances of each prize. chips gives each the lowest prize left, and
    the rest by their chips. Each keeps their own bounty, and places go by the numbers.
    """
    # Those who share equally need not count their chips, and then tie.
    uncounted = split == "equal" and not (preview or any("=" in word for word in stacks))
    people = _people(host, with_names_joined(host, list(stacks))) if uncounted else []
    typed = tuple(f"{name}=1" for name in people) or stacks
    book, numbers = host.book(), _numbers(host, typed, split == "money")
    seen: list[ChopPreview] = []

    def make() -> Effect:
        seen.append(book.preview_chop(numbers, split, tournament=tournament))
        return book.chop(numbers, split, tournament=tournament)

    if preview:
        seen.append(book.preview_chop(numbers, split, tournament=tournament))
        host.emit(seen[0])
        host.draw(*screens.deals(seen[0], numbers, book.currency))
    else:
        record(host, make)
    for deal in seen:
        if deal.chips not in (None, deal.chips_in_play) and not uncounted:
            again = "" if preview else " If that is a miscount, `undo` and chop again."
            host.note(
                f"Those chips make {deal.chips:,}, but {deal.chips_in_play:,} are in play.{again}"
            )


def _numbers(host: Host, typed: tuple[str, ...], money: bool) -> dict[str, int]:
    numbers: dict[str, int] = {}
    words: list[str] = []
    for word in typed:
        words.append(word.removesuffix(","))
        if "=" not in word:
            continue
        name, _, number = " ".join(words).rpartition("=")
        words.clear()
        if (name := host.player(name)) in numbers:
            raise Refusal(f"{name} is named twice. Name each person once.")
        numbers[name] = arguments.money(host, number) if money else read_chips(number)
    if words:
        raise click.UsageError(f"{words[-1]!r} has no number. Write each like this: Ann=9000")
    return numbers


@group.subcommand("clock", "tournament clock", "tournament clock pause")
@click.argument("action", required=False, type=click.Choice(["start", "pause", "next", "back"]))
@which
@once
def clock(
    host: Host, action: Literal["start", "pause", "next", "back"] | None, tournament: int | None
) -> None:
    """start, pause, next or back. Alone, a full-screen clock.

    The clock runs whether or not it is shown. The full screen sounds at each level, and takes
    lines such as `out Cy --by Ann`.
    """
    book = host.book()
    if action:
        state = "running" if action == "start" else "stopped"
        same = f"The clock is {state} already, so nothing changed."
        record(host, lambda: book.move_clock(action, tournament=tournament), unchanged=same)
        return
    shown = book.tournament(tournament)
    if host.has_screen:
        from cli.terminal.clock import ClockScreen

        ClockScreen(host, shown.tournament).run()
    else:
        host.emit(shown.clock)
        host.say(screens.clock_line(shown.clock), screens.field_line(shown.clock))


@group.subcommand("status", "tournament status", "tournament status 1")
@click.argument("number", type=NUMBER, required=False, metavar="[N]")
def status(host: Host, number: int | None) -> None:
    """Who is in and where they sit; the places and prizes."""
    found = host.book().tournament(number)
    host.emit(found)
    host.draw(*screens.status(found))


@group.subcommand("list", "tournament list")
@show_all
def list_tournaments(host: Host, show_all: bool) -> None:
    """Every tournament, and who won it."""
    found = host.book().tournaments()
    host.emit(tournaments=found)
    host.draw(screens.tournaments(host.page(found, show_all)) if found else "No tournaments yet.")


@group.subcommand("change", "tournament change --pay 60,40", "tournament change --levels 10m")
@terms_options
@which
@once
def change(host: Host, /, tournament: int | None, **typed: str | None) -> None:
    """Replace the blinds, the prizes or any other term.

    A new price applies to every entry, earlier ones included. To change a tournament that has
    finished, name it with --tournament.
    """
    book, options = host.book(), read_terms(host, typed)
    same = "Those are its terms already, so nothing changed."
    effect = record(
        host, lambda: book.change_tournament(options, tournament=tournament), unchanged=same
    )
    if effect.tournament:
        host.draw(*screens.structure(book.tournament(effect.tournament)))


@group.subcommand("cancel", "tournament cancel")
@which
@once
def cancel(host: Host, tournament: int | None) -> None:
    """Call it off, and refund everyone.

    Whoever paid cash is owed it by the box, as `settle` shows.
    """
    record(host, lambda: host.book().cancel_tournament(tournament=tournament), effects=True)
