"""A drawing on the terminal's alternate screen, above a line to type on."""

import asyncio
from abc import ABC, abstractmethod

from prompt_toolkit import ANSI, Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import Float, FloatContainer, HSplit, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.layout.processors import BeforeInput
from rich.text import Text

from cli.host import Host
from cli.terminal.screens.blocks import Block, encodable, painted
from cli.terminal.subcommands import Subcommand, run_subcommand
from games.core.names import counted


class PromptScreen(ABC):
    """It keeps time, and loses no line that is typed, pasted or set aside at a question."""

    # What the host calls this screen, and the seconds from one tick to the next.
    name: str
    interval: float

    def __init__(self, host: Host, completer: Completer | None = None) -> None:
        self.host = host
        # The answer to the last line.
        self.message: list[Text] = []
        # Lines that were typed or pasted, and have yet to be done.
        self.waiting: list[str] = []
        self.buffer = Buffer(completer=completer, multiline=False)
        self.keys, self.blank = KeyBindings(), Condition(lambda: not self.buffer.text)
        for key in "enter", "c-j":
            self.keys.add(key)(lambda _: self._entered())
        for key in "c-c", "<sigint>":
            self.keys.add(key)(lambda _: self.quit())
        self.keys.add("c-d", filter=self.blank)(lambda _: self.quit())
        prompt = BufferControl(self.buffer, [BeforeInput(self._lead_in, "bold")])
        typing = Window(prompt, height=self._prompt_rows, wrap_lines=True)
        screen = HSplit([Window(FormattedTextControl(self._drawing)), typing])
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        self.app: Application[Subcommand | None] = Application(
            Layout(FloatContainer(screen, [menu]), prompt), key_bindings=self.keys, full_screen=True
        )

    @abstractmethod
    def draw(self, width: int, height: int) -> Block:
        """All that is above the prompt."""

    @abstractmethod
    def tick(self) -> None:
        """Catch up with the book and the time."""

    @abstractmethod
    def do_next(self) -> None:
        """Do the first of the lines that are waiting, or else leave."""

    def prompt(self) -> str:
        return ""

    @property
    def is_secret(self) -> bool:
        """Whether what is typed must be kept from whoever has the screen next."""
        return False

    def show(self) -> bool:
        """Fill the screen until it is left. If that was for a subcommand, run it, and say so."""
        subcommand = self.app.run(pre_run=self.start, set_exception_handler=False)
        if not subcommand:
            return False

        def run() -> None:
            # The lines after a refused one may count on it, and their answers would hide why.
            if subcommand():
                self.host.say(*self.drop_waiting(), style="red")

        self.message, typed = run_subcommand(run, self.name)
        self.waiting += [typed] * bool(typed.strip())
        return True

    def start(self) -> None:
        self.app.create_background_task(self._keep_time())

    def leave(self, subcommand: Subcommand | None = None) -> None:
        if not self.app.is_done:
            self.app.exit(result=subcommand)

    def quit(self) -> None:
        self.leave()

    def drop_waiting(self) -> list[str]:
        """Give up on the lines that wait, and say which they were unless that is secret."""
        lines, self.waiting = [line.strip() for line in self.waiting if line.strip()], []
        what = counted(len(lines), "line") if self.is_secret else " / ".join(lines)
        return [f"Typed, but not done: {what}"] * bool(lines)

    async def _keep_time(self) -> None:
        try:
            self._do_waiting()
            while not self.app.is_done:
                await asyncio.sleep(self.interval)
                self.tick()
        except Exception as error:
            self.app.exit(exception=error)

    def _entered(self) -> None:
        lines = self.buffer.text.splitlines()
        self.buffer.reset(append_to_history=not self.is_secret)
        # A paste can hold several lines. Its blank ones are not presses of Enter.
        self.waiting += [line for line in lines if line.strip()] or [""]
        self._do_waiting()

    def _do_waiting(self) -> None:
        while self.waiting and not self.app.is_done:
            self.do_next()
            self.app.invalidate()
        # A line that was typed at a command's question is put back, for Enter to do.
        if self.host.set_aside and not (self.app.is_done or self.buffer.text):
            self.buffer.insert_text(self.host.set_aside.pop(0))

    def _drawing(self) -> ANSI:
        rows, columns = self.app.output.get_size()
        return ANSI(painted(self.draw(max(columns, 20), max(rows - self._prompt_rows(), 1))))

    def _lead_in(self) -> str:
        return encodable(f" {self.prompt()} ▸ ")

    def _prompt_rows(self) -> int:
        typed = Text(self._lead_in() + self.buffer.text).cell_len
        return min(4, 1 + typed // max(self.app.output.get_size().columns, 1))
