"""Many writers, kills, full disks, and files that are not as they should be."""

import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

import pytest

from ledger import Book, Refusal
from ledger.store.errors import Damaged

NOBODY = 65534


def start(work):
    """Runs something in a process of its own, which has no modules to import again."""
    if child := os.fork():
        return child
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def finish(*children):
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * len(children)


def unprivileged(work):
    def dropped():
        if os.geteuid() == 0:
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        work()

    finish(start(dropped))


def files(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


def sql(place, statement):
    with closing(sqlite3.connect(place, isolation_level=None)) as connection:
        return connection.executescript(statement)


@pytest.fixture
def open_folder():
    """A folder that an unprivileged user can reach, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.mark.both_stores
def test_eight_processes_create_a_book_and_write_at_once(place):
    gate, opener = os.pipe()

    def write(name):
        os.read(gate, 1)
        with Book(place, create=True) as book:
            with book.transaction():
                if not book.nights():
                    book.open_night(["Host"])
                book.add_players([name])
            for _ in range(10):
                book.buy_in([name, "Host"], 1)

    names = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hana"]
    writers = [start(lambda name=name: write(name)) for name in names]
    os.write(opener, bytes(8))
    finish(*writers)
    with Book(place) as book:
        bought = {name: line.bought for name, line in book.status().players.items()}
        assert bought == dict.fromkeys(names, 10) | {"Host": 80}
        assert book.buy_in("Host").entries[0] == 161
        assert not book.audit().problems


@pytest.mark.both_stores
def test_kills_lose_nothing_and_save_no_half(place):
    script = Path(__file__).with_name("crashes.py")
    command = [sys.executable, script, "--kills", "8", "--book", place]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0 and ran.stdout.startswith("8 kills"), ran.stderr


def test_a_full_disk_loses_nothing(night, place, tmp_path):
    night.close()

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_001, most))
        with Book(place) as book:
            with pytest.raises(Refusal, match=r"Nothing was saved .* disk is full"):
                for acknowledged in range(1000):  # noqa: B007
                    book.buy_in(["Ann", "Ben"], 1)
            assert book.status().players["Ben"].bought == 100 + acknowledged > 100
            resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, most))
            with pytest.raises(Refusal, match=r"copy\.db: the disk is full"):
                book.backup(tmp_path / "copy.db")
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
            book.buy_in("Cy", acknowledged)

    finish(start(fill))
    assert list(files(tmp_path)) == ["book.db"]
    with Book(place) as book:
        assert len({line.bought for line in book.status().players.values()}) == 1
        assert not book.audit().problems


@pytest.mark.parametrize(
    ("file_mode", "folder_mode", "beside"),
    [
        (0o444, 0o777, None),
        (0o666, 0o555, None),
        (0o444, 0o777, []),
        (0o666, 0o555, []),
        (0o444, 0o555, ["-wal"]),
        (0o444, 0o555, ["-wal", "-shm"]),
    ],
)
def test_a_read_only_book_is_read_and_left(
    night, place, open_folder, file_mode, folder_mode, beside
):
    copy = open_folder / "book.db"
    with closing(sqlite3.connect(place, isolation_level=None)) as other:
        if beside is not None:
            other.execute("PRAGMA journal_mode = WAL")
        if beside:
            other.execute("CREATE TABLE only_in_the_wal (x)")
        status = night.status()
        for suffix in ["", *(beside or ())]:
            shutil.copy(place + suffix, f"{copy}{suffix}")
            os.chmod(f"{copy}{suffix}", file_mode)
    night.close()
    open_folder.chmod(folder_mode)
    before = files(open_folder)

    def use():
        with Book(copy) as book:
            with pytest.raises(Refusal, match=r"Nothing was saved .* read-only"):
                book.buy_in("Ann")
            assert book.status() == status
            assert book._store.database.has_table("only_in_the_wal") == bool(beside)

    unprivileged(use)
    assert files(open_folder) == before


def test_a_reader_who_cannot_write_keeps_up_and_writes_once_allowed(night, open_folder):
    night.backup(copy := open_folder / "book.db")
    if os.geteuid() == 0:
        for path in copy, open_folder:
            os.chown(path, NOBODY, NOBODY)
    copy.chmod(0o400)

    def use():
        with Book(copy) as book:
            assert book.status().players["Ann"].bought == 100
            copy.chmod(0o600)
            book.buy_in("Ann", 1)
            assert book.status().players["Ann"].bought == 101

    unprivileged(use)


def test_a_place_that_is_forbidden_says_so(open_folder):
    (open_folder / "theirs.db").touch(0)
    open_folder.chmod(0o555)

    def use():
        with pytest.raises(Refusal, match="may not read"):
            Book(open_folder / "theirs.db")
        with pytest.raises(Refusal, match="Permission denied"):
            Book(open_folder / "new.db", create=True)

    unprivileged(use)


def rewrite(change):
    return lambda file: file.write_bytes(change(file.read_bytes()))


def another(schema):
    return lambda file: (file.unlink(), sql(file, schema))


def altered(change):
    return lambda file: sql(file, f"UPDATE stored_events SET {change}")


HARMS = {
    "text": (rewrite(lambda _: b"Ann,20\n" * 200), "not a casekeeper book"),
    "one byte": (rewrite(lambda _: b"\n"), "not a casekeeper book"),
    "another program's": (another("CREATE TABLE t (x)"), "not a casekeeper book"),
    "another's, still empty": (another("PRAGMA application_id = 7"), "not a casekeeper book"),
    "another event store": (
        another("CREATE TABLE stored_events (a, b, c, d, e, f, g, h, i)"),
        "not a casekeeper book",
    ),
    "cut in half": (rewrite(lambda data: data[: len(data) // 2]), "damaged"),
    "cut by a byte": (rewrite(lambda data: data[:-1]), "damaged"),
    "overwritten": (rewrite(lambda data: data[:4096] + b"\xff" * (len(data) - 4096)), "damaged"),
    "garbled tables": (rewrite(lambda data: data.replace(b"TABLE", b"TA\xffLE")), "damaged"),
    "text for bytes": (altered("state = 'x', hash = 'y'"), "damaged"),
    "bytes for text": (altered("topic = x'ff'"), "damaged"),
    "newer": (
        altered("""state = CAST('{"book":"b","format":2}' AS BLOB) WHERE position = 1"""),
        "newer casekeeper",
    ),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_bad_file_gets_a_plain_message_and_is_left(night, place, tmp_path, casekeeper, harm):
    night.close()
    do, message = HARMS[harm]
    do(Path(place))
    before = files(tmp_path)
    for line in "status", "player add Dee", f"backup {tmp_path}/copy.db":
        assert message in casekeeper(line, code=1).err
    assert files(tmp_path) == before


def test_a_strangers_wal_is_not_folded_into_their_file(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db", isolation_level=None)) as theirs:
        theirs.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
        for suffix in "", "-wal":
            shutil.copy(tmp_path / f"live.db{suffix}", tmp_path / f"left.db{suffix}")
    before = files(tmp_path)
    with pytest.raises(Refusal, match="not a casekeeper book"):
        Book(tmp_path / "left.db", create=True)
    assert before.items() <= files(tmp_path).items()


def test_a_gap_in_a_stream_is_damage(night, place):
    sql(place, "DELETE FROM stored_events WHERE position = 3")
    with Book(place) as book, pytest.raises(Damaged, match=r"is missing.*`audit` says"):
        book.status()


def test_nothing_is_written_to_a_file_that_has_been_deleted(night, place):
    os.unlink(place)
    with pytest.raises(Refusal, match="moved, replaced or deleted"):
        night.buy_in("Ann")


def test_a_lock_that_is_never_let_go_is_explained(night, place, monkeypatch):
    monkeypatch.setattr("ledger.store.sqlite.PATIENCE", 0)
    with Book(place) as other, night.transaction(), pytest.raises(Refusal, match="kept it locked"):
        other.buy_in("Ann")


@pytest.mark.parametrize("name", ["a?mode=memory", "a#b", "100%25 ours", "file:x", "é/new/b.db"])
def test_odd_names_are_just_names(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with Book(name, create=True) as book:
        book.add_players(["Ann"])
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [tmp_path / name]
    with Book(tmp_path / name) as book:
        assert book.player("ann") == "Ann"


@pytest.mark.parametrize("name", ["", "book.db/inside", "x" * 300, "a\0b"])
def test_impossible_places_are_refused(book, tmp_path, name):
    with pytest.raises(Refusal, match="Name another"):
        Book(f"{tmp_path}/{name}", create=True)


@pytest.mark.parametrize("empty_file_first", [False, True])
def test_a_new_book_is_its_owners_alone(place, tmp_path, empty_file_first):
    mask = os.umask(0)
    try:
        if empty_file_first:
            Path(place).touch()
        with Book(place, create=True):
            modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    finally:
        os.umask(mask)
    assert modes == {"book.db": 0o600}
