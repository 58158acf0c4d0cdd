import gc
import io
import json
import os
import secrets
import shlex
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from cli.host import Host
from cli.main import run
from ledger import Book
from ledger.store import sqlite

# Generated tests try the same few inputs on every run, and judge nothing by the clock.
# scripts/fuzz selects "long", which tries many more, and new ones each time.
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=2000
)
settings.load_profile("quick")


def pytest_configure(config):
    config.addinivalue_line("markers", "both_stores: run on a SQLite and on a PostgreSQL book")
    config.addinivalue_line("markers", "long: left out unless asked for, with -m long")
    config.addinivalue_line("markers", "sweep(*values): long, but for the cases with these values")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        sweep = item.get_closest_marker("sweep")
        if sweep and not any(value in sweep.args for value in item.callspec.params.values()):
            item.add_marker("long")
    # Otherwise the collector walks thousands of tests over and over.
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores") and "place" in metafunc.fixturenames:
        metafunc.parametrize("place", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def server():
    """A connection to the PostgreSQL server that the tests may use."""
    if not (url := os.environ.get("CASEKEEPER_TEST_POSTGRES")):
        pytest.skip("no PostgreSQL: set CASEKEEPER_TEST_POSTGRES to what scripts/postgres prints")
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def postgres_place(server):
    """The URL of an empty schema, which is much quicker to make than a database."""
    url, schema = os.environ["CASEKEEPER_TEST_POSTGRES"], f"test_{secrets.token_hex(6)}"
    server.execute(f"CREATE SCHEMA {schema}")
    yield f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{schema}"
    server.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may find, or leave, a book of the person who runs it."""
    for name in ("CASEKEEPER_BOOK", "CASEKEEPER_ASCII", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "data"))
    monkeypatch.setenv("CASEKEEPER_DEBUG", "1")


@pytest.fixture(scope="session", autouse=True)
def shipped_synchronous():
    """No test cuts the power, so books in this process do not wait for the disk. The commands
    that tests start in other processes still do."""
    shipped, sqlite.SYNCHRONOUS = sqlite.SYNCHRONOUS, "OFF"
    yield shipped
    sqlite.SYNCHRONOUS = shipped


@pytest.fixture
def place(request, tmp_path):
    if getattr(request, "param", "sqlite") == "postgres":
        return request.getfixturevalue("postgres_place")
    return str(tmp_path / "book.db")


@pytest.fixture
def book(place):
    with Book(place, create=True) as book:
        yield book


@pytest.fixture
def night(book):
    """A book with a night open: Ann, Ben and Cy have 100 chips each on credit, at $0.10."""
    book.open_night(["Ann", "Ben", "Cy"], chip=10)
    book.buy_in(None)
    return book


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def casekeeper(place, capsys, monkeypatch):
    """Runs a command line on the test's book, and checks its exit code."""

    def casekeeper(line, stdin="", code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        host = Host(place)
        if os.name == "nt":
            line = line.replace("\\", "\\\\")
        try:
            ran = Ran(run(shlex.split(line), host), *capsys.readouterr())
        finally:
            host.close()
        assert ran.code == code, ran
        return ran

    return casekeeper
