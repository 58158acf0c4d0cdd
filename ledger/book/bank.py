"""The methods of `Book` for people, nights and the bank."""

from __future__ import annotations

from ledger.bank import corrections, discrepancy, night_commands, people, settlement, status, teller
from ledger.bank.club import Club
from ledger.book.base import BookPart, command, entering, query
from ledger.money import Currency
from ledger.tables import going_home


class BankMethods(BookPart):
    @property
    def currency(self) -> Currency:
        with self._store.reading():
            return self._store.get(Club).currency

    @property
    def box(self) -> int:
        """The cash in the box."""
        with self._store.reading():
            return self._store.get(Club).box

    # People

    add_players = command(people.add_players)
    rename = command(people.rename)
    retire = command(people.retire)
    merge = entering(people.merge)
    players = query(people.players)
    shared_twice = query(people.shared_twice)

    def player(self, name: str) -> str:
        """Someone's name as the book has it."""
        with self._store.reading():
            club = self._store.get(Club)
            return club.name(club.find(name))

    # Nights

    open_night = command(night_commands.open_night)
    set_colours = command(night_commands.set_colours)
    resolve_night = entering(night_commands.resolve_night)
    discrepancy = query(discrepancy.discrepancy)
    nights = query(status.nights)
    status = query(status.status)

    # The bank

    buy_in = entering(teller.buy_in)
    cash_out = entering(going_home.cash_out)
    count = entering(teller.count)
    give = entering(teller.give)
    lend = entering(teller.lend)
    expense = entering(teller.expense)
    pay = entering(settlement.pay)
    pay_all = entering(settlement.pay_all)
    settle = query(settlement.settle)
    fix = entering(corrections.fix)
    void = entering(corrections.void)
    undo = entering(corrections.undo)
    entry = query(corrections.entry_line)
    entries = query(corrections.entries)
    last_entry = query(corrections.last_entry)
    last_command = query(corrections.last_command)
