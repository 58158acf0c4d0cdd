"""Poker's folded cards, looked for in every byte of every output."""

import json
import re
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

from games.core.cards import PIPS
from games.core.errors import Refusal
from games.handfile.judging import judge
from ledger.tables.hands import find_hand
from tests.cli.test_audit import File

CHECKER = Path(__file__).parents[2] / "scripts" / "check_export.py"
FORMS = ("csv", "hledger", "jsonl")
PLAIN = str.maketrans({pip: suit for suit, pip in PIPS.items()})


def cards_in(text):
    """Cards as lines, sentences, JSON and PHH write them."""
    for pip in PIPS.values():
        text = text.replace(json.dumps(pip)[1:-1], pip)
    runs = re.findall(r"(?<= )(?:[2-9TJQKA][shdc]|\?\?)+(?=\\?\")", text)
    spelt = {card.upper().replace("T", "10") for run in runs for card in re.findall("..", run)}
    found = re.findall(r"(?<![\w#-])(?:10|[2-9JQKA])[SHDC](?![\w-])", text.translate(PLAIN))
    return {*found, *spelt} - {"??"}


def play(book, game, seed, **rules):
    """One dealt hand in which Cy folds and the others see it through."""
    table = book.open_table(game, dealer="Cy", seed=seed, rules=rules)
    number = table.deal()
    while (look := table.look()).live:
        (seat, *_) = look.game.actors(look.view())
        offers = {move.verb: move for move in look.game.offers(look.view(seat), seat)}
        wishes = ["fold"] * (seat == 2) + ["check", "call", "bring-in"]
        move = next((offers[verb] for verb in wishes if verb in offers), None)
        thrown = " ".join(Random(seed).sample(look.view(seat).hand(seat), 2))
        table.play(move or f"discard {thrown}")
    return table, number


def truth(book, number):
    """The cards that lay face up, each seat's own, and the secret."""
    with book._store.reading():
        deals = find_hand(book._store, number).hand.deals
    zones = [(zone, cards) for deal in deals for zone, cards in deal.zones.items()]
    shown = {c for zone, cards in zones if zone.kind in deals[0].game.open_zones for c in cards}
    own = [{c for z, cards in zones if z[:2] == ("hand", s) for c in cards} for s in range(3)]
    return shown, own, deals[-1].secrets and deals[-1].secrets.host


def written(casekeeper, line, file):
    file.unlink(missing_ok=True)
    casekeeper(line.format(file))
    return file.read_text()


def pages(casekeeper, tmp_path):
    """The pages, less their scripts and styles, which are the same for every book."""
    lines = ("report {}", "report --hand 1 {}")
    text = " ".join(written(casekeeper, line, tmp_path / "page.html") for line in lines)
    return re.sub(r"(?s)<(style|script)(?! type=.application/json)[^>]*>.*?</\1>", "", text)


def replays(casekeeper, game, options=""):
    forms = ["", "--json", "--file", "--file --json", *["--phh"] * (game != "draw")]
    return " ".join(casekeeper(f"replay 1 {options} {form}").out for form in forms)


def check_export(file, *receipt):
    return subprocess.run([sys.executable, CHECKER, file, *receipt], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("game", "place"),
    [("holdem", "postgres"), *((game, "sqlite") for game in ("short-deck", "stud-8", "badugi"))],
    indirect=["place"],
)
@pytest.mark.sweep("stud-8", "short-deck")
def test_folded_cards_and_the_secret_wait_for_the_closing(casekeeper, night, tmp_path, game):
    table, _ = play(night, game, "hush")
    table.change_game("femkort")
    shown, own, secret = truth(night, 1)
    assert own[2] - shown
    night.recall(1, night.replay(1).file.encode())
    night.award_hand(1, ["Ann"], "misread")
    early, receipt = tmp_path / "early.jsonl", night.receipt()
    told = [
        *(replays(casekeeper, game, who) for who in ("", "--as Ann", "--as Cy")),
        *(casekeeper(line).out for line in ("log --all", "log --json", "hands --json", "audit")),
        casekeeper("replay 1 --all-cards", code=1).err,
        pages(casekeeper, tmp_path),
        *(written(casekeeper, f"export --format {form} -o {{}}", early) for form in FORMS),
    ]
    for text in told:
        assert cards_in(text) <= shown
        assert secret not in text and "hush" not in text
    assert cards_in(told[0]) == shown
    assert judge(night.replay(1).file).chips == night.replay(1).result.played
    mine = night.replay(1, asker="Cy")
    assert cards_in(repr([mine.file, [step.told for step in mine.steps]])) == shown | own[2]
    assert "were not judged" in " ".join(casekeeper(f"audit --book {early}").out.split())
    assert "0 shuffles, and the receipt" in check_export(early, receipt).stdout

    night.close_night()
    assert cards_in(replays(casekeeper, game, "--all-cards")) == shown.union(*own)
    assert cards_in(replays(casekeeper, game, "--as Cy")) == shown | own[2]
    assert cards_in(replays(casekeeper, game)) == shown
    assert casekeeper("replay 1 --json").json["secrets"]["host"] == secret
    night.recall(1, night.replay(1, all_cards=True).file.encode())
    page = pages(casekeeper, tmp_path)
    assert cards_in(page) == shown and secret not in page
    late = tmp_path / "late.jsonl"
    assert "hush" in written(casekeeper, "export -o {}", late)
    assert "judged" not in casekeeper(f"audit --book {late} --receipt {receipt}").out
    assert "1 shuffles, and the receipt" in check_export(late, receipt).stdout


@pytest.mark.parametrize("ending", ["close", "cancel"])
def test_a_night_that_is_over_must_publish_every_secret(casekeeper, night, tmp_path, ending):
    table = night.open_table("holdem", seed="hush")
    for _ in range(2):
        table.deal()
        table.play("misdeal")
    assert not cards_in(casekeeper("replay 2").out) and not night.replay(2).secrets
    if ending == "cancel":
        night.undo()
    casekeeper(f"night {ending}")
    file = tmp_path / "book.jsonl"
    events = [json.loads(line) for line in written(casekeeper, "export -o {}", file).splitlines()]
    assert "2 shuffles" in check_export(file).stdout
    kept = [event for event in events if event["topic"].partition("/")[0].endswith("-kept")]
    assert len(kept) == 3
    for event in kept:
        lines = (json.dumps(each | {"body": None} if each is event else each) for each in events)
        file.write_text("\n".join(lines))
        assert "withheld" in casekeeper(f"audit --book {file}", code=1).out
        assert "withheld" in check_export(file).stderr


def test_a_fault_in_a_finished_hand_is_told_without_its_cards(casekeeper, night, place):
    play(night, "holdem", "hush")
    _, own, _ = truth(night, 1)
    swap = "UPDATE stored_events SET state = CAST(replace(state, ?, ?) AS BLOB) WHERE topic = ?"
    File(place).sql(swap, min(own[2]), min(own[0]), "deal.cards-dealt/1")
    told = casekeeper("audit", code=1).out
    assert "not shown until the night closes" in " ".join(told.split())
    assert not cards_in(told)


def test_a_seed_is_kept_while_a_later_table_comes_from_it(night):
    table = night.open_table("femkort", seed="hush", dealer="Ann").change_game("holdem")
    table.change_game("femkort")
    derived = sha256(b"hush:next game").hexdigest()
    assert not re.search(f"hush|{derived}", repr(list(night.log())))
    night.close_night()
    assert len(re.findall(f"hush|{derived}", repr(list(night.log())))) == 2


@pytest.mark.parametrize("ending", ["Ben: shows 2C 7D", "winner Ann"])
def test_real_cards_that_were_noted_and_folded_stay_private(casekeeper, night, ending):
    table = night.open_table("holdem", real=True, dealer="Cy")
    for line in ("Ann: holds AH AD", "Cy: holds 9S 8S"):
        table.play(line)
    table.undo()
    for line in ("Cy: holds 9S 8H", "fold", "call", *["check"] * 7, "board KC QD 4S 5H JC", ending):
        table.play(line)
    told = " ".join(casekeeper(line).out for line in ("replay 1", "replay 1 --json", "log --all"))
    assert not cards_in(told) & {"9S", "8S", "8H"}
    verdict = judge(night.replay(1).file)
    assert (verdict.verdict, verdict.chips) == ("legal", {"Ann": 2, "Ben": -2, "Cy": 0})
    assert "Ann: shows AH AD" in night.replay(1).file
    with pytest.raises(Refusal, match="private until night 1 closes"):
        night.replay(1, all_cards=True)
