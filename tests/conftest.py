import io
import json
import shlex
from dataclasses import dataclass

import pytest

from cli.host import Host
from cli.main import run
from ledger import Book


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test may find, or leave, a book of the person who runs it."""
    for name in ("CASEKEEPER_BOOK", "CASEKEEPER_ASCII", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("CASEKEEPER_DEBUG", "1")


@pytest.fixture
def place(tmp_path):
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
        try:
            ran = Ran(run(shlex.split(line), host), *capsys.readouterr())
        finally:
            host.close()
        assert ran.code == code, ran
        return ran

    return casekeeper
