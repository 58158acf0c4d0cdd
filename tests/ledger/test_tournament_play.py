"""Recording a tournament's hands."""

import datetime

import pytest
from msgspec.structs import replace

from games.core.errors import Refusal
from games.handfile.judging import judge
from ledger import Book, TournamentOptions
from ledger.tables import tournament_hands

NAMES = ["Ann", "Ben", "Cy", "Dee"]


@pytest.fixture
def book():
    """A cash game and a tournament, both with stacks of 100."""
    with Book(":memory:", create=True) as book:
        book.open_night(NAMES, buy_in=100)
        book.buy_in(None)
        blinds = [(10, 20), (), (30, 60, 5), (100, 200)]
        terms = {"entry": 2000, "bounty": 500, "stack": 100, "add_on": (1000, 50), "pay": [70, 30]}
        book.open_tournament(NAMES, TournamentOptions(blinds=blinds, **terms))
        yield book


def sit(book, game="pot", names=NAMES):
    return book.open_table(game, names, real=True, tournament=True)


def play(table, *lines):
    for line in lines:
        table.play(line)


def stacks(table):
    opening = table.look().next
    return dict(zip(opening.names, opening.stacks, strict=True))


def places(book):
    return {name: p.place for name, p in book.tournament().players.items() if p.place}


def level(book, steps):
    for _ in range(steps):
        book.move_clock("next")


def clean(book):
    found = book.audit()
    assert found.ok, found.problems


def test_a_spoil_five_knockout_is_played_to_its_prizes_and_leaves_the_cash_game_alone(book):
    table, before = sit(book, "spoil-five"), book.status().players
    table.play("winner Ann")
    table.play("winner Ben")
    assert stacks(table) == {"Ann": 140, "Ben": 140, "Cy": 60, "Dee": 60}
    level(book, 2)
    table.play("winner Ann")
    assert table.look().knockouts == ("Ann knocks out Cy and Dee.",)
    assert stacks(table) == {"Ann": 320, "Ben": 80}
    level(book, 1)
    table.play("winner Ann")
    assert "Ben antes 80." in table.look().story()
    assert table.look().news()[-1] == "Ann wins tournament 1, and $56.00."
    assert places(book) == {"Ann": 1, "Ben": 2, "Cy": 3, "Dee": 3}
    with pytest.raises(Refusal, match="is finished"):
        table.deal()
    assert book.status().players == before
    standings = book.standings()
    nets = {"Ann": 5100, "Ben": -100, "Cy": -2500, "Dee": -2500}
    assert {name: (s.net, s.chips) for name, s in standings.items()} == {
        name: (net, 0) for name, net in nets.items()
    }
    last = book.hands()[-1]
    assert (last.tournament, last.chips) == (1, {"Ann": 80, "Ben": -80})
    assert last.result.marks == book.replay(4).result.marks == ["tournament chips"]
    book.close_night()
    clean(book)


def test_a_short_ante_survives_a_hand_file(book):
    level(book, 3)
    sit(book, "spoil-five").play("winner Cy")
    judged = []
    judge(book.replay(1).file, keep=judged)
    assert judged[0].deal.net == (-100, -100, 300, -100)


def test_blinds_follow_the_time_from_the_next_hand_and_never_become_a_habit(book):
    table, start = sit(book, "holdem"), book._store.clock()
    book.move_clock("start")
    table.deal()
    book._store.clock = lambda: start + datetime.timedelta(minutes=26)
    assert table.look().view().rules["blinds"] == [10, 20]
    table.play("misdeal")
    table.deal()
    rules = table.look().view().rules
    assert (rules["blinds"], rules["ante"]) == ([30, 60], 5)
    table.play("misdeal")
    assert book.open_table("holdem", NAMES).look().next.rules["blinds"] == [1, 2]
    clean(book)


def all_in(book):
    """Ann has 200, Ben and Cy 150, and Dee 100. Ben wins the main pot, and Ann the side pot."""
    table = sit(book)
    book.add_on(["Ann", "Ben", "Cy"])
    book.add_on(["Ann", "Cy"])
    book.add_on("Ann")
    play(table, *(f"{name}: all-in" for name in ["Dee", "Ben", "Cy"]), "Ann: call")
    table.play("winner Ben then Ann")
    return table


def test_a_bounty_goes_to_whoever_won_the_last_chips_and_the_longer_stack_places_higher(book):
    table = all_in(book)
    assert table.look().knockouts == ("Ben knocks out Dee.", "Ann knocks out Cy.")
    assert places(book) == {"Cy": 3, "Dee": 4}
    assert stacks(table) == {"Ann": 150, "Ben": 550}
    clean(book)


def test_undo_brings_back_whoever_the_line_put_out_and_the_prizes(book):
    table = sit(book)
    play(table, *(f"{name}: all-in" for name in NAMES), "winner Dee")
    assert book.tournament().stage == "finished"
    assert book.last_entry().event <= table.last_line()
    table.undo()
    assert (places(book), book.tournament().in_play) == ({}, 10_000)
    table.play("winner Cy")
    assert places(book)["Cy"] == 1 and stacks(table) == {"Cy": 400}
    assert book.hands()[0].chips["Cy"] == 300
    clean(book)


def test_rebuys_and_late_entries_are_seated_and_hold_back_an_undo(book):
    table = all_in(book)
    book.add_players(["Eve"])
    (rebuy, _) = book.enter_tournament(["Dee", "Eve"]).entries
    assert stacks(table) == {"Ann": 150, "Ben": 550, "Dee": 100, "Eve": 100}
    with pytest.raises(Refusal, match=f"Entry {rebuy} came after"):
        table.undo()
    assert places(book) == {"Cy": 5}
    book.undo()
    table.undo()
    assert list(stacks(table)) == NAMES
    clean(book)


def test_a_voided_knockout_must_be_entered_again_before_the_next_hand(book):
    table = all_in(book)
    with pytest.raises(Refusal, match="knockout that hand 1 made"):
        book.undo()
    assert book.tournament().notes == []
    book.void(book.last_entry().entry, "wrong bounty")
    assert book.tournament().notes[0].startswith("Cy is in with no chips")
    with pytest.raises(Refusal, match="Cy is in the tournament with no chips"):
        table.deal()
    book.knock_out("Cy", by="Ben")
    table.deal()
    assert book.tournament().players["Ben"].knockouts == 2
    clean(book)


def test_a_knockout_by_hand_passes_the_chips_on_but_not_during_a_hand(book):
    table = sit(book)
    table.deal()
    for change in lambda: book.knock_out("Cy"), book.cancel_tournament:
        with pytest.raises(Refusal, match="Hand 1 is in progress"):
            change()
    book.cash_out("Cy")
    book.add_on("Dee")
    table.play("misdeal")
    book.knock_out("Cy", by="Ann")
    assert stacks(table) == {"Ann": 200, "Ben": 100, "Dee": 150}
    table.deal()
    clean(book)


def test_nobody_is_out_while_they_play_on_for_a_riding_pot_which_outlasts_its_table(book):
    level(book, 3)
    sit(book, "spoil-five").play("spoiled")
    assert not places(book) and book.status().pots == 0
    table = sit(book, "femkort")
    assert table.look().next.pot == 400
    table.change_game("spoil-five").play("winner Ben")
    assert places(book)["Ben"] == 1
    clean(book)


def test_tables_follow_the_draw_and_merge_beside_a_cash_table(book):
    book.change_tournament(TournamentOptions(per_table=2))
    level(book, 3)
    one, two = (sit(book, "spoil-five", []) for _ in range(2))
    (first, _), (second, _) = stacks(one), stacks(two)
    one.play(f"winner {first}")
    two.play(f"winner {second}")
    (final,) = book.tables()
    assert stacks(final) == {first: 200, second: 200}
    moved = book.tournament().players[name := first if final.number == two.number else second]
    assert len(one.look().knockouts) == 1
    assert two.look().knockouts[1:] == (f"{name} moves to table {moved.table}, seat {moved.seat}.",)
    cash = book.open_table("femkort", real=True)
    assert set(stacks(cash)) == set(NAMES) - {first, second}
    final.play(f"winner {second}")
    assert places(book)[second] == 1 and set(stacks(cash).values()) == {100}
    clean(book)


@pytest.mark.parametrize("number", [1, 2])
def test_the_only_open_table_becomes_the_final_table(book, number):
    book.change_tournament(TournamentOptions(per_table=2))
    level(book, 3)
    seated = {name: player.table for name, player in book.tournament().players.items()}
    here = [name for name in NAMES if seated[name] == number]
    there = [name for name in NAMES if seated[name] != number]
    table = sit(book, "spoil-five", here)
    table.play(f"winner {here[0]}")
    book.knock_out(there[0], by=there[1])
    assert stacks(table) == {here[0]: 200, there[1]: 200}
    clean(book)


def test_what_cannot_be_made_sound_is_refused(book):
    table = sit(book, "spoil-five")
    table.play("winner Ann")
    refused = {
        "a ruling moves money": lambda: book.award_hand(1, ["Ben"], "revoke"),
        "tournament chips": lambda: book.void_hand(1, "revoke"),
        "the clock sets ante": lambda: table.change_rules({"ante": "2"}),
        "has no pot": lambda: table.change_game("faro"),
        "seats this table": lambda: table.leave("Ann"),
        "Leave out --chips real": lambda: book.open_table("pot", chips="real", tournament=True),
    }
    position = book.position
    for cause, command in refused.items():
        with pytest.raises(Refusal, match=cause):
            command()
    assert book.position == position


def test_computers_play_it_out(book):
    level(book, 3)
    table = book.open_table("holdem", NAMES, bots=NAMES, seed="1", tournament=True)
    while book.tournament().open:
        table.deal()
        while table.play_computer(quick=True):
            pass
    assert list(stacks(table).values()) == [400]
    clean(book)


def richer(honest):
    def forged(*given):
        opening = honest(*given)
        return replace(opening, stacks=(500, *opening.stacks[1:]))

    return forged


@pytest.mark.parametrize(
    ("name", "forge", "expected"),
    [
        ("with_stakes", richer, "expected stacks"),
        ("level_rules", lambda _: lambda *_: {"ante": 1}, "expected rules"),
        ("_taker", lambda _: lambda *_: 0, "by whoever won the chips"),
        ("groupby", lambda _: lambda *_: (), "found no knockout"),
        ("_book_chips", lambda _: lambda *_: None, "Expected tournament.chips-played/1"),
    ],
)
def test_the_audit_finds_a_hand_that_was_booked_wrongly(book, monkeypatch, name, forge, expected):
    monkeypatch.setattr(tournament_hands, name, forge(getattr(tournament_hands, name)))
    all_in(book)
    assert expected in book.audit().problems[0].message


def test_a_hand_in_play_lists_the_chips_that_have_gone_in(book):
    play(sit(book), "Ann 30", "Ben: call")
    (line,) = book.hands()
    assert line.chips == book.replay(1).result.now and line.chips["Ann"] == -20 - 30
    assert line.pot == -sum(line.chips.values())


def test_one_undo_too_many_does_not_bring_back_a_knockout(book):
    table = sit(book, "femkort")
    level(book, 3)
    table.play("winner Ann")
    assert book.tournament().stage == "finished"
    table.undo()
    assert book.last_entry().what == "The clock of tournament 1 goes on a level"
    clean(book)


def broken_table(book):
    """Of two tables of two, the second has a knockout and its winner is sent to the first."""
    book.change_tournament(TournamentOptions(per_table=2))
    level(book, 3)
    one, two = (sit(book, "spoil-five", []) for _ in range(2))
    one.play(f"winner {next(iter(stacks(one)))}")
    before = stacks(two), stacks(one), places(book)
    two.play(f"winner {next(iter(stacks(two)))}")
    assert two.look().ended
    return one, two, before


@pytest.mark.parametrize("at_the_bank", [True, False])
def test_undo_brings_back_the_table_that_a_wrong_winner_broke_up(book, at_the_bank):
    one, two, before = broken_table(book)
    (book if at_the_bank else two).undo()
    assert (stacks(two), stacks(one), places(book)) == before
    _, right = stacks(two)
    two.play(f"winner {right}")
    assert stacks(one)[right] == 200
    clean(book)


def test_but_not_once_its_players_have_been_dealt_in_elsewhere(book):
    one, two, _ = broken_table(book)
    one.play("misdeal")
    with pytest.raises(Refusal, match="has ended"):
        two.undo()


def test_an_export_that_withholds_a_tournaments_poker_audits_clean(book, tmp_path):
    table = book.open_table("holdem", real=False, tournament=True, seed="a")
    table.deal()
    play(table, "all-in", "call", "call", "call")
    assert places(book)
    with (tmp_path / "book.jsonl").open("w") as out:
        book.export("jsonl", out)
    assert Book.audit_at(tmp_path / "book.jsonl").problems == []
