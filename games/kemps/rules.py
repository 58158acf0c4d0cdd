"""The rules of Kemps."""

from collections.abc import Sequence
from random import Random

from games.core.cards import ACE_HIGH, SUITS, UNKNOWN, Card, rank, show, suit
from games.core.controls import Control
from games.core.deal import NOBODY, STOCK, Deal, Opening, shown_of
from games.core.errors import Refusal
from games.core.events import Move, Scored
from games.core.game import Game, Run
from games.core.house import ANTE, Number
from games.core.names import listed
from games.core.scene import Area, Scene, Spot
from games.kemps import computer
from games.kemps.events import (
    SWEPT,
    CalledHandShown,
    CallSettled,
    CardSwapped,
    CutCalled,
    DoneSaid,
    GridLaid,
    GridSwept,
    KempsCalled,
    RightSaid,
    State,
    Swaps,
    WrongSaid,
    partner,
    team,
)
from games.kemps.fours import is_four, may_hold_four, ranks_in
from games.kemps.signals import GestureSignals


class Kemps(Game[State]):
    name = "kemps"
    players = (4, 6, 8)
    house_rules = (ANTE, Number("target", 5, "The points that win the game.", least=1))
    moves = (
        CardSwapped,
        DoneSaid,
        KempsCalled,
        CutCalled,
        GridLaid,
        GridSwept,
        RightSaid,
        WrongSaid,
    )
    cards_each = 4
    open_zones = frozenset({"grid", "swept", "shown"})
    score = "points"
    demo_deals = 2
    has_turns = False
    has_target = True
    has_partners = True
    antes_once = True

    def start(self, opening: Opening) -> State:
        return State((Swaps(),) * len(opening.names))

    def open_play(self, run: Run[State]) -> None:
        if run.deal.dealt:
            run.record(GridLaid(NOBODY, run.top(4)))

    def actors(self, view: Deal[State]) -> Sequence[int]:
        return view.seats if view.state.grid and not view.state.called else ()

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        return view.seats

    def decide(self, run: Run[State], move: Move) -> None:
        deal, state = run.deal, run.state
        match move:
            case RightSaid() | WrongSaid():
                if not state.called:
                    raise Refusal(f"`{move.verb}` answers a call, and nobody has called.")
                run.record(move)
                self._settle(run, isinstance(move, RightSaid))
            case _ if state.called:
                raise Refusal(f"{deal.names[state.caller]} called first: {self.awaits(deal)}.")
            case GridLaid() | GridSwept() if deal.dealt:
                raise Refusal("The program sweeps and lays the grid once everyone says `done`.")
            case GridLaid():
                if state.grid:
                    raise Refusal("A grid is down already. `sweep` it first.")
                if len(move.cards) != 4:
                    raise Refusal(f"A grid has four cards, not {len(move.cards)}.")
                run.record(move)
            case KempsCalled() | CutCalled():
                self._call(run, move)
            case _ if not state.grid:
                raise Refusal(f"No grid is down. Lay one first: {GridLaid.usage}")
            case CardSwapped():
                _check_swap(deal, move)
                run.record(move)
            case DoneSaid():
                if move.seat in state.done:
                    raise Refusal(f"{deal.names[move.seat]} is done already: {self.awaits(deal)}.")
                run.record(move)
                if len(run.state.done) == len(deal.names):
                    self._sweep(run)
            case _:
                self._sweep(run)

    def _sweep(self, run: Run[State]) -> None:
        run.record(GridSwept(NOBODY))
        if run.deal.cards(STOCK):
            self.open_play(run)
        else:
            run.finish("spoiled")

    def _call(self, run: Run[State], move: KempsCalled | CutCalled) -> None:
        deal = run.deal
        if isinstance(move, CutCalled):
            if move.against in team(deal, move.seat):
                raise Refusal("A cut names an opponent. For your own partner, call `kemps`.")
            if move.against == NOBODY and len(deal.names) > 4:
                example = CutCalled(move.seat, deal.left_of(move.seat)).line(deal.names)
                raise Refusal(f"With more than two teams a cut names an opponent: {example}")
        run.record(move)
        # With no grid on record and the hands unknown, the call is a result and nothing more.
        unknown = any(UNKNOWN in deal.hand(seat) for seat in run.state.called)
        if not deal.state.grid and (deal.state.grids or not unknown):
            raise Refusal(f"A call is made while a grid is down. Lay one first: {GridLaid.usage}")
        self._look(run)

    def notice_hand(self, run: Run[State], seat: int) -> None:
        if run.state.called:
            self._look(run)

    def _look(self, run: Run[State]) -> None:
        """Settle a call if the called hands show how it stands."""
        hands = [run.deal.hand(seat) for seat in run.state.called]
        right = any(map(is_four, hands))
        if run.state.grid and (right or all(len(ranks_in(hand)) > 1 for hand in hands)):
            self._settle(run, right)

    def _settle(self, run: Run[State], right: bool) -> None:
        deal, state = run.deal, run.state
        if right and state.grid and not any(may_hold_four(deal, seat) for seat in state.called):
            names = listed((deal.names[seat] for seat in state.called), "or")
            raise Refusal(f"The known cards leave no four of a kind for {names}: say `wrong`.")
        for seat in state.called if state.grid else ():
            if ranks_in(deal.hand(seat)):
                run.record(CalledHandShown(seat, self.sorted_hand(deal, seat)))
        run.record(CallSettled(right))
        self._score(run, state.caller, 1 if right else -1)

    def _score(self, run: Run[State], seat: int, points: int) -> None:
        seats = sorted(team(run.deal, seat))
        for each in seats:
            run.record(Scored(each, points))
        if run.deal.scores[seat] >= run.deal.rules["target"]:
            run.pay_pot(*seats)
            run.win_game(*seats)
        run.finish("won" if points > 0 else "played")

    def name_winner(self, run: Run[State], seat: int) -> None:
        if not run.state.called:
            self._score(run, seat, 1)
        elif run.state.caller in team(run.deal, seat):
            self._settle(run, True)
        else:
            raise Refusal("A call moves only its own team's score. Say `right` or `wrong`.")

    def name_spoil(self, run: Run[State]) -> None:
        if run.state.called:
            raise Refusal("A deal with a call in it is scored. Say `right` or `wrong`.")
        run.finish("spoiled")

    def repeats(self, deal: Deal[State], move: Move) -> bool:
        # Two ranks in a hand settle a call, but a table that has not seen it all still says so.
        state = deal.state
        unseen = any(UNKNOWN in deal.cards(shown_of(seat)) for seat in state.called)
        gained = deal.scores[state.caller] - deal.opening.scores[state.caller]
        return unseen and gained == {RightSaid.verb: 1, WrongSaid.verb: -1}.get(move.verb)

    def awaits(self, view: Deal[State]) -> str:
        state = view.state
        if state.called:
            return "the table to say right or wrong"
        if not state.grid:
            return "the table to lay a grid" + ("" if state.grids else ", or anyone to call")
        if not view.dealt:
            return "anyone to swap or call, or the table to sweep"
        names = listed(view.names[seat] for seat in view.seats if seat not in state.done)
        return f"{names if state.done else 'anyone'} to swap, call or say done"

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        if seat not in self.actors(view):
            return []
        hand = [card for card in self.sorted_hand(view, seat) if card != UNKNOWN]
        opponents = view.after(seat)[: len(view.names) // 2 - 1]
        return [
            *(CardSwapped(seat, given, taken) for given in hand for taken in view.state.grid),
            *([] if seat in view.state.done else [DoneSaid(seat)]),
            KempsCalled(seat),
            *(CutCalled(seat, other) for other in opponents),
        ]

    def controls(self, view: Deal[State], seat: int) -> list[Control]:
        """A cut names either of a team, so every opponent is shown."""
        if not (found := super().controls(view, seat)):
            return []
        others = view.after(partner(view, seat))[: len(view.names) // 2 - 1]
        return [*found, *(CutCalled(seat, other).control(view) for other in others)]

    def signals(self, players: int, bots: Sequence[int], luck: Random) -> GestureSignals:
        return GestureSignals(players, bots, luck)

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move | None:
        return computer.call(view, seat) or computer.collect(view, seat)

    def scene(self, view: Deal[State]) -> Scene:
        state = view.state
        spots = tuple(Spot((card,), key=card) for card in state.grid) or (Spot(),) * 4
        title = f"Grid {state.grids} of {state.grids + len(view.cards(STOCK)) // 4}"
        areas = [Area(title if state.grid else "Grid", (spots[:2], spots[2:]), "grid")]
        hands = ((view.names[seat], view.cards(shown_of(seat))) for seat in view.seats)
        if shown := tuple(Spot(cards, name) for name, cards in hands if cards):
            areas.append(Area("Hands shown", (shown,), small=True, deciding=True))
        notes = tuple(
            f"with {view.names[partner(view, seat)]}" + (", done" if seat in state.done else "")
            for seat in range(len(view.names))
        )
        facts = ("Partners: agree a fresh secret signal each deal",)
        return Scene(tuple(areas), facts, notes, resting=state.done)

    def sort_key(self, view: Deal[State], card: Card) -> tuple[int, ...]:
        return ACE_HIGH[rank(card)], SUITS.index(suit(card))


def _check_swap(deal: Deal[State], move: CardSwapped) -> None:
    grid, card = deal.state.grid, show(move.taken)
    if move.given == UNKNOWN and UNKNOWN not in deal.hand(move.seat):
        raise Refusal(f"{deal.names[move.seat]}'s cards are known, so say which one was given.")
    if move.given == move.taken != UNKNOWN:
        raise Refusal("A swap gives one card and takes another.")
    if move.taken in grid:
        return
    if move.taken != UNKNOWN and move.taken in deal.cards(SWEPT):
        raise Refusal(f"Too late: the {card} has been swept away.")
    if move.taken != UNKNOWN and move.taken in deal.state.takers:
        taker = deal.names[deal.state.takers[move.taken]]
        raise Refusal(f"Too late: {taker} took the {card} first.")
    if UNKNOWN not in grid:
        raise Refusal(f"The {card} is not in the grid, which has the {listed(map(show, grid))}.")


GAME = Kemps()
