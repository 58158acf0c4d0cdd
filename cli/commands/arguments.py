"""Amounts, dates and times as a host types them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NoReturn

import click

from cli.host import Host
from games.core.errors import Refusal, Unreadable
from games.core.names import clean_name, listed, name_key
from ledger import Ambiguous, Book, Currency, Status


def unreadable(text: str, example: str) -> NoReturn:
    raise click.UsageError(f"Cannot read {text!r}. Write it like this: {example}")


def money(host: Host, typed: str, currency: Currency | None = None) -> int:
    currency = currency or host.book().currency
    try:
        return currency.read(typed)
    except Ambiguous as unclear:
        if not host.can_ask:
            raise
        meant = host.ask(f"Does {typed} mean {' or '.join(unclear.readings)}?")
        return money(host, meant, currency)
    except Unreadable as error:
        raise click.UsageError(str(error)) from None


def newcomers(typed: Sequence[str]) -> list[str]:
    """Names that may be new. In `Ann, Ben, Cy` the commas belong to the list."""
    return [clean_name(name.removesuffix(",")) for name in typed if name != ","]


def chips(host: Host, typed: str, value: int, currency: Currency | None = None) -> int:
    """A number of chips, or money's worth of chips at `value` each."""
    currency = currency or host.book().currency
    try:
        return currency.read_chips(typed, value)
    except Ambiguous:
        if not host.can_ask:
            raise
        return chips(host, currency.show(money(host, typed, currency)), value, currency)
    except Unreadable as error:
        raise click.UsageError(str(error)) from None


def is_amount(host: Host, typed: str) -> bool:
    number = re.fullmatch(r"[-+]?[\d.,]*\d[\d.,]*", typed)
    return bool(number) or host.book().currency.is_money(typed)


def counted_chips(host: Host, words: Sequence[str], night: Status) -> int:
    """A count: `135`, `$13.50`, or by colour, as in `3 red 12 blue`."""
    text = " ".join(words)
    if is_amount(host, text) or not any(map(str.isalpha, text)):
        return chips(host, text, night.chip)
    if not night.colours:
        raise Refusal(
            f"{text!r} is not a number of chips. To count by colour, first give the colours, as in "
            "`night colours white=1 red=5`."
        )
    return night.by_colour((_colour(typed, night), n) for typed, n in pairs(text, "3 red 12 blue"))


def _colour(typed: str, night: Status) -> str:
    known = [colour for colour in night.colours if typed in (colour, colour + "s")]
    known = known or [colour for colour in night.colours if colour.startswith(typed)]
    if len(known) != 1:
        raise Refusal(f"Which colour is {typed!r}? Tonight's are {listed(night.colours)}.")
    return known[0]


def pairs(text: str, example: str) -> list[tuple[str, int]]:
    """Colours and numbers, either way round: `red=5, blue=10` or `3 red 2blue`."""
    parts = re.findall(r"\d+|[^\W\d_]+|[^\s,=+:]", text)
    found = [sorted(pair, key=str.isdecimal) for pair in zip(parts[::2], parts[1::2], strict=False)]
    paired = all(word.isalpha() and n.isdecimal() and len(n) <= 12 for word, n in found)
    if len(parts) % 2 or not paired:
        unreadable(text, example)
    return [(name_key(word), int(number)) for word, number in found]


def day(typed: str) -> date:
    ago = {"today": 0, "yesterday": 1}.get(typed.strip().lower())
    try:
        return date.fromisoformat(typed.strip()) if ago is None else date.today() - timedelta(ago)
    except ValueError:
        raise click.UsageError(
            f"{typed!r} is not a date. Write it like 2025-01-24, or say today or yesterday."
        ) from None


def _time_of_day(typed: str) -> time:
    found = re.fullmatch(r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?", typed.strip().lower(), re.ASCII)
    hour, minute = (int(found[1]), int(found[2] or 0)) if found else (24, 0)
    if not found or hour > (12 if found[3] else 23) or minute > 59:
        raise click.UsageError(f"{typed!r} is not a time of day. Write it like 21:30 or 9:30pm.")
    return time(hour % 12 + 12 * (found[3] == "pm") if found[3] else hour, minute)


def times_of_day(typed: str) -> list[time]:
    """What a time of day may mean: `10` is morning or evening, and `22` or `10pm` is not."""
    said = _time_of_day(typed)
    either = re.fullmatch(r"(1[0-2]|[1-9])([:.]\d\d)?", typed.strip())
    return [said.replace(hour=(said.hour + 12) % 24), said] if either else [said]


def book_at(host: Host, typed: str | None) -> tuple[Book, dict[str, Any]]:
    """The book as it stood at --at, and the keys that say so in JSON. It prints a heading too."""
    if not typed:
        return host.book(), {}
    asked = event_or_time(typed)
    past = host.book().at(asked)
    last = next(past.log(past.position - 1))
    made = datetime.fromisoformat(last.time)
    event = asked if isinstance(asked, int) else last.position
    when = f"event {event}, entered {made:%a} {made.day} {made:%b %Y} at {made:%H:%M}"
    if isinstance(asked, int) or past.position < host.book().position:
        host.say(f"Looking back: the book after {when}.", style="bold yellow")
    if isinstance(asked, int) and asked <= 12:
        host.say(f"For a time of day, write --at {asked}pm.", style="dim")
    return past, {"at": {"event": last.position, "time": last.time}}


def event_or_time(typed: str) -> int | datetime:
    """An event's number, a date and time, the end of a day, or the last time a clock said so."""
    text = typed.strip()
    try:
        if re.fullmatch(r"\d{1,12}", text):
            return int(text)
        if re.fullmatch(r"\d\d?:\d\d|[\d:.]+ ?[ap]m", text.lower()):
            today = datetime.combine(date.today(), _time_of_day(text)) + timedelta(seconds=59.999)
            return today - timedelta(days=today - timedelta(minutes=1) > datetime.now())
        return (
            datetime.fromisoformat(text) if ":" in text else datetime.combine(day(text), time.max)
        )
    except (ValueError, click.UsageError):
        raise click.UsageError(
            f"{typed!r} is neither an event nor a time. Write 120, 21:30 or '2025-01-24 21:30'."
        ) from None
