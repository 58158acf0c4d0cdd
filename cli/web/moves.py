"""What a phone may do to a table."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from cli.session.result import result_of
from cli.session.seating import may_come_and_go
from cli.session.session import Session, check_aim
from cli.session.view import TableView
from cli.web.keys import digest
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.events import Move
from games.core.names import listed
from games.core.referee import read, verbs
from ledger import CannotAnte, Look, Repeated

Number = Annotated[int, Meta(ge=0, lt=10**9)]
# A phone makes one up for each message, so that one which is sent twice counts once.
MessageId = Annotated[str, Meta(pattern=r"^[0-9a-zA-Z-]{8,40}\Z")]


class Seen(Struct):
    """The view that a phone acted on."""

    table: Number
    hand: Number
    moment: str = ""


class Said(Seen, kw_only=True):
    line: str
    id: MessageId

    def command(self, name: str) -> str:
        """The id of its transaction, when it comes from this person's phone."""
        return f"phone:{digest(name)[:8]}:{self.id}"


def on_phones(look: Look) -> bool:
    """Whether phones play here. With real cards they are the chips, if there are no real ones."""
    return not look.real or (look.game.has_bets and not look.view().opening.real_chips)


def seat_of(session: Session, name: str) -> int:
    """The seat that a phone plays for, or NOBODY."""
    look, names = session.look, session.names
    plays = name in names and on_phones(look) and name not in look.bots
    return names.index(name) if plays else NOBODY


def _acting_seat(session: Session, name: str) -> int:
    if not on_phones(session.look) and name in session.names:
        raise Refusal("This table plays with real cards, so the host records its play.")
    if (seat := seat_of(session, name)) == NOBODY:
        raise Refusal("You hold no cards at this table.")
    return seat


def _is_told(look: Look) -> bool:
    """Whether the table must be told what happened, because the program deals no cards."""
    return on_phones(look) and (look.real or not look.game.has_cards)


def _announces(session: Session, name: str) -> bool:
    """Whether someone says the table's lines: the dealer does, or for a computer anyone there."""
    deal = session.look.view()
    dealer = deal.names[deal.dealer]
    return name == dealer or (dealer in session.look.bots and name in session.names)


def played_last(session: Session, name: str) -> bool:
    """Whether this person was in the hand that has just ended at a table."""
    look = session.look
    return bool(look.hand) and not look.live and name in look.view().names


def phone_view(session: Session, name: str) -> TableView:
    """A table with all that this person's phone may do there."""
    look, seat = session.look, seat_of(session, name)
    view = session.view(seat)
    if view.result and seat == NOBODY and played_last(session, name):
        view.result = result_of(look.view(), name)
    view.on_phones = on_phones(look)
    view.may_deal = seat != NOBODY and not (look.live or look.tournament_over)
    if look.live and _is_told(look):
        deal = look.view()
        own = [o for o in view.offers if not verbs(look.game)[o.verb].by_table]
        view.offers = own + (look.game.announcements(deal, seat) if seat != NOBODY else [])
        view.announcements = look.game.announcements(deal, NOBODY)
        view.announces = _announces(session, name)
    if view.on_phones:
        view.announced = session.objections.announced(look)
        # The book knows what was taken back, though only this run of the server knows who objected.
        taken_back = look.taken_back and f"Taken back: {look.taken_back}"
        view.objection = session.objections.notice or taken_back
    if name and may_come_and_go(look):
        view.playing = session.seating.wishes.get(name, name in session.names)
    return view


def play(session: Session, name: str, said: Said, hosting: bool = False) -> int:
    """Play a phone's line once, however often it is sent, and give the book's position."""
    book = session.book
    with suppress(Repeated), book.transaction(said.command(name)):
        session.refresh()
        look = session.look
        for_table = hosting and _is_told(look)
        seat = seat_of(session, name) if for_table else _acting_seat(session, name)
        move = read(look.game, session.names, said.line)
        # Where the program deals, players may only ask for the next cards, or what is on offer.
        offered = move.draws or any(each.verb == move.verb for each in session.controls(seat))
        if type(move) not in look.game.moves or (move.by_table and not (offered or _is_told(look))):
            raise Refusal(f"Only the host can say `{move.verb}`.")
        if not move.by_table and move.seat not in (NOBODY, _acting_seat(session, name)):
            raise Refusal("A phone plays only for its own seat.")
        check_aim(look, said.hand, said.moment, move, seat)
        if move.by_table and _is_told(look):
            _check_announcement(session, name, move, hosting)
        session.table.play(said.line, None if move.by_table else name)
    return book.position


def _check_announcement(session: Session, name: str, move: Move, hosting: bool) -> None:
    deal = session.look.view()
    if not (hosting or _announces(session, name)):
        raise Refusal(f"Only {deal.names[deal.dealer]}, who deals, or the host can say that.")
    if move.verb not in [each.verb for each in deal.game.announcements(deal, NOBODY)]:
        waiting = deal.game.awaits(deal)
        raise Refusal(f"A phone cannot say `{move.verb}` now. The table waits for {waiting}.")


def object_to(session: Session, name: str, said: Said) -> None:
    """Object to the announcement whose mark is `said.line`."""
    with suppress(Repeated), session.book.transaction(said.command(name)):
        session.refresh()
        # Whoever the hand knocked out has no seat, and the most reason to object.
        if not (on_phones(session.look) and played_last(session, name)):
            _acting_seat(session, name)
        session.objections.hear(session.table, session.look, name, said.line)


def sit(session: Session, name: str, said: Said) -> None:
    """Sit out or come back: `said.line` is `out` or `in`."""
    if said.line not in ("in", "out"):
        raise Refusal("Sit `in` or `out`.")
    session.seating.ask(session.look, name, said.line == "in", now=session.settled)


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
    if not session.settled:
        raise Refusal("Wait a moment, in case anyone objects.")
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
