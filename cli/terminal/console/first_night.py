"""Leading someone with no book through their first night."""

import re

from cli.host import Host
from cli.running import run_command
from games.core.errors import Refusal
from games.core.names import clean_name, unquoted
from games.core.words import split_outside_quotes
from ledger import Currency


def first_night(host: Host) -> None:
    host.say("Welcome to casekeeper.", style="bold")
    host.say("There is no book yet. A few questions open your first night.", "")
    if not (
        names := host.ask_for("Who is playing? (Ann, Ben, Cy; or Enter to look round)", _names)
    ):
        host.say("Try `demo` or `practice femkort`. `night open NAME...` starts a book.")
        return
    question = "What is a chip worth? ($0.10, 0,50 EUR; or 0 for fun)"
    currency, chip = host.ask_for(question, lambda answer: _chip(host, answer), "0")
    buy_in = host.ask_for(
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
    if (flags := host.ask_for(f"Buy everyone in now? ({ways})", _terms, usual)) is not None:
        run_command(["buy-in", "--all", *flags], host.within())
    host.say(
        "",
        "`play femkort` deals a game, `play femkort --real` keeps score of real cards, `serve` "
        "puts hands on phones, and `night close` says who pays whom.",
    )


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
        currency = host.ask_for("In which currency?", Currency.named, "USD")
    currency = currency or Currency("USD")
    return currency, currency.checked_chip(currency.read(answer))


def _terms(answer: str) -> list[str] | None:
    """The flags for `buy-in`, or None for no buy-in."""
    for word, flags in {"yes": [], "credit": [], "cash": ["--cash"], "no": None}.items():
        if word.startswith(answer.lower()) and answer.lower() != "c":
            return flags
    raise Refusal("Answer credit, cash or no.")
