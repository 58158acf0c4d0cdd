"""Poker's house rules, and the kinds of value that they take."""

from games.betting.limits import LIMITS
from games.core.cards import RANKS
from games.core.house import Choice, House, HouseRule, Number, YesNo
from games.core.shares import MOST_CHIPS
from games.core.words import as_number

_CHIPS, _SWITCH = Number("", 0, ""), YesNo("", False, "")
# For a game whose limit depends on its number of draws.
USUAL = "usual"


class BlindsRule(HouseRule[list[int]], frozen=True):
    def takes(self) -> str:
        return "the small blind and then the big, such as 1/2"

    def parse(self, text: str) -> list[int] | None:
        parts = [as_number(part.strip()) for part in text.split("/")]
        return [part for part in parts if part is not None] if None not in parts else None

    def allows(self, value: object) -> bool:
        if not (isinstance(value, list) and len(value) == 2 and all(map(_CHIPS.allows, value))):
            return False
        return bool(value[0] <= value[1] > 0)

    def write(self, value: list[int]) -> str:
        return "/".join(map(str, value))


class ForcedBet(HouseRule[int], frozen=True):
    """A forced bet that is off, on at its usual size (`yes`), or on at a given size."""

    def takes(self) -> str:
        return f"yes, no or a whole number up to {MOST_CHIPS:,}"

    def parse(self, text: str) -> int | None:
        return as_number(text) if text[:1].isdecimal() else _SWITCH.parse(text)

    def allows(self, value: object) -> bool:
        return _SWITCH.allows(value) or _CHIPS.allows(value)

    def write(self, value: int) -> str:
        return _SWITCH.write(value) if isinstance(value, bool) else str(value)


class Ranks(HouseRule[list[str]], frozen=True):
    def takes(self) -> str:
        return "none, or ranks such as 2,J"

    def parse(self, text: str) -> list[str] | None:
        words = text.upper().replace(",", " ").split()
        ranks = {"10" if word == "T" else word for word in words} - {"NO", "NONE"}
        return [rank for rank in RANKS if rank in ranks] if ranks <= set(RANKS) else None

    def allows(self, value: object) -> bool:
        return isinstance(value, list) and all(rank in RANKS for rank in value)

    def write(self, value: list[str]) -> str:
        return ",".join(value) or "none"


class Draws(HouseRule[int], frozen=True):
    def takes(self) -> str:
        return "1 or 3"

    def parse(self, text: str) -> int | None:
        return as_number(text)

    def allows(self, value: object) -> bool:
        return type(value) is int and value in (1, 3)


WILD = Ranks("wild", [], "Ranks that stand for any card, such as 2,J.")
DRAWS = Draws("draws", 1, "One draw, usually with no limit, or three, with a fixed limit.")


def _limit(usual: str) -> Choice:
    effect = "How much may be bet: none, pot or fixed."
    return Choice("limit", usual, effect, choices=tuple(dict.fromkeys((*LIMITS, usual))))


def _blinds(effect: str) -> BlindsRule:
    return BlindsRule("blinds", [1, 2], effect, follows="blinds")


def with_blinds(limit: str, *more: HouseRule[list[str]] | Draws) -> House:
    return (
        _limit(limit),
        _blinds("The small blind and the big, which is also the smallest bet."),
        Number("ante", 0, "What each player pays before the blinds.", follows="ante"),
        ForcedBet("big-blind-ante", False, "The big blind antes for all: yes, or how much."),
        ForcedBet("straddle", False, "A third blind: yes for twice the big one, or more."),
        *more,
    )


STUD: House = (
    _limit("fixed"),
    _blinds("Stud posts none, but the big blind sets the smallest bet."),
    Number("ante", 1, "What each player pays before the deal.", follows="ante"),
    Number(
        "bring-in",
        1,
        "The forced bet of the worst card showing, up to the smallest bet.",
        follows="small blind",
    ),
    WILD,
)
