"""The lines that a seat is offered, each with the taps that choose it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from games.carousel.draft import Draft
from games.carousel.events import CardsAdded, JokerSwapped, MeldLaid
from games.carousel.melds import cards_of, readings
from games.core.cards import RANKS, Cards, show, show_all
from games.core.deal import Deal
from games.core.events import Move
from games.core.tricks import CardPlayed
from games.faro.betting import every_bet
from games.faro.events import BetLifted, BetMoved, BetPlaced, CardsTurned, DeadBetClaimed
from games.femkort.events import RedealAsked
from games.kemps.events import CardSwapped, CutCalled, KempsCalled
from games.spoil_five.events import Robbed
from games.thirteen.events import CardsPlayed
from games.trash import events as trash

# Stands for the stake in a bet's line. The phone fills it in.
CHIPS = "{chips}"
# Lines that are too terse for a button.
_LABELS = {"draw": "Draw a card", "end": "End my turn", "redeal": "Ask for a redeal"}


class Offer(Struct, frozen=True, omit_defaults=True):
    """Tapping its cards in the hand, and then its spots in order, sends the line. With no spots
    it is a button. Of offers that have a `tool`, only the chosen tool's can be tapped."""

    line: str
    label: str
    cards: Cards = ()
    spots: tuple[str, ...] = ()
    # The one area that the spots lie in, where others have the same keys.
    area: int | None = None
    tool: str = ""
    # `main` for the usual thing to do, `call` for a shout.
    tone: str = ""
    # Small print under the label.
    note: str = ""
    # Whether the line is a step in a Carousel draft, not a move.
    draft: bool = False


def offers(view: Deal[Any], seat: int) -> list[Offer]:
    game = view.game
    if seat not in game.actors(view):
        # A redeal can be asked for out of turn.
        aside = game.offers(view, seat) if RedealAsked in game.moves else ()
        return [_offer(view, move) for move in aside if isinstance(move, RedealAsked)]
    moves = _faro_moves(view, seat) if BetPlaced in game.moves else game.offers(view, seat)
    return [_offer(view, move) for move in moves]


def free_verb(view: Deal[Any], seat: int) -> str:
    """The verb by which any chosen cards may be sent, where the offers leave some plays out."""
    return CardsPlayed.verb * (CardsPlayed in view.game.moves and seat in view.game.actors(view))


def _faro_moves(view: Deal[Any], seat: int) -> Iterator[Move]:
    """Every bet and claim, allowed or not. The referee then says why a bet is refused, and the
    claims on offer do not point out which bets are dead."""
    yield from (move for move in view.game.offers(view, seat) if not isinstance(move, BetPlaced))
    if seat != view.dealer:
        yield from (BetPlaced(seat, b.spot, 1, b.against) for b in every_bet(view.state, seat, 1))
    ranked = [bet for bet in view.state.bets if bet.spot in RANKS]
    for bet in ranked:
        if bet.seat == seat:
            yield from (BetMoved(seat, bet.spot, to) for to in RANKS if to != bet.spot)
    yield from (DeadBetClaimed(seat, bet.seat, bet.spot) for bet in ranked)


def _offer(view: Deal[Any], move: Move) -> Offer:
    line = move.line(view.names, named=False)
    label = line[0].upper() + line[1:]
    match move:
        case CardPlayed(card=card):
            return Offer(line, f"Play {show(card)}", (card,), tone="main")
        case CardsPlayed(cards=cards):
            return Offer(line, f"Play {show_all(cards)}", cards, tone="main")
        case Robbed(cards=cards):
            return Offer(line, f"Rob, giving up {show_all(cards)}", cards, tone="main")
        case CardSwapped(given=given, taken=taken):
            return Offer(line, label, (given,), (taken,))
        case KempsCalled():
            return Offer(line, "Kemps!", tone="call")
        case CutCalled(against=other):
            whom = view.names[other] if len(view.names) > 4 else ""
            return Offer(line, "Cut!", tone="call", note=whom)
        case trash.CardDrawn() | trash.DiscardTaken():
            return Offer(line, label, spots=(move.verb,))
        case trash.SlotChosen(seat=seat, slot=slot):
            return Offer(line, label, spots=(str(slot),), area=seat)
        case MeldLaid(faces=faces):
            return Offer(line, f"Meld {_faces(faces)}", cards_of(faces), tone="main")
        case CardsAdded(faces=faces, number=number):
            return Offer(line, f"Add {_faces(faces)} to {number}", cards_of(faces), tone="main")
        case JokerSwapped(card=card):
            return Offer(line, f"Swap {show(card)} for joker", (card,), tone="main")
        case BetPlaced(spot=spot, against=against):
            tool = "Copper" if against else "Bet"
            return Offer(line.replace("1", CHIPS, 1), label, spots=(spot,), tool=tool)
        case BetLifted(spot=spot):
            return Offer(line, label, spots=(spot,), tool="Lift")
        case BetMoved(spot=spot, to=to):
            return Offer(line, label, spots=(spot, to), tool="Move")
        case DeadBetClaimed(owner=owner, spot=spot):
            return Offer(line, f"Claim {view.names[owner]}'s", spots=(spot,), tool="Dead")
        case CardsTurned():
            return Offer(line, "Turn the cards", tone="main")
    return Offer(line, _LABELS.get(line, label))


def _faces(faces: tuple[str, ...]) -> str:
    return " ".join(
        f"joker as {meaning if meaning in RANKS else show(meaning)}" if meaning else show(card)
        for card, _, meaning in (face.partition("=") for face in faces)
    )


def draft_offers(draft: Draft, names: tuple[str, ...]) -> list[Offer]:
    """What can be done with a rearranged table, besides moving more cards."""
    found = []
    for number, meld in enumerate(draft.melds, 1):
        meanings = readings(cards_of(meld), draft.strict) if meld else []
        for meaning in meanings if len(meanings) > 1 and meld not in meanings else ():
            jokers = tuple(face for face in meaning if "=" in face)
            line = f"name {' '.join(jokers)} from {number}"
            found.append(Offer(line, f"Meld {number}: {_faces(jokers)}", draft=True))
    if not draft.problems:
        found.append(Offer(draft.commit().line(names, named=False), "Lay it down", tone="main"))
    return [*found, Offer("reset", "Start again", draft=True)]
