"""All that a night's entries add up to, as their corrections leave them.

A correction changes the middle of a night. Running the whole night again for each would be
quadratic, so each mark keeps its place here, and only those that a correction touches are redone.
"""

from bisect import bisect, insort
from collections import Counter, defaultdict
from collections.abc import Callable
from math import inf

from ledger.audit.balances import Effect, effect_of
from ledger.audit.curves import CASHED, NO_DEBT, SAME, Course, gaining
from ledger.audit.evening import Evening, Mark, TopUp
from ledger.audit.lines import Line
from ledger.bank import entries as e

# For one hand and stack, running totals of the chips topped up and of those found needless.
Topped = tuple[tuple[int, int], ...]


class Rerun:
    def __init__(self, night: Evening, line: Callable[[int], Line]) -> None:
        self.night = night
        self.line = line
        self.courses: defaultdict[str, Course] = defaultdict(Course)
        self.fixed: Counter[str] = Counter()
        # Places count up from 1, and down from -1 for what is booked first.
        self.first = self.last = 0
        self.closing = inf
        self.places: dict[int, int] = {}
        self.effects: dict[int, Effect] = {}
        self.play: tuple[int, dict[str, int]] = (0, {})
        # By player and in order of place: the cash-outs that stand, and the buy-ins that were
        # corrected or came late. By hand, the rulings that stand. Each is a place and an entry.
        self.exits: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.changed: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.rulings: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        # Merges and top-ups read a stack, so each is redone if anything before it has changed.
        # A top-up has the place of the one before it in its hand.
        self.readers: list[tuple[int, int | TopUp, int]] = []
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
        whole = Effect(Counter(self.fixed))
        for stack, course in self.courses.items():
            whole.curves[stack] = course.whole().then(SAME if night.open else CASHED)
        changes = whole.changes({})
        for stack in self.courses:
            played = night.chips[stack] - night.booked[stack]
            changes[stack] -= played
            changes["unrecorded"] += played
        return changes

    def _read(self, mark: Mark, first: bool) -> None:
        if first:
            place = self.first = self.first - 1
        else:
            place = self.last = self.last + 1
        self.stale_from = min(self.stale_from, place)
        if mark is None:
            self.closing = place
        elif isinstance(mark, TopUp):
            key = mark.hand, mark.stack
            self.readers.append((place, mark, self.last_top_up.get(key, 0)))
            self.last_top_up[key] = place
        elif isinstance(mark, int):
            self._book(place, self.line(mark))
        else:
            self.play = place, mark
            self._put_play(place, mark)

    def _put_play(self, place: int, net: dict[str, int]) -> None:
        for account, chips in net.items():
            if account.startswith("stack:"):
                self.courses[account].put(place, gaining(chips))

    def _book(self, place: int, line: Line) -> None:
        made = line.made
        if isinstance(made, e.Corrected):
            if place < self.closing:
                for course in self.courses.values():
                    course.put(place, NO_DEBT)
            self._enter(self.line(made.root))
            return
        self.places[line.number] = place
        # Even while the entry is void, later corrections must cover its stacks.
        for stack in self._effect(place, made).curves:
            self.courses[stack].put(place, SAME)
        if isinstance(made, e.Merged):
            self.readers.append((place, line.number, 0))
        self._enter(line)

    def _enter(self, line: Line) -> None:
        """Put an entry in its place as it now stands, with whatever rests on it."""
        place, made, entry = self.places[line.number], line.made, line.standing()
        own = place, line.number
        self.stale_from = min(self.stale_from, place)
        if isinstance(made, e.HandRuled):
            # A later ruling on a hand takes an earlier one's place.
            rulings = self.rulings[made.hand]
            for _, number in rulings[-1:]:
                self._put(self.places[number], Effect())
            _keep(rulings, own, bool(entry))
            for last, number in rulings[-1:]:
                self._put(last, self._effect(last, self.line(number).made))
        elif isinstance(made, e.BoughtIn):
            if place < 0 or line.is_corrected:
                _keep(self.changed[made.player], own, True)
            self._buy(place, line, made.player)
        elif not isinstance(made, e.Merged):
            self._put(place, self._effect(place, entry))
        if isinstance(made, e.CashedOut) and _keep(self.exits[made.player], own, bool(entry)):
            exits, changed = self.exits[made.player], self.changed[made.player]
            earlier = bisect(exits, (place, 0))
            start = bisect(changed, exits[earlier - 1]) if earlier else 0
            for bought, number in changed[start : bisect(changed, own)]:
                self._buy(bought, self.line(number), made.player)

    def _buy(self, place: int, line: Line, player: int) -> None:
        """The stack takes a buy-in as it was known when its buyer left."""
        exits, night = self.exits[player], self.night
        later = bisect(exits, (place, 0))
        left = exits[later][1] if later < len(exits) else inf if night.open else night.last_entry
        effect = self._effect(place, line.standing())
        effect.curves[f"stack:{player}"] = gaining(getattr(line.standing(left), "chips", 0))
        self._put(place, effect)

    def _effect(self, place: int, entry: e.Entered | None) -> Effect:
        def stack(account: str) -> int:
            return self.courses[account].before(place)

        return effect_of(entry, self.night.number, place > self.closing, stack)

    def _put(self, place: int, effect: Effect) -> None:
        old, self.effects[place] = self.effects.get(place, Effect()), effect
        self.fixed.subtract(old.fixed)
        self.fixed.update(effect.fixed)
        for stack in old.curves | effect.curves:
            self.courses[stack].put(place, effect.curves.get(stack, SAME))
        if old.curves != effect.curves:
            self.stale_from = min(self.stale_from, place)

    def _redo_readers(self) -> None:
        if self.dropping != self.night.drops_needless_top_ups:
            self.dropping, self.stale_from = True, 0
        start = bisect(self.readers, self.stale_from - 1, key=lambda reader: reader[0])
        for place, mark, previous in self.readers[start:]:
            if not isinstance(mark, TopUp):
                self._put(place, self._effect(place, self.line(mark).standing()))
            elif self.dropping:
                course, before = self.courses[mark.stack], self.topped[previous]
                after = self.topped[place] = _topped(before, mark, course.before(place))
                course.put(place, gaining(before[-1][1] - after[-1][1]))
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


def _topped(before: Topped, top_up: TopUp, stack: int) -> Topped:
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
