"""The command: in a process of its own, at the console, and at a terminal."""

import json
import signal
import subprocess
import sys

import pexpect
import pytest
import segno

from cli.host import Host
from cli.main import run
from cli.terminal.console.prompt import _in_view
from cli.web import addresses, serving
from tests.phones.clients import PATIENCE, Phone


@pytest.fixture
def started(club, place):
    processes = []

    def start(*options):
        line = [sys.executable, "-m", "cli", "serve", "--json", "--book", place, *options]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(process := subprocess.Popen(line, text=True, **pipes))
        return process, json.loads(process.stdout.readline())["url"]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def console(club, place):
    host = Host(place)
    yield lambda line: run(line.split(), host.within())
    for server in list(serving.values()):
        server.stop()
    host.close()


@pytest.mark.long
def test_seats_and_link_outlast_a_kill(started, casekeeper):
    process, url = started("--port", "0")
    ann = Phone(url, "Ann")
    assert "served already" in casekeeper("serve --port 0", code=1).err
    process.kill()
    process.wait()
    assert casekeeper("serve --seats --json").json == {"url": None, "seats": ["Ann"]}
    process, again = started()
    assert again == url
    assert ann.get("rules").status_code == 200
    casekeeper("serve --stop")
    out, err = process.communicate(timeout=PATIENCE)
    assert (process.returncode, out) == (0, "")
    assert "phones cannot reach it" in err and "Traceback" not in err


def test_it_ends_quietly_when_told_to(started):
    process, url = started("--port", "0")
    Phone(url)
    process.send_signal(signal.SIGTERM)
    assert process.wait(PATIENCE) == 0


def test_at_the_console_it_serves_in_the_background(console, club, capsys):
    assert console("serve --port 0") == 0
    out, url = capsys.readouterr().out, serving[club.name].url
    assert out.splitlines()[0] == f"Join at {url}"
    drawn = [line for line in out.splitlines() if line and set(line) <= set("█▄▀ ")]
    dark = [[sign in half for sign in line] for line in drawn for half in ("▄ ", "▀ ")]
    code = segno.make(url, error="l", micro=False).matrix_iter(border=2)
    assert dark[:-1] == [list(map(bool, row)) for row in code]
    Phone(url, "Ann")
    assert console("serve") == 0
    assert url in capsys.readouterr().out
    assert console("serve --stop") == 0
    assert not serving

    club.close_night()
    club.open_night()
    console("serve --port 0")
    assert serving[club.name].url[-12:] != url[-12:]
    assert Phone(serving[club.name].url, "Ann").view["name"] == "Ann"


def test_lan_says_what_it_exposes(console, capsys, monkeypatch):
    listen = addresses.Address.listen
    monkeypatch.setattr(
        addresses.Address, "listen", lambda _, *ports: listen(addresses.Address(), *ports)
    )
    monkeypatch.setattr(addresses, "interfaces", lambda: [("wlan0", "192.168.1.7")])
    assert console("serve --lan --port 0") == 0
    out = capsys.readouterr().out
    assert "Join at http://192.168.1.7:" in out and "not encrypted" in out


def test_until_a_phone_comes_it_says_what_to_check(console, club, place, capsys, monkeypatch):
    listen = addresses.Address.listen
    monkeypatch.setattr(addresses.Address, "listen", lambda *_: listen(addresses.Address(), 0, 0))
    monkeypatch.setattr(addresses, "interfaces", lambda: [("7", "192.168.56.1"), ("4", "10.0.0.7")])
    monkeypatch.setattr(addresses, "default_routes", lambda: {"4"})
    console("serve --lan")
    out = capsys.readouterr().out
    assert "Join at http://10.0.0.7:" in out and "also at 192.168.56.1" in out
    console("serve --seats")
    advice = capsys.readouterr().out.partition("No phone has come")[2].splitlines()
    assert "firewall" in advice[1] and "192.168.56.1" in advice[-1]
    host = Host(place, books={place: club})
    assert "firewall" in _in_view(host)
    serving[club.name].visited.set()
    assert "firewall" not in _in_view(host)


def test_unusable_options_are_explained(club, casekeeper):
    casekeeper("serve --lan --host 127.0.0.1", code=2)
    casekeeper("serve --stop --port 1", code=2)
    with addresses.Address().listen(0, None) as taken:
        assert "--port 0" in casekeeper(f"serve --port {taken.getsockname()[1]}", code=1).err
    assert "No server is running" in casekeeper("serve --stop").out


def test_alone_at_a_terminal_it_shows_the_table_and_then_the_console(club, place, monkeypatch):
    club.open_table("femkort", ["Ann", "Ben"]).deal()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    line = ["-m", "cli", "serve", "--port", "0", "--book", place]
    with pexpect.spawn(sys.executable, line, encoding="utf-8", timeout=PATIENCE) as terminal:
        terminal.expect(r"Join at (\S+)\r")
        ann = Phone(terminal.match[1], "Ann")
        terminal.expect("Press Enter")
        terminal.sendline()
        terminal.expect("Femkort")
        terminal.sendline("quit")
        terminal.expect("`help`")
        assert ann.get("rules").status_code == 200
        terminal.sendline("quit")
        terminal.expect(pexpect.EOF)
        assert terminal.wait() == 0


def test_other_commands_do_not_import_the_server():
    code = (
        "import cli.commands.serve, sys; print({'uvicorn', 'starlette', 'segno'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
