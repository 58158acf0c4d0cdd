"""Judging a deal again with the cards that showed later."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.core.cards import UNKNOWN, Card, Cards, show
from games.core.deal import Deal, Opening, hand_of, without
from games.core.errors import Refusal
from games.core.events import CardsDealt, Event, Move, evolve
from games.core.lookup import find_game
from games.core.moves import SHARED_MOVES, HandShown
from games.core.referee import blank, decide
from games.core.tricks import HAND, CardPlayed, TrickGame


class Offence(NamedTuple):
    """A move that broke a rule, by its place among the deal's events."""

    step: int
    refusal: Refusal


def hands_known(deal: Deal[Any]) -> dict[int, Cards]:
    return {seat: deal.known.get(hand_of(seat), ()) for seat in deal.seats}


def _replayed(
    opening: Opening, events: Sequence[Event], hands: Mapping[int, Cards]
) -> Iterator[tuple[int, Move, Deal[Any]]]:
    """Each of the game's own moves and the deal before it, with these cards known all along."""
    own = [s for s, e in enumerate(events) if isinstance(e, Move) and type(e) not in SHARED_MOVES]
    deal = blank(opening)
    for step, event in enumerate(events[: own[-1] + 1] if own else ()):
        if isinstance(event, CardsDealt):
            cards = (*hands[event.seat], *(UNKNOWN,) * len(event.cards))
            event = replace(event, cards=cards[: len(event.cards)])
        elif isinstance(event, HandShown):
            continue
        elif isinstance(event, Move) and not isinstance(event, SHARED_MOVES):
            yield step, event, deal
        deal = evolve(deal, event)


def offences(
    opening: Opening, events: Sequence[Event], hands: Mapping[int, Cards]
) -> Iterator[Offence]:
    """The moves that would have been refused had these cards been known from the start."""
    if opening.cards == "dealt" or not find_game(opening.game).has_hindsight:
        return
    for step, move, deal in _replayed(opening, events, hands):
        try:
            decide(deal, move)
        except Refusal as refusal:
            yield Offence(step, refusal)


def proving_card(
    opening: Opening, events: Sequence[Event], hands: Mapping[int, Cards], step: int
) -> tuple[int, Card] | None:
    """The card that alone shows the move at this step to have broken a rule, and who held it."""
    events = events[: step + 1]
    shown = blank(opening)
    for event in events:
        shown = evolve(shown, event)
    early = hands_known(shown)
    for seat, cards in hands.items():
        for card in without(cards, early[seat]):
            if step in dict(offences(opening, events, early | {seat: (*early[seat], card)})):
                return seat, card
    return None


def proof(opening: Opening, events: Sequence[Event], hands: Mapping[int, Cards], step: int) -> str:
    """Which line broke a rule, and which card proves it."""
    move, breach = events[step], dict(offences(opening, events[: step + 1], hands)).get(step)
    assert isinstance(move, Move)
    verdict = f"`{move.line(opening.names)}` broke a rule. {breach}"
    if found := proving_card(opening, events, hands, step):
        return f"{verdict} The {show(found[1])} that {opening.names[found[0]]} showed proves it."
    return verdict


def doubt(
    deal: Deal[Any], events: Sequence[Event], holds: Mapping[int, Cards]
) -> tuple[int, Card] | None:
    """The first play that a card never seen would make a revoke, and such a card. A hand that
    `holds` gives in full can have no other cards, even after one has left it unseen."""
    game, hands = deal.game, hands_known(deal)
    if not isinstance(game, TrickGame) or all(len(hand) == HAND for hand in hands.values()):
        return None
    unseen = deal.unseen()
    free = without(unseen, (card for cards in holds.values() for card in cards))
    possible = dict.fromkeys(hands, free)
    for seat, cards in holds.items():
        possible[seat] = (*(c for c in cards if c in unseen), *(free if UNKNOWN in cards else ()))
    for step, move, before in _replayed(deal.opening, events, hands):
        if not isinstance(move, CardPlayed):
            continue
        if card := game.revoking(before, move, possible[move.seat]):
            return step, card
    return None
