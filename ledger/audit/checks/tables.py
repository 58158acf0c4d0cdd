"""How hands fit into the book: what each pays, and leaves to the next."""

from collections import deque
from itertools import repeat

from games.core.facts import Fact
from games.core.moves import SeatLeft
from ledger import accounts
from ledger.audit.checks import openings, tournament_hands
from ledger.audit.checks.hands import CheckedHand
from ledger.audit.findings import brief
from ledger.audit.reading import EventRow, fact_of
from ledger.audit.state.book import AuditState, show
from ledger.audit.workers import Workers
from ledger.bank.entries import CashedOut, ChipsRuled, Counted, HandRuled
from ledger.bank.night_state import ChipsMoved, HandDealt
from ledger.bank.seats import (
    DealerDrawn,
    HandBegun,
    HandEnded,
    Seated,
    TableEnded,
    TableOpened,
    TableReopened,
    TableState,
    Unseated,
    game_kind,
)
from ledger.store.aggregate import stream_name, stream_number
from ledger.tables.hands import HandOpened, ShortfallCovered

_PRIVATE = (
    "The export leaves out the hidden cards of the open night's poker, so those hands were not "
    "judged. Their hashes and accounts were checked. An export made after the closing has them."
)


class OpenHand:
    """A hand whose events have not all gone by."""

    def __init__(self, number: int, opened: HandOpened, checked: CheckedHand) -> None:
        self.number = number
        self.opened = opened
        self.checked = checked
        self.stacks = [accounts.stack(player) for player in opened.players]
        # What unrecorded play has put in, by step and player.
        self.covered: dict[tuple[int, int], int] = {}
        # What a misdeal has returned of that, which its undo may put back.
        self.returned: dict[tuple[int, int], int] = {}
        # Who left while it was in play, by the position of the line that said so.
        self.leavers: dict[int, int] = {}


class TableCheck:
    def __init__(self, state: AuditState, workers: Workers[CheckedHand]) -> None:
        self.state = state
        self.workers = workers
        self.tables = state.open_tables
        # For each open table, the hands that have not been taken back.
        self.standing: dict[int, list[int]] = {}
        self.hands: dict[str, OpenHand] = {}
        # These last for one transaction: the hand that spoke last, the transfers that its event
        # at `cause` still calls for (None if that is not known), and how it ended or was undone.
        self.hand: OpenHand | None = None
        self.due: deque[tuple[str, str, int]] | None = deque()
        self.cause = 0
        self.over: HandEnded | None = None
        self.cancels: int | None = None

    def table_event(self, number: int, event: Fact) -> None:
        state = self.state
        if isinstance(event, TableOpened):
            self.standing[number] = []
            openings.check_table(state, number, event)
            return
        if isinstance(event, TableReopened):
            self.standing.setdefault(number, [])
            return
        table = self.tables[number]
        night = state.night(table.opened.night).number
        match event:
            case DealerDrawn():
                openings.check_draw(state, table.opened, event)
            case HandBegun(hand):
                if table.live:
                    state.fault_in_night(
                        night, f"Expected hand {table.live} to end, found hand {hand}."
                    )
                if hand > table.last:
                    state.arrived(number, event)
                    self.standing[number].append(hand)
                else:
                    self._check_reopening(table, hand)
                    if table.opened.tournament:
                        tournament_hands.check_reopened(state, table, hand)
            case HandEnded():
                due, self.over = self.over, None
                checked = self.hand and self.hand.checked
                in_play = checked and checked.withheld and not checked.private
                lost = checked and checked.until <= state.position and not in_play
                if event != due and not lost:
                    expected = show(due) if due else "the hand to go on"
                    state.fault_in_night(night, f"Expected {expected}, found {show(event)}.")
                if event.taken_back:
                    del self.standing[number][-1:]
                elif table.opened.tournament and event.hand not in state.withheld_hands:
                    tournament_hands.expect_ending(state, event.hand)
            case Seated() if table.live and not self._undo_follows(table.live):
                message = f"Expected only an undo to seat someone in hand {table.live}, found none."
                state.fault_in_night(night, message)
            # An undo may bring a tournament's table back.
            case TableEnded() if not table.opened.tournament:
                del self.standing[number]

    def _undo_follows(self, number: int) -> bool:
        hand, undo = self.hands.get(stream_name("hand", number)), self.state.position + 1
        return bool(hand and (undo in hand.checked.undone or hand.checked.until <= undo))

    def _check_reopening(self, table: TableState, number: int) -> None:
        if not self._undo_follows(number) or self.standing[table.number][-1:] != [number]:
            message = f"Expected only an undo to reopen a table's last hand, found hand {number}."
            self.state.fault_in_night(table.opened.night, message)

    def _check_undo(self, hand: OpenHand, since: int, moves_chips: bool) -> None:
        """A line stays once people have come or gone, or a ruling or a count rests on it."""
        state, players = self.state, hand.opened.players
        night, table = state.night(hand.opened.night), self.tables.get(hand.opened.table)
        state.stale_rulings |= dict.fromkeys(state.rulings.get(hand.number, ()), hand.number)
        hand.leavers = {at: player for at, player in hand.leavers.items() if at < since}
        if table and table.seats != [p for p in players if p not in hand.leavers.values()]:
            state.fault_in_night(
                night.number, "Expected no undo once people have come or gone, found one."
            )
        for history in (state.entry(m) for m in reversed(night.timeline) if isinstance(m, int)):
            if history.position < since:
                return
            entry = history.standing()
            ruled = isinstance(entry, HandRuled | ChipsRuled) and entry.hand == hand.number
            counted = isinstance(entry, Counted | CashedOut) and entry.player in players
            if ruled or (counted and moves_chips and not hand.opened.tournament):
                message = f"Expected no undo once entry {history.number} rests on it, found one."
                state.fault_in_night(night.number, message)

    def hand_event(self, row: EventRow) -> None:
        state, position = self.state, row.position
        hand = self.hands.get(row.stream) or self._open(row)
        if hand and row.topic == ShortfallCovered.topic:
            self._cover(hand, fact_of(row))
            return
        if self.due:
            self._unpaid()
        if hand is not self.hand or (hand and position in hand.checked.stacks):
            self._turn_to(hand)
            if hand and row.version > 1:
                self._check_in_play(hand)
        self.cause = position
        if hand and row.topic == SeatLeft.topic:
            self._seat_left(hand, fact_of(row))
        if not hand or position >= hand.checked.until:
            self.due = None
            if hand and not hand.checked.withheld:
                state.blind.setdefault(hand.opened.night, position)
            return
        checked = hand.checked
        # A tournament's chips are booked when the hand ends, and never in the night.
        transfers = () if hand.opened.tournament else checked.transfers.get(position, ())
        if transfers is None:
            self.due = None
            state.blind.setdefault(hand.opened.night, position)
        elif transfers or self.due is None:
            self.due = deque(transfers)
        if position in checked.stacks:
            self._check_stacks(hand, checked.stacks[position])
        if position in checked.cancels:
            self.cancels = checked.cancels[position]
            if position in checked.undone:
                self._check_undo(hand, *checked.undone[position])
        if position in checked.overs:
            self.over = HandEnded(hand.number, *checked.overs[position]).versioned()

    def _seat_left(self, hand: OpenHand, left: Fact | None) -> None:
        players = hand.opened.players
        if isinstance(left, SeatLeft) and 0 <= left.seat < len(players):
            hand.leavers[self.state.position] = players[left.seat]
            self.state.expect(hand.opened.table, Unseated(players[left.seat]))

    def _open(self, row: EventRow) -> OpenHand | None:
        state, number, opened = self.state, stream_number(row.stream), fact_of(row)
        if row.version != 1:
            return None
        checked = self.workers.result(number)
        for problem in checked.problems:
            state.audit.report(problem.event or row.position, problem.message)
        state.audit.hands += 1
        state.audit.abandoned += checked.abandoned
        if checked.withheld:
            state.withheld_hands.add(number)
        if checked.private:
            state.audit.notes += [_PRIVATE] * (_PRIVATE not in state.audit.notes)
        elif checked.withheld:
            state.audit.notes.append(
                f"Hand {number} is in play and the export leaves out its secrets, so it was not "
                "judged. Its hashes and accounts were checked."
            )
        if not isinstance(opened, HandOpened):
            state.lossy = True
            return None
        hand = self.hands[row.stream] = OpenHand(number, opened, checked)
        figures = state.totals[opened.night]
        for player, net in zip(
            opened.players, () if opened.tournament else checked.net, strict=False
        ):
            figures.score(player, game_kind(opened.opening.game, opened.opening.called), 1, net)
        state.expect(opened.table, HandBegun(number))
        real = opened.opening.real_chips
        state.expect(opened.night, HandDealt(number, opened.players, real))
        if table := self.tables.get(opened.table):
            state.audit.seeded += table.opened.seeded
            openings.check_deal(state, number, opened, table)
        else:
            state.fault_unless_lost(
                f"Hand {number}: expected an open table, found table {opened.table}."
            )
        return hand

    def _check_in_play(self, hand: OpenHand) -> None:
        table = self.tables.get(hand.opened.table)
        if not table or table.live != hand.number:
            message = f"Expected hand {hand.number} to be in play at its table, found it over."
            self.state.fault_in_night(hand.opened.night, message)

    def _check_stacks(self, hand: OpenHand, heard: tuple[int, ...]) -> None:
        night = self.state.night(hand.opened.night)
        stacks = tuple(map(night.chips.get, hand.stacks, repeat(0)))
        if stacks != heard and not hand.opened.tournament:
            self.state.fault_in_night(
                night.number,
                f"Hand {hand.number}: expected the stacks {stacks}, found {brief(heard)}.",
            )

    def _cover(self, hand: OpenHand, cover: Fact | None) -> None:
        """Unrecorded play makes up exactly what a payment lacks, and has it back on an undo."""
        state, night = self.state, self.state.night(hand.opened.night)
        if self.due is None or not isinstance(cover, ShortfallCovered):
            self.due = None
            return
        stack, key = accounts.stack(cover.player), (cover.step, cover.player)
        held, due = night.chips.get(stack, 0), 0
        if self.cancels is not None and cover.step < self.cancels:
            # Corrections may have made some of it needless.
            due = max(0, min(cover.chips, hand.returned.pop(key, 0)))
        elif self.due:
            payer, _, chips = self.due[0]
            if payer == stack and (hand.opened.opening.real_chips or self.cancels is not None):
                due = max(0, chips - held)
            if cover.step != (step := hand.checked.steps.get(self.cause)):
                message = f"Hand {hand.number}: expected step {step}, found step {cover.step}."
                state.fault_in_night(night.number, message)
        elif self.cancels is not None:
            due = -min(hand.covered.get(key, 0), held)
            if not self.cancels:
                hand.returned[key] = -due
        if cover.chips != due or hand is not self.hand:
            state.fault_in_night(
                night.number,
                f"Hand {hand.number}: expected unrecorded play to give {state.name(stack)} "
                f"{due}, found {cover.chips}.",
            )
        hand.covered[key] = hand.covered.get(key, 0) + cover.chips
        ends = (accounts.UNRECORDED, stack) if cover.chips > 0 else (stack, accounts.UNRECORDED)
        self.due.appendleft((*ends, abs(cover.chips)))

    def chips_moved(self, night: int, moved: ChipsMoved) -> None:
        hand = self.hand
        if self.due is None:
            return
        due = self.due.popleft() if self.due else None
        ours = hand and hand.number == moved.hand and hand.opened.night == night
        if not ours or due != (moved.source, moved.target, moved.chips):
            expected = f"{self._say(*due)} for event {self.cause}" if due else "no transfer"
            found = self._say(moved.source, moved.target, moved.chips)
            self.state.fault(f"Hand {moved.hand}: expected {expected}, found {found}.")

    def _say(self, source: str, target: str, chips: int) -> str:
        return f"{chips} from {self.state.name(source)} to {self.state.name(target)}"

    def _unpaid(self) -> None:
        while self.due:
            due = self._say(*self.due.popleft())
            self.state.fault(f"Expected a transfer of {due}, found none.", self.cause)

    def _turn_to(self, other: OpenHand | None) -> None:
        """One line of play is over."""
        state, hand = self.state, self.hand
        if hand and self.over:
            message = f"Expected {show(self.over)} with this event, found none."
            state.fault_in_night(hand.opened.night, message, self.cause)
        if hand and hand is not other and hand.checked.last <= state.position:
            self.hands.pop(stream_name("hand", hand.number), None)
        self.hand = other
        self.over = self.cancels = None

    def end(self) -> None:
        if self.due:
            self._unpaid()
        self._turn_to(None)
        if self.due is None:
            self.due = deque()
