"""The night that phones are about."""

from ledger import Book, Status


def night_on_show(book: Book) -> Status | None:
    """The open night, or else the last. An import can give a later number to an earlier night."""
    return book.status() if book.nights(1) else None
