"""The book's own opening and currency, and the opening and closing of nights."""

import re

from games.core.shares import MOST_CHIPS
from ledger.audit.allowed.people import merged_again
from ledger.audit.allowed.rule import Unmet, current, has_controls, rule, within
from ledger.audit.allowed.tournaments import entrants, none_running
from ledger.audit.state.book import AuditState
from ledger.bank import entries as e
from ledger.bank.club import BookOpened, CurrencyChosen
from ledger.bank.night_state import (
    ColoursSet,
    EntryBooked,
    NightCancelled,
    NightClosed,
    NightOpened,
    NightStruck,
    StackCorrectionBooked,
)
from ledger.bank.seats import HandEnded
from ledger.money import DEAREST_CHIP


@rule(BookOpened)
def book_opened(state: AuditState, _: int, event: BookOpened) -> Unmet:
    if state.position != 1:
        yield "the book's opening to be its first event"
    if not re.fullmatch("[0-9a-f]{16}", event.book):
        yield "an id of 16 hex digits"


@rule(CurrencyChosen)
def currency_chosen(state: AuditState, _: int, event: CurrencyChosen) -> Unmet:
    club = state.club
    if club.money_has_moved or club.open:
        yield f"the currency to stay {club.code} once money has moved or a night is open"
    if not re.fullmatch("[A-Z]{3}", event.code) or event.code == club.code:
        yield "the three letters of another currency"
    state.expect_kind("a night or an import", (NightOpened, e.Imported))


@rule(NightOpened)
def night_opened(state: AuditState, number: int, event: NightOpened) -> Unmet:
    club = state.club
    yield from within("a chip's worth", event.value, 0, DEAREST_CHIP)
    yield from current(state, [*event.players, *event.regulars])
    if event.imported:
        if event.buy_in or event.regulars or event.imported != state.last_entry + 1:
            yield "an imported night to name the next entry, and no buy-in or regulars"
        state.expect_kind("its import", e.Imported)
        return
    if club.open:
        yield f"night {club.night} to close first"
    yield from within("a buy-in", event.buy_in, 1, MOST_CHIPS)
    if any(club.people[player].retired for player in (*event.players, *event.regulars)):
        yield "nobody who has retired"
    if event.regulars:
        last = state.night(club.night)
        came = [*last.players, *last.opened.regulars, *entrants(state, club.night)]
        before = set(map(club.main, came))
        if event.players or not before.issuperset(event.regulars):
            yield "regulars from the last night, and only if nobody is named"


@rule(ColoursSet)
def colours_set(state: AuditState, number: int, event: ColoursSet) -> Unmet:
    if not state.night(number).open:
        yield f"night {number} to be open"
    for colour, chips in event.colours.items():
        if colour.split() != [colour] or has_controls(colour):
            yield "each colour to be one word"
        yield from within("a colour's worth", chips, 1, MOST_CHIPS)


@rule(EntryBooked, StackCorrectionBooked)
def entry_booked(state: AuditState, number: int, event: EntryBooked) -> Unmet:
    made, place = state.entry(event.entry).made, "last"
    if not state.night(number).open:
        if isinstance(made, e.BoughtIn | e.Imported):
            place = "first"
        elif isinstance(made, e.CashedOut | e.Counted):
            place = "before-closing"
    if event.place != place and state.is_sure(number):
        yield f"it to be booked {place}"
    if isinstance(event, StackCorrectionBooked):
        root = state.entry(made.root).made if isinstance(made, e.Corrected) else None
        moves = e.BoughtIn, e.CashedOut, e.Counted, e.Gave, e.Lent, e.Merged, e.TookOff
        if not isinstance(root, moves):
            yield "a correction of an entry that moves stacks"
    if isinstance(made, e.Corrected) and state.is_sure(number):
        yield from merged_again(state, state.night(number), made)


@rule(NightClosed)
def night_closed(state: AuditState, number: int, event: NightClosed) -> Unmet:
    night = state.night(number)
    if not night.open:
        yield f"night {number} to be open"
    for table in state.open_tables.values():
        if table.opened.night == number:
            yield f"table {table.number} to end first"
    yield from none_running(state, number)


@rule(NightCancelled)
def night_cancelled(state: AuditState, number: int, event: NightCancelled) -> Unmet:
    yield from night_closed(state, number, event)
    night = state.night(number)
    if night.opened.imported or any(night.chips.values()):
        yield "a night that was opened at a table, and holds no chips"
    for mark in night.timeline:
        entry = state.entry(mark).standing() if isinstance(mark, int) else None
        if entry and not isinstance(entry, e.Corrected | e.Merged):
            yield f"entry {mark} to be void first"
    ends = (fact for table in night.tables for _, fact in state.events_of("table", table))
    taken_back = {end.hand: end.taken_back for end in ends if isinstance(end, HandEnded)}
    for hand in sorted(hand for hand in night.hands if not taken_back.get(hand)):
        outcomes = [getattr(fact, "outcome", "") for _, fact in state.events_of("hand", hand)]
        if [*filter(None, outcomes)][-1:] != ["misdeal"]:
            yield f"hand {hand} to be a misdeal, or taken back"


@rule(NightStruck)
def night_struck(state: AuditState, number: int, event: NightStruck) -> Unmet:
    """Besides being called for by an import, or by a correction of one."""
    night = state.night(number)
    if not night.opened.imported or night.struck == event.struck:
        yield f"an imported night that {'stands' if event.struck else 'no other import has filled'}"
