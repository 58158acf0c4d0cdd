"""A table on a terminal's alternate screen, which leaves no hand behind in the scrollback."""

from time import monotonic

from msgspec.structs import replace
from rich.text import Text

from cli.session.view import TableView
from cli.terminal.prompt_screen import PromptScreen
from cli.terminal.requests import RequestLine
from cli.terminal.screens.blocks import Block
from cli.terminal.screens.cards import sentence
from cli.terminal.screens.table import Screen, draw_plainly, draw_table
from cli.terminal.screens.tournaments import clock_line
from cli.terminal.table.completion import TableCompleter
from cli.terminal.table.input import LineHandler
from cli.terminal.table.local import LocalTable
from cli.terminal.table.screen import screen_of
from cli.web import seats_taken
from games.core.deal import NOBODY
from games.core.errors import Refusal

TICK = 0.1
LONGEST_PROMPT = 50


class FullScreen(PromptScreen):
    name = "table"

    def __init__(self, local: LocalTable, pace: float) -> None:
        self.local, self.pace, self.interval = local, pace, TICK if pace else TICK / 10
        self.handler = LineHandler(local, screen=True)
        super().__init__(local.host, TableCompleter(self.handler))
        # The public story of each hand so far.
        self.stories: dict[int, list[str]] = {}
        # How many of the hand's events have been shown, and when the next thing may happen.
        self.hand, self.shown, self.due = local.look.hand, local.look.length, 0.0
        self.viewer, self.phones_due = NOBODY, 0.0
        self.requests = RequestLine(local.host)
        self.requests.bind(self.keys, self._say)
        self._find_phones()
        self.clock, self.clock_due = "", 0.0
        self._read_clock()

    def run(self) -> None:
        local, host = self.local, self.local.host
        while not local.over:
            try:
                self.show()
            except (EOFError, KeyboardInterrupt):
                local.paused = True
            local.refresh()
            local.shown = self.viewer = NOBODY
            self._catch_up()
        host.say(*local.look.story()[-4:])
        if local.look.next:
            view = replace(local.session.view(), areas=(), facts=())
            host.draw(*draw_plainly(Screen(view), host.console.width))
        if not local.session.people:
            host.draw(*self.message)
        self.waiting.append(self.buffer.text)
        host.say(*self.drop_waiting(), local.over)

    def start(self) -> None:
        if self.local.new:
            self.tick()
        super().start()

    def _say(self, lines: list[str]) -> None:
        self.message = list(map(sentence, lines))

    def quit(self) -> None:
        self.local.paused = True
        self.leave()

    # Time

    def tick(self) -> None:
        local = self.local
        changed = self._find_phones() | self._read_clock()
        local.session.real_time = local.moves_computers
        changed |= local.refresh()
        ready = monotonic() >= self.due and not self._behind
        if ready and local.over:
            self.leave()
        changed |= self._step(ready)
        if self._catch_up() or changed:
            self.app.invalidate()

    def _find_phones(self) -> bool:
        """Notice a server starting or stopping, a seat taken or a request, and say if one has."""
        local = self.local
        if local.practice or monotonic() < self.phones_due:
            return False
        self.phones_due = monotonic() + 1
        before, local.phones = local.phones, seats_taken(local.book)
        if local.shown not in local.present:
            local.shown = NOBODY
        return self.requests.refresh() or local.phones != before

    def _read_clock(self) -> bool:
        """Keep up with a tournament's level and time left, and say if they have changed."""
        look, before = self.local.look, self.clock
        if look.tournament and monotonic() >= self.clock_due:
            self.clock_due = monotonic() + 0.3
            clock = self.local.book.tournament_clock(look.tournament)
            self.clock = clock_line(clock) if clock and clock.open else ""
        return self.clock != before

    def _step(self, ready: bool) -> bool:
        try:
            return self.local.step(ready)
        except Refusal as refusal:
            self.message = [sentence(str(refusal), "red")]
            return True

    @property
    def _behind(self) -> bool:
        return self.shown < self.local.look.length

    def _catch_up(self) -> bool:
        """Show what has happened, one card at a time, and say whether anything was shown."""
        local, look = self.local, self.local.look
        if local.shown != self.viewer:
            # What was said to one person, or half typed by them, is not for the next.
            self.viewer, self.message = local.shown, []
            self.buffer.reset()
        if local.notes:
            self.message, local.notes = list(map(sentence, local.notes)), []
        if look.hand != self.hand:
            self.hand, self.shown, self.due = look.hand, 0, 0.0
            self.stories = {n: told for n, told in self.stories.items() if n <= (look.hand or 0)}
        self.shown = min(self.shown, look.length)
        if not self._behind or (monotonic() < self.due and not look.real):
            return False
        told = local.session.story(NOBODY)
        self.stories[look.hand or 0] = told
        beats = [
            step
            for step in range(self.shown, look.length)
            if told[step] and look.view(after=step).zones != look.view(after=step + 1).zones
        ]
        paced = self.pace and not look.real and local.look.game.has_turns
        self.shown = beats[1] if paced and len(beats) > 1 else look.length
        # The end of a deal stays up longer when nobody is there to ask for the next.
        linger = 1 if look.live or self._behind else 3
        self.due = monotonic() + self.pace * linger * (1 if local.look.game.has_turns else 0.4)
        return True

    # Typing

    @property
    def is_secret(self) -> bool:
        local = self.local
        return local.passing or (local.concealed and len(local.session.people) != 1)

    def do_next(self) -> None:
        self.local.refresh()
        if self.local.over:
            self.leave()
        else:
            self._do(self.waiting.pop(0))

    def _do(self, line: str) -> None:
        local = self.local
        behind, self.message, self.due = self._behind, [], 0.0
        self._catch_up()
        self.shown, self.due = local.look.length, 0.0
        # Enter first skips to the end of what is being shown.
        if behind and not line.strip():
            return
        try:
            if not local.look.game.has_turns and not local.concealed:
                # The computers' bets go down before a person turns the cards.
                while local.look.live and local.session.people and local.step():
                    pass
            subcommand = self.handler.handle(line)
        except Refusal as refusal:
            self._catch_up()
            self.message += [sentence(s, "red") for s in (f"✗ {refusal}", *self.drop_waiting())]
            return
        self._catch_up()
        if subcommand or local.paused or local.look.ended:
            self.leave(subcommand)

    # Drawing

    def draw(self, width: int, height: int) -> Block:
        local, look = self.local, self.local.look
        if look.ended:
            return []
        screen = screen_of(local, self.shown if self._behind else None)
        view = screen.view
        if look.real and look.hand:
            # With real cards the story is the score sheet, so it runs on from deal to deal.
            stories = [*(self.stories | {look.hand: view.story}).items()][-8:]
            view.story = [line for n, story in stories for line in (f"Hand {n}", *story) if line]
        view.story = [*local.preface, *view.story]
        screen.message += [sentence(self.clock, "dim")] * bool(self.clock)
        screen.message += [*map(sentence, self._advice(view)), *self.message]
        if self.requests.text:
            # It comes first, so that a long message never hides what F2 would agree to.
            screen.message.insert(0, Text(self.requests.text, "bold black on yellow"))
        return draw_table(screen, width, height)

    def _advice(self, view: TableView) -> list[str]:
        local, look = self.local, self.local.look
        if self._behind or look.ended:
            return []
        if not look.live:
            return [view.reminder]
        if look.view().dispute:
            return ["That card proves a revoke. What does the table decide?"]
        awaited = view.awaits
        advice = [f"{awaited[0].upper()}{awaited[1:]}."] * (len(awaited) > LONGEST_PROMPT)
        if local.passing and local.viewer == NOBODY and (waiting := local.waited_for):
            name = local.session.names[waiting[0]]
            asks = f"Pass the screen to {name}. Enter shows the hand."
            advice.append(asks if len(waiting) == 1 else "`show NAME` shows a hand.")
        return advice

    def prompt(self) -> str:
        local, look = self.local, self.local.look
        if self._behind or look.ended:
            return "…"
        if self.handler.doubt:
            return "Misdeal? [y/N]"
        if self.handler.asking:
            return "Winner of that pot"
        if look.tournament_over:
            return "Tournament over"
        if not look.live and look.real:
            return "Next deal"
        if not look.live:
            how = "Enter deals" if local.enter_deals else f"`deal` begins a {look.game.stakes.deal}"
            return how if local.session.people else ""
        if look.view().dispute:
            return "stand, misdeal or winner NAME"
        if local.concealed and not look.game.has_turns:
            # A prompt that changed in real time would move the line as it was typed.
            return "Any time"
        words = look.game.awaits(look.view())
        words = "" if len(words) > LONGEST_PROMPT else words[0].upper() + words[1:]
        return words + " (Enter)" * bool(self.handler.obvious())
