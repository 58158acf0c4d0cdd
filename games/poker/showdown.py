"""The end of a hand: who shows, who wins each pot, and why."""

from collections.abc import Mapping, Sequence

from games.betting.events import HandsRanked, Tiers
from games.betting.showdown import award, best, check_names, undecided
from games.betting.wagers import Wagers, must_add
from games.core.cards import UNKNOWN
from games.core.errors import Refusal
from games.core.events import Move
from games.core.game import Run
from games.core.names import listed
from games.core.scene import Pot
from games.poker.events import HandTabled, LowsRanked, Mucked, Showed
from games.poker.naming import explain
from games.poker.ranking import Ranking, Worth
from games.poker.state import BOARD, PokerDeal, State, cards_of, contenders


def _is_known(deal: PokerDeal, seat: int) -> bool:
    """Whether a seat's hand can speak for itself."""
    state = deal.state
    if not state.showdown or (state.terms.as_written and deal.hand(seat)):
        return False
    return UNKNOWN not in cards_of(deal, seat) + deal.cards(BOARD)


def worths(deal: PokerDeal, ranking: Ranking, seats: Sequence[int]) -> dict[int, Worth]:
    """What each of these seats has, as far as its cards are known."""
    evaluator, board = deal.state.terms.evaluator, deal.cards(BOARD)
    known = (seat for seat in seats if _is_known(deal, seat))
    return {seat: evaluator.worth(ranking, cards_of(deal, seat), board) for seat in known}


def leaders(hands: Mapping[int, Worth]) -> tuple[int, ...]:
    top = max(hands.values(), default=())
    return tuple(seat for seat, worth in hands.items() if top and worth == top)


def show_all_in(run: Run[State]) -> None:
    for seat in contenders(run.deal):
        if run.deal.hand(seat):
            run.record(Showed(seat, cards_of(run.deal, seat)))


def begin(run: Run[State]) -> None:
    """When the program deals, the last to raise shows first and a beaten hand is mucked unseen.
    If anyone is all in, all show."""
    deal = run.deal
    if deal.dealt and deal.state.wagers.all_in:
        show_all_in(run)
    elif deal.dealt:
        first, shown = deal.state.round.leader, list[int]()
        for seat in (s for s in (first, *deal.after(first)[:-1]) if s in contenders(deal)):
            tops = (leaders(worths(deal, r, [*shown, seat])) for r in _rankings(deal))
            wins = any(seat in top for top in tops)
            shown += [seat] * wins
            run.record(Showed(seat, cards_of(deal, seat)) if wins else Mucked(seat))
    settle_if_known(run)


def _rankings(deal: PokerDeal) -> tuple[Ranking, ...]:
    return deal.state.terms.evaluator.rankings


def settle_if_known(run: Run[State]) -> None:
    if not run.state.showdown:
        return
    seats = contenders(run.deal)
    if len(seats) == 1 or all(_is_known(run.deal, seat) for seat in seats):
        settle(run)


def settle_by_word(run: Run[State], tiers: Tiers) -> None:
    """End the hand as a `winner` line has it, unless known cards or unmatched bets rule it out."""
    deal = run.deal
    check_tiers(deal, tiers)
    if short := listed(deal.names[seat] for seat in must_add(deal)):
        raise Refusal(f"Someone is all in, so {short} must first call or fold.")
    settle(run, tiers)


def check_tiers(deal: PokerDeal, tiers: Tiers) -> None:
    check_names(deal, tiers)
    for seat in deal.state.mucked:
        if any(seat in tier for tier in tiers):
            raise Refusal(f"{deal.names[seat]} has mucked, and so cannot win.")


def settle(run: Run[State], tiers: Tiers = ()) -> None:
    """Pay each pot and end the hand."""
    seats = contenders(run.deal)
    for seat in seats if len(seats) > 1 else ():
        if run.deal.hand(seat) and _is_known(run.deal, seat):
            run.record(HandTabled(seat, cards_of(run.deal, seat)))
    deal = run.deal
    award(run, lambda pot: _divide(run, deal, pot, tiers))
    # The deal passes over anyone who was dealt out for having no chips.
    out = Wagers.at_start(deal.opening).folded
    run.finish("won", next(seat for seat in deal.seats if seat not in out))


def _divide(run: Run[State], deal: PokerDeal, pot: Pot, tiers: Tiers) -> tuple[dict[int, int], str]:
    mucked = [seat for seat in deal.state.mucked if seat in pot.seats]
    seats = [seat for seat in pot.seats if seat not in mucked]
    if len(seats) < 2:
        # The last to give up had won this pot already.
        (seat,) = seats or mucked[-1:]
        others = listed(deal.names[other] for other in mucked if other != seat)
        return {seat: pot.chips}, f"{others} mucked"
    high, *low = _rankings(deal)
    winners, why = _winners(deal, high, seats, tiers)
    if not winners:
        raise undecided(deal, pot, seats, tiers)
    lows, why_low = _winners(deal, low[0], seats, deal.state.lows) if low else ((), "")
    if not lows:
        if low:
            why = f"{why}; nobody has a low" if why else "nobody named a low"
        return run.shares(pot.chips, winners), why
    shares = run.shares(pot.chips - pot.chips // 2, winners)
    for seat, chips in run.shares(pot.chips // 2, lows).items():
        shares[seat] = shares.get(seat, 0) + chips
    by_word = [listed(deal.names[seat] for seat in side) for side in (winners, lows)]
    return shares, f"for high, {why or by_word[0]}; for low, {why_low or by_word[1]}"


def _winners(
    deal: PokerDeal, ranking: Ranking, seats: Sequence[int], tiers: Tiers
) -> tuple[tuple[int, ...], str]:
    """The best of these seats, by their cards where those are known and else by the table's word.
    The reason is empty if it was the word."""
    hands, named = worths(deal, ranking, seats), best(tiers, seats)
    top = leaders(hands)
    why = explain(ranking, {deal.names[s]: worth for s, worth in hands.items()}) if top else ""
    if (claimed := {seat for seat in named if seat in hands}) and claimed != set(top):
        raise Refusal(f"The known cards say otherwise: {why or 'none of them makes a low'}.")
    if len(hands) == len(seats):
        return top, why
    # A known low needs no word, but a known high cannot say how it stands against unknown ones.
    return named or (top if ranking is not _rankings(deal)[0] else ()), ""


def agrees(deal: PokerDeal, move: Move) -> bool:
    """Whether a line after the hand's end says only what its known cards had settled."""
    seats = contenders(deal)
    if not deal.state.showdown or (deal.ended and deal.ended.outcome == "misdeal"):
        return False
    tops = [leaders(worths(deal, ranking, seats)) for ranking in _rankings(deal)]
    match move:
        case Showed():
            return move.seat in seats and set(move.cards) <= set(cards_of(deal, move.seat))
        case Mucked():
            return move.seat in seats and not any(move.seat in top for top in tops)
        case HandsRanked():
            return set(move.ranking[0]) == set(tops[-isinstance(move, LowsRanked)])
    return False
