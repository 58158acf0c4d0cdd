import shlex

import pytest

from ledger import Book

pytestmark = pytest.mark.both_stores


def figures(status, key):
    return {name: line[key] for name, line in status["players"].items()}


@pytest.mark.sweep("sqlite")
def test_a_whole_night_with_real_cards_and_money(casekeeper):
    casekeeper("night open Ben Dee --chip 1")
    casekeeper("buy-in --all")
    casekeeper("give Ben Dee 7")
    casekeeper("night close")

    casekeeper("night open Hana Ben Cy Dee --chip 0.10 --buy-in 200")
    casekeeper("buy-in Hana Cy Dee --cash")
    casekeeper("buy-in Ben")
    assert "Did you mean Ben?" in casekeeper("buy-in Bne 100", code=1).err
    casekeeper("player add Eli")
    casekeeper("buy-in Eli")
    (entry,) = casekeeper("buy-in Ben 200 --json").json["entries"]
    casekeeper(f"fix {entry} 100 --why typo")
    femkort = "play femkort Hana Ben Cy Dee Eli --real --rule ante=2 --json"
    (hand,) = casekeeper(femkort, "winner Hana\n").json["hands"]
    casekeeper("cash-out Cy 260 --cash")
    casekeeper("buy-in Dee 100 --cash")
    casekeeper("expense Dee 25 --note pizza")
    casekeeper("play spoil-five Hana Ben Dee Eli --real --rule ante=5", "spoiled\nspoiled\n")
    stacks = figures(casekeeper("--json status").json, "stack")
    assert stacks == {"Hana": 198, "Ben": 293, "Cy": 0, "Dee": 293, "Eli": 193}
    for count in ("Hana 310", "Ben 90", "Dee 345", "Eli 155"):
        casekeeper(f"cash-out {count}")
    refusal = casekeeper("night close --json", code=1).json["error"]
    assert "25 chips" in refusal and "15 chips ($1.50) short" in refusal
    closed = casekeeper("night close --pot carry --difference hold --json").json

    assert figures(closed, "result") == {"Hana": 110, "Ben": -210, "Cy": 60, "Dee": 45, "Eli": -45}
    assert (closed["open"], closed["pots"], closed["difference"]) == (False, 25, 15)
    plan = casekeeper("settle --json").json
    owed = {"Hana": 2600, "Ben": -3300, "Cy": -500, "Dee": 6150, "Eli": -950}
    assert (plan["balances"], plan["held"], plan["box"], plan["in_play"]) == (owed, 400, 4400, 0)
    assert len(plan["payments"]) == 5
    assert "$4.00 stays in the box" in casekeeper("status --summary").out

    preview = casekeeper(f"ruling {hand} --award Eli --preview").out
    assert "Hana -10, Eli +10" in preview and casekeeper("settle --json").json == plan
    casekeeper(f"ruling {hand} --award Eli --why 'Hana revoked'")
    ruled = casekeeper("status --json").json
    assert figures(ruled, "result") == figures(closed, "result") | {"Hana": 100, "Eli": -35}
    assert figures(ruled, "cashed") == figures(closed, "cashed")
    assert casekeeper("settle --json").json["balances"] == owed | {"Hana": 2500, "Eli": -850}
    assert "Hana revoked" in casekeeper(f"replay {hand}").out
    assert "Eli owes $8.50" in casekeeper("settle Eli").out
    assert casekeeper("audit --json").json["ok"]


@pytest.mark.parametrize("name", ["J.R.", "Sam (host)", "Lee, Jr.", "Åsa", "[red]x", ":smile:"])
@pytest.mark.sweep("[red]x", "Lee, Jr.")
def test_names_are_shown_saved_and_replayed_exactly(casekeeper, name):
    word = shlex.quote(name)
    assert name in casekeeper(f"night open {word} Ben").out
    assert name in casekeeper("buy-in --all").out
    casekeeper("play femkort --real", f'winner "{name}"\n')
    for command in ("status", "player list", "entries", "hands", "standings", "replay 1"):
        assert name in casekeeper(command).out
    assert name in casekeeper("night close --as-booked").out


def test_stacks_are_counted_by_colour_or_in_money(casekeeper, night):
    assert "night colours" in casekeeper("count Ann 3 red", code=1).err
    casekeeper("night colours white=1 red=5 Blue=25")
    casekeeper("count Ann 3 red 12 whites 2b")
    casekeeper("count Ben red=4")
    casekeeper("count Cy $12.50")
    assert figures(casekeeper("status --json").json, "stack") == {"Ann": 77, "Ben": 20, "Cy": 125}
    assert "white, red and blue" in casekeeper("count Ann 3 green", code=1).err


def test_undo_voids_all_that_the_last_command_entered(casekeeper, night):
    casekeeper("buy-in Ann 10")
    casekeeper("buy-in Ben Cy 20")
    assert "Stacks: Cy -20, Ben -20" in casekeeper("undo").out
    assert "Ann buys 10 chips" in casekeeper("undo").out
    assert "void already" in casekeeper("void 5 --why again").out
    assert "(voided by 8)" in casekeeper("entries").out
    assert set(figures(casekeeper("status --json").json, "stack").values()) == {100}


def test_undo_at_a_table_takes_back_a_whole_command_and_then_a_line(casekeeper, night):
    casekeeper("play femkort --real", "winner Ann\nbuy-in --all\nundo\nundo\n")
    assert [line.stack for line in night.status().players.values()] == [100, 100, 100]
    assert night.replay(1).steps[-1].deal.net == (0, 0, 0)


def test_a_command_with_an_id_counts_once(casekeeper, night):
    assert casekeeper("buy-in Ann --once rebuy-1 --json").json["entries"] == [4]
    assert casekeeper("buy-in Ann --once rebuy-1 --json").json["entries"] == []
    assert night.status().players["Ann"].stack == 200


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("expense Ann 1,250", 1, "1250 or 1.25"),
        ("buy-in Ann $0.15", 1, "not a whole number of chips"),
        ("buy-in Ann 1.5", 2, "not a whole number of chips"),
        ("buy-in", 2, "--all"),
        ("void 1", 2, "--why"),
        ("stauts", 2, "Did you mean `status`"),
        ("status --night 9", 1, "no night 9"),
        ("status --at teatime", 2, "neither an event nor a time"),
        ("ruling 1 --why x", 2, "--award"),
    ],
)
def test_refusals_are_one_json_object_or_a_plain_message(casekeeper, night, line, code, words):
    before = night.position
    assert words in casekeeper(line, code=code).err
    assert words in casekeeper(f"{line} --json", code=code).json["error"]
    assert night.position == before


def test_a_misplaced_address_is_not_repeated_with_its_password(casekeeper):
    assert "hunter2" not in casekeeper("status postgresql://ann:hunter2@localhost/club", code=2).err


def test_only_some_commands_make_a_book_and_they_say_so(casekeeper, place):
    assert "no book" in casekeeper("status", code=1).err
    casekeeper("night open Ann --chip lots", code=2)
    assert "no book" in casekeeper("settle", code=1).err
    assert "Started a new book" in casekeeper("player add Hana").out
    assert "close to Hana" in casekeeper("night open Hanna").out
    with Book(place) as book:
        assert [player.name for player in book.players()] == ["Hana", "Hanna"]


def test_undo_takes_back_a_void_of_the_wrong_entry(casekeeper, night):
    casekeeper("void 1 --why twice")
    casekeeper("undo")
    assert [line.stack for line in night.status().players.values()] == [100, 100, 100]
    casekeeper("undo")
    assert [line.stack for line in night.status().players.values()] == [0, 0, 0]


def test_cash_entries_say_what_the_box_holds_and_what_a_leaver_is_left_with(casekeeper, night):
    assert "Nothing was paid from the box" in casekeeper("cash-out Cy 120 --cash").out
    assert "The box holds $5.00." in casekeeper("buy-in Ann 50 --cash").out
    left = casekeeper("cash-out Ben 180 --cash").out
    assert "Ben is owed $3.00" in left and "The box holds $0.00." in left


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("pay Ann Ben -5", 2, "cannot be negative"),
        ("pay Ann Ben 0", 1, "at least $0.01, not $0.00"),
        ("fix 1 0 --why none", 1, "`void 1`"),
        ("buy-in Ann 50 Ben 20", 2, "one amount"),
    ],
)
def test_an_unusable_amount_is_explained(casekeeper, night, line, code, words):
    assert words in casekeeper(line, code=code).err


def test_the_first_chip_value_may_name_the_currency(casekeeper):
    casekeeper("night open Ann --buy-in 0", code=1)
    assert "no book" in casekeeper("status", code=1).err
    opened = casekeeper("night open Ann --chip €0,50 --json").json
    assert (opened["currency"], opened["chip"]) == ("EUR", 50)


def test_a_merge_points_out_an_expense_that_counted_both_names(casekeeper, night):
    casekeeper("expense Ann 9")
    casekeeper("expense Ann 4 --for Ann --for Cy")
    told = casekeeper("player merge Cy Ben").out
    assert "`void 4`" in told and "`void 5`" not in told


def test_everyone_is_the_whole_book_at_a_first_night_that_named_nobody(casekeeper):
    casekeeper("night open")
    casekeeper("player add Ann Ben")
    assert casekeeper("buy-in --all --json").json["entries"] == [1, 2]


def test_settling_one_person_warns_of_chips_still_in_play(casekeeper, night):
    assert "leaves out 100 chips" in casekeeper("settle Ann").out
    casekeeper("cash-out Ann")
    assert "leaves out" not in casekeeper("settle Ann").out


def test_a_note_cannot_command_the_terminal_from_the_summary(casekeeper, night):
    night.expense("Ann", 300, note="pizza\x1b[2J")
    for line in "night close", "status --summary":
        out = casekeeper(line).out
        assert "pizza" in out and "\x1b" not in out


@pytest.mark.parametrize("line", ["pay --all", "fix 1 50 --why typo", "recall 1 {file}"])
def test_a_repeat_says_only_that_it_is_one(casekeeper, night, tmp_path, line):
    night.open_table("femkort", real=True).play("winner Ann")
    night.close_night(as_booked=True, pot="refund")
    (file := tmp_path / "one.hand").write_text(night.replay(1).file)
    line = f"{line.format(file=file)} --once x"
    assert casekeeper(f"{line} --json").json["entries"]
    assert casekeeper(f"{line} --json").json == {"entries": []}
    assert casekeeper(line).out == "Command x is in the book already. Nothing changed.\n"


def test_a_game_goes_by_its_title_except_in_json(casekeeper, night):
    night.open_table("spoil-five", real=True).play("winner Ann")
    for line in "status", "hands", "standings":
        assert "Spoil Five" in casekeeper(line).out
        assert '"spoil-five"' in casekeeper(f"{line} --json").out


def test_a_ruling_on_an_open_night_is_confirmed_by_results_and_not_stacks(casekeeper, night):
    night.open_table("femkort", real=True).play("winner Ann")
    said = casekeeper("ruling 1 --award Ben --why revoke").out
    assert "Results now: Ann -1, Ben +2." in said and "in for" not in said
