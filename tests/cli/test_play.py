import re
from pathlib import Path

import pytest

from games.catalogue import ONE_PER_FAMILY
from games.core.cards import show
from games.core.forms import ruled_out
from games.core.shuffle import Secrets

HANDS = Path(__file__).parents[1] / "games" / "hands"


def stacks(book):
    return {name: line.stack for name, line in book.status().players.items()}


def held(book, seat):
    return book.tables()[-1].look().view(seat).hand(seat)


def test_real_cards_take_one_line_a_deal(casekeeper, night):
    lines = "spoiled\n\n# a comment\n---\nspoiled\nwinner ann\n"
    ran = casekeeper("play spoil-five --real --rule ante=5", lines)
    assert "Real cards. House rules: ante=5." in ran.out
    assert "Ann deals next; Ann antes 5; 15 in the pot." in ran.out
    assert stacks(night) == {"Ann": 115, "Ben": 90, "Cy": 95}


def test_a_refused_line_begins_no_deal_and_the_rest_are_played(casekeeper, night):
    ran = casekeeper("play femkort --real --json", "winner Zed\nwinner Ann\nwiner Ben\n", code=1)
    assert (ran.json["table"], ran.json["hands"]) == (1, [1])
    assert "Line 1: Nobody called 'Zed'" in ran.json["error"]
    assert "Did you mean `winner`?" in ran.err
    assert stacks(night) == {"Ann": 102, "Ben": 99, "Cy": 99}


def test_hands_leave_out_those_taken_back(casekeeper, night):
    ran = casekeeper("play femkort --real --json", "winner Ann\nwinner Ben\nundo\nwinner Cy\n")
    assert ran.json == {"table": 1, "hands": [1, 3]}
    assert casekeeper("play --json").json == {"table": 1, "hands": []}


def test_undo_takes_whichever_came_last_but_nothing_from_before_the_table(casekeeper, night):
    lines = "winner Ann\nbuy-in Ben 50\nundo\nundo\nundo\n"
    ran = casekeeper("play femkort --real --json", lines, code=1)
    assert ran.json["error"] == "Line 5: Nothing has been played at this table yet."
    assert "Ben buys 50" in ran.err
    assert stacks(night) == {"Ann": 100, "Ben": 100, "Cy": 100}


def test_deals_stops_before_the_next_line(casekeeper, night):
    ran = casekeeper("play femkort --real --deals 1", "winner Ann\nwinner Ben\n")
    assert "Stopped after 1 deal" in ran.out
    assert stacks(night)["Ben"] == 99


def test_a_revoke_is_put_to_the_table(casekeeper, night):
    ran = casekeeper("play femkort Ann Ben --real", "5H\n6S\n2C\n7H\nstand\n")
    assert "The 7♥ that Ben showed proves it." in ran.out
    assert "What does the table decide?" in ran.out
    assert "lets the deal stand" in ran.out


def test_a_new_table_deals_once_and_a_resumed_one_waits(casekeeper, night):
    assert casekeeper("play femkort --json", "deal\nmisdeal\n").json["hands"] == [1]
    assert casekeeper("play --json", "\n").json["hands"] == []
    assert casekeeper("play --json", "next\n").json["hands"] == [2]
    assert "has not ended" in casekeeper("play", "---\n", code=1).err


def test_a_pipe_shows_a_hand_only_when_asked(casekeeper, night):
    opened = casekeeper("play femkort --dealer Cy --seed 1")
    ann, ben = held(night, 0), held(night, 1)
    assert not any(show(card) in opened.out for card in ann + ben)
    shown = casekeeper("play", "show\n").out
    assert all(show(card) in shown for card in ann)
    assert not any(show(card) in shown for card in ben)
    assert "public" in casekeeper("play --public", "show Ann\n", code=1).err


def test_a_refusal_gives_away_no_hidden_card(casekeeper, night):
    casekeeper("play femkort --dealer Cy --seed 1")
    ann, ben = held(night, 0), held(night, 1)
    lead = next(card for card in ann if card[-1] in {other[-1] for other in ben})
    wrong = next(card for card in ben if card[-1] != lead[-1])
    ran = casekeeper("play", f"{lead}\n{wrong}\n", code=1)
    assert "Ben can follow suit, and so must" in ran.err
    assert not any(show(card) in ran.out + ran.err for card in ben if card != wrong)


def test_nobody_plays_or_sees_a_computers_seat(casekeeper, night):
    lines = "show Ben\nBen: play 2C\nhint\n"
    ran = casekeeper("play femkort Ann --bot Ben --dealer Ben --seed 1", lines, code=1)
    assert ran.err.count("The computer plays Ben") == 2
    assert "Hints are for `practice`" in ran.err
    assert all(show(card) in ran.out for card in held(night, 0))
    assert not any(show(card) in ran.out + ran.err for card in held(night, 1))


@pytest.mark.parametrize(("game", "hands"), [("spoil-five", 2), ("faro", 1)])
def test_computers_alone_stop_after_a_round(casekeeper, night, game, hands):
    ran = casekeeper(f"play {game} Ann Ben --bot Ann --bot Ben --seed 1 --json")
    assert len(ran.json["hands"]) == hands


def test_computers_alone_stop_when_the_game_is_won(casekeeper, night):
    ran = casekeeper("play femkort Ann Ben --bot Ann --bot Ben --seed 1 --rule target=2")
    assert ran.out.count("wins the game") == 1
    assert "The game is won" in ran.out


def test_who_cannot_ante(casekeeper, night):
    night.give("Cy", "Ann", 100)
    night.give("Ben", "Ann", 100)
    ran = casekeeper("play femkort Ann Ben --bot Cy", "buy-in Ben\ndeal\n", code=1)
    assert "Cy cannot pay the ante, and must leave" in ran.out
    assert "Ben cannot pay the ante of 1" in ran.err
    assert night.tables()[0].look().view().names == ("Ann", "Ben")


def test_people_come_and_go_between_deals(casekeeper, night):
    night.rename("Cy", "Lee, Jr.")
    lines = 'join Lee, Jr.\nsit out Ben\nwinner "Lee, Jr."\n'
    casekeeper("play femkort Ann Ben --real", lines)
    assert stacks(night) == {"Ann": 99, "Ben": 100, "Lee, Jr.": 101}


@pytest.mark.parametrize("cards", ["--real", "--dealt"])
def test_a_table_ends_when_everyone_has_left(casekeeper, night, cards):
    lines = "misdeal\n" * (cards == "--dealt") + "leave Ann\nlook\ncash-out Ben\nwinner Ann\n"
    assert "The table has ended." in casekeeper(f"play trash Ann Ben {cards}", lines).out


def test_play_alone_resumes_the_latest_table_and_names_the_others(casekeeper, night):
    assert "No table is open" in casekeeper("play", code=1).err
    night.add_players(["Dee"])
    casekeeper("play femkort Ann Ben --real")
    casekeeper("play trash Cy Dee")
    assert "`play --table 1` for Femkort" in casekeeper("play").out
    assert casekeeper("play --table 1 --json").json["table"] == 1
    casekeeper("play --real", code=2)


def test_a_carousel_draft_is_recorded_as_one_line(casekeeper, night):
    start = "draw\nmeld 5H 6H 7H 8H\nend\ndraw\n"
    draft = "8H to new\n8S to 2\ncommit\n8C to 2\n9H to 1\nundo\ncommit\n"
    ran = casekeeper("play carousel Ann Ben --real", start + draft, code=1)
    assert ran.err.startswith("Line 7: The table is not ready. Meld 2")
    table = night.replay(1).file.splitlines()[-1]
    assert re.fullmatch(r"Ben: table 5H 6H 7H \| 8. 8. 8.", table)


@pytest.mark.parametrize("name", ["femkort-last-trick", "spoil-five-spoiled-twice", "kemps-calls"])
def test_the_lines_of_a_hand_file_can_be_piped_in(casekeeper, book, name):
    path = HANDS / f"{name}.hand"
    lines = [line.partition("#")[0] for line in path.read_text().splitlines()]
    settings = dict(map(str.strip, line.split("=")) for line in lines if "=" in line)
    names, game = settings.pop("players").split(", "), settings.pop("game")
    book.open_night(names)
    book.buy_in(None)
    options = f"--dealer {settings.pop('dealer', names[-1])}"
    options += "".join(f" --rule {key}={value}" for key, value in settings.items())
    casekeeper(f"play {game} --real {options}", "\n".join(x for x in lines if "=" not in x))
    chips = casekeeper(f"judge {path} --json").json["chips"]
    assert stacks(book) == {name: 100 + net for name, net in chips.items()}


@pytest.mark.parametrize("game", ONE_PER_FAMILY)
def test_practice_needs_no_book_and_gives_hints(casekeeper, place, game):
    ran = casekeeper(f"practice {game} --seed 1", "hint\nhelp\nbuy-in Player 7\n")
    assert "Hint:" in ran.out
    assert "Player buys 7" in ran.out
    assert not Path(place).exists()


def test_practice_cannot_reach_the_book(casekeeper, night, place):
    before = night.position
    casekeeper("practice femkort", f"buy-in Ann --book {place}\nbuy-in Ann\n", code=1)
    assert night.position == before
    assert "2 to 8" in casekeeper("practice femkort --players 9", code=1).err


@pytest.mark.parametrize("game", ONE_PER_FAMILY)
def test_rules_gives_the_lines_and_the_house_rules(casekeeper, game):
    page = casekeeper(f"rules {game}").out
    assert "Meaning" in page
    assert all(r["name"] in page for r in casekeeper(f"rules {game} --json").json["house_rules"])
    assert game in casekeeper("rules").out


def test_a_wrong_line_in_practice_gets_the_rule_and_the_choices(casekeeper):
    ran = casekeeper("practice femkort --seed 3", "QS\n", code=1)
    assert "Player can follow suit" in ran.err and "Choices: K♦." in ran.err
    assert "You are Player." in ran.out


@pytest.mark.parametrize(
    ("game", "lines", "answer"),
    [
        ("femkort", "Ben: holds 2H 7H 9H 2C 3C\n5H\n2H", "Choices: 7♥, 9♥, winner NAME"),
        ("femkort", "5H\n5H", "Choices: winner NAME, play CARD"),
        ("faro", "soda 5\nben bett 5 on 7", "Did you mean `bet`?"),
        ("faro", "soda 5\nxyzzy", "moves. Choices: turn LOSER WINNER, NAME: bet CHIPS on|against"),
        ("kemps", "grid 2C 3H 4S KD\nxyzzy", "NAME: swap CARD for CARD"),
        ("thirteen", f"Ann: holds 3S{' ??' * 12}\nxyzzy", "play CARDS"),
        ("carousel", "draw\nmeld 5H 6H 7H\nxyzzy", "meld CARDS"),
    ],
)
def test_a_wrong_line_with_real_cards_gets_the_choices(casekeeper, night, game, lines, answer):
    night.add_players(["Dee"])
    names = "Ann Ben Cy Dee" if game in ("kemps", "thirteen") else "Ann Ben Cy"
    assert answer in casekeeper(f"play {game} {names} --real", lines, code=1).err


@pytest.mark.parametrize("game", ["femkort", "spoil-five", "thirteen", "carousel", "kemps"])
@pytest.mark.sweep("femkort")
def test_the_face_up_cards_alone_never_refuse_a_legal_move(night, game):
    """A shared screen gives their reason for a refusal, so that reason must be true."""
    night.add_players(["Dee"])
    night.buy_in("Dee")
    table = night.open_table(game, bots=list(stacks(night)), seed="5")
    table.deal()
    view = table.look().view()
    while move := table.play_computer(quick=True):
        assert not ruled_out(view, move)
        view = table.look().view()


def test_a_deal_takes_the_phones_part_in_the_shuffle(casekeeper, night, monkeypatch):
    secrets = Secrets("ab" * 32)
    monkeypatch.setattr("cli.terminal.table.local.secrets_for", lambda book, table: secrets)
    casekeeper("play femkort", "misdeal\n")
    assert night.replay(1).secrets == secrets


def test_a_computer_that_the_game_needs_keeps_its_seat_without_chips(casekeeper, night):
    night.add_players(["Dee"])
    refusal = casekeeper("play thirteen Ann --bot Ben --bot Cy --bot Dee", code=1).err
    assert "Dee cannot pay the ante" in refusal
    assert len(night.status().tables[0].players) == 4


def test_a_game_or_rule_that_does_not_exist_is_an_unusable_argument(casekeeper, night):
    assert "Did you mean femkort" in casekeeper("play femkrot", code=2).err
    assert "no house rule" in casekeeper("play femkort --rule wat=1", code=2).err
    assert night.tables() == []


def test_a_real_table_says_who_is_short(casekeeper, night):
    night.count("Ben", 0)
    out = casekeeper("play femkort Ann Ben Cy --real --rule ante=5", "winner Ann\n").out
    assert "Ann, Ben and Cy ante 5 each. Ben is 5 chips short in the book." in out


@pytest.mark.parametrize(
    ("game", "lines", "notice"),
    [
        ("in-between --rule ante=60", "2 K, 50, 9", "the book has only 40 for them"),
        ("pot", "Ann 150", "Ann is 50 chips short in the book"),
        ("holdem", "r 150", "Cy is 50 chips short in the book"),
        ("faro", "5\nAnn 90 on 3, Ben 90 against 3, Ann 20 on 3", "Ann is 10 chips short"),
    ],
)
def test_a_stake_of_real_chips_above_the_stack_is_told(casekeeper, night, game, lines, notice):
    assert notice in casekeeper(f"play {game} --real", lines).out
