"""A tournament as a host types it, and its clock as a terminal draws it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from cli.host import Host
from cli.main import root
from cli.terminal.clock import ClockScreen
from cli.terminal.screens.clock import draw_clock
from ledger import TournamentOptions

MANUAL = (Path(__file__).parents[2] / "docs/tournaments.md").read_text(encoding="utf-8")
TYPED = re.findall(r"^casekeeper> (.*)", MANUAL, re.M)
NIGHT = [line for line in TYPED[: TYPED.index("night close") + 1] if "--preview" not in line]


@pytest.fixture
def running(night):
    night.open_tournament(["Ann", "Ben", "Cy"], TournamentOptions(entry=2000))
    return night


def test_the_manuals_tournament_shows_everywhere_and_can_be_put_right(casekeeper, tmp_path):
    for line in NIGHT[:-2]:
        casekeeper(line)
    preview, *table = re.search(r"> ([^\n]*--preview.*?)\n```", MANUAL, re.S)[1].splitlines()
    shown = [line.split() for line in casekeeper(preview).out.splitlines()]
    assert all(row.split() in shown for row in table)
    casekeeper(NIGHT[-2])
    assert "Cy -$17.40 in the tournament" in casekeeper(NIGHT[-1]).out
    found = casekeeper("tournament status --json").json
    assert (found["open"], found["pool"], found["level"]) == (False, 12000, 1)
    cy = {"entries": 2, "paid": 5000, "place": 3, "prize": 2760, "bounties": 500}
    assert cy.items() <= found["players"]["Cy"].items()
    assert [row["money"] for row in casekeeper("history Ann --json").json["rows"]] == [
        -2500,
        5325,
        1000,
    ]
    assert re.search(r"Ben +1 +0 +1 +2\.0 +2", casekeeper("standings").out)
    said = casekeeper("void 10 --why 'wrong player'").out
    assert "running again" in said and "Entry 12 has no effect" in said and "--before" in said
    casekeeper("tournament out Dee --by Ann --before 10")
    assert casekeeper("standings --json").json["players"]["Ann"]["net"] == 4325
    casekeeper(f"report {(page := tmp_path / 'season.html').as_posix()}")
    text = page.read_text("utf-8").replace("\u00a0", " ")
    assert "1 played · 1 cashed · average place 1.0 · 2 knockouts" in text
    assert casekeeper("audit --json").json["ok"]


@pytest.mark.skipif(not shutil.which("hledger"), reason="no hledger")
def test_hledger_checks_the_prize_pool(casekeeper, running):
    casekeeper("tournament out Cy Ben")
    casekeeper("undo")
    journal = casekeeper("export --format hledger").out.encode()
    ran = subprocess.run(
        ["hledger", "-f-", "bal", "tournaments"], input=journal, capture_output=True
    )
    assert b"60.00 USD  money:tournaments:tournament 1" in ran.stdout, ran.stderr


def test_a_chop_says_so_if_its_chips_are_not_those_in_play(casekeeper, running):
    running.rename("Cy", "Mary Jo")
    ran = casekeeper("tournament chop Ann=5k Ben=5,000 Mary Jo=4000 --json")
    assert ran.json["entries"] and "make 14,000, but 15,000 are in play" in ran.err
    casekeeper("undo")
    assert "in play" not in casekeeper("tournament chop Ann Ben Mary Jo --split equal").out
    assert running.tournament().winners == ["Ann", "Ben", "Mary Jo"]


@pytest.mark.parametrize(
    "option", ["--pay half", "--levels soon", "--blinds 25,50", "--add-on 10", "--stack $20"]
)
def test_a_term_that_cannot_be_read_shows_how_to_write_it(casekeeper, running, option):
    assert "Write it like" in casekeeper(f"tournament change {option}", code=2).err


@pytest.mark.parametrize(("width", "height"), [(20, 4), (40, 12), (80, 22), (200, 55)])
def test_the_clock_fits_its_screen(running, width, height):
    lines = draw_clock(running.tournament_clock(), width, height)
    assert len(lines) == height and max(line.cell_len for line in lines) <= width
    assert "LEVEL 1" in "".join(line.plain for line in lines)


def test_the_clock_screen_starts_at_a_space_and_rings_at_a_new_level(running, place):
    class Bell(DummyOutput):
        rung = 0

        def bell(self):
            self.rung += 1

    host, output = Host(place, books={place: running}, root=root), Bell()
    with create_pipe_input() as keys, create_app_session(keys, output):
        screen = ClockScreen(host, 1)
        keys.send_text(" quit\n")
        screen.run()
        assert not running.tournament_clock().paused and not output.rung
        running.move_clock("next")
        keys.send_text("quit\n")
        screen.run()
        assert output.rung and screen.clock.level.number == 2


def test_the_clock_does_each_pasted_line_until_one_is_refused(running, place, capsys):
    pasted = "expense Ann 3 --note clock\nOut Cy\nout Zed\nout Ben"
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text(f"\x1b[200~{pasted}\x1b[201~\n")
        screen = ClockScreen(Host(place, books={place: running}, root=root), 1)
        assert all(screen.show() for _ in range(3)) and not screen.waiting
    spent, out = running.entries()[-2:]
    assert spent.what.endswith(": clock") and out.what.startswith("Cy")
    assert "Typed, but not done: out Ben" in capsys.readouterr().out


def test_payments_wait_for_a_tournament_that_was_reopened(casekeeper):
    casekeeper("night open Ann Ben")
    casekeeper("tournament open Ann Ben --entry 20")
    casekeeper("tournament out Ben")
    casekeeper("night close")
    casekeeper("void 4 --why wrong")
    assert "when tournament 1 ends again" in casekeeper("status --summary").out
