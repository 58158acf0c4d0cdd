"""Poker's rules, through hand files and dealt hands."""

from itertools import combinations, product
from random import Random

import pytest
from msgspec.structs import replace

from games.catalogue import POKER
from games.core.cards import PACK, UNKNOWN
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.lookup import find_game
from games.core.shuffle_events import SecretsRevealed
from games.core.sparring import deal_hand, first_opening, play_out
from games.handfile.files import played
from games.handfile.judging import judge
from games.handfile.writing import write
from games.poker.events import MuckReturned
from games.poker.ranking import ACE_TO_FIVE, BADUGI, DEUCE_TO_SEVEN, EIGHT_OR_BETTER, HIGH
from ledger import Book
from tests.games.playing import say


def file(lines, game="holdem", players="Ann, Ben, Cy", stacks="100, 100, 100", **rules):
    settings = {"game": game, "players": players, "stacks": stacks, **rules}
    head = [f"{key.replace('_', '-')} = {value}" for key, value in settings.items()]
    return "\n".join(head + lines.split("; "))


def chips(lines, **settings):
    verdict = judge(file(lines, **settings))
    assert verdict.reason is None
    return list(verdict.chips.values())


@pytest.mark.parametrize(
    ("lines", "settings", "reason"),
    [
        ("Ann: call", {}, "It is not Ann's turn: Cy to act."),
        ("check", {}, "Cy may fold, call 2 or raise to a total of 4 to 100."),
        (
            "raise 10; raise 17",
            {},
            "17 is too little. Ann may fold, call 9 or raise to a total of 18",
        ),
        ("raise 101", {}, "101 is too much"),
        ("bet 10", {}, "say `raise` and the total"),
        ("raise 8", {"limit": "pot"}, "raise to a total of 4 to 7."),
        ("all-in", {"limit": "pot"}, "100 is over the limit"),
        ("raise; raise; raise; raise; raise", {"limit": "fixed"}, "capped at 4"),
        ("raise 10; all-in; call; raise 40", {"stacks": "15, 99, 99"}, "does not reopen"),
        ("call; call; check; check; all-in; call; raise 9", {"stacks": "99, 3, 99"}, "not reopen"),
        ("raise 7", {"straddle": "yes"}, "raise to a total of 8 to 100"),
        ("call; call; check; board AH KH QH JH", {}, "has 3 cards to name, not 4"),
        ("call; call; check; board AH KH QH; bet 2; call; call; turn KH", {}, "seen already"),
        ("Ann: shows AH AD", {}, "The betting is not over"),
        ("fold; winner Cy", {}, "Cy is out of this hand"),
        ("all-in; call; winner Cy", {}, "Ben must first call or fold"),
        ("all-in; all-in; call; winner Cy", {"stacks": "50, 50, 9"}, "Who wins the 82 in pot 2"),
        ("Ann: check", {"game": "stud"}, "The bring-in comes first"),
        (
            "Ann: gets 2D; Ben: gets 2C; Cy: gets AS; Ann: bring-in",
            {"game": "stud"},
            "Ben to bring",
        ),
        (
            "Ann: gets KD; Ben: gets KS; Cy: gets AS; Ann: bring-in",
            {"game": "razz"},
            "Ben to bring",
        ),
        ("call; call; check; bet 2", {"game": "draw"}, "Nobody can bet now: Ann to draw."),
        (
            "fold; all-in; call; board 2C 7D 9H JS 3S; Ann: shows AH AD; Ben: shows KH ??; "
            "Ben: shows KH KD; winner Ben",
            {},
            "This deal has ended",
        ),
        (
            "all-in; call; call; board 2C 7D 9H JS 3S; Ann: shows AH AD; Ben: shows KH KD; "
            "winner Ben",
            {},
            "The known cards say otherwise: Ann has a pair of aces",
        ),
    ],
)
def test_an_illegal_line_is_refused_with_what_was_allowed(lines, settings, reason):
    text = file(lines, **settings)
    verdict = judge(text)
    assert (verdict.verdict, verdict.line) == ("illegal", text.count("\n") + 1)
    assert reason in verdict.reason


ALL_IN = "all-in; all-in; all-in"
CHECKED_DOWN = "call; call; check" + "; check" * 9


@pytest.mark.parametrize(
    ("lines", "settings", "expected"),
    [
        ("raise 50; fold; fold", {}, [-1, -2, 3]),
        (
            "Ben: call; Ann: check; Ann: bet 4; fold",
            {"players": "Ann, Ben", "stacks": "9, 9"},
            [2, -2],
        ),
        (f"{ALL_IN}; winner Cy then Ben", {"stacks": "80, 50, 10"}, [-50, 30, 20]),
        (f"{ALL_IN}; Ann: muck; Ben: muck", {"stacks": "80, 50, 10"}, [-50, 30, 20]),
        # A raise that covers everyone may be small.
        ("raise 3; call; call; winner Ann", {"stacks": "3, 3, 50"}, [6, -3, -3]),
        # Two short all-ins make a full raise, and reopen the betting.
        (
            "raise 10; all-in; all-in; call; call; Cy: raise 40",
            {"players": "Ann, Ben, Cy, Dee, Eli", "stacks": "99, 99, 99, 14, 18"},
            [-18, -18, -40, -14, -18],
        ),
        # A short big blind is called in full.
        ("call; call; winner Ben then Cy", {"stacks": "50, 3, 50", "blinds": "5/10"}, [-10, 6, 4]),
        # The table's ante is in the main pot, whoever is short.
        ("all-in; fold; winner Cy", {"stacks": "9, 9, 1", "big_blind_ante": "5"}, [-1, -6, 7]),
        ("call; call; fold; winner Ann", {"straddle": "yes"}, [8, -4, -4]),
        (f"{CHECKED_DOWN}; winner Cy, Ann", {"ante": 1}, [2, -3, 1]),
        (f"{CHECKED_DOWN}; low Ann; winner Cy", {"game": "omaha-8", "ante": 1}, [1, -3, 2]),
        (
            f"{ALL_IN}; flop 2C 7D 9H; turn 2C 7D 9H JS; river 3S; Ann: shows AH AD; "
            "Ben: holds 7H 7C; Cy: muck",
            {},
            [-100, 200, -100],
        ),
        (
            "fold; call; check; discard 2; stand pat; check; check; "
            "Ann: shows 2C 2D AH AS 9C; Ben: shows 9H 10H JH QH 3H",
            {"game": "draw", "wild": "2"},
            [2, -2, 0],
        ),
        ("all-in 35; call; fold; winner Cy", {"chips": "real", "stacks": "9, 9, 9"}, [-35, -2, 37]),
        ("Ben: bring-in; complete; fold; fold", {"game": "stud"}, [-1, -2, 3]),
    ],
)
def test_chips_go_where_they_should(lines, settings, expected):
    assert chips(lines, **settings) == expected


def test_each_pot_is_told_with_its_reason_and_the_winning_cards_are_marked():
    lines = f"Ann: holds AH KD; Ben: holds AC QD; Cy: holds 9D 3C; {ALL_IN}; board AS 9H 9C 4D 2S"
    (hand,) = played(file(lines, stacks="50, 50, 10").encode()).deals
    main, side = hand.story(None)[-2:]
    assert main.endswith("Cy has three of a kind, nines; Ann has two pair, aces and nines.")
    assert side.endswith(
        "both have two pair, aces and nines; Ann's king plays against Ben's queen."
    )
    areas = hand.deal.game.scene(hand.deal.view(NOBODY)).areas
    marked = {spot.cards[0] for area in areas for spot in area.rows[0] if spot.marked}
    assert marked == {"9D", "9H", "9C", "AS", "4D"}


@pytest.mark.parametrize("ranking", [HIGH, ACE_TO_FIVE, EIGHT_OR_BETTER, DEUCE_TO_SEVEN, BADUGI])
def test_wild_cards_are_worth_the_best_cards_that_they_could_be(ranking):
    luck = Random(1)
    for wilds in (1,) * 30 + (2,) * 2:
        natural = luck.sample(luck.choice([PACK, PACK[:20]]), ranking.size - wilds)
        others = combinations([card for card in PACK if card not in natural], wilds)
        best = max(ranking.worth([*natural, *cards]) for cards in others)
        assert ranking.worth(natural, wilds) == best, natural


def test_five_of_a_kind_beats_a_royal_flush():
    assert HIGH.worth(["3S", "3H", "3D", "3C"], 1) > HIGH.worth(["AS", "KS", "QS", "JS", "10S"])


def stay_and_draw_all(view, seat, luck):
    offers = view.game.offers(view, seat)
    return offers[-1] if view.state.drawing else offers[offers[0].verb == "fold"]


@pytest.mark.parametrize("name", POKER)
def test_a_full_table_plays_to_the_end_and_mucked_cards_stay_hidden(name):
    game, luck = find_game(name), Random(name)
    hand = deal_hand(first_opening(game, game.players[-1]), luck)
    list(play_out(hand, stay_and_draw_all, luck))
    deal = hand.deal
    assert list(judge(write(hand)).chips.values()) == list(deal.net)
    assert list(judge(write(hand, NOBODY)).chips.values()) == list(deal.net)
    assert any(isinstance(e, MuckReturned) for e in hand.events) == game.streets[-1].draw
    assert deal.state.mucked and not any(isinstance(e, SecretsRevealed) for e in hand.events)
    for seat in deal.state.mucked:
        (last, *_) = (each.hand(seat) for each in reversed(hand.deals) if each.hand(seat))
        seen = {card for cards in deal.view(NOBODY).zones.values() for card in cards}
        assert seen.isdisjoint(last) and UNKNOWN not in last


def test_the_slider_runs_from_the_least_raise_to_the_stack():
    opening = first_opening(find_game("holdem"), 3, {"blinds": "5/10"})
    view = deal_hand(replace(opening, stacks=(200,) * 3), Random(1)).deal.view(0)
    fold, call, more = view.game.controls(view, 0)
    assert (fold.line, call.label, more.example) == ("fold", "Call 10", "raise 20")
    assert (more.amount.most, dict(more.amount.marks)) == (
        200,
        {"Half pot": 22, "Pot": 35, "All in": 200},
    )


NAMES = ("Ann", "Ben", "Cy", "Dee", "Eli")


@pytest.fixture
def table():
    with Book(":memory:", create=True) as book:
        book.open_night(NAMES, buy_in=500)
        book.buy_in(None)
        yield book.open_table("holdem", NAMES[:4], real=True, chips="book", dealer="Dee")


def blinds(table):
    """Play a hand, and say who paid each blind."""
    table.deal()
    view = table.look().view()
    paid = {kind: [] for kind in (1, 2)}
    for name, net in zip(view.names, view.net, strict=True):
        paid.get(-net, []).append(name)
    while table.look().live:
        table.play("fold")
    return " ".join(paid[1]) + "/" + " ".join(paid[2])


def test_the_big_blind_moves_on_as_people_come_and_go(table):
    assert [blinds(table), blinds(table)] == ["Ann/Ben", "Ben/Cy"]
    table.leave("Dee")
    assert blinds(table) == "Cy/Ann"
    table.join("Dee")
    assert blinds(table) == "Ann/Ben Dee", "Dee was away when it passed her"
    table.join("Eli")
    assert [blinds(table) for _ in range(3)] == ["Ben/Cy", "Cy/Dee", "Dee/Eli"]


def test_someone_with_no_chips_is_dealt_out(table):
    for line in ("fold", "fold", "all-in", "call", "winner Ben"):
        table.play(line)
    assert [blinds(table) for _ in range(4)] == ["Ben/Cy", "Cy/Dee", "Dee/Ben", "Ben/Cy"]


@pytest.mark.parametrize(("hands", "leavers"), list(product((1, 2), combinations(NAMES[:4], 2))))
def test_nobody_pays_the_big_blind_twice_running_when_two_are_left(table, hands, leavers):
    last = [blinds(table) for _ in range(hands)][-1].partition("/")[2]
    for name in leavers:
        table.leave(name)
    order = [name for name in (NAMES[:4] * 2)[NAMES.index(last) + 1 :] if name not in leavers]
    assert [blinds(table), blinds(table)] == [f"{order[1]}/{order[0]}", f"{order[0]}/{order[1]}"]


def test_the_deal_passes_over_someone_with_no_chips():
    (hand,) = played(file("Ben: bring-in; fold", game="stud", stacks="0, 9, 9").encode()).deals
    assert hand.deal.ended.dealer == 1


@pytest.mark.parametrize("before", ["Ann: fold", "Ann: all-in; call; call; Ann: holds 2C 9H"])
def test_a_table_refuses_a_holds_line_that_a_file_would(before):
    (hand,) = played(file("Cy: bring-in", game="stud", limit="none").encode()).deals
    say(hand, before)
    with pytest.raises(Refusal):
        hand.decide(hand.read("Ann: holds 2C 3C"))


def test_large_amounts_are_read_and_labelled_with_commas():
    text = file("raise 2,500; fold", stacks="9000, 9000, 9000", blinds="500/1,000")
    (hand,) = played(text.encode()).deals
    assert hand.deal.game.controls(hand.deal.view(1), 1)[1].label == "Call 1,500"
