"""A whole table on one screen, drawn as fully as there is room for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.text import Text

from cli.screens.blocks import Block, beside, cropped, fitted, flowed, width_of, wrapped
from cli.screens.cards import MARKED, condensed, held, inline, sentence
from cli.screens.scene import TITLE, abridged, draw_scene
from games.core.cards import Cards
from games.core.deal import Deal
from games.core.game import Game
from games.core.names import counted
from games.core.scene import Scene

WIDEST = 110


class Seat(NamedTuple):
    name: str
    stack: int
    score: int
    note: str = ""
    dealer: bool = False
    acting: bool = False
    computer: bool = False


@dataclass
class Picture:
    title: str
    game: Game[Any]
    pot: int
    seats: Sequence[Seat]
    scene: Scene
    story: Sequence[str] = ()
    # The end of the story that must not be missed, such as whom to pay.
    news: Sequence[str] = ()
    # The hands that may be seen, by their owners' names.
    hands: Sequence[tuple[str, Cards]] = ()
    # Whether the one hand is that of the only person here.
    yours: bool = False
    playable: Collection[str] = ()
    # The answer to the last line, and what may be typed next.
    message: Sequence[Text] = ()
    choices: Sequence[str] = ()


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


def has_bank(game: Game[Any]) -> bool:
    """Whether bets are made against the dealer, where other games have a pot."""
    return all(rule.name != "ante" for rule in game.house_rules)


def middle(game: Game[Any], chips: int) -> str:
    return f"{'Staked' if has_bank(game) else 'Pot'} {chips:,}"


def seats_of(
    view: Deal[Any], scene: Scene, acting: Collection[int] = (), bots: Collection[str] = ()
) -> list[Seat]:
    notes = scene.seats or ("",) * len(view.names)
    return [
        Seat(
            name,
            view.stack(s) or 0,
            view.scores[s],
            notes[s],
            s == view.dealer,
            s in acting,
            name in bots,
        )
        for s, name in enumerate(view.names)
    ]


def draw_table(picture: Picture, width: int, height: int) -> Block:
    """Exactly `height` lines, none wider than `width`."""
    width = min(width, WIDEST) - 2
    news = len(_story(picture.news, width, MOST_NEWS))
    for detail in _DETAILS:
        gap = [Text()] * detail.spaced
        top = [*_heading(picture, width), *_seats(picture, width, detail.full_seats), *gap]
        shortened = abridged(picture.scene, detail.notes)
        scene = draw_scene(shortened, width, detail.boxed_scene, detail.laid_out)
        foot = [*_hands(picture, width, detail.boxed_hand), *_foot(picture, width)]
        story = max(detail.story, news * (detail is not _DETAILS[-1]))
        room = height - len(top) - len(foot) - story - detail.spaced
        if len(scene) <= room:
            break
    top += [*cropped(scene, room, "… `look` shows all of the table."), *gap * bool(scene)]
    room = max(0, height - len(top) - len(foot))
    told = _story(picture.story, width, room)
    if room > 1 and len(_story(picture.news, width, height)) > room:
        told = [sentence("… `look` tells all of this.", "yellow"), *told[1 - room :]]
    lines = [*top, *[*told, *[Text()] * room][:room], *foot]
    return [Text.assemble(" ", fitted(line, width)) for line in lines[len(lines) - height :]]


def draw_plainly(picture: Picture, width: int) -> Block:
    """The seats, the middle and the hands, whole, with no boxes and no limit on height."""
    facts = (middle(picture.game, picture.pot), *picture.scene.facts)
    lines = [
        *wrapped(sentence(" · ".join(facts)), width),
        *_seats(picture, width, full=True),
        *draw_scene(picture.scene, width, boxes=False),
        *_hands(picture, width, boxes=False),
    ]
    for line in lines:
        line.rstrip()
    return lines


def _heading(picture: Picture, width: int) -> Block:
    title = Text(f" {picture.title} ", "bold reverse")
    pot = (middle(picture.game, picture.pot), "bold yellow")
    facts = sentence(" · ".join(picture.scene.facts), "bold")
    shared = 0 < facts.cell_len < width - title.cell_len - len(pot[0]) - 7
    right = Text.assemble(facts, " · ", pot) if shared else Text.assemble(pot)
    rule = (f" {'─' * (width - title.cell_len - right.cell_len - 2)} ", "dim")
    return [Text.assemble(title, rule, right), *([] if shared else wrapped(facts, width))]


def _seats(picture: Picture, width: int, full: bool) -> Block:
    bank = has_bank(picture.game)
    role = "banker" if bank else "dealer"

    def score(seat: Seat) -> str:
        if bank:
            return "" if seat.dealer else f"{counted(seat.score, 'bet')} won"
        return counted(seat.score, picture.game.score.removesuffix("s"))

    def cells(seat: Seat) -> list[Text]:
        name = Text(seat.name, MARKED if seat.acting else "bold")
        name.truncate(18 if full else 7, overflow="ellipsis")
        name = Text.assemble(("▸" if seat.acting else " ", MARKED), " " * full, name)
        if not full:
            name.append(f" {role[0].upper()}" * seat.dealer, "cyan")
            return [name, Text(f"{seat.stack}"), Text(f"({seat.score})", "dim")]
        name.append(" (bot)" * seat.computer, "dim")
        return [
            name,
            Text(role * seat.dealer, "cyan"),
            Text(counted(seat.stack, "chip")),
            Text(score(seat), "" if seat.score else "dim"),
            Text("" if seat.note == role else seat.note, "yellow"),
        ]

    columns = [list(column) for column in zip(*map(cells, picture.seats), strict=True)]
    for figures in columns[2:4] if full else columns[1:]:
        widest = width_of(figures)
        for figure in figures:
            figure.pad_left(widest - figure.cell_len)
    rows = beside([column for column in columns if width_of(column)], 1 + full)
    if full and len(rows) <= 5:
        return rows
    deep = -(-len(rows) // max(1, (width + 1) // (width_of(rows) + 1)))
    return beside([rows[start : start + deep] for start in range(0, len(rows), deep)], 1)


def _hands(picture: Picture, width: int, boxes: bool) -> Block:
    if len(picture.hands) == 1:
        name, cards = picture.hands[0]
        title = Text("Your hand" if picture.yours else f"{name}'s hand", TITLE)
        blocks = held(cards, picture.playable, boxes)
        if boxes:
            return [title, *flowed(blocks, width, int(len(cards) * 6 <= width))]
        return flowed([[title], *blocks], width, 1)
    widest = min(width_of([Text(name) for name, _ in picture.hands]), 12)
    hands = [
        beside([[fitted(Text(name, TITLE), widest)], wrapped(inline(cards), width - widest - 1)], 1)
        for name, cards in picture.hands
    ]
    even = max(map(width_of, hands), default=0)
    return flowed(([fitted(line, even) for line in hand] for hand in hands), width, 3)


def _story(story: Sequence[str], width: int, room: int) -> Block:
    told = condensed(story)[-room:] if room else []
    lines: Block = []
    for age, words in enumerate(reversed(told)):
        more = wrapped(sentence(words, "dim" if age > 2 else ""), width)
        if lines and len(lines) + len(more) > room:
            break
        lines = more + lines
    return lines


def _foot(picture: Picture, width: int) -> Block:
    message = [line for text in picture.message for line in wrapped(text, width)]
    offered = [[sentence(choice, "cyan")] for choice in picture.choices]
    choices = flowed(offered, width, 3)
    if len(choices) > 2:
        choices = flowed(offered, width - 12, 3)
        choices[1].rstrip()
        choices[1:] = [Text.assemble(choices[1], ("  Tab: more", "dim"))]
    return [Text("─" * width, "dim"), *cropped(message, 6), *choices]
