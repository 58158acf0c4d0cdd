"""The pages in WebKit, at a phone's width. Only scripts/test-webkit runs these."""

import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import httpx
import pytest

from games.catalogue import ONE_PER_FAMILY
from tests.phones.clients import NAMES, PATIENCE, eventually

WIDTH = 390
# A tap on what has just changed is rightly ignored, as is a second tap in one place.
REACTION = 0.7
NOTE_ERRORS = """window.errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""


class WebKit:
    """As much of WebDriver as these tests need."""

    def __init__(self, port):
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False
        )
        eventually(self._is_up)
        (binary,) = Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")
        options = {"binary": str(binary), "args": ["--automation"]}
        self.session = ""
        made = self.ask("", capabilities={"alwaysMatch": {"webkitgtk:browserOptions": options}})
        self.session = f"/{made['sessionId']}"

    def _is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("/status").is_success

    def ask(self, path, **body):
        answer = self.http.post(f"/session{self.session}{path}", json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def run(self, script):
        return self.ask("/execute/sync", script=script, args=[])

    def open(self, url):
        self.ask("/url", url=url)
        self.run(NOTE_ERRORS)

    def find(self, selector):
        return eventually(
            lambda: self.run(f"return document.querySelector({json.dumps(selector)})")
        )

    def text(self, selector):
        self.find(selector)
        return self.run(f"return document.querySelector({json.dumps(selector)}).innerText")

    def tap(self, selector):
        self.find(selector)
        time.sleep(REACTION)
        (element,) = self.find(selector).values()
        self.ask(f"/element/{element}/click")

    def check(self):
        """No script has failed, and nothing makes the page wider than the phone."""
        look = "return [errors, innerWidth, document.documentElement.scrollWidth <= innerWidth]"
        assert self.run(look) == [[], WIDTH, True]

    def settle(self, book):
        self.find(f'[data-position="{book.position}"]:not(.lost)')
        self.check()


@pytest.fixture(scope="module")
def webkit():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as driver:
        try:
            yield (webkit := WebKit(port))
            webkit.http.delete(f"/session{webkit.session}")
        finally:
            driver.terminate()


@pytest.fixture
def ann(webkit, server):
    webkit.open(server.url)
    webkit.tap('[data-line="choose Ann"]')
    webkit.tap('[data-line="sit"]')
    webkit.find("nav")
    yield webkit
    webkit.run("localStorage.clear()")
    webkit.open("about:blank")


def deal(ann, club, game, players):
    table = club.open_table(game, NAMES[:players])
    ann.settle(club)
    ann.tap('[data-line="deal"]')
    eventually(lambda: table.look().hand)
    return table


def moves(table, most=999):
    """What the computer would do, for whoever is to move."""
    while (look := table.look()).live and (most := most - 1) >= 0:
        yield look._hand.computer_move(look.view().seats, Random(look.length), True)


def test_a_hand_is_played_by_taps_and_its_shuffle_is_checked(ann, club):
    table = deal(ann, club, "femkort", 2)
    for move in moves(table):
        ann.settle(club)
        if move.seat:
            table.play(move.line(NAMES))
            continue
        before = club.position
        ann.tap(f'.hand [data-key="{move.card}"]')
        ann.tap(".actions .action")
        eventually(lambda before=before: club.position > before)
    ann.find(".verdict.fair")
    ann.open(ann.run("return location.href"))
    ann.settle(club)
    assert ann.text(".seat.me .stack") == str(club.status().players["Ann"].stack)
    for tab in range(ann.run("return document.querySelectorAll('nav button').length"), 0, -1):
        ann.tap(f"nav button:nth-of-type({tab})")
        ann.find(f'nav button:nth-of-type({tab})[aria-pressed="true"]')
        ann.check()


@pytest.mark.parametrize("game", ONE_PER_FAMILY)
def test_every_game_is_drawn_as_it_is_played(ann, club, game):
    table = deal(ann, club, game, 2 if game == "trash" else 4)
    for move in moves(table, 25):
        table.play(move.line(NAMES))
        ann.settle(club)
    assert ann.text(".seat.me .stack") == str(club.status().players["Ann"].stack)


def test_the_television_and_the_page_to_share(webkit, server, club, casekeeper, tmp_path):
    table = club.open_table("femkort", NAMES[:4])
    table.deal()
    webkit.open(server.url.replace("/?", "/tv?"))
    for move in moves(table):
        table.play(move.line(NAMES))
    assert "Ben" in webkit.text(f'[data-position="{club.position}"] .seats')
    assert webkit.run("return errors") == []
    casekeeper(f"report {tmp_path / 'page.html'}")
    webkit.open(f"{(tmp_path / 'page.html').as_uri()}#hand-1")
    webkit.tap('#hand-1 [aria-label="Next"]')
    assert "Step 2 of" in webkit.text("#hand-1 .told")
    webkit.check()
