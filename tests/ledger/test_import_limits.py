"""What is too large to import is refused, and what is only padded is not."""

import re
import struct
import sys
import zipfile
from pathlib import Path

import pytest

from games.core.errors import Refusal
from ledger import ImportOptions
from ledger.exchange.sheets.limits import MOST

SAMPLES = Path(__file__).parents[1] / "imports"
NIGHT = "Date,Name,Net\n2025-01-03,Ann,5\n2025-01-03,Max,-5\n"


@pytest.fixture
def bring(book, tmp_path):
    def bring(*texts, **options):
        files = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = book.import_files(files, ImportOptions(**options))
        return {name: player.net for name, player in done.players.items()}

    return bring


@pytest.mark.parametrize(
    "text",
    [NIGHT + ",,\r\n" * 2**21, NIGHT.replace("\n", "," * 16_381 + "\n"), "\n" * 99 + NIGHT],
    ids=["below", "beside", "above"],
)
def test_empty_margins_count_for_nothing(bring, text):
    assert bring(text) == {"Ann": 500, "Max": -500}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n" * 6_000_000, "is empty"),
        ("\n" * 100_000 + NIGHT, "100,000 rows"),
        ("," * 5_000_000 + "x", "5,000,000 characters"),
        ("," * 25_000 + "x", "25,000 columns"),
        ("," * 1_000 + "x" + "\n" * 1_000 + "x", "1,000,000 cells"),
        (("x," * 500 + "\n") * 501, "150,000 filled cells"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_shapes_that_bytes_do_not_bound(bring, text, cause):
    with pytest.raises(Refusal, match=cause):
        bring(text)


@pytest.mark.parametrize(
    ("what", "used"),
    [
        ("bytes", 2 * len(NIGHT)),
        ("files or sheets", 2),
        ("rows", 6),
        ("columns", 6),
        ("results", 4),
        ("nights", 2),
        ("nights on one date", 2),
        ("names", 4),
    ],
)
def test_the_files_of_one_command_share_each_limit(book, bring, monkeypatch, what, used):
    files, position = (NIGHT, NIGHT.replace("Ann", "Eve").replace("Max", "Roy")), book.position
    monkeypatch.setitem(MOST, what, used - 1)
    with pytest.raises(Refusal, match=rf"1\.csv takes this import over {used - 1} {what}"):
        bring(*files)
    assert book.position == position
    monkeypatch.setitem(MOST, what, used)
    assert bring(*files) == {"Ann": 500, "Eve": 500, "Max": -500, "Roy": -500}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is sure to limit the memory")
class TestSmallWorkbooksThatAskForGigabytes:
    def test_one_long_text_in_many_cells(self, bring, tmp_path):
        repeats = b'<row><c t="s"><v>0</v></c></row>' * 5_000
        with (
            zipfile.ZipFile(SAMPLES / "wide_nights_down.xlsx") as old,
            zipfile.ZipFile(tmp_path / "packed", "w") as new,
        ):
            for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
                new.writestr(name, re.sub(rb"(?s)<row.*</row>", repeats, old.read(name)))
            new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 10**6}</t></si></sst>")
        with pytest.raises(Refusal, match="too large to open"):
            bring((tmp_path / "packed").read_bytes())

    def test_a_cell_far_outside_the_stated_range(self, bring):
        data = bytearray((SAMPLES / "two_seasons.xls").read_bytes())
        last_text_cell = data.rindex(b"\xfd\x00\x0a\x00")
        struct.pack_into("<HH", data, last_text_cell + 4, 65_535, 1_000)
        with pytest.raises(Refusal, match="too large to open"):
            bring(bytes(data), sheets=("all",))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["x" * 10_000_000], "line 2 is over 10 MB"),
        (["x"] * 10_001, "10,000 of its lines"),
        ([""] * 1_001, "1,000 blank lines"),
    ],
    ids=["long", "junk", "blank"],
)
def test_an_export_that_is_mostly_something_else_is_refused(
    night, casekeeper, tmp_path, lines, cause
):
    first = casekeeper("export --format jsonl").out.splitlines()[0]
    (file := tmp_path / "book.jsonl").write_text("\n".join([first, *lines, ""]))
    assert cause in casekeeper(f"audit --book '{file}'", code=1).err
