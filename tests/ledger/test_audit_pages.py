"""The quick check of a page must never pass what the check of each row would report."""

import sqlite3
from contextlib import closing
from itertools import product

import pytest

from ledger import Book
from ledger.audit import run
from ledger.audit.checks import chain
from ledger.store.chain import BEFORE_THE_FIRST, COLUMNS, Row, link

PAGE = 7


def by_row(book, monkeypatch, chips_only=True):
    with monkeypatch.context() as patch:
        patch.setattr(run, "sound_page", lambda *_, **__: None)
        return book.audit(chips_only=chips_only)


@pytest.mark.both_stores
@pytest.mark.parametrize("chips_only", [True, False])
def test_a_sound_book_needs_no_check_of_each_row(night, monkeypatch, chips_only):
    night.open_table("femkort").deal()
    night.give("Ann", "Ben", 3)
    slowly = by_row(night, monkeypatch, chips_only)
    monkeypatch.setattr(run, "PAGE", PAGE)
    monkeypatch.delattr(chain.ChainCheck, "_due")
    assert night.audit(chips_only=chips_only) == slowly
    assert slowly.ok and slowly.events == night.position > 3 * PAGE


def changes(row, other):
    """Other values for each field of a row, many of which look just like it as text."""
    for field, value in row._asdict().items():
        if isinstance(value, int):
            others = [value + 1, value - 1, b"%d" % value, value + 0.5]
        elif isinstance(value, str):
            others = [value.encode(), f"{value},", f"{value}\0x", getattr(other, field), "x"]
        else:
            others = [value + b"\n", value + b"\0x", value[:-1], value.hex()]
        yield from (row._replace(**{field: new}) for new in [*others, None] if new != value)


def chained(rows):
    previous = BEFORE_THE_FIRST
    for row in rows:
        previous = link(previous, row, row.digest if isinstance(row.body, bytes) else "")
        yield row._replace(hash=previous)


@pytest.mark.parametrize("place", ["in a hand", "first", "ends a page", "starts a page", "last"])
@pytest.mark.sweep("in a hand")
def test_a_changed_row_is_reported_the_same_either_way(tmp_path, monkeypatch, place):
    monkeypatch.setattr(run, "PAGE", PAGE)
    path = tmp_path / "book.db"
    with Book(path, create=True) as book, closing(sqlite3.connect(path)) as raw:
        book.open_night(["Ann", "Ben"])
        book.buy_in(None)
        book.open_table("femkort").deal()
        rows = list(map(Row._make, raw.execute(f"SELECT {COLUMNS} FROM stored_events")))
        inside = next(n for n, row in enumerate(rows) if row.topic == "deal.cards-dealt/1")
        places = {"first": 0, "ends a page": PAGE - 1, "starts a page": PAGE, "last": len(rows) - 1}
        at = places.get(place, inside)
        # A table without its constraints can hold anything.
        raw.executescript(
            f"PRAGMA synchronous = OFF; DROP TABLE stored_events;"
            f"CREATE TABLE stored_events ({COLUMNS.replace(',', ' INTEGER PRIMARY KEY,', 1)})"
        )
        reported = 0
        for row, chain_again in product(changes(rows[at], rows[at - 5]), [list, chained]):
            if row.position != rows[at].position:
                continue
            with raw:
                raw.execute("DELETE FROM stored_events")
                forged = chain_again([*rows[:at], row, *rows[at + 1 :]])
                raw.executemany(f"INSERT INTO stored_events VALUES ({'?, ' * 8}?)", forged)
            found = book.audit(chips_only=True)
            assert found == by_row(book, monkeypatch), row
            reported += not found.ok
        assert reported > 60
