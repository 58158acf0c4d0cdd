"""What happens to the cards: streets, draws, showing and mucking.

When the program deals, a card comes from the stock as it is named. Real cards are dealt as `??`,
and a line may name them later.
"""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import replace

from games.betting.events import HandsRanked
from games.betting.rounds import Round
from games.betting.wagers import able, still_in
from games.core.cards import UNKNOWN, Cards, show_all
from games.core.deal import STOCK, Shift, Zone, hand_of, shown_of, without
from games.core.events import CardsMove, Event, Move
from games.core.names import counted, listed
from games.core.words import Words
from games.poker.bets import Throwing
from games.poker.naming import holding
from games.poker.state import (
    BOARD,
    DOWN,
    MUCK,
    UP,
    PokerDeal,
    Street,
    cards_of,
    discards_of,
    up_of,
)


def _zone(seat: int, face: str) -> Zone:
    return up_of(seat) if face == UP else hand_of(seat)


def _with_due(deal: PokerDeal, seat: int, faces: str) -> tuple[str, ...]:
    due = deal.state.due
    return (*due[:seat], faces, *due[seat + 1 :])


class StreetBegun(Event, frozen=True):
    """A street begins. `shared` puts stud's last card on the board, when the pack is short."""

    topic = "poker.street-begun/1"
    public = True
    street: int
    shared: bool = False

    def plan(self, deal: PokerDeal) -> Street:
        street = deal.state.terms.streets[self.street]
        return Street(street.name, board=1) if self.shared else street

    def faces(self, deal: PokerDeal) -> str:
        """The cards that each seat gets. Its first hidden ones came with the deal."""
        street = self.plan(deal)
        return DOWN * (street.down if self.street else 0) + UP * street.up

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        if deal.dealt:
            return ()
        if board := self.plan(deal).board:
            return [Shift(STOCK, BOARD, (UNKNOWN,) * board)]
        zones = [_zone(seat, face) for face in self.faces(deal) for seat in still_in(deal)]
        return [Shift(STOCK, zone, (UNKNOWN,)) for zone in zones]

    def apply(self, deal: PokerDeal) -> PokerDeal:
        state = deal.state
        due, out = state.due, state.wagers.folded
        if faces := self.faces(deal):
            due = tuple("" if seat in out else had + faces for seat, had in enumerate(due))
        return deal.but(
            street=self.street,
            round=Round(state.wagers.put, able(deal), state.terms.smallest(self.street)),
            due=due,
            drawing=still_in(deal) if self.plan(deal).draw else (),
        )

    def tell(self, deal: PokerDeal) -> str:
        if self.shared:
            return "The pack has too few cards for everyone, so all share the last."
        street = self.plan(deal)
        # The board's own line tells of it, unless there is betting to be done before it is named.
        quiet = not self.street or (street.board and (deal.dealt or len(able(deal)) < 2))
        return "" if quiet else f"{street.name.capitalize()}."


class BoardTurned(CardsMove, frozen=True):
    topic = "poker.board-turned/1"
    verb = "board"
    races = True
    usage = "board AH 9C 4D"
    by_table = True

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        if deal.dealt:
            return [Shift(STOCK, BOARD, self.cards)]
        return [Shift(BOARD, BOARD, tuple([card for card in self.cards if card != UNKNOWN]))]

    def tell(self, deal: PokerDeal) -> str:
        street = deal.state.terms.streets[deal.state.street].name.capitalize()
        return f"{street if deal.dealt else 'The board shows'}: {show_all(self.cards)}."


class CardsGot(CardsMove, frozen=True):
    """A seat's next cards in stud, or what it drew."""

    topic = "poker.cards-got/1"
    verb = "gets"
    races = True
    usage = "Ann: gets KH"
    form = "NAME: gets CARDS"

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        faces = zip(deal.state.due[self.seat], self.cards, strict=False)
        places = [(_zone(self.seat, face), card) for face, card in faces]
        if deal.dealt:
            return [Shift(STOCK, zone, (card,)) for zone, card in places]
        return [Shift(zone, zone, (card,)) for zone, card in places if card != UNKNOWN]

    def apply(self, deal: PokerDeal) -> PokerDeal:
        left = deal.state.due[self.seat][len(self.cards) :]
        return deal.but(due=_with_due(deal, self.seat, left))

    def tell(self, deal: PokerDeal) -> str:
        unseen = set(self.cards) == {UNKNOWN}
        cards = f"{counted(len(self.cards), 'card')} face down" if unseen else show_all(self.cards)
        return f"{deal.names[self.seat]} gets {cards}."


class Discarded(CardsMove, frozen=True):
    topic = "poker.discarded/1"
    verb = "discard"
    usage = "discard KH 9C"

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        if len(words.left) == 1 and words.left[0] in tuple("012345"):
            return cls(seat, (UNKNOWN,) * words.number())
        return cls(seat, words.cards())

    def arguments(self, names: Sequence[str]) -> str:
        return " ".join(self.cards) if set(self.cards) - {UNKNOWN} else str(len(self.cards))

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        return [Shift(hand_of(self.seat), discards_of(self.seat), self.cards)]

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return _drawn(deal, self.seat, len(self.cards))

    def tell(self, deal: PokerDeal) -> str:
        unseen = set(self.cards) == {UNKNOWN}
        cards = counted(len(self.cards), "card") if unseen else show_all(self.cards)
        return f"{deal.names[self.seat]} discards {cards}."


class StoodPat(Move, frozen=True):
    topic = "poker.stood-pat/1"
    verb = usage = "pat"
    label = "Stand pat"
    told = "{name} stands pat."

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return _drawn(deal, self.seat, 0)


def _drawn(deal: PokerDeal, seat: int, count: int) -> PokerDeal:
    state = deal.state
    due = _with_due(deal, seat, DOWN * count)
    return deal.but(drawing=state.drawing[1:], drew=state.drew | {seat: count}, due=due)


class DiscardsMucked(Event, frozen=True):
    topic = "poker.discards-mucked/1"
    public = True
    seat: int

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        return [Shift(discards_of(self.seat), MUCK, deal.cards(discards_of(self.seat)))]


class DrewUnseen(Event, frozen=True):
    topic = "poker.drew-unseen/1"
    public = True
    seat: int

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        return [Shift(STOCK, hand_of(self.seat), (UNKNOWN,) * len(deal.state.due[self.seat]))]


class MuckReturned(Event, frozen=True):
    topic = "poker.muck-returned/1"
    public = True

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        return [Shift(MUCK, STOCK, deal.cards(MUCK))]

    def apply(self, deal: PokerDeal) -> PokerDeal:
        if not deal.dealt:
            # Any of these cards may now turn up again.
            deal = replace(deal, zones=deal.zones | {STOCK: (UNKNOWN,) * len(deal.cards(STOCK))})
        return deal.but(reshuffled=True)

    def tell(self, deal: PokerDeal) -> str:
        return "The stock is short, so the muck is shuffled back in." if deal.dealt else ""


class ShowdownReached(Event, frozen=True):
    topic = "poker.showdown-reached/1"

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return deal.but(showdown=True)


def _showing(deal: PokerDeal, seat: int, cards: Cards) -> Sequence[Shift]:
    """Cards that are face up already stay there. Unknown ones fill the hand, then the rest."""
    hand, up = hand_of(seat), up_of(seat)
    fresh = without([c for c in cards if c != UNKNOWN], deal.cards(up) + deal.cards(shown_of(seat)))
    unknown = without(fresh, deal.cards(hand))
    late = unknown[deal.cards(hand).count(UNKNOWN) :][: deal.cards(up).count(UNKNOWN)]
    return [Shift(hand, shown_of(seat), without(fresh, late)), *[Shift(up, up, late)] * bool(late)]


def _told(deal: PokerDeal, seat: int, cards: Cards) -> str:
    state, board = deal.state, deal.cards(BOARD)
    whole = state.showdown and len(cards) == len(cards_of(deal, seat))
    named = whole and UNKNOWN not in cards + board
    held = f": {holding(state.terms.evaluator, cards, board)}" if named else ""
    return f"{deal.names[seat]} shows {show_all(cards)}{held}."


class Showed(CardsMove, frozen=True):
    topic = "poker.showed/1"
    verb = "shows"
    races = True
    usage = "Ann: shows AH KD"
    form = "NAME: shows CARDS"

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        return _showing(deal, self.seat, self.cards)

    def tell(self, deal: PokerDeal) -> str:
        return _told(deal, self.seat, self.cards)


class HandTabled(Event, frozen=True):
    """Real cards that earlier lines gave are turned up, with no line of their own."""

    topic = "poker.hand-tabled/1"
    seat: int
    cards: Cards

    def shifts(self, deal: PokerDeal) -> Sequence[Shift]:
        return _showing(deal, self.seat, self.cards)

    def tell(self, deal: PokerDeal) -> str:
        return _told(deal, self.seat, self.cards)

    def stand_in(self) -> Move:
        return Showed(self.seat, self.cards)


class Mucked(Throwing, frozen=True):
    topic = "poker.mucked/1"
    verb = "muck"
    usage = "Ann: muck"
    told = "{name} mucks."

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return deal.but(mucked=(*deal.state.mucked, self.seat))


class LowsRanked(HandsRanked, frozen=True):
    """In a high-low game with real cards, who has a low. `winner` then ranks the high hands."""

    topic = "poker.lows-ranked/1"
    verb = "low"
    usage = "low Ann then Ben"
    form = "low NAME"

    def apply(self, deal: PokerDeal) -> PokerDeal:
        return deal.but(lows=self.ranking)

    def tell(self, deal: PokerDeal) -> str:
        tiers = (listed(deal.names[seat] for seat in tier) for tier in self.ranking)
        return f"The best low: {', then '.join(tiers)}."
