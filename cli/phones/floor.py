"""The open tables as last read from the book, and what each phone is shown of them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from cli.phones import moves
from cli.phones.computers import Computers
from cli.phones.keys import Keys
from cli.phones.offers import draft_offers, free_verb, offers
from cli.phones.pictures import picture
from cli.phones.shuffling import off_the_top
from games.carousel.draft import Draft
from games.core.cards import Cards
from games.core.deal import NOBODY
from games.core.errors import Refusal
from ledger import Book
from ledger.bank.club import UnknownName
from ledger.tables.running import Look

# How many of the latest sentences of a hand's story are sent.
STORY = 16


class Start(NamedTuple):
    """A hand's commitment, and the cards dealt to those who had not moved at first sight."""

    commitment: str | None
    hands: dict[int, Cards]


def tonight(book: Book) -> str:
    """Tells one night from another, even in a new book at an old place."""
    return f"{next(book.log()).hash} {[night.night for night in book.nights(1)]}"


class Floor:
    """Its methods wait for the book, so the room calls them from one thread of their own."""

    def __init__(self, book: Book, keys: Keys) -> None:
        self.book, self.keys = book, keys
        self.computers = Computers(book)
        self.position = -1
        self.looks: dict[int, Look] = {}
        self._starts: dict[int, Start] = {}
        self._stories: dict[tuple[int, int], tuple[Look, list[str]]] = {}
        self._drafts: dict[str, tuple[tuple[int | None, str], Draft]] = {}

    def catch_up(self) -> bool:
        position = self.book.position
        if position == self.position:
            return False
        looks = [table.look() for table in self.book.tables()]
        if {look.table for look in looks} != set(self.looks):
            self.keys["night"] = tonight(self.book)
            self._stories.clear()
        self._starts = {
            look.hand: self._starts.get(look.hand) or self._start(look, look.hand)
            for look in looks
            if look.hand and not look.real
        }
        self.computers.follow(looks)
        self._free_lost_names()
        self.position, self.looks = position, {k.table: k for k in looks if k.next}
        return True

    def _start(self, look: Look, hand: int) -> Start:
        replay = self.book.replay(hand)
        moved = {step.move.seat for step in replay.steps if step.move}
        seats = (seat for seat in look.view().seats if look.live and seat not in moved)
        return Start(replay.commitment, {seat: look.view(seat).hand(seat) for seat in seats})

    def _free_lost_names(self) -> None:
        """A token must not pass to whoever is next given its name."""
        for name in self.keys.seats().values():
            with suppress(UnknownName):
                if self.book.player(name) == name:
                    continue
            self.keys.revoke(name)

    def people(self) -> list[str]:
        """Those whose seats a phone may take: tonight's players, or everyone between nights."""
        names = [name for night in self.book.nights(1) if night.open for name in night.players]
        names += [name for look in self.looks.values() if look.next for name in look.next.names]
        names = names or [player.name for player in self.book.players() if not player.retired]
        bots = {name for look in self.looks.values() for name in look.bots}
        return [name for name in dict.fromkeys(names) if name not in bots]

    def take_seat(self, name: str) -> str:
        self.catch_up()
        if name not in self.people():
            raise Refusal("That seat is not on offer. Choose your name from the list.")
        return self.keys.take(name)

    def view(
        self, name: str, watched: int, taken: Collection[str], awake: Collection[str]
    ) -> dict[str, Any]:
        """All that one phone shows. It follows its own table, or else the one that it watches."""
        looks = list(self.looks.values())
        own = [look for look in looks if look.next and name in look.next.names]
        look = next(iter(own or [k for k in looks if k.table == watched] or looks), None)
        phones = {other: "awake" if other in awake else "asleep" for other in taken}
        people = [] if name else self.people()
        return {
            "position": self.position,
            "name": name,
            "people": [{"name": other, "taken": other in taken} for other in people],
            "tables": [] if own else [{"table": k.table, "title": k.game.title} for k in looks],
            "table": look and self._table(look, name, phones),
        }

    def _table(self, look: Look, name: str, phones: Mapping[str, str]) -> dict[str, Any]:
        assert look.next
        seat = moves.seat_of(look, name)
        view, gestures = look.view(seat), self.computers.gestures(look)
        shown = picture(view, begun=bool(look.hand))
        stacks = dict(zip(look.next.names, look.next.stacks or (), strict=True))
        for place, other in enumerate(shown["seats"]):
            other["stack"] = stacks.get(other["name"], other["stack"])
            bot = other["name"] in look.bots
            other["by"] = "computer" if bot else phones.get(other["name"], "")
            other["gesture"] = gestures.get(place, "")
        shown |= {
            "table": look.table,
            "hand": look.hand or 0,
            "moment": moves.moment(look),
            "live": look.live,
            "real": look.real,
            "seeded": look.seeded,
            "seat": seat,
            "story": self._story(look, seat),
            "mayDeal": moves.may_deal(look, name),
            "cards": look.game.sorted_hand(view, seat),
            "offers": [],
        }
        if seat != NOBODY and look.hand:
            start = self._starts[look.hand]
            cards = off_the_top(view, seat, start.hands.get(seat))
            shown["shuffle"] = {"round": start.commitment, "cards": cards}
        if seat != NOBODY and look.live:
            shown["offers"], shown["free"] = offers(view, seat), free_verb(view, seat)
            shown["signal"] = self.computers.secret(look, seat)
            with suppress(Refusal):
                shown |= _drafting(self._draft(look, name, seat), view.names)
        return shown

    def _story(self, look: Look, seat: int) -> list[str]:
        """Telling is the slowest part of a view, so what a seat has been told is kept."""
        before, told = self._stories.get((look.table, seat), (look, []))
        since = before.length
        goes_on = told and before.hand == look.hand and since <= look.length
        # Unless an undo or a new name has changed the past.
        if not (goes_on and look.view(seat, since) == before.view(seat)):
            since, told = max(0, look.length - 2 * STORY), []
        told = (told + look.story(seat, since))[-STORY:]
        self._stories[look.table, seat] = look, told
        return told

    def _draft(self, look: Look, name: str, seat: int) -> Draft:
        if look.game.name != "carousel":
            raise Refusal("Only Carousel has melds to rearrange.")
        kept = self._drafts.get(name)
        if kept and kept[0] == (look.hand, moves.moment(look)):
            return kept[1]
        return Draft.of(look.view(seat), seat)

    def rearrange(self, name: str, said: moves.Said) -> None:
        """A draft is kept here, not in the phone, so that it outlasts a reload."""
        look = self.book.table(said.table).look()
        seat = moves.acting_seat(look, name, said)
        moves.check_unmoved(look, said)
        self._drafts[name] = (look.hand, said.moment), self._draft(look, name, seat).hear(said.line)

    def signal(self, name: str, said: moves.Said) -> None:
        look = self.book.table(said.table).look()
        self.computers.signal(look, moves.acting_seat(look, name, said), said.line == "bluff")


def _drafting(draft: Draft, names: tuple[str, ...]) -> dict[str, Any]:
    if draft.piles == draft.before:
        return {"draft": {"laid": (), "problems": ()}}
    return {
        "draft": {"laid": draft.laid, "problems": draft.problems},
        "areas": draft.scene.areas,
        "cards": draft.hand,
        "offers": draft_offers(draft, names),
    }
