"""The shuffle that anyone can check once its secrets are shown."""

from collections.abc import Callable
from hashlib import sha256
from itertools import count

from msgspec import Struct

from games.core.cards import Card, Cards

_INNER_PAD, _OUTER_PAD = (bytes(byte ^ pad for byte in range(256)) for pad in (0x36, 0x5C))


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
    # RFC 2104, spelt out: `hmac` takes half as long again, and shuffles are a tenth of an audit.
    block = (sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
    inner = sha256(block.translate(_INNER_PAD) + b"%d:" % shuffle)
    outer = sha256(block.translate(_OUTER_PAD))
    places = []
    for number in range(len(cards)):
        first, second = inner.copy(), outer.copy()
        first.update(b"%d" % number)
        second.update(first.digest())
        places.append(second.digest())
    return tuple(map(cards.__getitem__, sorted(range(len(cards)), key=places.__getitem__)))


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
