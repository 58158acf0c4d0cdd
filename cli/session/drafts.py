"""The moves that players are building in private. They outlast a phone's reload."""

from typing import Any

from games.core.controls import Draft
from games.core.deal import Deal
from games.core.errors import Refusal
from games.core.events import Move

COMMIT = ("commit", "done", "lay")
WORDS = ("draft", "undo", "cancel", *COMMIT)


class Drafts:
    def __init__(self) -> None:
        # For each seat, its draft after every step so far.
        self._steps: dict[int, list[Draft]] = {}

    def steps(self, view: Deal[Any], seat: int) -> list[Draft]:
        """A seat's draft after each of its steps; none if play has left it behind."""
        steps = self._steps.get(seat, [])
        return steps if steps and steps[0] == self.blank(view, seat) else []

    def blank(self, view: Deal[Any], seat: int) -> Draft | None:
        """A draft with nothing moved, if the seat may begin one."""
        try:
            return view.game.draft.of(view, seat) if view.game.draft else None
        except Refusal:
            return None

    def take(self, view: Deal[Any], seat: int, line: str) -> Move | None:
        """Take a step or one of WORDS. A draft that is committed gives the move to play."""
        if not view.game.draft:
            raise Refusal(f"{view.game.title} has nothing to rearrange.")
        steps = self.steps(view, seat) or [view.game.draft.of(view, seat)]
        match line.lower().split():
            case [word] if word in COMMIT:
                return steps[-1].commit()
            case ["cancel"]:
                steps = []
            case ["undo"]:
                steps = steps[:-1]
            case words if words != ["draft"]:
                steps = [*steps, steps[-1].after(line)]
        self._steps[seat] = steps
        return None
