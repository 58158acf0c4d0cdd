import errno
import os
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ledger import Book, Refusal
from ledger.store import backup
from ledger.store.chain import Head, extend
from ledger.store.database import connect
from ledger.store.errors import Damaged, Newer, NoBook
from ledger.store.store import Store


def rows(place):
    with closing(connect(str(place))) as database, database.transaction(write=False):
        return list(database.rows())


def sql(place, statement):
    with closing(connect(str(place))) as database, database.transaction(write=True):
        return database.query(statement)


def keep(place):
    with closing(connect(str(place))) as database:
        return backup.keep_automatic(Store(database, lambda: datetime(2030, 1, 2, tzinfo=UTC)))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "safe").mkdir()
    return tmp_path / "safe" / ("friday #%.db" if os.name == "nt" else "friday ?#%.db")


@pytest.fixture
def made(file):
    """A backup of some other book."""
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Łucja"], chip=10)
        book.buy_in(None)
        book.backup(file)
    return file


@pytest.mark.both_stores
def test_a_backup_is_one_private_file_of_events(night, place, file):
    sql(place, "CREATE TABLE a_read_model (x INT)")
    assert night.backup(file) == night.position
    assert list(file.parent.iterdir()) == [file]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 or os.name == "nt"
    with closing(sqlite3.connect(file)) as copy:
        tables = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        assert tables == [("stored_events",)]
        assert copy.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert rows(file) == rows(place)


@pytest.mark.both_stores
def test_a_backup_is_whole_while_others_write(night, place, file):
    with Book(place) as other, ThreadPoolExecutor(1) as thread:
        writing = [thread.submit(other.buy_in, ["Ann", "Ben"], 1) for _ in range(40)]
        for number, write in enumerate(writing[::8]):
            write.result()
            night.backup(copy := file.with_name(str(number)))
            with Book(copy) as book:
                players = book.status().players
                assert players["Ann"].bought == players["Ben"].bought > 100 + 8 * number
                assert not book.audit(chips_only=True).problems


@pytest.mark.both_stores
def test_a_restored_book_has_the_same_hashes_and_receipts_and_goes_on(made, place):
    before = made.read_bytes()
    with Book(made) as old, Book.restore(made, place) as book:
        assert rows(place) == rows(made)
        assert book.buy_in("Ann").entries[0] == 3
        assert not book.audit(receipts=[old.receipt()]).problems
    assert made.read_bytes() == before


@pytest.mark.both_stores
def test_restore_never_overwrites_a_book(made, night, place):
    for target in place, made:
        before = rows(target)
        with pytest.raises(Refusal, match="already, and it was left alone"):
            Book.restore(made, target)
        assert rows(target) == before


@pytest.mark.both_stores
def test_an_interrupted_restore_leaves_no_book_and_can_be_repeated(made, place, monkeypatch):
    whole, seen = backup._checked, []

    def interrupted(*source):
        seen.append(source)
        yield from whole(*source)
        if len(seen) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(backup, "_checked", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Book.restore(made, place)
    with pytest.raises(NoBook):
        Book(place)
    Book.restore(made, place).close()
    assert rows(place) == rows(made)


@pytest.mark.parametrize(
    "harm", ["UPDATE stored_events SET time = ''", "DELETE FROM stored_events"]
)
def test_a_broken_chain_is_neither_restored_nor_backed_up(made, place, harm):
    sql(made, f"{harm} WHERE position = 4")
    with pytest.raises(Refusal, match=r"backup .* damaged: its hash chain breaks at event 4"):
        Book.restore(made, place)
    with Book(made) as book, pytest.raises(Damaged, match="event 4"):
        book.backup(made.with_name("again"))
    assert not os.path.exists(place) and list(made.parent.iterdir()) == [made]


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no backup at"), (b"", "is empty"), (b"hi", "not a casekeeper")]
)
def test_only_a_backup_is_restored(file, place, content, message):
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(Refusal, match=message):
        Book.restore(file, place)
    assert not os.path.exists(place)


def test_a_newer_backup_is_not_restored(file, place):
    from eventsourcing.persistence import StoredEvent

    opened = StoredEvent("book-000000001", 1, "book.opened/1", b'{"book":"b","format":2}')
    with closing(connect(str(file), create=True)) as newer, newer.transaction(write=True):
        newer.insert(extend(Head(), [opened], "", "2030-01-01T00:00:00.000+00:00"))
    with pytest.raises(Newer):
        Book.restore(file, place)
    assert not os.path.exists(place)


def test_a_backup_never_overwrites(night, place, made, tmp_path):
    before = made.read_bytes()
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for taken in made, Path(place), tmp_path, tmp_path / "link":
        with pytest.raises(Refusal, match="never overwrites"):
            night.backup(taken)
    with pytest.raises(Refusal, match="for itself"):
        night.backup(Path(f"{place}-journal"))
    with pytest.raises(Refusal, match="folder that exists"):
        night.backup(tmp_path / "no" / "such")
    assert made.read_bytes() == before


@pytest.mark.parametrize("beaten", [False, True])
def test_a_disk_without_links_is_as_safe(night, place, file, monkeypatch, beaten):
    def link(*_):
        assert not file.exists()
        if beaten:
            file.write_text("theirs")
        raise OSError(errno.EPERM, "no links")

    monkeypatch.setattr(os, "link", link)
    if beaten:
        with pytest.raises(Refusal, match="never overwrites"):
            night.backup(file)
        assert file.read_text() == "theirs"
    else:
        night.backup(file)
        assert rows(file) == rows(place)
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.both_stores
def test_the_latest_automatic_backups_are_kept(night, place, tmp_path):
    first = keep(place)
    assert keep(place) == first and first.is_relative_to(tmp_path)
    others = [first.with_name("mine.db"), first.with_name("2020-01-01-0-event-1-book-other.db")]
    for other in others:
        other.touch()
    kept = [night.buy_in("Ann") and keep(place) for _ in range(backup.KEPT + 1)]
    assert set(first.parent.iterdir()) == {*kept[1:], *others}
    assert rows(kept[-1]) == rows(place)


def test_an_automatic_backup_reads_only_what_is_new(night, place):
    keep(place)
    good = rows(place)
    sql(place, "UPDATE stored_events SET time = 'altered' WHERE position = 2")
    for _ in range(backup.KEPT + 1):
        night.buy_in("Ann")
        assert rows(keep(place)) == good + rows(place)[len(good) :]
    night.buy_in("Ann")
    night.buy_in("Ann")
    sql(place, f"UPDATE stored_events SET time = 'altered' WHERE position = {night.position - 3}")
    with pytest.raises(Damaged):
        keep(place)


@pytest.mark.parametrize("earlier", [1, backup.KEPT])
@pytest.mark.parametrize("fate", ["cut short", "emptied", "written in", "linked"])
def test_an_earlier_backup_is_built_on_only_if_it_fits(night, place, tmp_path, earlier, fate):
    first, *_ = [night.buy_in("Ann") and keep(place) for _ in range(earlier)]
    then, before = first.stat(), rows(first)
    if fate == "written in":
        with Book(first) as other:
            other.buy_in("Ben", 7)
    elif fate == "linked":
        os.link(first, tmp_path / "mine.db")
    else:
        os.truncate(first, 0 if fate == "emptied" else then.st_size - 4096)
    os.utime(first, ns=(then.st_atime_ns, then.st_mtime_ns))
    night.buy_in("Ann")
    assert rows(keep(place)) == rows(place)
    if fate == "linked":
        assert rows(tmp_path / "mine.db") == before


def test_an_automatic_backup_that_fails_is_a_refusal(night, place):
    Path(f"{place}.backups").touch()
    with pytest.raises(Refusal, match="No backup was made"):
        keep(place)


def test_a_book_in_memory_keeps_no_backups():
    assert backup.keep_automatic(Store(connect(":memory:", create=True))) is None


@pytest.mark.both_stores
def test_the_commands(night, casekeeper, tmp_path):
    copy, new = tmp_path / "copy.db", tmp_path / "new.db"
    assert casekeeper(f"backup {copy} --json").json == {"file": str(copy), "events": night.position}
    assert "Started a new book" in casekeeper(f"restore {copy} --book {new}").out
    assert casekeeper(f"status --json --book {new}").json == casekeeper("status --json").json
    assert "left alone" in casekeeper(f"restore {copy} --json", code=1).json["error"]
