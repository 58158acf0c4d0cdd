"""Each player's running result, as an SVG chart."""

from collections.abc import Callable, Mapping, Sequence

from cli.web.page.markup import Html, note, person, tag

# There are this many colours, and more lines could not be told apart.
MOST_LINES = 10
_MOST_POINTS = 200
_WIDTH, _HEIGHT, _TOP, _BOTTOM, _RIGHT = 340, 210, 10, 24, 8


def chart(
    lines: Mapping[str, Sequence[int]], labels: Sequence[str], show: Callable[[int], str]
) -> list[Html]:
    """Each line has a point for each label. `show` writes an amount."""
    drawn = sorted(lines, key=lambda name: -max(map(abs, lines[name])))[:MOST_LINES]
    drawn = [name for name in lines if name in drawn]
    last = len(labels) - 1
    count = min(last, _MOST_POINTS)
    places = [step * last // count for step in range(count + 1)]
    amounts = [lines[name][place] for name in drawn for place in places]
    ticks = _ticks(min(0, *amounts), max(0, *amounts))
    left = 8 + 6 * max(len(show(tick)) for tick in ticks)

    def x(place: int) -> float:
        return round(left + (_WIDTH - left - _RIGHT) * place / last, 1)

    def y(amount: int) -> float:
        share = (ticks[-1] - amount) / (ticks[-1] - ticks[0])
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * share, 1)

    parts = []
    for tick in ticks:
        rule = "line.rule" if tick else "line.zero"
        parts.append(tag(rule, x1=left, x2=_WIDTH - _RIGHT, y1=y(tick), y2=y(tick)))
        text = show(tick).replace("-", "−")
        parts.append(tag("text", text, x=left - 5, y=y(tick) + 3, text_anchor="end"))
    marks = {0: "start", **({last // 2: "middle"} if last > 3 else {}), last: "end"}
    parts += [
        tag("text", labels[place], x=x(place), y=_HEIGHT - 6, text_anchor=anchor)
        for place, anchor in marks.items()
    ]
    for colour, name in reversed(list(enumerate(drawn))):
        points = " ".join(f"{x(place)},{y(lines[name][place])}" for place in places)
        end = tag("circle", cx=x(last), cy=y(lines[name][-1]), r=3)
        parts.append(tag(f"g.c{colour}", tag("title", name), tag("polyline", points=points), end))
    ends = ", ".join(f"{name} {show(lines[name][-1])}" for name in drawn)
    svg = tag(
        "svg",
        parts,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=f"Results over time, ending at {ends}",
    )
    key = tag("ul.key", (tag(f"li.c{colour}", person(name)) for colour, name in enumerate(drawn)))
    partial = note(f"The {MOST_LINES} of {len(lines)} players who went furthest up or down.")
    return [tag("figure.panel", svg, key), *[partial] * (len(drawn) < len(lines))]


def _ticks(low: int, high: int) -> range:
    """A few round amounts that take in both ends."""
    steps = (first * 10**power for power in range(30) for first in (1, 2, 5))
    step = next(step for step in steps if (high - low) <= 5 * step)
    return range(low // step * step, max(high, low + 1) + step, step)
