"""House rules: what a table chooses when it opens, and the kinds of value that a rule can take."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct

from games.core.errors import NewerRules, Unreadable
from games.core.names import listed, nearest
from games.core.shares import MOST_CHIPS
from games.core.words import as_number

V = TypeVar("V")
# Each rule's value by its name. Books store these, so a value is plain JSON: a list, not a tuple.
Rules: TypeAlias = dict[str, Any]

_SWITCH = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


def only_numbers(rules: Rules) -> bool:
    """Whether every value is a number or a switch, which is all that version 1 of a topic holds."""
    return all(isinstance(value, int) for value in rules.values())


class HouseRule(Struct, Generic[V], frozen=True):
    """One house rule. A kind of rule is a subclass with `takes`, `parse` and `allows`, and with
    `write` if `str` will not do. A game can declare its own kind."""

    name: str
    default: V
    effect: str
    traditional: V | None = None
    # For a rule whose standard is not how the game used to be played: the version of the game's
    # rules that brought it in, and the value that gives the old play.
    since: int = 1
    before: V | None = None
    # The part of a tournament's level that sets it.
    follows: Literal["", "blinds", "small blind", "big blind", "ante"] = ""

    def takes(self) -> str:
        """The values that there are, in words: `yes or no`."""
        raise NotImplementedError

    def parse(self, text: str) -> V | None:
        """The value that some trimmed, lower-case text spells, if any."""
        raise NotImplementedError

    def allows(self, value: object) -> bool:
        """Whether this, which may be any JSON, is one of the rule's values."""
        raise NotImplementedError

    def write(self, value: V) -> str:
        """A value as it is typed."""
        return str(value)

    def read(self, typed: str) -> V:
        value = self.parse(typed.strip().lower())
        if value is None or not self.allows(value):
            raise Unreadable(f"{self.name} is {self.takes()}, not {typed!r}.")
        return value

    def standard(self, version: int) -> V:
        """The value that goes without saying, in one version of the game's rules."""
        return self.before if version < self.since and self.before is not None else self.default


class YesNo(HouseRule[bool], frozen=True):
    def takes(self) -> str:
        return "yes or no"

    def parse(self, text: str) -> bool | None:
        return _SWITCH.get(text)

    def allows(self, value: object) -> bool:
        return isinstance(value, bool)

    def write(self, value: bool) -> str:
        return "yes" if value else "no"


class Number(HouseRule[int], frozen=True, kw_only=True):
    least: int = 0
    most: int = MOST_CHIPS

    def takes(self) -> str:
        return f"a whole number from {self.least} to {self.most:,}"

    def parse(self, text: str) -> int | None:
        return as_number(text)

    def allows(self, value: object) -> bool:
        return type(value) is int and self.least <= value <= self.most


class Choice(HouseRule[str], frozen=True, kw_only=True):
    """One of a few lower-case words."""

    choices: tuple[str, ...]

    def takes(self) -> str:
        return listed(self.choices, "or")

    def parse(self, text: str) -> str | None:
        return text

    def allows(self, value: object) -> bool:
        return value in self.choices


House: TypeAlias = Sequence[HouseRule[Any]]

ANTE = Number(
    "ante", 1, "What each player pays into the pot; 0 plays for nothing.", follows="big blind"
)
PAY_IN = YesNo("pay-in", False, "Whoever joins while a pot rides first pays in a player's share.")
# What each seat must pay into a riding pot. It is carried to one deal only, in any game.
PAY_IN_DUE = "pay-in-due"


def standard_rules(house: House, version: int) -> Rules:
    return {rule.name: rule.standard(version) for rule in house}


def choose_rules(
    house: House, version: int, typed: Mapping[str, str], last_time: Rules | None = None
) -> Rules:
    """Every rule's value: as typed, else as the preset has it, else as last time, else standard."""
    known = {rule.name: rule for rule in house}
    chosen = {key.strip().lower().replace("_", "-"): value for key, value in typed.items()}
    rules = standard_rules(house, version)
    preset = chosen.pop("preset", "").strip().lower()
    if preset not in ("", "standard", "traditional"):
        raise Unreadable(f"The presets are standard and traditional, not {preset!r}.")
    if last_time and preset != "standard":
        rules |= {n: v for n, v in last_time.items() if n in known and known[n].allows(v)}
    if preset == "traditional":
        rules |= {r.name: r.traditional for r in house if r.traditional is not None}
    for name, value in chosen.items():
        if name not in known:
            near = nearest(name, known)
            way_out = f"Did you mean {near}?" if near else f"It has {', '.join(known)}."
            raise Unreadable(f"This game has no house rule {name!r}. {way_out}")
        rules[name] = known[name].read(value)
    return rules


def stored_rules(house: House, stored: Rules) -> Rules:
    """Every rule's value for a stored table or hand. A rule that it lacks was added later, and
    gets the value that gives the old play. A rule or value that the game lacks is refused."""
    known = {rule.name: rule for rule in house}
    for name, value in stored.items():
        if name not in known or not known[name].allows(value):
            raise NewerRules(f"the house rule {name!r} = {value!r}")
    return stored if len(stored) == len(known) else standard_rules(house, 1) | stored


def level_rules(house: House, small: int, big: int, ante: int) -> Rules:
    """The house rules that a tournament's level sets."""
    parts = {"blinds": [small, big], "small blind": small, "big blind": big, "ante": ante}
    return {rule.name: parts[rule.follows] for rule in house if rule.follows}


def changed_rules(house: House, version: int, rules: Rules) -> dict[str, str]:
    """The rules that are not standard, as they are typed."""
    return {r.name: r.write(rules[r.name]) for r in house if rules[r.name] != r.standard(version)}
