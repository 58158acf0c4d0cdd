"""The methods of `Book` that look back."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, time
from typing import TYPE_CHECKING

from ledger.book.base import BookPart

if TYPE_CHECKING:
    from ledger.reports.changes import Change
    from ledger.reports.hands import HandLine
    from ledger.reports.history import HistoryRow
    from ledger.reports.night_statement import NightStatement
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
        at: time | Sequence[time] | None = None,
    ) -> list[HistoryRow]:
        """Every chip in and out for one player, or the `last` few, with the running stack. With
        `at`, those at about that time of day on their last night; of several times, the one that
        fits that night best."""
        from ledger.reports.history import around, history

        found = history(self._store, name, night, game, since, until, 1 if at else last)
        if not (at and found):
            return found
        whole_night = history(self._store, name, found[0].night, game, since, until)
        return around(whole_night, at)

    def hands(
        self,
        *,
        night: int | None = None,
        player: str | None = None,
        game: str | None = None,
        since: date | None = None,
        until: date | None = None,
        last: int | None = None,
        at: time | Sequence[time] | None = None,
    ) -> list[HandLine]:
        """With `at`, those in play at about that time of day, on the last night that has any."""
        from ledger.reports.hands import around, hands

        found = hands(self._store, night, player, game, since, until, 1 if at else last)
        if not (at and found):
            return found
        whole_night = hands(self._store, found[0].night, player, game, since, until)
        return around(whole_night, at)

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

    def statement(self, name: str, night: int | None = None) -> list[StatementRow]:
        """How someone's balance arises, over all nights or in one."""
        from ledger.reports.statement import statement

        return statement(self._store, name, night)

    def night_statement(self, night: int | None = None) -> NightStatement:
        """The whole story of a night, from cards to payment: tonight's, unless one is named."""
        from ledger.reports.night_statement import night_statement

        with self._store.reading():
            return night_statement(self._store, night)

    def changes(self) -> list[Change]:
        """Every fix, void, ruling, late entry, merge and import, each with its night."""
        from ledger.reports.changes import changes

        with self._store.reading():
            return changes(self._store)

    def progress(self, night: int) -> list[Moment]:
        """Everyone's result after each of a night's hands, counts and rulings."""
        from ledger.reports.progress import progress

        return progress(self._store, night)

    def rebuild_reports(self) -> None:
        """Work the read models out afresh from the events."""
        from ledger.reports.projection import rebuild

        rebuild(self._store)
