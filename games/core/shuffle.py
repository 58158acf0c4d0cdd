"""The shuffle that anyone can check once its secrets are shown."""

import hmac
from collections.abc import Callable
from hashlib import sha256
from itertools import count

from msgspec import Struct

from games.core.cards import Card, Cards


class Pledge(Struct, frozen=True):
    """A player's part in a shuffle, in hex. The secret is blank if it did not come in time."""

    seat: int
    commitment: str
    secret: str = ""


class Secrets(Struct, frozen=True):
    """All that decides the order of one hand's cards, in hex."""

    host: str
    pledges: tuple[Pledge, ...] = ()

    @property
    def key(self) -> bytes:
        return bytes.fromhex(self.host + "".join(pledge.secret for pledge in self.pledges))


def commitment(secret: str) -> str:
    return sha256(bytes.fromhex(secret)).hexdigest()


def shuffled(cards: Cards, key: bytes, shuffle: int) -> Cards:
    """The cards, numbered from 0, in the order of HMAC-SHA256(key, `shuffle:number`)."""
    start = hmac.new(key, b"%d:" % shuffle, sha256)

    def place(number: int) -> bytes:
        digest = start.copy()
        digest.update(b"%d" % number)
        return digest.digest()

    return tuple(cards[number] for number in sorted(range(len(cards)), key=place))


def draw_for_deal(
    pack: Cards, seats: int, key: bytes, worth: Callable[[Card], int | None]
) -> tuple[int, tuple[tuple[int, Card], ...]]:
    """Who deals first, and every card drawn. The best card wins; ties and worthless ones redraw."""
    stock = (card for shuffle in count() for card in shuffled(pack, key, shuffle))
    draws: list[tuple[int, Card]] = []
    drawing = list(range(seats))
    while len(drawing) > 1:
        drawn: dict[int, int] = {}
        for seat in drawing:
            while seat not in drawn:
                draws.append((seat, card := next(stock)))
                if (value := worth(card)) is not None:
                    drawn[seat] = value
        drawing = [seat for seat in drawing if drawn[seat] == max(drawn.values())]
    return drawing[0], tuple(draws)
