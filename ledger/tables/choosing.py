"""Dealer's choice: changing a table's house rules, or its game, between deals.

A table has one game and one pot. So a change of game ends the table and opens another for the same
seats, and a riding pot stays behind until a table of its own game takes it.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.game import Game
from games.core.house import choose_rules
from games.core.lookup import find_game
from games.core.names import listed
from ledger.bank import pots
from ledger.bank.club import Club
from ledger.bank.night_state import Night, TableSet
from ledger.bank.seats import (
    Handover,
    RulesChanged,
    SeedKept,
    TableEnded,
    TableState,
    game_kind,
)
from ledger.store.store import Store
from ledger.tables import tournament_seats
from ledger.tables.seating import ask_to_pay_in, draw_secret, keep_habits, spelt_as_before


def change_rules(store: Store, table: TableState, typed: Mapping[str, str]) -> str:
    game = find_game(table.opened.game)
    if table.opened.tournament:
        tournament_seats.check_game(game, typed)
    old = table.rules(game.house_rules)
    new = choose_rules(game.house_rules, game.version, typed, old)
    if new == old:
        return "The house rules are like that already."
    _check_not_under_way(game, table.handover)
    game.check_seating(len(table.seats), new)
    store.record(table, RulesChanged(new))
    changed = (rule for rule in game.house_rules if new[rule.name] != old[rule.name])
    now = listed(f"{rule.name}={rule.write(new[rule.name])}" for rule in changed)
    return f"From the next {game.stakes.deal}, {now}."


def change_game(
    store: Store, table: TableState, name: str, called: str | None, typed: Mapping[str, str]
) -> int:
    """End the table and open one for another game, and give its number. A game that these players
    left earlier goes on with its rules, scores and pot."""
    club, night, game = store.get(Club), store.get(Night, table.opened.night), find_game(name)
    called = spelt_as_before(club, game, called)
    kind, old = game_kind(game.name, called), table.opened
    if table.live:
        raise Refusal("The game can change when this deal has ended, or on `misdeal`.")
    if kind == old.kind:
        raise Refusal(f"The game is {called or game.title} already. `rule KEY=VALUE` changes it.")
    if old.tournament:
        tournament_seats.check_game(game, typed)
    earlier = _last_played(store, table, kind)
    usual = earlier.rules(game.house_rules) if earlier else club.house_rules.get(kind)
    rules = choose_rules(game.house_rules, game.version, typed, usual)
    if earlier and rules != usual:
        _check_not_under_way(game, earlier.handover)
    game.check_seating(len(table.seats), rules)

    store.record(table, TableEnded())
    new, dealer = store.new(TableState), table.next_handover().dealer
    stakes = {} if old.tournament else pots.take_over(store, night, new.number, kind)
    handover = Handover(dealer, game.first_antes(rules, night.pot(new.number)), {}, stakes)
    # Unless another table has played for its pot meanwhile, a game resumes where it stopped.
    if earlier and bool(stakes) == bool(earlier.handover.stakes):
        handover = replace(earlier.handover, dealer=dealer, stakes=stakes)
    players, bots = tuple(table.seats), tuple(p for p in table.bots if p in table.seats)
    opened = replace(old, game=game.name, rules=rules, players=players, handover=handover)
    opened = replace(opened, bots=bots, called=called, follows=table.number).versioned()
    store.record(new, opened)
    if table.seed is not None:
        store.record(new, SeedKept(draw_secret(table.seed, "next game")), hidden=True)
    store.record(night, TableSet(new.number))
    if typed or kind not in club.house_rules:
        keep_habits(store, opened)
    for player in players:
        if earlier and player not in earlier.seats:
            ask_to_pay_in(store, new, player, len(earlier.seats))
    if old.tournament:
        tournament_seats.follow(store, old.tournament)
    return new.number


def _check_not_under_way(game: Game[Any], handover: Handover) -> None:
    """Refuse new rules in the middle of a game that is anted for once."""
    if game.antes_once and handover.antes == "none":
        raise Refusal(f"A game of {game.title} is under way. Its rules can change when it is won.")


def _last_played(store: Store, table: TableState, kind: str) -> TableState | None:
    while table.opened.follows:
        table = store.get(TableState, table.opened.follows)
        if table.opened.kind == kind:
            return table
    return None
