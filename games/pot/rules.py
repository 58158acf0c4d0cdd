"""The rules of the pot table. It has no cards and no turns, and only keeps the chips right."""

import re
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from games.betting.events import Folded, HandsRanked, Tiers
from games.betting.scenes import pots_shown, wagers_shown
from games.betting.showdown import award, best, check_names, undecided
from games.betting.stakes import everything, exactly, take_antes, up_to
from games.betting.wagers import Wagers, able, must_add, still_in
from games.core.controls import Control
from games.core.deal import NOBODY, Carried, Deal, Opening
from games.core.errors import Refusal
from games.core.events import Move
from games.core.game import Game, Run
from games.core.house import PAY_IN, PAY_IN_DUE, Number, Rules, YesNo
from games.core.names import listed
from games.core.referee import verbs
from games.core.scene import Pot, Scene
from games.core.stakes import HOUSE_STAKES, TABLE_STAKES, Stakes
from games.core.words import NUMBER
from games.pot import computer, controls
from games.pot.controls import LAST_POT, last_pot, may_stake, to_call
from games.pot.events import (
    AnteCalled,
    BetMade,
    Called,
    Matched,
    NetsGiven,
    PlayBegun,
    PotsSettled,
    Rode,
    State,
    Taken,
    WentAllIn,
)


class PotTable(Game[State]):
    name = "pot"
    players = range(2, 21)
    house_rules = (
        Number(
            "ante", 0, "What each player pays into the pot as a hand begins.", follows="big blind"
        ),
        YesNo("banker", False, "The dealer keeps the deal, and takes the other side of each net."),
        PAY_IN,
    )
    moves = (
        *(BetMade, Called, Folded, WentAllIn, HandsRanked),
        *(AnteCalled, Rode, NetsGiven, Matched, Taken),
    )
    open_zones = frozenset()
    score = "pots won"
    stakes = TABLE_STAKES
    has_bets = True
    has_cards = False
    has_turns = False
    table_carries = (LAST_POT,)
    offers = staticmethod(controls.offers)

    def stakes_under(self, rules: Rules) -> Stakes:
        return HOUSE_STAKES if rules["banker"] else self.stakes

    def start(self, opening: Opening) -> State:
        wagers = Wagers.at_start(opening)
        if opening.pot and opening.stacks and not opening.real_chips:
            # Someone whose share of a riding pot takes their last chip is all in.
            seats = enumerate(zip(opening.stacks, opening.carried_by(PAY_IN_DUE), strict=True))
            wagers = replace(
                wagers, all_in=frozenset(s for s, (has, due) in seats if 0 < has <= due)
            )
        return State(wagers)

    def carry(self, deal: Deal[State]) -> Carried:
        return Carried({LAST_POT: deal.state.won or last_pot(deal)})

    def spell_out(self, line: str) -> str:
        """`Ann 20` is a bet."""
        short = re.fullmatch(rf'(".*"|“.*”|[^:]+?)(?:\s*:\s*|\s+)({NUMBER})', line)
        if not short or short[1].split()[-1].lower() in verbs(self):
            return line
        return (
            line if line.lower().startswith(("net ", "winner ")) else f"{short[1]}: bet {short[2]}"
        )

    def open_play(self, run: Run[State]) -> None:
        # Otherwise the antes wait for the first line, since a `net` takes none.
        if run.deal.dealt:
            self._take_antes(run)

    def _take_antes(self, run: Run[State]) -> None:
        """Take the house rule's ante, if it is still due."""
        if run.deal.rules["ante"] and not run.state.begun:
            run.record(PlayBegun())
            take_antes(run, run.deal.rules["ante"])

    def actors(self, view: Deal[State]) -> Sequence[int]:
        return still_in(view) or view.seats

    def decide(self, run: Run[State], move: Move) -> None:
        if isinstance(move, NetsGiven):
            self._net(run, move)
            return
        self._take_antes(run)
        match move:
            case HandsRanked():
                self._check_level(run.deal, move.ranking)
                run.record(move)
                self._win(run, move.ranking)
            case AnteCalled():
                if not able(run.deal):
                    raise Refusal("Nobody who is still in has chips to ante.")
                run.record(move)
                take_antes(run, move.chips)
            case Rode():
                self._check_no_all_in(run.deal, "The pot cannot ride")
                run.record(move)
                self._finish(run, "played")
            case _:
                self._player_line(run, move)

    def _player_line(self, run: Run[State], move: Move) -> None:
        deal, seat, name = run.deal, move.seat, run.deal.names[move.seat]
        if seat in run.state.wagers.folded:
            broke = deal.opening.stacks and not deal.opening.stacks[seat]
            why = "had no chips as this hand began" if broke else "has folded"
            raise Refusal(f"{name} {why}, and so is out until the next.")
        if not may_stake(deal, seat):
            raise Refusal(f"{name} is all in, and so has no more to say in this hand.")
        match move:
            case Folded():
                if len(still_in(deal)) == 1:
                    raise Refusal(f"Nobody else is in, so {name} cannot fold. Name the `winner`.")
                run.record(move)
                if len(left := still_in(run.deal)) == 1:
                    self._win(run, (left,))
                return
            case Taken():
                self._check_no_all_in(deal, "Nothing can be taken from the pot")
                if move.chips > deal.pot:
                    allowed = f"{name} can take 1 to {deal.pot:,}" if deal.pot else "It is empty"
                    raise Refusal(f"The pot does not hold {move.chips:,}. {allowed}.")
                run.record(move)
                return
            case BetMade():
                stake = exactly(deal, seat, move.chips)
            case WentAllIn():
                stake = everything(deal, seat, move.said)
            case Matched() if not last_pot(deal):
                raise Refusal("No pot has been won here yet, so there is none to match. Use `bet`.")
            case Matched():
                stake = up_to(deal, seat, last_pot(deal))
            case _ if not to_call(deal, seat):
                run.record(Called(seat, 0, seat in run.state.wagers.all_in))
                return
            case _:
                stake = up_to(deal, seat, to_call(deal, seat))
        run.record(replace(move, chips=stake.chips, all_in=stake.all_in))

    def _check_no_all_in(self, deal: Deal[State], what: str) -> None:
        if seats := [seat for seat in deal.seats if seat in deal.state.wagers.all_in]:
            names = listed(deal.names[seat] for seat in seats)
            raise Refusal(f"{what} while {names} {'is' if len(seats) == 1 else 'are'} all in.")

    def _check_level(self, deal: Deal[State], ranking: Tiers) -> None:
        check_names(deal, ranking)
        if short := must_add(deal):
            owed = listed(f"{deal.names[seat]} must add {n:,}" for seat, n in short.items())
            raise Refusal(f"Someone is all in, so first {owed}, or fold.")

    def _win(self, run: Run[State], ranking: Tiers) -> None:
        deal = run.deal

        def divide(pot: Pot) -> tuple[dict[int, int], str]:
            if not (winners := best(ranking, pot.seats)):
                raise undecided(deal, pot, pot.seats, ranking)
            return run.shares(pot.chips, winners), ""

        run.record(PotsSettled(sum(pot.chips for pot in award(run, divide))))
        self._finish(run, "won")

    def _net(self, run: Run[State], move: NetsGiven) -> None:
        deal, seats = run.deal, [seat for seat, _ in move.nets]
        state, over = deal.state, sum(net for _, net in move.nets)
        if state != self.start(deal.opening) or deal.pot < deal.opening.pot:
            raise Refusal("`net` is a whole hand, and this one has begun. End it with `winner`.")
        if twice := [seat for seat in seats if seats.count(seat) > 1]:
            raise Refusal(f"{deal.names[twice[0]]} is named twice.")
        if over and (deal.dealer in seats or not deal.rules["banker"]):
            banker = f" Or leave out {deal.names[deal.dealer]}, who banks." * deal.rules["banker"]
            raise Refusal(f"The nets add up to {over:+,}, and must add up to 0.{banker}")
        for seat, net in move.by_seat(deal).items():
            if (has := deal.afford(seat, -net)) < -net:
                raise Refusal(f"{deal.names[seat]} can lose at most {has:,}, not {-net:,}.")
        run.record(move)
        self._finish(run, "played")

    def _finish(self, run: Run[State], outcome: str) -> None:
        run.finish(outcome, run.deal.dealer if run.deal.rules["banker"] else None)

    def at_stake(self, deal: Deal[State], seat: int) -> int:
        return (deal.stack(seat) or 0) if seat in still_in(deal) else 0

    def awaits(self, view: Deal[State]) -> str:
        if short := listed(view.names[seat] for seat in must_add(view)):
            return f"{short} to call or fold"
        return "anyone to bet, or the table to name the winner"

    def controls(self, view: Deal[State], seat: int) -> list[Control]:
        return controls.controls(self._anted(view), seat) if seat in self.actors(view) else []

    def announcements(self, view: Deal[State], seat: int) -> list[Control]:
        return controls.announcements(self._anted(view)) if seat == NOBODY else []

    def _anted(self, view: Deal[State]) -> Deal[State]:
        """The hand as its first line will find it."""
        self._take_antes(run := Run(view))
        return run.deal

    def task(self, view: Deal[State], seat: int) -> str:
        if not may_stake(view, seat):
            return "wait for the winner"
        return "call, bet or fold" if to_call(view, seat) else "bet, or wait"

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move | None:
        return computer.choose(view, seat, luck)

    def scene(self, view: Deal[State]) -> Scene:
        ante = 0 if view.state.begun or view.ended else view.rules["ante"]
        facts = {f"Ante {ante:,} to come": ante, f"Last pot {last_pot(view):,}": last_pot(view)}
        return Scene(
            facts=tuple(fact for fact, chips in facts.items() if chips),
            pots=pots_shown(view),
            wagers=wagers_shown(view),
        )


GAME = PotTable()
