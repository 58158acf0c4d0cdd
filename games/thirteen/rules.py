"""The rules of Thirteen."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from games.core.cards import UNKNOWN, Card, Cards, show, show_all
from games.core.controls import Control
from games.core.deal import NOBODY, Deal, Opening, shown_of
from games.core.errors import Refusal
from games.core.events import Move, Scored
from games.core.game import Game, Run
from games.core.house import ANTE, Number, Rules, YesNo
from games.core.moves import WinnerNamed
from games.core.names import counted, listed
from games.core.scene import Area, Scene, Spot
from games.thirteen import computer, opening
from games.thirteen.events import (
    CardsLeft,
    CardsPlayed,
    Passed,
    PileCleared,
    StarterFound,
    State,
    WentOut,
    WonAtOnce,
)
from games.thirteen.plays import HEIGHT, answers, beats, every_lead, in_order, leads, shape_of, top


class Thirteen(Game[State]):
    name = "thirteen"
    players = range(2, 5)
    house_rules = (
        ANTE,
        YesNo("lock-out", False, "A pass keeps you out until the pile is cleared.", True),
        YesNo("open-with-lowest", False, "The first play includes the starting card.", True),
        YesNo("lead-pair-runs", False, "Three or more pairs in a row may be led.", True),
        YesNo(
            "bomb-ladder",
            False,
            "Bombs rank 3 pairs, four of a kind, 4 pairs, 5 pairs. Each beats the lower ones and "
            "all that they beat.",
            True,
        ),
        YesNo("instant-wins", True, "Four 2s, or every rank from 3 to ace, wins as dealt."),
        YesNo("short-handed", False, "Two or three can play; the lowest card dealt starts."),
        Number("per-card", 0, "What the others pay whoever goes out for each card they hold."),
    )
    moves = (CardsPlayed, Passed, CardsLeft)
    cards_each = 13
    open_zones = frozenset({"pile", "cleared", "shown"})
    score = "deals won"
    demo_deals = 2
    free_verb = CardsPlayed.verb
    has_hindsight = True

    def seatings(self, rules: Rules) -> Sequence[int]:
        return self.players if rules["short-handed"] else (4,)

    def check_seating(self, players: int, rules: Rules) -> None:
        if players in self.players and players not in self.seatings(rules):
            raise Refusal(f"Thirteen takes 4 players. For {players}, set short-handed = yes.")
        super().check_seating(players, rules)

    def draw_worth(self, card: Card) -> int | None:
        return -HEIGHT[card]

    def start(self, opening: Opening) -> State:
        return State()

    def open_play(self, run: Run[State]) -> None:
        self._read_hands(run)
        if run.state.instant:
            self._win(run, *run.state.instant)

    def notice_hand(self, run: Run[State], seat: int) -> None:
        if run.state.begun:
            return
        self._read_hands(run)
        # A hand still to be shown might share the pot.
        state = run.state
        if state.instant and (state.out in state.instant or not opening.unsure(run.deal)):
            self._win(run, *state.instant)

    def _read_hands(self, run: Run[State]) -> None:
        for seat, cards in opening.instant_wins(run.deal).items():
            if seat not in run.state.instant:
                run.record(WonAtOnce(seat, cards))
        if not run.state.instant and run.state.turn == NOBODY:
            first, *others = opening.starters(run.deal)
            if not others:
                run.record(StarterFound(first))

    def actors(self, view: Deal[State]) -> Sequence[int]:
        state = view.state
        if state.instant:
            return ()
        if _counting(state):
            return _uncounted(view)
        return view.seats if state.turn == NOBODY else (state.turn,)

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        return _uncounted(view) if isinstance(move, CardsLeft) else self.actors(view)

    def decide(self, run: Run[State], move: Move) -> None:
        deal, state = run.deal, run.state
        if state.instant or (_counting(state) and not isinstance(move, CardsLeft)):
            raise Refusal(f"The play is over: {self.awaits(deal)}.")
        if isinstance(move, CardsLeft):
            self._count(run, move)
            return
        if move.seat in state.passed and deal.rules["lock-out"]:
            raise Refusal(
                f"{deal.names[move.seat]} has passed, and lock-out holds until the pile is "
                f"cleared: {self.awaits(deal)}."
            )
        self.check_turn(deal, move.seat)
        if isinstance(move, CardsPlayed):
            self._play(run, move)
        elif not state.pile:
            raise Refusal("Whoever leads may not pass. Play any single, set or run.")
        else:
            run.record(move)
            if len(run.state.passed) == len(deal.names) - 1:
                run.record(PileCleared(state.pile[-1][0]))

    def _play(self, run: Run[State], move: CardsPlayed) -> None:
        deal = run.deal
        if UNKNOWN in move.cards:
            raise Refusal("Cards are played face up, so say which they were.")
        run.record(move)
        _check_play(deal, move.cards)
        if not deal.state.begun:
            opening.check_first_play(run.deal, move)
        if not run.deal.hand(move.seat):
            run.record(WentOut(move.seat))
            self._win(run, move.seat)

    def _count(self, run: Run[State], move: CardsLeft) -> None:
        deal, state = run.deal, run.state
        name, held = deal.names[move.seat], len(deal.hand(move.seat))
        if deal.dealt:
            raise Refusal("`left` is for real cards. The program counts these itself.")
        if not deal.rules["per-card"]:
            raise Refusal("`left` needs the house rule per-card, which is off.")
        if move.seat in state.left:
            raise Refusal(f"{name} has said `left {state.left[move.seat]}` already.")
        if move.count > held:
            raise Refusal(f"{name} has at most {counted(held, 'card')} left.")
        winner = _bound_to_win(deal)
        if winner != NOBODY and (move.count == 0) != (move.seat == winner):
            raise Refusal(f"{deal.names[winner]} is the one with no cards left.")
        run.record(move)
        self._win_if_counted(run)

    def name_winner(self, run: Run[State], seat: int) -> None:
        deal, state = run.deal, run.state
        if deal.dispute:
            self._win(run, seat)
            return
        if seat in state.instant:
            self._win(run, *state.instant)
            return
        if state.instant:
            raise Refusal(f"{deal.names[seat]} has shown no instant win: {self.awaits(deal)}.")
        if state.out != NOBODY:
            raise Refusal(f"{deal.names[state.out]} has gone out: {self.awaits(deal)}.")
        if state.left.get(seat):
            raise Refusal(f"{deal.names[seat]} has {counted(state.left[seat], 'card')} left.")
        if (winner := _bound_to_win(deal)) not in (NOBODY, seat):
            raise Refusal(f"The known play shows that {deal.names[winner]} goes out first.")
        run.record(WentOut(seat))
        self._win_if_counted(run)

    def _win_if_counted(self, run: Run[State]) -> None:
        if run.state.out != NOBODY and not (run.deal.rules["per-card"] and _uncounted(run.deal)):
            self._win(run, run.state.out)

    def _win(self, run: Run[State], *seats: int) -> None:
        deal, out = run.deal, run.state.out
        run.pay_pot(*seats)
        if out != NOBODY and not (deal.state.instant or deal.dispute):
            for seat in deal.after(out)[:-1]:
                cards = _cards_left(deal, seat)
                why = f"{counted(cards, 'card')} left"
                run.charge(seat, out, cards * deal.rules["per-card"], why)
        for seat in seats:
            run.record(Scored(seat, 1))
        run.finish("won")

    def repeats(self, deal: Deal[State], move: Move) -> bool:
        state = deal.state
        if isinstance(move, WinnerNamed):
            return move.winner in state.instant
        if not isinstance(move, CardsLeft) or NOBODY in (state.out, move.seat):
            return False
        return bool(deal.rules["per-card"]) and move.count == _cards_left(deal, move.seat)

    def awaits(self, view: Deal[State]) -> str:
        state, names = view.state, view.names
        if state.instant:
            return (
                f"{listed(names[seat] for seat in state.instant)} won on the deal; give the other "
                f"hands with `holds`, or say `{WinnerNamed(NOBODY, state.instant[0]).line(names)}`"
            )
        if state.out != NOBODY:
            waiting = listed(names[seat] for seat in _uncounted(view))
            return f"{waiting} to say how many cards are `left`"
        if state.left:
            return "the table to name the `winner`"
        if state.turn == NOBODY:
            return f"whoever holds the {'3♠' if len(names) == 4 else 'lowest card'} to lead"
        return f"{names[state.turn]} to {self.task(view, state.turn)}"

    def task(self, view: Deal[State], seat: int) -> str:
        pile = view.state.to_beat
        return f"beat {show_all(in_order(pile))} or pass" if pile else "lead"

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        return self._moves(view, seat, leads)

    def controls(self, view: Deal[State], seat: int) -> list[Control]:
        """Every play, so that no card which could complete one is shown as unplayable."""
        moves = self._moves(view, seat, every_lead) if seat in self.actors(view) else ()
        return [move.control(view) for move in moves]

    def _moves(
        self, view: Deal[State], seat: int, leading: Callable[[Cards, bool], Iterator[Cards]]
    ) -> Sequence[Move]:
        state, hand, rules = view.state, view.hand(seat), view.rules
        if _counting(state):
            return [CardsLeft(seat, count) for count in range(1, len(hand) + 1)]
        if state.pile:
            plays = answers(hand, state.to_beat, bool(rules["bomb-ladder"]))
            return [*(CardsPlayed(seat, cards) for cards in plays), Passed(seat)]
        plays = leading(hand, bool(rules["lead-pair-runs"]))
        if rules["open-with-lowest"] and not state.begun:
            lowest = self.sorted_hand(view, seat)[0]
            plays = (cards for cards in plays if lowest in cards)
        return [CardsPlayed(seat, cards) for cards in plays]

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move | None:
        return computer.choose(view, seat)

    def scene(self, view: Deal[State]) -> Scene:
        state, names = view.state, view.names
        plays = [(seat, view.cards(shown_of(seat))) for seat in state.instant]
        # Two plays are enough to see what beat what, and long runs need the room.
        plays += state.pile[-2:]
        spots = (
            Spot(in_order(cards), names[seat], marked=best, beaten=bool(state.pile) and not best)
            for seat, cards in plays
            for best in [cards == state.to_beat]
        )
        return Scene(
            (Area("Won on the deal" if state.instant else "Pile", (tuple(spots),)),),
            facts=(f"To beat: {shape_of(state.to_beat)}",) if state.pile else (),
            seats=tuple(
                counted(_cards_left(view, seat), "card") + ", passed" * (seat in state.passed)
                for seat in range(len(names))
            ),
            resting=tuple(state.passed),
        )

    def sort_key(self, view: Deal[State], card: Card) -> tuple[int, ...]:
        return (HEIGHT[card],)


def _check_play(deal: Deal[State], cards: Cards) -> None:
    shape, pile = shape_of(cards), deal.state.to_beat
    if not shape:
        raise Refusal(
            f"{show_all(cards)} is not a play. Play cards of one rank, or three or more ranks in "
            "a row, singly or in pairs, with no 2."
        )
    if not pile:
        if shape.kind == "pairs" and not deal.rules["lead-pair-runs"]:
            raise Refusal("Leading a run of pairs needs the house rule lead-pair-runs.")
    elif not beats(cards, pile, bool(deal.rules["bomb-ladder"])):
        raise Refusal(
            f"{show_all(cards)} does not beat {show_all(pile)}. Play {shape_of(pile)} "
            f"that tops the {show(top(pile))}, or pass."
        )


def _counting(state: State) -> bool:
    """Whether the table has stopped giving the play, and is giving the result."""
    return state.out != NOBODY or bool(state.left)


def _uncounted(deal: Deal[State]) -> list[int]:
    return [seat for seat in deal.seats if seat != deal.state.out and seat not in deal.state.left]


def _cards_left(deal: Deal[State], seat: int) -> int:
    return 0 if seat == deal.state.out else deal.state.left.get(seat, len(deal.hand(seat)))


def _bound_to_win(deal: Deal[State]) -> int:
    """Who has gone out, has said so, is the last who can have, or must lead their last card."""
    state = deal.state
    if state.out != NOBODY:
        return state.out
    possible = [seat for seat in deal.seats if not state.left.get(seat)]
    if said := [seat for seat in possible if seat in state.left or len(possible) == 1]:
        return said[0]
    return state.turn if not state.pile and len(deal.hand(state.turn)) == 1 else NOBODY


GAME = Thirteen()
