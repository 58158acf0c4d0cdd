"""A book that is being made up one command at a time.

A step is a function marked `@step`. It draws what it needs from a `Story`, and hands its command
to `story.do`, or to `story.enter` if `undo` should take it back. A law is a function marked `@law`
that asserts something of any book. books.py imports the files that hold them.
"""

from datetime import UTC, datetime, timedelta
from itertools import count

from hypothesis import strategies as st

from ledger import Book, Refusal

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Lee, Jr."]
STEPS, LAWS = [], []


def step(function):
    STEPS.append(function)
    return function


def common_step(function):
    """A step that is taken three times as often as the others."""
    STEPS.extend([function] * 3)
    return function


def law(function):
    LAWS.append(function)
    return function


def figures(book):
    """All that a host would call a figure. Someone with nothing but noughts is left out."""
    plan = book.settle()
    found = {"box": plan.box, "held": plan.held, "in play": plan.in_play}
    found |= {(name, "balance"): balance for name, balance in plan.balances.items()}
    for night in book.nights():
        found |= {(night.night, "pots"): night.pots, (night.night, "difference"): night.difference}
        for name, line in night.players.items():
            for what in ("bought", "cashed", "stack", "result"):
                found[night.night, name, what] = getattr(line, what)
    return {what: figure for what, figure in found.items() if figure}


class Story:
    """`draw` takes a strategy and gives a value. `told` has the commands that were accepted."""

    def __init__(self, draw, checked=True):
        start, seconds = datetime(2025, 1, 24, 20, tzinfo=UTC), count()
        self.book = Book(":memory:", create=True, clock=lambda: start + timedelta(0, next(seconds)))
        self.draw, self.checked, self.told = draw, checked, []

    def begin(self):
        """Open a night with everyone bought in, so that most steps have something to do."""
        names, chip = NAMES[: self.number(3, 5)], self.one_of([10, 1, 0, 25])
        self.do(self.book.open_night, names, chip=chip, buy_in=self.one_of([100, 7]))
        self.do(self.book.buy_in, None, cash=self.chance())

    def do(self, command, *args, **kwargs):
        """Run a command, and say whether it changed the book. A refusal must change nothing."""
        position = self.book.position
        try:
            command(*args, **kwargs)
        except Refusal as refusal:
            assert str(refusal) and self.book.position == position
            return False
        self._tell(command, args, kwargs)
        return self.book.position != position

    def enter(self, command, *args, undo=None, **kwargs):
        """Run a command, and check that one `undo`, the book's by default, would restore every
        figure."""
        before = self.checked and figures(self.book)
        if self.do(command, *args, **kwargs) and self.checked:
            with self.book.rehearsal():
                (undo or self.book.undo)()
                after = figures(self.book)
            assert after == before

    def _tell(self, command, args, kwargs):
        words = [*map(repr, args), *(f"{key}={value!r}" for key, value in kwargs.items())]
        self.told.append(f"{command.__name__}({', '.join(words)})")

    def one_of(self, choices):
        return self.draw(st.sampled_from(list(choices)))

    def number(self, least, most):
        return self.draw(st.integers(least, most))

    def chance(self):
        return self.draw(st.booleans())

    def amount(self):
        """Chips or money. It is often more than a stack."""
        return self.number(0, 150)

    def people(self, least, most):
        names = st.sampled_from([player.name for player in self.book.players()])
        wanted = min(least, len(self.book.players()))
        found = self.draw(st.lists(names, min_size=wanted, max_size=most, unique=True))
        return found + found[:1] * (least - wanted)

    def person(self):
        return self.people(1, 1)[0]

    def night(self):
        """The night of an entry: None for tonight, or a closed one that forgot it."""
        nights = self.book.nights()
        return self.one_of([None] * 3 * self.is_open() + [n.night for n in nights if not n.open])

    def is_open(self):
        return self.book.status().open
