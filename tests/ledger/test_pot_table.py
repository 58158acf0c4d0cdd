"""The pot table and dealer's choice, in a book."""

import pytest

from games.betting import showdown
from games.core.scene import Pot
from games.handfile.judging import judge
from ledger import Book, Refusal

ALL_IN = ("Ann: all-in", "Ben: all-in", "Cy: call", "Dee: call", "Cy 10", "Dee: call")


@pytest.fixture
def book():
    with Book(":memory:", create=True) as book:
        book.open_night(["Ann", "Ben", "Cy", "Dee", "Eve"], chip=10)
        for name, chips in {"Ann": 10, "Ben": 50, "Cy": 100, "Dee": 100}.items():
            book.buy_in(name, chips)
        yield book


def play(table, *lines):
    for line in lines:
        table.play(line)
    return table


def stacks(book):
    return [line.stack for line in book.status().players.values()][:4]


def is_clean(book):
    return book.audit().problems == []


def test_stakes_are_fixed_as_the_hand_begins(book):
    table = play(book.open_table("pot", real=True, chips="book"), "ante 1")
    book.buy_in("Ann", 400)
    with pytest.raises(Refusal, match=r"1 to 9, not 400. Chips bought during a hand play from"):
        table.play("Ann 400")
    with pytest.raises(Refusal, match="Ben is still in hand 1 with 49"):
        book.give("Ben", "Cy", 5)
    play(table, "Ann: all-in", "Ben: fold", "Cy: call", "Dee: call")
    book.give("Ben", "Cy", 5)
    play(table, "winner Ann")
    assert stacks(book) == [431, 44, 95, 90]
    assert list(judge(book.replay(1).file).chips.values()) == [21, -1, -10, -10]
    assert is_clean(book)


def test_with_real_chips_a_larger_stake_stands_and_the_choice_is_remembered(book):
    table = play(book.open_table("pot", chips="real"), "Ann 10", "Ann 5")
    assert "5 chips short in the book" in " ".join(table.look().news())
    play(table, "Ben: all-in 35", "Ann: call", "Cy: call", "Dee: fold", "winner Ben")
    assert stacks(book) == [0, 105, 65, 100]
    assert list(judge(book.replay(1).file).chips.values()) == [-35, 70, -35, 0]
    assert book.open_table("femkort").look().next.real_chips
    assert is_clean(book)


@pytest.mark.parametrize("game", ["pot", "holdem"])
def test_an_all_in_with_real_chips_says_what_the_player_had(book, game):
    table = book.open_table(game, ["Ben", "Cy", "Dee"], real=True, dealer="Ben")
    table.play("Ben: all-in 3")
    assert table.last_line() >= book.last_entry().event
    table.undo()
    assert (stacks(book), book.status().difference) == ([10, 50, 100, 100], 0)
    play(table, "Ben: call", "Cy: call", "Dee: check" if game == "holdem" else "Dee: call")
    play(table, "Cy: bet 40", "Dee: fold")
    book.buy_in("Ben", 20)
    play(table, "Ben: all-in 35", "winner Cy")
    assert (stacks(book)[1], book.status().difference) == (20, 13 if game == "holdem" else 15)
    assert is_clean(book)


def test_someone_who_was_counted_during_the_hand_is_not_docked_again(book):
    table = play(book.open_table("pot", chips="real"), "Cy 35")
    book.count("Ben", 35)
    book.buy_in("Ben", 20)
    play(table, "Ben: all-in 35", "misdeal")
    assert (stacks(book), book.status().difference) == ([10, 55, 100, 100], 15)


def test_the_books_chips_limit_real_cards(book):
    table = book.open_table("femkort", real=True, chips="book", rules={"ante": 20})
    with pytest.raises(Refusal, match="Ann cannot pay the ante of 20"):
        table.play("winner Ben")


def test_a_ruling_gives_only_what_a_player_could_win_and_pots_are_ruled_one_by_one(book):
    play(book.open_table("pot", chips="book"), *ALL_IN, "winner Dee")

    def results():
        return [line.result for line in book.status().players.values()][:4]

    book.award_hand(1, ["Ann"], "misread")
    assert results() == [30, -50, -60, 80]
    book.award_hand(1, ["Ben", "Cy"], "misread", pot=2)
    assert results() == [30, 10, 0, -40]
    with pytest.raises(Refusal, match=r"Ann could not win pot 3 of hand 1. Award it to Cy or Dee"):
        book.award_hand(1, ["Ann"], "misread", pot=3)
    with pytest.raises(Refusal, match="has pots 1 to 3"):
        book.award_hand(1, ["Cy"], "misread", pot=4)
    book.award_hand(1, ["Cy"], "misread")
    assert results() == [-10, -50, 120, -60]
    assert is_clean(book)


def test_the_audit_cuts_the_pots_for_itself(book, monkeypatch):
    monkeypatch.setattr(showdown, "cut", lambda deal: [Pot(deal.pot, deal.seats)])
    play(book.open_table("pot", chips="book"), *ALL_IN, "winner Ann")
    assert "expected the pots [(40, " in book.audit().problems[0].message


def test_a_hand_whose_pot_rides_was_played_for_all_of_it(book):
    play(book.open_table("pot", real=True), "ante 1", "Cy 20", "Dee: call", "ride")
    assert [(hand.played_for, hand.pot) for hand in book.hands()] == [(44, 44)]


def test_a_riding_pot_waits_for_its_own_game_and_the_deal_passes(book):
    guts = book.open_table("pot", real=True, called="Guts")
    play(guts, "ante 1", "winner Cy", "Ann: match", "ante 2", "ride")
    other = guts.change_game("pot", "Blackjack")
    assert (other.look().next.pot, other.look().next.dealer) == (0, 1)
    assert other.waiting_pots() == ["A pot of 12 waits for Guts."]
    femkort = play(other, "net Ann +3, Ben -3").change_game("femkort")
    assert femkort.change_rules({"ante": "2"}) == "From the next deal, ante=2."
    guts = play(femkort, "winner Ann").change_game("pot", "guts")
    opening = guts.look().next
    assert (opening.called, opening.pot, opening.dealer) == ("Guts", 12, 3)
    assert opening.scores == (0, 0, 1, 0)
    play(guts, "Dee: match", "winner Ben")
    assert stacks(book) == [12, 58, 99, 91]
    assert guts.change_game("femkort").look().next.rules["ante"] == 2
    assert is_clean(book)


def test_whoever_joins_a_riding_pot_is_told_and_may_have_to_pay_in_once(book):
    table = play(book.open_table("pot", rules={"pay-in": "yes"}), "ante 2", "Cy 1", "ride")
    book.buy_in("Eve", 20)
    assert "A pot of 9 is riding, and Eve pays in 3" in table.join("Eve")
    play(table, "Eve 1", "misdeal", "ride", "ride")
    assert (book.status().players["Eve"].stack, table.look().next.pot) == (17, 12)
    assert judge(book.replay(3).file).chips["Eve"] == -3
    assert is_clean(book)


def test_a_game_that_is_anted_for_once_keeps_its_rules_to_the_end(book):
    table = play(book.open_table("kemps", real=True), "winner Ann")
    with pytest.raises(Refusal, match="Kemps is under way"):
        table.change_rules({"ante": "2"})
    with pytest.raises(Refusal, match="Kemps is under way"):
        table.change_game("pot").change_game("kemps", rules={"ante": "2"})
