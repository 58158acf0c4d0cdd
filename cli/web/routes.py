"""The server's routes. Only the host's phone can make an entry through them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from cli.web import clock, lookups, moves, shuffling, tonight
from cli.web.actions import Known
from cli.web.addresses import Address
from cli.web.assets import checker_page, served_files
from cli.web.connections import Connections
from cli.web.guards import Admission, OwnPagesOnly, message
from cli.web.requests import Requests, enter
from games.core.errors import Refusal
from ledger import Book


class SeatRequest(msgspec.Struct):
    name: str
    # A phone makes its own, so that it has its seat even if the answer is lost.
    token: Annotated[str, msgspec.Meta(pattern=r"^([0-9a-f]{64})?\Z")] = ""


class Sent(msgspec.Struct):
    action: Known
    id: moves.MessageId


class Answer(msgspec.Struct):
    id: str
    agreed: bool


def _json(answer: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(answer), status, media_type="application/json")


def _number(request: Request, name: str) -> int:
    text = request.query_params.get(name, "0")
    if not (text.isdecimal() and len(text) < 10):
        raise HTTPException(400, f"The {name} must be a number.")
    return int(text)


async def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        answer = _json({"error": error.detail}, error.status_code)
        answer.headers.update(error.headers or {})
        return answer
    if isinstance(error, Refusal):
        return _json({"error": str(error)}, 409)
    # A fault's own words might name a hidden card.
    return _json({"error": "The table met a fault. Look again, and tell the host."}, 500)


class Site:
    def __init__(self, connections: Connections, reader: Book) -> None:
        """Looking things up is slow, so it is done in `reader`, the same book opened again."""
        self._connections, self._views, self._reader = connections, connections.views, reader
        self._admission = Admission(connections.views.keys)
        self._reading = asyncio.Lock()
        self._files = served_files()

    def app(self, address: Address) -> Starlette:
        tabs = self.tonight, self.clock, self.chips, self.hands, self.replay, self.rules
        gets = *tabs, self.events, self.proof, self.export
        posts = {
            "seat": self.seat,
            "move": self.move,
            "draft": self._at_table(moves.rearrange),
            "signal": self._at_table(moves.signal),
            "objection": self._at_table(moves.object_to),
            "sit": self._at_table(moves.sit),
            "deal": self.deal,
            "shuffle": self.shuffle,
            "request": self.request,
            "answer": self.answer,
            "enter": self.enter,
        }
        return Starlette(
            routes=[
                *(Route(path, self.file) for path in ("/", "/tv", "/static/{name}")),
                *(Route(f"/api/{get.__name__}", get) for get in gets),
                *(Route(f"/api/{name}", post, methods=["POST"]) for name, post in posts.items()),
                Route("/check-the-book.html", self.checker),
            ],
            middleware=[Middleware(OwnPagesOnly, address)],
            exception_handlers=dict.fromkeys((HTTPException, Refusal, Exception), _refused),
        )

    async def file(self, request: Request) -> Response:
        if not (found := self._files.get(request.path_params.get("name", "index.html"))):
            raise HTTPException(404)
        return Response(found[0], media_type=found[1])

    async def checker(self, _: Request) -> Response:
        return Response(checker_page(), 200, {"Content-Disposition": "attachment"}, "text/html")

    async def events(self, request: Request) -> Response:
        stream = self._connections.listen(self._admission.admit(request), _number(request, "table"))
        return StreamingResponse(stream, media_type="text/event-stream")

    # Playing

    def _name(self, request: Request) -> str:
        return self._admission.admit(request, seated=True).name

    async def seat(self, request: Request) -> Response:
        if self._admission.admit(request).name:
            raise Refusal("This phone has a seat already.")
        choice = await message(request, SeatRequest)
        token = await self._connections.do(self._views.take_seat, choice.name, choice.token)
        return _json({"token": token})

    async def move(self, request: Request) -> Response:
        # The host's phone says the table's lines, whether or not it has a seat.
        hosting = self._admission.is_host(request)
        name = self._admission.admit(request, seated=not hosting).name
        said = await message(request, moves.Said)
        return _json({"position": await self._connections.act(moves.play, name, said, hosting)})

    def _at_table(self, job: Callable[..., None]) -> Callable[[Request], Awaitable[Response]]:
        """A route by which a seat says something that is not a move."""

        async def route(request: Request) -> Response:
            name, said = self._name(request), await message(request, moves.Said)
            await self._connections.act(job, name, said)
            return _json({})

        return route

    async def deal(self, request: Request) -> Response:
        await self._connections.deal(self._name(request), await message(request, moves.Seen))
        return _json({})

    async def shuffle(self, request: Request) -> Response:
        self._connections.hear(self._name(request), await message(request, shuffling.Part))
        return _json({})

    # The bank

    async def request(self, request: Request) -> Response:
        name, sent = self._name(request), await message(request, Sent)
        await self._connections.do(self._views.requests.ask, name, sent.action, sent.id)
        return _json({"told": []})

    async def answer(self, request: Request) -> Response:
        self._admission.admit_host(request)
        said, answer = await message(request, Answer), self._views.requests.answer
        return _json({"told": await self._connections.do(answer, said.id, said.agreed)})

    async def enter(self, request: Request) -> Response:
        self._admission.admit_host(request)
        sent, book = await message(request, Sent), self._views.book
        return _json({"told": await self._connections.do(enter, book, sent.action, sent.id)})

    # Looking things up

    async def _look_up(self, page: Callable[..., Any], *arguments: Any) -> Response:
        async with self._reading:
            return _json(await asyncio.to_thread(page, self._reader, *arguments))

    async def chips(self, request: Request) -> Response:
        return await self._look_up(lookups.chips, self._name(request))

    async def tonight(self, request: Request) -> Response:
        name, hosting = self._admission.admit(request).name, self._admission.is_host(request)
        requests = Requests(self._reader, self._views.keys)
        return await self._look_up(tonight.tonight, name, hosting, requests)

    async def clock(self, request: Request) -> Response:
        self._admission.admit(request)
        return await self._look_up(clock.clock, self._admission.is_host(request))

    async def export(self, request: Request) -> Response:
        self._name(request)
        return await self._look_up(lookups.export)

    async def proof(self, request: Request) -> Response:
        name = self._name(request)
        return await self._look_up(shuffling.proof, _number(request, "hand"), name)

    async def rules(self, request: Request) -> Response:
        self._admission.admit(request)
        game = request.query_params.get("game", "")[:40]
        return await self._look_up(lookups.rules, game, _number(request, "table"))

    async def hands(self, request: Request) -> Response:
        self._admission.admit(request)
        return await self._look_up(lookups.hands)

    async def replay(self, request: Request) -> Response:
        name = self._admission.admit(request).name
        return await self._look_up(
            lookups.replay, _number(request, "hand"), _number(request, "step"), name
        )
