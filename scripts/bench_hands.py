"""Times the costliest hand files known, each beside a tenth of itself, and play with real cards
likewise. scripts/bench runs it, and it runs alone."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from games.core.cards import PACK, RANKS
from games.core.hand import Hand
from games.core.referee import begin
from games.handfile.judging import judge
from games.handfile.reading import LARGEST_FILE, MOST_DEALS, MOST_LINES, read_file

NAMES = "ABCDEFGHIJKLMNOPQRST"
NEXT = "misdeal\n---\n"


def settings(game: str, players: int, more: str = "") -> str:
    return f"game = {game}\nplayers = {', '.join(NAMES[:players])}\n{more}\n"


def lines(words: str) -> str:
    return words.replace(" ", "\n") + "\n"


def last_turn() -> str:
    """Faro with three cards left, every bet down, and a bank that must be checked each time."""
    spots = (*RANKS, *map(" ".join, permutations("QKA")))
    return (
        settings("faro", 20, f"stacks = {'9999999 ' * 19}400")
        + f"soda {PACK[0]}\n"
        + "".join(f"turn {PACK[at]} {PACK[at + 1]}\n" for at in range(1, 49, 2))
        + "".join(f"{name}:bet 1 on {spot}\n" for name in NAMES[:19] for spot in spots)
    )


# The start of each file, and the lines that it repeats.
FILES = {
    "kemps": (settings("kemps", 8, "grid 2C 9H 9S KD"), "A:swap 5H for 9H\nA:swap 9H for 5H\n"),
    "faro": (last_turn(), "A:move 7 to 8\nA:move 8 to 7\n"),
    "femkort": (settings("femkort", 8), lines("2H 3H 4H 5H 6H 7H 8H 9H") + NEXT),
    "spoil-five": (settings("spoil-five", 8), "turn 2C\n" + lines("2H 3H 4H 5H 6H 7H 8H") + NEXT),
    "thirteen": (
        settings("thirteen", 4, "instant-wins = no"),
        "A:" + "".join(f"{rank}{suit}\n" for rank in RANKS[1:-1] for suit in "SCDH") + NEXT,
    ),
    "carousel": (settings("carousel", 5), "".join(f"draw {card}\n" for card in PACK) + NEXT),
    "trash": (settings("trash", 2, "draw KH"), "take\n"),
}
# Deals with real cards that can go on and on, with a card learnt or shown at every line.
TABLES = {
    "kemps": (
        settings("kemps", 4, "grid 2C 9H 9S KD"),
        "A:swap 5H for 9H\nA:swap 9H for 5H\n",
    ),
    "femkort": (settings("femkort", 4, lines("2H 3H 4H 5H")), "A:holds 2H 2C 3C ?? ??\n"),
}


def play(text: str) -> None:
    """Play the lines one by one as a table does, with hindsight after each."""
    opening, moves = read_file(text)
    hand = Hand(opening)
    for event in begin(opening).events:
        hand.add(event)
    for _, move in moves:
        assert move
        for event in hand.decide(hand.read(move.line(opening.names))):
            hand.add(event)


def judge_whole(text: str) -> None:
    verdict = judge(text)
    assert verdict.verdict in ("legal", "unverifiable"), verdict


def seconds(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def tenfold(work: Callable[[str], None], start: str, loop: str, times: int) -> tuple[float, float]:
    """Processor time for so many repeats, and the mean of five runs of a tenth as many."""
    short = partial(work, start + loop * (times // 10))
    before = seconds(short) + seconds(short)
    whole = seconds(partial(work, start + loop * times))
    return whole, (before + sum(seconds(short) for _ in range(3))) / 5


def rows() -> Iterator[tuple[str, float, float, float]]:
    """The work, its time, the time of a tenth of it, and the time allowed."""
    for game, (start, loop) in FILES.items():
        times = min(
            (LARGEST_FILE - len(start)) // len(loop),
            (MOST_LINES - start.count("\n")) // loop.count("\n"),
            MOST_DEALS if NEXT in loop else MOST_LINES,
        )
        whole, tenth = tenfold(judge_whole, start, loop, times)
        yield f"judge, longest {game} / tenth", whole, tenth, min(12 * tenth, 20)
    for game, (start, loop) in TABLES.items():
        whole, tenth = tenfold(play, start, loop, 10_000)
        yield f"real cards, {game} / tenth", whole, tenth, 12 * tenth


if __name__ == "__main__":
    for work, whole, tenth, allowed in rows():
        verdict = "ok" if whole <= allowed else "MISS"
        print(
            f"{work:36}{whole:7.2f} s {tenth:7.2f} s {whole / tenth:6.1f}x  {verdict}", flush=True
        )
