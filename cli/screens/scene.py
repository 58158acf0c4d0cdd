"""The middle of the table, for any game: with boxed cards, or inline where room is short."""

from msgspec.structs import replace
from rich.text import Text

from cli.screens.blocks import Block, beside, fitted, flowed, width_of, wrapped
from cli.screens.cards import MARKED, boxed, face, inline
from games.core.scene import Area, Scene, Spot

TITLE = "bold cyan"
STAKE = "yellow"
# A bet against a rank lies under a penny.
AGAINST, PENNY, COPPER = " against", "•", "magenta"


def draw_scene(scene: Scene, width: int, boxes: bool, laid_out: bool = False) -> Block:
    """`laid_out` draws a layout as it lies, even where other cards go without their boxes."""
    areas = (_area(a, width, laid_out if a.shape == "layout" else boxes) for a in scene.areas)
    return flowed(areas, width, 2 if boxes else 3)


def abridged(scene: Scene, most: int | None) -> Scene:
    """The scene with at most so many notes on a spot, and a count of the rest."""

    def cut(spot: Spot | None) -> Spot | None:
        if not spot or most is None or len(spot.notes) <= most:
            return spot
        return replace(spot, notes=(*spot.notes[:most], f"{len(spot.notes) - most} more"))

    areas = (replace(a, rows=tuple(tuple(map(cut, row)) for row in a.rows)) for a in scene.areas)
    return replace(scene, areas=tuple(areas))


def _area(area: Area, width: int, boxes: bool) -> Block:
    spots = [spot for row in area.rows for spot in row if spot]
    title = Text(area.title, TITLE)
    if not spots:
        return []
    if area.shape == "layout":
        return _layout(area, width) if boxes else _brief_layout(area, spots, width)
    if area.shape == "grid":
        rows = [_grid_row(row, boxes) for row in area.rows if any(row)]
        lines = [line for row in rows for line in row]
        return [fitted(title, max(width_of(lines), 12)), *lines]
    if boxes and any(spot.cards for spot in spots):
        return [title, *flowed((_boxed_spot(spot, width) for spot in spots), width, 1)]
    blocks = [wrapped(_inline_spot(spot), width) for spot in spots]
    return [title, *flowed(blocks, width, 2)] if boxes else flowed([[title], *blocks], width, 2)


def _boxed_spot(spot: Spot, width: int) -> Block:
    # A label that lines use, such as a meld's number, goes in front where it is easy to find.
    keyed = bool(spot.key) and spot.key == spot.label
    cards = boxed(spot.cards, spot.marked)
    if keyed:
        cards = beside([[Text(), Text(f" {spot.label}", "cyan")], cards], 0)
    if width_of(cards) > width:
        return wrapped(_inline_spot(spot), width)
    room = max(width_of(cards), min(len(spot.label), 14))
    label = [] if keyed or not spot.label else [Text(spot.label.center(room))]
    notes = [line for note in spot.notes for line in wrapped(Text(note, STAKE), max(room, 24))]
    return [*cards, *(fitted(line, room) for line in label), *notes]


def _inline_spot(spot: Spot) -> Text:
    label = Text(f"{spot.label}:" if spot.cards else spot.label, "cyan" if spot.key else "")
    parts = (
        label if spot.label else None,
        inline(spot.cards, spot.marked),
        Text(f"({', '.join(spot.notes)})", STAKE) if spot.notes else None,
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


def _layout(area: Area, width: int) -> Block:
    """Each column is centred, which puts a spot that has a column to itself between the rows."""
    inner = min(width // len(area.rows[0]), 14) - 2

    def bets(spot: Spot) -> Block:
        return [line for note in spot.notes for line in wrapped(_bet(note), inner)]

    def cell(spot: Spot, depth: int) -> Block:
        name, case = inline(spot.cards), (spot.label, "dim" if spot.label[:1] == "0" else "cyan")
        rule = "─" * (inner - name.cell_len - len(spot.label))
        top = Text.assemble(("╭", "dim"), name, (rule, "dim"), case, ("╮", "dim"))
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
    notes = (note for row in area.rows for spot in row if spot for note in spot.notes)
    if any(note.endswith(AGAINST) for note in notes):
        columns[-1].append(Text(f" {PENNY}{AGAINST}", COPPER))
    return beside(columns, 0)


def _bet(note: str) -> Text:
    if note.endswith(AGAINST):
        return Text(note.removesuffix(AGAINST) + PENNY, COPPER)
    return Text(note, STAKE)


def _brief_layout(area: Area, spots: list[Spot], width: int) -> Block:
    def cell(spot: Spot | None) -> Text:
        if not spot:
            return Text()
        return Text.assemble(fitted(inline(spot.cards), 3), (spot.label, "dim"))

    column = min(width // len(area.rows[0]), 12)
    rows = [Text().join(fitted(cell(spot), column) for spot in row) for row in area.rows]
    bets = Text("  ").join(
        Text.assemble(face(spot.cards[0]), ": ", (", ".join(spot.notes), STAKE))
        for spot in spots
        if spot.notes
    )
    return [*rows, *wrapped(bets, width)]
