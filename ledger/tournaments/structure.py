"""Making blinds that fill an evening and can be paid in the chips at hand."""

from collections.abc import Collection

from games.core.shares import MOST_CHIPS
from ledger.bank.entries.tournaments import Blinds
from ledger.tournaments.clock import length

BREAK = Blinds()
_ROUND_SMALL = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60, 75)
_ROUND = (100, 125, 150, 200, 250, 300, 400, 500, 600, 800)
# A stack starts at about 100 big blinds, and play ends when all the chips make about 20.
_DEEP, _SHALLOW = 100, 20
_SECONDS_BETWEEN_BREAKS = 3600
# Levels beyond the planned end, in case it runs long.
_SPARE = 4
MOST_LEVELS = 100


def make_blinds(
    players: int, stack: int, chips: Collection[int], minutes: int, level_seconds: int
) -> tuple[Blinds, ...]:
    """`chips` are what the colours stand for. With none, the usual ones for this stack."""
    least = min(chips, default=25 if stack >= 2500 else 5 if stack >= 500 else 1)
    ladder = _small_blinds(least)
    between = max(2, round(_SECONDS_BETWEEN_BREAKS / level_seconds))
    each = level_seconds + length(BREAK, level_seconds) / between
    planned = min(max(2, round(minutes * 60 / each)), MOST_LEVELS // 2)
    first = max(least, stack / _DEEP / 2)
    last = max(first, players * stack / _SHALLOW / 2)
    growth = (last / first) ** (1 / (planned - 1))
    # With more levels than round amounts, some blinds last two levels rather than rise too fast.
    repeats = planned > sum(first <= size <= last for size in ladder) + 2
    blinds: list[Blinds] = []
    for level in range(planned + _SPARE):
        if not ladder:
            break
        wanted = first * growth**level
        small = min(ladder, key=lambda size: max(size / wanted, wanted / size))
        ladder = ladder[ladder.index(small) + (not repeats or level >= planned - 1) :]
        if level % between == 0 and 0 < level < planned - 1:
            blinds.append(BREAK)
        blinds.append(Blinds(small, 2 * small))
    return tuple(blinds)


def _small_blinds(least: int) -> list[int]:
    """Round amounts that the smallest chip can pay."""
    sizes = [*_ROUND_SMALL, *(size * 10**power for size in _ROUND for power in range(7))]
    paid = {round(size / least) * least for size in sizes}
    return sorted({least, *(size for size in paid if 0 < 2 * size <= MOST_CHIPS)})
