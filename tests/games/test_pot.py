"""The pot table's rules, as hand files."""

import pytest

from games.handfile.judging import judge


def judged(lines, stacks="10, 50, 100, 100", settings=""):
    head = f"game = pot\nplayers = Ann, Ben, Cy, Mary Jo\n{settings}\n"
    return judge(head + (f"stacks = {stacks}\n" if stacks else "") + lines.replace("; ", "\n"))


@pytest.mark.parametrize(
    ("lines", "chips"),
    [
        ("Mary Jo 20; Ann: 5; winner ann", (20, 0, 0, -20)),
        ("Ann 10; Ben: all-in; Cy: call; Mary Jo: fold; winner Ann then Ben", (20, 30, -50, 0)),
        # What nobody still in may win goes back.
        ("Ann 10; Cy 30; Ben 40; Cy: fold; Mary Jo: fold; Ben: fold", (20, -10, -10, 0)),
        # A short ante is an all-in, and the odd chip goes left of the dealer.
        ("ante 11; winner Ann, Ben, Cy", (4, 4, 3, -11)),
        # A riding pot joins the main pot, and what was taken from it is gone.
        (
            "ante 2; ride; ---; Cy: take 3; Ann: all-in; Ben 20; Cy: fold; Mary Jo: call; "
            "winner Ann then Ben",
            (19, 2, 1, -22),
        ),
        (
            "ante 5; winner Ben; ---; Ann: match; Ben: call; Cy: fold; Mary Jo: fold; winner Ann",
            (0, 10, -5, -5),
        ),
        # A take cannot come out of chips that went in after it.
        ("Cy 30; Ben: take 25; Ann: all-in; Ben: fold; Cy: fold; Mary Jo: fold", (0, 25, -25, 0)),
        (
            "Cy 30; Ben: take 25; Ann: all-in; Ben: call; Mary Jo: fold; winner Ann then Cy",
            (10, -5, -5, 0),
        ),
        ("net Mary Jo +7, Ann -3, Ben − 4", (-3, -4, 0, 7)),
    ],
)
def test_chips_go_where_they_should(lines, chips):
    verdict = judged(lines)
    assert (verdict.reason, tuple(verdict.chips.values()), verdict.pot) == (None, chips, 0)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("Ann 11", "Ann can put in 1 to 10, not 11"),
        ("Ann: all-in 7", "all in for 10, not 7"),
        ("Ann 10; Ann: fold", "Ann is all in"),
        ("Ann 10; Ben 4; Cy: fold; winner Ann", "Ben must add 6 and Mary Jo must add 10"),
        ("ante 20; winner Ann", "Who wins the 30 in pot 2: Ben, Cy or Mary Jo?"),
        ("Cy: fold; winner Cy", "Cy is out"),
        ("winner Cy then Cy", "named twice"),
        ("Ann 10; ride", "cannot ride while Ann is all in"),
        ("Ann 10; Ben: take 1", "while Ann is all in"),
        ("ante 1; Ben: take 5", "Ben can take 1 to 4"),
        ("Ben: match", "none to match"),
        ("net Ann +5, Ben -4", "add up to +1"),
        ("net Ann -11, Ben +11", "Ann can lose at most 10"),
        ("ante 1; net Ann -1, Ben +1", "this one has begun"),
        ("net Ann, Ben", "Write it like this"),
    ],
)
def test_a_refusal_says_what_was_allowed(lines, reason):
    verdict = judged(lines)
    assert verdict.line and reason in verdict.reason


def test_a_net_takes_no_ante_and_a_banker_takes_its_other_side():
    verdict = judged("net Ann +5, Ben -2; ---; net Cy +1", settings="ante = 3\nbanker = yes")
    assert (tuple(verdict.chips.values()), verdict.pot) == ((5, -2, 1, -4), 0)


def test_without_stacks_nobody_runs_out_and_an_all_in_gives_its_amount():
    lines = "Ann: all-in 35; Ben 900; Cy: call; Mary Jo: fold; winner Ann then Cy"
    assert tuple(judged(lines, stacks="").chips.values()) == (70, -900, 830, 0)
    assert "say how many" in judged("Ann: all-in", stacks="").reason


def test_someone_with_no_chips_sits_out_and_does_not_stop_a_ride():
    verdict = judged("ante 5; ride", stacks="0, 50, 100, 100")
    assert (verdict.reason, verdict.pot) == (None, 15)


@pytest.mark.parametrize(
    "lines", ["Ben 1,500; winner Ann", "Ben: bet 1,500; winner Ann", "net Ann +1,500,Ben -1,500"]
)
def test_an_amount_may_be_typed_as_the_table_prints_it(lines):
    assert tuple(judged(lines, stacks="").chips.values()) == (1500, -1500, 0, 0)
    assert judged(lines.replace("500", "50"), stacks="").verdict == "unreadable"


def test_paying_ones_last_chip_into_a_riding_pot_is_an_all_in():
    lines = "Ben 20; Cy: call; Mary Jo: fold; winner Ann then Ben"
    verdict = judged(lines, settings="pot = 45\npay-in-due = 15, 0, 0, 0")
    assert tuple(verdict.chips.values()) == (45, 20, -20, 0)
