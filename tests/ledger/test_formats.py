"""Every released format is accepted, and whatever is newer is refused."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import msgspec
import pytest

from ledger import Book
from ledger.store.chain import COLUMNS, Row, link
from ledger.store.codec import decode
from ledger.store.errors import Damaged, Newer

OLD = Path(__file__).parents[1] / "books" / "format-1.db"


def rows(place):
    with closing(sqlite3.connect(place)) as connection:
        return [Row(*row) for row in connection.execute(f"SELECT {COLUMNS} FROM stored_events")]


def rewrite(place, topic, change):
    """Change the first event of a topic under a sound chain, and give its position."""
    kept, previous = rows(place), bytes(32)
    changed = next(row for row in kept if row.topic == topic)
    with closing(sqlite3.connect(place)) as connection, connection:
        for row in kept:
            if row is changed:
                change(fields := json.loads(row.body))
                row = row._replace(body=msgspec.json.encode(fields))
            previous = link(previous, row, row.digest)
            update = "UPDATE stored_events SET state = ?, hash = ? WHERE position = ?"
            connection.execute(update, (row.body, previous, row.position))
    return changed.position


def objects(part):
    if isinstance(part, dict):
        yield part
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from objects(inner)


def test_no_part_of_any_event_drops_an_unknown_field(tmp_path):
    samples = {row.topic: row.body for row in rows(shutil.copy(OLD, tmp_path))}
    assert len(samples) > 50
    for topic, body in samples.items():
        event, fields = decode(topic, body), json.loads(body)
        assert decode(topic, json.dumps(fields, sort_keys=True, indent=1).encode()) == event
        for part in objects(fields):
            part["later"] = 1
            # Some objects are mappings, such as house rules, and keep or refuse any key.
            with suppress(Newer, Damaged):
                assert decode(topic, json.dumps(fields).encode()) != event, topic
            del part["later"]


@pytest.mark.parametrize(
    ("topic", "change"),
    [
        ("book.player-named/1", lambda event: event.update(later=1)),
        ("night.chips-moved/1", lambda event: event.update(later=1)),
        ("table.opened/1", lambda event: event["standing"].update(later=1)),
        ("deal.secrets-kept/1", lambda event: event.update(later=1)),
    ],
)
def test_an_unknown_field_is_refused_and_fails_the_audit(night, place, topic, change):
    night.open_table("femkort", real=False).deal()
    night.close()
    position = rewrite(place, topic, change)
    with Book(place) as book:
        with pytest.raises(Newer, match=f"no field 'later' in {topic}.*Upgrade"):
            book.status()
            book.table(1).look()
        problems = book.audit().problems
    assert any(p.event == position and "newer casekeeper" in p.message for p in problems)


def test_a_released_topic_holds_only_the_kinds_of_rule_that_it_was_released_with(night, place):
    """Version 1.0 takes any other value there for damage, but an unknown topic for newer work."""
    night.open_table("holdem", real=False).deal()
    night.close()
    topics = [row.topic for row in rows(place) if b'"rules"' in row.body]
    assert topics == ["table.opened/2", "book.table-habit/2", "hand.opened/2"]


def test_a_book_of_an_earlier_format_audits_clean(night, monkeypatch):
    for module in ("ledger.store.chain", "ledger.audit.dispatch"):
        monkeypatch.setattr(f"{module}.FORMAT", 2)
    assert night.audit().problems == []
