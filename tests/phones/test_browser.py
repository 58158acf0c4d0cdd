"""Every game by touch in real Chromium, each player in a browser context of their own."""

import hashlib
import hmac
from random import Random

import msgspec
import pytest

from cli.web.addresses import Address
from cli.web.server import Server
from games.carousel.events import Lay
from games.carousel.melds import cards_of
from games.core.cards import PACK
from games.core.shuffle import Pledge, Secrets, commitment, shuffled
from tests.phones.clients import NAMES, eventually

DEAL = '[data-line="deal"]'


def held(card):
    return f'.hand [data-key="{card}"]:not(.picked)'


def button(line):
    return f'[data-line="{line}"]'


def spot(key, within=""):
    return f'{within} [data-spot="{key}"]'


@pytest.fixture
def sit(club, server, screen):
    def sit(game, players, **options):
        table = club.open_table(game, NAMES[:players], dealer=NAMES[players - 1], **options)
        screens = [screen(server.url, name) for name in NAMES[:players]]
        screens[0].move(club, DEAL)
        return table, screens

    return sit


def wanted(table):
    """The move that the computer would make for whoever is to move."""
    look = table.look()
    seats = look.view().seats
    return look._hand.computer_move(seats, Random(look.length), True) if look.live else None


def tap_out(club, table, screens, moves=999):
    while moves and (move := wanted(table)):
        moves -= 1
        verb, *words = move.line(NAMES, named=False).split()
        if verb in ("play", "rob"):
            targets = [*map(held, words), ".actions .action"]
        elif verb == "place":
            targets = [spot(words[0], ".own")]
        else:
            targets = [spot(verb) if verb in ("draw", "take") else button(verb)]
        screens[move.seat].move(club, *targets)


def check_ending(club, table, screens, grade):
    assert not table.look().live
    for each in screens:
        each.wait_for(f".dock .verdict.{grade}")
        each.settle(club)
        assert each.text(".seat.me .stack") == str(club.status().players[each.name].stack)
        assert each.page.evaluate("document.documentElement.scrollWidth") == 360
    assert club.audit().ok


@pytest.mark.long
def test_femkort_with_a_phone_that_drops_out_and_reloads(club, sit):
    table, screens = sit("femkort", 2)
    ann, ben = screens
    ann.touching = True
    tap_out(club, table, screens, 1)
    ann.settle(club)
    ben.settle(club)
    view = table.look().view(1)
    assert ben.cards() == list(view.game.sorted_hand(view, 1))
    legal = ben.page.locator(".hand .legal").evaluate_all("all => all.map(c => c.dataset.key)")
    assert legal == [move.card for move in view.game.offers(view, 1)]
    assert "Your move" in ben.text(".prompt") and ann.text(".prompt") == "Ben to play"

    ann.page.emulate_media(reduced_motion="no-preference")
    ann.page.context.set_offline(True)
    ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ann.wait_for(".lost")
    banner = "getComputedStyle(document.querySelector('#app'), '::after').opacity"
    eventually(lambda: ann.page.evaluate(banner) == "1")
    ann.page.emulate_media(reduced_motion="reduce")
    tap_out(club, table, screens, 1)
    ann.page.context.set_offline(False)
    ann.settle(club)
    ben.page.reload()
    tap_out(club, table, screens)
    check_ending(club, table, screens, "fair")

    ann.tap("nav >> text=Chips")
    assert ann.text(".receipt") == club.receipt()
    assert ann.text(".balance") == "You owe $10.00"
    ann.tap("nav >> text=Rules")
    assert "trick" in ann.text(".prose")
    ann.tap("nav >> text=Hands")
    ann.tap("text=Hand 1 · Femkort")
    ann.wait_for("text=step 1 of 11")
    assert len(ann.cards(".seats")) == 10
    ann.tap('button:text-is("Last")')
    ann.wait_for("text=from the pot")
    ann.page.go_back()
    ann.wait_for(DEAL)
    ann.tap("nav >> text=Chips")
    ann.wait_for(".receipt")
    club.buy_in("Ann")
    ann.wait_for("text=You owe $20.00")


@pytest.mark.long
def test_spoil_five_across_a_restart_of_the_server(club, sit, server, place):
    table, screens = sit("spoil-five", 2)
    tap_out(club, table, screens, 3)
    server.stop()
    screens[0].wait_for(".lost")
    again = Server(place, Address())
    try:
        tap_out(club, table, screens)
        check_ending(club, table, screens, "fair")
    finally:
        again.stop()


@pytest.mark.long
def test_thirteen_takes_any_chosen_cards(club, sit):
    table, screens = sit("thirteen", 2, seed="9", rules={"short-handed": "yes"})
    leader = screens[wanted(table).seat]
    leader.settle(club)
    odd = [held(card) for card in leader.cards()[::12]]
    for target in (*odd, ".actions .action"):
        leader.tap(target)
    leader.wait_for("#toast:has-text('is not a play')")
    leader.page.reload()
    tap_out(club, table, screens)
    check_ending(club, table, screens, "partial")


@pytest.mark.long
def test_trash(club, sit):
    table, screens = sit("trash", 2, seed="12", rules={"slots": "4"})
    tap_out(club, table, screens)
    check_ending(club, table, screens, "partial")


@pytest.mark.long
def test_faro(club, sit):
    table, screens = sit("faro", 2, seed="1")
    ann, banker = screens

    def bets():
        return [(bet.spot, bet.chips, bet.against) for bet in table.look().view().state.bets]

    def tool(name):
        return f'.tools button:text-is("{name}")'

    ann.settle(club)
    ann.page.evaluate("Date.now(); window.hurried = true")
    ann.move(club, ".worth10", spot("7"))
    ann.settle(club)
    ann.tap(spot("7"))
    ann.page.evaluate("window.hurried = false")
    ann.move(club, tool("Copper"), ".worth2", spot("K"))
    ann.move(club, tool("Move"), spot("K"), spot("Q"))
    assert bets() == [("7", 10, False), ("Q", 2, True)]
    ann.move(club, tool("Lift"), spot("7"))
    ann.move(club, tool("Bet"), spot("high"))
    assert bets() == [("Q", 2, True), ("high", 2, False)]
    while (state := table.look().view().state).turns < 24:
        screens[state.turns % 2].move(club, button("turn"))
    dead, call = next(rank for rank in "23456" if state.is_dead(rank)), state.calls()[0]
    ann.move(club, spot(dead))
    ann.move(club, spot(call))
    banker.move(club, tool("Dead"), spot(dead))
    assert (call, 2, False) in bets() and dead not in [bet[0] for bet in bets()]
    banker.move(club, button("turn"))
    check_ending(club, table, screens, "partial")


@pytest.mark.long
def test_the_cards_keep_their_size_while_the_result_lands(club, server, screen):
    table = club.open_table("in-between", NAMES[:2], real=True)
    ann = screen(server.url, "Ann")
    ann.page.emulate_media(reduced_motion="no-preference")
    try:
        with club.transaction():
            for line in "turn 4H JS", "bet 2", "turn 9D":
                table.play(line)
        ann.wait_for(".result")
        assert ann.page.evaluate("document.querySelector('.middle').style.zoom") == "1"
    finally:
        ann.page.emulate_media(reduced_motion="reduce")


def test_a_double_tap_on_a_name_places_no_bet(club, server, screen):
    table = club.open_table("faro", NAMES[:2], dealer="Ben")
    table.deal()
    ann = screen(server.url)
    ann.settle(club)
    ann.tap('button:has-text("Ann")')
    ann.page.evaluate("Date.now(); window.hurried = true")
    ann.tap(button("sit"))
    ann.tap(f"button{spot('7').strip()}")
    ann.page.evaluate("window.hurried = false")
    ann.move(club, spot("9"))
    assert [bet.spot for bet in table.look().view().state.bets] == ["9"]


@pytest.mark.long
def test_kemps_and_a_television(club, screen, phone, server):
    table = club.open_table("kemps", NAMES[:4])
    # One of each team is in a browser, and their partners speak HTTP, which starts far sooner.
    screens = [screen(server.url, name) for name in NAMES[:2]]
    partners = [phone(name) for name in NAMES[2:4]]
    screens[0].move(club, DEAL)
    screens[0].touching = True
    television = screen(server.url.replace("/?", "/tv?"))
    for seat, each in enumerate(screens):
        view = table.look().view(seat)
        each.move(club, held(view.hand(seat)[0]), spot(view.state.grid[seat]))
        assert view.state.grid[seat] in table.look().view(seat).hand(seat)
    for each in screens:
        each.move(club, button("done"))
    for each in partners:
        assert each.say("done", each.table(club)).status_code == 200
    television.settle(club)
    assert television.cards("#app") == list(table.look().view().state.grid)
    assert table.look().view().state.grids == 2
    late = screens[0]
    late.page.evaluate("Date.now(); window.hurried = true")
    screens[1].move(club, "text=Kemps!")
    # A tap that was meant for a call would land on Deal, and take the antes.
    assert late.page.locator(DEAL).is_disabled()
    check_ending(club, table, screens, "fair")


def rearrange(club, player, view, move):
    """Build the table that a move leaves, meld by meld, by tapping cards wherever they lie."""
    old = list(view.state.table)
    melds = list(move.table(view))
    player.settle(club)
    for number, meld in enumerate((meld for meld in melds if meld not in old), len(old) + 1):
        for card in cards_of(meld):
            player.tap(f'button.card[data-key^="{card}"]')
        player.tap("text=New meld")
        player.wait_for(spot(number))
        player.settle(club)
    player.move(club, "text=Lay it down")


@pytest.mark.long
def test_carousel(club, sit):
    table, screens = sit("carousel", 2, seed="250")
    tables = 0
    while move := wanted(table):
        player, view = screens[move.seat], table.look().view(move.seat)
        if move.verb == "swap":
            player.move(club, held(move.card), button(f"swap {move.card}"))
        elif isinstance(move, Lay):
            rearrange(club, player, view, move)
            tables += move.verb == "table"
            laid = table.look().view().state.table
            assert sorted(map(sorted, laid)) == sorted(map(sorted, move.table(view)))
        else:
            player.move(club, button(move.verb))
    assert tables
    check_ending(club, table, screens, "partial")


def test_a_carousel_draft_is_private_outlasts_a_reload_and_asks_about_a_joker(
    club, server, screen, phone
):
    table = club.open_table("carousel", NAMES[:2], dealer="Ben", seed="23")
    table.deal()
    table.play("draw")
    ann, ben = screen(server.url, "Ann"), phone("Ben")
    for target in (*map(held, ("JD", "QD", "JK", "2H")), "text=New meld"):
        ann.tap(target)
    ann.wait_for(".marked")
    ann.page.reload()
    for target in ('.marked [data-key="2H"]', "text=Back to hand", "text=Meld 1: joker as K"):
        ann.settle(club)
        ann.tap(target)
    assert ben.table(club)["areas"][0]["rows"] == [[]]
    ann.move(club, "text=Lay it down")
    assert table.look().view().state.table == (("JD", "QD", "JK=KD"),)


def test_names_are_text_and_a_revoked_phone_is_sent_back(club, server, screen, casekeeper):
    name = '<img src=x onerror="alert(1)"> & Co'
    club.add_players([name])
    club.buy_in(name)
    club.open_table("femkort", [name, "Ann"]).deal()
    odd = screen(server.url, name)
    odd.settle(club)
    assert odd.text(".seat.me .name") == name
    assert name in odd.page.locator(".story").text_content()
    assert not odd.page.locator("img").count()
    casekeeper(f"serve --revoke '{name}'")
    odd.wait_for("text=Who are you?")
    assert not odd.cards()
    eventually(lambda: odd.page.get_by_role("button", name=name, exact=True).is_enabled())


def test_the_page_hashes_and_shuffles_as_python_does_and_catches_a_cheat(server, screen):
    page, luck = screen(server.url).page, Random(1)
    samples = [(luck.randbytes(n), luck.randbytes(200 - n)) for n in range(200)]
    found = page.evaluate(
        """async (samples) => {
            const { sha256, hmac, toHex, fromHex } = await import("/static/sha256.js");
            return samples.map(([key, text]) =>
                [toHex(sha256(fromHex(key))), toHex(hmac(fromHex(key), fromHex(text)))]);
        }""",
        [[key.hex(), text.hex()] for key, text in samples],
    )
    assert found == [
        [hashlib.sha256(key).hexdigest(), hmac.new(key, text, "sha256").hexdigest()]
        for key, text in samples
    ]

    host, mine, theirs, other = (luck.randbytes(32).hex() for _ in range(4))
    me, them = Pledge(0, commitment(mine), mine), Pledge(1, commitment(theirs), theirs)

    def grade(secrets, shown=None, **changes):
        cut = {"packs": 2, "jokers": True, "at": 10, "rest": 30}
        cards = shuffled((*PACK, "JK") * 2, secrets.key, 0)[10:20]
        kept = {"round": commitment(host), "secret": mine, "pledges": [me, them], "cut": cut}
        proof = {"secrets": secrets, "cut": cut, "cards": cards, "names": NAMES}
        both = msgspec.json.encode([kept | {"cards": shown or cards} | changes, proof]).decode()
        check = "async (b) => (await import('/static/proof.js')).verdict(...JSON.parse(b)).grade"
        return page.evaluate(check, both)

    honest = Secrets(host, (me, them))
    assert grade(honest) == "fair"
    assert grade(honest, unseen=1) == "partial"
    assert grade(Secrets(host, (me, Pledge(1, them.commitment)))) == "partial"
    assert grade(Secrets(host, (Pledge(0, me.commitment), them))) == "partial"
    assert grade(honest, shown=PACK[:10]) == "wrong"
    board = shuffled((*PACK, "JK") * 2, honest.key, 0)[30:36]
    assert grade(honest, board=board[:5]) == "fair"
    assert grade(honest, board=(*board[:4], board[5])) == "wrong"
    assert grade(honest, later=("??", board[1], "??", board[3])) == "fair"
    assert grade(honest, later=("??", board[2])) == "wrong"
    assert grade(Secrets(other, (me, them))) == "wrong"
    assert grade(Secrets(host, (me, Pledge(1, them.commitment, other)))) == "wrong"
    assert grade(Secrets(host, (me, Pledge(1, commitment(other), other)))) == "wrong"
