import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from cli.web import connections, guards, shuffling, views
from cli.web.addresses import Address
from cli.web.server import Server
from tests.phones.clients import NAMES, PATIENCE, Phone, Screen

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Each reading of the clock is a second on, so quick taps are never taken for a double tap.
UNHURRIED = "{ let now = Date.now(); Date.now = () => (now += window.hurried ? 0 : 1000); }"


@pytest.fixture
def place(tmp_path):
    """In memory where the system allows, since thousands of moves would each wait for the disk."""
    with TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else tmp_path) as folder:
        yield str(Path(folder, "book.db"))


@pytest.fixture
def club(book):
    book.open_night(NAMES, chip=10)
    book.buy_in(None)
    return book


@pytest.fixture
def server(club, place, monkeypatch):
    """Patient with slow phones, and with tests that play faster than people can."""
    monkeypatch.setattr(shuffling, "PATIENCE", 20)
    monkeypatch.setattr(views, "PAUSE", 0)
    monkeypatch.setattr(connections, "POLL", 0.01)
    monkeypatch.setattr(guards, "REQUESTS", (10**6, 10**6))
    server = Server(place, Address(), 0)
    yield server
    server.stop()


@pytest.fixture
def phone(server):
    made = []

    def phone(*arguments, **options):
        made.append(Phone(server.url, *arguments, **options))
        return made[-1]

    yield phone
    server.stop()
    for each in made:
        each.line.join()
        each.http.close()


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    if not found:
        pytest.skip("The phones' browser tests need Chromium on PATH, and there is none.")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=found, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def handset(browser):
    """Numbered pages, each in a context of its own. They are slow to make, so tests share them."""

    @cache
    def handset(_number):
        context = browser.new_context(
            viewport={"width": 360, "height": 640},
            # Laid out as on a phone, with few pixels to paint.
            device_scale_factor=0.25,
            has_touch=True,
            reduced_motion="reduce",
        )
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(UNHURRIED)
        return context.new_page()

    return handset


@pytest.fixture
def screen(handset):
    made = []

    def screen(url, name=None):
        made.append(Screen(handset(len(made)), url, name))
        return made[-1]

    yield screen
    for each in made:
        each.put_away()
    assert not [error for each in made for error in each.errors]
