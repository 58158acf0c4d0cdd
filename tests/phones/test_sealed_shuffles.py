"""Poker on phones: folded cards, and shuffles that are checked when the night closes."""

from random import Random

import pytest

from cli.web import secrets_for
from cli.web.shuffling import cards_seen, cut
from games.catalogue import ONE_PER_FAMILY
from games.core.cards import UNKNOWN
from games.core.shuffle import shuffled
from tests.phones.clients import NAMES, eventually
from tests.phones.test_playing import cards_in

KEPT = "async () => (await import('/static/shuffle.js')).shuffles()"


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


@pytest.mark.parametrize("game", sorted({*ONE_PER_FAMILY, "stud", "draw"} - {"pot"}))
@pytest.mark.sweep("stud", "draw")
def test_a_phone_is_told_where_in_the_pack_its_later_cards_lay(club, game):
    table = club.open_table(game, NAMES[: 2 if game in ("trash", "carousel") else 4], seed="7")
    with club.transaction():
        table.deal()
        while (look := table.look()).live:
            acting = look.game.actors(look.view())
            verbs = [move.verb for s in acting for move in look.game.offers(look.view(s), s)]
            played = look._hand.computer_move(look.view().seats, Random(look.length), True)
            table.play(next((verb for verb in ("check", "call") if verb in verbs), played))
    whole = look._hand.deal
    pack = shuffled(look.game.pack(len(whole.names)), whole.secrets.key, 0)
    seen, place = cards_seen(look, 0), cut(whole.opening, 0)
    assert seen["cards"] == pack[place["at"] :][: len(seen["cards"])]
    later = zip(seen["later"], pack[place["rest"] :], strict=False)
    assert all(card in (UNKNOWN, true) for card, true in later)
    if game in ("stud", "draw"):
        held = [deal.hand(seat) for deal in look._hand.deals for seat in (0, 1)]
        own, others = ({card for hand in held[seat::2] for card in hand} for seat in (0, 1))
        assert set(seen["cards"]) < own <= {*seen["cards"], *seen["later"]}
        assert not others & set(seen["later"])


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
    # The verdict is about that night.
    club.open_night()
    ann.settle(club)
    assert not ann.page.locator(".verdict.night").count()


@pytest.mark.long
def test_a_phone_that_left_early_checks_its_shuffles_on_another_night(club, server, screen):
    ann = screen(server.url, NAMES[0])
    table = club.open_table("holdem", NAMES[:2])
    table.deal()
    ann.settle(club)
    fold_out(table)
    ann.wait_for("text=when the night closes")
    server._connections.views.keys.revoke(NAMES[0])
    ann.wait_for("text=Who are you?")
    club.close_night()
    club.open_night()
    for line in ("choose Ann", "sit"):
        ann.tap(f'[data-line="{line}"]')
    ann.wait_for("text=1 shuffle checked, 1 with a doubt")
    ann.tap("nav >> text=Hands")
    ann.wait_for("text=dealt without this phone's secret")
    assert not ann.page.locator(".verdict.night").count()
