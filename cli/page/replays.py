"""A finished hand on the page. Its story is plain HTML, for viewers that run no script, and the
script draws the table at each step from the data beside it."""

from typing import Any

import msgspec

from cli.page.markup import Html, note, person, signed, tag
from cli.screens.reports import marks
from games.core.deal import Deal
from games.core.scene import Spot
from ledger.reports.hands import HandLine
from ledger.tables.replays import Replay


class _Pieces:
    """Most of a table stays put from one step to the next, so each piece is written once."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[Any, ...], int] = {}

    def number(self, *piece: Any) -> int:
        return self.numbers.setdefault(piece, len(self.numbers))

    def spot(self, spot: Spot | None) -> int | None:
        if spot is None:
            return None
        return self.number(" ".join(spot.cards), spot.label, spot.notes, spot.marked)

    def table(self, deal: Deal[Any]) -> tuple[Any, ...]:
        game, scene = deal.game, deal.game.scene(deal)
        seats = [
            self.number(
                " ".join(game.sorted_hand(deal, seat)),
                deal.stack(seat),
                deal.net[seat],
                deal.scores[seat],
                scene.seats[seat] if scene.seats else "",
            )
            for seat in range(len(deal.names))
        ]
        areas = [
            self.number(area.title, area.shape, tuple(tuple(map(self.spot, r)) for r in area.rows))
            for area in scene.areas
        ]
        return seats, areas, self.number(*scene.facts), deal.pot


def _data(replay: Replay) -> Html:
    pieces, first = _Pieces(), replay.steps[0].deal
    steps = [
        (step.move.seat if step.move else -1, *pieces.table(step.deal)) for step in replay.steps
    ]
    data = {
        "names": first.names,
        "dealer": first.dealer,
        "score": first.game.score,
        "steps": steps,
        "pieces": list(pieces.numbers),
    }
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
