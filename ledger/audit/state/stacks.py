"""A tournament's chips, counted a second time from its entries and the play between them."""

from collections import Counter

from ledger import accounts
from ledger.accounts import Kind
from ledger.audit.state.book import AuditState
from ledger.bank.entries import tournaments as e


def tournament_chips(state: AuditState, tournament: int) -> Counter[str]:
    """By account, with merged players as one."""

    def stack(player: int) -> str:
        return accounts.stack(state.club.main(player))

    order, chips = state.tournaments[tournament], Counter[str]()
    entries = {number: state.entry(number).standing() for number in order}
    stated = [
        x.terms for x in entries.values() if isinstance(x, e.TournamentOpened | e.TermsChanged)
    ]
    joined: dict[int, bool] = {}
    for number, entry in entries.items():
        if isinstance(entry, e.Joined):
            chips[stack(entry.player)], joined[entry.player] = stated[-1].stack, True
        elif isinstance(entry, e.AddedOn) and entry.player in joined:
            chips[stack(entry.player)] += stated[-1].add_on_chips
        elif isinstance(entry, e.KnockedOut) and any(map(joined.get, entry.players)):
            for player in entry.players:
                held = chips.pop(stack(player), 0)
                joined |= {player: False} if player in joined else {}
                if entry.by and held > 0:
                    chips[stack(entry.by)] += held
        for account, change in state.played.get(number, {}).items():
            kind, whose = accounts.parts(account)
            chips[stack(whose) if kind is Kind.STACK else account] += change
    return chips
