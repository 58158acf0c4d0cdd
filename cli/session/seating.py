"""Sitting out and coming back, for players who ask from their own phones."""

from contextlib import suppress

from games.core.errors import Refusal
from ledger import Book, Look, Table


def may_come_and_go(look: Look) -> bool:
    """Where stakes are fixed, each hand stands alone and so a player can miss one."""
    if look.tournament:
        return False
    return look.game.stakes.fixed and not (look.real and look.view().opening.real_chips)


class SeatChanges:
    """A wish that is made during a hand waits until that has ended."""

    def __init__(self, book: Book, table: Table) -> None:
        self._book, self._table = book, table
        # Whether each of these people wants to be dealt in.
        self.wishes: dict[str, bool] = {}

    def ask(self, look: Look, name: str, playing: bool, now: bool) -> None:
        if not (look.next and may_come_and_go(look)):
            raise Refusal("At this table, only the host can change the seats.")
        self.wishes.pop(name, None)
        if playing == (name in look.next.names):
            return
        self._check(name, playing)
        if now:
            self._grant(name, playing)
        else:
            self.wishes[name] = playing

    def grant_all(self) -> None:
        # Those who leave go first, to make room.
        for name in sorted(self.wishes, key=self.wishes.__getitem__):
            # Whoever can no longer be seated is offered the button again, which then says why.
            with suppress(Refusal):
                self._grant(name, self.wishes.pop(name))

    def _check(self, name: str, playing: bool) -> None:
        night = self._book.status()
        here = [table for table in night.tables if table.open and name in table.players]
        if not playing and any(len(table.players) == 1 for table in here):
            raise Refusal("Nobody else is seated. If you left too, the table would end.")
        if playing and here:
            raise Refusal("You are at another table. Ask the host to move you.")
        if playing and not (name in night.players and night.players[name].stack):
            raise Refusal("You have no chips. Ask the host for some first.")

    def _grant(self, name: str, playing: bool) -> None:
        with self._book.transaction():
            self._check(name, playing)
            (self._table.join if playing else self._table.leave)(name)
