"""The server's thread: starting it, stopping it, and reaching into it from the terminal."""

import asyncio
import atexit
import math
import time
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing
from threading import Event, Thread

import uvicorn

from cli.web import serving
from cli.web.addresses import Address
from cli.web.connections import Connections
from cli.web.keys import Keys
from cli.web.night import book_mark, night_mark, night_on_show
from cli.web.routes import Site
from cli.web.sockets import new_loop, protocol
from cli.web.views import Views
from games.core.errors import Refusal
from games.core.shuffle import Secrets
from ledger import Book, Look


class Server:
    def __init__(self, place: str, address: Address, port: int | None = None) -> None:
        """Start serving a book. It is opened afresh, so the caller may close its own."""
        with ExitStack() as held:
            book, reader = held.enter_context(Book(place)), held.enter_context(Book(place))
            keys = held.enter_context(closing(Keys(book.name)))
            if not keys.hold():
                raise Refusal(
                    f"This book is being served already, at {keys.link()} `serve --stop` ends that."
                )
            self._socket = held.enter_context(address.listen(port, int(keys["port"] or 0)))
            self.port: int = self._socket.getsockname()[1]
            keys.begin(night_mark(book_mark(book), night_on_show(book)))
            keys["port"], keys["site"], keys["stop"] = str(self.port), address.site(self.port), ""
            self.url, self.address, self._name = keys.link(), address, book.name
            self._connections = held.enter_context(closing(Connections(Views(book, keys))))
            self.visited = Event()
            config = uvicorn.Config(
                Site(self._connections, reader).app(address),
                http=protocol(self.visited.set),
                lifespan="off",
                ws="none",
                # Nothing may be printed over the console, and no header may fake an address.
                log_config=None,
                log_level="critical",
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=60,
                timeout_graceful_shutdown=2,
            )
            self._web, self._loop = uvicorn.Server(config), new_loop()
            self._held = held.pop_all()
        serving[self._name] = self
        atexit.register(self.stop)
        self._thread = Thread(target=self._run, name="phones", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        with self._held, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            try:
                runner.run(self._serve())
            finally:
                del serving[self._name]
                atexit.unregister(self.stop)

    async def _serve(self) -> None:
        web = asyncio.create_task(self._web.serve([self._socket]))
        await self._connections.run()
        self._web.should_exit = True
        await web

    def wait(self, seconds: float = math.inf) -> bool:
        """Wait for it to stop, and say whether it has."""
        end = time.monotonic() + seconds
        # In short waits, since on Windows a long one is deaf to Ctrl-C.
        while self._thread.is_alive() and time.monotonic() < end:
            self._thread.join(0.25)
        return not self._thread.is_alive()

    @property
    def unreached(self) -> bool:
        """Whether it is open to phones, and none has got through."""
        return not (self.address.private or self.visited.is_set())

    def stop(self) -> None:
        self._connections.closing = True
        self._thread.join()

    def secrets_for(self, look: Look) -> Secrets | None:
        try:
            return asyncio.run_coroutine_threadsafe(
                self._connections.shuffle(look), self._loop
            ).result(30)
        except (RuntimeError, CancelledError, TimeoutError):
            # The server stopped meanwhile, and the deal goes ahead without the phones.
            return None
