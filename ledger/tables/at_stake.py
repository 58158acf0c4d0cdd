"""Keeping chips on the table while their owner has them at stake in a hand."""

from collections.abc import Sequence

from games.core.errors import Refusal
from games.core.facts import Fact
from ledger import accounts
from ledger.accounts import Kind
from ledger.bank.club import Club
from ledger.bank.entries import BoughtIn, Corrected, Counted, Entered
from ledger.bank.night_state import ChipsMoved, Night
from ledger.bank.seats import open_tables
from ledger.store.store import Store


def check_none_taken_off(store: Store, events: Sequence[Fact]) -> None:
    """Refuse entries that have left someone less than they are playing with. Real chips may be
    counted or corrected, since that only brings the book up to date."""
    club = store.get(Club)
    debited = {event.source for event in events if isinstance(event, ChipsMoved)}
    if not (club.open and any(accounts.kind_of(a) is Kind.STACK for a in debited)):
        return
    night = store.get(Night, club.night)
    entries = [event for event in events if isinstance(event, Entered)]
    mends = all(isinstance(entry, BoughtIn | Corrected | Counted) for entry in entries)
    for table in open_tables(store):
        if not table.live or table.opened.tournament or (mends and table.opened.real_chips):
            continue
        # Late, so that a bank command loads no game unless a hand is in play.
        from ledger.tables.hands import find_hand

        state = find_hand(store, table.live)
        for seat, player in enumerate(state.opened.players):
            playing = state.deal.game.at_stake(state.deal, seat)
            if accounts.stack(player) in debited and night.stack(player) < playing:
                raise Refusal(
                    f"{club.name(player)} is still in hand {table.live} with {playing:,}, and can "
                    "take none of that off the table. Do this when the hand has ended."
                )
