"""Players' requests at the host's keyboard: the oldest is shown, and one key answers it."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from time import monotonic

from prompt_toolkit.key_binding import KeyBindings

from cli.host import Host, safe
from cli.web.keys import Keys, keys_file
from cli.web.requests import Request, Requests
from games.core.errors import Refusal

# Seconds for which a request must have been in view, so that a key meant for one never answers
# the next.
READING = 0.6


class RequestLine:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._shown: Request | None = None
        self._since = 0.0
        self.text = ""

    def refresh(self) -> bool:
        """Look for requests, and say whether the line has changed."""
        waiting, before = [], self.text
        with suppress(Refusal, OSError, sqlite3.Error):
            book = self._host.book()
            if keys_file(book.name).exists():
                with closing(Keys(book.name)) as keys:
                    waiting = Requests(book, keys).waiting()
        first = waiting[0] if waiting else None
        if first != self._shown:
            self._shown, self._since = first, monotonic()
        more = f" {len(waiting) - 1} more waiting." * (len(waiting) > 1)
        self.text = safe(f"{first.what}. F2 agrees, F4 declines.{more}") if first else ""
        return self.text != before

    def answer(self, agreed: bool) -> list[str]:
        """Answer the request that is in view, and say what came of it."""
        if not self._shown:
            return ["No request is waiting."]
        if monotonic() - self._since < READING:
            return ["That request has only just come up. Read it, and press again."]
        try:
            book = self._host.book()
            with closing(Keys(book.name)) as keys:
                return Requests(book, keys).answer(self._shown.id, agreed)
        except Refusal as refusal:
            return [str(refusal)]
        finally:
            self.refresh()

    def bind(self, keys: KeyBindings, say: Callable[[list[str]], object]) -> KeyBindings:
        def answering(agreed: bool) -> Callable[[object], None]:
            def pressed(_: object) -> None:
                say(self.answer(agreed))

            return pressed

        keys.add("f2")(answering(True))
        keys.add("f4")(answering(False))
        return keys
