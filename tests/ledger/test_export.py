import csv
import io
import os
import shutil
import subprocess
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import msgspec
import pytest

from ledger import Book, ImportOptions, Refusal
from ledger.log import Logged

NAMES = ["=1+1", "'Åsa", "a:b; c", "a;b: c", "(Sam) Lee, Jr."]


def exported(book, form):
    out = io.StringIO()
    book.export(form, out)
    return out.getvalue()


@pytest.fixture(scope="module")
def season():
    """Awkward names and notes, back-dated nights, and a clock that is set back."""
    now = [datetime(2025, 3, 9, 20, tzinfo=UTC)]
    with Book(":memory:", create=True, clock=lambda: now[0]) as book:
        for day, value in ((8, 10), (1, 25), (5, 0), (9, 5)):
            now[0] += timedelta(days=3 if day % 2 else -3)
            book.open_night(NAMES, chip=value, date=date(2025, 3, day))
            first = book.buy_in(None, cash=day == 8).entries[0]
            book.fix(first, 120, "typo ; date:2020-01-01 [2020/1/1]\n    x  1 USD")
            table = book.open_table("faro", NAMES, bots=NAMES, seed=str(day))
            hand = table.deal()
            while table.play_computer(quick=True):
                pass
            book.open_table("spoil-five", NAMES[:3], real=True).play("spoiled")
            book.expense(NAMES[1], 1001, note="* pizza | beer")
            book.count(NAMES[4], 77)
            if day != 9:
                book.close_night(pot="carry", difference="hold", as_booked=True)
                book.rule_chips(hand, NAMES[2], NAMES[3], 4, "misread")
        book.pay(NAMES[0], NAMES[1], 333)
        book.add_players(["Dee"])
        book.buy_in("Dee", 10)
        book.merge("Dee", NAMES[0])
        yield book


def hledger(journal, *arguments):
    if not shutil.which("hledger"):
        pytest.skip("hledger is not installed, so it cannot check the journal")
    return subprocess.run(
        ["hledger", "-f", "-", *arguments],
        input=journal,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )


def balances(journal, query):
    ran = hledger(journal, "balance", query, "--depth", "3", "-N", "-E", "-O", "csv")
    rows = list(csv.reader(io.StringIO(ran.stdout)))[1:]
    return {name.rpartition(":")[2]: Decimal(amount.split()[0]) for name, amount in rows}


def test_hledger_agrees_with_the_book(season):
    journal = exported(season, "hledger")
    checked = hledger(journal, "check", "ordereddates", "commodities")
    assert checked.returncode == 0, checked.stderr
    accounts = dict(zip(NAMES, [*NAMES[:2], "a_b_ c", "a_b_ c_", NAMES[4]], strict=True))
    plan = season.settle()
    assert balances(journal, "chips:players") == {
        accounts[name]: standing.chips for name, standing in season.standings().items()
    }
    assert balances(journal, "money:players") == {
        accounts[name]: Decimal(owed) / 100 for name, owed in plan.balances.items()
    }
    assert balances(journal, "money:box") == {"box": Decimal(-plan.box) / 100}


def test_hledger_notices_a_missing_transfer(season):
    parts = exported(season, "hledger").split("\n\n")
    parts.remove([part for part in parts if " ante " in part][-1])
    assert "balance assertion" in hledger("\n\n".join(parts), "check").stderr.lower()


@pytest.mark.parametrize("currency", ["JPY", "KWD"])
def test_a_journal_keeps_the_currencys_places(book, currency):
    book.open_night(["Ann"], chip=10, currency=currency)
    book.buy_in("Ann")
    owed = balances(exported(book, "hledger"), "money:players")
    assert owed == {"Ann": {"JPY": -1000, "KWD": -1}[currency]}


def test_csv_has_a_row_for_each_player_and_night(season):
    rows = list(csv.DictReader(io.StringIO(exported(season, "csv"))))
    assert len(rows) == 20
    assert {row["Player"] for row in rows} == {"'=1+1", "''Åsa", *NAMES[2:]}
    net, chips = Counter(), Counter()
    for row in rows:
        assert Decimal(row["Cash-out"]) - Decimal(row["Buy-in"]) == Decimal(row["Net"])
        name = row["Player"].removeprefix("'")
        net[name] += Decimal(row["Net"]) * 100
        chips[name] += int(row["Chips cashed"]) - int(row["Chips bought"])
    assert {name: (net[name], chips[name]) for name in NAMES} == {
        name: (standing.net, standing.chips) for name, standing in season.standings().items()
    }


def test_csv_is_written_as_plain_decimals(night):
    night.give("Ann", "Ben", 15)
    assert exported(night, "csv").splitlines()[:2] == [
        "Night,Date,Player,Buy-in,Cash-out,Net,Chip value,Chips bought,Chips cashed,Currency",
        f"1,{night.status().date},Ann,10.00,8.50,-1.50,0.10,100,85,USD",
    ]


def test_json_lines_withhold_a_live_hand(night):
    table = night.open_table("femkort", real=False)
    table.deal()

    def dealt():
        lines = exported(night, "jsonl").splitlines()
        events = [msgspec.json.decode(line, type=Logged) for line in lines]
        assert events == list(night.log())
        return [event.body for event in events if event.topic == "deal.cards-dealt/1"]

    assert dealt() == [None] * 3
    table.play("misdeal")
    assert all(dealt())


def test_an_unknown_format_is_refused(night):
    with pytest.raises(Refusal, match="csv, jsonl or hledger"):
        exported(night, "pdf")


def figures(book):
    return {name: (s.net, s.chips, s.nights) for name, s in book.standings().items()}


def test_import_reads_csv_back_and_a_void_takes_it_out_of_reports(season, tmp_path):
    file = tmp_path / "results.csv"
    file.write_text(exported(season, "csv"), "utf-8-sig", newline="")
    with Book(":memory:", create=True) as copy:
        copy.import_files([file], ImportOptions())
        assert figures(copy) == figures(season)
        assert copy.statement(NAMES[0])[-1].balance == 0
        assert "imported result (results.csv)" in [row.what for row in copy.history(NAMES[0])]
        copy.void(copy.last_entry().entry, "wrong file")
        assert (figures(copy), copy.history(NAMES[0]), copy.statement(NAMES[0])) == ({}, [], [])
        assert len(exported(copy, "csv").splitlines()) == 1
        assert hledger(exported(copy, "hledger"), "check").returncode == 0


def test_an_imported_player_who_broke_even_still_played(book, tmp_path):
    file = tmp_path / "sheet.csv"
    file.write_text("Date,Player,Net\n2025-01-03,Ann,5\n2025-01-03,Ben,-5\n2025-01-03,Cy,0\n")
    book.import_files([file], ImportOptions())
    assert figures(book)["Cy"] == (0, 0, 1)
