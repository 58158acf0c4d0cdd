from random import Random

import pytest

from games.core.lookup import find_game
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge

THREE = "game = femkort\nplayers = Ann, Ben, Cy\n"
SWEEP = "AS\n2H\n2D\nKS\n3H\n3D\nQS\n4H\n4D\nJS\n5H\n5D\n"


def test_the_only_trick_winner_wins_at_once():
    verdict = judge(THREE + "trick-winners-only = yes\n" + SWEEP)
    assert verdict.chips == {"Ann": 2, "Ben": -1, "Cy": -1}


def test_an_agreed_redeal_keeps_the_dealer_and_the_pot():
    verdict = judge(THREE + "redeal = yes\nBen: redeal\nCy: agree\nagree\n---\nAnn: AS\nwinner Cy")
    assert (verdict.verdict, verdict.chips) == ("legal", {"Ann": -1, "Ben": -1, "Cy": 2})


@pytest.mark.parametrize(
    ("play", "line"),
    [
        ("Ben: redeal\nAnn: play AS", 5),
        ("Ben: redeal\nBen: agree", 5),
        ("Ben: redeal\nCy: refuse\nAnn: redeal", 6),
        ("AS\nBen: redeal", 5),
        (SWEEP + "2S\n6H\nwinner Ben", 18),
    ],
)
def test_illegal_lines(play, line):
    verdict = judge(THREE + "redeal = yes\n" + play)
    assert (verdict.verdict, verdict.line) == ("illegal", line)


def test_three_deals_win_the_game():
    assert judge(THREE + "winner Ben\n---\n" * 3).winners == ["Ben"]


def test_the_fourth_trick_wins_most_two_player_deals():
    luck, opening, deals = Random(1), first_opening(find_game("femkort"), 2), 1200
    kept = 0
    for _ in range(deals):
        hand = deal_hand(opening, luck)
        list(play_out(hand, at_random, luck))
        kept += hand.deal.state.past[4][0][0] == hand.deal.state.leader
    assert kept / deals == pytest.approx(0.884, abs=0.03)
