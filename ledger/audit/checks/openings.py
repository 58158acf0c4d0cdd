"""What a table opens with, who deals first, and what each hand opens with."""

from typing import Any

from msgspec.structs import asdict, replace

from games.core.deal import Carried
from games.core.house import standard_rules, stored_rules
from games.core.lookup import find_game
from games.core.shuffle import draw_for_deal
from ledger import accounts
from ledger.audit.checks import tournament_hands
from ledger.audit.findings import brief
from ledger.audit.state.book import AuditState, show
from ledger.bank.night_state import TableSet
from ledger.bank.seats import DealerDrawn, Handover, TableOpened, TableState
from ledger.tables.hands import HandOpened


def check_table(state: AuditState, number: int, opened: TableOpened) -> None:
    game = find_game(opened.game)
    state.expect(opened.night, TableSet(number))
    pot = state.night(opened.night).chips.get(accounts.pot(number), 0)
    rules = stored_rules(game.house_rules, opened.rules)
    dealer, stakes = opened.handover.dealer, opened.handover.stakes
    due = Handover(dealer, game.first_antes(rules, pot), {}, stakes)
    if (earlier := state.last_played(opened)) and bool(earlier.handover.stakes) == bool(stakes):
        due = replace(earlier.handover, dealer=dealer, stakes=stakes)
    if due != opened.handover:
        state.fault_in_night(
            opened.night, f"Expected a table to open at {due}, found {show(opened)}."
        )


def check_draw(state: AuditState, opened: TableOpened, drawn: DealerDrawn) -> None:
    game, seats = find_game(opened.game), len(opened.players)
    key = bytes.fromhex(drawn.secret)
    seat, draws = draw_for_deal(game.pack(seats), seats, key, game.draw_worth)
    due, found = (opened.players[seat], draws), (opened.handover.dealer, drawn.draws)
    if due != found:
        state.fault(
            f"The draw for dealer: expected player {due[0]} by {draws}, found player "
            f"{found[0]} by {brief(found[1])}."
        )


def check_deal(state: AuditState, number: int, hand: HandOpened, table: TableState) -> None:
    night = state.night(table.opened.night)
    game, players, handover = find_game(table.opened.game), table.seats, table.next_handover()
    if game.antes_once and handover.antes == "none":
        regulars = handover.scores.keys()
        if regulars != set(players) if game.has_partners else not regulars >= set(players):
            handover = replace(handover, antes="all", scores={})
    opened, opening = table.opened, hand.opening
    real = opened.real or not (game.has_cards or table.bots or opened.seeded)
    by_seat = {
        name: tuple(numbers.get(player, 0) for player in players)
        for name, numbers in handover.players.items()
        if numbers.keys() & players
    }
    placed = replace(opening, dealer=players.index(handover.dealer))
    due = {
        "night": night.number,
        "players": tuple(players),
        "names": tuple(map(state.club.name, players)),
        "previous": table.last,
        "game": game.name,
        "rules": table.rules(game.house_rules),
        "cards": "real" if real else "dealt",
        "chips": "" if real == opened.real_chips else "book" if real else "real",
        "called": opened.called,
        "carried": Carried(handover.table, by_seat),
        "topic": hand.versioned().topic,
        "stacks": tuple(night.chips.get(accounts.stack(player), 0) for player in players),
        "pot": night.chips.get(accounts.pot(table.number), 0),
        "dealer": game.place_dealer(placed),
        "scores": tuple(handover.scores.get(player, 0) for player in players),
        "antes": handover.antes,
        "handover": handover,
        "tournament": opened.tournament,
        "at": 0,
    }
    if opened.tournament:
        due |= tournament_hands.opening_due(state, table, hand)
    found: dict[str, Any] = asdict(hand) | asdict(opening)
    found["topic"] = hand.topic
    found["rules"] = standard_rules(game.house_rules, 1) | found["rules"]
    if wrong := [key for key in due if due[key] != found[key]]:
        both = (f"{key} {due[key]}, found {brief(found[key])}" for key in wrong)
        message = f"Hand {number} opens wrongly: expected {'; expected '.join(both)}."
        state.fault_in_night(night.number, message)
