import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, datetime, time, timedelta, timezone
from random import Random

import pytest

from games.catalogue import ONE_PER_FAMILY
from ledger import Book, Refusal
from ledger.reports import projection
from ledger.reports.hands import around
from ledger.reports.models import MODELS
from ledger.reports.progress import progress

TABLES = [model.__tablename__ for model in MODELS]


def win(book, winner, names=("Ann", "Ben", "Cy"), ante=2):
    return book.open_table("femkort", names, real=True, rules={"ante": ante}).play(
        f"winner {winner}"
    )


def told(book, name, **filters):
    return [(row.what, row.chips, row.stack) for row in book.history(name, **filters)]


def chips(book, **filters):
    return {name: standing.chips for name, standing in book.standings(**filters).items()}


def everything(book):
    return book.history("Ann"), book.hands(), book.standings(), book.statement("Ann")


def meddle(place, *statements):
    with closing(sqlite3.connect(place)) as connection, connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


@pytest.mark.both_stores
def test_history_names_causes_and_explains_the_result(night):
    night.fix(night.buy_in("Ann", 200).entries[0], 50, "typo")
    hand = win(night, "Ann")
    night.give("Ben", "Ann", 10, note="side bet")
    night.cash_out("Ann", 160)
    night.close_night(difference="share", as_booked=True)
    night.award_hand(hand, ["Cy"], "revoke")
    assert told(night, "Ann") == [
        ("buy-in", 100, 100),
        ("buy-in", 200, 300),
        ("entry 4 corrected: buy-in (typo)", -150, 150),
        ("ante, to the pot", -2, 148),
        ("pot won", 6, 154),
        ("given by Ben (side bet)", 10, 164),
        ("unrecorded play, found by a count", -4, 160),
        ("cash-out", -160, 0),
        ("share of the difference", 2, 0),
        ("ruling on hand 1, to Cy (revoke)", -6, 0),
    ]
    assert chips(night)["Ann"] == night.status().players["Ann"].result == 6
    assert progress(night._store, 1)[-1].results == chips(night)
    assert told(night, "Ann", last=1) == told(night, "Ann")[-1:]
    assert [row[1] for row in told(night, "Ann", game="Femkort")] == [-2, 6, -6]
    games = night.standings()["Ann"].games
    assert {game: result.chips for game, result in games.items()} == {
        "femkort": -2,
        "unrecorded": 8,
    }


@pytest.mark.both_stores
def test_hands_are_as_played_and_marked(night):
    first = win(night, "Ann")
    table = night.open_table("spoil-five", real=True, rules={"ante": 5})
    table.play("spoiled")
    table.play("winner Ben")
    assert night.hands()[-1].chips["Ben"] > 0
    table.undo()
    table.play("misdeal")
    night.open_table("femkort", real=False, rules={"ante": 1}).deal()
    ruling = night.void_hand(first, "marked cards").entries[0]
    found = night.hands()
    assert [(h.hand, h.outcome, h.pot, h.played_for, h.rulings) for h in found] == [
        (1, "won", 0, 6, [ruling]),
        (2, "spoiled", 15, 15, []),
        (4, "misdeal", 15, 20, []),
        (5, "live", 3, 3, []),
    ]
    assert found[0].chips == {"Ann": 4, "Ben": -2, "Cy": -2}
    assert night.standings()["Ben"].games["spoil-five"].hands == 2
    night.void(ruling, "they were not")
    assert night.hands(game="femkort")[0].rulings == []
    night.add_players(["Dee"])
    assert night.hands(player="Dee") == []
    assert [hand.hand for hand in night.hands(player="Cy", last=2)] == [4, 5]


def test_what_a_short_stack_was_lent_is_not_part_of_the_hand(night):
    night.count("Cy", 1)
    win(night, "Ann", ante=5)
    assert night.hands()[0].chips == {"Ann": 10, "Ben": -5, "Cy": -5}
    assert told(night, "Cy")[-2:] == [
        ("unrecorded play, needed to pay", 4, 5),
        ("ante, to the pot", -5, 0),
    ]


def test_hands_are_found_by_the_clock_in_the_room(place):
    zone = timezone(timedelta(hours=-7))
    now = [datetime(2025, 1, 24, 21, 30, tzinfo=zone)]
    with Book(place, create=True, clock=lambda: now[0]) as book:
        book.open_night(["Ann", "Ben", "Cy"])
        book.buy_in(None)
        for minutes in (0, 145, 10):
            now[0] += timedelta(minutes=minutes)
            win(book, "Ann")

        def numbers(**filters):
            return [hand.hand for hand in book.hands(**filters)]

        assert numbers(since=datetime(2025, 1, 24, 23, 55)) == [2, 3]
        assert numbers(until=datetime.fromisoformat("2025-01-25T04:30+00:00")) == [1]
        assert numbers(until=date(2025, 1, 24)) == [1, 2, 3]
        assert numbers(since=date(2025, 1, 25)) == []
        assert [hand.hand for hand in around(book.hands(), time(0, 0))] == [2, 3]
        assert [hand.hand for hand in around(book.hands(), time(20, 0))] == [1]


@pytest.mark.both_stores
def test_standings_value_each_night_and_leave_out_expenses(book):
    for day, value, winner in ((20, 10, "Ann"), (6, 25, "Ben"), (13, 0, "Ann")):
        book.open_night(["Ann", "Ben", "Cy", "Dee"], chip=value, date=date(2025, 1, day))
        book.buy_in(["Ann", "Ben", "Cy"])
        book.void(book.buy_in("Dee").entries[0], "never came")
        win(book, winner)
        book.expense("Ann", 900)
        book.close_night(as_booked=True)
    book.pay("Cy", "Ann", 100)
    standings = book.standings()
    ann = standings["Ann"]
    assert list(standings) == ["Ben", "Ann", "Cy"]
    assert (ann.net, ann.chips, ann.nights, ann.best.night, ann.worst.night) == (-10, 6, 3, 1, 2)
    assert [result.night for result in ann.results] == [2, 3, 1]
    assert book.standings(since=date(2025, 1, 13), until=date(2025, 1, 20))["Ann"].net == 40
    assert {row.night for row in book.history("Ann", until=date(2025, 1, 6))} == {2}
    assert book.standings(game="faro") == {}
    with pytest.raises(Refusal, match="no night 9"):
        book.standings(night=9)


def test_odd_money_from_a_carried_pot_counts_as_won(night):
    night.open_table("spoil-five", real=True, rules={"ante": 1}).play("spoiled")
    night.close_night(pot="carry", as_booked=True)
    night.open_night(chip=25)
    night.buy_in(None)
    night.open_table("spoil-five").play("winner Ann")
    night.close_night(as_booked=True)
    night.resolve_night(1, pot="split")
    nets = {name: standing.net for name, standing in night.standings().items()}
    assert nets == night.settle().balances
    assert any(net % 5 for net in nets.values())


def test_merges_and_renames_apply_on_reading(night):
    night.add_players(["Annie"])
    night.buy_in("Annie", 50)
    night.give("Ann", "Annie", 5)
    assert len(night.standings()) == 4
    merge = night.merge("Annie", "Ann").entries[0]
    night.rename("Ann", "Åsa")
    night.give("Åsa", "Ben", 20)
    assert told(night, "Annie") == [
        ("buy-in", 100, 100),
        ("buy-in", 50, 150),
        ("given to Ben", -20, 130),
    ]
    assert (chips(night)["Åsa"], night.standings()["Åsa"].nights) == (-20, 1)
    night.void(merge, "two people")
    assert chips(night) == {name: line.result for name, line in night.status().players.items()}


@pytest.mark.both_stores
def test_a_statement_ends_at_the_balance(night):
    night.buy_in("Ann", 50, cash=True)
    hand = win(night, "Ann")
    night.expense("Ben", 900, note="pizza")
    night.close_night(as_booked=True)
    night.rule_chips(hand, "Ann", "Cy", 3, "peeked")
    night.pay("Ben", "Ann", 100)
    night.fix(1, 110, "miscount")
    rows = night.statement("Ann")
    assert [(row.what, row.amount) for row in rows] == [
        ("bought 150 chips", -1500),
        ("cashed out 154 chips", 1540),
        ("cash paid into the box", 500),
        ("share of what Ben spent (pizza)", -300),
        ("ruling on hand 1 (peeked)", -30),
        ("entry 1 corrected (miscount)", -100),
        ("was paid by Ben", -100),
    ]
    assert rows[-1].balance == night.settle().balances["Ann"] == 10


def test_every_game_agrees_with_its_replay_and_the_accounts(monkeypatch):
    monkeypatch.setattr(projection, "BATCH", 37)
    names, luck = ["Ann", "Ben", "Cy", "Dee"], Random(1)
    with Book(":memory:", create=True) as book:
        book.open_night(names, chip=5, buy_in=500)
        book.buy_in(None)
        for game in ONE_PER_FAMILY:
            seats = names[: 2 if game == "trash" else 4]
            table = book.open_table(game, seats, bots=seats, seed=game)
            hand = table.deal()
            while table.play_computer(quick=True):
                if luck.random() < 0.1:
                    book.hands()
            deal, line = book.replay(hand).steps[-1].deal, book.hands(last=1)[0]
            assert (tuple(line.chips.values()), line.pot) == (deal.net, deal.pot)
        for name, line in book.status().players.items():
            rows = book.history(name)
            assert rows[-1].stack == sum(row.chips for row in rows) == line.stack
            assert chips(book)[name] == line.result
        kept = everything(book)
        projection.rebuild(book._store)
        assert everything(book) == kept


@pytest.mark.parametrize(
    "damage",
    [
        *(f"DROP TABLE {table}" for table in TABLES),
        *(
            f"DELETE FROM {table} WHERE rowid = (SELECT min(rowid) FROM {table})"
            for table in TABLES
        ),
        "UPDATE report_nights SET totals = replace(totals, '104', '105')",
        "UPDATE report_movements SET chips = 7",
        "UPDATE report_postings SET why = 'gift'",
        "UPDATE report_hands SET chips = 'junk'",
        "UPDATE report_nights SET value = 99",
        "UPDATE report_bookmark SET position = 3",
        "ALTER TABLE report_movements DROP COLUMN note",
    ],
)
def test_lost_or_wrong_models_are_rebuilt(night, place, damage):
    night.rule_chips(win(night, "Ann"), "Ann", "Ben", 1, "so")
    night.close_night(as_booked=True)
    night.open_night()
    right = everything(night)
    meddle(place, damage)
    assert everything(night) == right


@pytest.mark.both_stores
def test_a_lost_table_does_not_spoil_a_transaction_with_large_amounts(book):
    book.open_night(["Ann", "Ben"], chip=10**6)
    book.buy_in(None, 10**5)
    book.standings()
    book._store.database.query("DROP TABLE report_nights")
    with book.transaction():
        book.give("Ann", "Ben", 10**5)
        assert book.standings()["Ben"].net == 10**11
    assert book.statement("Ann")[-1].balance == -(10**11)


def test_models_of_another_edition_or_history_are_rebuilt(night, place, tmp_path, monkeypatch):
    other = tmp_path / "other.db"
    meddle(place, f"VACUUM INTO '{other}'")
    with Book(other) as fork:
        fork.give("Ann", "Ben", 9)
        fork.standings()
    night.give("Ben", "Ann", 5)
    night.close_night()
    night.open_night()
    copies = [f"CREATE TABLE {table} AS SELECT * FROM other.{table}" for table in TABLES]
    meddle(place, f"ATTACH '{other}' AS other", *copies)
    assert chips(night)["Ann"] == 5
    monkeypatch.setattr(projection, "EDITION", 99)
    assert chips(night)["Ann"] == 5
    assert meddle(place, "SELECT edition FROM report_bookmark") == [(99,)]


@pytest.mark.both_stores
def test_a_book_that_cannot_be_written_is_reported_from_memory(night):
    win(night, "Ann")
    database = night._store.database
    database.query(
        "PRAGMA query_only = ON"
        if isinstance(database.connection, sqlite3.Connection)
        else "SET default_transaction_read_only = on"
    )
    assert chips(night) == {"Ann": 4, "Ben": -2, "Cy": -2}
    projection.rebuild(night._store)
    assert len(night.hands()) == 1
    assert not database.has_table("report_bookmark")


def test_a_view_of_the_past_reports_the_past(night):
    before = night.position
    win(night, "Ann")
    assert chips(night)["Ann"] == 4
    assert chips(night.at(before))["Ann"] == 0


@pytest.mark.both_stores
def test_a_transaction_sees_its_own_work_and_a_rehearsal_leaves_none(night):
    with night.rehearsal():
        night.give("Ann", "Ben", 7, note="try")
        assert chips(night)["Ben"] == 7
    assert chips(night)["Ben"] == 0
    with night.transaction():
        win(night, "Ben")
        assert chips(night)["Ben"] == 4
        night.give("Ann", "Ben", 1)
        inside = told(night, "Ben")
    assert told(night, "Ben") == inside
    assert chips(night)["Ben"] == 5


@pytest.mark.both_stores
@pytest.mark.sweep("sqlite")
def test_readers_and_writers_work_at_once(night, place, monkeypatch):
    monkeypatch.setattr(projection, "BATCH", 3)

    def work(job):
        with Book(place) as own:
            book = own if job % 2 else night
            for _ in range(6):
                book.give("Ann", "Ben", 1)
                assert sum(chips(book).values()) == 0
            if job == 1:
                projection.rebuild(book._store)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4), timeout=120))
    assert chips(night) == {"Ben": 24, "Cy": 0, "Ann": -24}
    assert len(night.history("Ben")) == 25


def test_the_bank_never_loads_the_read_models(place):
    script = (
        "import sys, ledger; book = ledger.Book(sys.argv[1], create=True);"
        "book.open_night(['Ann']); book.buy_in('Ann'); book.close_night(); book.settle();"
        "assert 'sqlalchemy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, place], check=True)
