"""Finding a hand. Nothing here knows a card, so nothing here can show one."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from functools import partial
from typing import Any

from msgspec import Struct
from sqlmodel import col, func, or_, select

from ledger.bank.club import Club
from ledger.reports.models import HandRow, RulingRow
from ledger.reports.projection import consult
from ledger.reports.scope import during, ids_of, kinds_of
from ledger.reports.session import ReportSession
from ledger.store.codec import decode
from ledger.store.store import Store
from ledger.tables.hands import find_hand
from ledger.tables.outcomes import LIVE, TAKEN_BACK, HandResult, hand_result
from ledger.tables.pots import paid_pots

# How many minutes out someone's memory of a time may be.
LEEWAY = 10
_DAY = 24 * 60


class HandPot(Struct):
    """A pot as it was played."""

    chips: int
    eligible: list[str]
    winners: list[str]


class HandLine(Struct):
    """`chips` are as played, and `result` also has them as ruled. `pot` is what was left in the
    middle, and `played_for` is the most of: the pots won, the pot that rides on, and the antes
    with the pot carried in.
    `outcome` is live, won, played, spoiled, redeal or misdeal. `rulings` are those that stand."""

    hand: int
    night: int
    game: str
    players: list[str]
    chips: dict[str, int]
    pot: int
    played_for: int
    outcome: str
    rulings: list[int]
    real: bool
    time: str
    ended: str | None
    result: HandResult
    pots: list[HandPot]
    # What the players call the game, if it has no name of its own.
    called: str
    # The tournament whose chips these are. They are not money, and count in no result.
    tournament: int | None = None


def hands(
    store: Store,
    *,
    night: int | None = None,
    player: str | None = None,
    game: str | None = None,
    since: date | None = None,
    until: date | None = None,
    last: int | None = None,
    at: time | Sequence[time] | None = None,
) -> list[HandLine]:
    """The hands that match, or the `last` few. With `at`, those in play at about that time of day,
    on the last night that has any.

    A bare date means the nights under that date. A time with no zone is by the room's clock.
    """
    if at:
        lines = partial(hands, store, player=player, game=game, since=since, until=until)
        latest = lines(night=night, last=1)
        return around(lines(night=latest[0].night), at) if latest else []

    def question(session: ReportSession) -> list[HandLine]:
        club = store.get(Club)
        days = (None if isinstance(end, datetime) else end for end in (since, until))
        where: list[Any] = [
            HandRow.outcome != TAKEN_BACK,
            *during(HandRow.night, store, night, *days),
        ]
        if player is not None:
            where.append(
                or_(*(col(HandRow.players).contains(f" {p} ") for p in ids_of(club, player)))
            )
        if game:
            where.append(col(HandRow.game).in_(kinds_of(club, game)))
        if isinstance(since, datetime):
            ended, moment = _comparable(HandRow.ended, HandRow.ended_utc, since)
            where.append(or_(ended >= moment, HandRow.outcome == LIVE))
        if isinstance(until, datetime):
            began, moment = _comparable(HandRow.began, HandRow.began_utc, until)
            where.append(began <= moment)
        latest = select(HandRow).where(*where).order_by(col(HandRow.hand).desc()).limit(last)
        found = session.read(latest)[::-1]
        ruled = select(RulingRow).where(RulingRow.hand >= (found[0].hand if found else 0))
        rulings: dict[int, list[int]] = {}
        for ruling in session.read(ruled.order_by(col(RulingRow.entry))):
            rulings.setdefault(ruling.hand, []).append(ruling.entry)
        names = {str(player): club.name(player) for player in club.people}
        return [_line(store, hand, names, rulings.get(hand.hand, [])) for hand in found]

    return consult(store, question)


def _comparable(clock: str, utc: str, moment: datetime) -> tuple[Any, str]:
    column, moment = (utc, moment.astimezone(UTC)) if moment.tzinfo else (clock, moment)
    text = moment.replace(tzinfo=None).isoformat("T", "seconds")
    return func.substr(column, 1, len(text)), text


def _line(store: Store, hand: HandRow, names: dict[str, str], rulings: list[int]) -> HandLine:
    players = [names[player] for player in hand.players.split()]
    # A tournament's chips are booked only when the hand ends.
    unbooked = hand.tournament and hand.outcome == LIVE
    net = find_hand(store, hand.hand).deal.net if unbooked else hand.chips
    chips = dict(zip(players, net, strict=True))
    result = hand_result(store, chips, hand.outcome, rulings, hand.tournament)
    game, _, called = hand.game.partition(":")
    pots, left = _pots(store, hand, players), hand.carried_in - sum(net)
    riding = 0 if hand.outcome == LIVE else left
    return HandLine(
        hand=hand.hand,
        night=hand.night,
        game=game,
        players=players,
        chips=chips,
        pot=left,
        played_for=max(hand.carried_in + hand.antes, riding, sum(pot.chips for pot in pots)),
        outcome=hand.outcome,
        rulings=[ruling.entry for ruling in result.rulings if ruling.stands],
        real=hand.real,
        time=hand.began,
        ended=None if hand.outcome == LIVE else hand.ended,
        result=result,
        pots=pots,
        called=called,
        tournament=hand.tournament or None,
    )


def _pots(store: Store, hand: HandRow, players: list[str]) -> list[HandPot]:
    events: list[Any] = [decode(topic, body.encode()) for topic, body in hand.pots or ()]
    if hand.pots is None:
        events = find_hand(store, hand.hand).hand.events
    return [
        HandPot(pot.chips, *([players[seat] for seat in sorted(seats)] for seats in pot))
        for pot in paid_pots(events if hand.outcome != "misdeal" else (), len(players))
    ]


def around(lines: Sequence[HandLine], at: time | Sequence[time]) -> list[HandLine]:
    """The hands in play at about one of these times of day, or else the nearest one."""

    def minutes(moment: datetime | time) -> int:
        return moment.hour * 60 + moment.minute

    def distance(line: HandLine, clock: time) -> int:
        began = minutes(datetime.fromisoformat(line.time))
        length = (minutes(datetime.fromisoformat(line.ended or line.time)) - began) % _DAY
        after = (minutes(clock) - began) % _DAY
        return 0 if after <= length else min(after - length, _DAY - after)

    clocks = [at] if isinstance(at, time) else at
    clock = min(clocks, key=lambda each: min(distance(line, each) for line in lines))
    reach = max(LEEWAY, min(distance(line, clock) for line in lines))
    return [line for line in lines if distance(line, clock) <= reach]
