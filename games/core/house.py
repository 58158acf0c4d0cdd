"""House rules: the switches and numbers that a table chooses when it opens."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

from games.core.errors import Unreadable
from games.core.names import nearest
from games.core.shares import MOST_CHIPS

Rules: TypeAlias = dict[str, bool | int]

_SWITCH = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


class HouseRule(Struct, frozen=True):
    name: str
    default: bool | int
    effect: str
    traditional: bool | int | None = None
    least: int = 0
    most: int = MOST_CHIPS

    def read(self, typed: str) -> bool | int:
        text = typed.strip().lower()
        if isinstance(self.default, bool):
            if text not in _SWITCH:
                raise Unreadable(f"{self.name} is yes or no, not {typed!r}.")
            return _SWITCH[text]
        if not (text.isdecimal() and len(text) < 20 and self.least <= int(text) <= self.most):
            raise Unreadable(
                f"{self.name} is a whole number from {self.least} to {self.most:,}, not {typed!r}."
            )
        return int(text)


ANTE = HouseRule("ante", 1, "What each player pays into the pot; 0 plays for nothing.")


def written(value: bool | int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def choose_rules(
    house: Sequence[HouseRule], typed: Mapping[str, str], before: Rules | None = None
) -> Rules:
    """Every rule's value: as typed, else as the preset has it, else as before, else standard."""
    known = {rule.name: rule for rule in house}
    chosen = {key.strip().lower().replace("_", "-"): value for key, value in typed.items()}
    rules = {rule.name: (before or {}).get(rule.name, rule.default) for rule in house}
    match chosen.pop("preset", "").strip().lower():
        case "standard":
            rules = {rule.name: rule.default for rule in house}
        case "traditional":
            rules |= {r.name: r.traditional for r in house if r.traditional is not None}
        case preset if preset:
            raise Unreadable(f"The presets are standard and traditional, not {preset!r}.")
    for name, value in chosen.items():
        if name not in known:
            near = nearest(name, known)
            way_out = f"Did you mean {near}?" if near else f"It has {', '.join(known)}."
            raise Unreadable(f"This game has no house rule {name!r}. {way_out}")
        rules[name] = known[name].read(value)
    return rules


def changed_rules(house: Sequence[HouseRule], rules: Rules) -> dict[str, str]:
    """The rules that are not standard, as they are typed."""
    return {r.name: written(rules[r.name]) for r in house if rules[r.name] != r.default}
