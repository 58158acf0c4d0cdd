"""A tournament as every face shows it. Amounts are money, except stacks and blinds."""

import datetime
from collections.abc import Iterator, Mapping
from typing import get_args

from msgspec import Struct

from games.core.names import listed
from ledger.bank.club import Club
from ledger.bank.entries.tournaments import Split, Terms
from ledger.bank.night_state import Night
from ledger.store.store import Store
from ledger.tournaments import commands, lookup
from ledger.tournaments.booking import outcome_of
from ledger.tournaments.clock import Clock, Level, levels_of, milliseconds
from ledger.tournaments.outcome import Misfit, Outcome, Stage
from ledger.tournaments.prizes import split_prizes
from ledger.tournaments.seats import Seating
from ledger.tournaments.stacks import Stacks
from ledger.tournaments.state import Tournament, of_night

_MISFITS: dict[Misfit, str] = {
    "not in": "it names someone who was not in at the time",
    "no add-on": "the tournament has no add-on",
    "other players": "the chop is not among those who are left",
    "other money": "the chop does not fit the prizes that are left",
}


class ClockView(Struct):
    """All that a clock shows. `ends_at` is None unless the time is running down, and
    `seconds_left` is None in the last level. `step` changes whenever a level or a break begins."""

    tournament: int
    open: bool
    started: bool
    paused: bool
    step: int
    level: Level
    next: Level | None
    seconds_left: int | None
    milliseconds_left: int | None
    ends_at: datetime.datetime | None
    seconds_to_break: int | None
    rebuys_until: int | None
    players_left: int
    players: int
    entries: int
    chips: int
    average_stack: int
    currency: str
    pool: int
    prizes: list[int]

    @property
    def average_big_blinds(self) -> int:
        """The average stack in big blinds. In a break, they are the next level's."""
        return self.average_stack // (self.level.big or (self.next.big if self.next else 0) or 1)


class TournamentPlayer(Struct):
    """`place` is None for someone still in. Until the end, a place and its prize are as things
    stand, and neither that nor `bounties` (won or kept) has been booked."""

    entries: int = 0
    add_ons: int = 0
    paid: int = 0
    place: int | None = None
    prize: int = 0
    bounties: int = 0
    knockouts: int = 0
    table: int | None = None
    seat: int | None = None

    @property
    def net(self) -> int:
        return self.prize + self.bounties - self.paid


class TournamentStatus(Struct):
    """`players` has those still in by seat, then the rest by place. `moved` are those whom the
    last arrival or knockout sent to another seat. `notes` tell of entries that need a look."""

    tournament: int
    night: int
    date: datetime.date
    open: bool
    stage: Stage
    pool: int
    in_play: int
    level: int
    players: dict[str, TournamentPlayer]
    terms: Terms
    levels: list[Level]
    clock: ClockView
    moved: list[str]
    notes: list[str]

    @property
    def winners(self) -> list[str]:
        return [name for name, player in self.players.items() if player.place == 1]


class ChopPreview(Struct):
    """What each would take, by split and then by name. `chips` are those that were named."""

    tournament: int
    money: int
    splits: dict[str, dict[str, int]]
    chips: int | None
    chips_in_play: int


def status(store: Store, tournament: int | None = None) -> TournamentStatus:
    """That tournament; or else the one that is running, or the last."""
    return _status(store, lookup.find(store, tournament))


def tournaments(store: Store, night: int | None = None) -> list[TournamentStatus]:
    numbers = range(1, store.count(Tournament) + 1) if night is None else of_night(store, night)
    outcomes = (outcome_of(store, number) for number in numbers)
    return [_status(store, outcome) for outcome in outcomes if outcome.stage != "void"]


def clock(store: Store, tournament: int | None = None) -> ClockView | None:
    """A tournament's clock at this moment, or None if the book has no tournament."""
    outcome = lookup.current(store) if tournament is None else outcome_of(store, tournament)
    return _clock(store, outcome) if outcome else None


def _clock(store: Store, outcome: Outcome) -> ClockView:
    club, now = store.get(Club), store.clock()
    clock = Clock(outcome, milliseconds(now))
    seconds = None if clock.left is None else -(-clock.left // 1000)
    later = clock.levels[clock.index + 1 :]
    to_break = next((i for i, level in enumerate(later) if level.is_break), None)
    stands, left = outcome.stage in ("running", "finished"), len(outcome.left)
    return ClockView(
        tournament=outcome.number,
        open=outcome.stage == "running",
        started=clock.started,
        paused=not clock.running,
        step=clock.index,
        level=clock.level,
        next=clock.following,
        seconds_left=seconds,
        milliseconds_left=clock.left,
        ends_at=now + datetime.timedelta(milliseconds=clock.left)
        if clock.running and clock.left
        else None,
        seconds_to_break=None
        if to_break is None
        else (seconds or 0) + sum(level.seconds for level in later[:to_break]),
        rebuys_until=outcome.terms.rebuys_until,
        players_left=left,
        players=len(set(map(club.main, outcome.entrants))),
        entries=outcome.entries,
        chips=outcome.chips_in_play,
        average_stack=outcome.chips_in_play // left if left else 0,
        currency=club.code,
        pool=outcome.pool if stands else 0,
        prizes=outcome.prizes if stands else [],
    )


def players_of(club: Club, outcome: Outcome) -> dict[str, TournamentPlayer]:
    """Someone who entered under two names, since merged, has the sums and the better place."""
    players: dict[str, TournamentPlayer] = {}
    for number, entrant in sorted(outcome.entrants.items(), key=lambda pair: pair[1].place or 0):
        player = players.setdefault(club.name(number), TournamentPlayer(place=entrant.place))
        player.entries += entrant.entries
        player.add_ons += entrant.add_ons
        if outcome.stage != "cancelled":
            player.paid += outcome.paid(entrant)
            player.prize += entrant.prize
            player.bounties += entrant.bounties
            player.knockouts += entrant.knockouts
    places = [player.place or 0 for player in players.values()]
    for player in players.values():
        player.place = player.place and 1 + sum(other < player.place for other in places)
    return players


def _status(store: Store, outcome: Outcome) -> TournamentStatus:
    club, clock = store.get(Club), _clock(store, outcome)
    players, moved = players_of(club, outcome), []
    if clock.open:
        seating = Seating(store, outcome)
        for number, seat in sorted(seating.seats.items(), key=lambda pair: pair[1]):
            player = players[club.name(number)]
            player.table, player.seat = seat
            moved += [club.name(number)] * (number in seating.moves[max(seating.moves)])
    order = sorted(
        players.items(), key=lambda p: (p[1].place or 0, p[1].table or 0, p[1].seat or 0)
    )
    return TournamentStatus(
        tournament=outcome.number,
        night=outcome.opened.night,
        date=store.get(Night, outcome.opened.night).opened.date,
        open=clock.open,
        stage=outcome.stage,
        pool=clock.pool,
        in_play=club.prize_pools.get(outcome.number, 0),
        level=clock.level.number,
        players=dict(order),
        terms=outcome.terms,
        levels=levels_of(outcome.terms),
        clock=clock,
        moved=moved,
        notes=list(_notes(store, outcome)),
    )


def _notes(store: Store, outcome: Outcome) -> Iterator[str]:
    club = store.get(Club)
    for entry, misfit in outcome.idle.items():
        yield f"Entry {entry} has no effect: {_MISFITS[misfit]}."
    names = [club.name(player) for player in outcome.left]
    if twice := {name: None for name in names if names.count(name) > 1}:
        yield f"In twice, under merged names: {listed(twice)}. `void` the entry that is wrong."
    played = outcome.stage == "running" and store.get(Tournament, outcome.number).played
    # It takes no chips to play on for a pot that rides.
    if played and not any((stacks := Stacks(store, outcome)).pots.values()):
        for player in outcome.left:
            if stacks.players[club.main(player)] < 1:
                yield (
                    f"{club.name(player)} is in with no chips, so no hand can be dealt. "
                    "`tournament out` records the knockout again."
                )


def preview_chop(
    store: Store, numbers: Mapping[str, int], split: Split = "icm", *, tournament: int | None = None
) -> ChopPreview:
    """What `chop` would pay by each split that these numbers allow. It saves nothing."""
    club, outcome = store.get(Club), lookup.running(store, tournament)
    found = commands.chop_numbers(store, outcome, numbers, "chips" if split == "icm" else split)
    ways = [way for way in get_args(Split) if (way == "money") == (split == "money")]
    deals = {way: amounts for way in ways if (amounts := split_prizes(way, found, outcome.prizes))}
    return ChopPreview(
        tournament=outcome.number,
        money=sum(outcome.prizes[: len(found)]),
        splits={way: {club.name(p): n for p, n in each.items()} for way, each in deals.items()},
        chips=None if split == "money" else sum(found.values()),
        chips_in_play=outcome.chips_in_play,
    )
