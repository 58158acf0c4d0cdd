"""What an import does to the book: repeats, replacements, people, money and voids."""

import io
import shutil
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from games.core.errors import Refusal
from ledger import Book, ImportOptions

SAMPLES = Path(__file__).parents[1] / "imports"
EARLY, FINAL = (next((SAMPLES / folder).iterdir()) for folder in ("early", "final"))
CENT = Decimal("0.01")
JANUARY = "Date,Name,Net\n2025-01-03,Ann,5\n2025-01-03,John,-5\n"
FEBRUARY = "2025-02-07,Ann,-2\n2025-02-07,John,2\n"


@pytest.fixture
def bring(book, tmp_path):
    def bring(*files, name="sheet.csv", **options):
        if isinstance(files[0], str):
            (tmp_path / name).write_text(files[0], "utf-8")
            files = [tmp_path / name]
        return book.import_files(files, ImportOptions(**options))

    yield bring
    assert book.audit().problems == []


def nets(book):
    return {name: standing.net for name, standing in book.standings().items()}


def test_a_grown_sheet_adds_only_its_new_nights(book, bring):
    bring(JANUARY)
    position = book.position
    resaved = "net;name;date\n-5,00;JOHN;3 Jan 2025\n5,00;Ann;3 Jan 2025\n"
    assert bring(resaved, name="copy.csv").repeats == 1
    assert book.position == position
    assert [night.date for night in bring(JANUARY + FEBRUARY).nights] == [date(2025, 2, 7)]
    assert nets(book) == {"Ann": 300, "John": -300}


@pytest.mark.parametrize(("changed", "ann"), [("replace", 500), ("add", 1000), ("keep", 300)])
def test_changed_figures_need_a_decision(book, bring, changed, ann):
    bring(JANUARY + FEBRUARY)
    edited = JANUARY.replace(",5", ",7").replace("-5", "-7") + FEBRUARY
    with pytest.raises(Refusal, match="--changed"):
        bring(edited)
    bring(edited, changed=changed)
    assert nets(book) == {"Ann": ann, "John": -ann}


def test_the_same_night_under_another_date_is_queried(book, bring):
    bring(SAMPLES / "banker.csv", date=date(2025, 8, 16))
    with pytest.raises(Refusal, match="--changed"):
        bring(SAMPLES / "banker.csv", date=date(2025, 8, 17))
    bring(SAMPLES / "banker.csv", date=date(2025, 8, 17), changed="replace")
    assert [night.date for night in book.nights()] == [date(2025, 8, 17)]


@pytest.mark.both_stores
def test_a_later_export_replaces_only_its_own_game(book, bring):
    bring(EARLY, SAMPLES / "pokernow/ledger.csv", unit=CENT)
    done = bring(FINAL.read_text(), name="ledger.csv", unit=CENT)
    assert [(night.night, night.replaces) for night in done.nights] == [(2, 2)]
    assert (nets(book)["Caspian"], nets(book)["Quill"]) == (1310, -300)
    assert not any(book.settle().balances.values())
    with pytest.raises(Refusal, match="imported again since"):
        book.void(done.replaced[0].voided_by, "would double the game")
    book.void(done.entries[0], "wrong file")
    assert ("Caspian" in nets(book), nets(book)["Quill"]) == (False, -300)
    bring(EARLY, unit=CENT)
    assert nets(book)["Caspian"] == -3000


@pytest.mark.parametrize("steps", [[[FINAL], [EARLY]], [[FINAL, EARLY]], [[EARLY, FINAL, EARLY]]])
def test_an_early_export_never_undoes_the_final_one(book, bring, steps):
    for files in steps:
        done = bring(*files, unit=CENT)
    assert "earlier export" in done.warnings[0]
    assert (nets(book)["Caspian"], len(book.nights())) == (1310, 1)


def test_another_unit_for_the_same_game_is_queried(book, bring):
    bring(FINAL, unit=CENT)
    with pytest.raises(Refusal, match="--changed"):
        bring(FINAL, unit=Decimal(1))
    bring(FINAL, unit=Decimal(1), changed="replace")
    assert nets(book)["Caspian"] == 131000


def test_a_resolved_night_is_not_replaced_under_its_resolution(book, bring):
    bring(EARLY, unit=CENT)
    book.resolve_night(1, difference="share")
    with pytest.raises(Refusal, match="void 2"):
        bring(FINAL, unit=CENT)


def test_a_pokernow_id_is_one_person_from_game_to_game(book, bring):
    bring(FINAL, unit=CENT)
    bring(FINAL.read_text().replace("05-17", "05-24").replace("Odile", "swan"), unit=CENT)
    assert (nets(book)["Odile"], len(book.nights())) == (6090, 2)


def test_owed_nights_make_debts_and_leave_tonight_alone(night, bring):
    bring(JANUARY)
    assert not any(bring(JANUARY).entries)
    before = night.settle().balances
    bring("Date,Name,Net\n" + FEBRUARY, owed=True)
    assert night.settle().balances == before | {"Ann": before["Ann"] - 200, "John": 200}
    assert (before["John"], night.status().night, night.status().open) == (0, 1, True)


def test_a_likely_slip_is_queried(book, bring):
    book.add_players(["Jon", "Anna"])
    with pytest.raises(Refusal, match='--same "John=Jon"'):
        bring(JANUARY)
    bring(JANUARY, same={"John": "Jon"})
    assert bring(JANUARY).repeats == 1
    bring(JANUARY + FEBRUARY, new=("john",))
    assert nets(book) == {"Ann": 300, "Jon": -500, "John": 200}


def test_a_renamed_player_is_recognised(book, bring):
    bring(JANUARY)
    book.rename("John", "Jack")
    assert bring(JANUARY).repeats == 1
    with pytest.raises(Refusal, match="Is it Jack"):
        bring(JANUARY + FEBRUARY)


def test_currencies(book, bring):
    assert "marked £" in bring(JANUARY.replace(",5", ",£5"), currency="eur").warnings[0]
    assert book.currency.code == "EUR"
    with pytest.raises(Refusal, match="kept in EUR"):
        bring(JANUARY + FEBRUARY, currency="USD")


@pytest.mark.parametrize("currency", ["EUR", "JPY", "KWD"])
def test_our_export_reads_back_to_the_same_standings(book, bring, currency):
    names = ["=Ann", "'Ben", "Total"]
    with Book(":memory:", create=True) as old:
        for chip in (10, 10, 0, 1250):
            old.open_night(names, chip=chip, currency=currency, date=date(2025, 1, 3))
            old.buy_in(None)
            old.cash_out("=Ann", 190)
            old.cash_out("'Ben", 7)
            old.close_night(difference="hold", as_booked=True)
        old.give("'Ben", "Total", 30, night=4)
        old.export("csv", out := io.StringIO())
        bring(out.getvalue())
        old_standings, new_standings = (
            {name: (s.net, s.chips, s.nights) for name, s in each.standings().items()}
            for each in (old, book)
        )
    assert new_standings == old_standings
    assert book.currency.code == currency
    assert not any(book.settle().balances.values())


def test_an_export_does_not_double_the_book_it_came_from(night, bring):
    night.give("Ann", "Ben", 5)
    night.close_night()
    night.export("csv", out := io.StringIO())
    assert bring(out.getvalue()).repeats == 1


def test_a_voided_import_cannot_come_back_beside_its_repeat(book, bring):
    void = book.void(bring(JANUARY).entries[0], "wrong file").entries[0]
    bring(JANUARY)
    with pytest.raises(Refusal, match="imported those nights again"):
        book.void(void, "right file after all")
    assert nets(book) == {"Ann": 500, "John": -500}


OVER = "Date,Name,Buy-in,Cash-out\n2025-01-03,Ann,20,35\n2025-01-03,John,20,10\n"
SHORT = OVER.replace("35", "25")


def cash(book):
    plan = book.settle()
    owed = {name: amount for name, amount in plan.balances.items() if amount}
    return plan.box, plan.held, plan.in_play, owed, plan.payments


@pytest.fixture
def forty_in_the_box(book):
    book.open_night(["Ann", "Ben"], chip=10)
    book.buy_in(None, 200, cash=True)
    assert cash(book) == (4000, 0, 4000, {}, [])
    return cash(book)


@pytest.mark.parametrize(("sheet", "difference"), [(OVER, -500), (SHORT, 500)])
def test_a_paid_import_never_changes_the_box(book, bring, forty_in_the_box, sheet, difference):
    def unchanged(done):
        assert cash(book) == forty_in_the_box
        return done and done.entries[0]

    entry = unchanged(bring(sheet))
    assert book.status(2).difference == difference
    unchanged(book.void(unchanged(book.void(entry, "wrong file")), "right file"))
    resolved = unchanged(book.resolve_night(2, difference="John"))
    assert (book.status(2).difference, nets(book)["John"]) == (0, difference - 1000)
    unchanged(book.void(resolved, "not his"))
    unchanged(bring(sheet.replace(",10", ",12"), changed="replace"))
    late = unchanged(book.buy_in("John", 300, night=2))
    unchanged(book.fix(late, 700, "it was more"))
    unchanged(book.cash_out("Ann", 100, night=2))
    unchanged(book.merge("John", "Ben"))
    unchanged(book.resolve_night(2, difference="share"))
    assert book.statement("Ben")[-1].balance == 0
    with pytest.raises(Refusal, match="imported as paid"):
        book.buy_in("Ann", 300, cash=True, night=2)
    unchanged(None)


def test_a_side_bet_added_to_a_paid_night_is_owed(book, bring):
    bring(OVER)
    book.give("Ann", "John", 200, night=1)
    assert cash(book)[:4] == (0, 0, 0, {"Ann": -200, "John": 200})


def test_no_late_entry_outlives_its_import(book, bring):
    entry = bring(OVER).entries[0]
    bet = book.give("Ann", "John", 200, night=1).entries[0]
    with pytest.raises(Refusal, match=f"void {bet}"):
        book.void(entry, "wrong file")
    unbet = book.void(bet, "wrong night").entries[0]
    book.void(entry, "wrong file")
    with pytest.raises(Refusal, match="import of night 1 is void"):
        book.void(unbet, "right night")
    assert cash(book)[:4] == (0, 0, 0, {})


def test_a_late_entry_survives_the_replacing_of_another_night(book, bring):
    bring(JANUARY + FEBRUARY)
    book.give("Ann", "John", 100, night=2)
    bring(JANUARY.replace(",5", ",7").replace("-5", "-7") + FEBRUARY, changed="replace")
    assert nets(book) == {"Ann": 400, "John": -400}
    book.undo()
    assert nets(book) == {"Ann": 200, "John": -200}


@pytest.mark.parametrize("owed", [True, False])
def test_a_replacement_can_change_whether_a_night_is_paid(book, bring, owed):
    bring(OVER, owed=not owed)
    bring(SHORT, owed=owed, changed="replace")
    debts = (0, 500, 0, {"Ann": 500, "John": -1000}) if owed else (0, 0, 0, {})
    assert cash(book)[:4] == debts


@pytest.mark.parametrize("mend", ["void", "replace"])
def test_an_import_that_went_through_the_box_is_taken_back_out(place, tmp_path, mend):
    """The first release booked the $5 by which OVER is out against a box of $40."""
    shutil.copy(SAMPLES.parent / "books/paid-import-1.db", place)
    (sheet := tmp_path / "sheet.csv").write_text(SHORT)
    with Book(place) as book:
        assert (book.audit().problems, cash(book)[:2]) == ([], (3500, -500))
        if mend == "void":
            book.void(3, "again")
        else:
            book.import_files([sheet], ImportOptions(changed="replace"))
        assert (book.audit().problems, cash(book)[:2]) == ([], (4000, 0))
