"""What the phones show of a book."""

import msgspec

from cli.web import lookups
from cli.web.tonight import tonight
from ledger import PlayerStatus
from tests.generated.story import law


@law
def the_phones_give_the_figures_of_the_commands(book):
    night, plan, money = book.status(), book.settle(), book.currency
    shown = msgspec.to_builtins(tonight(book, hosting=True))
    held = [each for each in book.tournaments(night.night) if each.stage != "cancelled"]
    lines = {name: PlayerStatus() for each in held for name in each.players} | night.players
    assert {p["name"]: p["chips"] for p in shown["players"]} == msgspec.to_builtins(lines)
    for player in shown["players"]:
        assert money.read(player["net"] or "0") == player["chips"]["result"] * night.chip
    payments = [] if night.open or plan.in_play else plan.payments
    running = {name for each in held if each.open for name in each.players}
    for name in {p["name"] for p in shown["players"] if p["left"] and night.open} - running:
        payments += book.settle(only=name).payments
    due = [(each.payer, each.payee, each.amount) for each in payments]
    drawn = [(each["from"], each["to"], money.read(each["amount"])) for each in shown["payments"]]
    assert sorted(drawn, key=str) == sorted(due, key=str)
    for name in night.players:
        own, balance = lookups.chips(book, name), plan.balances.get(name, 0)
        assert sum(money.read(amount) for _, amount in own["steps"]) == balance
        assert (money.show(abs(balance)) if balance else "square") in own["balance"]
        worth = night.players[name].stack * night.chip
        assert f"({money.show(worth)})" in own["held"] if worth else not own["held"]
        assert len(own["payments"]) == sum(name in each[:2] for each in due)
    hands = {line.hand: line.result for line in book.hands()}
    for line in lookups.hands(book):
        result = hands[line["hand"]]
        assert (line["chips"], line["played"] or line["chips"]) == (result.now, result.played)
        assert not line["played"] or "ruled" in line["marks"]
