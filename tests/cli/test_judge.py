import json
from pathlib import Path

HANDS = Path(__file__).parents[1] / "games" / "hands"


def test_one_line_for_each_file_and_no_book(casekeeper, place):
    files = sorted(HANDS.glob("femkort-*.hand"))
    ran = casekeeper(f"judge --json {' '.join(map(str, files))}", code=1)
    verdicts = [json.loads(line) for line in ran.out.splitlines()]
    assert [each["file"] for each in verdicts] == list(map(str, files))
    assert [each["verdict"] for each in verdicts] == ["legal", "illegal", "illegal", "unverifiable"]
    assert " ".join(verdicts[0]) == "file verdict line reason chips pot scores winners"
    assert not Path(place).exists()


def test_unverifiable_is_not_a_failure(casekeeper):
    assert "would be a revoke" in casekeeper(f"judge {HANDS}/femkort-unseen-cards.hand").out


def test_a_missing_file_or_a_folder_is_unreadable(casekeeper, tmp_path):
    ran = casekeeper(f"judge {tmp_path}/none.hand {tmp_path}", code=1)
    assert ran.out.count(": unreadable") == 2
