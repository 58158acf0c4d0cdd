"""A book of every released format must open, whole, for ever. Never remake these files."""

import json
import shutil
from pathlib import Path

import pytest

from ledger import Book
from ledger.store.codec import decode, encode

BOOKS = sorted((Path(__file__).parents[1] / "books").glob("format-*.db"))


@pytest.fixture(params=BOOKS, ids=lambda path: path.stem)
def old(request, tmp_path):
    copy = shutil.copy(request.param, tmp_path)
    with Book(copy) as book:
        yield book, json.loads(request.param.with_suffix(".json").read_text("utf-8"))


def test_an_old_book_opens_with_its_figures_and_audits_clean(old):
    book, kept = old
    audit = book.audit(receipts=[kept["receipt"]])
    assert (audit.problems, audit.events) == ([], kept["events"])
    assert book.settle().balances == kept["balances"]
    assert kept["results"] == {
        str(night.night): {name: line.result for name, line in night.players.items()}
        for night in book.nights()
    }


def test_a_released_event_is_still_written_with_every_key(old):
    """Programs read `log` and exports, and may count on a key whose value is empty."""
    for row in old[0]._store.database.rows():
        stored = json.loads(row.body)
        stored.pop("salt", None)
        assert json.loads(encode(decode(row.topic, row.body))) == stored


def test_every_hand_of_an_old_book_replays(old):
    book, kept = old
    deals = {hand: book.replay(int(hand)).steps[-1].deal for hand in kept["hands"]}
    assert {hand: list(deal.net) for hand, deal in deals.items()} == kept["hands"]
    assert len({deal.game.name for deal in deals.values()}) == 7


def test_an_old_book_can_be_played_on(old):
    book, _ = old
    (table,) = book.tables()
    table.play("misdeal")
    book.close_night(pot="refund")
    assert book.audit().problems == []
