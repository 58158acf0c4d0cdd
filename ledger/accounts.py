"""The accounts between which chips and money move. Each set sums to zero. See docs/format.md."""

from typing import NamedTuple

# Chips, within one night.
UNRECORDED = "unrecorded"
CARRIED_IN = "carried-in"
CARRIED_OUT = "carried-out"
# Money, through the whole book. The box's account is minus the cash in it.
BOX = "box"
CARRIED = "carried"
# In place of a player, the cash box.
THE_BOX = 0


class Transfer(NamedTuple):
    source: str
    target: str
    amount: int
    why: str

    def forwards(self) -> "Transfer":
        """The same transfer with an amount that is not negative."""
        if self.amount >= 0:
            return self
        return Transfer(self.target, self.source, -self.amount, self.why)


def bank(player: int) -> str:
    """Where a player's chips come from, so minus what they have bought."""
    return f"bank:{player}"


def stack(player: int) -> str:
    return f"stack:{player}"


def cashed(player: int) -> str:
    return f"cashed:{player}"


def ruled(player: int) -> str:
    return f"ruled:{player}"


def pot(table: int) -> str:
    return f"pot:{table}"


def balance(player: int) -> str:
    return f"balance:{player}" if player else BOX


def night_money(night: int) -> str:
    """What a night's chips are worth: in play while it is open, and held once it is closed."""
    return f"night:{night}"


def parts(account: str) -> tuple[str, int]:
    """An account's kind, and the number of its player, table or night, or else 0."""
    kind, _, number = account.partition(":")
    return kind, int(number or 0)


def money_account(chip_account: str, night: int) -> str:
    """The money account that moves when this chip account does."""
    kind, player = parts(chip_account)
    if kind in ("bank", "cashed", "ruled"):
        return balance(player)
    return CARRIED if kind in (CARRIED_IN, CARRIED_OUT) else night_money(night)


def move(accounts: dict[str, int], source: str, target: str, amount: int) -> None:
    """Empty accounts are dropped, so that a book's state does not grow with its age."""
    for account, change in ((source, -amount), (target, amount)):
        accounts[account] = accounts.get(account, 0) + change
        if not accounts[account]:
            del accounts[account]
