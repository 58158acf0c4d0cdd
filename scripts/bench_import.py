"""Times awkward inputs, up to each limit and past it. Name some cases to run only those."""

import datetime
import os
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

CASEKEEPER = str(Path(sys.executable).with_name("casekeeper"))
WORKBOOK = Path(__file__).parents[1] / "tests/imports/wide_nights_down.xlsx"
HEAD = "Date,Name,Buy-in,Cash-out\n"
SITTING = "player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack\n"
# With every question answered, the whole of the work is done.
ANSWERS = ("-y", "--unit=1", "--repeats=keep", "--accept=dates", "--accept=sums", "--accept=totals")
MEGABYTE = 1_000_000
Case = Callable[[], list[str]]


def day(number: int) -> datetime.date:
    return datetime.date(1990, 1, 1) + datetime.timedelta(number)


def save(*parts: Iterable[str], name: str = "in.csv") -> list[str]:
    with open(name, "w", encoding="utf-8") as file:
        file.writelines(chain(*parts))
    return [name]


def filler(text: str) -> Iterator[str]:
    """Just under 50 MB of it."""
    return repeat(text * (100_000 // len(text.encode())), 499)


def results(rows: int, players: int, extras: int = 0) -> Iterator[str]:
    yield HEAD.strip() + "".join(f",Rebuy {n}" for n in range(extras)) + "\n"
    for row in range(rows):
        rebuys = [40 + (row * extras + n) % (10**6 // extras) for n in range(extras)]
        out = 15 + row % 2 * 10 + sum(rebuys)
        yield ",".join(map(str, (day(row // players), f"P{row % players}", 20, out, *rebuys)))
        yield "\n"


def grid(nights: int, players: int, every: int = 1) -> Iterator[str]:
    yield "Player," + ",".join(str(day(night)) for night in range(nights)) + "\n"
    for player in range(players):
        nets = (
            str((n + player // 2 + 1) * (-1) ** player) * ((n + player // 2) % every == 0)
            for n in range(nights)
        )
        yield f"P{player}," + ",".join(nets) + "\n"


def workbook(cells: Iterable[str], name: str = "in.xlsx", shared: str = "") -> list[str]:
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    with zipfile.ZipFile(WORKBOOK) as old, zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            if not member.endswith(("sheet1.xml", "sharedStrings.xml")):
                new.writestr(member, old.read(member))
        new.writestr("xl/sharedStrings.xml", f"<sst {space}><si><t>{shared}</t></si></sst>")
        with new.open("xl/worksheets/sheet1.xml", "w") as sheet:
            start, end = f"<worksheet {space}><sheetData>", "</sheetData></worksheet>"
            sheet.writelines(part.encode() for part in chain([start], cells, [end]))
    return [name]


def as_cells(parts: Iterable[str]) -> Iterator[str]:
    for line in "".join(parts).splitlines():
        cells = (f'<c t="str"><v>{cell}</v></c>' for cell in line.split(","))
        yield f"<row>{''.join(cells)}</row>"


def game(number: int) -> list[str]:
    rows = (f"P{n},id{n},{day(number)}T20:00:00Z,,20,,{15 + n % 2 * 10}\n" for n in range(20))
    return save([SITTING], rows, name=f"{number}.csv")


def words(rows: int, columns: int, length: int) -> Iterator[str]:
    for row in range(rows):
        yield ",".join(f"{row} x{n} ".ljust(length, "é") for n in range(columns)) + "\n"


def headed(columns: int) -> list[str]:
    return save([HEAD.strip(), ","], words(1, columns, 14), [f"{day(0)},Ann,1,1"])


IMPORTS: dict[str, Case] = {
    "2,000 results": lambda: save(results(2_000, 8)),
    "20,000 results": lambda: save(results(20_000, 8)),
    "200 players a night": lambda: save(results(2_000, 200)),
    "2,000 players a night": lambda: save(results(20_000, 2_000)),
    "100 files": lambda: [name for n in range(100) for name in game(n)],
    "1,000 files": lambda: [name for n in range(1_000) for name in game(n)],
    "140,000 cells": lambda: save(results(20_000, 8, extras=3)),
    "5,000 columns of rebuys": lambda: save(results(20, 2, extras=5_000)),
    "grid of 2,500 by 8": lambda: save(grid(2_500, 8)),
    "grid of 2,500 by 380, sparse": lambda: save(grid(2_500, 380, every=48)),
    "grid of 2,400 by 60, full": lambda: save(grid(2_400, 60)),
    "alike names": lambda: save(
        [HEAD], (f"{day(n)},Player{chr(0x4E00 + n)},1,1\n" for n in range(2_000))
    ),
    "nameless rows": lambda: save(results(20_000, 8), (f",,{n},7\n" for n in range(34_000))),
    "one name 37,000 times": lambda: save([HEAD], repeat(f"{day(0)},Ann,1,1\n", 37_000)),
    "wide words": lambda: save(words(60, 2_400, 18)),
    "words under results": lambda: save(
        results(20_000, 8), (",,,," + w for w in words(34_000, 2, 18))
    ),
    "1,000 files of words": lambda: [
        name
        for n in range(1_000)
        for name in save(words(34, 4, 14), [HEAD, f"{day(n)},Ann,1,1"], name=f"{n}.csv")
    ],
    "24,000 headings": lambda: headed(24_000),
    "blank lines": lambda: save(filler("\n")),
    "results, then blank rows": lambda: save(results(8, 8), filler(",,,\r\n")),
    "blank lines, then results": lambda: save(filler("\n"), results(8, 8)),
    "one line of commas": lambda: save(filler(","), ["\N{GRINNING FACE}"]),
    "one cell": lambda: save(filler("x")),
    "50 MB of results": lambda: save([HEAD], filler(f"{day(0)},Ann,1,1\n")),
    "workbook of 20,000 results": lambda: workbook(as_cells(results(20_000, 8))),
    "workbook of 140,000 cells": lambda: workbook(as_cells(results(20_000, 8, extras=3))),
    "workbook of empty cells": lambda: workbook(chain(["<row>"], filler("<c/>"), ["</row>"])),
    "workbook that repeats a text": lambda: workbook(
        repeat('<row><c t="s"><v>0</v></c></row>', 50_000), shared="x" * MEGABYTE
    ),
    "1,000 workbooks": lambda: [
        name
        for n in range(1_000)
        for name in workbook(as_cells([HEAD, f"{day(n)},Ann,1,2\n{day(n)},Cy,2,1"]), f"{n}.xlsx")
    ],
}
OTHERS: dict[str, Case] = {
    "export of one line": lambda: ["audit", "--book", *save(["{"], filler("x"))],
    "export of junk lines": lambda: ["audit", "--book", *save(filler("{\n"))],
    "export of blank lines": lambda: ["audit", "--book", *save(["{"], filler("\n"))],
    "pipe of one line": lambda: save(filler("x"), name="stdin")[1:],
    "pipe of blank lines": lambda: save(filler("\n"), name="stdin")[1:],
    "pipe of a sheet": lambda: save(filler(f"{day(0)},Ann,1,1\n"), name="stdin")[1:],
}


def measure(name: str) -> str:
    """Processor time includes any process that the command started, and memory is the largest's."""
    Path("stdin").touch()
    words = OTHERS[name]() if name in OTHERS else ["import", *ANSWERS, *IMPORTS[name]()]
    words += ["--figures", "nets"] if name.startswith("grid") else []
    with open("stdin") as stdin, open("said", "w") as said:
        command = [CASEKEEPER, "--book", "book.db", *words]
        process = subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=said)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    outcome = Path("said").read_text().splitlines()[-1][:90] if status else "done"
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 // MEGABYTE
    return f"{name:30} {seconds:5.1f} s {megabytes:4} MB  {outcome}"


if __name__ == "__main__":
    for case in sys.argv[1:] or [*IMPORTS, *OTHERS]:
        with TemporaryDirectory() as folder:
            os.chdir(folder)
            print(measure(case), flush=True)
