"""A tournament's clock in words, for the phones and the television."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from cli.web import offers
from cli.web.night import night_on_show, tournament_on_show
from cli.wording import blinds, ordinal
from games.core.names import listed
from ledger import Book, TournamentStatus


def clock(book: Book, hosting: bool) -> dict[str, Any]:
    """What the clock's page shows. Times are milliseconds from now, so that a phone's own idea of
    the time does not matter."""
    if not (held := tournament_on_show(book, night_on_show(book))):
        return {"tournament": None}
    view, show = held.clock, book.currency.show
    level = view.level
    return {
        "tournament": held.tournament,
        "open": held.open,
        "state": "" if not view.paused else "Paused" if view.started else "Not started",
        "step": view.step,
        "level": "Break" if level.is_break else f"Level {level.number}",
        "blinds": None if level.is_break else [f"{level.small:,}", f"{level.big:,}"],
        "ante": f"{level.ante:,}" if level.ante else "",
        "left": view.milliseconds_left,
        "length": level.seconds * 1000,
        "next": blinds(view.next) if view.next else "",
        "breakAfter": view.seconds_to_break
        and (view.seconds_to_break - (view.seconds_left or 0)) * 1000,
        "playersLeft": view.players_left,
        "entered": view.players,
        "average": f"{view.average_stack:,}",
        "bigBlinds": view.average_big_blinds,
        "pool": show(view.pool),
        "prizes": list(_prizes(book, held)),
        "notes": list(_notes(book, held)),
        "moves": list(_moves(held)),
        "players": [
            {
                "name": name,
                "place": player.place and ordinal(player.place),
                "seat": player.seat and f"Table {player.table}, seat {player.seat}",
                "offers": list(offers.for_entrant(book, held, name)) if hosting else [],
            }
            for name, player in held.players.items()
        ],
        "offers": list(offers.for_clock(book, held)) if hosting else [],
    }


def _prizes(book: Book, held: TournamentStatus) -> Iterator[tuple[str, str, str]]:
    """Each paid place, who has it so far, and its money. Ties and deals change the amounts."""
    show, view = book.currency.show, held.clock
    for place, prize in enumerate(view.prizes[: view.players_left] if held.open else (), 1):
        yield ordinal(place), "", show(prize)
    for name, player in held.players.items():
        if player.place and (player.prize or player.place == 1):
            yield ordinal(player.place), name, show(player.prize)


def _notes(book: Book, held: TournamentStatus) -> Iterator[str]:
    if held.terms.bounty:
        yield f"Bounty {book.currency.show(held.terms.bounty)}"
    if held.open and (last := held.terms.rebuys_until) and held.clock.level.number <= last:
        yield f"Rebuys through level {last}"


def _moves(held: TournamentStatus) -> Iterator[str]:
    for table, names in groupby(held.moved, lambda name: held.players[name].table):
        seats = (f"{name} (seat {held.players[name].seat})" for name in names)
        yield f"To table {table}: {listed(seats)}"
