"""The web table. Importing this package loads none of the server."""

from __future__ import annotations

from contextlib import closing, suppress
from typing import TYPE_CHECKING

from games.core.errors import Refusal

if TYPE_CHECKING:
    from cli.web.server import Server
    from games.core.shuffle import Secrets
    from ledger import Book, Look

# The servers of this process, by their books' names.
serving: dict[str, Server] = {}


def secrets_for(book: Book, look: Look) -> Secrets | None:
    """The next deal's secrets, with a part from each phone that is awake; or None if no phone can
    have a part. It waits a moment for them, so call it outside any transaction."""
    server = serving.get(book.name)
    return server.secrets_for(look) if server else None


def seats_taken(book: Book) -> frozenset[str] | None:
    """Who has a phone, or None if no process serves the book."""
    from cli.web.keys import Keys, keys_file

    if not keys_file(book.name).exists():
        return None
    with suppress(Refusal, OSError), closing(Keys(book.name)) as keys:
        return frozenset(keys.seats().values()) if keys.served() else None
    return None
