"""The middle of the table, for any game: with boxed cards, or inline where room is short."""

from collections.abc import Callable

from rich.text import Text

from cli.session.view import TableView
from cli.terminal.screens.blocks import Block, beside, fitted, flowed, width_of, wrapped
from cli.terminal.screens.cards import MARKED, boxed, face, inline
from games.core.scene import Area, Bet, Spot

TITLE = "bold cyan"
STAKE = "yellow"
# A bet against a spot lies under a penny.
PENNY, COPPER = "•", "magenta"
Notes = Callable[[Spot], Block]


def draw_scene(
    view: TableView, width: int, boxes: bool, laid_out: bool = False, most: int | None = None
) -> Block:
    """The areas, with at `most` so many notes on a spot. `laid_out` draws a layout as it lies,
    even where other cards go without their boxes."""

    def chips(bet: Bet) -> Text:
        against = (PENNY if laid_out else " against") * bet.against
        return Text(
            f"{view.seats[bet.seat].name} {bet.chips}{against}", COPPER if against else STAKE
        )

    def notes(spot: Spot) -> Block:
        found = [Text(note, STAKE) for note in spot.notes]
        found += [chips(bet) for bet in view.bets if bet.spot == spot.key]
        if most is None or len(found) <= most:
            return found
        return [*found[:most], Text(f"{len(found) - most} more", STAKE)]

    def draw(area: Area) -> Block:
        if area.shape != "layout":
            return _area(area, width, boxes, notes)
        if not laid_out:
            return _brief_layout(area, width, notes)
        return _layout(area, width, notes, view)

    return flowed(map(draw, view.areas), width, 2 if boxes else 3)


def _area(area: Area, width: int, boxes: bool, notes: Notes) -> Block:
    spots = [spot for row in area.rows for spot in row if spot]
    title = Text(area.title, TITLE)
    if not spots:
        return []
    if area.shape == "grid":
        rows = [_grid_row(row, boxes) for row in area.rows if any(row)]
        lines = [line for row in rows for line in row]
        return [fitted(title, max(width_of(lines), 12)), *lines]
    if boxes and any(spot.cards for spot in spots):
        return [title, *flowed((_boxed_spot(spot, width, notes(spot)) for spot in spots), width, 1)]
    blocks = [wrapped(_inline_spot(spot, notes(spot)), width) for spot in spots]
    return [title, *flowed(blocks, width, 2)] if boxes else flowed([[title], *blocks], width, 2)


def _boxed_spot(spot: Spot, width: int, notes: Block) -> Block:
    # A label that lines use, such as a meld's number, goes in front where it is easy to find.
    keyed = bool(spot.key) and spot.key == spot.label
    cards = boxed(spot.cards, spot.marked)
    if keyed:
        cards = beside([[Text(), Text(f" {spot.label}", "cyan")], cards], 0)
    if width_of(cards) > width:
        return wrapped(_inline_spot(spot, notes), width)
    room = max(width_of(cards), min(len(spot.label), 14))
    label = [] if keyed or not spot.label else [Text(spot.label.center(room))]
    below = [line for note in notes for line in wrapped(note, max(room, 24))]
    for line in below if label else ():
        line.pad_left(max(0, room - line.cell_len) // 2)
    return [*cards, *(fitted(line, room) for line in label), *below]


def _inline_spot(spot: Spot, notes: Block) -> Text:
    label = Text(f"{spot.label}:" if spot.cards else spot.label, "cyan" if spot.key else "")
    parts = (
        label if spot.label else None,
        inline(spot.cards, spot.marked),
        Text.assemble("(", Text(", ").join(notes), ")", style=STAKE) if notes else None,
    )
    return Text(" ").join(part for part in parts if part)


def _grid_row(row: tuple[Spot | None, ...], boxes: bool) -> Block:
    def cell(spot: Spot | None) -> Block:
        if not spot:
            return [Text(" " * 5)]
        if boxes:
            return boxed(spot.cards, spot.marked, spot.label)
        label = (f"{spot.label:>2} " if spot.label else "", MARKED if spot.marked else "dim")
        return [Text.assemble(label, fitted(inline(spot.cards) or Text("··", "dim"), 4))]

    return beside([cell(spot) for spot in row], 0)


def _layout(area: Area, width: int, notes: Notes, view: TableView) -> Block:
    """Each column is centred, which puts a spot that has a column to itself between the rows."""
    inner = min(width // len(area.rows[0]), 14) - 2

    def bets(spot: Spot) -> Block:
        return [line for note in notes(spot) for line in wrapped(note, inner)]

    def cell(spot: Spot, depth: int) -> Block:
        name, gone = inline(spot.cards), (spot.label, "cyan" if view.case.get(spot.key) else "dim")
        rule = "─" * (inner - name.cell_len - len(spot.label))
        top = Text.assemble(("╭", "dim"), name, (rule, "dim"), gone, ("╮", "dim"))
        lines = [*bets(spot), *[Text()] * depth][:depth]
        inside = (Text.assemble(("│", "dim"), fitted(line, inner), ("│", "dim")) for line in lines)
        return [top, *inside, Text(f"╰{'─' * inner}╯", "dim")]

    depths = [max([1, *(len(bets(spot)) for spot in row if spot)]) for row in area.rows]
    columns = [
        [
            line
            for spot, depth in zip(column, depths, strict=True)
            if spot
            for line in cell(spot, depth)
        ]
        for column in zip(*area.rows, strict=True)
    ]
    height = max(map(len, columns))
    columns = [[*[Text()] * ((height - len(column)) // 2), *column] for column in columns]
    if any(bet.against for bet in view.bets):
        columns[-1].append(Text(f" {PENNY} against", COPPER))
    return beside(columns, 0)


def _brief_layout(area: Area, width: int, notes: Notes) -> Block:
    def cell(spot: Spot | None) -> Text:
        if not spot:
            return Text()
        return Text.assemble(fitted(inline(spot.cards), 3), (spot.label, "dim"))

    column = min(width // len(area.rows[0]), 12)
    rows = [Text().join(fitted(cell(spot), column) for spot in row) for row in area.rows]
    bets = Text("  ").join(
        Text.assemble(face(spot.cards[0]), ": ", Text(", ").join(found))
        for row in area.rows
        for spot in row
        if spot and (found := notes(spot))
    )
    return [*rows, *wrapped(bets, width)]
