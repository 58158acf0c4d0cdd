"""The computer at Carousel: it sheds its dearest cards, breaking up melds to make room."""

from collections.abc import Iterator
from typing import NamedTuple

from games.carousel.endings import Knocked
from games.carousel.events import (
    CardDrawn,
    CardsAdded,
    JokerSwapped,
    MeldLaid,
    State,
    TableLaid,
    TurnEnded,
    distinct,
    may_lay,
)
from games.carousel.melds import (
    KNOCK,
    Meld,
    Table,
    card_of,
    cards_of,
    fits,
    is_set,
    ordered,
    partners,
    points,
    swapped,
    with_meld,
)
from games.core.cards import JOKER, UNKNOWN, Card, Cards, rank
from games.core.deal import STOCK, Deal, without
from games.core.events import Move

# Positions tried for one move, which is what sets the time that it takes.
EFFORT = 5_000
# The most melds that are made or lengthened to find room for one card.
DEPTH = 4


class Position(NamedTuple):
    """A table in the making. `loose` cards must find a meld; those in `hand` need not."""

    table: Table
    hand: Cards
    loose: Cards = ()


def choose(view: Deal[State], seat: int, quick: bool) -> Move:
    state, strict = view.state, distinct(view)
    if not may_lay(view):
        return CardDrawn(seat)
    hand = tuple(card for card in view.hand(seat) if card != UNKNOWN)
    for card in hand:
        # A joker costs 25 in the hand, so it is taken only if it can be laid again.
        table = swapped(state.table, card, strict)
        if table and JOKER not in hand and any(fits(meld, strict) for meld in table):
            return JokerSwapped(seat, card)
    best = _MeldSearch(strict, EFFORT // 10 if quick else EFFORT).shed(Position(state.table, hand))
    if best.hand != hand:
        return _shortest(seat, state.table, best.table)
    if points(hand) <= KNOCK and hand == view.hand(seat):
        return Knocked(seat)
    return TurnEnded(seat) if state.laid or not view.cards(STOCK) else CardDrawn(seat)


def _shortest(seat: int, old: Table, new: Table) -> Move:
    """The line that leaves this table or, if short lines can, the first step towards it."""
    if len(new) >= len(old) and not any(map(without, old, new)):
        for number, (before, after) in enumerate(zip(old, new, strict=False), 1):
            if added := without(after, before):
                return CardsAdded(seat, added, number)
        return MeldLaid(seat, new[len(old)])
    return TableLaid(seat, new)


class _MeldSearch:
    def __init__(self, strict: bool, effort: int) -> None:
        self.strict = strict
        self.effort = effort

    def shed(self, now: Position) -> Position:
        """Lay all that it can: easy cards first, and jokers only when nothing else needs them."""
        depth = 1
        while depth <= DEPTH:
            cards = sorted(set(now.hand) - {JOKER}, key=lambda card: (-points([card]), card))
            found = next(filter(None, (self._lay(now, card, depth) for card in cards)), None)
            now, depth = (found, 1) if found else (now, depth + 1)
        while JOKER in now.hand and (laid := next(self._lay_offs(now, JOKER), None)):
            now = laid._replace(hand=without(now.hand, [JOKER]))
        return now

    def _lay(self, now: Position, card: Card, depth: int) -> Position | None:
        return self._settle(Position(now.table, without(now.hand, [card]), (card,)), depth)

    def _settle(self, now: Position, depth: int) -> Position | None:
        """A position with no card loose, within this many steps."""
        if not now.loose:
            return now._replace(table=tuple(filter(None, now.table)))
        if len(now.loose) > 3 * depth or (self.effort <= 0 and depth > 1):
            return None
        card = min(now.loose, key=lambda card: card == JOKER)
        rest = now._replace(loose=without(now.loose, [card]))
        for steps in (self._lay_offs(rest, card), self._new_melds(rest, card)):
            for step in steps:
                self.effort -= 1
                if found := self._settle(step, depth - 1):
                    return found
        return None

    def _lay_offs(self, now: Position, card: Card) -> Iterator[Position]:
        for place, meld in enumerate(now.table):
            for face in fits(meld, self.strict) if meld else ():
                if card_of(face) == card:
                    yield now._replace(table=with_meld(now.table, place, (*meld, face)))

    def _new_melds(self, now: Position, card: Card) -> Iterator[Position]:
        pairs = () if card == JOKER else partners(card, self.strict)
        # Meld with a joker only when real cards will not do.
        for wild in (False, True) if JOKER in now.hand or JOKER in now.loose else (False,):
            for first, second in [*pairs, *(pair[::-1] for pair in pairs if wild)]:
                meant = rank(card) if rank(second) == rank(card) else second
                meld = ordered((card, first, f"JK={meant}" if wild else second))
                for one in self._take(now, first):
                    for two in self._take(one, JOKER if wild else second):
                        yield two._replace(table=(*two.table, meld))

    def _take(self, now: Position, card: Card) -> Iterator[Position]:
        """The ways of getting hold of a card."""
        self.effort -= 1
        if card in now.loose:
            yield now._replace(loose=without(now.loose, [card]))
        elif card in now.hand:
            yield now._replace(hand=without(now.hand, [card]))
        else:
            for place, meld in enumerate(now.table):
                if card in meld:
                    yield _broken(now, place, meld.index(card))


def _broken(now: Position, place: int, at: int) -> Position:
    """The position with one card out of a meld. Pieces too short to stand come loose."""
    meld = now.table[place]
    ends = meld[:at], meld[at + 1 :]
    pieces: list[Meld] = [ends[0] + ends[1]] if is_set(meld) else list(ends)
    first, *second = [piece for piece in pieces if len(piece) >= 3] or [()]
    loose = cards_of(*(piece for piece in pieces if len(piece) < 3))
    return Position((*with_meld(now.table, place, first), *second), now.hand, now.loose + loose)
