import hmac

import pytest

from games.core.cards import PACK
from games.core.shuffle import shuffled


@pytest.mark.parametrize("size", [0, 32, 64, 65, 288])
def test_the_order_is_that_of_the_standard_hmac_for_a_key_of_any_size(size):
    key = bytes(byte % 251 for byte in range(size))
    order = sorted(range(52), key=lambda number: hmac.digest(key, b"3:%d" % number, "sha256"))
    assert shuffled(PACK, key, 3) == tuple(PACK[number] for number in order)
