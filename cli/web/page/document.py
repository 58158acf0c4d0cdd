"""Putting the page together."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from cli.web.assets import bundle, source
from cli.web.page import replays, results, tournaments
from cli.web.page.chart import chart
from cli.web.page.markup import Html, note, section, tag
from cli.wording import signed_chips
from games.core.errors import Refusal
from games.core.names import counted
from ledger import Book, Currency, Standing

# Replays stop at whichever comes first, so that the page can be sent in a chat.
MOST_HANDS = 200
MOST_LETTERS = 3_000_000
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


class Page(NamedTuple):
    """`hands` are those that it replays, and `left_out` counts the other finished ones."""

    title: str
    html: str
    hands: list[int]
    left_out: int = 0


def hand_page(book: Book, number: int) -> Page:
    replay = book.replay(number)
    if replay.live:
        raise Refusal(f"Hand {number} is still in play, so its cards stay hidden. Finish it first.")
    title, about = f"Hand {number}", f"Night {replay.night} · {_day(replay.date)}"
    body = [tag("section", replays.hand(replay, alone=True))]
    return Page(title, _document(book, title, about, body), [number])


def night_page(book: Book, number: int) -> Page:
    statement = book.night_statement(number)
    night, (shown, left_out, hands) = statement.night, _hands(book, number)
    for_money = night.chip or any(statement.plan.balances.values()) or statement.debts.payments
    moved = any(line.bought or line.result for line in night.players.values())
    cash_game = moved or not statement.tournaments
    players = [player.name for player in statement.players if player.played]
    held = {each.tournament: tournaments.places(each) for each in statement.tournaments}
    parts = {
        ("Who pays whom", "payments"): results.night_payments(statement) if for_money else [],
        **{(f"Tournament {n}", f"tournament-{n}"): places for n, places in held.items()},
        ("Results", "results"): results.night_results(statement) if cash_game else [],
        ("From cards to payment", "accounts"): results.accounts(statement),
        ("How it went", "chart"): _night_chart(book, number, players) if statement.in_chips else [],
        ("Changes to the book", "corrections"): results.changes(statement.changes, shown, False),
        ("Entries", "entries"): [results.entries(statement.entries)] * bool(statement.entries),
        ("Hands", "hands"): hands,
    }
    title, about = f"Night {number}", _day(night.date) + " · still open" * night.open
    body = [section(*heading, part) for heading, part in parts.items() if part]
    return Page(title, _document(book, title, about, body), shown, left_out)


def season_page(book: Book) -> Page:
    players, (shown, left_out, hands) = book.standings(), _hands(book, None)
    played = [result for player in players.values() for result in player.results]
    dates = sorted({(result.date, result.night) for result in played})
    currency = book.currency if any(result.for_money for result in played) else None
    lines = _season_chart(players, dates, currency)
    if len(dates) == 1 and not any(result.imported or result.entered for result in played):
        lines = _night_chart(book, dates[0][1], list(players))
    now = datetime.now().isoformat()
    parts = {
        ("Results", "results"): results.season_results(players, currency),
        ("Tournaments", "tournaments"): tournaments.league_table(players),
        ("Who pays whom", "payments"): results.all_payments(book.settle(), now),
        ("How it went", "chart"): lines,
        ("Changes to the book", "corrections"): results.changes(book.changes(), shown, True),
        ("Hands", "hands"): hands,
    }
    span = " to ".join(dict.fromkeys(_day(day) for day, _ in dates[:1] + dates[-1:]))
    title, about = "The season", counted(len(dates), "night") + (span and f" · {span}")
    body = [section(*heading, part) for heading, part in parts.items() if part]
    return Page(title, _document(book, title, about, body), shown, left_out)


def _document(book: Book, title: str, about: str, body: list[Html]) -> str:
    felt = tag("style", Html(source("cards.css", "felt.css", "report-felt.css")))
    receipt = section(
        "Receipt",
        "receipt",
        tag("code.panel", book.receipt()),
        note(
            "Keep this line. With it, ",
            tag("code", "casekeeper audit --receipt"),
            " shows whether the book still holds the history behind this page.",
        ),
    )
    header = tag("header", tag("p", "♠ ♥ casekeeper ♦ ♣"), tag("h1", title), tag("p", about))
    main, script = tag("main", body, receipt), Html(bundle("report.js"))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
{tag("title", f"{title} · {about}")}
{tag("style", Html(source("report.css")))}
{tag("body", header, main, tag("template", felt, id="felt"), tag("script", script))}
</html>
"""


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _night_chart(book: Book, night: int, players: Sequence[str]) -> list[Html]:
    moments = book.progress(night)
    if not (moments and players):
        return []
    lines = {name: [0, *(moment.results.get(name, 0) for moment in moments)] for name in players}
    times = ["start", *(moment.time[11:16] for moment in moments)]
    caption = note("Chips won or lost, after each hand, count and ruling, with mistakes put right.")
    return [*chart(lines, times, signed_chips), caption]


def _season_chart(
    players: Mapping[str, Standing], nights: Sequence[tuple[date, int]], currency: Currency | None
) -> list[Html]:
    def show(amount: int) -> str:
        if currency:
            return re.sub(r"\.0+\b", "", currency.show(amount, signed=True))
        return signed_chips(amount)

    if not nights:
        return []
    numbers, money = [night for _, night in nights], bool(currency)
    lines = {name: [0, *own.running_totals(numbers, money)] for name, own in players.items()}
    caption = note(f"{'Money' if money else 'Chips'} won or lost, night by night.")
    return [*chart(lines, ["start", *(_day(day) for day, _ in nights)], show), caption]


def _hands(book: Book, night: int | None) -> tuple[list[int], int, list[Html]]:
    """The hands that fit, how many do not, and the markup. Disputed ones have first claim."""
    lines = book.hands(night=night)
    finished = [line for line in lines if line.ended]
    drawn: dict[int, Html] = {}
    letters = 0
    for line in sorted(finished, key=lambda line: (not line.rulings, -line.hand))[:MOST_HANDS]:
        if letters > MOST_LETTERS:
            break
        drawn[line.hand] = replays.hand(book.replay(line.hand))
        letters += len(drawn[line.hand])
    left_out, shown = len(finished) - len(drawn), sorted(drawn)
    notes = [
        note(f"Hand {line.hand} is still in play, so it is left out.")
        for line in lines
        if not line.ended
    ]
    if left_out:
        more = counted(left_out, "earlier hand")
        notes.append(note(f"To stay small, this page leaves out {more}. The results count them."))
    opening = "Open a hand to step through it." if drawn else "No finished hand was recorded."
    nights: dict[int, list[Html]] = {}
    for line in (line for line in finished if line.hand in drawn):
        nights.setdefault(line.night, []).append(drawn[line.hand])
    played = Counter(line.night for line in finished)
    folded = [
        tag(
            "details.night",
            tag("summary", _heading(book, number, played[number], len(hands))),
            hands,
        )
        for number, hands in nights.items()
    ]
    hands = folded if len(nights) > 1 else [drawn[hand] for hand in shown]
    return shown, left_out, [note(opening), *notes, *hands]


def _heading(book: Book, night: int, hands: int, shown: int) -> list[str]:
    about = f" {_day(book.status(night).date)} · {counted(hands, 'hand')}"
    about += f", {shown:,} shown" * (shown < hands)
    return [tag("b", f"Night {night}"), tag("small", about)]
