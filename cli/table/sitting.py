"""One run of `play`: who is looking, what has been played, and what the computers do next."""

from dataclasses import dataclass, field
from typing import Any

from cli.host import Host
from cli.phones import secrets_for
from cli.screens.table import has_bank
from cli.table.addressing import addressed
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.names import counted, listed, name_key
from games.core.referee import antes_due
from ledger.tables.dealing import CannotAnte
from ledger.tables.running import Table


@dataclass
class Sitting:
    host: Host
    table: Table
    # How many deals to stop after.
    deals: int | None = None
    public: bool = False
    practice: bool = False
    # Whether the first deal is still to be made without being asked for.
    new: bool = False

    hands: list[int] = field(default_factory=list)
    # How the table opened, which a screen tells before the first hand's story.
    preface: list[str] = field(default_factory=list)
    # What there is to say besides the story, and the lines that a script had refused.
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # Of several people sharing the screen, the seat that has asked to see its hand.
    shown: int = NOBODY
    paused: bool = False
    # At a screen while the book is served: the names that phones have taken.
    phones: frozenset[str] | None = None

    def __post_init__(self) -> None:
        self.book = self.host.book()
        self.position = self.book.position
        self.look = self.table.look()
        self.game = self.look.game

    def refresh(self) -> bool:
        """Catch up with the book, whoever wrote to it, and say whether anything had changed."""
        if (position := self.book.position) == self.position:
            return False
        self.position, before, self.look = position, self.look, self.table.look()
        hand, length = self.look.hand or 0, self.look.length
        self.hands = [number for number in self.hands if number <= hand]
        if (hand, length) > (before.hand or 0, before.length) and hand not in self.hands:
            self.hands.append(hand)
        if self.look.hand != before.hand or self.shown not in self.actors:
            self.shown = NOBODY
        return True

    # Who is who

    @property
    def names(self) -> tuple[str, ...]:
        look = self.look
        return (
            look.next.names
            if look.next and not look.live
            else look.view().names
            if look.hand
            else ()
        )

    @property
    def people(self) -> list[int]:
        return [seat for seat, name in enumerate(self.names) if name not in self.look.bots]

    @property
    def at_hand(self) -> list[int]:
        """The people who have only this screen to see their cards on."""
        on_phones = set(map(name_key, self.phones or ()))
        return [seat for seat in self.people if name_key(self.names[seat]) not in on_phones]

    @property
    def moves_computers(self) -> bool:
        """A server moves them for its players, so that Kemps has one set of signals."""
        return self.phones is None or not self.people

    @property
    def actors(self) -> list[int]:
        return list(self.game.actors(self.look.view())) if self.look.live else []

    @property
    def waited_for(self) -> list[int]:
        return [seat for seat in self.actors if seat in self.at_hand]

    @property
    def concealed(self) -> bool:
        """Whether the program knows cards that only their holders may see."""
        look = self.look
        view = look.view() if look.live and not look.real else None
        return bool(view and any(map(view.hand, view.seats)))

    @property
    def passing(self) -> bool:
        """Whether the screen goes from one person to the next."""
        shared = len(self.people) > 1 or self.phones is not None
        return self.concealed and shared and not self.public

    @property
    def viewer(self) -> int:
        """The seat whose cards the screen may show, and whose a line with no name is."""
        look = self.look
        if self.public or look.real or not look.hand:
            return NOBODY
        people = [seat for seat, name in enumerate(look.view().names) if name not in look.bots]
        return people[0] if len(people) == 1 and self.phones is None else self.shown

    @property
    def view(self) -> Deal[Any]:
        return self.look.view(self.viewer)

    def worded(self, words: str) -> str:
        return addressed(words) if self.practice else words

    # Going on

    @property
    def enter_deals(self) -> bool:
        """In Faro Enter turns the cards, and one press too many must not begin another pack."""
        return not (has_bank(self.game) and self.look.hand)

    def deal(self) -> None:
        self.new = False
        while True:
            try:
                self.table.deal(secrets_for(self.book, self.table))
                break
            except CannotAnte as short:
                self.notes.append(self.table.excuse_computers(short))
            finally:
                self.refresh()

    def step(self) -> bool:
        """Do one thing that needs no person, and say whether there was one to do."""
        look = self.look
        if self.over or not self.moves_computers:
            return False
        if look.live:
            return bool(look.bots and self.table.play_computer()) and self.refresh()
        if look.real or (self.people and not self.new):
            return False
        try:
            self.deal()
        except Refusal as refusal:
            self.paused = not self.people
            if self.people or not self.hands:
                raise
            self.notes.append(str(refusal))
        return True

    @property
    def over(self) -> str:
        """Why this run should stop now, if it should."""
        look, played = self.look, len(self.hands)
        if look.ended:
            return "The table has ended."
        resume = "" if self.practice else f" `play --table {look.table}` resumes it."
        if self.paused:
            return "Practice is over." if self.practice else f"The table is paused.{resume}"
        if look.live or not played:
            return ""
        if self.deals:
            return f"Stopped after {counted(played, 'deal')}.{resume}" * (played >= self.deals)
        if self.people:
            return ""
        if self.game.has_target:
            return f"The game is won, so the computers stop.{resume}" * bool(look.view().winners)
        if has_bank(self.game):
            return f"The computers stop after one pack.{resume}"
        return f"The computers stop after a round of deals.{resume}" * (played >= len(self.names))

    def reminder(self) -> str:
        """Whose deal comes next, and who antes."""
        opening = self.look.next
        if not opening:
            return ""
        if has_bank(self.game):
            return f"{opening.names[opening.dealer]} banks the next pack."
        due = antes_due(opening)
        who = "everyone" if len(due) > 1 else listed(opening.names[seat] for seat in due)
        antes = f"{who} antes {max(due.values())}" if due else "no ante"
        pot = f"; {opening.pot:,} in the pot" if opening.pot else ""
        signs = " Partners: agree a new signal." * (self.game.has_partners and not self.look.bots)
        return f"{opening.names[opening.dealer]} deals next; {antes}{pot}.{signs}"
