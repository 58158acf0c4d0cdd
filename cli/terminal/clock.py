"""A tournament's clock on the whole screen, with a line to type on."""

import click
from rich.text import Text

from cli.host import Host, safe
from cli.running import run_command
from cli.terminal.console.lines import split
from cli.terminal.prompt_screen import PromptScreen
from cli.terminal.screens.blocks import Block, cropped, wrapped
from cli.terminal.screens.clock import draw_clock
from games.core.errors import Refusal

RINGS = 3
_ACTIONS = ("start", "pause", "next", "back")
_HINT = "Space starts or pauses. Type next, back, out Cy --by Ann, enter Cy, undo or quit."


class ClockScreen(PromptScreen):
    name, interval = "clock", 0.25

    def __init__(self, host: Host, tournament: int) -> None:
        super().__init__(host)
        self.book, self.tournament = host.book(), tournament
        self.clock, self.rings = self.book.tournament(tournament).clock, 0
        self.keys.add(" ", filter=self.blank)(lambda _: self._start_or_pause())

    def run(self) -> None:
        while self.show():
            pass

    def start(self) -> None:
        self.tick()
        super().start()

    def tick(self) -> None:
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
        self.tick()

    def do_next(self) -> None:
        self.message = []
        try:
            words = split(self.waiting.pop(0))
        except Refusal as refusal:
            self.message = [Text(line, "red") for line in (str(refusal), *self.drop_waiting())]
            return
        match [word.lower() for word in words[:1]] + words[1:]:
            case ["q" | "quit" | "exit"]:
                self.quit()
            case ["clock"] | ["tournament", "clock"]:
                pass
            case [first, *rest]:
                self.leave(lambda: run_command(self._in_full([first, *rest]), self.host.within()))

    def _in_full(self, words: list[str]) -> list[str]:
        """Here a tournament's commands need no `tournament`, and the clock's no `clock`."""
        group = self.host.root.get_command(click.Context(self.host.root), "tournament")
        assert isinstance(group, click.Group)
        if words[0] in _ACTIONS:
            words = ["clock", *words]
        if not (command := group.commands.get(words[0])):
            return ["tournament", "--help"] if words[0] == "help" else words
        takes_number = any("--tournament" in parameter.opts for parameter in command.params)
        which = ["--tournament", str(self.tournament)] * takes_number
        return ["tournament", words[0], *which, *words[1:]]

    def draw(self, width: int, height: int) -> Block:
        said = self.message or [Text(_HINT, "dim")]
        foot = cropped([part for line in said for part in wrapped(line, width)], (height + 1) // 3)
        return [*draw_clock(self.clock, width, height - len(foot)), *foot]
