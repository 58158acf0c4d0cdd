"""PokerKit as an outside referee. scripts/referee_poker.py does the same at length."""

import runpy
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random

import pokerkit

from games.core.lookup import find_game
from games.handfile.phh.reading import CODES, SPELT

check = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "referee_poker.py"))["check"]


def test_hands_agree_in_all_three_directions():
    outcomes = Counter(each for seed in range(2 * len(CODES)) for each in check(seed))
    assert not [outcome for _, outcome in outcomes if outcome.startswith("WRONG")]
    same = [count for (_, outcome), count in outcomes.items() if outcome == "same"]
    assert len(same) == 3 and min(same) > len(CODES)


def test_every_ranking_orders_hands_as_pokerkit_does():
    luck = Random(1)
    for code, (name, _, _) in CODES.items():
        game = find_game(name)
        evaluator = game.terms({"limit": "none", "blinds": [1, 2], "draws": 1}).evaluator
        own = sum(street.down + street.up for street in game.streets)
        size = own + sum(street.board for street in game.streets)
        kinds = pokerkit.HandHistory.game_types[code].hand_types
        # A few ranks or a few suits make the rare hands common.
        low = [card for card in game.cards if card[0] in "A23456789"]
        packs = [game.cards, low, low[::2], low[:14]]
        for ranking, kind in zip(evaluator.rankings, kinds, strict=True):
            hands = []
            for _ in range(30):
                cards = luck.sample(luck.choice(packs), size)
                spelt = ("".join(map(SPELT.get, part)) for part in (cards[:own], cards[own:]))
                ours = evaluator.worth(ranking, cards[:own], cards[own:])
                theirs = kind.from_game_or_none(*spelt)
                assert bool(ours) == (theirs is not None)
                hands += [(ours, theirs)] if ours else []
            hands.sort(key=lambda pair: pair[0])
            for (ours, theirs), (better, their_better) in pairwise(hands):
                assert theirs == their_better if ours == better else theirs < their_better
