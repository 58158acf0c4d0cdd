"""The server, as phones that speak HTTP meet it."""

import re
from random import Random

import pytest

from cli.web import secrets_for, shuffling
from games.catalogue import ONE_PER_FAMILY
from games.core.cards import PIPS
from games.core.shuffle import commitment
from games.kemps import signals
from tests.phones.clients import NAMES, eventually


def seated(club, phone, game, players, **options):
    table = club.open_table(game, NAMES[:players], dealer=NAMES[players - 1], **options)
    return table, [phone(name) for name in NAMES[:players]]


def refusal(response, status=409):
    assert response.status_code == status, response.text
    return response.json()["error"]


def cards_in(text):
    """Cards as lines or sentences write them, but for what a joker stands for."""
    text = re.sub(r"(JK ?= ?|joker as )\w+.?", "", text)
    text = text.translate(str.maketrans({pip: suit for suit, pip in PIPS.items()}))
    return set(re.findall(r"(?<![\w-])(?:10|[2-9JQKA])[SHDC](?![\w-])", text))


@pytest.mark.parametrize("game", [*ONE_PER_FAMILY, "stud", "draw"])
@pytest.mark.sweep("femkort", "holdem")
def test_a_seat_is_sent_no_hidden_card_and_no_live_secret(club, phone, game):
    # With two players Carousel has one pack, so a card seen is not also a card hidden.
    table, phones = seated(club, phone, game, 2 if game in ("trash", "carousel") else 4, seed="7")
    ann, watcher = phones[0], phone()
    for _ in range(1 if game in ("faro", "carousel") else 2):
        hand, may_know, sent = table.deal(), {ann: set(), watcher: set()}, set()
        for each in may_know:
            each.table(club)
            # The hand before this one is public.
            each.heard[:] = [line for line in each.heard if f'"hand":{hand},' in line]
        checked = 0
        while (look := table.look()).live:
            whole, shown = look._hand.deal, ann.table(club)
            watcher.table(club)
            if look.length % 23 == 0 or not sent:
                for page in (f"replay?hand={hand}", f"proof?hand={hand}", "hands", "chips"):
                    ann.get(page)
                    watcher.get(page)
                for line in ("Ben: pass", "misdeal", "nonsense"):
                    refusal(ann.say(line, shown))
            for each, seat in ((ann, 0), (watcher, -1)):
                for deal in look._hand.deals[checked:]:
                    for zone, cards in deal.zones.items():
                        if zone.kind in look.game.open_zones or zone[:2] == ("hand", seat):
                            may_know[each].update(cards)
                # Robbing shows the ace of trumps.
                if game == "spoil-five" and whole.state.claimant >= 0:
                    may_know[each].add(whole.state.ranking.ace)
                # Whoever starts is known to hold this.
                if game == "thirteen":
                    may_know[each].add("3S")
                heard, each.heard = " ".join(each.heard), []
                assert cards_in(heard) <= may_know[each]
                assert whole.secrets.host not in heard
                sent |= cards_in(heard)
            checked = look.length
            move = look._hand.computer_move(range(len(phones)), Random(look.length), True)
            mover = phones[whole.dealer if move.by_table else move.seat]
            answer = mover.say(move.line(whole.names, named=False), mover.table(club))
            assert answer.status_code == 200, answer.text
        if look.game.keeps_folded_cards:
            # The hand may end before a card is shown.
            assert len(sent) >= look.game.hand_size(whole.opening, 0)
        else:
            assert len(sent) > 4 if look.game.has_cards else not sent
    assert club.audit().ok


def test_every_phone_adds_to_the_shuffle_and_hears_no_other_secret(club, phone):
    table, (ann, ben) = seated(club, phone, "femkort", 2)
    ann.say("deal", ann.table(club), to="deal")
    ben.say("deal", {"table": table.number, "hand": 0, "moment": ""}, to="deal")
    assert ben.table(club)["hand"] == ann.table(club)["hand"] == 1
    heard = " ".join(ann.heard)
    table.play("misdeal")
    secrets = club.replay(1).secrets
    assert [pledge.secret for pledge in secrets.pledges] == [ann.secret, ben.secret]
    assert [asked["round"] for asked in ann.asked] == [commitment(secrets.host)] * 2
    assert commitment(ben.secret) in heard
    assert ben.secret not in heard and secrets.host not in heard


def test_a_deal_at_the_terminal_takes_in_phones_and_leaves_sleepers_out(
    club, phone, server, monkeypatch
):
    table = club.open_table("femkort", NAMES[:4])
    assert secrets_for(club, table.look()) is None
    ann, cy = phone("Ann"), phone("Cy", steps=("commit",))
    phone("Ben", steps=())
    wait_for = shuffling.asyncio.wait_for

    async def until_the_wakeful_have_answered(waiting, timeout):
        if timeout != shuffling.PATIENCE:
            return await wait_for(waiting, timeout)
        waiting.close()
        (shuffle,) = server._connections._rounds.values()
        while shuffle._due - ({"Ben"} if shuffle._step == "commit" else {"Cy"}):
            await shuffling.asyncio.sleep(0.005)
        raise TimeoutError

    monkeypatch.setattr(shuffling.asyncio, "wait_for", until_the_wakeful_have_answered)
    secrets = secrets_for(club, table.look())
    assert [(p.seat, p.secret) for p in secrets.pledges] == [(0, ann.secret), (2, "")]
    late = cy.post("shuffle", round=commitment(secrets.host), step="reveal", value=cy.secret)
    assert "over" in refusal(late)
    table.deal(secrets)
    server.stop()
    assert secrets_for(club, table.look()) is None


def test_a_phone_that_never_answers_does_not_hold_up_the_deal(club, phone, monkeypatch):
    monkeypatch.setattr(shuffling, "PATIENCE", 0.02)
    table = club.open_table("femkort", NAMES[:2])
    ann = phone("Ann", steps=())
    assert ann.say("deal", ann.table(club), to="deal").status_code == 200
    table.play("misdeal")
    assert club.replay(1).secrets.pledges == ()


def test_a_resent_move_counts_once(club, phone):
    table, (ann, _) = seated(club, phone, "faro", 2)
    table.deal()
    shown = ann.table(club)
    for _ in range(3):
        assert ann.say("bet 5 on 7", shown, id="one-and-the-same").status_code == 200
    assert club.status().players["Ann"].stack == 95


def test_faro_refuses_what_was_said_before_an_unseen_turn(club, phone):
    table, (ann, ben, _) = seated(club, phone, "faro", 3)
    table.deal()
    shown = ann.table(club)
    assert ben.say("bet 1 on 9", shown).status_code == 200
    assert ann.say("turn", shown).status_code == 200
    position = club.position
    for line in ("turn", "bet 5 on 7", "lift 9"):
        assert "cards moved" in refusal(ben.say(line, shown))
    assert club.position == position


def test_at_faro_a_player_leaves_and_only_the_banker_stops_the_pack(club, phone):
    table = club.open_table("faro", ["Ann", "Ben", "Cy"], dealer="Cy")
    ann, ben, cy = map(phone, ("Ann", "Ben", "Cy"))
    table.deal()
    assert ann.say("leave", ann.table(club)).status_code == 200
    assert "Only the host" in refusal(ben.say("stop", ben.table(club)))
    assert cy.say("stop", cy.table(club)).status_code == 200
    assert not table.look().live and table.look().next.names == ("Ben", "Cy")


def test_a_crowds_bets_are_piled_but_for_ones_own(club, phone):
    table = club.open_table("faro", NAMES[:5], dealer="Eli")
    table.deal()
    for line in ("Ann: bet 1 on 7", "Ben: bet 2 on 7", "Cy: bet 3 on 7", "Dee: bet 4 against 7"):
        table.play(line)
    shown = phone("Ann").table(club)
    piles = [(pile["seat"], pile["chips"], pile["against"]) for pile in shown["piles"]]
    assert piles == [(-1, 5, False), (-1, 4, True), (0, 1, False)] and len(shown["bets"]) == 4


def test_kemps_grabs_race_by_card_not_by_view(club, phone):
    table, (ann, ben, cy, dee) = seated(club, phone, "kemps", 4)
    table.deal()
    seen = {each: each.table(club) for each in (ann, ben, cy, dee)}
    grid = table.look().view().state.grid

    def grab(each, card):
        return each.say(f"swap {seen[each]['cards'][0]} for {card}", seen[each])

    assert grab(ann, grid[0]).status_code == grab(ben, grid[1]).status_code == 200
    assert "Ann took" in refusal(grab(cy, grid[0]))
    assert "cards moved" in refusal(dee.say("done", seen[dee]))
    assert dee.say("kemps", seen[dee]).status_code == 200
    table.deal()
    assert "hand has ended" in refusal(cy.say("kemps", seen[cy]))


def test_a_card_tapped_for_one_trick_is_not_played_to_the_next(club, phone):
    table, (ann, _) = seated(club, phone, "femkort", 2, seed="1")
    table.deal()
    old = ann.table(club)
    while (view := table.look().view()).state.past == () or 0 not in view.game.actors(view):
        (seat,) = view.game.actors(view)
        table.play(view.game.offers(table.look().view(seat), seat)[0])
    line = ann.table(club)["offers"][0]["line"]
    assert "cards moved" in refusal(ann.say(line, old))
    club.buy_in("Ann")
    assert ann.say(line, ann.table(club)).status_code == 200


def test_a_phone_sends_only_its_own_moves(club, phone):
    club.open_table("kemps", NAMES[:4]).deal()
    ann, position = phone("Ann"), club.position
    hosts = "misdeal|winner Ann|spoiled|undo|deal|join Eli|stand|sweep|right|holds 2C 3C 4C 5C"
    for line in (
        *hosts.split("|"),
        "buy-in Ann",
        "give Ben Ann 5",
        "Ben: done",
        '"ben" :kemps',
        "",
    ):
        refusal(ann.say(line, ann.table(club)))
    assert club.position == position


def test_tables_come_and_go_and_each_phone_follows_its_own(club, phone):
    ann, cy, eli = phone("Ann"), phone("Cy"), phone("Eli")
    assert ann.table(club) is None
    club.open_table("trash", ["Ann", "Ben"]).deal()
    real = club.open_table("femkort", ["Cy", "Dee"], real=True)
    real.play("Cy: holds 2C 3C 4C 5C 6C")
    assert ann.table(club)["game"] == "trash"
    shown = cy.table(club)
    assert (shown["game"], shown["offers"]) == ("femkort", [])
    assert not cards_in(str(shown))
    assert "real cards" in refusal(cy.say("play 2C", shown))
    assert "no cards" in refusal(eli.say("draw", eli.table(club)))
    assert len(eli.view["tables"]) == 2
    club.table(1).play("misdeal")
    assert "Only those" in refusal(eli.say("deal", eli.table(club), to="deal"))


def test_the_server_plays_the_computers_seats(club, phone):
    table = club.open_table("femkort", ["Ann", "Ben"], bots=["Ben"], dealer="Ann")
    assert "Ben" not in [person["name"] for person in phone().view["people"]]
    assert "not on offer" in refusal(phone().post("seat", name="Ben"))
    ann = phone("Ann")
    table.deal()
    eventually(lambda: ann.table(club)["offers"])
    assert "Ben leads" in ann.table(club)["story"][-1]


def test_a_computer_that_cannot_ante_leaves_but_a_person_is_waited_for(club, phone):
    table = club.open_table("femkort", NAMES[:4], bots=["Cy", "Dee"])
    ann, ben = phone("Ann"), phone("Ben")
    club.give("Dee", "Ann", 100)
    club.give("Ben", "Ann", 100)
    refusal(phone("Eli").say("deal", ann.table(club), to="deal"))
    assert "Dee" in table.look().next.names
    assert "Ben cannot pay the ante. Ask" in refusal(ann.say("deal", ann.table(club), to="deal"))
    eventually(lambda: "Dee cannot pay the ante" in " ".join(ben.heard))
    club.buy_in("Ben")
    club.give("Cy", "Ann", 100)
    assert ann.say("deal", ann.table(club), to="deal").status_code == 200
    assert table.look().live and table.look().view().names == ("Ann", "Ben")
    table.play("misdeal")
    table.leave("Ben")
    assert "not 1. Ask the host" in refusal(ann.say("deal", ann.table(club), to="deal"))


def test_the_story_is_told_afresh_after_an_undo_or_a_new_name(club, phone):
    table = club.open_table("faro", ["Ann", "Ben", "Cy"], dealer="Cy")
    table.deal()
    ann = phone("Ann")
    table.play("Ben: bet 5 on 7")
    assert ann.table(club)["story"][-1] == "Ben bets 5 on 7."
    with club.transaction():
        table.undo()
        table.play("Ben: bet 2 on 9")
    assert ann.table(club)["story"] == table.look().story(0)
    club.rename("Ben", "Bo")
    assert ann.table(club)["story"][-1] == "Bo bets 2 on 9."


def test_a_computer_partner_answers_the_signal(club, phone, monkeypatch):
    monkeypatch.setattr(signals, "ANSWER", (0, 0))
    monkeypatch.setattr(signals, "MOVE", (999, 999))
    table = club.open_table("kemps", NAMES[:4], bots=["Cy"], seed="1")
    ann, ben = phone("Ann"), phone("Ben")
    table.deal()
    assert ann.table(club)["signal"] != ben.table(club)["signal"]
    ann.say("signal", ann.table(club), to="signal")
    eventually(lambda: "Cy calls kemps." in ben.table(club)["story"])
