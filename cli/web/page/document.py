"""Putting the page together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

from cli.web.page import replays
from cli.web.page.chart import chart
from cli.web.page.markup import Html, note, person, section, signed, tag
from cli.wording import clock
from games.core.errors import Refusal
from games.core.names import counted, listed
from ledger import Book, Currency, EntryLine, Standing

# Replays stop at whichever comes first, so that the page can be sent in a chat.
MOST_HANDS = 200
MOST_LETTERS = 3_000_000
MOST_CORRECTIONS = 200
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
    line = next((line for line in book.hands(night=replay.night) if line.hand == number), None)
    title, about = f"Hand {number}", f"Night {replay.night} · {_day(replay.date)}"
    body = [tag("section", replays.hand(replay, line, alone=True))]
    return Page(title, _document(book, title, about, body), [number])


def results_page(book: Book, night: int | None) -> Page:
    """One night, or with None the whole season."""
    players, currency = book.standings(night=night), book.currency
    dates = sorted({(r.date, r.night) for player in players.values() for r in player.results})
    for_money = any(result.chip for player in players.values() for result in player.results)
    if night:
        status = book.status(night)
        title, about = f"Night {night}", _day(status.date) + " · still open" * status.open
        lines = _night_chart(book, night, players)
    else:
        span = " to ".join(dict.fromkeys(_day(day) for day, _ in dates[:1] + dates[-1:]))
        title, about = "The season", counted(len(dates), "night") + (span and f" · {span}")
        lines = _season_chart(players, dates, currency if for_money else None)
        if len(dates) == 1:
            lines = _night_chart(book, dates[0][1], players)
    shown, left_out, hands = _hands(book, night)
    body = [
        section("Results", "results", _results(book, night, players, for_money)),
        section("Who pays whom", "payments", _payments(book)),
        *([section("How it went", "chart", lines)] if lines else []),
        section("Corrections and rulings", "corrections", _corrections(book.entries(night), shown)),
        section("Hands", "hands", hands),
    ]
    return Page(title, _document(book, title, about, body), shown, left_out)


def _document(book: Book, title: str, about: str, body: list[Html]) -> str:
    style, felt = _source("report.css"), tag("style", _source("cards.css", "felt.css"))
    # The phones' modules, made one script, since a page that stands alone cannot import.
    modules = _source("dom.js", "cards.js", "felt.js", "report.js")
    script = Html(re.sub(r"^(import .*\n|// .*\n|export )", "", modules, flags=re.MULTILINE))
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
    main = tag("main", body, receipt)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
{tag("title", f"{title} · {about}")}
{tag("style", style)}
{tag("body", header, main, tag("template", felt, id="felt"), tag("script", script))}
</html>
"""


def _source(*names: str) -> Html:
    static = files("cli.web") / "static"
    return Html("".join(static.joinpath(name).read_text("utf-8") for name in names))


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _results(
    book: Book, night: int | None, players: Mapping[str, Standing], for_money: bool
) -> Iterator[Html]:
    currency = book.currency
    sizes = {name: player.net if for_money else player.chips for name, player in players.items()}
    most = max(map(abs, sizes.values()), default=0) or 1

    def row(name: str, player: Standing) -> Html:
        size, bought = sizes[name], player.best.bought
        detail = f"bought {bought:,}" if night else counted(player.nights, "night")
        won = [signed(player.chips), " chips · "] if for_money else []
        bar = tag(f"i.{'up' if size > 0 else 'down'}", style=f"width:{50 * abs(size) / most:.1f}%")
        return tag(
            "li",
            tag("span.who", tag("b", person(name)), tag("small", won, detail)),
            tag("span.bar", bar),
            tag("strong", signed(size, currency.show(size, signed=True) if for_money else None)),
        )

    if not players:
        yield note("Nobody has played yet.")
        return
    yield tag("ol.results.panel", (row(*player) for player in players.items()))
    if not for_money:
        yield note("In chips, which were not played for money.")
    if night:
        status = book.status(night)
        if status.pots:
            yield note(f"Left in the pot: {counted(status.pots, 'chip')}.")
        if gap := status.difference:
            yield note(
                f"The count is {counted(abs(gap), 'chip')} {'short' if gap > 0 else 'over'}."
            )


def _payments(book: Book) -> Iterator[Html]:
    plan, show = book.settle(), book.currency.show
    rows = [
        tag(
            "li",
            tag(
                "span",
                tag("b", person(due.payer or "The box")),
                " pays ",
                tag("b", person(due.payee or "the box")),
            ),
            tag("strong", show(due.amount)),
        )
        for due in plan.payments
    ]
    yield tag("ul.payments.panel", rows) if rows else note("Nobody owes anything.")
    remarks = ["This settles all nights so far, with expenses and past payments."] * bool(rows)
    remarks += [f"{show(plan.held)} stays held for a pot or a difference."] * (plan.held > 0)
    remarks += ["A night is still open, so these figures will change."] * bool(plan.in_play)
    if remarks:
        yield note(" ".join(remarks))


def _night_chart(book: Book, night: int, players: Mapping[str, Standing]) -> list[Html]:
    moments = book.progress(night)
    if not (moments and players):
        return []
    lines = {name: [0, *(moment.results.get(name, 0) for moment in moments)] for name in players}
    times = ["start", *(moment.time[11:16] for moment in moments)]
    caption = note("Chips won or lost, after each hand, count and ruling.")
    return [*chart(lines, times, lambda chips: f"{chips:+,}" if chips else "0"), caption]


def _season_chart(
    players: Mapping[str, Standing], nights: Sequence[tuple[date, int]], currency: Currency | None
) -> list[Html]:
    def running(player: Standing) -> list[int]:
        won = {result.night: result.net if currency else result.chips for result in player.results}
        return list(accumulate((won.get(night, 0) for _, night in nights), initial=0))

    def show(amount: int) -> str:
        if currency:
            return re.sub(r"\.0+\b", "", currency.show(amount, signed=True))
        return f"{amount:+,}" if amount else "0"

    if not nights:
        return []
    lines = {name: running(player) for name, player in players.items()}
    caption = note(f"{'Money' if currency else 'Chips'} won or lost, night by night.")
    return [*chart(lines, ["start", *(_day(day) for day, _ in nights)], show), caption]


def _corrections(entries: Sequence[EntryLine], hands: list[int]) -> Iterator[Html]:
    """Each mistake, what put it right, and the rulings."""
    corrections = {by for line in entries for by in (line.voided_by, *line.fixed_by)}

    def row(line: EntryLine) -> Html:
        fate = f" · fixed by entry {listed(map(str, line.fixed_by))}" * bool(line.fixed_by)
        fate = f" · voided by entry {line.voided_by}" if line.voided_by else fate
        link = [" ", tag("a", "Replay", href=f"#hand-{line.ruling}")] * (line.ruling in hands)
        return tag(
            "li",
            tag("small", f"Entry {line.entry} · {clock(line.time)}{fate}"),
            tag("s" if fate else "span", line.what),
            link,
        )

    found = [e for e in entries if e.voided_by or e.fixed_by or e.entry in corrections or e.ruling]
    if not found:
        yield note("None. Every entry stands as it was made.")
        return
    yield tag("ul.entries.panel", map(row, found[-MOST_CORRECTIONS:]))
    if len(found) > MOST_CORRECTIONS:
        yield note(f"The latest {MOST_CORRECTIONS} of {len(found):,}.")


def _hands(book: Book, night: int | None) -> tuple[list[int], int, list[Html]]:
    """The hands that fit, how many do not, and the markup. Disputed ones have first claim."""
    lines = book.hands(night=night)
    finished = [line for line in lines if line.ended]
    drawn: dict[int, Html] = {}
    letters = 0
    for line in sorted(finished, key=lambda line: (not line.rulings, -line.hand))[:MOST_HANDS]:
        if letters > MOST_LETTERS:
            break
        drawn[line.hand] = replays.hand(book.replay(line.hand), line)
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
    folded = [
        tag("details.night", tag("summary", _heading(book, number, len(hands))), hands)
        for number, hands in nights.items()
    ]
    hands = folded if len(nights) > 1 else [drawn[hand] for hand in shown]
    return shown, left_out, [note(opening), *notes, *hands]


def _heading(book: Book, night: int, hands: int) -> list[str]:
    about = f" {_day(book.status(night).date)} · {counted(hands, 'hand')}"
    return [tag("b", f"Night {night}"), tag("small", about)]
