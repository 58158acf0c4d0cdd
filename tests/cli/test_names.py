"""Names that differ only in characters which draw nothing."""

import pytest

from ledger.bank.club import Club, PlayerNamed

TWIN = "Ann\u200e"


@pytest.mark.parametrize("mark", "\u200e\u200f\u200d\u2060\xad\ufe0f\u3164\U000e0041")
def test_an_invisible_character_makes_no_second_person(night, mark):
    assert night.add_players([f"A{mark}nn{mark}"])[0].how == "known"
    night.buy_in(f"{mark}ann", 5)
    assert night.status().players["Ann"].stack == 105


def test_a_new_name_is_kept_without_stray_marks_but_with_its_joiners(book):
    names = [welcome.name for welcome in book.add_players([TWIN, "Ben 👨\u200d🍳"])]
    assert names == [player.name for player in book.players()] == ["Ann", "Ben 👨\u200d🍳"]


@pytest.mark.parametrize("name", ["\u200e", "\u3164", "box\u200e", "1\u200d2"])
def test_an_invisible_character_disguises_no_forbidden_name(casekeeper, book, name):
    casekeeper(f"player add {name}", code=1)
    assert book.players() == []


@pytest.mark.parametrize("names", [("Ann", TWIN), (TWIN, "Ann")])
def test_an_old_book_with_both_names_reaches_both(casekeeper, book, tmp_path, names):
    with book.transaction():
        for number, name in enumerate(names, 1):
            book._store.record(book._store.get(Club), PlayerNamed(number, name))
    casekeeper(f"night open ann {TWIN} --chip 1")
    casekeeper("buy-in ann 10")
    casekeeper(f"buy-in {TWIN} 20")
    casekeeper("play femkort --real --rule ante=1", f"winner {TWIN}\n")
    casekeeper("night close --as-booked")
    assert book.settle().balances == {"Ann": -100, TWIN: 100}
    (tmp_path / "hand.txt").write_text(casekeeper("replay 1 --file").out, encoding="utf-8")
    assert casekeeper(f"judge {tmp_path}/hand.txt --json").json["chips"] == {"Ann": -1, TWIN: 1}
    casekeeper("audit")
    (tmp_path / "past.csv").write_text("date,name,net\n2024-01-05,Ann,5\n2024-01-05,Cy,-5\n")
    assert set(casekeeper(f"import {tmp_path}/past.csv --yes --json").json["players"]) == {
        "Ann",
        "Cy",
    }
    casekeeper(f"player rename {TWIN} Annie")
    assert book.settle().balances == {"Ann": -100, "Annie": 100, "Cy": 0}
