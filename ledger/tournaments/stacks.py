"""A tournament's stacks and pots, where its hands are recorded. They are never money."""

from collections import Counter

from ledger import accounts
from ledger.accounts import Kind
from ledger.bank.club import Club
from ledger.bank.entries import tournaments as e
from ledger.store.store import Store
from ledger.tournaments.outcome import Outcome
from ledger.tournaments.state import Tournament, timeline


class Stacks:
    """`players` are by their main numbers, and `pots` by table. Someone who is put out with chips
    gives them to whoever knocked them out, and with nobody named they leave play."""

    def __init__(self, store: Store, outcome: Outcome) -> None:
        main, terms, entries = store.get(Club).main, outcome.terms, dict(outcome.steps)
        played = store.get(Tournament, outcome.number).played
        self.players, self.pots = Counter[int](), Counter[int]()
        for number in timeline(store, outcome.number):
            match None if number in outcome.idle else entries.get(number):
                case e.Joined(player=player):
                    self.players[main(player)] = terms.stack
                case e.AddedOn(player=player):
                    self.players[main(player)] += terms.add_on_chips
                case e.KnockedOut(players=losers, by=by):
                    chips = sum(max(0, self.players.pop(main(p), 0)) for p in losers)
                    if by:
                        self.players[main(by)] += chips
            for account, change in played.get(number, {}).items():
                kind, whose = accounts.parts(account)
                if kind is Kind.POT:
                    self.pots[whose] += change
                else:
                    self.players[main(whose)] += change
