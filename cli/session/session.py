"""Running one open table: following the book, playing for a seat, dealing, and the computers."""

from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from random import SystemRandom
from typing import Any

from msgspec import json
from msgspec.structs import replace

from cli.session.drafts import Drafts
from cli.session.objections import Objections, announcements
from cli.session.real_time import RealTime
from cli.session.seating import SeatChanges
from cli.session.view import DraftView, TableView, between_deals, deal_view
from games.core.controls import Control
from games.core.deal import NOBODY, Deal
from games.core.errors import Refusal
from games.core.events import Move
from games.core.shuffle import Secrets
from ledger import Book, CannotAnte, Look, Table


def moment(look: Look, seat: int = NOBODY) -> str:
    """A mark that changes whenever a card moves, and in a game of turns whenever a chip does.
    Without turns, it changes with the seat's price of a call and with each of the table's lines.
    It is made from what everyone can see, so it gives nothing away."""
    view, game = look.view(), look.game
    lying: list[object] = [sorted(view.zones.items()), game.has_turns and view.net]
    if game.stakes.fixed and not game.has_turns and look.live:
        price = seat != NOBODY and game.scene(view).wagers[seat].to_call
        lying += [price, len(announcements(look))]
    return sha256(json.encode(lying)).hexdigest()[:16]


class Session:
    """Seats count in `names`: the hand's players or, between deals, the next hand's."""

    def __init__(self, book: Book, table: Table, real_time: bool = True) -> None:
        """Without `real_time`, computers move at once even in a game that has signals."""
        self.book, self.table, self.real_time = book, table, real_time
        self.position, self.look = book.position, table.look()
        self.drafts, self.objections = Drafts(), Objections()
        self.seating = SeatChanges(book, table)
        self._signals: RealTime | None = None
        # The look at which the computers last had nothing to do.
        self._idle: Look | None = None
        self._stories: dict[int, tuple[Look, list[str]]] = {}

    def refresh(self) -> bool:
        """Catch up with the book, whoever wrote to it, and say whether anything had changed."""
        if (position := self.book.position) == self.position and not self.level_is_over:
            return False
        look = self.table.look()
        self.objections.follow(self.look, look, position)
        self.look, self.position = look, position
        return True

    @property
    def level_is_over(self) -> bool:
        """Whether a tournament's clock has changed the next hand's stakes, which is no event."""
        ends = self.look.level_ends
        return ends is not None and datetime.now(UTC) >= ends

    # Who is who

    @property
    def names(self) -> tuple[str, ...]:
        look = self.look
        if look.next and not look.live:
            return look.next.names
        return look.view().names if look.hand else ()

    @property
    def people(self) -> list[int]:
        return [seat for seat, name in enumerate(self.names) if name not in self.look.bots]

    @property
    def actors(self) -> list[int]:
        look = self.look
        return list(look.game.actors(look.view())) if look.live else []

    @property
    def settled(self) -> bool:
        """Whether the last hand is over, and the moment to object to it has passed."""
        return not (self.look.live or self.objections.announced(self.look))

    # What a seat sees

    def known_to(self, seat: int, after: int = -1) -> Deal[Any]:
        """The hand on show as a seat knows it. Real cards are known to all alike."""
        return self.look.view(self._holder(seat), after)

    def _holder(self, seat: int) -> int:
        """A seat's place in the hand on show, if the program dealt it cards there."""
        if seat == NOBODY or self.look.real:
            return NOBODY
        name, names = self.names[seat], self.look.view().names
        return names.index(name) if name in names else NOBODY

    def controls(self, seat: int) -> list[Control]:
        if seat == NOBODY or not self.look.live or (deal := self.known_to(seat)).dispute:
            return []
        return deal.game.controls(deal, seat)

    def view(self, seat: int = NOBODY, after: int | None = None) -> TableView:
        """The table now or, while a move is being shown card by card, `after` so many events."""
        look, holder = self.look, self._holder(seat)
        deal = look.view(holder, -1 if after is None else after)
        if after is None and look.next and not look.live:
            viewer = "" if seat == NOBODY else self.names[seat]
            view = between_deals(deal, look.next, bool(look.bots), viewer)
            view.reminder = "The tournament is over." if look.tournament_over else view.reminder
        elif after is None and look.live:
            view = deal_view(deal, self.actors if deal.game.has_turns else ())
            view.awaits = deal.game.awaits(deal)
        else:
            view = deal_view(deal)
        timed = self._real_time(look)
        gestures = timed.gestures if timed else {}
        view.seats = [
            replace(each, by="computer" * (each.name in look.bots), gesture=gestures.get(place, ""))
            for place, each in enumerate(view.seats)
        ]
        view.table, view.hand, view.moment = look.table, look.hand or 0, moment(look, seat)
        view.real, view.seeded, view.seat = look.real, look.seeded, seat
        view.story = list(filter(None, self.story(seat)[:after]))
        view.cards = deal.game.sorted_hand(deal, holder)
        if seat != NOBODY and look.live and after is None:
            view.signal = timed.signals.secret(seat) if timed else ""
            self._add_controls(view, deal, seat)
        return view

    def _add_controls(self, view: TableView, deal: Deal[Any], seat: int) -> None:
        game = deal.game
        view.offers, view.tools = self.controls(seat), game.tools
        if view.offers and seat in self.actors:
            view.task, view.free = game.task(deal, seat), game.free_verb
        steps = self.drafts.steps(deal, seat)
        if not (draft := steps[-1] if steps else self.drafts.blank(deal, seat)):
            return
        view.draft = DraftView(bool(steps), draft.laid, draft.problems if draft.changed else ())
        if steps:
            view.areas, view.cards = draft.areas, draft.hand
        if draft.changed:
            view.offers = draft.controls()
            if not draft.problems:
                line = draft.commit().line(deal.names, named=False)
                view.offers.append(Control(line, "Lay it down", tone="main"))
            view.offers.append(Control("reset", "Start again", draft=True))

    def story(self, seat: int) -> list[str]:
        """What a seat is told of each event. Telling is slow, so what was told is kept."""
        look, holder = self.look, self._holder(seat)
        before, told = self._stories.get(holder, (look, []))
        goes_on = told and before.hand == look.hand and len(told) <= look.length
        # An undo or a new name changes the past.
        if not (goes_on and look.view(holder, len(told)) == before.view(holder)):
            told = []
        told = told + look.told(holder, len(told))
        self._stories[holder] = look, told
        return told

    # What a seat does

    def play(self, move: Move, seen: Look) -> None:
        """Play a move that was chosen at an earlier look, unless it no longer means the same."""
        with self.book.transaction():
            check_aim(self.table.look(), seen.hand, moment(seen), move)
            self.table.play(move)

    def rearrange(self, seat: int, line: str) -> None:
        """Take a step in a seat's draft, and play the draft if that commits it."""
        if move := self.drafts.take(self.known_to(seat), seat, line):
            self.play(move, self.look)

    def signal(self, seat: int, bluff: bool) -> None:
        if not (timed := self._real_time(self.look)) or seat == NOBODY:
            raise Refusal("Signals are for a game with a computer partner, and your hand in view.")
        timed.signal(seat, bluff)

    # Dealing

    def prepare_deal(self, notes: list[str]) -> None:
        """Refuse unless the table can deal. Computers that cannot ante leave, with a note.

        Trying first spares the phones from giving secrets to a shuffle that is thrown away.
        """
        while True:
            try:
                with self.book.rehearsal():
                    self.table.deal()
                return
            except CannotAnte as short:
                notes.append(self.table.excuse_computers(short))
            finally:
                self.refresh()

    def deal(self, seen: Look, secrets: Secrets | None) -> None:
        """Deal the hand that was prepared at a look, unless someone else has dealt it since."""
        with self.book.transaction():
            look = self.table.look()
            if look.hand != seen.hand:
                return
            if look.next and seen.next and look.next.names != seen.next.names:
                raise Refusal("Someone came or went during the shuffle. Deal again.")
            self.table.deal(secrets)

    # The computers

    def tick(self, ready: bool = True) -> bool:
        """Let the computers act, and say whether there is something new to see. In a game with
        turns they wait until the face is `ready`, having shown the last move long enough."""
        look = self.look
        if timed := self._real_time(look):
            before, move = timed.gestures, timed.tick(look)
            if move:
                # The computer can lose a race like anyone else.
                with suppress(Refusal):
                    self.play(move, look)
            return bool(move) or timed.gestures != before
        if not (ready and look.live and look.bots) or look is self._idle:
            return False
        if not (move := self.table.play_computer()):
            self._idle = look
        return bool(move)

    def _real_time(self, look: Look) -> RealTime | None:
        if not (self.real_time and look.live and look.bots):
            return None
        if not (self._signals and self._signals.hand == look.hand):
            names = look.view().names
            bots = [seat for seat, name in enumerate(names) if name in look.bots]
            signals = len(bots) < len(names) and look.game.signals(len(names), bots, SystemRandom())
            self._signals = RealTime(look.hand, signals, bots) if signals else None
        return self._signals


def check_aim(
    look: Look, hand: int | None, seen: str, move: Move | None = None, seat: int = NOBODY
) -> None:
    """Refuse what was aimed at a hand that has ended, or at cards that have moved since."""
    if look.ended or not look.live or look.hand != hand:
        raise Refusal("Too late: that hand has ended.")
    if seen != moment(look, seat) and not (move and move.races):
        what = "bets changed" if look.game.stakes.fixed else "cards moved"
        raise Refusal(f"Too late: the {what} first, so that was not played. Look again.")
