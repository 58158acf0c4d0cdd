"""A table between deals: who sits where, and what the next deal starts from. It knows no game,
so that the bank can use it without loading one."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from games.core.errors import Refusal
from games.core.facts import Fact
from games.core.house import PAY_IN_DUE, House, Rules, only_numbers, stored_rules
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.store.aggregate import Aggregate
from ledger.store.store import Store


class Handover(Struct, frozen=True, omit_defaults=True):
    """What one deal leaves to the next, by player. `stakes` is who paid what into the pot."""

    dealer: int
    # A default from a lambda is stored all the same, as the format requires of these.
    antes: Literal["all", "dealer", "none"] = field(default_factory=lambda: "all")
    scores: dict[int, int] = field(default_factory=lambda: {})  # noqa: PIE807
    stakes: dict[int, int] = field(default_factory=lambda: {})  # noqa: PIE807
    # What the game carries from deal to deal, by name: for the table, and for each player.
    table: dict[str, int] = {}
    players: dict[str, dict[int, int]] = {}

    @property
    def carries(self) -> bool:
        return bool(self.table or self.players)


class TableOpened(Fact, frozen=True):
    """`chips` is blank where real cards mean real chips. `follows` is the table whose players
    have turned to this game, by dealer's choice. At a `tournament`, this is the table with the
    number `drawn` in its seating."""

    topic = "table.opened/1"
    night: int
    game: str
    rules: Rules
    players: tuple[int, ...]
    handover: Handover = field(name="standing")
    real: bool = False
    bots: tuple[int, ...] = ()
    seeded: bool = False
    chips: Literal["", "real", "book"] = ""
    called: str = ""
    follows: int = 0
    tournament: int = 0
    drawn: int = 0

    @property
    def kind(self) -> str:
        """Which game this is, telling Guts from blackjack. A riding pot waits for the same kind."""
        return game_kind(self.game, self.called)

    @property
    def real_chips(self) -> bool:
        return self.chips == "real" if self.chips else self.real

    def versioned(self) -> "TableOpened":
        """This event under the lowest version of its topic that has the fields in use."""
        if self.tournament or self.drawn:
            return TableOpened3(*astuple(self))
        later = self.chips or self.called or self.follows or self.handover.carries
        later = later or not only_numbers(self.rules)
        return (TableOpened2 if later else TableOpened)(*astuple(self))


class TableOpened2(TableOpened, frozen=True):
    topic = "table.opened/2"


class TableOpened3(TableOpened, frozen=True):
    topic = "table.opened/3"


def game_kind(game: str, called: str) -> str:
    return f"{game}:{called}" if called else game


class RulesChanged(Fact, frozen=True):
    """All the house rules, as they are from the next deal."""

    topic = "table.rules-changed/1"
    rules: Rules


class PayInOwed(Fact, frozen=True):
    """Someone has come to a riding pot, and pays this into it as the next deal begins."""

    topic = "table.pay-in-owed/1"
    player: int
    chips: int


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


class HandEnded(Fact, frozen=True):
    topic = "table.hand-over/1"
    hand: int
    handover: Handover = field(name="standing")
    taken_back: bool = False

    def versioned(self) -> "HandEnded":
        return (HandEnded2 if self.handover.carries else HandEnded)(*astuple(self))


class HandEnded2(HandEnded, frozen=True):
    topic = "table.hand-over/2"


class TableEnded(Fact, frozen=True):
    topic = "table.ended/1"


class TableReopened(Fact, frozen=True):
    """The hand whose knockouts broke up a tournament's table is about to be taken back."""

    topic = "table.reopened/1"


class TableState(Aggregate):
    kind = "table"
    snapshots = True

    opened: TableOpened = TableOpened(0, "", {}, (), Handover(0))
    handover: Handover = field(default=Handover(0), name="standing")
    house: Rules = {}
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

    def __post_init__(self) -> None:
        # A snapshot does not keep the version of the topic.
        self.opened = self.opened.versioned()

    def apply(self, event: Fact) -> None:
        match event:
            case HandBegun(hand):
                self.dealt += hand > self.last
                self.live, self.last = hand, max(hand, self.last)
            case HandEnded(_, handover):
                self.live, self.handover = 0, handover
            case TableOpened():
                self.opened, self.handover, self.house = event, event.handover, event.rules
                self.places, self.bots = list(event.players), list(event.bots)
            case RulesChanged(rules):
                self.house = rules
            case PayInOwed(player, chips):
                carried = self.handover.players
                owed = carried.get(PAY_IN_DUE, {}) | {player: chips}
                self.handover = replace(self.handover, players=carried | {PAY_IN_DUE: owed})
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
            case TableEnded() | TableReopened():
                self.ended = isinstance(event, TableEnded)

    @property
    def seats(self) -> list[int]:
        return [player for player in self.places if player not in self.away]

    def rules(self, house: House) -> Rules:
        """The table's house rules, including any that its game has gained since it opened."""
        return stored_rules(house, self.house)

    def next_handover(self) -> Handover:
        """If whoever was to deal has left, the deal passes on."""
        place = self.places.index(self.handover.dealer)
        after = self.places[place:] + self.places[:place]
        dealer = next((p for p in after if p not in self.away), self.handover.dealer)
        return replace(self.handover, dealer=dealer)

    def unfinished(self) -> str:
        return (
            f"Hand {self.live} is in progress at table {self.number}. "
            "`play` resumes it, to finish it or to void it with `misdeal`."
        )


def tables_of(store: Store, night: Night) -> list[TableState]:
    return [store.get(TableState, number) for number in night.tables]


def open_tables(store: Store) -> list[TableState]:
    club = store.get(Club)
    tables = tables_of(store, store.get(Night, club.night)) if club.open else []
    return [table for table in tables if not table.ended]


def end_tables(store: Store) -> None:
    for table in open_tables(store):
        store.record(table, TableEnded())


def at_tournaments(store: Store) -> set[int]:
    """Those who are sitting at a tournament's table."""
    return {p for table in open_tables(store) if table.opened.tournament for p in table.seats}


def table_of(store: Store, player: int) -> TableState | None:
    """The open table at which someone is sitting."""
    return next((table for table in open_tables(store) if player in table.seats), None)


def table_to_leave(store: Store, player: int) -> TableState | None:
    """The table at which someone is sitting. It is refused while a hand is in progress there."""
    if (table := table_of(store, player)) and table.live:
        raise Refusal(table.unfinished())
    return table


def stand_up(store: Store, player: int) -> None:
    """Take someone from their table, if they have one. A table ends when it is empty."""
    if table := table_to_leave(store, player):
        store.record(table, Unseated(player))
        if not table.seats:
            store.record(table, TableEnded())
