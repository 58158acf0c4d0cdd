"""Where Trash's cards lie, and which slot a card belongs in."""

from typing import Any

from games.core.cards import ACE_LOW, Card, rank
from games.core.deal import Deal, Opening, Zone

MOST_SLOTS = 10
DISCARDS = Zone("discards")
# The card that the player has just drawn, taken or uncovered.
IN_PLAY = Zone("in-play")


def under(seat: int, slot: int) -> Zone:
    return Zone("slot", seat, slot)


def showing(seat: int, slot: int) -> Zone:
    return Zone("face-up", seat, slot)


def slot_count(opening: Opening, seat: int) -> int:
    # A hand file can give any score, so the count is kept within what a row can be.
    return max(1, opening.rules["slots"] - max(0, opening.scores[seat]))


def face_down(deal: Deal[Any], seat: int) -> list[int]:
    slots = range(1, slot_count(deal.opening, seat) + 1)
    return [slot for slot in slots if not deal.cards(showing(seat, slot))]


def is_jack(card: Card) -> bool:
    return rank(card) == "J"


def home(deal: Deal[Any], seat: int, card: Card) -> int | None:
    """The slot of this card's own number, if it can go there."""
    slot = ACE_LOW[rank(card)]
    if slot > slot_count(deal.opening, seat):
        return None
    there = deal.cards(showing(seat, slot))
    return slot if not there or (is_jack(there[0]) and not deal.rules["fixed-jacks"]) else None


def why_homeless(deal: Deal[Any], seat: int, card: Card) -> str:
    slot = ACE_LOW[rank(card)]
    if slot > MOST_SLOTS:
        return "queens and kings have no slot"
    there = deal.cards(showing(seat, slot))
    if not there:
        return f"there is no slot {slot}"
    return f"the jack in slot {slot} is fixed" if is_jack(there[0]) else f"slot {slot} is filled"
