"""Seasons of random entries, mistakes, corrections and rulings, against a model that shares no
code with the ledger and works everything out afresh from the story so far."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

import pytest

from ledger import Book

NAMES = ["Ann", "Ben", "Cy", "Dee"]


@dataclass
class Deed:
    kind: str
    who: str = ""
    whom: str = ""
    amount: int | None = None
    cash: bool = False
    nets: dict = field(default_factory=dict)
    lent: dict = field(default_factory=dict)
    entry: int = 0
    # Every buy-in as it stood when this was done.
    buys: dict = field(default_factory=dict)


@dataclass
class Evening:
    value: int
    deeds: list = field(default_factory=list)
    open: bool = True


class Model:
    def __init__(self):
        self.nights, self.payments = [], []
        # Entry number -> the entry that it corrects, and the new amount or None.
        self.corrections = {}

    def is_void(self, entry):
        voids = (by for by, target in self.corrections.items() if target == (entry, None))
        return any(not self.is_void(by) for by in voids)

    def amount(self, deed):
        fixes = [
            amount
            for by, (target, amount) in self.corrections.items()
            if target == deed.entry and amount is not None and not self.is_void(by)
        ]
        return fixes[-1] if fixes else deed.amount

    def as_left(self, buy, later):
        """What a buy-in was known to be when its buyer left."""
        for deed in later:
            leaves = deed.kind == "leave" and deed.who == buy.who and not self.is_void(deed.entry)
            if leaves or deed.kind == "close":
                return deed.buys.get(buy.entry, 0)
        return self.buys()[buy.entry]

    def buys(self):
        deeds = (deed for night in self.nights for deed in night.deeds if deed.kind == "buy")
        return {d.entry: 0 if self.is_void(d.entry) else self.amount(d) for d in deeds}

    def night(self, night):
        bought, cashed, stack, ruled, money, awards = (Counter() for _ in range(6))
        away = set()
        for place, deed in enumerate(night.deeds):
            if deed.kind == "buy":
                stack[deed.who] += self.as_left(deed, night.deeds[place:])
            if deed.entry and self.is_void(deed.entry):
                continue
            who, amount = deed.who, self.amount(deed)
            if deed.kind == "buy":
                bought[who] += amount
                money[who] += amount * night.value * deed.cash
                away.discard(who)
            elif deed.kind == "give":
                stack[who] -= amount
                stack[deed.whom] += amount
                away.discard(deed.whom)
            elif deed.kind == "count":
                stack[who] = amount
            elif deed.kind == "leave":
                cashed[who] += max(0, stack[who]) if amount is None else amount
                stack[who] = 0
                away.add(who)
            elif deed.kind == "hand":
                for name in NAMES:
                    # Unrecorded play pays what is still lacking, and no more than it did then.
                    lent = min(deed.lent[name], max(0, 9 - stack[name]))
                    stack[name] += 36 * (name == who) - 9 + lent
            elif deed.kind == "correct":
                stack = +stack
            elif deed.kind == "close":
                cashed.update(+stack)
                stack = Counter()
            elif deed.kind == "share":
                cashed.update(deed.nets)
            elif deed.kind == "award":
                awards[amount] = deed.nets
            elif deed.kind == "move":
                ruled.update({who: -amount, deed.whom: amount})
            elif deed.kind == "spend":
                money[who] += amount
                for index, name in enumerate(NAMES):
                    money[name] -= amount // 4 + (index < amount % 4)
        for nets in awards.values():
            ruled.update(nets)
        lines = {
            n: (bought[n], cashed[n], stack[n], stack[n] + cashed[n] - bought[n] + ruled[n])
            for n in NAMES
        }
        owed = {n: money[n] + (lines[n][3] - stack[n]) * night.value for n in NAMES}
        return lines, owed, sum(money.values()), away

    def check(self, book):
        balances, box, held, in_play = Counter(), 0, 0, 0
        for number, night in enumerate(self.nights, 1):
            lines, owed, cash, _ = self.night(night)
            status, gap = book.status(number), -sum(line[3] for line in lines.values())
            assert {
                n: (p.bought, p.cashed, p.stack, p.result) for n, p in status.players.items()
            } == lines
            assert status.difference == gap
            balances.update(owed)
            box += cash
            held += 0 if night.open else gap * night.value
            in_play += night.open * (gap + sum(line[2] for line in lines.values())) * night.value
        for deed in self.payments:
            if not self.is_void(deed.entry):
                balances.update({deed.who: self.amount(deed), deed.whom: -self.amount(deed)})
        plan = book.settle()
        assert (plan.balances, plan.box, plan.held, plan.in_play) == (balances, box, held, in_play)
        assert sum(plan.balances.values()) + plan.held + plan.in_play == plan.box


class Season:
    def __init__(self, book, luck):
        self.book, self.luck, self.model = book, luck, Model()
        self.made = {}  # Entry number -> its deed and its night.
        self.hands = []

    def note(self, effect, deed, night, index=None):
        deed.entry, deed.buys = effect.entries[0], self.model.buys()
        self.made[deed.entry] = deed, night
        deeds = night.deeds if night else self.model.payments
        deeds.insert(len(deeds) if index is None else index, deed)

    def step(self):
        night = self.model.nights[-1]
        lines, _, _, away = self.model.night(night)
        who, whom = self.luck.sample(NAMES, 2)
        amount, roll, book = self.luck.randint(1, 150), self.luck.random(), self.book
        if roll < 0.2 or who in away:
            cash = self.luck.random() < 0.5
            self.note(
                book.buy_in(who, amount, cash=cash), Deed("buy", who, "", amount, cash), night
            )
        elif roll < 0.3 and amount <= lines[who][2]:
            self.note(book.give(who, whom, amount), Deed("give", who, whom, amount), night)
        elif roll < 0.38:
            self.note(book.count(who, amount), Deed("count", who, "", amount), night)
        elif roll < 0.46:
            counted = self.luck.choice([amount, None])
            self.note(book.cash_out(who, counted), Deed("leave", who, "", counted), night)
        elif roll < 0.58 and not away:
            self.hand(night, who, lines)
        elif roll < 0.64:
            self.note(book.expense(who, amount), Deed("spend", who, "", amount), night)
        elif roll < 0.7:
            self.note(book.pay(who, whom, amount), Deed("pay", who, whom, amount), None)
        elif roll < 0.78 and self.hands:
            self.ruling(who, whom, amount)
        elif roll < 0.81 and len(self.model.nights) > 1:
            number = self.luck.randrange(1, len(self.model.nights))
            late = book.buy_in(who, amount, night=number)
            self.note(late, Deed("buy", who, "", amount), self.model.nights[number - 1], 0)
        elif self.made:
            self.correct(amount)

    def hand(self, night, winner, lines):
        table = self.book.open_table("femkort", NAMES, real=True, rules={"ante": 9})
        self.hands.append((table.play(f"winner {winner}"), winner, night))
        lent = {name: max(0, 9 - lines[name][2]) for name in NAMES}
        night.deeds.append(Deed("hand", winner, lent=lent))

    def ruling(self, who, whom, amount):
        hand, winner, night = self.luck.choice(self.hands)
        if amount % 2:
            moved = self.book.rule_chips(hand, who, whom, amount, "a dispute")
            self.note(moved, Deed("move", who, whom, amount), night)
        else:
            nets = {name: 36 * ((name == who) - (name == winner)) for name in NAMES}
            award = self.book.award_hand(hand, [who], "a dispute")
            self.note(award, Deed("award", amount=hand, nets=nets), night)

    def correct(self, amount):
        entry = self.luck.choice(list(self.made))
        deed, night = self.made[entry]
        fixable = deed.kind not in ("correct", "award", "share") and not self.model.is_void(entry)
        amount = amount if fixable and self.luck.random() < 0.5 else None
        book = self.book
        effect = book.void(entry, "a slip") if amount is None else book.fix(entry, amount, "a slip")
        if effect.entries:
            self.model.corrections[effect.entries[0]] = entry, amount
            self.made[effect.entries[0]] = Deed("correct", entry=effect.entries[0]), night
            if night:
                night.deeds.append(self.made[effect.entries[0]][0])

    def close(self):
        night, bearer = self.model.nights[-1], self.luck.choice(["hold", *NAMES])
        gap = -sum(line[3] for line in self.model.night(night)[0].values())
        effect = self.book.close_night(difference=bearer, as_booked=True)
        night.open = False
        night.deeds.append(Deed("close", buys=self.model.buys()))
        if gap and bearer != "hold":
            self.note(effect, Deed("share", nets={bearer: gap}), night)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.sweep(0)
def test_a_season_agrees_with_the_model_at_every_step(place, seed):
    luck = Random(seed)
    with Book(place, create=True) as book:
        season = Season(book, luck)
        for _ in range(4):
            value = luck.choice([0, 5, 10, 25])
            book.open_night(NAMES, chip=value)
            season.model.nights.append(Evening(value))
            for _ in range(40):
                season.step()
                season.model.check(book)
            season.close()
            season.model.check(book)
    with Book(place) as reopened:
        season.model.check(reopened)
        assert reopened.audit().problems == []
        for name, balance in reopened.settle().balances.items():
            assert sum(row.amount for row in reopened.statement(name)) == balance
