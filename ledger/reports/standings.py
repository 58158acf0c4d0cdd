"""Who is up and who is down, night by night and game by game."""

import datetime
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from msgspec import Struct
from sqlmodel import select

from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.reports.models import Finish, NightRow, Total
from ledger.reports.projection import consult
from ledger.reports.scope import TOURNAMENTS, kinds_of, nights
from ledger.reports.session import ReportSession
from ledger.store.store import Store

# In place of a game: counts, gifts, shares of a difference, and imported nights.
UNRECORDED = "unrecorded"
_PAGE = 2000


class GameResult(Struct):
    net: int = 0
    chips: int = 0
    hands: int = 0


class NightResult(Struct):
    """`chip` is a chip's worth, and `net` is money. `bought` is chips. `entered` is the money paid
    into tournaments, and `tournaments` is their part of `net`."""

    night: int
    date: datetime.date
    chip: int
    net: int = 0
    chips: int = 0
    bought: int = 0
    imported: bool = False
    entered: int = 0
    tournaments: int = 0

    @property
    def for_money(self) -> bool:
        return bool(self.chip or self.entered)


class League(Struct):
    """The tournaments that have finished. To cash is to win a prize."""

    played: int
    wins: int
    cashes: int
    average_place: float
    knockouts: int


class Standing(Struct):
    """`net` is money won. Rulings count in it, and expenses and payments do not."""

    # The key in `games` for what came from no recorded game.
    UNRECORDED = UNRECORDED
    net: int
    chips: int
    nights: int
    best: NightResult
    worst: NightResult
    games: dict[str, GameResult]
    # In the order of their dates.
    results: list[NightResult]
    # What all these chips were worth. None if that varied, or if some were only imported money.
    chip: int | None = None
    league: League | None = None

    def running_totals(self, nights: Iterable[int], money: bool) -> list[int]:
        """The money, or else the chips, won so far after each of these nights."""
        won = {result.night: result.net if money else result.chips for result in self.results}
        return list(accumulate(won.get(night, 0) for night in nights))


def standings(
    store: Store,
    *,
    night: int | None = None,
    game: str | None = None,
    since: datetime.date | None = None,
    until: datetime.date | None = None,
) -> dict[str, Standing]:
    """Everyone who played, the biggest winner first."""

    def question(session: ReportSession) -> dict[str, Standing]:
        club = store.get(Club)
        only = kinds_of(club, game) if game else None
        return _gather(session, club, nights(store, night, since, until), only)

    return consult(store, question)


def night_results(store: Store) -> Iterator[tuple[str, NightResult]]:
    """Each player's every night, read some nights at a time so that memory stays flat."""

    def question(start: int, session: ReportSession) -> dict[str, Standing]:
        span = NightRow.night > start, NightRow.night <= start + _PAGE
        return _gather(session, store.get(Club), [*nights(store, None, None, None), *span], None)

    with store.reading():
        count = store.count(Night)
    for start in range(0, count, _PAGE):
        players = consult(store, partial(question, start))
        found = [(name, night) for name, player in players.items() for night in player.results]
        yield from sorted(found, key=lambda row: (row[1].night, row[0]))


def _gather(
    session: ReportSession, club: Club, where: list[Any], only: list[str] | None
) -> dict[str, Standing]:
    names = {player: club.name(player) for player in club.people}
    results: dict[str, dict[int, NightResult]] = {name: {} for name in names.values()}
    games: dict[str, dict[str, GameResult]] = {name: {} for name in results}
    finishes: dict[str, list[tuple[int, Finish]]] = {name: [] for name in results}
    for row in session.read(select(NightRow).where(*where)):
        number, date, value = row.night, row.date, row.value
        for player, total in row.totals.items():
            name = names[player]
            for part, net, chips, hands in _parts(total, value):
                if only and part not in only:
                    continue
                if number not in results[name]:
                    results[name][number] = NightResult(number, date, value, imported=row.imported)
                result = results[name][number]
                result.net += net
                result.chips += chips
                result.bought += total.bought if part == UNRECORDED else 0
                if part == TOURNAMENTS:
                    result.entered += sum(finish.paid for finish in total.tournaments.values())
                    result.tournaments += net
                    finishes[name] += total.tournaments.items()
                if hands or chips or net:
                    played = games[name].setdefault(part.split(":", 1)[-1], GameResult())
                    played.net += net
                    played.chips += chips
                    played.hands += hands
    found = {n: _standing(list(r.values()), games[n]) for n, r in results.items() if r}
    for name, standing in found.items():
        standing.league = _league(finishes[name])
    return dict(sorted(found.items(), key=lambda item: (-item[1].net, -item[1].chips, item[0])))


def _parts(total: Total, value: int) -> Iterator[tuple[str, int, int, int]]:
    """The money, chips and hands of each game in someone's night, and then of all the rest.
    Someone whose every entry was voided has none, and so did not play."""
    bought, held, odd = total.bought, (total.cashed, total.stack, total.ruled), total.odd
    rest, played = sum(held) - bought, any((bought, *held, odd)) or total.imported
    for game, (hands, chips) in total.games.items():
        if hands or chips:
            rest, played = rest - chips, True
            yield game, chips * value, chips, hands
    if played:
        yield UNRECORDED, rest * value + odd, rest, 0
    if total.tournaments:
        net = sum(own.prize + own.bounties - own.paid for own in total.tournaments.values())
        yield TOURNAMENTS, net, 0, 0


def _league(finishes: list[tuple[int, Finish]]) -> League | None:
    """Sum up someone's finishes. Under two names that have been merged, the better place counts."""
    worst_first = sorted(finishes, key=lambda pair: -pair[1].place)
    places = [*{number: own.place for number, own in worst_first if own.place}.values()]
    if not places:
        return None
    cashes = len({number for number, own in finishes if own.prize})
    knockouts = sum(own.knockouts for _, own in finishes)
    average = round(sum(places) / len(places), 2)
    return League(len(places), places.count(1), cashes, average, knockouts)


def _standing(results: list[NightResult], games: dict[str, GameResult]) -> Standing:
    results.sort(key=lambda result: (result.date, result.night))
    ranked = sorted(results, key=lambda result: (result.net, result.chips))
    net, chips = sum(result.net for result in results), sum(result.chips for result in results)
    games = dict(sorted(games.items(), key=lambda item: (item[0] == UNRECORDED, item[0])))
    values = {None if result.imported and result.chip else result.chip for result in results}
    chip = values.pop() if len(values) == 1 else None
    return Standing(net, chips, len(results), ranked[-1], ranked[0], games, results, chip)
