"""Dealer's choice at the command line."""


def test_dealers_choice_from_a_pipe(casekeeper, night):
    lines = "ante 5\nride\ngame femkort ante=2\nwinner Ben\nrule ante=3\nwinner Cy\ngame guts\n"
    ran = casekeeper("play pot --real --called Guts", lines + "winner Ann\n")
    assert "A pot of 15 waits for Guts." in ran.out
    assert [line.result for line in night.status().players.values()] == [5, -4, -1]


def test_a_banker_is_called_one_and_nobody_has_a_score(casekeeper, night):
    play = "play pot --called Blackjack --rule banker=yes --dealer Cy"
    out = casekeeper(play, "net Ann +5\nlook\n").out
    assert "banker" in out.split("Ann wins 5")[1] and "Cy banks next" in out
    assert "dealer" not in out and "pots won" not in out
