"""What a seat may do, as data. A terminal's prompt and a phone's taps are two drawings of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Protocol, Self

from msgspec import Struct

from games.core.cards import Cards
from games.core.scene import Area

if TYPE_CHECKING:
    from games.core.deal import Deal
    from games.core.events import Move

# Stands for the amount in a control's line and label, until the player has picked one.
CHIPS = "{chips}"


class Amount(Struct, frozen=True):
    """The whole numbers that a player may pick from. `marks` are named ones, such as the pot, and
    `step` is how far a nudge moves it."""

    least: int = 1
    most: int | None = None
    marks: tuple[tuple[str, int], ...] = ()
    step: int = 1


class Blank(Struct, frozen=True):
    """A part of a line that is picked from `choices`: a rank, a card, or seats, which may tie.

    Several blanks of seats make one ranking. So each is joined on by `then`, and is passed over if
    one of its seats has been picked already. Their choices are names as a line spells them.
    """

    question: str
    kind: Literal["rank", "card", "seats"]
    choices: tuple[str, ...]
    # The answer that leaves it empty, if it may be left so.
    none: str = ""


class Control(Struct, frozen=True, omit_defaults=True):
    """One way to send a line: pick its `cards` from the hand and its `amount`, then tap its
    `spots` in order. With no spots it is a button."""

    line: str
    label: str
    cards: Cards = ()
    amount: Amount | None = None
    # Keys of the scene's spots, and the one area they lie in where others have the same keys.
    spots: tuple[str, ...] = ()
    area: int | None = None
    # Where several controls use one spot, the player first chooses one of the game's `tools`.
    tool: str = ""
    # What is picked next, and added to the line.
    blanks: tuple[Blank, ...] = ()
    # `main` for the usual thing to do, `call` for a shout, `rare` for what is seldom wanted.
    tone: Literal["", "main", "call", "rare"] = ""
    # Small print under the label.
    note: str = ""
    # What a prompt lists in place of the line, for many controls of one pattern: `lift RANK`.
    form: str = ""
    # Whether the line is a step in a draft, not a move.
    draft: bool = False

    @property
    def verb(self) -> str:
        return self.line.partition(" ")[0]

    @property
    def example(self) -> str:
        """The line, with the least amount if it takes one."""
        return self.line.replace(CHIPS, str(self.amount.least)) if self.amount else self.line


class Tool(Struct, frozen=True):
    """What a tap on a spot does. `lit` marks the spots that it can be used on, and `miss` is
    said to whoever taps any other."""

    name: str
    hint: str
    lit: bool = False
    miss: str = ""


class Draft(Protocol):
    """A move that one player builds in private, step by step. It is immutable and unrecorded.

    Phones send `move CARD from SPOT ... to SPOT`, where a spot may also be `hand` or `new`.
    """

    # Lines of help, the verbs of the steps, and a few steps for a prompt to list.
    help: ClassVar[str]
    verbs: ClassVar[Mapping[str, str]]
    examples: ClassVar[tuple[str, ...]]

    @classmethod
    def of(cls, view: Deal[Any], seat: int) -> Self:
        """A draft with nothing moved yet, or a refusal if the seat may not begin one."""

    @classmethod
    def takes(cls, line: str, begun: bool) -> bool:
        """Whether a typed line is a step, in a draft that has begun or as the start of one."""

    @property
    def changed(self) -> bool: ...

    @property
    def hand(self) -> Cards:
        """The cards that are still held."""

    @property
    def laid(self) -> Cards:
        """The cards that have left the hand."""

    @property
    def problems(self) -> tuple[str, ...]:
        """All that stands in the way of committing, in sentences."""

    @property
    def areas(self) -> tuple[Area, ...]:
        """The table as the draft leaves it."""

    def controls(self) -> list[Control]:
        """The steps on offer, besides moving cards and starting again."""

    def after(self, line: str) -> Self:
        """The draft after one more step, or a refusal."""

    def commit(self) -> Move:
        """The move that it comes to, or a refusal that gives its problems."""


class Gesture(NamedTuple):
    """Something that everyone sees a seat do. It reads on from the name: `Ann yawns`."""

    seat: int
    act: str


class Signals(Protocol):
    """Computer players who act in real time, and share secret signals with people."""

    def secret(self, seat: int) -> str:
        """The signal of this seat's team. Show it to them alone."""

    def signal(self, seat: int, bluff: bool = False) -> Gesture:
        """A person gives their team's signal or, as a bluff, makes another gesture."""

    def tick(
        self, seconds: float, views: Mapping[int, Deal[Any]]
    ) -> tuple[list[Gesture], Move | None]:
        """Let time pass, given each computer seat's view. Gives their gestures and one move."""
