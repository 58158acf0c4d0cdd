"""Judging a deal again with the cards that showed later."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.core.cards import UNKNOWN, Card, Cards, show
from games.core.deal import Deal, Opening, hand_of, without
from games.core.errors import Refusal, Revoke
from games.core.events import CardsDealt, Event, Move, evolve
from games.core.moves import SHARED_MOVES, HandShown
from games.core.referee import blank, decide


class Offence(NamedTuple):
    """A move that broke a rule, by its place among the deal's events."""

    step: int
    refusal: Refusal


def hands_known(deal: Deal[Any]) -> dict[int, Cards]:
    return {seat: deal.known.get(hand_of(seat), ()) for seat in deal.seats}


def offences(
    opening: Opening, events: Sequence[Event], hands: Mapping[int, Cards]
) -> Iterator[Offence]:
    """The moves that would have been refused had these cards been known from the start."""
    deal = blank(opening)
    if deal.dealt or not deal.game.has_hindsight:
        return
    for step, event in enumerate(events):
        if isinstance(event, CardsDealt):
            cards = (*hands[event.seat], *(UNKNOWN,) * len(event.cards))
            event = replace(event, cards=cards[: len(event.cards)])
        elif isinstance(event, HandShown):
            continue
        elif isinstance(event, Move) and not isinstance(event, SHARED_MOVES):
            try:
                decide(deal, event)
            except Refusal as refusal:
                yield Offence(step, refusal)
        deal = evolve(deal, event)


def proof(opening: Opening, events: Sequence[Event], hands: Mapping[int, Cards], step: int) -> str:
    """Which line broke a rule, and which card proves it."""
    events = events[: step + 1]
    shown = blank(opening)
    for event in events:
        shown = evolve(shown, event)
    early = hands_known(shown)

    def breach(supposed: Mapping[int, Cards]) -> Refusal | None:
        return dict(offences(opening, events, supposed)).get(step)

    move = events[step]
    assert isinstance(move, Move)
    verdict = f"`{move.line(opening.names)}` broke a rule. {breach(hands)}"
    for seat, cards in hands.items():
        for card in without(cards, early[seat]):
            if breach(early | {seat: (*early[seat], card)}):
                return f"{verdict} The {show(card)} that {opening.names[seat]} showed proves it."
    return verdict


def doubt(deal: Deal[Any], events: Sequence[Event]) -> tuple[int, Card] | None:
    """The first move that a card never seen would make a revoke, and such a card."""
    hands = hands_known(deal)
    if not deal.game.has_hindsight:
        return None
    found = [
        (step, card)
        for seat in {event.seat for event in events if isinstance(event, Move)}
        if UNKNOWN in deal.hand(seat)
        for card in deal.unseen()
        for step, refusal in offences(deal.opening, events, hands | {seat: (*hands[seat], card)})
        if isinstance(refusal, Revoke)
    ]
    return min(found, default=None)
