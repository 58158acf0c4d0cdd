"""The options that give a tournament's terms, and reading what is typed for them."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal

import click

from cli.commands import arguments
from cli.commands.arguments import unreadable
from cli.commands.base import stacked
from cli.host import Host
from ledger import TournamentOptions, parse_chips

_OPTIONS = (
    ("--entry", "MONEY", "What an entry or a rebuy puts in the pool."),
    ("--stack", "CHIPS", "The chips that it buys. At first, 5000."),
    ("--bounty", "MONEY", "On top of each entry, for whoever knocks that player out. 0 for none."),
    ("--add-on", "MONEY:CHIPS", "Such as 10:3000, or none."),
    ("--rebuys-until", "LEVEL", "The last level for rebuys: 0 for none, or end."),
    ("--pay", "50,30,20", "Per cent for each place, or usual: by the number of entries."),
    ("--round", "MONEY", "Round prizes down to this, with the rest to first place. 0 for exact."),
    ("--levels", "TIME", "How long a level lasts. At first, 15m."),
    ("--blinds", "25/50,50/100,break,...", "Your own levels. 100/200/25 has an ante."),
    ("--hours", "HOURS", "Or make blinds that last this long. At first, 3."),
    ("--per-table", "SEATS", "The most at one table. At first, 10."),
)
_NUMBER = r"\d{1,9}(?:[.,]\d{1,3})?"
terms_options = stacked(*(click.option(flag, metavar=m, help=text) for flag, m, text in _OPTIONS))


def read_terms(host: Host, typed: dict[str, str | None]) -> TournamentOptions:
    def read(option: str, reader: Callable[[str], Any]) -> Any:
        return None if (text := typed[option]) is None else reader(text.strip().lower())

    def money(text: str) -> int:
        return arguments.money(host, text)

    def add_on(text: str) -> tuple[int, int]:
        price, colon, chips = ("0:0" if text in ("none", "0") else text).partition(":")
        return (money(price), read_chips(chips)) if colon else unreadable(text, "--add-on 10:3000")

    return TournamentOptions(
        entry=read("entry", money),
        stack=read("stack", read_chips),
        bounty=read("bounty", money),
        add_on=read("add_on", add_on),
        rebuys_until=read("rebuys_until", _last_level),
        pay=read("pay", _shares),
        round_to=read("round", lambda text: money(text) or 1),
        level_seconds=read("levels", _seconds),
        blinds=read("blinds", _blinds),
        minutes=read("hours", _minutes),
        per_table=read("per_table", lambda text: _count(text, "--per-table 8")),
    )


def read_chips(text: str) -> int:
    """A tournament's chips, which are never money: `12500`, `12,500` or `12.5k`."""
    if (chips := parse_chips(text, thousands=True)) is None:
        raise click.UsageError(f"{text!r} is not a number of chips. Write it like 5000 or 5k.")
    return chips


def _count(text: str, example: str) -> int:
    return int(text) if re.fullmatch(r"\d{1,9}", text) else unreadable(text, example)


def _last_level(text: str) -> int | Literal["end"]:
    return "end" if text == "end" else _count(text, "--rebuys-until 4")


def _shares(text: str) -> list[Decimal]:
    if text == "usual":
        return []
    parts = re.split(r"[,/ ]+", text.replace("%", ""))
    if not all(re.fullmatch(_NUMBER, part) for part in parts):
        unreadable(text, "--pay 50,30,20")
    return [Decimal(part) for part in parts]


def _seconds(text: str) -> int:
    if not (found := re.fullmatch(rf"({_NUMBER}) ?(s|sec|h|m|mins?|minutes?|)", text)):
        unreadable(text, "--levels 15m")
    return int(Decimal(found[1].replace(",", ".")) * {"s": 1, "h": 3600}.get(found[2][:1], 60))


def _minutes(text: str) -> int:
    if not (found := re.fullmatch(rf"({_NUMBER}) ?h?", text)):
        unreadable(text, "--hours 3.5")
    return int(Decimal(found[1].replace(",", ".")) * 60)


def _blinds(text: str) -> list[tuple[int, ...]]:
    levels = re.split(r"[,\s]+", text.strip(", "))
    if not all(level == "break" or "/" in level for level in levels):
        unreadable(text, "--blinds 25/50,50/100,break,500/1000")
    return [() if each == "break" else tuple(map(read_chips, each.split("/"))) for each in levels]
