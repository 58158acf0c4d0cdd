"""Keeping the server alive whatever phones do to their connections."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

# Windows can watch 512 sockets, and one more would end the loop.
MOST_CONNECTIONS = 500


def new_loop() -> asyncio.AbstractEventLoop:
    """An event loop that outlives reset connections, which phones cause whenever they wake.
    Windows' usual one then closes its listener for good."""
    loop = asyncio.SelectorEventLoop()
    loop.set_exception_handler(_unless_hung_up)
    return loop


def _unless_hung_up(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), OSError):
        loop.default_exception_handler(context)


def protocol(on_visit: Callable[[], None]) -> type[asyncio.Protocol]:
    """HTTP that calls `on_visit` when another device connects."""

    class Protocol(H11Protocol):
        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            if self.client and self.server and self.client[0] != self.server[0]:
                on_visit()
            if len(self.connections) > MOST_CONNECTIONS:
                transport.abort()

    return Protocol
