"""An open table, as the terminal, the phones and other programs run it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import Any

from games.core.cards import UNKNOWN, Cards
from games.core.deal import NOBODY, STOCK, Deal, Opening
from games.core.errors import Refusal
from games.core.events import Move
from games.core.game import Game
from games.core.hand import Hand
from games.core.lookup import find_game
from games.core.names import listed, name_key
from games.core.referee import blank
from games.core.shuffle import Secrets, commitment
from games.core.words import find_seat
from ledger.bank.club import Club
from ledger.bank.posting import Entry
from ledger.bank.seats import TableReopened, TableState, stand_up
from ledger.store.store import Store
from ledger.tables import all_ins, choosing, dealing, seating, tournament_hands
from ledger.tables.hands import HandState, find_hand
from ledger.tables.shortfalls import BookedHand
from ledger.tournaments import views


@dataclass(frozen=True)
class Look:
    """A table at one moment. Cards are given out only as one seat, or NOBODY, may see them."""

    table: int
    game: Game[Any]
    real: bool
    seeded: bool
    ended: bool
    bots: frozenset[str]
    # The draw for first dealer, as names and cards.
    draws: tuple[tuple[str, str], ...]
    # How the next deal would open: who is seated, with what stacks and scores. None once ended.
    next: Opening | None
    # The hand in progress or else the last one, and whether it is in progress.
    hand: int | None
    live: bool
    _hand: Hand | None
    # The tournament that is played here, whether it is over, and whom that hand put out of it.
    tournament: int | None = None
    tournament_over: bool = False
    knockouts: tuple[str, ...] = ()
    # When the tournament's clock will next change the stakes in `next`.
    level_ends: datetime | None = None
    # Drawing one phone asks for the same views many times over.
    _views: dict[int, Deal[Any]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def view(self, seat: int = NOBODY, after: int = -1) -> Deal[Any]:
        """That hand, now or `after` so many events; or, if there has been none, the table as it
        waits for its first."""
        if self._hand and after != -1:
            return self._hand.deals[after].view(seat)
        if seat not in self._views:
            deal = self._hand.deal if self._hand else self.next and blank(self.next)
            assert deal
            self._views[seat] = deal.view(seat)
        return self._views[seat]

    @property
    def length(self) -> int:
        """How many of that hand's events stand. `story` counts from the same place."""
        return len(self._hand.events) if self._hand else 0

    def lines(self) -> list[tuple[int, Move]]:
        """The moves that stand, as everyone knows them, each with its place among the events."""
        steps = zip(self._hand.events, self._hand.deals, strict=False) if self._hand else ()
        return [
            (step, event.masked() if event.hidden(deal) else event)  # type: ignore[misc]
            for step, (event, deal) in enumerate(steps)
            if isinstance(event, Move)
        ]

    @property
    def taken_back(self) -> str:
        """The line that was last taken back, until another is played."""
        undone = self._hand.taken_back[-1:] if self._hand and self.real else []
        return next((each.line for each in undone if each.keep == self.length), "")

    def story(self, seat: int = NOBODY, since: int = 0) -> list[str]:
        ending = self.knockouts if since < self.length else ()
        return [*self._hand.story(seat, since), *ending] if self._hand else []

    def news(self) -> list[str]:
        """What everyone is told of the last line and all that it led to."""
        events = self._hand.events if self._hand else []
        lines = [step for step, event in enumerate(events) if isinstance(event, Move)]
        # The first line of a real deal takes the antes too, which is news if anyone was short.
        short = self._hand.short if isinstance(self._hand, BookedHand) and len(lines) < 2 else ()
        return self.story(since=min([*lines[-1:], *short], default=len(events)))

    def told(self, seat: int = NOBODY, since: int = 0) -> list[str]:
        """The story with a place for every event, so blank where there is nothing to tell."""
        steps = range(since, self.length)
        told = [self._hand.told(step, seat) for step in steps] if self._hand else []
        if told and self.knockouts:
            told[-1] = " ".join([told[-1], *self.knockouts]).strip()
        return told

    @property
    def commitment(self) -> str | None:
        """The commitment to the host's secret, if the program shuffled for that hand."""
        secrets = self._hand and self._hand.deal.secrets
        return commitment(secrets.host) if secrets else None

    def off_the_top(self, seat: int) -> Cards:
        """The cards dealt from the hand's first shuffle so far, in the order of the pack. Those
        that the seat did not see dealt are unknown."""
        events, deals = (self._hand.events, self._hand.deals) if self._hand else ([], [])
        return tuple(
            card if deal.can_see(seat, shift.target) else UNKNOWN
            for event, deal, after in zip(events, deals, deals[1:], strict=False)
            # Every phone asks after every move, and most moves leave the stock alone.
            if deal.zones[STOCK] is not after.zones[STOCK] and deal.shuffles == 1
            for shift in event.shifts(deal)
            if shift.source == STOCK
            for card in shift.cards
        )

    def read(self, line: str, speaker: int = NOBODY) -> Move:
        """The move that a line asks for in the hand in progress, without playing it."""
        if not (self.live and self._hand):
            raise Refusal("No deal is in progress. `deal` begins the next.")
        return self._hand.read(line, speaker)


class Table:
    """Every method is one transaction, so several programs can share a table."""

    def __init__(self, store: Store, number: int) -> None:
        self._store = store
        self.number = number

    @contextmanager
    def _open(self) -> Iterator[TableState]:
        with self._store.writing():
            table = self._store.get(TableState, self.number)
            if table.ended:
                raise Refusal(f"Table {self.number} has ended. `play GAME` opens another.")
            yield table

    def look(self) -> Look:
        """The table as it is now. What this gives does not change as play goes on."""
        store = self._store
        with store.reading():
            club, table = store.get(Club), store.get(TableState, self.number)
            state, opened = dealing.last_hand(store, table), table.opened
            clock = views.clock(store, opened.tournament) if opened.tournament else None
            return Look(
                table=self.number,
                game=find_game(opened.game),
                real=dealing.deals_nothing(table),
                seeded=opened.seeded,
                ended=table.ended,
                bots=frozenset(map(club.name, table.bots)),
                draws=tuple((club.name(opened.players[seat]), card) for seat, card in table.draws),
                next=dealing.next_deal(store, table)[0] if table.seats else None,
                hand=state.number if state else None,
                live=bool(table.live),
                _hand=dealing.up_to_date(store, state) if state else None,
                tournament=opened.tournament or None,
                tournament_over=bool(clock and not clock.open),
                level_ends=clock.ends_at if clock else None,
                knockouts=tuple(tournament_hands.news(store, state)) if state else (),
            )

    def deal(self, secrets: Secrets | None = None) -> int:
        """Take the antes and begin the next hand. Players may have a part in its `secrets`."""
        with self._open() as table:
            return dealing.deal(self._store, table, secrets).number

    def play(self, line: str | Move, speaker: str | None = None) -> int:
        """Play a line, and give its hand's number. A line with no name is the `speaker`'s. With
        real cards, a deal begins with its first line."""
        with self._open() as table:
            state = self._in_progress(table)
            hand = state.hand
            seat = NOBODY if speaker is None else find_seat(speaker, hand.opening.names)
            move = hand.read(line, seat) if isinstance(line, str) else line
            dealing.play(self._store, table, state, move)
            return state.number

    def _in_progress(self, table: TableState) -> HandState:
        if table.live:
            return find_hand(self._store, table.live)
        if not dealing.deals_nothing(table):
            raise Refusal("No deal is in progress. `deal` begins the next.")
        return dealing.deal(self._store, table)

    def play_computer(self, quick: bool = False) -> Move | None:
        """Make one move for the computer, if it has one to make."""
        store = self._store
        while True:
            with store.reading():
                table = store.get(TableState, self.number)
                if not (table.live and table.bots):
                    return None
                state = find_hand(store, table.live)
                hand, moment = dealing.up_to_date(store, state), (state.number, state.version)
                bots = [seat for seat, p in enumerate(state.opened.players) if p in table.bots]
                seed = table.seed and f"{table.seed} {table.dealt} {state.version}"
            # It thinks outside the lock, and thinks again if someone has moved meanwhile.
            move = hand.computer_move(bots, Random(seed), quick)
            if move is None:
                return None
            with self._open() as table:
                state = store.get(HandState, moment[0])
                if (table.live, state.version) == moment:
                    dealing.play(store, table, state, move)
                    return move

    def join(self, name: str, bot: bool = False) -> str:
        """Seat someone. With `bot`, the computer plays for them."""
        with self._open() as table:
            return seating.join(self._store, table, name, bot)

    def leave(self, name: str) -> str:
        """Get someone up: between deals, or during one if its game allows that."""
        store = self._store
        with self._open() as table:
            seating.check_free_seating(table)
            club = store.get(Club)
            name = club.name(player := club.find(name))
            if player not in table.seats:
                raise Refusal(f"{name} is not at this table.")
            if not table.live:
                stand_up(store, player)
            elif not dealing.leave_in_play(store, table, player):
                raise Refusal(f"{name} can leave when this deal has ended, or on `misdeal`.")
        return f"{name} leaves the table and keeps their chips. `join` brings them back."

    def change_rules(self, rules: Mapping[str, str]) -> str:
        """Change house rules from the next deal. They are written as in a hand file."""
        with self._open() as table:
            return choosing.change_rules(self._store, table, rules)

    def change_game(
        self, game: str, called: str | None = None, rules: Mapping[str, str] | None = None
    ) -> "Table":
        """Dealer's choice. This table ends, and its players go on at the one that is returned."""
        with self._open() as table:
            number = choosing.change_game(self._store, table, game, called, rules or {})
            return Table(self._store, number)

    def game_called(self, name: str) -> str | None:
        """The game that the players have called by this name before, if any."""
        with self._store.reading():
            kinds = [kind.partition(":") for kind in self._store.get(Club).house_rules]
        alike = (game for game, _, called in kinds if called and name_key(called) == name_key(name))
        return next(alike, None)

    def waiting_pots(self) -> list[str]:
        """The pots that ride in tonight's other games, in a sentence each."""
        with self._store.reading():
            return seating.waiting_pots(self._store, self._store.get(TableState, self.number))

    def excuse_computers(self, short: dealing.CannotAnte) -> str:
        """Computers that cannot ante leave, if the game can go on without them."""
        with self._open():
            look = self.look()
            assert look.next
            broke = [name for name in short.names if name in look.bots]
            staying = len(look.next.names) - len(broke)
            if not broke or staying not in look.game.seatings(look.next.rules):
                raise short
            for name in broke:
                self.leave(name)
        return f"{listed(broke)} cannot pay the ante, and must leave the table."

    def undo(self) -> str:
        """Take back the last line, by a new event."""
        store = self._store
        with store.writing():
            if tournament_hands.broke_up(store, table := store.get(TableState, self.number)):
                store.record(table, TableReopened())
            with self._open():
                return dealing.undo(store, table)

    def last_line(self) -> int:
        """The position in the book of this table's last standing event, or of an entry that it
        made; or 0."""
        store = self._store
        with store.reading():
            state = dealing.last_hand(store, store.get(TableState, self.number))
            if not state:
                return 0
            made = tournament_hands.knockouts(store, state) + all_ins.counts_made(store, state)
            line = store.stamp(state, max(state.versions, default=1))
            return max([line, *(store.stamp(Entry(number)) for number in made)]).position

    def opened_at(self) -> int:
        """The position in the book at which this table opened."""
        with self._store.reading():
            return self._store.stamp(TableState(self.number)).position
