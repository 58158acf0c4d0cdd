"""The computer's poker: plain decisions, their reasons, and legal play in every variant."""

from random import Random

import pytest
from msgspec.structs import replace

from games.catalogue import POKER
from games.core.lookup import find_game
from games.core.sparring import deal_hand, first_opening, play_out
from games.handfile.files import played
from games.poker.drawing import kept


@pytest.mark.parametrize(
    ("cards", "lines", "line", "why"),
    [
        ("AS AH", "", "raise 6", "well ahead"),
        ("7S 2H", "call; raise 60", "fold", "Calling 58 to win 62 needs 48%"),
        ("AS AH", "call; all-in", "call", "Calling 98 to win 102 needs 49%."),
        # The same draw is worth a small bet, and not a huge one.
        ("9H 8H", "raise 10; call; board KH 5H 2C; bet 2", "call", "needs"),
        ("9H 8H", "raise 10; call; board KH 5H 2C; bet 90", "fold", "needs"),
    ],
)
def test_a_hint_weighs_the_hand_against_the_price(cards, lines, line, why):
    lines = lines.split("; ")
    head = ["game = holdem", "players = Ann, Ben", "stacks = 100, 100", f"Ben: holds {cards}"]
    deal = played("\n".join(head + lines).encode()).deals[0].deal
    hint = deal.game.hint(deal, 1, Random(0))
    assert hint.move.line(deal.names, named=False) == line
    assert why in hint.why


@pytest.mark.parametrize(
    ("name", "rules", "hand", "keeps"),
    [
        ("draw", {}, "9S 9H KD 4C 2S", "9S 9H"),
        ("draw", {}, "KH 9H 5H 2H 3C", "KH 9H 5H 2H"),
        ("draw", {}, "9S 8H 7D 6C KS", "9S 8H 7D 6C"),
        ("draw", {}, "9S 8H 7D 6C 5S", "9S 8H 7D 6C 5S"),
        ("draw", {"wild": "2"}, "2S 9H 9D KC 4S", "2S 9H 9D"),
        ("deuce-seven", {}, "2S 3H 4D 7C 7S", "2S 3H 4D 7C"),
        ("deuce-seven", {}, "2S 3H 4D 5C 6S", "2S 3H 4D 5C"),
        ("badugi", {}, "AS AH 2S 5D", "AH 2S 5D"),
    ],
)
def test_it_keeps_the_cards_that_a_player_would(name, rules, hand, keeps):
    game = find_game(name)
    evaluator = game.terms(first_opening(game, 2, rules).rules).evaluator
    assert set(kept(evaluator, tuple(hand.split()), True)) == set(keeps.split())


@pytest.mark.parametrize("name", POKER)
def test_it_plays_every_variant_and_limit_to_the_end(name):
    game, luck = find_game(name), Random(name)
    for limit in ("none", "pot", "fixed"):
        opening = replace(first_opening(game, 4, {"limit": limit}), stacks=(3, 20, 60, 200))
        hand = deal_hand(opening, luck)
        list(play_out(hand, lambda view, seat, luck: game.choose(view, seat, luck, True), luck))
        assert sum(hand.deal.net) == 0 < max(hand.deal.net)
