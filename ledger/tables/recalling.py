"""A recollection of a hand, judged while it is still being told."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from games.betting.events import HandsRanked
from games.core.errors import Refusal
from games.core.events import Move
from games.core.moves import HandShown, MisdealCalled, SpoilNamed, WinnerNamed
from games.core.referee import begin, decide, seated
from games.handfile.judging import Verdict, judge
from games.handfile.reading import BadLine, read_file
from ledger.store.store import Store
from ledger.tables.pots import paid_pots
from ledger.tables.replays import replay
from ledger.tables.rulings import finished


@dataclass(frozen=True)
class Recalling:
    """`file` is `lines` as a hand file, and `faulty` is the one of them that the verdict blames.
    `awaits` is what the hand needs next, if it can go on. `winners` took a pot as remembered, and
    `differs` says whether the chips then come out otherwise than they now stand."""

    lines: list[str]
    file: str
    verdict: Verdict
    faulty: str | None
    awaits: str | None
    ended: bool
    winners: list[str]
    differs: bool


def recalling(store: Store, hand: int, lines: Sequence[str] | None = None) -> Recalling:
    """Judge remembered lines of a hand, and save nothing. With none, start from what was
    recorded, short of a result that the table only named."""
    version = finished(store, hand).hand.opening.version
    recorded = replay(store, hand)
    settings, _, play = recorded.file.partition("\n\n")
    if lines is None:
        rows = recorded.file.split("\n")
        named = WinnerNamed, SpoilNamed, HandsRanked, MisdealCalled
        moves = read_file(recorded.file, version)[1] if play.strip() else []
        lines = [rows[number - 1] for number, move in moves if not isinstance(move, named)]
    file = "\n".join([settings.rstrip("\n"), "", *lines, ""])
    verdict = judge(file, version)
    faulty = file.split("\n")[verdict.line - 1] if verdict.line else None
    awaits, ended, winners = None, False, list[str]()
    with suppress(Refusal, BadLine):
        if not faulty:
            awaits, winners = _played(file, version)
            ended = awaits is None
    now = recorded.result.now.values()
    differs = ended and [*verdict.chips.values()] != [*now][: len(verdict.chips)]
    return Recalling(list(lines), file, verdict, faulty, awaits, ended, winners, differs)


def _played(file: str, version: int) -> tuple[str | None, list[str]]:
    """What a legal file's deal waits for, and who has won its pots."""
    opening, lines = read_file(file, version)
    moves: list[Move] = [move for _, move in lines if move]
    holds = {move.seat: move.cards for move in moves if isinstance(move, HandShown)}
    run = begin(opening, holds=holds)
    deal, events = run.deal, list(run.events)
    for move in moves:
        if not (deal.ended or isinstance(move, HandShown)):
            run = decide(deal, seated(deal, move))
            deal, events = run.deal, events + run.events
    pots = paid_pots(events, len(deal.names))
    winners = dict.fromkeys(deal.names[seat] for pot in pots for seat in pot.shares)
    return None if deal.ended else deal.game.awaits(deal), list(winners)
