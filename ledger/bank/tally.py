"""The running count by which entries become transfers."""

from collections.abc import Iterable, Iterator

from ledger import accounts
from ledger.accounts import UNRECORDED, Balances, Kind, Transfer, cashed, stack
from ledger.bank.night_state import TopUp
from ledger.reasons import Reason


class Tally:
    """A night part of the way through its timeline."""

    def __init__(self, night: int, chips: Balances | None = None) -> None:
        self.night = night
        self.chips = dict(chips or {})
        self.closed = False
        # Whether real chips may have moved without the book, and who has been counted since.
        self.real = False
        self.counted: set[int] = set()
        # Who has left, and by which entry.
        self.away: dict[int, int] = {}
        self.entry = 0
        # For each hand that was awarded or voided, what the last such ruling changed.
        self.rulings: dict[int, dict[int, int]] = {}
        # By hand and player, each top-up that stands and how much of it has proved needless.
        self.top_ups: dict[tuple[int, int], list[tuple[int, int]]] = {}
        # By hand and player, how much of each top-up that was returned had proved needless.
        self.needless_returns: dict[tuple[int, int], list[int]] = {}

    def stack(self, player: int) -> int:
        return self.chips.get(stack(player), 0)

    def stacks(self) -> dict[int, int]:
        return accounts.of_kind(self.chips, Kind.STACK)

    def overdrawn(self) -> list[int]:
        below = {account: chips for account, chips in self.chips.items() if chips < 0}
        return list(accounts.of_kind(below, Kind.STACK))

    def make(self, transfers: Iterable[Transfer]) -> list[Transfer]:
        """Move the chips one transfer at a time, so that each can depend on the last."""
        made = []
        for transfer in transfers:
            if transfer.amount and transfer.source != transfer.target:
                accounts.move(self.chips, transfer.source, transfer.target, transfer.amount)
                made.append(transfer.forwards())
        return made

    def arrive(self, player: int) -> None:
        """Note that someone is at the table. If they had left, their count no longer holds."""
        if self.away.pop(player, None):
            self.counted.discard(player)

    def observe(self, player: int, chips: int) -> Iterator[Transfer]:
        """Set a stack to what was counted. The gap is unrecorded play."""
        self.real = True
        self.counted.add(player)
        yield Transfer(
            stack(player), UNRECORDED, self.stack(player) - chips, Reason.UNRECORDED_PLAY
        )

    def merge(self, player: int, into: int) -> Iterator[Transfer]:
        """Join two stacks. The person has left, or is counted, only if that holds for each name
        used."""
        used = [p for p in (player, into) if accounts.bank(p) in self.chips or self.stack(p)]
        if player in used:
            here = [p for p in used if p not in self.away]
            counted = self.counted.issuperset(here)
            if here:
                self.away.pop(into, None)
            else:
                self.away.setdefault(into, self.away[player])
            self.counted = self.counted | {into} if counted else self.counted - {into}
        yield Transfer(stack(player), stack(into), self.stack(player), Reason.MERGE)

    def cover(self, players: Iterable[int]) -> Iterator[Transfer]:
        """Bring negative stacks up to nothing: what they lack must have come from unrecorded
        play."""
        for player in players:
            if (lacks := -self.stack(player)) > 0:
                yield Transfer(UNRECORDED, stack(player), lacks, Reason.UNRECORDED_PLAY)

    def reconsider(self, top_up: TopUp) -> Iterator[Transfer]:
        """Take back as much of a top-up as corrections have since added to the stack that it met.
        If a hand is returning top-ups instead, give the stack that part again, or it would go
        twice."""
        player, chips = top_up.player, top_up.chips
        standing = self.top_ups.setdefault((top_up.hand, player), [])
        if chips > 0:
            needless = min(chips, max(0, self.stack(player) - top_up.stack))
            standing.append((chips, needless))
            yield Transfer(stack(player), UNRECORDED, needless, Reason.UNRECORDED_PLAY)
            return
        returned = 0
        while chips < 0 and standing:
            whole, needless = standing.pop()
            returned += (back := min(needless, -chips))
            if (chips := chips + whole) > 0:
                standing.append((chips, needless - back))
        self.needless_returns.setdefault((top_up.hand, player), []).append(returned)
        yield Transfer(UNRECORDED, stack(player), returned, Reason.UNRECORDED_PLAY)

    def leave(self, player: int, why: Reason) -> Iterator[Transfer]:
        yield from self.cover([player])
        yield Transfer(stack(player), cashed(player), self.stack(player), why)

    def close(self) -> Iterator[Transfer]:
        self.closed = True
        for player in sorted(self.stacks()):
            yield from self.leave(player, Reason.CLOSING)
