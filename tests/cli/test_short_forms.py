"""Short forms at a table: each must record just what its line in full does, or nothing."""

import pytest

from cli.host import Host
from cli.terminal.table.choices import choices
from cli.terminal.table.input import LineHandler
from cli.terminal.table.local import LocalTable
from games.core.errors import Refusal
from ledger import Book

THREE = ("Ann", "Ben", "Cy")


def table(game, names=THREE, absent=(), real=True, **options):
    book = Book(":memory:", create=True)
    book.open_night([*names, *absent], chip=10)
    book.buy_in(None)
    chips = "book" if real else None
    opened = book.open_table(game, names, real=real, chips=chips, dealer=names[-1], **options)
    host = Host(":memory:", books={":memory:": book})
    return LineHandler(LocalTable(host, opened), screen=True)


def typed(handler, lines):
    for line in filter(None, lines.split(" | ")):
        handler.handle(line)
    look = handler.local.look
    return look.hand, look.live, look.story(), look.view().net


@pytest.mark.parametrize(
    ("game", "short", "full"),
    [
        ("femkort", "w c | Ann", "winner Cy | winner Ann"),
        ("femkort", "5H 6h, 2H", "play 5H | play 6H | play 2H"),
        ("femkort", "a: holds 7H 9H 2C 3C KD | 7", "Ann: holds 7H 9H 2C 3C KD | 7H"),
        ("spoil-five", "t 9H | 5C 6C 2C | sp", "turn 9H | 5C | 6C | 2C | spoiled"),
        (
            "faro",
            "5 | Ann 5 on 3, b 2 a a, a 1 o h | ben bet 1 on k | 4 3",
            "soda 5 | Ann: bet 5 on 3 | Ben: bet 2 against A | Ann: bet 1 on high"
            " | Ben: bet 1 on K | turn 4 3",
        ),
        ("in-between", "4 j, 2, 9 | 2 k p", "turn 4 J | bet 2 | turn 9 | turn 2 K | pass"),
        ("pot", "ann 20 b c c f | Ben", "Ann: bet 20 | Ben: call | Cy: fold | winner Ben"),
        ("pot", "b 5, w a, b", "Ben: bet 5 | winner Ann, Ben"),
        ("pot", "Ann all in, Ben: all in", "Ann: all-in | Ben: all-in"),
        ("stud", "Ben bring in", "Ben: bring-in"),
        ("pot", "n a +5, b -5", "net Ann +5, Ben -5"),
        ("holdem", "r 6 c c | c b 10 f f", "raise 6 | call | call | check | bet 10 | fold | fold"),
        ("holdem", "c c k | x K", "call | call | check | check | check"),
        ("holdem", "6 | a c c | Cy", "raise 6 | all-in | call | call | winner Cy"),
    ],
)
def test_a_short_form_records_what_the_full_lines_do(game, short, full):
    assert typed(table(game), short) == typed(table(game), full)


@pytest.mark.parametrize(
    ("game", "names", "before", "line", "answer"),
    [
        ("pot", THREE, "", "a 5", "could be `ante 5` or `Ann: bet 5`"),
        ("pot", THREE, "", "a 500", "could be `ante 500` or `Ann: bet 500`"),
        ("pot", ("Dan", "Dee", "Cy"), "Dee: fold", "d 5", "`Dan: bet 5` or `Dee: bet 5`"),
        ("pot", ("Dan", "Dee", "Cy"), "Dee: fold", "w d", "could be Dan or Dee"),
        ("pot", THREE, "", "Ann 20 Ben", "None of the line was played"),
        ("pot", THREE, "", "Ann 20 Ben 500", "Ben can put in 1 to 100, not 500"),
        ("pot", THREE, "Ann 5", "c", "begin with the name"),
        ("pot", ("Ann", "Zedekiah"), "", "w Zed", "Nobody called 'Zed'"),
        ("holdem", THREE, "", "c 20", "None of the line was played"),
        ("holdem", THREE, "", "r 4,50", "Say how much"),
        ("holdem", ("Al", "Ben", "Cy"), "", "Al", "could be `winner Al` or `Cy: all-in`"),
        ("holdem", ("Al", "Ben", "Cy"), "", "c al", "could be the player or `Al: all-in`"),
        ("spoil-five", ("Rob", "Ben"), "turn 9H", "Rob", "lacks a card"),
        ("femkort", THREE, "5H", "m", "There is no move 'm'"),
        ("femkort", THREE, "", "c", "There is no move 'c'"),
        ("femkort", THREE, "", "7", "Give the suit too"),
        ("femkort", THREE, "Ann: holds 7H 7S 2C 3C KD", "7", "could be the 7♥ or 7♠"),
        ("femkort", THREE, "", "5H 6H 5H", "After `Ann: play 5H, Ben: play 6H`"),
        ("femkort", THREE, "", "w Ann w Ben", "needs its own line"),
    ],
)
def test_a_doubtful_line_changes_nothing(game, names, before, line, answer):
    handler = table(game, names, absent=["Zed"])
    typed(handler, before)
    position = handler.local.book.position
    with pytest.raises(Refusal, match=answer):
        handler.handle(line)
    assert handler.local.book.position == position


def test_a_player_named_like_a_card_needs_the_colon():
    handler = table("femkort", ("JD", "Mary Jo", "Mary"))
    story = typed(handler, "JD 5H | mary 6H | JD: 2C | Mary Jo")[2]
    assert story[1:4] == ["JD leads the J♦.", "Mary Jo plays the 5♥.", "Mary plays the 6♥."]
    assert any(told.startswith("Mary Jo takes 3 chips") for told in story)


def test_a_side_pot_left_open_is_asked_about_and_the_round_is_kept():
    handler = table("pot")
    handler.local.book.buy_in(["Ben", "Cy"])
    handler.local.refresh()
    handler.handle("ann all b 150 c c w a")
    assert "Who wins the 100" in handler.local.notes[-1]
    assert typed(handler, "c")[3] == (200, -150, -50)


def test_a_revoke_in_the_middle_of_a_line_is_put_to_the_table():
    handler = table("femkort")
    typed(handler, "5H 6S 2H | 2C 7H 3C")
    assert handler.local.look.view().dispute
    assert handler.local.notes == ["Not played yet: 3C"]


def test_a_rank_is_taken_only_from_a_hand_that_is_in_view():
    handler = table("femkort", real=False, seed="1")
    handler.handle("deal")
    hand = handler.local.look.view(0).hand(0)
    only = next(card for card in hand if [c[:-1] for c in hand].count(card[:-1]) == 1)
    with pytest.raises(Refusal, match="Give the suit too, as in"):
        handler.handle(only[:-1])
    handler.handle("show")
    with pytest.raises(Refusal, match="one move"):
        handler.handle(f"{only} 2C")
    handler.handle(only[:-1])
    assert only not in handler.local.look.view(0).hand(0)


def test_a_misdeal_that_would_undo_bets_asks_first():
    handler = table("faro")
    before = typed(handler, "5 | Ann 5 on 3 | 4 3")
    assert typed(handler, "misdeal") == before
    assert "Ann gives back 5 and Cy gets back 5" in handler.local.notes[-1]
    assert typed(handler, "no | misdeal | Ben 1 on 7")[3] == (5, -1, -5)
    assert typed(handler, "misdeal | y")[3] == (0, 0, 0)
    assert not typed(table("femkort"), "5H | misdeal")[1]


def test_a_showdown_asks_for_one_name_before_the_cards():
    handler = table("holdem")
    handler.handle("a c c")
    assert "NAME: shows CARDS" in choices(handler.local)
