"""The events are sound, but what lies around them has been changed to give false answers."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlmodel import select

from ledger import Book
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.reports.models import NightRow
from ledger.reports.projection import _Projection
from ledger.store import snapshots
from ledger.store.database import connect


@pytest.fixture
def place(place):
    """Ann has won $1.00 from Ben at Femkort and been given $2.00. A second night is open."""
    with Book(place, create=True) as book, book.transaction():
        book.open_night(["Ann", "Ben"], chip=10)
        book.buy_in(None)
        book.open_table("femkort", real=True, rules={"ante": 10}).play("winner Ann")
        book.give("Ben", "Ann", 20)
        book.close_night(as_booked=True)
        book.open_night(["Ann", "Ben"])
    return place


def answers(place):
    with Book(place) as book:
        book.export("csv", csv := io.StringIO())
        return book.settle(), book.nights(), book.standings(), csv.getvalue()


def audit(place):
    with Book(place) as book:
        return book.audit()


def sql(place, *statements):
    with closing(connect(place)) as database, database.transaction(write=True):
        for statement in statements:
            database.connection.execute(statement)


def reseal(place, kind=Club):
    """Save a snapshot, under a good seal, in which Ann and Ben have changed places."""
    with Book(place) as book, book._store.writing():
        forged = book._store.get(kind, 1)
        held, name = (forged.money, "balance") if kind is Club else (forged.chips, "cashed")
        held[f"{name}:1"], held[f"{name}:2"] = held[f"{name}:2"], held[f"{name}:1"]
        snapshots.save(book._store.database, forged)


@pytest.mark.both_stores
@pytest.mark.parametrize("kind", [Club, Night])
def test_a_resealed_snapshot_does_not_outlive_the_audit(place, kind):
    right = answers(place)
    reseal(place, kind)
    assert answers(place) != right
    found = audit(place)
    assert found.ok and "Discarded" in found.notes[0]
    assert answers(place) == right


def test_an_earlier_releases_snapshot_raises_no_alarm(place, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(snapshots, "EDITION", 1)
        reseal(place)
    found = audit(place)
    assert (found.problems, found.notes) == ([], [])


def test_a_trigger_that_keeps_a_false_snapshot_is_named_and_a_backup_leaves_it(place, tmp_path):
    right = answers(place)
    reseal(place)
    sql(place, "CREATE TRIGGER keep BEFORE DELETE ON snapshots BEGIN SELECT RAISE(IGNORE); END")
    (problem,) = audit(place).problems
    assert "trigger 'keep' on snapshots is not casekeeper's" in problem.message
    with Book(place) as book:
        book.backup(tmp_path / "copy.db")
    Book.restore(tmp_path / "copy.db", tmp_path / "new.db").close()
    assert audit(tmp_path / "new.db").ok and answers(tmp_path / "new.db") == right


def test_a_false_snapshot_that_an_emptied_index_hides_fails_the_audit(place):
    """A list of the snapshots would be read from this index, but a single one from the table."""
    reseal(place)
    sql(place, "CREATE INDEX hide ON snapshots (stream) WHERE stream = ''")
    with closing(sqlite3.connect(place)) as file, file:
        file.execute("PRAGMA writable_schema = ON")
        whole = "CREATE INDEX hide ON snapshots (stream)"
        file.execute("UPDATE sqlite_master SET sql = ? WHERE name = 'hide'", [whole])
    found = audit(place)
    assert "the file around them is damaged" in found.problems[0].message
    assert "index 'hide' on snapshots" in found.notes[0]


def test_a_false_answer_fails_the_audit_whatever_hides_its_cause(place, monkeypatch):
    reseal(place)
    monkeypatch.setattr("ledger.audit.run.check_snapshots", lambda *_: None)
    (problem,) = audit(place).problems
    assert "`settle`, the balance of" in problem.message


def swap_players(night):
    night["totals"] = {1: night["totals"][2], 2: night["totals"][1]}


def more_hands(night):
    night["totals"][1].games["femkort"] = 9, 10


def another_game(night):
    night["totals"][1].games["faro"] = night["totals"][1].games.pop("femkort")


@pytest.mark.parametrize(
    ("place", "change"),
    [
        ("postgres", swap_players),
        ("sqlite", swap_players),
        ("sqlite", more_hands),
        ("sqlite", another_game),
        ("sqlite", lambda night: night.update(value=500)),
        ("sqlite", lambda night: night.update(struck=True)),
        ("sqlite", lambda night: night.update(date=night["date"].replace(2001, 1, 1))),
    ],
    indirect=["place"],
)
def test_a_report_row_with_a_fresh_checksum_is_made_again(place, change):
    def forge(session):
        (row,) = session.read(select(NightRow).where(NightRow.night == 1))
        night = {name: getattr(row, name) for name in NightRow.model_fields}
        change(night)
        session.save(NightRow, [night])

    right = answers(place)
    with Book(place) as book:
        _Projection(book._store, in_book=True).write(forge)
    assert answers(place) != right
    found = audit(place)
    assert found.ok and "report tables were made again" in found.notes[0]
    assert answers(place) == right and audit(place).notes == []


NOTHING = "CREATE FUNCTION nought() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"
# For each store: what is added, the objects that are problems, and those that are only noted.
STRANGERS = {
    "sqlite": (
        [
            "CREATE TRIGGER a AFTER INSERT ON stored_events BEGIN SELECT 1; END",
            "CREATE TRIGGER b BEFORE DELETE ON REPORT_NIGHTS BEGIN SELECT RAISE(IGNORE); END",
            "CREATE VIEW snapshots AS SELECT 1 AS stream",
            "DROP TABLE report_rulings",
            "CREATE TABLE report_rulings (entry PRIMARY KEY ON CONFLICT IGNORE, hand, checksum)",
            "CREATE TABLE notes (text)",
            "CREATE INDEX mine ON stored_events (topic)",
        ],
        ["trigger 'a'", "trigger 'b'", "view 'snapshots'", "table 'report_rulings'"],
        ["table 'notes'", "index 'mine'"],
    ),
    "postgres": (
        [
            NOTHING,
            "CREATE TRIGGER a BEFORE DELETE ON report_nights EXECUTE FUNCTION nought()",
            "CREATE RULE b AS ON DELETE TO report_hands DO INSTEAD NOTHING",
            "CREATE POLICY c ON stored_events USING (true)",
            "ALTER TABLE report_rulings ENABLE ROW LEVEL SECURITY",
            "ALTER TABLE stored_events ADD CONSTRAINT d CHECK (position < 999)",
            "CREATE TABLE e () INHERITS (report_nights)",
            "CREATE VIEW snapshots AS SELECT 1 AS stream",
            "CREATE INDEX mine ON stored_events (topic)",
        ],
        [
            *("trigger 'a'", "rule 'b'", "policy 'c'", "row security 'report_rulings'"),
            *("constraint 'd'", "child table 'e'", "view 'snapshots'"),
        ],
        ["function 'nought'", "index 'mine'"],
    ),
}


@pytest.mark.both_stores
def test_whatever_is_not_ours_is_named(place):
    added, problems, noted = STRANGERS["sqlite" if Path(place).is_absolute() else "postgres"]
    answers(place)
    found = audit(place)
    assert (found.problems, found.notes) == ([], [])
    sql(place, *added)
    found = audit(place)
    named = [name for name in problems if any(name in p.message for p in found.problems)]
    assert named == problems and len(found.problems) == len(problems)
    assert all(name in found.notes[0] for name in noted)
