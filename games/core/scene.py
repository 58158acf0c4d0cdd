"""How a table lies, in terms that any face can draw without knowing the game."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct


class Spot(Struct, frozen=True):
    """Cards lying together. `??` is face down, `7?` a bare rank, `JK=7H` a joker standing in."""

    cards: tuple[str, ...] = ()
    label: str = ""
    notes: tuple[str, ...] = ()
    # The word by which lines name this spot, such as a rank, a slot or a meld's number.
    key: str = ""
    marked: bool = False
    # Whether these cards no longer count, and may be drawn smaller.
    beaten: bool = False


class Area(Struct, frozen=True):
    """A part of the table. A `row` wraps, a `grid` keeps its columns, and a `layout` is a grid
    to bet on. None is a gap."""

    title: str
    rows: tuple[tuple[Spot | None, ...], ...]
    shape: Literal["row", "grid", "layout"] = "row"
    # Whether its cards matter less than the rest, and the seat whose area it is, if any.
    small: bool = False
    seat: int = -1
    # Whether its cards decide the hand, and so are drawn largest where there is room.
    deciding: bool = False
    # Whether its cards follow the hands in the pack, in order, so that a phone can check them.
    follows_hands: bool = False


class Bet(Struct, frozen=True):
    """A seat's chips on the spot with this key."""

    seat: int
    spot: str
    chips: int
    against: bool = False


class Pot(Struct, frozen=True):
    """The main pot or a side pot, and the seats that may win it."""

    chips: int
    seats: tuple[int, ...]


class Wager(Struct, frozen=True):
    """What a seat has bet, and what it must add to call."""

    chips: int
    to_call: int = 0
    status: Literal["", "all in", "out"] = ""


class Scene(Struct, frozen=True):
    """All but the hands, stacks, scores and pot, which every game has alike."""

    areas: tuple[Area, ...] = ()
    # Short things to keep in mind, such as `Trumps ♥`.
    facts: tuple[str, ...] = ()
    # A few words beside each seat's name, such as `2 tricks`.
    seats: tuple[str, ...] = ()
    bets: tuple[Bet, ...] = ()
    # For the spots of a layout, by key, how many of the four cards have gone.
    case: dict[str, int] = {}
    # One more fact, which nobody should miss.
    notice: str = ""
    # The seats that have passed, folded or are done, and so are not waited for.
    resting: tuple[int, ...] = ()
    # Where players bet into a pot: its parts, the main pot first, and a wager for each seat.
    pots: tuple[Pot, ...] = ()
    wagers: tuple[Wager, ...] = ()


def piled(bets: Sequence[Bet], viewer: int) -> list[Bet]:
    """Bets as they are drawn. On a spot with more than three, all but the viewer's make one pile
    for each side, whose seat is -1."""
    crowds, piles = Counter(bet.spot for bet in bets), Counter[tuple[str, bool]]()
    single = []
    for bet in bets:
        if crowds[bet.spot] > 3 and bet.seat != viewer:
            piles[bet.spot, bet.against] += bet.chips
        else:
            single.append(bet)
    return [Bet(-1, spot, chips, side) for (spot, side), chips in sorted(piles.items())] + single
