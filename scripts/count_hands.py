"""Ranks all 2,598,960 five-card hands, and compares the count of each kind with the known one."""

import sys
from collections import Counter
from itertools import combinations

from games.core.cards import PACK
from games.poker.ranking import HIGH

KNOWN = {
    "high card": 1_302_540,
    "a pair": 1_098_240,
    "two pair": 123_552,
    "three of a kind": 54_912,
    "straight": 10_200,
    "flush": 5_108,
    "full house": 3_744,
    "four of a kind": 624,
    "straight flush": 40,
}
DIFFERENT_WORTHS = 7_462


def main() -> bool:
    worths = Counter(map(HIGH.worth, combinations(PACK, 5)))
    found = [
        sum(n for worth, n in worths.items() if worth[0] == kind) for kind in range(len(KNOWN))
    ]
    for (name, known), count in zip(KNOWN.items(), found, strict=True):
        print(f"{name:18}{count:10,}{known:10,}")
    print(f"{'different worths':18}{len(worths):10,}{DIFFERENT_WORTHS:10,}")
    return found == list(KNOWN.values()) and len(worths) == DIFFERENT_WORTHS


if __name__ == "__main__":
    sys.exit(not main())
