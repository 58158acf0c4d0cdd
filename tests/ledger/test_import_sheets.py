"""Other hosts' ways of writing down one night, in which Ann wins 15 from Max."""

import re
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from games.core.errors import Refusal
from ledger import Book, ImportOptions

SAMPLES = Path(__file__).parents[1] / "imports"
DAY = date(2025, 1, 24)
NIGHT = {"Ann": 1500, "Max": -1500}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding_="utf-8", **options):
        file = text if isinstance(text, Path) else tmp_path / "sheet.csv"
        if isinstance(text, str):
            file.write_bytes(text.replace("@", str(DAY)).replace("|", "\n").encode(encoding_))
        with Book(":memory:", create=True) as book:
            return book.import_files([file], ImportOptions(**options))

    return read


def nets(done):
    return {name: player.net for name, player in done.players.items()}


@pytest.mark.parametrize(
    "text",
    [
        "Who,Session,+/-|Ann,@,+15|Max,@,-15",
        "Session,When,Who,Won/Lost,Running total|1,@,Ann,15,90|1,@,Max,(15),-90",
        "Date,Name,In,Out,Paid,Tip,Net %|@,Ann,20,35,34,1,75%|@,Max,20,5,5,0,-75%",
        "Date,Name,Buy-in ($),Winnings|@,Ann,20,35|@,Max,20,5",
        "Date,Name,Buy-in,Winnings|@,Ann,20,15|@,Max,20,-15",
        "Date,Name,Won,Lost|@,Ann,15,|@,Max,,15",
        "Date,Name,Buy-in,Cash-out|@,Ann,-20,35|@,Max,-20,5",
        "Date,Name,Buy-in,Rebuys,Final stack|@,Ann,20,,35|@,Max,20,20,25",
        "Date,Name,Buy-in,Rebuys,Final stack|@,Ann,20,0,35|@,Max,20,2,45",
        "Date,Name,Buy-in,Rebuys,Final stack|@,Ann,20,0,35|@,Max,60,2,45",
        "Date,Name,Buy-in,Rebuy 1,Rebuy 2,Out|@,Ann,20,,,35|@,Max,20,10,50,65",
        "Date,Name,Buy-in,Rebuys,Total buy-in,Out|@,Ann,20,0,20,35|@,Max,20,1,40,25",
        "Date,Name,Buy-in,# Buy-ins,Out|@,Ann,20,1,35|@,Max,20,3,45",
        "Date,Name,Buy-ins,Cash-out,Profit|@,Ann,1,35,15|@,Max,2,25,-15",
        "Datum;Spieler;Einsatz;Auszahlung|24. Januar 2025;Ann;1.200;1.215,00 €|;Max;20,-;5",
        'Poker,@||Date,Name,Net|"Fri, Jan 24th, 2025 8:00 PM",Ann,15|45681,Max,15-|,Total,0',
        "Date,Name,Net|@,Ann,15|@,Max,-15||Name,Total|Ann,15|Max,-15",
        "Date,Name,In,Out|@,Ann,20,35|@,Max,20,5|@,,40,40",
        "Date,Name,Net,,Name,Net|@,Ann,15,,Max,-99|@,Max,-15,,Ann,99",
        "Season,@|Rank,,@,Games,Average|1,Ann,15,1,15|2,Max,-15,1,-15|,Total,0,,",
        "Date,Name,Net|@,Ann,15|@,Nick,|@,Max,-15|@,Night total,0",
        "Date,Name,Buy-in,Cash?,Stack|@,Ann,20,yes,35|@,Max,20,no,5",
        "Timestamp,Your name,How much did you buy in for?,Cashout amt|@,Ann,20,35|@,Max,20,5",
        "Date,Name,Buy-in (with rebuys),Stack at end,Net (%)|@,Ann,20,35,75|@,Max,20,5,-75",
        "Date,Name,Buy-in,Net,Ending balance|@,Ann,20,15,40|@,Max,20,-15,2",
        "Date,Name,Buy-in,Result,Ending balance|@,Ann,20,15,40|@,Max,20,-15,2",
        "Date,Name,Paid in,Paid out|@,Ann,20,35|@,Max,20,5",
        "Date,Name,Paid in,Paid out,Session profit|@,Ann,20,34,15|@,Max,0,0,-15",
        "Date,Name,Buy-in,Chip count,Payout,Tip|@,Ann,20,35,34,1|@,Max,20,5,-15,0",
        "Date,Name,Buy-in,Final chips,Payout|@,Ann,20,3500,35|@,Max,20,500,5",
        'Date,Name,In,Out|@,Ann,"1,200","1,215"|@,Max,20,5',
        "Player,Game 1 (@),Game 2: 2025-02-07,2025,Last 5|Ann,15,,15,15|Max,-15,,-15,-15",
        "Date,Name,Buy-in,Winnings|@,Ann,20,15|@,Max,20,USD -15",
        "Date,Name,Buy-in,Winnings|@,Ann,20,35|@,Max,15,$ -",
        "Date,Name,In,Out|@,Ann,2.000E+01,3.500E+01|@,Max,2.000E+01,5",
        "Date,Name,In,Out|@,Ann,20½,35 ½|@,Max,15¼,¼",
        "@,Total,Name|15,15,Ann|-15,-15,Max",
        "Date,Ann,Max,Snack|@,15,-15,nuts",
        "Date,Ann,Max,Cy|,$,USD,$|45681,15,-15,n/a",
        "Our game|Date,Host,Ann,Max,Pot,Notes|@,Ann,15,-15,40,fun|Total,,15,-15,40,",
    ],
)
def test_layouts(read, text):
    done = read(text)
    assert (nets(done), [night.date for night in done.nights]) == (NIGHT, [DAY])


@pytest.mark.parametrize(
    ("text", "flag", "answer"),
    [
        ("Date,Name,Net|1/24,Ann,15|1/24,Max,-15", "--year", {"year": 2025}),
        ("Date,Name,Net|25-01-24,Ann,15|25-01-24,Max,-15", "--date-order", {"date_order": "ymd"}),
        ("Date;Name;In;Out|@;Ann;1.000;1015|@;Max;20;5", "--decimal", {"decimal": "comma"}),
        ("Date,Name,Buy-ins,Out|@,Ann,1,35|@,Max,2,25", "--stake", {"stake": Decimal(20)}),
        ("Date,Name,Balance|@,Ann,15|@,Max,-15", "--net-column", {"columns": {"net": "c"}}),
        ("Date,Name,Net,Net|@,Ann,15,1|@,Max,-15,2", "--net-column", {"columns": {"net": "C"}}),
        (
            "Siku,Jina,Faida|@,Ann,15|@,Max,-15",
            "--name-column",
            {"columns": {"name": "Jina", "net": "Faida"}},
        ),
        (
            "Date,Name,Buy-in,Chips,Net|@,Ann,20,3500,15|@,Max,20,500,-15",
            "--net-column",
            {"columns": {"net": "Net"}},
        ),
        ("Date,Ann,Max,Kind|@,15,-15,game|@,-15,15,repaid", "--ignore", {"ignore": ("Repaid",)}),
    ],
)
def test_what_is_unclear_names_its_flag(read, text, flag, answer):
    with pytest.raises(Refusal, match=flag):
        read(text)
    done = read(text, **answer)
    assert (nets(done), done.nights[0].date) == (NIGHT, DAY)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Date,Name,In,Out|@,Ann,20,n/a|@,Max,20,5", '"n/a"'),
        ("Date,Name,In,Out|@,Ann,20,even|@,Max,20,20", 'column D: "even"'),
        ("Date,Name,In,Out|@,Ann,20¹,35|@,Max,20,5", '"20¹" is not an amount'),
        ("Date,Name,Surname,Net|@,Ann,#REF!,15|@,Max,Li,-15", "column C.* is an error"),
        ("Date,Name,Surname,Net|@,Ann,\x1b[2J,15|@,Max,Li,-15", "control character"),
        ("Poker,@|Name,In,Out|Ann,20,35|Max,20,5", "--date"),
        ("Date,Name,Net|@,Ann,15%|@,Max,-15", 'row 2, column C: "15%"'),
        ("Date,Name,In,Out|@,Ann,1,200,35|@,Max,20,5", "unquoted"),
        ('Date,Name,Net|@,"Ann,15|@,Max,-15', "quotes"),
        ("Date,Name,Net|@,Ann,15|@,,-10|@,Max,-5", "needs the name"),
        ("Date,Name,Net|@,Ann,15|@,Max,-15|,Cy,3", "needs the date"),
        ("Date,Name,Net|@,Ann,1|2025-02-07,Ann,2|@,Max,-1|,Max,-2", "needs the date"),
        ("Date,Name,Net|1/24/2025,Ann,15|24/1/2025,Max,-15", "month first"),
        ("Date,Name,Net|2025-02-30,Ann,15|@,Max,-15", "calendar"),
        ("Date,Name,Result|@,Ann,1|@,Max,2", "nobody ever loses"),
        ("Date,Name,Net|@,Ann,99999999999|@,Max,-1", "--unit"),
        ("Player,@,,2025-02-07,|,In,Out,In,Out|Ann,20,35,1,2|Max,20,5,2,1", "one net"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Name,Net|@,Ann,15|@,Max,-15|@,Even,broke even",
        "Date,Ann,Max,Even|@,15,-15,EVEN",
        "Player,@|Ann,15|Max,-15|Even,even",
    ],
)
def test_a_net_may_be_written_as_even(read, text):
    assert nets(read(text)) == NIGHT | {"Even": 0}


@pytest.mark.parametrize("option", [{"changed": "Replace"}, {"decimal": ","}, {"accept": ("x",)}])
def test_a_program_is_held_to_the_choices_of_each_option(read, option):
    with pytest.raises(Refusal, match="must be"):
        read("Date,Ann,Max|@,15,-15", **option)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(read, encoding):
    assert nets(read("Date\tName\tNet|@\tZoë\t1|@\tMax\t-1", encoding)) == {"Zoë": 100, "Max": -100}


@pytest.mark.parametrize(
    "text",
    [
        "Date,Nick,Won,Net|@,1,-1,0",
        "Player,@|Nick,1|Won,-1",
        "Date,Name,Net|@,Nick,1|@,Total Fish,-1",
    ],
)
def test_names_that_look_like_headings(read, text):
    assert list(nets(read(text)).values()) == [100, -100]


@pytest.mark.parametrize(
    "text",
    [
        "Name,In,Out|Total,40,40|Ann,20,35|Max,20,5",
        "Name,In,Out|Ann,20,35|Max,20,5|,,|Left in the tin,40|Difference,0|,Total in:,40",
    ],
)
def test_a_bankers_summary_is_nobody(read, text):
    assert nets(read(text, date=DAY)) == NIGHT


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date,Ann,Max,Sanity|@,10,-10,0|2025-02-07,5,-4,1", {"Ann": 1500, "Max": -1400}),
        ("Player,@,2025-02-07|Ann,10,5|Max,-10,-5|On the table,40,60", NIGHT),
        ("Date,Ann,Max,Cy|@,10,-10,0|2025-02-07,5,-4,-1", {"Ann": 1500, "Max": -1400, "Cy": -100}),
    ],
)
def test_a_grids_sums_are_known_by_their_figures(read, text, expected):
    assert nets(read(text)) == expected


def test_a_season_without_years_runs_through_new_year(read):
    done = read("Player,Nov 8,Dec 13,Jan 24|Ann,1,2,3|Max,-1,-2,-3", year=2024)
    assert [night.date for night in done.nights] == [date(2024, 11, 8), date(2024, 12, 13), DAY]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbooks_of_several_sheets(read, kind):
    file = SAMPLES / f"two_seasons.{kind}"
    with pytest.raises(Refusal, match="--sheet"):
        read(file)
    assert nets(read(file, sheets=("2025",))) == NIGHT
    assert nets(read(file, sheets=("all",))) == {"Ann": 1250, "Max": -1250}


def altered(tmp_path, source, pattern, replacement):
    file = tmp_path / source
    with zipfile.ZipFile(SAMPLES / source) as old, zipfile.ZipFile(file, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name), count=1))
    return file


@pytest.mark.parametrize(
    ("source", "pattern", "replacement", "cause"),
    [
        ("wide_nights_down.xlsx", b'<c r="B2"', b'<c r="XFD1048576"', "cells"),
        (
            "two_seasons.ods",
            b"<table:table-row",
            rb'\g<0> table:number-rows-repeated="9999999"',
            "cells",
        ),
        (
            "wide_nights_down.xlsx",
            b'<c r="B2".*?</c>',
            b'<c r="B2" t="e"><v>#REF!</v></c>',
            "#REF!",
        ),
        ("wide_nights_down.xlsx", b"</sheetData>", b"", "cannot be opened"),
    ],
)
def test_unsound_workbooks(read, tmp_path, source, pattern, replacement, cause):
    with pytest.raises(Refusal, match=cause):
        read(altered(tmp_path, source, pattern, replacement))


def test_files_over_the_limit(read, tmp_path):
    with open(tmp_path / "vast.csv", "wb") as file:
        file.truncate(50_000_001)
    with zipfile.ZipFile(tmp_path / "vast.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.write(tmp_path / "vast.csv")
    for name in ("vast.csv", "vast.xlsx"):
        with pytest.raises(Refusal, match="50 MB"):
            read(tmp_path / name)
