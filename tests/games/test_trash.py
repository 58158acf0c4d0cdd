from random import Random

import pytest

from games.core.deal import NOBODY, STOCK
from games.core.errors import Refusal
from games.core.events import Move
from games.core.hand import Hand
from games.core.lookup import find_game
from games.core.referee import next_opening
from games.core.shuffle_events import StockShuffled
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.writing import write
from games.trash.events import CardDrawn, DiscardsGathered, SlotChosen
from games.trash.slots import DISCARDS
from tests.games.playing import real_hand, say

GAME = find_game("trash")
THREE = "slots = 3; Ann: holds 3D KS 2H"


def judged(lines):
    return judge("game = trash\nplayers = Ann, Ben\n" + lines.replace("; ", "\n"))


def real_table(lines, **rules):
    return say(real_hand(first_opening(GAME, 2, rules, 1), names=("Ann", "Ben")), lines)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("Ben: draw 5H", "not Ben's turn"),
        ("take", "no discard"),
        ("draw", "which card"),
        ("draw ??", "which card"),
        ("draw JK", "no JK"),
        ("draw 5H; flip ??", "which card"),
        ("draw 5H; flip 5H", "seen already"),
        ("draw KH; draw KH", "seen already"),
        ("draw 5H; draw 6H", "flip the card from slot 5"),
        ("flip 5H", "Ann to draw"),
        ("place 1", "Ann to draw"),
        ("draw JH; take", "place the J♥"),
        ("draw JH; place 0", "no slot 0"),
        ("slots = 3; draw JH; place 4", "1, 2 or 3"),
        ("draw JH; place 4; flip JS; place 4", "The J♥ lies in slot 4"),
        ("fixed-jacks = yes; draw JH; place 4; flip 4S; Ann: place 5", "not Ann's turn"),
        (f"{THREE}; draw KS", "seen already"),
        (f"{THREE}; draw 2S; flip QS", "Ben to draw"),
        (f"{THREE}; draw 2S; Ben: flip KS", "Ben to draw"),
        ("slots = 3; Ann: holds 3D KS", "3 cards"),
        ("slots = 2; winner Ann; ---; Ann: holds 3D KS", "1 card"),
        ("slots = 2; winner Ben; ---; Ann: draw KS", "not Ann's turn"),
        ("slots = 1; draw JH; winner Ben", "last slot"),
        ("slots = 1; draw AH; flip AH", "has ended"),
        ("slots = 1; winner Ann; ---; winner Ben", "has been won"),
        ("spoiled", "cannot be spoiled"),
    ],
)
def test_illegal_last_lines(lines, cause):
    verdict = judged(lines)
    assert (verdict.verdict, verdict.line) == ("illegal", 3 + lines.count(";"))
    assert cause in verdict.reason


@pytest.mark.parametrize(
    "lines",
    [
        "slots = 3; draw AS; flip 3D; flip 2H",
        "slots = 3; draw AS; flip 3D; flip 2H; flip KS",
        f"{THREE}; draw AS",
        f"{THREE}; draw AS; flip 3D; Ann: flip 2H; flip KS",
        "slots = 3; Ann: holds 3D ?? ??; draw AS; flip 3D; flip 2H",
        f"{THREE}; draw 2S; flip KS; take; draw AS",
        "slots = 2; draw JH; place 1; flip AS; place 2",
        "draw 5H; winner Ann",
    ],
)
def test_ways_to_write_a_won_deal(lines):
    verdict = judged(lines)
    assert (verdict.verdict, verdict.scores, verdict.pot) == ("legal", {"Ann": 1, "Ben": 0}, 2)


def test_a_game_by_results_antes_once_and_pays_at_the_last_slot():
    verdict = judged("ante = 5; " + "winner Ann; ---; winner Ben; ---; " * 9 + "winner Ben")
    assert (verdict.chips, verdict.scores) == ({"Ann": -5, "Ben": 5}, {"Ann": 9, "Ben": 10})
    assert verdict.winners == ["Ben"]


@pytest.mark.parametrize("slots", [0, 11])
def test_a_row_has_one_to_ten_slots(slots):
    assert judged(f"slots = {slots}").verdict == "unreadable"


def test_a_chain_is_told_card_by_card():
    hand = real_table("Ann: holds 3D KS JH 9C; draw AS; place 2; draw 7C; draw 2C", slots="4")
    assert hand.story(NOBODY)[2:] == [
        "Ann draws the A♠.",
        "The A♠ goes in slot 1 and uncovers the 3♦.",
        "The 3♦ goes in slot 3 and uncovers the J♥.",
        "A jack goes anywhere, and Ann picks slot 2.",
        "The J♥ goes in slot 2 and uncovers the K♠.",
        "Ann discards the K♠: queens and kings have no slot.",
        "Ben draws the 7♣.",
        "Ben discards the 7♣: there is no slot 7.",
        "Ann draws the 2♣.",
        "The 2♣ takes slot 2 from the J♥, which is played again.",
    ]


def test_slots_are_hidden_from_their_owner_and_drawn_in_two_rows():
    hand = real_table("Ann: holds KS 2H 3H 4H 5H 6H 7H; draw AS", slots="7")
    grid = GAME.scene(hand.deal.view(0)).areas[0]
    assert [[spot and (spot.key, *spot.cards) for spot in row] for row in grid.rows] == [
        [("1", "AS"), ("2", "??"), ("3", "??"), ("4", "??"), ("5", "??")],
        [("6", "??"), ("7", "??"), None, None, None],
    ]
    assert "2♥" not in " ".join(hand.story(0))


def test_a_hand_given_late_carries_the_chain_on_and_files_to_the_same_result():
    hand = real_table("draw AS; flip 3D", slots="3")
    with pytest.raises(Refusal, match="3♦"):
        say(hand, "Ann: holds 4D KS 2H")
    say(hand, "Ann: holds 3D KS 2H")
    verdict = judge(write(hand))
    assert hand.deal.scores == (1, 0)
    assert (verdict.verdict, verdict.scores) == ("legal", {"Ann": 1, "Ben": 0})


def test_the_reshuffle_dealt_and_typed():
    luck, opening = Random(0), first_opening(GAME, 2, {"fixed-jacks": "yes"})

    def always_draws(view, seat, luck):
        return GAME.offers(view, seat)[0]

    for _ in range(500):
        hand = deal_hand(opening, luck)
        list(play_out(hand, always_draws, luck))
        if DiscardsGathered() in hand.events:
            break
    step = hand.events.index(DiscardsGathered())
    before, shuffle, after = hand.deals[step], hand.events[step + 1], hand.deals[step + 2]
    *gathered, top = before.cards(DISCARDS)
    assert isinstance(shuffle, StockShuffled)
    assert shuffle.hidden(before)
    assert (before.cards(STOCK), after.cards(DISCARDS), len(gathered)) == ((), (top,), 31)
    assert sorted(after.cards(STOCK)) == sorted(gathered)
    assert list(after.cards(STOCK)) != gathered

    # The same deal typed: only a gathered card can be drawn from the new stock.
    assert judge(write(hand)).verdict == "legal"
    typed = Hand(opening)
    for event in hand.events[:step]:
        typed.add(event)
    assert judge(write(typed) + f"draw {gathered[0]}").verdict == "legal"
    assert judge(write(typed) + "take").verdict == "legal"
    assert "not in the stock" in judge(write(typed) + f"draw {top}").reason


def test_the_program_asks_only_when_there_is_a_choice():
    luck, forced = Random(2), 0
    for _ in range(40):
        hand = deal_hand(first_opening(GAME, 2, {"slots": "2"}), luck)
        assert isinstance(next(e for e in hand.events if isinstance(e, Move)), CardDrawn)
        for move in play_out(hand, at_random, luck):
            assert len(GAME.offers(hand.deal.view(move.seat), move.seat)) > 1
            with pytest.raises(Refusal, match="real cards"):
                say(hand, "flip 5H")
            forced += any(isinstance(event, SlotChosen) for event in hand.decide(move)[1:])
    assert forced


def test_the_computer_wins_most_pots():
    luck, won = Random(1), 0
    for number in range(40):
        bot, opening = number % 2, first_opening(GAME, 2, {"slots": "4"})

        def player(view, seat, luck, bot=bot):
            return (
                GAME.choose(view, seat, luck, False) if seat == bot else at_random(view, seat, luck)
            )

        while True:
            hand = deal_hand(opening, luck)
            list(play_out(hand, player, luck))
            if hand.deal.winners:
                break
            opening = next_opening(hand.deal)
        won += hand.deal.winners == (bot,)
    assert won > 28
