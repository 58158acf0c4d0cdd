from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from ledger import Book, Refusal

pytestmark = pytest.mark.both_stores


def stacks(book):
    return {name: line.stack for name, line in book.status().players.items()}


def results(book, night=None):
    return {name: line.result for name, line in book.status(night).players.items()}


def count_out(book, **counts):
    for name, chips in counts.items():
        book.cash_out(name, chips)


def test_a_night_is_as_last_time_unless_told(night):
    night.close_night()
    opened = night.open_night(buy_in=50)
    assert (opened.chip, opened.buy_in, opened.players) == (10, 50, ["Ann", "Ben", "Cy"])
    assert stacks(night) == {"Ann": 0, "Ben": 0, "Cy": 0}
    assert night.buy_in(None).entries == [4, 5, 6]


def test_worthless_chips_make_no_debts(book):
    book.open_night(["Ann", "Ben"])
    book.buy_in(None, cash=True)
    book.give("Ann", "Ben", 30)
    book.close_night()
    assert results(book) == {"Ann": -30, "Ben": 30}
    assert (book.settle().payments, book.settle().box) == ([], 0)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda b: b.give("Ann", "Ben", 101), "has only 100"),
        (lambda b: b.give("Ann", "ANN", 1), "named twice"),
        (lambda b: b.buy_in(["Ann", "Bne"]), "Did you mean Ben"),
        (lambda b: b.buy_in("Ann", 0), "whole number from 1"),
        (lambda b: b.buy_in("Ann", 2.5), "whole number"),
        (lambda b: b.buy_in("Ann", 10**9 + 1), "1,000,000,000"),
        (lambda b: b.open_night(["Dee"]), "still open"),
        (lambda b: b.add_players(["Dee", "Box"]), "cannot be a name"),
        (lambda b: b.add_players(["12"]), "cannot be a name"),
        (lambda b: b.add_players(["a\x1b[2Jb"]), "control character"),
        (lambda b: b.add_players(["x" * 61]), "at most 60"),
        (lambda b: b.give("Ann", "Ben", 1, note="x" * 501), "at most 500"),
        (lambda b: b.void(9, "why"), "no entry 9"),
        (lambda b: b.void(1, " "), "--why"),
        (lambda b: b.rename("Ann", "ben"), "player merge"),
        (lambda b: b.retire("Ann"), "cash-out"),
        (lambda b: b.close_night(difference="Nobody"), "Nobody called"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(night, attempt, cause):
    before = night.position, night.status(), night.players()
    with pytest.raises(Refusal, match=cause):
        attempt(night)
    assert (night.position, night.status(), night.players()) == before


def test_a_book_keeps_one_currency(night):
    night.close_night()
    with pytest.raises(Refusal, match="kept in USD"):
        night.open_night(currency="eur")


def test_names_match_whatever_their_case_spacing_or_form(book):
    book.add_players(["Åsa Lind"])
    assert book.player(" A\u030aSA  lind") == book.player("åsalind") == "Åsa Lind"


def test_three_buy_ins_and_leaving_with_twenty(book):
    book.open_night(["Ann", "Ben"], chip=100, buy_in=50)
    for left_with in (0, 0, 20):
        book.buy_in("Ann")
        book.cash_out("Ann", left_with)
    assert results(book)["Ann"] == -130
    assert sum("Ann buys" in line.what for line in book.entries()) == 3


def test_someone_who_leaves_and_comes_back_is_one_line(night):
    night.cash_out("Ann", 140)
    with pytest.raises(Refusal, match="has left already"):
        night.cash_out("Ann", 140)
    night.buy_in("Ann", 50)
    count_out(night, Ann=0, Ben=105, Cy=105)
    night.close_night()
    line = night.status().players["Ann"]
    assert (line.bought, line.cashed, line.result) == (150, 140, -10)
    assert night.standings()["Ann"].nights == 1


def test_a_count_absorbs_an_earlier_mistake_until_it_is_voided(night):
    night.count("Ann", 120)
    night.fix(1, 60, "typo")
    assert (stacks(night)["Ann"], night.status().difference) == (120, -60)
    night.void(4, "counted the wrong pile")
    assert (stacks(night)["Ann"], night.status().difference) == (60, 0)


def test_a_correction_never_leaves_a_stack_negative(night):
    night.give("Ann", "Ben", 70)
    void = night.void(1, "never happened")
    assert (stacks(night)["Ann"], night.status().difference) == (0, -70)
    assert night.void(1, "again").entries == []
    night.void(void.entries[0], "it did happen")
    assert (stacks(night)["Ann"], night.status().difference) == (30, 0)


def test_a_correction_follows_through_a_closing_that_counted_nothing(night):
    gift = night.give("Ann", "Ben", 30).entries[0]
    night.close_night()
    effect = night.fix(gift, 10, "it was ten")
    assert (effect.results, effect.balances) == ({"Ann": 20, "Ben": -20}, {"Ann": 200, "Ben": -200})
    assert night.status().difference == 0


def test_what_someone_left_with_stands_when_a_buy_in_changes(night):
    night.cash_out("Ann")
    night.fix(1, 150, "it was more")
    assert (stacks(night)["Ann"], results(night)["Ann"]) == (0, -50)
    night.close_night(difference="hold")
    night.buy_in("Ben", 20, night=1)
    night.fix(3, 60, "it was less")
    assert results(night) == {"Ann": -50, "Ben": -20, "Cy": 40}
    assert (night.status().players["Cy"].cashed, night.settle().held) == (100, 300)
    assert night.audit().problems == []


def test_a_forgotten_buy_in_explains_a_held_difference(night):
    count_out(night, Ann=250, Ben=50, Cy=100)
    night.close_night(difference="hold")
    assert night.settle().held == -1000
    night.open_night()
    night.buy_in("Ben", night=1)
    assert results(night, 1) == {"Ann": 150, "Ben": -150, "Cy": 0}
    assert (night.settle().held, stacks(night)["Ben"]) == (0, 0)


def test_a_forgotten_side_bet_or_count_moves_a_closed_nights_results(night):
    night.close_night()
    night.give("Ann", "Ben", 5, night=1)
    night.count("Cy", 90, night=1)
    assert results(night) == {"Ann": -5, "Ben": 5, "Cy": -10}
    assert night.status().difference == 10


def test_closing_lists_all_that_it_must_be_told(night):
    night.open_table("spoil-five", real=True).play("spoiled")
    night.count("Ann", 90)
    with pytest.raises(Refusal) as refusal:
        night.close_night()
    assert all(words in str(refusal.value) for words in ("Ben and Cy", "3 chips", "($0.90) short"))
    night.close_night(pot="refund", difference="share", as_booked=True)
    assert results(night) == {"Ann": -6, "Ben": 3, "Cy": 3}


def test_real_cards_after_a_count_make_it_stale(night):
    for name in ("Ann", "Ben", "Cy"):
        night.count(name, 100)
    night.open_table("femkort", ["Ann", "Ben"], real=True).play("winner Ben")
    with pytest.raises(Refusal, match="counted: Ann and Ben"):
        night.close_night()


def test_a_held_difference_is_released_later(night):
    count_out(night, Ann=100, Ben=100, Cy=90)
    night.close_night(difference="hold")
    with pytest.raises(Refusal, match="difference of 10 chips"):
        night.resolve_night(1, pot="split")
    night.resolve_night(1, difference="Cy")
    assert (results(night)["Cy"], night.settle().held) == (0, 0)


def test_cash_out_pays_what_tonight_owes_as_far_as_the_box_can(night):
    night.pay("Ben", "box", 1000)
    night.buy_in("Cy", 20, cash=True)
    assert night.cash_out("Ben", 70, cash=True).box == -700
    assert night.cash_out("Ann", 200, cash=True).box == -500
    assert night.settle().balances["Ann"] == 500


def test_an_early_leaver_is_settled_alone(night):
    night.cash_out("Cy", 130)
    (due,) = night.settle(only="Cy").payments
    assert (due.payer, due.payee, due.amount) == (None, "Cy", 300)
    assert night.settle(via="Ann", only="Cy").payments[0].payer == "Ann"


def test_a_pot_of_a_hundred_splits_three_ways(night):
    table = night.open_table("spoil-five", real=True, rules={"ante": 25})
    table.play("spoiled")
    table.play("spoiled")
    night.close_night(pot="split", as_booked=True)
    assert results(night) == {"Ann": 34 - 50, "Ben": 33 - 25, "Cy": 33 - 25}


def test_an_expense_shared_by_three_leaves_nothing_over(night):
    night.expense("Cy", 100)
    night.close_night()
    assert night.settle().balances == {"Ann": -34, "Ben": -33, "Cy": 67}
    for due in night.settle().payments:
        night.pay(due.payer, due.payee, due.amount)
    assert night.settle().balances == {"Ann": 0, "Ben": 0, "Cy": 0}


def test_a_carried_pot_keeps_its_money_value(night):
    night.open_table("spoil-five", real=True, rules={"ante": 9}).play("spoiled")
    night.close_night(pot="carry", as_booked=True)
    night.open_night(chip=25)
    night.buy_in(None)
    night.open_table("femkort", rules={"ante": 0}).play("winner Ann")
    assert night.settle().held == 270
    night.open_table("spoil-five", rules={"ante": 1}).play("winner Ann")
    # Ten whole chips came over, and only the dealer anted.
    assert results(night) == {"Ann": 11, "Ben": 0, "Cy": -1}
    assert night.settle().held == 20
    night.resolve_night(1, pot="refund")
    assert night.settle().held == 0


def test_a_pot_of_worthless_chips_waits_for_a_night_of_its_kind(book):
    book.open_night(["Ann", "Ben", "Cy"])
    book.buy_in(None)
    book.open_table("spoil-five", real=True).play("spoiled")
    pots = []
    for chip in (10, 0):
        book.close_night(pot="carry", as_booked=True)
        book.open_night(chip=chip)
        book.buy_in(None)
        pots.append(book.open_table("spoil-five").look().next.pot)
    assert pots == [0, 3]


def test_a_merge_joins_stacks_and_debts_and_can_be_voided(night):
    night.add_players(["Bne"])
    night.buy_in("Bne", 50)
    merge = night.merge("Bne", "Ben").entries[0]
    assert stacks(night) == {"Ann": 100, "Ben": 150, "Cy": 100}
    assert night.settle().balances["Ben"] == -1500
    parted = night.void(merge, "two people after all")
    assert (parted.stacks, parted.results) == ({"Ben": -50, "Bne": 50}, {})
    assert stacks(night) == {"Ann": 100, "Ben": 100, "Cy": 100, "Bne": 50}


def test_two_who_shared_a_hand_cannot_be_merged(night):
    night.open_table("femkort", real=True).play("winner Cy")
    with pytest.raises(Refusal, match="both played hand 1"):
        night.merge("Ann", "Ben")


def test_someone_who_retires_is_left_out_until_added_again(night):
    night.close_night()
    night.retire("Cy")
    assert night.open_night().players == ["Ann", "Ben"]
    assert night.add_players(["cy"])[0].how == "back"


def test_the_past_is_shown_as_it_was_known(night):
    before = night.position
    night.fix(1, 10, "typo")
    assert night.at(before).status().players["Ann"].bought == 100
    assert night.at(before).settle().balances["Ann"] == -1000
    assert night.at(night.position).settle().balances["Ann"] == -100
    with pytest.raises(Refusal, match="only be read"):
        night.at(before).buy_in("Ann")


def test_a_night_runs_through_midnight_and_a_clock_change(place):
    now = datetime(2025, 10, 25, 20, tzinfo=UTC)
    with Book(place, create=True, clock=lambda: now.astimezone(ZoneInfo("Europe/London"))) as book:
        book.open_night(["Ann", "Ben"])
        now = datetime(2025, 10, 26, 0, 50, tzinfo=UTC)
        book.buy_in("Ann")
        now += timedelta(minutes=20)
        book.buy_in("Ben")
        assert [line.time[11:] for line in book.entries(night=1)] == [
            "01:50:00.000+01:00",
            "01:10:00.000+00:00",
        ]
        assert [night.date for night in book.nights()] == [date(2025, 10, 25)]
        assert stacks(book.at(now - timedelta(minutes=5))) == {"Ann": 100, "Ben": 0}


def test_a_forgotten_count_replaces_the_stacks_of_names_merged_since(night):
    night.close_night()
    night.merge("Cy", "Ben")
    night.cash_out("Ben", 190, night=1)
    status = night.status()
    assert (status.players["Ben"].result, status.difference) == (-10, 10)
    assert night.audit().problems == []


def test_a_forgotten_buy_in_comes_before_the_count_of_a_name_merged_since(night):
    night.count("Cy", 150)
    night.close_night(difference="hold", as_booked=True)
    night.add_players(["Cyrus"])
    night.merge("Cy", "Cyrus")
    night.buy_in("Cyrus", 50, night=1)
    status = night.status()
    assert (status.players["Cyrus"].result, status.difference) == (0, 0)


def test_a_merged_stack_is_counted_only_if_both_parts_were(night):
    night.count("Ann", 100)
    night.count("Ben", 100)
    night.merge("Cy", "Ben")
    with pytest.raises(Refusal, match="Not yet counted: Ben"):
        night.close_night()


def test_a_leaver_is_still_away_after_a_merge(night):
    night.cash_out("Cy")
    night.add_players(["Cyrus"])
    night.merge("Cy", "Cyrus")
    assert night.buy_in(None).stacks == {"Ann": 100, "Ben": 100}


def test_a_merge_that_stands_again_strands_no_chips(night):
    merge = night.merge("Cy", "Ben").entries[0]
    night.void(night.void(merge, "two people").entries[0], "one after all")
    assert night.status().players["Ben"].stack == 200
    parted = night.void(merge, "two after all").entries[0]
    night.buy_in("Cy", 30)
    with pytest.raises(Refusal, match="`player merge` makes it anew"):
        night.void(parted, "one again")


def test_a_split_pot_gives_one_share_to_someone_who_paid_under_two_names(night):
    night.add_players(["Dee"])
    night.buy_in("Dee")
    for names in (["Ann", "Ben", "Dee"], ["Cy", "Ann", "Dee"]):
        night.open_table("spoil-five", names, real=True, rules={"ante": 6}).play("spoiled")
    night.merge("Cy", "Ben")
    pot = night.status().pots
    shares = night.close_night(pot="split", as_booked=True).results
    assert shares == dict.fromkeys(["Ann", "Ben", "Dee"], pot // 3)


def test_a_closed_night_takes_a_return_that_it_forgot(night):
    night.cash_out("Ann", 100)
    night.count("Ben", 130)
    night.count("Cy", 100)
    night.close_night(difference="hold")
    night.buy_in("Ann", 50, night=1)
    night.cash_out("Ann", 20, night=1)
    status = night.status()
    assert (status.players["Ann"].result, status.difference) == (-30, 0)


def test_the_odd_money_of_a_carried_pot_is_split_soundly_after_a_merge(night):
    night.open_table("spoil-five", real=True, rules={"ante": 1}).play("spoiled")
    night.close_night(pot="carry", as_booked=True)
    night.add_players(["Anna"])
    night.merge("Ann", "Anna")
    night.open_night(chip=25)
    night.buy_in(None)
    night.open_table("spoil-five", real=True)
    assert night.resolve_night(1, pot="split").balances == {"Anna": 2, "Ben": 2, "Cy": 1}
    assert night.audit().problems == []
