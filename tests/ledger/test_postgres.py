"""What only a book on a server has: addresses, passwords and connections."""

import os
import socket
import sys
import traceback
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from ledger import Book, Refusal
from ledger.store.database import connect
from ledger.store.errors import NoBook
from ledger.store.places import without_passwords


@pytest.fixture
def place(postgres_place):
    return postgres_place


@pytest.fixture
def deaf():
    """An address of our own at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def refusal(place, create=True):
    """All that a program which let the refusal through would print of it."""
    with pytest.raises(Refusal) as refused:
        Book(place, create=create)
    return "".join(traceback.format_exception(refused.value.with_traceback(None)))


def cut_off(book, server):
    backend = book._store.database.connection.info.backend_pid
    server.execute("SELECT pg_terminate_backend(%s, 5000)", [backend])


def with_options(place, *options):
    return place + "".join(f"%20-c{option.replace('=', '%3D')}" for option in options)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:sesame@{}/club",
        "postgres://ann:ses%61me@{}",
        "postgresql://{}/club?password=sesame",
        "postgresql://{}/club?pass%77ord=x@sesame&sslpassword=sesame",
    ],
)
def test_a_refused_connection_is_explained(deaf, url):
    said = refusal(url.format(deaf))
    assert f"{deaf}/" in said and "Connection refused" in said and "sesame" not in said


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:x@sesame@{}/club",
        "postgresql://ann:x/sesame@{}/club",
        "postgresql://ann:12/sesame@{}/club",
        "postgresql://ann:sesame%zz@{}/club",
        "postgresql://ann:sesame%ff@{}/club",
        "postgresql://ann:sesame\udcff@{}/club",
        "postgresql://ann:sesame@[{}/club",
        "postgresql://ann:sesame/club",
        "postgresql://{}?password=x@sesame",
        "postgresql://{}/club?password=x&sesame",
        "postgresql://{}/club?password=x&sesame=y",
        "postgresql://{}/club&password=sesame",
        "postgresql:/ann:sesame@{}/club",
        "postgresql//ann:sesame@{}/club",
        "postgersql://ann:sesame@{}/club",
        " postgresql://ann:sesame@{}/club",
        "postgresql+psycopg://ann:sesame@{}/club",
        "ann:sesame@{}/club",
        "dbname=club password=sesame",
    ],
)
def test_a_malformed_address_is_not_repeated_or_made_a_file(deaf, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = refusal(url.format(deaf))
    assert "cannot be read" in said and "sesame" not in said
    assert not list(tmp_path.iterdir())


def test_a_missing_driver_is_explained(deaf, monkeypatch):
    monkeypatch.delitem(sys.modules, "ledger.store.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "`postgres` extra" in refusal(f"postgresql://{deaf}/club")


def test_commands_never_show_the_password(casekeeper, place, server):
    lines = {"player add Ann": 0, "night open Ann": 0, "night close": 0, f"backup {place}": 1}
    said = [casekeeper(line, code=code) for line, code in lines.items()]
    assert "Started a new book at postgresql://" in said[0].out
    assert ":" not in urlsplit(said[0].out.split()[5]).netloc.rpartition("@")[0]
    assert not server.info.password or server.info.password not in repr(said)


def test_a_missing_database_schema_or_user_is_explained(place):
    with pytest.raises(NoBook, match=r"no such database.*createdb"):
        Book(f"{place}&dbname=no_such_club", create=True)
    with pytest.raises(NoBook, match="schema does not exist"):
        Book(f"{place}_not", create=True)
    said = refusal(f"{place}&user=no_such_host&password=sesame")
    assert "no_such_host" in said and "Cannot connect" in said and "sesame" not in said


@pytest.mark.parametrize("table", ["snapshots", "stored_events"])
def test_a_foreign_schema_is_left_alone(place, server, table):
    schema = place.rpartition("%3D")[2]
    server.execute(f"CREATE TABLE {schema}.{table} (theirs INT)")
    assert "not a casekeeper book" in refusal(place)
    tables = server.execute("SELECT tablename FROM pg_tables WHERE schemaname = %s", [schema])
    assert tables.fetchall() == [(table,)]


def test_pgoptions_cannot_lead_to_another_book(night, place, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", f"-csearch_path={place.rpartition('%3D')[2]}")
    with pytest.raises(NoBook):
        Book(os.environ["CASEKEEPER_TEST_POSTGRES"])


def test_a_connection_lost_between_commands_is_made_again(night, server):
    cut_off(night, server)
    night.buy_in("Ann", 1)
    assert night.status().players["Ann"].bought == 101


def test_a_connection_lost_in_a_command_leaves_it_in_doubt(night, server):
    with pytest.raises(Refusal, match="may or may not have been saved"), night.transaction("x"):
        night.buy_in("Ann", 1)
        cut_off(night, server)
    with night.transaction("x"):
        night.buy_in("Ann", 1)
    assert night.status().players["Ann"].bought == 101


def test_a_read_only_server_is_read(night, place):
    with Book(with_options(place, "default_transaction_read_only=on")) as book:
        with pytest.raises(Refusal, match=r"Nothing was saved .* read-only"):
            book.buy_in("Ann")
        assert book.status() == night.status()


def test_commits_are_durable_whatever_the_default(book, place):
    with closing(connect(with_options(place, "synchronous_commit=off"))) as database:
        assert database.query("SHOW synchronous_commit") == [("on",)]


def test_a_lock_that_is_never_let_go_is_explained(night, place):
    with Book(place) as other:
        other._store.database.query("SET lock_timeout = 1")
        with night.transaction(), pytest.raises(Refusal, match="kept it locked"):
            other.buy_in("Ann")
        assert other.buy_in("Ann").entries[0] == 4


def test_a_quoted_command_line_loses_its_passwords():
    typed = "extra (postgres://ann:ses@a/me@host/club) postgres://host:1/club?password=sesame"
    assert (
        without_passwords(typed)
        == "extra (postgres://ann@host/club) postgres://host:1/club?password=..."
    )
