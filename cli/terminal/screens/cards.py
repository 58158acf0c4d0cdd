"""Cards as they are drawn. Black suits take the terminal's own ink, so they read on any ground."""

from collections.abc import Collection, Iterable, Sequence

from rich.text import Text

from cli.host import safe
from cli.terminal.screens.blocks import Block
from games.core.cards import JOKER, RANKS, UNKNOWN, show, suit

MARKED = "bold green"


def face(card: str) -> Text:
    if card == UNKNOWN:
        return Text("??", "blue")
    joker, _, meaning = card.partition("=")
    if joker == JOKER:
        stands_for = meaning if meaning in (*RANKS, "") else show(meaning)
        return Text(f"{JOKER}={stands_for}".rstrip("="), "bold magenta")
    return Text(show(card), "bold red" if suit(card) in ("H", "D") else "bold")


def inline(cards: Iterable[str], marked: bool = False) -> Text:
    """Brackets mark cards, so that the mark survives without colour."""
    faces = Text(" ").join(map(face, cards))
    return Text.assemble(("[", MARKED), faces, ("]", MARKED)) if marked else faces


def boxed(cards: Sequence[str], marked: bool = False, foot: str = "") -> Block:
    """Cards that touch, three lines high. With none, it is an empty place."""
    faces = [Text("░░░", "blue") if card == UNKNOWN else face(card) for card in cards] or [Text()]
    faces = [Text.assemble(" " * (3 - each.cell_len), each) for each in faces]
    top, bottom, rule, side = ("┏━┓", "┗━┛", "━", "┃") if marked else ("╭┬╮", "╰┴╯", "─", "│")
    ink, spans = MARKED if marked else "dim", [each.cell_len for each in faces]
    upper = top[1].join(rule * span for span in spans)
    lower = bottom[1].join(foot.center(span, rule) for span in spans)
    edge = Text.assemble((side, ink))
    return [
        Text(top[0] + upper + top[2], ink),
        Text.assemble(edge, edge.join(faces), edge),
        Text(bottom[0] + lower + bottom[2], ink),
    ]


def held(cards: Sequence[str], playable: Collection[str], boxes: bool) -> list[Block]:
    """A hand card by card, with those that may be played standing out, unless they all may."""
    playable = () if set(cards) <= set(playable) else playable
    if boxes:
        return [boxed([card], card in playable) for card in cards]
    return [[inline([card], card in playable)] for card in cards]


def sentence(words: str, style: str = "") -> Text:
    """Prose with its cards in their colours, and what may be typed picked out."""
    text = Text(safe(words), style)
    text.highlight_regex(r"(?:10|[2-9JQKA])?[♥♦]", "red")
    text.highlight_regex(r"`[^`]+`", "cyan")
    return text
