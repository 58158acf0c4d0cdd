"""Every transfer as an hledger journal, so that another program can check the arithmetic."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import TextIO

from games.core.facts import Fact
from games.core.names import printable
from ledger import accounts
from ledger.accounts import Balances, Kind
from ledger.bank.club import Club, MoneyMoved
from ledger.bank.effects import tell_entry
from ledger.bank.night_state import ChipsMoved, Night
from ledger.bank.posting import Entry
from ledger.store.aggregate import stream_number
from ledger.store.codec import decode
from ledger.store.database import in_turns
from ledger.store.store import Store

_PREFACE = """\
; Every chip and money transfer of casekeeper book {book}, up to event {position}.
; A transaction's code is its event. Its date is when it was entered, and its second date,
; which `hledger --date2` uses, is the night's.
;
;   hledger check                             do the transfers add up to the book's figures?
;   hledger balance chips:players --depth 3   each player's result
;   hledger balance money:players             what each player is owed

decimal-mark .
commodity 1000. chips
commodity 1000.{places} {code}
"""


def write_journal(store: Store, out: TextIO) -> None:
    with store.reading():
        journal = _Journal(store)
    # Whoever reads `out` may be slow, and must not keep the book's writers waiting.
    for text in in_turns(journal.texts(), store.reading):
        out.write(text)


class _Journal:
    """Night 0 stands for the money accounts, which belong to no one night."""

    def __init__(self, store: Store) -> None:
        # Others may write meanwhile, and the last assertions must be of the transfers above them.
        self.store, self.end, self.club = store, store.position, deepcopy(store.get(Club))
        self.nights = store.count(Night)
        self.names = _account_names(self.club)
        self.balances: dict[str, int] = {}
        self.day = ""

    def texts(self) -> Iterator[str]:
        club = self.club
        places, position = "0" * club.currency.places, self.end + len(self.store.pending)
        yield _PREFACE.format(book=club.book, position=position, places=places, code=club.code)
        for position, time, stream, event in self._events():
            # hledger checks assertions in order of date, and clocks get set back.
            self.day = max(self.day, time[:10])
            if isinstance(event, ChipsMoved | MoneyMoved):
                yield self._transfer(position, stream, event)
        for night in range(1, self.nights + 1):
            yield from self._affirm(f"Night {night} as the book has it", night, self._chips(night))
        yield from self._affirm("Money as the book has it", 0, club.money)

    def _chips(self, number: int) -> Balances:
        """A night's accounts as they stood when the export began."""
        database, night = self.store.database, self.store.get(Night, number)
        last = database.row(night.stream, night.version)
        if last and last.position > self.end:
            past = Store(database, until=self.end)
            with past.reading():
                return past.get(Night, number).chips
        return night.chips

    def _events(self) -> Iterator[tuple[int, str, str, Fact]]:
        store = self.store
        for row in store.database.rows(0, self.end):
            if row.topic in (ChipsMoved.topic, MoneyMoved.topic):
                yield row.position, row.time, row.stream, decode(row.topic, row.body)
        for position, (stream, _, event, _) in enumerate(store.pending, store.position + 1):
            yield position, store.clock().isoformat(), stream, event

    def _transfer(self, position: int, stream: str, moved: ChipsMoved | MoneyMoved) -> str:
        if isinstance(moved, ChipsMoved):
            night, hand, amount = stream_number(stream), moved.hand, moved.chips
        else:
            night, hand, amount = moved.night, 0, moved.amount
        ledger = night if isinstance(moved, ChipsMoved) else 0
        played = f"={self.store.get(Night, night).opened.date}" if night else ""
        told = (
            tell_entry(self.store, self.store.get(Entry, moved.entry).made) if moved.entry else ""
        )
        what = _words(moved.why, ";|") + (told and f" | {_words(told, ';')}")
        numbers = {"night": night, "hand": hand, "entry": moved.entry}
        tags = ", ".join(f"{tag}:{number}" for tag, number in numbers.items() if number)
        lines = [f"\n{self.day}{played} ({position}) {what}  ; {tags}\n"]
        for account, change in ((moved.target, amount), (moved.source, -amount)):
            name = self._account(ledger, account)
            self.balances[name] = balance = self.balances.pop(name, 0) + change
            if not balance:
                del self.balances[name]
            # The bank's entries assert the running balance, which shows where a sum went astray.
            assertion = "" if hand else f" = {self._amount(ledger, balance)}"
            lines.append(f"    {name}  {self._amount(ledger, change)}{assertion}\n")
        return "".join(lines)

    def _affirm(self, title: str, night: int, booked: Balances) -> Iterator[str]:
        """Assert the book's own figures, which were not worked out here."""
        totals: dict[str, int] = {}
        for account, amount in booked.items():
            name = self._account(night, account)
            totals[name] = totals.get(name, 0) + amount
        if totals:
            yield f"\n{self.day} {title}\n"
        for name, total in sorted(totals.items()):
            yield f"    {name}  {self._amount(night, 0)} = {self._amount(night, total)}\n"

    def _amount(self, night: int, amount: int) -> str:
        return (
            f"{amount} chips" if night else f"{self.club.currency.plain(amount)} {self.club.code}"
        )

    def _account(self, night: int, account: str) -> str:
        kind, number = accounts.parts(account)
        if kind is Kind.BALANCE:
            return f"money:players:{self.names[number]}"
        if kind is Kind.PRIZE_POOL:
            return f"money:tournaments:tournament {number}"
        if not night:
            return f"money:nights:night {number}" if number else f"money:{kind}"
        if kind in accounts.PLAYERS_CHIPS:
            return f"chips:players:{self.names[number]}:night {night}:{kind}"
        return f"chips:table:night {night}:{kind}{f' {number}' if number else ''}"


def _words(text: str, marks: str) -> str:
    """One line with single spaces, and without the marks that mean something at its place."""
    return re.sub(f"[{marks}]", "_", printable(" ".join(text.split())))


def _account_names(club: Club) -> dict[int, str]:
    """Two names that differ only in such marks must still be two accounts."""
    names: dict[int, str] = {}
    taken = set()
    for player in dict.fromkeys(map(club.main, club.people)):
        name = _words(club.name(player), ":;")
        while name in taken:
            name += "_"
        taken.add(name)
        names[player] = name
    return {player: names[club.main(player)] for player in club.people}
