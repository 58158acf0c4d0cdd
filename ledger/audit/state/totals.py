"""The audit's own results for each night, to hold the book's answers against."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from ledger.accounts import Kind, kind_of
from ledger.audit.state.night import UNOPENED, NightAccounts, player_of
from ledger.audit.state.tournaments import TournamentRecount
from ledger.bank.club import Club

# In place of a game: all that no game accounts for.
REST = "unrecorded"
TOURNAMENTS = "tournaments"


class ExpectedResult(Struct):
    """One person's night, or one game's part of it."""

    date: datetime.date
    value: int
    money: int = 0
    chips: int = 0
    bought: int = 0


class NightTotals:
    """One night's accounts as they end, and what each game did for each player."""

    __slots__ = ("chips", "games", "odd", "open", "opened", "struck", "tournaments")

    def __init__(self) -> None:
        self.opened = UNOPENED
        self.open = self.struck = False
        self.chips: dict[str, int] = {}
        # By player and game, the hands played and the chips won.
        self.games: dict[tuple[int, str], tuple[int, int]] = {}
        # Money from a pot, less than a chip's worth.
        self.odd: dict[int, int] = {}
        self.tournaments: dict[int, TournamentRecount] = {}

    def sum_up(self, night: NightAccounts) -> None:
        self.opened, self.open, self.struck = night.opened, night.open, night.struck
        self.chips = {account: chips for account, chips in night.chips.items() if chips}

    def score(self, player: int, game: str, hands: int, chips: int) -> None:
        before = self.games.get((player, game), (0, 0))
        self.games[player, game] = before[0] + hands, before[1] + chips

    def accounts(self) -> dict[int, Counter[str]]:
        """Each player's chip accounts that are not empty, by kind."""
        players: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for account, chips in self.chips.items():
            if player := player_of(account):
                players[player][kind_of(account)] = chips
        return players

    def parts(self) -> Iterator[tuple[int, str, int, ExpectedResult]]:
        """Each player's games and then the rest of their night, with the hands played."""
        date, value, accounts = self.opened.date, self.opened.value, self.accounts()
        rest = {player: own.total() for player, own in accounts.items()}
        for (player, game), (hands, chips) in self.games.items():
            if hands or chips:
                rest[player] = rest.get(player, 0) - chips
                yield player, game, hands, ExpectedResult(date, value, chips * value, chips)
        listed = self.opened.players if self.opened.imported else ()
        for player in {*rest, *self.odd, *listed}:
            chips, bought = rest.get(player, 0), -accounts[player][Kind.BANK]
            money = chips * value + self.odd.get(player, 0)
            yield player, REST, 0, ExpectedResult(date, value, money, chips, bought)
        for tournament in self.tournaments.values():
            for player, net in () if tournament.cancelled else tournament.nets().items():
                yield player, TOURNAMENTS, 0, ExpectedResult(date, value, net)


ExpectedResults = dict[tuple[str, int], ExpectedResult]


def results(club: Club, nights: Mapping[int, NightTotals]) -> dict[str | None, ExpectedResults]:
    """By name and night: the results of each game, and under None those of whole nights."""
    found: defaultdict[str | None, ExpectedResults] = defaultdict(dict)
    for number, night in nights.items():
        for player, game, _, part in () if night.struck else night.parts():
            for only in {None, *game.split(":", 1)}:
                blank = ExpectedResult(part.date, part.value)
                total = found[only].setdefault((club.name(player), number), blank)
                total.money += part.money
                total.chips += part.chips
                total.bought += part.bought
    return found


def hands_played(club: Club, nights: Mapping[int, NightTotals]) -> Counter[tuple[str, str]]:
    """By name and game."""
    hands: Counter[tuple[str, str]] = Counter()
    for night in nights.values():
        for (player, game), (played, _) in () if night.struck else night.games.items():
            hands[club.name(player), game.split(":", 1)[-1]] += played
    return +hands
