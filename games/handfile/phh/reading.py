"""From the fields of a PHH hand to its record, with every amount a whole number."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from games.core.cards import PACK, UNKNOWN, Cards
from games.core.errors import Unreadable
from games.core.names import LONGEST_NAME, listed, printable

MOST_ACTIONS = 1_000
LARGEST_AMOUNT = 10**12
# Each code's game and limit, and its number of draws where the game has a choice.
CODES = {
    "NT": ("holdem", "none", 0),
    "FT": ("holdem", "fixed", 0),
    "NS": ("short-deck", "none", 0),
    "PO": ("omaha", "pot", 0),
    "FO/8": ("omaha-8", "fixed", 0),
    "F7S": ("stud", "fixed", 0),
    "F7S/8": ("stud-8", "fixed", 0),
    "FR": ("razz", "fixed", 0),
    "N2L1D": ("deuce-seven", "none", 1),
    "F2L3D": ("deuce-seven", "fixed", 3),
    "FB": ("badugi", "fixed", 0),
}
STUDS = ("F7S", "F7S/8", "FR")
SPELT = {card: card.replace("10", "T")[0] + card[-1].lower() for card in PACK} | {UNKNOWN: "??"}
_CARDS = {text.upper(): card for card, text in SPELT.items()}
_ACTION = re.compile(
    r"d dh p(?P<dh>\d\d?) (\S+)|d (?P<db>db) (\S+)|p(\d\d?) (?:(f|cc|pb)|(cbr|sd|sm)(?: (\S+))?)"
)
_AMOUNT = re.compile(r"\d{1,20}(\.\d{1,20})?")
_NOISE = Decimal("1e-8")

Quantity = int | Decimal


class PhhAction(NamedTuple):
    """`verb` is PHH's own, such as `cbr`, or empty for a comment. `-` for cards is None."""

    verb: str
    seat: int = -1
    cards: Cards | None = ()
    amount: Quantity = 0


class Record(NamedTuple):
    """One hand as a file gives it. Its amounts have been multiplied by `scale`."""

    code: str
    names: tuple[str, ...]
    stacks: tuple[int, ...]
    antes: tuple[int, ...]
    trims_antes: bool
    blinds: tuple[int, ...]
    bring_in: int
    small_bet: int
    big_bet: int
    texts: list[str]
    actions: list[PhhAction]
    scale: int


def read_record(fields: Mapping[str, Any], in_hundredths: bool = False) -> Record:
    """Amounts are read in hundredths if any has decimals, or if that is asked for."""
    code = _field(fields, "variant", str)
    if code not in CODES:
        raise Unreadable(f"There is no variant {code[:20]!r}. The codes are {listed(CODES)}.")
    texts = _field(fields, "actions", list)
    if len(texts) > MOST_ACTIONS or set(map(type, texts)) - {str}:
        raise Unreadable(f"`actions` is a list of at most {MOST_ACTIONS:,} quoted actions.")
    actions = list(map(read_action, texts))
    stacks = _field(fields, "starting_stacks", list)
    count, stud = len(stacks), code in STUDS
    antes = _for_each(fields, "antes", count)
    blinds = [0] * count if stud else _for_each(fields, "blinds_or_straddles", count)
    keys = ("small_bet", "big_bet") if CODES[code][1] == "fixed" else ("min_bet", "min_bet")
    sizes = [_field(fields, key, object) for key in (*keys, *["bring_in"] * stud)] + [0]
    amounts = [*stacks, *antes, *blinds, *sizes, *[action.amount for action in actions]]
    kinds = set(map(type, amounts))
    if kinds - {int, Decimal} or (Decimal in kinds and any(each != each for each in amounts)):
        raise Unreadable("Stacks, antes, blinds and bets are numbers, without quotes.")
    if not -LARGEST_AMOUNT <= min(amounts) <= max(amounts) <= LARGEST_AMOUNT:
        raise Unreadable(f"An amount can be at most {LARGEST_AMOUNT:,}.")
    if min(*stacks, *sizes[:2]) <= 0 or min(*antes, *sizes) < 0:
        raise Unreadable("Stacks and bet sizes must be above zero, and antes not below it.")
    scale = 100 if in_hundredths or Decimal in kinds else 1
    if scale > 1:
        stacks, antes, blinds, sizes = (
            list(map(_hundredths, each)) for each in (stacks, antes, blinds, sizes)
        )
        actions = [action._replace(amount=_hundredths(action.amount)) for action in actions]
    # Heads-up, the forced bets are written in the order of the blinds, not of the seats.
    order = -1 if count == 2 else 1
    return Record(
        code=code,
        names=_names(fields, count),
        stacks=tuple(stacks),
        antes=tuple(antes[::order]),
        trims_antes=fields.get("ante_trimming_status") is True,
        blinds=tuple(blinds[::order]),
        bring_in=sizes[2],
        small_bet=sizes[0],
        big_bet=sizes[1],
        texts=texts,
        actions=actions,
        scale=scale,
    )


def _field(fields: Mapping[str, Any], key: str, kind: type) -> Any:
    if key not in fields:
        raise Unreadable(f"The hand lacks `{key}`, which PHH requires.")
    if not isinstance(fields[key], kind):
        raise Unreadable(f"`{key}` must be {'a list' if kind is list else 'quoted text'}.")
    return fields[key]


def _for_each(fields: Mapping[str, Any], key: str, count: int) -> list[Any]:
    found: list[Any] = _field(fields, key, list)
    if len(found) != count:
        raise Unreadable(f"`{key}` has {len(found)} items, but there are {count} starting stacks.")
    return found


def _hundredths(amount: Quantity) -> int:
    # A program that adds in floating point writes 0.3 as 0.30000000000000004.
    if abs(Decimal(amount) - round(Decimal(amount), 2)) > _NOISE:
        raise Unreadable(f"Amounts are read in hundredths, and {amount} is finer than that.")
    return round(amount * 100)


def _names(fields: Mapping[str, Any], count: int) -> tuple[str, ...]:
    if "players" not in fields:
        return _tidied(("",) * count)
    return _tidied(tuple(map(str, _for_each(fields, "players", count))))


@lru_cache(maxsize=1024)
def _tidied(given: tuple[str, ...]) -> tuple[str, ...]:
    """A blank name becomes `p3`. If two are the same, every name gets its place added."""
    names = [printable(name.strip())[:LONGEST_NAME] or f"p{n}" for n, name in enumerate(given, 1)]
    if len(set(names)) < len(names):
        names = [f"{name} (p{place})" for place, name in enumerate(names, 1)]
    return tuple(names)


@lru_cache(maxsize=16_384)
def read_action(text: str) -> PhhAction:
    said = " ".join(text.partition("#")[0].split())
    if not said:
        return PhhAction("")
    if found := _ACTION.fullmatch(said.lower()):
        dealt, hole, _, board, seat, plain, verb, rest = found.groups("")
        if dealt or board:
            cards = _cards(hole or board, text)
            return PhhAction("dh", int(dealt) - 1, cards) if dealt else PhhAction("db", cards=cards)
        if verb != "cbr":
            cards_ = None if (verb, rest) == ("sm", "-") else _cards(rest, text)
            return PhhAction(plain or verb, int(seat) - 1, cards_)
        if _AMOUNT.fullmatch(rest):
            amount = Decimal(rest) if "." in rest else int(rest)
            return PhhAction(verb, int(seat) - 1, amount=amount)
    raise Unreadable(f"{text[:80]!r} is not a PHH action. One looks like 'p1 cbr 200'.")


def _cards(spelt: str, text: str) -> Cards:
    spelt = spelt.upper().replace("10", "T")
    pairs = [spelt[place : place + 2] for place in range(0, len(spelt), 2)]
    try:
        return tuple([_CARDS["??" if "?" in pair and pair[1:] else pair] for pair in pairs])
    except KeyError as bad:
        raise Unreadable(f"In {text[:80]!r}, {bad} is not a card. Write AhKd or ????.") from None
