"""What happened, and who has what. `Book` is the one door."""

from games import Refusal
from ledger.book import Book

__all__ = ["Book", "Refusal"]
