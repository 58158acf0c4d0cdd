"""Transactions, the cache and snapshots, on both kinds of book."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress

import pytest

from ledger import Book, Refusal
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.store import snapshots
from ledger.store.database import connect
from ledger.store.errors import Damaged, Newer, NoBook, Repeated
from ledger.store.store import Store

pytestmark = pytest.mark.both_stores


def sql(place, *statements):
    with closing(connect(place)) as database, database.transaction(write=True):
        return [database.query(statement) for statement in statements][-1]


def bought(book, name="Ann"):
    return book.status().players[name].bought


def agreed(book, place):
    with Book(place) as fresh:
        return (book.status(), book.settle()) == (fresh.status(), fresh.settle())


def test_a_missing_book_is_not_made_by_looking(place):
    for _ in range(2):
        with pytest.raises(NoBook, match="`night open` starts one"):
            Book(place)
    with Book(place, create=True) as first, Book(place, create=True) as second:
        assert (first.created, second.created, second.position) == (True, False, 1)


def test_a_writer_catches_up_with_another(night, place):
    with Book(place) as other:
        numbers = [book.buy_in("Ann", 1).entries[0] for book in (night, other, night, other)]
    assert (numbers, bought(night)) == ([4, 5, 6, 7], 104)


def test_a_read_is_steady_while_another_writes(night, place):
    with closing(connect(place)) as database, ThreadPoolExecutor(1) as thread:
        with database.transaction(write=False):
            head = database.head()
            # In SQLite the writer waits for this reader.
            wait([thread.submit(night.buy_in, "Ann", 1)], 0.2)
            assert database.head() == head
            assert len(list(database.rows())) == head.position
        thread.shutdown()
        assert head.position < night.position


def test_a_repeated_command_id_changes_nothing(night, place):
    with night.transaction("rebuy-1"):
        night.buy_in("Ann", 5)
    with Book(place) as other:
        for book in night, other:
            with pytest.raises(Repeated), book.transaction("rebuy-1"):
                book.buy_in("Ann", 5)
    assert bought(night) == 105


def test_an_id_counts_inside_another_transaction(night):
    with night.transaction(), night.transaction("inner"):
        night.buy_in("Ann", 5)
    with pytest.raises(Repeated), night.transaction(), night.transaction("inner"):
        night.buy_in("Ann", 5)
    with pytest.raises(Refusal, match="only one"), night.transaction("a"), night.transaction("b"):
        night.buy_in("Ann", 5)
    assert bought(night) == 105


def test_a_refused_command_does_not_use_up_its_id(night):
    with pytest.raises(Refusal, match="Nobody"), night.transaction("x"):
        night.buy_in("Ann", 5)
        night.buy_in("Zed", 5)
    with night.transaction("x"):
        night.buy_in("Ann", 7)
    assert bought(night) == 107


def test_half_a_command_is_not_saved_by_catching_its_refusal(night, place):
    with pytest.raises(Refusal, match="none of it"), night.transaction(), suppress(Refusal):  # noqa: SIM117
        with night.transaction():
            night.buy_in("Ann", 5)
            night.buy_in("Zed", 5)
    assert bought(night) == 100 and agreed(night, place)


def test_a_rehearsal_leaves_the_transaction_around_it_as_it_was(night, place):
    with night.transaction():
        night.buy_in("Ann", 1)
        with night.rehearsal():
            night.add_players(["Dee"])
            night.buy_in(["Ann", "Dee"], 50)
            assert bought(night) == 151
        assert night.buy_in("Ann", 2).entries[0] == 5
    assert bought(night) == 103 and "Dee" not in night.status().players
    assert agreed(night, place)


def test_the_past_can_be_read_inside_a_transaction_but_not_written(night):
    past = night.at(night.position)
    night.buy_in("Ann", 1)
    with night.transaction():
        night.buy_in("Ann", 1)
        assert (bought(past), len(past.entries())) == (100, 3)
    with pytest.raises(Refusal, match="only be read"):
        past.buy_in("Ann", 1)
    assert bought(night) == 102


def test_memory_follows_a_book_that_was_put_back(night, place):
    kept = night.position
    night.buy_in("Ann", 5)
    sql(place, f"DELETE FROM stored_events WHERE position > {kept}")
    night.buy_in("Ann", 1)
    assert bought(night) == 101 and agreed(night, place)


def test_threads_share_a_book_and_its_past(night, place):
    past = night.at(night.position)

    def work(_):
        assert bought(past) == 100
        return night.buy_in("Ann", 1).entries[0]

    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(work, range(60))) == list(range(4, 64))
    assert bought(night) == 160 and agreed(night, place)


@pytest.mark.sweep("sqlite")
def test_ctrl_c_at_any_moment_leaves_memory_and_book_agreed(night, place):
    def interrupted(at):
        """Whether a buy-in got as far as that many calls."""
        calls = iter(range(at))

        def trace(frame, *_):
            # Python drops an interrupt that comes while a generator is being thrown away.
            code = frame.f_code
            ours = f"{os.sep}ledger{os.sep}" in code.co_filename and code.co_name != "<genexpr>"
            if ours and next(calls, None) is None:
                raise KeyboardInterrupt

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            night.buy_in(["Ann", "Ben"], 1)
        except KeyboardInterrupt:
            return True
        finally:
            sys.settrace(before)
        return False

    at = 0
    with Book(place) as other:
        while interrupted(at):
            other.buy_in("Cy", 1)
            assert bought(night) == bought(night, "Ben")
            assert night.status() == other.status()
            at += 7
    assert at > 50 and agreed(night, place)


@pytest.mark.parametrize(
    "harm",
    [
        ["DROP TABLE snapshots"],
        ["UPDATE snapshots SET state = replace(state, '130', '999') || ' '"],
        ["UPDATE snapshots SET state = replace(state, '\"version\":', '\"version\":99999999999999999999')"],  # noqa: E501
        ["UPDATE snapshots SET state = NULL, seal = NULL"],
        ["DROP TABLE snapshots", "CREATE TABLE snapshots (colour TEXT)"],
        ["DROP TABLE snapshots", "CREATE TABLE snapshots (stream INT, state INT, seal INT)"],
        ["ALTER TABLE snapshots RENAME COLUMN seal TO walrus"],
    ],
)  # fmt: skip
def test_snapshots_are_rebuilt(night, place, harm):
    with night.transaction():
        for _ in range(snapshots.EVERY):
            night.buy_in("Ann", 1)
    sql(place, *harm)
    with Book(place) as book:
        assert bought(book) == 150
        book.buy_in("Ann", 1)
    with closing(connect(place)) as database, database.transaction(write=False):
        assert snapshots.load(database, Night, 1).version > snapshots.EVERY
    assert bought(night) == 151


@pytest.mark.parametrize("change", ["time = 'x'", "state = hash", "hash = state", "txn = 0"])
def test_nothing_is_written_after_a_broken_last_event(night, place, change):
    last = night.position
    sql(place, f"UPDATE stored_events SET {change} WHERE position = {last}")
    with Book(place) as book:
        with pytest.raises(Damaged, match=f"last event, {last},"):
            book.add_players(["Dee"])
        assert book.position == last


def test_an_event_from_a_newer_version_is_refused(night, place):
    sql(place, "UPDATE stored_events SET topic = 'book.player-named/2' WHERE position = 3")
    with Book(place) as book, pytest.raises(Newer, match="Upgrade"):
        book.status()


def test_streams_are_counted_by_kind(night, place):
    with closing(connect(place)) as database, (store := Store(database)).reading():
        assert (store.count(Night), store.count(Club)) == (1, 1)
        assert database.query("SELECT '?%', 1 WHERE 'a' LIKE 'a%' AND 2 = ?", 2) == [("?%", 1)]


def test_a_closed_book_says_so(book):
    book.close()
    with pytest.raises(Refusal, match="has been closed"):
        book.players()


def test_stray_variables_cannot_redirect_the_store(night, place, tmp_path, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    stray = {
        "PERSISTENCE_MODULE": "eventsourcing.sqlite",
        "SQLITE_DBNAME": str(elsewhere),
        "COMPRESSOR_TOPIC": "zlib",
        "CIPHER_TOPIC": "eventsourcing.cipher:AESCipher",
        "CIPHER_KEY": "x",
        "MAPPER_TOPIC": "no:Such",
        "IS_SNAPSHOTTING_ENABLED": "y",
        "POSTGRES_SCHEMA": "elsewhere",
        "PGOPTIONS": "-csearch_path=elsewhere -cdefault_transaction_read_only=on",
        "PGDATABASE": "elsewhere",
        "PGHOSTADDR": "not an address",
        "PGCLIENTENCODING": "LATIN1",
    }
    for name, value in stray.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(f"STORE_{name}", value)
    with Book(place) as book:
        book.add_players(["Łucja"])
    assert night.player("łucja") == "Łucja" and not elsewhere.exists()
