"""What a request must pass before it reaches a route."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import msgspec
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cli.web.addresses import Address
from cli.web.keys import Keys, digest

T = TypeVar("T")
LONGEST_MESSAGE = 4096
# How many come at once, and how many a second after that.
REQUESTS, GUESSES = (120, 40.0), (20, 0.5)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class OwnPagesOnly:
    """Turns away requests that another site's page has made, or that came by another name."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self.app, self.address = app, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = {"error": "Open the table by the link that the host shows."}
        app = self.app if self._own(Headers(scope=scope)) else JSONResponse(refusal, 403)
        await app(scope, receive, send_marked)

    def _own(self, headers: Headers) -> bool:
        site = f"http://{headers.get('host', '')}"
        with suppress(ValueError):
            known = self.address.answers_to(urlsplit(site).hostname or "")
            return known and headers.get("origin", site) == site
        return False


class RateLimit:
    """A token bucket for each caller."""

    def __init__(self, burst: int, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._full_at: dict[str, float] = {}

    def check(self, caller: str) -> None:
        if (self._full_at.get(caller, 0) - time.monotonic()) * self._rate > self._burst - 1:
            raise HTTPException(429, "That is too fast. Wait a moment.", {"Retry-After": "2"})

    def spend(self, caller: str) -> None:
        self.check(caller)
        now = time.monotonic()
        self._full_at = {who: when for who, when in self._full_at.items() if when > now}
        self._full_at[caller] = self._full_at.get(caller, now) + 1 / self._rate


class Caller(NamedTuple):
    """Who is asking. `key` is the digest of a seated phone's token, or else the join code."""

    key: str
    name: str = ""


class Admission:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._requests, self._guesses = RateLimit(*REQUESTS), RateLimit(*GUESSES)

    def admit(self, request: Request, seated: bool = False) -> Caller:
        """Find who is asking, or refuse. Secrets come in headers, never in cookies, so no other
        page can send them."""
        token, code = request.headers.get("x-seat"), request.headers.get("x-join", "")
        if token and (name := self._keys.seats().get(digest(token))):
            self._requests.spend(name)
            return Caller(digest(token), name)
        address = request.client.host if request.client else ""
        self._guesses.check(address)
        if token or not self._keys.admits(code):
            self._guesses.spend(address)
            lost = "This phone no longer has its seat." if token else "That link is wrong or old."
            raise HTTPException(401, f"{lost} Scan the host's code to join.")
        self._requests.spend(address)
        if seated:
            raise HTTPException(403, "Take a seat first.")
        return Caller(code)

    def is_host(self, request: Request) -> bool:
        return self._keys.is_host(request.headers.get("x-host", ""))

    def admit_host(self, request: Request) -> None:
        self.admit(request)
        if not self.is_host(request):
            raise HTTPException(403, "Only the host's phone can do that.")


async def message(request: Request, kind: type[T]) -> T:
    body = b""
    try:
        async with asyncio.timeout(10):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LONGEST_MESSAGE:
                    raise HTTPException(413, f"A message has at most {LONGEST_MESSAGE} bytes.")
        return msgspec.json.decode(body, type=kind)
    except (ValueError, msgspec.DecodeError, RecursionError, TimeoutError, ClientDisconnect):
        raise HTTPException(400, "That message makes no sense. Reload the page.") from None
