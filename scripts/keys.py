"""Counts the keys that a host presses to record a sample night, in the first release and now.

Both sets of lines are run, each into a book of its own, and must leave everyone with the same chips
after every part. Usage: scripts/keys.py OLD, where OLD is the first release's `casekeeper`.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eve", "Fay", "Gus"]
RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


class Part(NamedTuple):
    title: str
    before: list[str]
    after: list[str]


def spoil_five() -> Part:
    winners = ["Ann", "", "", "Eve", "Cy", "", "Gus", "Ben", "", "Dee", "", "Fay", "Ann", "Cy"]
    opening = "play spoil-five --real"
    return Part(
        "Spoil Five, 14 deals by their results",
        [opening, *(f"winner {name}" if name else "spoiled" for name in winners)],
        [opening, *(name.lower() or "sp" for name in winners)],
    )


def faro() -> list[Part]:
    """The first release ends a pack only when all its cards have been turned."""
    rounds = [("3 7 K 9 2 J", "4 3"), ("4 8 8 6 Q 5", "8 K"), ("2 9 A 7 10 3", "9 J")]
    before, after = ["quit", "play faro", "soda 5"], ["game faro", "5"]
    left = Counter(RANKS * 4) - Counter(["5"])
    standing: list[tuple[str, str]] = []
    for spots, turn in rounds:
        bets = list(zip(NAMES[:6], spots.split(), strict=True))
        before += [*(f"{name}: bet 5 on {spot}" for name, spot in bets), f"turn {turn}"]
        after += [", ".join(f"{name[0].lower()} 5 on {spot}" for name, spot in bets), turn]
        left -= Counter(turn.split())
        standing = [bet for bet in dict.fromkeys(standing + bets) if bet[1] not in turn.split()]
    cards = list(left.elements())
    ending = [f"{name}: lift {spot}" for name, spot in standing]
    ending += [f"turn {a} {b}" for a, b in zip(cards[:-1:2], cards[1::2], strict=True)]
    return [
        Part("Faro, three turns of six bets", before, after),
        Part("Faro, ending that pack", ending, ["stop"]),
    ]


def femkort() -> Part:
    tricks = [[f"{rank}{suit}" for rank in "A234567"] for suit in "SHDC"]
    tricks.append(["KS", "8S", "9S", "10S", "JS", "QS", "8H"])
    return Part(
        "Femkort, one deal card by card",
        ["quit", "play femkort", *(card for trick in tricks for card in trick)],
        ["game femkort", *map(" ".join, tricks)],
    )


def parts() -> list[Part]:
    return [
        spoil_five(),
        *faro(),
        femkort(),
        # The first release has no table for the rest, so the host works out who pays whom.
        Part(
            "Guts, two hands",
            [*(f"give {name} Ann 1" for name in NAMES[1:]), "give Ben Cy 7"],
            ["game pot --called Guts", "ante 1", "ann", "b m", "cy"],
        ),
        Part(
            "Blackjack, two rounds against Cy",
            [
                *(f"give Cy {name} 5" for name in ("Ann", "Dee", "Ben", "Eve", "Gus")),
                *(
                    f"give {name} Cy 5"
                    for name in ("Ben", "Eve", "Fay", "Gus", "Ann", "Dee", "Fay")
                ),
            ],
            [
                "game pot --called Blackjack banker=yes",
                "n a 5, b -5, d 5, e -5, f -5, g -5",
                "n a -5, b 5, d -5, e 5, f -5, g 5",
            ],
        ),
        Part(
            "Hold'em, an all-in with two side pots",
            ["give Eve Fay 60", "give Dee Fay 1", "give Ann Gus 10"],
            ["game holdem", "a 20 a 35 r 60 f f f c", "c c c c c c", "w f then g then a"],
        ),
    ]


class Night:
    def __init__(self, program: list[str], book: Path) -> None:
        self.command = [*program, "--book", str(book)]
        self.run(f"night open {' '.join(NAMES)} --chip 0.10")
        self.run("buy-in --all 200")

    def run(self, command: str, lines: list[str] | None = None) -> str:
        typed = "".join(f"{line}\n" for line in lines or ())
        ran = subprocess.run(
            [*self.command, *command.split()], input=typed, text=True, capture_output=True
        )
        if ran.returncode:
            sys.exit(f"`{command}` failed: {ran.stderr}")
        return ran.stdout

    def type(self, lines: list[str]) -> dict[str, int]:
        """Type the lines at the table, which is resumed for them, and give everyone's chips."""
        lines = [line for line in lines if line != "quit"]
        opens = lines[0].startswith("play ")
        self.run(lines[0] if opens else "play", lines[opens:])
        players = json.loads(self.run("status --json"))["players"]
        return {name: player["stack"] for name, player in players.items()}


def keys(lines: list[str]) -> int:
    """A key for each character, and one for Enter. Shift is free."""
    return sum(len(line) + 1 for line in lines)


def main(old: str) -> None:
    print("| Part | Keys before | Keys now | Lines before | Lines now |\n|---|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        then = Night([old], Path(folder, "before.db"))
        now = Night([sys.executable, "-m", "cli"], Path(folder, "after.db"))
        for title, before, after in parts():
            if (was := then.type(before)) != (has := now.type(after)):
                sys.exit(f"{title}: the chips differ. Before {was}, now {has}.")
            print(f"| {title} | {keys(before)} | {keys(after)} | {len(before)} | {len(after)} |")
        now.run("audit")
    before = [line for part in parts() for line in part.before]
    after = [line for part in parts() for line in part.after]
    print(f"| The night | {keys(before)} | {keys(after)} | {len(before)} | {len(after)} |")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
