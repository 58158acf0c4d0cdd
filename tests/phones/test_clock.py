"""A tournament's clock, on the television and the host's phone."""

import datetime

import pytest

from cli.session.session import Session
from ledger import TournamentOptions
from tests.phones.clients import NAMES, eventually
from tests.phones.test_chips import objection

BLINDS = [(25, 50), (50, 100), (100, 200)]
# On waking, a phone's date is years out, and its count of time has missed five minutes.
WAKE = """() => {
  const [date, count] = [Date.now, performance.now.bind(performance)];
  Date.now = () => date() + 1e11;
  performance.now = () => count() - 300000;
}"""
LISTEN = """() => {
  window.tones = 0;
  OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => window.tones++;
}"""


@pytest.mark.long
def test_the_host_runs_the_clock_from_a_phone_and_the_television_follows(
    club, screen, server, casekeeper
):
    club.open_tournament(NAMES, TournamentOptions(entry=2000, bounty=500, blinds=BLINDS))
    television = screen(server.url.replace("/?", "/tv?"))
    ann = screen(casekeeper("serve --host-link --json").json["url"], "Ann")

    def shows(where, selector, text):
        eventually(where.page.locator(selector, has_text=text).count)

    def press(*labels):
        for label in labels:
            ann.tap(ann.page.get_by_role("button", name=label, exact=True))

    shows(television, ".face", "Not started")
    television.page.evaluate(LISTEN)
    television.page.keyboard.press("a")
    shows(television, ".sound", "Sound is on")
    press("Level", "Next level")
    shows(television, ".face .blinds", "50/100")
    assert television.page.evaluate("tones")
    ann.tap('[data-line="entrant Cy"]')
    press("Ben")
    shows(television, ".count", f"{len(NAMES) - 1}of {len(NAMES)}")
    assert club.tournament().players["Ben"].bounties == 500

    earlier = club._store.clock() - datetime.timedelta(seconds=310)
    club._store.clock, clock = lambda: earlier, club._store.clock
    club.move_clock("start")
    club._store.clock = clock
    shows(ann, ".face .time", "9:")
    with ann.page.expect_response("**/api/clock"):
        ann.page.evaluate(WAKE)
    shows(ann, ".face .time", "9:")
    press("Pause")
    shows(television, ".face", "Paused")
    club.open_table("holdem", real=False, tournament=True).deal()
    shows(television, ".strip", "50/100")


def test_a_table_left_open_learns_of_a_new_level_though_nothing_is_written(club):
    club.open_tournament(NAMES, TournamentOptions(entry=2000, blinds=BLINDS))
    clock = club._store.clock
    club._store.clock = lambda: clock() - datetime.timedelta(minutes=16)
    club.move_clock("start")
    session = Session(club, club.open_table("spoil-five", real=True, tournament=True))
    assert "antes 50" in session.view().reminder
    club._store.clock = clock
    assert session.refresh() and "antes 100" in session.view().reminder
    assert not session.refresh()


def test_someone_who_is_knocked_out_is_left_with_that_hand_and_their_own_result(club, phone):
    options = TournamentOptions(entry=2000, stack=100, blinds=BLINDS, per_table=3)
    club.open_tournament(NAMES[:6], options)
    one = club.open_table("holdem", real=True, tournament=True)
    for line in ("all-in", "call", "fold"):
        one.play(line)
    deal = one.look().view()
    winner, loser = (name for seat, name in enumerate(deal.names) if deal.stack(seat) == 0)
    one.play(f"winner {winner}")
    # The newest table is the one that watchers see.
    two = club.open_table("holdem", real=True, tournament=True)
    out = phone(loser)
    shown = out.table(club)
    assert (shown["table"], shown["result"]["own"]) == (one.number, "You lose 100 chips")
    one.play("fold")
    assert out.table(club)["table"] == two.number


def test_someone_who_is_knocked_out_can_object_and_a_watcher_cannot(club, phone):
    club.open_tournament(NAMES[:3], TournamentOptions(entry=2000, stack=100, blinds=BLINDS))
    table = club.open_table("pot", NAMES[:3], real=True, tournament=True)
    ben, eli = phone("Ben"), phone("Eli")
    ben.table(club)
    for line in ("Ann: all-in", "Ben: call", "Cy: fold", "winner Ann"):
        table.play(line)
    assert club.tournament().players["Ben"].place == 3
    assert objection(club, eli).status_code != 200
    assert objection(club, ben).status_code == 200
    assert not club.tournament().players["Ben"].place
    assert club.audit().problems == []
