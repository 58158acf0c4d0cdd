"""A tournament that is played at the terminal's table."""


def test_a_knockout_is_played_undone_and_won_from_a_pipe(casekeeper):
    casekeeper("night open Ann Ben Cy")
    casekeeper("tournament open Ann Ben Cy --entry 10 --bounty 2 --stack 40 --blinds 20/40")
    lines = "winner Ann\nundo\nwinner Ben\n"
    told = casekeeper("play spoil-five --tournament --real", stdin=lines).out
    assert "Taken back: winner Ann" in told and "Ben wins tournament 1, and $30.00." in told
    players = casekeeper("tournament status --json").json["players"]
    assert [players[name]["place"] for name in ("Ann", "Ben", "Cy")] == [2, 1, 2]
    assert "(tournament chips)" in casekeeper("replay 2").out
    casekeeper("night close")
    casekeeper("audit")
