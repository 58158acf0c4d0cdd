"""Sheets that would be misread if they were taken at their word."""

import io
import re
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from games.core.errors import Refusal
from ledger import Book, ImportFiles, ImportOptions

SAMPLES = Path(__file__).parents[1] / "imports"
DAY, CENT = date(2025, 1, 3), Decimal("0.01")
LEDGER = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack|"
# Three nights that come to Ann 14, Ben -3 and Cy -11.
GRID = "Date,Ann,Ben,Cy|@03,12,-4,-8|@10,-3,9,-6|@17,5,-8,3"
DOWN = "Player,@03,@10,@17,{}|Ann,12,-3,5,{}|Ben,-4,9,-8,{}|Cy,-8,-6,3,{}"
LONG = "Date,Name,In,Out|@03,Ann,20,34|@03,Ben,20,17|@03,Cy,20,9"
SEASON = {"Ann": 14, "Ben": -3, "Cy": -11}


@pytest.fixture
def bring(tmp_path):
    def bring(*texts, **options):
        files = [t if isinstance(t, Path) else tmp_path / f"{n}.csv" for n, t in enumerate(texts)]
        for file, text in zip(files, texts, strict=True):
            if isinstance(text, str):
                file.write_text(text.replace("@", "2025-01-").replace("|", "\n"), "utf-8")
        return book.import_files(files, ImportOptions(**options))

    with Book(":memory:", create=True) as book:
        bring.book = book
        yield bring


def nets(done):
    return {name: player.net / 100 for name, player in done.players.items()}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (GRID + "|@31,14,-3,-11", {}),
        ("Date,Ann,Ben,Cy|@31,14,-3,-11|@17,5,-8,3|@10,-3,9,-6|@03,12,-4,-8", {}),
        (DOWN.format("@31", 14, -3, -11), {}),
        (GRID + "|Total,14,-3,-11|Average,4.67,-1,-3.67", {}),
        (
            "Datum;Beschreibung;Kategorie;Kosten;Währung;Ann;Ben;Cy||@03;Poker;Spiele;12,00;EUR;"
            "12,00;-4,00;-8,00|@10;2;Spiele;9;EUR;2;1;-3||@31;Gesamtbilanz; ; ;EUR;14;-3;-11",
            {},
        ),
        ("Date,Description,Cost,Currency,Ann,Ben,Cy|@03,Cards,14,USD,14,-3,-11", {}),
        ("Date,Pub,Mins,Beers,Ann,Ben,Cy|@03,Fox,90,7,12,-4,-8|@10,Owl,200,4,2,1,-3", {}),
        ("Date,Name,Ann,Ben,Cy|@03,Opener,12,-4,-8|@10,Rematch,2,1,-3", {}),
        ("Player,20250103T1930,20250110 2000|Ann,12,2|Ben,-4,1|Cy,-8,-3", {}),
        ("When,Who,Net|20250103193000,Ann,14|20250103193000,Ben,-3|20250103193000,Cy,-11", {}),
        ("date,name,sum_of_buy_in,cash_out_total|@03,Ann,20,34|@03,Ben,20,17|@03,Cy,20,9", {}),
        ("Hearts|Hand,Ann,Ben,Cy|1,7,-1,-6|2,7,-1,-6|3,0,-1,1|Total,14,-3,-11", {"date": DAY}),
        ("Ann,Ben,Cy|12,-4,-8|-3,9,-6|5,-8,3||14,-3,-11", {"date": DAY}),
        (",Ann,Ben,Cy,Dealer|Deal 1,12,-4,-8,Ann|Deal 2,2,1,-3,Ben", {"date": DAY}),
        ("Name,1,2,3,Total|Ann,12,-3,5,14|Ben,-4,9,-8,-3|Cy,-8,-6,3,-11", {"date": DAY}),
        ("Player,Round 1,Round 2|Ann,12,2|Ben,-4,1|Cy,-8,-3", {"date": DAY}),
        ("Ann,12,-3,5|Ben,-4,9,-8|Cy,-8,-6,3", {"date": DAY}),
        (LONG + "|@03,Dee,5,9", {"ignore": ("dee",)}),
        (LONG + "|Total,,60,60", {}),
        (LONG + "|@03,Dee,60,60|Total,,120,120", {"ignore": ("dee",)}),
        ("#,Ann,Ben,Cy|1,5,-2,-3|2,9,-1,-8|,14,-3,-11", {"date": DAY}),
        ("Date,Note,Ann,Ben,Cy|@03,,5,-2,-3|@10,,6,1,-7|@11,So far,11,-1,-10|@17,,3,-2,-1", {}),
        ("date,Ann,Ben,Cy|2025-04-11_1930,5,-2,-3|1745004600,9,-1,-8", {}),
        ("Date,Name,Net|24012025,Ann,14|24012025,Ben,-3|24012025,Cy,-11", {}),
        ("Name,@14,@14 PLO,21 Jan 2025 (Bob's)|Ann,12,-3,5|Ben,-4,9,-8|Cy,-8,-6,3", {}),
        ("Date,Catégorie,Coût,Ann,Ben,Cy|@03,Jeux,14,14,-3,-11||@20,Solde total,,14,-3,-11", {}),
        ("Ann,Ben,Cy|2,-1,-1|-1,3,-2|1,2,-3|12,-7,-5", {"date": DAY}),
        ("Date,Ann,Ben,Cy|@03,12,-4,-8|@10,-3,9,-6|,9,5,-14|@17,5,-8,3", {}),
        ("date,name,total_buyin,total_winnings|@03,Ann,20,34|@03,Ben,20,17|@03,Cy,20,9", {}),
    ],
)
def test_read_without_a_question(bring, text, options):
    assert nets(bring(text, **options)) == SEASON


CENTS = "Date,Ann,Ben,Cy|@03,1200,-400,-800|@10,200,100,-300|"
RUNNING = "Date,Ann,Ben,Cy|@03,12,-4,-8|@10,9,5,-14|@17,11,-1,-10|@24,14,-3,-11"
TWO_TABLES = "{},Date,Name,Net|A,@03,Ann,14|A,@03,Ben,-3|A,@03,Cy,-11|B,@03,Di,5|B,@03,Ed,-5"


@pytest.mark.parametrize(
    ("text", "said", "answer"),
    [
        (CENTS + "Total,14.00,-3.00,-11.00", "--unit 0.01", {"unit": CENT}),
        ("Total,$14,-$3,-$11|" + CENTS, "--unit 0.01", {"unit": CENT}),
        (CENTS + "@31,14.00,-3.00,-11.00", "--unit 0.01", {"unit": CENT}),
        (
            "Date,Name,Net,,Name,Total|@03,Ann,1400,,Cy,-11|@03,Ben,-300,,Ann,14|@03,Cy,-1100,,Ben,-3",
            "--unit 0.01",
            {"unit": CENT},
        ),
        (GRID + "|,4,7,-11", "Ann has 4, not 14", {"accept": ("totals",)}),
        (CENTS + ",$14,-$3,-$11", "--unit 0.01", {"unit": CENT}),
        ("Who,@03,Net $|Ann,56,14|Ben,-12,-3|Cy,-44,-11", "--unit 0.25", {"unit": 25 * CENT}),
        (
            "Date,Name,Net|@03,Ann,1400|@03,Ben,-300|@03,Cy,-1100||Name,Total|Ann,14|Ben,-3|Cy,-11",
            "--unit 0.01",
            {"unit": CENT},
        ),
        (DOWN.format("Total", 14, -3, -21), "Cy has -21, not -11", {"accept": ("totals",)}),
        (LONG + "|Total,,80,80", "--accept totals", {"accept": ("totals",)}),
        ("Date,Name,net_cents|@03,Ann,1400|@03,Ben,-300|@03,Cy,-1100", "--unit", {"unit": CENT}),
        (
            "No,Date,Name,Net|1,@03,Ann,14|2,@03,Ben,-3|3,@03,Cy,-11|4,@03,Cy,-11",
            "--repeats",
            {"repeats": "drop"},
        ),
        (RUNNING, "running totals", {"figures": "running"}),
        ("Date,Ann,Ben,Cy|@03,3,-3,|@10,14,,-11", "running totals", {"figures": "running"}),
        (
            "Who,@03,@10,Net|Ann,2,14,14|Ben,4,-3,-3|Cy,-6,-11,-11",
            "running",
            {"figures": "running"},
        ),
        (LONG + LONG[16:], "pasted twice", {"repeats": "drop"}),
        (GRID + "|@10,-3,9,-6", "row 5 .* row 3", {"repeats": "drop"}),
        (DOWN.format("@17", 5, -8, 3), "column E", {"repeats": "drop"}),
        (TWO_TABLES.format("Club"), "A and B", {"groups": ("a",)}),
        (TWO_TABLES.format("Whose do"), "--group", {"groups": ("A",)}),
        ("Group,Who,@03|A,Ann,14|A,Ben,-3|A,Cy,-11|B,Di,5|B,Ed,-5", "--group", {"groups": ("A",)}),
        ("Date,League,Ann,Ben,Cy|@03,A,14,-3,-11|@10,B,1,2,-3", "--group", {"groups": ("A",)}),
        (GRID.replace("@10", "2052-01-10"), "still to come", {"accept": ("dates",)}),
        (GRID.replace("@03", "2015-01-03"), "from any other", {"accept": ("dates",)}),
        (
            "Date,Ann,Ben,Cy|2024-11-20,1,-1,|2024-12-20,-1,1,|"
            + GRID[16:].replace("@", "2024-01-"),
            "out of order",
            {"accept": ("dates",)},
        ),
        (
            "Date,Category,Ann,Ben,Cy|@03,General,14,-3,-11|@04,Payment,-3,3,0||"
            "@05,Total balance,11,0,-11",
            '--ignore "Payment"',
            {"ignore": ("Payment",)},
        ),
        (
            "Date,Name,Buy-ins,Out|@03,Ann,1.5,44|@03,Ben,1,17|@03,Cy,0.75,4",
            "--net-column|--stake",
            {"stake": Decimal(20)},
        ),
        (
            "Date,Name,Buy-ins,Rebuys,Out|@03,Ann,1,0.5,44|@03,Ben,1,0,17|@03,Cy,1,1,29",
            "--stake",
            {"stake": Decimal(20)},
        ),
    ],
)
def test_a_failed_check_is_a_question(bring, text, said, answer):
    with pytest.raises(Refusal, match=said):
        bring(text)
    assert nets(bring(text, **answer)) == SEASON


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Date,Name,Net|250411,Ann,5|250411,Ben,-5|250418,Ann,1|250418,Ben,-1", "ymd"),
        ("Player,250411,250418|Ann,5,1|Ben,-5,-1", "ymd"),
        ("Date,Ann,Ben|110425,5,-5|180425,1,-1", "dmy"),
    ],
)
def test_dates_of_six_digits(bring, text, order):
    with pytest.raises(Refusal, match="--date-order"):
        bring(text)
    dates = [night.date for night in bring(text, date_order=order).nights]
    assert dates == [date(2025, 4, 11), date(2025, 4, 18)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (GRID.replace("@10", ""), "row 3, column A.* needs the date"),
        (DOWN.replace(",{}", "").replace("@10", "Xmas game"), '"Xmas game" needs the date'),
        (GRID.replace("Ben", ""), "row 1, column C.* needs the name"),
        (DOWN.format("@17 buy-in", 20, 20, 20), "is not a date"),
    ],
)
def test_results_without_a_date_or_a_name_are_not_dropped(bring, text, said):
    with pytest.raises(Refusal, match=said):
        bring(text)


def test_an_import_is_of_the_files_as_they_were_previewed(bring, tmp_path):
    (file := tmp_path / "a.csv").write_text("Date,Ann,Ben\n2025-01-03,£5,-£5\n", "utf-8")
    files = ImportFiles([file])
    with bring.book.rehearsal():
        preview = bring.book.import_files(files, ImportOptions())
    file.unlink()
    assert bring.book.import_files(files, ImportOptions()) == preview
    assert (nets(preview), len(preview.warnings)) == ({"Ann": 5, "Ben": -5}, 1)


@pytest.mark.parametrize(
    ("text", "options", "warned"),
    [
        ("Date,Ann,Ben,Cy|@03,12,-4,-8|@10,2,5,-7|@17,14,-3,-11", {}, True),
        ("Ann,Ben|5,-5|12,-12", {"date": DAY}, True),
        ("Date,Ann,Ben,Cy|@03,12,-4,-8|@10,2,5,-7|@17,14,-3,-11", {"figures": "nets"}, False),
        (GRID + "|Total,14,-3,-11", {}, False),
        (GRID + "|@24,-9,7,2", {}, False),
        ("Date,Ann,Ben,Cy|@03,15,-15,|@10,-4,10,-6", {}, False),
        ("Date,Ann,Ben,Cy|@03,20,-5,-15|@10,-10,15,-5|@17,5,-20,15", {}, False),
    ],
)
def test_a_grid_too_short_to_tell_nets_from_running_totals(bring, text, options, warned):
    assert any("--figures running" in line for line in bring(text, **options).warnings) == warned


def test_totals_in_money_show_cents_although_a_row_is_ignored(bring):
    with pytest.raises(Refusal, match=r"--unit 0\.01"):
        bring("Date,Ann,Ben|@03,500,-500|Spare,0,0|Total,5,-5", ignore=("Spare",))


def test_nights_that_are_far_from_adding_up(bring):
    text = "Date,Ann,Ben|@03,12,-4|@10,-3,9|@17,1,-8"
    with pytest.raises(Refusal, match="--accept sums"):
        bring(text)
    held = [line for line in bring(text, accept=("sums",)).warnings if "does not add up" in line]
    assert len(held) == 1 and "night 3 (2025-01-17) is $7.00 short" in held[0]


@pytest.mark.parametrize("mark", [" -1", "-2", " (2)", " #2", "b", " game 2", " II", ".1", " late"])
def test_a_second_game_on_one_day(bring, mark):
    done = bring(f"Name,1/14,1/14{mark}|Ann,5,1|Ben,-5,-1", year=2025)
    assert [night.date for night in done.nights] == [date(2025, 1, 14)] * 2


def test_one_refusal_names_everything(bring):
    with pytest.raises(Refusal) as refusal:
        bring("Date,Name,Net|1/2,Ann,soon|1/2,Ben,?|1/2,Ben,?", "Name,Net|Di,1|Ed,-1")
    for needed in ("--date-order", "--year", '"soon"', '"?"', "--repeats", "--date,"):
        assert needed in str(refusal.value)
    bring.book.add_players(["Jon", "Zoë"])
    with pytest.raises(Refusal, match=r"(?s)John=Jon.*Zoe=Zoë"):
        bring("Date,John,Zoe|@03,1,-1")


def test_a_player_whose_cells_are_all_words_is_not_dropped(bring):
    with pytest.raises(Refusal, match='"owes 5"'):
        bring("Date,Ann,Ben,Cy|@03,9,-4,owes 5|@10,1,-1,")


@pytest.mark.parametrize(
    "text",
    [
        "Date,Ann,Host,Tip|@03,14,-3,-11",
        "Who,@03|Ann,14|Host,-3|Tip,-11",
        "Name,In,Out|Ann,20,34|Host,20,17|Tip,20,9",
    ],
)
def test_players_who_are_called_like_labels(bring, text):
    bring.book.add_players(["Host"])
    with pytest.raises(Refusal, match='--new "Tip"'):
        bring(text, date=DAY)
    bring.book.add_players(["Tip"])
    assert nets(bring(text, date=DAY)) == {"Ann": 14, "Host": -3, "Tip": -11}


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("ignore", ("Dee",)),
        ("stake", Decimal(20)),
        ("date", date(2025, 2, 1)),
        ("sheets", ("2025",)),
        ("groups", ("Attic",)),
        ("figures", "running"),
    ],
)
def test_an_idle_flag_that_matters_is_refused(bring, option, value):
    with pytest.raises(Refusal, match=f"--{option[:5]}.* would do nothing"):
        bring(LONG, **{option: value})


def test_other_idle_flags_are_warned_of(bring):
    done = bring(LONG, year=2025, rebuys="count", changed="add", new=("Di",), accept=("sums",))
    flags = {line.split()[0] for line in done.warnings if "did nothing" in line}
    assert flags == {"--year", "--rebuys", "--changed", "--new", "--accept"}


def sittings(*rows, day="03"):
    def at(hour):
        return f"@{day}T{hour}:00:00Z" if hour else ""

    return LEDGER + "|".join(f"{who},{at(a)},{at(b)},{chips}" for who, a, b, chips in rows)


EARLY = sittings(("Ann,a", 18, 0, "20,,30"), ("Ben,b", 18, 19, "20,10,0"))


@pytest.mark.parametrize(
    "other",
    [
        sittings(("Ann,a", 18, 20, "20,25,0"), ("Ben,b", 18, 19, "20,15,0")),
        sittings(
            ("Ann,a", 18, 0, "10,,5"), ("Ben,b", 18, 19, "20,10,0"), ("Cy,c", 20, 0, "30,,45")
        ),
    ],
)
def test_an_export_that_cannot_have_grown_from_another(bring, other):
    bring(EARLY, unit=CENT)
    with pytest.raises(Refusal, match="--changed"):
        bring(other, unit=CENT)
    assert bring(other, unit=CENT, changed="add").nights[0].night == 2


def test_a_device_borrowed_during_the_game(bring):
    rows = ("Ann,a", 18, 19, "20,34,0"), ("Ben,b", 18, 19, "20,6,0"), ("Cy,c", 18, 0, "20,,9")
    assert nets(bring(sittings(*rows, ("Ben,a", 20, 0, "5,,16")), unit=Decimal(1))) == SEASON


def test_two_names_at_once_on_one_id_are_two_people(bring):
    rows = ("Ann,a", 18, 21, "20,34,0"), ("Ben,a", 19, 0, "20,,17"), ("Cy,c", 18, 0, "20,,9")
    with bring.book.rehearsal():
        done = bring(sittings(*rows), unit=Decimal(1))
    assert nets(done) == SEASON and '--same "Ann=Ben"' in done.warnings[0]
    assert nets(bring(sittings(*rows), unit=Decimal(1), same={"Ann": "Ben"})) == {
        "Ben": 11,
        "Cy": -11,
    }


def test_a_borrowed_device_in_an_earlier_import(bring):
    bring(sittings(("Ben,a", 18, 0, "20,,25"), ("Cy,c", 18, 0, "20,,15"), day="10"), unit=CENT)
    assert nets(bring(EARLY, unit=Decimal(1))) == {"Ann": 10, "Ben": -10}


@pytest.mark.parametrize(
    ("source", "cell", "fault", "said"),
    [
        ("wide_nights_down.xlsx", b'<c r="B2".*?</c>', b'<c r="B2"><f>1+1</f></c>', "formula"),
        ("wide_nights_down.xlsx", b'<c r="A3".*?</c>', b'<c r="A3"><f>A2+7</f><v/></c>', "formula"),
        (
            "two_seasons.ods",
            b'<table:table-cell [^>]*office:value="35[^>]*?(/>|>.*?</table:table-cell>)',
            b'<table:table-cell table:formula="of:=1/0" office:value-type="string" '
            b'office:string-value=""><text:p>#DIV/0!</text:p></table:table-cell>',
            "#DIV/0!",
        ),
        (
            "two_seasons.ods",
            b'<table:table-cell [^>]*office:value="35[^>]*?(/>|>.*?</table:table-cell>)',
            b'<table:table-cell table:formula="of:=1+1"/>',
            "formula",
        ),
    ],
)
def test_a_cell_without_a_value_is_no_absence(bring, tmp_path, source, cell, fault, said):
    with zipfile.ZipFile(SAMPLES / source) as old, zipfile.ZipFile(tmp_path / source, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(cell, fault, old.read(name), count=1))
    with pytest.raises(Refusal, match=said):
        bring(tmp_path / source, sheets=("all",))


def test_an_error_in_an_xls_is_no_absence(bring):
    with pytest.raises(Refusal, match="#ERROR!"):
        bring(SAMPLES / "error_cell.xls")


def test_a_formula_without_a_value_in_an_xls_is_no_absence(bring):
    with pytest.raises(Refusal, match="row 3, column B: this formula has no saved value"):
        bring(SAMPLES / "formulas_never_saved.xls")


def test_a_formula_that_shows_a_blank_in_an_xls_is_an_absence(bring):
    done = bring(SAMPLES / "blank_formulas.xls")
    assert nets(done) == {"Ann": 12, "Ben": -4, "Cy": -8}
    assert "the formulas in B3, C3 and D3 show nothing" in done.warnings[0]


def test_the_export_guards_every_start_of_a_cell(bring):
    names = ["Ann;=2+2", "＝2+2", "Ben; @x", "Cy;'-1"]
    with Book(":memory:", create=True) as old:
        old.open_night(names, chip=10)
        old.buy_in(None)
        old.close_night(as_booked=True)
        old.export("csv", out := io.StringIO())
    assert not re.search(r"[,;]\s*[=＝@]", out.getvalue())
    assert set(bring(out.getvalue().replace("@", "+")).players) == {
        n.replace("@", "+") for n in names
    }
