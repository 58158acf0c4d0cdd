"""A table on a terminal's alternate screen, which leaves no hand behind in the scrollback."""

import asyncio
from time import monotonic

from prompt_toolkit import ANSI, Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import Float, FloatContainer, HSplit, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, FormattedTextControl
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.layout.processors import BeforeInput
from rich.text import Text

from cli.phones import seats_taken
from cli.screens.blocks import encodable, painted
from cli.screens.cards import condensed, sentence
from cli.screens.table import draw_plainly, draw_table
from cli.table.completing import TableCompleter
from cli.table.errands import run_errand
from cli.table.hearing import Errand, Hearing
from cli.table.pictures import picture_of
from cli.table.sitting import Sitting
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.scene import Scene

TICK = 0.1
LONGEST_PROMPT = 50


class Terminal:
    def __init__(self, sitting: Sitting, pace: float) -> None:
        self.sitting, self.pace = sitting, pace
        self.hearing = Hearing(sitting, screen=True)
        self.message: list[Text] = []
        # The public story of each hand so far.
        self.stories: dict[int, list[str]] = {}
        # How many of the hand's events have been shown, and when the next thing may happen.
        self.hand, self.shown, self.due = sitting.look.hand, sitting.look.length, 0.0
        self.viewer, self.phones_due = NOBODY, 0.0
        self._find_phones()
        self.buffer = Buffer(completer=TableCompleter(self.hearing), multiline=False)
        self.app = self._application()

    def _application(self) -> Application[Errand | None]:
        keys = KeyBindings()
        keys.add("enter")(lambda _: self._entered())
        keys.add("c-j")(lambda _: self._entered())
        keys.add("c-c")(lambda _: self._pause())
        keys.add("<sigint>")(lambda _: self._pause())
        keys.add("c-d", filter=Condition(lambda: not self.buffer.text))(lambda _: self._pause())
        prompt = BufferControl(self.buffer, [BeforeInput(self._prompt, "bold")])
        typing = Window(prompt, height=self._prompt_rows, wrap_lines=True)
        screen = HSplit([Window(FormattedTextControl(self._drawing)), typing])
        menu = Float(CompletionsMenu(max_height=8), xcursor=True, ycursor=True)
        layout = Layout(FloatContainer(screen, [menu]), prompt)
        return Application(layout, key_bindings=keys, full_screen=True)

    def run(self) -> None:
        sitting, host = self.sitting, self.sitting.host
        while not sitting.over:
            try:
                errand = self.app.run(pre_run=self._start, set_exception_handler=False)
                self.message = run_errand(errand) if errand else self.message
            except (EOFError, KeyboardInterrupt):
                sitting.paused = True
            sitting.refresh()
            sitting.shown = self.viewer = NOBODY
            self._catch_up()
        host.say(*map(sitting.worded, condensed(sitting.look.story())[-4:]))
        if sitting.look.next:
            picture = picture_of(sitting, self.hearing.custom)
            picture.hands, picture.scene = (), Scene()
            host.draw(*draw_plainly(picture, host.console.width))
        if not sitting.people:
            host.draw(*self.message)
        host.say(sitting.over)

    def _start(self) -> None:
        if self.sitting.new:
            self._beat()
        self.app.create_background_task(self._keep_time())

    def _leave(self, errand: Errand | None = None) -> None:
        if not self.app.is_done:
            self.app.exit(result=errand)

    def _pause(self) -> None:
        self.sitting.paused = True
        self._leave()

    # Time

    async def _keep_time(self) -> None:
        try:
            while not self.app.is_done:
                await asyncio.sleep(TICK if self.pace else TICK / 10)
                self._beat()
        except Exception as error:
            self.app.exit(exception=error)

    def _beat(self) -> None:
        sitting = self.sitting
        changed = self._find_phones()
        timed = self.hearing.custom.tick(TICK)
        changed |= sitting.refresh()
        if monotonic() >= self.due and not self._behind:
            if sitting.over:
                self._leave()
            elif not timed:
                changed |= self._step()
        if self._catch_up() or changed or timed:
            self.app.invalidate()

    def _find_phones(self) -> bool:
        """Notice a server starting or stopping, or a seat being taken, and say whether one has."""
        sitting = self.sitting
        if sitting.practice or monotonic() < self.phones_due:
            return False
        self.phones_due = monotonic() + 1
        before, sitting.phones = sitting.phones, seats_taken(sitting.book)
        if sitting.shown not in sitting.at_hand:
            sitting.shown = NOBODY
        return sitting.phones != before

    def _step(self) -> bool:
        try:
            return self.sitting.step()
        except Refusal as refusal:
            self.message = [self._said(str(refusal), "red")]
            return True

    @property
    def _behind(self) -> bool:
        return self.shown < self.sitting.look.length

    def _catch_up(self) -> bool:
        """Show what has happened, one card at a time, and say whether anything was shown."""
        sitting, look = self.sitting, self.sitting.look
        if sitting.shown != self.viewer:
            # What was said to one person, or half typed by them, is not for the next.
            self.viewer, self.message = sitting.shown, []
            self.buffer.reset()
        if sitting.notes:
            self.message, sitting.notes = list(map(self._said, sitting.notes)), []
        if look.hand != self.hand:
            self.hand, self.shown, self.due = look.hand, 0, 0.0
            self.stories = {n: told for n, told in self.stories.items() if n <= (look.hand or 0)}
        self.shown = min(self.shown, look.length)
        if not self._behind or (monotonic() < self.due and not look.real):
            return False
        told = look.told()
        self.stories[look.hand or 0] = told
        beats = [
            step
            for step in range(self.shown, look.length)
            if told[step] and look.view(after=step).zones != look.view(after=step + 1).zones
        ]
        paced = self.pace and not look.real and sitting.game.has_turns
        self.shown = beats[1] if paced and len(beats) > 1 else look.length
        # The end of a deal stays up longer when nobody is there to ask for the next.
        linger = 1 if look.live or self._behind else 3
        self.due = monotonic() + self.pace * linger * (1 if sitting.game.has_turns else 0.4)
        return True

    # Typing

    def _entered(self) -> None:
        sitting, line = self.sitting, self.buffer.text
        self.buffer.reset(append_to_history=not sitting.concealed or len(sitting.people) == 1)
        sitting.refresh()
        behind, self.message, self.due = self._behind, [], 0.0
        self._catch_up()
        self.shown, self.due = sitting.look.length, 0.0
        # Enter first skips to the end of what is being shown.
        if (behind and not line.strip()) or sitting.over:
            return
        try:
            if not sitting.game.has_turns and not sitting.concealed:
                # The computers' bets go down before a person turns the cards.
                while sitting.look.live and sitting.people and sitting.step():
                    pass
            errand = self.hearing.hear(line)
        except Refusal as refusal:
            self._catch_up()
            self.message.append(self._said(f"✗ {refusal}", "red"))
            return
        self._catch_up()
        if errand or sitting.paused or sitting.look.ended:
            self._leave(errand)

    # Drawing

    def _said(self, words: str, style: str = "") -> Text:
        return sentence(self.sitting.worded(words), style)

    def _drawing(self) -> ANSI:
        sitting, look = self.sitting, self.sitting.look
        if look.ended:
            return ANSI("")
        picture = picture_of(sitting, self.hearing.custom, self.shown if self._behind else None)
        if look.real and look.hand:
            # With real cards the story is the score sheet, so it runs on from deal to deal.
            stories = [*(self.stories | {look.hand: list(picture.story)}).items()][-8:]
            picture.story = [line for n, story in stories for line in (f"Hand {n}", *story)]
        if len(sitting.hands) < 2:
            picture.story = [*map(sitting.worded, sitting.preface), *picture.story]
        picture.message = [*picture.message, *map(self._said, self._advice()), *self.message]
        rows, columns = self.app.output.get_size()
        height = max(rows - self._prompt_rows(), 1)
        return ANSI(painted(draw_table(picture, max(columns, 20), height)))

    def _prompt_rows(self) -> int:
        typed = Text(self._prompt() + self.buffer.text).cell_len
        return min(4, 1 + typed // max(self.app.output.get_size().columns, 1))

    def _advice(self) -> list[str]:
        sitting, look = self.sitting, self.sitting.look
        if self._behind or look.ended:
            return []
        if not look.live:
            return [sitting.reminder()]
        if sitting.view.dispute:
            return ["That card proves a revoke. What does the table decide?"]
        awaited = sitting.game.awaits(sitting.view)
        advice = [f"{awaited[0].upper()}{awaited[1:]}."] * (len(awaited) > LONGEST_PROMPT)
        if sitting.passing and sitting.viewer == NOBODY and (waiting := sitting.waited_for):
            name = sitting.names[waiting[0]]
            asks = f"Pass the screen to {name}. Enter shows the hand."
            advice.append(asks if len(waiting) == 1 else "`show NAME` shows a hand.")
        return advice

    def _prompt(self) -> str:
        sitting, look = self.sitting, self.sitting.look
        if self._behind or look.ended:
            words = "…"
        elif not look.live:
            deals = "Enter deals" if sitting.enter_deals else "`deal` begins a pack"
            words = "Next deal" if look.real else deals * bool(sitting.people)
        elif sitting.view.dispute:
            words = "stand, misdeal or winner NAME"
        elif sitting.concealed and not sitting.game.has_turns:
            # A prompt that changed in real time would move the line as it was typed.
            words = "Any time"
        else:
            words = sitting.game.awaits(sitting.view)
            words = "" if len(words) > LONGEST_PROMPT else words[0].upper() + words[1:]
            words = sitting.worded(words) + " (Enter)" * bool(self.hearing.obvious())
        return encodable(f" {words} ▸ ")
