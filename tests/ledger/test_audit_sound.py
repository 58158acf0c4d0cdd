"""A sound book never fails its audit, however the night went."""

import sqlite3
from collections import Counter
from contextlib import closing, suppress
from random import Random

import pytest

from games.catalogue import ONE_PER_FAMILY
from games.core.lookup import find_game
from ledger import Book, Refusal
from ledger.audit import run, workers
from ledger.audit.checks import hands, pages

NAMES = ["Ann", "Ben", "Cy", "Dee"]


class Club:
    """Does things at random. Whatever the book refuses is left undone."""

    def __init__(self, book, seed):
        self.book, self.luck, self.hands, self.spares = book, Random(seed), [1], 0

    def night(self, games, lines):
        book, luck = self.book, self.luck
        book.add_players(NAMES)
        book.open_night(
            luck.choice([NAMES, []]),
            chip=luck.choice([0, 3, 10, 25]),
            buy_in=luck.choice([6, 40, 200]),
            colours=luck.choice([None, {"Weiß": 1, "red": 5}]),
        )
        book.buy_in(NAMES, cash=luck.random() < 0.5)
        for game in games:
            with suppress(Refusal):
                self.table(find_game(game), lines)
            for table in book.tables():
                if table.look().live:
                    table.play("misdeal")
        fate = luck.choice(["carry", "carry", "refund", "split"])
        book.close_night(pot=fate, difference=luck.choice(["hold", "share"]), as_booked=True)
        for _ in range(6):
            self.bank()

    def table(self, game, lines):
        luck, real = self.luck, self.luck.random() < 0.5
        rules = {
            rule.name: rule.write(luck.random() < 0.5)
            for rule in game.house_rules
            if isinstance(rule.default, bool)
        }
        names = NAMES[: luck.choice([n for n in game.players if n <= 4])]
        seed = None if real else str(luck.random())
        table = self.book.open_table(
            game.name, names, real=real, rules=rules, bots=() if real else names, seed=seed
        )
        for _ in range(lines):
            with suppress(Refusal):
                self.line(table, real)

    def line(self, table, real):
        luck, look, roll = self.luck, table.look(), self.luck.random()
        if roll < 0.08:
            self.bank()
        elif roll < 0.14:
            table.undo()
        elif roll < 0.155:
            table.play("misdeal")
        elif roll < 0.19:
            luck.choice([table.join, table.leave])(luck.choice(NAMES))
        elif not look.live:
            self.hands.append(table.deal())
        elif not real:
            table.play_computer(quick=True)
        elif look.view().dispute:
            table.play(luck.choice(["stand", "stand", "misdeal", "winner Ann"]))
        elif roll < 0.23:
            table.play(luck.choice(["spoiled", f"winner {luck.choice(NAMES)}"]))
        else:
            self.real_line(table, look.view())

    def real_line(self, table, view):
        luck = self.luck
        actors = view.game.actors(view)
        seat = luck.choice(actors or view.seats)
        a, b, c, d = luck.sample(view.unseen(), 4) if len(view.unseen()) > 3 else ["2S"] * 4
        tries = [*view.game.offers(view, seat)][:6] if actors else []
        tries += [f"play {a}", f"trump {a}", f"soda {a}", f"turn {a} {b}", f"draw {a}", "draw"]
        tries += [f"grid {a} {b} {c} {d}", f"flip {a}", "kemps", "right", "knock", "left 9", "end"]
        tries += [f"bet {luck.randint(1, 30)} {a[:-1]}", "pass"]
        for line in luck.sample(tries, len(tries)):
            with suppress(Refusal):
                table.play(line, view.names[seat])
                return

    def bank(self):
        book, luck = self.book, self.luck
        one, other = luck.sample(NAMES, 2)
        chips, cash, hand = luck.randint(0, 50), luck.random() < 0.5, luck.choice(self.hands)
        entry, night = luck.choice(book.entries(last=25)).entry, len(book.nights())
        late = luck.choice([None, None, luck.randint(1, night)])
        guest = f"Guest{luck.randint(1, self.spares + 1)}"
        acts = [
            lambda: book.buy_in(one, chips, cash=cash, night=late),
            lambda: book.cash_out(one, luck.choice([None, chips]), cash=cash, night=late),
            lambda: book.count(one, chips // 8, night=late),
            lambda: book.give(one, other, chips, night=late),
            lambda: book.expense(one, chips * 7, night=late),
            lambda: book.pay(one, luck.choice([other, "box"]), chips),
            lambda: book.fix(entry, chips, "a slip"),
            lambda: book.void(entry, "a slip"),
            lambda: book.void(entry, "a slip"),
            lambda: book.award_hand(hand, [one], "agreed"),
            lambda: book.void_hand(hand, "agreed"),
            lambda: book.rule_chips(hand, one, other, chips, "agreed"),
            lambda: book.resolve_night(luck.randint(1, night), pot="refund", difference=one),
            lambda: self.merge(one),
            lambda: book.merge(guest, luck.choice([one, f"Guest{self.spares}"])),
            lambda: book.buy_in(book.add_players([guest])[0].name, chips, night=late),
            lambda: (book.rename(one, guest), book.rename(guest, one)),
            lambda: book.retire(guest),
            lambda: book.resolve_night(luck.randint(1, night), pot="split", difference="share"),
            lambda: book.resolve_night(luck.randint(1, night), pot="carry"),
            self.pay_as_planned,
        ]
        with suppress(Refusal), book.transaction():
            for act in luck.sample(acts, luck.choice([1, 1, 2])):
                act()

    def pay_as_planned(self):
        for due in self.book.settle().payments[:1]:
            self.book.pay(due.payer or "box", due.payee or "box", self.luck.randint(1, due.amount))

    def merge(self, into):
        self.spares += 1
        spare = f"Guest{self.spares}"
        self.book.add_players([spare])
        self.book.buy_in(spare, 9)
        self.book.merge(spare, into)


def play(book, seed, nights=3, lines=60):
    club = Club(book, seed)
    for night in range(nights):
        games = [
            ONE_PER_FAMILY[(seed + night // 2 + step) % len(ONE_PER_FAMILY)] for step in (0, 0, 2)
        ]
        club.night(games, lines)


@pytest.mark.long
def test_random_nights_pass():
    seen = Counter()
    for seed in range(len(ONE_PER_FAMILY)):
        with Book(":memory:", create=True) as book:
            play(book, seed)
            full, chips = book.audit(), book.audit(chips_only=True)
            assert (full.problems, chips.problems, full.notes) == ([], [], []), seed
            assert full.ok and full.events == chips.events == book.position
            seen.update(event.topic.split("/")[0] for event in book.log())
    assert {topic.split(".")[0] for topic in seen} >= {*ONE_PER_FAMILY, "poker"} - {"holdem"}
    assert set(seen) >= {
        "deal.taken-back",
        "deal.misdeal-called",
        "deal.revoke-proved",
        "deal.revoke-excused",
        "deal.stacks-changed",
        "hand.shortfall-covered",
        "entry.corrected",
        "entry.merged",
        "entry.hand-ruled",
        "entry.released",
        "book.pot-held",
    }


@pytest.mark.parametrize("python", ["real", "missing", "dies"])
@pytest.mark.sweep("real", "dies")
def test_workers_give_the_same_audit_as_one_process(book, monkeypatch, python):
    play(book, 2, nights=1)
    alone, here = book.audit(), []
    judge = hands._HandCheck.run
    monkeypatch.setattr(workers, "LONG", 0)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(
        hands._HandCheck, "run", lambda hand: here.extend(hand.rows[:1]) or judge(hand)
    )
    if python == "missing":
        monkeypatch.setattr("sys.executable", "/no/such/python")
    elif python == "dies":
        monkeypatch.setattr(workers, "__name__", "no_such_module")
    assert book.audit() == alone
    assert alone.ok and alone.hands > 2
    assert len(here) == (0 if python == "real" else alone.hands)


def test_a_worker_vouches_for_pages_only_as_far_as_they_hold(tmp_path, monkeypatch):
    with Book(tmp_path / "book.db", create=True) as book:
        book.open_night(["Ann", "Ben", "Cy"], buy_in=100)
        book.buy_in(None)
        book.open_table("femkort").deal()
        sound, changed = book.audit(chips_only=True), book.position - 3
        here, fetch = [], pages._fetch

        def shared_audit():
            with monkeypatch.context() as patch:
                patch.setattr(run, "PAGE", 2)
                patch.setattr(workers, "LONG", 10)
                patch.setattr(workers, "cores", lambda: 2)
                patch.setattr(pages, "_fetch", lambda *a: here.append(a[1][:1]) or fetch(*a))
                return book.audit(chips_only=True)

        assert shared_audit() == sound and sound.ok
        assert range(1, 2) not in here
        with closing(sqlite3.connect(tmp_path / "book.db")) as raw, raw:
            raw.execute("UPDATE stored_events SET command = 'x' WHERE position = ?", [changed])
        found = shared_audit()
        assert found == book.audit(chips_only=True)
        assert [problem.event for problem in found.problems] == [changed]


def test_abandoned_and_seeded_deals_are_counted(night):
    table = night.open_table("femkort", seed="7")
    for _ in range(2):
        table.deal()
        table.play("misdeal")
    night.open_table("femkort", real=True).play("misdeal")
    night.open_table("femkort", real=False).deal()
    heard = []
    found = night.audit(progress=lambda *told: heard.append(told))
    assert (found.ok, found.hands, found.abandoned, found.seeded) == (True, 4, 2, 2)
    assert heard[-1] == (night.position, night.position)


def test_imports_pass_when_voided_and_restored(casekeeper, tmp_path):
    sheet = tmp_path / "past.csv"
    sheet.write_text(
        "date,player,buy-in,cash-out\n2025-01-03,Ann,20,35\n2025-01-03,Ben,20,4\n"
        "2025-01-10,Ann,10,0\n2025-01-10,Cy,10,20\n"
    )
    for line in f"import {sheet} --yes", "void 1 --why slip", "void 2 --why right":
        casekeeper(line)
        assert casekeeper("audit --json").json["nights"] == 2
