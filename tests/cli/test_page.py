import re
import shutil

import pytest

from cli.web.page import document
from games.catalogue import ONE_PER_FAMILY
from games.core.cards import show

NASTY = "</script><img src=x onerror=alert(1)>"
NAMES = ["Ann", NASTY, "Åsa & Co", "W" * 60]


def play(book, game, names):
    table = book.open_table(game, names, bots=names, seed=game)
    with book.transaction():
        hand = table.deal()
        while table.play_computer(quick=True):
            pass
    return hand


@pytest.fixture
def report(casekeeper, tmp_path):
    def report(options=""):
        file = tmp_path / "document.html"
        said = casekeeper(f"report {options} {file} --json").json
        return said, file.read_text("utf-8")

    return report


@pytest.mark.both_stores
def test_a_page_has_results_payments_corrections_and_the_receipt(night, report):
    night.fix(night.buy_in("Ben", 200).entries[0], 20, "a <b>slip</b>")
    hand = night.open_table("femkort", real=True, rules={"ante": 5}).play("winner Ann")
    night.close_night(as_booked=True)
    night.award_hand(hand, ["Cy"], "revoke")
    for options in ("", "--night 1"):
        said, html = report(options)
        text = re.sub("<[^>]*>", "", html)
        assert said["hands"] == [1]
        for part in ("+$1.00", "Ann pays Cy$0.50", "a &lt;b&gt;slip", "awarded to Cy: revoke"):
            assert part in text
        assert night.receipt() in text
        assert html.count("<polyline") == 3
        assert "Only the result was recorded" in text


def test_a_live_hand_is_left_out(night, report, casekeeper, tmp_path):
    table = night.open_table("femkort", real=False)
    table.deal()
    said, html = report()
    assert said["hands"] == []
    assert "Hand 1 is still in play" in html
    held = [card for seat in range(3) for card in table.look().view(seat).hand(seat)]
    assert len(held) == 15
    # The code is the same for every book, and its comments name cards as examples.
    html = re.sub(r"(?s)<(style|script)(?! type=.application/json)[^>]*>.*?</\1>", "", html)
    assert not [card for card in held if show(card) in html or re.search(rf"\b{card}\b", html)]
    file = tmp_path / "hand.html"
    assert "still in play" in casekeeper(f"report --hand 1 {file}", code=1).err
    assert not file.exists()


def test_a_long_season_keeps_ruled_and_late_hands(night, report, monkeypatch):
    monkeypatch.setattr(document, "MOST_HANDS", 2)
    table = night.open_table("femkort", real=True)
    for _ in range(4):
        table.play("winner Ann")
    night.void_hand(1, "short pack")
    said, html = report()
    assert (said["hands"], said["left_out"]) == ([1, 4], 2)
    assert "leaves out 2 earlier hands" in html
    assert re.findall('id="(hand-.)"', report("--hand 2")[1]) == ["hand-2"]


def test_a_name_written_from_the_right_cannot_turn_a_sentence(night, report):
    night.rename("Ann", "דוד לוי")
    night.give("Ben", "דוד לוי", 15)
    assert "Ben gives <bdi>דוד לוי</bdi> 15 chips" in report("--night 1")[1]


def test_a_book_with_no_play_has_a_page(book, report):
    assert "Nobody has played yet" in report()[1]


@pytest.mark.long
def test_every_game_replays_in_a_browser_at_phone_width(book, report, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("no Chromium on the PATH, so the page is not tried in a browser")
    playwright = pytest.importorskip("playwright.sync_api")
    for games in (ONE_PER_FAMILY[:1], ONE_PER_FAMILY[1:]):
        book.open_night(NAMES, chip=10, buy_in=500)
        book.buy_in(None)
        for game in games:
            play(book, game, NAMES[:2] if game == "trash" else NAMES)
        book.close_night(pot="split")
    book.rule_chips(1, "Ann", NASTY, 1, "peeked")
    report()
    url, requests, errors = (tmp_path / "document.html").as_uri(), [], []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": 360, "height": 740})
        tab.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(f"{url}#hand-1")
        steps, hand = book.replay(1).steps, tab.locator("#hand-1")
        assert hand.locator(".seat .card").count() == 20
        hand.get_by_label("Next").click()
        assert " ".join(steps[1].told) in hand.locator(".told").inner_text()
        tab.keyboard.press("ArrowLeft")
        assert f"Step 1 of {len(steps)}" in hand.locator(".told").inner_text()
        for _ in range(2):
            hand.locator("> summary").click()
            tab.get_by_role("link", name="Replay").click()
            assert hand.locator(".told").is_visible()
        tab.evaluate("document.activeElement.blur()")
        tab.keyboard.press("ArrowRight")
        assert f"Step 2 of {len(steps)}" in hand.locator(".told").inner_text()
        for number in range(1, len(ONE_PER_FAMILY) + 1):
            tab.goto(f"{url}#hand-{number}")
            widest = tab.locator(f"#hand-{number} input").evaluate(
                """slider => Math.max(...Array.from({length: +slider.max + 1}, (_, step) => {
                    slider.value = step;
                    slider.dispatchEvent(new Event("input"));
                    return document.documentElement.scrollWidth;
                }))"""
            )
            assert widest == 360
            stacks = tab.locator(f"#hand-{number} .stack").all_inner_texts()
            deal = book.replay(number).steps[-1].deal
            assert [int(text.split()[0]) for text in stacks] == [
                deal.stack(seat) for seat in range(len(deal.names))
            ]
        assert hand.locator(".seat bdi").all_inner_texts() == NAMES
        assert tab.locator("img").count() == 0
        browser.close()
    assert (set(requests), errors) == ({url}, [])
