"""A book of every released format must open, whole, for ever. Never remake these files.

A new topic needs a new book that holds it, with its figures in a JSON file beside it.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from games.catalogue import GAMES, SHARED_TOPICS
from games.core.facts import TOPICS
from games.core.lookup import find_game
from ledger import Book, Refusal
from ledger.store.codec import _AREAS, decode, encode

FOLDER = Path(__file__).parents[1] / "books"
# The books that have figures, and how many games each holds.
BOOKS = {"format-1": 7, "poker-1": 16, "undos-1": 2}
only = partial(pytest.mark.parametrize, "old", indirect=True)


@pytest.fixture(params=BOOKS)
def old(request, tmp_path):
    copy = shutil.copy(FOLDER / f"{request.param}.db", tmp_path)
    kept = json.loads((FOLDER / f"{request.param}.json").read_text("utf-8"))
    with Book(copy) as book:
        yield book, kept | {"games": BOOKS[request.param]}


def test_every_topic_is_in_an_old_book(tmp_path):
    for module in (*_AREAS.values(), *SHARED_TOPICS.values()):
        import_module(module)
    for game in GAMES:
        find_game(game)
    frozen = set()
    for path in FOLDER.glob("*.db"):
        with closing(sqlite3.connect(shutil.copy(path, tmp_path))) as connection:
            frozen |= {topic for (topic,) in connection.execute("SELECT topic FROM stored_events")}
    # Other tests declare events of their own.
    ours = {t for t, kind in TOPICS.items() if kind.__module__.startswith(("games.", "ledger."))}
    assert ours == frozen


def test_an_old_book_opens_with_its_figures_and_audits_clean(old):
    book, kept = old
    audit = book.audit(receipts=[kept["receipt"]])
    assert (audit.problems, audit.events) == ([], kept["events"])
    assert book.settle().balances == kept["balances"]
    assert kept["results"] == {
        str(night.night): {name: line.result for name, line in night.players.items()}
        for night in book.nights()
    }
    assert kept.get("tournaments", {}) == {
        str(held.tournament): {name: [line.place, line.net] for name, line in held.players.items()}
        for held in book.tournaments()
    }
    assert book.ways_to_pay() == kept.get("pay_to", {})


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
    assert len({deal.game.name for deal in deals.values()}) == kept["games"]


@only(["format-1"])
def test_an_old_book_can_be_played_on(old):
    book, _ = old
    (table,) = book.tables()
    table.play("misdeal")
    book.close_night(pot="refund")
    assert book.audit().problems == []


@only(["poker-1"])
def test_an_old_books_live_hand_and_tournament_go_on_and_its_secrets_wait_for_the_closing(old):
    book, kept = old
    tournament, omaha = book.tables()
    folded = omaha.look().hand - 1
    with pytest.raises(Refusal, match="clos"):
        book.replay(folded, all_cards=True)
    omaha.play("fold")
    tournament.deal()
    tournament.play("misdeal")
    book.knock_out("Ben", by="Ann")
    book.knock_out("Cy", by="Ann")
    book.close_night(as_booked=True)
    # Of $80, Ann wins 70% and Cy 30%. Ann has three bounties of $5, with her own, and Cy one.
    nets = {name: line.net for name, line in book.tournament().players.items()}
    assert nets == {"Ann": 4600, "Cy": 400, "Ben": -2500, "Dee": -2500}
    assert book.replay(folded, all_cards=True).secrets
    assert book.audit(receipts=[kept["receipt"]]).problems == []
