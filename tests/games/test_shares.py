"""Who gets the chips that do not divide."""

import pytest

from games.core.shares import apportion, share
from games.handfile.judging import judge


@pytest.mark.parametrize(
    ("amount", "parts"), [(7, [3, 2, 2]), (8, [3, 3, 2]), (1, [1, 0, 0]), (-7, [-3, -2, -2])]
)
def test_odd_chips_go_one_each_to_the_first_named(amount, parts):
    assert share(amount, "cab") == dict(zip("cab", parts, strict=True))


def test_the_largest_remainders_get_what_does_not_divide():
    assert apportion(10, {"a": 1, "b": 4, "c": 2}) == {"a": 1, "b": 6, "c": 3}


@pytest.mark.parametrize(
    ("dealer", "first", "second"),
    [("Dee", "Ann", "Cy"), ("Ann", "Cy", "Ann"), ("Ben", "Cy", "Ann"), ("Cy", "Ann", "Cy")],
)
def test_the_odd_chip_of_a_pot_goes_to_the_winner_nearest_the_dealers_left(dealer, first, second):
    settings = f"players = Ann, Ben, Cy, Dee\ndealer = {dealer}\ntarget = 1\nante = 0\npot = 5"
    chips = judge(f"game = kemps\n{settings}\nwinner Ann").chips
    assert (chips[first], chips[second]) == (3, 2)
