from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from games.core.cards import RANKS
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.events import StacksChanged
from games.core.lookup import find_game
from games.core.referee import decide, next_opening, read
from games.core.sparring import deal_hand, first_opening
from games.faro.events import BetPlaced
from games.faro.layout import LayoutBet
from games.handfile.judging import judge
from games.handfile.reading import read_file
from games.handfile.writing import write
from ledger import Book
from tests.games.playing import real_hand, say

GAME = find_game("faro")
HEAD = "game = faro\nplayers = Ann, Ben, Cy\n"
SEVENS_GONE = "soda 7; turn 7 7; turn 2 7"


def judged(script):
    return judge(HEAD + script.replace("; ", "\n"))


def real_table(script, stacks=None):
    opening, lines = read_file(HEAD + script.replace("; ", "\n"))
    hand = real_hand(opening, stacks=stacks)
    return say(hand, *(move.line(opening.names) for _, move in lines))


def after(deal, *lines):
    for line in lines:
        deal = decide(deal, read(GAME, deal.names, line)).deal
    return deal


def down_to(last):
    """The lines of a pack, until only these three ranks are left."""
    soda, *rest = (Counter(RANKS * 4) - Counter(last.split())).elements()
    turns = (f"turn {a} {b}" for a, b in zip(rest[::2], rest[1::2], strict=True))
    return "; ".join([f"soda {soda}", *turns])


@pytest.mark.parametrize(
    ("script", "gain", "pot", "score"),
    [
        ("soda 2; Ann: bet 5 on 7; turn 3 7", 5, 0, 1),
        ("soda 2; Ann: bet 5 on 7; turn 7 3", -5, 0, 0),
        ("soda 2; Ann: bet 5 on 7; turn 4 3", -5, 5, 0),
        ("soda 2; Ann: bet 5 against T; turn 10♠, 3", 5, 0, 1),
        ("soda 2; Ann: bet 5 against 7; turn 3 7", -5, 0, 0),
        ("soda 2; Ann: bet 5 against 7; turn 7 7", -2, 0, 0),
        ("soda 2; Ann: bet 1 on 7; Ann: bet 1 on 7; turn 7 7", -1, 0, 0),
        ("soda 2; Ann: bet 5 on high; turn A 2", 5, 0, 1),
        ("soda 2; Ann: bet 5 on HIGH; turn K A", -5, 0, 0),
        ("soda 2; Ann: bet 5 on high; turn K K", -2, 0, 0),
        ("high-pushes = yes; soda 2; Ann: bet 5 on high; Ann: bet 8 on K; turn K K", -4, 0, 0),
        ("soda 2; Ann: bet 5 on high; Ann: lift high; turn K A", 0, 0, 0),
        ("soda 2; Ann: bet 5 on 7; Ann: bet 2 on 9; Ann: move 7 to 9; turn 7 9", 7, 0, 1),
        ("soda 2; Ann: bet 5 against 7; Ann: move 7 to 9; turn 9 7", 5, 0, 1),
        ("pennies = 2; soda 2; Ann: bet 1 against 7; Ann: bet 2 against 8", -3, 3, 0),
        ("soda 2; Ann: bet 1 against 7; turn 7 3; Ann: bet 2 against 8", -1, 2, 1),
        ("limit = 5; soda 2; Ann: bet 5 on 7; Ann: bet 5 on 8", -10, 10, 0),
        (f"{SEVENS_GONE}; Ann: bet 5 on 7; Ann: dead Ann 7", 0, 0, 0),
        (f"{SEVENS_GONE}; Ann: bet 5 on 7; Cy: dead Ann 7", -5, 0, 0),
        (f"{down_to('K K 4')}; Ann: bet 5 on K K 4; turn K K", 10, 0, 1),
        (f"{down_to('K K 4')}; Ann: bet 6 on K 4 K; turn K K", -6, 0, 0),
        (f"{down_to('K 9 4')}; Ann: bet 6 on K 4 9; Ann: lift K 4 9; turn 4 9", 0, 0, 0),
        (f"{down_to('K 9 4')}; Ann: bet 6 on 2; turn 4 9; ---; soda 2; Ann: bet 1 on 3", -1, 1, 0),
        ("soda 2; Ann: bet 5 on 7; Ann: bet 5 on 8; turn 3 7; misdeal", 0, 0, 0),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_what_a_bet_comes_to(script, gain, pot, score):
    verdict = judged(script)
    assert (verdict.verdict, verdict.pot) == ("legal", pot)
    assert verdict.chips == {"Ann": gain, "Ben": 0, "Cy": -gain - pot}
    assert verdict.scores == {"Ann": score, "Ben": 0, "Cy": 0}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("Ann: bet 5 on 7", "soda comes first"),
        ("turn 2 3", "soda comes first"),
        ("soda 2; soda 3", "had its soda"),
        ("soda 2; turn ?? 3", "at least its rank"),
        ("soda 2H; turn 2H 3", "seen already"),
        ("soda JK", "pack has no"),
        (f"{SEVENS_GONE}; turn 7S 3", "Every 7"),
        ("soda 2; Cy: bet 5 on 7", "banker"),
        ("soda 2; winner Ann", "no `winner`"),
        ("soda 2; Ann: bet 5 against high", "Only a rank"),
        ("soda 2; Ann: bet 5 on 7; Ann: bet 5 against 7", "both sides"),
        ("soda 2; Ann: bet 5 on 7; Ann: bet 5 against 8; Ann: move 8 to 7", "both sides"),
        ("soda 2; Ann: bet 5 on 7; Ann: move 7 to 7", "another rank"),
        ("soda 2; Ann: bet 5 on 7; Ben: lift 7", "Ben has no bet"),
        ("soda 2; Ann: bet 5 on 7; Ann: move 8 to 9", "only a bet on 7"),
        ("soda 2; Ann: bet 5 on 7; Ben: dead Ann 7", "live"),
        (f"{SEVENS_GONE}; Ann: bet 5 on 7; Ben: dead Ann 7; Cy: dead Ann 7", "no bet"),
        ("pennies = 0; soda 2; Ann: bet 5 against 7", "no penny"),
        ("limit = 5; soda 2; Ann: bet 3 on 7; Ann: bet 3 on 7", "limit is 5"),
        ("limit = 5; soda 2; Ann: bet 3 on 7; Ann: bet 3 on 8; Ann: move 7 to 8", "limit is 5"),
        (f"refuse-dead-bets = yes; {SEVENS_GONE}; Ann: bet 5 on 7", "dead bets"),
        (f"refuse-dead-bets = yes; {SEVENS_GONE}; Ann: bet 5 on 8; Ann: move 8 to 7", "dead bets"),
        ("soda 2; Ann: bet 5 on K 4 9", "three cards are left"),
        (f"{down_to('K 9 4')}; Ann: bet 5 on K K 9", "4, 9 and K"),
        (f"{down_to('K K K')}; Ann: bet 5 on K K K", "alike"),
        (f"{down_to('K 9 4')}; turn K 9; Ann: bet 5 on 4", "has ended"),
        ("stacks = 4, 9, 9; soda 2; Ann: bet 5 on 7", "Ann has 4 chips"),
    ],
    ids=lambda value: value[-40:],
)
def test_the_last_line_is_refused(script, cause):
    verdict = judged(script)
    assert (verdict.verdict, verdict.line) == ("illegal", 3 + script.count(";"))
    assert cause in verdict.reason


@pytest.mark.parametrize(
    "line",
    ["turn", "turn 4", "turn 4 X", "Ann: bet 0 on 7", "Ann: bet 1 on K 4", "bet 1 on 7"],
)
def test_unreadable_lines(line):
    assert (judged(f"soda 2; {line}").verdict, judged(f"soda 2; {line}").line) == ("unreadable", 4)


def test_a_lone_player_need_not_give_a_name():
    assert judge("game = faro\nplayers = Ann, Ben\nsoda 2\nbet 3 on 7").chips["Ann"] == -3


@pytest.mark.parametrize(
    ("script", "covered", "too_much"),
    [
        ("soda 2; Ann: bet 10 on 7", "Ben: bet 10 on 8", "Ben: bet 1 on 7"),
        ("soda 2; Ann: bet 10 on 7", "Ben: bet 10 against 7", "Ben: bet 1 against 8"),
        ("soda 2; Ann: bet 10 on A", "Ben: bet 10 on high", "Ben: bet 11 on high"),
        ("soda 2; Ann: bet 10 on 7; Ben: bet 5 on 8", "Ben: move 8 to 9", "Ben: move 8 to 7"),
        (SEVENS_GONE, "Ann: bet 50 on 7", "Ann: bet 11 on 8"),
        (down_to("K 9 4"), "Ann: bet 2 on K 4 9", "Ann: bet 3 on K 4 9"),
        (down_to("K K 4"), "Ann: bet 5 on K K 4", "Ann: bet 6 on K K 4"),
    ],
    ids=lambda value: value[-25:],
)
def test_the_bank_covers_the_worst_turn_that_can_come(script, covered, too_much):
    hand = real_table(script, stacks=(99, 99, 10))
    assert hand.decide(hand.read(covered))
    with pytest.raises(Refusal, match="bank cannot cover"):
        say(hand, too_much)


def test_a_turn_of_real_cards_is_never_refused():
    hand = real_table("soda 2; Ann: bet 10 on 7; Ben: bet 10 on 8; turn 3 7", stacks=(0, 0, 10))
    assert say(hand, "turn 3 8").deal.net == (10, 10, -20)


def test_the_program_deals_no_turn_that_the_bank_might_not_pay():
    luck = Random(1)
    hand = deal_hand(replace(first_opening(GAME, 2, dealer=1), stacks=(50, 50)), luck)
    say(hand, "bet 20 on 7").add(StacksChanged((30, 19)))
    with pytest.raises(Refusal, match="Seat A must lift a bet, or Seat B buy in"):
        say(hand, "turn")
    assert hand.computer_move({0, 1}, luck, quick=True).line(hand.deal.names) == "Seat A: lift 7"
    assert say(hand, "lift 7", "turn").deal.state.turns == 1


@pytest.mark.parametrize("stacks", [(0, 50, 50), (3, 200, 200, 200, 200), (30, *(60,) * 19)])
def test_a_table_of_computers_finishes_its_pack_with_nobody_overdrawn(stacks):
    luck = Random(len(stacks))
    hand = deal_hand(replace(first_opening(GAME, len(stacks)), stacks=stacks), luck)
    while move := hand.computer_move(range(len(stacks)), luck, quick=False):
        for event in hand.decide(move):
            hand.add(event)
            assert min(map(sum, zip(stacks, hand.deal.net, strict=True))) >= 0
    assert (hand.deal.ended.outcome, hand.deal.pot) == ("played", 0)
    assert next_opening(hand.deal).dealer == 0


def test_the_computer_claims_dead_bets_prefers_case_cards_and_then_waits():
    hand, luck = real_table(f"{SEVENS_GONE}; turn 2 2; Ben: bet 4 on 7"), Random(0)
    assert not [m for m in GAME.offers(hand.deal.view(0), 0) if m.verb == "dead"]
    assert hand.computer_move({0}, luck, quick=False).line(hand.deal.names) == "Ann: dead Ben 7"
    bet = say(hand, "Ann: dead Ben 7").computer_move({0}, luck, quick=False)
    assert isinstance(bet, BetPlaced)
    assert bet.spot == "2"
    assert say(hand, bet.line(hand.deal.names)).computer_move({0, 2}, luck, quick=False) is None


def test_settlements_say_why_and_whom_to_pay():
    bets = "Ann: bet 5 on K K 4; Ben: bet 7 on K; Ben: bet 2 on 4"
    hand = real_table(f"{down_to('K K 4')}; {bets}; turn K K")
    assert hand.story(NOBODY)[-4:] == [
        "Ben's bet on K is halved: the turn was a split. The bank takes 3; return 4 to Ben.",
        "Ann's bet on K K 4 wins: the order was K K 4, at 2 to 1. "
        "Pay Ann 10, and return the 5 staked.",
        "Ben's bet on 4 outlasted the pack. Return 2 to Ben.",
        "The hock is the last 4. Ann won the most from this pack: 10 chips.",
    ]
    assert write(hand).endswith("\nturn K K\n")


def test_the_scene_shows_the_layout_the_bets_and_the_case():
    hand = real_table("soda 7; turn 7 2; Ann: bet 5 on 7; Ben: bet 10 against 7")
    scene = GAME.scene(hand.deal.view(NOBODY))
    rows = scene.areas[0].rows
    assert [" ".join(spot.key if spot else "." for spot in row) for row in rows] == [
        "K Q J 10 9 8 .",
        ". . . . . . 7",
        "A 2 3 4 5 6 .",
    ]
    assert (rows[1][6].label, scene.case["7"]) == ("2 gone", 2)
    assert scene.bets == (LayoutBet(0, "7", 5), LayoutBet(1, "7", 10, against=True))
    assert scene.facts == ("Turn 2 of 25",)


def test_one_turn_in_17_splits_and_the_edge_on_high_is_1_in_34():
    start = real_table("").deal
    splits = edge = 0
    for soda in RANKS:
        deal = after(start, f"soda {soda}", "Ann: bet 2 on high")
        for loser in RANKS:
            for winner in RANKS:
                ways = 4 * (4 - (loser == soda)) * (4 - (winner == soda) - (winner == loser))
                chance = Fraction(ways, 52 * 51 * 50)
                taken = after(deal, f"turn {loser} {winner}").net[2]
                splits += chance * (taken == 1)
                edge += chance * taken / 2
    assert (splits, edge) == (Fraction(1, 17), Fraction(1, 34))


def test_the_edge_on_a_rank_is_33_in_1666():
    edge = 0
    for soda, chance in (("7", Fraction(1, 13)), ("2", Fraction(12, 13))):
        deal = after(real_table("").deal, f"soda {soda}", "Ann: bet 2 on 7")
        while chance:
            sevens, others = deal.state.left("7"), [r for r in deal.state.to_come() if r != "7"]
            cards = sevens + len(others)
            chance /= cards * (cards - 1)
            edge += chance * sevens * (sevens - 1) * after(deal, "turn 7 7").net[2] / 2
            for turn in (f"turn 7 {others[0]}", f"turn {others[0]} 7") if others else ():
                edge += chance * sevens * len(others) * after(deal, turn).net[2] / 2
            if chance := chance * len(others) * (len(others) - 1):
                deal = after(deal, f"turn {others[0]} {others[1]}")
    assert edge == Fraction(33, 1666)


@pytest.mark.parametrize(("last", "edge"), [("K 4 9", Fraction(1, 6)), ("K K 4", 0)])
def test_the_edge_on_a_call(last, edge):
    deal = real_table(f"{down_to(last)}; Ann: bet 1 on {last}").deal
    taken = [after(deal, f"turn {a} {b}").net[2] for a, b in permutations(last.split(), 2)]
    assert Fraction(sum(taken), len(taken)) == edge


def test_with_real_cards_the_bank_never_pays_more_of_the_books_chips_than_it_has():
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Ben", "Cy"], buy_in=10)
        book.buy_in(None)
        table = book.open_table("faro", real=True, chips="book", dealer="Cy")
        for line in ("soda 2", "Ann: bet 10 on 7", "Ben: bet 10 on 9", "turn 4 7"):
            table.play(line)
        with pytest.raises(Refusal, match="Ben must lift a bet, or Cy buy in"):
            table.play("turn 4 9")
        book.buy_in("Cy")
        table.play("turn 4 9")
        assert [line.stack for line in book.status().players.values()] == [20, 20, 0]
        assert book.audit().problems == []


def test_the_labels_of_taps_on_the_layout_are_plain_text():
    view = real_table("soda 2; Ann: bet 5 on 7").deal.view(0)
    labels = {control.line: control.label for control in GAME.controls(view, 0)}
    lines = ("bet {chips} against 9", "lift 7", "move 7 to Q", "dead Ann 7")
    expected = ["Bet 1 against 9", "Lift 7", "Move 7 to Q", "Claim Ann's"]
    assert [labels[line] for line in lines] == expected
