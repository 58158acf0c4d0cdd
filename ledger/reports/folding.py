"""What a run of events does to the read models. No game is replayed: transfers say it all."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from typing import Any

import msgspec
from sqlmodel import select

from games.betting.events import PotAwarded
from games.core.errors import Unreadable
from games.core.events import DealEnded, PotWon
from games.core.facts import TOPICS, Fact
from games.core.hand import TakenBack
from games.core.lookup import find_game
from games.core.stakes import Stakes
from ledger import accounts
from ledger.accounts import PLAYERS_CHIPS, Kind
from ledger.bank.club import MoneyMoved
from ledger.bank.entries import ChipsRuled, Corrected, HandRuled, Imported, Lent, TournamentEntry
from ledger.bank.night_state import ChipsMoved, NightCancelled, NightOpened, NightStruck
from ledger.bank.seats import HandBegun, HandEnded, game_kind
from ledger.reasons import Reason, read_why
from ledger.reports.models import (
    ChipRow,
    Finish,
    HandRow,
    Model,
    MoneyRow,
    NightRow,
    RulingRow,
    Total,
)
from ledger.reports.scope import TOURNAMENTS
from ledger.reports.session import ReportSession, RowsByModel, Values, WrongRows
from ledger.store.aggregate import stream_name, stream_number
from ledger.store.codec import decode
from ledger.store.errors import Damaged
from ledger.store.store import Store
from ledger.tables.hands import HandOpened
from ledger.tables.outcomes import LIVE, TAKEN_BACK
from ledger.tournaments.booking import outcome_of
from ledger.tournaments.state import ChipsPlayed

_BANK = (ChipsMoved, MoneyMoved, NightOpened, NightStruck, NightCancelled, HandRuled, ChipsRuled)
_TAKEN = (
    *_BANK,
    HandOpened,
    HandBegun,
    HandEnded,
    DealEnded,
    PotAwarded,
    PotWon,
    TakenBack,
    ChipsPlayed,
    TournamentEntry,
    Corrected,
)


class Fold:
    """The rows that some events add or change, kept apart until they can be saved together."""

    def __init__(self, store: Store, session: ReportSession) -> None:
        self._store, self._session = store, session
        self._rows: RowsByModel = defaultdict(list)
        self._nights: dict[int, Values] = {}
        self._hands: dict[int, Values] = {}
        # Each tournament that these events touch, and the last entry that does.
        self._tournaments: dict[int, int] = {}
        self._firsts = {stream: event for stream, at, event, _ in store.pending if at == 1}

    def saved(self, after: int, end: int) -> RowsByModel:
        """The rows for a stretch of the book."""
        topics = [topic for topic, kind in TOPICS.items() if issubclass(kind, _TAKEN)]
        found = self._store.database.query(
            "SELECT position, time, originator_id, topic, state FROM stored_events"
            f" WHERE position > ? AND position <= ? AND topic IN ({', '.join('?' * len(topics))})"
            " ORDER BY position",
            after,
            end,
            *topics,
        )
        return self._fold((*row[:3], decode(*row[3:])) for row in found)

    def pending(self) -> RowsByModel:
        """The rows for what this transaction has recorded so far."""
        time = self._store.time()
        numbered = enumerate(self._store.pending, self._store.position + 1)
        return self._fold((at, time, stream, event) for at, (stream, _, event, _) in numbered)

    def _fold(self, events: Iterable[tuple[Any, ...]]) -> RowsByModel:
        for event in events:
            try:
                self._take(*event)
            except (LookupError, ValueError, TypeError, AttributeError):
                raise Damaged(f"event {event[0]} makes no sense") from None
        while self._tournaments:
            self._finish(*self._tournaments.popitem())
        return self._rows

    def _first(self, kind: str, number: int) -> Any:
        """The first event of an entry or a table."""
        if (stream := stream_name(kind, number)) not in self._firsts:
            if not (row := self._store.database.row(stream)):
                raise Damaged(f"{kind} {number} is missing")
            self._firsts[stream] = decode(row.topic, row.body)
        return self._firsts[stream]

    def _take(self, position: int, time: str, stream: str, event: Fact) -> None:
        match event:
            case ChipsMoved():
                self._move_chips(position, time, stream_number(stream), event)
            case MoneyMoved():
                self._move_money(position, time, event)
            case HandOpened():
                self._open_hand(stream_number(stream), time, event)
            case HandBegun(hand):
                self._hand(hand)["outcome"] = LIVE
            case DealEnded(outcome):
                self._hand(stream_number(stream))["outcome"] = outcome
            case PotAwarded() | PotWon():
                self._pay_pot(self._hand(stream_number(stream)), event)
            case TakenBack():
                self._hand(stream_number(stream))["pots"] = None
            case ChipsPlayed(changes, hand) if hand:
                for player, chips in accounts.of_kind(changes, Kind.STACK).items():
                    self._play(self._hand(hand), player, chips, Reason.PLAY)
            case HandEnded():
                self._end_hand(time, event)
            case NightOpened():
                self._open_night(stream_number(stream), event)
            case NightStruck(struck):
                self._night(stream_number(stream))["struck"] = struck
            case NightCancelled():
                self._night(stream_number(stream))["struck"] = True
            case HandRuled(hand=hand) | ChipsRuled(hand=hand):
                self._keep(RulingRow, entry=stream_number(stream), hand=hand)
            case TournamentEntry() | Corrected():
                if isinstance(root := self._cause(stream_number(stream))[1], TournamentEntry):
                    self._tournaments[root.tournament] = stream_number(stream)

    def _finish(self, tournament: int, entry: int) -> None:
        outcome = outcome_of(self._store, tournament, as_of=entry)
        night = outcome.opened.night
        for total in self._night(night)["totals"].values():
            total.tournaments.pop(tournament, None)
        for player, own in () if outcome.stage == "cancelled" else outcome.entrants.items():
            won = own.place or 0, own.prize, own.bounties, own.knockouts
            finish = Finish(outcome.paid(own), *(won if outcome.stage == "finished" else ()))
            self._total(night, player).tournaments[tournament] = finish

    def _keep(self, model: type[Model], **values: Any) -> Values:
        self._rows[model].append(values)
        return values

    def _saved(self, model: type[Model], condition: Any) -> Values:
        for row in self._session.read(select(model).where(condition)):
            return self._keep(model, **dict(row))
        raise WrongRows

    def _night(self, night: int) -> Values:
        if night not in self._nights:
            self._nights[night] = self._saved(NightRow, NightRow.night == night)
        return self._nights[night]

    def _hand(self, hand: int) -> Values:
        if hand not in self._hands:
            self._hands[hand] = self._saved(HandRow, HandRow.hand == hand)
        return self._hands[hand]

    def _total(self, night: int, player: int) -> Total:
        totals: dict[int, Total] = self._night(night)["totals"]
        return totals.get(player) or totals.setdefault(player, Total())

    def _score(self, night: int, player: int, game: str, hands: int, chips: int) -> None:
        games = self._total(night, player).games
        before = games.get(game, (0, 0))
        games[game] = before[0] + hands, before[1] + chips

    def _open_night(self, night: int, opened: NightOpened) -> None:
        facts = {"date": opened.date, "value": opened.value, "imported": bool(opened.imported)}
        self._nights[night] = self._keep(NightRow, night=night, struck=False, totals={}, **facts)
        if opened.imported:
            # Someone whom a sheet lists at nothing moves no chip, but still played.
            for player, _, _ in self._first("entry", opened.imported).results.get(night, ()):
                self._total(night, player).imported = True

    def _open_hand(self, hand: int, time: str, opened: HandOpened) -> None:
        utc, game = _utc(time), game_kind(opened.opening.game, opened.opening.called)
        self._hands[hand] = self._keep(
            HandRow,
            hand=hand,
            night=opened.night,
            tournament=opened.tournament,
            game=game,
            real=opened.opening.cards == "real",
            outcome=LIVE,
            began=time,
            ended=time,
            began_utc=utc,
            ended_utc=utc,
            players=f" {' '.join(map(str, opened.players))} ",
            chips=[0] * len(opened.players),
            carried_in=opened.opening.pot,
            antes=0,
            pots=[],
        )
        for player in () if opened.tournament else opened.players:
            self._score(opened.night, player, game, 1, 0)

    def _pay_pot(self, hand: Values, paid: PotAwarded | PotWon) -> None:
        if hand["pots"] is not None:
            hand["pots"].append([paid.topic, msgspec.json.encode(paid).decode()])

    def _end_hand(self, time: str, over: HandEnded) -> None:
        hand = self._hand(over.hand)
        hand["ended"], hand["ended_utc"] = time, _utc(time)
        if over.taken_back:
            hand["outcome"] = TAKEN_BACK
            for player in () if hand["tournament"] else hand["players"].split():
                self._score(hand["night"], int(player), hand["game"], -1, 0)

    def _cause(self, entry: int) -> tuple[int, Any, str]:
        """The entry behind a transfer or, for a correction, its root; and the note to show."""
        made = self._first("entry", entry) if entry else None
        if isinstance(made, Corrected):
            return made.root, self._first("entry", made.root), made.why
        if isinstance(made, Imported):
            return entry, made, made.file
        return entry, made, getattr(made, "note", "") or getattr(made, "why", "")

    def _move_chips(self, position: int, time: str, night: int, moved: ChipsMoved) -> None:
        source, target = accounts.parts(moved.source), accounts.parts(moved.target)
        _, root, note = self._cause(moved.entry)
        hand = moved.hand or getattr(root, "hand", 0)
        ends = ((source, target, -moved.chips), (target, source, moved.chips))
        for (kind, player), (side, other), chips in ends:
            if kind not in PLAYERS_CHIPS:
                continue
            total = self._total(night, player)
            figure, change = ("bought", -chips) if kind is Kind.BANK else (kind, chips)
            setattr(total, figure, getattr(total, figure) + change)
            own = other == player and side is not Kind.POT
            if own and kind is not Kind.STACK:
                continue
            game = self._hand(hand)["game"] if hand else ""
            if side is Kind.POT and not hand:
                game = self._first("table", other).kind
            if game and side is not Kind.UNRECORDED:
                self._score(night, player, game, 0, chips)
                if moved.hand:
                    self._play(self._hand(hand), player, chips, moved.why)
            self._keep(
                ChipRow,
                player=player,
                event=position,
                time=time,
                night=night,
                hand=hand,
                entry=moved.entry,
                game=game,
                chips=chips,
                stack=total.stack,
                money=0,
                side=str(side),
                place=_place(game) if side is Kind.POT else "",
                imported=isinstance(root, Imported) and not own,
                other=_across(root, moved.why) or (0 if own or side is Kind.POT else other),
                why=moved.why,
                note=note,
            )

    def _play(self, hand: Values, player: int, chips: int, why: str) -> None:
        hand["chips"][hand["players"].split().index(str(player))] += chips
        if read_why(why).reason in (Reason.ANTE, Reason.ANTE_TAKEN_BACK):
            hand["antes"] -= chips

    def _move_money(self, position: int, time: str, moved: MoneyMoved) -> None:
        source, target = accounts.parts(moved.source), accounts.parts(moved.target)
        root, made, note = self._cause(moved.entry)
        ends = ((source, target, -moved.amount), (target, source, moved.amount))
        for (kind, player), (side, other), amount in ends:
            if kind is not Kind.BALANCE:
                continue
            row = {"player": player, "event": position, "time": time, "night": moved.night}
            row |= {"entry": moved.entry, "why": moved.why}
            across = other if side is Kind.BALANCE else _across(made, moved.why)
            self._keep(MoneyRow, **row, root=root, amount=amount, other=across, note=note)
            if side is Kind.CARRIED:
                self._total(moved.night, player).odd += amount
            elif side is Kind.PRIZE_POOL:
                # A history shows what a tournament cost or paid, though no chips moved.
                self._keep(
                    ChipRow,
                    **row,
                    **dict.fromkeys(("hand", "chips", "other"), 0),
                    game=TOURNAMENTS,
                    stack=self._total(moved.night, player).stack,
                    money=amount,
                    side=str(side),
                    place="",
                    imported=False,
                    note=note or f"tournament {other}",
                )


def _across(made: Any, why: str) -> int:
    """The other party to one side of a loan, whom its transfer does not name."""
    if not isinstance(made, Lent):
        return 0
    return {Reason.LENT: made.taker, Reason.BORROWED: made.giver}.get(read_why(why).reason, 0)


@cache
def _place(game: str) -> str:
    try:
        return find_game(game.partition(":")[0]).stakes.place
    except Unreadable:
        return Stakes().place


def _utc(time: str) -> str:
    return datetime.fromisoformat(time).astimezone(UTC).isoformat("T", "milliseconds")
