"""The methods of `Book` for tournaments.

Each takes the number of a `tournament`, and without it means the one that is running. With
`before`, it records what was forgotten, just before that entry.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ledger.bank.effects import Effect
from ledger.bank.night_commands import close_night
from ledger.bank.pots import PotFate
from ledger.book.base import BookPart, entering

if TYPE_CHECKING:
    from ledger.bank.entries.tournaments import ClockAction, Split
    from ledger.tournaments.terms import TournamentOptions
    from ledger.tournaments.views import ChopPreview, ClockView, TournamentStatus


class TournamentMethods(BookPart):
    def close_night(
        self, *, pot: PotFate | None = None, difference: str | None = None, as_booked: bool = False
    ) -> Effect:
        """Cash out those who are left. `difference` is hold, share or someone's name. A night
        cannot close over a running tournament."""
        from ledger.tournaments.booking import check_none_running

        with self._store.writing():
            check_none_running(self._store, "the night closes")
            return entering(close_night)(self, pot=pot, difference=difference, as_booked=as_booked)

    def open_tournament(
        self, names: Sequence[str], options: TournamentOptions, *, cash: bool = False
    ) -> Effect:
        """Open one in tonight's night, and enter these people."""
        from ledger.tournaments.commands import open_tournament

        return entering(open_tournament)(self, names, options, cash)

    def change_tournament(
        self, options: TournamentOptions, *, tournament: int | None = None
    ) -> Effect:
        """Change its terms. Prices apply to all of its entries, earlier ones included."""
        from ledger.tournaments.commands import change

        return entering(change)(self, options, tournament)

    def enter_tournament(
        self,
        names: str | Sequence[str],
        *,
        cash: bool = False,
        tournament: int | None = None,
        before: int = 0,
    ) -> Effect:
        """A late entry, or a rebuy for someone who is out."""
        from ledger.tournaments.commands import enter

        return entering(enter)(self, names, cash, tournament, before)

    def add_on(
        self,
        names: str | Sequence[str],
        *,
        cash: bool = False,
        tournament: int | None = None,
        before: int = 0,
    ) -> Effect:
        from ledger.tournaments.commands import add_on

        return entering(add_on)(self, names, cash, tournament, before)

    def knock_out(
        self,
        names: str | Sequence[str],
        *,
        by: str | None = None,
        tournament: int | None = None,
        before: int = 0,
    ) -> Effect:
        """Several names tie. When one player is left, the prizes are booked."""
        from ledger.tournaments.commands import knock_out

        return entering(knock_out)(self, names, by, tournament, before)

    def chop(
        self, numbers: Mapping[str, int], split: Split = "icm", *, tournament: int | None = None
    ) -> Effect:
        """End it with a deal. `numbers` are everyone's chips, or their money for that split."""
        from ledger.tournaments.commands import chop

        return entering(chop)(self, numbers, split, tournament)

    def move_clock(self, action: ClockAction, *, tournament: int | None = None) -> Effect:
        from ledger.tournaments.commands import move_clock

        return entering(move_clock)(self, action, tournament)

    def cancel_tournament(self, *, tournament: int | None = None) -> Effect:
        """Refund everyone's balance. Cash stays in the box until it is paid out."""
        from ledger.tournaments.commands import cancel

        return entering(cancel)(self, tournament)

    def preview_chop(
        self, numbers: Mapping[str, int], split: Split = "icm", *, tournament: int | None = None
    ) -> ChopPreview:
        from ledger.tournaments.views import chop_preview

        with self._store.reading():
            return chop_preview(self._store, numbers, split, tournament)

    def tournament(self, tournament: int | None = None) -> TournamentStatus:
        """That one; or else the one that is running, or the last."""
        from ledger.tournaments.views import status

        with self._store.reading():
            return status(self._store, tournament)

    def tournaments(self, night: int | None = None) -> list[TournamentStatus]:
        from ledger.tournaments.state import of_night

        with self._store.reading():
            # Every `status` asks, and most nights have none to load the rest for.
            if night is not None and not of_night(self._store, night):
                return []
            from ledger.tournaments.views import tournaments

            return tournaments(self._store, night)

    def tournament_clock(self, tournament: int | None = None) -> ClockView | None:
        """The clock at this moment, or None if the book has no tournament."""
        from ledger.tournaments.views import clock

        with self._store.reading():
            return clock(self._store, tournament)
