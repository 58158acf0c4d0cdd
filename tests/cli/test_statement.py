"""One story of a night, in the summary, on the page and in replays."""

import re
import shutil
from html import unescape
from pathlib import Path

import pytest

from ledger import Book, ImportOptions

REVOKE = ["Ann: play KD", "Ben: play 4S", "Cy: play 6D", "Ann: play 8C", "Ben: play JC"]
REVOKE += ["Cy: play 2C", "Ben: play 9D", "stand", "winner Ben"]


@pytest.fixture
def page(casekeeper, tmp_path):
    def page(options="--night 1"):
        casekeeper(f"report {options} {tmp_path / 'page.html'}")
        html = (tmp_path / "page.html").read_text("utf-8")
        return unescape(re.sub(r"<(script|style).*?</\1>|<[^>]*>", "", html, flags=re.S))

    return page


def due(ran):
    return [tuple(payment.values()) for payment in ran.json["payments"]]


def sheet(book, folder, ann, **options):
    rows = f"date,name,buy-in,cash-out\n2024-05-01,Ann,20,{ann}\n2024-05-01,Ben,20,{40 - ann}\n"
    (folder / "past.csv").write_text(rows)
    book.import_files([folder / "past.csv"], ImportOptions(new=("Ann", "Ben"), **options))


@pytest.mark.both_stores
def test_the_summary_leads_from_cards_to_payment(night, casekeeper):
    night.give("Ben", "Ann", 30)
    night.close_night()
    night.open_night()
    night.buy_in(["Ann", "Cy"])
    night.buy_in("Ben", cash=True)
    night.give("Ben", "Cy", 20)
    night.expense("Ann", 900, note="pizza")
    night.count("Ann", 97)
    lines = casekeeper("night close --as-booked --difference share").out.splitlines()
    at = lines.index("Ben -19 (-$1.90): cards -$2.00, share of the difference +$0.10")
    assert (
        lines[at + 1]
        == "  cash paid in +$10.00, pizza -$3.00, earlier nights -$3.00, so gets $2.10"
    )
    assert night.settle().balances["Ben"] == 210
    assert lines[lines.index(night.receipt()) - 1].startswith("Keep the receipt")


def test_all_that_changed_afterwards_is_listed_with_its_night(night, page):
    night.close_night()
    night.buy_in("Ben", 100, night=1)
    paid = night.pay("Ben", "Ann", 900).entries[0]
    night.open_night()
    night.fix(paid, 90, "a slip")
    night.close_night()
    night.merge("Cy", "Ann")
    kinds = [change.kind for change in night.night_statement(1).changes]
    assert kinds == ["late entry", "fix", "merge"]
    assert [change.night for change in night.changes()] == [1, 1, 2]
    assert "Was: Ben pays Ann $9.00" in page() and "Late entry · night 1" in page("")


def test_an_import_is_money_and_says_what_it_replaced(book, page, casekeeper, tmp_path):
    sheet(book, tmp_path, 25, owed=True)
    sheet(book, tmp_path, 27, owed=True, changed="replace")
    assert "Ann from +$5.00 to +$7.00, Ben from -$5.00 to -$7.00" in page()
    lines = "status --summary --night 1", "status --night 1", "settle Ann", "standings"
    for told in (page(), page(""), *(casekeeper(line).out for line in lines)):
        assert "7.00" in told and "chip" not in told.lower()


def test_chips_of_different_values_are_not_added_up(night, page, casekeeper):
    night.give("Ben", "Ann", 30)
    night.close_night()
    assert "Chips" in casekeeper("standings").out and "+30 chips" in page("")
    night.open_night(chip=25)
    night.buy_in(None)
    night.give("Ben", "Ann", 4)
    for told in (casekeeper("standings").out, page("")):
        assert "+$4.00" in told and "+34" not in told


def test_a_hand_shows_what_it_came_to_now_and_as_played(night, page, casekeeper):
    table = night.open_table("femkort", real=True, dealer="Cy", rules={"ante": 5})
    for line in REVOKE:
        table.play(line)
    night.award_hand(1, ["Ann"], "revoke")
    night.award_hand(1, ["Cy"], "on second thoughts")
    night.fix(night.rule_chips(1, "Ben", "Ann", 50, "penalty").entries[0], 5, "five")
    night.void(night.recall(1, b"game = femkort\nplayers = Ann, Ben, Cy\n").entries[0], "no")
    result = night.hands()[0].result
    assert result.played == {"Ann": -5, "Ben": 10, "Cy": -5}
    assert result.now == {"Ann": 0, "Ben": -10, "Cy": 10}
    assert [(flag.step, flag.card) for flag in night.replay(1).flags] == [(2, "9D"), (6, "9D")]
    for told in (casekeeper("replay 1").out, page("--hand 1")):
        for part in ("replaced by entry 5", "moves 5 chips", "voided by entry 9", "As played"):
            assert part in told
        assert "Revoke: Ben held the 9♦" in told and "ante=5; standard: target=" in told
    assert "As played: Ann -5, Ben +10" in casekeeper("hands").out


def test_the_chart_follows_corrections_and_an_open_count_is_not_over(night, page):
    night.fix(night.cash_out("Ann", 2200).entries[0], 220, "typo")
    assert [moment.results["Ann"] for moment in night.progress(1)] == [120]
    assert "The count is" not in page()


def test_a_season_counts_the_hands_that_it_leaves_out(night, page, monkeypatch):
    monkeypatch.setattr("cli.web.page.document.MOST_HANDS", 2)
    for hands in (3, 1):
        table = night.open_table("femkort", real=True)
        for _ in range(hands):
            table.play("winner Ann")
        night.close_night(as_booked=True)
        night.open_night()
        night.buy_in(None)
    assert "3 hands, 1 shown" in page("")


def test_a_replay_of_trash_shows_what_lay_face_down(night):
    table = night.open_table("trash", ["Ann", "Ben"], seed="1")
    table.deal()

    def slots():
        deal = night.replay(1).steps[0].deal
        return [spot.cards for row in deal.game.scene(deal).areas[0].rows for spot in row]

    assert set(slots()) == {("??",)}
    table.play("misdeal")
    assert len(set(slots()) - {("??",)}) == 10


@pytest.mark.both_stores
def test_settling_one_night_in_notes_and_all_at_once(night, casekeeper):
    night.give("Ben", "Ann", 73)
    night.close_night()
    night.open_night()
    night.buy_in(None)
    night.give("Cy", "Ann", 55)
    night.close_night()
    assert due(casekeeper("settle --night 2 --json")) == [("Cy", "Ann", 550)]
    assert "no night 3" in casekeeper("settle --night 3", code=1).err
    rounded = casekeeper("settle --round 5 --json")
    assert sorted(due(rounded)) == [("Ben", "Ann", 500), ("Cy", "Ann", 500)]
    assert rounded.json["remainders"] == {"Ann": 280, "Ben": -230, "Cy": -50}
    casekeeper("settle --round 0", code=1)
    casekeeper("pay --all --round 5")
    assert night.settle().balances == rounded.json["remainders"]
    assert len(casekeeper("pay --all --json").json["entries"]) == 2
    assert not any(night.settle().balances.values())
    assert casekeeper("pay --all --json").json["entries"] == []
    casekeeper("undo")
    assert night.settle().balances == rounded.json["remainders"]
    assert due(casekeeper("settle --night 1 --json")) == [("Ben", "Ann", 730)]
    assert "pay --all" in casekeeper("pay Ben Ann", code=2).err
    assert night.audit().problems == []


@pytest.mark.parametrize("name", ["format-1", "paid-import-1", "corrections-1"])
def test_the_nights_of_released_books_add_up(name, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "books" / f"{name}.db", tmp_path)
    with Book(tmp_path / f"{name}.db") as book:
        for night in book.nights():
            statement = book.night_statement(night.night)
            for player in statement.players:
                assert sum(i.amount for i in player.items if i.part == "result") == player.net
            if name == "paid-import-1" and night.imported:
                assert statement.debts.payments == []


def test_a_game_is_reported_by_its_own_name_and_with_its_pots(night, casekeeper):
    table = night.open_table("pot", called="Guts", chips="book", rules={"ante": 2})
    table.play("winner Cy")
    table.undo()
    table.play("winner Ben")
    night.open_table("femkort", real=True, rules={"ante": 1}).play("winner Ann")
    everyone = ["Ann", "Ben", "Cy"]
    assert [hand["pots"] for hand in casekeeper("hands --json").json["hands"]] == [
        [{"chips": 6, "eligible": everyone, "winners": ["Ben"]}],
        [{"chips": 3, "eligible": everyone, "winners": ["Ann"]}],
    ]
    for game in ("guts", "pot"):
        assert list(night.standings(game=game)["Ben"].games) == ["Guts"]
        assert [hand.called for hand in night.hands(game=game)] == ["Guts"]
        assert sum(row.chips for row in night.history("Ben", game=game)) == 4
    audit = night.audit()
    assert (audit.problems, audit.notes) == ([], [])


def test_an_undo_counts_as_a_change_only_once_the_night_has_closed(night):
    night.give("Ben", "Ann", 30)
    night.buy_in("Ann", 500)
    night.undo()
    night.close_night()
    assert night.night_statement().changes == []
    night.undo()
    (told,) = night.night_statement().changes_in_brief()
    assert "Ben gives Ann 30" in told
