"""What a tournament's entries come to: who is in, the places, the prizes and the transfers.

Any of the entries may be void, so every list of them has an outcome and none is refused here. An
entry that no longer fits is left idle, and whether the tournament is over is decided last.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from games.core.shares import share
from ledger import accounts
from ledger.accounts import BOX, Transfer, balance
from ledger.bank.entries import tournaments as e
from ledger.reasons import Reason
from ledger.tournaments.prizes import prize_list, split_prizes
from ledger.tournaments.state import NumberedEntry

Stage = Literal["running", "finished", "cancelled", "void"]
# Why an entry that stands has no effect.
Misfit = Literal["not in", "no add-on", "other players", "other money"]


class Entrant(Struct):
    """`bounty` is what is on their head, and `bounties` what they have won or kept."""

    entries: int = 0
    add_ons: int = 0
    cash: int = 0
    bounty: int = 0
    bounties: int = 0
    knockouts: int = 0
    place: int | None = None
    prize: int = 0


class Outcome:
    """Players are numbers as they were entered, so a merge of names moves no money."""

    def __init__(self, opened: e.TournamentOpened, steps: Sequence[NumberedEntry]) -> None:
        self.opened, self.number = opened, opened.tournament
        void = not any(isinstance(entry, e.TournamentOpened) for _, entry in steps)
        self.steps = steps = [] if void else steps
        changes = [entry.terms for _, entry in steps if isinstance(entry, e.TermsChanged)]
        self.terms = changes[-1] if changes else opened.terms
        self.stage: Stage = "void" if void else "running"
        self.entrants: dict[int, Entrant] = {}
        self.left: list[int] = []
        # Those who went out together, first to last. Someone who rebuys is taken off it.
        self.gone: list[list[int]] = []
        self.chips_in_play = 0
        self.idle: dict[int, Misfit] = {}
        for number, entry in steps:
            self._take(number, entry)
        self.entries = sum(entrant.entries for entrant in self.entrants.values())
        self.pool = sum(map(self._to_pool, self.entrants.values()))
        self.prizes = prize_list(self.terms, self.pool, self.entries, len(self.entrants))
        if any(isinstance(entry, e.TournamentCancelled) for _, entry in steps):
            self.stage = "cancelled"
        elif not void:
            self._place()

    def _take(self, number: int, entry: e.TournamentEntry) -> None:
        terms = self.terms
        match entry:
            case e.Joined(player=player):
                entrant = self.entrants.setdefault(player, Entrant())
                entrant.entries += 1
                entrant.bounty += terms.bounty
                entrant.cash += terms.price * entry.cash
                self.chips_in_play += terms.stack
                if player not in self.left:
                    self.gone = [rest for tie in self.gone if (rest := _without(tie, [player]))]
                    self.left.append(player)
            case e.AddedOn(player=player):
                if player not in self.entrants or not terms.add_on_chips:
                    self.idle[number] = "no add-on" if player in self.entrants else "not in"
                    return
                self.entrants[player].add_ons += 1
                self.entrants[player].cash += terms.add_on * entry.cash
                self.chips_in_play += terms.add_on_chips
            case e.KnockedOut():
                if losers := [player for player in entry.players if player in self.left]:
                    self._knock_out(losers, entry.by if entry.by in self.entrants else 0)
                else:
                    self.idle[number] = "not in"

    def _knock_out(self, losers: list[int], by: int) -> None:
        for player in losers:
            self._take_bounty(player, by or player)
        if by:
            self.entrants[by].knockouts += len(losers)
        self.gone.append(losers)
        self.left = _without(self.left, losers)

    def _take_bounty(self, player: int, taker: int) -> None:
        self.entrants[taker].bounties += self.entrants[player].bounty
        self.entrants[player].bounty = 0

    def _place(self) -> None:
        ahead = len(self.left)
        for tie in reversed(self.gone):
            for player, prize in share(sum(self.prizes[ahead : ahead + len(tie)]), tie).items():
                self.entrants[player].place, self.entrants[player].prize = ahead + 1, prize
            ahead += len(tie)
        if ending := self._ending():
            numbers, amounts = ending
            self.stage = "finished"
            for player, own in numbers.items():
                self.entrants[player].place = 1 + sum(other > own for other in numbers.values())
                self.entrants[player].prize = amounts[player]
                self._take_bounty(player, player)

    def _ending(self) -> tuple[dict[int, int], dict[int, int]] | None:
        """What ranks those who are left, and their prizes: by the last chop that fits them, or
        because there is nobody else."""
        ending = None
        for number, chop in self.steps:
            if not isinstance(chop, e.Chopped):
                continue
            if chop.numbers.keys() != set(self.left):
                self.idle[number] = "other players"
            elif amounts := split_prizes(chop.split, chop.numbers, self.prizes):
                ending = chop.numbers, amounts
            else:
                self.idle[number] = "other money"
        if self.gone and len(self.left) < 2:
            return dict.fromkeys(self.left, 1), dict.fromkeys(self.left, self.prizes[0])
        return ending

    def _to_pool(self, entrant: Entrant) -> int:
        return entrant.entries * self.terms.entry + entrant.add_ons * self.terms.add_on

    def paid(self, entrant: Entrant) -> int:
        return self._to_pool(entrant) + entrant.entries * self.terms.bounty

    def transfers(self) -> Iterator[Transfer]:
        """All the money that should have moved. Nothing leaves the pool until the end."""
        pool = accounts.prize_pool(self.number)
        for player, entrant in self.entrants.items():
            own, add_ons = balance(player), entrant.add_ons * self.terms.add_on
            yield Transfer(own, pool, self.paid(entrant) - add_ons, Reason.TOURNAMENT_ENTRY)
            yield Transfer(own, pool, add_ons, Reason.ADD_ON)
            yield Transfer(BOX, own, entrant.cash, Reason.CASH_PAID_IN)
            if self.stage == "cancelled":
                yield Transfer(pool, own, self.paid(entrant), Reason.TOURNAMENT_REFUND)
            elif self.stage == "finished":
                yield Transfer(pool, own, entrant.prize, Reason.PRIZE)
                yield Transfer(pool, own, entrant.bounties, Reason.BOUNTIES)


def _without(players: list[int], others: list[int]) -> list[int]:
    return [player for player in players if player not in others]
