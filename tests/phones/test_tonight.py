"""A night with no table, in browsers; and the page that checks the book."""

import io
import json
from hashlib import sha256

from cli.web.assets import checker_page
from ledger import Book, Currency
from tests.phones.clients import NAMES, eventually


def press(screen, *labels):
    for label in labels:
        screen.tap(screen.page.get_by_role("button", name=label, exact=True))


def test_a_night_is_followed_and_settled_from_phones(club, screen, server, casekeeper):
    ann = screen(casekeeper("serve --host-link --json").json["url"], "Ann")
    ben = screen(server.url, "Ben")
    assert "host" not in ann.page.url

    def shows(phone, selector, text):
        eventually(phone.page.locator(selector, has_text=text).count)

    press(ben, "Ask for chips", "5", "0", "On credit")
    press(ann, "Agree")
    shows(ben, ".player.me", "In for 150 (100 + 50)")
    press(ben, "Give my count", "0", "Send to the host")
    press(ann, "Agree")
    shows(ann, ".player", "−$15.00")
    ann.tap('[data-line="player Cy"]')
    press(ann, "Cash out", "2", "5", "0", "Cash out")
    shows(ann, ".player", "+$15.00")
    press(ann, "Close the night")
    ann.tap(".question .main")
    shows(ann, "#toast", "Not yet counted: Ann, Dee")
    for name in "Ann", *NAMES[3:]:
        club.count(name, 100)
    press(ann, "Close the night")
    ann.tap(".question .main")
    shows(ben, ".payment.own", "You pay Cy")
    club.set_pay_to("Cy", "https://pay.example/cy/{amount}")
    ben.wait_for('a[href="https://pay.example/cy/15.00"]')
    press(ben, "I have paid", "Yes, tell the host")
    press(ann, "Agree")
    shows(ben, ".square", "Everyone is square")
    press(ben, "Chips")
    shows(ben, ".step", "Paid to Cy")
    assert ben.page.locator(".step .gain").all_inner_texts() == ["−$15.00", "+$15.00"]
    assert not any(club.settle().balances.values())


def test_the_television_shows_the_night_until_a_hand_is_dealt(club, screen, server):
    table = club.open_table("femkort", ["Ann", "Ben"])
    television = screen(server.url.replace("/?", "/tv?"))
    television.wait_for(".tonight .player")
    table.deal()
    television.wait_for(".felt .seat")


def exported(book):
    book.export("jsonl", out := io.StringIO())
    return [json.loads(line) for line in out.getvalue().splitlines()]


def rechained(events):
    """What a host who knows the format would make of changed events."""
    last, envelope = "0" * 64, "position transaction command stream version topic time digest"
    for event in map(dict, events):
        if event["body"]:
            event["digest"] = sha256(event["body"].encode()).hexdigest()
        fields = [last, *(str(event[key]) for key in envelope.split())]
        event["hash"] = last = sha256("\n".join(fields).encode()).hexdigest()
        yield event


def test_the_kept_page_checks_an_export_by_itself(handset, tmp_path):
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Bén <b>", "Bne"], chip=10)
        book.buy_in(None)
        book.give("Bén <b>", "Ann", 45)
        book.give("Bne", "Ann", 5)
        book.close_night()
        receipt = book.receipt()
        book.merge("Bne", "Bén <b>")
        book.pay("Bén <b>", "Ann", 120)
        book.open_night()
        book.buy_in(["Ann", "Bén <b>"], cash=True)
        book.open_table("femkort").deal()
        events, owed = exported(book), book.settle().balances["Bén <b>"]
    assert owed == -380 and any(event["body"] is None for event in events)
    (kept := tmp_path / "check.html").write_text(checker_page(), "utf-8")
    page = handset(0)
    page.goto(kept.as_uri())

    message = f"Keep this:\n{receipt[:20]}\n{receipt[20:].upper()} bye"

    def verdict(events, pasted=message):
        text = events if isinstance(events, str) else "\r\n".join(map(json.dumps, events))
        file = {"name": "book.jsonl", "mimeType": "text/plain", "buffer": text.encode("utf-8-sig")}
        page.set_input_files("#file", file)
        page.fill("#receipt", pasted)
        return page.inner_text(".verdict")

    assert "agrees with your receipt" in verdict(events)
    page.select_option("select", label="Bén <b>")
    assert page.inner_text(".balance") == "You owe 3.80 USD"
    assert "paste a receipt" in verdict(events, "")
    assert "garbled" in verdict(events, receipt[:-1] + "z")
    at = next(n for n, event in enumerate(events) if event["topic"] == "book.money-moved/1")

    def changed(**fields):
        return [*events[:at], events[at] | fields, *events[at + 1 :]]

    cheaper = changed(body=events[at]["body"].replace("1000", "100"))
    for forged, says in [
        (cheaper, f"Event {at + 1} was changed"),
        (changed(time="2020-01-01T00:00:00.000+00:00"), f"Event {at + 1} was changed"),
        (changed(body=None), "blanked out"),
        (events[:at] + events[at + 1 :], "is missing"),
        (events[:at], "ends before your receipt"),
        (list(rechained(cheaper)), "rewritten"),
        ("Night,Date,Player", "not an export"),
    ]:
        found = verdict(forged)
        assert "Do not trust" in found and says in found
        assert not page.locator(".balance").count()


def test_the_kept_page_knows_each_currencys_smallest_unit():
    for name, places in ("WHOLE", 0), ("THOUSANDTHS", 3):
        codes = checker_page().partition(f'const {name} = "')[2].partition('"')[0].split()
        letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        every = (a + b + c for a in letters for b in letters for c in letters)
        assert codes == [code for code in every if Currency(code).places == places]
