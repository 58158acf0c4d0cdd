"""A table without a screen: lines come in, and a running account goes out."""

import sys

from cli.host import safe
from cli.screens.cards import condensed, inline
from cli.screens.table import draw_plainly, has_bank
from cli.table.hearing import Hearing
from cli.table.pictures import picture_of
from cli.table.sitting import Sitting
from games.core.errors import Refusal
from games.core.referee import DISPUTE_CHOICES


class Piped:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.host = sitting, sitting.host
        self.hearing = Hearing(sitting, screen=False)
        # How far the account has got.
        self.hand, self.told = sitting.look.hand, sitting.look.length
        self.asked = -1

    def run(self) -> None:
        sitting, number = self.sitting, 0
        if sitting.look.live:
            self._draw()
        elif not sitting.new or sitting.look.real:
            self.host.say(sitting.reminder())
        try:
            while self._go_on():
                self._ask()
                line, number = sys.stdin.readline() if sys.stdin else "", number + 1
                sitting.refresh()
                if line:
                    self._hear(line, number)
                else:
                    sitting.paused = True
        except KeyboardInterrupt:
            sitting.paused = True
        if sitting.look.live and self.asked >= 0:
            self._draw()
        self.host.say(sitting.over)

    def _go_on(self) -> bool:
        """Play all that needs no person, and say whether one is then needed."""
        sitting = self.sitting
        self._tell()
        try:
            while sitting.step():
                self._tell()
        except Refusal as refusal:
            self._refuse(str(refusal))
        self._tell()
        if not (sitting.people or sitting.over):
            sitting.paused = True
        return not sitting.over

    def _hear(self, line: str, number: int) -> None:
        try:
            errand = self.hearing.hear(line)
        except Refusal as refusal:
            self._refuse(f"Line {number}: {self.sitting.worded(str(refusal))}")
            return
        if errand and errand():
            self.sitting.errors.append(f"Line {number}: `{line.strip()}` failed.")
        self.sitting.refresh()
        # `show` and the steps of a draft change only what is seen.
        word = line.lower().split()[:1]
        if word == ["show"] or self.hearing.custom.drawn:
            self._draw()
            self.asked = -1 if word == ["show"] else self.asked

    def _refuse(self, message: str) -> None:
        self.sitting.errors.append(message)
        sys.stdout.flush()
        print(safe(message), file=sys.stderr, flush=True)

    def _say(self, *lines: str) -> None:
        self.host.say(*map(self.sitting.worded, lines))

    def _draw(self) -> None:
        self.host.draw(*draw_plainly(picture_of(self.sitting, self.hearing.custom), 78))

    def _tell(self) -> None:
        sitting, look, say = self.sitting, self.sitting.look, self._say
        say(*sitting.notes)
        sitting.notes.clear()
        before, now = (self.hand or 0, self.told), (look.hand or 0, look.length)
        self.hand, self.told = look.hand, look.length
        if now == before or self.host.json:
            return
        if now > before:
            view, begun = look.view(), now[0] != before[0]
            if begun:
                title = f"Hand {look.hand}: {view.names[view.dealer]} deals."
                self.host.say("", sitting.worded(title), style="bold")
            say(*condensed(look.story(sitting.viewer, 0 if begun else before[1])))
            if begun and look.live and not look.real:
                say(*sitting.game.scene(view).facts)
            if view.dispute:
                say(f"What does the table decide? {DISPUTE_CHOICES}.")
        if not look.live and look.next:
            seats = picture_of(sitting, self.hearing.custom).seats
            stacks = ", ".join(f"{seat.name} {seat.stack:,} ({seat.score})" for seat in seats)
            say(f"Chips ({sitting.game.score}{' won' * has_bank(sitting.game)}): {stacks}.")
            say(*[sitting.reminder()] * bool(sitting.people))

    def _ask(self) -> None:
        """Say whose move it is, once for each state of the table."""
        sitting, asked = self.sitting, self.asked
        self.asked = sitting.position
        if sitting.look.live and not sitting.look.real and asked != self.asked:
            picture = picture_of(sitting, self.hearing.custom)
            hands = "".join(f" {name} holds {inline(cards)}." for name, cards in picture.hands)
            choices = f" Choices: {', '.join(picture.choices)}" * bool(picture.choices)
            self._say(f"▸ {sitting.game.awaits(sitting.view)}.{hands}{choices}")
        sys.stdout.flush()
