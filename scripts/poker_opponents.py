"""Measures the computer at no-limit hold'em, against players who always call and tight ones.

Every hand starts with 100 big blinds each. Each deal is played once with the computer in each seat,
so that it holds all the good and bad cards in turn, and an interval is taken over whole deals.
scripts/opponents.py runs this too. Exits 1 unless every interval is above zero.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil, sqrt
from random import Random
from statistics import fmean, stdev

from msgspec.structs import replace

from games.betting.limits import may_raise, pot_raise
from games.betting.rounds import to_call
from games.core.lookup import find_game
from games.core.sparring import deal_hand, first_opening, play_out
from games.poker.bets import BetMade, Called, Checked, Folded, Raised
from games.poker.ranking import ACE, HIGH
from games.poker.state import BOARD

BIG_BLIND, STACK = 2, 200
WEAK, FAIR, GOOD, GREAT = range(4)


def always_calls(view, seat, luck):
    return Called(seat) if to_call(view, seat) else Checked(seat)


def chen(cards):
    """Bill Chen's points for two cards: 20 for aces, 12 for a suited ace and king, 7 for sevens."""
    low, high = sorted(HIGH.heights[card] for card in cards)
    points = {ACE: 10, 13: 8, 12: 7, 11: 6}.get(high, high / 2)
    if low == high:
        return max(5, 2 * points)
    gap = high - low - 1
    points += 2 * (cards[0][-1] == cards[1][-1]) - (0, 1, 2, 4, 5)[min(gap, 4)]
    return ceil(points + (gap < 2 and high < 12))


def made(own, board):
    """Two steps better than the board is great, top pair good, and a lesser pair or a draw fair."""
    kind, shared = HIGH.worth(own + board)[0], HIGH.worth(board)[0]
    mine, theirs = ([HIGH.heights[card] for card in cards] for cards in (own, board))
    if kind > shared + 1 and (not shared or kind > shared + 2 or kind > 3):
        return GREAT
    paired = [height for height in mine if (mine + theirs).count(height) > 1]
    if paired:
        return GOOD if max(paired) >= max(theirs) or kind > 2 else FAIR
    suits, heights = [card[-1] for card in own + board], {*mine, *theirs}
    flush = any(suits.count(card[-1]) == 4 for card in own)
    straight = any(heights >= set(range(low, low + 4)) for low in range(2, 11))
    return FAIR if len(board) < 5 and (flush or straight) else WEAK


def tight(view, seat, luck):
    """Raises good cards, more of them in late position, and folds bad ones. It never bluffs."""
    now, own, owed = view.state.round, view.hand(seat), to_call(view, seat)
    if view.state.street:
        hand = made(own, view.cards(BOARD))
        raises = hand >= (GREAT if owed else GOOD) and now.raises < 2
        price = owed / (view.pot + owed)
        calls = hand == GREAT or price <= (0, 0.3, 0.4 if now.raises < 2 else 0.25)[hand]
    else:
        opens = min(9, 3 + len(now.waiting))
        raises = chen(own) >= (opens, 12, 16)[min(now.raises, 2)]
        calls = chen(own) >= (opens, 8 if len(view.names) > 2 else 6, 10, 14)[min(now.raises, 3)]
    if raises and (may := may_raise(view, seat, "none")):
        to = pot_raise(view, seat, 66 if view.state.street else 100)
        return (Raised if now.highest else BetMade)(seat, min(max(to, may.least), may.most))
    return Folded(seat) if owed and not calls else always_calls(view, seat, luck)


def play_a_deal(rival, players, number):
    """The computer's mean winnings over the seats, in big blinds, and the time of each move."""
    game, times, won = find_game("holdem"), [], 0
    opening = replace(first_opening(game, players), stacks=(STACK,) * players)

    def player(ours, view, seat, luck):
        if seat != ours:
            return rival(view, seat, luck)
        start = time.process_time()
        move = game.choose(view, seat, luck, False)
        times.append(time.process_time() - start)
        return move

    for seat in range(players):
        hand = deal_hand(opening, Random(f"cards {number}"))
        list(play_out(hand, partial(player, seat), Random(f"moves {number} {seat}")))
        won += hand.deal.net[seat]
    return won / players / BIG_BLIND, times


def measure(pool, hands=20_000, first=0, players=2):
    good = True
    for rival in (always_calls, tight):
        deals = range(first, first + ceil(hands / players))
        played = pool.map(partial(play_a_deal, rival, players), deals, chunksize=50)
        results, timed = zip(*played, strict=True)
        mean, error = 100 * fmean(results), 196 * stdev(results) / sqrt(len(deals))
        times = [each for some in timed for each in some]
        good &= mean > error and max(times) < 0.3
        print(
            f"holdem     {players} players, {len(deals) * players} hands, {rival.__name__}: won "
            f"{mean:+.0f} ({mean - error:+.0f} to {mean + error:+.0f}) big blinds in 100 hands; "
            f"mean move {1000 * fmean(times):.1f} ms, slowest {max(times):.3f} s",
            flush=True,
        )
    return good


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=20_000, help="hands in each match")
    parser.add_argument("--first", type=int, default=0, help="the first seed; tune from 1000000")
    parser.add_argument("--players", type=int, default=2, help="seats at the table")
    parser.add_argument("--jobs", type=int, help="processes; one for each core if left out")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        sys.exit(not measure(pool, options.hands, options.first, options.players))
