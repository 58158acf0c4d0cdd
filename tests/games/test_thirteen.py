from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random

import pytest

from games.core.cards import PACK, UNKNOWN
from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.writing import write
from games.thirteen.events import CardsPlayed
from games.thirteen.plays import ORDER, instant_win
from tests.games.playing import real_hand, say

GAME = find_game("thirteen")
NAMES = ("Ann", "Ben", "Cy", "Dee")
PAIRS = {n: " ".join(f"{r}S {r}C" for r in "456789"[:n]) for n in (2, 3, 4, 5, 6)}
HIGH_PAIRS = "10S 10C JS JC QS QC"
FOUR = "KS KC KD KH"
TWOS = "2S 2C 2D 2H" + " ??" * 9
DRAGON = "3H 4H 5H 6H 7H 8H 9H 10H JH QH KH AH ??"
ALL_PASS = "pass; pass; pass"
ANN_OUT = f"Ann: 3S 4S 5S 6S 7S 8S 9S 10S JS QS KS; {ALL_PASS}; 3H; 4H; pass; pass; 2H"


def judged(lines, players=4):
    """The verdict on lines divided by `;`, and the text of the line that it names."""
    text = ["game = thirteen", f"players = {', '.join(NAMES[:players])}", *lines.split("; ")]
    verdict = judge("\n".join(text))
    return verdict, verdict.line and text[verdict.line - 1]


def chips(lines, players=4):
    verdict, _ = judged(lines, players)
    assert (verdict.verdict, verdict.reason) == ("legal", None)
    return list(verdict.chips.values())


def real_table(lines, rules=None):
    return say(real_hand(first_opening(GAME, 4, rules, 3), names=NAMES), lines)


@pytest.mark.parametrize(
    ("pile", "play", "standard", "ladder"),
    [
        ("7D", "7H", True, True),
        ("7D", "7C", False, False),
        ("AH", "2S", True, True),
        ("7C 7D", "7H 7S", True, True),
        ("7D", "8S 8C", False, False),
        ("4H 5H 6C", "6D 4S 5S", True, True),
        ("4H 5H 6C", "7S 8S 9S 10S", False, False),
        ("4H 5H 6C", "9S 9C 9D", False, False),
        ("AH", FOUR, False, False),
        ("2H", FOUR, True, True),
        ("2H", PAIRS[3], True, True),
        ("2H", PAIRS[4], False, True),
        ("2H", PAIRS[5], False, True),
        ("2H 2D", FOUR, False, False),
        ("2H 2D", PAIRS[3], False, False),
        ("2H 2D", PAIRS[4], True, True),
        ("2H 2D", PAIRS[5], False, True),
        ("2H 2D 2C", PAIRS[4], False, False),
        ("2H 2D 2C", PAIRS[5], True, True),
        (PAIRS[3], HIGH_PAIRS, True, True),
        (HIGH_PAIRS, PAIRS[3], False, False),
        (HIGH_PAIRS, FOUR, False, True),
        (HIGH_PAIRS, PAIRS[4], False, True),
        (FOUR, "AS AC AD AH", True, True),
        (FOUR, PAIRS[3], False, False),
        (FOUR, PAIRS[4], False, True),
        (PAIRS[4], FOUR, False, False),
        (f"{HIGH_PAIRS} KS KC", PAIRS[5], False, True),
    ],
)
def test_what_beats_what_is_accepted_offered_and_explained(pile, play, standard, ladder):
    for switch, wins in (("no", standard), ("yes", ladder)):
        rules = {"lead-pair-runs": "yes", "bomb-ladder": switch}
        cards = play.split()
        held = " ".join(cards + [UNKNOWN] * (13 - len(cards)))
        hand = real_table(f"Ben: holds {held}; Ann: {pile}", rules)
        offers = GAME.offers(hand.deal.view(1), 1)
        assert (set(cards) in [set(offer.cards) for offer in offers[:-1]]) == wins
        if wins:
            why = say(hand, play).story(None)[-1]
            assert "beats" in why or "ladder" in why
        else:
            with pytest.raises(Refusal, match="does not beat"):
                say(hand, play)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("Ann: 3S 4S", "not a play"),
        ("Ann: KS AS 2S", "not a play"),
        ("Ann: 3S 4S 6S", "not a play"),
        (f"Ann: {PAIRS[2]}", "not a play"),
        ("Ann: KS KC AS AC 2S 2C", "not a play"),
        (f"Ann: {PAIRS[3]}", "lead-pair-runs"),
        ("Ann: 3S 3S", "seen already"),
        ("Ann: JK", "no JK"),
        ("Ann: ??", "face up"),
        ("Ann: pass", "may not pass"),
        (f"Ann: 3S; {ALL_PASS}; Ann: pass", "may not pass"),
        ("Ann: 3S; Cy: 4S", "not Cy's turn"),
        ("lock-out = yes; Ann: 3S; pass; 4S; 5S; 6S; Ben: 7S", "lock-out"),
        ("open-with-lowest = yes; Ann: 4S", "must hold the 3♠"),
        (f"Ben: holds 3S{' ??' * 12}; Ann: 4S", "Ben to lead"),
        ("Ann: 2S 2C 2D 2H", "wins at once"),
        (f"Ann: holds {TWOS}; Ben: 3S", "has ended"),
        (f"Ann: holds {TWOS}; winner Ben", "has ended"),
        ("Ben: left 5", "per-card"),
        ("per-card = 1; Ann: 3S 4S 5S; winner Ben; Ann: left 11", "at most 10"),
        ("per-card = 1; winner Ann; Ann: left 2", "Ann is the one"),
        ("per-card = 1; winner Ann; Ben: left 0", "Ann is the one"),
        ("per-card = 1; Ben: left 1; Cy: left 1; Dee: left 1; Ann: left 1", "Ann is the one"),
        ("per-card = 1; winner Ann; winner Ben", "Ann has gone out"),
        ("per-card = 1; winner Ann; Ben: left 2; Ben: left 3", "already"),
        ("per-card = 1; winner Ann; Ben: left 2; ---", "Cy and Dee to say"),
        ("per-card = 1; Ben: left 2; winner Ben", "2 cards left"),
        ("per-card = 1; Ben: left 2; Ann: 3S", "play is over"),
        (f"per-card = 1; {ANN_OUT}; Ben: left 13", "has ended"),
        (ANN_OUT.replace("4H; pass; pass; 2H", f"{ALL_PASS}; winner Ben"), "Ann goes out"),
    ],
)
def test_illegal_last_lines(lines, cause):
    verdict, line = judged(lines)
    assert (verdict.verdict, line) == ("illegal", lines.split("; ")[-1])
    assert cause in verdict.reason


@pytest.mark.parametrize(
    "lines",
    [
        "Cy: 9H; pass; 10S; JS; QS; Dee: KS",
        "lock-out = yes; Ann: 3S; pass; 4S; pass; 5S; Cy: 6S; Ann: pass; Cy: 3H; 4H; 5H; Ben: 6H",
        "open-with-lowest = yes; Dee: 3H 3S",
        f"preset = traditional; Ann: 3S 3C {PAIRS[5]}",
        f"instant-wins = no; Ann: holds {TWOS}; Ann: 2S 2C 2D 2H",
    ],
)
def test_legal_play(lines):
    assert chips(lines) == [-1] * 4


@pytest.mark.parametrize(
    ("players", "lines", "cause"),
    [
        (4, f"Ann: 4S; 5S; {ALL_PASS}; 3S", "The 3♠ that Ben showed"),
        (4, ANN_OUT.replace("3S 4S", "3C 4S"), "holder of the 3♠"),
        (4, "Ann: 3S; 2S; pass; pass; pass; 2C 2D 2H", "Ben was dealt four 2s"),
        (2, "short-handed = yes; open-with-lowest = yes; Ann: 5S; pass; 4S", "lowest card"),
    ],
)
def test_later_cards_can_prove_the_first_play_wrong(players, lines, cause):
    verdict, line = judged(lines, players)
    assert (verdict.verdict, line[:4]) == ("illegal", "Ann:")
    assert cause in verdict.reason


def test_short_handed_play_needs_its_rule_and_the_lowest_card_starts():
    assert "short-handed" in judged("winner Ann", 3)[0].reason
    hands = f"Ann: holds {' '.join(ORDER[9:22])}; Ben: holds {' '.join(ORDER[8:9] + ORDER[22:34])}"
    assert chips(f"short-handed = yes; {hands}; Ben: 9S; pass; winner Ann", 2) == [1, -1]
    assert judged(f"short-handed = yes; {hands}; Ann: 6S", 2)[1] == "Ann: 6S"
    # Ann may yet hold a card below Ben's 3♦, but none is below his 3♠.
    assert chips("short-handed = yes; Ann: 5S; 6S; pass; 3D", 2) == [-1, -1]
    assert judged("short-handed = yes; Ann: 5S; 6S; pass; 3S", 2)[1] == "Ann: 5S"


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        (ANN_OUT, [3 + 76, -25, -27, -27]),
        (f"{ANN_OUT}; Ben: left 12", [3 + 76, -25, -27, -27]),
        (f"stacks = 9, 9, 50, 1; {ANN_OUT}", [3 + 34, -9, -27, -1]),
        ("winner Ann; Ben: left 5; Cy: left 1; left 13", [3 + 38, -11, -3, -27]),
        ("Ben: left 5; Ann: left 0; Cy: left 1; Dee: left 13; winner Ann", [3 + 38, -11, -3, -27]),
        ("Ben: left 5; winner Ann; misdeal", [0, 0, 0, 0]),
        (f"Cy: holds {TWOS}", [-1, -1, 3, -1]),
        (f"ante = 0; Cy: holds {DRAGON}", [0, 0, 0, 0]),
        (f"pot = 1; dealer = Ben; Ann: holds {TWOS}; Cy: holds {DRAGON}", [1, -1, 2, -1]),
    ],
)
def test_payments_at_two_a_card(lines, result):
    assert chips(f"per-card = 2; {lines}") == result


def test_three_whole_hands_give_away_a_win_in_the_fourth():
    hands = [
        f"{name}: holds {' '.join(ORDER[13 * i : 13 * i + 13])}" for i, name in enumerate(NAMES)
    ]
    assert chips("; ".join(hands[:3])) == [-1, -1, -1, 3]
    hand = real_table("; ".join(hands[:3]))
    assert not hand.deal.ended
    assert say(hand, hands[3]).deal.net == (-1, -1, -1, 3)


def test_a_real_table_waits_for_instant_wins_to_be_shared():
    hand = real_table(f"Ann: holds {TWOS}", {"per-card": "1"})
    for line in ("Ben: 3S", "winner Ben", "Ben: left 13"):
        with pytest.raises(Refusal, match="Ann won on the deal"):
            say(hand, line)
    say(hand, f"Cy: holds {DRAGON}; winner Ann")
    assert (hand.deal.net, hand.deal.scores) == ((1, -1, 1, -1), (1, 0, 1, 0))
    verdict = judge(write(hand))
    assert (verdict.verdict, tuple(verdict.chips.values())) == ("legal", hand.deal.net)


@pytest.mark.parametrize(("choice", "net"), [("stand", [-1] * 4), ("winner Cy", [-1, -1, 3, -1])])
def test_a_real_table_decides_a_false_start(choice, net):
    hand = real_table(f"Ann: 4S; 5S; {ALL_PASS}; 3S", {"per-card": "1"})
    assert "3♠" in hand.deal.dispute.reason
    assert list(say(hand, choice).deal.net) == net
    assert not hand.deal.dispute


def test_hands_are_sorted_and_the_lowest_card_deals():
    hand = real_table(f"Ann: holds 2S AH 3H 3D 3C 10S{' ??' * 7}")
    assert GAME.sorted_hand(hand.deal.view(0), 0)[:6] == ("3C", "3D", "3H", "10S", "AH", "2S")
    assert max(PACK, key=GAME.draw_worth) == "3S"


def test_the_offers_are_all_the_plays_that_beat_the_pile():
    held = ["4S", "4C", "4D", "5S", "5H", "6C", "6D", "7H"]
    for pile in ("3S", "3S 3C", "3S 4H 5D", "2S"):
        hand = real_table(f"Ben: holds {' '.join(held)}{' ??' * 5}; Ann: {pile}")
        accepted = set()
        for cards in (cards for size in range(1, 9) for cards in combinations(held, size)):
            try:
                accepted.add(hand.decide(CardsPlayed(1, cards))[0])
            except Refusal:
                continue
        assert set(GAME.offers(hand.deal.view(1), 1)[:-1]) == accepted != set()


def test_the_chance_of_an_instant_win_by_counting():
    # Twelve ranks leave room for one more card, so hands are counted by their numbers of each rank.
    ranks = [ORDER[start : start + 4] for start in range(0, 52, 4)]
    dragons = 0
    for extra in range(13):
        cards = [rank[0] for rank in ranks[:12]] + [ranks[extra][1]]
        assert len(instant_win(tuple(cards))) == 12
        dragons += 4**13 if extra == 12 else 6 * 4**11
    assert not instant_win(tuple(rank[0] for rank in ranks[1:]) + ranks[12][1:2])
    assert instant_win(ORDER[-13:]) == ranks[12]
    twos = Fraction(comb(48, 9), comb(52, 13))
    assert twos == Fraction(11, 4165)

    def dragons_in(seats, twos_beside):
        """The chance that these many given seats hold dragons, and another one four 2s."""
        # Ways to deal the ranks so far, by which seats have had their thirteenth card.
        ways = Counter({frozenset(): 1})
        for needed in [1] * 12 + ([] if twos_beside else [0]):
            before, ways = ways, Counter()
            for had, count in before.items():
                free = set(range(seats)) - had
                for now in (c for n in range(len(free) + 1) for c in combinations(free, n)):
                    left, deals = 4, count
                    for seat in range(seats):
                        size = needed + (seat in now)
                        deals, left = deals * comb(max(left, 0), size), left - size
                    ways[had | set(now)] += deals
        chance = Fraction(ways[frozenset(range(seats))])
        for seat in range(seats):
            chance /= comb(52 - 13 * seat, 13)
        rest = 52 - 13 * seats
        return chance * comb(rest - 4, 9) / comb(rest, 13) if twos_beside else chance

    assert dragons_in(1, False) == Fraction(dragons, comb(52, 13))
    some_dragon = sum((-1) ** (n + 1) * comb(4, n) * dragons_in(n, False) for n in range(1, 5))
    twos_alone = 4 * sum((-1) ** n * comb(3, n) * dragons_in(n, True) for n in range(4))
    assert round(float(some_dragon + twos_alone) * 100, 4) == 1.2837


@pytest.mark.long
def test_dealt_hands_win_at_once_as_often_as_they_should():
    luck, opening = Random(1), first_opening(GAME, 4)
    deals = [deal_hand(opening, luck).deal for _ in range(2500)]
    assert sum(bool(deal.ended) for deal in deals) / 2500 == pytest.approx(0.012837, abs=0.006)
    assert all("3S" in deal.hand(deal.state.turn) for deal in deals if not deal.ended)


@pytest.mark.long
def test_the_computer_wins_twice_its_share():
    luck, won = Random(1), 0
    for number in range(100):
        bot, hand = number % 4, deal_hand(first_opening(GAME, 4), luck)

        def player(view, seat, luck, bot=bot):
            return (
                GAME.choose(view, seat, luck, False) if seat == bot else at_random(view, seat, luck)
            )

        list(play_out(hand, player, luck))
        won += hand.deal.scores[bot]
    assert won > 50
