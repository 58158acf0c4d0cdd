"""Generated input for the readers of cards, house rules, lines of play and hand files."""

import json
from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.catalogue import ONE_PER_FAMILY
from games.core.cards import JOKER, PACK, RANKS, UNKNOWN, read_card, show
from games.core.errors import NewerRules, Refusal, Unreadable
from games.core.house import Choice, Number, YesNo, changed_rules, choose_rules, stored_rules
from games.core.lookup import find_game
from games.core.referee import read, verbs
from games.core.sparring import at_random, deal_hand, first_opening, play_out
from games.handfile.judging import judge
from games.handfile.writing import write
from tests.characters import ANY

CARDS = st.sampled_from((*PACK, JOKER, UNKNOWN))
NAMES = ("Ann", "Lee, Jr.", "Mary Ann", "a=b:c")
WORDS = st.one_of(
    CARDS,
    st.sampled_from((*RANKS, *NAMES, '"Lee, Jr."', "on", "against", "to", "for", "high", "|")),
    st.sampled_from(("JK=7", "JK=7H", "JK=", "²", "٣", "9" * 30, '"', "“", ":", "#", ",")),
    st.integers(-1, 20).map(str),
    st.text(ANY, max_size=3),
)
HOUSE = (
    YesNo("jinking", False, "", True),
    Number("slots", 10, "", least=1, most=10),
    Choice("limit", "none", "", choices=("none", "pot", "fixed")),
)
VALUES = {
    "jinking": st.booleans(),
    "slots": st.integers(1, 10),
    "limit": st.sampled_from(("none", "pot", "fixed")),
}
JSON = st.one_of(
    st.none(), st.booleans(), st.integers(-1, 11), st.floats(1, 2), st.text(ANY, max_size=3)
)


@given(CARDS, st.booleans(), st.booleans(), st.booleans())
def test_a_card_is_read_however_it_is_spelt(card, pips, lower, ten):
    word = show(card) if pips else card
    word = word.replace("10", "T") if ten else word
    assert read_card(word.lower() if lower else word) == card


@given(st.text(ANY, max_size=4) | st.text("0123456789TJQKASHDCshdc♠♡?\ufe0f", max_size=3))
def test_a_word_is_a_card_of_the_pack_or_is_refused_by_name(word):
    try:
        assert read_card(word) in (*PACK, JOKER, UNKNOWN)
    except Unreadable as refusal:
        assert repr(word) in str(refusal)


@given(st.fixed_dictionaries(VALUES))
def test_house_rules_survive_typing_and_storing(rules):
    typed = {name.upper(): f" {v.upper()} " for name, v in changed_rules(HOUSE, 1, rules).items()}
    assert json.dumps(choose_rules(HOUSE, 1, typed), sort_keys=True) == json.dumps(
        rules, sort_keys=True
    )
    assert stored_rules(HOUSE, json.loads(json.dumps(rules))) == rules


@pytest.mark.parametrize("rule", HOUSE, ids=lambda rule: rule.name)
@given(text=WORDS | st.sampled_from(("ON", "no", "Pot", "010", "1.0", "")))
def test_any_text_is_a_value_of_a_rule_or_is_refused_with_what_it_takes(rule, text):
    try:
        value = rule.read(text)
    except Unreadable as refusal:
        assert str(refusal) == f"{rule.name} is {rule.takes()}, not {text!r}."
    else:
        assert rule.read(rule.write(value)) == value


@given(st.sampled_from((*VALUES, "wild")), JSON | st.lists(JSON, max_size=2))
def test_a_stored_value_is_one_that_could_be_typed_or_is_refused(name, value):
    typeable = [("jinking", True), ("jinking", False), *(("slots", n) for n in range(1, 11))]
    if repr((name, value)) in map(repr, typeable) or (name, value) == ("limit", "pot"):
        assert stored_rules(HOUSE, {name: value})[name] == value
    else:
        with pytest.raises(NewerRules):
            stored_rules(HOUSE, {name: value})


@st.composite
def lines(draw, name):
    """One of the game's sample lines, with a few words changed, added or left out."""
    usages = [move.usage.rpartition(": ")[2] for move in verbs(find_game(name)).values()]
    words = draw(st.sampled_from(usages)).replace("Ben", "Ann").split()
    for _ in range(draw(st.integers(0, 2))):
        place = draw(st.integers(0, len(words)))
        words[place : place + draw(st.integers(0, 1))] = draw(st.lists(WORDS, max_size=2))
    return " ".join([draw(st.sampled_from(("", "Ann:", '"Lee, Jr." :', "mary ann:"))), *words])


@pytest.mark.parametrize("name", ONE_PER_FAMILY)
@given(data=st.data())
def test_a_line_is_refused_or_reads_back_from_its_own_writing(name, data):
    game = find_game(name)
    try:
        move = read(game, NAMES, data.draw(lines(name)))
    except Refusal as refusal:
        assert isinstance(refusal, Unreadable)
    else:
        assert read(game, NAMES, move.line(NAMES)) == move


@cache
def sample(name):
    """The start of a real hand, as a file."""
    game, luck = find_game(name), Random(name)
    opening = first_opening(game, 4 if 4 in game.players else 2)
    hand = deal_hand(opening, luck)
    for _ in zip(range(25), play_out(hand, at_random, luck), strict=False):
        pass
    return write(hand).replace("Seat A", "Ann").replace("Seat B", "Mary Ann").splitlines()


def check_verdict(verdict, text):
    assert (verdict.reason is None) == (verdict.verdict == "legal")
    assert verdict.line is None or 1 <= verdict.line <= len(text.splitlines())
    assert verdict.line or verdict.verdict != "illegal"


@pytest.mark.parametrize("name", ONE_PER_FAMILY)
@given(data=st.data())
@pytest.mark.sweep("femkort", "holdem", "pot")
def test_an_edited_hand_file_gets_a_verdict_that_loses_no_chip(name, data):
    unseen = data.draw(st.booleans())
    file = [line for line in sample(name) if not (unseen and " holds " in line)]
    keys = ["version", "antes", "scores", "stacks", "preset"]
    keys += [rule.name for rule in find_game(name).house_rules]
    values = WORDS | st.sampled_from(("yes", "none", "traditional", "0 0", "1 0 3 2", "-9 9"))
    if data.draw(st.booleans()):
        file.insert(0, f"{data.draw(st.sampled_from(keys))} = {data.draw(values)}")
    edits = st.lists(lines(name) | st.sampled_from([*file, "---"]), max_size=2)
    for _ in range(data.draw(st.integers(0, 2))):
        place = data.draw(st.integers(file.index(""), len(file))) + 1
        file[place : place + data.draw(st.integers(0, 1))] = data.draw(edits)
    text = "\n".join(file)
    verdict = judge(text)
    check_verdict(verdict, text)
    assert sum(verdict.chips.values()) + verdict.pot == 0


@given(st.sampled_from((b"", b"\xff\xfe", b"game = trash\nplayers = Ann, Ben\n")), st.binary())
def test_any_bytes_get_a_verdict(head, data):
    check_verdict(judge(head + data), (head + data).decode("latin-1") + "\n ")


@given(
    st.sampled_from(ONE_PER_FAMILY),
    st.sampled_from(("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
    st.sampled_from(("\n", "\r\n", "\r")),
    st.sampled_from((str, str.lower)),
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\n"), max_size=10),
)
def test_saving_and_comments_do_not_change_a_verdict(name, encoding, ending, case, comment):
    saved = ending.join(f" {case(line)}\t# {comment}" for line in sample(name)).encode(encoding)
    verdict, clean = judge(saved), judge("\n".join(sample(name)))
    assert (verdict.verdict, [*verdict.chips.values()]) == ("legal", [*clean.chips.values()])
