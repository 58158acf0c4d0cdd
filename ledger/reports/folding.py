"""What a run of events does to the read models. No game is replayed: transfers say it all."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from games.core.events import DealEnded
from games.core.facts import Fact
from ledger import accounts
from ledger.bank.club import MoneyMoved
from ledger.bank.entries import ChipsRuled, Corrected, HandRuled, Imported
from ledger.bank.night_state import ChipsMoved, NightOpened, NightStruck
from ledger.bank.seats import HandBegun, HandOver
from ledger.reports import models
from ledger.reports.models import Evening, Model, Movement, Played, Posting, Ruling, Total
from ledger.reports.shelf import Shelf, Values, Wrong
from ledger.store.aggregate import stream_number
from ledger.tables.hands import HandOpened

_BANK = (ChipsMoved, MoneyMoved, NightOpened, NightStruck, HandRuled, ChipsRuled)
TOPICS = tuple(kind.topic for kind in (*_BANK, HandOpened, HandBegun, HandOver, DealEnded))
# Finds the first event of an entry or a table, given the kind and the number.
First = Callable[[str, int], Any]


class Fold:
    """The rows that some events add or change, kept apart until they can be saved together."""

    def __init__(self, shelf: Shelf, first: First) -> None:
        self.rows: dict[type[Model], list[Values]] = defaultdict(list)
        self._shelf, self._first = shelf, first
        self._nights: dict[int, Values] = {}
        self._hands: dict[int, Values] = {}
        self._totals: dict[int, dict[int, Values]] = {}

    def take(self, position: int, time: str, stream: str, event: Fact) -> None:
        match event:
            case ChipsMoved():
                self._move_chips(position, time, stream_number(stream), event)
            case MoneyMoved():
                self._move_money(position, time, event)
            case HandOpened():
                self._open_hand(stream_number(stream), time, event)
            case HandBegun(hand):
                self._hand(hand)["outcome"] = models.LIVE
            case DealEnded(outcome):
                self._hand(stream_number(stream))["outcome"] = outcome
            case HandOver():
                self._end_hand(time, event)
            case NightOpened():
                self._open_night(stream_number(stream), event)
            case NightStruck(struck):
                self._night(stream_number(stream))["struck"] = struck
            case HandRuled(hand=hand) | ChipsRuled(hand=hand):
                self._keep(Ruling, entry=stream_number(stream), hand=hand)

    def _keep(self, model: type[Model], **values: Any) -> Values:
        self.rows[model].append(values)
        return values

    def _saved(self, model: type[Model], condition: Any) -> Values:
        for values in self._shelf.values(model, condition):
            return self._keep(model, **values)
        raise Wrong

    def _night(self, night: int) -> Values:
        if night not in self._nights:
            self._nights[night] = self._saved(Evening, Evening.night == night)
        return self._nights[night]

    def _hand(self, hand: int) -> Values:
        if hand not in self._hands:
            self._hands[hand] = self._saved(Played, Played.hand == hand)
        return self._hands[hand]

    def _total(self, night: int, player: int) -> Values:
        if night not in self._totals:
            saved = self._shelf.values(Total, Total.night == night)
            self._totals[night] = {row["player"]: self._keep(Total, **row) for row in saved}
        totals = self._totals[night]
        if player not in totals:
            zeros = dict.fromkeys(("bought", "cashed", "stack", "ruled", "odd"), 0)
            totals[player] = self._keep(
                Total, night=night, player=player, imported=False, games={}, **zeros
            )
        return totals[player]

    def _score(self, night: int, player: int, game: str, hands: int, chips: int) -> None:
        games = self._total(night, player)["games"]
        before = games.get(game, (0, 0))
        games[game] = [before[0] + hands, before[1] + chips]

    def _open_night(self, night: int, opened: NightOpened) -> None:
        self._nights[night] = self._keep(
            Evening, night=night, date=opened.date, value=opened.value, struck=False
        )
        self._totals.setdefault(night, {})
        if opened.imported:
            # Someone whom a sheet lists at nothing moves no chip, but still played.
            for player, _, _ in self._first("entry", opened.imported).results.get(night, ()):
                self._total(night, player)["imported"] = True

    def _open_hand(self, hand: int, time: str, opened: HandOpened) -> None:
        utc = _utc(time)
        self._hands[hand] = self._keep(
            Played,
            hand=hand,
            night=opened.night,
            game=opened.opening.game,
            real=opened.opening.cards == "real",
            outcome=models.LIVE,
            began=time,
            ended=time,
            began_utc=utc,
            ended_utc=utc,
            players=f" {' '.join(map(str, opened.players))} ",
            chips=[0] * len(opened.players),
            carried_in=opened.opening.pot,
            antes=0,
        )
        for player in opened.players:
            self._score(opened.night, player, opened.opening.game, 1, 0)

    def _end_hand(self, time: str, over: HandOver) -> None:
        hand = self._hand(over.hand)
        hand["ended"], hand["ended_utc"] = time, _utc(time)
        if over.taken_back:
            hand["outcome"] = models.TAKEN_BACK
            for player in hand["players"].split():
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
            if kind not in ("bank", "stack", "cashed", "ruled"):
                continue
            total = self._total(night, player)
            total["bought" if kind == "bank" else kind] += -chips if kind == "bank" else chips
            own = other == player and side != "pot"
            if own and kind != "stack":
                continue
            game = self._hand(hand)["game"] if hand else ""
            if side == "pot" and not hand:
                game = self._first("table", other).game
            if game and side != accounts.UNRECORDED:
                self._score(night, player, game, 0, chips)
                if moved.hand:
                    self._play(self._hand(hand), player, chips, moved.why)
            self._keep(
                Movement,
                player=player,
                event=position,
                time=time,
                night=night,
                hand=hand,
                entry=moved.entry,
                game=game,
                chips=chips,
                stack=total["stack"],
                side="import" if isinstance(root, Imported) and not own else side,
                other=0 if own or side == "pot" else other,
                why=moved.why,
                note=note,
            )

    def _play(self, hand: Values, player: int, chips: int, why: str) -> None:
        hand["chips"][hand["players"].split().index(str(player))] += chips
        if why in ("ante", "ante taken back"):
            hand["antes"] -= chips

    def _move_money(self, position: int, time: str, moved: MoneyMoved) -> None:
        source, target = accounts.parts(moved.source), accounts.parts(moved.target)
        root, _, note = self._cause(moved.entry)
        ends = ((source, target, -moved.amount), (target, source, moved.amount))
        for (kind, player), (side, other), amount in ends:
            if kind != "balance":
                continue
            if side == accounts.CARRIED:
                self._total(moved.night, player)["odd"] += amount
            self._keep(
                Posting,
                player=player,
                event=position,
                time=time,
                night=moved.night,
                entry=moved.entry,
                root=root,
                amount=amount,
                other=other if side == "balance" else 0,
                why=moved.why,
                note=note,
            )


def _utc(time: str) -> str:
    return datetime.fromisoformat(time).astimezone(UTC).isoformat("T", "milliseconds")
