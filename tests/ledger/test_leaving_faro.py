"""Leaving Faro in the middle of a pack, and ending a pack early."""

import pytest

from games.core.errors import Refusal


@pytest.fixture
def faro(night):
    """Cy banks. Ann has won 5, and Ben has 3 on the 7."""
    table = night.open_table("faro", real=True)
    for line in ("soda 5", "Ann: bet 5 on 3", "Ben: bet 3 on 7", "turn 4 3"):
        table.play(line)
    return table


def stacks(book):
    return [player.stack for player in book.status().players.values()]


def test_a_stopped_pack_keeps_settled_bets_and_returns_the_rest(night, faro):
    faro.play("stop")
    assert stacks(night) == [105, 100, 95]
    assert not faro.look().live and night.audit().ok


def test_someone_with_no_bet_goes_home_and_the_pack_goes_on(night, faro):
    faro.leave("Ann")
    night.cash_out("Ann")
    for line, why in (("Ann: bet 1 on 2", "Ann has left"), ("misdeal", "Ann, who left")):
        with pytest.raises(Refusal, match=why):
            faro.play(line)
    faro.play("turn 7 9")
    faro.undo()
    with pytest.raises(Refusal, match="come or gone"):
        faro.undo()
    faro.play("turn 9 7")
    faro.play("stop")
    assert stacks(night) == [0, 103, 92]
    assert faro.look().next.names == ("Ben", "Cy")
    assert night.audit().ok and night.audit(chips_only=True).ok


def test_a_cash_out_gets_someone_up_unless_they_have_a_bet(night, faro):
    with pytest.raises(Refusal, match="`Ben: lift 7`"):
        night.cash_out("Ben")
    night.cash_out("Ann")
    faro.play("stop")
    assert stacks(night) == [0, 100, 95] and night.status().players["Ann"].cashed == 105
    assert faro.look().next.names == ("Ben", "Cy") and night.audit().ok


@pytest.mark.parametrize(("name", "why"), [("Ben", "`Ben: lift 7`"), ("Cy", "is the banker")])
def test_the_banker_and_anyone_with_a_bet_must_stay(faro, name, why):
    with pytest.raises(Refusal, match=why):
        faro.leave(name)


def test_the_pack_ends_when_only_the_banker_is_left(night, faro):
    faro.play("Ben: lift 7")
    faro.leave("Ann")
    faro.leave("Ben")
    assert not faro.look().live
    faro.join("Ann")
    faro.play("soda 2")
    assert night.audit().ok


def test_undo_seats_someone_again_who_left_or_was_cashed_out_by_mistake(night, faro):
    night.cash_out("Ann")
    night.undo()
    faro.undo()
    faro.play("Ann: bet 1 on 2")
    for line in ("Ann: lift 2", "Ben: lift 7", "Ann: leave", "Ben: leave"):
        faro.play(line)
    faro.undo()
    assert faro.look().live and faro.look().next.names == ("Ben", "Cy")
    assert night.audit().ok and night.audit(chips_only=True).ok


def test_but_not_someone_who_has_sat_down_elsewhere(night, faro):
    faro.leave("Ann")
    night.add_players(["Zed"])
    night.open_table("pot", ["Ann", "Zed"], real=True)
    with pytest.raises(Refusal, match="come or gone"):
        faro.undo()


def test_a_cash_out_from_before_the_pack_does_not_hold_back_an_undo(night):
    night.cash_out("Ann")
    faro = night.open_table("faro", ["Ann", "Ben", "Cy"], real=True)
    for line in ("soda 5", "Ann: leave"):
        faro.play(line)
    faro.undo()
    assert faro.look().next.names == ("Ann", "Ben", "Cy") and night.audit().ok
