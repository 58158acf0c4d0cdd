"""The accounts between which chips and money move. Each set sums to zero. See docs/format.md.

An account is stored as text, such as "stack:3", and only this file spells or reads that text.
"""

from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, NewType, TypeVar

Account = NewType("Account", str)
Balances = dict[Account, int]
_Text = TypeVar("_Text", bound=str)


class Kind(StrEnum):
    # Chips, within one night: a player's, a table's, and the night's own.
    BANK = "bank"
    STACK = "stack"
    CASHED = "cashed"
    RULED = "ruled"
    POT = "pot"
    UNRECORDED = "unrecorded"
    CARRIED_IN = "carried-in"
    CARRIED_OUT = "carried-out"
    # Money, through the whole book.
    BALANCE = "balance"
    NIGHT = "night"
    BOX = "box"
    CARRIED = "carried"
    PRIZE_POOL = "prize-pool"
    # What only a damaged or forged book holds. The audit names it.
    UNKNOWN = "unknown"

    @classmethod
    def _missing_(cls, value: object) -> "Kind":
        return cls.UNKNOWN


# The chip accounts that add up to a player's result.
PLAYERS_CHIPS = frozenset({Kind.BANK, Kind.STACK, Kind.CASHED, Kind.RULED})

UNRECORDED = Account(Kind.UNRECORDED.value)
CARRIED_IN = Account(Kind.CARRIED_IN.value)
CARRIED_OUT = Account(Kind.CARRIED_OUT.value)
# The box's account is minus the cash in it.
BOX = Account(Kind.BOX.value)
CARRIED = Account(Kind.CARRIED.value)
# In place of a player, the cash box.
THE_BOX = 0


class Transfer(NamedTuple):
    source: Account
    target: Account
    amount: int
    why: str

    def forwards(self) -> "Transfer":
        """The same transfer with an amount that is not negative."""
        if self.amount >= 0:
            return self
        return Transfer(self.target, self.source, -self.amount, self.why)


def bank(player: int) -> Account:
    """Where a player's chips come from, so minus what they have bought."""
    return Account(f"bank:{player}")


def stack(player: int) -> Account:
    return Account(f"stack:{player}")


def cashed(player: int) -> Account:
    return Account(f"cashed:{player}")


def ruled(player: int) -> Account:
    return Account(f"ruled:{player}")


def pot(table: int) -> Account:
    return Account(f"pot:{table}")


def balance(player: int) -> Account:
    return Account(f"balance:{player}") if player else BOX


def night_money(night: int) -> Account:
    """What a night's chips are worth: in play while it is open, and held once it is closed."""
    return Account(f"night:{night}")


def prize_pool(tournament: int) -> Account:
    """All that has been paid into a tournament, bounties included, until it ends."""
    return Account(f"prize-pool:{tournament}")


@lru_cache(maxsize=4096)
def parts(account: str) -> tuple[Kind, int]:
    """An account's kind, and the number of its player, table or night, or else 0."""
    kind, _, number = account.partition(":")
    if number and not (number.isdecimal() and len(number) < 10):
        return Kind.UNKNOWN, 0
    return Kind(kind), int(number or 0)


@lru_cache(maxsize=4096)
def kind_of(account: str) -> Kind:
    return parts(account)[0]


def of_kind(balances: Mapping[_Text, int], kind: Kind) -> dict[int, int]:
    """The balances of one kind, by the number of their player, table or night."""
    return {parts(a)[1]: amount for a, amount in balances.items() if kind_of(a) is kind}


def money_account(chip_account: Account, night: int) -> Account:
    """The money account that moves when this chip account does."""
    kind, player = parts(chip_account)
    if kind in (Kind.BANK, Kind.CASHED, Kind.RULED):
        return balance(player)
    return CARRIED if chip_account in (CARRIED_IN, CARRIED_OUT) else night_money(night)


def move(balances: Balances, source: Account, target: Account, amount: int) -> None:
    """Make a transfer. Empty accounts are dropped, so that state does not grow with age."""
    for account, change in ((source, -amount), (target, amount)):
        if left := balances.get(account, 0) + change:
            balances[account] = left
        else:
            balances.pop(account, None)
