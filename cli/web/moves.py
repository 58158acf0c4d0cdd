"""What a phone may do to a table."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from cli.session.session import Session, check_aim
from cli.web.keys import digest
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.names import listed
from games.core.referee import read
from ledger import CannotAnte, Look, Repeated

Number = Annotated[int, Meta(ge=0, lt=10**9)]


class Seen(Struct):
    """The view that a phone acted on."""

    table: Number
    hand: Number
    moment: str = ""


class Said(Seen, kw_only=True):
    line: str
    id: Annotated[str, Meta(pattern=r"^[0-9a-zA-Z-]{8,40}\Z")]


def seat_of(session: Session, name: str) -> int:
    """The seat that a phone plays for, or NOBODY."""
    look, names = session.look, session.names
    plays = name in names and not look.real and name not in look.bots
    return names.index(name) if plays else NOBODY


def _acting_seat(session: Session, name: str) -> int:
    if session.look.real and name in session.names:
        raise Refusal("This table plays with real cards, so the host records its play.")
    if (seat := seat_of(session, name)) == NOBODY:
        raise Refusal("You hold no cards at this table.")
    return seat


def play(session: Session, name: str, said: Said) -> int:
    """Play a phone's line once, however often it is sent, and give the book's position."""
    book = session.book
    with suppress(Repeated), book.transaction(f"phone:{digest(name)[:8]}:{said.id}"):
        session.refresh()
        seat, look = _acting_seat(session, name), session.look
        move = read(look.game, session.names, said.line)
        # Of the table's own lines, players may only ask the program for the next cards.
        if type(move) not in look.game.moves or (move.by_table and not move.draws):
            raise Refusal(f"Only the host can say `{move.verb}`.")
        if move.seat not in (NOBODY, seat):
            raise Refusal("A phone plays only for its own seat.")
        check_aim(look, said.hand, said.moment, move)
        session.table.play(said.line, name)
    return book.position


def rearrange(session: Session, name: str, said: Said) -> None:
    seat = _acting_seat(session, name)
    check_aim(session.look, said.hand, said.moment)
    session.rearrange(seat, said.line)


def signal(session: Session, name: str, said: Said) -> None:
    session.signal(_acting_seat(session, name), bluff=said.line == "bluff")


def prepare_deal(session: Session, name: str, seen: Seen, notes: list[str]) -> Look | None:
    """The table, ready to deal; or None if it has dealt since the phone asked."""
    look = session.look
    if (look.hand or 0) != seen.hand:
        return None
    if not look.next or seat_of(session, name) == NOBODY:
        raise Refusal("Only those who hold cards at this table can ask for a deal.")
    if look.live:
        raise Refusal("This deal has not ended.")
    try:
        look.game.check_seating(len(look.next.names), look.next.rules)
    except Refusal as refusal:
        raise Refusal(f"{refusal} Ask the host to change the seats.") from None
    try:
        session.prepare_deal(notes)
    except CannotAnte as short:
        raise Refusal(
            f"{listed(short.names)} cannot pay the ante. "
            "Ask the host for more chips, or to sit this one out."
        ) from None
    return session.look
