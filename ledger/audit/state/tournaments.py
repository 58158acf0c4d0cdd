"""A tournament's pool, places and prizes, worked out a second time and by other means."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

from ledger import accounts
from ledger.bank.entries import tournaments as e
from ledger.tournaments.icm import is_feasible
from ledger.tournaments.prizes import USUAL_PAY


class TournamentRecount:
    """From the entries that stand, in the order in which things happened."""

    def __init__(self, entries: Sequence[e.TournamentEntry]) -> None:
        self.stands = bool(entries) and isinstance(entries[0], e.TournamentOpened)
        self.cancelled = any(isinstance(entry, e.TournamentCancelled) for entry in entries)
        self.finished = False
        self.joined: Counter[int] = Counter()
        self.paid: Counter[int] = Counter()
        self.cash: Counter[int] = Counter()
        self.prizes: Counter[int] = Counter()
        self.places: dict[int, int] = {}
        # Each bounty that has been taken, by whom; and how many are on each head.
        self.taken: Counter[int] = Counter()
        self._heads: Counter[int] = Counter()
        # For those who are out: when they went, and their turn among those named with them.
        self._went: dict[int, tuple[int, int]] = {}
        if not self.stands:
            return
        stated = (x for x in entries if isinstance(x, e.TournamentOpened | e.TermsChanged))
        self.terms = [entry.terms for entry in stated][-1]
        for when, entry in enumerate(entries):
            self._take(when, entry)
        self.pool = self.paid.total() - self.terms.bounty * self.joined.total()
        if not self.cancelled:
            self._award([entry for entry in entries if isinstance(entry, e.Chopped)])

    @property
    def left(self) -> set[int]:
        return self.joined.keys() - self._went.keys()

    @property
    def running(self) -> bool:
        return self.stands and not (self.finished or self.cancelled)

    def _take(self, when: int, entry: e.TournamentEntry) -> None:
        terms = self.terms
        if isinstance(entry, e.Joined):
            self.joined[entry.player] += 1
            self._heads[entry.player] += 1
            self._went.pop(entry.player, None)
            self._charge(entry, terms.entry + terms.bounty)
        elif isinstance(entry, e.AddedOn) and entry.player in self.joined:
            self._charge(entry, terms.add_on)
        elif isinstance(entry, e.KnockedOut):
            for turn, player in enumerate(entry.players):
                if player in self.left:
                    self._went[player] = when, turn
                    taker = entry.by if entry.by in self.joined else player
                    self.taken[taker] += self._heads.pop(player)

    def _charge(self, entry: e.Joined | e.AddedOn, price: int) -> None:
        self.paid[entry.player] += price
        self.cash[entry.player] += price if entry.cash else 0

    def ladder(self) -> list[int]:
        """The prize for each place that is paid."""
        usual = [pay for least, pay in USUAL_PAY.items() if self.joined.total() >= least][-1]
        shares, unit = (self.terms.pay or usual)[: max(1, len(self.joined))], self.terms.round_to
        exact = [Fraction(self.pool * part, sum(shares)) for part in shares]
        if unit == 1:
            return _whole(exact, self.pool)
        ladder = [int(amount - amount % unit) for amount in exact]
        ladder[0] += self.pool - sum(ladder)
        return ladder

    def _award(self, chops: list[e.Chopped]) -> None:
        ladder, left = self.ladder(), self.left
        for player, (when, turn) in self._went.items():
            above = len(left) + sum(other > when for other, _ in self._went.values())
            tied = [other for time, other in self._went.values() if time == when]
            each, odd = divmod(sum(ladder[above : above + len(tied)]), len(tied))
            self.places[player] = above + 1
            self.prizes[player] = each + (sorted(tied).index(turn) < odd)
        if self._went and len(left) <= 1:
            self._finish(dict.fromkeys(left, 1), ladder[: len(left)])
            return
        for chop in reversed(chops):
            if set(chop.numbers) == left and (amounts := self.chopped(chop)):
                self._finish(chop.numbers, amounts)
                return

    def chopped(self, chop: e.Chopped) -> list[int] | None:
        numbers, players = list(chop.numbers.values()), len(chop.numbers)
        ladder = self.ladder()[:players]
        money = sum(ladder)
        if chop.split == "money":
            return numbers if sum(numbers) == money else None
        if chop.split == "icm":
            feasible = is_feasible(players, len(ladder))
            return _whole(_harville(tuple(numbers), tuple(ladder)), money) if feasible else None
        floor = min(ladder + [0] * (players - len(ladder)))
        weights = numbers if chop.split == "chips" else [1] * players
        rest = Fraction(money - floor * players, sum(weights))
        return _whole([floor + rest * weight for weight in weights], money)

    def _finish(self, numbers: Mapping[int, int], amounts: Sequence[int]) -> None:
        self.finished = True
        ranked = sorted(numbers.values(), reverse=True)
        for (player, number), amount in zip(numbers.items(), amounts, strict=True):
            self.places[player], self.prizes[player] = ranked.index(number) + 1, amount
        self.taken += self._heads

    def nets(self) -> dict[int, int]:
        """What has been booked to each player, less what they paid."""
        nets = {}
        for player, paid in self.paid.items():
            won = self.prizes[player] + self.taken[player] * self.terms.bounty
            nets[player] = (paid if self.cancelled else won if self.finished else 0) - paid
        return nets

    def money(self, tournament: int) -> Counter[str]:
        """What the tournament has done to the money accounts."""
        changes: Counter[str] = Counter()
        for player, net in self.nets().items():
            changes[accounts.balance(player)] += self.cash[player] + net
            changes[accounts.BOX] -= self.cash[player]
        # So a tournament that is over and has kept or made a unit cannot match its transfers.
        changes[accounts.prize_pool(tournament)] = self.paid.total() if self.running else 0
        return changes


def _whole(exact: Sequence[Fraction], total: int) -> list[int]:
    amounts = [int(amount) for amount in exact]
    for _ in range(total - sum(amounts)):
        amounts[max(range(len(exact)), key=lambda place: exact[place] - amounts[place])] += 1
    return amounts


@lru_cache(maxsize=8)
def _harville(stacks: tuple[int, ...], ladder: tuple[int, ...]) -> list[Fraction]:
    """ICM from the last paid place upwards. Eighty digits are cut to thirty places, so that
    amounts which are equal come out equal."""
    known: dict[tuple[int, ...], dict[int, Decimal]] = {}

    def worth(players: tuple[int, ...]) -> dict[int, Decimal]:
        place = len(stacks) - len(players)
        if place < len(ladder) and players not in known:
            known[players] = found = dict.fromkeys(players, Decimal(0))
            chips = sum(stacks[player] for player in players)
            for turn, winner in enumerate(players):
                chance = Decimal(stacks[winner]) / chips
                found[winner] += chance * ladder[place]
                for other, amount in worth(players[:turn] + players[turn + 1 :]).items():
                    found[other] += chance * amount
        return known.get(players, {})

    with localcontext(prec=80):
        return [Fraction(round(each, 30)) for each in worth(tuple(range(len(stacks)))).values()]
