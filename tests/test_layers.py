"""What import-linter cannot see: games named in text, and the list of exports."""

import ast
import re
from pathlib import Path

import pytest

import ledger
from games.catalogue import GAMES

ROOT = Path(__file__).parent.parent
# These are also ordinary words at any table, so they count only beside the word "game".
WORDS = "draw|pot"
NAMES = "|".join(name.replace("-", "[-_]?") for name in GAMES if name not in WORDS.split("|"))
GAME = re.compile(rf"""\b(?:{NAMES})\b|game\w*(?:\.name)? (?:==|!=|in) \W?["'](?:{WORDS})["']""")


def without_help(source):
    """A module's text, without a command's examples and help, or a command line in backquotes."""
    lines = source.splitlines()
    for node in ast.walk(ast.parse(source)):
        for decorator in getattr(node, "decorator_list", ()):
            for number in range(decorator.lineno - 1, decorator.end_lineno):
                lines[number] = ""
    return re.sub(r"`[^`\n]*`", "", "\n".join(lines))


def test_no_file_of_cli_or_ledger_names_a_game():
    files = [f for top in ("cli", "ledger") for f in (ROOT / top).rglob("*")]
    found = []
    for file in (f for f in files if f.suffix in (".py", ".js", ".css", ".html")):
        text = file.read_text(encoding="utf-8")
        if GAME.search(text.lower()) and file.suffix == ".py" and file.is_relative_to(ROOT / "cli"):
            text = without_help(text)
        found += [f"{file.relative_to(ROOT)}: {name[0]}" for name in GAME.finditer(text.lower())]
    assert found == []


def test_every_name_that_is_exported_or_promised_is_there():
    manual = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert {"Book", "Refusal"} < set(ledger.__all__)
    for name in ledger.__all__:
        assert getattr(ledger, name) is not None
    promised = manual[manual.index("## What `ledger` exports") :].split("\n## ")[0]
    rows = (line for line in promised.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(\w+)`", "".join(rows))) <= set(ledger.__all__)
    with pytest.raises(AttributeError):
        ledger.Store  # noqa: B018
