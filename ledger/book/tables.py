"""The methods of `Book` for tables, hands and disputes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ledger.bank.effects import Effect
from ledger.bank.seats import TableState, open_tables
from ledger.book.base import BookPart, entering

if TYPE_CHECKING:
    from ledger.tables.recalling import Recalling
    from ledger.tables.replays import Replay
    from ledger.tables.table import Table


class TableMethods(BookPart):
    def open_table(
        self,
        game: str,
        names: Sequence[str] = (),
        *,
        real: bool | None = None,
        dealer: str | None = None,
        bots: Sequence[str] = (),
        rules: Mapping[str, str] | None = None,
        seed: str | None = None,
        chips: str | None = None,
        called: str | None = None,
        tournament: bool = False,
    ) -> Table:
        """Seat those named, or everyone with chips. `real`, `chips` (`real` or `book`) and the
        house rules are as last time unless given. Rules are written as in a hand file, such as
        `{"ante": "2"}`. `called` names a game that has no cards of its own. With `tournament` it
        is one of the running tournament's tables, with its players, stacks and blinds."""
        from ledger.tables.seating import open_table

        typed = {rule: str(value) for rule, value in (rules or {}).items()}
        with self._store.writing():
            number = open_table(
                self._store, game, names, real, dealer, bots, typed, seed, chips, called, tournament
            )
            return self.table(number)

    def table(self, number: int) -> Table:
        from ledger.tables.table import Table

        with self._store.reading():
            self._store.find(TableState, number, "`status` shows tonight's.")
        return Table(self._store, number)

    def tables(self) -> list[Table]:
        """The tables that are open."""
        with self._store.reading():
            return [self.table(table.number) for table in open_tables(self._store)]

    def cancel_night(self) -> int:
        """Drop the open night, if no entry or hand stands in it, and give its number."""
        from ledger.tables.cancelling import cancel_night

        with self._store.writing():
            return cancel_night(self._store)

    def replay(
        self, hand: int, name: str | None = None, *, asker: str = "", all_cards: bool = False
    ) -> Replay:
        """A hand step by step: all of it, or what one player knew.

        Where folded cards stay private, it has only those that were shown and those of the
        `asker`, whom the caller vouches for. `name` and `all_cards` add more only once the night
        has closed.
        """
        from ledger.tables.replays import replay

        with self._store.reading():
            return replay(self._store, hand, name, asker, all_cards)

    def award_hand(
        self, hand: int, names: Sequence[str], why: str, pot: int | None = None
    ) -> Effect:
        """Rule that a hand's pot belongs to these players, in equal shares. With side pots they
        get those that they could win, or only the one numbered `pot`, where 1 is the main pot."""
        from ledger.tables import rulings

        return entering(rulings.award)(self, hand, names, why, pot)

    def void_hand(self, hand: int, why: str) -> Effect:
        """Rule that a hand does not count."""
        from ledger.tables import rulings

        return entering(rulings.void)(self, hand, why)

    def rule_chips(self, hand: int, giver: str, taker: str, chips: int, why: str) -> Effect:
        """Rule that a hand leaves one player owing another some chips."""
        from ledger.tables import rulings

        return entering(rulings.move)(self, hand, giver, taker, chips, why)

    def recalling(self, hand: int, lines: Sequence[str] | None = None) -> Recalling:
        """Judge remembered lines of a hand, and save nothing. By default, the recorded ones."""
        from ledger.tables.recalling import recalling

        with self._store.reading():
            return recalling(self._store, hand, lines)

    def recall(self, hand: int, file: bytes, note: str = "") -> Effect:
        """Attach a hand file to a hand, as someone's recollection of it."""
        from ledger.tables import rulings

        return entering(rulings.recall)(self, hand, file, note)
