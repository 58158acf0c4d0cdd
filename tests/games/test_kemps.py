from random import Random

import pytest

from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.reading import read_file
from games.handfile.writing import write
from games.kemps.events import CutCalled, DoneSaid, KempsCalled
from games.kemps.signals import GESTURES, GestureSignals
from tests.games.playing import make, real_hand, say

GAME = find_game("kemps")
FOUR = "game = kemps\nplayers = Ann, Ben, Cy, Dee\n"
SIX = "game = kemps\nplayers = Ann, Ben, Cy, Dee, Ed, Flo\n"
GRID = "grid 2C 9H 9S KD\n"
HANDS = """Ann: holds 9C 9D 5H 2S
Ben: holds KS KH 3D 4C
Cy: holds 6S 7H 8D JC
Dee: holds QS QH 10D AC
"""
NINES = HANDS + GRID + "Ann: swap 5H for 9H\nAnn: swap 2S for 9S\n"


def played(text):
    """The hand after these lines at a table with real cards."""
    return say(real_hand(read_file(text)[0]), *text.splitlines()[2:])


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        (FOUR + NINES + "Cy: kemps", [1, 0, 1, 0]),
        (FOUR + NINES + "Ann: kemps", [-1, 0, -1, 0]),
        (FOUR + NINES + "Ben: cut", [0, 1, 0, 1]),
        (FOUR + NINES + "Dee: cut Cy", [0, 1, 0, 1]),
        (FOUR + NINES + "Cy: cut", [-1, 0, -1, 0]),
        (FOUR + "Ann: kemps\nright\n---\nBen: cut\nwrong", [1, -1, 1, -1]),
        (FOUR + GRID + "Ann: swap 5H for 9H\nAnn: swap 2S for KD\nCy: kemps", [-1, 0, -1, 0]),
        (FOUR + GRID + "Ben: kemps\nright", [0, 1, 0, 1]),
        (FOUR + "grid ?? ?? ?? ??\nAnn: swap ?? for 9H\nCy: kemps\nright", [1, 0, 1, 0]),
        (FOUR + "winner Dee\n---\nspoiled\n---\nBen: kemps\nwinner Dee", [0, 2, 0, 2]),
        (SIX + "Dee: holds AS AH AD AC\n" + GRID + "Ben: cut Ann", [0, 1, 0, 0, 1, 0]),
        (SIX + "Dee: holds AS AH AD AC\n" + GRID + "Ben: cut Cy\nwrong", [0, -1, 0, 0, -1, 0]),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_call_moves_only_the_callers_team(text, scores):
    verdict = judge(text)
    assert (verdict.reason, list(verdict.scores.values())) == (None, scores)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FOUR + NINES + "Ben: swap 3D for 9H", "Ann took the 9♥ first"),
        (FOUR + GRID + "sweep\ngrid 3C 4C 5C 6C\nBen: swap 3D for 9H", "swept away"),
        (FOUR + GRID + "Ben: swap 3D for 8H", "not in the grid"),
        (FOUR + GRID + "Ben: swap 9H for 9H", "takes another"),
        (FOUR + NINES + "Ben: swap 7C for KD", "does not hold"),
        (FOUR + NINES + "Ben: swap ?? for KD", "say which"),
        (FOUR + "Ben: swap 3D for 9H", "No grid"),
        (FOUR + "sweep", "No grid"),
        (FOUR + GRID + "grid 3C 4C 5C 6C", "down already"),
        (FOUR + "grid 3C 4C 5C", "four cards"),
        (FOUR + GRID + "sweep\ngrid 2C 4C 5C 6C", "seen already"),
        (FOUR + GRID + "sweep\nAnn: kemps", "while a grid is down"),
        (FOUR + HANDS + "Ann: kemps", "while a grid is down"),
        (FOUR + GRID + "Ann: cut Cy", "names an opponent"),
        (SIX + GRID + "Ann: cut", "Ann: cut Ben"),
        (FOUR + GRID + "Ann: done\nAnn: done", "done already"),
        (FOUR + "right", "nobody has called"),
        (FOUR + "Ann: kemps\nBen: cut", "Ann called first"),
        (FOUR + "Ann: kemps\nspoiled", "is scored"),
        (FOUR + "Ann: kemps\nwinner Ben", "its own team"),
        (FOUR + "Ann: kemps\n---", "right or wrong"),
        (FOUR + GRID + "Ann: swap 5H for 9H\nCy: kemps\nright", "no four of a kind for Ann"),
        (FOUR + NINES + "Cy: kemps\nright", "has ended"),
    ],
    ids=lambda value: value[-24:],
)
def test_the_last_line_is_illegal(text, cause):
    verdict = judge(text)
    assert (verdict.verdict, verdict.line) == ("illegal", len(text.splitlines()))
    assert cause in verdict.reason


def test_the_first_team_to_the_target_shares_a_pot_that_was_anted_once():
    verdict = judge(SIX + "target = 2\nante = 3\n" + "Ben: kemps\nright\n---\n" * 2)
    assert verdict.winners == ["Ben", "Ed"]
    assert list(verdict.chips.values()) == [-3, 6, -3, -3, 6, -3]


@pytest.mark.parametrize(("players", "grids"), [(4, 9), (6, 7), (8, 5)])
def test_sweeping_the_last_grid_ends_the_deal_unscored(players, grids):
    luck = Random(players)
    hand = deal_hand(first_opening(GAME, players), luck)
    list(play_out(hand, lambda view, seat, _: seat not in view.state.done and DoneSaid(seat), luck))
    deal, file = hand.deal, write(hand)
    assert (deal.ended.outcome, deal.pot, any(deal.scores)) == ("spoiled", players, False)
    assert (file.count("grid "), file.count("sweep"), file.count("done")) == (grids, grids, 0)
    assert judge(file + "---\nspoiled").verdict == "legal"


@pytest.mark.parametrize("line", ["sweep", "grid 2C 9H 9S KD"])
def test_the_program_keeps_the_grid_to_itself_when_it_deals(line):
    hand = deal_hand(first_opening(GAME, 4), Random(0))
    with pytest.raises(Refusal, match="once everyone says `done`"):
        hand.decide(hand.read(line))


def test_a_swap_keeps_the_grids_places_and_takes_back_every_done():
    hand = played(FOUR + GRID + "Ben: done")
    assert GAME.scene(hand.deal).seats[:2] == ("with Cy", "with Dee, done")
    make(hand, hand.read("Ann: swap 5H for 9H"))
    scene = GAME.scene(hand.deal)
    assert [[spot.key for spot in row] for row in scene.areas[0].rows] == [
        ["2C", "5H"],
        ["9S", "KD"],
    ]
    assert scene.seats[1] == "with Dee"


def test_a_call_shows_the_hand_that_decided_it():
    assert played(FOUR + NINES + "Cy: kemps").story(1)[-3:-1] == [
        "Ann shows 9♠ 9♥ 9♦ 9♣.",
        "Right: Ann has four of a kind. Cy and Ann gain a point.",
    ]


def test_a_hand_given_after_a_call_settles_it():
    assert played(FOUR + GRID + "Cy: kemps\nAnn: holds AS AH AD AC").deal.scores == (1, 0, 1, 0)


def test_the_computer_collects_four_and_then_rests():
    hand = played(FOUR + HANDS + GRID)
    while move := hand.computer_move([0], Random(0), False):
        make(hand, move)
    assert (sorted(hand.deal.hand(0)), hand.deal.state.done) == (["9C", "9D", "9H", "9S"], (0,))


@pytest.mark.long
def test_the_computers_calls_gain_points_against_random_players():
    def player(view, seat, luck):
        return at_random(view, seat, luck) if seat % 2 else GAME.choose(view, seat, luck, False)

    luck, points = Random(2), []
    for deal in range(800):
        hand = deal_hand(first_opening(GAME, 4, dealer=deal % 4), luck)
        list(play_out(hand, player, luck))
        points.append(hand.deal.scores[0])
    assert points.count(1) > 3 * points.count(-1)


def watch(signals, hand, bots, seconds):
    """The gestures and moves of a while at a table where nothing changes."""
    views = {seat: hand.deal.view(seat) for seat in bots}
    ticks = [signals.tick(0.5, views) for _ in range(seconds * 2)]
    return [made for gestures, _ in ticks for made in gestures], [m for _, m in ticks if m]


def test_a_computer_gives_its_signal_only_with_four_of_a_kind():
    for text, has_four in ((NINES, True), (HANDS + GRID, False)):
        signals = GestureSignals(4, [0], Random(1))
        acts = {made.act for made in watch(signals, played(FOUR + text), [0], 120)[0]}
        assert (signals.secret(2) in acts) == has_four
        assert len(acts) > 2
    assert signals.secret(0) == signals.secret(2) != signals.secret(1)


def test_a_computer_partner_answers_the_signal_and_no_other_gesture():
    signals, hand = GestureSignals(4, [2], Random(1)), played(FOUR + NINES)
    assert signals.signal(0, bluff=True).act in set(GESTURES) - {signals.secret(0)}
    assert KempsCalled(2) not in watch(signals, hand, [2], 10)[1]
    signals.signal(0)
    assert KempsCalled(2) in watch(signals, hand, [2], 4)[1]


def test_opponents_sometimes_notice_and_cut():
    hand, cuts = played(FOUR + NINES), 0
    for seed in range(100):
        signals = GestureSignals(4, [1, 2, 3], Random(seed))
        signals.signal(0)
        moves = watch(signals, hand, [1, 2, 3], 4)[1]
        cuts += isinstance(next(m for m in moves if m.verb in ("cut", "kemps")), CutCalled)
    assert 5 < cuts < 40


@pytest.mark.parametrize("players", [4, 6, 8])
def test_paced_deals_end_in_calls_at_a_human_speed(players):
    luck, outcomes = Random(players), []
    for _ in range(5):
        hand = deal_hand(first_opening(GAME, players), luck)
        signals = GestureSignals(players, range(players), luck)
        for tick in range(2000):
            _, move = signals.tick(0.5, {seat: hand.deal.view(seat) for seat in range(players)})
            if move:
                assert tick >= 4
                make(hand, move)
            if hand.deal.ended:
                break
        outcomes.append(hand.deal.ended.outcome)
    assert outcomes.count("won") >= 3
