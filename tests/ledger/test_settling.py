from collections import Counter
from functools import cache
from random import Random

import pytest

from ledger import Refusal
from ledger.bank.fewest_payments import fewest
from ledger.money import Ambiguous, Currency


def with_balances(book, balances):
    names = [f"P{index}" for index in range(len(balances))]
    book.add_players(names)
    for name, owed in zip(names, balances, strict=True):
        book.pay(*((name, "box") if owed > 0 else ("box", name)), abs(owed))
    return book


def lines(plan):
    return [(due.payer, due.payee, due.amount) for due in plan.payments]


def test_three_payments_where_largest_pays_largest_makes_four(book):
    assert len(with_balances(book, [60, 40, -40, -30, -30]).settle().payments) == 3


@pytest.mark.parametrize("line", range(4))
@pytest.mark.parametrize("part", [0, 1])
def test_paying_one_line_leaves_the_others(book, line, part):
    plan = lines(with_balances(book, [75, 80, -55, -35, -65]).settle())
    payer, payee, amount = plan[line]
    book.pay(payer, payee, amount - part)
    plan[line : line + 1] = [(payer, payee, part)] * part
    assert lines(book.settle()) == plan


def test_via_routes_everything_through_a_banker(book):
    plan = with_balances(book, [60, 40, -100]).settle(via="P1")
    assert lines(plan) == [("P2", "P1", 100), ("P1", "P0", 60)]


def least_payments(amounts):
    """By trying every subset in turn."""

    @cache
    def groups(left):
        if not left:
            return 0
        return (sum(left) == 0) + max(groups(left[:i] + left[i + 1 :]) for i in range(len(left)))

    return len(amounts) - groups(tuple(amounts))


def settles(balances, payments):
    left = Counter(balances)
    for payer, payee, amount in payments:
        assert amount > 0
        left.update({payer: amount, payee: -amount})
    return not any(left.values())


@pytest.mark.parametrize("seed", range(40))
def test_the_plan_is_as_short_as_a_full_search_finds(seed):
    luck = Random(seed)
    amounts = [luck.randint(-12, 12) for _ in range(luck.randint(1, 12))]
    balances = dict(enumerate([*amounts, -sum(amounts)]))
    payments, exact = fewest(balances)
    assert exact and settles(balances, payments)
    assert len(payments) == least_payments([n for n in balances.values() if n])


def test_twenty_people_and_the_box_are_exact_and_more_say_that_they_may_not_be():
    def threes(count):
        trios = [(100 + 7 * n, 1000 + 31 * n, -1100 - 38 * n) for n in range(count)]
        return dict(enumerate(Random(1).sample([n for trio in trios for n in trio], 3 * count)))

    payments, exact = fewest(threes(7))
    assert (len(payments), exact) == (14, True)
    payments, exact = fewest(threes(10))
    assert settles(threes(10), payments) and not exact


@pytest.mark.parametrize(
    ("code", "typed", "amount"),
    [
        ("USD", "12,50", 1250),
        ("USD", "$12.5", 1250),
        ("USD", ".10", 10),
        ("USD", "0.100", 10),
        ("USD", "-$1,204.10", -120410),
        ("USD", "1,250,000", 125000000),
        ("EUR", "1.204,10 €", 120410),
        ("SEK", "1 250 kr", 125000),
        ("JPY", "¥1,250", 1250),
        ("KWD", "0.125", 125),
        ("CAD", "CA$5", 500),
        ("BRL", "R$ 5,50", 550),
        ("PLN", "5 zł", 500),
        ("DKK", "kr. 5,-", 500),
        ("INR", "₹1,20,000", 12000000),
        ("THB", "5thb", 500),
    ],
)
def test_money_is_read_as_people_write_it(code, typed, amount):
    assert Currency(code).read(typed) == amount


@pytest.mark.parametrize("typed", ["1,250", "1.250", "$12,345"])
def test_money_that_could_be_two_amounts_is_queried(typed):
    with pytest.raises(Ambiguous):
        Currency("USD").read(typed)


@pytest.mark.parametrize("typed", ["", "-", "$", "1e3", "nan", "€5", "0.005", "1,2,3", "1.000.00"])
def test_what_is_not_money_is_refused(typed):
    with pytest.raises(Refusal):
        Currency("USD").read(typed)


@pytest.mark.parametrize(
    ("code", "typed"),
    [("EUR", "$5"), ("EUR", "5 usd"), ("CHF", "5kr"), ("CAD", "US$5"), ("USD", "50¢")],
)
def test_money_of_another_currency_is_refused(code, typed):
    with pytest.raises(Refusal, match=f"kept in {code}"):
        Currency(code).read(typed)


@pytest.mark.parametrize("typed", ["12€50", "1.0000000000000000000000000000001"])
def test_no_amount_is_guessed_or_rounded(typed):
    with pytest.raises(Refusal):
        Currency("EUR").read(typed)


@pytest.mark.parametrize("size", [10, 10**4, 10**9])
def test_a_thousand_people_are_settled_in_fewer_payments_than_people(size):
    luck = Random(size)
    amounts = [luck.randint(-size, size) for _ in range(999)]
    balances = dict(enumerate([*amounts, -sum(amounts)]))
    payments, _ = fewest(balances)
    assert settles(balances, payments) and len(payments) < (1000 if size > 10**4 else 700)


def test_a_crowd_is_settled_in_small_groups_where_it_can_be():
    threes = [(1000 + 37 * n, 2000 + 101 * n * n, -3000 - 37 * n - 101 * n * n) for n in range(10)]
    payments, exact = fewest(dict(enumerate(amount for three in threes for amount in three)))
    assert (len(payments), exact) == (20, False)


def test_each_payment_due_can_be_paid_as_it_is_given(night):
    night.buy_in("Ann", 50, cash=True)
    night.give("Ann", "Ben", 80)
    night.close_night()
    payments = night.settle().payments
    assert {(due.payer, due.payee, due.amount) for due in payments} == {
        (None, "Ben", 500),
        ("Ann", "Ben", 300),
    }
    for due in payments:
        night.pay(due.payer, due.payee, due.amount)
    assert (night.settle().payments, night.box) == ([], 0)
