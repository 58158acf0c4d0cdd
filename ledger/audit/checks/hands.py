"""One hand played again by the rules, from its own stream and nothing else."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from operator import add
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from games.core.deal import Deal, Payment
from games.core.errors import NewerRules, Refusal
from games.core.events import DealEnded, Event, Move, StacksChanged
from games.core.facts import Fact
from games.core.game import Run
from games.core.hand import Hand, TakenBack
from games.core.lookup import find_game
from games.core.moves import SHARED_MOVES, MisdealCalled, RevokeProved
from games.core.referee import begin, decide, read
from games.core.shuffle_events import SecretsKept
from ledger import accounts
from ledger.audit.checks.handover import handover_due
from ledger.audit.checks.side_pots import side_pot_faults
from ledger.audit.findings import Problem, brief
from ledger.audit.reading import EventRow, Reader, fact_of, unreadable
from ledger.bank.seats import Handover
from ledger.store.errors import Damaged
from ledger.tables.hands import HandOpened, ShortfallCovered

NEVER = 2**62


class CheckedHand(Struct):
    """What is wrong within a hand, and what the rest of the book must agree with, by position."""

    problems: list[Problem] = []
    last: int = 0
    # From this event on, the hand could not be judged.
    until: int = NEVER
    # Whether an export rightly leaves out its secrets, and whether that is for its folded cards.
    withheld: bool = False
    private: bool = False
    abandoned: bool = False
    # The transfers that an event calls for; None where the event is itself wrong.
    transfers: dict[int, list[tuple[str, str, int]] | None] = {}
    # For each of those events, how many stood before it.
    steps: dict[int, int] = {}
    # The stacks that a line was decided with.
    stacks: dict[int, tuple[int, ...]] = {}
    # For a misdeal or an undo, the first step that it cancels.
    cancels: dict[int, int] = {}
    # For an undo, the position of the line that it takes back, and whether that moved chips.
    undone: dict[int, tuple[int, bool]] = {}
    # What each seat has won in the end. It is empty if the hand was taken back whole.
    net: tuple[int, ...] = ()
    # What the hand leaves its table whenever it is over, and whether it was taken back whole.
    overs: dict[int, tuple[Handover, bool]] = {}


class _Stop(Exception):
    """The rest of the hand rests on something wrong, so judging it would only make noise."""


def check_hand(reader: Reader, number: int) -> CheckedHand:
    checked = CheckedHand()
    try:
        rows = list(reader.stream("hand", number))
    except (Damaged, TypeError):
        message = f"Hand {number} cannot be fetched whole, so it was not judged."
        return CheckedHand([Problem(None, message)], until=0)
    checked.last = max([0, *(row.position for row in rows)])
    if reader.withheld and any(row.position in reader.withheld for row in rows):
        checked.private = _is_private(reader, rows)
        checked.withheld = checked.private or not _ended(rows)
    if checked.withheld:
        checked.until = 0
    else:
        _HandCheck(reader, number, rows, checked).run()
    return checked


def _is_private(reader: Reader, rows: list[EventRow]) -> bool:
    """Whether the hand's game keeps folded cards, and its night is not known to have closed."""
    if not isinstance(opened := fact_of(rows[0]), HandOpened):
        return False
    try:
        private = find_game(opened.opening.game).keeps_folded_cards
    except Refusal:
        private = True
    return private and not reader.has_closed(opened.night)


def _ended(rows: list[EventRow]) -> bool:
    """An undo can put a hand back in play, and then its cards are secret again."""
    turns = (row.topic for row in reversed(rows) if row.topic in (DealEnded.topic, TakenBack.topic))
    return next(turns, None) == DealEnded.topic


class _HandCheck:
    def __init__(
        self, reader: Reader, number: int, rows: list[EventRow], checked: CheckedHand
    ) -> None:
        self.reader, self.stream = reader, rows
        self.number = number
        self.checked = checked
        self.rows: list[EventRow] = []
        self.facts: list[Fact] = []
        self.at = 0
        # The position of each event that stands.
        self.positions: list[int] = []
        for version, row in enumerate(rows, 1):
            fact = fact_of(row)
            if row.position in reader.withheld:
                message = f"Hand {number}: expected this to be published by now, found it withheld."
                checked.problems.append(Problem(row.position, message))
            elif fact is None:
                checked.problems.append(Problem(row.position, unreadable(row)))
            if fact is None or row.version != version:
                checked.until = min(checked.until, row.position)
            if fact is not None and checked.until == NEVER and type(fact) is not ShortfallCovered:
                self.rows.append(row)
                self.facts.append(fact)

    @cached_property
    def public(self) -> bool:
        """Whether a fault may be told with its cards."""
        return _ended(self.stream) and not _is_private(self.reader, self.stream)

    def run(self) -> None:
        if not self.rows:
            self.checked.until = 0
            return
        try:
            self._begin()
            while self.at < len(self.rows):
                self._line()
        except _Stop:
            pass
        except Exception as error:
            # A forged event can break the rules code in any way at all.
            cause = f" {brief(error)}" if self.public and isinstance(error, Refusal) else ""
            found = self._show(self.facts[self._place()])
            self._fault(f"expected what the rules allow, found {found}.{cause}")
        else:
            ended = self.hand.deal.ended
            self.checked.abandoned = bool(
                self.hand.deal.dealt and ended and ended.outcome == "misdeal"
            )
            if self.hand.events or not self.hand.taken_back:
                self.checked.net = self.hand.deals[-1].net
            return
        self.checked.until = min(self.checked.until, self.rows[self._place()].position)

    def _place(self) -> int:
        return min(self.at, len(self.rows) - 1)

    def _fault(self, message: str) -> None:
        position = self.rows[self._place()].position
        self.checked.problems.append(Problem(position, f"Hand {self.number}: {message}"))

    def _stop(self, message: str) -> _Stop:
        if not self.checked.problems:
            self._fault(message)
        return _Stop()

    def _show(self, fact: Fact, harmless: bool = False) -> str:
        if self.public or harmless:
            return f"{fact.topic} {brief(msgspec.json.encode(fact).decode())}"
        why = "until the night closes" if _ended(self.stream) else "while the hand is in play"
        return f"{fact.topic} (not shown {why})"

    def _begin(self) -> None:
        opened = self.facts[0]
        if not isinstance(opened, HandOpened):
            raise self._stop(f"expected {HandOpened.topic}, found {self._show(opened)}.")
        opening, game = opened.opening, find_game(opened.opening.game)
        try:
            self.opened, self.hand = opened, Hand(opening)
        except NewerRules as newer:
            raise self._stop(
                f"expected rules that this casekeeper knows, found {brief(newer.what)}. "
                "Upgrade casekeeper to judge it."
            ) from None
        self.moves = {*game.moves, *SHARED_MOVES}
        # The pot goes last, where its seat of -1 finds it.
        self.accounts = [
            *(accounts.stack(player) for player in opened.players),
            accounts.pot(opened.table),
        ]
        secrets = None
        if opening.cards == "dealt":
            self.at = 2
            kept = self.facts[2] if len(self.facts) > 2 else None
            if not isinstance(kept, SecretsKept):
                if self.checked.until != NEVER:
                    raise _Stop
                raise self._stop("expected the shuffle's secrets, found none.")
            secrets = kept.secrets
            self._check_secrets(kept)
        run = begin(opening, secrets)
        self.at = 1
        self._follow(run, self.rows[0].transaction)

    def _check_secrets(self, kept: SecretsKept) -> None:
        given = [pledge for pledge in kept.secrets.pledges if pledge.secret]
        if any(len(secret) != 64 for secret in (kept.secrets.host, *(p.secret for p in given))):
            raise self._stop("expected secrets of 32 bytes, found one of another size.")
        for pledge in given:
            if (found := sha256(bytes.fromhex(pledge.secret)).hexdigest()) != pledge.commitment:
                raise self._stop(
                    f"expected seat {pledge.seat}'s secret to have the pledged hash "
                    f"{brief(pledge.commitment)}, found {found}."
                )

    def _line(self) -> None:
        row, fact, hand = self.rows[self.at], self.facts[self.at], self.hand
        deal = hand.deals[-1]
        if hand.taken_back and not hand.events:
            raise self._stop(f"expected nothing once it was taken back, found {self._show(fact)}.")
        if isinstance(fact, TakenBack):
            if fact.keep != (keep := hand.take_back().keep):
                raise self._stop(f"expected an undo to keep {keep} events, found {fact.keep}.")
            self.checked.cancels[row.position] = keep
            self.checked.undone[row.position] = (
                self.positions[keep],
                hand.deals[keep].net != deal.net,
            )
            del self.positions[keep:]
            self._expect(row, len(hand.events), hand.add(fact))
            self.at += 1
            self._note_if_over()
        elif isinstance(fact, StacksChanged) and not (deal.ended or self.opened.tournament):
            if not self._goes_on(self.at) and self.checked.until == NEVER:
                raise self._stop("expected a line of play with this change of stacks, found none.")
            hand.add(fact)
            self.positions.append(row.position)
            self.checked.stacks[row.position] = fact.stacks
            self.at += 1
        else:
            # Straight after the last line of play, nothing can have changed the stacks.
            last = self.rows[self.at - 1]
            if last.position + 1 != row.position or last.topic == TakenBack.topic:
                self.checked.stacks[row.position] = tuple(map(add, deal.brought or (), deal.net))
            move = self._move(deal)
            if isinstance(move, MisdealCalled):
                self.checked.cancels[row.position] = 0
            self._follow(decide(deal, move) if deal.dealt else self._real(move), row.transaction)

    def _move(self, deal: Deal[Any]) -> Move:
        """The move that the next events answer. What it implies may be recorded before it."""
        move = first = self.facts[at := self.at]
        if isinstance(first, RevokeProved):
            return replace(read(deal.game, deal.names, first.said), seat=first.seat)
        while not isinstance(move, Move) and self._goes_on(at):
            move = self.facts[at := at + 1]
        if (
            isinstance(move, Move)
            and type(move) in self.moves
            and (move.by_table or 0 <= move.seat < len(deal.net))
        ):
            return move
        raise self._stop(f"expected a player's move, found {self._show(first)}.")

    def _goes_on(self, at: int) -> bool:
        """Whether the hand's next row is in the same transaction as this one."""
        return (
            at + 1 < len(self.rows) and self.rows[at + 1].transaction == self.rows[at].transaction
        )

    def _real(self, move: Move) -> Run[Any]:
        """With real cards, a move may first have to wait for a revoke to be put to the table."""
        ahead, run = self.hand.copy(), Run(self.hand.deal)
        for event in self.hand.decide(move):
            ahead.add(event)
            run.events.append(event)
            run.deals.append(ahead.deal)
        return run

    def _follow(self, run: Run[Any], transaction: int) -> None:
        """Step over the events that the rules give."""
        hand, rows, facts = self.hand, self.rows, self.facts
        if not run.events:
            if self.at > 1:
                raise self._stop(f"expected no event, found {self._show(facts[self.at])}.")
            return
        if run.deals[-1].ended and hand.deal.game.stakes.fixed:
            for fault in side_pot_faults(hand.deal, run):
                self._fault(fault)
        before = hand.deals[-1]
        for step, event in enumerate(run.events):
            if (at := self.at) == len(rows) or (row := rows[at]).transaction != transaction:
                if at == len(rows) and self.checked.until != NEVER:
                    raise _Stop
                self.at -= 1
                raise self._stop(f"expected {self._due(event)} after this, found nothing.")
            after = run.deals[step]
            if facts[at] != event:
                self._differ(event, facts[at], before)
            elif after.net is not before.net:
                self._expect(row, len(hand.events) + step, event.payments(before))
            self.positions.append(row.position)
            self.at, before = at + 1, after
        hand.events += run.events
        hand.deals += run.deals
        if before.ended:
            self._note_if_over()

    def _due(self, event: Event) -> str:
        # Even the kind of event that a live hand's cards call for could give them away.
        return self._show(event) if self.public else "what the rules give"

    def _differ(self, event: Event, found: Fact, deal: Deal[Any]) -> None:
        if isinstance(event, RevokeProved):
            if isinstance(found, RevokeProved) and found.steps == event.steps:
                return
            reason = f" {event.reason}" if self.public else ""
            raise self._stop(
                f"expected a revoke to be put to the table, found {self._show(found)}.{reason}"
            )
        if type(found) is not type(event) or not event.payments(deal) or event.shifts(deal):
            raise self._stop(f"expected {self._due(event)}, found {self._show(found)}.")
        self._fault(f"expected {self._show(event, True)}, found {self._show(found, True)}.")
        self.checked.transfers[self.rows[self.at].position] = None

    def _expect(self, row: EventRow, step: int, payments: Sequence[Payment]) -> None:
        self.checked.steps[row.position] = step
        ends = self.accounts
        self.checked.transfers[row.position] = [
            (ends[payer], ends[payee], chips) for payer, payee, chips, _ in payments if chips
        ]

    def _note_if_over(self) -> None:
        deal, opened = self.hand.deals[-1], self.opened
        if deal.ended:
            self.checked.overs[self.rows[self.at - 1].position] = handover_due(opened, deal), False
        elif self.hand.taken_back and not self.hand.events:
            self.checked.overs[self.rows[self.at - 1].position] = opened.handover, True
