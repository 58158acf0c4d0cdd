import pytest


def test_an_open_nights_summary_says_so_and_asks_for_no_payment(casekeeper):
    casekeeper("night open Ann Ben --chip 0.10 --buy-in 200")
    casekeeper("buy-in --all")
    casekeeper("give Ben Ann 150")
    told = casekeeper("status --summary").out
    assert "still open" in told and "Ann +150 (+$15.00)" in told
    assert "pays" not in told and "Nobody owes" not in told
    assert "Ben pays Ann $15.00" in casekeeper("night close").out

    casekeeper("night open")
    casekeeper("buy-in --all")
    told = casekeeper("status --summary --night 1").out
    assert "pays" not in told and "when the open night closes" in told


@pytest.mark.parametrize(
    ("cash", "via", "payments"),
    [
        ("", "", [("Ben", "Ann", 500)]),
        ("", "--via box", [("Ben", None, 500), (None, "Ann", 500)]),
        ("--cash", "", [(None, "Ann", 1500), (None, "Ben", 500)]),
    ],
)
def test_the_box_pays_no_more_than_it_has(casekeeper, cash, via, payments):
    casekeeper("night open Ann Ben --chip 0.10")
    casekeeper(f"buy-in --all {cash}")
    casekeeper("count Ann 250")
    casekeeper("count Ben 50")
    assert "Ann waits for $10.00" in casekeeper("night close --difference hold").out
    plan = casekeeper(f"settle --json {via}").json
    assert [tuple(due.values()) for due in plan["payments"]] == payments
    assert plan["waiting"] == {"Ann": 1000}
    for payer, payee, amount in payments:
        casekeeper(f"pay {payer or 'box'} {payee or 'box'} {amount // 100}")
    told = casekeeper("settle").out
    assert "Ann waits for $10.00" in told and "night resolve" in told
    assert "pays" not in told and "Nobody owes" not in told
    casekeeper("night resolve 1 --difference share")
    assert "Ben pays Ann $5.00" in casekeeper("settle").out


def test_an_early_leaver_is_told_when_the_box_cannot_pay(casekeeper, night):
    casekeeper("cash-out Ann 150")
    assert "The box holds only $0.00" in casekeeper("settle Ann").out
    casekeeper("pay Ben box 10")
    assert "holds only" not in casekeeper("settle Ann").out


@pytest.mark.parametrize("amount", ["$5", "5USD", "£5", "5kr"])
def test_a_foreign_currency_is_refused_wherever_money_is_typed(casekeeper, book, amount, tmp_path):
    casekeeper("night open Ann Ben --chip €0.10")
    casekeeper("buy-in --all")
    casekeeper("expense Ann €5")
    before, sheet = book.position, tmp_path / "past.csv"
    sheet.write_text("date,name,net\n2024-01-05,Ann,5\n2024-01-05,Ben,-5\n")
    for line in (
        "expense Ann {}",
        "pay Ann Ben {}",
        "buy-in Ann {}",
        "cash-out Ann {}",
        "count Ann {}",
        "give Ann Ben {}",
        "fix 1 {} --why typo",
        "fix 3 {} --why typo",
        "night open --chip {}",
        "night open --buy-in {}",
    ):
        assert "kept in EUR" in casekeeper(line.format(amount), code=2).err, line
    for flag in ("--unit", "--stake"):
        assert "kept in EUR" in casekeeper(f"import {sheet} --yes {flag} {amount}", code=1).err
    assert book.position == before


def test_a_name_that_looks_like_money_can_buy_in(casekeeper, night):
    casekeeper("player add Nok2")
    assert "Nok2 buys 50 chips" in casekeeper("buy-in Nok2 50").out


@pytest.mark.parametrize("command", ["status", "settle"])
def test_the_ends_of_the_calendar_are_times_like_any_other(casekeeper, night, command):
    for first in ("0001-01-01", "0001-01-01T00:00+14:00", "1900-01-01"):
        assert f"started by {first[:4]}" in casekeeper(f"{command} --at {first}", code=1).err
    for last in ("9999-12-31", "9999-12-31T23:59-12:00"):
        assert casekeeper(f"{command} --at {last}").out == casekeeper(command).out


def test_nights_at_the_ends_of_the_calendar_are_reported(casekeeper, tmp_path):
    for day in ("0001-01-01", "9999-12-31"):
        casekeeper(f"night open Ann Ben --chip 1 --date {day}")
        casekeeper("buy-in --all")
        casekeeper("play femkort --real", "winner Ann\n")
        casekeeper("night close --as-booked")
    span = "--since 0001-01-01 --until 9999-12-31"
    assert casekeeper(f"standings {span} --json").json["players"]["Ann"]["nights"] == 2
    assert len(casekeeper(f"hands {span} --json").json["hands"]) == 2
    assert "0001-01-01" in casekeeper("settle Ann").out
    for line in (f"history Ann {span}", f"report {tmp_path}/p.html", "export --format hledger"):
        casekeeper(line)
