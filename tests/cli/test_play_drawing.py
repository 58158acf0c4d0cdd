import pytest

from cli.host import Host
from cli.terminal.screens.cards import inline
from cli.terminal.screens.replay import step_screen
from cli.terminal.screens.table import draw_table
from cli.terminal.table.dealers_choice import change_game
from cli.terminal.table.local import LocalTable
from cli.terminal.table.screen import screen_of
from games.catalogue import ONE_PER_FAMILY
from games.core.lookup import find_game
from ledger import Book

# One of the 24 rows is the prompt's.
ROWS = 23


def check(screen):
    lines = draw_table(screen, 80, ROWS)
    text = "\n".join(line.plain for line in lines)
    assert len(lines) == ROWS
    assert max(line.cell_len for line in lines) <= 80
    assert screen.title in text
    assert "`look` shows" not in text, text
    assert all(seat.name[:6] in text for seat in screen.view.seats)
    spots = (spot for area in screen.view.areas for row in area.rows for spot in row if spot)
    hands = [screen.view.cards, *(seat.cards for seat in screen.view.seats)]
    for cards in (*(spot.cards for spot in spots), *hands):
        assert all(inline([card]).plain in text for card in cards if card != "??")


@pytest.mark.parametrize("game", ONE_PER_FAMILY)
@pytest.mark.sweep("femkort", "holdem", "pot")
def test_the_fullest_table_fits_80_by_24(game):
    names = [f"{chr(65 + seat)}lexandra" for seat in range(find_game(game).players[-1])]
    with Book(":memory:", create=True) as book:
        book.open_night(names, buy_in=5000)
        book.buy_in(None)
        table = book.open_table(game, names, bots=names, seed="1")
        table.deal()
        local = LocalTable(Host(":memory:", books={":memory:": book}), table)
        moves = 0
        while table.play_computer(quick=True):
            moves += 1
            if moves % 7 == 0 and local.refresh():
                check(screen_of(local))
                check(screen_of(local, local.look.length - 1))
        replay = book.replay(1)
        for step in range(len(replay.steps) - 1, -1, -7):
            check(step_screen(replay, step))


def text_of(book, table, **how):
    local = LocalTable(Host(book.name, books={book.name: book}), table, **how)
    lines = draw_table(screen_of(local), 80, ROWS)
    return "\n".join(line.plain for line in lines)


@pytest.fixture
def four(night):
    night.add_players(["Dee"])
    night.buy_in("Dee")
    return night


def test_faro_keeps_its_layout_and_says_whom_to_pay(four):
    table = four.open_table("faro", real=True)
    table.play("soda 5")
    for name, side in (("Ann", "on"), ("Ben", "on"), ("Cy", "against")):
        table.play(f"{name}: bet 2 {side} K")
        table.play(f"{name}: bet 1 on 3")
    text = text_of(four, table)
    assert all(words in text for words in ("╭K", "│Cy 2•", "Staked 9", "Dee  banker", "bets won"))
    assert "Pot" not in text and "dealer" not in text
    table.play("turn K 3")
    text = text_of(four, table)
    assert "╭K" in text
    assert (text.count("Pay "), text.count("The bank takes")) == (4, 2)


def test_payouts_that_do_not_fit_are_pointed_to(four):
    names = [f"Guest{letter}" for letter in "abcdefghijklmnopqrs"]
    four.add_players(names)
    four.buy_in(names)
    table = four.open_table("faro", [*names, "Ann"], real=True)
    for line in ("soda 5", *(f"{name}: bet 1 on 3" for name in names), "turn K 3"):
        table.play(line)
    assert "`look` tells" in text_of(four, table)


@pytest.mark.parametrize(("game", "cards"), [("kemps", 4), ("femkort", 5)])
def test_your_hand_is_boxed_and_unmarked_when_any_card_will_do(four, game, cards):
    table = four.open_table(game, bots=["Ben", "Cy", "Dee"], dealer="Dee", seed="1")
    table.deal()
    hand = text_of(four, table).partition("Your hand")[2]
    assert (hand.count("╭───╮"), hand.count("┏")) == (cards, 0)


def test_the_last_step_of_a_ruled_hand_shows_each_ruling(four):
    for name in "Ann", "Ben", "Cy":
        four.rename(name, f"{name} Featherstonehaugh-Cholmondeley")
    four.open_table("femkort", real=True).play("winner Dee")
    four.void_hand(1, "a card was missing from the pack, and turned up under the table")
    four.rule_chips(1, "Dee", "Cy Featherstonehaugh-Cholmondeley", 5, "a short ante")
    replay = four.replay(1)
    screen = step_screen(replay, len(replay.steps) - 1)
    check(screen)
    text = " ".join(line.plain.strip() for line in draw_table(screen, 80, ROWS))
    assert all(words in text for words in ("under the table", "a short ante", "Now:", "As played:"))


def test_cards_typed_without_suits_stay_on_the_table_when_they_end_the_hand(night):
    table = night.open_table("in-between", real=True)
    for line in "turn 4 J", "bet 3", "turn 9":
        table.play(line)
    assert not table.look().live
    assert "│  4│ ┃  9┃ │  J│" in text_of(night, table)


def test_only_the_seat_whose_note_is_cut_ends_in_an_ellipsis(four):
    four.rename("Dee", "Maximiliana Wolfeschlegelsteinhausen-Berger")
    table = four.open_table("kemps", bots=["Ben", "Cy"], seed="1")
    table.deal()
    cut = [row for row in text_of(four, table).splitlines() if row.endswith("…")]
    assert len(cut) == 1 and "with Maximiliana" in cut[0]


def test_a_change_of_game_is_told_with_its_first_hand_and_holds_no_rows(night, monkeypatch):
    monkeypatch.setattr(Host, "has_screen", True)
    table = night.open_table("femkort", real=True)
    local = LocalTable(Host(night.name, books={night.name: night}), table)
    change_game(local, "in-between ante=2")
    for preface in ["Real cards. House rules: ante=2."], []:
        local.table.play("winner Ann")
        local.refresh()
        assert (local.preface, local.notes) == (preface, [])
