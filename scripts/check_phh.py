"""Judges every PHH file in a folder, and compares each hand with its `finishing_stacks`.

A record may split an odd chip in halves, which casekeeper gives whole, so half a chip is allowed.
"""

import sys
import tomllib
from collections import Counter
from decimal import Decimal
from pathlib import Path

from games.handfile.files import verdicts


def main(folder: Path) -> bool:
    tally = Counter()
    for path in sorted(folder.rglob("*.phh*")):
        tables = tomllib.loads(path.read_text("utf-8"), parse_float=Decimal)
        hands = list(tables.values()) if path.suffix == ".phhs" else [tables]
        judged = zip(hands, verdicts(path.read_bytes(), path.name), strict=True)
        for number, (hand, verdict) in enumerate(judged, 1):
            scale = 100 if getattr(verdict, "unit", 0) else 1
            nets = [Decimal(net) / scale for net in verdict.chips.values()]
            if verdict.reason or verdict.pot:
                outcome = "WRONG"
            elif "finishing_stacks" in hand:
                rows = zip(hand["starting_stacks"], nets, hand["finishing_stacks"], strict=True)
                gap = max(abs(start + net - end) for start, net, end in rows) * scale
                outcome = "exact" if not gap else "odd chip" if gap < 1 else "WRONG"
            else:
                outcome = "legal, with no stacks to compare"
            tally[outcome] += 1
            if outcome not in ("exact", "odd chip"):
                print(f"{path.name} {number}: {outcome}: {verdict.reason or ''}", *nets)
    print(f"{tally.total():,} hands:", ", ".join(f"{n:,} {kind}" for kind, n in tally.items()))
    return bool(tally) and not tally["WRONG"]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"Usage: check_phh.py FOLDER\n\n{__doc__}")
    sys.exit(not main(Path(sys.argv[1])))
