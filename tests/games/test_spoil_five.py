from random import Random

import pytest

from games.core.cards import UNKNOWN
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.reading import read_file
from games.handfile.writing import write
from games.spoil_five.events import Robbed, RobDeclined
from tests.games.playing import real_hand, say

GAME = find_game("spoil-five")
HEAD = "game = spoil-five\nplayers = Ann, Ben, Cy\n"
# Ann takes the first three tricks, with clubs as trumps.
SWEEP = "turn 9C; KS; 2S; 3S; QS; 4S; 5S; JS; 6S; 7S"
ACE_TURNED = "turn AC; KS; 2S; 3S"


def judged(script):
    return judge(HEAD + script.replace("; ", "\n"))


def real_table(script):
    opening, lines = read_file(HEAD + script.replace("; ", "\n"))
    return say(real_hand(opening), *(move.line(opening.names) for _, move in lines))


@pytest.mark.parametrize(
    ("trumps", "order"),
    [
        ("H", "5H JH AH KH QH 10H 9H 8H 7H 6H 4H 3H 2H"),
        ("D", "5D JD AH AD KD QD 10D 9D 8D 7D 6D 4D 3D 2D"),
        ("C", "5C JC AH AC KC QC 2C 3C 4C 6C 7C 8C 9C 10C"),
        ("S", "5S JS AH AS KS QS 2S 3S 4S 6S 7S 8S 9S 10S"),
        ("S", "KH QH JH 10H 9H 8H 7H 6H 5H 4H 3H 2H"),
        ("S", "KD QD JD 10D 9D 8D 7D 6D 5D 4D 3D 2D AD"),
        ("H", "KC QC JC AC 2C 3C 4C 5C 6C 7C 8C 9C 10C"),
    ],
)
def test_the_order_of_the_cards(trumps, order):
    ranking, cards = real_table(f"turn 9{trumps}").deal.state.ranking, order.split()
    for place, card in enumerate(cards):
        assert [other for other in cards if ranking.beats(other, card)] == cards[:place]


@pytest.mark.parametrize(
    ("trick", "why"),
    [
        ("10C; 2C; 3D", "Ben takes trick 1: the 2♣ beats the 10♣: low cards win in black suits."),
        ("KC; 10S; 3C", "the 10♠ beats the K♣: spades are trumps"),
        ("KS; 2S; AH", "the A♥ beats the K♠: the ace of hearts is always the third best"),
        ("JS; 5S; AH", "the 5♠ beats the J♠: the five is the best trump"),
        ("AD; 2D; ??", "the ace is the lowest plain diamond"),
        ("AC; JC; 2C", "a plain black ace ranks below the jack"),
        ("2D; KC; KH", "nobody else played diamonds or a trump, so the 2♦ wins"),
    ],
)
def test_each_trick_says_why(trick, why):
    assert why in real_table(f"turn 9S; {trick}").story(NOBODY)[-1]


@pytest.mark.parametrize(
    ("rule", "play"),
    [
        ("trump-in", "Ben: holds 2S 2C 3D 4D 5D; turn 9C; KS; 2C"),
        ("reneging", "Ben: holds AH JC 3D 4D 5D; turn 9C; KC; 3D"),
        ("rob-before-lead", "turn AC; Cy: rob 2D"),
        ("stop-at-three", f"{SWEEP}; ---"),
        ("jinking", f"{SWEEP}; jink"),
    ],
)
def test_a_house_rule_allows_what_the_standard_refuses(rule, play):
    assert judged(f"{rule} = yes; {play}").verdict in ("legal", "unverifiable")
    verdict = judged(play)
    assert (verdict.verdict, verdict.line) == ("illegal", 3 + play.count(";"))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("Ann: play 5H", "Trumps come first"),
        ("5H", "Trumps come first"),
        ("Ann: rob 5H", "Trumps come first"),
        ("turn ??", "which card"),
        ("turn 9C; turn 8C", "never change"),
        ("turn 9C; 9C", "seen already"),
        ("turn 9C; Ben: play 2S", "not Ben's turn"),
        ("turn 9C; AC", "must `rob` or `decline`"),
        ("Ann: holds AC 2D 3D 4D 5D; turn 9C; 2D", "must `rob` or `decline`"),
        ("Ann: holds KC 2D 3D 4D 5D; turn 9C; rob 2D", "takes the ace"),
        ("Ann: holds KC 2D 3D 4D 5D; turn 9C; rob ??", "takes the ace"),
        ("Ann: holds AC 2D 3D 4D 5D; turn 9C; rob 6D", "does not hold"),
        ("Ann: holds AC 2D 3D 4D 5D; turn 9C; rob ??; 6D", "does not hold"),
        ("Ann: holds AC 2D 3D 4D 5D; turn 9C; rob ??; 2D; 3D", "does not hold"),
        ("turn 9C; rob 2D; 2D", "seen already"),
        ("turn 9C; rob 9C", "seen already"),
        ("turn 9C; decline; rob 2D", "declined already"),
        ("turn 9C; rob ??; 2C; AC", "Ann robbed"),
        ("turn 9C; Ben: rob 2D", "not Ben's turn"),
        ("turn 9C; KS; 2S; 3S; Ann: rob 2D", "too late"),
        ("turn 9C; KS; rob 2D; 2S; 3S; KC; 4D", "can follow trumps"),
        (f"{ACE_TURNED}; Ann: rob 2D", "Only the dealer"),
        (f"{ACE_TURNED}; QS; Cy: rob 2D", "Only the dealer"),
        (f"rob-before-lead = yes; {ACE_TURNED}; Cy: rob 2D", "Only the dealer"),
        ("reneging = yes; Ben: holds AH 5C 3D 4D 5D; turn 9C; JC; 3D", "can follow trumps"),
        ("reneging = yes; Ben: holds 2C 5C 3D 4D 5D; turn 9C; 3C; 3D", "can follow trumps"),
        ("trump-in = yes; Ben: holds 2S 2C 3D 4D 5D; turn 9C; KS; 3D", "the 2♠ or 2♣"),
        (f"jinking = yes; stop-at-three = yes; {SWEEP}; KD", "stop or jink"),
        (f"jinking = yes; {SWEEP}; Ben: stop", "first three tricks"),
        (f"jinking = yes; {SWEEP}; jink; stop", "said once"),
        (f"jinking = yes; {SWEEP}; jink; 2D; KD; winner Ann", "cannot take all five"),
        (f"{SWEEP}; winner Ben", "cannot take three"),
        (f"{SWEEP}; spoiled", "cannot be spoiled"),
        ("turn 9C; KS; 2S; 3S; QS; 4S; 5S; 5C; spoiled", "cannot be spoiled"),
        ("turn 9C; KS; 2S; 3S; QS; 4S; 5S; KD; 2D; winner Ben", "cannot take three"),
    ],
)
def test_the_last_line_is_refused(script, cause):
    verdict = judged(script)
    assert (verdict.verdict, verdict.line) == ("illegal", 3 + script.count(";"))
    assert cause in verdict.reason


@pytest.mark.parametrize(
    ("script", "chips", "pot"),
    [
        ("winner Ben", (-1, 2, -1), 0),
        ("spoiled; ---; spoiled", (-2, -1, -1), 4),
        ("all-ante-after-spoil = yes; spoiled; ---; spoiled", (-2, -2, -2), 6),
        ("pot = 7; winner Ann; ---; spoiled", (7, -1, -2), 3),
        ("pot = 7; all-ante-after-spoil = yes; winner Ann", (9, -1, -1), 0),
        ("ante = 0; spoiled; ---; winner Cy", (0, 0, 0), 0),
        (f"jinking = yes; {SWEEP}; stop", (2, -1, -1), 0),
        (f"jinking = yes; {SWEEP}; jink; KD; 2D; 3D; QD; 4D; 5D", (4, -2, -2), 0),
        (f"jinking = yes; ante = 3; {SWEEP}; jink; winner Ann", (12, -6, -6), 0),
        (f"jinking = yes; stacks = 5, 1, 5; {SWEEP}; jink; winner Ann", (3, -1, -2), 0),
        (f"jinking = yes; {SWEEP}; jink; 2D; KD; 3D; ---; winner Cy", (-2, -1, 3), 0),
        (f"jinking = yes; {SWEEP}; spoiled", (-1, -1, -1), 3),
        (f"{ACE_TURNED}; rob ??; KC; 2C; AC; winner Cy", (-1, -1, 2), 0),
        (f"{ACE_TURNED}; QS; winner Cy", (-1, -1, 2), 0),
    ],
)
def test_where_the_chips_go(script, chips, pot):
    verdict = judged(script)
    assert (verdict.verdict, tuple(verdict.chips.values()), verdict.pot) == ("legal", chips, pot)


def test_two_players_spoil_a_deal_only_by_jinking():
    two = "game = spoil-five\nplayers = Ann, Ben\n"
    assert judge(two + "spoiled").verdict == "illegal"
    assert judge(two + "jinking = yes\nspoiled").verdict == "legal"


def test_an_ace_shown_later_proves_a_failure_to_rob():
    script = "turn 9C; KS; 2S; 3S; AC"
    assert (judged(script).verdict, judged(script).line) == ("illegal", 4)
    assert "The A♣ that Ann showed proves it" in real_table(script).deal.dispute.reason
    assert judged("turn 9C; decline; KS; 2S; 3S; AC").verdict == "legal"
    awarded = real_table(f"{script}; winner Cy").deal
    assert awarded.net == (-1, -1, 2)


def test_only_a_possible_failure_to_follow_is_unverifiable():
    assert judged("turn 9C; KS; 2S; 3S").verdict == "legal"
    assert judged("turn 9C; KS; 2D").verdict == "unverifiable"


def test_a_robbery_shows_nobody_else_the_discard():
    luck, robberies = Random(3), set()
    for _ in range(60):
        hand = deal_hand(first_opening(GAME, 4), luck)
        for move in play_out(hand, at_random, luck):
            if isinstance(move, Robbed):
                robberies.add(hand.deal.state.ace_turned)
                assert hand.decide(move)[0].masked().cards == (UNKNOWN,)
                with pytest.raises(Refusal, match="Say which card"):
                    hand.decide(hand.read("rob ??"))
                if hand.deal.state.ace_turned:
                    with pytest.raises(Refusal, match="to rob or decline"):
                        hand.decide(hand.read("play 2C", hand.deal.state.leader))
        if hand.deal.state.robbed:
            assert any("a card, face down" in told for told in hand.story(NOBODY))
            public = judge(write(hand, NOBODY))
            # A dealer robs after the first trick, so the discard might have had to follow in it.
            assert public.verdict == "legal" or hand.deal.state.ace_turned
            assert public.verdict in ("legal", "unverifiable")
            assert tuple(public.chips.values()) == hand.deal.net
    assert robberies == {True, False}


def declining(view, seat, luck):
    offers = view.game.offers(view, seat)
    return RobDeclined(seat) if RobDeclined(seat) in offers else luck.choice(offers)


@pytest.mark.parametrize(("players", "share"), [(3, 0.263), (4, 0.469), (6, 0.692), (10, 0.85)])
@pytest.mark.long
def test_the_share_of_random_deals_that_are_spoiled(players, share):
    luck, opening, deals, spoiled = Random(1), first_opening(GAME, players), 1200 // players, 0
    for _ in range(deals):
        hand = deal_hand(opening, luck)
        list(play_out(hand, declining, luck))
        spoiled += hand.deal.ended.outcome == "spoiled"
    three_sigma = 3 * (share * (1 - share) / deals) ** 0.5
    assert spoiled / deals == pytest.approx(share, abs=three_sigma)


def test_the_computer_ruffs_to_take_its_third_trick():
    script = "Cy: holds KS QS 10C 3H 4H; turn 9C; 2S; 3S; KS; QS; 4S; 5S; 3H; KH; 2H; KD; 2D"
    view = real_table(script).deal.view(2)
    assert GAME.choose(view, 2, Random(0), quick=False).card == "10C"
