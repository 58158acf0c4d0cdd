"""A game made for the test gains house rules and has a rule mended between two books."""

import sys
from types import SimpleNamespace

import pytest

from games import catalogue
from games.core.errors import Refusal
from games.core.house import Choice, HouseRule, Number
from games.core.lookup import find_game
from games.femkort.rules import Femkort
from games.handfile.judging import judge
from ledger import Book
from ledger.store.errors import Newer

NAMES = ["Ann", "Ben"]
FILE = "game = sista\nplayers = Ann, Ben\n"


class Amounts(HouseRule[list[int]], frozen=True):
    """A kind of rule that only this game has: `1/2`."""

    def takes(self):
        return "two amounts, such as 1/2"

    def parse(self, text):
        return [int(part) if part.isdecimal() else None for part in text.split("/")]

    def allows(self, value):
        return isinstance(value, list) and [type(part) for part in value] == [int, int]

    def write(self, value):
        return "/".join(map(str, value))


class First(Femkort):
    """Femkort in which the loser also pays a forfeit, which should be 3 and by mistake is 2."""

    name, title = "sista", "Sista"

    def forfeit(self, deal):
        return 2

    def name_winner(self, run, seat):
        run.charge(1 - seat, seat, self.forfeit(run.deal), "forfeit")
        super().name_winner(run, seat)


class Mended(First):
    version = 2

    def forfeit(self, deal):
        return 2 if deal.opening.version < 2 else 3


class Widened(First):
    """New house rules whose standards change nothing, so the version stays."""

    house_rules = (
        *First.house_rules,
        Choice("stakes", "plain", "Doubles the forfeit.", choices=("plain", "double")),
        Amounts("tips", [0, 0], "What each seat adds to its forfeit."),
    )


class Second(Mended):
    """The mend, those house rules, and one whose standard is not the old play."""

    house_rules = (
        *Widened.house_rules,
        Number("bonus", 10, "What the loser pays besides.", since=2, before=0),
    )

    def forfeit(self, deal):
        rules = deal.rules
        times = 2 if rules["stakes"] == "double" else 1
        return super().forfeit(deal) * times + rules["bonus"] + rules["tips"][1]


@pytest.fixture
def install(monkeypatch):
    """Makes casekeeper the release that has this edition of the game."""
    monkeypatch.setattr(catalogue, "GAMES", (*catalogue.GAMES, "sista"))

    def install(edition):
        monkeypatch.setitem(sys.modules, "games.sista.rules", SimpleNamespace(GAME=edition()))
        find_game.cache_clear()

    yield install
    find_game.cache_clear()


def write_book(place, **rules):
    """Ann has won hand 1 for an ante of 5, and hand 2 is in play."""
    with Book(place, create=True) as book:
        book.open_night(NAMES, chip=10)
        book.buy_in(None)
        table = book.open_table("sista", NAMES, real=True, rules={"ante": "5", **rules})
        table.play("winner Ann")
        table.play("play 5H")


@pytest.fixture
def old(install, place):
    """A book of the first edition, with a remembered hand, in the hands of the second."""
    install(First)
    write_book(place)
    with Book(place) as book:
        book.recall(1, f"{FILE}ante = 5\nwinner Ann".encode())
    install(Second)
    with Book(place) as book:
        yield book


def won(book, hand):
    return book.replay(hand).steps[-1].deal.net[0]


def test_an_old_hand_is_replayed_reported_and_audited_as_it_was_played(old, casekeeper, tmp_path):
    told = casekeeper("replay 1").out
    assert "Ben pays Ann 2 (forfeit)" in told
    assert "ante=5" in told
    assert "bonus" not in told
    assert casekeeper("hands --json").json["hands"][0]["chips"] == {"Ann": 7, "Ben": -7}
    casekeeper(f"report {tmp_path}/night.html")
    assert "Ben pays Ann 2 (forfeit)" in (tmp_path / "night.html").read_text("utf-8")
    casekeeper("audit")


def test_judge_agrees_with_the_book_on_old_and_new_hands(old, casekeeper):
    old.table(1).play("winner Ann")
    old.table(1).play("winner Ann")
    old.open_table("sista", NAMES, rules={"stakes": "Double", "tips": "0/4"}).play("winner Ann")
    for hand, version, chips in [(1, 1, 7), (2, 1, 7), (3, 2, 8), (4, 2, 25)]:
        file = casekeeper(f"replay {hand} --file").out
        assert f"\nversion = {version}\n" in file
        assert casekeeper("judge - --json", file).json["chips"]["Ann"] == won(old, hand) == chips
    casekeeper("audit")


def test_a_file_written_before_the_change_judges_the_same_after_it(install, place):
    install(First)
    write_book(place)
    with Book(place) as book:
        file = book.replay(1).file
    install(Second)
    assert judge(file).chips == {"Ann": 7, "Ben": -7}


@pytest.mark.parametrize(
    ("settings", "chips"), [("", 14), ("version = 2", 14), ("version = 1", 3), ("bonus = 0", 4)]
)
def test_a_file_without_a_version_gets_the_latest(install, settings, chips):
    install(Second)
    assert judge(f"{FILE}{settings}\nwinner Ann").chips["Ann"] == chips


def test_a_remembered_hand_is_judged_by_the_rules_of_its_hand(old, casekeeper, tmp_path):
    (tmp_path / "memory.hand").write_text(f"{FILE}ante = 5\nwinner Ben")
    assert casekeeper(f"recall 1 {tmp_path}/memory.hand --json").json["chips"]["Ann"] == -7
    assert [each.verdict.chips["Ann"] for each in old.replay(1).recollections] == [7, -7]
    with pytest.raises(Refusal, match="played by version 1"):
        old.recall(1, f"{FILE}version = 2\nwinner Ben".encode())


def test_an_old_table_ends_its_hand_by_the_old_rule_and_keeps_its_house_rules(old, casekeeper):
    told = casekeeper("play", "winner Ann\nwinner Ann\n").out
    assert "House rules: ante=5, bonus=0." in told
    assert [won(old, 2), won(old, 3)] == [7, 8]
    casekeeper("audit")


def test_a_new_table_remembers_old_house_rules_and_takes_the_standard_of_new_ones(old, place):
    old.table(1).play("misdeal")
    rules = old.open_table("sista", NAMES, rules={"tips": "1/2"}).look().next.rules
    assert (rules["ante"], rules["bonus"], rules["stakes"]) == (5, 10, "plain")
    with Book(place) as reopened:
        assert reopened.open_table("sista", NAMES).look().next.rules == rules | {"tips": [1, 2]}


@pytest.mark.parametrize(
    ("edition", "unknown"), [(Mended, "version 2 of the rules"), (Widened, "house rule 'stakes'")]
)
def test_newer_rules_are_refused(install, place, casekeeper, edition, unknown):
    install(edition)
    write_book(place)
    install(First)
    with Book(place) as book:
        position = book.position
        for attempt in (lambda: book.replay(1), lambda: book.table(1).play("winner Ann")):
            with pytest.raises(Newer, match=unknown):
                attempt()
        assert book.position == position
    found = " ".join(casekeeper("audit", code=1).out.split())
    assert unknown in found
    assert "Upgrade casekeeper" in found


def test_a_file_of_newer_rules_is_refused(install):
    install(First)
    verdict = judge(f"{FILE}version = 2\nwinner Ann")
    assert (verdict.verdict, verdict.line) == ("unreadable", 3)
    assert "version 2 of the rules of Sista. Upgrade" in verdict.reason
