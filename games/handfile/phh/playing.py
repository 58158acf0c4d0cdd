"""Playing a PHH hand: its actions become moves, which the referee decides."""

from functools import cache
from typing import Any

from msgspec.structs import replace

from games.betting.limits import rivals_reach
from games.betting.rounds import bet_of
from games.betting.stakes import force, up_to
from games.betting.wagers import able
from games.core.cards import UNKNOWN, Cards, show
from games.core.deal import NOBODY, Opening
from games.core.errors import Refusal, Unreadable
from games.core.events import CardsDealt, Event, Move
from games.core.game import Run
from games.core.house import Rules, standard_rules
from games.core.lookup import find_game
from games.core.names import counted
from games.core.referee import blank, decide
from games.handfile.phh.reading import CODES, PhhAction, Record
from games.poker.bets import BlindsPosted, BroughtIn, Called, DeadAntePaid, Folded, Raised
from games.poker.betting import choices
from games.poker.dealing import advance, begin_street
from games.poker.events import BoardTurned, CardsGot, Discarded, Mucked, Showed
from games.poker.state import BOARD, PokerDeal, cards_of, contenders

_PLAIN = {"f": Folded, "cc": Called, "pb": BroughtIn}


class BetsSized(Event, frozen=True):
    """The sizes that a record gives in place of house rules. No book stores this."""

    small_bet: int
    big_bet: int
    bring_in: int

    def apply(self, deal: PokerDeal) -> PokerDeal:
        sizes = {"small_bet": self.small_bet, "big_bet": self.big_bet, "bring_in": self.bring_in}
        return deal.but(terms=replace(deal.state.terms, as_written=True, **sizes))


@cache
def _rules(code: str) -> Rules:
    name, limit, draws = CODES[code]
    game = find_game(name)
    chosen: Rules = {"limit": limit, "draws": draws} if draws else {"limit": limit}
    return standard_rules(game.house_rules, game.version) | chosen


class PlayedRecord:
    """A record, played as far as it can be. `fault` is why the action at `place` was refused."""

    def __init__(self, record: Record) -> None:
        game, count = find_game(CODES[record.code][0]), len(record.names)
        if count not in game.players:
            raise Unreadable(f"{game.title} takes 2 to {game.players[-1]} players, not {count}.")
        self.record = record
        self.opening = Opening(
            game.name,
            record.names,
            _rules(record.code),
            dealer=count - 1,
            cards="file",
            scores=(0,) * count,
            stacks=record.stacks,
            version=game.version,
        )
        self.deal: PokerDeal = blank(self.opening)
        self.events: list[Event] = []
        self.place, self.fault = 0, ""
        # How many cards the board has been given, and who has shown since cards were last dealt.
        self.board = 0
        self.shown: set[int] = set()
        # Whether the last action was a bet of some kind.
        self.betting = False
        try:
            self._play()
        except Refusal as refusal:
            self.fault = str(refusal)

    def _play(self) -> None:
        actions = self.record.actions
        for place in range(self._deal(), len(actions)):
            self.place = place
            if actions[place].verb:
                self._act(actions[place])
        if self.shown and not self.deal.ended:
            self._muck_unshown()

    def _say(self, move: Move) -> None:
        run = decide(self.deal, move)
        self.deal = run.deal
        self.events += run.events

    def _no_such_seat(self) -> Refusal:
        return Refusal(f"The players are p1 to p{len(self.record.names)}.")

    def _deal(self) -> int:
        """Deal the first cards and post the forced bets. Gives how many actions that took."""
        record, run = self.record, Run(self.deal)
        run.record(BetsSized(record.small_bet, record.big_bet, record.bring_in))
        first, unseen = run.state.terms.streets[0], set(self.deal.game.pack(0))
        hands: list[Cards] = [()] * len(record.names)
        doors, taken = [], 0
        for self.place, (verb, seat, cards, _) in enumerate(record.actions):
            if verb and verb != "dh":
                break
            taken += 1
            if cards:
                if not 0 <= seat < len(hands):
                    raise self._no_such_seat()
                had, hands[seat] = len(hands[seat]), hands[seat] + cards
                if len(hands[seat]) > first.down + first.up:
                    # With everyone all in from the antes, later streets follow at once.
                    if had < first.down + first.up:
                        raise Refusal(f"Each player is dealt {first.down + first.up} cards.")
                    taken -= 1
                    hands[seat] = hands[seat][:had]
                    break
                if had < first.down <= len(hands[seat]):
                    hole = hands[seat][: first.down]
                    left = len(unseen)
                    unseen.difference_update(hole)
                    run.record(CardsDealt(seat, hole), checked=left - len(unseen) != len(hole))
                if len(hands[seat]) > first.down:
                    doors.append((self.place, CardsGot(seat, hands[seat][first.down :])))
        for seat, cards in enumerate(hands):
            if len(cards) < first.down:
                run.record(CardsDealt(seat, cards + (UNKNOWN,) * (first.down - len(cards))))
        self._post(run)
        self.deal, self.events = run.deal, run.events
        for self.place, door in doors:
            self._say(door)
        return taken

    def _post(self, run: Run[Any]) -> None:
        record = self.record
        if any(record.antes):
            antes = list(map(min, record.antes, record.stacks))
            for seat, ante in enumerate(antes):
                if record.trims_antes and (matched := min(ante, sorted(antes)[-2])):
                    force(run, seat, matched, "ante")
                elif ante and not record.trims_antes:
                    run.record(DeadAntePaid(seat, *up_to(run.deal, seat, ante)))
        begin_street(run, 0)
        if not run.state.terms.stud:
            names = ("big blind", "small blind")[:: 1 if len(record.names) == 2 else -1]
            paid = [0] * len(record.names)
            for seat, blind in enumerate(record.blinds):
                if blind and seat not in run.state.wagers.all_in:
                    paid[seat] = force(run, seat, abs(blind), names[seat] if seat < 2 else "blind")
            # A blind that is written below zero is posted out of turn, and does not move the start.
            signed = [-p if blind < 0 else p for p, blind in zip(paid, record.blinds, strict=True)]
            _, last = max(zip(signed, range(len(paid)), strict=True))
            run.record(BlindsPosted(last, max(paid), record.small_bet))
        advance(run)

    def _act(self, action: PhhAction) -> None:
        verb, seat, cards, amount = action
        deal, betting = self.deal, self.betting
        self.betting = verb in _PLAIN or verb == "cbr"
        if verb != "db" and not 0 <= seat < len(deal.net):
            raise self._no_such_seat()
        if deal.ended:
            # A winner may show after the rest have folded, and a board be dealt after a muck.
            if verb != "sm" and (self.betting or verb == "sd" or not deal.state.showdown):
                raise Refusal("The hand has ended.")
            if verb == "db":
                self._count_board(cards or ())
        elif self.betting:
            # Some records have a last check from someone who has nobody left to bet against.
            if deal.state.wagers.all_in and verb == "cc" and betting and self._is_idle(seat):
                self.betting = False
                return
            self._catch_up(seat)
            if verb == "cbr" and not amount:
                raise Refusal(f"Nothing is no bet. {choices(deal, seat)}")
            self._say(Raised(seat, int(amount)) if verb == "cbr" else _PLAIN[verb](seat))
        elif verb == "db":
            self._count_board(cards or ())
            if again := set(cards or ()).intersection(deal.cards(BOARD)) - {UNKNOWN}:
                raise Refusal(f"The {show(min(again))} is on the board already.")
            self._say(BoardTurned(NOBODY, cards or ()))
        elif verb == "dh":
            self.shown.clear()
            self._say(CardsGot(seat, cards or ()))
        elif verb == "sd":
            self._catch_up(seat)
            self._say(Discarded(seat, cards or ()))
        else:
            self.shown.add(seat)
            cards = cards_of(deal, seat) if cards is None else cards
            self._say(Showed(seat, cards) if cards else Mucked(seat))

    def _count_board(self, cards: Cards) -> None:
        deal = self.deal
        if len(cards) > (due := len(deal.cards(BOARD)) - self.board):
            raise Refusal(f"The board is due {counted(due, 'card')}: {deal.game.awaits(deal)}.")
        self.board += len(cards)

    def _is_idle(self, seat: int) -> bool:
        state = self.deal.state
        return able(self.deal) == (seat,) and bool(state.showdown or state.drawing)

    def _catch_up(self, seat: int) -> None:
        """Fill in what a record may leave out before a player acts. It may not skip the board."""
        state = self.deal.state
        if (
            state.street
            and not state.showdown
            and (due := len(self.deal.cards(BOARD)) - self.board)
        ):
            raise Refusal(f"The round is over, and the board is due {counted(due, 'card')}.")
        if any(state.due) and not (state.drawing or state.showdown):
            for other in contenders(self.deal):
                if state.due[other]:
                    self._say(CardsGot(other, (UNKNOWN,) * len(state.due[other])))
        if not (state.street or state.terms.stud) and (turn := state.round.waiting[0]) != seat:
            # A blind that covers everyone else's chips has nothing to decide.
            covered = max(state.round.highest, rivals_reach(self.deal, turn))
            if bet_of(self.deal, turn) >= covered:
                self._say(Called(turn))

    def _muck_unshown(self) -> None:
        """Once all have had their turn to show, a hand that stayed hidden cannot win."""
        deal, seats = self.deal, contenders(self.deal)
        hidden = [seat for seat in seats if deal.hand(seat)]
        dealt = UNKNOWN not in deal.cards(BOARD) and not any(deal.state.due[s] for s in seats)
        if dealt and self.shown >= set(seats) and len(hidden) < len(seats):
            for seat in hidden:
                self._say(Mucked(seat))
