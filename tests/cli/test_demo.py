import json
from pathlib import Path

import pytest

from cli.host import Host
from cli.main import run
from games.catalogue import DEMO, ONE_PER_FAMILY
from ledger import Book


def test_a_night_of_every_game_with_something_to_settle(casekeeper, place):
    told = casekeeper("demo --seed 1").out
    assert all(words in told for words in ("takes trick 5", "pays", "Clean", "replay 1"))
    with Book(place) as book:
        assert {line.game for line in book.hands()} == set(DEMO) > set(ONE_PER_FAMILY)
        assert any(entry.fixed_by for entry in book.entries())


def test_a_book_with_nights_is_refused(casekeeper, night):
    before = night.position
    assert "has nights in it" in casekeeper("demo", code=1).err
    assert night.position == before


@pytest.mark.long
def test_a_seed_repeats_in_scratch_books_never_the_users(place, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CASEKEEPER_BOOK", place)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    seasons = []
    for _ in range(2):
        assert run(["demo", "--nights", "2", "--seed", "5", "--json"], Host()) == 0
        with Book(json.loads(capsys.readouterr().out)["book"]) as book:
            seasons.append([book.status(1), book.status(2)])
    assert seasons[0] == seasons[1]
    assert seasons[0][0].date < seasons[0][1].date
    assert not Path(place).exists()
