"""What is true of every book, whatever was done to it."""

from collections import Counter

from tests.generated.story import law


def without_noughts(figures):
    return {key: figure for key, figure in figures.items() if figure}


@law
def no_chip_is_made_or_lost(book):
    carried = False
    for night in book.nights():
        lines = night.players.values()
        assert all(line.stack >= 0 if night.open else line.stack == 0 for line in lines)
        extra = sum(line.result for line in lines) + night.pots + night.difference
        # Only a pot that was carried over can bring chips that nobody bought that night.
        assert extra >= 0 if carried else extra == 0
        carried |= night.pots > 0


@law
def no_money_is_made_or_lost(book):
    plan = book.settle()
    assert sum(plan.balances.values()) + plan.held + plan.in_play == plan.box == book.box


@law
def the_plan_settles_everyone_with_the_cash_that_there_is(book):
    plan = book.settle()
    left = Counter(plan.balances)
    left.subtract(plan.waiting)
    for due in plan.payments:
        assert due.amount > 0
        left.update({due.payer: due.amount, due.payee: -due.amount})
    assert left.pop(None, 0) <= max(plan.box, 0)
    assert not without_noughts(left)
    assert not plan.waiting or plan.held + plan.in_play < 0


@law
def the_standings_agree_with_status(book):
    results = {
        (night.night, name): line.result
        for night in book.nights()
        for name, line in night.players.items()
    }
    reported = {
        (night.night, name): night.chips
        for name, standing in book.standings().items()
        for night in standing.results
    }
    assert without_noughts(reported) == without_noughts(results)


@law
def each_statement_comes_to_the_balance(book):
    for name, balance in book.settle().balances.items():
        assert sum(row.amount for row in book.statement(name)) == balance


@law
def each_history_comes_to_the_stack(book):
    tonight = book.status()
    for name, line in tonight.players.items():
        rows = book.history(name, night=tonight.night)
        assert (rows[-1].stack if rows else 0) == line.stack


@law
def the_audit_is_clean(book):
    assert book.audit().problems == []
