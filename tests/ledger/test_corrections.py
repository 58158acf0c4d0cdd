"""What corrections and undo leave behind."""

import pytest

from ledger import Refusal

NAMES = ["Ann", "Ben", "Cy"]


def figures(book):
    return book.nights(), book.settle()


def results(book):
    return [line.result for line in book.status().players.values()]


def real(book, game, *lines, **rules):
    table = book.open_table(game, NAMES, real=True, rules=rules)
    for line in lines:
        table.play(line)
    return table


@pytest.mark.both_stores
def test_one_undo_takes_back_one_command_and_the_next_goes_further(night):
    before = figures(night)
    night.buy_in(None, 50, cash=True)
    between = figures(night)
    with night.transaction():
        night.pay("Ann", "Ben", 300)
        slip = night.pay("Cy", "Ben", 200).entries[0]
        night.void(slip, "not yet")
    assert len(night.undo().entries) == 3
    assert figures(night) == between
    assert night.undo().stacks == dict.fromkeys(NAMES, -50)
    assert figures(night) == before
    night.undo()
    with pytest.raises(Refusal, match="no entry to undo"):
        night.undo()
    assert night.audit().problems == []


def test_one_undo_takes_back_all_the_shares_of_a_closing(night):
    real(night, "spoil-five", "spoiled")
    night.count("Ann", 90)
    assert len(night.close_night(pot="refund", difference="share", as_booked=True).entries) == 2
    night.undo()
    status = night.status()
    assert (status.pots, status.difference, results(night)) == (3, 9, [-10, -1, -1])
    assert night.audit().problems == []


def test_undo_inside_a_transaction_takes_back_what_it_has_entered(night):
    before = figures(night)
    with night.transaction():
        night.buy_in(None)
        unsaved = [line.event for line in night.last_command()]
        night.undo()
    assert figures(night) == before
    assert unsaved == [night.entry(entry).event for entry in (4, 5, 6)]


def test_a_void_cancels_only_its_own_entry_of_a_command(night):
    assert night.void(2, "Ben did not").stacks == {"Ben": -100}


RULINGS = {
    "award": lambda book: book.award_hand(1, ["Ben"], "revoke"),
    "void": lambda book: book.void_hand(1, "revoke"),
    "move": lambda book: book.rule_chips(1, "Ann", "Ben", 5, "revoke"),
}


@pytest.mark.parametrize("ruling", RULINGS)
@pytest.mark.parametrize(
    ("played", "again"),
    [([], []), (["Ann: KD"], []), (["Ann: KD"], ["winner Cy"])],
    ids=["gone", "in play", "ended otherwise"],
)
def test_a_ruling_cannot_come_back_on_a_hand_that_has_changed(night, ruling, played, again):
    table = real(night, "femkort", *played, "winner Ann", ante=5)
    RULINGS[ruling](night)
    (void,) = night.undo().entries
    table.undo()
    for line in again:
        table.play(line)
    before = figures(night)
    with pytest.raises(Refusal, match="hand 1 has been taken back since"):
        night.void(void, "after all")
    assert figures(night) == before


def test_a_ruling_comes_back_whatever_was_taken_back_before_it_or_elsewhere(night):
    table = real(night, "femkort", "Ann: KD", "winner Cy", ante=5)
    table.undo()
    table.play("winner Ann")
    night.award_hand(1, ["Ben"], "revoke")
    (void,) = night.undo().entries
    table.play("winner Cy")
    table.undo()
    night.void(void, "after all")
    assert results(night) == [-5, 10, -5]


def test_there_is_no_ruling_on_a_hand_that_was_taken_back(night):
    real(night, "femkort", "winner Ann").undo()
    with pytest.raises(Refusal, match="hand 1 was taken back"):
        RULINGS["move"](night)


@pytest.mark.parametrize("late", ["count", "cash_out"])
def test_a_late_count_of_a_merged_person_is_one_entry(night, late):
    night.close_night()
    night.merge("Cy", "Ben")
    before = figures(night)
    (entry,) = getattr(night, late)("Ben", 190, night=1).entries
    assert (results(night), night.status().difference) == ([0, -10], 10)
    night.fix(entry, 195, "miscounted")
    assert (results(night), night.status().difference) == ([0, -5], 5)
    night.void(entry, "another night's")
    assert figures(night) == before
    assert night.audit().problems == []


def test_a_stale_ruling_is_refused_within_one_transaction_too(night):
    with pytest.raises(Refusal, match="taken back since"), night.transaction():
        table = real(night, "femkort", "winner Ann")
        RULINGS["award"](night)
        (void,) = night.undo().entries
        table.undo()
        night.void(void, "after all")


def test_the_void_of_a_merge_can_be_undone_however_long_the_merge_had_stood(night):
    (merge,) = night.merge("Cy", "Ben").entries
    night.give("Ben", "Ann", 150)
    before = figures(night)
    night.void(merge, "two people")
    night.undo()
    assert figures(night) == before
    assert night.audit().problems == []


def test_a_void_is_no_undo_whatever_its_reason(night):
    (rebuy,) = night.buy_in("Ann", 50).entries
    night.void(rebuy, "undo")
    assert night.standings() and night.audit().ok
    night.undo()
    assert [player.stack for player in night.status().players.values()] == [150, 100, 100]
    assert night.audit().ok
