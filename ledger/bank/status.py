"""How a night stands, in chips."""

import datetime
from collections.abc import Iterable

from msgspec import Struct

from games.core.lookup import game_title
from ledger import accounts
from ledger.accounts import Kind
from ledger.bank.club import Club
from ledger.bank.entries import TournamentEntry
from ledger.bank.lookup import company, find_night, people_of
from ledger.bank.night_state import Night
from ledger.bank.posting import standing_entries
from ledger.bank.seats import tables_of
from ledger.store.store import Store


class PlayerStatus(Struct):
    bought: int = 0
    cashed: int = 0
    stack: int = 0
    result: int = 0

    @property
    def ruled(self) -> int:
        return self.result - self.stack - self.cashed + self.bought


class TableStatus(Struct):
    table: int
    game: str
    players: list[str]
    pot: int
    open: bool
    # The hand in progress, if there is one.
    hand: int | None
    # What the players call a game that has no cards of its own.
    called: str = ""
    tournament: int | None = None

    @property
    def title(self) -> str:
        return self.called or game_title(self.game)


class Status(Struct):
    """`chip` is a chip's worth. `pots` includes a pot that the night carried over."""

    night: int
    date: datetime.date
    open: bool
    chip: int
    currency: str
    buy_in: int
    colours: dict[str, int]
    pots: int
    difference: int
    players: dict[str, PlayerStatus]
    tables: list[TableStatus]
    imported: bool
    cancelled: bool = False
    # Money: what an open night's chips are worth, and all that is in its running tournaments.
    in_play: int = 0

    def worth(self, chips: int) -> int:
        """What chips are worth on this night, in money."""
        return chips * self.chip

    def by_colour(self, counts: Iterable[tuple[str, int]]) -> int:
        """How many chips a stack is, given how many pieces it has of each of the `colours`."""
        return sum(self.colours[colour] * pieces for colour, pieces in counts)

    @property
    def carried(self) -> int:
        """The part of `pots` that was carried over to a later night."""
        return self.pots - sum(table.pot for table in self.tables)


def status(store: Store, night: int | None = None) -> Status:
    """That night; or else tonight, or the last."""
    club, found = store.get(Club), find_night(store, night)
    expected = found.opened.regulars if found.open else ()
    lines = {
        club.name(p): PlayerStatus() for p in people_of(club, [*expected, *company(club, found)])
    }
    pots = 0
    for account, chips in found.chips.items():
        kind, player = accounts.parts(account)
        if kind in (Kind.POT, Kind.CARRIED_OUT):
            pots += chips
        elif player:
            line = lines[club.name(player)]
            line.result += chips
            line.bought -= chips if kind is Kind.BANK else 0
            line.cashed += chips if kind is Kind.CASHED else 0
            line.stack += chips if kind is Kind.STACK else 0
    tables = [
        TableStatus(
            table.number,
            table.opened.game,
            [club.name(player) for player in table.seats],
            found.pot(table.number),
            not table.ended,
            table.live or None,
            table.opened.called,
            table.opened.tournament or None,
        )
        # A closed night's tables have all ended, so are loaded only if one may have a pot.
        for table in (tables_of(store, found) if found.open or pots else ())
        if not table.ended or found.pot(table.number)
    ]
    opened = found.opened
    return Status(
        night=found.number,
        date=opened.date,
        open=found.open,
        chip=opened.value,
        currency=club.code,
        buy_in=opened.buy_in,
        colours=dict(found.colours),
        pots=pots,
        difference=found.difference,
        players=lines,
        tables=tables,
        imported=bool(opened.imported),
        cancelled=found.cancelled,
        in_play=_in_play(store, found),
    )


def _in_play(store: Store, night: Night) -> int:
    club = store.get(Club)
    chips, pools = club.money.get(accounts.night_money(night.number), 0), club.prize_pools
    entries = standing_entries(store, night) if pools else ()
    own = {made.tournament for _, made in entries if isinstance(made, TournamentEntry)}
    return chips * night.open + sum(pools.get(tournament, 0) for tournament in own)


def nights(store: Store, last: int | None = None) -> list[Status]:
    """Every night, or the `last` few, by number. Those cancelled or voided are left out."""
    found: list[Status] = []
    for number in range(store.count(Night), 0, -1):
        if len(found) == last:
            break
        if not store.get(Night, number).struck:
            found.append(status(store, number))
    return found[::-1]
