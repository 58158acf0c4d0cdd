from hashlib import sha256

import pytest

from games.core.cards import show


@pytest.fixture
def played(casekeeper, night):
    casekeeper("play spoil-five --bot Ann --bot Ben --bot Cy --seed 1 --deals 1")
    return night


def test_the_account_has_every_card_the_reasons_and_the_secret(casekeeper, played):
    told, data = casekeeper("replay 1").out, casekeeper("replay 1 --json").json
    first = data["steps"][0]
    assert (first["pot"], first["stacks"]) == (3, {"Ann": 99, "Ben": 99, "Cy": 99})
    for name, cards in first["cards"].items():
        assert f"{name} 99: {' '.join(map(show, cards))}" in told
    assert told.count("takes trick") == 5
    assert sha256(bytes.fromhex(data["secrets"]["host"])).hexdigest() == data["commitment"]
    assert data["commitment"] in told and data["secrets"]["host"] in told


def test_as_shows_what_one_seat_knew(casekeeper, played):
    data = casekeeper("replay 1 --as ben --json").json
    assert list(data["steps"][0]["cards"]) == ["Ben"]
    assert data["secrets"] is None


def test_the_file_judges_to_the_hands_own_result(casekeeper, played):
    verdict = casekeeper("judge - --json", casekeeper("replay 1 --file").out).json
    results = {name: line.result for name, line in played.status().players.items()}
    assert (verdict["verdict"], verdict["chips"]) == ("legal", results)


@pytest.mark.parametrize("options", ["", "--as Ann", "--file", "--json"])
def test_a_live_hand_shows_no_hidden_card(casekeeper, night, options):
    table = night.open_table("femkort", seed="1")
    table.deal()
    told = casekeeper(f"replay 1 {options}").out
    assert not any(show(c) in told or f" {c}" in told for c in table.look().view(0).hand(0))


def test_gaps_rulings_and_recollections_are_marked(casekeeper, night):
    night.open_table("femkort", real=True).play("winner Ann")
    night.recall(1, b"game = femkort\nplayers = Ann, Ben, Cy\nBen: play 5H\n")
    night.award_hand(1, ["Ben"], "[red]misheard")
    told = casekeeper("replay 1").out
    assert "Only the result was recorded" in told
    assert "[red]misheard" in told
    assert "A recollection, not the record" in told
    assert "it is illegal at line 3" in told
