"""The night, and the tournament, that phones are about."""

from ledger import Book, Status, TournamentStatus


def night_on_show(book: Book) -> Status | None:
    """The open night, or else the last. An import can give a later number to an earlier night."""
    return book.status() if book.nights(1) else None


def night_mark(book: Book) -> str:
    """A mark that tells one night from another, even in a new book at an old place."""
    night = night_on_show(book)
    return f"{next(book.log()).hash} {[night.night] if night else []}"


def tournament_on_show(book: Book) -> TournamentStatus | None:
    """The open night's last tournament, unless it was called off."""
    night = night_on_show(book)
    found = book.tournaments(night.night) if night and night.open else []
    return found[-1] if found and found[-1].stage != "cancelled" else None
