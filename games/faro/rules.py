"""The rules of Faro."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from games.core.cards import UNKNOWN
from games.core.controls import Control
from games.core.deal import NOBODY, Deal, Opening
from games.core.errors import Refusal, Unreadable
from games.core.events import Move
from games.core.game import Game, Run
from games.core.house import Number, YesNo
from games.core.moves import SeatLeft
from games.core.names import counted, listed
from games.core.stakes import BANK
from games.faro import computer
from games.faro.betting import accepts, check_bet, check_place, every_bet, uncovered
from games.faro.controls import TOOLS, announcements, controls
from games.faro.events import (
    BetLifted,
    BetMoved,
    BetPlaced,
    CardsTurned,
    DeadBetClaimed,
    PackBegun,
    PackStopped,
    SodaShown,
)
from games.faro.layout import TURNS, LayoutBet, Shortfall, State, shortfall
from games.faro.scene import scene
from games.faro.settling import end_pack, settle


class Faro(Game[State]):
    name = "faro"
    players = range(2, 21)
    house_rules = (
        Number("pennies", 1, "How many ranks a player may bet against at once.", 13),
        Number("limit", 0, "The largest that a bet may grow; 0 sets no limit."),
        YesNo("refuse-dead-bets", False, "No bet may go on a rank whose cards have all gone."),
        YesNo("high-pushes", False, "A split returns a bet on high instead of halving it.", True),
    )
    moves = (
        *(SodaShown, CardsTurned, BetPlaced, BetLifted, BetMoved, DeadBetClaimed),
        *(PackStopped, SeatLeft),
    )
    open_zones = frozenset({"shown"})
    score = "bets won"
    stakes = BANK
    tools = TOOLS
    has_bets = True
    has_turns = False
    scene = staticmethod(scene)

    def start(self, opening: Opening) -> State:
        return State()

    def open_play(self, run: Run[State]) -> None:
        run.record(PackBegun())
        if run.deal.dealt:
            run.record(SodaShown(NOBODY, run.top(1)))

    def actors(self, view: Deal[State]) -> Sequence[int]:
        return [seat for seat in view.seats if view.state.gone and seat not in view.state.away]

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        # The banker comes last, and can only claim.
        return self.actors(view) if isinstance(move, DeadBetClaimed) else self.actors(view)[:-1]

    def decide(self, run: Run[State], move: Move) -> None:
        deal, state = run.deal, run.state
        if not state.gone and not isinstance(move, SodaShown):
            raise Refusal("The soda comes first. Give the top card, like this: soda 5H")
        if move.seat in state.away:
            raise Refusal(f"{deal.names[move.seat]} has left, and can `join` for the next pack.")
        match move:
            case SeatLeft():
                _check_leaving(deal, move.seat)
            case SodaShown() if state.gone:
                raise Refusal("This pack has had its soda. The next cards are a `turn`.")
            case SodaShown() | CardsTurned() if UNKNOWN in move.cards:
                raise Refusal("Every card is shown in Faro, so give at least its rank.")
            case CardsTurned() if not move.cards:
                raise Unreadable("Give the losing card and then the winning one: turn 4 9")
            case CardsTurned() if short := _holdup(deal):
                raise Refusal(
                    f"The bank cannot cover the bets: {uncovered(deal, short)}. "
                    f"{_way_out(deal, short)}."
                )
            case BetPlaced():
                check_bet(deal, move.bet)
            case BetLifted():
                _find_bet(deal, move.seat, move.spot)
            case BetMoved():
                bet = _find_bet(deal, move.seat, move.spot)
                if move.to == move.spot:
                    raise Refusal(f"That bet is at the {move.to} already. Name another rank.")
                check_place(deal, state.lifted(move.seat, move.spot), replace(bet, spot=move.to))
            case DeadBetClaimed():
                _find_bet(deal, move.owner, move.spot)
                if left := state.left(move.spot):
                    raise Refusal(f"That bet is live, with {counted(left, 'card')} still to come.")
        run.record(move)
        if isinstance(move, CardsTurned):
            settle(run)
        elif isinstance(move, PackStopped) or len(self.actors(run.deal)) < 2:
            end_pack(run)

    def awaits(self, view: Deal[State]) -> str:
        if not view.state.gone:
            return "the table to show the soda"
        if short := _holdup(view):
            return f"the bank is short. {_way_out(view, short)}"
        return f"anyone to bet, or turn {view.state.turns + 1} of {TURNS}"

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        """Bets are offered at one chip. Claims are not offered: that would point them out."""
        lifts = [BetLifted(seat, bet.spot) for bet in view.state.bets if bet.seat == seat]
        if _holdup(view):
            return lifts
        bets = (bet for bet in every_bet(view.state, seat, 1) if accepts(view, bet))
        placings = (BetPlaced(seat, bet.spot, bet.chips, bet.against) for bet in bets)
        return [CardsTurned(NOBODY), *placings, *lifts]

    def controls(self, view: Deal[State], seat: int) -> list[Control]:
        return controls(view, seat, not _holdup(view)) if seat in self.actors(view) else []

    def announcements(self, view: Deal[State], seat: int) -> list[Control]:
        return announcements(view.state) if seat == NOBODY else []

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move | None:
        return computer.choose(view, seat, luck)


def _check_leaving(deal: Deal[State], seat: int) -> None:
    name = deal.names[seat]
    if seat == deal.dealer:
        raise Refusal(f"{name} is the banker, and can leave when the pack ends. `stop` ends it.")
    if bets := [bet for bet in deal.state.bets if bet.seat == seat]:
        lifts = " ".join(f"`{BetLifted(seat, bet.spot).line(deal.names)}`" for bet in bets)
        raise Refusal(f"{name} has {counted(len(bets), 'bet')} on the layout. Lift first: {lifts}")


def _find_bet(deal: Deal[State], seat: int, spot: str) -> LayoutBet:
    if bet := deal.state.bet(seat, spot):
        return bet
    others = listed(f"a {bet.title}" for bet in deal.state.bets if bet.seat == seat)
    raise Refusal(f"{deal.names[seat]} has no bet at {spot}{others and ', only '}{others}.")


def _holdup(deal: Deal[State]) -> Shortfall | None:
    """What keeps the next turn from being played. With real cards and real chips nothing does:
    the cards are on the table already, and the book's stack may be stale."""
    return shortfall(deal, deal.state) if deal.dealt or deal.opening.chips == "book" else None


def _way_out(deal: Deal[State], short: Shortfall) -> str:
    costly = filter(short.pays, deal.state.bets)
    owners = listed(dict.fromkeys(deal.names[bet.seat] for bet in costly), "or")
    return f"{owners} must lift a bet, or {deal.names[deal.dealer]} buy in"


GAME = Faro()
