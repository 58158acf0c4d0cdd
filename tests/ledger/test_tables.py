from random import Random

import pytest

from games.catalogue import ONE_PER_FAMILY
from games.core.lookup import find_game
from games.core.sparring import at_random
from games.handfile.judging import judge
from ledger import Book, Refusal

REVOKE = ["Ann: KD", "Ben: 4S", "Cy: 6D", "Ann: 8C", "Ben: JC", "Cy: 2C", "Ben: 9D"]


def stacks(book):
    return [line.stack for line in book.status().players.values()]


def results(book):
    return [line.result for line in book.status().players.values()]


def real(book, game, *lines, **rules):
    table = book.open_table(game, ["Ann", "Ben", "Cy"], real=True, rules=rules)
    for line in lines:
        table.play(line)
    return table


def random_move(table, luck):
    look = table.look()
    seat = luck.choice(look.game.actors(look.view()))
    view = look.view(seat)
    move = look.game.choose(view, seat, luck, True) or at_random(view, seat, luck)
    if move:
        table.play(move.line(view.names))


@pytest.mark.parametrize("game", ONE_PER_FAMILY)
@pytest.mark.sweep("femkort", "holdem")
def test_a_reopened_book_shows_the_live_table_at_every_move(book, place, game):
    names = ["Ann", "Ben", "Cy", "Dee"][: min(4, find_game(game).players[-1])]
    book.open_night(names, chip=5)
    book.buy_in(None)
    luck, table = Random(game), book.open_table(game, seed="1")
    hand = table.deal()
    while (look := table.look()).live:
        with Book(place) as reopened:
            assert reopened.table(table.number).look().view(0) == look.view(0)
            assert sum(stacks(reopened)) + reopened.status().pots == 100 * len(names)
        random_move(table, luck)
    assert list(judge(book.replay(hand).file).chips.values()) == results(book)
    assert book.audit().problems == []


def test_a_live_hand_shows_no_hidden_card_or_secret(night):
    table = night.open_table("femkort", seed="hush")
    hand = table.deal()
    cards = [card for seat in range(3) for card in table.look().view(seat).hand(seat)]
    replays = [night.replay(hand), night.replay(hand, "Ann")]
    bodies = [event.body for event in night.log() if event.topic != "table.dealer-drawn/1"]
    shown = repr([bodies, [(r.file, r.steps, r.secrets) for r in replays]])
    assert not [card for card in cards if f"'{card}'" in shown or f'"{card}"' in shown]
    table.play("misdeal")
    revealed = night.replay(hand)
    assert revealed.secrets.host not in shown and "hush" not in shown
    assert all(card in revealed.file for card in cards)


def test_someone_who_cannot_ante_is_told_and_not_overdrawn(night):
    night.give("Cy", "Ann", 98)
    table = night.open_table("femkort", rules={"ante": 5})
    with pytest.raises(Refusal, match="Cy cannot pay the ante of 5"):
        table.deal()
    table.leave("Cy")
    table.deal()
    assert stacks(night) == [193, 95, 2]


def test_real_chips_beyond_a_stack_are_unrecorded_play_until_taken_back(night):
    night.count("Cy", 3)
    table = real(night, "femkort", "winner Ann", ante=5)
    assert (stacks(night), night.status().difference) == ([110, 95, 0], 95)
    table.undo()
    assert (stacks(night), night.status().difference) == ([100, 100, 3], 97)


def short(story):
    return [sentence for sentence in story if "short" in sentence]


def test_the_table_says_who_is_short_of_an_ante(night):
    night.count("Ann", 0)
    night.count("Ben", 3)
    table = real(night, "femkort", "winner Cy", ante=5)
    said = "Ann and Ben are 5 and 2 chips short in the book. The stakes stand, as unrecorded play."
    look = table.look()
    assert short(look.story()) == short(look.news()) == [said]
    assert (
        short(look.told())
        == short(night.replay(1).steps[0].told)
        == [f"Ann, Ben and Cy ante 5 each. {said}"]
    )
    night.rename("Ann", "Anna")
    assert short(table.look().story()) == [said.replace("Ann", "Anna")]
    table.play("winner Cy")
    assert "Ben and Anna are each 5 chips short" in short(table.look().story())[0]


def test_the_table_says_who_is_short_of_a_bet_until_it_is_taken_back(night):
    night.count("Ann", 10)
    table = real(night, "faro", "soda 5", "Ann: bet 60 on 7", "Ben: bet 5 on 8")
    look = table.look()
    (told,) = short(look.told())
    assert told.startswith("Ann bets 60")
    assert short(look.story())[0].startswith("Ann is 50 chips short")
    table.undo()
    table.undo()
    table.play("Ann: bet 10 on 7")
    assert not short(table.look().story())
    assert short(look.story())


def test_undo_goes_back_line_by_line_and_deal_by_deal(night):
    table = real(night, "spoil-five", "spoiled", "turn 9H", "winner Cy")
    assert [table.undo() for _ in range(3)] == [
        "Taken back: winner Cy",
        "Taken back: turn 9H",
        "Taken back: spoiled",
    ]
    assert (stacks(night), table.look().next.dealer) == ([100, 100, 100], 2)
    table.play("winner Ben")
    assert stacks(night) == [99, 102, 99]
    assert night.audit().problems == []


def test_undo_does_not_reach_behind_a_count(night):
    table = real(night, "femkort", "winner Ann")
    night.count("Ben", 102)
    with pytest.raises(Refusal, match="Entry 4 came after"):
        table.undo()


def test_nothing_is_taken_back_once_the_program_has_shown_a_card(night):
    table = night.open_table("faro", dealer="Cy")
    table.deal()
    table.play("Ann: bet 5 on 7")
    table.undo()
    assert stacks(night) == [100, 100, 100]
    table.play("turn")
    with pytest.raises(Refusal, match="nothing is taken back"):
        table.undo()


def test_a_refused_first_line_begins_no_deal(night):
    table = real(night, "femkort")
    before = night.position
    with pytest.raises(Refusal, match="not Ben's turn"):
        table.play("Ben: 5H")
    assert (night.position, stacks(night)) == (before, [100, 100, 100])


@pytest.mark.parametrize(
    ("answer", "after"),
    [("stand", [99, 99, 99]), ("misdeal", [100, 100, 100]), ("winner Cy", [99, 99, 102])],
)
def test_a_proved_revoke_is_put_to_the_table(night, answer, after):
    table = real(night, "femkort", *REVOKE)
    assert "`Ben: play 4S`" in table.look().view().dispute.reason
    with pytest.raises(Refusal, match="must decide the revoke"):
        table.play("Cy: 3D")
    hand = table.play(answer)
    assert stacks(night) == after
    assert night.audit().problems == []
    if answer == "stand":
        table.play("Cy: 3D")
        table.play("winner Ben")
    assert judge(night.replay(hand).file).verdict == "illegal"


def test_a_buy_in_in_mid_pack_reaches_the_table(night):
    table = night.open_table("faro", dealer="Cy")
    table.deal()
    night.buy_in("Ann", 100)
    with pytest.raises(Refusal, match="bank"):
        table.play("Ann: bet 150 on high")
    night.buy_in("Cy", 100)
    table.play("Ann: bet 150 on high")
    assert stacks(night) == [50, 100, 200]


def test_tables_end_only_between_deals(night):
    night.add_players(["Dee"])
    night.buy_in("Dee")
    first = night.open_table("femkort", ["Ann", "Ben"])
    first.deal()
    second = night.open_table("trash", ["Cy", "Dee"])
    for attempt in (night.close_night, lambda: night.cash_out("Ann"), lambda: second.leave("Ann")):
        with pytest.raises(Refusal, match=r"in progress|not at this table"):
            attempt()
    first.play("misdeal")
    third = night.open_table("femkort", ["Ann", "Ben"])
    assert [table.number for table in night.tables()] == [second.number, third.number]


def test_the_deal_passes_on_when_the_dealer_leaves_and_scores_wait_for_them(night):
    table = real(night, "femkort", "winner Ann")
    table.leave("Ann")
    opening = table.look().next
    assert (opening.names, opening.dealer) == (("Ben", "Cy"), 0)
    table.play("winner Cy")
    table.join("Ann")
    assert table.look().next.scores == (1, 0, 1)


def test_a_riding_pot_goes_to_the_next_table_of_its_game(night):
    real(night, "spoil-five", "spoiled")
    real(night, "femkort", "winner Ann")
    real(night, "spoil-five", "winner Ben")
    assert (stacks(night), night.status().pots) == ([101, 102, 97], 0)


def test_house_rules_and_real_cards_are_as_last_time(night):
    real(night, "femkort", ante=3)
    look = night.open_table("femkort", rules={"target": 5}).look()
    assert (look.real, look.next.rules["ante"], look.next.rules["target"]) == (True, 3, 5)


def test_a_ruling_moves_results_but_no_stack_and_replaces_the_last(night):
    real(night, "femkort", "winner Ann", ante=5)
    first = night.award_hand(1, ["Cy", "Ben"], "a revoke").entries[0]
    assert (results(night), stacks(night)) == ([-5, 3, 2], [110, 95, 95])
    night.void_hand(1, "on second thoughts")
    night.void(first, "replaced")
    night.count("Ann", 110)
    assert results(night) == [0, 0, 0]
    assert len(night.replay(1).rulings) == 2


def test_voiding_a_hand_returns_a_carried_pot_to_those_who_paid_it_in(night):
    real(night, "spoil-five", "spoiled", "winner Ben")
    with pytest.raises(Refusal, match="--move"):
        night.award_hand(1, ["Ann"], "nobody won it")
    night.void_hand(2, "a card was missing")
    assert results(night) == [0, 0, 0]


def test_a_recollection_is_judged_and_moves_nothing(night):
    real(night, "femkort", "winner Ann")
    assert night.replay(1).gaps == ["Real cards. Only the result was recorded: no card is known."]
    with pytest.raises(Refusal, match="was femkort with Ann, Ben and Cy"):
        night.recall(1, b"game = femkort\nplayers = Ann, Ben")
    night.recall(1, "\n".join(["game = femkort", "players = Ann, Ben, Cy", *REVOKE]).encode())
    (recalled,) = night.replay(1).recollections
    assert (recalled.verdict.verdict, recalled.verdict.line) == ("illegal", 4)
    assert results(night) == [2, -1, -1]


def test_a_whole_hand_can_be_given_after_a_card_went_unseen(night):
    table = real(night, "femkort", "AH", "??", "2D")
    with pytest.raises(Refusal, match="no other A♥"):
        table.play("Ben: holds AH 3C 4C 5C 6C")
    table.play("Ben: holds 2C 3C 4C 5C 6C")
    assert "Ben: holds 2C 3C 4C 5C 6C" in night.replay(table.play("winner Ann")).file
    assert night.audit().problems == []


def test_voiding_a_hand_whose_pot_rides_on_shares_out_what_the_pot_gained(night):
    real(night, "spoil-five", "spoiled", "spoiled", ante=4)
    with pytest.raises(Refusal, match="would move no chips"):
        night.void_hand(1, "all paid alike")
    before = results(night)
    # Only the dealer antes after a spoiled deal.
    dealer = before.index(-8)
    night.void_hand(2, "a card was missing")
    after = results(night)
    assert (sorted(after), after[dealer]) == ([-6, -5, -5], -5)
    assert night.audit().ok


def test_questions_inside_a_transaction_know_the_hands_that_it_has_played(night):
    with night.transaction():
        table = night.open_table("femkort", real=True, rules={"ante": 5})
        hand = table.play("winner Ann")
        assert night.replay(hand).result.now["Ann"] == 10
        assert table.last_line() > table.opened_at() > night.position
        with pytest.raises(Refusal, match=f"both played hand {hand}"):
            night.merge("Ben", "Ann")
