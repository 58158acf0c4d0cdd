"""The rules of Trash."""

from collections.abc import Sequence
from random import Random

from games.core.cards import UNKNOWN, Card, Cards, show
from games.core.deal import NOBODY, STOCK, Deal, Opening, Zone
from games.core.errors import Refusal
from games.core.events import Move, Scored
from games.core.game import Game, Run
from games.core.house import ANTE, Number, YesNo
from games.core.names import counted, listed
from games.core.scene import Area, Scene, Spot
from games.trash import computer
from games.trash.events import (
    CardDiscarded,
    CardDrawn,
    CardFlipped,
    CardPlaced,
    DealWon,
    DiscardsGathered,
    DiscardTaken,
    SlotChosen,
    State,
)
from games.trash.slots import (
    DISCARDS,
    IN_PLAY,
    MOST_SLOTS,
    face_down,
    home,
    is_jack,
    showing,
    slot_count,
    under,
)


class Trash(Game[State]):
    name = "trash"
    players = (2,)
    house_rules = (
        ANTE,
        Number("slots", 10, "How many slots each begins with.", least=1, most=MOST_SLOTS),
        YesNo("fixed-jacks", False, "A jack keeps its slot, even from that slot's own card."),
    )
    moves = (CardDrawn, DiscardTaken, SlotChosen, CardFlipped)
    open_zones = frozenset({"face-up", "in-play", "discards"})
    score = "deals won"
    has_target = True
    antes_once = True

    def hand_size(self, opening: Opening, seat: int) -> int:
        return slot_count(opening, seat)

    def places(self, seat: int, cards: Cards) -> dict[Zone, Cards]:
        return {under(seat, slot): (card,) for slot, card in enumerate(cards, 1)}

    def start(self, opening: Opening) -> State:
        return State(turn=1 - opening.dealer)

    def open_play(self, run: Run[State]) -> None:
        # With no discard yet there is nothing to ask.
        if run.deal.dealt:
            self.decide(run, CardDrawn(run.state.turn, run.top(1)))

    def notice_hand(self, run: Run[State], seat: int) -> None:
        state = run.state
        if seat == state.turn and state.unnamed:
            (card,) = run.deal.cards(under(seat, state.unnamed))
            if card != UNKNOWN:
                self.decide(run, CardFlipped(seat, card))

    def actors(self, view: Deal[State]) -> Sequence[int]:
        return (view.state.turn,)

    def speakers(self, view: Deal[State], move: Move) -> Sequence[int]:
        return (view.state.mover,) if _echoes(view, move) else self.actors(view)

    def decide(self, run: Run[State], move: Move) -> None:
        deal = run.deal
        if isinstance(move, CardFlipped) and deal.dealt:
            raise Refusal("`flip` is for real cards. The program turns these over itself.")
        if _echoes(deal, move):
            run.record(move)
            return
        self.check_turn(deal, move.seat)
        self._check(deal, move)
        run.record(move)
        if isinstance(move, SlotChosen):
            _place(run, move.slot)
        self._follow_chain(run)

    def _check(self, deal: Deal[State], move: Move) -> None:
        due: tuple[type[Move], ...] = (CardDrawn, DiscardTaken)
        if deal.state.unnamed:
            due = (CardFlipped,)
        elif deal.cards(IN_PLAY):
            due = (SlotChosen,)
        if not isinstance(move, due):
            raise Refusal(f"`{move.verb}` is not what comes next: {self.awaits(deal)}.")
        match move:
            case CardDrawn(cards=() | ("??",)) | CardFlipped(card="??"):
                raise Refusal(f"Say which card it was, like this: {move.usage}")
            case DiscardTaken() if not deal.cards(DISCARDS):
                raise Refusal("There is no discard to take yet, so draw.")
            case SlotChosen(seat, slot) if slot not in face_down(deal, seat):
                there = deal.cards(showing(seat, slot))
                why = f"The {show(there[0])} lies in" if there else f"{deal.names[seat]} has no"
                choices = listed(map(str, face_down(deal, seat)), "or")
                raise Refusal(f"{why} slot {slot}. A jack needs a face-down slot: {choices}.")

    def _follow_chain(self, run: Run[State]) -> None:
        """Play card after card, until the turn or the deal ends or the player must say more."""
        seat = run.state.turn
        while slots := face_down(run.deal, seat):
            if run.state.unnamed:
                return
            (card,) = run.deal.cards(IN_PLAY)
            if slot := home(run.deal, seat, card):
                _place(run, slot)
            elif not is_jack(card):
                _discard(run, card)
                return
            elif run.deal.dealt and len(slots) == 1:
                run.record(SlotChosen(seat, slots[0]))
                _place(run, slots[0])
            else:
                return
        self._win(run, seat)

    def _win(self, run: Run[State], seat: int) -> None:
        run.record(DealWon(seat))
        run.record(Scored(seat, 1))
        if slot_count(run.deal.opening, seat) == 1:
            run.pay_pot(seat)
            run.win_game(seat)
        run.finish("won", dealer=run.deal.left_of(seat))

    def name_winner(self, run: Run[State], seat: int) -> None:
        deal, turn = run.deal, run.state.turn
        if seat != turn and deal.cards(IN_PLAY) and len(face_down(deal, turn)) == 1:
            raise Refusal(f"{deal.names[turn]} has a jack for their last slot, and so wins.")
        self._win(run, seat)

    def repeats(self, deal: Deal[State], move: Move) -> bool:
        state = deal.state
        if not isinstance(move, CardFlipped) or face_down(deal, state.turn):
            return False
        # The card under the last slot decides nothing, but a file may still name it.
        last = state.unnamed and move.card in deal.unseen() and move.seat in (NOBODY, state.turn)
        return bool(last) or _echoes(deal, move)

    def awaits(self, view: Deal[State]) -> str:
        return f"{view.names[view.state.turn]} to {self.task(view, view.state.turn)}"

    def task(self, view: Deal[State], seat: int) -> str:
        if view.state.unnamed:
            return f"flip the card from slot {view.state.unnamed}"
        if jack := view.cards(IN_PLAY):
            return f"place the {show(jack[0])}"
        discards = view.cards(DISCARDS)
        return "draw" + (f" or take the {show(discards[-1])}" if discards else "")

    def offers(self, view: Deal[State], seat: int) -> Sequence[Move]:
        if view.state.unnamed:
            return []
        if view.cards(IN_PLAY):
            return [SlotChosen(seat, slot) for slot in face_down(view, seat)]
        # With real cards only the player can say what a draw was.
        draws = [CardDrawn(seat)] if view.dealt else []
        return [*draws, DiscardTaken(seat)] if view.cards(DISCARDS) else draws

    def choose(self, view: Deal[State], seat: int, luck: Random, quick: bool) -> Move | None:
        return computer.choose(view, seat)

    def scene(self, view: Deal[State]) -> Scene:
        seats, stock = range(len(view.names)), len(view.cards(STOCK))
        middle = [
            Spot((UNKNOWN,) if stock else (), "Stock", (counted(stock, "card"),), key="draw"),
            Spot(view.cards(DISCARDS)[-1:], "Discard", key="take"),
        ]
        if held := view.cards(IN_PLAY):
            middle.append(Spot(held, "In play", marked=True))
        return Scene(
            (*(_grid(view, seat) for seat in seats), Area("Table", (tuple(middle),))),
            seats=tuple(f"{len(face_down(view, seat))} to go" for seat in seats),
        )


def _echoes(deal: Deal[State], move: Move) -> bool:
    """Whether this is a `flip` of a card that `holds` had already given."""
    state = deal.state
    mine = move.seat in (NOBODY, state.mover)
    return isinstance(move, CardFlipped) and mine and move.card in state.uncovered


def _place(run: Run[State], slot: int) -> None:
    deal, seat = run.deal, run.state.turn
    (freed,) = deal.cards(showing(seat, slot)) or deal.cards(under(seat, slot))
    run.record(CardPlaced(seat, slot, deal.cards(IN_PLAY)[0], freed))


def _discard(run: Run[State], card: Card) -> None:
    run.record(CardDiscarded(run.state.turn, card))
    # Shuffling now, not at the next draw, gives the same stock: `take` only changes the top card.
    if not run.deal.cards(STOCK):
        run.record(DiscardsGathered())
        run.shuffle()


def _grid(view: Deal[State], seat: int) -> Area:
    placing = seat == view.state.turn and bool(view.cards(IN_PLAY)) and not view.ended
    spots: list[Spot | None] = [None] * MOST_SLOTS
    for slot in range(1, slot_count(view.opening, seat) + 1):
        up = view.cards(showing(seat, slot))
        free = placing and not up and is_jack(view.cards(IN_PLAY)[0])
        # A player's view hides these. A replay knows them, and shows them dimmed.
        cards = up or view.cards(under(seat, slot)) or (UNKNOWN,)
        down = not up and cards != (UNKNOWN,)
        spots[slot - 1] = Spot(cards, str(slot), key=str(slot), marked=free, beaten=down)
    return Area(view.names[seat], (tuple(spots[:5]), tuple(spots[5:])), "grid", seat=seat)


GAME = Trash()
