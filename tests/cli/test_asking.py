"""What the host is asked at a terminal: about names, missing chips and remembered cards."""

from datetime import UTC, datetime, timedelta

import pytest

from cli.host import Host
from cli.terminal.console.help import A_NIGHT
from ledger import Book


@pytest.fixture
def at_terminal(monkeypatch):
    monkeypatch.setattr(Host, "can_ask", True)


def stacks(book):
    return {name: line.stack for name, line in book.status().players.items()}


def test_a_name_of_several_words_needs_no_quotes(casekeeper, night, place):
    night.add_players(["Mary Jo", "Mary", "Jo Ann de Wit"])
    casekeeper(f"buy-in Cy mary jo Jo Ann de Wit 10 --book {place}")
    casekeeper("lend Mary Jo Jo Ann de Wit 4")
    casekeeper("count Mary Jo 7")
    assert stacks(night) == {"Ann": 100, "Ben": 100, "Cy": 110, "Mary Jo": 7, "Jo Ann de Wit": 14}
    casekeeper("expense Ann 3 --for Mary Jo --for Mary")
    casekeeper("pay Mary Jo Ann 1")
    assert casekeeper("history Mary Jo --json").json["player"] == "Mary Jo"
    assert casekeeper("player add Mary Jo --json").json["added"] == []
    night.add_players(["Jo"])
    assert len(casekeeper("buy-in Mary Jo --json").json["entries"]) == 2


def test_a_new_name_is_never_joined_to_the_old_one(casekeeper, night):
    night.add_players(["Mary Jo", "Mary"])
    assert casekeeper("player rename Mary Jo --json").json == {"name": "Jo", "was": "Mary"}
    assert casekeeper("player rename Mary Jo Molly --json").json["was"] == "Mary Jo"


@pytest.mark.parametrize(
    ("line", "answers", "bought"),
    [
        ("buy-in Bea", "\n", {"Bea": 100}),
        ("buy-in Bne", "Ben\n", {"Ben": 200}),
        ("buy-in Cy Mary Jo", "y\n\n", {"Cy": 200, "Mary Jo": 100}),
        ("buy-in Eve Flo", "n\n\n\n", {"Eve": 100, "Flo": 100}),
        ("lend Ann Bea 5", "\n", {"Ann": 95, "Bea": 5}),
    ],
)
def test_a_newcomer_is_offered_a_place(casekeeper, night, at_terminal, line, answers, bought):
    casekeeper(line, answers)
    assert stacks(night) == {"Ann": 100, "Ben": 100, "Cy": 100} | bought


@pytest.mark.parametrize(
    ("line", "answer"),
    [("buy-in Bea", "n"), ("give Bea Ann 5", ""), ("pay Bea Ann 5", ""), ("lend Ann Bea 500", "")],
)
def test_no_default_spends_someone_elses_money(casekeeper, night, at_terminal, line, answer):
    position = night.position
    casekeeper(line, answer + "\n", code=1)
    assert night.position == position


# What was entered, the three counts, the first cause, and the answers that put it right.
SLIPS = [
    ([], (100, 200, 100), "Ben bought 100 chips, and it was never entered", "1\n\n"),
    ([], (100, 200, 100), "Ben bought", "buy-in Ben\n"),
    (["cash-out Ben 200"], (100, None, 100), "Ben bought", "1\ny\n"),
    (
        ["buy-in Ben 40"],
        (100, 100, 100),
        "Entry 4 (Ben buys 40 chips ($4.00) on credit) was",
        "1\n",
    ),
    (["buy-in Ben"], (130, 70, 100), "repeats entry 2", "1\n"),
    (["night colours blue=25"], (100, 75, 100), "One blue chip was missed", "Ben 4 blue\n"),
    ([], (153, 65, 100), "has two digits swapped, and should be 135", "1\n"),
    (["buy-in Cy 200"], (110, 90, 120), "has a 0 too many, and should be 20", "1\n"),
    (["cash-out Cy 85"], (100, 100, None), "Cy's gap is the whole difference", "9\n1\n100\n"),
]


@pytest.mark.parametrize(("lines", "counts", "cause", "answers"), SLIPS)
def test_a_close_that_is_out_is_put_right_at_its_prompt(
    casekeeper, night, at_terminal, lines, counts, cause, answers
):
    for line in lines:
        casekeeper(line)
    for name, chips in zip(("Ann", "Ben", "Cy"), counts, strict=True):
        if chips is not None:
            night.count(name, chips)
    assert cause in night.discrepancy().causes[0].what
    assert cause in casekeeper("night close", answers).out
    assert (night.status().open, night.status().difference) == (False, 0)
    assert not any("difference of" in line.what for line in night.entries())


def test_the_question_about_a_difference_has_help(casekeeper, night, at_terminal):
    night.count("Ann", 200)
    out = casekeeper("night close --as-booked", "help\n0000000019\nhold\n").out
    assert out.count("To count again") == 2 and "Nobody called" not in out
    assert "There is no cause" in out and not night.status().open


def test_a_leaver_is_recounted_at_the_cash_out_that_they_left_with(casekeeper, night, at_terminal):
    night.cash_out("Ben", 210)
    night.buy_in("Ben", forgotten=True)
    assert [(gap.booked, gap.counted) for gap in night.discrepancy().players][1] == (200, 210)
    assert "`fix 4 CHIPS`" in casekeeper("count Ben 200", code=1).err
    casekeeper("night close --as-booked", "Ben 200\n")
    closed = night.status()
    assert (closed.open, closed.difference, closed.players["Ben"].cashed) == (False, 0, 200)


def test_a_move_typed_at_a_question_is_no_answer_and_is_kept(night, at_terminal, monkeypatch):
    typed = iter(["Ann 20", "y", "winner Cy", "Ben"])
    monkeypatch.setattr("builtins.input", lambda _: next(typed))
    table = Host("book", books={"book": night})
    assert table.within().confirm("Void it?", default=False)
    assert table.within().player("Bne", []) == "Ben"
    assert table.set_aside == ["Ann 20", "winner Cy"]


def test_a_script_is_shown_each_gap(casekeeper, night):
    night.give("Ann", "Ben", 10)
    night.cash_out("Ann", 75)
    night.count("Ben", 110)
    rows = [row.split() for row in casekeeper("night close --as-booked", code=1).out.splitlines()]
    for row in ["Ann", "90", "75", "-15"], ["Ben", "110", "110", "0"], ["Cy", "100", "0"]:
        assert row in rows


def test_a_hand_is_recalled_a_move_at_a_time_and_ruled_on(casekeeper, night, at_terminal):
    night.open_table("femkort", ["Ann", "Ben"], real=True, dealer="Ben").play("winner Ann")
    told = ["Ann: play 2S", "Ben: play 3H", "nonsense", "Ann: play 4D", "Ben: play 5S", "undo"]
    told += ["undo", "undo", "Ben: play 3S", "winner Ben", "", "Ben", "y", ""]
    out = casekeeper("recall 1", "\n".join(told)).out
    assert "`Ben: play 3H` breaks the rules" in out and "the pot belongs to Ben" in out
    replay = night.replay(1)
    assert replay.recollections[0].text.endswith("\nAnn: play 2S\nBen: play 3S\nwinner Ben\n")
    assert replay.result.now == {"Ann": -1, "Ben": 1}


def test_a_view_of_the_past_says_so(casekeeper, night):
    at = casekeeper("status --at 10 --json").json["at"]
    for line in "status --at 10", "settle --at 10":
        heading = casekeeper(line).out.splitlines()[0]
        assert "after event 10," in heading and at["time"][11:16] in heading


@pytest.mark.parametrize(
    ("at", "chips"), [("10", [2, 3]), ("10pm", [2, 3]), ("21:00", [1, 2]), ("12:30", [4])]
)
def test_history_takes_a_time_of_day(casekeeper, place, at, chips):
    now = [datetime(2025, 1, 24, 20, tzinfo=UTC)]
    with Book(place, create=True, clock=lambda: now[0]) as book:
        book.open_night(["Ann"])
        for bought, minutes in enumerate((0, 115, 10, 145), 1):
            now[0] += timedelta(minutes=minutes)
            book.buy_in("Ann", bought)
    rows = casekeeper(f"history Ann --at {at} --json").json["rows"]
    assert [row["chips"] for row in rows] == chips


def test_hands_takes_a_bare_hour_for_morning_or_evening(casekeeper, place):
    now = [datetime(2025, 1, 24, 20, 30, tzinfo=UTC)]
    with Book(place, create=True, clock=lambda: now[0]) as book:
        book.open_night(["Ann", "Ben"])
        book.buy_in(None)
        table = book.open_table("femkort", real=True)
        for _ in range(3):
            table.play("winner Ann")
            now[0] += timedelta(hours=1)
    assert [hand["hand"] for hand in casekeeper("hands --at 9:30 --json").json["hands"]] == [2]


def test_the_consoles_help_starts_with_a_nights_commands_which_exist(casekeeper):
    assert casekeeper("", "help\n").out.splitlines()[1].split()[:2] == ["night", "open"]
    for example in A_NIGHT:
        casekeeper(f"{example} --help")


def test_a_recollection_starts_from_the_bets_that_were_recorded(casekeeper, night, at_terminal):
    table = night.open_table("pot", ["Ann", "Ben"], real=True, rules={"ante": 0})
    for line in "Ann: bet 10", "Ben: call", "winner Ann":
        table.play(line)
    position = night.position
    assert "Nothing was added" in casekeeper("recall 1", "\n", code=1).err
    assert night.position == position
    assert "Ann -10, Ben +10, which is not how" in casekeeper("recall 1", "winner Ben\n\n\n").out
