from random import Random

import pytest

from games.carousel.draft import MeldDraft
from games.carousel.melds import fault
from games.core.cards import PACK
from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.referee import next_opening
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.reading import read_file
from games.handfile.writing import write
from tests.games.playing import make, real_hand, say

GAME = find_game("carousel")
TWO = "game = carousel\nplayers = Ann, Ben\n"
THREE = "game = carousel\nplayers = Ann, Ben, Cy\n"
ANN = "Ann: holds 5H 6H 7H 9C 9D 9S JD QD KD AS\n"
ANN_LAYS = "draw 2C\nmeld 5H 6H 7H\nmeld 9C 9D 9S\nmeld JD QD KD\n"
# Ten turns of three draws, and a meld after two more, leave Ben the last card of the stock.
NEARLY_EMPTY = "draw\n" * 32 + "meld AS 2S 3S\nend\n"


def played(text):
    """The hand after these lines at a table with real cards."""
    lines = (line for line in text.splitlines() if " = " not in line)
    return say(real_hand(read_file(text)[0]), *lines)


def scores(text):
    verdict = judge(text)
    assert verdict.verdict == "legal", verdict.reason
    return list(verdict.scores.values())


@pytest.mark.parametrize(
    ("meld", "why"),
    [
        ("3H AH 2H", ""),
        ("AH QH JK=KH", ""),
        (" ".join(PACK[:13]), ""),
        (" ".join(PACK[1:13]), ""),
        ("7H 7H 7S 7C JK=7", ""),
        ("7H JK=7 JK=7", ""),
        (" ".join(PACK[:13]) + " AS", "twice"),
        ("KH AH 2H", "between"),
        ("5H 6H 8H", "gap"),
        ("5H 6H 7S", "neither"),
        ("5H 5S", "three"),
        ("5H 6H JK", "must say"),
        ("5H 6H JK=7", "one card"),
        ("7H 7S JK=7D", "rank alone"),
    ],
)
def test_what_makes_a_meld(meld, why):
    found = fault(tuple(meld.split()), False)
    assert why in found if why else not found


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        ("Ben: draw", "not Ben's turn"),
        ("meld 5H 6H 7H", "starts with `draw`"),
        ("draw\nend", "after laying"),
        ("draw\ndraw\ndraw\nAnn: meld 5H 6H 7H", "not Ann's turn"),
        ("draw\nmeld 5H 6H 7H\ndraw", "after laying"),
        ("draw 5H\nmeld 5H 6H 7H\nend\ndraw 5H", "seen already"),
        ("draw JK\ndraw JK", "seen already"),
        (ANN + "draw 2C\nmeld 2C 3C 4C", "does not hold the 3♣"),
        ("draw\nmeld 5H 6H 7H\nadd 8H to 2", "no meld 2"),
        ("draw\nmeld 5H 6H 7H\nadd 9H to 1", "gap"),
        ("draw\nmeld 5H 6H 7H 8H\ntable 6H 7H 8H 9H", "lacks 5♥"),
        ("draw\nmeld 5H 6H 7H\ntable 7H 6H 5H", "at least one card"),
        ("draw\nmeld 5H 6H 7H\ntable 5H 6H | 7H 7S 7D", "three cards"),
        ("draw\nmeld 5H 6H JK=7H\nswap 7S", "any joker"),
        (ANN + "Ann: knock", "starts with `draw`"),
        (ANN + "Ben: holds 2S 3S 4S 5S 6S 7S 8S 10S JS QS\nBen: knock", "not Ben's turn"),
        (ANN + ANN_LAYS.replace("2C", "5C") + "knock", "holds 6"),
        ("draw KD\nknock", "at least 10"),
        ("Ben: left 5", "nobody has knocked"),
        ("Ann: knock\nAnn: left 6", "5 points or fewer"),
        ("Ann: knock\nBen: left 0", "knocks by itself"),
        ("Ann: knock\nBen: left 9\nBen: left 8", "known to be 9"),
        ("Ann: knock\nBen: draw", "Play is over"),
        ("Ann: knock\nAnn: left 2\n---", "Ben to say the points left"),
        (ANN + ANN_LAYS + "knock\nAnn: left 2", "known to be 3"),
        (ANN + ANN_LAYS + "knock\nBen: left 12", "from 21 to"),
        (NEARLY_EMPTY + "draw\ndraw", "stock is empty"),
        ("winner Ann", "no `winner`"),
        ("spoiled", "cannot be spoiled"),
    ],
    ids=lambda value: value[-24:],
)
def test_the_last_line_is_illegal(play, cause):
    verdict = judge(TWO + play)
    assert (verdict.verdict, verdict.line) == ("illegal", len((TWO + play).splitlines()))
    assert cause in verdict.reason


@pytest.mark.parametrize("line", ["meld 5H ?? 7H", "meld 5H=6H", "table 5H 6H 7H |", "add 8H 1"])
def test_unreadable_lays(line):
    assert judge(TWO + "draw\n" + line).verdict == "unreadable"


@pytest.mark.parametrize("meld", ["7H 7H 7S", "7H 7S 7D 7C JK=7"])
def test_distinct_suits_limits_sets(meld):
    play = f"draw\nmeld {meld}"
    assert judge(THREE + play).verdict == "legal"
    assert "distinct-suits" in judge(THREE + "preset = traditional\n" + play).reason


def test_a_swap_takes_the_first_joker_that_it_can_replace():
    play = "draw\ntable 7H 7S jk = 7|JK=7H 6H 5H\nswap 7H"
    assert played(THREE + play.replace(" = ", "=")).deal.state.table[0] == ("7H", "7S", "7H")
    deal = played(THREE + "distinct-suits = yes\n" + play.replace(" = ", "=")).deal
    assert deal.state.table == (("7H", "7S", "JK=7"), ("5H", "6H", "7H"))
    assert "JK" in deal.hand(0)
    assert judge(THREE + play).verdict == "legal"


@pytest.mark.parametrize(
    ("left", "expected"),
    [
        ((3, 10, 20), [24, 0, 0]),
        ((3, 3, 20), [17, 0, 0]),
        ((0, 3, 20), [48, 0, 0]),
        ((5, 3, 20), [0, 29, 0]),
        ((5, 2, 2), [0, 7, 6]),
    ],
)
def test_results_alone_score_a_deal(left, expected):
    lines = "".join(
        f"{name}: left {n}\n" for name, n in zip(["Ann", "Ben", "Cy"], left, strict=True)
    )
    assert scores(THREE + "Ann: knock\n" + lines) == expected


def test_a_knock_may_follow_play_that_was_only_partly_recorded():
    hand = played(TWO + "draw KD\ndraw QD\ndraw JD\nAnn: knock\nAnn: left 1\nleft 7")
    assert hand.deal.scores == (6, 0)
    assert scores(write(hand)) == [6, 0]
    assert "The last of the play before the knock was not recorded." in hand.story(None)


def test_a_bare_result_needs_the_knockers_name():
    assert judge(TWO + "knock").verdict == "unreadable"


def test_a_hand_given_after_the_knock_is_counted_and_the_score_explained():
    hand = played(TWO + ANN + ANN_LAYS + "knock\nBen: holds 2S 3S 4S 5S 6S 7S 8S 10S JS JK")
    assert hand.deal.scores == (77, 0)
    story = hand.story(1)
    assert "Ann shows A♠ 2♣: 3 points." in story
    assert "Ann scores 77: the lowest hand is 77 below the others in all." in story


def test_an_empty_stock_ends_the_deal_after_a_round_of_nothing():
    stalled = TWO + NEARLY_EMPTY + "draw\nend\nend\nmeld 5H 6H 7H\nend\nend\n"
    assert not played(stalled).deal.state.counting
    assert scores(stalled + "end\nAnn: left 170\nBen: left 150") == [0, 20]


def test_per_point_is_paid_at_the_end_and_shared_by_tied_winners():
    deal = "Cy: knock\nAnn: left 1\nBen: left 1\nCy: left 5\n"
    verdict = judge(THREE + "target = 7\nper-point = 3\n" + deal)
    assert (verdict.winners, verdict.pot) == (["Ann", "Ben"], 0)
    assert verdict.chips == {"Ann": 12, "Ben": 10, "Cy": -22}
    short = judge(THREE + "target = 7\nper-point = 3\nstacks = 9 9 9\n" + deal)
    assert short.chips == {"Ann": 5, "Ben": 4, "Cy": -9}


def test_the_ante_is_paid_once_a_game():
    verdict = judge(TWO + "ante = 4\n" + "Ann: knock\nAnn: left 1\nBen: left 9\n---\n" * 3)
    assert (verdict.pot, verdict.scores["Ann"]) == (8, 24)


def test_the_lowest_card_deals_and_a_joker_draws_again():
    assert GAME.draw_worth("AS") > GAME.draw_worth("2S") > GAME.draw_worth("KS")
    assert GAME.draw_worth("JK") is None


def facing(table, cards, head=THREE):
    """Ben, who has drawn the last of these eleven cards, with this table before him."""
    *held, drawn = cards.split()
    return played(f"{head}Ben: holds {' '.join(held)}\ndraw\ntable {table}\nend\ndraw {drawn}")


JUNK = " 2C 4D 10S QD KC 2D 4S QS"


@pytest.mark.parametrize(
    ("table", "cards"),
    [
        ("5H 6H 7H", "8H 9H 10H"),
        ("5H 6H 7H 8H", "8S 8C 4H"),
        ("3H 4H 5H 6H 7H", "5H 8H 9H"),
        ("7H 7S JK=7", "7D KD KH"),
        ("7H 7S 7D | 8H 8S 8D | 9H 9S 9D", "6H 6S 6D"),
        ("7H 7S 7D | 8H 8S 8D | 9H 9S 9D", "6H 10H JH"),
    ],
)
def test_the_computer_finds_lay_offs_splits_and_swaps(table, cards):
    hand = facing(table, cards + JUNK)
    while hand.deal.state.turn == 1:
        make(hand, hand.computer_move([1], Random(0), False))
    assert set(hand.deal.hand(1)) <= set(JUNK.split())


def test_the_computer_swaps_for_a_joker_and_melds_with_it():
    hand = facing("5H 6H JK=7H", "7H 9D 9C" + JUNK)
    moves = []
    while hand.deal.state.turn == 1:
        moves.append(hand.computer_move([1], Random(0), False))
        make(hand, moves[-1])
    assert [move.verb for move in moves] == ["swap", "meld", "end"]
    assert "JK" not in hand.deal.hand(1)


@pytest.mark.long
def test_the_computer_beats_a_random_player():
    def player(view, seat, luck):
        return at_random(view, seat, luck) if seat else GAME.choose(view, seat, luck, False)

    luck, won = Random(1), 0
    for game in range(4):
        opening, winners = first_opening(GAME, 2, dealer=game % 2), ()
        while not winners:
            hand = deal_hand(opening, luck)
            list(play_out(hand, player, luck))
            opening, winners = next_opening(hand.deal), hand.deal.winners
        won += winners == (0,)
    assert won == 4


def drafted(table, cards, *lines):
    hand = facing(table, cards + JUNK)
    draft = MeldDraft.of(hand.deal.view(1), 1)
    for line in lines:
        draft = draft.after(line)
    return hand, draft


@pytest.mark.parametrize(
    ("table", "cards", "lines", "result"),
    [
        ("5H 6H 7H 8H", "8S 8C AD", ["meld 8S 8C", "8h to 2"], "5H 6H 7H | 8S 8C 8H"),
        ("3H 4H 5H 6H 7H", "5H 8C AD", ["split 1 at 6H", "add 5H to 2"], "3H 4H 5H | 5H 6H 7H"),
        ("2H 3H 4H | 6H 7H 8H", "5H 8C AD", ["join 1 2", "5H to 1"], "2H 3H 4H 5H 6H 7H 8H"),
        ("5H 6H JK=7H", "7H 9C 9D", ["7H to 1", "JK 9C 9D to new"], "5H 6H 7H | 9C 9D JK=9"),
        ("5H 6H 7H", "JK 9H AD", ["9H, JK to 1"], "5H 6H 7H JK=8H 9H"),
        ("5H 6H 7H", "JK 9H AD", ["JK to 1", "JK=4H"], "JK=4H 5H 6H 7H"),
        ("5H 6H 7H", "8H 9H AD", ["8H 9H AD to 1", "back AD", "9H to hand"], "5H 6H 7H 8H"),
        ("5H 6H 7H", "8H 9H AD", ["AD to new", "reset", "8H to 1"], "5H 6H 7H 8H"),
        (
            "5H 6H 7H 8H | 5H 5S 5D 5C",
            "3H 4H AD",
            ["3H 4H 5H from 2 to new"],
            "5H 6H 7H 8H | 5S 5D 5C | 3H 4H 5H",
        ),
    ],
)
def test_a_draft_becomes_one_table_line(table, cards, lines, result):
    hand, draft = drafted(table, cards, *lines)
    assert draft.commit().arguments(()) == result
    make(hand, draft.commit())
    assert sorted(draft.hand) == sorted(hand.deal.hand(1))


def test_a_draft_shows_what_is_still_wrong():
    _, start = drafted("5H 6H 7H | 9C 9D 9S", "JK 9H AD")
    draft = start.after("JK to 1").after("9C to new")
    assert [(spot.key, spot.marked) for spot in draft.areas[0].rows[0]] == [
        ("1", True),
        ("2", True),
        ("3", True),
    ]
    assert "JK=4H or JK=8H" in draft.problems[0]
    assert start.problems == ("At least one card must come from the hand.",)
    with pytest.raises(Refusal, match="Meld 2: a meld needs"):
        draft.commit()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5H to new", "`5H from 1` or `5H from 2`"),
        ("6H to new", "`6H from hand` or `6H from 1`"),
        ("back 7H", "must stay"),
        ("KH to 1", "no K♥"),
        ("7H from 2 to new", "no 7♥"),
        ("7H to 9", "no meld 9"),
        ("split 1 at 5H", "after its first"),
        ("join 1 1", "two melds"),
        ("JK=7H", "no JK"),
        ("dance", "takes these steps"),
    ],
)
def test_a_draft_says_why_it_refuses(line, cause):
    _, draft = drafted("5H 6H 7H | 5H 5S 5D", "6H 9H AD")
    with pytest.raises(Refusal, match=cause):
        draft.after(line)


def test_a_draft_needs_a_draw_and_learns_unknown_cards():
    with pytest.raises(Refusal, match="starts with `draw`"):
        MeldDraft.of(played(TWO).deal.view(0), 0)
    draft = MeldDraft.of(played(TWO + "draw").deal.view(0), 0).after("meld 5H 6H 7H")
    assert (draft.hand, draft.problems) == (("??",) * 8, ())


def test_no_line_crashes_a_draft_or_loses_a_card():
    luck = Random(0)
    hand, draft = drafted("5H 6H JK=7H | 5H 5S 5D", "JK 7H 6H")
    cards = ["5H", "6H", "7H", "JK", "JK=7H", "JK=5", "??"]
    places = ["0", "1", "1", "2", "2", "3", "new", "hand"]
    shapes = ["{0} to {2}", "{0} from {2} to {3}", "meld {0} {1}", "split {2} at {0}", "back {0}"]
    shapes += ["join {2} {3}", "name {0} from {2}", "{0}", "add {0} {1} to {2}", "reset"]
    steps = 0
    for _ in range(3000):
        line = luck.choice(shapes).format(*luck.choices(cards, k=2), *luck.choices(places, k=2))
        try:
            draft = draft.after(line)
        except Refusal:
            continue
        steps += 1
        assert len(draft.hand) + sum(len(s.cards) for s in draft.areas[0].rows[0]) == 17
        assert draft.problems or hand.decide(draft.commit())
    assert steps > 600
