"""Believing an all-in with real chips: whatever more the book had for the player was not there."""

from games.core.events import Move
from ledger.bank.corrections import saved_in, take_back
from ledger.bank.entries import Counted
from ledger.bank.night_state import Night
from ledger.bank.posting import Entry, enter, standing_entries
from ledger.store.store import Store
from ledger.tables.hands import HandState


def count_after(store: Store, state: HandState, move: Move, step: int) -> None:
    """If the move, which was recorded at or after this step, put someone all in for less than the
    book's stack, count them. Chips that they have bought or won since the hand began stay."""
    hand, seat = state.hand, move.seat
    if move.by_table or not (hand.opening.real_chips and state.deal.game.stakes.fixed):
        return
    # Late, so that a bank command loads no game.
    from games.betting.wagers import wagers_of

    moved = (n for n in range(step, len(hand.events)) if isinstance(hand.events[n], Move))
    deal = hand.deals[next(moved, step) + 1]
    if seat < 0 or seat not in wagers_of(deal).all_in:
        return
    assert deal.brought
    surplus = min(deal.stack(seat) or 0, deal.brought[seat] + deal.net[seat])
    night, player = store.get(Night, state.opened.night), state.opened.players[seat]
    if surplus > 0 and not counts_during(store, state, player):
        enter(store, Counted(night.number, player, max(0, night.stack(player) - surplus)))


def counts_during(store: Store, state: HandState, player: int) -> list[int]:
    """The standing counts of a player that were made since a hand began."""
    began = store.stamp(state).position
    return [
        number
        for number, made in standing_entries(store, store.get(Night, state.opened.night))
        if isinstance(made, Counted)
        and made.player == player
        and store.stamp(Entry(number)).position > began
    ]


def counts_made(store: Store, state: HandState, since: int = 0) -> list[int]:
    """The standing counts that a hand's all-ins made, from this step on."""
    if not (state.hand.opening.real_chips and state.deal.game.stakes.fixed):
        return []
    counts = [n for player in state.opened.players for n in counts_during(store, state, player)]
    moves = {store.stamp(state, v).transaction for v in state.versions[since:] if counts}
    return sorted(number for number in counts if saved_in(store, number) in moves)


def take_back_counts(store: Store, state: HandState, since: int) -> None:
    for number in counts_made(store, state, since):
        take_back(store, number)
