"""What a game needs at the keyboard beyond its lines: Carousel's draft and Kemps' signals."""

from random import Random

from msgspec.structs import replace

from cli.screens.cards import sentence
from cli.screens.table import Picture
from cli.table.sitting import Sitting
from games.carousel.draft import Draft
from games.core.cards import UNKNOWN, as_card
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.kemps.signals import GESTURES, Signals


class Custom:
    """Most games need nothing."""

    words: tuple[str, ...] = ()
    help = ""

    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting

    @property
    def drawn(self) -> bool:
        """Whether something is under way that the story does not tell."""
        return False

    def hear(self, line: str) -> bool:
        """Act on a line and say so, or leave it to the table."""
        return False

    def dress(self, picture: Picture) -> None:
        """Add to what the screen shows."""

    def tick(self, seconds: float) -> bool:
        """Let time pass at a terminal, and say whether that is how the computers move."""
        return False


class Drafting(Custom):
    words = ("draft", "move", "split", "back", "reset", "commit", "cancel")
    help = (
        "draft           begin rearranging the melds; so does any of the next lines but `meld`\n"
        f"{Draft.help}\n"
        "commit, cancel  lay the table as it now stands, or leave it as it was"
    )
    steps: tuple[Draft, ...] = ()

    def _fresh(self) -> Draft:
        sitting = self.sitting
        if not sitting.waited_for:
            raise Refusal("The melds can be rearranged only in your own turn, after a draw.")
        seat = sitting.waited_for[0]
        if sitting.concealed and seat != sitting.viewer:
            raise Refusal("Rearranging needs the hand in view. `show` comes first.")
        return Draft.of(sitting.view, seat)

    def _current(self) -> Draft | None:
        """The draft, unless play has left it behind or its owner has put the screen down."""
        try:
            return self.steps[-1] if self.steps and self.steps[0] == self._fresh() else None
        except Refusal:
            return None

    @property
    def drawn(self) -> bool:
        return self._current() is not None

    def hear(self, line: str) -> bool:
        sitting, words, draft = self.sitting, line.lower().split(), self._current()
        verb, card = words[0], as_card(words[0].partition("=")[0])
        begins = verb in ("draft", "move", "split", "back") or (
            (verb == "join" and words[-1].isdecimal()) or (card and "to" in words)
        )
        if not draft:
            if not begins:
                if verb in self.words:
                    raise Refusal("Nothing is being rearranged. `draft` begins.")
                return False
            self.steps = (draft := self._fresh(),)
        if verb in ("commit", "done", "lay"):
            sitting.table.play(draft.commit())
            self.steps = ()
        elif verb in ("cancel", "undo"):
            self.steps = self.steps[:-1] if verb == "undo" else ()
            sitting.notes += ["The melds are as they were."] * (not self.steps)
        elif verb in ("draw", "end", "knock", "swap", "table"):
            raise Refusal("The melds are being rearranged. `commit` or `cancel` comes first.")
        elif verb in Draft.verbs or card:
            self.steps += (draft.hear(line),)
        elif verb != "draft":
            return False
        return True

    def dress(self, picture: Picture) -> None:
        if not (draft := self._current()):
            if any(choice.startswith(("end", "meld", "add")) for choice in picture.choices):
                picture.choices = [*picture.choices, "draft"]
            return
        picture.scene = replace(draft.scene, facts=picture.scene.facts)
        name = self.sitting.names[draft.seat]
        picture.hands = [(name, draft.hand)] if set(draft.hand) - {UNKNOWN} else []
        picture.playable = ()
        steps = ["5H to 2", "5H to new", "split 1 at 8H", "join 1 2", "back 5H", "undo", "reset"]
        ready = "lay a card from the hand" if not draft.laid else "mend the marked melds"
        picture.choices = [*steps, "cancel", f"to commit, {ready}" if draft.problems else "commit"]


class Signalling(Custom):
    words = ("signal", "bluff")
    help = (
        "signal          give a computer partner your team's sign for four of a kind\n"
        "bluff           make some other gesture"
    )
    signals: Signals | None = None
    hand: int | None = None

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.luck = Random()
        self.seen: list[str] = []

    def tick(self, seconds: float) -> bool:
        sitting, look = self.sitting, self.sitting.look
        bots = [seat for seat in range(len(sitting.names)) if seat not in sitting.people]
        if not (look.live and bots and sitting.people and sitting.moves_computers):
            self.signals = None
            return False
        if not self.signals or self.hand != look.hand:
            self.signals, self.hand = Signals(len(sitting.names), bots, self.luck), look.hand
            self.seen = []
        gestures, move = self.signals.tick(seconds, {seat: look.view(seat) for seat in bots})
        self.seen += [f"{sitting.names[seat]} {act}." for seat, act in gestures]
        if move:
            try:
                sitting.table.play(move)
            except Refusal:
                self.seen.append(f"{sitting.names[move.seat]} is too late.")
        return True

    def hear(self, line: str) -> bool:
        sitting, verb = self.sitting, line.lower()
        if verb not in self.words:
            return False
        if not self.signals or (seat := sitting.viewer) == NOBODY:
            raise Refusal(
                "Signals are for playing the computer at a terminal, with a hand in view."
            )
        others = [act for act in GESTURES if act != self.signals.secret(seat)]
        gesture = self.signals.signal(seat, self.luck.choice(others) if verb == "bluff" else None)
        self.seen.append(f"{sitting.names[seat]} {gesture.act}.")
        return True

    def dress(self, picture: Picture) -> None:
        if not (self.signals and self.sitting.look.live):
            return
        gestures = " ".join(self.seen[-3:]) or "Watch here for gestures."
        picture.message = [
            sentence(self.sitting.worded(gestures), "bold magenta"),
            *picture.message,
        ]
        if (seat := self.sitting.viewer) != NOBODY:
            secret = f"Your team's signal: {self.signals.secret(seat)}"
            picture.scene = replace(picture.scene, facts=(secret,))
            picture.choices = [*picture.choices, "signal"]


def custom_of(sitting: Sitting) -> Custom:
    return {"carousel": Drafting, "kemps": Signalling}.get(sitting.game.name, Custom)(sitting)
