"""A table at the host's own computer: who is looking, what has been played, and when to stop."""

from dataclasses import dataclass, field

from cli.host import Host
from cli.session.session import Session
from cli.web import secrets_for
from games.core.deal import NOBODY
from games.core.errors import Refusal
from games.core.names import counted, name_key
from ledger import Look, Table


@dataclass
class LocalTable:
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
        self.session = Session(self.book, self.table, real_time=False)
        self.look: Look = self.session.look

    def refresh(self) -> bool:
        """Catch up with the book, and say whether anything had changed."""
        self.session.refresh()
        if (before := self.look) is self.session.look:
            return False
        self.look = self.session.look
        hand, length = self.look.hand or 0, self.look.length
        self.hands = [number for number in self.hands if number <= hand]
        if (hand, length) > (before.hand or 0, before.length) and hand not in self.hands:
            self.hands.append(hand)
        if before.hand and hand > before.hand:
            self.preface = []
        if self.look.hand != before.hand or self.shown not in self.session.actors:
            self.shown = NOBODY
        return True

    def move_to(self, table: Table) -> None:
        """Go on at the table that has taken this one's place."""
        self.table, self.shown = table, NOBODY
        self.session = Session(self.book, table, self.session.real_time)
        self.look = self.session.look

    # Who is who

    @property
    def present(self) -> list[int]:
        """The people who have only this screen to see their cards on."""
        names, on_phones = self.session.names, set(map(name_key, self.phones or ()))
        return [seat for seat in self.session.people if name_key(names[seat]) not in on_phones]

    @property
    def moves_computers(self) -> bool:
        """Whether this process moves them. A server does so for its players, so that a hand has
        one set of signals."""
        return self.phones is None or not self.session.people

    @property
    def waited_for(self) -> list[int]:
        return [seat for seat in self.session.actors if seat in self.present]

    @property
    def concealed(self) -> bool:
        """Whether the program knows cards that only their holders may see."""
        look = self.look
        view = look.view() if look.live and not look.real else None
        return bool(view and any(map(view.hand, view.seats)))

    @property
    def passing(self) -> bool:
        """Whether the screen goes from one person to the next."""
        shared = len(self.session.people) > 1 or self.phones is not None
        return self.concealed and shared and not self.public

    @property
    def viewer(self) -> int:
        """The seat whose cards the screen may show, and whose a line with no name is."""
        if self.public or self.look.real:
            return NOBODY
        people = self.session.people
        return people[0] if len(people) == 1 and self.phones is None else self.shown

    @property
    def typists(self) -> list[int]:
        """The seats whose choices the screen may show. With no hand to hide, that is anyone's."""
        return [seat for seat in self.waited_for if seat == self.viewer or not self.concealed]

    # Going on

    @property
    def enter_deals(self) -> bool:
        """Against a bank Enter turns the cards, so one press too many must not deal again."""
        return not (self.look.game.stakes.banked and self.look.hand)

    def deal(self) -> None:
        self.new = False
        try:
            self.session.prepare_deal(self.notes)
            self.session.deal(self.session.look, secrets_for(self.book, self.session.look))
        finally:
            self.refresh()

    def step(self, ready: bool = True) -> bool:
        """Do one thing that needs no person, and say whether there was one to do."""
        look, people = self.look, self.session.people
        if self.over or not self.moves_computers:
            return False
        if look.live:
            return self.session.tick(ready) | self.refresh()
        if look.real or not ready or (people and not self.new):
            return False
        try:
            self.deal()
        except Refusal as refusal:
            self.paused = not people
            if people or not self.hands:
                raise
            self.notes.append(str(refusal))
        return True

    @property
    def over(self) -> str:
        """Why this run should stop now, if it should."""
        look, game, played = self.look, self.look.game, len(self.hands)
        if look.ended:
            return "The table has ended."
        resume = "" if self.practice else f" `play --table {look.table}` resumes it."
        if look.tournament_over and (self.paused or not self.session.people):
            return "`tournament status` shows the places and prizes."
        if self.paused:
            return "Practice is over." if self.practice else f"The table is paused.{resume}"
        if look.live or not played:
            return ""
        if self.deals:
            return f"Stopped after {counted(played, 'deal')}.{resume}" * (played >= self.deals)
        if self.session.people or look.tournament:
            return ""
        if game.has_target:
            return f"The game is won, so the computers stop.{resume}" * bool(look.view().winners)
        if game.stakes.banked:
            return f"The computers stop after one {game.stakes.deal}.{resume}"
        all_dealt = played >= len(self.session.names)
        return f"The computers stop after a round of deals.{resume}" * all_dealt
