import json
import os
import shlex
from pathlib import Path

import pytest

from cli.host import Host
from games.core.names import name_key
from ledger import Book

SAMPLES = Path(__file__).parents[1] / "imports"
CASES = json.loads((SAMPLES / "expected.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def among_the_samples(monkeypatch):
    monkeypatch.chdir(SAMPLES)


@pytest.fixture
def answers(monkeypatch):
    """What a host at a terminal will type."""
    typed = []
    monkeypatch.setattr(Host, "can_ask", True)
    monkeypatch.setattr("builtins.input", lambda _: typed.pop(0))
    return typed


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_sample(case, casekeeper, place):
    for step in case["steps"]:
        ran = casekeeper(f"import {shlex.join(step)} --yes", code=int("refused" in case))
    if "refused" in case:
        assert case["refused"].lower() in ran.err.lower()
        assert not os.path.exists(place)
        return
    players = casekeeper("standings --json").json["players"]
    nets = {name_key(name): player["net"] for name, player in players.items()}
    assert nets == {name_key(name): net for name, net in case["net"].items()}
    with Book(place) as book:
        dates = sorted(str(night.date) for night in book.nights())
        assert dates == case.get("dates", dates)
        assert book.audit().ok


def test_a_script_sees_the_preview_and_is_told_of_yes(casekeeper, place):
    ran = casekeeper("import pokernow/ledger.csv --unit 0.10", code=1)
    assert "$3.70 short" in ran.out
    assert "the stated net is 300, but the columns make it 347" in ran.out
    assert "--yes" in ran.err
    assert not os.path.exists(place)


@pytest.mark.both_stores
def test_json_names_the_entry_that_void_takes_back(casekeeper):
    done = casekeeper("import long_plain.csv long_rebuy_counts.csv --yes --json").json
    assert (done["entries"], len(done["nights"])) == ([1], 7)
    assert casekeeper("import long_plain.csv --json").json["entries"] == []
    casekeeper("void 1 --why 'wrong files'")
    assert casekeeper("standings --json").json["players"] == {}


def test_json_warns_of_a_night_that_does_not_add_up(casekeeper):
    done = casekeeper("import pokernow/ledger.csv --unit 0.10 --yes --json").json
    assert "does not add up: it is $3.70 short" in done["warnings"][-1]


def test_a_host_at_a_terminal_is_asked(casekeeper, answers):
    casekeeper("player add Holis")
    answers += ["soon", "dmy", "y", "y"]
    casekeeper("import unclear_dates.csv")
    assert "2025-03-02" in casekeeper("night list").out
    assert casekeeper("standings --json").json["players"]["Holis"]["net"] == -700


def test_a_host_at_a_terminal_settles_a_failed_check(casekeeper, answers, tmp_path):
    (tmp_path / "b.csv").write_text("Date,Ann,Cy\n2025-01-10,1,-1\nTotal,4,-1\n")
    (tmp_path / "a.csv").write_text("Date,Ann,Cy,Tip\n" + "2025-01-03,5,-1,-4\n" * 2)
    answers += ["drop", "y", "y", "y"]
    casekeeper(f"import '{tmp_path}/*.csv'")
    players = casekeeper("standings --json").json["players"]
    assert {name: each["net"] for name, each in players.items()} == {
        "Ann": 600,
        "Cy": -200,
        "Tip": -400,
    }
    assert "No file matches" in casekeeper(f"import '{tmp_path}/*.ods'", code=1).err


def test_saying_no_leaves_no_book(casekeeper, answers, place):
    answers += ["2025-08-16", "n"]
    casekeeper("import banker.csv", code=1)
    assert not os.path.exists(place)


@pytest.mark.parametrize("flags", ["--unit 0", "--unit cheap", "--unit 1,000", "--same Jon"])
def test_unusable_flags(casekeeper, flags):
    casekeeper(f"import long_plain.csv --yes {flags}", code=2)
