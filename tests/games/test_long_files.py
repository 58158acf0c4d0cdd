"""What keeps the cost of judging in step with a file's length. scripts/bench times it."""

import pickle

import pytest

from games.handfile.judging import judge
from games.handfile.reading import read_file
from tests.games.playing import real_hand, say

KEMPS = "game = kemps\nplayers = Ann, Ben, Cy, Dee\n"


@pytest.mark.parametrize(
    ("start", "loop"),
    [
        (KEMPS + "grid 2C 9H 9S KD\n", "Ann: swap 5H for 9H\nAnn: swap 9H for 5H\n"),
        (KEMPS + "grid ?? ?? ?? ??\n", "Ann: swap ?? for ??\n"),
        ("game = faro\nplayers = Ann, Ben\nsoda 2H\n", "Ann: bet 1 on 7\nAnn: lift 7\n"),
        ("game = trash\nplayers = Ann, Ben\ndraw KH\n", "take\ntake\n"),
    ],
)
def test_play_that_can_go_on_for_ever_does_not_grow_the_deal(start, loop):
    def size(times):
        opening, lines = read_file(start + loop * times)
        hand = say(real_hand(opening), *(move.line(opening.names) for _, move in lines))
        return len(pickle.dumps((hand.deal.state, hand.deal.zones, hand.deal.known)))

    assert size(100) == size(10)


@pytest.mark.parametrize(
    ("play", "line", "limit"),
    [
        ("sweep\n" * 100_001, 100_003, "100,000 lines"),
        ("spoiled\n---\n" * 5001, 10_003, "5,000 deals"),
    ],
    ids=["lines", "deals"],
)
def test_a_file_of_too_many_lines_or_deals_is_refused_where_it_passes_the_limit(play, line, limit):
    verdict = judge(KEMPS + play)
    assert (verdict.verdict, verdict.line) == ("unreadable", line)
    assert f"at most {limit}" in verdict.reason
