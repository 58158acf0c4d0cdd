"""The statement of a night, and the ways to settle it."""

import re
from collections import Counter
from html import unescape

from cli.terminal.screens.summary import summary
from cli.web.page.document import night_page
from tests.generated.laws import without_noughts
from tests.generated.story import law, step


@step
def pay_all(story):
    story.enter(story.book.pay_all, round_to=story.one_of([1, 1, 50]))


def some_nights(book):
    """One of the nights, and another as the book grows. Checking all each time takes too long."""
    nights = book.nights()
    return nights[book.position % len(nights) :][:1]


def left_by(plan):
    left = Counter(plan.balances)
    left.subtract(plan.waiting)
    for due in plan.payments:
        left.update({due.payer: due.amount, due.payee: -due.amount})
    left.pop(None, None)
    return without_noughts(left)


@law
def rounded_payments_settle_all_that_they_can_and_no_more(book):
    plan = book.settle(round_to=50)
    assert all(due.amount % 50 == 0 for due in plan.payments)
    assert left_by(plan) == plan.remainders
    assert all(0 < left / plan.balances[name] <= 1 for name, left in plan.remainders.items())
    left = [0, *plan.remainders.values()]
    assert max(left) < 50 or min(left) > -50


@law
def each_night_leads_from_cards_to_payment(book):
    for night in some_nights(book):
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
            assert not hand.result.marks or hand.result == book.replay(hand.hand).result
            ruled.update(hand.result.now)
            ruled.subtract(hand.result.played)
        own = {name: line.ruled for name, line in night.players.items()}
        assert without_noughts(ruled) == without_noughts(own)


def rows_of(html, kind):
    """The text of each row in each of the page's lists of this kind."""
    lists = re.findall(f'<.l class="{kind} panel">(.*?)</.l>', html.replace("−", "-"))
    rows = (re.findall("<li>(.*?)</li>", each) for each in lists)
    return [[unescape(re.sub("(<[^>]*>)+", "|", row)) for row in each] for each in rows]


@law
def the_summary_and_the_page_give_the_figures_of_the_commands(book):
    show, plan = book.currency.show, book.settle()

    def due(plan):
        return [(d.payer or "The box", d.payee or "the box", show(d.amount)) for d in plan.payments]

    for night in some_nights(book):
        chat = summary(book.night_statement(night.night), "")
        page = night_page(book, night.night).html
        final = not (night.open or plan.in_play)
        results = {row.split("|")[1]: row for rows in rows_of(page, "results") for row in rows}
        entrants = {
            name for held in book.night_statement(night.night).tournaments for name in held.players
        }
        assert results.keys() == night.players.keys() or (entrants and not results)
        for name, line in night.players.items():
            if name in entrants and not (line.bought or line.result):
                continue
            net, chips = show(line.result * night.chip, signed=True), f"{line.result:+,}"
            told = net if night.imported else f"{chips} ({net})" if night.chip else chips
            assert f"{name} {told if line.result else 'even'}" in (
                re.split("[:;]", s)[0] for s in chat
            )
            assert not line.result or f"|{net if night.chip else chips}|" in results[name]
        asked = [line for line in chat if " pays " in line and not line.startswith("- ")]
        assert asked == [f"{a} pays {b} {amount}" for a, b, amount in due(plan) if final]
        debts = [] if night.open else due(book.settle(night=night.night))
        plans = [debts, due(plan) if final and due(plan) != debts else []]
        rows = [[f"|{a}| pays |{b}|{amount}|" for a, b, amount in each] for each in plans if each]
        assert rows_of(page, "payments") == rows
        for row in (row for rows in rows_of(page, "accounts") for row in rows if final):
            owed = plan.balances.get(name := row.split("|")[1], 0)
            end = f"{'gets' if owed > 0 else 'owes'} {show(abs(owed))}" if owed else "square"
            assert row.startswith(f"|{name}|{end}|")
