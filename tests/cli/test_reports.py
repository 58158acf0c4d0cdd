import os
from pathlib import Path

import pytest
from rich.console import Console

from cli.terminal.screens import reports
from cli.terminal.screens.charts import bar, sparkline
from ledger import Book, Refusal


@pytest.fixture
def played(night):
    night.open_table("femkort", real=True, rules={"ante": 2}).play("winner Ann")
    night.rename("Cy", "[red]Åsa")
    return night


def test_json_has_the_fixed_keys(played, casekeeper):
    rows = casekeeper("history ann --night 1 --json").json["rows"]
    assert list(rows[0]) == ["event", "time", "night", "hand", "entry", "what", "chips", "stack"]
    assert [(row["hand"], row["entry"], row["stack"]) for row in rows] == [
        (None, 1, 100),
        (1, None, 98),
        (1, None, 104),
    ]
    (hand,) = casekeeper("hands --player ben --game Femkort --json").json["hands"]
    assert hand["players"] == ["Ann", "Ben", "[red]Åsa"]
    assert (hand["hand"], hand["night"], hand["pot"], hand["chips"]["Ann"]) == (1, 1, 0, 4)
    assert casekeeper("hands --json").json["details"]["1"]["outcome"] == "won"
    standings = casekeeper("standings --rebuild --json").json
    assert standings["players"]["Ann"] == {"net": 40, "chips": 4, "nights": 1}
    assert standings["details"]["Ann"]["best"]["net"] == 40


def test_screens_show_names_as_typed_and_marks(played, casekeeper):
    played.award_hand(1, ["[red]Åsa"], "revoke")
    history = casekeeper("history Ann").out
    assert "ruling on hand 1, to [red]Åsa (revoke)" in history
    assert "Ann's result on night 1: -2 in chips (-$0.20)." in history
    assert "Ann +4, Ben -2, [red]Åsa -2 (ruled)" in casekeeper("hands --at 9:30pm").out
    standings = casekeeper("standings").out.splitlines()
    assert standings[2].split()[:4] == ["[red]Åsa", "+$0.40", "+4", "1"]
    assert "No hand fits" in casekeeper("hands --until 2001-01-01").out
    assert "No night fits" in casekeeper("standings --game faro").out


def test_a_long_list_shows_its_end(night, casekeeper):
    with night.transaction():
        for number in range(60):
            night.give("Ann", "Ben", 1, note=f"bet {number}")
    page = casekeeper("history Ann").out
    assert "latest 50" in page
    assert "(bet 10)" in page
    assert "(bet 9)" not in page
    assert "(bet 0)" in casekeeper("history Ann --all").out
    assert len(casekeeper("history Ann --json").json["rows"]) == 61


@pytest.mark.parametrize(
    ("line", "code", "says"),
    [
        ("history Anne", 1, "Did you mean Ann?"),
        ("hands --game fero", 1, "Did you mean faro?"),
        ("hands --night 4", 1, "no night 4"),
        ("hands --at 25:00", 2, "not a time of day"),
        ("standings --since soon", 2, "not a date"),
        ("standings --since 2025-02-01 --until 2025-01-01", 2, "Swap them"),
        ("export", 2, "--format"),
        ("export --format csv -o /no/such/folder/a.csv", 1, "Cannot write"),
    ],
)
def test_bad_input_is_named(night, casekeeper, line, code, says):
    assert says in casekeeper(line, code=code).err


def test_charts_have_an_ascii_form():
    assert sparkline([-7, 0, 7], 12, ascii_only=False).plain == "▁▄█"
    assert sparkline(range(1, 101), 4, ascii_only=True).plain == ".-~^"
    assert bar(-5, 10, 4, ascii_only=True).plain == "  ##|"


def test_only_a_csv_file_has_a_byte_order_mark(played, casekeeper, tmp_path):
    file = tmp_path / "results.csv"
    assert casekeeper(f"export -o {file} --json").json == {"file": str(file), "format": "csv"}
    assert file.read_bytes() == b"\xef\xbb\xbf" + casekeeper("export --format csv").out.encode()
    assert casekeeper("export --format csv --json").json["text"].startswith("Night,Date")


@pytest.mark.parametrize("command", ["export --format jsonl -o", "report"])
def test_a_book_is_never_overwritten(night, casekeeper, place, tmp_path, command):
    os.symlink(place, tmp_path / "alias")
    Book(tmp_path / "other.db", create=True).close()
    for file in (place, place + "-wal", tmp_path / "alias", tmp_path / "other.db"):
        assert "left alone" in casekeeper(f"{command} {file}", code=1).err
    assert len(casekeeper("standings --json").json["players"]) == 3


def test_a_failed_export_leaves_the_old_file(night, casekeeper, tmp_path, monkeypatch):
    def fail(book, form, out):
        out.write("half")
        raise Refusal("The book is damaged.")

    monkeypatch.setattr(Book, "export", fail)
    file = Path(tmp_path, "out", "old.csv")
    file.parent.mkdir()
    file.write_text("old")
    casekeeper(f"export -o {file}", code=1)
    assert [(path, path.read_text()) for path in file.parent.iterdir()] == [(file, "old")]


def test_hands_leave_out_noughts_and_keep_each_name_with_its_figure(night):
    night.rename("Ben", "Benedict Mary Lee")
    night.open_table("pot").play('net Ann +10, "Benedict Mary Lee" -10')
    for width in range(69, 81):
        console = Console(width=width, color_system=None)
        with console.capture() as shown:
            console.print(reports.hands(night.hands()))
        assert "Benedict Mary Lee -10" in shown.get() and "Cy" not in shown.get()


def test_a_merged_person_has_one_share_of_a_difference(night, casekeeper):
    night.count("Ann", 109)
    night.close_night(difference="share", as_booked=True)
    night.merge("Cy", "Ben")
    assert "goes to Ann -3 and Ben -6" in casekeeper("entries").out
