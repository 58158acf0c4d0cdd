"""Asking the host from a phone, and the host's answer."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import msgspec
import pytest

from cli.host import Host
from cli.terminal import requests as keyboard
from cli.web import requests
from cli.web.actions import BuyIn, CashOut, Close, Count, Pay, Undo
from cli.web.keys import Keys
from cli.web.requests import Requests, enter
from cli.web.tonight import tonight
from ledger import Book, Refusal, TournamentOptions


@pytest.fixture
def asked(night):
    with closing(Keys(night.name)) as keys:
        yield Requests(night, keys)


def ask(asked, book, action, id=None):
    asked.ask(action.name, action.offered(book), id or secrets.token_hex(8))
    return asked.recent(action.name)[-1]


def buy(name="Ben", chips=50):
    return BuyIn(name=name, night=1, chips=chips)


def ben_owes_ann(book):
    book.give("Ben", "Ann", 45)
    book.close_night()
    return Pay(name="Ben", to="Ann", amount=450)


def test_nothing_is_booked_until_agreed_and_then_once(night, asked):
    position, action = night.position, buy().offered(night)
    for _ in range(2):
        asked.ask("Ben", action, "same-id")
    (request,) = asked.waiting()
    assert (request.what, night.position) == ("Ben asks for 50 chips ($5.00) on credit", position)
    assert asked.answer(request.id, True) == ["Entry 4: Ben buys 50 chips ($5.00) on credit."]
    asked.ask("Ben", action, "same-id")
    for agreed in True, False:
        with pytest.raises(Refusal, match="in the book already"):
            asked.answer(request.id, agreed)
    assert not asked.waiting() and night.status().players["Ben"].bought == 150


@pytest.mark.both_stores
def test_two_hosts_at_once_book_it_once(night, asked, place):
    id = ask(asked, night, buy()).id

    def agree(_):
        with Book(place) as book, closing(Keys(book.name)) as keys, suppress(Refusal):
            return Requests(book, keys).answer(id, True)

    with ThreadPoolExecutor(4) as pool:
        assert sum(map(bool, pool.map(agree, range(4)))) == 1
    assert night.status().players["Ben"].bought == 150
    assert asked.recent("Ben")[0].fate == "agreed"


def test_one_that_was_booked_just_before_a_crash_reads_as_agreed(night, asked):
    request = ask(asked, night, buy())
    with night.transaction(f"request:{request.id}"):
        request.action.do(night)
    assert not asked.waiting() and asked.recent("Ben")[0].fate == "agreed"


@pytest.mark.parametrize(
    ("action", "meanwhile", "why"),
    [
        (buy(), lambda book: book.close_night(), "night 1 has closed"),
        (buy(), lambda book: (book.close_night(), book.open_night()), "night 1 has closed"),
        (buy(), lambda book: book.buy_in("Ben"), "Ben has bought in"),
        (buy(), lambda book: book.cash_out("Ben"), "cashed out"),
        (buy(), lambda book: book.rename("Ben", "Bo"), "Nobody called"),
        (Count(name="Ben", night=1, chips=7), lambda book: book.give("Ann", "Ben", 1), "stack"),
        (None, lambda book: book.pay("Ben", "Ann", 200), "has been booked"),
        (None, lambda book: book.pay_all("Cy"), "has been booked"),
    ],
)
def test_a_request_that_was_overtaken_lapses(night, asked, action, meanwhile, why):
    request = ask(asked, night, action or ben_owes_ann(night))
    meanwhile(night)
    position = night.position
    with pytest.raises(Refusal, match=why):
        asked.answer(request.id, True)
    assert night.position == position and not asked.waiting()
    assert asked.recent("Ben")[0].fate == "lapsed"


def test_other_peoples_entries_and_a_new_night_leave_a_payment_waiting(night, asked):
    request = ask(asked, night, ben_owes_ann(night))
    night.open_night()
    night.buy_in("Cy")
    assert asked.waiting() == [request]
    asked.answer(request.id, True)
    assert night.settle().balances["Ben"] == 0


def test_a_second_thought_replaces_the_first_and_there_is_a_limit(night, asked, monkeypatch):
    monkeypatch.setattr(requests, "MOST_IN_AN_HOUR", 3)
    first, second = ask(asked, night, buy(chips=500)), ask(asked, night, buy(chips=50))
    assert asked.waiting() == [second]
    with pytest.raises(Refusal, match="answered or changed"):
        asked.answer(first.id, True)
    asked.answer(second.id, False)
    assert night.status().players["Ben"].bought == 100
    ask(asked, night, buy())
    with pytest.raises(Refusal, match="too many"):
        ask(asked, night, buy())
    assert ask(asked, night, buy("Cy")).fate == "waiting"


def test_a_player_can_ask_only_for_what_is_offered_to_them(night, asked):
    others = buy("Ann"), CashOut(name="Ben", night=1), Close(night=1), Undo()
    for action in (*others, Pay(name="Ben", to="Ann", amount=5), buy(chips=0)):
        with pytest.raises(Refusal):
            asked.ask("Ben", action.offered(night), secrets.token_hex(8))
    assert not asked.waiting()


@pytest.mark.both_stores
def test_someone_who_leaves_early_can_pay_at_once_and_in_parts(night, asked):
    def due():
        return [(p["from"], p["to"], p["amount"]) for p in tonight(night, "Ben")["payments"]]

    assert due() == []
    night.cash_out("Ben", 40)
    assert due() == [("Ben", None, "$6.00")]
    for amount, left in (250, [("Ben", None, "$3.50")]), (350, []):
        asked.answer(ask(asked, night, Pay(name="Ben", to="box", amount=amount)).id, True)
        assert due() == left
    assert night.box == 600


def test_someone_still_playing_can_pay_for_chips_bought_on_credit(night, asked):
    assert tonight(night, "Ben")["offers"][-1].keypad.suggested == 1000
    asked.answer(ask(asked, night, Pay(name="Ben", to="box", amount=1000)).id, True)
    assert night.settle().balances["Ben"] == 0
    assert "I have paid" not in [offer.label for offer in tonight(night, "Ben")["offers"]]


def test_a_running_tournament_holds_up_its_players_payments_and_the_close(night):
    night.open_tournament(["Ann", "Ben"], TournamentOptions(entry=500))
    night.cash_out("Ben", 40)
    shown = tonight(night, hosting=True)
    assert (shown["payments"], shown["offers"][-1].answers) == ([], [])
    night.knock_out("Ann", by="Ben")
    shown = tonight(night, hosting=True)
    assert [each["amount"] for each in shown["payments"]] == ["$1.00"]
    assert [each["won"] for each in shown["players"]] == ["$0.00", "-$1.00", "-$5.00"]


def test_a_closed_night_lists_a_late_entry_as_a_change(night):
    night.close_night()
    night.buy_in("Ben", 50, night=1)
    assert tonight(night)["changes"] == ["Late entry: Ben buys 50 chips ($5.00) on credit"]


def test_someone_has_left_only_if_they_cashed_out_for_good(night):
    night.cash_out("Ann", 0)
    night.cash_out("Ben", 60, stay=True)
    night.give("Ben", "Cy", 40)
    shown = {each["name"]: each for each in tonight(night, hosting=True)["players"]}
    assert [name for name, each in shown.items() if each["left"]] == ["Ann"]
    assert [offer.label for offer in shown["Ann"]["offers"]] == ["Buy in"]
    *chips, _paid = shown["Ben"]["offers"]
    assert [offer.label for offer in chips] == ["Buy in", "Count", "Cash out"]


def test_undo_on_the_hosts_phone_takes_back_only_the_entry_that_it_showed(night):
    night.buy_in("Ann")
    seen = Undo().offered(night)
    night.buy_in("Ben")
    with pytest.raises(Refusal, match="another entry"):
        enter(night, seen, "late")
    enter(night, Undo().offered(night), "in-time")
    assert [line.bought for line in night.status().players.values()] == [200, 100, 100]


def test_the_same_entry_from_two_screens_is_made_once(night):
    action = buy().offered(night)
    assert enter(night, action, "first") and not enter(night, action, "first")
    with pytest.raises(Refusal, match="Too late"):
        enter(night, action, "second")
    assert night.status().players["Ben"].bought == 150


def test_a_key_answers_only_the_request_that_has_been_in_view(night, asked, place, monkeypatch):
    monkeypatch.setattr(keyboard, "monotonic", lambda: now)
    now, line = 0, keyboard.RequestLine(Host(place, books={place: night}))
    ask(asked, night, buy())
    ask(asked, night, buy("Cy"))
    assert line.refresh() and line.text.startswith("Ben asks") and "1 more" in line.text
    now = 1
    assert "Ben buys" in line.answer(True)[0]
    assert "only just" in line.answer(True)[0]
    now = 2
    assert line.answer(False)[0].startswith("Declined: Cy") and not line.text


def test_only_the_latest_hosts_link_can_use_the_bank(club, phone, casekeeper):
    ann, sent = phone("Ann"), {"action": msgspec.to_builtins(buy().offered(club)), "id": "a" * 8}
    old, new = (casekeeper("serve --host-link --json").json["url"] for _ in range(2))
    for secret in "", old.partition("#host=")[2]:
        ann.http.headers["X-Host"] = secret
        assert ann.post("enter", **sent).status_code == 403
        assert ann.post("answer", id="x", agreed=True).status_code == 403
        assert not ann.get("tonight").json()["hosting"]
    ann.http.headers["X-Host"] = new.partition("#host=")[2]
    assert ann.post("enter", **sent).json() == {
        "told": ["Entry 9: Ben buys 50 chips ($5.00) on credit."]
    }
