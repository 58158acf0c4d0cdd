"""The night, and the tournament, that phones are about."""

from ledger import Book, Status, TournamentStatus


def night_on_show(book: Book) -> Status | None:
    """The open night, or else the last. An import can give a later number to an earlier night."""
    last = next(iter(book.nights(1)), None)
    return book.status() if last and not last.open else last


def book_mark(book: Book) -> str:
    """The book's first hash. Reading the log is slow, so keep it."""
    return next(book.log()).hash


def night_mark(book_mark: str, night: Status | None) -> str:
    """A mark that tells one night from another, even in a new book at an old place."""
    return f"{book_mark} {[night.night] if night else []}"


def tournament_on_show(book: Book, night: Status | None) -> TournamentStatus | None:
    """An open night's last tournament, unless it was called off."""
    found = book.tournaments(night.night) if night and night.open else []
    return found[-1] if found and found[-1].stage != "cancelled" else None
