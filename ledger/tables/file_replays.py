"""A replay of a hand file or of PHH, which needs no book."""

import datetime

from games.core.names import counted
from games.core.words import find_seat
from games.handfile.files import played
from ledger.tables.outcomes import HandResult
from ledger.tables.replays import Replay


def replay_file(data: bytes, file: str, number: int = 1, name: str | None = None) -> Replay:
    """The play in a file, as far as it is legal. `number` picks a hand of a .phhs file. The
    replay belongs to no night or table, so those are 0."""
    deals, verdict, hands = played(data, file, number)
    names = deals[0].opening.names
    seat = None if name is None else find_seat(name, names)
    gaps = [f"The file has {counted(hands, 'hand')}. `--hand N` shows another."] * (hands > 1)
    gaps += [f"Its {len(deals)} deals are shown one after another."] * (len(deals) > 1)
    gaps += ["Amounts are in hundredths."] * bool(getattr(verdict, "unit", 0))
    if verdict.reason:
        place = f" at line {verdict.line}" if verdict.line else ""
        gaps.append(f"It is {verdict.verdict}{place}. {verdict.reason}")
    return Replay(
        hand=number,
        night=0,
        table=0,
        date=datetime.date.min,
        time="",
        live=not deals[-1].deal.ended,
        seeded=False,
        viewer=None if seat is None else names[seat],
        steps=[step for hand in deals for step in hand.steps(seat)],
        file="",
        gaps=gaps,
        commitment=None,
        secrets=None,
        rulings=[],
        recollections=[],
        result=HandResult(verdict.chips, verdict.chips, [], []),
        flags=[],
        rules=deals[0].opening.rules,
    )
