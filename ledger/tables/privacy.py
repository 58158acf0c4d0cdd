"""Who may see which cards. Replays, the log and exports ask here, and every face draws from them.

A hand in play shows only what lies face up, and once over it shows everything. But in a game that
keeps folded cards, a finished hand still shows only what lay face up. Its secret gives every card
away, so that is withheld until the night closes or is cancelled, neither of which can be undone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from games.core.errors import Refusal
from ledger.bank.club import Club
from ledger.bank.night_state import Night
from ledger.bank.seats import HandBegun, TableState, tables_of
from ledger.store.aggregate import stream_name
from ledger.store.store import Store

if TYPE_CHECKING:
    from ledger.tables.hands import HandState


def is_sealed(store: Store, hand: HandState) -> bool:
    """Whether a hand's secret and hidden cards are still withheld."""
    private = hand.deal.game.keeps_folded_cards
    return hand.live or (private and store.get(Night, hand.opened.night).open)


def viewer_of(
    store: Store, hand: HandState, seat: int | None, asker: int | None, all_cards: bool
) -> int | None:
    """Whose view of a hand may be given: a seat's, NOBODY's, or None for every card.

    Whoever asks for a `seat` need not be that player. The `asker` is a seat known to be asking.
    """
    from games.core.deal import NOBODY

    private = hand.deal.game.keeps_folded_cards
    own = NOBODY if asker is None or hand.live else asker
    if not is_sealed(store, hand):
        return own if private and seat is None and not all_cards else seat
    if all_cards:
        until = f"night {hand.opened.night} closes" if private else "it ends"
        raise Refusal(
            f"Hand {hand.number}'s hidden cards stay private until {until}. "
            f"`replay {hand.number}` gives those that were shown."
        )
    return own


def sealed_streams(store: Store) -> set[str]:
    """The streams whose salted bodies are still withheld."""
    club = store.get(Club)
    tables = tables_of(store, store.get(Night, club.night)) if club.open else []
    hands, sealed = [table.live for table in tables if table.live], set[str]()
    for table in reversed(tables):
        if private := _keeps_folded_cards(table):
            hands += [begun.hand for _, begun in store.search(HandBegun, TableState, table.number)]
        if private or not table.ended or table.stream in sealed:
            # A table's seed comes from that of the table which it follows.
            sealed |= {table.stream, stream_name("table", table.opened.follows)}
    return sealed | {stream_name("hand", hand) for hand in hands}


def _keeps_folded_cards(table: TableState) -> bool:
    from games.core.lookup import find_game

    return find_game(table.opened.game).keeps_folded_cards
