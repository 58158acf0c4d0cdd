"""The statement of a night, and the ways to settle it."""

from collections import Counter

from tests.generated.laws import without_noughts
from tests.generated.story import law, step


@step
def pay_all(story):
    story.enter(story.book.pay_all, round_to=story.one_of([1, 1, 50]))


def left_by(plan):
    left = Counter(plan.balances)
    left.subtract(plan.waiting)
    for due in plan.payments:
        left.update({due.payer: due.amount, due.payee: -due.amount})
    left.pop(None, None)
    return without_noughts(left)


@law
def rounded_payments_leave_less_than_a_note_each(book):
    plan = book.settle(round_to=50)
    assert all(due.amount % 50 == 0 for due in plan.payments)
    assert left_by(plan) == plan.remainders
    assert all(abs(left) < 50 for left in plan.remainders.values())


@law
def each_night_leads_from_cards_to_payment(book):
    for night in book.nights():
        statement, debts = book.night_statement(night.night), book.settle(night=night.night)
        assert (statement.debts, left_by(debts)) == (debts, {})
        assert sum(debts.balances.values()) + debts.held + debts.in_play == debts.box
        tonight = {player.name: player.tonight for player in statement.players}
        assert without_noughts(tonight) == without_noughts(debts.balances)
        for player in statement.players:
            assert sum(item.amount for item in player.items if item.part == "result") == player.net
            assert sum(item.amount for item in player.items) == player.balance
            assert player.balance == statement.plan.balances.get(player.name, 0)
        results = {name: line.result for name, line in night.players.items()}
        moments = book.progress(night.night)
        assert without_noughts(moments[-1].results if moments else {}) == without_noughts(results)
        ruled = Counter()
        for hand in book.hands(night=night.night):
            assert hand.result == book.replay(hand.hand).result
            ruled.update(hand.result.now)
            ruled.subtract(hand.result.played)
        own = {name: line.ruled for name, line in night.players.items()}
        assert without_noughts(ruled) == without_noughts(own)
