"""A finished hand on the page. Its story is plain HTML, for viewers that run no script, and the
script draws the table at each step from the data beside it."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from cli.session.view import step_view
from cli.web.page.markup import Html, note, person, signed, tag
from cli.web.page.results import entry_row
from cli.web.table_json import table_json
from cli.wording import house_rules
from ledger import Replay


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
    steps = [
        pieces.number(table_json(replace(step_view(replay, number), story=[]), step.deal))
        for number, step in enumerate(replay.steps)
    ]
    data = {"steps": steps, "pieces": pieces.table}
    # Without a `<`, no name can end the element.
    text = msgspec.json.encode(data).decode().replace("<", "\\u003c")
    return tag("script", Html(text), type="application/json")


def hand(replay: Replay, alone: bool = False) -> Html:
    result, deal = replay.result, replay.steps[0].deal
    badges = result.marks + ["revoke"] * bool(replay.flags)
    gaps = replay.gaps + ["A demonstration: the cards were dealt from a seed."] * replay.seeded
    summary = tag(
        "summary",
        tag("b", f"Hand {replay.hand} · {deal.opening.called or deal.game.title}"),
        (tag(f"span.badge.{badge.split()[0]}", badge) for badge in badges),
        tag("small", replay.time[11:16]),
        tag("span.nets", _nets(result.now)),
        [tag("span.nets.was", "As played:", _nets(result.played))] * (result.now != result.played),
    )
    rulings = [tag("ul.entries.ruling", map(entry_row, result.rulings))] * bool(result.rulings)
    house = [note(f"House rules: {house_rules(replay)}.")] * replay.disputed
    story = tag("ol.story", (_step(replay, number) for number in range(len(replay.steps))))
    parts = rulings, house, map(note, gaps), story, _recollections(replay), _data(replay)
    body = tag("div.replay", *parts)
    return tag("details.hand", summary, body, id=f"hand-{replay.hand}", open="" if alone else None)


def _nets(chips: Mapping[str, int]) -> Iterator[Html]:
    for name, net in sorted(chips.items(), key=lambda seat: -seat[1]):
        yield tag("span", person(name), " ", signed(net))


def _step(replay: Replay, number: int) -> Html:
    flags = (tag("mark", f.what, data_card=f.card) for f in replay.flags if f.step == number)
    told = (tag("span.said", line.replace("`", ""), " ") for line in replay.steps[number].told)
    return tag("li", told, flags)


def _recollections(replay: Replay) -> Iterator[Html]:
    for memory in replay.recollections:
        state, judged = memory.state, f". Judged {memory.verdict.verdict}."
        heading = (
            [state.what, judged] if state.stands else [tag("s", state.what), f", {state.fate}."]
        )
        yield tag(
            "details",
            tag("summary", heading),
            note("This is someone's memory, not the record. ", memory.verdict.reason or ""),
            tag("div.file", (tag("div", row) for row in memory.text.splitlines())),
        )
