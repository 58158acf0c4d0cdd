"""A table without a screen: lines come in, and a running account goes out."""

import sys

from cli.host import safe
from cli.session.view import shows_scores
from cli.streams import check_length, read_line
from cli.terminal.screens.cards import inline
from cli.terminal.screens.table import draw_plainly
from cli.terminal.table.input import LineHandler
from cli.terminal.table.local import LocalTable
from cli.terminal.table.screen import screen_of
from cli.web import seats_taken
from games.core.errors import Refusal
from games.core.referee import DISPUTE_CHOICES


class Pipe:
    def __init__(self, local: LocalTable) -> None:
        self.local, self.host = local, local.host
        self.handler = LineHandler(local, screen=False)
        # How far the account has got.
        self.hand, self.told = local.look.hand, local.look.length
        self.asked = -1

    def run(self) -> None:
        local, number = self.local, 0
        # Players may still be taking their seats on phones, so the first deal is theirs to ask for.
        if local.session.people and not local.practice and seats_taken(local.book) is not None:
            local.new = False
        if local.look.live:
            self._draw()
        elif not local.new or local.look.real:
            self.host.say(local.session.view().reminder)
        try:
            while self._go_on():
                self._ask()
                line, number = read_line(), number + 1
                local.refresh()
                if line:
                    self._handle(line, number)
                else:
                    local.paused = True
        except KeyboardInterrupt:
            local.paused = True
        if local.look.live and self.asked >= 0:
            self._draw()
        self.host.say(local.over)

    def _go_on(self) -> bool:
        """Play all that needs no person, and say whether one is then needed."""
        local = self.local
        self._tell()
        try:
            while local.step():
                self._tell()
        except Refusal as refusal:
            self._refuse(str(refusal))
        self._tell()
        if not (local.session.people or local.over):
            local.paused = True
        return not local.over

    def _handle(self, line: str, number: int) -> None:
        try:
            check_length(line)
            subcommand = self.handler.handle(line)
        except Refusal as refusal:
            self._refuse(f"Line {number}: {refusal}")
            return
        if subcommand and subcommand():
            self.local.errors.append(f"Line {number}: `{line.strip()}` failed.")
        self.local.refresh()
        # `show` and the steps of a draft change only what is seen.
        word = line.lower().split()[:1]
        draft = screen_of(self.local).view.draft if self.local.look.game.draft else None
        if word == ["show"] or (draft and draft.begun):
            self._draw()
            self.asked = -1 if word == ["show"] else self.asked

    def _refuse(self, message: str) -> None:
        self.local.errors.append(message)
        sys.stdout.flush()
        print(safe(message), file=sys.stderr, flush=True)

    def _draw(self) -> None:
        self.host.draw(*draw_plainly(screen_of(self.local), 78))

    def _tell(self) -> None:
        local, look, say = self.local, self.local.look, self.host.say
        say(*local.notes)
        local.notes.clear()
        before, now = (self.hand or 0, self.told), (look.hand or 0, look.length)
        self.hand, self.told = look.hand, look.length
        if now == before or self.host.json:
            return
        if now > before:
            view, begun = look.view(), now[0] != before[0]
            if begun:
                title = f"Hand {look.hand}: {view.names[view.dealer]} deals."
                say("", title, style="bold")
            say(*filter(None, local.session.story(local.viewer)[0 if begun else before[1] :]))
            if begun and look.live and not look.real:
                say(*look.game.scene(view).facts)
            if view.dispute:
                say(f"What does the table decide? {DISPUTE_CHOICES}.")
        if not look.live and look.next:
            shown = local.session.view()
            aside = " ({})" if shows_scores(shown) else ""
            stacks = ", ".join(f"{s.name} {s.stack:,}{aside.format(s.score)}" for s in shown.seats)
            say(f"Chips{aside.format(shown.score)}: {stacks}.")
            say(*[shown.reminder] * bool(local.session.people))

    def _ask(self) -> None:
        """Say whose move it is, once for each state of the table."""
        local, asked = self.local, self.asked
        self.asked = local.session.position
        if local.look.live and not local.look.real and asked != self.asked:
            screen = screen_of(local)
            view = screen.view
            hand = screen.owner and f" {view.seats[view.seat].name} holds {inline(view.cards)}."
            choices = f" Choices: {', '.join(screen.choices)}" * bool(screen.choices)
            self.host.say(f"▸ {view.awaits}.{hand}{choices}")
        sys.stdout.flush()
