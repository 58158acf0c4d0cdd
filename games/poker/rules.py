"""The rules that all the poker games share."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from games.betting.events import HandsRanked
from games.betting.rounds import Round
from games.betting.wagers import Wagers, still_in
from games.core.cards import PACK, UNKNOWN, Card, Cards, rank
from games.core.controls import Control
from games.core.deal import NOTHING_CARRIED, Carried, Opening, hand_of
from games.core.errors import Refusal
from games.core.events import Move
from games.core.game import Game, Hint, Run
from games.core.house import Rules
from games.core.names import counted, listed
from games.core.showdown import Showdown
from games.core.stakes import TABLE_STAKES
from games.core.words import split_outside_quotes
from games.poker import blinds, computer, controls, dealing, odds, page, scene, showdown
from games.poker.announcements import announcements
from games.poker.bets import BetMade, BroughtIn, Called, Checked, Folded, Raised, WentAllIn
from games.poker.betting import priced, to_bet
from games.poker.events import (
    BoardTurned,
    CardsGot,
    Discarded,
    LowsRanked,
    Mucked,
    Showed,
    StoodPat,
)
from games.poker.ranking import EIGHT_OR_BETTER, Ranking
from games.poker.state import (
    BOARD,
    Evaluator,
    HandTerms,
    PokerDeal,
    State,
    Street,
    brings_in,
    contenders,
    discards_of,
)

_BETS = (Folded, Checked, Called, BetMade, Raised, WentAllIn, BroughtIn)
_DRAWS = (Discarded, StoodPat)
# Other ways that people say a verb.
_SAID = {
    **dict.fromkeys(["flop", "turn", "river"], "board"),
    **dict.fromkeys(["all in", "allin"], "all-in"),
    **dict.fromkeys(["stand pat", "stand"], "pat"),
    **dict.fromkeys(["k", "x"], "check"),
    "bring in": "bring-in",
    "complete": "raise",
    "high": "winner",
    "show": "shows",
    "draw": "discard",
}
_OTHER_VERB = re.compile(rf"\s*({'|'.join(_SAID)})(?!\S)", re.IGNORECASE | re.ASCII)

# Poker players run cards together, as in AhKd.
_CARD = r"(?:10|[2-9TJQKA])[SHDC♠♥♦♣]"
_RUN = re.compile(rf"(?<!\S)(?:{_CARD}){{2,}}(?!\S)", re.IGNORECASE)
_TAKES_CARDS = re.compile(r"\s*(board|shows|holds|gets|discard)\s", re.IGNORECASE)


class Poker(Game[State]):
    # Each subclass adds itself, by its name.
    variants: ClassVar[dict[str, "Poker"]] = {}

    # What a variant declares, besides its name, title, players and house rules.
    aim: ClassVar[str]
    cards: ClassVar[Cards] = PACK
    streets: ClassVar[tuple[Street, ...]]
    ranking: ClassVar[Ranking]
    # Whether half the pot goes to an eight-or-better low.
    splits: ClassVar[bool] = False
    # How many of a player's own cards must play, if that is fixed.
    uses: ClassVar[int] = 0

    open_zones = frozenset({"board", "up", "shown"})
    score = "pots won"
    stakes = TABLE_STAKES
    has_bets = True
    keeps_folded_cards = True
    table_carries = (blinds.ORBIT, blinds.HANDS)
    seats_carry = (blinds.PAID, blinds.NEXT)
    offers = staticmethod(controls.offers)
    task = staticmethod(controls.task)
    announcements = staticmethod(announcements)
    scene = staticmethod(scene.scene)

    def __init_subclass__(cls) -> None:
        stud, draw = bool(cls.streets[0].up), cls.streets[-1].draw
        cls.moves = (
            *(_BETS if stud else _BETS[:-1]),
            *(_DRAWS if draw else (BoardTurned,)),
            *((CardsGot,) if stud or draw else ()),
            *(Showed, Mucked, HandsRanked),
            *((LowsRanked,) if cls.splits else ()),
        )
        cls.variants.setdefault(cls.name, cls())

    def plan(self, rules: Rules) -> tuple[tuple[Street, ...], str]:
        """The streets and the limit under these house rules."""
        return self.streets, rules["limit"]

    def terms(self, rules: Rules) -> HandTerms:
        (streets, limit), bet = self.plan(rules), rules["blinds"][1]
        wild = rules.get("wild")
        wilds = frozenset(card for card in PACK if rank(card) in wild) if wild else frozenset()
        rankings = (self.ranking, EIGHT_OR_BETTER) if self.splits else (self.ranking,)
        evaluator, late = (
            Evaluator(rankings, self.uses, wilds),
            2 * bet if limit == "fixed" else bet,
        )
        return HandTerms(streets, evaluator, limit, bet, late, min(rules.get("bring-in", 0), bet))

    def pack(self, players: int) -> Cards:
        return self.cards

    def hand_size(self, opening: Opening, seat: int) -> int:
        return 0 if seat in Wagers.at_start(opening).folded else self.streets[0].down

    def start(self, opening: Opening) -> State:
        wagers, due = Wagers.at_start(opening), ("",) * len(opening.names)
        return State(self.terms(opening.rules), wagers, Round(wagers.put, (), 0), due=due)

    def carry(self, deal: PokerDeal) -> Carried:
        if deal.state.terms.stud or not deal.ended:
            return NOTHING_CARRIED
        return blinds.carried(deal.opening, deal.ended.dealer)

    def place_dealer(self, opening: Opening) -> int:
        return opening.dealer if self.streets[0].up else blinds.button(opening)

    def spell_out(self, line: str) -> str:
        *name, said = split_outside_quotes(line, ":")
        if found := _OTHER_VERB.match(said):
            said = _SAID[found[1].lower()] + said[found.end() :]
        if _TAKES_CARDS.match(said):
            said = _RUN.sub(lambda run: " ".join(re.findall(_CARD, run[0].upper())), said)
        return ":".join([*name, said])

    def open_play(self, run: Run[State]) -> None:
        if len(contenders(run.deal)) < 2:
            raise Refusal("Poker needs two players with chips. `buy-in NAME` sells more.")
        blinds.post(run)
        dealing.advance(run)

    def actors(self, view: PokerDeal) -> Sequence[int]:
        state = view.state
        if state.showdown:
            return contenders(view)
        return state.drawing[:1] or to_bet(view)

    def speakers(self, view: PokerDeal, move: Move) -> Sequence[int]:
        if isinstance(move, CardsGot):
            return [seat for seat in contenders(view) if view.state.due[seat]]
        return contenders(view) if isinstance(move, Showed) else self.actors(view)

    def decide(self, run: Run[State], move: Move) -> None:
        deal, state = run.deal, run.deal.state
        if state.showdown and isinstance(move, Folded):
            move = Mucked(move.seat)
        drawn = type(move) in _DRAWS
        if not (drawn or type(move) in _BETS):
            self._decide_cards(run, move)
            return
        if state.showdown or drawn != bool(state.drawing):
            raise Refusal(f"Nobody can {move.verb} now: {self.awaits(deal)}.")
        if move.seat not in (state.drawing[:1] or to_bet(deal)):
            self.check_turn(deal, move.seat)
        if not drawn:
            run.record(priced(deal, move))
        else:
            run.record(self._checked_draw(deal, move))
            if not run.state.drawing:
                dealing.replace_discards(run)
        dealing.advance(run)

    def _checked_draw(self, deal: PokerDeal, move: Move) -> Move:
        if not (isinstance(move, Discarded) and move.cards):
            return StoodPat(move.seat)
        if deal.dealt and UNKNOWN in move.cards:
            raise Refusal("Name the cards to throw, as in `discard KH 9C`.")
        if len(move.cards) > (held := len(deal.hand(move.seat))):
            raise Refusal(f"{deal.names[move.seat]} holds only {counted(held, 'card')}.")
        return move

    def _decide_cards(self, run: Run[State], move: Move) -> None:
        """A line about real cards: what they were, or who had the best of them."""
        deal = run.deal
        if deal.dealt:
            raise Refusal(f"`{move.verb}` is for real cards: {self.awaits(deal)}.")
        if not move.by_table and move.seat not in contenders(deal):
            raise Refusal(f"{deal.names[move.seat]} is out of this hand.")
        match move:
            case BoardTurned():
                move = _new_board(deal, move)
            case CardsGot() if deal.cards(discards_of(move.seat)):
                raise Refusal(f"Everyone discards before cards are dealt: {self.awaits(deal)}.")
            case CardsGot() if len(move.cards) > (due := len(deal.state.due[move.seat])):
                name = deal.names[move.seat]
                raise Refusal(f"{name} is due {counted(due, 'card')}, not {len(move.cards)}.")
            case Showed() | Mucked() if not deal.state.showdown:
                raise Refusal(f"The betting is not over: {self.awaits(deal)}.")
            case LowsRanked() if not _has_been_bet(deal):
                # It would otherwise begin the next hand, and quietly take half of that pot.
                raise Refusal(
                    "Nobody has bet in this hand. If that low is for the last one, `undo` its "
                    "`winner` line, and say `low` before it."
                )
            case LowsRanked():
                showdown.check_tiers(deal, move.ranking)
        run.record(move)
        if type(move) is HandsRanked:
            showdown.settle_by_word(run, move.ranking)
        else:
            showdown.settle_if_known(run)

    def notice_hand(self, run: Run[State], seat: int) -> None:
        if seat not in contenders(run.deal):
            raise Refusal(f"{run.deal.names[seat]} is out of this hand.")
        if run.state.drew.get(seat) or (run.state.terms.streets[-1].draw and run.state.street > 1):
            raise Refusal("`holds` is too late after a draw. At the showdown, say `shows`.")
        # Stud's last hidden card leaves room for one more, but not in a `holds` line.
        known = run.deal.known[hand_of(seat)]
        if run.state.terms.stud and run.state.due[seat] and len(known) > self.streets[0].down:
            raise Refusal(f"Other cards were given for {run.deal.names[seat]}. `undo` goes back.")
        showdown.settle_if_known(run)

    def repeats(self, deal: PokerDeal, move: Move) -> bool:
        return showdown.agrees(deal, move)

    def at_stake(self, deal: PokerDeal, seat: int) -> int:
        return (deal.stack(seat) or 0) if seat in still_in(deal) else 0

    def awaits(self, view: PokerDeal) -> str:
        state = view.state
        if state.showdown:
            return "the showdown: name the `winner`, or show the cards"
        names = listed((view.names[seat] for seat in self.actors(view)), "or")
        return f"{names} to {'draw' if state.drawing else 'bring in' if brings_in(view) else 'act'}"

    def controls(self, view: PokerDeal, seat: int) -> list[Control]:
        return controls.controls(view, seat) if seat in self.actors(view) else []

    def choose(self, view: PokerDeal, seat: int, luck: Random, quick: bool) -> Move | None:
        return computer.advise(view, seat, luck, quick).move

    def hint(self, view: PokerDeal, seat: int, luck: Random) -> Hint:
        return computer.advise(view, seat, luck, careful=True)

    def sort_key(self, view: PokerDeal, card: Card) -> tuple[int, ...]:
        return -self.ranking.heights[card], "SHCD".index(card[-1])

    def page(self, name: str) -> str:
        if name == "touch":
            return page.touch(self.streets, self.splits)
        return page.page(self.aim, self.streets, self.splits) if name == "rules" else ""

    def compare(self, hands: Mapping[str, Cards], board: Cards, rules: Rules) -> Showdown:
        return odds.compare(self.terms(rules), self.cards, hands, board)


def _has_been_bet(deal: PokerDeal) -> bool:
    return bool(deal.state.street or deal.state.round.faced)


def _new_board(deal: PokerDeal, move: BoardTurned) -> BoardTurned:
    """The cards that a `board` line adds. It may begin by saying again those that are known."""
    known = [card for card in deal.cards(BOARD) if card != UNKNOWN]
    again = len(move.cards) > len(known) and set(move.cards[: len(known)]) == set(known)
    cards = move.cards[len(known) :] if again else move.cards
    if len(cards) > (room := len(deal.cards(BOARD)) - len(known)):
        raise Refusal(
            f"The board has {counted(room, 'card')} to name, not {len(cards)}: "
            f"{deal.game.awaits(deal)}."
        )
    # Naming a card where it lies already would otherwise pass unnoticed.
    if not set(known).isdisjoint(cards):
        deal.require(BOARD, (*known, *cards))
    return BoardTurned(move.seat, cards)
