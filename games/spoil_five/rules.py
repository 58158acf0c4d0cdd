"""The rules of Spoil Five."""

from collections.abc import Sequence

from msgspec.structs import replace

from games.core.cards import PIPS, SUIT_NAMES, UNKNOWN, Card, show
from games.core.deal import NOBODY, Antes, Deal, Opening, hand_of
from games.core.errors import Refusal, Revoke
from games.core.events import Move, Scored
from games.core.game import Run
from games.core.house import ANTE, PAY_IN, Rules, YesNo
from games.core.names import listed
from games.core.scene import Area, Scene, Spot
from games.core.tricks import CardPlayed, Trick, TrickGame
from games.spoil_five import computer
from games.spoil_five.events import (
    Jinked,
    Robbed,
    RobDeclined,
    Spoiled,
    State,
    Stopped,
    TrumpsTurned,
)
from games.spoil_five.results import could_spoil, could_win, must_declare


class SpoilFive(TrickGame[State]):
    name = "spoil-five"
    players = range(2, 11)
    house_rules = (
        ANTE,
        YesNo("trump-in", False, "A plain lead may be trumped by one who could follow.", True),
        YesNo("reneging", False, "The 5, J and A♥ of trumps need not follow a lower trump.", True),
        YesNo("rob-before-lead", False, "The dealer robs a turned ace before any play.", True),
        YesNo("stop-at-three", False, "A player's third trick ends the deal.", True),
        YesNo("jinking", False, "With the first three tricks, stop, or jink for all five."),
        YesNo("all-ante-after-spoil", False, "After a spoil all ante, not just the dealer."),
        PAY_IN,
    )
    moves = (CardPlayed, TrumpsTurned, Robbed, RobDeclined, Stopped, Jinked)
    open_zones = frozenset({"trick", "taken", "turned"})
    score = "pots won"
    demo_deals = 3
    choose = staticmethod(computer.choose)

    def first_antes(self, rules: Rules, pot: int) -> Antes:
        return _antes_after_spoil(rules) if pot else "all"

    def start(self, opening: Opening) -> State:
        seats = len(opening.names)
        return State(leader=(opening.dealer + 1) % seats, won=(0,) * seats)

    def open_play(self, run: Run[State]) -> None:
        if run.deal.dealt:
            run.record(TrumpsTurned(NOBODY, *run.top(1)))

    def actors(self, view: Deal[State]) -> Sequence[int]:
        if not view.state.turned:
            return ()
        seat = self.to_play(view)
        if not _dealer_may_rob(view) or seat == view.dealer:
            return (seat,)
        # Where cards are typed, the next lead declines for a silent dealer.
        return (view.dealer,) if view.dealt else (seat, view.dealer)

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        # Before trumps are turned nobody acts, and `decide` says what is missing.
        actors = self.actors(view) or (view.state.leader,)
        return actors[-1:] if isinstance(move, Robbed | RobDeclined) else actors[:1]

    def decide(self, run: Run[State], move: Move) -> None:
        state = run.state
        if isinstance(move, TrumpsTurned):
            if state.turned:
                raise Refusal(f"The {show(state.turned)} was turned, and trumps never change.")
            if move.card == UNKNOWN:
                raise Refusal("Say which card was turned: its suit is trumps.")
            run.record(move)
        elif not state.turned:
            raise Refusal("Trumps come first. Give the turned card, like this: turn 9H")
        elif isinstance(move, CardPlayed):
            self._check_play(run.deal, move)
            if self.play_card(run, move):
                self._after_trick(run)
        elif isinstance(move, Robbed | RobDeclined):
            self._check_claim(run.deal, move.seat)
            if run.deal.dealt and move == Robbed(move.seat, (UNKNOWN,)):
                raise Refusal("Say which card you give up. Nobody else is shown it.")
            run.record(move)
        elif not run.deal.rules["jinking"]:
            raise Refusal(f"`{move.verb}` needs the house rule jinking, which is off.")
        elif not must_declare(run.deal) or move.seat != state.leader:
            raise Refusal(f"`{move.verb}` is said once, on taking the first three tricks.")
        else:
            run.record(move)
            if isinstance(move, Stopped):
                self._win(run, move.seat)

    def _check_play(self, deal: Deal[State], move: CardPlayed) -> None:
        state, seat = deal.state, move.seat
        if must_declare(deal) or (deal.dealt and _dealer_may_rob(deal)):
            raise Refusal(f"No card is played yet: {self.awaits(deal)}.")
        if seat != self.to_play(deal):
            raise Refusal(f"It is not {deal.names[seat]}'s turn to play: {self.awaits(deal)}.")
        ace = state.ranking.ace
        if state.ace_turned or (move.card != ace and ace not in deal.hand(seat)):
            return
        deal.require(hand_of(seat), (ace,))
        if state.claimant not in (NOBODY, seat):
            raise Refusal(f"{deal.names[state.claimant]} robbed, and so was dealt the {show(ace)}.")
        if state.claimant == NOBODY and not state.past:
            raise Refusal(
                f"{deal.names[seat]} was dealt the {show(ace)}, the ace of trumps, "
                "and must `rob` or `decline` before playing."
            )

    def _check_claim(self, deal: Deal[State], seat: int) -> None:
        state = deal.state
        if state.claimant != NOBODY:
            said = "robbed" if state.robbed else "declined"
            raise Refusal(f"{deal.names[state.claimant]} has {said} already.")
        if state.ace_turned:
            if seat != deal.dealer or not _dealer_may_rob(deal):
                lead = "first" if deal.rules["rob-before-lead"] else "second"
                raise Refusal(
                    f"Only the dealer, {deal.names[deal.dealer]}, may rob a turned ace, "
                    f"just before the {lead} trick is led."
                )
        elif state.past:
            raise Refusal("It is too late to rob: that is done in the first trick.")
        else:
            self.check_turn(deal, seat)
            try:
                deal.require(hand_of(seat), (state.ranking.ace,))
            except Refusal as refusal:
                raise Refusal(f"It takes the ace of trumps to rob or decline. {refusal}") from None

    def _after_trick(self, run: Run[State]) -> None:
        state = run.state
        most, last = max(state.won), len(state.past) == 5
        if state.jinker not in (NOBODY, state.leader) or (last and most < 3):
            run.record(Spoiled())
            self._spoil(run)
        elif last:
            self._win(run, state.won.index(most))
        elif most == 3 and run.deal.rules["stop-at-three"] and not must_declare(run.deal):
            self._win(run, state.leader)

    def _win(self, run: Run[State], seat: int) -> None:
        run.pay_pot(seat)
        if seat == run.state.jinker:
            for other in run.deal.after(seat)[:-1]:
                run.charge(other, seat, run.deal.rules["ante"], "jink")
        run.record(Scored(seat, 1))
        run.finish("won")

    def _spoil(self, run: Run[State]) -> None:
        run.finish("spoiled", antes=_antes_after_spoil(run.deal.rules))

    def name_winner(self, run: Run[State], seat: int) -> None:
        deal = run.deal
        if not deal.dispute and not could_win(deal, seat):
            needed = "all five" if seat == deal.state.jinker else "three"
            raise Refusal(f"The play so far shows that {deal.names[seat]} cannot take {needed}.")
        self._win(run, seat)

    def name_spoil(self, run: Run[State]) -> None:
        if not could_spoil(run.deal):
            raise Refusal("This deal cannot be spoiled: someone must win it. Say `winner NAME`.")
        self._spoil(run)

    def check_follows(self, deal: Deal[State], seat: int, card: Card) -> None:
        if not deal.state.trick:
            return
        ranking, led, hand = deal.state.ranking, deal.state.trick[0][1], deal.hand(seat)
        if card not in ranking.allowed((*hand, card), led, deal.rules):
            wanted = ranking.suit[led]
            duty = "trumps" if wanted == ranking.trumps else SUIT_NAMES[wanted]
            choices = listed(map(show, ranking.allowed(hand, led, deal.rules)), "or")
            raise Revoke(f"{deal.names[seat]} can follow {duty}, and so must play the {choices}.")

    def follows(self, deal: Deal[State], card: Card) -> bool:
        suits = deal.state.ranking.suit
        return suits[card] == suits[deal.state.trick[0][1]]

    def best(self, deal: Deal[State], trick: Trick) -> int:
        return deal.state.ranking.best_play(trick)[0]

    def why_won(self, deal: Deal[State]) -> str:
        return deal.state.ranking.why_won(deal.state.trick)

    def awaits(self, view: Deal[State]) -> str:
        if not view.state.turned:
            return "the table to turn up trumps"
        name, dealer = view.names[self.to_play(view)], view.names[view.dealer]
        if must_declare(view):
            return f"{name} to stop or jink"
        if _dealer_may_rob(view) and view.dealt:
            return f"{dealer} to rob or decline"
        if _dealer_may_rob(view):
            return f"{name} to lead, unless {dealer} robs first"
        return f"{name} to {'play' if view.state.trick else 'lead'}"

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        state = view.state
        if must_declare(view):
            return [Stopped(seat), Jinked(seat)]
        hand = self.sorted_hand(view, seat)
        claims = [*(Robbed(seat, (card,)) for card in dict.fromkeys(hand)), RobDeclined(seat)]
        if state.claimant == NOBODY and not state.past and state.ranking.ace in hand:
            return claims
        known = [card for card in hand if card != UNKNOWN]
        cards = (
            state.ranking.allowed(known, state.trick[0][1], view.rules) if state.trick else known
        )
        plays = [CardPlayed(seat, card) for card in cards]
        if seat == view.dealer and _dealer_may_rob(view):
            return claims if view.dealt or seat != state.leader else [*claims, *plays]
        return plays

    def task(self, view: Deal[State], seat: int) -> str:
        if all(isinstance(move, Robbed | RobDeclined) for move in self.offers(view, seat)):
            return f"rob the {show(view.state.turned)} and give up a card for good, or decline"
        return super().task(view, seat)

    def scene(self, view: Deal[State]) -> Scene:
        state, scene = view.state, super().scene(view)
        if not state.turned:
            return scene
        label = f"robbed by {view.names[state.claimant]}" if state.robbed else ""
        turned = Area("Turned", ((Spot((state.turned,), label),),), small=True)
        facts = [f"Trumps {PIPS[state.ranking.trumps]}"]
        if state.jinker != NOBODY:
            facts.append(f"{view.names[state.jinker]} has jinked")
        return replace(scene, areas=(*scene.areas, turned), facts=tuple(facts))

    def sort_key(self, view: Deal[State], card: Card) -> tuple[int, ...]:
        if not view.state.turned:
            return super().sort_key(view, card)
        ranking = view.state.ranking
        suit = ranking.suit[card]
        return suit == ranking.trumps, "SHCD".index(suit), ranking.power[card]


def _dealer_may_rob(deal: Deal[State]) -> bool:
    state = deal.state
    moment = not state.trick and len(state.past) == (0 if deal.rules["rob-before-lead"] else 1)
    return moment and state.claimant == NOBODY and state.ace_turned


def _antes_after_spoil(rules: Rules) -> Antes:
    return "all" if rules["all-ante-after-spoil"] else "dealer"


GAME = SpoilFive()
