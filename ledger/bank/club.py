"""What lasts from night to night: the people, their money, and pots carried over."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from games.core.errors import Refusal
from games.core.facts import Fact
from games.core.house import Rules, only_numbers
from games.core.names import exact_key, find_name, name_key, nearest
from ledger import accounts
from ledger.accounts import Account, Balances, Kind
from ledger.money import Currency
from ledger.store.aggregate import Aggregate


class UnknownName(Refusal):
    def __init__(self, typed: str, near: str | None) -> None:
        way_out = f"Did you mean {near}? If not, " if near else "`player list` shows who is, and "
        super().__init__(
            f"Nobody called {typed!r} is in the book. {way_out}`player add` adds them."
        )
        self.near = near


class BookOpened(Fact, frozen=True):
    topic = "book.opened/1"
    book: str
    format: int


class CurrencyChosen(Fact, frozen=True):
    topic = "book.currency-chosen/1"
    code: str


class PlayerNamed(Fact, frozen=True):
    """A new player, or a new name for an old one."""

    topic = "book.player-named/1"
    player: int
    name: str


class PlayerRetired(Fact, frozen=True):
    topic = "book.player-retired/1"
    player: int
    retired: bool


class PlayerAliased(Fact, frozen=True):
    """From now on this player is read as another, or as themselves again if `into` is 0."""

    topic = "book.player-aliased/1"
    player: int
    into: int


class NightTurned(Fact, frozen=True):
    topic = "book.night-turned/1"
    night: int
    open: bool


class MoneyMoved(Fact, frozen=True):
    topic = "book.money-moved/1"
    source: Account
    target: Account
    amount: int
    why: str
    night: int = 0
    entry: int = 0


class PotHeld(Fact, frozen=True):
    """What is now held of the pot that a table left. `worth` is money, or chips if they had no
    `value`; `stakes` is what each player paid in."""

    topic = "book.pot-held/1"
    table: int
    night: int
    game: str
    value: int
    worth: int
    stakes: dict[int, int]


class PlanKept(Fact, frozen=True):
    """What is left of the plan of payments: payer, payee and amount."""

    topic = "book.plan-kept/1"
    payments: tuple[tuple[int, int, int], ...]


class TableHabit(Fact, frozen=True):
    """How the last table was played, which is how the next will be unless it is told. `game` is
    a table's `kind`."""

    topic = "book.table-habit/1"
    game: str
    rules: Rules
    real: bool

    def versioned(self) -> "TableHabit":
        """This event under the lowest version of its topic that can hold its rules."""
        kind = TableHabit if only_numbers(self.rules) else TableHabit2
        return kind(self.game, self.rules, self.real)


class TableHabit2(TableHabit, frozen=True):
    topic = "book.table-habit/2"


class ChipsHabit(Fact, frozen=True):
    """Whose chips the next tables stake, unless they are told."""

    topic = "book.chips-habit/1"
    chips: Literal["real", "book"]


class Person(Struct, frozen=True):
    name: str
    retired: bool = False
    into: int = 0


class Club(Aggregate):
    kind = "book"
    snapshots = True

    book: str = ""
    code: str = "USD"
    money_has_moved: bool = False
    people: dict[int, Person] = {}
    # The last night that was opened at a table, as opposed to imported.
    night: int = 0
    open: bool = False
    money: Balances = {}
    # The money accounts as that night opened, and what that night has done to them.
    money_before: Balances = {}
    money_tonight: Balances = {}
    pots: dict[int, PotHeld] = {}
    plan: tuple[tuple[int, int, int], ...] = ()
    house_rules: dict[str, Rules] = {}
    real_cards: bool = False
    chips: Literal["", "real", "book"] = ""

    def apply(self, event: Fact) -> None:
        match event:
            case MoneyMoved(source, target, amount):
                self.money_has_moved = True
                accounts.move(self.money, source, target, amount)
                if event.night == self.night:
                    accounts.move(self.money_tonight, source, target, amount)
            case BookOpened(book):
                self.book = book
            case CurrencyChosen(code):
                self.code = code
            case PlayerNamed(player, name):
                self.people[player] = replace(self.people.get(player, Person(name)), name=name)
            case PlayerRetired(player, retired):
                self.people[player] = replace(self.people[player], retired=retired)
            case PlayerAliased(player, into):
                self.people[player] = replace(self.people[player], into=into)
            case NightTurned():
                self.night, self.open = event.night, event.open
                self.money_before, self.money_tonight = dict(self.money), {}
            case PotHeld(table):
                self.pots[table] = event
                if not event.worth:
                    del self.pots[table]
            case PlanKept(payments):
                self.plan = payments
            case TableHabit(game, rules, real):
                self.house_rules[game], self.real_cards = rules, real
            case ChipsHabit(chips):
                self.chips = chips

    @property
    def currency(self) -> Currency:
        return Currency(self.code)

    def main(self, player: int) -> int:
        """Who a player is, once merges are applied."""
        for _ in self.people:
            if not (player and self.people[player].into):
                break
            player = self.people[player].into
        return player

    def name(self, player: int) -> str:
        return self.people[self.main(player)].name if player else "box"

    def known_as(self, typed: str) -> int | None:
        """The player who has this name, before merges are applied."""
        place = find_name(typed, [person.name for person in self.people.values()])
        return None if place is None else list(self.people)[place]

    def by_name_key(self) -> dict[str, int]:
        """Everyone under their `name_key`, with merges applied, for looking up many names. Of
        two in an old book who share a key, it gives the one with no invisible characters."""
        people = sorted(self.people.items(), key=lambda item: -len(exact_key(item[1].name)))
        return {name_key(person.name): self.main(player) for player, person in people}

    def find(self, typed: str) -> int:
        if player := self.known_as(typed):
            return self.main(player)
        raise UnknownName(typed, nearest(typed, map(self.name, self.people)))

    def find_all(self, typed: str | Sequence[str]) -> list[int]:
        players = [self.find(name) for name in ([typed] if isinstance(typed, str) else typed)]
        for player in players:
            if players.count(player) > 1:
                raise Refusal(f"{self.name(player)} is named twice. Name each person once.")
        return players

    def by_player(self, money: Balances) -> dict[int, int]:
        """The players' own accounts among these, with merges applied."""
        totals = {player: 0 for player, person in self.people.items() if not person.into}
        for player, amount in accounts.of_kind(money, Kind.BALANCE).items():
            totals[self.main(player)] += amount
        return totals

    @property
    def prize_pools(self) -> dict[int, int]:
        """The money in each tournament that is running."""
        return accounts.of_kind(self.money, Kind.PRIZE_POOL)

    @property
    def box(self) -> int:
        return -self.money.get(accounts.BOX, 0)
