"""Entries that move money alone."""

from collections.abc import Iterator

from games.core.names import listed
from games.core.shares import share
from ledger.accounts import Transfer, balance
from ledger.bank.entries.entered import Entered, Wording, noted
from ledger.reasons import Reason


class Spent(Entered, frozen=True):
    topic = "entry.spent/1"
    unit = "amount"
    player: int
    amount: int
    among: tuple[int, ...]
    note: str = ""

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        for sharer, part in share(self.amount, self.among).items():
            yield Transfer(balance(sharer), balance(self.player), part, Reason.EXPENSE)

    def tell(self, say: Wording) -> str:
        spent, among = say.money(self.amount), listed(map(say.name, self.among))
        return f"{say.name(self.player)} spends {spent} for {among}{noted(self.note)}"


class Paid(Entered, frozen=True):
    topic = "entry.paid/1"
    unit = "amount"
    payer: int
    payee: int
    amount: int

    def cash_transfers(self, value: int) -> Iterator[Transfer]:
        yield Transfer(balance(self.payee), balance(self.payer), self.amount, Reason.PAYMENT)

    def tell(self, say: Wording) -> str:
        payer = say.name(self.payer) if self.payer else "The box"
        payee = say.name(self.payee) if self.payee else "the box"
        return f"{payer} pays {payee} {say.money(self.amount)}"
