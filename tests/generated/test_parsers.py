"""Generated input for the parsers of what a host types. Each reads back what was written, and
meets anything else with a refusal that has words, never with a crash."""

import unicodedata
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

import click
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cli.commands import arguments
from cli.terminal.console.lines import as_word, split
from games.core.errors import Refusal
from games.core.names import clean_name, name_key, printable, quoted, visible
from games.core.words import find_seat, split_outside_quotes
from ledger import Book
from ledger.amounts import SIGNS, parse_amount
from ledger.audit.receipts import Receipt, read_receipts
from ledger.money import MOST_MONEY, Ambiguous, Currency
from tests.characters import ANY

CURRENCIES = st.sampled_from(["USD", "EUR", "GBP", "SEK", "CHF", "JPY", "KWD"]).map(Currency)


def jumble(*pieces):
    """Text made of a parser's own words, with some of any other kind among them."""
    piece = st.sampled_from(pieces)
    return st.lists(st.one_of(piece, piece, piece, st.text(ANY, max_size=2)), max_size=9).map(
        "".join
    )


AMOUNTS = jumble(*"0159.,-+ ()'e$€−²٣", "000", "9" * 30, "kr", "USD", "red", "\n")
NAMES = jumble("Ann", "box", *' "“”,:=#12.\u200e\u200d\u0301ßİ\t')


@given(CURRENCIES, st.integers(-MOST_MONEY, MOST_MONEY))
def test_money_is_read_as_it_is_shown(currency, amount):
    for text in (currency.show(amount), currency.show(amount, True), currency.plain(amount)):
        try:
            assert currency.read(text) == amount
        except Ambiguous as unclear:
            assert currency.places == 3 and amount in map(currency.read, unclear.readings)


@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "’.", "\xa0,"]))
def test_money_is_read_with_any_countrys_marks(cents, marks):
    text = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert Currency("EUR").read(f"{text} €") == cents


@given(CURRENCIES, st.sampled_from([*SIGNS, "USD", "eur", "XYZ"]), st.booleans())
def test_a_sign_or_code_is_taken_only_in_its_own_currency(currency, mark, first):
    assume(currency.code not in SIGNS.get(mark, mark.upper()))
    with pytest.raises(Refusal, match=f"kept in {currency.code}"):
        currency.read(f"{mark}5" if first else f"5 {mark}")


@given(CURRENCIES, AMOUNTS, st.sampled_from([0, 1, 25]))
def test_any_text_is_money_or_chips_or_refused(currency, text, value):
    Currency.of_amount(text)
    with suppress(Refusal):
        amount = currency.read(text)
        assert type(amount) is int and abs(amount) <= MOST_MONEY
        assert amount == parse_amount(text).value * 10**currency.places
    with suppress(Refusal):
        chips = currency.read_chips(text, value)
        if currency.is_money(text):
            assert chips * value == currency.read(text)
        else:
            assert chips == int(text.replace(",", ""))


@given(st.integers(0, 10**9), st.integers(1, 100))
def test_chips_are_read_as_a_number_or_as_their_worth(chips, value):
    dollars = Currency("USD")
    for text in (str(chips), f"{chips:,}", dollars.show(chips * value)):
        assert dollars.read_chips(text, value) == chips


@given(jumble("red", "Blue", *"013 ,=+:²", "9" * 13))
def test_any_text_is_a_count_by_colour_or_refused(text):
    with suppress(click.UsageError):
        numbers = [number for _, number in arguments.pairs(text, "3 red")]
        assert len(numbers) == len("".join(c if c.isdecimal() else " " for c in text).split())


@given(NAMES, st.sampled_from("\u200e\u200b\u200d\u2060\ufe0f\xad"), st.integers(0, 9))
def test_a_name_is_refused_or_found_again_however_it_is_typed(text, mark, place):
    try:
        name = visible(clean_name(text))
    except Refusal:
        return
    assert visible(clean_name(name)) == name == printable(name)
    assume(name_key(name) != "zed")
    marked = name[:place] + mark + name[place:]
    for spelling in (text, name, marked, unicodedata.normalize("NFD", name)):
        assert name_key(spelling) == name_key(name)
    written = split_outside_quotes(f"{quoted(name)}, Zed", ",")
    assert [find_seat(part, ["Zed", name]) for part in written] == [1, 0]


@pytest.fixture(scope="module")
def begun():
    with Book(":memory:", create=True) as book:
        yield book


@given(st.datetimes(), st.sampled_from(["", "Z", "+14:00", "-12:00"]))
def test_any_time_is_before_the_book_or_in_it(begun, when, zone):
    moment = arguments.event_or_time(f"{when.isoformat(' ', 'minutes')}{zone}")
    assert moment.replace(tzinfo=None) == when.replace(second=0, microsecond=0)
    assume(abs(when - datetime.now()).days > 2)
    if when > datetime.now():
        assert begun.at(moment).position == begun.position
    else:
        with pytest.raises(Refusal, match="had not been started"):
            begun.at(moment)


@given(jumble("0001", "9999", "2025", "-01", "-12", "-31", "24", "00", *":T +Z.W1²٣", "today"))
def test_any_text_is_a_time_or_refused(begun, text):
    with suppress(click.UsageError):
        assert arguments.day(text).year
    with suppress(click.UsageError, Refusal):
        assert begun.at(arguments.event_or_time(text)).position == begun.position


def hexadecimal(size):
    return st.binary(min_size=size, max_size=size).map(bytes.hex)


RECEIPTS = st.builds(Receipt, hexadecimal(8), st.integers(1, 10**9), hexadecimal(16))


@given(RECEIPTS, st.text(ANY), st.text(ANY), st.integers(0, 60), st.sampled_from("\n \u200b*\xad"))
def test_a_receipt_is_found_whatever_a_chat_did_to_it(receipt, before, after, place, stray):
    line = str(receipt)
    line = (line[:place] + stray + line[place:]).upper().replace("-", "–")
    assert receipt in read_receipts(f"{before} {line} {after}")


@given(RECEIPTS, st.integers(0, 56))
def test_a_receipt_that_lost_a_character_is_garbled(receipt, place):
    line = str(receipt)
    assert read_receipts(line[:place] + line[place + 1 :]) == [None]


@given(jumble("ann", "host", ":5432", *"@/?&=%:[], \0", "%40", "%ff", "port=", "sslmode="))
def test_any_address_is_read_or_refused_without_its_password(rest):
    address = pytest.importorskip("ledger.store.address")
    for url in (f"postgresql://ann:hunter2{rest}@host/club", f"postgresql://ann:hunter2@{rest}"):
        try:
            told = address.shown(address.settings(url))
        except Refusal as refusal:
            told = str(refusal)
        assert "hunter2" not in told


LINES = jumble("buy-in", "Ann", "--note=", "casekeeper", *" \"'“”#\\\t\n")


@given(st.lists(LINES.filter(bool), max_size=4))
def test_words_are_read_back_from_a_console_line(words):
    assert split(" ".join(["give", *map(as_word, words)])) == ["give", *words]


@given(LINES)
def test_any_console_line_is_split_or_refused(line):
    unfinished = split(line, unfinished=True)
    with suppress(Refusal):
        assert split(line) == unfinished
