"""What a tournament's hand opens with, and what it books and whom it puts out when it ends."""

from collections import Counter
from typing import Any

from games.betting.events import PotAwarded
from games.core.events import PotWon
from games.core.house import level_rules
from games.core.lookup import find_game
from ledger import accounts
from ledger.audit.checks.tournaments import clock_at, recount, steps
from ledger.audit.state.book import AuditState
from ledger.audit.state.stacks import tournament_chips
from ledger.bank.entries.tournaments import Busted
from ledger.bank.seats import TableState
from ledger.tables.hands import HandOpened, HandState
from ledger.tournaments.state import ChipsPlayed


def opening_due(state: AuditState, table: TableState, opened: HandOpened) -> dict[str, Any]:
    """Where a tournament's hand differs from any other."""
    number, house = table.opened.tournament, find_game(table.opened.game).house_rules
    _check_all_in(state, opened)
    chips, clock = tournament_chips(state, number), clock_at(state, number, opened.at)
    level = [each for each in clock.levels[: clock.index + 1] if each.big][-1]
    return {
        "rules": table.rules(house) | level_rules(house, level.small, level.big, level.ante),
        "chips": "tournament",
        "stacks": tuple(chips[accounts.stack(player)] for player in table.seats),
        "pot": chips[accounts.pot(table.number)],
        "at": opened.at,
    }


def _check_all_in(state: AuditState, opened: HandOpened) -> None:
    now = recount(state, opened.tournament)
    if not (now.running and set(map(state.club.main, now.left)) >= set(opened.players)):
        message = "Expected a running tournament with all of the hand's players in it, found none."
        state.fault_in_night(opened.night, message)


def _replayed(state: AuditState, number: int) -> HandState:
    played = state.hand(number)
    assert played
    return played


def _changes(played: HandState, sign: int) -> ChipsPlayed:
    changes = {accounts.pot(played.opened.table): played.deal.pot - played.deal.opening.pot}
    for player, net in zip(played.opened.players, played.deal.net, strict=True):
        changes[accounts.stack(player)] = net
    return ChipsPlayed({a: chips * sign for a, chips in changes.items() if chips}, played.number)


def reversal_due(state: AuditState, hand: int) -> ChipsPlayed | None:
    played = _replayed(state, hand)
    return _changes(played, -1) if played.deal.ended else None


def check_reopened(state: AuditState, table: TableState, hand: int) -> None:
    """Its chips have been unbooked, and none of its knockouts stands."""
    standing = steps(state, table.opened.tournament)
    knockout = any(isinstance(made, Busted) and made.hand == hand for _, made in standing)
    if knockout or hand in state.hands_booked:
        message = f"Expected hand {hand}'s chips and knockouts to be taken back, found they stand."
        state.fault_in_night(table.opened.night, message)


def expect_ending(state: AuditState, number: int) -> None:
    played = _replayed(state, number)
    opened, deal, main = played.opened, played.deal, state.club.main
    _check_all_in(state, opened)
    booked = _changes(played, 1)
    state.expect(opened.tournament, booked)
    chips = tournament_chips(state, opened.tournament)
    chips.update(booked.changes)
    began = deal.opening.stacks or ()
    broke = [seat for seat in deal.seats if not chips[accounts.stack(opened.players[seat])]]
    if deal.pot and not deal.game.has_bets:
        return
    if len(broke) == len(began):
        broke.remove(max(reversed(broke), key=began.__getitem__))
    for stack in sorted({began[seat] for seat in broke}):
        seats = [seat for seat in broke if began[seat] == stack]
        won = _winnings(played, seats[0])
        best = max((won[seat] for seat in deal.seats if seat not in broke), default=0)
        takers = [s for s in deal.seats if s not in broke and won[s] == best > 0]
        by = main(opened.players[takers[0]]) if takers else 0
        state.knockouts_due.append((number, {opened.players[seat] for seat in seats}, by))


def _winnings(played: HandState, loser: int) -> Counter[int]:
    """What each seat won of the last pot that the loser played for, or else in the whole hand."""
    won = Counter[int]()
    for event in played.hand.events:
        if isinstance(event, PotAwarded) and event.chips and loser in event.eligible:
            won = Counter(event.shares)
        elif isinstance(event, PotWon):
            won[event.seat] += event.chips
    return won or Counter(dict(enumerate(played.deal.net)))
