"""The computer at Trash: it takes any discard that fits, and saves jacks for the hardest slots."""

from collections import Counter

from games.core.cards import ACE_LOW, rank
from games.core.deal import Deal
from games.core.events import Move
from games.trash.events import CardDrawn, DiscardTaken, SlotChosen, State
from games.trash.slots import DISCARDS, IN_PLAY, face_down, home


def choose(view: Deal[State], seat: int) -> Move:
    if view.cards(IN_PLAY):
        outs = Counter(ACE_LOW[rank(card)] for card in view.unseen())
        # The other player will not discard what they need themselves.
        wanted = face_down(view, view.left_of(seat))
        return SlotChosen(
            seat, min(face_down(view, seat), key=lambda s: (outs[s], s not in wanted))
        )
    discards = view.cards(DISCARDS)
    return DiscardTaken(seat) if discards and home(view, seat, discards[-1]) else CardDrawn(seat)
