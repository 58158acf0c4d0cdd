"""What follows a turn of the cards in Faro: who is paid what, and why."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.core.deal import POT, Deal, Payment
from games.core.events import Event, Scored
from games.core.game import Run
from games.core.names import counted, listed
from games.faro.layout import HIGH, TURNS, LayoutBet, State, high_pushes


class BetSettled(Event, frozen=True):
    """The bank pays a bet its `gain` or, if negative, takes that. The rest goes back."""

    topic = "faro.bet-settled/1"
    bet: LayoutBet
    gain: int

    def payments(self, deal: Deal[State]) -> Sequence[Payment]:
        bet, won, lost = self.bet, max(self.gain, 0), max(-self.gain, 0)
        payments = (
            Payment(POT, deal.dealer, lost, f"{bet.title} taken by the bank"),
            Payment(POT, bet.seat, bet.chips - lost, f"{bet.title} returned"),
            Payment(deal.dealer, bet.seat, won, f"{bet.title} paid by the bank"),
        )
        return [payment for payment in payments if payment.chips]

    def apply(self, deal: Deal[State]) -> Deal[State]:
        return replace(deal, state=deal.state.lifted(self.bet.seat, self.bet.spot))

    def tell(self, deal: Deal[State]) -> str:
        bet, name = self.bet, deal.names[self.bet.seat]
        if self.gain > 0:
            result, pay = "wins", f"Pay {name} {self.gain}, and return the {bet.chips} staked"
        elif self.gain == -bet.chips:
            result, pay = "loses", f"The bank takes {bet.chips}"
        elif self.gain:
            result = "is halved"
            pay = f"The bank takes {-self.gain}; return {bet.chips + self.gain} to {name}"
        else:
            result, pay = "goes back whole", f"Return {bet.chips} to {name}"
        if deal.opening.cards == "real" and not deal.opening.real_chips:
            # The book has moved the chips, and nobody need be told to.
            pay = f"{name} {'loses' if self.gain < 0 else 'gains'} {abs(self.gain)}"
        return f"{name}'s {bet.title} {result}: {self._why(deal)}. {pay}."

    def _why(self, deal: Deal[State]) -> str:
        bet, (loser, winner) = self.bet, deal.state.gone[-2:]
        if bet.is_call:
            order = " ".join((loser, winner, *deal.state.to_come()))
            return f"the order was {order}" + (f", at {bet.odds} to 1" if self.gain > 0 else "")
        if loser == winner and bet.spot == HIGH and high_pushes(deal.opening):
            return "high pushes on a split"
        if loser == winner:
            return "the turn was a split" + ("" if self.gain else ", and half a chip rounds down")
        if bet.spot == HIGH:
            return f"the winning {winner} is {'above' if self.gain > 0 else 'below'} the {loser}"
        return f"the {bet.spot} {'won' if bet.spot == winner else 'lost'}"


class BetReturned(BetSettled, frozen=True):
    """A bet that still stood when the pack ended."""

    topic = "faro.bet-returned/1"
    gain: int = 0

    def tell(self, deal: Deal[State]) -> str:
        bet, name = self.bet, deal.names[self.bet.seat]
        return f"{name}'s {bet.title} outlasted the pack. Return {bet.chips} to {name}."


class PackEnded(Event, frozen=True):
    topic = "faro.pack-ended/1"

    def tell(self, deal: Deal[State]) -> str:
        hock = f"The hock is the last {deal.state.to_come()[0]}. " * (deal.state.turns == TURNS)
        most = max(deal.net)
        if most <= 0:
            return f"{hock}Everyone ends the pack even."
        names = [deal.names[seat] for seat in deal.seats if deal.net[seat] == most]
        each = " each" if len(names) > 1 else ""
        return f"{hock}{listed(names)} won the most from this pack: {counted(most, 'chip')}{each}."


def settle(run: Run[State]) -> None:
    """Settle the bets on the turn just shown, and after the last one end the pack."""
    deal = run.deal
    loser, winner = deal.state.gone[-2:]
    gains = ((bet, bet.gain(loser, winner, high_pushes(deal.opening))) for bet in deal.state.bets)
    settled = [BetSettled(bet, gain) for bet, gain in gains if gain is not None]
    # The bank collects before it pays, since its cover counts on the losing bets.
    for event in sorted(settled, key=lambda e: (e.gain > 0, deal.seats.index(e.bet.seat))):
        run.record(event)
        if event.gain > 0:
            run.record(Scored(event.bet.seat, 1))
    if deal.state.turns == TURNS:
        end_pack(run)


def end_pack(run: Run[State]) -> None:
    for bet in run.state.bets:
        run.record(BetReturned(bet))
    run.record(PackEnded())
    run.finish("played", run.deal.dealer)
