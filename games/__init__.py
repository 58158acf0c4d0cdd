"""What is allowed, and who won. Pure: no storage, clock, terminal or randomness of its own."""

from games.core.errors import Refusal

__all__ = ["Refusal"]
