"""How hands fit into the book: what each opens with, pays and leaves to the next."""

from collections import deque
from itertools import repeat

from msgspec.structs import asdict, replace

from games.core.facts import Fact
from games.core.house import standard_rules, stored_rules
from games.core.lookup import find_game
from games.core.shuffle import draw_for_deal
from ledger.audit.context import Inquiry, show
from ledger.audit.evening import Evening
from ledger.audit.findings import brief
from ledger.audit.hands import Verdict
from ledger.audit.reading import fact_of
from ledger.audit.workers import Judges
from ledger.bank.entries import CashedOut, ChipsRuled, Counted, HandRuled
from ledger.bank.night_state import ChipsMoved, HandDealt, TableSet
from ledger.bank.seats import (
    DealerDrawn,
    HandBegun,
    HandOver,
    Handover,
    TableEnded,
    TableOpened,
    TableState,
)
from ledger.store.aggregate import stream_name, stream_number
from ledger.store.chain import Row
from ledger.tables.hands import HandOpened, ShortfallCovered


class Watched:
    """A hand whose events have not all gone by."""

    def __init__(self, number: int, opened: HandOpened, verdict: Verdict) -> None:
        self.number = number
        self.opened = opened
        self.verdict = verdict
        self.stacks = [f"stack:{player}" for player in opened.players]
        # What unrecorded play has put in, by step and player.
        self.covered: dict[tuple[int, int], int] = {}


class Tables:
    def __init__(self, inquiry: Inquiry, judges: Judges) -> None:
        self.inquiry = inquiry
        self.judges = judges
        self.tables = inquiry.open_tables
        # For each open table, the hands that have not been taken back.
        self.standing: dict[int, list[int]] = {}
        self.hands: dict[str, Watched] = {}
        # These last for one transaction: the hand that spoke last, the transfers that its event
        # at `cause` still calls for (None if that is not known), and how it ended or was undone.
        self.hand: Watched | None = None
        self.due: deque[tuple[str, str, int]] | None = deque()
        self.cause = 0
        self.over: HandOver | None = None
        self.cancels: int | None = None

    def table_event(self, number: int, event: Fact) -> None:
        inquiry = self.inquiry
        if isinstance(event, TableOpened):
            self.standing[number] = []
            self._check_opening(number, event)
            return
        table = self.tables[number]
        night = inquiry.night(table.opened.night).number
        match event:
            case DealerDrawn():
                self._check_draw(table.opened, event)
            case HandBegun(hand):
                if table.live:
                    inquiry.doubt(night, f"Expected hand {table.live} to end, found hand {hand}.")
                if hand > table.last:
                    inquiry.arrived(number, event)
                    self.standing[number].append(hand)
                else:
                    self._check_reopening(table, hand)
            case HandOver():
                due, self.over = self.over, None
                verdict = self.hand and self.hand.verdict
                lost = verdict and verdict.until <= inquiry.position and not verdict.withheld
                if event != due and not lost:
                    expected = show(due) if due else "the hand to go on"
                    inquiry.doubt(night, f"Expected {expected}, found {show(event)}.")
                if event.taken_back:
                    del self.standing[number][-1:]
            case TableEnded():
                del self.standing[number]

    def _check_reopening(self, table: TableState, number: int) -> None:
        hand, undo = self.hands.get(stream_name("hand", number)), self.inquiry.position + 1
        undone = hand and (undo in hand.verdict.undone or hand.verdict.until <= undo)
        if not undone or self.standing[table.number][-1:] != [number]:
            message = f"Expected only an undo to reopen a table's last hand, found hand {number}."
            self.inquiry.doubt(table.opened.night, message)

    def _check_undo(self, hand: Watched, since: int, moves_chips: bool) -> None:
        """A line stays once people have come or gone, or a ruling or a count rests on it."""
        inquiry, players = self.inquiry, hand.opened.players
        night, table = inquiry.night(hand.opened.night), self.tables.get(hand.opened.table)
        if table and tuple(table.seats) != players:
            inquiry.doubt(
                night.number, "Expected no undo once people have come or gone, found one."
            )
        for line in (inquiry.line(m) for m in reversed(night.timeline) if isinstance(m, int)):
            if line.position < since:
                return
            entry = line.standing()
            ruled = isinstance(entry, HandRuled | ChipsRuled) and entry.hand == hand.number
            counted = isinstance(entry, Counted | CashedOut) and entry.player in players
            if ruled or (counted and moves_chips):
                message = f"Expected no undo once entry {line.number} rests on it, found one."
                inquiry.doubt(night.number, message)

    def _check_opening(self, number: int, opened: TableOpened) -> None:
        inquiry, game = self.inquiry, find_game(opened.game)
        inquiry.await_fact(opened.night, TableSet(number))
        pot = inquiry.night(opened.night).chips.get(f"pot:{number}", 0)
        rules = stored_rules(game.house_rules, opened.rules)
        due = replace(opened.standing, antes=game.first_antes(rules, pot), scores={})
        if due != opened.standing:
            inquiry.doubt(opened.night, f"Expected a table to open at {due}, found {show(opened)}.")

    def _check_draw(self, opened: TableOpened, drawn: DealerDrawn) -> None:
        game, seats = find_game(opened.game), len(opened.players)
        key = bytes.fromhex(drawn.secret)
        seat, draws = draw_for_deal(game.pack(seats), seats, key, game.draw_worth)
        due, found = (opened.players[seat], draws), (opened.standing.dealer, drawn.draws)
        if due != found:
            self.inquiry.fault(
                f"The draw for dealer: expected player {due[0]} by {draws}, found player "
                f"{found[0]} by {brief(found[1])}."
            )

    def hand_event(self, row: Row) -> None:
        inquiry, position = self.inquiry, row.position
        hand = self.hands.get(row.stream) or self._open(row)
        if hand and row.topic == ShortfallCovered.topic:
            self._cover(hand, fact_of(row))
            return
        if self.due:
            self._unpaid()
        if hand is not self.hand or (hand and position in hand.verdict.stacks):
            self._turn_to(hand)
            if hand and row.version > 1:
                self._check_in_play(hand)
        self.cause = position
        if not hand or position >= hand.verdict.until:
            self.due = None
            if hand and not hand.verdict.withheld:
                inquiry.blind.setdefault(hand.opened.night, position)
            return
        verdict = hand.verdict
        transfers = verdict.transfers.get(position, ())
        if transfers is None:
            self.due = None
            inquiry.blind.setdefault(hand.opened.night, position)
        elif transfers or self.due is None:
            self.due = deque(transfers)
        if position in verdict.stacks:
            self._check_stacks(hand, verdict.stacks[position])
        if position in verdict.cancels:
            self.cancels = verdict.cancels[position]
            if position in verdict.undone:
                self._check_undo(hand, *verdict.undone[position])
        if position in verdict.overs:
            self.over = HandOver(hand.number, *verdict.overs[position])

    def _open(self, row: Row) -> Watched | None:
        inquiry, number, opened = self.inquiry, stream_number(row.stream), fact_of(row)
        if row.version != 1:
            return None
        verdict = self.judges.verdict(number)
        for problem in verdict.problems:
            inquiry.audit.report(problem.event or row.position, problem.message)
        inquiry.audit.hands += 1
        inquiry.audit.abandoned += verdict.abandoned
        if verdict.withheld:
            inquiry.audit.notes.append(
                f"Hand {number} is in play and the export leaves out its secrets, so it was not "
                "judged. Its hashes and accounts were checked."
            )
        if not isinstance(opened, HandOpened):
            inquiry.lossy = True
            return None
        hand = self.hands[row.stream] = Watched(number, opened, verdict)
        figures = inquiry.figures[opened.night]
        for player, net in zip(opened.players, verdict.net, strict=False):
            figures.score(player, opened.opening.game, 1, net)
        inquiry.await_fact(opened.table, HandBegun(number))
        real = opened.opening.cards == "real"
        inquiry.await_fact(opened.night, HandDealt(number, opened.players, real))
        if table := self.tables.get(opened.table):
            inquiry.audit.seeded += table.opened.seeded
            self._check_deal(hand, table, inquiry.night(table.opened.night))
        else:
            inquiry.puzzle(f"Hand {number}: expected an open table, found table {opened.table}.")
        return hand

    def _check_deal(self, hand: Watched, table: TableState, night: Evening) -> None:
        game, players, standing = find_game(table.opened.game), table.seats, table.next_standing()
        if game.antes_once and standing.antes == "none":
            regulars = standing.scores.keys()
            if regulars != set(players) if game.has_partners else not regulars >= set(players):
                standing = Handover(standing.dealer, "all", {}, standing.stakes)
        due = {
            "night": night.number,
            "players": tuple(players),
            "names": tuple(map(self.inquiry.club.name, players)),
            "previous": table.last,
            "game": game.name,
            "rules": table.rules(game.house_rules),
            "cards": "real" if table.opened.real else "dealt",
            "stacks": tuple(night.chips.get(f"stack:{player}", 0) for player in players),
            "pot": night.chips.get(f"pot:{table.number}", 0),
            "dealer": players.index(standing.dealer),
            "scores": tuple(standing.scores.get(player, 0) for player in players),
            "antes": standing.antes,
            "standing": standing,
        }
        found = asdict(hand.opened) | asdict(hand.opened.opening)
        found["rules"] = standard_rules(game.house_rules, 1) | found["rules"]
        if wrong := [key for key in due if due[key] != found[key]]:
            both = (f"{key} {due[key]}, found {brief(found[key])}" for key in wrong)
            message = f"Hand {hand.number} opens wrongly: expected {'; expected '.join(both)}."
            self.inquiry.doubt(night.number, message)

    def _check_in_play(self, hand: Watched) -> None:
        table = self.tables.get(hand.opened.table)
        if not table or table.live != hand.number:
            message = f"Expected hand {hand.number} to be in play at its table, found it over."
            self.inquiry.doubt(hand.opened.night, message)

    def _check_stacks(self, hand: Watched, heard: tuple[int, ...]) -> None:
        night = self.inquiry.night(hand.opened.night)
        stacks = tuple(map(night.chips.get, hand.stacks, repeat(0)))
        if stacks != heard:
            self.inquiry.doubt(
                night.number,
                f"Hand {hand.number}: expected the stacks {stacks}, found {brief(heard)}.",
            )

    def _cover(self, hand: Watched, cover: Fact | None) -> None:
        """Unrecorded play makes up exactly what a payment lacks, and has it back on an undo."""
        inquiry, night = self.inquiry, self.inquiry.night(hand.opened.night)
        if self.due is None or not isinstance(cover, ShortfallCovered):
            self.due = None
            return
        stack, key = f"stack:{cover.player}", (cover.step, cover.player)
        held, due = night.chips.get(stack, 0), 0
        if self.due:
            payer, _, chips = self.due[0]
            if payer == stack and (hand.opened.opening.cards == "real" or self.cancels is not None):
                due = max(0, chips - held)
        elif self.cancels is not None and cover.step >= self.cancels:
            due = -min(hand.covered.get(key, 0), held)
        if cover.chips != due or hand is not self.hand:
            inquiry.doubt(
                night.number,
                f"Hand {hand.number}: expected unrecorded play to give {inquiry.name(stack)} "
                f"{due}, found {cover.chips}.",
            )
        hand.covered[key] = hand.covered.get(key, 0) + cover.chips
        ends = ("unrecorded", stack) if cover.chips > 0 else (stack, "unrecorded")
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
            self.inquiry.fault(f"Hand {moved.hand}: expected {expected}, found {found}.")

    def _say(self, source: str, target: str, chips: int) -> str:
        return f"{chips} from {self.inquiry.name(source)} to {self.inquiry.name(target)}"

    def _unpaid(self) -> None:
        while self.due:
            due = self._say(*self.due.popleft())
            self.inquiry.fault(f"Expected a transfer of {due}, found none.", self.cause)

    def _turn_to(self, other: Watched | None) -> None:
        """One line of play is over."""
        inquiry, hand = self.inquiry, self.hand
        if hand and self.over:
            message = f"Expected {show(self.over)} with this event, found none."
            inquiry.doubt(hand.opened.night, message, self.cause)
        if hand and hand is not other and hand.verdict.last <= inquiry.position:
            self.hands.pop(stream_name("hand", hand.number), None)
        self.hand = other
        self.over = self.cancels = None

    def end(self) -> None:
        if self.due:
            self._unpaid()
        self._turn_to(None)
        if self.due is None:
            self.due = deque()
