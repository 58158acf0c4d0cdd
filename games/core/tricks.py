"""What the trick-taking games share. Each says only which cards may be played and which wins."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from games.core.cards import UNKNOWN, Card, show, suit
from games.core.controls import Control
from games.core.deal import Deal, Shift, Zone, bumped, hand_of
from games.core.errors import Refusal, Revoke
from games.core.events import CardMove, Event
from games.core.game import Game, Run
from games.core.names import counted
from games.core.scene import Area, Scene, Spot

HAND = 5
TRICK = Zone("trick")
TAKEN = Zone("taken")
Trick: TypeAlias = tuple[tuple[int, Card], ...]


class Tricks(Struct, frozen=True):
    leader: int
    won: tuple[int, ...]
    trick: Trick = ()
    past: tuple[Trick, ...] = ()


T = TypeVar("T", bound=Tricks)


class CardPlayed(CardMove, frozen=True):
    topic = "trick.card-played/1"
    verb = "play"
    usage = "play 5H"

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), TRICK, (self.card,))]

    def apply(self, deal: Deal[Tricks]) -> Deal[Tricks]:
        return deal.but(trick=(*deal.state.trick, (self.seat, self.card)))

    def tell(self, deal: Deal[Tricks]) -> str:
        act = "plays" if deal.state.trick else "leads"
        card = "a card that nobody saw" if self.card == UNKNOWN else f"the {show(self.card)}"
        return f"{deal.names[self.seat]} {act} {card}."

    def control(self, view: Deal[Any]) -> Control:
        return self.control_with(
            view, label=f"Play {show(self.card)}", cards=(self.card,), tone="main"
        )


class TrickWon(Event, frozen=True):
    topic = "trick.won/1"
    seat: int

    def shifts(self, deal: Deal[Any]) -> Sequence[Shift]:
        return [Shift(TRICK, TAKEN, deal.cards(TRICK))]

    def apply(self, deal: Deal[Tricks]) -> Deal[Tricks]:
        state = deal.state
        won, past = bumped(state.won, self.seat), (*state.past, state.trick)
        return deal.but(leader=self.seat, won=won, trick=(), past=past)

    def tell(self, deal: Deal[Tricks]) -> str:
        assert isinstance(deal.game, TrickGame)
        number, why = len(deal.state.past) + 1, deal.game.why_won(deal)
        return f"{deal.names[self.seat]} takes trick {number}: {why}."


class TrickGame(Game[T]):
    cards_each = HAND
    has_hindsight = True

    @abstractmethod
    def check_follows(self, deal: Deal[T], seat: int, card: Card) -> None:
        """Raise Revoke if the seat is known to hold a card that it must play instead."""

    def follows(self, deal: Deal[T], card: Card) -> bool:
        """Whether a card is of the suit that was led."""
        return suit(card) == suit(deal.state.trick[0][1])

    @abstractmethod
    def best(self, deal: Deal[T], trick: Trick) -> int:
        """The seat that is winning a trick."""

    @abstractmethod
    def why_won(self, deal: Deal[T]) -> str:
        """Why the best card of the full trick is the best."""

    def order(self, deal: Deal[T]) -> Sequence[int]:
        """Who plays to this trick, from its leader on."""
        seats = deal.after(deal.state.leader)
        return (seats[-1], *seats[:-1])

    def to_play(self, deal: Deal[T]) -> int:
        return self.order(deal)[len(deal.state.trick)]

    def play_card(self, run: Run[T], move: CardPlayed) -> bool:
        """Play a card in turn, and say whether that ended the trick."""
        deal = run.deal
        deal.require(hand_of(move.seat), (move.card,))
        if move.card == UNKNOWN and not self._may_go_unseen(deal, move.seat):
            raise Refusal("Say which card it was. ?? is only for an unseen one that did not win.")
        if move.card != UNKNOWN:
            self.check_follows(deal, move.seat, move.card)
        run.record(move)
        if len(run.state.trick) < len(self.order(deal)):
            return False
        run.record(TrickWon(self.best(run.deal, run.state.trick)))
        return True

    def _may_go_unseen(self, deal: Deal[T], seat: int) -> bool:
        """Whether a seat may have played a card that nobody saw, and so cannot have won."""
        trick, hand = deal.state.trick, deal.hand(seat)
        if deal.dealt or not trick:
            return False
        if UNKNOWN in hand or len(trick) + 1 < len(self.order(deal)):
            return True
        return any(self.best(deal, (*trick, (seat, card))) != seat for card in hand)

    def revoking(self, deal: Deal[T], move: CardPlayed, possible: Sequence[Card]) -> Card | None:
        """One of the cards that the seat may hold unseen, which would make this play a revoke."""
        zone, hand = hand_of(move.seat), deal.hand(move.seat)

        def holding(held: Sequence[Card]) -> Deal[T]:
            return replace(deal, zones=deal.zones | {zone: (*hand, *held)})

        def revokes(supposed: Deal[T], played: Card) -> bool:
            try:
                self.check_follows(supposed, move.seat, played)
            except Revoke:
                return True
            return False

        blanks = hand.count(UNKNOWN)
        if move.card == UNKNOWN:
            # Only a card that follows the lead can bind its holder.
            binding = [card for card in possible if blanks > 1 and self.follows(deal, card)]
            if not (binding or any(self.follows(deal, card) for card in hand)):
                return None
            supposed = holding(binding)
            return next((card for card in possible if revokes(supposed, card)), None)
        # More cards never lift a duty, so one look at them all clears most plays.
        if not (blanks and revokes(holding(possible), move.card)):
            return None
        return next((card for card in possible if revokes(holding([card]), move.card)), None)

    def task(self, view: Deal[T], seat: int) -> str:
        playing = any(isinstance(move, CardPlayed) for move in self.offers(view, seat))
        return ("play" if view.state.trick else "lead") if playing else super().task(view, seat)

    def scene(self, view: Deal[T]) -> Scene:
        state = view.state
        # A finished trick stays in sight until the next is led.
        trick = state.trick or (state.past[-1] if state.past else ())
        best = self.best(view, trick) if trick else None
        spots = [Spot((card,), view.names[seat], marked=seat == best) for seat, card in trick]
        title = f"Trick {len(state.past) + bool(state.trick) or 1} of 5"
        return Scene(
            (Area(title, (tuple(spots),)),),
            seats=tuple(counted(won, "trick") if won else "" for won in state.won),
        )
