"""Stepping through a past hand with the keys."""

from functools import partial

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from rich.text import Text

from cli.terminal.screens.blocks import painted
from cli.terminal.screens.replay import step_screen
from cli.terminal.screens.table import draw_table
from ledger import Replay


def step_through(replay: Replay) -> None:
    at, last = 0, len(replay.steps) - 1

    def go(steps: int, _: KeyPressEvent) -> None:
        nonlocal at
        at = max(0, min(last, at + steps))

    def drawing() -> ANSI:
        rows, columns = app.output.get_size()
        table = draw_table(step_screen(replay, at), max(columns, 20), max(rows - 1, 1))
        guide = "→ next   ← back   Home first   End last   q leave"
        foot = Text.assemble((f" Step {at} of {last}   ", "bold"), (guide, "cyan"))
        return ANSI(painted([*table, foot]))

    keys = KeyBindings()
    strides = {
        "right down space enter n l j": 1,
        "left up backspace p b h k": -1,
        "pagedown": 10,
        "pageup": -10,
        "end G": last,
        "home g": -last,
    }
    for names, steps in strides.items():
        for key in names.split():
            keys.add(key)(partial(go, steps))
    for key in ("q", "escape", "c-c", "c-d"):
        keys.add(key)(lambda event: event.app.exit())
    layout = Layout(Window(FormattedTextControl(drawing), always_hide_cursor=True))
    app: Application[None] = Application(layout, key_bindings=keys, full_screen=True)
    app.run()
