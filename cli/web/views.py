"""The open tables as last read from the book, and what each phone is shown of them."""

from collections.abc import Collection
from time import monotonic
from typing import Any

from msgspec.structs import replace

from cli.session.result import ruled_result
from cli.session.session import Session
from cli.web.keys import Keys, digest
from cli.web.moves import phone_view, played_last
from cli.web.night import book_mark, night_mark, night_on_show, tournament_on_show
from cli.web.requests import Requests
from cli.web.shuffling import cards_seen
from cli.web.table_json import table_json
from games.core.deal import NOBODY
from games.core.errors import Refusal
from ledger import Book, TournamentStatus

# How many of the latest sentences of a hand's story are sent.
STORY = 16
# Seconds that the computer leaves after any move.
PAUSE = 1.1
# Seconds that a table may be still before the television turns to a busier one.
IDLE = 45


class Views:
    """Follows the book, and builds each phone's view.

    Its methods wait for the book, so all but `tick` are called from one thread of their own.
    """

    def __init__(self, book: Book, keys: Keys) -> None:
        self.book, self.keys = book, keys
        self.position = -1
        # The book's first hash, and the number of the night on show.
        self._book_mark, self._night = book_mark(book), 0
        self.requests = Requests(book, keys)
        # A mark of what the pages show from outside the chain, and how many requests wait.
        self._edition, self._asking = "", 0
        self._ways_to_pay: dict[str, str] = {}
        self._ways_due = 0.0
        self._tournament: TournamentStatus | None = None
        self.sessions: dict[int, Session] = {}
        # For finished hands on show that a ruling has changed, each player's chips now.
        self._ruled: dict[int | None, dict[str, int]] = {}
        # For each table, how far its hand had got and when the computer may next move.
        self._pauses: dict[int, tuple[tuple[int | None, int], float]] = {}
        # The table that watchers see unless they choose, and when it last moved.
        self._featured, self._featured_moved = 0, 0.0
        self._reached: dict[int, tuple[int | None, int]] = {}

    def catch_up(self) -> bool:
        """Read what has been written since last time, and say whether there was anything."""
        for session in self.sessions.values():
            if session.seating.wishes:
                session.refresh()
                if session.settled:
                    session.seating.grant_all()
        position = self.book.position
        if position == self.position and not any(s.level_is_over for s in self.sessions.values()):
            return False
        sessions = {
            table.number: self.sessions.get(table.number) or Session(self.book, table)
            for table in self.book.tables()
        }
        for session in sessions.values():
            session.refresh()
        self._feature(sessions)
        night = night_on_show(self.book)
        if (mark := night_mark(self._book_mark, night)) != self.keys["night"]:
            self.keys["night"] = mark
        over = [s.look.hand for s in sessions.values() if s.look.hand and not s.look.live]
        results = {hand: self.book.replay(hand).result for hand in over}
        self._ruled = {hand: it.now for hand, it in results.items() if it.now != it.played}
        self._free_lost_names()
        self._night = night.night if night else 0
        self._tournament = tournament_on_show(self.book, night)
        self.position = position
        self.sessions = {number: each for number, each in sessions.items() if each.look.next}
        return True

    def catch_up_outside(self, book_moved: bool) -> bool:
        """Notice what changes with no event: requests, ways to pay and the host's link."""
        if monotonic() >= self._ways_due:
            self._ways_to_pay, self._ways_due = self.book.ways_to_pay(), monotonic() + 1
        edition = digest(f"{self.requests.edition()} {self._ways_to_pay} {self.keys['host']}")[:12]
        if not book_moved and edition == self._edition:
            return False
        self._asking, self._edition = len(self.requests.waiting()), edition
        return True

    def _feature(self, sessions: dict[int, Session]) -> None:
        """A new table takes the television, and so does one that plays while that one is idle."""
        before, now = self._reached, monotonic()
        self._reached = {n: (each.look.hand, each.look.length) for n, each in sessions.items()}
        moved = [n for n, reached in self._reached.items() if reached != before.get(n)]
        if new := [n for n in moved if n not in before]:
            self._featured = max(new, key=lambda n: (sessions[n].look.live, n))
        elif moved and self._featured not in moved and now - self._featured_moved > IDLE:
            self._featured = moved[-1]
        if self._featured in moved:
            self._featured_moved = now

    def session(self, table: int) -> Session:
        self.catch_up()
        if table not in self.sessions:
            raise Refusal("Too late: that table has ended.")
        return self.sessions[table]

    def tick(self, session: Session) -> bool:
        """Let a table's computers act, at a pace that people can follow."""
        look, now = session.look, monotonic()
        reached, due = self._pauses.get(look.table, (None, 0.0))
        if reached != (look.hand, look.length):
            self._pauses[look.table] = (look.hand, look.length), (due := now + PAUSE)
        return session.tick(ready=now >= due)

    def _free_lost_names(self) -> None:
        """Revoke the token of anyone renamed, so that it cannot pass to the name's next owner."""
        names = {player.name for player in self.book.players()}
        for name in set(self.keys.seats().values()) - names:
            self.keys.revoke(name)

    def people(self) -> list[str]:
        """Those whose seats a phone may take: tonight's players, or everyone between nights."""
        night = night_on_show(self.book)
        names = list(night.players) if night and night.open else []
        names += self._tournament.players if self._tournament else ()
        names += [name for session in self.sessions.values() for name in session.names]
        names = names or [player.name for player in self.book.players() if not player.retired]
        bots = {name for session in self.sessions.values() for name in session.look.bots}
        return [name for name in dict.fromkeys(names) if name not in bots]

    def take_seat(self, name: str, token: str) -> str:
        self.catch_up()
        if name not in self.people():
            raise Refusal("That seat is not on offer. Choose your name from the list.")
        return self.keys.take(name, token)

    def view(
        self, name: str, watched: int, taken: Collection[str], awake: Collection[str]
    ) -> dict[str, Any]:
        """All that one phone shows. It follows its own table, or else the one that it watches.
        Someone who has lost their seat is left with their last hand until the next is dealt."""
        sessions = self.sessions
        own = next((session for session in sessions.values() if name in session.names), None)
        left = [] if own else [n for n, each in sessions.items() if played_last(each, name)]
        shown = (sessions[n] for n in (watched, *left, self._featured, *sessions) if n in sessions)
        session = own or next(shown, None)
        phones = {other: "awake" if other in awake else "asleep" for other in taken}
        people = [] if name else self.people()
        tables = [{"table": n, "title": each.look.game.title} for n, each in sessions.items()]
        return {
            "position": self.position,
            "book": self._book_mark,
            "night": self._night,
            "edition": self._edition,
            "asking": self._asking,
            "tournament": self._tournament and self._tournament.stage,
            "name": name,
            "people": [{"name": other, "taken": other in taken} for other in people],
            "tables": [] if own else tables,
            "table": session and self._table(session, name, phones),
        }

    def _table(self, session: Session, name: str, phones: dict[str, str]) -> dict[str, Any]:
        look, view = session.look, phone_view(session, name)
        deal = look.view()
        view.seats = [replace(s, by=s.by or phones.get(s.name, "")) for s in view.seats]
        view.story = view.story[-STORY:]
        if view.result and (now := self._ruled.get(look.hand)):
            view.result, view.pots = ruled_result(deal, name, now), ()
            view.seats = [replace(s, net=now.get(s.name, 0), winner=False) for s in view.seats]
        shown = table_json(view, deal)
        if view.seat != NOBODY and look.hand and not look.real and name in deal.names:
            shown["shuffle"] = {"round": look.commitment} | cards_seen(look, deal.names.index(name))
        return shown
