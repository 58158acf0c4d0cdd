"""Files in which nobody saw some of the cards. A `!` marks the line that breaks a rule."""

import pytest

from games.handfile.judging import judge

FEMKORT = "game = femkort; players = Ann, Ben; "
SPOIL_FIVE = "game = spoil-five; players = Ann, Ben; "
CAROUSEL = "game = carousel; players = Ann, Ben; "
KEMPS = "game = kemps; players = Ann, Ben, Cy, Dee; grid 2C 9H 9S KD; "
FOUR_TRICKS = FEMKORT + "AH; 2C; KH; 3C; QH; 4C; JH; 5C; "
TWO_RANKS = KEMPS + "Ann: swap 5H for 9H; Ann: swap 6H for 2C; Cy: kemps; "
ANN_OUT = CAROUSEL + "draw; meld 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH; "
NINES = "Ann: holds 9C 9D 5H 2S"
FOUR_NINES = KEMPS + "Ann: swap 5H for 9H; Ann: swap 2S for 9S; Cy: kemps; "


def judged(script):
    return judge(script.replace("!", "").replace("; ", "\n"))


@pytest.mark.parametrize(
    "script",
    [
        FOUR_TRICKS + "AS; !winner Ben",
        FOUR_TRICKS + "2S; !??; Ben: holds 2C 3C 4C 5C 3S",
        TWO_RANKS + "!right",
        FOUR_NINES + "!wrong; " + NINES,
        FOUR_NINES + NINES + "; !right",
        ANN_OUT + "Ben: left 40; !Ann: left 1",
        ANN_OUT + "Ben: left 40; !Ben: left 40",
        CAROUSEL + "draw KD; !Ben: knock",
    ],
)
def test_what_the_known_cards_rule_out_is_illegal(script):
    verdict = judged(script)
    assert (verdict.verdict, verdict.line) == ("illegal", script.split("!")[0].count(";") + 1)


@pytest.mark.parametrize(
    ("script", "scores"),
    [
        (TWO_RANKS + "wrong", [-1, 0, -1, 0]),
        (FOUR_NINES + "right; " + NINES, [1, 0, 1, 0]),
        (ANN_OUT + "Ben: left 40; Ann: left 0", [65, 0]),
        (FOUR_TRICKS + "10H; ??; Ben: holds 2C 3C 4C 5C 6C", [1, 0]),
        (SPOIL_FIVE + "turn 5C; 4D; rob ??; 9H; Ben: holds AC 2H 9H 10H 3S", [0, 0]),
    ],
)
def test_a_true_line_about_unseen_cards_is_legal(script, scores):
    verdict = judged(script)
    assert (verdict.verdict, list(verdict.scores.values())) == ("legal", scores)


@pytest.mark.parametrize(
    ("script", "doubt"),
    [
        (FOUR_TRICKS + "10H; ??", "Line 4 would be a revoke if Ben held"),
        (FEMKORT + "AH; ??", "Line 4 would be a revoke if Ben played"),
        (SPOIL_FIVE + "turn 5C; 4D; rob ??; 9H; Ben: holds AC 2D 9H 10H 3S", "the 2♦"),
        (SPOIL_FIVE + "turn AC; KH; 2S; rob ??; KS; 3S; QS; 4S; JS; 5S; AS; AC", "Line 5"),
    ],
)
def test_a_card_that_left_unseen_may_hide_a_revoke(script, doubt):
    verdict = judged(script)
    assert verdict.verdict == "unverifiable"
    assert doubt in verdict.reason
