"""Phones as chips, at tables with real cards; and poker's taps."""

import pytest

from cli.session import objections
from cli.session.session import Session
from cli.web.moves import phone_view
from tests.phones.clients import NAMES, eventually
from tests.phones.test_playing import refusal


def real_table(club, game, players=3, **options):
    """Ann deals."""
    options = {"real": True, "chips": "book", "dealer": "Ann"} | options
    return club.open_table(game, NAMES[:players], **options)


def say(club, phone, line, to="move"):
    answer = phone.say(line, phone.table(club), to=to)
    assert answer.status_code == 200, answer.text


def objection(club, phone):
    shown = phone.table(club)
    return phone.say(shown["announced"]["mark"], shown, to="objection")


def stacks(club, players=3):
    return [club.status().players[name].stack for name in NAMES[:players]]


def line(text):
    return f'[data-line="{text}"]'


def test_each_bets_for_themselves_and_only_the_dealer_names_the_winner(club, phone):
    real_table(club, "pot")
    ann, ben, eli = phone("Ann"), phone("Ben"), phone("Eli")
    say(club, ben, "deal", to="deal")
    say(club, ben, "bet 20")
    shown = ben.table(club)
    assert "own seat" in refusal(ben.say("Ann: call", shown))
    assert "own seat" in refusal(ben.say("Ann 50", shown))
    assert "Only Ann" in refusal(ben.say("winner Ben", shown))
    assert "no cards" in refusal(eli.say("bet 5", shown))
    assert "cannot say `net`" in refusal(ann.say("net Ann +5, Ben -5", ann.table(club)))
    assert not [offer for offer in shown["offers"] if offer["line"].startswith(("winner", "ride"))]
    say(club, ann, "call")
    say(club, ann, "winner Ben")
    assert stacks(club) == [80, 120, 100]
    assert "objects" in refusal(ben.say("deal", ben.table(club), to="deal"))


def test_with_real_chips_phones_only_watch(club, phone):
    real_table(club, "pot", chips="real").play("Ben 5")
    ann = phone("Ann")
    shown = ann.table(club)
    assert (shown["offers"], shown["announcements"], shown["playing"]) == ([], [], None)
    assert "host records" in refusal(ann.say("call", shown))
    assert "only the host" in refusal(ann.say("out", shown, to="sit"))


def test_a_call_costs_what_was_on_the_screen(club, phone):
    table = real_table(club, "pot", 4)
    ann, ben, cy = map(phone, NAMES[:3])
    table.play("Dee 20")
    seen = {each: each.table(club) for each in (ann, ben, cy)}
    # Another's call changes nothing for Ann, and a bet means the same whatever came first.
    for each, said in ((ben, "call"), (ann, "call")):
        assert each.say(said, seen[each]).status_code == 200
    table.play("Dee 70")
    assert "Too late: the bets changed" in refusal(cy.say("call", seen[cy]))
    assert ann.say("bet 5", seen[ann]).status_code == 200
    assert stacks(club, 4) == [75, 80, 100, 10]

    shown = ann.table(club)
    table.play("ante 2")
    assert "Too late" in refusal(ann.say("ante 2", shown))


def test_an_objection_takes_the_winner_back_once(club, phone, monkeypatch):
    table = real_table(club, "pot")
    ann, ben, tv = phone("Ann"), phone("Ben"), phone()
    table.play("ante 10")
    assert tv.table(club)["announced"]["told"] == "Ben, Cy and Ann ante 10 each."
    table.play("winner Cy")
    assert tv.table(club)["announced"]["told"] == "Cy has the best hand."
    before = ann.table(club)
    assert objection(club, ben).status_code == 200
    assert stacks(club) == [90, 90, 90]
    shown = tv.table(club)
    assert (shown["live"], shown["pot"], shown["announced"]) == (True, 30, None)
    assert shown["objection"] == "Ben objects, so this is taken back: Cy has the best hand."
    # A server that is started again still tells the table.
    assert phone_view(Session(club, table), "Ann").objection == "Taken back: winner Cy"
    # Two who object at once take back one line, not two.
    assert "Ben objects" in refusal(ann.say(before["announced"]["mark"], before, to="objection"))

    say(club, ann, "winner Cy")
    assert "once" in refusal(objection(club, ben))
    shown = ann.table(club)
    monkeypatch.setattr(objections, "monotonic", lambda: float("inf"))
    assert "Too late" in refusal(ann.say(shown["announced"]["mark"], shown, to="objection"))
    say(club, ben, "deal", to="deal")
    assert stacks(club) == [90, 90, 120]
    assert club.audit().ok


def test_an_objection_to_a_turn_takes_back_the_bets_made_on_it(club, phone):
    table = real_table(club, "faro")
    ann, ben, cy = map(phone, NAMES[:3])
    table.play("soda 5")
    say(club, ben, "bet 5 on K")
    late = cy.table(club)
    say(club, ann, "turn K 4")
    assert "Too late" in refusal(cy.say("bet 9 on 4", late))
    say(club, cy, "bet 3 on 7")
    assert stacks(club) == [105, 95, 97]
    assert objection(club, ben).status_code == 200
    assert "with all that came after" in cy.table(club)["objection"]
    say(club, ann, "turn 4 K")
    assert stacks(club) == [95, 105, 100]
    assert "Pay" not in " ".join(cy.table(club)["story"])


def test_the_hosts_phone_says_the_tables_lines_without_a_seat(club, phone, casekeeper):
    real_table(club, "in-between").deal()
    host, ben = phone(), phone("Ben")
    refusal(host.say("turn 2 K", host.table(club)), 403)
    link = casekeeper("serve --host-link --json").json["url"]
    host.http.headers["X-Host"] = link.partition("#host=")[2]
    say(club, host, "turn 2 K")
    assert "no cards" in refusal(host.say("Ben: bet 3", host.table(club)))
    say(club, ben, "bet 2")
    say(club, host, "turn 9")
    assert stacks(club) == [99, 101, 99]


def test_sitting_out_and_coming_back_wait_for_the_hand_to_end(club, phone):
    table = club.open_table("holdem", NAMES[:3], dealer="Ann")
    ann, dee = phone("Ann"), phone("Dee")
    table.deal()
    say(club, ann, "out", to="sit")
    say(club, dee, "in", to="sit")
    assert table.look().next.names == ("Ann", "Ben", "Cy")
    for typed in ("fold", "fold"):
        table.play(typed)
    eventually(lambda: table.look().next.names == ("Ben", "Cy", "Dee"))
    assert ann.table(club)["playing"] is False
    club.give("Ann", "Ben", 100)
    assert "no chips" in refusal(ann.say("in", ann.table(club), to="sit"))
    club.buy_in("Ann")
    say(club, ann, "in", to="sit")
    assert "Ann" in table.look().next.names


def test_phones_follow_the_dealers_choice(club, phone, monkeypatch):
    table = real_table(club, "pot")
    ben = phone("Ben")
    old = ben.table(club)
    # So that the refused tap finds the change before the poll does.
    monkeypatch.setattr("cli.web.connections.POLL", 0.3)
    table.change_game("holdem")
    assert "table has ended" in refusal(ben.say("deal", old, to="deal"))
    say(club, ben, "deal", to="deal")
    assert ben.table(club)["game"] == "holdem" and ben.table(club)["pot"] == 3


@pytest.mark.long
def test_side_pots_are_ranked_by_touch(club, server, screen):
    table = real_table(club, "pot", 4)
    club.count("Ben", 10)
    club.count("Cy", 30)
    ann = screen(server.url, "Ann")
    for typed in ("Ben: all-in", "Cy: all-in", "Dee 50"):
        table.play(typed)
    ann.move(club, line("call"))
    # Cy shares the main pot, and so has won the second with no more asking.
    taps = ("winner", "pick Ben", "pick Cy", "confirm", "pick Dee", "confirm")
    ann.move(club, *map(line, taps))
    assert stacks(club, 4) == [50, 20, 80, 90]
    ann.move(club, line("object"))
    assert stacks(club, 4) == [50, 0, 0, 50]


@pytest.mark.long
def test_real_cards_are_entered_by_touch_and_speak(club, server, screen):
    table = real_table(club, "holdem", 2)
    ann = screen(server.url, "Ann")
    table.deal()
    ann.move(club, ".marks >> text=All in", line("raise {chips}"))
    for typed in ("call", "board 2C 7D 9H JS 3S", "Ben: shows KH KD"):
        table.play(typed)
    cards = (line("pick A"), '.suits [data-key="AH"]', line("pick A"), '.suits [data-key="AD"]')
    ann.move(club, line("shows"), *cards)
    ann.settle(club)
    assert stacks(club, 2) == [200, 0]
    assert ann.text(".deciding h2") == "Ann: a pair of aces"
    assert ann.cards(".deciding") == ["AH", "AD", "JS", "9H", "7D"]


@pytest.mark.long
def test_a_draw_is_made_by_touch_and_the_hand_is_named(club, server, screen):
    table = club.open_table("draw", NAMES[:2], dealer="Ben", seed="5")
    ann = screen(server.url, "Ann")
    table.deal()
    table.play("call")
    ann.move(club, line("check"))
    ann.settle(club)
    assert ann.text(".holds").lower() == table.look().game.scene(table.look().view(0)).seats[0]
    *kept, low, lowest = ann.cards()
    ann.move(club, *(f'.hand [data-key="{card}"]' for card in (low, lowest)), "text=/^Discard/")
    assert set(table.look().view(0).hand(0)) == set(kept)


@pytest.mark.parametrize(("game", "players"), [("holdem", 9), ("stud-8", 8)])
@pytest.mark.long
def test_a_full_showdown_fits_a_small_phone(club, server, screen, game, players):
    names = [*NAMES, "Ivan"][:players]
    club.add_players(["Ivan"])
    club.buy_in("Ivan")
    table = club.open_table(game, names, seed="5", rules={"limit": "none"})
    with club.transaction():
        table.deal()
        while table.look().live:
            table.play("all-in")
    ann = screen(server.url, "Ann")
    ann.settle(club)
    assert ann.page.locator(".seat .fan").count() == players
    assert len(ann.cards(".deciding")) in (5, 10)
    assert ann.page.locator(".felt").evaluate("felt => felt.scrollHeight <= felt.clientHeight")


def test_the_moment_to_object_runs_out_on_a_screen_left_open(club, server, screen, monkeypatch):
    monkeypatch.setattr(objections, "MOMENT", 0.5)
    table = real_table(club, "pot")
    ben = screen(server.url, "Ben")
    with club.transaction():
        table.play("ante 5")
        table.play("winner Cy")
    ben.move(club, line("deal"))
    assert table.look().hand == 2 and not ben.page.locator(".announced").count()


def test_an_empty_pot_is_not_offered_as_a_bet(club):
    table = real_table(club, "pot")
    table.deal()

    def marks():
        offers = phone_view(Session(club, table), "Cy").offers
        return next(dict(offer.amount.marks) for offer in offers if offer.verb == "bet")

    assert list(marks()) == ["All in"]
    table.play("ante 2")
    assert (marks()["Half pot"], marks()["Pot"]) == (3, 6)
