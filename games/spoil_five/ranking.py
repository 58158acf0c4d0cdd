"""How the cards rank in Spoil Five, which may be played to a trick, and why one wins it."""

from collections.abc import Sequence

from games.core.cards import ACE_HIGH, PACK, SUIT_NAMES, SUITS, UNKNOWN, Card, rank, show, suit
from games.core.house import Rules
from games.core.tricks import Trick

ACE_OF_HEARTS = "AH"
# Plain suits, lowest first.
_RED = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_BLACK = ("10", "9", "8", "7", "6", "5", "4", "3", "2", "A", "J", "Q", "K")


class CardOrder:
    """The order of the cards when one suit is trumps."""

    def __init__(self, trumps: str) -> None:
        self.trumps = trumps
        self.ace = "A" + trumps
        # The three that may renege, lowest first.
        self.honours = (ACE_OF_HEARTS, "J" + trumps, "5" + trumps)
        # The suit that each card belongs to in play.
        self.suit = {card: suit(card) for card in (*PACK, UNKNOWN)} | {ACE_OF_HEARTS: trumps}
        # Any trump has more power than any plain card.
        self.power = {UNKNOWN: -1}
        for card in PACK:
            plain = (_RED if suit(card) in "HD" else _BLACK).index(rank(card))
            self.power[card] = plain + 20 * (suit(card) == trumps)
        self.power |= {card: 40 + place for place, card in enumerate((self.ace, *self.honours))}

    def beats(self, card: Card, best: Card) -> bool:
        counts = self.suit[card] in (self.suit[best], self.trumps)
        return counts and self.power[card] > self.power[best]

    def best_play(self, trick: Trick) -> tuple[int, Card]:
        best = trick[0]
        for play in trick[1:]:
            if self.beats(play[1], best[1]):
                best = play
        return best

    def allowed(self, hand: Sequence[Card], led: Card, rules: Rules) -> Sequence[Card]:
        """The cards of a hand that may be played to this lead."""
        suits, wanted = self.suit, self.suit[led]
        following = [card for card in hand if suits[card] == wanted]
        if not following:
            return hand
        if wanted != self.trumps and rules["trump-in"]:
            return [card for card in hand if suits[card] in (wanted, self.trumps)]
        if wanted == self.trumps and rules["reneging"]:
            free = all(card in self.honours and self.beats(card, led) for card in following)
            return hand if free else following
        return following

    def why_won(self, trick: Trick) -> str:
        _, best = self.best_play(trick)
        led = self.suit[trick[0][1]]
        others = [card for _, card in trick if card not in (best, UNKNOWN)]
        rivals = [card for card in others if self.suit[card] in (led, self.trumps)]
        if not rivals:
            lacking = "a trump" if led == self.trumps else f"{SUIT_NAMES[led]} or a trump"
            return f"nobody else played {lacking}, so the {show(best)} wins"
        rival = max(rivals, key=self.power.__getitem__)
        reason = self._reason(best, rival)
        return f"the {show(best)} beats the {show(rival)}{reason and ': '}{reason}"

    def _reason(self, best: Card, rival: Card) -> str:
        """What a newcomer would not guess about why one card beats another."""
        if best == ACE_OF_HEARTS:
            return "the ace of hearts is always the third best trump"
        if self.suit[best] != self.suit[rival]:
            return f"{SUIT_NAMES[self.trumps]} are trumps"
        if best in self.honours:
            place = "best" if rank(best) == "5" else "second best"
            return f"the {'five' if rank(best) == '5' else 'jack'} is the {place} trump"
        if ACE_HIGH[rank(best)] > ACE_HIGH[rank(rival)]:
            return ""
        if rival == "AD":
            return "the ace is the lowest plain diamond"
        if rank(rival) == "A":
            return "a plain black ace ranks below the jack"
        return "low cards win in black suits"


RANKINGS = {trumps: CardOrder(trumps) for trumps in SUITS}
