"""A finished hand on the page. Its story is plain HTML, for viewers that run no script, and the
script draws the table at each step from the data beside it."""

from typing import Any

import msgspec
from msgspec.structs import replace

from cli.session.view import step_view
from cli.web.page.markup import Html, note, person, signed, tag
from cli.wording import marks
from ledger import HandLine, Replay


class _Pieces:
    """A table in which each value is written once, since most of a view stays put from step to
    step. An array is the numbers of its keys, or of null for a list, and then of its values."""

    def __init__(self) -> None:
        self.table: list[Any] = []
        self._numbers: dict[tuple[type, Any], int] = {}

    def number(self, value: Any) -> int:
        if isinstance(value, dict):
            value = (self.number(list(value)), *map(self.number, value.values()))
        elif isinstance(value, list | tuple):
            value = (self.number(None), *map(self.number, value))
        number = self._numbers.setdefault((type(value), value), len(self.table))
        if number == len(self.table):
            self.table.append(value)
        return number


def _data(replay: Replay) -> Html:
    pieces = _Pieces()
    views = (replace(step_view(replay, n), story=[]) for n in range(len(replay.steps)))
    steps = [pieces.number(msgspec.to_builtins(view)) for view in views]
    data = {"steps": steps, "pieces": pieces.table}
    # Without a `<`, no name can end the element.
    text = msgspec.json.encode(data).decode().replace("<", "\\u003c")
    return tag("script", Html(text), type="application/json")


def hand(replay: Replay, line: HandLine | None, alone: bool = False) -> Html:
    """There is no `line` for a hand that was wholly taken back."""
    deal = replay.steps[-1].deal
    badges = marks(line) if line else ["taken back"]
    gaps = replay.gaps + ["A demonstration: the cards were dealt from a seed."] * replay.seeded
    nets = sorted(zip(deal.names, deal.net, strict=True), key=lambda seat: -seat[1])
    summary = tag(
        "summary",
        tag("b", f"Hand {replay.hand} · {deal.game.title}"),
        (tag(f"span.badge.{badge.split()[0]}", badge) for badge in badges),
        tag("small", replay.time[11:16]),
        tag("span.nets", (tag("span", person(name), " ", signed(net)) for name, net in nets)),
    )
    rulings = [
        tag("p.ruling", f"{ruling.what} (entry {ruling.entry})")
        if not ruling.voided_by
        else note(tag("s", ruling.what), f" Voided by entry {ruling.voided_by}.")
        for ruling in replay.rulings
    ]
    recalled = [
        tag(
            "details",
            tag("summary", f"{memory.entry.what}. Judged {memory.verdict.verdict}."),
            note("This is someone's memory, not the record. ", memory.verdict.reason or ""),
            tag("div.file", (tag("div", row) for row in memory.text.splitlines())),
        )
        for memory in replay.recollections
    ]
    story = tag("ol.story", (tag("li", " ".join(step.told)) for step in replay.steps))
    body = tag("div.replay", rulings, map(note, gaps), story, recalled, _data(replay))
    return tag("details.hand", summary, body, id=f"hand-{replay.hand}", open="" if alone else None)
