"""What differs on Windows and macOS. Where it can be imitated, it is tested on every system."""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from cli.commands import demo
from cli.streams import prepare_streams
from cli.terminal.subcommands import run_subcommand
from ledger import Book, Refusal
from ledger.store import files, sqlite
from ledger.store.errors import Damaged

ROOT = Path(__file__).parents[2]
windows_only = pytest.mark.skipif(os.name != "nt", reason="It needs Windows.")


@pytest.fixture
def piped(place, monkeypatch, capsys):
    """Runs a command line on bytes, which come as Windows hands them over."""
    from cli.host import Host
    from cli.main import run

    def piped(line, data):
        stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), "cp1252")
        monkeypatch.setattr("sys.stdin", stdin)
        prepare_streams(ascii_only=False)
        host = Host(place)
        try:
            return run(line.split(), host), capsys.readouterr().err
        finally:
            host.close()

    return piped


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_piped_script_means_the_same_however_it_was_saved(piped, book, encoding):
    def saved(*lines):
        return ("\ufeff" * (encoding == "utf-16-be") + "\r\n".join(lines)).encode(encoding)

    assert piped("", saved("night open Zoë Łukasz --chip €0.10", "buy-in --all €20")) == (0, "")
    assert piped("play femkort --real", saved("winner Zoë")) == (0, "")
    players = book.status().players
    assert {name: each.bought for name, each in players.items()} == {"Zoë": 200, "Łukasz": 200}
    assert players["Zoë"].stack > players["Łukasz"].stack


def test_a_name_that_lost_a_letter_is_not_kept(piped, night):
    code, said = piped("", "player add Zoë\nplayer rename Ann Åsa\n".encode("cp437"))
    assert code == 1 and said.count("save its file as UTF-8") == 2
    assert [player.name for player in night.players()] == ["Ann", "Ben", "Cy"]


@windows_only
def test_pipes_carry_every_letter_both_ways(place):
    command = [sys.executable, "-m", "cli", "--book", place]
    script = "night open Zoë Łukasz\nstatus\n".encode()
    assert "Łukasz" in subprocess.check_output(command, input=script, cwd=ROOT).decode()


def test_a_command_at_a_table_writes_through_the_consoles_own_stream(monkeypatch):
    monkeypatch.setattr("sys.stdout", console := io.StringIO())
    lines, _ = run_subcommand(lambda: print("Zoë €0.00"))
    assert console.getvalue() == "Zoë €0.00\n" and [line.plain for line in lines] == ["Zoë €0.00"]


def test_an_export_through_powershell_audits_clean(night, casekeeper, tmp_path):
    night.add_players(["Zoë 🂡"])
    night.export("jsonl", text := io.StringIO())
    # PowerShell reads a program's output in the console's code page, and saves it as UTF-16.
    saved = text.getvalue().encode().decode("cp437").replace("\n", "\r\n")
    (file := tmp_path / "out.jsonl").write_bytes(saved.encode("utf-16"))
    found = casekeeper(f"audit --json --book {file}").json
    assert (found["ok"], found["events"]) == (True, night.position)
    assert "Zoë 🂡" in json.loads(saved.splitlines()[-1])["body"]
    file.write_bytes(saved.replace("Ann", "Amy").encode("utf-16"))
    assert "was changed" in casekeeper(f"audit --book {file}", code=1).out


@pytest.mark.parametrize("uri", ["file://nas/share/book.db", "file:book.db?vfs=absent"])
def test_a_book_that_sqlite_cannot_reach_is_not_called_damaged(night, place, monkeypatch, uri):
    monkeypatch.setattr(sqlite, "_uri", lambda *_: uri)
    with pytest.raises(Refusal, match="no sign of damage"):
        Book(place)


@pytest.mark.parametrize("code", ["PROTOCOL", "NOMEM", "PERM", "LOCKED", "CORRUPT"])
def test_only_damage_is_called_damage(place, night, code):
    error = sqlite3.OperationalError(code)
    error.sqlite_errorcode = getattr(sqlite3, f"SQLITE_{code}")
    database = sqlite.SQLite(place)
    with pytest.raises(Refusal) as refusal, database.plain_errors():
        raise error
    database.close()
    assert isinstance(refusal.value, Damaged) == (code == "CORRUPT")


def test_a_drive_that_numbers_no_file_keeps_books_apart(tmp_path, monkeypatch):
    def unnumbered(stat):
        return lambda *file, **how: os.stat_result(
            (*(found := stat(*file, **how))[:1], 0, *found[2:])
        )

    class System:
        stat, fstat = map(staticmethod, map(unnumbered, (os.stat, os.fstat)))

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setattr(files, "os", System())
    with Book(tmp_path / "book.db", create=True) as book:
        book.open_night(["Ann", "Ben"], chip=10)
        assert book.backup(tmp_path / "copy.db") == book.position
        with pytest.raises(Refusal, match="part of one"):
            files.open_to_read(tmp_path / "book.db")
    assert Book.audit_at(str(tmp_path / "copy.db")).ok


def test_a_book_and_its_backups_live_on_a_share(casekeeper, tmp_path):
    if not (share := os.environ.get("CASEKEEPER_TEST_SHARE")):
        pytest.skip("no network share: set CASEKEEPER_TEST_SHARE to an empty folder on one")
    book, copy, new = (Path(share, name) for name in ("100% #1.db", "copy.db", "new.db"))
    for line in "night open Ann Ben", f"backup {copy}", "night close", "standings", "audit":
        casekeeper(f'{line} --book "{book}"')
    casekeeper(f"restore {copy} --book {new}")
    assert list(casekeeper(f"status --json --book {new}").json["players"]) == ["Ann", "Ben"]


@windows_only
def test_a_file_that_is_open_elsewhere_is_left_whole(night, casekeeper, tmp_path):
    (file := tmp_path / "results.csv").write_text("old")
    with file.open():
        assert "Close it" in casekeeper(f"export -o {file}", code=1).err
    assert file.read_text() == "old" and not list(tmp_path.glob("*.part"))


@windows_only
def test_the_workbook_reader_is_put_in_a_job():
    code = (
        "import ctypes; from ledger.exchange.sheets.workbook_process import _confine\n"
        "kernel, inside = ctypes.windll.kernel32, ctypes.c_int()\n"
        "_confine(); kernel.IsProcessInJob(ctypes.c_void_p(-1), None, ctypes.byref(inside))\n"
        "print(inside.value)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "1\n"


def test_judge_expands_a_pattern_itself(casekeeper):
    told = casekeeper(f"judge {ROOT / 'tests/games/hands/femkort-last-tri*.hand'}").out
    assert "femkort-last-trick.hand: legal" in told


def test_the_demos_hints_can_be_typed_in_a_clone(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("CASEKEEPER_COMMAND", str(ROOT / "scripts" / "run"))
    assert demo._program() == (r".\scripts\run" if os.name == "nt" else "scripts/run")
    monkeypatch.setattr("sys.platform", "win32")
    assert demo._quoted(r"C:\Temp\demo.db") == r"C:\Temp\demo.db"
    assert demo._quoted(r"C:\Users\Ann O'Hara\demo.db") == '"C:\\Users\\Ann O\'Hara\\demo.db"'


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed.")
def test_a_bare_zsh_takes_the_completions(casekeeper, tmp_path):
    line = 'eval "$1"; print $_comps[casekeeper]'
    command = ["zsh", "-fc", line, "zsh", casekeeper("completion zsh").out]
    ran = subprocess.run(command, env=os.environ | {"ZDOTDIR": str(tmp_path)}, capture_output=True)
    assert (ran.stdout, ran.stderr) == (b"_casekeeper_completion\n", b"")
