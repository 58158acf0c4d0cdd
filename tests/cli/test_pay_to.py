"""How people like to be paid."""

import io
import itertools
import shutil
from pathlib import Path

import pytest
from msgspec.structs import astuple

from ledger import Book, Refusal

LINK = "https://pay.example/ann/{amount}"


@pytest.mark.both_stores
def test_it_is_outside_the_chain_and_shown_with_each_payment(casekeeper, night, tmp_path):
    night.give("Ben", "Ann", 45)
    night.close_night()
    receipt = night.receipt()
    casekeeper(f"player pay-to ann '{LINK}'")
    for line in "settle", "settle Ben", "settle --night 1":
        assert "Ben pays Ann $4.50 · https://pay.example/ann/4.50" in casekeeper(line).out
    night.export("jsonl", export := io.StringIO())
    assert night.receipt() == receipt and "pay.example" not in export.getvalue()
    audit = night.audit(chips_only=True)
    assert not audit.problems and not audit.notes
    night.backup(tmp_path / "copy.db")
    with Book.restore(tmp_path / "copy.db", tmp_path / "restored.db") as restored:
        assert restored.ways_to_pay() == {"Ann": LINK}
    assert "erased" in casekeeper("player pay-to Ann --remove").out
    assert casekeeper("player pay-to Ann --json").json == {"name": "Ann", "pay_to": None}


def test_it_follows_renames_and_merges(night):
    night.set_pay_to("Ann", LINK)
    night.rename("Ann", "Anne")
    assert astuple(night.how_to_pay("Anne", 123456)) == (
        "https://pay.example/ann/1234.56",
        "pay.example",
    )
    merged = night.merge("Anne", "Ben").entries[0]
    assert night.ways_to_pay() == {"Ben": LINK}
    night.set_pay_to("Ben", "cash")
    assert astuple(night.how_to_pay("Ben", 1)) == ("cash", None)
    night.void(merged, "two people")
    assert night.ways_to_pay() == {"Anne": LINK, "Ben": "cash"}
    night.merge("Anne", "Ben")
    night.set_pay_to("Ben", "")
    assert night.ways_to_pay() == {}


def test_erasing_leaves_no_trace_in_the_file_or_its_automatic_backups(night, place):
    def traces():
        files = (file for file in Path(place).parent.rglob("*") if file.is_file())
        return sum(b"12-3456" in file.read_bytes() for file in files)

    night.set_pay_to("Ann", "account 12-3456")
    night.keep_backup()
    night.buy_in("Ben")
    night.keep_backup()
    assert traces() == 3
    assert night.set_pay_to("Ann", "") == []
    assert traces() == 0


def test_only_what_is_saved_reaches_the_book_and_its_backups(night, tmp_path):
    def kept():
        with Book.restore(backup, tmp_path / f"{next(copies)}.db") as copy:
            return copy.ways_to_pay()

    copies = itertools.count()
    night.set_pay_to("Ann", "cash")
    backup = night.keep_backup()
    with night.rehearsal():
        night.set_pay_to("Ann", "")
        assert night.ways_to_pay() == {}
    with pytest.raises(Refusal), night.transaction():
        night.set_pay_to("Ben", "cheque")
        night.buy_in("Nobody at all")
    assert night.ways_to_pay() == kept() == {"Ann": "cash"}
    with night.transaction():
        night.set_pay_to("Ben", "gold")
        with night.rehearsal():
            night.set_pay_to("Ann", "beans")
        assert kept() == {"Ann": "cash"}
    assert night.ways_to_pay() == kept() == {"Ann": "cash", "Ben": "gold"}


def test_a_backup_that_cannot_be_changed_is_named(night):
    backup = night.keep_backup()
    backup.write_text("This is no longer a book.")
    assert night.set_pay_to("Ann", "cash") == [backup]


@pytest.mark.parametrize(
    "text",
    [
        "http://pay.example/ann",
        "use venmo://ann",
        "javascript:alert(1)",
        "https://pay.example@other.example/",
        "https://{amount}.example/",
        "https://pay.example/{Amount}",
        "x" * 301,
    ],
)
def test_only_a_plain_https_link_is_taken(casekeeper, night, text):
    casekeeper(f"player pay-to Ann '{text}'", code=1)
    assert night.ways_to_pay() == {}


def test_a_released_book_takes_it_and_audits_clean(tmp_path):
    with Book(shutil.copy(Path(__file__).parents[1] / "books/format-1.db", tmp_path)) as book:
        assert book.ways_to_pay() == {}
        book.set_pay_to(name := book.players()[0].name, "IBAN: DE00 1234")
        assert astuple(book.how_to_pay(name, 5)) == ("IBAN: DE00 1234", None)
        assert not book.audit(chips_only=True).problems
