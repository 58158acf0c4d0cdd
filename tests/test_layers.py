"""What import-linter cannot see: games named in text, and the list of exports."""

import ast
import inspect
import re
import typing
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
    assert set(re.findall(r"`(\w+)`", "".join(rows))) == set(ledger.__all__)
    with pytest.raises(AttributeError):
        ledger.Store  # noqa: B018


def ledger_types(hint, found):
    """Add the ledger's classes in an annotation, and those in their public fields and methods."""
    for part in typing.get_args(hint):
        ledger_types(part, found)
    if not isinstance(hint, type) or not hint.__module__.startswith("ledger.") or hint in found:
        return
    found.add(hint)
    members = [getattr(hint, name) for name in vars(hint) if not name.startswith("_")]
    functions = [getattr(member, "fget", member) for member in members]
    exported = {name: getattr(ledger, name) for name in ledger.__all__} | {"Path": Path}
    for annotated in (hint, *filter(inspect.isfunction, functions)):
        for name, inner in typing.get_type_hints(annotated, localns=exported).items():
            if name not in ("store", "say") and not name.startswith("_"):
                ledger_types(inner, found)


def test_the_exported_types_are_those_that_a_book_takes_gives_or_raises():
    exported = {getattr(ledger, name) for name in ledger.__all__}
    classes = {each for each in exported if isinstance(each, type)}
    refusals = {each for each in classes if issubclass(each, ledger.Refusal)}
    found = set()
    # A function that makes entries returns nothing, and its method returns their effect.
    for root in (ledger.Book, ledger.Effect, *refusals):
        ledger_types(root, found)
    assert found | {ledger.Refusal} == classes
