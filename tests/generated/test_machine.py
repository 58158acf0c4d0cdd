"""Commands in any order: refusals change nothing, undo restores, and every law holds."""

import io
import pkgutil
from importlib import import_module

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from ledger import Book
from tests.generated.books import books
from tests.generated.story import LAWS, STEPS, Story, figures

# Hypothesis draws on the constants of whichever modules are loaded, so with late imports the
# inputs would depend on the tests that ran before.
for package in ("cli", "games", "ledger"):
    for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)

# A book costs far more than the inputs that the profiles are sized for. Shrinking one takes
# minutes, so it is left to the long profile.
BOOKS = settings(
    max_examples=settings().max_examples // 8,
    phases=[Phase.generate] if settings().derandomize else [Phase.generate, Phase.shrink],
)


class BookMachine(RuleBasedStateMachine):
    story = None

    @initialize(data=st.data())
    def begin(self, data):
        self.story = Story(data.draw)
        self.story.begin()

    # One rule for all steps, as Hypothesis would leave most of many rules out of each run.
    # The laws cost more than a step, so they are checked after every few.
    @rule(steps=st.lists(st.sampled_from(STEPS), min_size=2, max_size=8))
    def take(self, steps):
        for take in steps:
            take(self.story)
        for holds in LAWS:
            holds(self.story.book)

    def teardown(self):
        if self.story:
            note("\n".join(["The commands that were accepted:", *self.story.told]))
            self.story.book.close()


@pytest.mark.hypothesis
def test_every_law_holds_after_any_commands():
    run_state_machine_as_test(BookMachine, settings=settings(BOOKS, stateful_step_count=8))


@given(books())
@settings(BOOKS, max_examples=BOOKS.max_examples // 2)
def test_a_restored_backup_has_the_same_figures_and_export(tmp_path_factory, book):
    folder = tmp_path_factory.mktemp("copy")
    with book:
        book.backup(folder / "backup.db")
        with Book.restore(folder / "backup.db", folder / "book.db") as copy:
            assert figures(copy) == figures(book)
            # The copy builds its reports in one go.
            assert exported(copy) == exported(book)


def exported(book):
    book.export("csv", out := io.StringIO())
    return out.getvalue()
