"""Telling a table who has staked more real chips than the book has for them."""

from collections import Counter
from collections.abc import Sequence

from games.core.deal import Opening, Payment
from games.core.events import Event, Move
from games.core.hand import Hand, TakenBack
from games.core.names import counted, listed


class BookedHand(Hand):
    """A hand whose story also says who was short, which only the book knows."""

    def __init__(self, opening: Opening) -> None:
        super().__init__(opening)
        # By step, the chips that each seat lacked. Copies share this, so it is only ever replaced.
        self.short: dict[int, Counter[int]] = {}

    def add(self, event: Event) -> Sequence[Payment]:
        last = len(self.events) - 1
        if isinstance(event, TakenBack):
            self.short = {step: seats for step, seats in self.short.items() if step < event.keep}
        elif last in self.short and self._same_round(self.events[last], event):
            # A round of antes is told first, and then all who were short of it.
            self.short = {step + (step == last): seats for step, seats in self.short.items()}
        return super().add(event)

    @staticmethod
    def _same_round(one: Event, other: Event) -> bool:
        return type(one) is type(other) and not isinstance(one, Move)

    def note_short(self, seat: int, chips: int) -> None:
        """The latest event took this many more chips than the seat had."""
        step = len(self.events) - 1
        self.short = self.short | {step: self.short.get(step, Counter()) + Counter({seat: chips})}

    def told(self, step: int, viewer: int | None) -> str:
        return " ".join(self._sentences(step, viewer))

    def story(self, viewer: int | None, since: int = 0) -> list[str]:
        return [s for step in range(since, len(self.events)) for s in self._sentences(step, viewer)]

    def _sentences(self, step: int, viewer: int | None) -> list[str]:
        return [s for s in (super().told(step, viewer), self._who_is_short(step)) if s]

    def _who_is_short(self, step: int) -> str:
        if not (short := self.short.get(step)):
            return ""
        names, gaps = listed(self.opening.names[seat] for seat in short), list(short.values())
        if len(gaps) == 1:
            lack = f"is {counted(gaps[0], 'chip')} short in the book. The stake stands"
        elif len(set(gaps)) == 1:
            lack = f"are each {counted(gaps[0], 'chip')} short in the book. The stakes stand"
        else:
            lack = f"are {listed(f'{n:,}' for n in gaps)} chips short in the book. The stakes stand"
        return f"{names} {lack}, as unrecorded play."
