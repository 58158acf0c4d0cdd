"""A tap does what it meant, and screens follow the book. `scripts/taps.py` does it in real time."""

import secrets

from cli.session.result import result_of
from cli.web.addresses import Address
from cli.web.server import Server
from games.carousel.draft import MeldDraft
from tests.phones.clients import NAMES, Phone, eventually

HURRY = "Date.now(); window.hurried = true"
# Requests wait until they are let through.
STALL = """() => {
    const quick = window.fetch, gate = new Promise((open) => (window.letThrough = open));
    window.fetch = (...request) => gate.then(() => quick(...request));
}"""


def middle(screen, selector):
    box = screen.page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_taps_land_on_what_was_there_a_moment_ago(club, server, screen):
    table = club.open_table("kemps", NAMES[:4], dealer="Dee", seed="1")
    table.deal()
    ann, ben = screen(server.url, "Ann"), screen(server.url, "Ben")
    hands = [table.look().view(seat).hand(seat) for seat in (0, 1)]
    wanted = f'[data-spot="{table.look().view().state.grid[0]}"]'
    ben.tap(f'.hand [data-key="{hands[1][0]}"]')
    place = middle(ben, wanted)
    ben.page.evaluate(HURRY)
    ann.move(club, f'.hand [data-key="{hands[0][0]}"]', wanted)
    ben.settle(club)
    ben.page.touchscreen.tap(*place)
    assert ben.text("#toast").startswith("Too late. Ann gives")
    assert table.look().view(1).hand(1) == hands[1]

    call = middle(ann, '[data-line="kemps"]')
    ann.move(club, '[data-line="done"]')
    ann.settle(club)
    assert middle(ann, '[data-line="kemps"]') == call
    assert ann.text(".prompt span") == "Ben, Cy and Dee to swap, call or say done"
    assert ann.page.locator(".aimed small").all_inner_texts() == ["Ben", "Dee"]

    table.play("misdeal")
    for name in NAMES[:4]:
        table.leave(name)
    ben.page.evaluate("window.hurried = false")
    table = club.open_table("faro", NAMES[:3], dealer="Cy", seed="1")
    table.deal()
    ben.settle(club)
    place = middle(ben, '[data-line="turn"]')
    ben.page.evaluate(HURRY)
    ann.move(club, '[data-line="turn"]')
    ben.settle(club)
    ben.page.touchscreen.tap(*place)
    ben.wait_for("#toast:has-text('Too late: the cards moved')")
    assert table.look().view().state.turns == 1

    ann.settle(club)
    ann.page.evaluate(STALL)
    for rank in "2345":
        ann.page.touchscreen.tap(*middle(ann, f'[data-spot="{rank}"]'))
    ann.page.evaluate("letThrough()")
    eventually(lambda: [bet.spot for bet in table.look().view().state.bets] == list("2345"))
    ann.tap('.tools button:text-is("Copper")')
    ann.page.touchscreen.tap(*middle(ann, '[data-spot="high"]'))
    assert "choose Bet" in ann.text("#toast")

    with club.transaction():
        for _ in range(23):
            table.play("turn")
    ann.wait_for(".loud:has-text('pays 4 to 1')")
    table.play("turn")
    ann.tap("nav >> text=Hands")
    ann.tap("text=Hand 2 · Faro")
    ann.wait_for("text=step 1 of")
    ann.page.evaluate(STALL)
    for _ in range(6):
        ann.tap('button:text-is("Next")')
    ann.page.evaluate("letThrough()")
    ann.wait_for("text=step 7 of")


def test_open_tabs_follow_the_book_and_a_hidden_one_lets_go(club, server, screen, phone):
    watcher, ann = phone(), screen(server.url, "Ann")
    ann.tap("nav >> text=Chips")
    ann.wait_for("text=You owe $10.00")
    club.pay("Ann", "Ben", 400)
    ann.wait_for("text=You owe $6.00")
    ann.tap("nav >> text=Rules")
    ann.wait_for("text=Standard house rules")
    club.open_table("carousel", NAMES[:2], rules={"target": "50"})
    ann.wait_for("text=How to play Carousel")
    assert ann.text(".sheet .line").startswith("Targetchanged from 150")
    assert "JK=" not in ann.text(".prose") and "Real cards" not in ann.text(".prose")

    for hidden, badge in (("true", "asleep"), ("false", "awake")):
        ann.page.evaluate(f"""
            Object.defineProperty(document, "hidden", {{ value: {hidden}, configurable: true }});
            document.dispatchEvent(new Event("visibilitychange", {{ bubbles: true }}));
        """)
        eventually(lambda badge=badge: watcher.table(club)["seats"][0]["by"] == badge)


def test_a_seat_asked_for_twice_is_given_once(phone):
    lost, token = phone(), secrets.token_hex(32)
    for name in ("Ann", "Ann", "Ben"):
        assert lost.post("seat", name=name, token=token).json() == {"token": token}
    assert "Ask the host" in lost.post("seat", name="Ann").json()["error"]
    assert phone("Ben").view["name"] == "Ben"
    assert lost.http.get("/api/chips", headers={"X-Seat": token}).status_code == 200


def test_seats_outlast_a_restart_before_the_nights_first_table(club, server, place):
    ann = Phone(server.url, "Ann")
    for name in NAMES:
        club.cash_out(name, 100)
    club.close_night()
    club.open_night()
    ann.table(club)
    server.stop()
    again = Server(place, Address())
    try:
        assert again.url == server.url and ann.get("chips").status_code == 200
    finally:
        again.stop()


def test_the_television_turns_to_a_new_table_and_seats_are_current(club, phone):
    television = phone()
    club.open_table("femkort", NAMES[:2])
    assert television.table(club)["table"] == 1
    table = club.open_table("femkort", NAMES[2:5])
    table.deal()
    table.play("misdeal")
    club.cash_out("Cy", 100)
    club.buy_in("Dee")
    table.join("Flo")
    seats = {seat["name"]: seat["stack"] for seat in television.table(club)["seats"]}
    assert seats == {"Dee": 200, "Eli": 100, "Flo": 100}


def test_a_piped_table_on_a_served_book_waits_to_be_dealt(club, server, casekeeper):
    assert "deals next" in casekeeper("play femkort Ann Ben").out
    assert club.table(1).look().hand is None


def test_a_result_says_who_won_and_the_viewers_part_first(club):
    table = club.open_table("femkort", NAMES[:3], real=True, rules={"target": "2"})
    told = []
    for _ in range(2):
        table.play("winner Ben")
        results = [result_of(table.look().view(), name) for name in ("Ann", "Ben", "")]
        told += [(each.own, each.headline, each.final) for each in results]
    assert told == [
        ("You lose 1 chip", "Ben wins 2 chips", False),
        ("You win 2 chips", "", False),
        ("", "Ben wins 2 chips", False),
        ("You lose 1 chip", "Ben wins the game", True),
        ("You win the game!", "", True),
        ("", "Ben wins the game", True),
    ]


def test_winning_a_bet_is_not_winning_the_deal(club):
    table = club.open_table("in-between", NAMES[:2], real=True, dealer="Ben", rules={"ante": "5"})
    for line in ("turn 4 J", "bet 3", "turn 9", "turn 2 K", "bet 2", "turn A"):
        table.play(line)
    results = [result_of(table.look().view(), name) for name in NAMES[:2]]
    assert [(each.own, each.headline) for each in results] == [
        ("You leave 2 chips in the pot", "Nobody comes out ahead"),
        ("You leave 7 chips in the pot", "Nobody comes out ahead"),
    ]


def test_a_ruling_changes_the_result_on_show(club, phone):
    ann = phone("Ann")
    club.open_table("femkort", NAMES[:3], real=True).play("winner Ben")
    club.award_hand(1, ["Ann"], "Ben revoked")
    shown = ann.table(club)
    assert shown["result"]["own"] == "You win 2 chips"
    assert [seat["net"] for seat in shown["seats"]] == [2, -1, -1]


def test_every_card_that_completes_a_play_is_on_offer(club):
    table = club.open_table("thirteen", NAMES[:4], real=True)
    table.play("Ann: holds 3S 4C 4D 5D 7H 7S 9C 9D JH JS KC KD 2H")
    view = table.look().view(0)
    assert ("3S", "4D", "5D") in [control.cards for control in view.game.controls(view, 0)]


def test_the_holder_of_the_ace_alone_is_told_that_a_tap_robs(club):
    table = club.open_table("spoil-five", NAMES[:2], dealer="Ben", real=True)
    for line in ("Ann: holds AS 2C 3C 4C 5C", "turn 9S"):
        table.play(line)
    view = table.look().view(0)
    assert view.game.task(view, 0) == "rob the 9♠ and give up a card for good, or decline"
    assert view.game.awaits(view) == "Ann to lead"


def test_a_joker_is_swapped_by_moving_the_two_cards_in_either_order():
    melds = (("5H", "6H", "JK=7H"),)
    draft, steps = MeldDraft(0, ("7H", "8H"), melds, False, melds), ("7H to 1", "JK=7H to hand")
    for first, second in (steps, steps[::-1]):
        swapped = draft.after(first).after(second)
        assert swapped.commit().line(NAMES) == "Ann: swap 7H"
        assert swapped.hand == ("8H", "JK")
    assert "stands for" in draft.after("8H to 1").after("JK to hand").problems[0]


def test_an_import_during_the_night_leaves_the_phones_on_that_night(club, casekeeper, tmp_path):
    from cli.web import lookups, night

    before = night.night_mark("book", night.night_on_show(club))
    (sheet := tmp_path / "old.csv").write_text("Date,Name,Net\n2024-05-02,Ann,5\n2024-05-02,Ben,-5")
    casekeeper(f"import {sheet} --yes")
    assert [each.open for each in club.nights()] == [True, False]
    assert night.night_mark("book", night.night_on_show(club)) == before
    assert lookups.chips(club, "Ann")["tonight"].stack == 100
