"""How someone's balance arises, in few enough lines to read out."""

import datetime
from collections.abc import Iterable

from msgspec import Struct
from sqlmodel import col

from games.core.names import counted
from ledger.bank.club import Club
from ledger.reports.models import Evening, Posting
from ledger.reports.projection import consult, is_current
from ledger.reports.scope import ids_of
from ledger.reports.shelf import Shelf, Wrong
from ledger.store.store import Store

# What a night adds up to one line each, whatever the number of entries.
_SUMMED = {
    "buy-in": "bought",
    "cash-out": "cashed out",
    "cashed out at closing": "cashed out",
    "cash paid in": "cash paid into the box",
    "cash paid out": "cash taken from the box",
}
_ORDER = list(dict.fromkeys(_SUMMED.values()))


class StatementRow(Struct):
    """Money. An `amount` adds to what is owed to this person, and `balance` is the sum so far."""

    night: int | None
    date: datetime.date | None
    entry: int | None
    what: str
    amount: int
    balance: int


def statement(store: Store, name: str) -> list[StatementRow]:
    """Each night's lines together, followed by the payments made before the next."""

    def question(shelf: Shelf) -> list[StatementRow]:
        club = store.get(Club)
        ids, nights = ids_of(club, name), {row.night: row for row in shelf.rows(Evening)}
        where = col(Posting.player).in_(ids), col(Posting.other).not_in(ids)
        blocks: dict[tuple[int, int], list[Posting]] = {}
        for posting in shelf.rows(Posting, *where, by=Posting.event):
            blocks.setdefault((posting.night, 0 if posting.night else posting.root), []).append(
                posting
            )
        rows: list[StatementRow] = []
        for (night, _), postings in blocks.items():
            voided = nights[night].struck if night else postings[0].why == "already paid"
            total = sum(posting.amount for posting in postings)
            if total or not voided:
                rows += _lines(club, nights.get(night), postings)
        balance = 0
        for row in rows:
            row.balance = balance = balance + row.amount
        if is_current(store, shelf) and balance != club.by_player(club.money)[club.find(name)]:
            raise Wrong
        return rows

    return consult(store, question)


def _lines(club: Club, night: Evening | None, postings: list[Posting]) -> Iterable[StatementRow]:
    lines: dict[str | int, list[Posting]] = {what: [] for what in _ORDER}
    for posting in postings:
        lines.setdefault(_SUMMED.get(posting.why, posting.entry), []).append(posting)
    for key, parts in lines.items():
        if not (amount := sum(part.amount for part in parts)):
            continue
        first = parts[0]
        what = key if isinstance(key, str) else _what(club, first, amount)
        if night and key in ("bought", "cashed out"):
            what += f" {counted(abs(amount) // night.value, 'chip')}"
        entry = first.entry if all(part.entry == first.entry for part in parts) else 0
        date = night.date if night else datetime.date.fromisoformat(first.time[:10])
        yield StatementRow(first.night or None, date, entry or None, what, amount, 0)


def _what(club: Club, posting: Posting, amount: int) -> str:
    other = club.name(posting.other) if posting.other else "the box"
    if posting.entry != posting.root:
        what = f"entry {posting.root} corrected"
    else:
        gained, lost = {
            "payment": (f"paid {other}", f"was paid by {other}"),
            "expense": ("spent for the others", f"share of what {other} spent"),
            "give": ("chips given by another player", "chips given to another player"),
            "already paid": ("imported losses, already paid", "imported winnings, already paid"),
        }.get(posting.why, (posting.why, posting.why))
        what = gained if amount > 0 else lost
    return f"{what}{posting.note and f' ({posting.note})'}"
