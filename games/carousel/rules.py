"""The rules of Carousel."""

from collections.abc import Sequence
from random import Random

from games.carousel import computer
from games.carousel.draft import MeldDraft
from games.carousel.endings import Knocked, PlaySkipped, PlayStalled, PointsTold, WentOut
from games.carousel.events import (
    MELDS,
    CardDrawn,
    CardsAdded,
    JokerSwapped,
    Lay,
    MeldLaid,
    State,
    TableLaid,
    TurnEnded,
    check_may_lay,
    distinct,
    may_lay,
)
from games.carousel.melds import (
    KNOCK,
    card_of,
    cards_of,
    fault,
    fits,
    points,
    show_meld,
    swapped,
    threes,
)
from games.carousel.scoring import check_points, count_hands
from games.core.cards import ACE_LOW, JOKER, PACK, UNKNOWN, Card, Cards, rank, show, show_all, suit
from games.core.deal import NOBODY, STOCK, Deal, Opening, shown_of, without
from games.core.errors import Refusal
from games.core.events import Move
from games.core.game import Game, Run
from games.core.house import ANTE, Number, YesNo
from games.core.names import counted, listed
from games.core.scene import Area, Scene, Spot


class Carousel(Game[State]):
    name = "carousel"
    players = range(2, 6)
    house_rules = (
        ANTE,
        Number("target", 150, "The points that end the game.", least=1),
        YesNo("distinct-suits", False, "A set is three or four cards, no two of a suit.", True),
        Number("per-point", 0, "What a loser pays the winner for each point behind at the end."),
    )
    moves = (
        CardDrawn,
        TableLaid,
        MeldLaid,
        CardsAdded,
        JokerSwapped,
        TurnEnded,
        Knocked,
        PointsTold,
    )
    cards_each = 10
    open_zones = frozenset({"melds", "shown"})
    score = "points"
    has_target = True
    antes_once = True
    draft = MeldDraft

    def pack(self, players: int) -> Cards:
        return (*PACK, JOKER) * (1 if players == 2 else 2)

    def draw_worth(self, card: Card) -> int | None:
        return None if card == JOKER else -ACE_LOW[rank(card)]

    def start(self, opening: Opening) -> State:
        seats = len(opening.names)
        return State(turn=(opening.dealer + 1) % seats, left=(None,) * seats)

    def actors(self, view: Deal[State]) -> Sequence[int]:
        if view.state.counting:
            return [seat for seat in view.seats if view.state.left[seat] is None]
        return (view.state.turn,)

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        # A knock with no turn under way is a bare result, and could be anyone's.
        result = isinstance(move, Knocked) and not (view.dealt or may_lay(view))
        return view.seats if result and UNKNOWN in view.hand(view.state.turn) else self.actors(view)

    def decide(self, run: Run[State], move: Move) -> None:
        deal = run.deal
        if isinstance(move, PointsTold):
            if not deal.state.counting:
                raise Refusal("`left` counts a hand after a knock, and nobody has knocked.")
            check_points(deal, move)
            run.record(move)
        elif deal.state.counting:
            raise Refusal(f"Play is over: {self.awaits(deal)}.")
        elif isinstance(move, Knocked):
            self._knock(run, move)
        else:
            self.check_turn(deal, move.seat)
            self._take_turn(run, move)
        if run.state.counting:
            count_hands(run)

    def _take_turn(self, run: Run[State], move: Move) -> None:
        deal = run.deal
        if isinstance(move, Lay):
            check_may_lay(deal, move.seat)
            _check_lay(deal, move)
        elif isinstance(move, TurnEnded):
            if deal.cards(STOCK) and not deal.state.laid:
                raise Refusal("A turn ends after laying, or with its third card: `draw` or lay.")
        elif deal.state.laid:
            raise Refusal("Nobody draws after laying. Lay more, `end` or `knock`.")
        elif not deal.cards(STOCK):
            raise Refusal("The stock is empty. Lay, `end` or `knock`.")
        run.record(move)
        if not run.deal.hand(move.seat):
            run.record(WentOut(move.seat))
        elif run.state.idle == len(deal.names):
            run.record(PlayStalled())

    def _knock(self, run: Run[State], move: Knocked) -> None:
        deal, hand = run.deal, run.deal.hand(move.seat)
        in_turn = move.seat == deal.state.turn and may_lay(deal)
        # A hand that nobody wrote down may have been played without a record, but a knock
        # cannot break into another player's turn.
        if may_lay(deal) or UNKNOWN not in hand:
            check_may_lay(deal, move.seat)
            _check_low(deal, move.seat)
        run.record(move)
        if not in_turn or len(hand) > KNOCK:
            run.record(PlaySkipped())

    def notice_hand(self, run: Run[State], seat: int) -> None:
        state = run.state
        if state.counting:
            if seat == state.knocker:
                _check_low(run.deal, seat)
            count_hands(run)

    def repeats(self, deal: Deal[State], move: Move) -> bool:
        # Where one hand had to be told, the table may tell the known ones too, in any order.
        if not isinstance(move, PointsTold) or move.seat == NOBODY or deal.hand(move.seat):
            return False
        return any(map(deal.hand, deal.seats)) and move.points == deal.state.left[move.seat]

    def awaits(self, view: Deal[State]) -> str:
        names = listed(view.names[seat] for seat in self.actors(view))
        return f"{names} to {self.task(view, view.state.turn)}"

    def task(self, view: Deal[State], seat: int) -> str:
        if view.state.counting:
            return "say the points left"
        if not may_lay(view):
            return "draw"
        drawing = view.cards(STOCK) and not view.state.laid
        return "lay or draw again" if drawing else "lay or end the turn"

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        state, hand, strict = view.state, self.sorted_hand(view, seat), distinct(view)
        if state.counting:
            return []
        if not may_lay(view):
            return [CardDrawn(seat)]
        knock = [Knocked(seat)] if points(hand) <= KNOCK and len(hand) <= KNOCK else []
        return [
            *knock,
            *(MeldLaid(seat, meld) for meld in threes(hand, strict)),
            *(
                CardsAdded(seat, (face,), number)
                for number, meld in enumerate(state.table, 1)
                for face in fits(meld, strict)
                if card_of(face) in hand
            ),
            *(
                JokerSwapped(seat, c)
                for c in dict.fromkeys(hand)
                if swapped(state.table, c, strict)
            ),
            TurnEnded(seat) if state.laid or not view.cards(STOCK) else CardDrawn(seat),
        ]

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move | None:
        return None if view.state.counting else computer.choose(view, seat, quick)

    def scene(self, view: Deal[State]) -> Scene:
        state = view.state
        melds = tuple(Spot(meld, str(n), key=str(n)) for n, meld in enumerate(state.table, 1))
        areas = [Area("Melds", (melds,))]
        hands = ((view.names[seat], view.cards(shown_of(seat))) for seat in view.seats)
        if shown := tuple(Spot(cards, name) for name, cards in hands if cards):
            areas.append(Area("Hands shown", (shown,), deciding=True))
        facts = [f"Stock {len(view.cards(STOCK))}"]
        if state.draws and not (state.laid or state.counting):
            facts.append(f"Drawn {state.draws} of 3")
        notes = tuple(_note(view, seat) for seat in range(len(view.names)))
        return Scene(tuple(areas), () if state.skipped else tuple(facts), notes)

    def sort_key(self, view: Deal[State], card: Card) -> tuple[int, ...]:
        return (4, 0) if card == JOKER else ("SHCD".index(suit(card)), ACE_LOW[rank(card)])


def _check_low(deal: Deal[State], seat: int) -> None:
    hand = deal.hand(seat)
    if points(hand) > KNOCK:
        count = f"{'at least ' if UNKNOWN in hand else ''}{points(hand)}"
        raise Refusal(f"A knock takes {KNOCK} points or fewer; {deal.names[seat]} holds {count}.")


def _check_lay(deal: Deal[State], move: Lay) -> None:
    table = deal.state.table
    match move:
        case CardsAdded() if not 1 <= move.number <= len(table):
            there = counted(len(table), "meld")
            raise Refusal(f"There is no meld {move.number}: the table has {there}.")
        case JokerSwapped() if not swapped(table, move.card, distinct(deal)):
            raise Refusal(f"The {show(move.card)} cannot take the place of any joker on the table.")
        case TableLaid() if missing := without(deal.cards(MELDS), cards_of(*move.melds)):
            raise Refusal(f"Every card on the table stays there; this lacks {show_all(missing)}.")
        case TableLaid() if not move.added(deal):
            raise Refusal("Rearranging the table takes at least one card from the hand.")
    for meld in move.table(deal):
        if why := fault(meld, distinct(deal)):
            raise Refusal(f"{show_meld(meld)} is not a meld: {why}.")


def _note(view: Deal[State], seat: int) -> str:
    left = view.state.left[seat]
    knocked = ["knocked"] if seat == view.state.knocker else []
    return ", ".join(knocked if left is None else [*knocked, f"{counted(left, 'point')} left"])


GAME = Carousel()
