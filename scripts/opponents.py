"""Measures the computer players against players who choose legal moves at random.

Usage: scripts/opponents.py [POTS]. The computer takes each seat in turn (in Kemps, with a computer
partner). Hold'em is measured by poker_opponents.py, with ten hands for each pot.
Exits 1 if a target is missed, or a move takes 0.3 s.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any

from msgspec.structs import replace
from poker_opponents import measure

from games.core.deal import POT, Deal
from games.core.events import Move, PotWon
from games.core.lookup import find_game
from games.core.referee import next_opening
from games.core.sparring import at_random, deal_hand, first_opening, play_out

# Players, the share of pots to reach, and how many of the pots asked for are played.
TRIALS = {
    "femkort": (4, 0.375, 1),
    "spoil-five": (4, 0.375, 1),
    "thirteen": (4, 0.5, 1),
    "carousel": (2, 0.9, 0.1),
    "kemps": (4, 0.9, 0.1),
    "trash": (2, 0.5, 0.2),
}


class Computer:
    """Plays its own seats, and leaves the others to chance."""

    def __init__(self, seats: set[int]) -> None:
        self.seats = seats
        self.slowest = 0.0

    def __call__(self, view: Deal[Any], seat: int, luck: Random) -> Move | None:
        if seat not in self.seats:
            return at_random(view, seat, luck)
        start = time.process_time()
        move = view.game.choose(view, seat, luck, False)
        self.slowest = max(self.slowest, time.process_time() - start)
        return move


def play_for_a_pot(name: str, number: int) -> tuple[float, float]:
    """The computer's share of one pot, and its slowest move."""
    game, players, luck = find_game(name), TRIALS[name][0], Random(f"{name} {number}")
    seat = number % players
    computer = Computer({seat, (seat + 2) % players} if game.has_partners else {seat})
    opening = first_opening(game, players)
    while True:
        hand = deal_hand(opening, luck)
        list(play_out(hand, computer, luck))
        if won := [event for event in hand.events if isinstance(event, PotWon)]:
            ours = sum(event.chips for event in won if event.seat in computer.seats)
            return ours / sum(event.chips for event in won), computer.slowest
        opening = next_opening(hand.deal)


def play_a_pack(number: int) -> tuple[list[tuple[int, int]], float]:
    """What the computer and a random player each staked and won at Faro, and the slowest move."""
    luck, seats = Random(f"faro {number}"), (1 + number % 2, 2 - number % 2)
    computer = Computer({0, seats[0]})
    hand = deal_hand(first_opening(find_game("faro"), 3), luck)
    list(play_out(hand, computer, luck))
    paid = [p for e, deal in zip(hand.events, hand.deals, strict=False) for p in e.payments(deal)]
    staked = [sum(p.chips for p in paid if (p.payer, p.payee) == (seat, POT)) for seat in seats]
    return [(staked[i], hand.deal.net[seat]) for i, seat in enumerate(seats)], computer.slowest


def play_in_between(number: int) -> tuple[float, float]:
    """The computer's mean winnings over the four seats of one deal, and its slowest move."""
    opening = replace(first_opening(find_game("in-between"), 4), stacks=(100,) * 4)
    won, slowest = 0.0, 0.0
    for seat in range(4):
        hand, computer = deal_hand(opening, Random(f"in-between {number}")), Computer({seat})
        list(play_out(hand, computer, Random(f"bets {number} {seat}")))
        # What is left in the pot rides, and is everyone's alike.
        won += hand.deal.net[seat] + hand.deal.pot / 4
        slowest = max(slowest, computer.slowest)
    return won / 4, slowest


def measure_in_between(pool: ProcessPoolExecutor, deals: int) -> bool:
    won, times = zip(*pool.map(play_in_between, range(deals), chunksize=20), strict=True)
    error = 1.96 * stdev(won) / sqrt(deals)
    print(
        f"in-between 4 players, {4 * deals:5} deals: won {fmean(won):+.2f} ± {error:.2f} chips a "
        f"deal; slowest move {max(times):.3f} s"
    )
    return fmean(won) > error and max(times) < 0.3


def wilson(share: float, trials: int) -> tuple[float, float]:
    """The 95% interval of a proportion, which stays sound near 100%."""
    z2 = 1.96**2 / trials
    middle, half = share + z2 / 2, sqrt(z2 * (share * (1 - share) + z2 / 4))
    return (middle - half) / (1 + z2), (middle + half) / (1 + z2)


def main(pots: int) -> bool:
    good = True
    with ProcessPoolExecutor() as pool:
        for name, (players, target, part) in TRIALS.items():
            count = max(players, int(pots * part))
            shares, times = zip(
                *pool.map(play_for_a_pot, [name] * count, range(count)), strict=True
            )
            low, high = wilson(share := fmean(shares), count)
            good &= share >= target and max(times) < 0.3
            print(
                f"{name:10} {players} players, {count:5} pots: won {share:.1%} ({low:.1%} to "
                f"{high:.1%}), target {target:.1%}; slowest move {max(times):.3f} s",
                flush=True,
            )
        good &= measure_in_between(pool, max(2, pots // 4))
        good &= measure(pool, max(12, 10 * pots))
        packs, times = zip(*pool.map(play_a_pack, range(pots), chunksize=20), strict=True)
    for who, results in zip(("computer", "random"), zip(*packs, strict=True), strict=True):
        stake, nets = fmean(staked for staked, _ in results), [net for _, net in results]
        error = 1.96 * stdev(nets) / sqrt(pots) / stake
        print(
            f"faro       {pots} packs: {who} won {fmean(nets) / stake:+.1%} ± {error:.1%} of stakes"
        )
    print(f"faro       slowest move {max(times):.3f} s")
    return good and max(times) < 0.3


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 2000) else 1)
