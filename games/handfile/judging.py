"""The verdict on a hand file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal

from msgspec import Struct

from games.core.cards import UNKNOWN, Cards, show
from games.core.deal import NOBODY, Deal, Opening, Shift, without
from games.core.errors import Refusal, Unreadable
from games.core.events import Event, Move, evolve
from games.core.hand import Hand
from games.core.hindsight import doubt, hands_known, offences, proof
from games.core.moves import HandShown
from games.core.referee import begin, check_hand, decide, next_opening, seated
from games.core.tricks import CardPlayed
from games.handfile.reading import BadLine, Line, at_line, decode, read_file


class Verdict(Struct):
    verdict: Literal["legal", "illegal", "unverifiable", "unreadable"] = "legal"
    line: int | None = None
    reason: str | None = None
    chips: dict[str, int] = {}
    pot: int = 0
    scores: dict[str, int] = {}
    winners: list[str] = []


def judge(file: bytes | str, version: int | None = None, keep: list[Hand] | None = None) -> Verdict:
    """Referee a hand file. After an illegal line the figures are those at which play stopped.

    A file that states no version of the game's rules gets `version`, or else the latest. Each deal
    that is played is added to `keep`.
    """
    try:
        with at_line(None):
            text = decode(file.encode(errors="replace") if isinstance(file, str) else file)
        opening, lines = read_file(text, version)
    except BadLine as bad:
        return Verdict("unreadable", bad.number, str(bad.refusal))
    names = opening.names
    verdict = Verdict(
        chips=dict.fromkeys(names, 0),
        pot=opening.pot,
        scores=dict(zip(names, opening.scores, strict=True)),
    )
    try:
        _judge_deals(opening, lines, verdict, keep)
    except BadLine as bad:
        verdict.verdict = "unreadable" if isinstance(bad.refusal, Unreadable) else "illegal"
        verdict.line, verdict.reason = bad.number, str(bad.refusal)
    return verdict


def _judge_deals(
    opening: Opening, lines: list[Line], verdict: Verdict, keep: list[Hand] | None
) -> None:
    for moves, divider in _deals(lines):
        if verdict.winners:
            raise BadLine(moves[0][0], Refusal("The game has been won, and a file holds only one."))
        judged = _JudgedDeal(opening, moves)
        deal = judged.deal
        if keep is not None:
            keep.append(Hand.of(opening, judged.events))
        for seat, name in enumerate(deal.names):
            verdict.chips[name] += deal.net[seat]
            verdict.scores[name] = deal.scores[seat]
        verdict.pot, verdict.winners = deal.pot, [deal.names[seat] for seat in deal.winners]
        if judged.faults:
            raise min(judged.faults, key=lambda fault: fault.number or 0)
        if verdict.verdict == "legal" and (reason := judged.doubt()):
            verdict.verdict, verdict.reason = "unverifiable", reason
        if deal.ended:
            opening = next_opening(deal)
        elif divider:
            raise BadLine(divider, Refusal(f"The deal has not ended: {deal.game.awaits(deal)}."))


def _deals(lines: list[Line]) -> Iterator[tuple[list[tuple[int, Move]], int | None]]:
    """Each deal's numbered moves, and the number of the `---` after them."""
    moves: list[tuple[int, Move]] = []
    for number, move in lines:
        if move:
            moves.append((number, move))
        elif moves:
            yield moves, number
            moves = []
    if moves:
        yield moves, None


class _JudgedDeal:
    """One deal of a file, played as far as it can be and then judged with hindsight."""

    def __init__(self, opening: Opening, moves: Sequence[tuple[int, Move]]) -> None:
        self.faults: list[BadLine] = []
        with at_line(moves[0][0]):
            self.holds = self._holds(opening, moves)
            run = begin(opening, holds=self.holds)
        self.deal: Deal[Any] = run.deal
        self.events: list[Event] = run.events
        self.numbers = [moves[0][0]] * len(run.events)
        unplayed = self._play([(n, move) for n, move in moves if not isinstance(move, HandShown)])
        if unplayed and self.deal.ended and self._ends_alike(opening, moves):
            self.faults.pop()
        hands = self._hands_shown(unplayed)
        if hands == hands_known(run.deal):
            return
        for step, _ in offences(opening, self.events, hands):
            reason = proof(opening, self.events, hands, step)
            self.faults.append(BadLine(self.numbers[step], Refusal(reason)))
            break

    def _holds(self, opening: Opening, moves: Sequence[tuple[int, Move]]) -> dict[int, Cards]:
        """The hands that the file gives, which are believed wherever they stand."""
        holds: dict[int, Cards] = {}
        if not any(isinstance(move, HandShown) for _, move in moves):
            return holds
        deal = begin(opening).deal
        for number, move in moves:
            if isinstance(move, HandShown):
                try:
                    seated(deal, move)
                    check_hand(deal, move)
                    deal = evolve(deal, move, checked=True)
                except Refusal as refusal:
                    self.faults.append(BadLine(number, refusal))
                    continue
                places = deal.game.places(move.seat, move.cards)
                holds[move.seat] = tuple(
                    card
                    for zone, cards in places.items()
                    for card in (*deal.known[zone], *(UNKNOWN,) * len(cards))[: len(cards)]
                )
        return holds

    def _play(self, moves: Sequence[tuple[int, Move]]) -> list[Move]:
        """Play up to the first refusal, and return the moves from there on."""
        for index, (number, move) in enumerate(moves):
            try:
                run = decide(self.deal, seated(self.deal, move))
                self._check_holds(run.deal)
            except Refusal as refusal:
                self.faults.append(BadLine(number, refusal))
                return [move for _, move in moves[index:]]
            self.deal = run.deal
            self.events += run.events
            self.numbers += [number] * len(run.events)
        return []

    def _ends_alike(self, opening: Opening, moves: Sequence[tuple[int, Move]]) -> bool:
        """Whether the lines, taken in order as at a table, give the same result. A late `holds`
        must not make the `right` or `left` above it one line too many."""
        deal = begin(opening).deal
        try:
            for _, move in moves:
                if not (deal.ended and isinstance(move, HandShown)):
                    deal = decide(deal, seated(deal, move)).deal
        except Refusal:
            return False
        mine = self.deal
        return (deal.ended, deal.net, deal.scores) == (mine.ended, mine.net, mine.scores)

    def _check_holds(self, deal: Deal[Any]) -> None:
        """After an unseen discard the deal no longer knows a hand, but the file's word stands."""
        if not (self.holds and deal.game.has_hindsight):
            return
        for seat, shown in hands_known(deal).items():
            for owner, held in self.holds.items():
                if owner == seat:
                    wrong = without(shown, held)[held.count(UNKNOWN) :]
                else:
                    wrong = tuple(card for card in shown if card in held)
                if wrong:
                    raise Refusal(f"{deal.names[seat]} does not hold the {show(wrong[0])}.")

    def _hands_shown(self, unplayed: Sequence[Move]) -> dict[int, Cards]:
        """What each seat was dealt. Cards shown after a bad line can still prove an earlier one."""
        deal = self.deal
        if deal.game.has_hindsight and not deal.ended:
            for move in unplayed:
                for source, target, cards in move.shifts(deal) if move.seat != NOBODY else ():
                    # A line that only implies a card proves nothing unless it was legal.
                    if source == target:
                        continue
                    with suppress(Refusal):
                        shown = tuple(card for card in cards if card != UNKNOWN)
                        deal.require(source, shown)
                        deal = deal.shifted(Shift(source, source, shown))
        return hands_known(deal)

    def doubt(self) -> str | None:
        found = doubt(self.deal, self.events, self.holds)
        if not found:
            return None
        step, card = found
        move = self.events[step]
        assert isinstance(move, CardPlayed)
        act = "played" if move.card == UNKNOWN else "held"
        return (
            f"Line {self.numbers[step]} would be a revoke if {self.deal.names[move.seat]} {act} "
            f"a card that was never seen, such as the {show(card)}."
        )
