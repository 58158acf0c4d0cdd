"""The methods of `Book` that answer from the read models."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from ledger.book.base import BookPart

if TYPE_CHECKING:
    from ledger.reports.hands import HandLine
    from ledger.reports.history import HistoryRow
    from ledger.reports.progress import Moment
    from ledger.reports.standings import Standing
    from ledger.reports.statement import StatementRow


class ReportMethods(BookPart):
    def history(
        self,
        name: str,
        *,
        night: int | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
        last: int | None = None,
    ) -> list[HistoryRow]:
        """Every chip in and out for one player, or the `last` few, with the running stack."""
        from ledger.reports.history import history

        return history(self._store, name, night, game, since, until, last)

    def hands(
        self,
        *,
        night: int | None = None,
        player: str | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
        last: int | None = None,
    ) -> list[HandLine]:
        from ledger.reports.hands import hands

        return hands(self._store, night, player, game, since, until, last)

    def standings(
        self,
        *,
        night: int | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> dict[str, Standing]:
        from ledger.reports.standings import standings

        return standings(self._store, night, game, since, until)

    def statement(self, name: str) -> list[StatementRow]:
        """How someone's balance arises."""
        from ledger.reports.statement import statement

        return statement(self._store, name)

    def progress(self, night: int) -> list[Moment]:
        """Everyone's result after each of a night's hands, counts and rulings."""
        from ledger.reports.progress import progress

        return progress(self._store, night)

    def rebuild_reports(self) -> None:
        """Work the read models out afresh from the events."""
        from ledger.reports.projection import rebuild

        rebuild(self._store)
