"""The rules of In-Between."""

from collections.abc import Sequence
from random import Random

from games.core.cards import ACE_HIGH, RANKS, rank
from games.core.controls import CHIPS, Amount, Blank, Control
from games.core.deal import NOBODY, Antes, Deal, Opening
from games.core.errors import Refusal
from games.core.events import Move, PotWon, Scored
from games.core.game import Game, Run
from games.core.house import ANTE, PAY_IN, Rules, YesNo
from games.core.names import counted
from games.in_between.computer import stake
from games.in_between.events import (
    BetLost,
    BetMade,
    BetWon,
    CardsTurned,
    Passed,
    State,
    TurnSkipped,
    between,
    height,
    player,
    shown,
)
from games.in_between.scene import scene

POSTS_DOUBLE = YesNo(
    "posts-double", False, "A third card of the same rank as either of the two costs twice the bet."
)


def cards_due(deal: Deal[State]) -> int:
    """How many cards must be turned next. With none, the player bets or passes."""
    if deal.state.bet:
        return 1
    return 0 if shown(deal, player(deal)) else 2


def largest_bet(deal: Deal[State], seat: int) -> int:
    return deal.afford(seat, deal.pot)


class InBetween(Game[State]):
    name, players, score = "in-between", range(2, 11), "bets won"
    house_rules = (ANTE, POSTS_DOUBLE, PAY_IN)
    moves = (CardsTurned, BetMade, Passed)
    has_bets = True
    open_zones = frozenset({"shown"})
    scene = staticmethod(scene)

    def first_antes(self, rules: Rules, pot: int) -> Antes:
        return "none" if pot else "all"

    def start(self, opening: Opening) -> State:
        return State()

    def open_play(self, run: Run[State]) -> None:
        self._play_on(run)

    def actors(self, view: Deal[State]) -> Sequence[int]:
        return () if view.ended or cards_due(view) else (player(view),)

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        return (player(view),)

    def decide(self, run: Run[State], move: Move) -> None:
        deal = run.deal
        if isinstance(move, CardsTurned):
            self._check_cards(deal, move)
            self._turn(run, move)
        else:
            self.check_turn(deal, move.seat)
            if isinstance(move, BetMade):
                self._check_bet(deal, move)
            run.record(move)
        self._play_on(run)

    def check_turn(self, deal: Deal[State], seat: int) -> None:
        if cards_due(deal):
            raise Refusal(f"Nobody can bet or pass now: the table waits for {self.awaits(deal)}.")
        super().check_turn(deal, seat)

    def _check_cards(self, deal: Deal[State], turned: CardsTurned) -> None:
        due = cards_due(deal)
        if not due:
            raise Refusal(f"No card is turned yet: {self.awaits(deal)}.")
        if len(turned.cards) != due or any(rank(card) not in ACE_HIGH for card in turned.cards):
            example = "turn 9" if due == 1 else "turn 4 J"
            raise Refusal(f"The table waits for {self.awaits(deal)}, such as `{example}`.")

    def _check_bet(self, deal: Deal[State], bet: BetMade) -> None:
        most = largest_bet(deal, bet.seat)
        if bet.chips > most:
            limit = "The pot holds" if most == deal.pot else f"{deal.names[bet.seat]} has"
            bets = f"from 1 to {most}" if most > 1 else "1"
            way_out = f"Bet {bets}, or pass." if most else "Pass."
            raise Refusal(f"{limit} only {counted(most, 'chip')}. {way_out}")

    def _turn(self, run: Run[State], turned: CardsTurned) -> None:
        """Show the cards, and settle the turn if they decide it."""
        seat, bet = player(run.deal), run.state.bet
        run.record(turned)
        cards = shown(run.deal, seat)
        if not bet:
            if not between(cards):
                run.record(TurnSkipped(seat))
        elif height(cards[2]) in between(cards):
            run.record(BetWon(seat))
            run.record(PotWon(seat, bet))
            run.record(Scored(seat, 1))
        elif run.deal.rules["posts-double"] and height(cards[2]) in map(height, cards[:2]):
            paid = run.deal.afford(seat, 2 * bet)
            run.record(BetLost(seat, paid, doubled=True, short=2 * bet - paid))
        else:
            run.record(BetLost(seat, bet))

    def _play_on(self, run: Run[State]) -> None:
        """Turn the program's cards until someone must speak, or end the deal."""
        while True:
            deal, results = run.deal, run.state.results
            emptied = any(results) and not deal.pot
            if emptied or len(results) == len(deal.seats):
                run.finish("played", antes=self.first_antes(deal.rules, deal.pot))
                return
            if not (deal.dealt and cards_due(deal)):
                return
            self._turn(run, CardsTurned(NOBODY, run.top(cards_due(deal))))

    def at_stake(self, deal: Deal[State], seat: int) -> int:
        # A bet stays in its owner's stack until the third card.
        if deal.opening.real_chips or seat != player(deal):
            return 0
        return deal.afford(seat, deal.state.bet * (2 if deal.rules["posts-double"] else 1))

    def name_winner(self, run: Run[State], seat: int) -> None:
        """End the deal as if this seat had bet the whole pot and won."""
        deal = run.deal
        name = deal.names[seat]
        if deal.seats.index(seat) < len(run.state.results):
            raise Refusal(f"{name}'s turn is over, so {name} cannot win this pot.")
        if run.state.bet and (run.state.bet, seat) != (deal.pot, player(deal)):
            raise Refusal(f"A bet stands, and the table waits for {self.awaits(deal)}.")
        if largest_bet(deal, seat) < deal.pot:
            raise Refusal(f"{name} has too few chips to bet the whole pot.")
        run.pay_pot(seat)
        run.record(Scored(seat, 1))
        run.finish("won")

    def awaits(self, view: Deal[State]) -> str:
        name = view.names[player(view)]
        waits = (f"{name} to bet or pass", f"{name}'s third card", f"{name}'s two cards")
        return waits[cards_due(view)]

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        most = largest_bet(view, seat)
        return [Passed(seat), *(BetMade(seat, chips) for chips in sorted({1, most}) if most)]

    def controls(self, view: Deal[State], seat: int) -> list[Control]:
        if seat not in self.actors(view):
            return []
        most, passing = largest_bet(view, seat), Passed(seat).control(view)
        if not most:
            return [passing]
        half = (("Half pot", view.pot // 2),) if 1 < view.pot // 2 < most else ()
        amount = Amount(1, most, (*half, ("Pot" if most == view.pot else "All in", most)))
        return [Control(f"bet {CHIPS}", f"Bet {CHIPS}", amount=amount, tone="main"), passing]

    def announcements(self, view: Deal[State], seat: int) -> list[Control]:
        if seat != NOBODY or not (due := cards_due(view)):
            return []
        name, which = view.names[player(view)], ("third",) if due == 1 else ("first", "second")
        blanks = tuple(Blank(f"{name}'s {each} card", "rank", tuple(RANKS)) for each in which)
        return [Control("turn", "Turn", blanks=blanks, tone="main")]

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move:
        chips = stake(view, seat, largest_bet(view, seat))
        return BetMade(seat, chips) if chips else Passed(seat)


GAME = InBetween()
