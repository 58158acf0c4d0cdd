"""The shuffle is the one that docs/format.md gives, for any secrets."""

import hmac

import pytest

from games.core.cards import PACK
from games.core.shuffle import shuffled


@pytest.mark.parametrize("secrets", [1, 2, 3, 9])
@pytest.mark.parametrize("shuffle", [0, 12])
def test_cards_lie_in_the_order_of_their_hmacs(secrets, shuffle):
    key, cards = bytes(n % 251 for n in range(32 * secrets)), PACK * 2
    order = sorted(range(104), key=lambda n: hmac.digest(key, f"{shuffle}:{n}".encode(), "sha256"))
    assert shuffled(cards, key, shuffle) == tuple(cards[n] for n in order)
