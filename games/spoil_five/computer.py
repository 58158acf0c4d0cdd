"""The computer at Spoil Five: it guesses the hidden hands many times, and tries each card."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from games.core.cards import PACK, Card
from games.core.deal import NOBODY, Deal, without
from games.core.events import Move
from games.core.sampling import guess_hands
from games.core.tricks import CardPlayed
from games.spoil_five.events import Jinked, Robbed, RobDeclined, State, Stopped
from games.spoil_five.ranking import CardOrder


def choose(view: Deal[State], seat: int, luck: Random, quick: bool) -> Move:
    state, hand = view.state, view.hand(seat)
    ranking, power = state.ranking, state.ranking.power.__getitem__
    offers = view.game.offers(view, seat)
    if RobDeclined(seat) in offers:
        worst = min(hand, key=power)
        return Robbed(seat, (worst,)) if power(worst) < power(state.turned) else RobDeclined(seat)
    if Jinked(seat) in offers:
        safe = not any(ranking.beats(other, card) for other in view.unseen() for card in hand)
        return Jinked(seat) if safe else Stopped(seat)
    cards = sorted((move.card for move in offers if isinstance(move, CardPlayed)), key=power)
    if quick or len(cards) == 1:
        best = ranking.best_play(state.trick)[1] if state.trick else ""
        return CardPlayed(seat, _by_habit(ranking, cards, best))
    claimed = _claimed(view, seat)
    unseen, lacks = without(view.unseen(), claimed), _lacks(view)
    worth = dict.fromkeys(cards, 0.0)
    for hands in guess_hands(view, seat, luck, unseen, lacks, len(cards)):
        hands[state.claimant][: len(claimed)] = claimed
        for card in cards:
            worth[card] += _play_on(view, [hand[:] for hand in hands], seat, card, luck)
    return CardPlayed(seat, max(cards, key=worth.__getitem__))


def _by_habit(ranking: CardOrder, cards: Sequence[Card], best: Card) -> Card:
    """Lead the best plain card and save trumps; else win cheaply, or throw the weakest."""
    if not best:
        plain = [card for card in cards if ranking.suit[card] != ranking.trumps]
        return max(plain or cards, key=ranking.power.__getitem__)
    winning = [card for card in cards if ranking.beats(card, best)]
    return min(winning or cards, key=ranking.power.__getitem__)


def _claimed(view: Deal[State], seat: int) -> list[Card]:
    """The cards that another seat, by robbing or declining, has shown that it holds."""
    state = view.state
    if state.claimant in (NOBODY, seat):
        return []
    shown = (state.ranking.ace, state.turned)
    return [card for card in view.unseen() if card in shown][: len(view.hand(state.claimant))]


def _lacks(view: Deal[State]) -> dict[int, set[Card]]:
    """For each seat, the cards that it would have been bound to play had it held them."""
    state, allowed = view.state, view.state.ranking.allowed
    lacks: dict[int, set[Card]] = defaultdict(set)
    for trick in (*state.past, state.trick):
        for seat, card in trick[1:]:
            led = trick[0][1]
            lacks[seat] |= {c for c in PACK if card not in allowed((card, c), led, view.rules)}
    return lacks


def _play_on(
    view: Deal[State], hands: list[list[Card]], me: int, first: Card, luck: Random
) -> float:
    """The share of the pot that this seat can look for. The others play at random."""
    state, players, rules = view.state, len(hands), view.rules
    ranking, leader, played, won = state.ranking, state.leader, len(state.trick), list(state.won)
    winner, best = ranking.best_play(state.trick) if state.trick else (leader, "")
    led = state.trick[0][1] if state.trick else ""
    # A spoiled pot is played for again, with better than even chances.
    spoiled = 1.5 / players
    for _ in range(len(state.past), 5):
        for step in range(played, players):
            seat = (leader + step) % players
            choices = ranking.allowed(hands[seat], led, rules) if led else hands[seat]
            if seat == me:
                card, first = first or _by_habit(ranking, choices, best), ""
            else:
                card = choices[int(luck.random() * len(choices))]
            hands[seat].remove(card)
            if not led or ranking.beats(card, best):
                winner, best, led = seat, card, led or card
        won[winner] += 1
        if state.jinker not in (NOBODY, winner):
            return spoiled
        if won[winner] == (3 if state.jinker == NOBODY else 5):
            return winner == me
        leader, played, led, best = winner, 0, "", ""
    return spoiled
