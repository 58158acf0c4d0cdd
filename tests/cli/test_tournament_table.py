"""A tournament that is played at the terminal's table."""

from cli.session.session import Session
from cli.web.moves import phone_view
from ledger import TournamentOptions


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


def test_the_winners_phone_is_not_offered_another_deal(book):
    book.open_night(["Ann", "Ben"])
    book.open_tournament(["Ann", "Ben"], TournamentOptions(entry=2000))
    table = book.open_table("holdem", tournament=True)
    assert phone_view(Session(book, table), "Ann").may_deal
    book.knock_out(["Ben"])
    assert table.look().tournament_over
    assert not phone_view(Session(book, table), "Ann").may_deal
