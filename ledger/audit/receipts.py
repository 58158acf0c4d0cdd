"""Receipts: one line, kept outside the book, that fixes its history up to one event."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from ledger.audit.findings import Audit, CheckedReceipt, brief
from ledger.audit.reading import Reader
from ledger.bank.club import BookOpened, Club
from ledger.store.codec import decode
from ledger.store.errors import Damaged
from ledger.store.store import Store

_WHOLE = re.compile(r"([0-9a-f]{16})-([0-9]{1,15})-([0-9a-f]{32})-([0-9a-f]{4})")


class Receipt(NamedTuple):
    book: str
    position: int
    hash: str

    def __str__(self) -> str:
        line = f"ck1-{self.book}-{self.position}-{self.hash}"
        # The check digits tell a slip in copying from a history that has changed.
        return f"{line}-{sha256(line.encode()).hexdigest()[:4]}"


def receipt(store: Store) -> str:
    """One line by which the players can later prove the book's history up to now."""
    with store.reading():
        database = store.database
        first, last = database.row(Club(1).stream), database.select("position = ?", store.position)
    opened = first and decode(first.topic, first.body)
    if not (isinstance(opened, BookOpened) and last and isinstance(last[0].hash, bytes)):
        raise Damaged("its first or last event cannot be read")
    return str(Receipt(opened.book, last[0].position, last[0].hash.hex()[:32]))


def read_receipts(text: str) -> list[Receipt | None]:
    """The receipts in a message, whatever a chat did to them. None is a garbled one."""
    plain = unicodedata.normalize("NFKC", text).lower()
    plain = re.sub(r"[^a-z0-9-]", "", re.sub("[\u2010-\u2015\u2212]", "-", plain))
    found: list[Receipt | None] = []
    for rest in plain.split("ck1-")[1:]:
        if match := _WHOLE.match(rest):
            held = Receipt(match[1], int(match[2]), match[3])
            found.append(held if str(held).endswith(match[4]) else None)
        elif re.match("[0-9a-f]{6}", rest):
            found.append(None)
    return found or [None]


def check_receipts(
    texts: Sequence[str], reader: Reader, book: str, sound_until: int, audit: Audit
) -> None:
    """`sound_until` is the last event up to which the chain was found whole."""
    for text in texts:
        for held in read_receipts(text):
            if held is None:
                typed = brief(" ".join(text.split()))
                audit.receipts.append(CheckedReceipt(typed, None, False))
                audit.report(
                    None,
                    f"The receipt {typed!r} is garbled, so it says nothing for or against the "
                    "book. Copy it again, from `ck1-` to the end of its fifth part.",
                )
                continue
            agrees = _agrees(held, reader, book, sound_until, audit)
            audit.receipts.append(CheckedReceipt(str(held), held.position, agrees))
    covered = max((r.position or 0 for r in audit.receipts if r.holds), default=0)
    audit.uncovered = reader.end - covered


def _agrees(held: Receipt, reader: Reader, book: str, sound_until: int, audit: Audit) -> bool:
    position = held.position
    if book and held.book != book:
        audit.report(
            None,
            f"A receipt is for another book, or this one was replaced: expected book {held.book}, "
            f"found book {brief(book)}.",
        )
    elif position > reader.end:
        audit.report(
            reader.end + 1,
            f"The book's end is cut off, or this is an older copy: a receipt expects at least "
            f"{position:,} events, found {reader.end:,}.",
        )
    elif position <= sound_until:
        found = "".join(row.hash.hex()[:32] for row in reader.select("position = ?", position))
        if found == held.hash:
            return True
        audit.report(
            position,
            f"The history up to here was rewritten since a receipt was made: expected the hash "
            f"{held.hash}, found {found or 'none'}.",
        )
    return False
