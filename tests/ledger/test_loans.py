"""Loans, chips taken off the table, and nights that are cancelled."""

import pytest

from ledger import Book, Refusal
from tests.generated.story import figures


@pytest.fixture
def book():
    with Book(":memory:", create=True) as book:
        yield book
        assert book.audit().problems == []


def line(book, name, night=None):
    found = book.status(night).players[name]
    return found.bought, found.cashed, found.stack, found.result


def test_a_loan_has_the_figures_of_a_cash_out_and_a_buy_in(night):
    with night.rehearsal():
        night.cash_out("Ann", 30, stay=True)
        night.buy_in("Ben", 30)
        apart = figures(night)
    assert night.lend("Ann", "Ben", 30).results == {}
    assert figures(night) == apart
    assert (line(night, "Ann"), line(night, "Ben")) == ((100, 30, 70, 0), (130, 0, 130, 0))
    night.give("Ben", "Cy", 130)
    night.close_night()
    assert night.settle().balances == {"Ann": 0, "Ben": -1300, "Cy": 1300}
    assert [row.what for row in night.history("Ann")][1] == "lent to Ben"
    assert [row.what for row in night.history("Ben")][1] == "borrowed from Ann"
    assert ("chips borrowed from Ann", -300) in [(r.what, r.amount) for r in night.statement("Ben")]
    assert night.night_statement().players[-1].buy_ins == [100, 30]


def test_a_corrected_loan_moves_results_only_where_chips_were_counted(night):
    (loan,) = night.lend("Ann", "Ben", 30).entries
    assert night.fix(loan, 50, "a slip").stacks == {"Ann": -20, "Ben": 20}
    for name, chips in ("Ann", 50), ("Ben", 150), ("Cy", 100):
        night.count(name, chips)
    night.close_night()
    voided = night.void(loan, "Ben won them")
    assert (voided.results, voided.difference) == ({"Ann": -50, "Ben": 50}, 0)
    assert night.lend("Ann", "Ben", 50, night=1).results == {"Ann": 50, "Ben": -50}
    assert night.settle().payments == []


def test_a_loan_between_two_names_of_one_person_comes_to_nothing(night):
    night.lend("Ann", "Ben", 30)
    night.merge("Ben", "Ann")
    assert line(night, "Ann") == (230, 30, 200, 0)
    assert [row.what for row in night.history("Ann")] == ["buy-in", "buy-in"]


def test_chips_taken_off_leave_the_player_at_the_table(night):
    night.buy_in("Cy", 100, cash=True)
    table = night.open_table("femkort", real=True)
    assert night.cash_out("Cy", 150, stay=True, cash=True).box == -500
    assert line(night, "Cy") == (200, 150, 50, 0)
    assert night.status().tables[0].players == ["Ann", "Ben", "Cy"]
    table.play("winner Cy")
    with pytest.raises(Refusal, match="Ann has only 99, so cannot take off 100"):
        night.cash_out("Ann", 100, stay=True)


def test_chips_taken_off_and_forgotten_explain_a_closed_nights_difference(night):
    night.count("Ann", 60)
    night.close_night(difference="hold", as_booked=True)
    night.cash_out("Ann", 40, stay=True, night=1)
    assert (line(night, "Ann"), night.status().difference) == ((100, 100, 0, 0), 0)


@pytest.mark.parametrize("real", [True, False])
def test_nobody_still_in_a_hand_takes_chips_off(night, real):
    table = night.open_table("holdem", real=real, dealer="Ann", chips="book")
    table.deal()
    table.play("Ann: fold")
    for take in (night.lend, night.give):
        with pytest.raises(Refusal, match="Ben is still in hand 1"):
            take("Ben", "Ann", 10)
    with pytest.raises(Refusal, match="Ben is still in hand 1"):
        night.cash_out("Ben", 10, stay=True)
    night.lend("Ann", "Ben", 10)
    night.cash_out("Ann", 10, stay=True)
    assert night.status().players["Ann"].stack == 80


def test_a_cancelled_night_leaves_the_one_before_as_the_last(night):
    night.give("Ann", "Ben", 10)
    night.close_night()
    before = night.status(), night.standings()
    night.open_night(["Dee", "Eve"], chip=500)
    first, second = night.buy_in(None, cash=True).entries
    table = night.open_table("femkort")
    table.deal()
    with pytest.raises(Refusal, match="Hand 1 is in progress"):
        night.cancel_night()
    table.play("misdeal")
    with pytest.raises(Refusal, match="Entries 5 and 6 stand"):
        night.cancel_night()
    night.void(first, "wrong night")
    (void,) = night.void(second, "wrong night").entries
    assert night.cancel_night() == 2
    assert (night.status(), night.standings()) == before
    assert [each.night for each in night.nights()] == [1]
    for change in (
        lambda: night.void(void, "after all"),
        lambda: night.buy_in("Dee", night=2),
        lambda: night.rule_chips(1, "Dee", "Eve", 1, "x"),
    ):
        with pytest.raises(Refusal, match="Night 2 was cancelled"):
            change()
    assert night.last_entry().entry == 4
    night.pay("Ann", "Ben", 100)
    assert len(night.night_statement(1).payments) == 1
    opened = night.open_night()
    assert (opened.night, opened.chip, opened.players) == (3, 10, ["Ann", "Ben", "Cy"])


def test_a_night_with_a_hand_played_is_not_cancelled(book):
    book.open_night(["Ann", "Ben"])
    table = book.open_table("femkort", ["Ann", "Ben"], real=True, rules={"ante": 0})
    table.play("winner Ann")
    with pytest.raises(Refusal, match="Hand 1 was played"):
        book.cancel_night()
    table.undo()
    assert book.cancel_night() == 1
    with pytest.raises(Refusal, match="no night yet"):
        book.status()
