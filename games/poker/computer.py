"""The computer's poker, from its own view alone: each move, and the reason for it.

It weighs its share of the pot at a showdown against the price of a call. It wants more with players
still to act, gives more credit to bigger bets, and now and then bluffs when few are left.
"""

from math import ceil, floor, sqrt
from random import Random

from games.betting.limits import may_raise, pot_raise, reach
from games.betting.rounds import bet_of, to_call
from games.core.cards import UNKNOWN, show_all
from games.core.deal import without
from games.core.game import Hint
from games.core.names import counted, listed
from games.poker.bets import BetMade, BroughtIn, Called, Checked, Folded, Raised
from games.poker.chances import Trials
from games.poker.drawing import kept
from games.poker.events import Discarded, StoodPat
from games.poker.naming import holding
from games.poker.state import BOARD, PokerDeal, brings_in, cards_of, contenders

# Trials come in batches, until the move is clear or this much `Trials.cost` is spent.
_BATCH, _SMALL_BATCH, _WORK = 16, 8, 400
# A hint quotes the share, so it has at least this much work spent on it.
_HINT_WORK = 2000
# Beyond this many rivals, the rest are allowed for by arithmetic.
_MOST_RIVALS = 3


def advise(
    view: PokerDeal, seat: int, luck: Random, quick: bool = False, careful: bool = False
) -> Hint:
    if view.state.showdown:
        return Hint(None)
    if UNKNOWN in cards_of(view, seat) + view.cards(BOARD):
        stay = BroughtIn if brings_in(view) else Called if to_call(view, seat) else Checked
        return Hint(StoodPat(seat) if view.state.drawing else stay(seat))
    return _draw(view, seat) if view.state.drawing else _Turn(view, seat).bet(luck, quick, careful)


def _draw(view: PokerDeal, seat: int) -> Hint:
    terms, hand = view.state.terms, view.game.sorted_hand(view, seat)
    keep = kept(terms.evaluator, hand, view.state.street + 1 == len(terms.streets))
    if not (thrown := without(hand, keep)):
        return Hint(
            StoodPat(seat), f"You have {holding(terms.evaluator, hand)}, too good to break."
        )
    if not keep:
        return Hint(Discarded(seat, thrown), "None of these cards is low enough to keep.")
    if terms.evaluator.rankings[0].low:
        aim = "draw to a low"
    elif len(keep) == 4 and len({card[0] for card in keep}) > 2:
        suits = {card[-1] for card in keep if card not in terms.evaluator.wild}
        aim = f"draw to a {'flush' if len(suits) == 1 else 'straight'}"
    else:
        aim = f"try to improve on {holding(terms.evaluator, hand)}"
    return Hint(Discarded(seat, thrown), f"Keep {show_all(without(hand, thrown))}, and {aim}.")


class _Turn:
    """One turn to bet. Shares are fractions of the pot."""

    def __init__(self, view: PokerDeal, seat: int) -> None:
        self.view, self.seat = view, seat
        state, now = view.state, view.state.round
        self.owed = view.afford(seat, to_call(view, seat))
        mine = state.wagers.put[seat] + self.owed
        # A short stack cannot win what it has not matched.
        self.pot = view.pot - sum(max(0, put - mine) for put in state.wagers.put)
        self.behind = len(now.waiting) - 1
        self.last_round = state.street + 1 == len(state.terms.streets)
        self.opening = not (state.street or now.raises)
        others = [each for each in contenders(view) if each != seat]
        # Those who have yet to pay may well fold, so they count as position, not as rivals.
        paid = [e for e in others if e in state.wagers.all_in or bet_of(view, e) == now.highest]
        self.rivals = sorted(paid, key=lambda each: each != now.leader) or others[-1:]
        self.even = 1 / (1 + len(self.rivals))

    def bet(self, luck: Random, quick: bool, careful: bool) -> Hint:
        view, seat = self.view, self.seat
        raised, to_stay = self._raise(), self._share_to_call()
        to_raise = max(self._share_to_raise(), to_stay)
        lines = [to_stay] * bool(self.owed) + [to_raise] * bool(raised)
        share = self._share(lines, luck, quick, careful)
        has = self._standing(share)
        if raised and share >= to_raise:
            return Hint(raised, f"{has} That is well ahead, so make worse hands pay.")
        if raised and luck.random() < self._bluffing(share):
            few = "nobody has shown strength, and few are left to call"
            return Hint(raised, f"{has} This is a bluff: {few}.")
        if brings_in(view):
            return Hint(BroughtIn(seat), f"{has} You must bring in, so pay the least.")
        if not self.owed:
            return Hint(Checked(seat), f"{has} Staying in is free, and it is too little to bet on.")
        price = f"Calling {self.owed} to win {self.pot} needs {self._odds():.0%}"
        if to_stay > self._odds() + 0.01:
            ahead = f"{self.behind} still to act" if self.behind else "more betting to come"
            price += f", or {to_stay:.0%} with {ahead}"
        return Hint((Called if share >= to_stay else Folded)(seat), f"{has} {price}.")

    def _standing(self, share: float) -> str:
        view, rivals = self.view, self.rivals
        many = counted(len(rivals), "player")
        against = many if rivals[2:] else listed(view.names[each] for each in rivals)
        # Rounded away from the price, so that the figures never seem to contradict the move.
        about = (ceil if share >= self._share_to_call() else floor)(100 * share)
        return f"Your hand wins about {about}% against {against}."

    def _odds(self) -> float:
        # Stud with no ante and no bring-in begins with an empty pot.
        return self.owed and self.owed / (self.pot + self.owed)

    def _share_to_call(self) -> float:
        view, need = self.view, self._odds()
        if not self.last_round and self.owed < view.afford(self.seat, self.owed + 1):
            # Later bets may drive the hand out before its showdown.
            betting = len(set(contenders(view)) - view.state.wagers.all_in) > 1
            need += 0.1 * self.even * betting
        if self.opening:
            need = max(need, 0.8 * self.even)
        return need + 0.05 * self.even * min(self.behind, 6)

    def _share_to_raise(self) -> float:
        """An even share, and some part of the rest."""
        raises = self.view.state.round.raises
        lead = 0.02 if self.opening else 0.3 + 0.06 * raises if raises else 0.2
        return self.even + (1 - self.even) * (lead + 0.035 * min(self.behind, 6))

    def _bluffing(self, share: float) -> float:
        """How often to bet a hand that is not ahead."""
        state = self.view.state
        if state.round.raises or state.wagers.all_in or len(contenders(self.view)) > 3:
            return 0
        if self.opening:
            return 0.3 * (self.owed > 0 and share > 0.8 * self.even)
        # At the end a middling hand can win by checking. Earlier, a bluff wants some way to win.
        suits = share < 0.6 * self.even if self.last_round else share > 0.5 * self.even
        return suits * (0.15 if self.behind else 0.35) / (2 if state.terms.limit == "fixed" else 1)

    def _raise(self) -> Raised | None:
        """The same size for good hands and bluffs, so that it gives nothing away."""
        view, seat = self.view, self.seat
        if not (may := may_raise(view, seat, view.state.terms.limit)):
            return None
        to, everything = pot_raise(view, seat, 70 if view.state.street else 100), reach(view, seat)
        to = everything if 3 * to > 2 * everything else to
        return (Raised if view.state.round.highest else BetMade)(
            seat, min(max(to, may.least), may.most)
        )

    def _credit(self, rival: int) -> int:
        """A rival is given the best of this many random hands."""
        state, now = self.view.state, self.view.state.round
        credit = 1 + (now.before[rival] > 6 * state.terms.big_bet)
        if now.raises and rival == now.leader:
            size = self.owed / max(1, self.pot - self.owed)
            return credit + 2 * min(now.raises, 3) - 1 + sum(size > big for big in (0.4, 1.2, 3, 8))
        return credit + bool(now.raises)

    def _share(self, lines: list[float], luck: Random, quick: bool, careful: bool) -> float:
        """The seat's average share, found well enough to say on which side of each line it is."""
        tried = self.rivals[:_MOST_RIVALS]
        trials = Trials(self.view, self.seat, {each: self._credit(each) for each in tried}, luck)
        power = sqrt(len(self.rivals) / len(tried))
        # Hands with wild cards are slow to value.
        batch = _SMALL_BATCH if quick or trials.evaluator.wild else _BATCH
        won, count = 0.0, 0
        while True:
            won += sum(trials.share() for _ in range(batch))
            count += batch
            share: float = (won / count) ** power
            clear = all(abs(share - line) > 0.9 / sqrt(count) for line in lines)
            work = count * trials.cost
            enough = clear or (count >= 3 * batch and work > _WORK)
            if quick or (enough and (work > _HINT_WORK or not careful)):
                return share
