"""The rules of Femkort."""

from collections.abc import Sequence

from games.core.cards import SUIT_NAMES, UNKNOWN, Card, show, suit
from games.core.controls import Control
from games.core.deal import Deal, Opening
from games.core.errors import Refusal, Revoke
from games.core.events import Move, Scored
from games.core.game import Run
from games.core.house import ANTE, Number, YesNo
from games.core.names import listed
from games.core.tricks import CardPlayed, Trick, TrickGame
from games.femkort import computer
from games.femkort.events import RedealAgreed, RedealAsked, RedealRefused, State, WonUnopposed
from games.femkort.following import HEIGHT, best_play, obliged


class Femkort(TrickGame[State]):
    name = "femkort"
    players = range(2, 9)
    house_rules = (
        ANTE,
        Number("target", 3, "The deals that win the game; 5 is the long game.", least=1),
        YesNo("trick-winners-only", False, "Only those who have taken a trick play the fifth."),
        YesNo("redeal", False, "Once a deal, anyone may ask for a redeal; all must agree."),
    )
    moves = (CardPlayed, RedealAsked, RedealAgreed, RedealRefused)
    open_zones = frozenset({"trick", "taken"})
    score = "deals won"
    demo_deals = 3
    choose = staticmethod(computer.choose)
    has_target = True

    def start(self, opening: Opening) -> State:
        seats = len(opening.names)
        return State(leader=(opening.dealer + 1) % seats, won=(0,) * seats)

    def order(self, deal: Deal[State]) -> Sequence[int]:
        seats = super().order(deal)
        if len(deal.state.past) == 4 and deal.rules["trick-winners-only"]:
            return [seat for seat in seats if deal.state.won[seat]]
        return seats

    def actors(self, view: Deal[State]) -> Sequence[int]:
        return view.state.voters or (self.to_play(view),)

    def decide(self, run: Run[State], move: Move) -> None:
        deal = run.deal
        if isinstance(move, CardPlayed):
            if deal.state.voters:
                raise Refusal(f"The vote on a redeal comes first: {self.awaits(deal)}.")
            self.check_turn(deal, move.seat)
            if self.play_card(run, move):
                self._after_trick(run)
        elif not deal.rules["redeal"]:
            raise Refusal(f"`{move.verb}` needs the house rule redeal, which is off.")
        elif isinstance(move, RedealAsked):
            if deal.state.asked:
                raise Refusal("A deal has one request for a redeal, and this one has had it.")
            if deal.state.trick:
                raise Refusal("A redeal can be asked for only between tricks.")
            run.record(move)
        elif move.seat not in deal.state.voters:
            raise Refusal(f"{deal.names[move.seat]} has no vote to cast: {self.awaits(deal)}.")
        else:
            run.record(move)
            if isinstance(move, RedealAgreed) and not run.state.voters:
                run.finish("redeal", deal.dealer, "none")

    def _after_trick(self, run: Run[State]) -> None:
        winner, played = run.state.leader, len(run.state.past)
        if played == 4 and len(self.order(run.deal)) == 1:
            run.record(WonUnopposed(winner))
            self._win(run, winner)
        elif played == 5:
            self._win(run, winner)

    def _win(self, run: Run[State], seat: int) -> None:
        run.pay_pot(seat)
        run.record(Scored(seat, 1))
        if run.deal.scores[seat] >= run.deal.rules["target"]:
            run.win_game(seat)
        run.finish("won")

    def name_winner(self, run: Run[State], seat: int) -> None:
        if not run.deal.dispute and not self._could_win(run.deal, seat):
            raise Refusal(f"The known cards show that {run.deal.names[seat]} lost the fifth trick.")
        self._win(run, seat)

    def _could_win(self, deal: Deal[State], seat: int) -> bool:
        state = deal.state
        if len(state.past) < 4:
            return True
        last = dict(state.trick)
        last |= {other: deal.hand(other)[0] for other in self.order(deal) if other not in last}
        if seat not in last or last[state.leader] == UNKNOWN:
            return seat in last
        unplayed = last[seat] == UNKNOWN and seat not in dict(state.trick)
        cards = deal.unseen() if unplayed else (last[seat],)
        return any(best_play(tuple((last | {seat: card}).items()))[0] == seat for card in cards)

    def check_follows(self, deal: Deal[State], seat: int, card: Card) -> None:
        if not deal.state.trick:
            return
        _, best = best_play(deal.state.trick)
        bound = obliged(deal.hand(seat), best)
        # A card just learnt may itself be better than any that the seat was known to hold.
        if bound and card not in obliged((*bound, card), best):
            duty = f"beat the {show(best)}" if suit(card) == suit(best) else "follow suit"
            choices = listed(map(show, bound), "or")
            raise Revoke(f"{deal.names[seat]} can {duty}, and so must, with the {choices}.")

    def best(self, deal: Deal[State], trick: Trick) -> int:
        return best_play(trick)[0]

    def why_won(self, deal: Deal[State]) -> str:
        cards = [card for _, card in deal.state.trick if card != UNKNOWN]
        _, best = best_play(deal.state.trick)
        others = sorted(set(cards) - {best}, key=lambda card: (HEIGHT[card], card))
        beaten = [card for card in others if suit(card) == suit(best)]
        why = f"nobody else played {SUIT_NAMES[suit(best)]}, so the {show(best)} wins"
        if beaten:
            why = f"the {show(best)} beats the {show(beaten[-1])}"
        if others and HEIGHT[others[-1]] > HEIGHT[best]:
            why += f"; the {show(others[-1])} is not of the suit led"
        return why + ("; the last trick takes the pot" if len(deal.state.past) == 4 else "")

    def awaits(self, view: Deal[State]) -> str:
        names = listed(view.names[seat] for seat in self.actors(view))
        if view.state.voters:
            return f"{names} to agree or refuse"
        return f"{names} to {'play' if view.state.trick else 'lead'}"

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        state = view.state
        if state.voters:
            return [RedealAgreed(seat), RedealRefused(seat)]
        hand = [card for card in self.sorted_hand(view, seat) if card != UNKNOWN]
        bound = obliged(hand, best_play(state.trick)[1]) if state.trick else []
        plays: list[Move] = [CardPlayed(seat, card) for card in bound or hand]
        may_ask = view.rules["redeal"] and not (state.asked or state.trick)
        return [*plays, RedealAsked(seat)] if may_ask else plays

    def controls(self, view: Deal[State], seat: int) -> list[Control]:
        if seat in self.actors(view):
            return super().controls(view, seat)
        # A redeal can be asked for out of turn.
        asks = RedealAsked(seat)
        return [asks.control(view)] if asks in self.offers(view, seat) else []

    def task(self, view: Deal[State], seat: int) -> str:
        return "agree to a redeal, or refuse" if view.state.voters else super().task(view, seat)


GAME = Femkort()
