import json
from pathlib import Path

import pytest

from games.handfile.judging import judge

HANDS = Path(__file__).parent / "hands"
EXPECTED = json.loads((HANDS / "expected.json").read_text())
LAST_TRICK = (HANDS / "femkort-last-trick.hand").read_text()
HEAD = "game = femkort\nplayers = Ann, Ben\n"


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_hands_give_their_results(name):
    verdict = judge((HANDS / name).read_bytes())
    expected = {key: value for key, value in EXPECTED[name].items() if key != "what"}
    assert verdict.verdict in expected.pop("verdict"), verdict.reason
    assert {key: getattr(verdict, key) for key in expected} == expected


@pytest.mark.parametrize(
    "saved",
    [
        LAST_TRICK.replace("\n", "\r\n").encode("utf-8-sig"),
        LAST_TRICK.replace("\n", "\r").encode("utf-16"),
        LAST_TRICK.encode("utf-16-le"),
        LAST_TRICK.replace("# Only", "# Café: only").encode("cp1252"),
        LAST_TRICK.replace(" ", " \t\u00a0").encode(),
        LAST_TRICK.replace("play ", "").replace("10S", "t♠️").replace("Ann:", "ANN :").encode(),
    ],
)
def test_a_file_means_the_same_however_it_is_saved(saved):
    assert judge(saved) == judge(LAST_TRICK)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("players = Ann, Ben", None, "game ="),
        ("game = femkrot\nplayers = Ann, Ben", 1, "Did you mean femkort"),
        ("game = femkort\nplayers = Ann", 2, "2 to 8"),
        ("game = femkort\nplayers = Ann, ann", 2, "same name"),
        (HEAD + "ante = lots", 3, "whole number"),
        (HEAD + "reneging = yes", 3, "no house rule"),
        (HEAD + "Bne: play 5H", 3, "Did you mean Ben"),
        (HEAD + "Ann: play 1H", 3, "not a card"),
        (HEAD + "Ann: play 5H\nante = 2", 4, "before the play"),
        (HEAD + "x" * 3000, 3, "at most 2,000"),
        ("#" * 1_000_001, None, "at most 1,000,000"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_unreadable_files_name_the_line_and_cause(text, line, cause):
    verdict = judge(text)
    assert (verdict.verdict, verdict.line) == ("unreadable", line)
    assert cause in verdict.reason


@pytest.mark.parametrize(
    ("play", "line"),
    [
        ("Ben: play 5H", 3),
        ("Ann: play 5H\nBen: play 5H", 4),
        ("Ann: play 5H\n---", 4),
        ("winner Ann\nBen: play 5H", 4),
        ("Ann: redeal", 3),
        ("spoiled", 3),
        ("Ann: play JK", 3),
        ("Ann: holds 2H 3H", 3),
        ("Ann: holds 2H 3H 4H 5H 6H\nBen: holds 6H 7H 8H 9H 10H", 4),
        ("Ann: play AS\nAnn: holds 2H 3H 4H 5H 6H", 3),
        ("target = 1\nwinner Ann\n---\nwinner Ben", 6),
        # The revoke comes before the line out of turn, though its proof comes after.
        ("Ann: play KD\nBen: play 4S\nBen: play 2C\nBen: play 9D", 4),
    ],
)
def test_the_first_line_that_broke_a_rule_is_named(play, line):
    verdict = judge(HEAD + play)
    assert (verdict.verdict, verdict.line) == ("illegal", line)


def test_a_revoke_names_the_card_that_proves_it():
    reason = judge((HANDS / "femkort-revoke-by-hindsight.hand").read_bytes()).reason
    assert "`Ben: play 4S`" in reason
    assert "The 9♦ that Ben showed proves it" in reason


def test_a_misdeal_returns_the_antes_and_keeps_the_dealer():
    verdict = judge(HEAD + "Ann: play 5H\nmisdeal\n---\nAnn: play 5H\nBen: play AH\nwinner Ben")
    assert (verdict.verdict, verdict.chips) == ("legal", {"Ann": -1, "Ben": 1})
