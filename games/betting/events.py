"""What happens in any game with bets: stakes, folds, the ranking of hands and the pots' fates."""

import re
from collections.abc import Sequence
from typing import Any, Self

from msgspec.structs import replace

from games.betting.pots import pot_name
from games.betting.wagers import wagers_of
from games.core.deal import POT, Deal, Payment
from games.core.events import AntePaid, Event, Move
from games.core.names import listed, quoted
from games.core.scene import Pot
from games.core.words import QUOTED, Words, split_outside_quotes

# Seats from the best hand down. Those in one tier tie.
Tiers = tuple[tuple[int, ...], ...]
_THEN = re.compile(rf"{QUOTED}|(?<!\S)(then)(?!\S)", re.IGNORECASE)


def with_stake(deal: Deal[Any], seat: int, chips: int, all_in: bool) -> Deal[Any]:
    """The deal with a stake noted. This is the `apply` of any event that pays into the pot."""
    return deal.but(wagers=wagers_of(deal).staked(seat, chips, all_in))


class AntePosted(AntePaid, frozen=True):
    """An ante that counts towards the pots that its payer can win."""

    topic = "betting.ante-posted/1"

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return with_stake(deal, self.seat, self.chips, False)


class StakeForced(Event, frozen=True):
    """A blind, a bring-in or the like, named by `kind`; or an ante that puts its payer all in."""

    topic = "betting.stake-forced/1"
    seat: int
    chips: int
    kind: str
    all_in: bool = False

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(self.seat, POT, self.chips, self.kind)]

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return with_stake(deal, self.seat, self.chips, self.all_in)

    def tell(self, deal: Deal[Any]) -> str:
        end = ", and is all in" * self.all_in
        return f"{deal.names[self.seat]} puts in {self.chips} for the {self.kind}{end}."


class Folded(Move, frozen=True):
    topic = "betting.folded/1"
    verb = "fold"
    usage = "Ann: fold"
    told = "{name} folds."

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return deal.but(wagers=wagers_of(deal).folding(self.seat))


class StakeReturned(Event, frozen=True):
    """Chips that nobody called, or that nobody still in may win, go back."""

    topic = "betting.stake-returned/1"
    seat: int
    chips: int

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        return [Payment(POT, self.seat, self.chips, "stake returned")]

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        return with_stake(deal, self.seat, -self.chips, self.seat in wagers_of(deal).all_in)

    def tell(self, deal: Deal[Any]) -> str:
        return f"{deal.names[self.seat]} takes back {self.chips}, which nobody still in matched."


def spelt(name: str) -> str:
    """A name as a ranking has it, where `then` is no part of a bare name."""
    has_then = "then" in name.lower().split()
    return f'"{name}"' if has_then and quoted(name) == name else quoted(name)


class HandsRanked(Move, frozen=True):
    """The table says who won, and who came next for the side pots."""

    topic = "betting.hands-ranked/1"
    verb = "winner"
    usage = "winner Ann then Ben"
    form = "winner NAME then NAME"
    by_table = True
    ranking: Tiers

    @classmethod
    def read(cls, seat: int, words: Words) -> Self:
        text = _THEN.sub(lambda found: "\n" if found[1] else found[0], " ".join(words.rest()))
        tiers = [split_outside_quotes(tier.strip(" ,"), ",") for tier in text.split("\n")]
        if not all(name.strip() for tier in tiers for name in tier):
            raise words.puzzled("That move lacks a name.")
        ranking = tuple(tuple(words.find(name) for name in tier) for tier in tiers)
        return cls(seat, ranking)

    def arguments(self, names: Sequence[str]) -> str:
        return " then ".join(", ".join(spelt(names[s]) for s in tier) for tier in self.ranking)

    def tell(self, deal: Deal[Any]) -> str:
        first, *rest = (listed(deal.names[seat] for seat in tier) for tier in self.ranking)
        best = "tie for the best hand" if len(self.ranking[0]) > 1 else "has the best hand"
        return ", then ".join([f"{first} {best}", *rest]) + "."


class PotAwarded(Event, frozen=True):
    """One of a hand's `pots` is paid. `place` 0 is the main pot, and `shares` are by seat."""

    topic = "betting.pot-awarded/1"
    place: int
    pots: int
    eligible: tuple[int, ...]
    shares: dict[int, int]
    why: str = ""

    @property
    def chips(self) -> int:
        return sum(self.shares.values())

    def apply(self, deal: Deal[Any]) -> Deal[Any]:
        wagers, pot = wagers_of(deal), Pot(self.chips, tuple(self.shares))
        return deal.but(wagers=replace(wagers, paid=(*wagers.paid, pot)))

    def payments(self, deal: Deal[Any]) -> Sequence[Payment]:
        why = "side pot won" if self.place else "pot won"
        return [Payment(POT, seat, chips, why) for seat, chips in self.shares.items() if chips]

    def tell(self, deal: Deal[Any]) -> str:
        names, pot = deal.names, f"{pot_name(self.place, self.pots)} of {self.chips}"
        if self.place:
            pot = f"{self.chips} in {pot_name(self.place, self.pots)}"
        if self.pots > 1:
            those = listed(names[seat] for seat in self.eligible)
            pot += f", which {'only ' * (len(self.eligible) == 1)}{those} could win"
        winners, why = listed(names[seat] for seat in self.shares), self.why and f": {self.why}"
        if len(self.shares) == 1:
            return f"{winners} takes {pot}{why}."
        parts = listed(f"{names[seat]} {chips}" for seat, chips in self.shares.items())
        return f"{winners} split {pot} ({parts}){why}."
