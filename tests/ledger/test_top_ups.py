"""What corrections do to the chips that unrecorded play put in for a real stake."""

import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from ledger import Book, Refusal

NAMES = ["Ann", "Ben", "Cy"]
BENS_BUY_IN = 3


def ben(book):
    """Ben's result and the night's difference, from a book that audits clean."""
    assert book.audit().problems == []
    return book.status().players["Ben"].result, book.status().difference


def seat(book, chips, game="femkort"):
    book.open_night(NAMES, chip=10)
    book.buy_in(["Ann", "Cy"], 500)
    book.buy_in("Ben", chips)
    return book.open_table(game, NAMES, real=True, rules={"ante": 5} if game == "femkort" else {})


def lose(table, hands):
    for _ in range(hands):
        table.play("winner Ann")


@pytest.mark.parametrize(("right", "after"), [(100, (-15, 0)), (15, (-15, 0)), (12, (-12, -3))])
def test_a_fix_takes_back_the_top_up_that_it_makes_needless(book, right, after):
    lose(seat(book, 10), 3)
    assert ben(book) == (-10, -5)
    book.fix(BENS_BUY_IN, right, "typo")
    assert ben(book) == after
    book.undo()
    assert ben(book) == (-10, -5)


@pytest.mark.parametrize("slip", [lambda b: b.give("Ben", "Cy", 100), lambda b: b.count("Ben", 0)])
def test_so_does_a_void_of_whatever_emptied_the_stack(book, slip):
    table = seat(book, 100)
    (entry,) = slip(book).entries
    lose(table, 3)
    book.void(entry, "never happened")
    assert ben(book) == (-15, 0)


def test_a_closed_night_follows_too(book):
    table = seat(book, 100)
    (entry,) = book.give("Ben", "Cy", 100).entries
    lose(table, 3)
    book.close_night(difference="hold", as_booked=True)
    assert book.void(entry, "never happened").balances == {"Ben": 850, "Cy": -1000}
    assert (ben(book), book.settle().held) == ((-15, 0), 0)


def test_a_top_up_after_a_count_stands(book):
    table = seat(book, 10)
    book.count("Ben", 10)
    lose(table, 3)
    book.fix(BENS_BUY_IN, 100, "typo")
    assert ben(book) == (-100, 85)


@pytest.mark.parametrize("right", [100, 12])
@pytest.mark.parametrize("cancel", [lambda t: t.play("misdeal"), lambda t: t.undo()])
def test_a_cancelled_stake_loses_its_top_up_once_however_it_was_corrected(book, cancel, right):
    table = seat(book, 10, "faro")
    table.play("soda 5")
    table.play("Ben: bet 60 on 7")
    (fix,) = book.fix(BENS_BUY_IN, right, "typo").entries
    cancel(table)
    assert ben(book) == (0, 0)
    book.void(fix, "it was right")
    assert ben(book) == (0, 0)


@pytest.mark.parametrize("seed", range(12))
def test_a_raised_buy_in_comes_to_what_it_would_have_if_entered_rightly(seed):
    luck = Random(seed)
    lines = ["Ben: bet 9 on 7", "Ben: bet 4 on 8", "Ben: lift 7", "soda 5", "misdeal", "undo"]
    lines += ["turn 7 8", "turn 8 7"]
    script = ["soda 5", *luck.choices(lines, [5, 5, 1, 3, 1, 3, 1, 1], k=24)]
    right, noticed = luck.randint(3, 30), luck.randint(1, len(script) - 1)
    with Book(":memory:", create=True) as fixed, Book(":memory:", create=True) as twin:
        tables = seat(fixed, 2, "faro"), seat(twin, right, "faro")
        for step, line in enumerate(script):
            for table in tables:
                with suppress(Refusal):
                    table.undo() if line == "undo" else table.play(line)
            if step == noticed:
                fixed.fix(BENS_BUY_IN, right, "typo")
        assert ben(fixed) == ben(twin)


@pytest.fixture
def older(tmp_path):
    """Ben's buy-in of 10 was fixed to 100 after he had lost 15, and the top-up of 5 was kept. A
    ruling that gives him 15 stands on a hand that was taken back. Never remake this file."""
    with Book(shutil.copy(Path(__file__).parents[1] / "books/corrections-1.db", tmp_path)) as book:
        yield book


def test_an_older_night_keeps_its_figures_until_its_stacks_are_corrected_again(older):
    assert ben(older) == (5, -5)
    older.undo()
    assert ben(older) == (-10, -5)
    older.tables()[0].play("winner Cy")
    older.rule_chips(1, "Ann", "Cy", 1, "a side bet")
    assert ben(older) == (-15, -5)
    older.fix(BENS_BUY_IN, 200, "another typo")
    assert ben(older) == (-20, 0)


@pytest.mark.parametrize(
    "meanwhile",
    [lambda b, t: t.play("turn 4 7"), lambda b, t: b.buy_in("Ben"), lambda b, t: b.count("Ben", 9)],
)
def test_undoing_a_misdeal_puts_back_the_top_ups_that_it_returned(book, meanwhile):
    table = seat(book, 10, "faro")
    for line in ("soda 5", "Ben: bet 60 on 7", "Ben: bet 4 on 8"):
        table.play(line)
    meanwhile(book, table)
    before = ben(book), table.look().story()
    for _ in range(2):
        table.play("misdeal")
        table.undo()
        assert (ben(book), table.look().story()) == before


@pytest.mark.parametrize("early", [True, False])
def test_it_puts_back_only_what_a_correction_has_left_needed(book, early):
    table = seat(book, 10, "faro")
    for line in ("soda 5", "Ben: bet 60 on 7", "turn 4 7"):
        table.play(line)
    if early:
        book.fix(BENS_BUY_IN, 40, "typo")
    table.play("misdeal")
    book.fix(BENS_BUY_IN, 40, "typo")
    table.undo()
    assert ben(book) == (80, -20)
    table.play("misdeal")
    assert ben(book) == (0, 0)


def test_a_misdeal_gives_a_whole_stake_back_to_a_stack_that_was_counted_without_it(book):
    table = seat(book, 10, "pot")
    table.play("Ben 60")
    book.count("Ben", 43)
    table.play("misdeal")
    assert ben(book) == (103 - 10, -93)


def test_an_undo_leaves_the_top_up_that_an_earlier_undo_needed(book):
    table = seat(book, 10, "pot")
    for line in ("ante 5", "winner Ben"):
        table.play(line)
    book.give("Ben", "Cy", 20)
    table.undo()
    book.buy_in("Ben", 100)
    before = ben(book)
    table.play("Ann 5")
    table.undo()
    assert ben(book) == before
