"""Bringing a group's past nights into the book."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from msgspec.structs import replace

from cli.commands import arguments
from cli.commands.base import Decorator, command, show_all, stacked
from cli.commands.patterns import expanded
from cli.host import Host
from games.core.errors import Refusal
from games.core.names import counted, listed
from ledger import Currency, ImportOptions, NearMatch, Unclear

if TYPE_CHECKING:
    from ledger import Book, ImportFiles, ImportResult

T = TypeVar("T")
ROLES = ("name", "date", "night", "buy-in", "cash-out", "net")
CHOICES = ImportOptions.CHOICES
CHECKS = click.Choice(CHOICES["accept"], case_sensitive=False)
YEAR = click.IntRange(1901, 2199)


def _pairs(pairs: tuple[str, ...]) -> dict[str, str]:
    # A name in the file may itself begin with =.
    found = [re.fullmatch("(.+?)=(.+)", pair) for pair in pairs]
    if not all(found):
        raise click.UsageError('--same takes the name in the file and in the book: "Jon=John".')
    return {pair[1]: pair[2] for pair in found if pair}


def _choice(option: str, text: str) -> Decorator:
    flag = "--" + option.replace("_", "-")
    return click.option(flag, type=click.Choice(CHOICES[option], case_sensitive=False), help=text)


def _column_flag(role: str) -> Decorator:
    text = f"The heading or letter of the {role} column."
    return click.option(f"--{role}-column", metavar="COLUMN", help=text)


@command(
    "import",
    "import results.xlsx",
    "import ledger.csv --unit 0.01 --yes",
    "import banker.csv --date 2025-08-16 --owed",
)
@click.argument("files", nargs=-1, required=True, type=Path, metavar="FILE...")
@click.option("--unit", metavar="AMOUNT", help="What 1 in the file is worth. For sheets: 1.")
@click.option("--date", metavar="DATE", help="The night's date, for a file that gives none.")
@click.option("--yes", "-y", is_flag=True, help="Import without asking to confirm.")
@click.option("--owed", is_flag=True, help="These nights are not yet paid, so they make debts.")
@click.option("--currency", metavar="CODE", help="A new book's currency, such as EUR.")
@_choice("changed", "For a night that the book has with other figures.")
@click.option(
    "--same", multiple=True, metavar="NAME=PLAYER", help="A name in the file is this player."
)
@click.option("--new", multiple=True, metavar="NAME", help="A name like another's is someone new.")
@_choice("date_order", "Whether the day, the month or the year comes first.")
@click.option("--year", type=YEAR, metavar="YEAR", help="The first night's, if dates have none.")
@_choice("decimal", "The mark that comes before the decimals.")
@_choice("rebuys", "What a column of rebuys holds.")
@click.option("--stake", metavar="AMOUNT", help="One buy-in's price, where they are counted.")
@click.option(
    "--sheet", "sheets", multiple=True, metavar="NAME", help="A workbook's sheet, or all."
)
@click.option("--group", "groups", multiple=True, metavar="NAME", help="A sheet's group, or all.")
@_choice("repeats", "For rows that are exact repeats.")
@_choice("figures", "Whether each figure is a net or a running total.")
@click.option("--accept", multiple=True, type=CHECKS, help="Import although this check fails.")
@click.option("--header", type=click.IntRange(1), metavar="ROW", help="The row of the headings.")
@stacked(*map(_column_flag, ROLES))
@click.option("--ignore", multiple=True, metavar="LABEL", help="A column or a row to leave out.")
@click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1251.")
@show_all
def import_(host: Host, files: tuple[Path, ...], yes: bool, show_all: bool, **flags: Any) -> None:
    """Bring in past nights from sheets and PokerNow ledgers.

    It reads CSV, TSV, xlsx, xls and ods, and shows what it understood before it records anything.
    Nights that the book has already are skipped, and one `void` takes the import back.
    """
    from ledger import Book, ImportFiles, NoBook

    options, sheets = _options(flags), ImportFiles(map(Path, expanded(map(str, files))))
    # With --yes nobody waits to see a preview, so the work is done only once.
    attempt = Book.import_files if yes else _preview
    try:
        options, done = _until_answered(host, partial(attempt, host.book(), sheets), options)
    except NoBook:
        # A book is started only once there is something to put in it.
        with Book(":memory:", create=True) as blank:
            if yes:
                options, _ = _until_answered(host, partial(blank.check_import, sheets), options)
            book = host.book(create=True) if yes else blank
            options, done = _until_answered(host, partial(attempt, book, sheets), options)
    _show(host, done, show_all)
    if not done.entries:
        host.emit(done)
        host.say("There is nothing new, so nothing changed.")
        return
    nights = counted(len(done.nights), "night")
    if not (yes or host.can_ask):
        raise Refusal(f"Nothing was imported yet. To import {nights}, add --yes.")
    if not (yes or host.confirm(f"Import {nights}?")):
        raise Refusal("Nothing was imported.")
    if not yes:
        book = host.book(create=True)
        with book.transaction():
            preview, done = done, book.import_files(sheets, options)
            if done.players != preview.players:
                raise Refusal("The book has just changed. Run the import again.")
    host.emit(done)
    for old in done.replaced:
        rest = f", and its other nights are now entry {old.rest}" if old.rest else ""
        host.say(f"The earlier import, entry {old.entry}, is void{rest}.")
    entry = done.entries[0]
    host.say(f"Entry {entry}: {nights} imported. `void {entry}` takes it all back.", style="bold")


def _options(flags: dict[str, Any]) -> ImportOptions:
    columns = {role: flags.pop(f"{role.replace('-', '_')}_column") for role in ROLES}
    flags["columns"] = {role: column for role, column in columns.items() if column}
    flags["same"] = _pairs(flags["same"])
    texts = {option: flags.pop(option) for option in ("unit", "stake", "date")}
    options = ImportOptions(**flags)
    for option, text in texts.items():
        if text is not None:
            options = _with(options, option, text)
    return options


def _with(options: ImportOptions, option: str, text: str) -> ImportOptions:
    """The options with one more, as it was typed."""
    if option not in ("unit", "stake"):
        return replace(options, **{option: _value(option, text)})
    try:
        return options.with_amount(option, text)
    except Refusal as unreadable:
        raise click.UsageError(str(unreadable)) from None


def _value(option: str, text: str) -> object:
    if option in CHOICES:
        return click.Choice(CHOICES[option], case_sensitive=False)(text)
    if option in ("sheets", "groups"):
        return (text,)
    return YEAR(text) if option == "year" else arguments.day(text)


def _preview(book: Book, files: ImportFiles, options: ImportOptions) -> ImportResult:
    with book.rehearsal():
        return book.import_files(files, options)


def _until_answered(
    host: Host, attempt: Callable[[ImportOptions], T], options: ImportOptions
) -> tuple[ImportOptions, T]:
    """Try again until the host has answered all that the files leave open."""
    while True:
        try:
            return options, attempt(options)
        except Unclear as unclear:
            if not host.can_ask:
                raise
            options = _ask(host, unclear, options)


def _ask(host: Host, unclear: Unclear, options: ImportOptions) -> ImportOptions:
    if isinstance(unclear, NearMatch):
        if host.confirm(unclear.question):
            return replace(options, same=options.same | {unclear.name: unclear.near})
        return replace(options, new=(*options.new, unclear.name))
    if unclear.yes:
        if host.confirm(unclear.question):
            option = unclear.option
        elif unclear.option == "new":
            option = "ignore"
        else:
            raise unclear
        return replace(options, **{option: (*getattr(options, option), unclear.yes)})
    choices = CHOICES.get(unclear.option)
    while answer := host.ask(unclear.question + (f" [{'/'.join(choices)}]" if choices else "")):
        try:
            return _with(options, unclear.option, answer)
        except click.UsageError as error:
            host.say(error.message, style="red")
    raise unclear


def _show(host: Host, result: ImportResult, show_all: bool) -> None:
    from cli.terminal.screens.lists import listing, signed_money

    currency = Currency(result.currency)
    host.say(*(f"{file}: {how}." for file, how in result.files))
    if result.nights and not host.json:
        nights = (
            (
                str(night.night),
                str(night.date),
                night.players,
                night.gap(currency) if night.difference else "adds up",
                f"replaces night {night.replaces}" if night.replaces else "",
            )
            for night in host.page(result.nights, show_all)
        )
        host.draw("", listing((">Night", "Date", ">Players", "Count", ""), nights), "")
        players = (
            (name, own.nights, signed_money(own.net, currency), "new" if own.new else "in the book")
            for name, own in result.players.items()
        )
        host.draw(listing(("Player", ">Nights", ">Net", ""), players), "")
        first, last = result.nights[0].date, result.nights[-1].date
        span = f"on {first}" if first == last else f"from {first} to {last}"
        new = [name for name, player in result.players.items() if player.new]
        terms = "still owed" if result.owed else "already paid (--owed if they are not)"
        host.say(f"{counted(len(result.nights), 'night')} {span}, taken as {terms}.")
        host.say(*([f"New to the book: {listed(new)}."] if new else []))
    if result.repeats:
        host.say(f"In the book already, and skipped: {counted(result.repeats, 'night')}.")
    host.say(*(f"Warning: {warning}" for warning in result.warnings), style="yellow")
    if any(night.difference for night in result.nights):
        host.say("`night resolve` gives out a difference that is not yet on anyone.", style="dim")
