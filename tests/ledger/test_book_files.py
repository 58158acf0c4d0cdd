"""A confirmed command is in the book's one file, and nothing done to other files can lose it."""

import io
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path, PureWindowsPath

import pytest

from cli.host import Host
from cli.main import run
from ledger import Book, Refusal
from ledger.store import backup, sqlite


def bought(place):
    with Book(place) as book:
        return book.status().players["Ann"].bought


def another_program(place, statement):
    """What a statement gives, or its error, in a process that does not wait for locks."""
    script = (
        "import sqlite3, sys\n"
        "try: print(*sqlite3.connect(sys.argv[1], 0).execute(sys.argv[2]).fetchone() or ())\n"
        "except sqlite3.Error as error: print(error)"
    )
    command = [sys.executable, "-SI", "-c", script, str(place), statement]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


@contextmanager
def held_in_wal_mode(place):
    """As a console of version 1.0 keeps a book."""
    with closing(sqlite3.connect(place, isolation_level=None)) as old:
        old.execute("PRAGMA journal_mode = WAL")
        old.execute("SELECT 1 FROM stored_events").fetchall()
        yield old


@pytest.fixture
def left_with_a_wal(night, place, tmp_path):
    """A book of version 1.0 whose program was killed. Ann's last 7 chips are in the -wal alone."""
    night.backup(before := tmp_path / "before.db")
    night.buy_in("Ann", 7)
    with held_in_wal_mode(before) as old:
        old.execute("ATTACH ? AS later", [place])
        old.execute("INSERT OR IGNORE INTO stored_events SELECT * FROM later.stored_events")
        for suffix in "", "-wal":
            shutil.copy(f"{before}{suffix}", tmp_path / f"left.db{suffix}")
    return tmp_path / "left.db"


@pytest.mark.parametrize(
    "line",
    [
        "audit --book {}",
        "status --book {}",
        "import {}",
        "judge {}",
        "recall 1 {}",
        "export --format csv -o {}",
        "report {}",
        "backup {}",
        "restore {} --book {}.new",
    ],
)
def test_naming_an_open_book_never_drops_its_locks(night, place, tmp_path, line):
    night.close()
    os.symlink(place, tmp_path / "soft")
    os.link(place, tmp_path / "hard")
    # In WAL mode a connection has locks even between commands.
    assert another_program(place, "PRAGMA journal_mode = WAL") == "wal"
    host = Host(place)
    host.book().status()
    os.link(f"{place}-shm", tmp_path / "side")
    for name in "./book.db", "soft", "hard", "book.db-wal", "book.db-shm", "side":
        run([word.format(f"{tmp_path}/{name}") for word in line.split()], host.within())
    assert another_program(place, "PRAGMA journal_mode = DELETE") == "database is locked"
    assert Path(f"{place}-shm").exists() and not (tmp_path / "hard-wal").exists()
    host.close()
    assert bought(place) == 100


@pytest.mark.parametrize("line", ["export --format csv -o", "report", "night open Ann --book"])
def test_no_file_takes_the_name_of_a_side_file(night, casekeeper, tmp_path, line):
    night.backup(tmp_path / "shut.db")
    for name in "book.db-journal", "shut.db-wal":
        assert "part of one" in casekeeper(f"{line} {tmp_path / name}", code=1).err
        assert not (tmp_path / name).exists()
    casekeeper(f"{line} {tmp_path / 'my-journal'}")


@pytest.mark.parametrize("line", ["judge", "replay", "recall 1", "import"])
def test_a_backup_named_as_a_file_to_read_is_called_a_book(night, casekeeper, tmp_path, line):
    night.backup(tmp_path / "shut.db")
    said = casekeeper(f"{line} {tmp_path / 'shut.db'}", code=1)
    assert "is a book or part of one" in " ".join((said.out + said.err).split())


def test_a_book_copied_or_renamed_while_open_is_whole(night, place, tmp_path):
    night.buy_in("Ann", 7)
    assert bought(shutil.copy(place, tmp_path / "copy.db")) == 107
    os.rename(place, tmp_path / "moved.db")
    with pytest.raises(Refusal, match="moved"):
        night.buy_in("Ann", 1)
    Book(place, create=True).close()
    assert bought(tmp_path / "moved.db") == 107


def test_so_is_one_that_an_older_program_keeps_in_wal_mode(night, place, tmp_path):
    with held_in_wal_mode(place):
        night.buy_in("Ann", 7)
        assert another_program(place, "PRAGMA journal_mode") == "wal"
        assert bought(shutil.copy(place, tmp_path / "copy.db")) == 107
    night.buy_in("Ann", 1)
    assert another_program(place, "PRAGMA journal_mode") == "delete"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["book.db", "copy.db"]


def test_a_book_left_with_a_wal_opens_whole(left_with_a_wal):
    with Book(left_with_a_wal) as book:
        book.buy_in("Ann", 1)
        assert not Path(f"{left_with_a_wal}-wal").exists()
        assert book.audit().problems == []
    assert bought(left_with_a_wal) == 108


def test_so_does_one_that_is_read_only(left_with_a_wal, monkeypatch):
    files = [left_with_a_wal, Path(f"{left_with_a_wal}-wal")]
    before = [file.read_bytes() for file in files]
    for file in files:
        file.chmod(0o400)
    # Permissions do not hold root back.
    monkeypatch.setattr(sqlite.SQLite, "_may_write", lambda _: False)
    assert bought(left_with_a_wal) == 107 and Book.audit_at(str(left_with_a_wal)).ok
    assert [file.read_bytes() for file in files] == before


@pytest.mark.parametrize("in_its_place", ["nothing", "an empty file", "another book"])
def test_an_orphaned_wal_is_kept_for_its_book(
    left_with_a_wal, casekeeper, place, tmp_path, in_its_place
):
    old, moved = left_with_a_wal, left_with_a_wal.rename(tmp_path / "moved.db")
    if in_its_place != "nothing":
        old.write_bytes(Path(place).read_bytes() if in_its_place == "another book" else b"")
    for line in "status", "night open Ann", f"restore {place}", "audit":
        assert "Put that book back as left.db" in casekeeper(f"{line} --book {old}", code=1).err
    casekeeper(f"export --format csv -o {old}-wal", code=1)
    assert bought(moved.replace(old)) == 107


def test_a_book_in_wal_mode_is_read_on_a_full_disk(left_with_a_wal, night, place, tmp_path):
    resource = pytest.importorskip("resource")
    night.close()
    shut = shutil.copy(place, tmp_path / "shut.db")
    assert another_program(shut, "PRAGMA journal_mode = WAL") == "wal"
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    for file in place, shut, left_with_a_wal:
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
        try:
            with Book(file) as book:
                assert book.standings()["Ann"].results[0].bought == 107
                assert book.audit().problems == []
                with pytest.raises(Refusal, match="disk is full"):
                    book.buy_in("Ann", 1)
                assert book.status().players["Ann"].bought == 107
                resource.setrlimit(resource.RLIMIT_FSIZE, before)
                book.buy_in("Ann", 1)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert bought(file) == 108


@pytest.fixture
def impatient(night, place, monkeypatch):
    """The same book, for a writer who will not wait."""
    monkeypatch.setattr(sqlite, "PATIENCE", 0)
    with Book(place) as book:
        yield book


def test_play_goes_on_during_an_audit_and_a_backup(night, impatient, tmp_path, monkeypatch):
    assert night.audit(progress=lambda *_: impatient.buy_in("Ann", 1)).problems == []
    whole, played = backup.follows, bought(night.name)
    monkeypatch.setattr(backup, "follows", lambda *row: impatient.buy_in("Ann", 1) and whole(*row))
    night.backup(tmp_path / "copy.db")
    night.keep_backup()
    assert 100 < played == bought(tmp_path / "copy.db") < bought(night.name)


@pytest.mark.parametrize("form", ["csv", "jsonl", "hledger"])
def test_play_goes_on_during_an_export_and_does_not_change_it(night, impatient, form, monkeypatch):
    class Slow(io.StringIO):
        def write(self, text):
            if self.tell() or form != "csv":
                impatient.buy_in("Ann", 1)
            return super().write(text)

    monkeypatch.setattr("ledger.store.database.TURN", 0)
    night.export(form, quiet := io.StringIO())
    night.export(form, busy := Slow())
    assert busy.getvalue() == quiet.getvalue() and bought(night.name) > 100


def test_a_network_path_keeps_its_host_out_of_the_uri():
    shared = PureWindowsPath(r"\\den\cards\book.db")
    assert sqlite._uri(shared, "mode=rw") == "file:////den/cards/book.db?mode=rw"
    assert sqlite._uri(PureWindowsPath(r"C:\a b.db"), "mode=ro") == "file:///C:/a%20b.db?mode=ro"


def test_commits_wait_for_the_disk(place, monkeypatch, shipped_synchronous):
    monkeypatch.setattr(sqlite, "SYNCHRONOUS", shipped_synchronous)
    with Book(place, create=True) as book:
        assert book._store.database.query("PRAGMA synchronous") == [(3,)]
