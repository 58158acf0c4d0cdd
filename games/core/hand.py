"""One hand from its first event on: what stands, what a line adds, and what each seat is told."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.core.cards import UNKNOWN
from games.core.deal import NOBODY, Deal, Opening, Payment
from games.core.errors import Refusal
from games.core.events import AntePaid, Event, Move, evolve
from games.core.hindsight import hands_known, offences, proof
from games.core.moves import RevokeExcused, RevokeProved
from games.core.referee import blank, decide, read, seated


class TakenBack(Event, frozen=True):
    """Only the first `keep` of the hand's standing events stand from now on."""

    topic = "deal.taken-back/1"
    keep: int
    line: str


class Step(NamedTuple):
    """One line of play and what followed: the move, what is told of it, and the deal after."""

    move: Move | None
    told: tuple[str, ...]
    deal: Deal[Any]


class Hand:
    """The events of one deal that have not been taken back, and the deal after each."""

    def __init__(self, opening: Opening) -> None:
        self.events: list[Event] = []
        # The deal before each standing event, and last the deal as it is.
        self.deals: list[Deal[Any]] = [blank(opening)]
        self.opening = self.deal.opening
        self.taken_back: list[TakenBack] = []

    @classmethod
    def of(cls, opening: Opening, events: Iterable[Event]) -> "Hand":
        hand = cls(opening)
        for event in events:
            hand.add(event)
        return hand

    @property
    def deal(self) -> Deal[Any]:
        return self.deals[-1]

    def copy(self) -> "Hand":
        """A hand that later events in this one leave alone."""
        other = copy(self)
        other.events, other.deals = self.events[:], self.deals[:]
        other.taken_back = self.taken_back[:]
        return other

    def add(self, event: Event) -> Sequence[Payment]:
        """Take in an event without judging it, and say what chips it moves."""
        if isinstance(event, TakenBack):
            undone = zip(self.events[event.keep :], self.deals[event.keep :], strict=False)
            paid = [payment for old, deal in undone for payment in old.payments(deal)]
            del self.events[event.keep :], self.deals[event.keep + 1 :]
            self.taken_back.append(event)
            return [
                Payment(p.payee, p.payer, p.chips, f"{p.why} taken back") for p in reversed(paid)
            ]
        payments = event.payments(self.deal)
        self.deals.append(evolve(self.deal, event))
        self.events.append(event)
        return payments

    def read(self, line: str, speaker: int = NOBODY) -> Move:
        """The move that a line asks for. A line with no name may be taken as the speaker's."""
        deal = self.deal
        move = read(deal.game, deal.names, line)
        if deal.dealt and move.draws and set(getattr(move, "cards", ())) - {UNKNOWN}:
            raise Refusal(f"The program deals the cards here, so just say `{move.verb}`.")
        return seated(deal, move, speaker)

    def decide(self, move: Move) -> list[Event]:
        """The events that a move leads to. One that proves a revoke waits for the table."""
        deal = self.deal
        run = decide(deal, move)
        if isinstance(move, RevokeExcused) and deal.dispute:
            waiting = replace(
                read(deal.game, deal.names, deal.dispute.said), seat=deal.dispute.seat
            )
            return run.events + decide(run.deal, waiting).events
        if not deal.dealt and (dispute := self.dispute(move, run.events, run.deal)):
            return [dispute]
        return run.events

    def dispute(self, move: Move, events: list[Event], after: Deal[Any]) -> RevokeProved | None:
        """The earlier lines that this move's cards show to have broken a rule, if any."""
        if not after.game.has_hindsight or after.known == self.deal.known:
            return None
        heard = {s for event in self.events if isinstance(event, RevokeProved) for s in event.steps}
        story, hands = self.events + events, hands_known(after)
        steps = [step for step, _ in offences(self.opening, story, hands) if step not in heard]
        if not steps:
            return None
        reason = proof(self.opening, story, hands, steps[0])
        return RevokeProved(move.seat, move.line(after.names, named=False), tuple(steps), reason)

    def take_back(self) -> TakenBack:
        """The event that undoes the last line. Undoing the first undoes the whole deal."""
        backwards = ((s, self.events[s]) for s in reversed(range(len(self.events))))
        lines = list(
            islice(((s, e) for s, e in backwards if isinstance(e, Move | RevokeProved)), 2)
        )
        if not lines:
            raise Refusal("No move has been made in this deal. `misdeal` voids it.")
        step, last = lines[0]
        since = zip(self.events[step:], self.deals[step:], strict=False)
        if self.deal.dealt and (self.deal.ended or any(e.shifts(deal) for e, deal in since)):
            raise Refusal(
                "The program dealt these cards, so nothing is taken back once it has shown one. "
                + ("A `ruling` can put it right." if self.deal.ended else "`misdeal` voids it all.")
            )
        if self.deal.game.keeps_folded_cards and last.hidden(self.deals[step]):
            last = last.masked()  # type: ignore[assignment]
        line = last.line(self.deal.names) if isinstance(last, Move) else last.said
        return TakenBack(step if len(lines) > 1 or self.deal.dealt else 0, line)

    def computer_move(self, bots: Collection[int], luck: Random, quick: bool) -> Move | None:
        """A move that one of these seats wants to make now, chosen from its own view alone."""
        deal = self.deal
        if deal.ended:
            return None
        actors = deal.game.actors(deal)
        for seat in deal.seats:
            if seat in bots and seat in actors:
                move = deal.game.choose(deal.view(seat), seat, luck, quick)
                # With people at the table, the table's lines wait for them.
                if move and not (move.by_table and len(bots) < len(deal.names)):
                    return move
        return None

    def told(self, step: int, viewer: int | None) -> str:
        """What a seat, or NOBODY, is told of one event. None is told everything."""
        event, deal = self.events[step], self.deals[step]
        if isinstance(event, AntePaid):
            return self._antes(step, event)
        if viewer is None:
            return event.tell(deal)
        return (event.masked() if event.hidden(deal, viewer) else event).tell(deal.view(viewer))

    def _antes(self, step: int, ante: AntePaid) -> str:
        """A round of equal antes is told in one sentence, at the last of them."""

        def alike(place: int) -> bool:
            other = self.events[place] if 0 <= place < len(self.events) else None
            return isinstance(other, AntePaid) and other.chips == ante.chips

        first = step
        while alike(first - 1):
            first -= 1
        before = (each for each in self.events[first:step] if isinstance(each, AntePaid))
        return "" if alike(step + 1) else ante.tell(self.deals[step], *before)

    def story(self, viewer: int | None, since: int = 0) -> list[str]:
        told = (self.told(step, viewer) for step in range(since, len(self.events)))
        return [sentence for sentence in told if sentence]

    def steps(self, viewer: int | None) -> list[Step]:
        """The hand line by line, starting with the deal itself, as a viewer knew it."""
        starts = [0, *(s for s, event in enumerate(self.events) if isinstance(event, Move))]
        undone: dict[int, list[str]] = {}
        for taken in self.taken_back:
            if 0 < taken.keep <= len(self.events):
                place = bisect_left(starts, taken.keep) - 1
                undone.setdefault(place, []).append(f"Taken back: {taken.line}")
        steps: list[Step] = []
        for start, end in zip(starts, [*starts[1:], len(self.events)], strict=True):
            first, deal = self.events[start] if steps else None, self.deals[end]
            if first and viewer is not None and first.hidden(self.deals[start], viewer):
                first = first.masked()
            told = [self.told(step, viewer) for step in range(start, end)]
            told += undone.get(len(steps), ())
            if not (steps or any(told)):
                told = [f"{deal.names[deal.dealer]} deals."]
            steps.append(
                Step(
                    first if isinstance(first, Move) else None,
                    tuple(filter(None, told)),
                    deal if viewer is None else deal.view(viewer),
                )
            )
        return steps
