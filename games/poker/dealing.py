"""Taking a hand from street to street, until someone must act or it is over."""

from games.betting.events import StakeReturned
from games.betting.rounds import is_over, uncalled
from games.betting.wagers import able, still_in
from games.core.deal import NOBODY, STOCK
from games.core.game import Run
from games.poker import showdown
from games.poker.events import (
    BoardTurned,
    CardsGot,
    DiscardsMucked,
    DrewUnseen,
    MuckReturned,
    ShowdownReached,
    StreetBegun,
)
from games.poker.state import PokerDeal, State, discards_of

# Seven cards each for this many players are more than a pack holds.
_TOO_MANY_FOR_STUD = 8


def advance(run: Run[State]) -> None:
    """Record all that follows from the last line."""
    state = run.deal.state
    if len(state.wagers.folded) + 1 == len(state.due):
        _return_uncalled(run)
        showdown.settle(run)
        return
    while is_over(run.deal) and not run.state.drawing:
        _return_uncalled(run)
        if run.state.street + 1 == len(state.terms.streets):
            run.record(ShowdownReached())
            showdown.begin(run)
            return
        if run.deal.dealt and not state.terms.stud and betting_is_done(run.deal):
            showdown.show_all_in(run)
        begin_street(run, run.state.street + 1)


def betting_is_done(deal: PokerDeal) -> bool:
    """Whether, between rounds, there is nothing left to do but deal."""
    return len(able(deal)) < 2 and not deal.state.terms.streets[-1].draw


def _return_uncalled(run: Run[State]) -> None:
    if run.state.round.highest:
        seat, chips = uncalled(run.deal)
        if chips:
            run.record(StakeReturned(seat, chips))


def begin_street(run: Run[State], number: int) -> None:
    street = run.state.terms.streets[number]
    seats = still_in(run.deal) if street.up or (street.down and number) else ()
    shared = bool(number and street.down) and len(seats) >= _TOO_MANY_FOR_STUD
    if seats and not shared:
        _restock(run, len(seats))
    run.record(begun := StreetBegun(number, shared))
    if run.deal.dealt:
        if board := begun.plan(run.deal).board:
            run.record(BoardTurned(NOBODY, run.top(board)))
        for seat in () if shared else seats:
            run.record(CardsGot(seat, run.top(1)))


def replace_discards(run: Run[State]) -> None:
    """Once everyone has discarded, deal each what they are due."""
    due = run.state.due
    drawers = [seat for seat in run.deal.seats if run.deal.cards(discards_of(seat))]
    if run.deal.dealt:
        # One at a time, so that nobody draws the cards that they have just thrown.
        for seat in drawers:
            _restock(run, len(due[seat]))
            run.record(CardsGot(seat, run.top(len(due[seat]))))
            run.record(DiscardsMucked(seat))
        return
    for seat in drawers:
        run.record(DiscardsMucked(seat))
    _restock(run, sum(len(due[seat]) for seat in drawers))
    for seat in drawers:
        run.record(DrewUnseen(seat))


def _restock(run: Run[State], needed: int) -> None:
    deal = run.deal
    # A person burns a card each street and keeps back the last, and so runs short sooner.
    spare = 0 if deal.dealt else deal.state.street + 2
    if len(deal.cards(STOCK)) < needed + spare or (spare and deal.state.reshuffled):
        run.record(MuckReturned())
        run.shuffle()
