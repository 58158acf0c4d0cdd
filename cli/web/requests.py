"""What players have asked the host for. Nothing is in the book until the host agrees.

Requests wait in the phones' own file, so a console in another process sees them too. Each one's
fate is decided under the book's write lock, and it is booked under its own command id. So it
counts once, however many answer it at once and whatever dies in between.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import time
from typing import Literal, NamedTuple

import msgspec

from cli.web.actions import Action, Known
from cli.web.keys import Keys, digest
from cli.web.offers import may_ask
from games.core.errors import Refusal
from ledger import Book, Effect, Repeated

Fate = Literal["waiting", "agreed", "declined", "lapsed", "replaced"]
# For each player.
MOST_WAITING, MOST_IN_AN_HOUR = 5, 20
HOUR, KEPT_FOR = 3600, 14 * 24 * 3600
_GONE = "Too late: that request has been answered or changed."


class Request(NamedTuple):
    """A player's request. `what` is it in words, and `why` is the reason that it lapsed."""

    id: str
    name: str
    action: Action
    what: str
    fate: Fate
    why: str


def enter(book: Book, action: Action, id: str) -> list[str]:
    """Do what the host's own phone says, once however often it is sent."""
    with suppress(Repeated):
        with book.transaction(f"host:{id}"):
            action.check(book)
            effect = action.do(book)
        action.afterwards(book)
        return _told(effect)
    return []


class Requests:
    def __init__(self, book: Book, keys: Keys) -> None:
        self._book, self._keys = book, keys

    def _select(self, condition: str, *values: str | float) -> list[Request]:
        rows = self._keys.query(
            f"SELECT id, name, action, what, fate, why FROM requests WHERE {condition}"
            " ORDER BY rowid",
            *values,
        )
        return [
            Request(id, name, msgspec.json.decode(action, type=Known), what, fate, why)
            for id, name, action, what, fate, why in rows
        ]

    def _mark(self, id: str, fate: Fate, why: str = "") -> None:
        self._keys.query("UPDATE requests SET fate = ?, why = ? WHERE id = ?", fate, why, id)

    def edition(self) -> str:
        """A mark that changes whenever any request does."""
        sql = "SELECT max(at), total(fate = 'waiting'), total(fate = 'agreed') FROM requests"
        return str(self._keys.query(sql))

    def ask(self, name: str, action: Action, sent_as: str) -> None:
        """Put a player's request before the host. One that is sent again changes nothing."""
        book, id = self._book, f"{digest(name)[:8]}:{sent_as}"
        with book.transaction():
            if self._select("id = ?", id):
                return
            if len(self._select("name = ? AND at > ?", name, time() - HOUR)) >= MOST_IN_AN_HOUR:
                raise Refusal("That is too many requests for one hour. Speak to the host.")
            if action.name == name:
                action.check(book)
            if not may_ask(book, book.night_statement(), name, action):
                raise Refusal("That is not on offer now. Look again.")
            with book.rehearsal():
                action.do(book)
            waiting = self._select("name = ? AND fate = 'waiting'", name)
            earlier = [each for each in waiting if each.action.subject == action.subject]
            if len(waiting) - len(earlier) >= MOST_WAITING:
                raise Refusal(f"{len(waiting)} of your requests are waiting. Speak to the host.")
            for each in earlier:
                self._mark(each.id, "replaced")
            self._keys.query("DELETE FROM requests WHERE at < ?", time() - KEPT_FOR)
            self._keys.query(
                "INSERT INTO requests VALUES (?, ?, ?, ?, 'waiting', '', ?)",
                *(id, name, msgspec.json.encode(action).decode(), action.tell(book), time()),
            )

    def recent(self, name: str) -> list[Request]:
        """A player's requests that wait, and the last hour's latest on each subject. One that was
        agreed is in the book, so it is left out once there is a later one."""
        found = self._select("name = ? AND (fate = 'waiting' OR at > ?)", name, time() - HOUR)
        latest = {each.action.subject: each for each in found}.values()
        return [each for each in latest if each.fate != "agreed" or each is found[-1]]

    def waiting(self) -> list[Request]:
        """Those that the host can still agree to, oldest first. The others lapse here."""
        standing = []
        for request in self._select("fate = 'waiting'"):
            try:
                request.action.check(self._book)
                standing.append(request)
            except Refusal:
                with suppress(Refusal), self._deciding(request.id):
                    standing.append(request)
        return standing

    @contextmanager
    def _deciding(self, id: str) -> Iterator[Request]:
        """Lock the book, and give the request if it still stands."""
        try:
            with self._book.transaction(f"request:{id}"):
                found = self._select("id = ?", id)
                if not found or found[0].fate != "waiting":
                    raise Refusal(found[0].why if found and found[0].why else _GONE)
                try:
                    found[0].action.check(self._book)
                except Refusal as stale:
                    self._mark(id, "lapsed", str(stale))
                    raise
                yield found[0]
        except Repeated:
            self._mark(id, "agreed")
            raise Repeated("That request is in the book already.") from None

    def answer(self, id: str, agreed: bool) -> list[str]:
        """Agree to a request or decline it, and say what came of that."""
        with self._deciding(id) as request:
            if not agreed:
                self._mark(id, "declined")
                return [f"Declined: {request.what}."]
            effect = request.action.do(self._book)
        self._mark(id, "agreed")
        return _told(effect)


def _told(effect: Effect) -> list[str]:
    return [f"Entry {n}: {what}." for n, what in zip(effect.entries, effect.told, strict=True)]
