"""Tournaments through `Book`: the money, corrections at any age, the clock and the structure."""

import io
import random
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from pokerkit import calculate_icm

from ledger import Book, ImportOptions, Refusal
from ledger import TournamentOptions as Options
from ledger.tournaments import icm, outcome
from ledger.tournaments.structure import make_blinds

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eve"]
BLINDS = [(25, 50), (50, 100), (), (100, 200, 25), (200, 400)]


class Watch:
    now = datetime(2025, 3, 8, 20, tzinfo=UTC)

    def wait(self, **time):
        self.now += timedelta(**time)


@pytest.fixture
def watch():
    return Watch()


@pytest.fixture
def club(watch):
    """Five are in for $20 and a $5 bounty, and the $100 pays 50, 30 and 20."""
    with Book(":memory:", create=True, clock=lambda: watch.now) as book:
        book.open_night(NAMES, chip=10)
        terms = Options(
            entry=2000, bounty=500, pay=[50, 30, 20], blinds=BLINDS, add_on=(1001, 3000)
        )
        book.open_tournament(NAMES, terms)
        yield book
        assert book.audit().problems == []


def results(book):
    return {name: (p.place, p.prize, p.bounties) for name, p in book.tournament().players.items()}


def owed(book):
    return {name: amount for name, amount in book.settle().balances.items() if amount}


def out(book, *names, **more):
    return book.knock_out(names, **more).entries[0]


def test_nothing_leaves_the_pool_until_one_player_is_left(club):
    out(club, "Eve", by="Ann")
    club.enter_tournament("Eve", cash=True)
    out(club, "Eve", "Dee", by="Ben")
    out(club, "Cy")
    assert club.settle().in_play == club.status().in_play == 15000
    assert (owed(club), club.box) == (dict.fromkeys(NAMES, -2500), 2500)
    with pytest.raises(Refusal, match="Tournament 1 is still running, with 2 left"):
        club.close_night()
    out(club, "Ben", by="Ann")
    assert results(club) == {
        "Ann": (1, 6000, 1500),
        "Ben": (2, 3600, 1000),
        "Cy": (3, 2400, 500),
        "Dee": (4, 0, 0),
        "Eve": (4, 0, 0),
    }
    assert owed(club) == {"Ann": 5000, "Ben": 2100, "Cy": 400, "Dee": -2500, "Eve": -2500}
    assert not any(line.bought or line.result for line in club.status().players.values())


def test_odd_units_go_by_largest_remainder_and_a_tie_shares_its_places(club):
    club.add_on(["Ann", "Ben", "Cy"])
    assert club.tournament().clock.prizes == [6501, 3901, 2601]
    out(club, "Eve", "Dee", "Cy")
    assert [results(club)[name][:2] for name in ("Eve", "Dee", "Cy")] == [(3, 867)] * 3
    club.change_tournament(Options(round_to=500))
    assert club.tournament().clock.prizes == [7003, 3500, 2500]
    assert [results(club)[name][1] for name in ("Eve", "Dee", "Cy")] == [834, 833, 833]


@pytest.mark.parametrize(
    ("split", "numbers", "prizes"),
    [
        ("icm", (20000, 5000), (4600, 3400)),
        ("chips", (20000, 5000), (4600, 3400)),
        ("equal", (20000, 5000), (4000, 4000)),
        ("money", (4350, 3650), (4350, 3650)),
    ],
)
def test_a_chop_shares_the_prizes_that_nobody_has_won(club, split, numbers, prizes):
    for name in "Eve", "Dee", "Cy":
        out(club, name)
    club.chop({"Ben": numbers[1], "Ann": numbers[0]}, split)
    found = results(club)
    assert (found["Ann"], found["Ben"]) == ((1, prizes[0], 500), (2, prizes[1], 500))
    assert found["Cy"] == (3, 2000, 500)


def test_a_wrong_knockout_is_put_right_after_everyone_has_paid(club):
    out(club, "Eve")
    wrong = out(club, "Dee", by="Ben")
    second = out(club, "Cy")
    out(club, "Ben")
    club.close_night()
    club.pay_all()
    club.open_night()
    club.open_tournament(["Ann", "Ben"], Options())
    club.cancel_tournament()
    for entry in wrong, second:
        club.void(entry, "they went out the other way round")
    assert club.tournament().tournament == 1 and club.settle().in_play == 12500
    out(club, "Dee", before=second)
    out(club, "Cy", by="Ann", before=wrong)
    assert [p.place for p in map(club.tournament(1).players.get, NAMES)] == [1, 2, 4, 3, 5]
    assert owed(club) == {"Ann": 500, "Ben": -500, "Cy": -2500, "Dee": 2500}
    assert club.standings()["Dee"].net == 0 and club.standings()["Dee"].league.cashes == 1


def test_a_deal_has_no_effect_while_it_does_not_fit(club):
    (add_on,) = club.add_on("Ann").entries
    first = out(club, "Eve", "Dee", "Cy")
    (chop,) = club.chop({"Ann": 5000, "Ben": 3801}, "money").entries
    settled = owed(club)
    for entry, why in (first, "not among those who are left"), (add_on, "does not fit the prizes"):
        club.void(entry, "a slip")
        (note,) = club.tournament().notes
        assert club.tournament().open and f"Entry {chop} has no effect" in note and why in note
        club.undo()
        assert owed(club) == settled


def test_a_void_knockout_leaves_its_rebuy_paid_and_a_void_rebuy_leaves_them_out(club):
    first = out(club, "Eve", by="Ann")
    (rebuy,) = club.enter_tournament("Eve").entries
    out(club, "Eve", by="Ben")
    club.void(first, "a slip")
    assert (results(club)["Ann"][2], results(club)["Ben"][2]) == (0, 1000)
    club.undo()
    club.void(rebuy, "a slip")
    assert (results(club)["Ann"][2], results(club)["Ben"][2]) == (500, 0)
    assert "not in at the time" in club.tournament().notes[0]


def test_cancelling_refunds_and_voiding_the_opening_removes_it_whole(club):
    club.add_on("Ann", cash=True)
    out(club, "Eve", by="Ann")
    club.cancel_tournament()
    assert (owed(club), club.box, club.standings()) == ({"Ann": 1001}, 1001, {})
    club.void(1, "never happened")
    assert (owed(club), club.box, club.tournaments()) == ({}, 0, [])


def test_the_loser_of_the_last_knockout_can_rebuy_only_on_purpose(club):
    out(club, "Eve", "Dee", "Cy", "Ben")
    with pytest.raises(Refusal, match="add --tournament 1"):
        club.enter_tournament("Ben")
    club.enter_tournament("Ben", tournament=1)
    assert club.tournament().open and club.settle().in_play == 15000


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (lambda b: b.change_tournament(Options(pay=[50, 30])), "make 80, not 100"),
        (lambda b: b.change_tournament(Options(pay=[Decimal("99.999"), 1])), "two decimals"),
        (lambda b: b.change_tournament(Options(blinds=[(50, 25)])), "50/25 is not a level"),
        (lambda b: b.open_tournament([], Options()), "still running"),
        (lambda b: b.knock_out("Eve"), r"Eve is out already \(entry 7\)"),
        (lambda b: b.knock_out("Ann", by="Eve"), "Eve is out already"),
        (lambda b: b.knock_out("Ann", by="Ann"), "knock themselves out"),
        (lambda b: b.knock_out(NAMES[:4]), "leave nobody in"),
        (lambda b: b.knock_out("Ann", before=1), "opened the tournament"),
        (lambda b: b.enter_tournament(["Eve", "Ann"]), "Ann is still in"),
        (lambda b: b.chop(dict.fromkeys(NAMES[:3], 1)), "omits Dee"),
        (lambda b: b.chop(dict.fromkeys(NAMES[:4], 1), "money"), r"the pool is \$100.00"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(club, command, cause):
    out(club, "Eve")
    position = club.position
    with pytest.raises(Refusal, match=cause):
        command(club)
    assert club.position == position and club.settle().in_play == 12500


def test_merged_and_renamed_players_keep_their_money_and_the_better_place(club):
    out(club, "Ben")
    club.add_players(["Bne"])
    club.enter_tournament("Bne")
    club.merge("Bne", "Ben")
    club.rename("Ben", "Benjamin")
    for name in "Eve", "Dee", "Cy", "Ann":
        out(club, name, by="Benjamin")
    ben, league = club.tournament().players["Benjamin"], club.standings()["Benjamin"].league
    assert (ben.entries, ben.paid, ben.place, ben.prize, ben.bounties) == (2, 5000, 1, 6000, 3000)
    assert (league.played, league.wins, league.average_place, league.knockouts) == (1, 1, 1, 4)


def test_the_next_tournament_is_as_last_time_and_the_next_night_is_untouched(club):
    club.chop(dict.fromkeys(NAMES, 5000))
    club.close_night()
    assert (club.open_night().chip, club.status().buy_in, club.status().in_play) == (10, 100, 0)
    club.open_tournament(["Ann", "Ben"], Options(stack=8000))
    first, second = (club.tournament(number) for number in (1, 2))
    assert (second.levels, second.terms.bounty, second.clock.chips) == (first.levels, 500, 16000)
    assert second.clock.prizes == [2500, 1500]


def test_the_clock_follows_from_its_entries_and_the_time(club, watch):
    def shown():
        clock = club.tournament_clock()
        return clock.level.number, clock.level.big, clock.seconds_left, clock.paused

    watch.wait(hours=1)
    assert shown() == (1, 50, 900, True)
    club.move_clock("start")
    watch.wait(minutes=20)
    assert shown() == (2, 100, 600, False)
    watch.now = watch.now.astimezone(timezone(timedelta(hours=-5)))
    assert club.tournament_clock().ends_at == watch.now + timedelta(minutes=10)
    club.move_clock("pause")
    watch.wait(minutes=12)
    assert shown() == (2, 100, 600, True) and club.move_clock("pause").entries == []
    club.undo()
    assert shown() == (2, 0, 480, False)
    club.move_clock("next")
    watch.wait(minutes=-30)
    assert shown() == (3, 200, 900, False)
    watch.wait(minutes=32)
    club.change_tournament(Options(level_seconds=300))
    assert shown() == (3, 200, 180, False)
    watch.wait(days=3)
    assert shown() == (4, 400, None, False)
    club.move_clock("back")
    assert shown() == (3, 200, 300, False)


def test_rebuys_end_with_their_level_and_its_break(club, watch):
    club.change_tournament(Options(rebuys_until=2))
    club.move_clock("start")
    out(club, "Eve", "Dee")
    watch.wait(minutes=39)
    (last,) = club.enter_tournament("Eve").entries
    watch.wait(minutes=1)
    with pytest.raises(Refusal, match="rebuys ended with level 2, and this is level 3"):
        club.enter_tournament("Dee")
    club.enter_tournament("Dee", before=last)
    assert club.tournament().pool == 14000


def test_someone_moves_when_the_tables_become_uneven(club):
    club.change_tournament(Options(per_table=3))
    short = [name for name, p in club.tournament().players.items() if p.table == 2]
    out(club, short[0])
    found = club.tournament()
    assert [found.players[name].table for name in found.moved] == [2]
    assert [p.table for p in found.players.values()] == [1, 1, 2, 2, None]


@pytest.mark.parametrize("chips", [(), (1, 5, 25), (25, 100, 500), (20, 100), (3, 7)])
@pytest.mark.parametrize(
    ("players", "stack", "hours"), [(12, 5000, 3), (5, 20000, 2), (30, 3000, 5)]
)
def test_made_blinds_rise_can_be_paid_and_fill_the_hours(chips, players, stack, hours):
    made = make_blinds(players, stack, chips, hours * 60, 900)
    smalls = [level.small for level in made if level.big]
    assert smalls == sorted(set(smalls)) and len(smalls) < len(made)
    assert all(small % min(chips or [25]) == 0 for small in smalls)
    minutes = 0
    for level in made:
        if (minutes := minutes + (15 if level.big else 10)) >= hours * 60 and level.big:
            break
    assert stack / made[0].big >= 50 and 8 <= players * stack / level.big <= 40


@pytest.mark.parametrize(("players", "places"), [(2, 2), (3, 3), (6, 6), (10, 4), (20, 3), (16, 5)])
def test_icm_agrees_with_pokerkit(players, places):
    luck = random.Random(players)
    stacks = tuple(luck.randint(1, 90_000) for _ in range(players))
    prizes = tuple(sorted((luck.randint(1, 50_000) for _ in range(places)), reverse=True))
    worth, scale = icm.equities(stacks, prizes)
    if players != 16:
        theirs = calculate_icm(prizes, stacks)
        assert [each / scale for each in worth] == pytest.approx(theirs, rel=1e-9)
    amounts = icm.icm(stacks, prizes)
    assert sum(amounts) == sum(prizes)
    assert all(abs(a * scale - each) < scale for a, each in zip(amounts, worth, strict=True))


def test_many_short_levels_do_not_outgrow_the_chips_in_play():
    bigs = [level.big for level in make_blinds(12, 5000, (), 240, 300) if level.big]
    assert bigs == sorted(bigs) and bigs[-5] == 3000 < bigs[-1] <= 12_000


def test_icm_is_exact_for_ten_players_and_ten_prizes():
    worth, scale = icm.equities(tuple(range(1001, 11001, 1000)), tuple(range(100, 0, -10)))
    assert sum(worth) == 550 * scale


def test_the_audit_works_the_prizes_out_for_itself(watch, monkeypatch):
    monkeypatch.setattr(outcome, "prize_list", lambda _, pool, *__: [pool - 1, 1])
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Ben"])
        book.open_tournament(["Ann", "Ben"], Options(entry=2000))
        book.knock_out("Ben")
        assert "expected balance:1 (Ann) +4000" in book.audit().problems[0].message


def test_the_csv_export_imports_back_to_the_same_nets(club, tmp_path):
    club.buy_in(["Ann", "Ben"])
    club.give("Ann", "Ben", 7)
    club.chop(dict(zip(NAMES, (9000, 7000, 5000, 3000, 1000), strict=True)))
    club.close_night()
    club.open_night()
    club.buy_in(None)
    club.give("Cy", "Dee", 3)
    club.close_night()
    club.export("csv", text := io.StringIO())
    (sheet := tmp_path / "all.csv").write_text(text.getvalue(), encoding="utf-8")
    with Book(":memory:", create=True) as copy:
        copy.import_files([sheet], ImportOptions())
        nets = ({n: s.net for n, s in book.standings().items()} for book in (club, copy))
        assert next(nets) == next(nets)


def test_a_correction_moves_nobody_while_the_tables_stay_even(club):
    def seats():
        return {n: (p.table, p.seat) for n, p in club.tournament().players.items() if p.seat}

    club.change_tournament(Options(per_table=3))
    drawn = seats()
    first, second = (name for name in drawn if drawn[name] in [(2, 1), (1, 1)])
    club.knock_out(second)
    club.undo()
    assert seats() == drawn
    club.knock_out(second)
    wrong = club.last_entry().entry
    club.knock_out(first)
    club.enter_tournament(first)
    before = seats()
    club.void(wrong, "still in")
    assert seats().items() > before.items()
    club.knock_out(second, before=wrong)
    assert seats() == before
    # Seats are drawn by lot, and whoever bought in again would stay in by that entry.
    absent, entry = ("Ben", 3) if first == "Ann" else ("Ann", 2)
    club.void(entry, "never came")
    assert absent not in seats()


def test_entrants_are_next_times_regulars_and_absent_ones_share_no_expense(club):
    club.add_players(["Fay"])
    club.enter_tournament("Fay")
    club.cancel_tournament()
    club.close_night()
    assert club.open_night().players == [*NAMES, "Fay"]
    club.open_tournament(["Ann", "Fay"], Options())
    club.cancel_tournament()
    club.expense("Ann", 1000)
    assert owed(club) == {"Ann": 500, "Fay": -500}
