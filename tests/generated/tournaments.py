"""Tournaments: their commands as steps, and the law that all that was paid in is paid out."""

from collections import Counter
from random import Random
from unittest.mock import patch

from ledger import TournamentOptions
from tests.generated.laws import without_noughts
from tests.generated.story import law, step
from tests.generated.tables import HANDS


def options(story):
    return TournamentOptions(
        entry=story.one_of([2000, 333, 0]),
        bounty=story.one_of([None, 0, 55]),
        add_on=story.one_of([(101, 3000), (0, 0)]),
        pay=story.one_of([(50, 30, 20), (), (34, 33, 22, 11)]),
        round_to=story.one_of([1, 1, 500]),
        rebuys_until=story.one_of(["end", 1]),
        blinds=story.one_of([[(1000, 2000), (), (3000, 6000)], [(2500, 5000)]]),
        per_table=story.one_of([2, 10]),
    )


def happening(story, held):
    """One thing that happens in a tournament, now or forgotten until now."""
    book, number = story.book, {"tournament": held.tournament}
    left = [name for name, player in held.players.items() if not player.place] or [story.person()]
    entries = [line.entry for line in book.entries(held.night)]
    when = {"before": story.one_of([0, 0, 0, story.one_of(entries)]), **number}
    match story.one_of(["out", "out", "out", "enter", "add-on", "chop", "clock", "void", "rare"]):
        case "out":
            losers = {story.one_of(left) for _ in range(story.number(1, 2))}
            story.enter(book.knock_out, sorted(losers), by=story.one_of([None, *left]), **when)
        case "enter":
            story.enter(book.enter_tournament, story.person(), cash=story.chance(), **when)
        case "add-on":
            story.enter(book.add_on, story.one_of(left), cash=story.chance(), **when)
        case "chop":
            split = story.one_of(["icm", "chips", "equal", "money"])
            numbers = {name: story.number(1, 9) for name in left}
            if split == "money":
                numbers[left[0]] += sum(held.clock.prizes[: len(left)]) - sum(numbers.values())
            story.enter(book.chop, numbers, split, **number)
        case "clock":
            story.enter(book.move_clock, story.one_of(["start", "pause", "next", "back"]), **number)
        case "void":
            story.enter(book.void, story.one_of(entries[::-1]), "a slip")
        case _ if story.number(0, 2):
            story.enter(book.change_tournament, options(story), **number)
        case _:
            story.enter(book.cancel_tournament, **number)


def open_one(story):
    """The draw for seats is fixed, so that a story can be told again."""
    book = story.book
    if story.is_open() and not any(held.open for held in book.tournaments()):
        with patch("ledger.tournaments.commands.SystemRandom", lambda: Random(0)):
            story.enter(
                book.open_tournament, story.people(3, 6), options(story), cash=story.chance()
            )


@step
def run_a_tournament(story):
    book = story.book
    open_one(story)
    for _ in range(story.number(1, 4)):
        if found := book.tournaments():
            happening(story, story.one_of([held for held in found if held.open] or found))


@step
def play_a_tournament(story):
    """Antes are high, so that hands put people out."""
    book = story.book
    open_one(story)
    if not any(table.look().tournament for table in book.tables()) or story.chance():
        game = story.one_of(["spoil-five", "femkort", "pot"])
        story.do(book.open_table, game, real=True, tournament=True)
    for _ in range(story.number(1, 3)):
        if tables := [table for table in book.tables() if table.look().tournament]:
            table = story.one_of(tables)
            look = table.look()
            for line in story.one_of(HANDS[look.game.name]):
                story.do(table.play, line.format(f'"{story.one_of(look.next.names)}"'))
            if not story.number(0, 3):
                story.do(table.undo)


def end_tournaments(story):
    """So that the night can close."""
    for held in story.book.tournaments(story.book.status().night):
        left = {name: 1 for name, player in held.players.items() if not player.place}
        if held.open and not story.do(story.book.chop, left, tournament=held.tournament):
            story.do(story.book.cancel_tournament, tournament=held.tournament)


@law
def all_that_was_paid_into_a_tournament_is_paid_out(book):
    nets, found = Counter(), book.tournaments()
    for held in found:
        players = held.players.values()
        paid = sum(player.paid for player in players)
        assert held.in_play == (paid if held.open else 0)
        nets.update({n: -p.paid if held.open else p.net for n, p in held.players.items()})
        if held.stage == "finished":
            assert sum(player.prize for player in players) == held.pool == sum(held.clock.prizes)
            assert sum(player.prize + player.bounties for player in players) == paid
            assert min(player.place for player in players) == 1
    standings = book.standings(game="tournaments") if found else {}
    assert without_noughts({n: s.net for n, s in standings.items()}) == without_noughts(nets)


@law
def a_tournaments_tables_are_even_and_nobody_shares_a_seat(book):
    for held in book.tournaments():
        seats = [(player.table, player.seat) for player in held.players.values() if player.seat]
        sizes = Counter(table for table, _ in seats).values()
        assert len(set(seats)) == len(seats)
        if seats and len(seats) == held.clock.players_left:
            assert max(sizes) <= min(min(sizes) + 1, held.terms.per_table)
            assert (len(sizes) - 1) * held.terms.per_table < len(seats)


@law
def a_tournaments_table_seats_only_those_who_are_in_it(book):
    for look in (table.look() for table in book.tables()):
        if look.tournament and not look.tournament_over:
            players = book.tournament(look.tournament).players
            assert not any(players[name].place for name in look.next.names)
