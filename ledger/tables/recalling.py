"""A recollection of a hand, judged while it is still being told."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.betting.events import HandsRanked
from games.core.hand import Hand
from games.core.moves import MisdealCalled, SpoilNamed, WinnerNamed
from games.core.referee import begin
from games.handfile.judging import Verdict, judge
from games.handfile.reading import read_file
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
    opening, moves = read_file(recorded.file, version)
    if lines is None:
        rows = recorded.file.split("\n")
        named = WinnerNamed, SpoilNamed, HandsRanked, MisdealCalled
        lines = [rows[number - 1] for number, move in moves if not isinstance(move, named)]
    settings = recorded.file.partition("\n\n")[0].rstrip("\n")
    file, deals = "\n".join([settings, "", *lines, ""]), list[Hand]()
    verdict = judge(file, version, keep=deals)
    if verdict.line or verdict.verdict == "unreadable":
        faulty = file.split("\n")[verdict.line - 1] if verdict.line else None
        return Recalling(list(lines), file, verdict, faulty, None, False, [], False)
    played = deals[0] if deals else Hand.of(opening, begin(opening).events)
    deal, ended = played.deal, bool(played.deal.ended)
    awaits = None if ended else deal.game.awaits(deal)
    pots = paid_pots(played.events, len(deal.names))
    winners = list(dict.fromkeys(deal.names[seat] for pot in pots for seat in pot.shares))
    now = recorded.result.now.values()
    differs = ended and [*verdict.chips.values()] != [*now][: len(verdict.chips)]
    return Recalling(list(lines), file, verdict, None, awaits, ended, winners, differs)
