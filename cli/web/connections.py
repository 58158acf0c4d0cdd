"""Those who are listening, and keeping each of them up to date."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from cli.web import moves
from cli.web.guards import Caller
from cli.web.shuffling import Part, SharedShuffle
from cli.web.views import Views
from games.core.errors import Refusal
from games.core.shuffle import Secrets
from ledger import Look

T = TypeVar("T")
# Seconds between looks for what other programs have written, and between signs of life.
POLL, PULSE = 0.05, 4.0
MOST_PER_SEAT, MOST_WATCHERS = 4, 60


def _event(kind: str, news: Any) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (kind.encode(), msgspec.json.encode(news))


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


@dataclass(eq=False)
class Listener:
    """One open stream of events. Only the latest of each kind of news waits to be sent, so a slow
    phone costs no memory."""

    caller: Caller
    watched: int
    view: bytes = b""
    unsent: dict[str, bytes] = field(default_factory=dict)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    dismissed: bool = False

    def tell(self, kind: str, event: bytes) -> None:
        self.unsent[kind] = event
        self.stirred.set()

    def dismiss(self) -> None:
        self.dismissed = True
        self.stirred.set()


class Connections:
    def __init__(self, views: Views) -> None:
        self.views = views
        self._worker = ThreadPoolExecutor(1, "phones")
        self._listeners: list[Listener] = []
        self._changed = asyncio.Event()
        self._keys: tuple[dict[str, str], str] = ({}, "")
        self._rounds: dict[str, SharedShuffle] = {}
        self._dealing: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.closing = False

    async def _work(self, job: Callable[..., T], *arguments: Any) -> T:
        return await self._in_thread(self._worker, job, *arguments)

    async def _in_thread(self, pool: Executor | None, job: Callable[..., T], *arguments: Any) -> T:
        try:
            done = asyncio.get_running_loop().run_in_executor(pool, job, *arguments)
        except RuntimeError:
            # Python shuts its pools as it exits, a moment before it stops the server.
            self.closing = True
            raise Refusal("The host has stopped the server.") from None
        return await done

    async def do(self, job: Callable[..., T], *arguments: Any) -> T:
        """Change something, off the event loop, and show everyone at once."""
        try:
            return await self._work(job, *arguments)
        finally:
            # A job that is refused has still caught up with the book, so polling would miss that.
            self._changed.set()

    async def run(self) -> None:
        await asyncio.gather(self._repeat(self._refresh), self._repeat(self._computers))
        for listener in self._listeners:
            listener.dismiss()

    def close(self) -> None:
        self._worker.shutdown()

    async def _repeat(self, step: Callable[[], Awaitable[None]]) -> None:
        while not self.closing:
            try:
                await step()
            except Exception as error:
                # The book may be busy or out of reach for a while, and the night must go on.
                if not isinstance(error, Refusal):
                    logging.getLogger(__name__).exception("The phones' table met a fault.")
                self._announce(
                    str(error) if isinstance(error, Refusal) else "The table met a fault."
                )
                self._changed.set()
                await asyncio.sleep(0 if self.closing else 1)

    def _announce(self, trouble: str) -> None:
        for listener in self._listeners:
            listener.tell("trouble", _event("trouble", trouble))

    async def _refresh(self) -> None:
        await _wait(self._changed, POLL)
        changed, listeners = self._changed.is_set(), self._listeners[:]
        self._changed.clear()
        for listener, view in (await self._work(self._draw, listeners, changed)).items():
            if not view:
                listener.dismiss()
            elif view != listener.view:
                listener.view = view
                listener.tell("view", view)

    def _draw(self, listeners: Sequence[Listener], changed: bool) -> dict[Listener, bytes]:
        """Each listener's view, if anything has changed. One whose key is revoked gets none."""
        views, keys = self.views, self.views.keys
        if keys["stop"]:
            self.closing = True
        changed |= views.catch_up()
        changed |= views.catch_up_outside(changed)
        before, self._keys = self._keys, (keys.seats(), keys["code"])
        if not changed and before == self._keys:
            return {}
        seats, code = self._keys
        awake, taken = {each.caller.name for each in listeners}, set(seats.values())
        return {
            each: _event("view", views.view(each.caller.name, each.watched, taken, awake))
            if each.caller.key in (*seats, code)
            else b""
            for each in listeners
        }

    async def _computers(self) -> None:
        await asyncio.sleep(2 * POLL)
        for session in self.views.sessions.values():
            if not session.look.bots:
                continue
            # The computer thinks in another thread, so that it keeps nobody waiting.
            if await self._in_thread(None, self.views.tick, session):
                self._changed.set()

    async def listen(self, caller: Caller, watched: int) -> AsyncIterator[bytes]:
        """Server-sent events: the whole view whenever it changes, and the steps of a shuffle."""
        alike = [each for each in self._listeners if each.caller == caller and not each.dismissed]
        for oldest in alike[: 1 - (MOST_PER_SEAT if caller.name else MOST_WATCHERS)]:
            oldest.tell("replaced", _event("replaced", ""))
            oldest.dismiss()
        self._listeners.append(listener := Listener(caller, watched))
        self._changed.set()
        try:
            while not self.closing:
                await _wait(listener.stirred, PULSE)
                if listener.dismissed:
                    yield listener.unsent.get("replaced", b"")
                    return
                listener.stirred.clear()
                unsent, listener.unsent = listener.unsent, {}
                yield b"".join(unsent.values()) or b":\n\n"
        finally:
            self._listeners.remove(listener)
            self._changed.set()

    async def act(self, job: Callable[..., T], name: str, seen: moves.Seen, *more: Any) -> T:
        """Do something for a phone, at the table that it was looking at."""
        return await self.do(lambda: job(self.views.session(seen.table), name, seen, *more))

    async def deal(self, name: str, seen: moves.Seen) -> None:
        async with self._dealing[seen.table if seen.table in self.views.sessions else 0]:
            notes: list[str] = []
            try:
                look = await self.act(moves.prepare_deal, name, seen, notes)
            finally:
                if notes:
                    self._announce(" ".join(notes))
            if look:
                secrets = await self.shuffle(look)
                await self.do(lambda: self.views.session(look.table).deal(look, secrets))

    async def shuffle(self, look: Look) -> Secrets | None:
        """The next deal's secrets, made with the phones that are awake; or None if none has a part.
        A demonstration table keeps to its seed."""
        if look.live or look.real or look.seeded or not look.next:
            return None
        awake = {each.caller.name for each in self._listeners if not each.dismissed}
        names = [name for name in look.next.names if name in awake and name not in look.bots]
        if not names:
            return None
        shuffle = SharedShuffle(look.table, look.next, names)
        self._rounds[shuffle.commitment] = shuffle
        try:
            return await shuffle.run(self._ask)
        finally:
            del self._rounds[shuffle.commitment]

    def _ask(self, name: str, question: dict[str, Any]) -> None:
        # Of a phone's several tabs only the newest is asked, or they would each make a secret.
        for listener in [each for each in self._listeners if each.caller.name == name][-1:]:
            listener.tell("shuffle", _event("shuffle", question))

    def hear(self, name: str, part: Part) -> None:
        if part.round not in self._rounds:
            raise Refusal("That shuffle is over.")
        self._rounds[part.round].hear(name, part)
