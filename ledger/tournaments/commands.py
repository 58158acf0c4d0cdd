"""Running a tournament. Each command refuses what cannot have happened, or books an entry.

Each takes the number of a `tournament`, and without it means the one that is running. With
`before`, it records what was forgotten, just before that entry.
"""

from collections.abc import Mapping, Sequence
from random import SystemRandom
from typing import get_args

from games.core.errors import Refusal
from games.core.names import listed
from ledger.bank.club import Club
from ledger.bank.entries import tournaments as e
from ledger.bank.lookup import company, night_to_enter
from ledger.bank.night_state import Night
from ledger.money import whole
from ledger.store.store import Store
from ledger.tournaments.booking import book, check_none_running
from ledger.tournaments.clock import Clock, milliseconds
from ledger.tournaments.lookup import as_it_stood, last_held, running, running_or_named
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.prizes import split_prizes
from ledger.tournaments.state import Tournament
from ledger.tournaments.terms import (
    MOST_PLAYERS,
    TournamentOptions,
    changed,
    first_terms,
    with_blinds,
)

# The field that blinds are made for, when hardly anyone has come yet.
_USUAL_FIELD = 8
Names = str | Sequence[str]


def _where(store: Store, outcome: Outcome) -> tuple[int, int, int]:
    """What every entry begins with: its night, its tournament and the time."""
    return outcome.opened.night, outcome.number, milliseconds(store.clock())


def _find_all(store: Store, names: Names) -> list[int]:
    if not names:
        raise Refusal("Name at least one player.")
    return store.get(Club).find_all(names)


def _as_entered(club: Club, person: int, among: Sequence[int]) -> list[int]:
    """Someone's numbers among these: more than one only if names have been merged."""
    return [player for player in among if club.main(player) == person]


def _still_in(club: Club, outcome: Outcome, person: int) -> list[int]:
    if players := _as_entered(club, person, outcome.left):
        return players
    name, entered = club.name(person), _as_entered(club, person, list(outcome.entrants))
    if not entered:
        raise Refusal(
            f"{name} is not in tournament {outcome.number}. `tournament enter` adds them."
        )
    out = [n for n, x in outcome.steps if isinstance(x, e.KnockedOut) if {*x.players} & {*entered}]
    raise Refusal(
        f"{name} is out already (entry {out[-1]}). `tournament enter` is a rebuy, and "
        f"`void {out[-1]}` takes the knockout back."
    )


def open_tournament(
    store: Store, names: Sequence[str], options: TournamentOptions, *, cash: bool = False
) -> None:
    """Open a tournament in tonight's night, and enter these people."""
    club, night = store.get(Club), night_to_enter(store)
    check_none_running(store, "another opens")
    players, last = _find_all(store, names) if names else [], last_held(store)
    terms = changed(last.terms if last else first_terms(options), options, club.currency)
    expected = len(players) if len(players) > 1 else max(len(company(club, night)), _USUAL_FIELD)
    terms = with_blinds(terms, expected, night.colours.values())
    draw, number = SystemRandom().sample(players, len(players)), store.new(Tournament).number
    now = milliseconds(store.clock())
    book(store, e.TournamentOpened(night.number, number, now, terms, tuple(draw)))
    if names:
        enter_tournament(store, names, cash=cash, tournament=number)


def change_tournament(
    store: Store, options: TournamentOptions, *, tournament: int | None = None
) -> None:
    """Change a tournament's terms. Prices apply to all of its entries, earlier ones included."""
    outcome = running_or_named(store, tournament, "change it all the same")
    terms = changed(outcome.terms, options, store.get(Club).currency)
    # Once play has begun, the blinds stay unless new ones are asked for.
    shape = options.stack or options.level_seconds
    if options.minutes or (shape and not Clock(outcome, 0).started):
        colours = store.get(Night, outcome.opened.night).colours
        terms = with_blinds(terms, max(2, len(outcome.entrants)), colours.values())
    if terms != outcome.terms:
        book(store, e.TermsChanged(*_where(store, outcome), terms))


def enter_tournament(
    store: Store,
    names: Names,
    *,
    cash: bool = False,
    tournament: int | None = None,
    before: int = 0,
) -> None:
    """Record a late entry, or a rebuy for someone who is out."""
    club, anyway = store.get(Club), "take back its prizes and play on"
    outcome = (
        as_it_stood(store, tournament, before)
        if before
        else running_or_named(store, tournament, anyway)
    )
    people, last = _find_all(store, names), outcome.terms.rebuys_until
    if len({*outcome.entrants, *people}) > MOST_PLAYERS:
        raise Refusal(f"A tournament can have at most {MOST_PLAYERS} players.")
    level = Clock(outcome, milliseconds(store.clock())).level.number
    for person in people:
        name, earlier = club.name(person), _as_entered(club, person, list(outcome.entrants))
        if _as_entered(club, person, outcome.left):
            raise Refusal(f"{name} is still in. For a rebuy, first `tournament out` them.")
        if club.people[person].retired and not before:
            raise Refusal(f"{name} has retired. `player add` brings them back.")
        if earlier and last is not None and level > last and not before:
            rule = f"ended with level {last}, and this is level {level}" if last else "are off"
            raise Refusal(
                f"{name} cannot rebuy: rebuys {rule}. `tournament change --rebuys-until {level}` "
                "allows them, and --before ENTRY records one that was forgotten."
            )
        player, where = (earlier or [person])[-1], _where(store, outcome)
        book(store, e.Joined(*where, player, cash, bool(earlier), before=before))


def add_on(
    store: Store,
    names: Names,
    *,
    cash: bool = False,
    tournament: int | None = None,
    before: int = 0,
) -> None:
    """Sell the tournament's add-on to people who are still in."""
    club, outcome = store.get(Club), running(store, tournament, before)
    if not outcome.terms.add_on_chips:
        raise Refusal(
            f"Tournament {outcome.number} has no add-on. `tournament change --add-on 10:3000` "
            "gives it one."
        )
    for person in _find_all(store, names):
        player = _still_in(club, outcome, person)[0]
        book(store, e.AddedOn(*_where(store, outcome), player, cash, before=before))


def knock_out(
    store: Store,
    names: Names,
    *,
    by: str | None = None,
    tournament: int | None = None,
    before: int = 0,
) -> None:
    """Put people out. Several names tie. When one player is left, the prizes are booked."""
    club, outcome = store.get(Club), running(store, tournament, before)
    losers = [p for person in _find_all(store, names) for p in _still_in(club, outcome, person)]
    winner = _still_in(club, outcome, club.find(by))[0] if by else 0
    if winner in losers:
        raise Refusal(f"{club.name(winner)} cannot knock themselves out. Name someone still in.")
    if len(losers) == len(outcome.left):
        raise Refusal(
            "That would leave nobody in. `tournament chop` shares first place, and "
            "`tournament cancel` refunds everyone."
        )
    book(store, e.KnockedOut(*_where(store, outcome), tuple(losers), winner, before=before))


def chop_numbers(
    store: Store, outcome: Outcome, numbers: Mapping[str, int], split: e.Split
) -> dict[int, int]:
    """The numbers of a chop by player, if they are those of all who are left."""
    club, found = store.get(Club), {}
    if split not in get_args(e.Split):
        raise Refusal(f"A chop is split by {listed(get_args(e.Split), 'or')}, not {split!r}.")
    for person, amount in zip(_find_all(store, list(numbers)), numbers.values(), strict=True):
        name, (player, *twice) = club.name(person), _still_in(club, outcome, person)
        if twice:
            raise Refusal(f"{name} is in twice, under merged names. `void` one of the entries.")
        if split == "money":
            found[player] = club.currency.checked(amount, f"{name}'s amount", 0)
        else:
            found[player] = whole(amount, f"{name}'s chips", 1, 10**12)
    if omitted := [club.name(player) for player in outcome.left if player not in found]:
        raise Refusal(
            f"A chop is among all who are left, and this omits {listed(omitted)}. Add them, or "
            "first `tournament out` them."
        )
    if len(found) < 2:
        raise Refusal("A chop needs two players. `tournament cancel` refunds the one who entered.")
    if split_prizes(split, found, outcome.prizes):
        return found
    if split == "icm":
        raise Refusal("ICM cannot be worked out for so many players and prizes. Use --split chips.")
    show, left = club.currency.show, sum(outcome.prizes[: len(found)])
    whose = "the pool is" if left == outcome.pool else "after the prizes already won, the pool is"
    raise Refusal(
        f"Those amounts make {show(sum(found.values()))}, but {whose} {show(left)}. "
        "Bounties are no part of a chop."
    )


def chop(
    store: Store,
    numbers: Mapping[str, int],
    split: e.Split = "icm",
    *,
    tournament: int | None = None,
) -> None:
    """End a tournament by agreement. `numbers` are everyone's chips, or money for that split."""
    outcome = running(store, tournament)
    found = chop_numbers(store, outcome, numbers, split)
    book(store, e.Chopped(*_where(store, outcome), split, found))


def move_clock(store: Store, action: e.ClockAction, *, tournament: int | None = None) -> None:
    """Start or pause the clock, or go a level on or back. What changes nothing is not recorded."""
    if action not in get_args(e.ClockAction):
        raise Refusal(f"The clock takes {listed(get_args(e.ClockAction), 'or')}, not {action!r}.")
    outcome = running(store, tournament)
    night, number, now = _where(store, outcome)
    clock = Clock(outcome, now)
    if action == "next" and not clock.following:
        raise Refusal("This is the last level. `tournament change --blinds` gives more.")
    if action != ("start" if clock.running else "pause"):
        book(store, e.ClockMoved(night, number, now, action))


def cancel_tournament(store: Store, *, tournament: int | None = None) -> None:
    """Refund everyone's balance. Cash stays in the box until it is paid out."""
    book(store, e.TournamentCancelled(*_where(store, running(store, tournament))))
