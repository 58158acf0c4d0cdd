"""What a phone may do to a table, and when a move made on an old view still means the same."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct

from cli.phones.keys import digest
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.names import listed
from games.core.referee import read
from games.core.shuffle import Secrets
from games.faro.events import CardsTurned
from games.kemps.events import CardSwapped, CutCalled, KempsCalled
from ledger import Book
from ledger.store.errors import Repeated
from ledger.tables.dealing import CannotAnte
from ledger.tables.running import Look

Number = Annotated[int, Meta(ge=0, lt=10**9)]
# These name all that they depend on, so the rules can judge them whatever has moved meanwhile.
RACES = (CardSwapped, KempsCalled, CutCalled)


class Seen(Struct):
    """The view that a phone acted on."""

    table: Number
    hand: Number
    moment: str = ""


class Said(Seen, kw_only=True):
    line: str
    id: Annotated[str, Meta(pattern=r"^[0-9a-zA-Z-]{8,40}\Z")]


def moment(look: Look) -> str:
    """Changes whenever a card moves; a bet, a vote or a buy-in leaves it alone. It is made from
    what everyone can see, so it gives nothing away."""
    return digest(repr(sorted(look.view().zones.items())))[:16]


def seat_of(look: Look, name: str) -> int:
    """The seat whose cards a phone holds in the hand on show, or NOBODY."""
    names = look.view().names
    return names.index(name) if name in names and holds_cards(look, name) else NOBODY


def holds_cards(look: Look, name: str) -> bool:
    return not look.real and name not in look.bots


def may_deal(look: Look, name: str) -> bool:
    seated = bool(look.next and name in look.next.names)
    return seated and holds_cards(look, name) and not look.live


def acting_seat(look: Look, name: str, seen: Seen) -> int:
    if look.real:
        raise Refusal("This table plays with real cards, so the host records its play.")
    if look.ended or not look.live or look.hand != seen.hand:
        raise Refusal("Too late: that hand has ended.")
    if (seat := seat_of(look, name)) == NOBODY:
        raise Refusal("You hold no cards at this table.")
    return seat


def check_unmoved(look: Look, seen: Seen) -> None:
    if seen.moment != moment(look):
        raise Refusal("The cards moved before that arrived, so it was not played. Look again.")


def play(book: Book, name: str, said: Said) -> int:
    """Play a phone's line once, however often it is sent, and give the book's position."""
    with suppress(Repeated), book.transaction(f"phone:{digest(name)[:8]}:{said.id}"):
        table = book.table(said.table)
        look = table.look()
        seat = acting_seat(look, name, said)
        move = read(look.game, look.view().names, said.line)
        for_players = not move.by_table or isinstance(move, CardsTurned)
        if type(move) not in look.game.moves or not for_players:
            raise Refusal(f"Only the host can say `{move.verb}`.")
        if move.seat not in (NOBODY, seat):
            raise Refusal("A phone plays only for its own seat.")
        if not isinstance(move, RACES):
            check_unmoved(look, said)
        table.play(said.line, name)
    return book.position


def ready_to_deal(book: Book, name: str, seen: Seen) -> Look | None:
    """The table, if it can deal; None if it has dealt since. Trying the deal first spares the
    phones from giving their secrets to a shuffle that would be thrown away."""
    with book.rehearsal():
        table = book.table(seen.table)
        look = table.look()
        if (look.hand or 0) != seen.hand:
            return None
        if look.live:
            raise Refusal("This deal has not ended.")
        if not (look.next and may_deal(look, name)):
            raise Refusal("Only those who hold cards at this table can ask for a deal.")
        try:
            look.game.check_seating(len(look.next.names), look.next.rules)
        except Refusal as refusal:
            raise Refusal(f"{refusal} Ask the host to change the seats.") from None
        table.deal()
    return look


def excuse_computers(book: Book, seen: Seen, short: CannotAnte) -> str:
    """A computer that cannot ante leaves, as at the terminal. A person is for the host to help."""
    try:
        return book.table(seen.table).excuse_computers(short)
    except CannotAnte:
        raise Refusal(
            f"{listed(short.names)} cannot pay the ante. "
            "Ask the host for more chips, or to sit this one out."
        ) from None


def deal(book: Book, before: Look, secrets: Secrets | None) -> None:
    with book.transaction():
        table = book.table(before.table)
        look = table.look()
        if look.hand != before.hand:
            return
        if look.next and before.next and look.next.names != before.next.names:
            raise Refusal("Someone came or went during the shuffle. Deal again.")
        table.deal(secrets)
