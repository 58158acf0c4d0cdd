"""What the hands as dealt decide, as far as they are known: who wins at once, and who starts."""

from games.core.cards import UNKNOWN, Card, Cards, show
from games.core.deal import STOCK, Deal, hand_of
from games.core.errors import Refusal
from games.thirteen.events import CardsPlayed, State, feat
from games.thirteen.plays import HEIGHT, ORDER, instant_win


def unsure(deal: Deal[State]) -> list[int]:
    """The seats that hold a card which nobody has seen."""
    return [seat for seat in deal.seats if UNKNOWN in deal.hand(seat)]


def instant_wins(deal: Deal[State]) -> dict[int, Cards]:
    if not deal.rules["instant-wins"]:
        return {}
    hands = {seat: deal.known[hand_of(seat)] for seat in deal.seats}
    if len(seats := unsure(deal)) == 1 and not deal.cards(STOCK):
        # Three whole hands give away the fourth.
        hands[seats[0]] += deal.unseen()
    return {seat: cards for seat, hand in hands.items() if (cards := instant_win(hand))}


def starters(deal: Deal[State]) -> list[int]:
    """The seats that may have been dealt the lowest card."""
    lowest = _lowest(deal)
    if not lowest:
        return list(deal.seats)
    card, holder = lowest
    others = unsure(deal) if HEIGHT[card] else []
    return [s for s in deal.seats if s in others or (s == holder and _may_be_lowest(deal, card))]


def check_first_play(deal: Deal[State], move: CardsPlayed) -> None:
    """Refuse a first play that the hands rule out. The deal is as that play leaves it."""
    name = deal.names[move.seat]
    for seat, cards in instant_wins(deal).items():
        raise Refusal(
            f"{deal.names[seat]} was dealt {feat(cards)} and wins at once, so nothing is played."
        )
    lowest = _lowest(deal)
    assert lowest
    card, holder = lowest
    start = "lowest card dealt" if deal.cards(STOCK) else show(ORDER[0])
    if move.seat not in starters(deal):
        raise Refusal(f"The holder of the {start} starts, and that is not {name}.")
    holds_it = holder == move.seat and card in move.cards and _may_be_lowest(deal, card)
    if deal.rules["open-with-lowest"] and not holds_it:
        raise Refusal(f"Under open-with-lowest, the first play must hold the {start}.")


def _lowest(deal: Deal[State]) -> tuple[Card, int] | None:
    held = ((card, seat) for seat in deal.seats for card in deal.known[hand_of(seat)])
    return min(held, key=lambda pair: HEIGHT[pair[0]], default=None)


def _may_be_lowest(deal: Deal[State], card: Card) -> bool:
    """Whether all the cards below this one would fit among those that were not dealt."""
    return HEIGHT[card] <= len(deal.cards(STOCK))
