"""Whole copies of a book. A backup is a SQLite book with the events, and how to pay people."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from games.core.errors import Refusal
from ledger.store import pay_to
from ledger.store.chain import Head, Row, follows
from ledger.store.codec import check_format
from ledger.store.database import Database, connect, in_turns
from ledger.store.errors import Damaged, NoBook
from ledger.store.files import SIDE_FILES
from ledger.store.places import MEMORY, is_address
from ledger.store.sqlite import SQLite
from ledger.store.store import Store

KEPT = 5


def backup(store: Store, file: Path) -> int:
    """Copy the whole book to a new file, even while others write. Gives the events copied."""
    file = _path(file)
    if file.name.endswith(SIDE_FILES):
        raise Refusal(f"SQLite keeps names like {file.name} for itself. Choose another.")
    for taken in (f"{file}{suffix}" for suffix in ("", *SIDE_FILES)):
        if os.path.lexists(taken):
            raise _taken(taken)
    with store.reading():
        end, texts = store.position, pay_to.load(store.database)
    with (
        _appearing(file) as draft,
        closing(SQLite(draft, True, name=str(file))) as copy,
        copy.transaction(write=True),
    ):
        copy.insert(_checked(store.database, end, store.reading))
        pay_to.save(copy, texts)
    return end


def restore(file: Path, place: str) -> None:
    """Make a book from a backup, all or nothing, at a place that holds none."""
    file = _path(file)
    if place == MEMORY:
        raise Refusal("A book in memory is not kept. Restore to a file or a postgresql:// URL.")
    if not file.exists():
        raise Refusal(f"There is no backup at {file}. Check its name.")
    with _sound_backup(file) as (rows, texts), closing(connect(place, create=True)) as book:
        # First without the lock, so that a busy or read-only book gets the same answer.
        with book.transaction(write=False):
            _must_be_empty(book)
        with book.transaction(write=True):
            _must_be_empty(book)
            book.insert(rows)
            pay_to.save(book, texts)


def _must_be_empty(book: Database) -> None:
    if book.head().position:
        raise Refusal(
            f"There is a book at {book.name} already, and it was left alone. Restore to a new "
            "place, named with --book."
        )


def keep_automatic(store: Store) -> Path | None:
    """Add to the few backups that are kept beside the book, as closing a night should. It starts
    from an earlier one if it can, so that it takes no longer as the book grows."""
    database = store.database
    if database.place == MEMORY:
        return None
    with store.reading():
        end = store.position
    folder, ending = _folder(database), _ending(store)
    file = folder / f"{store.clock():%Y-%m-%d-%H%M%S}-event-{end}{ending}"
    with _file_errors(file):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists() and not _from_earlier(store, end, _kept(folder, ending), file):
            backup(store, file)
    # One that cannot be removed does no harm.
    with suppress(OSError):
        for old in [kept for kept in _kept(folder, ending) if kept != file][: 1 - KEPT]:
            old.unlink()
    return file


def update_automatic(store: Store) -> list[Path]:
    """Give the automatic backups the book's own `pay_to`, so that what was erased is gone from
    them too. Gives those that could not be changed."""
    if store.database.place == MEMORY:
        return []
    with store.reading():
        texts = pay_to.load(store.database)
    failed = []
    for file in _kept(_folder(store.database), _ending(store)):
        try:
            was = file.stat()
            with closing(SQLite(str(file))) as copy, copy.transaction(write=True):
                pay_to.save(copy, texts)
            # They are told apart by age.
            os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
        except (Refusal, OSError):
            failed.append(file)
    return failed


def _ending(store: Store) -> str:
    """How the names of this book's backups end. Books may share a folder, and one must never push
    out another's backups."""
    return f"-book-{next(_checked(store.database, 1, store.reading)).hash.hex()[:8]}.db"


def _kept(folder: Path, ending: str) -> list[Path]:
    """A book's automatic backups, oldest first."""
    found = folder.glob(f"????-??-??-*-event-*{ending}")
    return sorted(found, key=lambda kept: (kept.lstat().st_mtime_ns, kept))


def _from_earlier(store: Store, end: int, kept: list[Path], file: Path) -> bool:
    """Make a backup by adding the new events to the one that is due to go, or else to a copy of
    the latest. Say whether that could be done."""
    if not kept:
        return False
    oldest = kept[0]
    try:
        # Someone who made a link to it means to keep it as it is.
        if len(kept) >= KEPT and not oldest.is_symlink() and oldest.stat().st_nlink == 1:
            with closing(SQLite(str(oldest))) as copy:
                _catch_up(copy, store, end)
            oldest.touch()
            oldest.rename(file)
        else:
            with (
                _appearing(file) as draft,
                closing(SQLite(str(kept[-1]), read_only=True)) as latest,
                closing(SQLite(draft, True)) as copy,
            ):
                with latest.plain_errors():
                    latest.connection.backup(copy.connection)
                _catch_up(copy, store, end)
    except (Refusal, OSError):
        return False
    return True


def _catch_up(copy: Database, store: Store, end: int) -> None:
    """Add the events that a backup lacks, all or none, if its history is the book's."""
    with copy.transaction(write=True):
        copy.check_end()
        head = copy.head()
        with store.reading():
            if not store.database.holds(head):
                raise Refusal("That backup has a history of its own.")
            texts = pay_to.load(store.database)
        pay_to.save(copy, texts)
        copy.insert(_checked(store.database, end, store.reading, head))


def _folder(database: Database) -> Path:
    if isinstance(database, SQLite):
        return Path(f"{database.place}.backups")
    from platformdirs import user_data_dir

    return Path(user_data_dir("casekeeper", appauthor=False), "backups")


def _path(file: Path) -> Path:
    if is_address(str(file)):
        raise Refusal("A backup is a file. To name a book on a server, use --book.")
    return Path(os.path.expanduser(file)).absolute()


def _taken(file: object) -> Refusal:
    return Refusal(f"{file} exists already, and a backup never overwrites. Choose another name.")


def _checked(
    database: Database,
    end: int,
    reading: Callable[[], AbstractContextManager[None]],
    after: Head | None = None,
) -> Iterator[Row]:
    """The rows, as long as the chain holds: a copy of damage must not pass for a backup."""
    head = after or Head()
    for row in in_turns(database.rows(head.position, end), reading):
        if not follows(head, row):
            break
        head = Head.at(row)
        yield row
    if head.position != end or not end:
        raise Damaged(f"its hash chain breaks at event {head.position + 1}")


@contextmanager
def _sound_backup(file: Path) -> Iterator[tuple[Iterator[Row], dict[int, str]]]:
    """The rows and the `pay_to` of a backup, once it has been checked from end to end."""
    sound = False
    try:
        with closing(SQLite(str(file), read_only=True)) as source:
            reading = partial(source.transaction, False)
            with reading():
                end, texts = source.head().position, pay_to.load(source)
            check_format(next(_checked(source, end, reading)))
            for _ in _checked(source, end, reading):
                pass
            sound = True
            yield _checked(source, end, reading), texts
    except Damaged as damage:
        if sound:
            raise
        raise Refusal(
            f"The backup {file} is damaged: {damage.cause}. Nothing was restored. Try another."
        ) from None
    except NoBook:
        if sound:
            raise
        raise Refusal(f"{file} is empty, so nothing was restored. Try another backup.") from None


@contextmanager
def _file_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            f"No backup was made at {file}: {error.strerror}. Choose a folder that exists, has "
            "room and can be written."
        ) from None


@contextmanager
def _appearing(file: Path) -> Iterator[str]:
    """A file for the owner alone, which takes its name only once it is complete."""
    with _file_errors(file):
        handle, draft = tempfile.mkstemp(".partial", ".casekeeper-", file.parent)
        os.close(handle)
        try:
            yield draft
            _name(draft, file)
        finally:
            for suffix in ("", *SIDE_FILES):
                Path(draft + suffix).unlink(missing_ok=True)
    # The name must outlast a power cut too, where folders can be synced.
    with suppress(OSError):
        handle = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _name(draft: str, file: Path) -> None:
    try:
        os.link(draft, file)
    except OSError:
        # Either the name is taken, or this is a disk with no links, as on most memory sticks.
        try:
            file.touch(0o600, exist_ok=False)
        except FileExistsError:
            raise _taken(file) from None
        os.replace(draft, file)
