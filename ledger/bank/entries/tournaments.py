"""The entries of a tournament. They say only what happened: `ledger.tournaments` works out the
places and the money from those that stand."""

from typing import Literal

from msgspec import Struct

from games.core.names import listed
from ledger.bank.entries.entered import Entered, Wording

Split = Literal["icm", "chips", "equal", "money"]
ClockAction = Literal["start", "pause", "next", "back"]


class Blinds(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """One level's forced bets. With no big blind, it is a break."""

    small: int = 0
    big: int = 0
    ante: int = 0


class Terms(Struct, frozen=True, omit_defaults=True):
    """How a tournament is played and paid. `pay` is in hundredths of a per cent, and is empty for
    the usual table. `minutes` is how long the blinds were made to last, or 0 if they were given."""

    entry: int
    stack: int
    level_seconds: int
    blinds: tuple[Blinds, ...]
    per_table: int
    minutes: int = 0
    pay: tuple[int, ...] = ()
    bounty: int = 0
    add_on: int = 0
    add_on_chips: int = 0
    round_to: int = 1
    rebuys_until: int | None = None

    @property
    def price(self) -> int:
        """What one entry costs, with its bounty."""
        return self.entry + self.bounty

    def tell(self, say: Wording) -> str:
        bounty = f" and a {say.money(self.bounty)} bounty" if self.bounty else ""
        return f"{say.money(self.entry)}{bounty} for {self.stack:,} chips"


class TournamentEntry(Entered, frozen=True):
    """`at` is when it was made, in milliseconds since 1970 in UTC."""

    tournament: int
    at: int


class TournamentOpened(TournamentEntry, frozen=True):
    """`draw` has the first players, in the order in which they drew their seats."""

    topic = "entry.tournament-opened/1"
    terms: Terms
    draw: tuple[int, ...] = ()

    def tell(self, say: Wording) -> str:
        return f"Tournament {self.tournament} opens: {self.terms.tell(say)}"


class TermsChanged(TournamentEntry, frozen=True):
    topic = "entry.terms-changed/1"
    terms: Terms

    def tell(self, say: Wording) -> str:
        return f"Tournament {self.tournament} has new terms, at {self.terms.tell(say)}"


class Placed(TournamentEntry, frozen=True, kw_only=True):
    """An entry that can be recorded late, to stand just `before` an earlier one."""

    before: int = 0

    def _how(self, cash: bool = False) -> str:
        return ", paying cash" * cash + f" (before entry {self.before})" * bool(self.before)


class Joined(Placed, frozen=True):
    topic = "entry.joined/1"
    player: int
    cash: bool = False
    rebuy: bool = False

    def tell(self, say: Wording) -> str:
        verb = "rebuys in" if self.rebuy else "enters"
        return f"{say.name(self.player)} {verb} tournament {self.tournament}{self._how(self.cash)}"


class AddedOn(Placed, frozen=True):
    topic = "entry.added-on/1"
    player: int
    cash: bool = False

    def tell(self, say: Wording) -> str:
        who, how = say.name(self.player), self._how(self.cash)
        return f"{who} takes the add-on in tournament {self.tournament}{how}"


class KnockedOut(Placed, frozen=True):
    topic = "entry.knocked-out/1"
    players: tuple[int, ...]
    by: int = 0

    def tell(self, say: Wording) -> str:
        names = dict.fromkeys(map(say.name, self.players))
        who, verb = listed(names), "is" if len(names) == 1 else "are"
        what = f"{say.name(self.by)} knocks {who}" if self.by else f"{who} {verb}"
        return f"{what} out of tournament {self.tournament}{self._how()}"


class Busted(KnockedOut, frozen=True, kw_only=True):
    """A knockout that a recorded hand made, and that goes if its last line is taken back."""

    topic = "entry.busted/1"
    hand: int

    def tell(self, say: Wording) -> str:
        return f"{super().tell(say)}, in hand {self.hand}"


class Chopped(TournamentEntry, frozen=True):
    """`numbers` are each player's chips; or their money, if that is the split."""

    topic = "entry.chopped/1"
    split: Split
    numbers: dict[int, int]

    def tell(self, say: Wording) -> str:
        show = say.money if self.split == "money" else "{:,}".format
        how = {"icm": "by ICM", "chips": "by chips", "equal": "equally", "money": "as agreed"}
        each = ", ".join(f"{say.name(player)} {show(n)}" for player, n in self.numbers.items())
        return f"Tournament {self.tournament} is chopped {how[self.split]}: {each}"


class ClockMoved(TournamentEntry, frozen=True):
    topic = "entry.clock-moved/1"
    action: ClockAction

    def tell(self, say: Wording) -> str:
        does = {"start": "starts", "pause": "pauses", "next": "goes on a level"}
        return f"The clock of tournament {self.tournament} {does.get(self.action, 'goes back')}"


class TournamentCancelled(TournamentEntry, frozen=True):
    topic = "entry.tournament-cancelled/1"

    def tell(self, say: Wording) -> str:
        return f"Tournament {self.tournament} is cancelled, and everyone is refunded"
