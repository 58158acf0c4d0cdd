"""Generated sheets: anything at all is read or refused, and honest ones give their figures."""

import csv
import datetime
import io
from collections import Counter
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from games.core.errors import Refusal
from ledger import Book, ImportOptions
from ledger.exchange.sheets import date_cells, headings
from ledger.exchange.sheets.sheet import Sheet
from tests.characters import ANY

NAMES = ["Ann", "Bartholomew", "Cy", "Zoë", "O'Neil", "Smith, Jo", 'Al "Ace" Po', "李雷"]
POKERNOW = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net"
FORMS = {
    "%Y-%m-%d": None,
    "%Y/%m/%d %H:%M": None,
    "%d %b %Y": None,
    "%A, %B %d, %Y": None,
    "%Y年%m月%d日": None,
    "%d.%m.%Y": "dmy",
    "%d/%m/%y": "dmy",
    "%m/%d/%Y %I:%M %p": "mdy",
    "%y-%m-%d": "ymd",
}
HEADERS = [
    "Date,Name,Net",
    "Date,Name,Buy-in,Cash-out",
    "Session,Date,Name,Surname,Buy-in,Rebuys,Payout,Final stack,Net",
    "Name,Buy-ins,Rebuy count,Winnings,Lost",
    "Night,Date,Player,Bought,Cashed,Net,Currency,Chip value,Chips bought,Chips cashed",
    "Player,2025-01-03,3/2/2025,Total",
    "Player,Dec 13,Feb 29,Jan 24",
    "Date,Ann,Cy,Zoë",
    POKERNOW,
]
FIGURES = ["0", "1", "2", "20", "-20", "(5)", "1,200", "0.005", "€7,50", "1e15", "1e-99", "-", ""]
DAYS = ["2025-01-03", "3/2/2025", "29 Feb", "00-00-00", "45000", "00000000", "2025-01-03T20:00:00Z"]
DAYS += ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1/2/0000"]
WORDS = [*NAMES, "Total", "Name", "box", "420", "n/a", "XXX", "EUR", "\u200b", "'", "²", "x" * 70]

days = st.dates(datetime.date(1970, 1, 2), datetime.date(2068, 12, 31))
scraps = st.lists(
    st.sampled_from([*"0123456789/-.,: (T", "12", "31", "2024", "feb", "pm", "٣", "²", "年"]),
    max_size=10,
).map("".join)
figures = st.sampled_from(FIGURES)
cells = st.sampled_from(FIGURES + DAYS + WORDS) | scraps | st.text(ANY, max_size=8)
options = st.builds(
    ImportOptions,
    unit=st.sampled_from([Decimal("0.01"), None, Decimal("0.000000001"), Decimal(999999999)]),
    date=st.none() | days,
    date_order=st.sampled_from(["dmy", "mdy", "ymd", None]),
    year=st.sampled_from([2024, 2199, None]),
    decimal=st.sampled_from(["point", "comma", None]),
    rebuys=st.sampled_from([None, "money", "count", "included"]),
    stake=st.sampled_from([None, None, None, Decimal(20), Decimal(999999999)]),
    repeats=st.sampled_from(["keep", "drop", None]),
    accept=st.sampled_from([("totals", "sums", "dates"), ()]),
    owed=st.booleans(),
)


@pytest.fixture(scope="module")
def bring(tmp_path_factory):
    file = tmp_path_factory.mktemp("generated") / "sheet.csv"

    def bring(content, options, separator=",", encoding="utf-8"):
        if not isinstance(content, bytes):
            csv.writer(text := io.StringIO(), delimiter=separator).writerows(content)
            content = text.getvalue().encode(encoding, "replace")
        file.write_bytes(content)
        with Book(":memory:", create=True) as book:
            done = book.import_files([file], options)
            assert book.audit(chips_only=True).problems == []
            assert book.settle().box == 0
        return done

    return bring


def nets(done):
    return {name: player.net for name, player in done.players.items()}


def read_dates(texts, options):
    sheet = Sheet("sheet.csv", [texts], options=options)
    found = date_cells.read_dates(sheet, [(0, n) for n in range(len(texts))])
    if sheet.refusals:
        raise sheet.refusals[0]
    return [found[text] for text in texts]


@given(st.lists(days, min_size=1), st.sampled_from(list(FORMS)), st.booleans())
def test_dates_read_back_or_are_asked_about(written, form, told):
    order = FORMS[form] if told else None
    try:
        found = read_dates([day.strftime(form) for day in written], ImportOptions(date_order=order))
    except Refusal:
        assert FORMS[form] and not told
    else:
        assert found == written


@given(st.lists(scraps | st.sampled_from(DAYS) | st.text(ANY), max_size=3), options)
@example(["Dec 13", "Jan 24"], ImportOptions(year=2199))
def test_any_text_is_a_likely_date_or_is_refused(texts, options):
    for text in texts:
        assert date_cells.is_day(text) or not date_cells.is_date(text)
        assert date_cells.is_date(text) or not date_cells.whole_date(text)
        assert isinstance(date_cells.time_in(text), datetime.time)
    with suppress(Refusal):
        assert all(1900 < day.year < 2200 for day in read_dates(texts, options))


@given(
    st.sampled_from([("buy in", "buy-in"), ("final stack", "cash-out"), ("profit loss", "net")]),
    st.sampled_from(["", " ", "-", "_", " / ", "\n"]),
    st.sampled_from([str.upper, str.title, str.lower]),
    st.sampled_from(["", ":", " ($)", " (EUR)", " in euros", " £"]),
)
def test_a_heading_is_known_however_it_is_spelt(known, joint, case, unit):
    assert headings.role_of(case(known[0].replace(" ", joint)) + unit)[0] == known[1]


@given(st.text(ANY) | st.lists(st.sampled_from([*WORDS, "net", "(", ")", "%", "?"])).map(" ".join))
def test_any_text_can_be_judged_as_a_heading(text):
    assert headings.role_of(text) in (None, headings.likely_role(text))
    assert headings.is_summary(text) or not headings.is_total(text)


@st.composite
def seasons(draw):
    """For each date, everyone's buy-in and cash-out in cents. Each night adds up."""
    season = {}
    for day in sorted(draw(st.sets(days, min_size=2, max_size=4))):
        names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
        bought = [draw(st.integers(3_000, 500_000)) for _ in names]
        won = [draw(st.integers(1, 600)) for _ in names[1:]]
        won.insert(0, -sum(won))
        season[day] = {name: (n, n + w) for name, n, w in zip(names, bought, won, strict=True)}
    return season


def by_rows(season, day, money):
    yield "Date", "Player", "Buy-in", "Cash-out"
    for date, night in season.items():
        yield from ((day(date), name, money(a), money(b)) for name, (a, b) in night.items())


def by_rows_with_totals(season, day, money):
    yield from [("Friday game",), (), ("Who", "When", "In", "Out", "Profit")]
    for date, night in season.items():
        for name, (a, b) in night.items():
            yield name, day(date), money(a), money(b), money(b - a)
        total = money(sum(a for a, _ in night.values()))
        yield "", day(date), total, total, money(0)


def nights_down(season, day, money):
    yield "Date", *NAMES
    for date, night in season.items():
        yield day(date), *(money(night[n][1] - night[n][0]) if n in night else "" for n in NAMES)


def players_down(season, day, money):
    return zip(*nights_down(season, day, money), strict=True)


@pytest.mark.parametrize("layout", [by_rows, by_rows_with_totals, nights_down, players_down])
@given(
    seasons(),
    st.sampled_from(list(FORMS)),
    st.sampled_from(["{:.2f}", "{:+,.2f}", "${:,.2f}"]),
    st.sampled_from([",.", ".,"]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@pytest.mark.long
def test_a_season_reads_back(bring, layout, season, form, amount, marks, separator, encoding):
    def money(cents):
        return amount.format(Decimal(cents) / 100).translate(str.maketrans(",.", marks))

    rows = layout(season, lambda day: day.strftime(form), money)
    # Made-up seasons span a century, and their nets may drift as running totals do.
    figures = "nets" if layout in (nights_down, players_down) else None
    options = ImportOptions(date_order=FORMS[form], accept=("dates", "totals"), figures=figures)
    done = bring(rows, options, separator, encoding)
    expected = Counter()
    for night in season.values():
        expected.update({name: b - a for name, (a, b) in night.items()})
    assert nets(done) == dict(expected)
    assert [(night.date, night.difference) for night in done.nights] == [(d, 0) for d in season]


chips = st.integers(0, 10**6)


@given(st.lists(st.tuples(st.sampled_from(NAMES), chips, chips, st.booleans()), min_size=1), days)
def test_a_pokernow_ledger_reads_back(bring, sittings, day):
    rows, expected = [POKERNOW.split(",")], Counter()
    for name, bought, left, seated in sittings:
        start, end = f"{day}T19:00:00.000Z", "" if seated else f"{day}T23:00:00.000Z"
        out = ("", left) if seated else (left, 0)
        rows.append([name, f"id{NAMES.index(name)}", start, end, bought, *out, left - bought])
        expected[name] += left - bought
    assert nets(bring(rows, ImportOptions(unit=Decimal("0.01"), repeats="keep"))) == dict(expected)


@st.composite
def untidy_sheets(draw):
    """Cells that mostly suit their headings, so that reading gets past the first row."""
    header = draw(st.sampled_from(HEADERS)).split(",")
    usual = []
    for heading in header:
        named = heading in ("Name", "Player", "Surname", "player_nickname", "player_id")
        dated = heading == "Date" or heading.endswith("_at")
        usual.append(st.sampled_from(NAMES if named else DAYS[:2] if dated else FIGURES))
    rows = [header, *map(list, draw(st.lists(st.tuples(*usual), min_size=1, max_size=5)))]
    for _ in range(draw(st.integers(0, 3))):
        row = rows[draw(st.integers(0, len(rows) - 1))]
        column = draw(st.integers(0, len(header)))
        row[column : column + draw(st.sampled_from([1, 1, 1, 0, 99]))] = [draw(cells)]
    return rows


@given(untidy_sheets() | st.lists(st.lists(cells, max_size=5), max_size=5) | st.binary(), options)
@example(
    [POKERNOW.split(","), ["Ann", "id", DAYS[-2], "", "5", "5", "0", "0"]],
    ImportOptions(unit=Decimal(1)),
)
def test_any_file_is_imported_whole_or_refused(bring, content, options):
    with suppress(Refusal):
        done = bring(content, options)
        assert sum(nets(done).values()) == -sum(night.difference for night in done.nights)
