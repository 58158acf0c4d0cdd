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
    pot: int
    # What a score counts, such as `deals`.
    score: str
    seats: Sequence[Seat]
    scene: Scene
    story: Sequence[str] = ()
    # The hands that may be seen, by their owners' names.
    hands: Sequence[tuple[str, Cards]] = ()
    playable: Collection[str] = ()
    # The answer to the last line, and what may be typed next.
    message: Sequence[Text] = ()
    choices: Sequence[str] = ()


class _Detail(NamedTuple):
    spaced: bool
    boxed_scene: bool
    boxed_hand: bool
    full_seats: bool
    story: int
    # How many of the notes on one spot, such as bets, are written out.
    notes: int | None = None


_DETAILS = (
    _Detail(True, True, True, True, 4),
    _Detail(False, True, True, True, 3),
    _Detail(False, True, False, True, 3),
    _Detail(False, False, True, True, 3),
    _Detail(False, False, False, True, 2),
    _Detail(False, False, False, False, 2),
    *(_Detail(False, False, False, False, 2, notes) for notes in (8, 4, 2, 1)),
)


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
    for detail in _DETAILS:
        gap = [Text()] * detail.spaced
        top = [*_heading(picture, width), *_seats(picture, width, detail.full_seats), *gap]
        scene = draw_scene(abridged(picture.scene, detail.notes), width, detail.boxed_scene)
        foot = [*_hands(picture, width, detail.boxed_hand), *_foot(picture, width)]
        room = height - len(top) - len(foot) - detail.story - detail.spaced
        if len(scene) <= room:
            break
    top += [*cropped(scene, room, "… `look` shows all of the table."), *gap * bool(scene)]
    room = max(0, height - len(top) - len(foot))
    lines = [*top, *[*_story(picture.story, width, room), *[Text()] * room][:room], *foot]
    return [Text.assemble(" ", fitted(line, width)) for line in lines[len(lines) - height :]]


def draw_plainly(picture: Picture, width: int) -> Block:
    """The seats, the middle and the hands, whole, with no boxes and no limit on height."""
    lines = [
        *wrapped(sentence(" · ".join((f"Pot {picture.pot:,}", *picture.scene.facts))), width),
        *_seats(picture, width, full=True),
        *draw_scene(picture.scene, width, boxes=False),
        *_hands(picture, width, boxes=False),
    ]
    for line in lines:
        line.rstrip()
    return lines


def _heading(picture: Picture, width: int) -> Block:
    title, pot = Text(f" {picture.title} ", "bold reverse"), (f"Pot {picture.pot:,}", "bold yellow")
    facts = sentence(" · ".join(picture.scene.facts), "bold")
    shared = 0 < facts.cell_len < width - title.cell_len - len(pot[0]) - 7
    right = Text.assemble(facts, " · ", pot) if shared else Text.assemble(pot)
    rule = (f" {'─' * (width - title.cell_len - right.cell_len - 2)} ", "dim")
    return [Text.assemble(title, rule, right), *([] if shared else wrapped(facts, width))]


def _seats(picture: Picture, width: int, full: bool) -> Block:
    def cells(seat: Seat) -> list[Text]:
        name = Text(seat.name, MARKED if seat.acting else "bold")
        name.truncate(18 if full else 7, overflow="ellipsis")
        name = Text.assemble(("▸" if seat.acting else " ", MARKED), " " * full, name)
        if not full:
            name.append(" D" * seat.dealer, "cyan")
            return [name, Text(f"{seat.stack}"), Text(f"({seat.score})", "dim")]
        name.append(" (bot)" * seat.computer, "dim")
        return [
            name,
            Text("dealer" * seat.dealer, "cyan"),
            Text(counted(seat.stack, "chip")),
            Text(counted(seat.score, picture.score.removesuffix("s")), "" if seat.score else "dim"),
            Text(seat.note, "yellow"),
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
        title = Text(f"{name}'s hand", TITLE)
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
    choices = flowed(([sentence(choice, "cyan")] for choice in picture.choices), width - 12, 3)
    if len(choices) > 2:
        choices[1].rstrip()
        choices[1:] = [Text.assemble(choices[1], ("  Tab: more", "dim"))]
    return [Text("─" * width, "dim"), *cropped(message, 6), *choices]
