"""Which bets a Faro table accepts."""

from collections.abc import Iterator

from games.core.cards import RANKS
from games.core.deal import Deal
from games.core.errors import Refusal
from games.core.names import counted, listed
from games.faro.layout import HIGH, TURNS, LayoutBet, Shortfall, State, shortfall


def check_bet(deal: Deal[State], bet: LayoutBet) -> None:
    """Refuse a bet of fresh chips that the rules, the player's stack or the bank do not allow."""
    if bet.seat == deal.dealer:
        raise Refusal(f"{deal.names[bet.seat]} is the banker, and places no bets.")
    if bet.against and bet.spot not in RANKS:
        raise Refusal("Only a rank can be bet against.")
    if bet.is_call:
        _check_call(deal.state, bet.spot)
    if (has := deal.afford(bet.seat, bet.chips)) < bet.chips:
        raise Refusal(f"{deal.names[bet.seat]} has {counted(has, 'chip')}. Bet less, or buy in.")
    check_place(deal, deal.state, bet)


def check_place(deal: Deal[State], state: State, bet: LayoutBet) -> None:
    """Refuse unless the bet, new or moved, may join those that stand in this state."""
    name, rules = deal.names[bet.seat], deal.rules
    old = state.bet(bet.seat, bet.spot)
    if old and old.against != bet.against:
        raise Refusal(f"{name} has a {old.title}, and cannot be on both sides. Lift it first.")
    coppers = [other.spot for other in state.bets if other.seat == bet.seat and other.against]
    if bet.against and not old and len(coppers) >= rules["pennies"]:
        way_out = f" Lift or move the bet against {listed(coppers, 'or')}." if coppers else ""
        raise Refusal(f"{name} has no penny free (pennies = {rules['pennies']}).{way_out}")
    total = bet.chips + (old.chips if old else 0)
    if 0 < rules["limit"] < total:
        raise Refusal(f"That bet would come to {total}, and the limit is {rules['limit']}.")
    if rules["refuse-dead-bets"] and state.is_dead(bet.spot):
        raise Refusal(f"Every {bet.spot} has gone, and this table refuses dead bets.")
    if short := shortfall(deal, state.placed(bet)):
        raise Refusal(f"The bank cannot cover that bet: {uncovered(deal, short)}. Bet less.")


def uncovered(deal: Deal[State], short: Shortfall) -> str:
    bank = deal.stack(deal.dealer)
    return f"a turn of {short.loser} {short.winner} would cost it {short.cost}, and it has {bank}"


def _check_call(state: State, order: str) -> None:
    if state.turns != TURNS - 1:
        raise Refusal("The turn can be called only when three cards are left.")
    if not state.calls():
        raise Refusal("The last three cards are alike, so there is nothing to call.")
    if order not in state.calls():
        raise Refusal(f"The cards left are {listed(state.to_come())}. Call those, in any order.")


def every_bet(state: State, seat: int, chips: int) -> Iterator[LayoutBet]:
    """Every bet of this size, before the table's checks."""
    for spot in (*RANKS, HIGH, *state.calls()):
        yield LayoutBet(seat, spot, chips)
        if spot in RANKS:
            yield LayoutBet(seat, spot, chips, against=True)


def accepts(deal: Deal[State], bet: LayoutBet) -> bool:
    try:
        check_bet(deal, bet)
    except Refusal:
        return False
    return True
