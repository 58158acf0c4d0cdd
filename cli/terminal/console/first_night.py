"""Leading someone with no book through their first night."""

import re
from collections.abc import Callable
from typing import TypeVar

from cli.host import Host
from cli.running import run_command
from games.core.errors import Refusal
from games.core.names import clean_name, unquoted
from games.core.words import split_outside_quotes
from ledger import Currency

T = TypeVar("T")


def first_night(host: Host) -> None:
    host.say("Welcome to casekeeper.", style="bold")
    host.say("There is no book yet. A few questions open your first night.", "")
    if not (names := _ask(host, "Who is playing? (Ann, Ben, Cy; or Enter to look round)", _names)):
        host.say("Try `demo` or `practice femkort`. `night open NAME...` starts a book.")
        return
    question = "What is a chip worth? ($0.10, 0,50 EUR; or 0 for fun)"
    currency, chip = _ask(host, question, lambda answer: _chip(host, answer), "0")
    buy_in = _ask(
        host,
        "How many chips is a buy-in?",
        lambda answer: currency.checked_buy_in(currency.read_chips(answer, chip)),
        "100",
    )
    # A fourth decimal keeps 1.250 dinars from being queried as a thousand and more.
    worth = currency.plain(chip) + "0" * (currency.places == 3)
    stakes = [f"--chip={worth}", f"--currency={currency.code}", f"--buy-in={buy_in}"]
    if run_command(["night", "open", *stakes, "--", *names], host.within()):
        return
    ways, usual = ("credit, cash or no", "credit") if chip else ("yes or no", "yes")
    if (flags := _ask(host, f"Buy everyone in now? ({ways})", _terms, usual)) is not None:
        run_command(["buy-in", "--all", *flags], host.within())
    host.say(
        "",
        "`play femkort` deals a game, `play femkort --real` keeps score of real cards, `serve` "
        "puts hands on phones, and `night close` says who pays whom.",
    )


def _ask(host: Host, question: str, read: Callable[[str], T], default: str = "") -> T:
    """Ask until the answer can be used, so that a slip loses none of the earlier answers."""
    while True:
        answer = host.ask(question, default)
        try:
            return read(answer)
        except Refusal as refusal:
            host.say(str(refusal), style="red")


def _names(answer: str) -> list[str]:
    if answer.lower() in ("quit", "exit", "help", "?"):
        return []
    if "," in answer:
        parts = split_outside_quotes(re.sub(r" (and|&) (?=[^\"]*$)", ",", answer), ",")
    else:
        parts = [word for word in re.findall(r'"[^"]*"|\S+', answer) if word not in ("and", "&")]
    return [clean_name(unquoted(part)) for part in parts if part.strip()]


def _chip(host: Host, answer: str) -> tuple[Currency, int]:
    currency = Currency.of_amount(answer)
    if not currency and re.search("[1-9]", answer) and re.fullmatch(r"[\d., ]+", answer):
        currency = _ask(host, "In which currency?", Currency.named, "USD")
    currency = currency or Currency("USD")
    return currency, currency.checked_chip(currency.read(answer))


def _terms(answer: str) -> list[str] | None:
    """The flags for `buy-in`, or None for no buy-in."""
    for word, flags in {"yes": [], "credit": [], "cash": ["--cash"], "no": None}.items():
        if word.startswith(answer.lower()) and answer.lower() != "c":
            return flags
    raise Refusal("Answer credit, cash or no.")
