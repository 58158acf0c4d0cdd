"""Leading someone with no book through their first night."""

import re

from cli.host import Host
from cli.main import run
from games.core.errors import Unreadable
from games.core.names import unquoted
from games.core.words import split_outside_quotes
from ledger.money import Currency

_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}


def first_night(host: Host) -> None:
    host.say("Welcome to casekeeper.", style="bold")
    host.say("There is no book yet. Four questions open your first night.", "")
    if not (names := _names(host.ask("Who is playing? (Ann, Ben, Cy; or Enter to look round)"))):
        host.say("Try `demo` or `practice femkort`. `night open NAME...` starts a book.")
        return
    while run(["night", "open", *_stakes(host), "--", *names], host.within()):
        host.say("Let's try that again.", "")
        names = _names(host.ask("Who is playing?", ", ".join(names)))
    ways = "credit, cash or no" if host.book().status().chip else "yes or no"
    answer = host.ask(f"Buy everyone in now? ({ways})", ways.split()[0].rstrip(",")).lower()
    if not answer.startswith("n"):
        run(["buy-in", "--all", *["--cash"] * answer.startswith("ca")], host.within())
    host.say(
        "",
        "`play femkort` deals a game, `play femkort --real` keeps score of real cards, `serve` "
        "puts hands on phones, and `night close` says who pays whom.",
    )


def _names(answer: str) -> list[str]:
    parts = split_outside_quotes(answer, ",") if "," in answer else answer.split()
    return [unquoted(part) for part in parts if part.strip()]


def _stakes(host: Host) -> list[str]:
    chip = host.ask("What is a chip worth? ($0.10, 0,50 EUR; or 0 for fun)", "0")
    code = re.search("[A-Za-z]{3}", chip)
    currency = code[0] if code else next((c for s, c in _SIGNS.items() if s in chip), "")
    try:
        if not currency and Currency("USD").read(chip):
            currency = host.ask("In which currency?", "USD")
    except Unreadable:
        pass  # Opening the night says what is wrong with it.
    buy_in = host.ask("How many chips is a buy-in?", "100")
    return [f"--chip={chip}", f"--currency={currency or 'USD'}", f"--buy-in={buy_in}"]
