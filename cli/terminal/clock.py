"""A tournament's clock on the whole screen, with a line to type on."""

import asyncio

import click
from prompt_toolkit import ANSI, Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import HSplit, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.processors import BeforeInput
from rich.text import Text

from cli.host import Host, safe
from cli.running import run_command
from cli.terminal.console.lines import split
from cli.terminal.screens.blocks import cropped, encodable, painted, wrapped
from cli.terminal.screens.clock import draw_clock
from cli.terminal.table.subcommands import run_subcommand
from games.core.errors import Refusal

TICK = 0.25
RINGS = 3
_ACTIONS = ("start", "pause", "next", "back")
_HINT = "Space starts or pauses. Type next, back, out Cy --by Ann, enter Cy, undo or quit."


class ClockScreen:
    def __init__(self, host: Host, tournament: int) -> None:
        self.host, self.book, self.tournament = host, host.book(), tournament
        self.clock = self.book.tournament(tournament).clock
        self.message: list[Text] = []
        self.rings = 0
        self.buffer = Buffer(multiline=False)
        keys, idle = KeyBindings(), Condition(lambda: not self.buffer.text)
        keys.add(" ", filter=idle)(lambda _: self._start_or_pause())
        for key in "enter", "c-j":
            keys.add(key)(lambda _: self._entered())
        for key in "c-c", "c-d", "<sigint>":
            keys.add(key)(lambda _: self._leave(None))
        prompt = BufferControl(self.buffer, [BeforeInput(encodable(" ▸ "), "bold")])
        screen = HSplit([Window(FormattedTextControl(self._drawing)), Window(prompt, height=1)])
        self.app: Application[list[str] | None] = Application(
            Layout(screen, prompt), key_bindings=keys, full_screen=True
        )

    def run(self) -> None:
        while words := self.app.run(pre_run=self._begin, set_exception_handler=False):
            self.message, typed = run_subcommand(
                lambda: run_command(words, self.host.within()), "clock"
            )
            self.buffer.text = typed

    def _begin(self) -> None:
        self._tick()
        if self.buffer.text:
            self._entered()
        self.app.create_background_task(self._keep_time())

    def _leave(self, words: list[str] | None) -> None:
        if not self.app.is_done:
            self.app.exit(result=words)

    async def _keep_time(self) -> None:
        try:
            while True:
                await asyncio.sleep(TICK)
                self._tick()
        except Exception as error:
            self.app.exit(exception=error)

    def _tick(self) -> None:
        was, self.clock = self.clock, self.book.tournament_clock(self.tournament) or self.clock
        if self.clock.step != was.step:
            self.rings = RINGS
        if self.rings:
            self.rings -= 1
            self.app.output.bell()
        if self.clock != was:
            self.app.invalidate()

    def _start_or_pause(self) -> None:
        try:
            paused = self.clock.paused
            self.book.move_clock("start" if paused else "pause", tournament=self.tournament)
            self.message = []
        except Refusal as refusal:
            self.message = [Text(safe(str(refusal)), "red")]
        self._tick()

    def _entered(self) -> None:
        line, self.message = self.buffer.text, []
        self.buffer.reset(append_to_history=True)
        try:
            words = split(line)
        except Refusal as refusal:
            self.message = [Text(str(refusal), "red")]
            return
        if words in (["q"], ["quit"], ["exit"]):
            self._leave(None)
        elif words and words[-1] != "clock":
            self._leave(self._in_full(words))

    def _in_full(self, words: list[str]) -> list[str]:
        """Here a tournament's commands need no `tournament`, and the clock's no `clock`."""
        group = self.host.root.get_command(click.Context(self.host.root), "tournament")
        assert isinstance(group, click.Group)
        if words[0] in _ACTIONS:
            words = ["clock", *words]
        if not (command := group.commands.get(words[0])):
            return ["tournament", "--help"] if words == ["help"] else words
        takes_number = any("--tournament" in parameter.opts for parameter in command.params)
        which = ["--tournament", str(self.tournament)] * takes_number
        return ["tournament", words[0], *which, *words[1:]]

    def _drawing(self) -> ANSI:
        rows, columns = self.app.output.get_size()
        said = self.message or [Text(_HINT, "dim")]
        foot = cropped([part for line in said for part in wrapped(line, columns)], rows // 3)
        return ANSI(painted([*draw_clock(self.clock, columns, rows - len(foot) - 1), *foot]))


def show_clock(host: Host, tournament: int) -> None:
    ClockScreen(host, tournament).run()
