"""Books are damaged and forged behind the program's back, and `audit` must name the event."""

import json
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from random import Random

import msgspec
import pytest

from games.catalogue import ONE_PER_FAMILY
from ledger import Book
from ledger.bank.club import Club
from ledger.store import snapshots
from ledger.store.chain import COLUMNS, Row, link
from ledger.store.database import connect

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_export.py"


def finish(table):
    table.deal()
    while table.play_computer(quick=True):
        pass


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Two nights, the second with hand 4 in play."""
    path, names = tmp_path_factory.mktemp("audit") / "book.db", ["Ann", "Ben", "Cy"]
    with Book(path, create=True) as book:
        book.open_night(names, chip=10)
        book.buy_in(None)
        table = book.open_table("femkort", bots=names, seed="1", rules={"ante": 2})
        finish(table)
        finish(table)
        book.open_table("femkort", real=True).play("winner Ann")
        book.cash_out("Cy", 90)
        book.close_night(pot="carry", difference="hold", as_booked=True)
        book.pay("Cy", "Ann", 70)
        book.open_night(names)
        book.buy_in(None, cash=True)
        book.open_table("femkort", real=False, seed="2").deal()
    return path.read_bytes()


class File:
    def __init__(self, place):
        self.place = place

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.place)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def rows(self):
        return [Row(*r) for r in self.sql(f"SELECT {COLUMNS} FROM stored_events ORDER BY 1")]

    def find(self, topic, having=b""):
        return next(r for r in self.rows() if r.topic == f"{topic}/1" and having in r.body)

    def rewrite(self, rows):
        """Store these rows under a chain with nothing wrong with it."""
        previous, versions, fresh = bytes(32), {}, []
        for position, row in enumerate(rows, 1):
            versions[row.stream] = versions.get(row.stream, 0) + 1
            row = row._replace(position=position, version=versions[row.stream])
            previous = link(previous, row, row.digest)
            fresh.append(row._replace(hash=previous))
        with closing(sqlite3.connect(self.place)) as connection, connection:
            connection.execute("DELETE FROM stored_events")
            connection.execute("DROP TABLE IF EXISTS snapshots")
            connection.executemany(f"INSERT INTO stored_events VALUES ({'?,' * 8}?)", fresh)

    def forge(self, row, **fields):
        body = msgspec.json.encode(json.loads(row.body) | fields)
        self.rewrite([r._replace(body=body) if r[0] == row[0] else r for r in self.rows()])
        return row.position

    def export(self, change=lambda lines: lines):
        with Book(self.place) as book:
            lines = [msgspec.json.encode(event) + b"\n" for event in book.log()]
        path = Path(f"{self.place}.jsonl")
        path.write_bytes(b"".join(change(lines)))
        return path


@pytest.fixture
def file(original, place):
    Path(place).write_bytes(original)
    return File(place)


@pytest.fixture
def problems(casekeeper):
    def problems(options=""):
        found = casekeeper(f"audit --json {options}", code=1).json
        assert found["ok"] is False
        return {problem["event"]: problem["message"] for problem in found["problems"]}

    return problems


def script(*arguments):
    return subprocess.run(
        [sys.executable, "-I", SCRIPT, *arguments], capture_output=True, text=True
    )


def test_a_sound_book_passes(file, casekeeper):
    found = casekeeper("audit --json").json
    assert (found["ok"], found["events"], found["problems"]) == (True, len(file.rows()), [])
    assert (found["nights"], found["hands"], found["seeded"]) == (2, 4, 3)
    assert "No problems" in casekeeper("audit").out
    assert "not judged" in casekeeper("audit --chips").out


@pytest.mark.parametrize("options", ["", "--chips"])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE stored_events SET state = replace(state, '100', '500') WHERE position = ?",
        "UPDATE stored_events SET state = x'ff00' WHERE position = ?",
        "UPDATE stored_events SET time = '1999' WHERE position = ?",
        "UPDATE stored_events SET time = CAST(x'ff' AS TEXT) WHERE position = ?",
        "UPDATE stored_events SET txn = 'three' WHERE position = ?",
        "UPDATE stored_events SET topic = 'os.system/1' WHERE position = ?",
        "UPDATE stored_events SET hash = 7 WHERE position = ?",
        "UPDATE stored_events SET originator_id = 'hand-x' WHERE position = ?",
        "DELETE FROM stored_events WHERE position = ?",
    ],
)
def test_damage_names_its_event_and_no_other(file, problems, damage, options):
    position = file.find("night.chips-moved", b"buy-in").position
    file.sql(damage, position)
    assert set(problems(options)) == {position}


def test_reordered_events_are_named(file, problems, casekeeper):
    first = file.find("trick.card-played").position
    for old, new in (first, -1), (first + 1, first), (-1, first + 1):
        file.sql("UPDATE stored_events SET position = ? WHERE position = ?", new, old)
    assert set(problems()) == {first, first + 1}
    assert f"whole up to event {first - 1}" in casekeeper("audit", code=1).out


def test_a_wrong_payout_under_a_valid_chain_is_named(file, problems, casekeeper):
    won, paid = file.find("deal.pot-won"), file.find("night.chips-moved", b"pot won")
    seat = json.loads(won.body)["seat"]
    other = (seat + 1) % 3
    file.forge(won, seat=other)
    file.forge(paid, target=f"stack:{other + 1}")
    ((event, message),) = problems().items()
    assert event == won.position
    assert f'expected deal.pot-won/1 {{"seat":{seat},"chips":6}}' in message
    assert f'found deal.pot-won/1 {{"seat":{other},"chips":6}}' in message
    assert f"Event {event}: Hand 1" in casekeeper("audit", code=1).out


@pytest.mark.parametrize(
    ("topic", "having", "fields", "said"),
    [
        ("night.chips-moved", b"pot won", {"chips": 5}, "expected 6 from pot:1"),
        ("night.chips-moved", b"buy-in", {"chips": 150}, "stack:1 (Ann) +150"),
        ("night.chips-moved", b"buy-in", {"chips": -100}, "chips"),
        ("night.chips-moved", b"buy-in", {"target": "stack:99"}, "stack:99"),
        ("night.chips-moved", b"unrecorded", {"chips": 1}, "found"),
        ("night.chips-moved", b"closing", {"target": "cashed:2"}, "cashed:2"),
        ("book.money-moved", b"payment", {"amount": 700}, "(Cy) +70,"),
        ("book.money-moved", b"buy-in", {"amount": 100}, "night:1 +1000"),
        ("deal.ante-paid", b"", {"chips": 1}, '"chips":2'),
        ("deal.shuffle-committed", b"", {"commitment": "00" * 32}, "0000"),
        ("deal.stock-shuffled", b"", {"cards": ["AS"] * 52}, "stock-shuffled"),
        ("deal.secrets-revealed", b"", {"secrets": {"host": "00" * 32}}, "0000"),
        ("trick.card-played", b"", {"card": "JK"}, "what the rules allow"),
        ("trick.card-played", b"", {"seat": 99}, "a player's move"),
        ("table.dealer-drawn", b"", {"secret": "00" * 32}, "draw for dealer"),
        ("table.hand-over", b"", {"standing": {"dealer": 1, "scores": {"1": 9}}}, '"1":9'),
        ("night.hand-dealt", b"", {"players": [1, 2]}, "[1,2,3]"),
    ],
)
def test_a_forgery_names_its_event_and_no_other(file, casekeeper, topic, having, fields, said):
    position = file.forge(file.find(topic, having), **fields)
    found = casekeeper("audit --json", code=1).json["problems"]
    assert {problem["event"] for problem in found} == {position}
    assert any(said in problem["message"].replace(" and ", ", ") for problem in found)


@pytest.mark.parametrize(("key", "value"), [("stacks", [100, 100, 900]), ("pot", 9)])
def test_a_hand_must_open_as_the_book_stands(file, problems, key, value):
    row = file.find("hand.opened")
    file.forge(row, opening=json.loads(row.body)["opening"] | {key: value})
    assert f"expected {key}" in problems()[row.position]


@pytest.mark.parametrize("cause", [{}, {"entry": 1}, {"hand": 4}])
def test_a_stray_transfer_is_named(file, problems, cause):
    rows = file.rows()
    stray = {"source": "stack:1", "target": "stack:2", "chips": 500, "why": "give"} | cause
    place = {"stream": "night-000000002", "topic": "night.chips-moved/1"}
    body, number = json.dumps(stray).encode(), rows[-1].transaction + 1
    file.rewrite([*rows, rows[-1]._replace(transaction=number, body=body, **place)])
    ((event, message),) = problems().items()
    assert event == len(rows) + 1
    assert "overdrawn: expected 0 or more, found -402" in message


def test_every_problem_is_reported(file, problems):
    forged = {
        file.forge(file.find("night.chips-moved", b"buy-in"), chips=150),
        file.forge(file.find("deal.pot-won"), chips=60),
        file.forge(file.find("book.money-moved", b"payment"), amount=1),
    }
    assert set(problems()) == forged


def test_a_revoke_that_was_kept_from_the_table_is_found(night, place, problems):
    table = night.open_table("femkort", ["Ann", "Ben"], real=True, dealer="Ben")
    for line in "5H", "2C", "6S":
        table.play(line)
    table.play("9H")
    table.play("stand")
    assert night.audit().ok
    file = File(place)
    proved = file.find("deal.revoke-proved")
    hidden = (proved.topic, "deal.revoke-excused/1")
    rows = [row for row in file.rows() if row.topic not in hidden]
    file.rewrite([r._replace(transaction=min(r.transaction, proved.transaction)) for r in rows])
    assert "a revoke to be put to the table" in problems()[proved.position]


@pytest.mark.parametrize("topic", ["secrets-kept", "stock-shuffled", "cards-dealt"])
def test_no_problem_shows_a_live_hands_cards(file, casekeeper, topic):
    row = [r for r in file.rows() if r.topic == f"deal.{topic}/1"][-1]
    secret = json.loads([r for r in file.rows() if "kept" in r.topic][-1].body)["secrets"]["host"]
    forged = {"secrets": {"host": "ab" * 32}} if "kept" in topic else {"cards": ["AS"] * 5}
    file.forge(row, **forged)
    out = casekeeper("audit", code=1).out
    assert "Hand 4" in out
    assert not any(word in out for word in (secret, "abab", '"cards"', "AS", "♠"))


def test_no_damage_crashes_it_or_gets_past_it(file, original, casekeeper):
    luck, rows = Random(1), file.rows()
    for row in luck.sample(rows, 25):
        fields = json.loads(row.body)
        odd = {key: luck.choice([-1, 10**18, "", [], {}]) for key in fields if luck.random() < 0.6}
        body = json.dumps(fields | odd).encode() + b" "
        file.sql("UPDATE stored_events SET state = ? WHERE position = ?", body, row.position)
        found = casekeeper("audit --json", code=1).json["problems"]
        assert row.position in [problem["event"] for problem in found]
        assert len(found) <= 3
        Path(file.place).write_bytes(original)


@pytest.mark.parametrize("cut", [False, True])
def test_a_damaged_file_says_what_can_still_be_read(file, original, casekeeper, cut):
    events, page = len(file.rows()), original.index(b'"why":"payment"') // 4096 * 4096
    damaged = original[:page] + (b"" if cut else b"\xff" * 4096 + original[page + 4096 :])
    Path(file.place).write_bytes(damaged)
    found = casekeeper("audit --json", code=1).json
    assert 50 < found["events"] < events
    assert f"{found['events']} events can still be read" in found["notes"][0]
    assert Path(file.place).read_bytes() == damaged


def test_a_wrong_snapshot_is_discarded_and_fails_nothing(file, casekeeper):
    with Book(file.place) as book, book._store.reading():
        club, right = book._store.get(Club), book.settle()
    club.money["balance:1"] += 5000
    with closing(connect(file.place)) as database, database.transaction(write=True):
        snapshots.save(database, club)
    assert "book-000000001. Discarded" in casekeeper("audit").out
    assert casekeeper("audit --json").json["notes"] == []
    with Book(file.place) as book:
        assert book.settle() == right


def test_a_receipt_survives_a_chat(file, casekeeper):
    line = casekeeper("receipt").out.strip()
    assert casekeeper("receipt --json").json == {"receipt": line}
    pasted = f"Ann: keep this!\n> *{line[:30].upper()}\n> {line[30:].replace('-', '–')}* bed now"
    found = casekeeper(f"audit --json --receipt {shlex.quote(pasted)}").json
    assert found["receipts"] == [{"receipt": line, "position": found["events"], "holds": True}]
    assert found["uncovered"] == 0


def test_receipts_catch_what_the_chain_cannot(file, casekeeper, problems):
    receipt, rows = f"--receipt {casekeeper('receipt').out}", file.rows()
    kept = [row for row in rows if row.transaction < rows[-1].transaction]
    file.rewrite(kept)
    casekeeper("audit")
    assert "cut off" in problems(receipt)[len(kept) + 1]
    assert script(file.export(), receipt).returncode == 1
    file.rewrite([row._replace(body=row.body.replace(b"Ben", b"Bob")) for row in rows])
    casekeeper("audit")
    assert "rewritten" in problems(receipt)[len(rows)]
    assert "rewritten" in script(file.export(), receipt).stderr


def test_a_garbled_receipt_is_told_from_another_books(file, casekeeper, problems):
    line = casekeeper("receipt").out.strip()
    for garbled in line[:-9], line.replace("-", "-1", 2), line[:-6] + "x" + line[-5:], "hello":
        assert "garbled" in problems(f"--receipt {garbled}")[None]
    slip = line[:-6] + "01"[line[-6] == "0"] + line[-5:]
    checks = sha256(slip[:-5].encode()).hexdigest()[:4] == slip[-4:]
    assert ("garbled" in str(problems(f"--receipt {slip}"))) != checks
    with Book(":memory:", create=True) as other:
        assert "another book" in problems(f"--receipt {other.receipt()}")[None]


@pytest.mark.parametrize("options", ["", "--chips"])
def test_later_changes_to_what_a_receipt_covers_are_listed(file, casekeeper, options):
    with Book(file.place) as book:
        book.table(3).play("misdeal")
        book.add_players(["Benny"])
        table = book.open_table("femkort", real=True)
        table.play("winner Cy")
        receipt, covered = book.receipt(), book.position
        table.undo()
        book.fix(book.buy_in("Ann", 5).entries[0], 6, "not covered")
        book.fix(1, 150, "a slip")
        book.void(2, "never paid")
        book.buy_in("Cy", 20, night=1)
        book.award_hand(3, ["Ben"], "agreed")
        book.merge("Benny", "Ben")
        later = book.position - covered
    found = casekeeper(f"audit --json --receipt {receipt} {options}").json
    kinds = ["undo", "fix", "void", "forgotten entry", "ruling", "merge"]
    assert [change["kind"] for change in found["changes"]] == kinds
    assert found["uncovered"] == later
    assert "now reads: Ann buys 150 chips" in casekeeper(f"audit --receipt {receipt}").out


def test_an_export_and_a_read_only_backup_are_audited(file, casekeeper):
    receipt, export = casekeeper("receipt").out, file.export()
    found = casekeeper(f"audit --json --book {export} --receipt {receipt}").json
    assert (found["events"], found["receipts"][0]["holds"]) == (len(file.rows()), True)
    assert "Hand 4 is in play" in found["notes"][0]
    ran = script(export, receipt)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert f"{found['events']} events, 2 shuffles, and the receipt" in ran.stdout
    assert "box -3000" in ran.stdout
    Path(file.place).chmod(0o400)
    casekeeper(f"audit --receipt {receipt}")


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: [*lines[:8], lines[8].replace(b"100", b"500"), *lines[9:]],
        lambda lines: lines[:8] + lines[9:],
        lambda lines: [*lines[:8], lines[9], lines[8], *lines[10:]],
        lambda lines: lines[:9] + lines[8:],
        lambda lines: [*lines[:8], lines[8][:40] + b"\n", *lines[9:]],
    ],
)
def test_a_bad_export_fails_both_checks(file, problems, change):
    export = file.export(change)
    assert 9 in problems(f"--book {export}")
    assert script(export).returncode == 1


@pytest.mark.parametrize("topic", ["deal.stock-shuffled", "deal.pot-won", "entry.bought-in"])
def test_an_export_can_withhold_only_a_live_hand(file, problems, topic):
    position = file.find(topic).position

    def withhold(lines):
        lines[position - 1] = json.dumps(json.loads(lines[position - 1]) | {"body": None}).encode()
        return [line.strip() + b"\n" for line in lines]

    export = file.export(withhold)
    assert position in problems(f"--book {export}")
    assert "withheld" in script(export).stderr


@pytest.mark.parametrize(
    ("topic", "fields", "said"),
    [
        ("deal.stock-shuffled", {"cards": ["AS"] * 52}, "not the secret's shuffle"),
        ("deal.cards-dealt", {"cards": ["AS"] * 5}, "not the top"),
        ("deal.shuffle-committed", {"commitment": "00" * 32}, "commitment"),
        ("night.chips-moved", {"chips": 1}, "overdrawn"),
        ("night.chips-moved", {"chips": -1}, "positive"),
    ],
)
def test_the_script_sees_through_a_valid_chain(file, topic, fields, said):
    file.forge(file.find(topic), **fields)
    ran = script(file.export())
    assert ran.returncode == 1
    assert said in ran.stderr


def test_a_damaged_index_is_found_though_every_event_is_sound(file, problems):
    ((page,),) = file.sql("SELECT rootpage FROM sqlite_master WHERE name = 'commands'")
    with open(file.place, "r+b") as book:
        book.seek((page - 1) * 4096)
        book.write(b"\xff" * 8)
    assert "Every event is sound" in problems()[None]


@pytest.mark.long
def test_the_script_follows_every_games_shuffle(night, place):
    night.add_players(["Dee"])
    night.buy_in("Dee")
    tables = [(game, 2 if game == "trash" else 4) for game in ONE_PER_FAMILY] + [("carousel", 2)]
    for game, seats in tables:
        names = ["Ann", "Ben", "Cy", "Dee"][:seats]
        finish(night.open_table(game, names, bots=names, seed="1"))
    ran = script(File(place).export())
    assert ran.stderr == ""
    # Hold'em keeps its secret while the night is open.
    assert f"{len(tables) - 1} shuffles" in ran.stdout


@pytest.mark.both_stores
def test_a_receipt_holds_on_either_store_and_later_fixes_are_listed(night, casekeeper):
    receipt = casekeeper("receipt").out
    casekeeper("fix 1 50 --why typo")
    found = casekeeper(f"audit --json --receipt {receipt}").json
    assert found["receipts"][0]["holds"]
    assert [change["kind"] for change in found["changes"]] == ["fix"]


def test_the_note_on_unchecked_nights_names_only_real_ones(file, casekeeper):
    position = file.find("deal.cards-dealt").position
    file.sql("UPDATE stored_events SET time = '2020' WHERE position = ?", position)
    note = casekeeper("audit --json", code=1).json["notes"][-1]
    assert "not checked in night 1 from" in note
