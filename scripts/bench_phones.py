"""Eight phones play Kemps flat out on loopback. How soon does a move reach all the others?

Each phone sends its next move as soon as its last is answered. The time runs from just before a
move is sent until the last of the other seven has a view that includes it. Exits 1 on a miss.
"""

import argparse
import asyncio
import json
import secrets
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from collections import Counter
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Any
from urllib.parse import urlsplit

from games.core.shuffle import commitment
from ledger import Book

NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hana"]
TARGET_MS = 100
Line = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Phone:
    """Speaks HTTP by hand: eight of a library's clients would take more time than the server."""

    def __init__(self, url: str, name: str) -> None:
        self.link, self.name = urlsplit(url), name
        self.key = f"X-Join: {self.link.query.removeprefix('join=')}"
        self.table: dict[str, Any] = {}
        self.idle: list[Line] = []
        # Each view's position and when it came; each accepted move's position and when it left.
        self.views: list[tuple[int, float]] = []
        self.moves: list[tuple[int, float]] = []
        self.answers: Counter[int] = Counter()

    async def _send(self, request: str, body: str = "") -> tuple[Line, bytes]:
        link = self.link
        line = (
            self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", link.port)
        )
        head = f"{request} HTTP/1.1\r\nHost: {link.netloc}\r\n{self.key}\r\n"
        line[1].write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        return line, await line[0].readuntil(b"\r\n\r\n")

    async def post(self, path: str, **body: Any) -> tuple[int, Any]:
        line, head = await self._send(f"POST /api/{path}", json.dumps(body))
        answer = await line[0].readexactly(int(head.split(b"content-length:")[1].split()[0]))
        self.idle.append(line)
        return int(head.split()[1]), json.loads(answer)

    async def listen(self) -> None:
        self.key = f"X-Seat: {(await self.post('seat', name=self.name))[1]['token']}"
        (reader, _writer), _ = await self._send("GET /api/events")
        kind = secret = ""
        while text := (await reader.readline()).decode():
            if text.startswith("event: "):
                kind = text[7:].strip()
            elif text.startswith("data: ") and kind == "view":
                view = json.loads(text[6:])
                self.table = view["table"]
                self.views.append((view["position"], time.perf_counter()))
            elif text.startswith("data: ") and kind == "shuffle":
                asked = json.loads(text[6:])
                first = asked["step"] == "commit"
                secret = secrets.token_hex(32) if first else secret
                value = commitment(secret) if first else secret
                await self.post("shuffle", round=asked["round"], step=asked["step"], value=value)

    async def play(self, until: float) -> None:
        luck = Random(self.name)
        while time.perf_counter() < until:
            table = self.table
            seen = {key: table[key] for key in ("table", "hand", "moment")}
            if not table["live"]:
                await self.post("deal", **seen)
                continue
            swaps = [offer["line"] for offer in table["offers"] if "spots" in offer]
            line = "kemps" if luck.random() < 0.002 else luck.choice(swaps)
            sent = time.perf_counter()
            status, answer = await self.post("move", line=line, id=secrets.token_hex(8), **seen)
            self.answers[status] += 1
            if status == 200:
                self.moves.append((answer["position"], sent))
            elif status == 429:
                await asyncio.sleep(0.025)

    def learnt(self, position: int) -> float:
        return self.views[bisect_left(self.views, (position, 0))][1]


async def race(url: str, seconds: float) -> list[Phone]:
    phones = [Phone(url, name) for name in NAMES]
    async with asyncio.timeout(seconds + 30):
        lines = [asyncio.create_task(phone.listen()) for phone in phones]
        while not all(phone.views for phone in phones):
            await asyncio.sleep(0.01)
        until = time.perf_counter() + seconds
        await asyncio.gather(*(phone.play(until) for phone in phones))
        last = max(position for phone in phones for position, _ in phone.moves)
        while any(phone.views[-1][0] < last for phone in phones):
            await asyncio.sleep(0.01)
    for line in lines:
        line.cancel()
    return phones


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="how long they play")
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as folder, Book(Path(folder, "b.db"), create=True) as book:
        book.open_night(NAMES)
        book.buy_in(None)
        book.open_table("kemps", NAMES)
        serve = [sys.executable, "-m", "cli", "serve", "--json", "--port", "0", "--book", book.name]
        with subprocess.Popen(serve, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                phones = asyncio.run(race(json.loads(server.stdout.readline())["url"], seconds))
            finally:
                server.terminate()
        audit = book.audit()
    delays = [
        1000 * (max(other.learnt(position) for other in phones if other is not phone) - sent)
        for phone in phones
        for position, sent in phone.moves
    ]
    answers = sum((phone.answers for phone in phones), Counter[int]())
    centiles = quantiles(delays, n=100, method="inclusive")
    faults = answers.total() - answers[200] - answers[409] - answers[429]
    print(
        f"{len(delays):,} moves in {seconds:g} s; {answers[409]:,} lost a race, "
        f"{answers[429]:,} met the rate limit, {faults} failed"
    )
    print(
        f"To reach all seven others: median {centiles[49]:.0f} ms, 95th percentile "
        f"{centiles[94]:.0f} ms (target {TARGET_MS}), worst {max(delays):.0f} ms"
    )
    print(f"Audit of {audit.events:,} events: {'clean' if audit.ok else audit.problems}")
    return int(centiles[94] > TARGET_MS or not audit.ok or faults > 0)


if __name__ == "__main__":
    sys.exit(main())
