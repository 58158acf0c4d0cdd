"""Two kinds of phone for the tests: one that speaks HTTP itself, and one in a real browser."""

import json
import secrets
import ssl
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import httpx

from games.core.shuffle import commitment

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hana"]
# Only a test that is failing waits this long.
PATIENCE = 60
# Loading the system's certificates for each client would take longer than the tests do.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_TAP = """([target]) => {
    if (!target || target.matches(':disabled, [aria-disabled="true"]')) return false;
    if (document.querySelector('[aria-busy="true"]')) return false;
    target.scrollIntoView({ block: "nearest" });
    const { left, top } = target.getBoundingClientRect();
    const touched = document.elementFromPoint(left + 9, top + 9);
    const button = target.contains(touched) && touched.closest("button");
    return Boolean(button) && (button.click(), true);
}"""

# Waiting inside the page costs far less than asking it again and again.
_AWAIT = """([selector, patience]) => new Promise((done) => {
    const look = () => document.querySelector(selector) && (watcher.disconnect(), done(true));
    const watcher = new MutationObserver(look);
    watcher.observe(document, { attributes: true, childList: true, subtree: true });
    setTimeout(done, patience, false);
    look();
})"""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


class Phone:
    """Keeps every byte that it is sent. `steps` are those of a shuffle that it answers."""

    def __init__(self, url, name=None, steps=("commit", "reveal")):
        link = urlsplit(url)
        self.name, self.steps = name, steps
        self.heard, self.asked, self.view, self.secret = [], [], None, None
        self.http = httpx.Client(
            base_url=f"http://{link.netloc}",
            headers={"X-Join": link.query.removeprefix("join=")},
            timeout=PATIENCE,
            trust_env=False,
            verify=_NO_TLS,
        )
        if name:
            self.http.headers["X-Seat"] = self.post("seat", name=name).json()["token"]
        self.line = threading.Thread(target=self._listen, daemon=True)
        self.line.start()
        eventually(lambda: self.view)

    def _listen(self):
        with suppress(httpx.TransportError), self.http.stream("GET", "/api/events") as stream:
            for line in stream.iter_lines():
                self.heard.append(line)
                if line.startswith("event: "):
                    kind = line[7:]
                elif line.startswith("data: ") and kind == "view":
                    self.view = json.loads(line[6:])
                elif line.startswith("data: ") and kind == "shuffle":
                    self._take_part(json.loads(line[6:]))

    def _take_part(self, asked):
        self.asked.append(asked)
        if asked["step"] == "commit":
            self.secret = secrets.token_hex(32)
        if asked["step"] in self.steps:
            value = commitment(self.secret) if asked["step"] == "commit" else self.secret
            self.post("shuffle", round=asked["round"], step=asked["step"], value=value)

    def _kept(self, response):
        self.heard.append(f"{response.headers.raw} {response.text}")
        return response

    def get(self, path):
        return self._kept(self.http.get(f"/api/{path}"))

    def post(self, path, **body):
        return self._kept(self.http.post(f"/api/{path}", json=body))

    def table(self, book):
        """Its table, once it has caught up with the book."""
        position = book.position
        eventually(lambda: self.view["position"] >= position)
        return self.view["table"]

    def say(self, line, table, to="move", id=None):
        seen = {key: table[key] for key in ("table", "hand", "moment")}
        return self.post(to, line=line, id=id or secrets.token_hex(8), **seen)


class Screen:
    """A phone in a browser context of its own, which is only ever tapped."""

    def __init__(self, page, url, name=None):
        self.page, self.name, self.errors = page, name, []
        self.touching = False
        self._note = lambda error: self.errors.append(str(error))
        self.page.on("pageerror", self._note)
        self.page.goto(url)
        if name:
            self.tap(self.page.get_by_role("button", name=name, exact=True))
            self.tap('[data-line="sit"]')
            self.wait_for("nav")

    def put_away(self):
        self.page.context.set_offline(False)
        # The page stops listening, so it cannot call on a later test's server.
        self.page.evaluate("window.fetch = () => new Promise(() => {}); localStorage.clear()")
        self.page.remove_listener("pageerror", self._note)

    def tap(self, target):
        """Tap near the top left, which is what shows of an overlapped card. It fails if something
        covers the target. A real touch waits for frames, so the long games do without."""
        target = (self.page.locator(target) if isinstance(target, str) else target).first
        if self.touching:
            target.tap(position={"x": 9, "y": 12})
        else:
            eventually(lambda: target.evaluate_all(_TAP))

    def wait_for(self, selector):
        eventually(self.page.locator(selector).count)

    def settle(self, book):
        ready = f"""[data-position="{book.position}"]:not(.lost):not(:has([aria-busy="true"]))"""
        assert self.page.evaluate(_AWAIT, [ready, PATIENCE * 1000]), "it never caught up"

    def move(self, book, *targets):
        """Tap these in turn, and wait until that is in the book."""
        self.settle(book)
        before = book.position
        for target in targets:
            self.tap(target)
        eventually(lambda: book.position > before)

    def cards(self, where=".hand"):
        cards = self.page.locator(f"{where} .card")
        return cards.evaluate_all("cards => cards.map(card => card.dataset.key)")

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()
