"""`showdown`, and PHH in `judge` and `replay`."""

import json
from pathlib import Path

import pytest
from msgspec import UNSET

from cli.session.result import result_of
from games.core.errors import Refusal
from games.core.scene import Pot
from games.handfile.files import as_phh, played, verdicts

HAND = """\
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 60, 100]
actions = [
  "d dh p1 AhKd",  # the small blind
  "d dh p2 ????",
  "d dh p3 7c2s",
  "p3 f",
  "p1 cbr 6",
  "p2 cc",
  "d db As9h9c",
  "p1 cbr 94",
  "p2 cc",
  "p1 sm -",
  "p2 sm AcQd",
  "d db 4d",
  "d db 2h",
]
"""


def verdict_on(text):
    (verdict,) = verdicts(text if isinstance(text, bytes) else text.encode(), "hand.phh")
    return verdict


def test_showdown_says_who_wins_and_why(casekeeper, place):
    line = 'showdown holdem --board "AS 9H 9C 4D 2S" Ann=AhKd "Ben=AC QD"'
    assert "Ann wins: both have two pair, aces and nines; Ann's king plays" in casekeeper(line).out
    answer = casekeeper(f"{line} --json").json
    assert answer["winners"] == ["Ann"]
    cards = ["AH", "AS", "9H", "9C", "KD"]
    assert answer["hands"]["Ann"] == {
        "name": "two pair, aces and nines",
        "cards": cards,
        "share": 1,
    }
    assert not Path(place).exists()


def test_showdown_lists_the_cards_of_a_low(casekeeper):
    line = "showdown omaha-8 --board As2h7c8dKd Ann=4h3hKsKc Ben=JdJhQsQc"
    hands = casekeeper(f"{line} --json").json["hands"]
    assert hands["Ann"]["low"] == ["7C", "4H", "3H", "2H", "AS"] and "low" not in hands["Ben"]
    assert "7♣ 4♥ 3♥ 2♥ A♠ low" in casekeeper(line).out


@pytest.mark.parametrize(
    ("line", "shares"),
    [
        # Nine hearts less the two that pair the board.
        ("holdem --board Qh7h2c3s Ann=AhKh Ben=QsQd", [7 / 44, 37 / 44]),
        ("omaha-8 --board As2h7c8dKd Ann=4h3hKsKc Ben=3d4dQsQc", [0.75, 0.25]),
        ("omaha --board 2h5h9hJhKd Ann=AhAs3c4c Ben=3h4hQsQc", [0, 1]),
        ("deuce-seven Ann=As2h3d4c5s Ben=2s3h4d5c6s", [1, 0]),
        ("draw --rule wild=2 Ann=2s2hAdAcAs Ben=9h10hJhQhKh", [1, 0]),
    ],
)
def test_showdown_gives_each_hand_its_share(casekeeper, line, shares):
    hands = casekeeper(f"showdown {line} --json").json["hands"]
    assert [hand["share"] for hand in hands.values()] == pytest.approx(shares)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("holdem Ann=AhKh Ben=AhQd", "given twice"),
        ("holdem Ann=Ah Ben=QsQd", "A hand has 2 cards"),
        ("short-deck Ann=2h2d Ben=QsQd", "pack has no 2♥"),
        ("razz --board 2h3h4h Ann=Ah Ben=Qs", "no board"),
        ("holdem --board AS 9H 9C Ann=AhKh", "put a board with spaces in quotes"),
        ("femkort Ann=Ah Ben=Qs", "has no showdown"),
    ],
)
def test_showdown_refuses_cards_that_cannot_be(casekeeper, line, reason):
    assert reason in casekeeper(f"showdown {line} --json", code=1).json["error"]


@pytest.mark.parametrize(
    "saved",
    [
        HAND.encode(),
        HAND.replace(" ", "\xa0").encode("utf-8-sig"),
        HAND.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_a_hand_is_judged_however_it_was_saved(saved):
    assert verdict_on(saved).chips == {"p1": 60, "p2": -60, "p3": 0}


@pytest.mark.parametrize(
    ("old", "new", "verdict", "line", "reason"),
    [
        (
            "cbr 6",
            "cbr 3",
            "illegal",
            11,
            "`p1 cbr 3`: 3 is too little. p1 may fold, call 1 or raise",
        ),
        ("p3 f", "p1 f", "illegal", 10, "p3 to act"),
        ("p3 f", "p4 f", "illegal", 10, "p1 to p3"),
        ("7c2s", "7cAh", "illegal", 9, "A♥ has been seen"),
        ('"d db As9h9c",', "", "illegal", 14, "the board is due 3 cards"),
        ("db 4d", "db 9c", "illegal", 18, "on the board already"),
        ("sm -", "sm AhAd", "illegal", 16, "does not hold the A♦"),
        ("p3 f", "p3 jumps", "unreadable", None, "not a PHH action"),
        ("p3 f", "p3 f (at line 99)", "unreadable", None, "not a PHH action"),
        ("7c2s", "7x2s", "unreadable", None, "not a card"),
        ("min_bet = 2", "", "unreadable", None, "lacks `min_bet`"),
        ("min_bet = 2", "min_bet = nan", "unreadable", None, "are numbers"),
        ("min_bet = 2", "min_bet = 2.001", "unreadable", None, "finer"),
        ("min_bet = 2", "min_bet 2", "unreadable", 4, "TOML"),
        ("min_bet = 2", "a = " + "[" * 5000, "unreadable", None, "nest too deeply"),
        ("min_bet = 2", "a" + ".a" * 40 + " = 1", "unreadable", None, "32 parts"),
        ("[100, 60, 100]", "[100, 60]", "unreadable", None, "2 starting stacks"),
        ('"NT"', '"XX"', "unreadable", None, "no variant"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_with_its_line(old, new, verdict, line, reason):
    found = verdict_on(HAND.replace(old, new))
    assert (found.verdict, found.line) == (verdict, line)
    assert reason in found.reason


def test_a_mucked_hand_loses_and_a_file_may_stop_in_mid_hand():
    assert verdict_on(HAND.replace("sm -", "sm")).chips["p1"] == -60
    part = verdict_on(HAND.partition('"d db As')[0] + "]")
    assert (part.verdict, part.pot, part.chips["p2"]) == ("legal", 12, -6)


def test_a_file_of_hands_gives_a_line_for_each(casekeeper, tmp_path):
    money = HAND.replace("[1, 2, 0]", "[0.5, 2, 0]") + 'players = ["Ann", "[red]B", "Cy"]\n'
    path = tmp_path / "night.phhs"
    path.write_text(f"[1]\n{HAND}\n[2]\n{money}\n[3]\n{HAND.replace('cbr 6', 'cbr 3')}")
    first, second, third = map(
        json.loads, casekeeper(f"judge {path} --json", code=1).out.splitlines()
    )
    assert (first["unit"], first["chips"]["p2"]) == (0.01, -6000)
    assert (second["unit"], second["chips"]["[red]B"]) == (0.01, -6000)
    assert path.read_text().splitlines()[third["line"] - 1] == '  "p1 cbr 3",'
    assert "3 hands, 2 legal and 1 illegal" in casekeeper(f"judge {path}", code=1).out
    assert "Ann takes the pot of 12000: both have" in casekeeper(f"replay {path} --hand 2").out
    assert "last is 3" in casekeeper(f"replay {path} --hand 4 --json", code=1).json["error"]


def test_a_damaged_hand_does_not_cost_the_others():
    broken = HAND.replace("min_bet = 2", "min_bet 2")
    text = f'author = "Ann"\n[1]\n{HAND}[2]\n{broken}[1]\n{HAND}[3]\n{HAND[:150]}'
    found = list(verdicts(text.encode(), "night.phhs"))
    assert [(each.hand, each.verdict, each.line) for each in found] == [
        ("1", "legal", None),
        ("2", "unreadable", 27),
        ("1", "legal", None),
        ("3", "unreadable", 65),
    ]
    assert (found[2].chips["p1"], found[2].unit) == (60, UNSET)


@pytest.mark.parametrize("start", ["", 'author = "Ann"\n[1]\n'])
def test_no_hand_is_missed_for_what_stands_before_the_first_heading(start):
    found = verdicts(f"{start}{HAND}[2]\n{HAND}[_notes]\nseen = 1".encode(), "night.phhs")
    assert [each.chips["p1"] for each in found] == [60, 60]


def test_an_amount_from_floating_point_is_read_as_it_was_meant():
    assert verdict_on(HAND.replace(" 60,", " 59.89999999999999,")).chips["p1"] == 5990


def test_a_split_says_why_a_like_hand_has_no_share(casekeeper):
    why = casekeeper("showdown holdem --board 8h8c8d8s2h Ann=AsKs Ben=KcKh Cy=Ad3d --json").json
    assert why["why"] == (
        "Ann and Cy split the pot: both have four of a kind, eights; "
        "their ace plays against Ben's king."
    )


def test_a_low_that_comes_too_late_takes_nothing_from_the_next_hand(night):
    table = night.open_table("omaha-8", ["Ann", "Ben", "Cy"], real=True, chips="book")
    for line in ("call", "call", "check", "flop As2h10c", "high Ann"):
        table.play(line)
    with pytest.raises(Refusal, match="`undo` its `winner` line"):
        table.play("low Ben")
    table.undo()
    for line in ("low Ben", "winner Ann"):
        table.play(line)
    assert [hand.result.played for hand in night.hands()] == [{"Ann": 1, "Ben": 1, "Cy": -2}]


@pytest.mark.parametrize(
    ("low", "own", "headline"),
    [
        ("Ben, Cy", "You win a share, but lose 1 chip", "Ann wins 1 chip"),
        ("Cy", "You lose 2 chips", "Ann and Cy win 2 chips"),
    ],
)
def test_a_quartered_player_is_not_told_of_a_win(night, low, own, headline):
    table = night.open_table("omaha-8", ["Ben", "Ann", "Cy"], real=True, dealer="Ben")
    for line in ("call", "call", "check", f"low {low}", "winner Ann"):
        table.play(line)
    result = result_of(table.look().view(), "Ben")
    assert (result.own, result.headline) == (own, headline)


def test_side_pots_stay_on_show_with_their_winners():
    text = "game = holdem\nplayers = Ann, Ben, Cy\nstacks = 50, 50, 9\n"
    deal = played(f"{text}all-in\nall-in\ncall\nwinner Cy then Ben".encode()).deals[0].deal
    assert deal.game.scene(deal).pots == (Pot(27, (2,)), Pot(82, (1,)))


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ("draw", "no way to write Five-Card Draw"),
        ("badugi\nwild = 2", "no way to write wild cards"),
        ("omaha\nlimit = none", "only with a pot limit, and this hand was played with limit=none"),
    ],
)
def test_phh_says_what_it_cannot_hold(game, reason):
    with pytest.raises(Refusal, match=reason):
        as_phh(f"game = {game}\nplayers = Ann, Ben\nfold")


def test_a_hand_file_is_replayed_with_no_book(casekeeper, place):
    path = Path(__file__).parents[1] / "games" / "hands" / "spoil-five-spoiled-twice.hand"
    assert casekeeper(f"replay {path} --json").json["chips"] == {"Ann": -2, "Ben": -2, "Cy": 4}
    assert not Path(place).exists()


def test_a_hand_from_the_book_is_written_as_phh(casekeeper, night):
    table = night.open_table("holdem", ["Ann", "Ben", "Cy"], real=True, chips="book")
    showdown = ("all-in", "call", "fold")
    for line in (*showdown, "board AS 9H 9C 4D 2S", "Ann: shows AH KD", "Cy: shows AC QD"):
        table.play(line)
    night.buy_in("Cy")
    for line in (*showdown, "winner Ann"):
        table.play(line)
    assert verdict_on(casekeeper("replay 1 --phh").out).chips == night.replay(1).result.played
    assert "needs the cards" in casekeeper("replay 2 --phh --json", code=1).json["error"]


def test_a_board_card_that_is_named_late_is_written_as_phh():
    lines = "call; check; board 2H QH ??; check; check; board 9C JS; bet 2; fold"
    written = as_phh("game = holdem\nplayers = Ann, Ben\n" + lines.replace("; ", "\n"))
    assert '"d db 2hQh9c"' in written and '"d db Js"' in written
