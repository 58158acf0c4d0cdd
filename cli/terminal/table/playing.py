"""Playing the moves of one typed line, in full or in short forms: all of them, or none."""

from collections.abc import Iterable

from cli.terminal.table.local import LocalTable
from cli.terminal.table.refusals import explained, unknown_line
from games.core.cards import Cards
from games.core.deal import NOBODY
from games.core.errors import Incomplete, Refusal, UnknownLine, Unreadable
from games.core.events import Move
from games.core.names import listed
from games.core.referee import begin, read
from games.core.short import AmbiguousLine, NoShortForm, Shorthand
from games.core.words import split_outside_quotes
from ledger import Look


def play_line(local: LocalTable, line: str, screen: bool, words: Iterable[str]) -> None:
    """Play a line, or refuse it with the reason and the choices. At a screen, one that leaves a
    question open raises Incomplete. `words` are all that a line may begin with."""
    playing = _Playing(local)
    try:
        playing.play(line)
    except Refusal as refusal:
        played, why = ", ".join(playing.played), str(refusal)
        if isinstance(refusal, Incomplete) and screen:
            start = f"{played}, {refusal.start}" if played else refusal.start
            raise Incomplete(refusal.question, start, refusal.answers) from None
        if played:
            raise Refusal(f"None of the line was played. After `{played}`: {why}") from None
        if isinstance(refusal, AmbiguousLine):
            raise
        if isinstance(refusal, UnknownLine):
            why = unknown_line(line, local.session.names, words)
        raise Refusal(explained(local, why, playing.move, line, screen)) from None
    if playing.move and playing.move.seat not in (NOBODY, local.shown):
        local.shown = NOBODY


class _Playing:
    def __init__(self, local: LocalTable) -> None:
        self.local = local
        # The move being tried, where the program deals, and the lines of those before it.
        self.move: Move | None = None
        self.played: list[str] = []

    def play(self, line: str) -> None:
        local = self.local
        try:
            read(local.look.game, local.session.names, line)
        except Unreadable as unread:
            with local.book.transaction():
                self._play_short(line, unread)
        else:
            self._play(line)

    def _play(self, line: str) -> None:
        local = self.local
        if local.look.real:
            local.table.play(line)
            return
        self.move = move = local.look.read(line, local.viewer)
        if move.seat != NOBODY and move.seat not in local.session.people:
            raise Unreadable(f"The computer plays {local.session.names[move.seat]}'s seat.")
        local.table.play(move)

    def _play_short(self, line: str, unread: Unreadable) -> None:
        local, look = self.local, self.local.table.look()
        if not (look.live or look.real):
            raise unread
        while line:
            try:
                shorthand = _shorthand(local, look)
                move, line = shorthand.first_move(line, follows=bool(self.played))
            except NoShortForm as puzzle:
                raise puzzle if self.played else unread from None
            # Refusing the second move could give away a card that the first had turned.
            if line and not look.real:
                raise Unreadable("When the program deals, a line holds one move.")
            self._play(said := move.line(shorthand.deal.names))
            self.played.append(said)
            look, rest = local.table.look(), line.strip(", ")
            if line and not look.live:
                raise Refusal(f"That ends the deal, so `{rest}` needs its own line.")
            if line and look.view().dispute:
                local.notes.append(f"Not played yet: {rest}")
                return


def _shorthand(local: LocalTable, look: Look) -> Shorthand:
    def hand(seat: int) -> Cards:
        may_see = look.live and (seat == local.viewer or (look.real and not local.public))
        return look.view(seat).hand(seat) if may_see else ()

    upcoming = None if look.live or look.tournament_over else look.next
    deal = begin(upcoming).deal if upcoming else look.view(local.viewer)
    return Shorthand(deal, local.viewer, hand, list(local.book.status().players))


def names_someone(local: LocalTable, line: str) -> bool:
    """Whether a line begins as the answer to who won a pot: with a name, or the start of one."""
    first = split_outside_quotes(line, ",")[0].split(" then ")[0]
    return bool(_shorthand(local, local.look).seats_meant(first))


def misdeal_question(local: LocalTable) -> str:
    """What to ask before a misdeal that would undo more than the deal's own antes and blinds."""
    if not local.look.live:
        return ""
    deal = local.look.view()
    if deal.dispute or not any(deal.net) or deal.net == begin(deal.opening).deal.net:
        return ""
    stakes = deal.game.stakes
    undone = listed(
        f"{name} {'gives' if net > 0 else 'gets'} back {abs(net):,}"
        for name, net in zip(deal.names, deal.net, strict=True)
        if net
    )
    other_way = f" `stop` ends the {stakes.deal} with settled bets standing." * stakes.banked
    return f"A misdeal undoes every bet of this {stakes.deal}: {undone}.{other_way}"
