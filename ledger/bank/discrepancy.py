"""Why tonight's counts do not add up: each player's gap, and the likely causes."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

from games.core.names import counted, listed
from ledger import accounts
from ledger.accounts import UNRECORDED, Kind
from ledger.bank.club import Club
from ledger.bank.corrections import entry_line
from ledger.bank.effects import tell_entry
from ledger.bank.entries import BoughtIn, CashedOut, Counted, Entered, TookOff
from ledger.bank.lookup import company, night_to_enter
from ledger.bank.night_state import Night, Play
from ledger.bank.posting import standing_entries, walk
from ledger.bank.tally import Tally
from ledger.bank.teller import departure
from ledger.store.store import Store

# Two like entries further apart than this are more likely two rebuys than one entered twice.
TWICE_WITHIN = timedelta(minutes=10)


class Gap(Struct):
    """`counted` is what someone has or left with, or None if nobody counted it. `booked` is what
    the entries and the recorded hands come to. `left_by` is the cash-out of someone who left."""

    name: str
    booked: int
    counted: int | None
    gap: int
    left_by: int | None


class Cause(Struct):
    """What may have happened. If it did, the `remedy` clears the difference: a forgotten buy-in
    of `chips` by `player`, a void of `entry`, or a fix of it to `chips`. Without a remedy, someone
    has to look or count again."""

    kind: Literal["buy-in", "colour", "twice", "digits", "pot", "count"]
    what: str
    remedy: Literal["buy-in", "void", "fix"] | None = None
    player: str | None = None
    entry: int = 0
    chips: int = 0


class Discrepancy(Struct):
    """`difference` is positive when chips are missing. The likeliest cause is first."""

    difference: int
    players: list[Gap]
    causes: list[Cause]


def discrepancy(store: Store) -> Discrepancy:
    """Where the open night's counts part from the book, and what would explain it."""
    finder = _CauseFinder(store, night_to_enter(store))
    causes = list(finder.causes()) if finder.missing else []
    return Discrepancy(finder.missing, list(finder.gaps.values()), causes)


class _CauseFinder:
    def __init__(self, store: Store, night: Night) -> None:
        self.store, self.night, self.club = store, night, store.get(Club)
        self.missing = night.difference
        self.entries = dict(standing_entries(store, night))
        # Each player's last count. Only what came before it can explain a gap.
        self.counts = {
            self.club.main(made.player): number
            for number, made in self.entries.items()
            if isinstance(made, Counted) or (isinstance(made, CashedOut) and made.counted)
        }
        self.gaps = self._gaps()

    def _gaps(self) -> dict[int, Gap]:
        club, night, tally = self.club, self.night, Tally(self.night.number)
        found: Counter[int] = Counter()
        taken: dict[int | None, int] = {}
        for mark, transfers in walk(self.store, night, tally):
            for top_up in mark.top_ups if isinstance(mark, Play) else ():
                found[club.main(top_up.player)] += top_up.chips
            for source, target, chips, _ in transfers:
                if UNRECORDED in (source, target):
                    other, gain = (target, chips) if source == UNRECORDED else (source, -chips)
                    found[club.main(accounts.parts(other)[1])] += gain
                elif isinstance(mark, int) and accounts.kind_of(target) is Kind.CASHED:
                    taken[mark] = chips
        gaps = {}
        for player in dict.fromkeys([*company(club, night), *found]):
            left_by = departure(self.store, night, tally.away.get(player, 0)) or None
            has = night.stack(player) + taken.get(left_by, 0)
            count = has if player in tally.counted else None
            if has or found[player] or night.bought(player):
                name, gap = club.name(player), found[player]
                gaps[player] = Gap(name, has - gap, count, gap, left_by)
        return gaps

    def causes(self) -> Iterator[Cause]:
        twice = list(self._entered_twice())
        yield from () if twice else self._buy_ins()
        yield from self._colours()
        yield from twice
        yield from self._slips()
        yield from self._counts()

    def _suspects(self) -> list[int]:
        """Those whose own gap is the whole difference. Where play went unrecorded there are none,
        and it could be anyone who was counted."""
        those = [player for player in self.gaps if player in self.counts]
        return [player for player in those if self.gaps[player].gap == -self.missing] or those

    def _counted_since(self) -> Iterator[tuple[int, BoughtIn | TookOff]]:
        """The entries that a later count has put to the test."""
        for number, made in self.entries.items():
            if not isinstance(made, BoughtIn | TookOff):
                continue
            if number < self.counts.get(self.club.main(made.player), 0):
                yield number, made

    def _told(self, number: int) -> str:
        return f"Entry {number} ({tell_entry(self.store, self.entries[number])})"

    def _buy_ins(self) -> Iterator[Cause]:
        sizes = {made.chips for made in self.entries.values() if isinstance(made, BoughtIn)}
        if (over := -self.missing) in {*sizes, self.night.opened.buy_in}:
            for name in map(self.club.name, self._suspects()):
                what = f"{name} bought {counted(over, 'chip')}, and it was never entered."
                yield Cause("buy-in", what, "buy-in", name, chips=over)
        # Of one player's like buy-ins, any would do.
        last = {
            self.club.main(made.player): number
            for number, made in self._counted_since()
            if isinstance(made, BoughtIn) and made.chips == self.missing
        }
        for number in (last[player] for player in self._suspects() if player in last):
            what = f"{self._told(number)} was entered, but the chips were never handed over."
            yield Cause("buy-in", what, "void", entry=number)

    def _colours(self) -> Iterator[Cause]:
        for colour, worth in self.night.colours.items():
            if worth == self.missing:
                yield Cause("colour", f"One {colour} chip was missed. Look under the table.")
            elif worth == -self.missing:
                yield Cause("colour", f"One {colour} chip was counted twice, or is not tonight's.")

    def _entered_twice(self) -> Iterator[Cause]:
        seen: dict[tuple[type[Entered], int], tuple[int, datetime]] = {}
        for number, made in self._counted_since():
            if _brings(made) * made.chips == self.missing:
                key = type(made), self.club.main(made.player)
                time = datetime.fromisoformat(entry_line(self.store, number).time)
                if key in seen and time - seen[key][1] <= TWICE_WITHIN:
                    what = f"{self._told(number)} repeats entry {seen[key][0]}."
                    yield Cause("twice", what, "void", entry=number)
                seen[key] = number, time

    def _slips(self) -> Iterator[Cause]:
        """Entries that would clear the difference, had they been typed a little differently."""
        meant = {n: made.chips - _brings(made) * self.missing for n, made in self._counted_since()}
        for number in (departure(self.store, self.night, n) for n in self.counts.values()):
            meant[number] = getattr(self.entries[number], "chips", 0) + self.missing
        owners = {n: self.club.main(getattr(self.entries[n], "player", 0)) for n in meant}
        suspects = self._suspects()
        for number in sorted(meant, key=lambda n: (owners[n] not in suspects, -n)):
            if slip := _slip(getattr(self.entries[number], "chips", 0), meant[number]):
                what = f"{self._told(number)} has {slip}, and should be {meant[number]:,}."
                yield Cause("digits", what, "fix", entry=number, chips=meant[number])

    def _counts(self) -> Iterator[Cause]:
        if -self.missing in map(self.night.pot, self.night.tables):
            yield Cause("pot", "The riding pot was counted in someone's stack.")
        for gap in self.gaps.values():
            if gap.gap == -self.missing and gap.counted is not None:
                what = f"{gap.name}'s gap is the whole difference, so count that stack again."
                yield Cause("count", what, player=gap.name)
        if names := [gap.name for gap in self.gaps.values() if gap.counted is None]:
            yield Cause("count", f"Nobody has counted the chips of {listed(names)}.")


def _brings(made: BoughtIn | TookOff) -> int:
    """Whether an entry's chips come onto the table, or leave it."""
    return 1 if isinstance(made, BoughtIn) else -1


def _slip(typed: int, meant: int) -> str | None:
    """The slip of the fingers that turns one number into the other, if there is one."""
    if min(typed, meant) <= 0:
        return None
    if typed == meant * 10 or meant == typed * 10:
        return "a 0 too many" if typed > meant else "a 0 too few"
    text = str(typed)
    swaps = (text[:i] + text[i + 1] + text[i] + text[i + 2 :] for i in range(len(text) - 1))
    return "two digits swapped" if str(meant) in swaps else None
