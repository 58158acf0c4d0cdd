"""A whole table on one screen, drawn as fully as there is room for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import starmap
from typing import NamedTuple

from rich.text import Text

from cli.session.result import in_unit
from cli.session.view import SeatView, TableView, shows_scores
from cli.terminal.screens.blocks import Block, beside, cropped, fitted, flowed, width_of, wrapped
from cli.terminal.screens.cards import MARKED, held, inline, sentence
from cli.terminal.screens.scene import TITLE, draw_scene
from games.core.names import counted, listed
from games.core.scene import Pot, Wager

WIDEST = 110


@dataclass
class Screen:
    """A table's view, and what the terminal adds to it."""

    view: TableView
    title: str = ""
    # The heading over the viewer's cards, if they are to be shown.
    owner: str = ""
    # The end of the story that must not be missed, such as whom to pay.
    news: Sequence[str] = ()
    # The answer to the last line, and what may be typed next.
    message: list[Text] = field(default_factory=list)
    choices: Sequence[str] = ()
    # What ends a message that does not fit.
    more: str = "…"


class _Detail(NamedTuple):
    # How many rows the story is sure of.
    story: int
    spaced: bool = False
    boxed_scene: bool = False
    boxed_hand: bool = False
    full_seats: bool = False
    laid_out: bool = True
    # How many of the notes on one spot, such as bets, are written out.
    notes: int | None = None


# What gives way first is what a player needs least: the story, then the seats, last the cards.
_DETAILS = (
    _Detail(4, spaced=True, boxed_scene=True, boxed_hand=True, full_seats=True),
    _Detail(2, boxed_scene=True, boxed_hand=True, full_seats=True),
    _Detail(2, boxed_hand=True, full_seats=True),
    _Detail(2, full_seats=True),
    _Detail(1),
    *(_Detail(2, laid_out=False, notes=notes) for notes in (None, 8, 4, 2, 1)),
)
MOST_NEWS = 7
# How many rows the message is sure of.
MESSAGE_ROWS = 6


def middle(view: TableView) -> str:
    return f"{view.stakes.middle} {view.pot:,}"


def draw_table(screen: Screen, width: int, height: int) -> Block:
    """Exactly `height` lines, none wider than `width`."""
    width = min(width, WIDEST) - 2
    news = len(_story(screen.news, width, MOST_NEWS))
    for detail in _DETAILS:
        gap = [Text()] * detail.spaced
        top = [*_heading(screen, width), *_seats(screen, width, detail.full_seats)]
        top += [*_pots(screen.view, width, detail.laid_out), *gap]
        scene = draw_scene(screen.view, width, detail.boxed_scene, detail.laid_out, detail.notes)
        hands = _hands(screen, width, detail.boxed_hand)
        foot = [*hands, *_foot(screen, width, MESSAGE_ROWS)]
        story = max(detail.story, news * (detail is not _DETAILS[-1]))
        room = height - len(top) - len(foot) - story - detail.spaced
        if len(scene) <= room:
            break
    # A longer message takes the rows that the story can spare.
    foot = [*hands, *_foot(screen, width, MESSAGE_ROWS + max(0, room - len(scene)))]
    top += [*cropped(scene, room, "… `look` shows all of the table."), *gap * bool(scene)]
    room = max(0, height - len(top) - len(foot))
    told = _story(screen.view.story, width, room)
    if room > 1 and len(_story(screen.news, width, height)) > room:
        told = [sentence("… `look` tells all of this.", "yellow"), *told[1 - room :]]
    lines = [*top, *[*told, *[Text()] * room][:room], *foot]
    return [Text.assemble(" ", fitted(line, width)) for line in lines[len(lines) - height :]]


def draw_plainly(screen: Screen, width: int) -> Block:
    """The seats, the middle and the hands, whole, with no boxes and no limit on height."""
    facts = (middle(screen.view), *screen.view.facts)
    lines = [
        *wrapped(sentence(" · ".join(facts)), width),
        *_seats(screen, width, full=True),
        *_pots(screen.view, width, full=True),
        *draw_scene(screen.view, width, boxes=False),
        *_hands(screen, width, boxes=False),
    ]
    for line in lines:
        line.rstrip()
    return lines


def _heading(screen: Screen, width: int) -> Block:
    title = Text(f" {screen.title} ", "bold reverse")
    pot = (middle(screen.view), "bold yellow")
    facts = sentence(" · ".join(screen.view.facts), "bold")
    shared = 0 < facts.cell_len < width - title.cell_len - len(pot[0]) - 7
    right = Text.assemble(facts, " · ", pot) if shared else Text.assemble(pot)
    rule = (f" {'─' * (width - title.cell_len - right.cell_len - 2)} ", "dim")
    return [Text.assemble(title, rule, right), *([] if shared else wrapped(facts, width))]


def _wagered(wager: Wager | None) -> str:
    """`in for 20, 15 to call`."""
    if not wager or wager.status == "out":
        return "out" if wager else ""
    if wager.status:
        return "all in" + f" for {wager.chips:,}" * bool(wager.chips)
    parts = {f"in for {wager.chips:,}": wager.chips, f"{wager.to_call:,} to call": wager.to_call}
    return ", ".join(words for words, chips in parts.items() if chips)


def _pots(view: TableView, width: int, full: bool) -> Block:
    """Where there are side pots, each with who may win it. One pot is in the heading already."""

    def told(place: int, pot: Pot) -> Block:
        names = listed(view.seats[seat].name for seat in pot.seats) or "goes back"
        those = names if full and len(names) < width // 2 else counted(len(pot.seats), "player")
        name = f"Pot {place + 1}" if place else "Main pot"
        return [Text.assemble((f"{name}: {pot.chips:,}", "bold yellow"), f" ({those})")]

    return flowed(starmap(told, enumerate(view.pots)), width, 2) if view.pots[1:] else []


def _seats(screen: Screen, width: int, full: bool) -> Block:
    view, role = screen.view, screen.view.stakes.dealer
    unscored = not shows_scores(view)

    def note(seat: SeatView) -> str:
        if view.live:
            return ", ".join(filter(None, (_wagered(seat.wager), seat.note)))
        return (f"{seat.net:+,} " if seat.net else "") + "wins the game" * seat.winner

    def cells(seat: SeatView) -> list[Text]:
        name = Text(seat.name, MARKED if seat.acting else "bold")
        name.truncate(18 if full else 7, overflow="ellipsis")
        name = Text.assemble(("▸" if seat.acting else " ", MARKED), " " * full, name)
        if not full:
            name.append(f" {role[0].upper()}" * seat.dealer, "cyan")
            aside = Text("" if unscored else f"({seat.score})", "dim")
            if wager := seat.wager:
                bet = "out" if wager.status == "out" else f"+{wager.chips}" * bool(wager.chips)
                aside = Text(bet, "red" if wager.status == "all in" else "yellow")
            return [name, Text(f"{seat.stack}"), aside]
        name.append(" (bot)" * (seat.by == "computer"), "dim")
        blank = unscored or seat.wager or (seat.dealer and view.stakes.banked)
        return [
            name,
            Text(role * seat.dealer, "cyan"),
            Text(counted(seat.stack or 0, "chip")),
            Text("" if blank else in_unit(view.score, seat.score), "" if seat.score else "dim"),
            Text(note(seat), "yellow"),
        ]

    columns = [list(column) for column in zip(*map(cells, view.seats), strict=True)]
    for figures in columns[2:4] if full else columns[1:]:
        widest = width_of(figures)
        for figure in figures:
            figure.pad_left(widest - figure.cell_len)
    rows = beside([column for column in columns if width_of(column)], 1 + full)
    if full and len(rows) <= 5:
        return rows
    deep = -(-len(rows) // max(1, (width + 1) // (width_of(rows) + 1)))
    return beside([rows[start : start + deep] for start in range(0, len(rows), deep)], 1)


def _hands(screen: Screen, width: int, boxes: bool) -> Block:
    view = screen.view
    if screen.owner:
        own = view.seats[view.seat]
        title = Text(screen.owner + f": {own.note}" * bool(own.wager and own.note), TITLE)
        playable = {card for each in view.offers if not each.spots for card in each.cards}
        blocks = held(view.cards, playable, boxes)
        if boxes:
            return [title, *flowed(blocks, width, int(len(view.cards) * 6 <= width))]
        return flowed([[title], *blocks], width, 1)
    shown = [(seat.name, seat.cards) for seat in view.seats if seat.cards]
    widest = min(width_of([Text(name) for name, _ in shown]), 12)
    hands = [
        beside([[fitted(Text(name, TITLE), widest)], wrapped(inline(cards), width - widest - 1)], 1)
        for name, cards in shown
    ]
    even = max(map(width_of, hands), default=0)
    return flowed(([fitted(line, even) for line in hand] for hand in hands), width, 3)


def _story(story: Sequence[str], width: int, room: int) -> Block:
    told = story[-room:] if room else []
    lines: Block = []
    for age, words in enumerate(reversed(told)):
        more = wrapped(sentence(words, "dim" if age > 2 else ""), width)
        if lines and len(lines) + len(more) > room:
            break
        lines = more + lines
    return lines


def _foot(screen: Screen, width: int, rows: int) -> Block:
    message = [line for text in screen.message for line in wrapped(text, width)]
    offered = [[sentence(choice, "cyan")] for choice in screen.choices]
    choices = flowed(offered, width, 3)
    if len(choices) > 2:
        choices = flowed(offered, width - 12, 3)
        choices[1].rstrip()
        choices[1:] = [Text.assemble(choices[1], ("  Tab: more", "dim"))]
    return [Text("─" * width, "dim"), *cropped(message, rows, screen.more), *choices]
