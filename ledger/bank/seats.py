"""A table between deals: who sits where, and what the next deal starts from. It knows no game,
so that the bank can use it without loading one."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.facts import Fact
from games.core.house import House, Rules, stored_rules
from ledger.bank.night_state import Night
from ledger.store.aggregate import Aggregate
from ledger.store.store import Store


class Handover(Struct, frozen=True):
    """What one deal leaves to the next, by player. `stakes` is who paid what into the pot."""

    dealer: int
    antes: Literal["all", "dealer", "none"] = "all"
    scores: dict[int, int] = {}
    stakes: dict[int, int] = {}


class TableOpened(Fact, frozen=True):
    topic = "table.opened/1"
    night: int
    game: str
    rules: Rules
    players: tuple[int, ...]
    standing: Handover
    real: bool = False
    bots: tuple[int, ...] = ()
    seeded: bool = False


class SeedKept(Fact, frozen=True):
    """The seed of a demonstration table, hidden until the table ends."""

    topic = "table.seed-kept/1"
    seed: str


class DealerDrawn(Fact, frozen=True):
    """The cards drawn for the first deal, by seat, from a pack that `secret` shuffled."""

    topic = "table.dealer-drawn/1"
    secret: str
    draws: tuple[tuple[int, str], ...]


class Seated(Fact, frozen=True):
    topic = "table.seated/1"
    player: int
    bot: bool = False


class Unseated(Fact, frozen=True):
    topic = "table.unseated/1"
    player: int


class HandBegun(Fact, frozen=True):
    """A hand begins, or is in progress again because its last line was taken back."""

    topic = "table.hand-begun/1"
    hand: int


class HandOver(Fact, frozen=True):
    topic = "table.hand-over/1"
    hand: int
    standing: Handover
    taken_back: bool = False


class TableEnded(Fact, frozen=True):
    topic = "table.ended/1"


class TableState(Aggregate):
    kind = "table"
    snapshots = True

    opened: TableOpened = TableOpened(0, "", {}, (), Handover(0))
    standing: Handover = Handover(0)
    seed: str | None = None
    draws: tuple[tuple[int, str], ...] = ()
    # Everyone who has sat here, clockwise. Someone who comes back gets their old place.
    places: list[int] = []
    away: list[int] = []
    bots: list[int] = []
    # How many hands have begun, the last one's number, and the number of the one in progress.
    dealt: int = 0
    last: int = 0
    live: int = 0
    ended: bool = False

    def apply(self, event: Fact) -> None:
        match event:
            case HandBegun(hand):
                self.dealt += hand > self.last
                self.live, self.last = hand, max(hand, self.last)
            case HandOver(_, standing):
                self.live, self.standing = 0, standing
            case TableOpened():
                self.opened, self.standing = event, event.standing
                self.places, self.bots = list(event.players), list(event.bots)
            case SeedKept(seed):
                self.seed = seed
            case DealerDrawn(_, draws):
                self.draws = draws
            case Seated(player, bot):
                self.places += [player] if player not in self.places else []
                self.away = [other for other in self.away if other != player]
                self.bots = [other for other in self.bots if other != player] + [player] * bot
            case Unseated(player):
                self.away.append(player)
            case TableEnded():
                self.ended = True

    @property
    def seats(self) -> list[int]:
        return [player for player in self.places if player not in self.away]

    def rules(self, house: House) -> Rules:
        """The table's house rules, including any that its game has gained since it opened."""
        return stored_rules(house, self.opened.rules)

    def next_standing(self) -> Handover:
        """If whoever was to deal has left, the deal passes on."""
        place = self.places.index(self.standing.dealer)
        after = self.places[place:] + self.places[:place]
        dealer = next((p for p in after if p not in self.away), self.standing.dealer)
        return replace(self.standing, dealer=dealer)

    def unfinished(self) -> str:
        return (
            f"Hand {self.live} is in progress at table {self.number}. "
            "`play` resumes it, to finish it or to void it with `misdeal`."
        )


def tables_of(store: Store, night: Night) -> list[TableState]:
    return [store.get(TableState, number) for number in night.tables]


def table_of(store: Store, night: Night, player: int) -> TableState | None:
    """Where someone is sitting, provided that they are free to get up."""
    for table in tables_of(store, night):
        if not table.ended and player in table.seats:
            if table.live:
                raise Refusal(table.unfinished())
            return table
    return None


def stand_up(store: Store, night: Night, player: int) -> None:
    if table := table_of(store, night, player):
        store.record(table, Unseated(player))
        if not table.seats:
            store.record(table, TableEnded())
