from random import Random

import pytest

from games.core.errors import Refusal
from games.core.forms import possible_lines
from games.core.lookup import find_game
from games.core.referee import begin, decide, read, seated
from games.handfile.judging import judge
from games.handfile.reading import read_file
from ledger import Book

GAME = find_game("in-between")
HEAD = "game = in-between\nplayers = Ann, Ben\n"
# With this seed the program shows both players cards with no gap.
NO_GAPS = "56"
# With this one Ann's third card hits a post, and Ben then has a gap.
ANN_HITS_A_POST = "60"


def judged(lines):
    return judge(HEAD + lines.replace("; ", "\n"))


def deal_after(settings, lines):
    deal = begin(read_file(HEAD + settings.replace("; ", "\n"))[0]).deal
    for line in lines.split("; "):
        deal = decide(deal, seated(deal, read(GAME, deal.names, line))).deal
    return deal


@pytest.fixture
def club():
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Ben"], chip=10)
        book.buy_in(["Ann"], 8)
        book.buy_in(["Ben"], 50)
        yield book


def sit(club, **options):
    rules = {"ante": "3", "posts-double": "yes"}
    return club.open_table("in-between", ["Ann", "Ben"], dealer="Ben", rules=rules, **options)


def stacks(club):
    return [player.stack for player in club.status().players.values()]


@pytest.mark.parametrize(
    ("lines", "ann", "ben", "pot"),
    [
        ("turn 4 J; bet 1; turn 5", 0, -1, 1),
        ("turn J 4; bet 1; turn t", 0, -1, 1),
        ("turn 4H, j; bet 2; turn Q", -3, -1, 4),
        ("turn 2 K; bet 2; turn A", -3, -1, 4),
        ("turn 4 J; bet 2; turn 4", -3, -1, 4),
        ("posts-double = yes; turn 4 J; bet 2; turn J", -5, -1, 6),
        ("posts-double = yes; stacks = 4, 9; turn 4 J; bet 2; turn J", -4, -1, 5),
        ("turn A 2; bet 2; turn K; ---; turn 7 7", 0, -2, 2),
        ("turn 7 7; turn K A; ---; turn 2 9; Ben: bet 2; turn 3", -1, 1, 0),
        ("pot = 7; turn 4 J; bet 7; turn 9", 7, 0, 0),
        ("turn 4 J; misdeal; ---; turn 4 J; Ann: pass", -1, -1, 2),
        ("turn 4 J; bet 1; turn 2; winner Ben", -2, 2, 0),
        ("ante = 0; turn 4 J; pass; turn 4 J; pass", 0, 0, 0),
    ],
)
def test_what_the_lines_come_to(lines, ann, ben, pot):
    verdict = judged(lines)
    assert verdict.verdict == "legal", verdict.reason
    assert (verdict.chips, verdict.pot) == ({"Ann": ann, "Ben": ben}, pot)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("turn 4 J; bet 3", "pot holds only 2"),
        ("stacks = 2, 9; turn 4 J; bet 2", "Ann has only 1 chip"),
        ("turn 4 J; Ben: bet 1", "not Ben's turn"),
        ("turn 4 5; Ann: pass", "Ben's two cards"),
        ("turn 4 J; turn 9", "Ann to bet or pass"),
        ("turn 4 J; bet 1; pass", "Ann's third card"),
        ("turn 4 J; bet 1; turn 5 6", "Ann's third card"),
        ("turn 4", "Ann's two cards"),
        ("turn 4 ??", "Ann's two cards"),
        ("turn 4 JK", "Ann's two cards"),
        ("turn 4H JS; bet 1; turn 4H", "4♥"),
        ("players = Ann, Ben, Cy; turn 4 4; turn 4 4H; turn 4 9", "Every 4"),
        ("turn 4 J; bet 2; turn 9; turn 2 9", "has ended"),
        ("turn 4 J; pass; winner Ann", "turn is over"),
        ("turn 4 J; bet 1; winner Ann", "A bet stands"),
    ],
)
def test_the_last_line_is_illegal(lines, cause):
    head = "game = in-between\n" if lines.startswith("players") else HEAD
    text = head + lines.replace("; ", "\n")
    verdict = judge(text)
    assert (verdict.verdict, verdict.line) == ("illegal", text.count("\n") + 1)
    assert cause in verdict.reason


@pytest.mark.parametrize("line", ["turn", "turn 4 11", "turn 4 J; bet 0", "turn 4 J; bet"])
def test_an_unreadable_line_is_shown_how_to_be_written(line):
    verdict = judged(line)
    assert verdict.verdict == "unreadable"
    assert "Write it like this" in verdict.reason


@pytest.mark.parametrize(
    ("stack", "marks"),
    [(50, (("Half pot", 5), ("Pot", 10))), (7, (("Half pot", 5), ("All in", 7))), (0, None)],
)
def test_the_stake_picker_stops_at_the_pot_or_the_stack(stack, marks):
    deal = deal_after(f"pot = 10; stacks = {stack}, 9", "turn 4 J")
    *bets, passing = GAME.controls(deal.view(0), 0)
    assert passing.line == "pass"
    assert [(bet.amount.most, bet.amount.marks) for bet in bets] == (
        [(min(stack, 10), marks)] if marks else []
    )
    assert not GAME.controls(deal.view(1), 1)


@pytest.mark.parametrize(
    ("rule", "cards", "line"),
    [
        ("no", "2 A", "bet 10"),
        ("no", "5 9", "pass"),
        ("no", "4 Q", "bet 6"),
        ("yes", "4 Q", "pass"),
    ],
)
def test_the_computer_bets_only_with_the_odds(rule, cards, line):
    deal = deal_after(f"posts-double = {rule}; pot = 10; stacks = 50, 9", f"turn {cards}")
    assert GAME.choose(deal.view(0), 0, Random(0), False).line(deal.names, named=False) == line


@pytest.mark.parametrize(
    ("lines", "form"), [("turn 4 4", "turn CARDS"), ("turn 4 J; bet 1", "turn CARD")]
)
def test_the_prompt_asks_for_as_many_cards_as_are_due(lines, form):
    offered = possible_lines(deal_after("", lines))
    assert [each.form for each in offered if each.verb == "turn"] == [form]


def test_the_scene_keeps_a_third_card_in_sight_when_the_next_turn_begins():
    scene = GAME.scene(deal_after("", "turn J 4; bet 2; turn K; turn 9H 6S").view(1))
    now, earlier = (area.rows[0] for area in scene.areas)
    assert [spot.cards for spot in now] == [("6S",), ("??",), ("9H",)]
    assert [(spot.label, spot.cards) for spot in earlier] == [("Ann", ("4?", "K?", "J?"))]
    assert (scene.facts, scene.seats) == (("7 to 8 wins",), ("lost 2", ""))


def test_a_finished_deal_shows_the_ante_that_parts_a_bet_from_the_result():
    deal = deal_after("ante = 5", "turn 4 J; bet 3; turn 9; turn 2 K; bet 2; turn A")
    scene = GAME.scene(deal.view(0))
    now, earlier = (area.rows[0] for area in scene.areas)
    assert deal.net == (-2, -7)
    assert (earlier[0].notes, now[1].label) == (("won 3",), "lost 2")
    assert scene.facts == ("Results count the ante of 5",)


def test_a_deal_in_which_nobody_has_a_gap_ends_as_it_is_dealt(club):
    table = sit(club, real=False, seed=NO_GAPS)
    table.deal()
    assert not table.look().live
    assert judge(club.replay(1).file).pot == 6
    table.deal()
    assert stacks(club) == [5, 47]
    assert club.audit().ok


def test_someone_with_no_chips_plays_on_while_the_pot_rides(club):
    table = sit(club, real=False, seed=ANN_HITS_A_POST)
    table.deal()
    table.play("bet 4")
    table.play("pass")
    assert stacks(club) == [0, 47]
    table.deal()
    while table.look().live:
        with pytest.raises(Refusal):
            table.play("Ann: bet 1")
        table.play("pass")
    assert stacks(club) == [0, 47]
    assert club.audit().ok


def test_a_pot_rides_to_a_new_table_and_undo_brings_it_back(club):
    table = sit(club, real=True)
    table.play("turn 4 4")
    table.play("turn 9 10")
    table = sit(club, real=True)
    for line in ("turn 2 K", "bet 6", "turn 7"):
        table.play(line)
    assert stacks(club) == [11, 47]
    table.undo()
    table.play("turn K")
    # Real chips are not limited by the book's stack, so the double is paid in full.
    assert judge(club.replay(2).file).chips == {"Ann": -12, "Ben": 0}
    assert club.audit().ok


@pytest.mark.parametrize("rebuy", [None, "before the bet", "after the bet"])
def test_a_capped_double_replays_to_the_books_result(club, rebuy):
    table = sit(club, real=False, seed=ANN_HITS_A_POST)
    table.deal()
    if rebuy == "before the bet":
        club.buy_in(["Ann"], 2)
    table.play("bet 4")
    if rebuy == "after the bet":
        club.buy_in(["Ann"], 100)
    table.play("pass")
    lost = 10 if rebuy == "before the bet" else 8
    verdict = judge(club.replay(1).file)
    assert (verdict.verdict, verdict.chips) == ("legal", {"Ann": -lost, "Ben": -3})
    assert club.audit().ok


def test_a_bet_stays_on_the_table_until_its_third_card(club):
    table = sit(club, real=True, chips="book")
    table.play("turn 4 J")
    table.play("bet 2")
    # Ann has 5, and a post would cost her 4.
    with pytest.raises(Refusal, match="Ann is still in hand 1 with 4"):
        club.give("Ann", "Ben", 2)
    club.give("Ann", "Ben", 1)
    table.play("turn J")
    assert stacks(club) == [0, 48]
    assert club.audit().ok
