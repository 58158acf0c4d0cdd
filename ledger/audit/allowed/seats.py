"""Opening and ending tables, and who sits at them."""

from collections import Counter
from hashlib import sha256

from games.core.house import PAY_IN, stored_rules
from games.core.lookup import find_game
from games.core.shares import apportion
from ledger import accounts
from ledger.audit.allowed.rule import Unmet, current, note, rule, unseated
from ledger.audit.checks.tournaments import recount
from ledger.audit.state.book import AuditState
from ledger.bank.club import ChipsHabit, TableHabit, TableHabit2
from ledger.bank.night_state import NightClosed
from ledger.bank.seats import (
    DealerDrawn,
    HandBegun,
    PayInOwed,
    RulesChanged,
    Seated,
    SeedKept,
    TableEnded,
    TableOpened,
    TableOpened2,
    TableOpened3,
    TableReopened,
    Unseated,
)


@rule(TableOpened, TableOpened2, TableOpened3)
def table_opened(state: AuditState, number: int, event: TableOpened) -> Unmet:
    club, players = state.club, event.players
    if not (club.open and club.night == event.night):
        yield "the night that is open"
    yield from current(state, players)
    yield from unseated(state, players)
    if not {event.handover.dealer, *event.bots} <= set(players):
        yield "the dealer and the computers to be among the players"
    if event.real and (event.bots or event.seeded):
        yield "no computer or seed with real cards"
    if event != event.versioned() or event.chips == ("real" if event.real else "book"):
        yield "the lowest version of the topic, and no chips that the cards imply"
    if event.real_chips and event.bots:
        yield "no computer with real chips"
    yield from note(event.called)
    if event.follows:
        yield from _same_company(state, number, event)
    if event.seeded:
        state.expect_kind("its seed", SeedKept)
    if not state.audit.chips_only:
        game = find_game(event.game)
        rules = stored_rules(game.house_rules, event.rules)
        if game.name != event.game or len(players) not in game.seatings(rules):
            yield "a game for that many players"
        if event.called and game.has_cards:
            yield "a name only for a game with no cards"
        if event.tournament and not any(each.follows for each in game.house_rules):
            yield "a game with a pot"
    if event.tournament or event.drawn:
        yield from _for_a_tournament(state, event)
    elif state.audit.ok:
        yield from _pots_taken(state, event)


def _for_a_tournament(state: AuditState, event: TableOpened) -> Unmet:
    now = recount(state, event.tournament)
    if not (event.follows or now.running) or event.drawn < 1:
        yield "a table of a tournament that is running"
    if state.entry(state.tournaments[event.tournament][0]).made.night != event.night:
        yield "a tournament of that night"
    if not set(map(state.club.main, now.left)).issuperset(event.players):
        yield "players who are in the tournament"
    if event.real_chips or state.pots_taken:
        yield "only the tournament's chips"


def _same_company(state: AuditState, number: int, event: TableOpened) -> Unmet:
    """Dealer's choice changes the game and nothing else."""
    if not 0 < event.follows < number:
        yield "an earlier table to follow"
    old = state.table(event.follows)
    was = old.opened
    if not old.ended or was.kind == event.kind or was.night != event.night:
        yield f"table {event.follows} to have ended tonight, with another game"
    if (tuple(old.seats), old.next_handover().dealer) != (event.players, event.handover.dealer):
        yield f"the seats and the next dealer of table {event.follows}"
    if (was.real, was.chips, was.seeded) != (event.real, event.chips, event.seeded):
        yield f"the cards and chips of table {event.follows}"
    if (was.tournament, was.drawn) != (event.tournament, event.drawn):
        yield f"the tournament of table {event.follows}"


def _pots_taken(state: AuditState, event: TableOpened) -> Unmet:
    """A table takes the pots that its game has left, and with them who paid them in."""
    night, stakes = state.night(event.night), Counter[int]()
    for table, chips in state.pots_taken:
        old = state.table(table)
        alike = bool(state.night(old.opened.night).value) == bool(night.value)
        if not (old.ended and alike and old.opened.kind == event.kind):
            yield f"a table that can take the pot of table {table}"
        stakes.update(apportion(chips, old.handover.stakes))
    if +stakes != event.handover.stakes:
        yield f"the stakes {dict(+stakes)} in the pot"
    for table in night.tables:
        waiting = table not in state.open_tables and night.chips.get(accounts.pot(table))
        if waiting and state.table(table).opened.kind == event.kind:
            yield f"it to take the pot of table {table}"
    for held in state.club.pots.values():
        alike = held.game == event.game and bool(held.value) == bool(night.value)
        alike = alike and state.table(held.table).opened.called == event.called
        if alike and held.worth >= (night.value or 1):
            yield f"it to take the pot of table {held.table}"


@rule(TableHabit, TableHabit2)
def habit(state: AuditState, _: int, event: TableHabit) -> Unmet:
    opened = state.table_made
    if not opened or event != TableHabit(opened.kind, opened.rules, opened.real).versioned():
        yield "the game, rules and cards of a table that has just opened"


def _just_opened(state: AuditState, number: int) -> bool:
    return state.table_made is not None and number == state.last_table


@rule(ChipsHabit)
def chips_habit(state: AuditState, _: int, event: ChipsHabit) -> Unmet:
    opened = state.table_made
    if not opened or opened.real_chips != (event.chips == "real"):
        yield "the chips of a table that has just opened"


@rule(RulesChanged)
def rules_changed(state: AuditState, number: int, event: RulesChanged) -> Unmet:
    table = state.table(number)
    if table.ended:
        yield "a table that has not ended"
    if not state.audit.chips_only:
        game = find_game(table.opened.game)
        rules = stored_rules(game.house_rules, event.rules)
        if len(table.seats) not in game.seatings(rules):
            yield "rules for that many players"


@rule(PayInOwed)
def pay_in_owed(state: AuditState, number: int, event: PayInOwed) -> Unmet:
    yield from _between_hands(state, number)
    table = state.table(number)
    if not table.house.get(PAY_IN.name) or event.player not in table.seats:
        yield "someone at a table with the house rule pay-in"
    if not state.is_sure(table.opened.night):
        return
    earlier = state.table_made is table.opened and state.last_played(table.opened)
    others = len(earlier.seats) if earlier else len(table.seats) - 1
    pot = state.night(table.opened.night).chips.get(accounts.pot(number), 0)
    if event.player in table.handover.stakes or not pot:
        yield "a riding pot that has none of their chips"
    if not pot <= event.chips * max(others, 1) < pot + max(others, 1):
        yield f"a share of {pot} among {others}, rounded up"


@rule(SeedKept)
def seed_kept(state: AuditState, number: int, event: SeedKept) -> Unmet:
    table = state.table(number)
    if not _just_opened(state, number) or not table.opened.seeded or table.seed is not None:
        # The seed itself is not shown.
        state.fault_unless_lost("Expected a seed only as a seeded table opens, found another.")
    elif next(note(event.seed), None):
        state.fault_unless_lost("Expected a seed that can be typed, found one that cannot.")
    yield from ()


@rule(DealerDrawn)
def dealer_drawn(state: AuditState, number: int, event: DealerDrawn) -> Unmet:
    table = state.table(number)
    if not _just_opened(state, number) or table.opened.real or table.draws:
        yield "one draw for dealer, as a table opens at which the program deals"
    seeded = sha256(f"{table.seed}:dealer".encode()).hexdigest()
    if table.seed is not None and event.secret != seeded:
        yield "the draw for dealer that the table's seed gives"


def _between_hands(state: AuditState, number: int) -> Unmet:
    table = state.table(number)
    if table.ended:
        yield "a table that has not ended"
    if table.live and state.is_sure(table.opened.night):
        yield f"hand {table.live} to end first"


@rule(Seated)
def seated(state: AuditState, number: int, event: Seated) -> Unmet:
    table = state.table(number)
    # An undo brings back someone who left during a hand, which `checks/tables.py` holds it to.
    if not (table.live and event.player in table.away):
        yield from _between_hands(state, number)
    yield from current(state, [event.player])
    yield from unseated(state, [event.player])
    left = recount(state, table.opened.tournament).left if table.opened.tournament else None
    if left is not None and event.player not in map(state.club.main, left):
        yield "someone who is in the tournament"
    if event.bot and table.opened.real:
        yield "no computer with real cards"
    if event.bot and table.opened.real_chips:
        yield "no computer with real chips"
    if state.audit.chips_only or not state.is_sure(table.opened.night):
        return
    rides = state.night(table.opened.night).chips.get(accounts.pot(number))
    if rides and table.house.get(PAY_IN.name) and event.player not in table.handover.stakes:
        state.expect_kind("the newcomer to owe a share", PayInOwed, player=event.player)
    game, handover, taken = find_game(table.opened.game), table.handover, len(table.seats)
    seatings = game.seatings(table.rules(game.house_rules))
    if taken >= seatings[-1]:
        yield "a free seat"
    under_way = game.antes_once and handover.antes == "none" and taken in seatings
    if under_way and event.player not in handover.scores:
        yield "no newcomer while a game is under way"


@rule(Unseated)
def stood_up(state: AuditState, number: int, event: Unseated) -> Unmet:
    if any((stream, due) == (number, event) for stream, due, _ in state.expected):
        # A line of the hand has just said so, which its game allows.
        state.arrived(number, event)
    elif not state.audit.chips_only:
        yield from _between_hands(state, number)
    seats = state.table(number).seats
    if event.player not in seats:
        yield "someone who is at that table"
    if len(seats) == 1:
        state.expect_kind("the empty table to end", TableEnded)


@rule(TableEnded)
def table_ended(state: AuditState, number: int, event: TableEnded) -> Unmet:
    yield from _between_hands(state, number)
    if state.table(number).seats:
        causes = NightClosed, TableOpened, Seated
        state.expect_kind("the night to close, or a player to move to another table", causes)


@rule(TableReopened)
def table_reopened(state: AuditState, number: int, event: TableReopened) -> Unmet:
    table = state.table(number)
    if table.seats or not (table.ended and table.opened.tournament):
        yield "a tournament's table that has broken up"
    if not state.night(table.opened.night).open:
        yield f"night {table.opened.night} to be open"
    state.expect_kind("its last hand to be taken back", HandBegun, hand=table.last)
