"""Two phones tap fixed places a moment apart, on a quick link and a slow one, in real time.

Run it as `python -m scripts.taps`. It needs Chromium and Playwright, and fails if any tap did
what it did not mean.
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from cli.web.addresses import Address
from cli.web.server import Server
from ledger import Book
from tests.phones.clients import NAMES, Screen
from tests.phones.conftest import FLAGS

# Milliseconds between the taps, and that the link takes each way.
GAPS, DELAYS = (50, 150, 250, 400), (0, 250)
SLOW_LINK = """{
    const quick = window.fetch, wait = () => new Promise((go) => setTimeout(go, window.delay));
    window.fetch = async (...request) => {
        await wait();
        const answer = await quick(...request);
        const transform = (part, onward) => wait().then(() => onward.enqueue(part));
        return new Response(answer.body.pipeThrough(new TransformStream({ transform })), answer);
    };
}"""
PLACE = """(node) => {
    const box = node.getBoundingClientRect();
    return { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
}"""
TAP = """([place, when]) => {
    const tap = new MouseEvent("click", { ...place, bubbles: true, detail: 1 });
    const touch = () => document.elementFromPoint(place.clientX, place.clientY).dispatchEvent(tap);
    setTimeout(touch, when - Date.now());
}"""


def tap_in_turn(gap, *taps):
    """Tap where these things lie now, whatever lies there by then, and wait for the outcome."""
    time.sleep(1.5)
    places = [(screen, screen.page.locator(what).first.evaluate(PLACE)) for screen, what in taps]
    start = time.time() * 1000 + 400
    for number, (screen, place) in enumerate(places):
        screen.page.evaluate("document.getElementById('toast').textContent = ''")
        screen.page.evaluate(TAP, [place, start + number * gap])
    time.sleep(1.2 + len(taps) * (gap / 1000 + 0.4))


def one_card(table, ann, ben, gap):
    card = table.look().view().state.grid[0]
    hands = [table.look().view(seat).hand(seat) for seat in (0, 1)]
    for screen, hand in zip((ann, ben), hands, strict=True):
        screen.tap(f'.hand [data-key="{hand[0]}"]')
    tap_in_turn(gap, (ann, f'[data-spot="{card}"]'), (ben, f'[data-spot="{card}"]'))
    losers = [s for s in (0, 1) if table.look().view(s).hand(s) == hands[s]]
    return len(losers) == 1 and "Too late" in (ann, ben)[losers[0]].text("#toast")


def done_twice(table, ann, ben, gap):
    tap_in_turn(gap, (ann, '[data-line="done"]'), (ann, '[data-line="done"]'))
    return table.look().live and table.look().view().state.done == (0,)


def two_turns(table, ann, ben, gap):
    tap_in_turn(gap, (ann, '[data-line="turn"]'), (ben, '[data-line="turn"]'))
    return table.look().view().state.turns == 1


def four_bets(table, ann, ben, gap):
    tap_in_turn(gap, *((ann, f'[data-spot="{rank}"]') for rank in "2345"))
    return [bet.spot for bet in table.look().view().state.bets] == list("2345")


TRIALS = {"kemps": (one_card, done_twice), "faro": (two_turns, four_bets)}


def sweep(book, screens):
    for game, trials in TRIALS.items():
        table = book.open_table(game, NAMES[:4], dealer=NAMES[3])
        for trial in trials:
            for delay in DELAYS:
                outcomes = []
                for gap in GAPS:
                    table.deal()
                    for screen in screens:
                        screen.page.evaluate(f"window.delay = {delay}")
                        screen.settle(book)
                    time.sleep(0.7)
                    outcomes.append(trial(table, *screens, gap))
                    if table.look().live:
                        table.play("misdeal")
                print(f"{trial.__name__:12} link {delay:3} ms: {sum(outcomes)} of {len(GAPS)}")
                yield all(outcomes)
        for name in NAMES[:4]:
            table.leave(name)


def main():
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        place = str(Path(folder, "book.db"))
        with Book(place, create=True) as book:
            book.open_night(NAMES[:4], chip=10)
            book.buy_in(None)
            server = Server(place, Address(), 0)
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
            screens = []
            for name in NAMES[:2]:
                context = browser.new_context(viewport={"width": 360, "height": 640})
                context.add_init_script(SLOW_LINK)
                screens.append(screen := Screen(context.new_page(), server.url))
                for target in (f'button:has-text("{name}")', '[data-line="sit"]'):
                    screen.wait_for(target)
                    time.sleep(1)
                    screen.tap(target)
                screen.wait_for("nav")
            outcomes = list(sweep(book, screens))
            server.stop()
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
