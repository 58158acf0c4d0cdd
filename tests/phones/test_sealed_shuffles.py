"""Poker on phones: folded cards, and shuffles that are checked when the night closes."""

import pytest

from cli.web import secrets_for
from tests.phones.clients import NAMES, eventually
from tests.phones.test_playing import cards_in

KEPT = "async () => (await import('/static/dom.js')).recall('shuffles')"


def fold_out(table):
    while (look := table.look()).live:
        table.play("misdeal" if look.game.name == "stud" else "fold")


def test_a_phone_replays_its_own_folded_cards_and_no_others(club, phone):
    table = club.open_table("holdem", NAMES[:3], seed="7")
    ann, watcher = phone(NAMES[0]), phone()
    table.deal()
    own = set(table.look().view(0).hand(0))
    fold_out(table)
    assert ann.get("proof?hand=1").json()["sealed"]
    for _ in range(2):
        for each, known in ((ann, own), (watcher, set())):
            steps = (each.get(f"replay?hand=1&step={step}").text for step in range(3))
            assert cards_in(" ".join(steps)) == known
        if club.status().open:
            heard = " ".join([*ann.heard, ann.get("hands").text])
            assert cards_in(heard) <= own | {card for _, card in table.look().draws}
            club.close_night()
    assert ann.get("proof?hand=1").json()["secrets"]["host"] not in heard


@pytest.mark.long
def test_a_phone_keeps_its_shuffles_across_a_reload_until_the_closing(club, server, screen):
    ann = screen(server.url, NAMES[0])
    table = club.open_table("holdem", NAMES[:2])
    for game in ("short-deck", "stud"):
        table = table.change_game(game)
        ann.settle(club)
        table.deal(secrets_for(club, table.look()))
        ann.settle(club)
        for line in ("call", "check") * (game != "stud"):
            table.play(line)
        fold_out(table)
        ann.settle(club)
        eventually(lambda: "when the night closes" in ann.text(".verdict"))
    ann.page.reload()
    ann.settle(club)
    assert [(len(kept["cards"]), "verdict" in kept) for kept in ann.page.evaluate(KEPT)] == [
        (2, False)
    ] * 2
    assert [len(kept.get("board", ())) for kept in ann.page.evaluate(KEPT)] == [3, 0]
    club.close_night()
    eventually(lambda: "2 shuffles checked, with this phone's" in ann.text(".verdict.night"))
