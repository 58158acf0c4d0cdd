"""The manual and --help must stay true."""

import re
import shutil
from pathlib import Path

import click
import pytest

from cli.main import root

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(group=root, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(commands())
# A server runs until it is stopped; the phones' tests start it.
EXAMPLES = [e for name, command in COMMANDS.items() for e in command.examples if name != "serve"]
# These examples need a night in some other state first.
BEFORE = {
    "night open": ["night close --as-booked"],
    "night cancel": ["night close --as-booked", "night open"],
    "night resolve": ["count Ann 90", "night close --as-booked --difference hold"],
    "night close --pot": [f"cash-out {name} 99" for name in ("Ann", "Ben", "Cy")],
    "count Ben 3 red": ["night colours red=5 white=1"],
    "restore": ["backup friday.db"],
    "play thirteen": ["buy-in Dee"],
    "play holdem --tournament": ["tournament open Ann Ben Cy --entry 20"],
    "tournament open Ann Ben Cy --bounty": ["tournament open --entry 20", "tournament cancel"],
    **{
        f"tournament {name}": ["tournament open Ann Ben Cy --entry 20 --add-on 10:3000"]
        for name in ("enter", "add-on", "out", "chop", "clock", "status", "change", "cancel")
    },
    "tournament enter Cy": ["tournament out Cy"],
    "tournament out Ben Dee": ["tournament enter Dee"],
}
FILES = {
    **{
        f"{name}.hand": "games/hands/femkort-last-trick.hand"
        for name in ("remembered", "disputed", "first", "second")
    },
    "results.xlsx": "imports/wide_nights_down.xlsx",
    "ledger.csv": "imports/pokernow/ledger.csv",
    "banker.csv": "imports/banker.csv",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_examples_and_is_in_the_manual(casekeeper, name):
    assert f"casekeeper {name}" in casekeeper(f"{name} --help").out.partition("Examples")[2]
    assert f"`{name}" in (ROOT / "docs/commands.md").read_text()


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_runs(casekeeper, night, tmp_path, monkeypatch, example):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    night.add_players(["Dee", "Bne"])
    night.open_table("femkort", real=True).play("winner Ann")
    for name, sample in FILES.items():
        shutil.copy(ROOT / "tests" / sample, name)
    for start, lines in BEFORE.items():
        for line in lines if example.startswith(start) else ():
            casekeeper(line)
    if example.startswith("demo"):
        example += " --book demo.db"
    elif example.startswith("import"):
        example += " --yes"
    assert casekeeper(example).out


def follow(casekeeper, page):
    """Type each of a page's examples, and look for the lines that it is said to print."""
    text = (ROOT / page).read_text("utf-8")
    examples = re.findall(r"^casekeeper> (.*)\n((?:(?!casekeeper> |```).*\n)*)", text, re.M)
    assert examples
    for line, promised in examples:
        printed = [row.split() for row in casekeeper(line).out.splitlines()]
        for row in filter(None, promised.splitlines()):
            assert row.split() in printed, line


def test_the_night_in_the_readme_comes_out_even(casekeeper):
    text = (ROOT / "README.md").read_text("utf-8")
    script, summary = re.search(r"```sh\n(casekeeper .*?)```.*?```\n(.*?)```", text, re.S).groups()
    printed = [casekeeper(line.removeprefix("casekeeper ")).out for line in script.splitlines()]
    assert summary in printed[-1]
    assert casekeeper("status --json").json["difference"] == 0


@pytest.mark.parametrize("page", ["docs/nights.md", "docs/tournaments.md"])
def test_the_nights_in_the_manual_come_out_even(casekeeper, page):
    follow(casekeeper, page)
    assert casekeeper("status --json").json["difference"] == 0


def test_the_manuals_corrections_print_what_it_says(casekeeper, night):
    night.open_table("femkort", real=True).play("winner Ann")
    follow(casekeeper, "docs/mistakes.md")


def test_the_library_example_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
    night, tournament = examples[:2]
    names = {}
    exec(night, names)
    assert names["hand"] == 1
    exec(tournament, {})


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text().lower(), re.M)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_tests_exist(page):
    text = page.read_text()
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", text):
        assert anchor in anchors(page.parent / link if link else page), f"{link}#{anchor}"
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    for name in re.findall(r"`(test_\w+)`", text):
        assert f"def {name}(" in tests, name
