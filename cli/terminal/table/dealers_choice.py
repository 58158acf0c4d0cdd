"""Dealer's choice at a terminal: the words `game` and `rule`, and how a table is introduced."""

import re

from cli.terminal.table.local import LocalTable
from games.core.cards import show
from games.core.errors import Unreadable
from games.core.house import changed_rules
from games.core.lookup import game_name
from games.core.names import listed, unquoted

_RULE = re.compile(r"(?:--rule\s+)?([\w-]+)\s*=\s*(\S+)")


def change_rules(local: LocalTable, said: str) -> None:
    rules = dict(_RULE.findall(said))
    if not rules or _RULE.sub("", said).strip():
        raise Unreadable("Write it like this: `rule ante=2`. `rules` lists this game's.")
    local.notes.append(local.table.change_rules(rules))


def change_game(local: LocalTable, said: str) -> None:
    """`game spoil-five ante=2`, or `game pot --called Guts`. After that, `game Guts` will do."""
    name, flag, called = (part.strip() for part in _RULE.sub("", said).partition("--called"))
    if not name or (flag and not called):
        raise Unreadable("Write it like this: `game femkort`, or `game pot --called Guts`.")
    if not flag and (known := local.table.game_called(unquoted(name))):
        name, called = known, name
    try:
        name = game_name(name)
    except Unreadable as unknown:
        raise Unreadable(f"{unknown} For any other, `game pot --called {name}`.") from None
    rules = dict(_RULE.findall(said))
    local.move_to(local.table.change_game(name, unquoted(called) or None, rules))
    lines = introduction(local)
    if local.host.has_screen:
        # The first line is in the heading of the screen.
        local.preface = lines[1:]
    else:
        local.notes += lines


def introduction(local: LocalTable, resumed: bool = False) -> list[str]:
    look = local.look
    assert look.next
    opening, game = look.next, look.game
    changed = changed_rules(game.house_rules, opening.version, opening.rules)
    rules = ", ".join(f"{rule}={value}" for rule, value in changed.items()) or "standard"
    terms = "Real cards" if look.real else "Dealt by the program"
    terms += " from a seed, as a demonstration" * look.seeded
    chips = "real chips" if opening.real_chips else "the book's chips"
    if look.tournament:
        chips = f"the chips of tournament {look.tournament}"
    if look.real and not game.has_cards:
        terms = chips.capitalize()
    elif opening.chips:
        terms += f", for {chips}"
    title = opening.called or game.title
    lines = [
        f"Table {look.table}{' resumes' * resumed}: {title} for {listed(opening.names)}.",
        f"{terms}. House rules: {rules}.",
    ]
    if look.draws and not resumed:
        draws = ", ".join(f"{name} {show(card)}" for name, card in look.draws)
        lines.append(f"The draw for dealer: {draws}. {opening.names[opening.dealer]} deals.")
    clock = local.book.tournament_clock(look.tournament) if look.tournament else None
    if clock and clock.open and clock.paused:
        lines.append("The clock is not running. `tournament clock start` lets the stakes rise.")
    return [*lines, *local.table.waiting_pots()]
