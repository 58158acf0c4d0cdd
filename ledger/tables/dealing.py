"""Playing hands into the book. A move and the chips that it moves are saved together."""

from collections.abc import Iterable

from msgspec.structs import replace

from games.core.deal import NOTHING_CARRIED, POT, Carried, Opening
from games.core.errors import Refusal
from games.core.events import Event, Move, StacksChanged
from games.core.hand import Hand
from games.core.lookup import find_game
from games.core.moves import MisdealCalled, SeatLeft
from games.core.names import listed
from games.core.referee import antes_due, begin
from games.core.shuffle import Secrets, commitment
from ledger import accounts
from ledger.accounts import Account, Transfer
from ledger.bank.club import Club
from ledger.bank.entries import CashedOut, ChipsRuled, Counted, HandRuled
from ledger.bank.night_state import HandDealt, Night
from ledger.bank.posting import Entry, post_chips, run_through, standing_entries
from ledger.bank.seats import (
    HandBegun,
    HandEnded,
    Handover,
    Seated,
    TableState,
    Unseated,
    table_of,
)
from ledger.store.store import Store
from ledger.tables import all_ins, top_ups, tournament_hands
from ledger.tables.hands import HandOpened, HandState, find_hand
from ledger.tables.seating import draw_secret
from ledger.tournaments.clock import milliseconds


class CannotAnte(Refusal):
    def __init__(self, names: list[str], ante: int) -> None:
        super().__init__(
            f"{listed(names)} cannot pay the ante of {ante}. "
            f"`buy-in {names[0]}` sells more chips, and `leave {names[0]}` sits out."
        )
        self.names = names


def deals_nothing(table: TableState) -> bool:
    """Whether the program deals nothing here: the cards are real, or the game has none and no
    computer plays it."""
    opened = table.opened
    return opened.real or not (find_game(opened.game).has_cards or table.bots or opened.seeded)


def next_deal(store: Store, table: TableState, at: int = 0) -> tuple[Opening, Handover]:
    """How the table's next hand would open: now, or `at` a moment in milliseconds."""
    club, night = store.get(Club), store.get(Night, table.opened.night)
    game, players, handover = find_game(table.opened.game), table.seats, table.next_handover()
    if game.antes_once and handover.antes == "none":
        newcomers = set(players) - set(handover.scores)
        if newcomers or (game.has_partners and len(players) != len(handover.scores)):
            # The game cannot go on with these people, so a new one starts for the same pot.
            handover = replace(handover, antes="all", scores={})
    real, real_chips = deals_nothing(table), table.opened.real_chips
    seats = {
        name: tuple(each.get(p, 0) for p in players) for name, each in handover.players.items()
    }
    seats = {name: numbers for name, numbers in seats.items() if any(numbers)}
    opening = Opening(
        game=game.name,
        names=tuple(club.name(player) for player in players),
        rules=table.rules(game.house_rules),
        dealer=players.index(handover.dealer),
        cards="real" if real else "dealt",
        scores=tuple(handover.scores.get(player, 0) for player in players),
        pot=night.pot(table.number),
        antes=handover.antes,
        stacks=tuple(night.stack(player) for player in players),
        version=game.version,
        chips="" if real == real_chips else "real" if real_chips else "book",
        called=table.opened.called,
        carried=Carried(handover.table, seats) if handover.table or seats else NOTHING_CARRIED,
    )
    if table.opened.tournament:
        at = at or milliseconds(store.clock())
        opening = tournament_hands.with_stakes(store, table, opening, at)
    return replace(opening, dealer=game.place_dealer(opening)), handover


def deal(store: Store, table: TableState, secrets: Secrets | None = None) -> HandState:
    if table.live:
        raise Refusal("This deal has not ended. Play on, or void it with `misdeal`.")
    if tournament := table.opened.tournament:
        tournament_hands.prepare(store, table)
    at = milliseconds(store.clock()) if tournament else 0
    opening, handover = next_deal(store, table, at)
    try:
        find_game(opening.game).check_seating(len(opening.names), opening.rules)
    except Refusal as refusal:
        way_out = "Use `join NAME` or `leave NAME`."
        if tournament:
            way_out = "Wait for players from another table, or choose another `game`."
        raise Refusal(f"{refusal} {way_out}") from None
    if not (opening.real_chips or tournament):
        _check_antes(opening)
    if opening.cards == "real":
        secrets = None
    else:
        secrets = secrets or Secrets(draw_secret(table.seed, table.dealt))
        _check_secrets(secrets)
    events = begin(opening, secrets).events
    state, players, night = store.new(HandState), tuple(table.seats), table.opened.night
    opened = HandOpened(table.number, night, players, opening, handover, table.last, tournament, at)
    store.record(state, opened.versioned())
    store.record(table, HandBegun(state.number))
    store.record(store.get(Night, night), HandDealt(state.number, players, opening.real_chips))
    _record(store, table, state, events)
    return state


def _check_antes(opening: Opening) -> None:
    assert opening.stacks
    due = antes_due(opening)
    if short := [seat for seat, ante in due.items() if opening.stacks[seat] < ante]:
        raise CannotAnte([opening.names[seat] for seat in sorted(short)], due[short[0]])


def _check_secrets(secrets: Secrets) -> None:
    shown = [pledge for pledge in secrets.pledges if pledge.secret]
    try:
        sizes = {len(bytes.fromhex(s)) for s in (secrets.host, *(p.secret for p in shown))}
    except ValueError:
        sizes = set()
    if sizes != {32} or any(commitment(p.secret) != p.commitment for p in shown):
        raise Refusal("A shuffle's secrets are 32 bytes in hex, and must match their commitments.")


def stack_changes(store: Store, state: HandState) -> list[Event]:
    """The event, if one is needed, that tells a hand of the buy-ins and counts made during it."""
    if state.opened.tournament:
        return []
    night, deal = store.get(Night, state.opened.night), state.deal
    stacks = tuple(night.stack(player) for player in state.opened.players)
    heard = tuple(sum(pair) for pair in zip(deal.brought or (), deal.net, strict=True))
    return [StacksChanged(stacks)] if stacks != heard else []


def up_to_date(store: Store, state: HandState) -> Hand:
    """A copy of the hand that knows the present stacks, and that later play leaves alone."""
    hand = state.hand.copy()
    for event in stack_changes(store, state) if state.live else ():
        hand.add(event)
    return hand


def play(store: Store, table: TableState, state: HandState, move: Move) -> None:
    if isinstance(move, MisdealCalled):
        _check_nobody_left_with_chips(state)
    changes = stack_changes(store, state)
    events = changes + (up_to_date(store, state) if changes else state.hand).decide(move)
    step = len(state.hand.events)
    _record(store, table, state, events)
    all_ins.count_after(store, state, move, step)
    if isinstance(move, MisdealCalled):
        top_ups.take_back(store, state)
    if isinstance(move, SeatLeft):
        store.record(table, Unseated(state.opened.players[move.seat]))


def leave_in_play(store: Store, table: TableState, player: int) -> bool:
    """Get someone up from the deal in progress, and say whether its game lets people do that."""
    state = find_hand(store, table.live)
    if allowed := SeatLeft in state.deal.game.moves:
        play(store, table, state, SeatLeft(state.opened.players.index(player)))
    return allowed


def _seats_left(events: Iterable[Event]) -> set[int]:
    return {event.seat for event in events if isinstance(event, SeatLeft)}


def _check_nobody_left_with_chips(state: HandState) -> None:
    deal = state.deal
    if gone := [deal.names[s] for s in sorted(_seats_left(state.hand.events)) if deal.net[s]]:
        raise Refusal(
            f"A misdeal would change the chips of {listed(gone)}, who left. "
            f"End the {deal.game.stakes.deal}, and then `ruling {state.number} --void` can void it."
        )


def _record(store: Store, table: TableState, state: HandState, events: Iterable[Event]) -> None:
    for event in events:
        step = len(state.hand.events)
        store.record(state, event, hidden=event.hidden(state.deal))
        _pay(store, state, step)
    _end_if_over(store, table, state)


def _pay(store: Store, state: HandState, step: int) -> None:
    """Move the chips that the hand's latest event paid."""
    opened = state.opened
    # A tournament's chips are booked when the hand ends, and never in the night.
    if opened.tournament or not state.payments:
        return
    night, players = store.get(Night, opened.night), opened.players

    def account(seat: int) -> Account:
        return accounts.pot(opened.table) if seat == POT else accounts.stack(players[seat])

    for payer, payee, chips, why in state.payments:
        if payer != POT and (short := chips - night.stack(players[payer])) > 0:
            top_ups.top_up(store, state, step, players[payer], short)
        if chips:
            transfer = Transfer(account(payer), account(payee), chips, why)
            post_chips(store, night, [transfer], hand=state.number)


def _end_if_over(store: Store, table: TableState, state: HandState) -> None:
    if not state.live:
        store.record(table, HandEnded(state.number, state.handover(), state.taken_back).versioned())
        if state.deal.ended and state.opened.tournament:
            tournament_hands.finish(store, state)


def last_hand(store: Store, table: TableState) -> HandState | None:
    """The hand in progress, or else the last that stands."""
    number = table.live or table.last
    while number and (state := find_hand(store, number)).taken_back:
        number = state.opened.previous
    return state if number else None


def undo(store: Store, table: TableState) -> str:
    """Take back the table's last line, unless something that came later rests on it."""
    if not (state := last_hand(store, table)):
        raise Refusal("Nothing has been played at this table yet.")
    undoing, tournament = state.hand.take_back(), state.opened.tournament
    keep = undoing.keep
    position = store.stamp(state, state.versions[keep]).position
    way_out = "It stands." if tournament else f"`ruling {state.number}` can put the hand right."
    if tournament and not table.live:
        tournament_hands.reopen(store, state, position)
    all_ins.take_back_counts(store, state, keep)
    night, players = store.get(Night, state.opened.night), state.opened.players
    # Whoever got up by this very line is seated again. Any other coming or going stops the undo.
    leavers = [players[seat] for seat in _seats_left(state.hand.events[keep:])]
    gone = _seats_left(state.hand.events)
    stayed = [player for seat, player in enumerate(players) if seat not in gone]
    if stayed != table.seats or any(_has_moved_on(store, night, p, position) for p in leavers):
        raise Refusal(f"People have come or gone since that move. {way_out}")
    moves_chips = state.hand.deals[keep].net != state.deal.net and not tournament
    for number, entry in standing_entries(store, night):
        ruled = isinstance(entry, HandRuled | ChipsRuled) and entry.hand == state.number
        counted = isinstance(entry, Counted | CashedOut) and entry.player in players
        depends = ruled or (counted and moves_chips)
        if depends and store.stamp(Entry(number)).position > position:
            raise Refusal(f"Entry {number} came after that move. Void it first, or {way_out}")

    for player in leavers:
        store.record(table, Seated(player, player in table.bots))
    if not table.live:
        store.record(table, HandBegun(state.number))
    needed, step = top_ups.still_needed(store, state), len(state.hand.events)
    store.record(state, undoing)
    for its_step, player, chips in needed:
        if its_step < keep:
            top_ups.top_up(store, state, its_step, player, chips)
    _pay(store, state, step)
    _end_if_over(store, table, state)
    top_ups.take_back(store, state, keep, position)
    return f"Taken back: {undoing.line}"


def _has_moved_on(store: Store, night: Night, player: int, since: int) -> bool:
    """Whether someone has cashed out after a position, been merged or sat down at a table."""
    cash_out = run_through(store, night)[0].away.get(player)
    if cash_out and store.stamp(Entry(cash_out)).position > since:
        return True
    return store.get(Club).main(player) != player or bool(table_of(store, player))
