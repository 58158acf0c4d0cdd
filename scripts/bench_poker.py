"""Times `judge` on 2,000 hold'em hands beside PokerKit replaying them, as whole processes in turn.
scripts/bench runs it, and it runs alone, on a .phhs file of your own if you name one."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from msgspec.structs import replace

from games.core.lookup import find_game
from games.core.sparring import deal_hand, first_opening, play_out
from games.handfile.files import as_phh
from games.handfile.writing import write
from games.poker.bets import Folded, Raised

CASEKEEPER = str(Path(sys.executable).with_name("casekeeper"))
POKERKIT = """
import pokerkit, sys
for history in pokerkit.HandHistory.load_all(open(sys.argv[1], "rb")):
    for state in history:
        pass
"""


def tight(view, seat, luck):
    """Like people, it mostly folds before the flop and seldom raises twice."""
    first, *others = view.game.offers(view, seat)
    raises = [move for move in others if isinstance(move, Raised)]
    if raises and luck.random() < (0.05 if view.state.round.raises else 0.25):
        return raises[0]
    stays = luck.random() < (0.5 if view.state.street else 0.2)
    return others[0] if isinstance(first, Folded) and stays else first


def made_up(path: Path, hands: int = 2_000) -> Path:
    luck, opening = Random(1), first_opening(find_game("holdem"), 6, {"blinds": "50/100"})
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, hands + 1):
            hand = deal_hand(replace(opening, stacks=(10_000,) * 6), luck)
            list(play_out(hand, tight, luck))
            file.write(f"[{number}]\n{as_phh(write(hand))}\n")
    return path


def seconds(command: list[str]) -> float:
    """A whole process's processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def rows(given: str = "", runs: int = 3) -> Iterator[tuple[str, float, float, float]]:
    """The work, its time, the peer's time, and the time allowed."""
    with tempfile.TemporaryDirectory() as folder:
        file = given or str(made_up(Path(folder, "hands.phhs")))
        commands = [CASEKEEPER, "judge", "--json", file], [sys.executable, "-c", POKERKIT, file]
        rounds = [list(map(seconds, commands)) for _ in range(runs)]
    ours, peer = map(median, zip(*rounds, strict=True))
    yield "judge, hold'em hands / PokerKit", ours, peer, peer / 2


if __name__ == "__main__":
    for work, ours, peer, allowed in rows(*sys.argv[1:2]):
        verdict = "ok" if ours <= allowed else "MISS"
        print(f"{work:36}{ours:7.2f} s {peer:7.2f} s {ours / peer:6.2f}x  {verdict}")
