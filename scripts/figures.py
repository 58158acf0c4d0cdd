"""Deals many hands through the real shuffle and rules, and compares them with known figures. That
catches a wrong shuffle, deal or payout which single examples miss.

Usage: scripts/figures.py [DEALS]. Exits 1 if a figure is off by more than four standard errors
and the known figure's own uncertainty.
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any

from games.core.cards import rank
from games.core.deal import Deal
from games.core.events import Move
from games.core.hand import Hand
from games.core.lookup import find_game
from games.core.sparring import deal_hand, first_opening, play_out
from games.faro.events import CardsTurned


def never_robbing(view: Deal[Any], seat: int, luck: Random) -> Move:
    return luck.choice([move for move in view.game.offers(view, seat) if move.verb != "rob"])


def played(name: str, players: int, luck: Random) -> Deal[Any]:
    hand = deal_hand(first_opening(find_game(name), players), luck)
    list(play_out(hand, never_robbing, luck))
    return hand.deal


def spoiled(players: int, luck: Random) -> float:
    return max(played("spoil-five", players, luck).state.won) < 3


def fourth_trick_wins(players: int, luck: Random) -> float:
    state = played("femkort", players, luck).state
    return bool(state.past[4][0][0] == state.leader)


def won_at_once(players: int, luck: Random) -> float:
    return deal_hand(first_opening(find_game("thirteen"), players), luck).deal.ended is not None


def four_twos(players: int, luck: Random) -> float:
    hand = deal_hand(first_opening(find_game("thirteen"), players), luck)
    dealt = hand.deal.known.values()
    return fmean([rank(card) for card in cards].count("2") == 4 for cards in dealt)


def say(hand: Hand, line: str) -> None:
    for event in hand.decide(hand.read(line)):
        hand.add(event)


def edge_on_high(players: int, luck: Random) -> float:
    hand = deal_hand(first_opening(find_game("faro"), players), luck)
    for _ in range(25):
        say(hand, "bet 2 on high")
        say(hand, "turn")
    return hand.deal.net[0] / 50


def splits(players: int, luck: Random) -> float:
    hand = deal_hand(first_opening(find_game("faro"), players), luck)
    for _ in range(25):
        say(hand, "turn")
    turns = [event.cards for event in hand.events if isinstance(event, CardsTurned)]
    return sum(rank(first) == rank(second) for first, second in turns)


# What is measured, with how many players; the known figure, and how uncertain that is itself.
FIGURES: list[tuple[Callable[[int, Random], float], int, float, float]] = [
    (splits, 2, 25 / 17, 0),
    (edge_on_high, 2, 1 / 34, 0),
    (four_twos, 4, 11 / 4165, 0),
    (won_at_once, 4, 0.012837, 0),
    *((spoiled, n, p, 0.003) for n, p in ((3, 0.263), (4, 0.469), (6, 0.692), (10, 0.850))),
    *((fourth_trick_wins, n, p, 0.002) for n, p in ((2, 0.884), (4, 0.680), (8, 0.464))),
]


def check(figure: int, deals: int) -> tuple[bool, str]:
    measure, players, known, slack = FIGURES[figure]
    luck = Random(figure)
    samples = [float(measure(players, luck)) for _ in range(deals)]
    found, error = fmean(samples), stdev(samples) / sqrt(deals)
    agrees = abs(found - known) <= 4 * error + slack
    name = f"{measure.__name__.replace('_', ' ')}, {players} players"
    return (
        agrees,
        f"{name:30} {found:.4f} ± {error:.4f}, known {known:.4f}{'' if agrees else ' OFF'}",
    )


if __name__ == "__main__":
    deals = int(sys.argv[1]) if sys.argv[1:] else 20_000
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(check, range(len(FIGURES)), [deals] * len(FIGURES)))
    print(*(line for _, line in results), sep="\n")
    sys.exit(0 if all(agrees for agrees, _ in results) else 1)
