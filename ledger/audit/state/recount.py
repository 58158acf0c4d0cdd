"""All that a night's entries add up to, as their corrections leave them.

A correction changes the middle of a night. Running the whole night again for each would be
quadratic, so each mark keeps its place here, and only those that a correction touches are redone.
"""

from bisect import bisect, insort
from collections import Counter, defaultdict
from collections.abc import Callable
from math import inf

from ledger import accounts
from ledger.accounts import Kind, kind_of
from ledger.audit.state.changes import AccountChanges, changes_of
from ledger.audit.state.curves import CASHED, NO_DEBT, SAME, CurveTree, gaining
from ledger.audit.state.entry import EntryHistory
from ledger.audit.state.night import Mark, NightAccounts, TopUpMark
from ledger.bank import entries as e

# For one hand and stack, running totals of the chips topped up and of those found needless.
Topped = tuple[tuple[int, int], ...]


class Recount:
    def __init__(self, night: NightAccounts, entry: Callable[[int], EntryHistory]) -> None:
        self.night = night
        self.entry = entry
        self.trees: defaultdict[str, CurveTree] = defaultdict(CurveTree)
        self.fixed: Counter[str] = Counter()
        # Places count up from 1, and down from -1 for what is booked first.
        self.first = self.last = 0
        self.closing = inf
        self.places: dict[int, int] = {}
        self.by_place: dict[int, AccountChanges] = {}
        self.play: tuple[int, dict[str, int]] = (0, {})
        # By player and in order of place: the cash-outs that stand, and the buy-ins that were
        # corrected or came late. By hand, the rulings that stand. Each is a place and an entry.
        self.exits: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.changed: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.rulings: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        # Merges and top-ups read a stack, so each is redone if anything before it has changed.
        # A top-up has the place of the one before it in its hand.
        self.readers: list[tuple[int, int | TopUpMark, int]] = []
        self.last_top_up: dict[tuple[int, str], int] = {}
        self.topped: dict[int, Topped] = {0: ((0, 0),)}
        self.dropping = False
        self.stale_from = inf

    def changes(self) -> Counter[str]:
        night = self.night
        self._put_play(*self.play)
        for mark, first in night.unread:
            self._read(mark, first)
        night.unread.clear()
        self._redo_readers()
        whole = AccountChanges(Counter(self.fixed))
        for stack, tree in self.trees.items():
            whole.curves[stack] = tree.whole().then(SAME if night.open else CASHED)
        changes = whole.changes({})
        for stack in self.trees:
            played = night.chips[stack] - night.booked[stack]
            changes[stack] -= played
            changes[accounts.UNRECORDED] += played
        return changes

    def _read(self, mark: Mark, first: bool) -> None:
        if first:
            place = self.first = self.first - 1
        else:
            place = self.last = self.last + 1
        self.stale_from = min(self.stale_from, place)
        if mark is None:
            self.closing = place
        elif isinstance(mark, TopUpMark):
            key = mark.hand, mark.stack
            self.readers.append((place, mark, self.last_top_up.get(key, 0)))
            self.last_top_up[key] = place
        elif isinstance(mark, int):
            self._book(place, self.entry(mark))
        else:
            self.play = place, mark
            self._put_play(place, mark)

    def _put_play(self, place: int, net: dict[str, int]) -> None:
        for account, chips in net.items():
            if kind_of(account) is Kind.STACK:
                self.trees[account].put(place, gaining(chips))

    def _book(self, place: int, history: EntryHistory) -> None:
        made = history.made
        if isinstance(made, e.Corrected):
            if place < self.closing:
                for tree in self.trees.values():
                    tree.put(place, NO_DEBT)
            self._enter(self.entry(made.root))
            return
        self.places[history.number] = place
        # Even while the entry is void, later corrections must cover its stacks.
        for stack in self._changes(place, made).curves:
            self.trees[stack].put(place, SAME)
        if isinstance(made, e.Merged):
            self.readers.append((place, history.number, 0))
        self._enter(history)

    def _enter(self, history: EntryHistory) -> None:
        """Put an entry in its place as it now stands, with whatever rests on it."""
        place, made, entry = self.places[history.number], history.made, history.standing()
        own = place, history.number
        self.stale_from = min(self.stale_from, place)
        if isinstance(made, e.HandRuled):
            # A later ruling on a hand takes an earlier one's place.
            rulings = self.rulings[made.hand]
            for _, number in rulings[-1:]:
                self._put(self.places[number], AccountChanges())
            _keep(rulings, own, bool(entry))
            for last, number in rulings[-1:]:
                self._put(last, self._changes(last, self.entry(number).made))
        elif isinstance(made, e.BoughtIn):
            if place < 0 or history.is_corrected:
                _keep(self.changed[made.player], own, True)
            self._buy(place, history, made.player)
        elif not isinstance(made, e.Merged):
            self._put(place, self._changes(place, entry))
        if isinstance(made, e.CashedOut) and _keep(self.exits[made.player], own, bool(entry)):
            exits, changed = self.exits[made.player], self.changed[made.player]
            earlier = bisect(exits, (place, 0))
            start = bisect(changed, exits[earlier - 1]) if earlier else 0
            for bought, number in changed[start : bisect(changed, own)]:
                self._buy(bought, self.entry(number), made.player)

    def _buy(self, place: int, history: EntryHistory, player: int) -> None:
        """The stack takes a buy-in as it was known when its buyer left."""
        exits, night = self.exits[player], self.night
        later = bisect(exits, (place, 0))
        left = exits[later][1] if later < len(exits) else inf if night.open else night.last_entry
        change = self._changes(place, history.standing())
        change.curves[accounts.stack(player)] = gaining(getattr(history.standing(left), "chips", 0))
        self._put(place, change)

    def _changes(self, place: int, entry: e.Entered | None) -> AccountChanges:
        def stack(account: str) -> int:
            return self.trees[account].before(place)

        return changes_of(entry, self.night.number, place > self.closing, stack)

    def _put(self, place: int, change: AccountChanges) -> None:
        old, self.by_place[place] = self.by_place.get(place, AccountChanges()), change
        self.fixed.subtract(old.fixed)
        self.fixed.update(change.fixed)
        for stack in old.curves | change.curves:
            self.trees[stack].put(place, change.curves.get(stack, SAME))
        if old.curves != change.curves:
            self.stale_from = min(self.stale_from, place)

    def _redo_readers(self) -> None:
        if self.dropping != self.night.drops_needless_top_ups:
            self.dropping, self.stale_from = True, 0
        start = bisect(self.readers, self.stale_from - 1, key=lambda reader: reader[0])
        for place, mark, previous in self.readers[start:]:
            if not isinstance(mark, TopUpMark):
                self._put(place, self._changes(place, self.entry(mark).standing()))
            elif self.dropping:
                tree, before = self.trees[mark.stack], self.topped[previous]
                after = self.topped[place] = _topped(before, mark, tree.before(place))
                tree.put(place, gaining(before[-1][1] - after[-1][1]))
        self.stale_from = inf


def _keep(ordered: list[tuple[int, int]], item: tuple[int, int], wanted: bool) -> bool:
    """Have an item in a sorted list or not, and say whether that is a change."""
    place = bisect(ordered, item)
    if wanted == (ordered[max(0, place - 1) : place] == [item]):
        return False
    if wanted:
        insort(ordered, item)
    else:
        del ordered[place - 1]
    return True


def _topped(before: Topped, top_up: TopUpMark, stack: int) -> Topped:
    """Take back what the stack now turns out not to need. Returns cancel the newest first."""
    totals, (total, needless) = list(before), before[-1]
    left = max(0, total + top_up.chips)
    if top_up.chips > 0:
        now = needless + sorted((0, stack - top_up.had, top_up.chips))[1]
    else:
        above = totals[-1]
        while totals and totals[-1][0] >= left:
            above = totals.pop()
        now = max(totals[-1][1] if totals else 0, above[1] - (above[0] - left))
    return (*totals, (left, now))
